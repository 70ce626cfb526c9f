/* The grey picture whose edges a mask's outlines are moved onto. */
#include "core/parallel.h"
#include "maps/joints/gaussian.h"
#include "maps/joints/steps.h"

enum { RUN = 256 };

/* Fisher's linear discriminant, scaled so that faces lie 1 above joints. */
static void find_guide_weights(float weights[3], const tex_image *albedo,
                               const tex_plane *verdict) {
    tex_gaussian joint = {.size = 3};
    tex_gaussian face = joint;
    for (size_t i = 0; i < tex_plane_count(verdict); i += tex_sample_step(verdict)) {
        const size_t x = (i % verdict->width * 2 + 1) * albedo->shape.width / verdict->width / 2;
        const size_t y = (i / verdict->width * 2 + 1) * albedo->shape.height / verdict->height / 2;
        float rgba[4];
        tex_image_pixel(albedo, (uint32_t)x, (uint32_t)y, rgba);
        tex_gaussian_add(verdict->values[i] < 0 ? &joint : &face, rgba);
    }
    tex_gaussian_take_moments(&joint);
    tex_gaussian_take_moments(&face);
    double w[3];
    double gap = 1e-6;
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j <= i; j++)
            face.factor[i][j] += joint.factor[i][j];
    }
    tex_gaussian_factorize(&face, 0.015);
    for (size_t i = 0; i < 3; i++) {
        w[i] = face.mean[i] - joint.mean[i];
        for (size_t j = 0; j < i; j++)
            w[i] -= face.factor[i][j] * w[j];
        w[i] /= face.factor[i][i];
        gap += w[i] * w[i];
    }
    for (size_t i = 3; i-- > 0;) {
        for (size_t j = i + 1; j < 3; j++)
            w[i] -= face.factor[j][i] * w[j];
        w[i] /= face.factor[i][i];
        weights[i] = (float)(w[i] / gap);
    }
}

typedef struct guide_job {
    const tex_image *albedo;
    tex_plane *guide;
    float weights[3];
} guide_job;

static tex_status mix_row(void *state, size_t y, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const guide_job *job = state;
    const tex_shape shape = job->albedo->shape;
    const size_t pixel_bytes = tex_pixel_bytes(shape);
    const uint8_t *pixels = tex_image_row(job->albedo, (uint32_t)y);
    float *row = tex_plane_row(job->guide, (uint32_t)y);
    for (size_t x = 0; x < shape.width; x += RUN) {
        const size_t count = TEX_MIN(RUN, shape.width - x);
        for (tex_channel c = 0; c < 3; c++) {
            float values[RUN];
            tex_load_channel(values, pixels + x * pixel_bytes, count, shape, TEX_CHANNEL_R + c);
            for (size_t i = 0; i < count; i++)
                row[x + i] += job->weights[c] * tex_clampf(values[i], 0, 1);
        }
    }
    return TEX_OK;
}

tex_status tex_color_guide(tex_plane *guide, const tex_image *albedo, const tex_plane *verdict,
                           const tex_context *context, tex_error *error) {
    guide_job job = {.albedo = albedo, .guide = guide};
    find_guide_weights(job.weights, albedo, verdict);
    TEX_TRY(tex_plane_create(guide, albedo->shape.width, albedo->shape.height, error));
    return tex_parallel_for(context, guide->height, mix_row, &job, error);
}

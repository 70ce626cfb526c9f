/* Enlarging follows the fast guided filter (He and Sun, 2015): near each place the field is a
 * linear function of the guide's colour, fitted at the small size. Only the guide's finer detail
 * goes through that function, so the result shrinks back to the field, unblurred. */
#include "pixel/rescale.h"

#include "core/parallel.h"
#include "pixel/blur.h"
#include "pixel/resize.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    float window;   /* the fit's sigma, in the field's pixels: about an outline's blur */
    double damping; /* a variance of colour below which it is grain, and no edge */
} tuning = {1.3F, 4e-4};

void tex_planes_free(tex_plane *planes, size_t count) {
    for (size_t i = 0; i < count; i++)
        tex_plane_free(&planes[i]);
}

tex_status tex_plane_copy(tex_plane *copy, const tex_plane *plane, tex_error *error) {
    TEX_TRY(tex_plane_create(copy, plane->width, plane->height, error));
    memcpy(copy->values, plane->values, tex_plane_count(plane) * sizeof(float));
    return TEX_OK;
}

static tex_status resample(tex_image *resampled, const tex_image *image, uint32_t width,
                           uint32_t height, tex_edge edge, const tex_context *context,
                           tex_error *error) {
    tex_stream *stream = NULL;
    tex_status status = tex_stream_from_image(&stream, image, context, error);
    if (status == TEX_OK) {
        stream->meaning = (tex_meaning){.role = TEX_ROLE_DATA};
        status = tex_stream_resample(stream, width, height, edge, error);
    }
    return tex_stream_finish(stream, status, resampled, error);
}

tex_status tex_plane_resample(tex_plane *resampled, const tex_plane *plane, uint32_t width,
                              uint32_t height, tex_edge edge, const tex_context *context,
                              tex_error *error) {
    const tex_image image = tex_plane_as_image(plane);
    tex_image result = {0};
    const tex_status status = resample(&result, &image, width, height, edge, context, error);
    *resampled = tex_image_as_plane(&result);
    return status;
}

tex_status tex_color_planes(tex_plane colors[3], const tex_image *image, uint32_t width,
                            uint32_t height, tex_edge edge, const tex_context *context,
                            tex_error *error) {
    tex_image resampled = {0};
    tex_status status = resample(&resampled, image, width, height, edge, context, error);
    for (tex_channel c = 0; c < 3 && status == TEX_OK; c++) {
        status = tex_plane_from_image(&colors[c], &resampled, TEX_CHANNEL_R + c, context, error);
        for (size_t i = 0; i < tex_plane_count(&colors[c]); i++)
            colors[c].values[i] = tex_clampf(colors[c].values[i], 0, 1);
    }
    tex_image_free(&resampled);
    return status;
}

/* The gains of red, green and blue, and an offset. */
typedef float linear_model __attribute__((vector_size(4 * sizeof(float)), aligned(4)));

/* Local means of the colours, the field, and their products. */
enum { R, G, B, F, RR, RG, RB, RF, GG, GB, GF, BB, BF, MOMENTS };

static tex_status take_moments(tex_plane moments[MOMENTS], const tex_plane *field,
                               const tex_guidance *guidance, const tex_context *context,
                               tex_error *error) {
    for (size_t i = R; i <= F; i++)
        TEX_TRY(tex_plane_copy(&moments[i], i == F ? field : &guidance->colors[i], error));
    tex_plane *product = &moments[RR];
    for (size_t a = R; a <= B; a++) {
        for (size_t b = a; b <= F; b++, product++) {
            TEX_TRY(tex_plane_copy(product, &moments[a], error));
            for (size_t i = 0; i < tex_plane_count(field); i++)
                product->values[i] *= moments[b].values[i];
        }
    }
    for (size_t i = 0; i < MOMENTS; i++)
        TEX_TRY(tex_blur(&moments[i], tuning.window, guidance->edge, context, error));
    return TEX_OK;
}

/* Ridge regression, by Cramer's rule. */
static void fit_gains(double gains[3], const tex_plane moments[MOMENTS], size_t index) {
    double m[MOMENTS];
    for (size_t i = 0; i < MOMENTS; i++)
        m[i] = (double)moments[i].values[index];
    for (size_t a = R, product = RR; a <= B; a++) {
        for (size_t b = a; b <= F; b++, product++)
            m[product] += (a == b ? tuning.damping : 0) - m[a] * m[b];
    }
    const double rr = m[GG] * m[BB] - m[GB] * m[GB], rg = m[RB] * m[GB] - m[RG] * m[BB];
    const double gg = m[RR] * m[BB] - m[RB] * m[RB], rb = m[RG] * m[GB] - m[RB] * m[GG];
    const double bb = m[RR] * m[GG] - m[RG] * m[RG], gb = m[RG] * m[RB] - m[RR] * m[GB];
    const double scale = 1 / (m[RR] * rr + m[RG] * rg + m[RB] * rb);
    gains[R] = (rr * m[RF] + rg * m[GF] + rb * m[BF]) * scale;
    gains[G] = (rg * m[RF] + gg * m[GF] + gb * m[BF]) * scale;
    gains[B] = (rb * m[RF] + gb * m[GF] + bb * m[BF]) * scale;
}

static tex_status fit_models(linear_model *models, const tex_plane *field,
                             const tex_guidance *guidance, const tex_context *context,
                             tex_error *error) {
    static const float luma[] = {TEX_LUMA_RED, TEX_LUMA_GREEN, TEX_LUMA_BLUE};
    const tex_shape shape = guidance->guide->shape;
    const bool has_detail = shape.width > field->width || shape.height > field->height;
    tex_plane moments[MOMENTS] = {0};
    const tex_status status =
        has_detail ? take_moments(moments, field, guidance, context, error) : TEX_OK;
    for (size_t i = 0; status == TEX_OK && i < tex_plane_count(field); i++) {
        linear_model model = {0, 0, 0, field->values[i]};
        if (has_detail) {
            double gains[3];
            fit_gains(gains, moments, i);
            for (size_t c = R; c <= B; c++) {
                model[c] = (float)gains[c] * guidance->sharpening +
                           guidance->grain * luma[c] / TEX_LUMA_WHOLE;
                model[F] -= model[c] * guidance->colors[c].values[i];
            }
        }
        models[i] = model;
    }
    tex_planes_free(moments, MOMENTS);
    return status;
}

/* Catmull-Rom, since the facets of linear interpolation would show in a normal map. */
typedef struct cubic {
    uint32_t at[4];
    float weights[4];
} cubic;

static cubic cubic_under(uint32_t pixel, uint32_t pixels, uint32_t texels, tex_edge edge) {
    const double place = (pixel + 0.5) * texels / pixels - 0.5;
    const float t = (float)(place - floor(place));
    const float u = 1 - t;
    cubic taps = {.weights = {-t * u * u / 2, 1 + t * t * (1.5F * t - 2.5F),
                              1 + u * u * (1.5F * u - 2.5F), -u * t * t / 2}};
    for (int64_t i = 0; i < 4; i++)
        taps.at[i] = tex_edge_index((int64_t)floor(place) - 1 + i, texels, edge);
    return taps;
}

static inline linear_model interpolate(const linear_model *models, size_t step, const cubic *taps) {
    return (models[taps->at[0] * step] * taps->weights[0] +
            models[taps->at[1] * step] * taps->weights[1]) +
           (models[taps->at[2] * step] * taps->weights[2] +
            models[taps->at[3] * step] * taps->weights[3]);
}

typedef struct enlargement {
    const tex_plane *result, *field;
    const tex_guidance *guidance;
    linear_model *models;
    cubic *columns;
    linear_model *rows; /* one of the field's width for each worker */
} enlargement;

static tex_status enlarge_row(void *state, size_t y, size_t worker, tex_error *error) {
    (void)error;
    enum { RUN = 256 };
    const enlargement *job = state;
    const tex_image *guide = job->guidance->guide;
    const tex_shape shape = guide->shape;
    const size_t width = job->field->width;
    const cubic down =
        cubic_under((uint32_t)y, shape.height, job->field->height, job->guidance->edge);
    linear_model *row = job->rows + worker * width;
    for (size_t x = 0; x < width; x++)
        row[x] = interpolate(job->models + x, width, &down);
    const uint8_t *pixels = tex_image_row(guide, (uint32_t)y);
    const size_t next = shape.channels >= 3;
    for (size_t first = 0; first < shape.width; first += RUN) {
        const size_t count = TEX_MIN(RUN, shape.width - first);
        float samples[RUN * TEX_MAX_CHANNELS];
        float values[RUN];
        tex_load_samples(samples, pixels + first * tex_pixel_bytes(shape), count * shape.channels,
                         shape.sample);
        for (size_t i = 0; shape.sample == TEX_SAMPLE_F32 && i < count * shape.channels; i++)
            samples[i] = tex_clampf(samples[i], 0, 1);
        for (size_t i = 0; i < count; i++) {
            const linear_model model = interpolate(row, 1, &job->columns[first + i]);
            const float *color = samples + i * shape.channels;
            values[i] = (model[R] * color[0] + model[G] * color[next]) +
                        (model[B] * color[2 * next] + model[F]);
        }
        job->guidance->store(tex_plane_row(job->result, (uint32_t)y) + first, values, count);
    }
    return TEX_OK;
}

tex_status tex_enlarge_guided(const tex_plane *result, const tex_plane *field,
                              const tex_guidance *guidance, const tex_context *context,
                              tex_error *error) {
    const tex_context settled = tex_settle_workers(context, result->height);
    enlargement job = {result,
                       field,
                       guidance,
                       malloc(tex_plane_count(field) * sizeof(linear_model)),
                       malloc(result->width * sizeof(cubic)),
                       malloc((size_t)settled.threads * field->width * sizeof(linear_model))};
    tex_status status = job.models && job.columns && job.rows
                            ? fit_models(job.models, field, guidance, context, error)
                            : TEX_FAIL_MEMORY(error);
    for (uint32_t x = 0; status == TEX_OK && x < result->width; x++)
        job.columns[x] = cubic_under(x, result->width, field->width, guidance->edge);
    if (status == TEX_OK)
        status = tex_parallel_for(&settled, result->height, enlarge_row, &job, error);
    free(job.models);
    free(job.columns);
    free(job.rows);
    return status;
}

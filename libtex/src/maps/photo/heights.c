/* A photograph's heights: the network's relief, a step at each outline, and the picture's grain. */
#include "maps/photo/photo.h"
#include "pixel/blur.h"

#include <math.h>

/* Lengths are shares of the working size's side. */
static const struct {
    float grain_size;     /* the sigma of the blur that grain is the difference from */
    float plain_size;     /* the same for the relief of a surface without joints */
    float least_contrast; /* in luma; fainter grain than this is not brought up to strength */
    float most_grain;     /* in standard deviations, so that a speck of paint is no spike */
    float step;           /* from joint to face, beside a relief whose deviation is about 1 */
    float step_slope;     /* of that step, against `faces` */
    float outline_slope;  /* at which grain returns, away from an outline */
} tuning = {1.0F / 256, 1.0F / 64, 0.015F, 2.5F, 0.4F, 0.9F, 2.5F};

static void store_relief(float *restrict result, const float *restrict relief, size_t count) {
    for (size_t i = 0; i < count; i++)
        result[i] += relief[i];
}

static void store_steps(float *restrict result, const float *restrict faces, size_t count) {
    for (size_t i = 0; i < count; i++)
        result[i] = tex_smoothstepf(0.5F + faces[i] * tuning.step_slope);
}

typedef struct sculpting {
    const tex_photo *photo;
    tex_edge edge;
    const tex_context *context;
    float jointed; /* 0..1 */
    tex_plane field, grain, smooth;
} sculpting;

/* Takes `share` of its blur from the plane. */
static tex_status high_pass(tex_plane *plane, float size, float share, sculpting *work,
                            tex_error *error) {
    tex_plane_free(&work->smooth);
    TEX_TRY(tex_plane_copy(&work->smooth, plane, error));
    const float sigma = size * sqrtf((float)tex_plane_count(plane));
    TEX_TRY(tex_blur(&work->smooth, sigma, work->edge, work->context, error));
    for (size_t i = 0; i < tex_plane_count(plane); i++)
        plane->values[i] -= work->smooth.values[i] * share;
    return TEX_OK;
}

/* In standard deviations, and `gain` of them to a unit of luma. It fades out along outlines, where
 * light mortar would make a rim. */
static tex_status take_grain(float *gain, sculpting *work, tex_error *error) {
    const tex_photo *photo = work->photo;
    const size_t count = tex_plane_count(&photo->relief);
    TEX_TRY(tex_plane_create(&work->grain, photo->relief.width, photo->relief.height, error));
    float *grain = work->grain.values;
    for (size_t i = 0; i < count; i++)
        grain[i] = (photo->colors[0].values[i] * TEX_LUMA_RED +
                    photo->colors[1].values[i] * TEX_LUMA_GREEN +
                    photo->colors[2].values[i] * TEX_LUMA_BLUE) /
                   TEX_LUMA_WHOLE;
    TEX_TRY(high_pass(&work->grain, tuning.grain_size, 1, work, error));
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (double)(grain[i] * grain[i]);
    *gain = 1 / hypotf(sqrtf((float)(squares / (double)count)), tuning.least_contrast);
    for (size_t i = 0; i < count; i++) {
        const float outline =
            work->jointed *
            (1 - tex_smoothstepf(fabsf(photo->faces.values[i]) * tuning.outline_slope));
        const float strong = grain[i] * *gain / tuning.most_grain;
        grain[i] = strong / sqrtf(1 + strong * strong) * tuning.most_grain * (1 - outline);
    }
    return TEX_OK;
}

static tex_status sculpt(tex_plane *heights, sculpting *work, const tex_image *albedo, float detail,
                         tex_error *error) {
    const tex_photo *photo = work->photo;
    float gain = 0;
    TEX_TRY(take_grain(&gain, work, error));
    TEX_TRY(tex_plane_copy(&work->field, &photo->relief, error));
    TEX_TRY(high_pass(&work->field, tuning.plain_size, 1 - work->jointed, work, error));
    for (size_t i = 0; i < tex_plane_count(&work->field); i++)
        work->field.values[i] += (work->grain.values[i] - work->field.values[i]) * detail;

    TEX_TRY(tex_plane_create(heights, albedo->shape.width, albedo->shape.height, error));
    /* Detail that is k times finer is k times lower, so that slopes do not depend on the size. */
    const float fineness = fminf(1, (float)work->field.width / (float)heights->width);
    tex_guidance guidance = {albedo, photo->colors, sqrtf(fineness), 0, store_steps, work->edge};
    const float step = tuning.step * work->jointed * (1 - detail);
    if (step > 0) {
        TEX_TRY(tex_enlarge_guided(heights, &photo->faces, &guidance, work->context, error));
        for (size_t i = 0; i < tex_plane_count(heights); i++)
            heights->values[i] *= step;
    }
    guidance.sharpening = fineness;
    guidance.grain = detail * gain * fineness;
    guidance.store = store_relief;
    return tex_enlarge_guided(heights, &work->field, &guidance, work->context, error);
}

tex_status tex_photo_heights(tex_plane *heights, const tex_photo *photo, const tex_image *albedo,
                             float detail, tex_edge edge, const tex_context *context,
                             tex_error *error) {
    /* Gradual, so that a doubtful surface does not flip from one size to the next. */
    sculpting work = {photo, edge, context,
                      .jointed = tex_smoothstepf(photo->confidence * 2.5F - 0.5F)};
    const tex_status status = sculpt(heights, &work, albedo, detail, error);
    tex_plane_free(&work.field);
    tex_plane_free(&work.grain);
    tex_plane_free(&work.smooth);
    return status;
}

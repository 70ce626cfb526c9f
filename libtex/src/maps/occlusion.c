/* Horizon-based ambient occlusion (Bavoil, Sainz and Dimitrov, 2008) of a height field. Each ray is
 * sampled in steps that grow with the distance, so time follows the logarithm of the radius.
 * Samples come from the full-size heights, so a shifted input gives exactly the shifted result. */
#include <tex/height.h>

#include "core/cpu.h"
#include "io/evidence.h"
#include "maps/extract.h"
#include "maps/field.h"
#include "maps/operation.h"
#include "maps/relief.h"
#include "pixel/cutout.h"
#include "pixel/plane.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(...) TEX_FIELD(tex_occlusion_params, __VA_ARGS__)

static const tex_param occlusion_params[] = {
    TEX_RELIEF_PARAM(tex_occlusion_params),
    {FIELD("depth", depth, TEX_PARAM_LENGTH), .initial = "1%", .max = 1e6,
     .help = "The distance from black to white"},
    {FIELD("radius", radius, TEX_PARAM_LENGTH), .initial = "5%", .max = TEX_MAX_SIDE,
     .help = "How far away the horizon is sought"},
    {FIELD("invert", invert, TEX_PARAM_SWITCH), .help = "Black is high, as in a depth map"},
    TEX_EDGE_PARAM(tex_occlusion_params),
    TEX_BITS_PARAM(tex_occlusion_params, "8"),
    TEX_CUTOUT_PARAM(tex_occlusion_params),
};

TEX_DEFINE_PARAMS(occlusion, occlusion_params)

/* Within INTERPOLATED_STEPS, the nearest texel would lie too far off the ray. */
enum { DIRECTIONS = 16, INTERPOLATED_STEPS = 6, MOST_STEPS = 160, BLOCK = 256, FUSED = 4 };

/* Misjudges the distance of a far wall by 3% on average, which is at most 3 of 255. */
static const double step_ratio = 1.07;

/* A place on a ray, between two texels. */
typedef struct tap {
    int32_t x[2], y[2]; /* with wrap, x is within 0..width-1 */
    float share;        /* of the second */
    float slope;        /* for a rise from black to white */
} tap;

typedef struct ray {
    tap taps[MOST_STEPS];
    size_t count;
} ray;

/* Both raise `horizon` to the slope toward other heights, for `count` texels. */
typedef struct horizon_kernels {
    void (*between)(float *restrict horizon, const float *own, const float *const others[2],
                    const tap *at, size_t count);
    void (*fused)(float *restrict horizon, const float *own, const float *const others[FUSED],
                  const tap taps[FUSED], size_t count);
} horizon_kernels;

TEX_INLINE void raise_between(float *restrict horizon, const float *own,
                              const float *const others[2], const tap *at, size_t count) {
    const float *a = others[0], *b = others[1];
    for (size_t i = 0; i < count; i++) {
        const float slope = (a[i] - own[i] + (b[i] - a[i]) * at->share) * at->slope;
        horizon[i] = TEX_MAX(horizon[i], slope);
    }
}

TEX_INLINE void raise_fused(float *restrict horizon, const float *own,
                            const float *const others[FUSED], const tap taps[FUSED], size_t count) {
    for (size_t i = 0; i < count; i++) {
        float highest = horizon[i];
        for (size_t t = 0; t < FUSED; t++) {
            const float slope = (others[t][i] - own[i]) * taps[t].slope;
            highest = TEX_MAX(highest, slope);
        }
        horizon[i] = highest;
    }
}

static const horizon_kernels plain = {raise_between, raise_fused};

#if TEX_HAS_AVX2
TEX_AVX2 static void between_avx2(float *restrict horizon, const float *own,
                                  const float *const others[2], const tap *at, size_t count) {
    raise_between(horizon, own, others, at, count);
}

TEX_AVX2 static void fused_avx2(float *restrict horizon, const float *own,
                                const float *const others[FUSED], const tap taps[FUSED],
                                size_t count) {
    raise_fused(horizon, own, others, taps, count);
}

static const horizon_kernels avx2 = {between_avx2, fused_avx2};
#endif

typedef struct shading {
    float *heights; /* each row has BLOCK more texels at either end */
    tex_shape shape;
    tex_edge edge;
    ray rays[DIRECTIONS];
    const horizon_kernels *kernels;
} shading;

static float *height_row(const shading *job, uint32_t y) {
    return job->heights + (size_t)y * (job->shape.width + 2 * BLOCK) + BLOCK;
}

/* The heights under one texel of a tap, for a block that starts at x, y. */
static inline const float *block_at(const shading *job, const tap *at, size_t texel, int64_t x,
                                    int64_t y) {
    const int64_t width = job->shape.width;
    const int64_t start = x + at->x[texel];
    const float *row =
        height_row(job, tex_edge_index(y + at->y[texel], job->shape.height, job->edge));
    if (job->edge == TEX_EDGE_WRAP)
        return row + (start < width ? start : start - width);
    return row + TEX_MAX(TEX_MIN(start, width), -BLOCK);
}

/* Adds the light from one direction to a block. */
static void trace(float *restrict light, const shading *job, const ray *along, uint32_t x,
                  uint32_t y) {
    const size_t count = TEX_MIN(BLOCK, job->shape.width - x);
    const float *own = height_row(job, y) + x;
    const float *others[FUSED];
    float horizon[BLOCK] = {0};
    const tap *at = along->taps;
    for (; at < along->taps + TEX_MIN(along->count, INTERPOLATED_STEPS); at++) {
        for (size_t i = 0; i < 2; i++)
            others[i] = block_at(job, at, i, x, y);
        job->kernels->between(horizon, own, others, at, count);
    }
    /* Taps past the last are zeros, which raise nothing. */
    for (; at < along->taps + along->count; at += FUSED) {
        for (size_t i = 0; i < FUSED; i++)
            others[i] = block_at(job, at + i, 0, x, y);
        job->kernels->fused(horizon, own, others, at, count);
    }
    for (size_t i = 0; i < count; i++)
        light[i] += 1.0F / DIRECTIONS / (1 + horizon[i] * horizon[i]);
}

/* Down a block before moving on, since one row's taps are the next row's neighbours. */
static tex_status shade_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const shading *job = state;
    const size_t width = job->shape.width;
    float *light = memset(strip->scratch, 0, strip->rows * width * sizeof(float));
    for (size_t direction = 0; direction < DIRECTIONS; direction++) {
        for (uint32_t x = 0; x < width; x += BLOCK) {
            for (uint32_t y = 0; y < strip->rows; y++)
                trace(light + y * width + x, job, &job->rays[direction], x, strip->first_row + y);
        }
    }
    tex_store_samples(strip->output, light, strip->rows * width, job->shape.sample);
    return TEX_OK;
}

/* Steps are whole texels along the ray's main axis. `phase` staggers them from those of other
 * rays, so that no rings show. */
static void plan_ray(ray *along, double angle, double phase, double radius, double depth,
                     const shading *job) {
    const double length = 1 / fmax(fabs(cos(angle)), fabs(sin(angle)));
    const double across = cos(angle) * length;
    const double down = sin(angle) * length;
    const int32_t last = (int32_t)fmax(radius / length, 1);
    for (int32_t step = 0, power = 0; step < last && radius > 0; power++) {
        const int32_t reach = (int32_t)pow(step_ratio, phase + power);
        if (reach <= step)
            continue;
        step = TEX_MIN(reach, last);
        /* Rounded, so that a whole number is one with any libm. */
        const double x = round(across * step * 1024) / 1024;
        const double y = round(down * step * 1024) / 1024;
        tap at = {{(int32_t)lround(x)}, {(int32_t)lround(y)}, 0, (float)(depth / (step * length))};
        if (step <= INTERPOLATED_STEPS)
            at = (tap){{(int32_t)floor(x), (int32_t)ceil(x)},
                       {(int32_t)floor(y), (int32_t)ceil(y)},
                       (float)(x - floor(x) + y - floor(y)),
                       at.slope};
        for (size_t i = 0; i < 2 && job->edge == TEX_EDGE_WRAP; i++)
            at.x[i] = (int32_t)tex_edge_index(at.x[i], job->shape.width, TEX_EDGE_WRAP);
        along->taps[along->count++] = at;
    }
}

static tex_status hold_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const shading *job = state;
    const uint32_t width = job->shape.width;
    for (uint32_t y = 0; y < strip->rows; y++) {
        float *row = height_row(job, strip->first_row + y);
        memcpy(row, (const float *)strip->input + (size_t)y * width, width * sizeof *row);
        for (int64_t i = 0; i < BLOCK; i++) {
            row[-1 - i] = row[tex_edge_index(-1 - i, width, job->edge)];
            row[width + i] = row[tex_edge_index(width + i, width, job->edge)];
        }
    }
    strip->result = strip->input;
    return TEX_OK;
}

static void release_heights(void *job) {
    free(((shading *)job)->heights);
}

static tex_status hold_heights(shading *job, tex_stream *stream, tex_error *error) {
    job->heights =
        malloc(((size_t)job->shape.width + 2 * BLOCK) * job->shape.height * sizeof(float));
    if (!job->heights)
        return TEX_FAIL_MEMORY(error);

    TEX_TRY(tex_stream_extract(stream, TEX_CHANNEL_LUMA, TEX_SAMPLE_F32, error));
    TEX_TRY(tex_stream_add(stream, (tex_stage){hold_strip, job, .shape = stream->shape}, error));
    return tex_stream_run(stream, error);
}

static tex_status take_relief(tex_stream *stream, const tex_occlusion_params *params,
                              tex_error *error) {
    tex_role role = TEX_ROLE_DATA;
    TEX_TRY(tex_stream_pad_coverage(stream, params->cutout, params->edge, error));
    if (params->source == TEX_RELIEF_AUTO)
        TEX_TRY(tex_role_of_heights(&role, stream, error));
    if (role != TEX_ROLE_NORMAL)
        return role == TEX_ROLE_COLOR ? tex_stream_sink_joints(stream, params->edge, error)
                                      : TEX_OK;
    tex_notify(
        &stream->context, TEX_NOTE,
        "%s: looks like a normal map, so its heights are found first; if not, give --source luma",
        stream->name);
    tex_height_params integrating = tex_height_defaults();
    integrating.edge = params->edge;
    integrating.cutout = TEX_CUTOUT_OFF;
    /* `height` would name flags that this command lacks. */
    const tex_context context = stream->context;
    stream->context.notice = NULL;
    const tex_status status = tex_stream_height(stream, &integrating, error);
    stream->context = context;
    return status;
}

tex_status tex_stream_occlusion(tex_stream *stream, const tex_occlusion_params *given,
                                tex_error *error) {
    const tex_occlusion_params params = given ? *given : tex_occlusion_defaults();
    TEX_TRY(tex_params_check(tex_occlusion_table(), &params, error));
    shading *job = tex_stream_allocate(stream, sizeof *job, release_heights);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    const tex_shape shape = {stream->shape.width, stream->shape.height, 1,
                             tex_sample_for(params.bits, stream->shape.sample)};
    job->shape = shape;
    job->edge = params.edge;
    job->kernels = TEX_CHOOSE_KERNELS(&stream->context, &plain, &avx2, &plain);
    const double depth = (double)tex_length_in_pixels(params.depth, shape.width);
    const double radius = fmin((double)tex_length_in_pixels(params.radius, shape.width),
                               hypot(shape.width, shape.height));
    for (size_t i = 0; i < DIRECTIONS; i++)
        plan_ray(&job->rays[i], 2 * TEX_PI * (double)i / DIRECTIONS, (double)(i * 3 % 8) / 8,
                 radius, params.invert ? -depth : depth, job);
    TEX_TRY(take_relief(stream, &params, error));
    TEX_TRY(hold_heights(job, stream, error));
    TEX_TRY(tex_stream_restart(stream, NULL, error));
    tex_stream_becomes(stream, TEX_ROLE_DATA);
    const size_t scratch = sizeof(float) * tex_strip_rows(shape.width) * shape.width;
    return tex_stream_add(stream, (tex_stage){shade_strip, job, shape, .scratch_bytes = scratch},
                          error);
}

tex_status tex_occlusion_from_height(tex_image *occlusion, const tex_image *height,
                                     const tex_occlusion_params *params, tex_error *error) {
    TEX_RETURN_IN_MEMORY(occlusion, height, tex_stream_occlusion(stream, params, error), error);
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    return tex_stream_occlusion(*stream, call->params, error);
}

const tex_operation tex_occlusion_operation = {
    .name = "occlusion",
    .suffix = "_occlusion",
    .table = tex_occlusion_table,
    .ports = {{.key = "input"}},
    .gives = TEX_ROLE_DATA,
    .apply = apply,
    .arguments = "HEIGHT... [-o OUT]",
    .summary = "Make an ambient occlusion map from a height map",
    .details = "Each texel is the share of an even sky's light that reaches a level surface there. "
               "Give the same --depth as for the normal map.",
    .examples =
        {
            "texkit occlusion height.png -o occlusion.png",
            "texkit occlusion height.png --depth 3% --radius 10% -o occlusion.png",
        },
};

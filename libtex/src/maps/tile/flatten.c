/* Homomorphic filtering: light multiplies colour, so its logarithm is a smooth term to subtract. It
 * is fitted by local linear regression, which unlike a blur follows a gradient up to the border. */
#include "maps/tile/parts.h"
#include "pixel/between.h"
#include "pixel/blur.h"
#include "pixel/rescale.h"

#include <math.h>
#include <string.h>

enum { GRID = 48, FADE_GRID = 128 };

static const struct {
    double
        window; /* a sigma, as a share of each side: wider than a stone, narrower than a shadow */
    float darkest;    /* added before the logarithm, so that black does not count as deep shade */
    float most_gain;  /* either way */
    float fade_sigma; /* in texels of FADE_GRID: wider than a joint */
} tuning = {0.1, 0.004F, 4, 2.5F};

typedef struct flattening {
    tex_shape shape;
    tex_gains gains;
} flattening;

static void smooth_line(float *line, size_t step) {
    float fitted[GRID];
    for (size_t at = 0; at < GRID; at++) {
        double w = 0, wx = 0, wxx = 0, wy = 0, wxy = 0;
        for (size_t i = 0; i < GRID; i++) {
            const double x = ((double)i - (double)at) / (tuning.window * GRID);
            const double weight = exp(-x * x / 2);
            w += weight;
            wx += weight * x;
            wxx += weight * x * x;
            wy += weight * (double)line[i * step];
            wxy += weight * x * (double)line[i * step];
        }
        fitted[at] = (float)((wxx * wy - wx * wxy) / (w * wxx - wx * wx));
    }
    for (size_t i = 0; i < GRID; i++)
        line[i * step] = fitted[i];
}

/* The channel keeps its mean. */
static void fit_gains(const tex_plane *color) {
    float gains[GRID * GRID] = {0};
    double mean = 0;
    for (size_t i = 0; i < tex_plane_count(color); i++) {
        gains[i] = logf(color->values[i] + tuning.darkest);
        mean += (double)(color->values[i] + tuning.darkest);
    }
    for (size_t i = 0; i < GRID; i++)
        smooth_line(gains + i * GRID, 1);
    for (size_t i = 0; i < GRID; i++)
        smooth_line(gains + i, GRID);
    double evened = 0;
    for (size_t i = 0; i < tex_plane_count(color); i++) {
        gains[i] = expf(-gains[i]);
        evened += (double)((color->values[i] + tuning.darkest) * gains[i]);
    }
    for (size_t i = 0; i < tex_plane_count(color); i++)
        color->values[i] =
            tex_clampf(gains[i] * (float)(mean / evened), 1 / tuning.most_gain, tuning.most_gain);
}

static float mix(const float *values, size_t step, tex_between at) {
    const float before = values[at.before * step];
    return before + (values[at.after * step] - before) * (float)at.share;
}

void tex_apply_gains(const tex_gains *gains, tex_shape shape, uint32_t x, uint32_t y,
                     uint32_t count, void *pixels, float *scratch) {
    const uint32_t width = gains->colors->width;
    const size_t colors = shape.channels < 3 ? 1 : 3;
    const tex_between down =
        tex_between_under(y, shape.height, gains->colors->height, TEX_EDGE_CLAMP);
    const float scale = (float)width / (float)shape.width;
    tex_load_samples(scratch, pixels, (size_t)count * shape.channels, shape.sample);
    for (size_t c = 0; c < colors; c++) {
        /* With each end doubled. */
        float row[FADE_GRID + 2];
        for (uint32_t i = 0; i < width + 2; i++)
            row[i] = mix(gains->colors[c].values + TEX_MIN(i - (i > 0), width - 1), width, down);
        for (uint32_t i = 0; i < count; i++) {
            const float place = ((float)(x + i) + 0.5F) * scale + 0.5F;
            const int32_t at = (int32_t)place;
            scratch[(size_t)i * shape.channels + c] *=
                row[at] + (row[at + 1] - row[at]) * (place - (float)at);
        }
    }
    tex_store_samples(pixels, scratch, (size_t)count * shape.channels, shape.sample);
}

static tex_status flatten_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const flattening *job = state;
    const size_t bytes = tex_row_bytes(job->shape);
    memcpy(strip->output, strip->input, strip->rows * bytes);
    for (uint32_t y = 0; y < strip->rows; y++)
        tex_apply_gains(&job->gains, job->shape, 0, strip->first_row + y, job->shape.width,
                        (uint8_t *)strip->output + y * bytes, strip->scratch);
    return TEX_OK;
}

static void release(void *job) {
    tex_planes_free(((flattening *)job)->gains.colors, 3);
}

tex_status tex_stream_flatten(tex_stream *stream, tex_error *error) {
    flattening *job = tex_stream_allocate(stream, sizeof *job, release);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    job->shape = stream->shape;
    const tex_image *image = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    TEX_TRY(tex_color_planes(job->gains.colors, image, GRID, GRID, TEX_EDGE_CLAMP, &stream->context,
                             error));
    for (size_t c = 0; c < 3; c++)
        fit_gains(&job->gains.colors[c]);
    const size_t scratch = (size_t)job->shape.width * job->shape.channels * sizeof(float);
    return tex_stream_add(
        stream, (tex_stage){flatten_strip, job, job->shape, .scratch_bytes = scratch}, error);
}

/* The low band of Burt and Adelson's spline, in logarithms. `logs` is broad colour. */
static void fade_lines(float *gains, const float *logs, size_t step, size_t line_step,
                       double period) {
    const double overlap = (1 - period) * FADE_GRID;
    for (size_t line = 0; line < FADE_GRID; line++) {
        float *own = gains + line * line_step, colors[FADE_GRID];
        for (size_t i = 0; i < FADE_GRID; i++)
            colors[i] = logs[line * line_step + i * step] + own[i * step];
        for (size_t i = 0; i < FADE_GRID; i++) {
            const double centre = (double)i + 0.5, far = centre - period * FADE_GRID;
            const double place = far > 0 ? far : fmin(centre, overlap);
            const float gap =
                mix(colors, 1, tex_between_at(place, FADE_GRID, TEX_EDGE_CLAMP)) -
                mix(colors, 1,
                    tex_between_at(place + period * FADE_GRID, FADE_GRID, TEX_EDGE_CLAMP));
            own[i * step] += gap * (float)(tex_smoothstep(place / overlap) - (far <= 0));
        }
    }
}

tex_status tex_find_crossfade(tex_gains *gains, const tex_image *image, const double periods[2],
                              const tex_context *context, tex_error *error) {
    tex_plane logs[3] = {0};
    tex_status status =
        tex_color_planes(logs, image, FADE_GRID, FADE_GRID, TEX_EDGE_CLAMP, context, error);
    for (size_t c = 0; c < 3 && status == TEX_OK; c++) {
        status = tex_blur(&logs[c], tuning.fade_sigma, TEX_EDGE_CLAMP, context, error);
        if (status == TEX_OK)
            status = tex_plane_create(&gains->colors[c], FADE_GRID, FADE_GRID, error);
        if (status != TEX_OK)
            break;
        float *values = gains->colors[c].values;
        for (size_t i = 0; i < tex_plane_count(logs); i++)
            logs[c].values[i] = logf(logs[c].values[i] + 5 * tuning.darkest);
        fade_lines(values, logs[c].values, 1, FADE_GRID, periods[0]);
        fade_lines(values, logs[c].values, FADE_GRID, 1, periods[1]);
        for (size_t i = 0; i < tex_plane_count(logs); i++)
            values[i] = expf(values[i]);
    }
    tex_planes_free(logs, 3);
    return status;
}

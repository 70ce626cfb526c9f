/* Homomorphic filtering: light multiplies colour, so its logarithm is a smooth term to subtract. It
 * is fitted by local linear regression, which unlike a blur follows a gradient up to the border. */
#include "maps/tile/tile.h"
#include "pixel/between.h"
#include "pixel/rescale.h"

#include <math.h>

enum { GRID = 48 };

static const struct {
    double
        window; /* a sigma, as a share of each side: wider than a stone, narrower than a shadow */
    float darkest;   /* added before the logarithm, so that black does not count as deep shade */
    float most_gain; /* either way */
} tuning = {0.1, 0.004F, 4};

typedef struct flattening {
    tex_shape shape;
    /* Stored colour is near a power of light, so a gain on it stands for a gain on light. */
    float gains[3][GRID * GRID];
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
static void fit_gains(float *gains, const tex_plane *color) {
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
        gains[i] =
            tex_clampf(gains[i] * (float)(mean / evened), 1 / tuning.most_gain, tuning.most_gain);
}

static float mix(const float *values, size_t step, tex_between at) {
    const float before = values[at.before * step];
    return before + (values[at.after * step] - before) * (float)at.share;
}

static tex_status flatten_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const flattening *job = state;
    const tex_shape shape = job->shape;
    const size_t count = (size_t)shape.width * shape.channels;
    const size_t colors = shape.channels < 3 ? 1 : 3;
    float *values = strip->scratch;
    for (uint32_t y = 0; y < strip->rows; y++) {
        const tex_between down =
            tex_between_under(strip->first_row + y, shape.height, GRID, TEX_EDGE_CLAMP);
        float gains[3][GRID];
        for (size_t i = 0; i < colors * GRID; i++)
            gains[i / GRID][i % GRID] = mix(job->gains[i / GRID] + i % GRID, GRID, down);
        const size_t offset = y * tex_row_bytes(shape);
        tex_load_samples(values, (const uint8_t *)strip->input + offset, count, shape.sample);
        for (uint32_t x = 0; x < shape.width; x++) {
            const tex_between across = tex_between_under(x, shape.width, GRID, TEX_EDGE_CLAMP);
            for (size_t c = 0; c < colors; c++)
                values[(size_t)x * shape.channels + c] *= mix(gains[c], 1, across);
        }
        tex_store_samples((uint8_t *)strip->output + offset, values, count, shape.sample);
    }
    return TEX_OK;
}

tex_status tex_stream_flatten(tex_stream *stream, tex_error *error) {
    flattening *job = tex_stream_allocate(stream, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    job->shape = stream->shape;
    const tex_image *image = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    tex_plane colors[3] = {0};
    const tex_status status =
        tex_color_planes(colors, image, GRID, GRID, TEX_EDGE_CLAMP, &stream->context, error);
    for (size_t c = 0; c < 3 && status == TEX_OK; c++)
        fit_gains(job->gains[c], &colors[c]);
    tex_planes_free(colors, 3);
    TEX_TRY(status);
    const size_t scratch = (size_t)job->shape.width * job->shape.channels * sizeof(float);
    return tex_stream_add(
        stream, (tex_stage){flatten_strip, job, job->shape, .scratch_bytes = scratch}, error);
}

#include "pixel/normals/damage.h"

#include "color/spaces.h"
#include "pixel/background.h"

#include <math.h>

static float undo_curve(float value, tex_damage damage) {
    switch (damage.curve) {
    case TEX_CURVE_SRGB_ENCODED:
        return (float)tex_linear_from_srgb((double)value);
    case TEX_CURVE_SRGB_DECODED:
        return (float)tex_srgb_from_linear((double)value);
    case TEX_CURVE_POWER:
        return powf(fmaxf(value, 0), damage.exponent);
    default:
        return value;
    }
}

/* What the value that ends up in `channel` becomes. */
static float undo_value(float value, size_t channel, tex_damage damage) {
    const float straight = channel < 3 || damage.alpha_curved ? undo_curve(value, damage) : value;
    if (channel == 2 && damage.inverted_z)
        return 1 - straight;
    return channel == 2 && damage.unsigned_z ? (straight + 1) / 2 : straight;
}

static void swap_red_and_blue(float *pixel) {
    const float red = pixel[0];
    pixel[0] = pixel[2];
    pixel[2] = red;
}

void tex_undo_damage(float rgba[4], tex_damage damage) {
    if (damage.swapped)
        swap_red_and_blue(rgba);
    for (size_t c = 0; c < 4; c++)
        rgba[c] = undo_value(rgba[c], c, damage);
}

enum { TABLE_STEPS = 16 * UINT8_MAX };

typedef struct undoing {
    tex_shape shape;
    bool swapped;
    /* Exact at every 8-bit code, and interpolated between. */
    float tables[TEX_MAX_CHANNELS][TABLE_STEPS + 2];
} undoing;

static tex_status undo_rows(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const undoing *job = state;
    const size_t channels = job->shape.channels;
    const size_t count = job->shape.width * channels;
    const size_t row_bytes = tex_row_bytes(job->shape);
    float *row = strip->scratch;
    for (uint32_t y = 0; y < strip->rows; y++) {
        tex_load_samples(row, (const uint8_t *)strip->input + y * row_bytes, count,
                         job->shape.sample);
        for (float *pixel = row; pixel < row + count; pixel += channels) {
            /* It has to stay recognisable. */
            if (channels >= 3 && tex_is_background(pixel, false))
                continue;
            if (job->swapped)
                swap_red_and_blue(pixel);
            for (size_t c = 0; c < channels; c++) {
                const float position = tex_clampf(pixel[c], 0, 1) * TABLE_STEPS;
                const float *entry = &job->tables[c][(int)position];
                pixel[c] = entry[0] + (entry[1] - entry[0]) * (position - (float)(int)position);
            }
        }
        tex_store_samples((uint8_t *)strip->output + y * row_bytes, row, count, job->shape.sample);
    }
    return TEX_OK;
}

tex_status tex_stream_undo_damage(tex_stream *stream, tex_damage damage, tex_error *error) {
    if (!tex_is_damaged(damage))
        return TEX_OK;
    undoing *job = tex_stream_allocate(stream, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    const tex_shape shape = stream->shape;
    job->shape = shape;
    job->swapped = damage.swapped;
    for (size_t c = 0; c < shape.channels; c++) {
        const size_t meaning = tex_has_alpha(shape) && c == shape.channels - 1 ? 3 : c;
        for (size_t i = 0; i < TABLE_STEPS + 2; i++)
            job->tables[c][i] = undo_value((float)i / TABLE_STEPS, meaning, damage);
    }
    const tex_stage stage = {.run = undo_rows,
                             .state = job,
                             .shape = shape,
                             .scratch_bytes = (size_t)shape.width * shape.channels * sizeof(float)};
    return tex_stream_add(stream, stage, error);
}

#include "term/picture.h"

#include "common.h"

#include <tex/color.h>

#include <math.h>
#include <stdlib.h>

enum { CODES = 256 };

/* Linear light times alpha, and alpha. */
typedef struct light {
    float rgba[4];
} light;

typedef struct scaler {
    const term_panel *panel;
    float light_of[CODES];
    float least_light_of[CODES]; /* that rounds to each code */
    uint8_t *bytes;              /* one row of the image as RGBA */
    light *sums;                 /* the rows under one row of the picture */
} scaler;

static float linear(double code) {
    const double value = code / UINT8_MAX;
    return (float)tex_color_convert(tex_rgb(value, value, value), TEX_SPACE_LINEAR).components[0];
}

static uint8_t code_of(const scaler *state, float value) {
    size_t code = 0;
    for (size_t step = CODES / 2; step > 0; step /= 2)
        code += value >= state->least_light_of[code + step] ? step : 0;
    return (uint8_t)code;
}

static uint8_t byte_at(const void *row, size_t index, tex_sample sample) {
    if (sample == TEX_SAMPLE_U8)
        return ((const uint8_t *)row)[index];
    if (sample == TEX_SAMPLE_U16)
        return (uint8_t)((((const uint16_t *)row)[index] + 128) / 257);
    return (uint8_t)lrintf(fminf(fmaxf(((const float *)row)[index], 0), 1) * UINT8_MAX);
}

static void load_row(uint8_t *rgba, const term_panel *panel, uint32_t y) {
    const tex_shape shape = panel->image->shape;
    const void *row = tex_image_row(panel->image, y);
    const size_t color_step = shape.channels < 3 ? 0 : 1;
    const bool has_alpha = shape.channels % 2 == 0 && !panel->opaque;
    for (size_t x = 0; x < shape.width; x++, rgba += 4) {
        const size_t first = x * shape.channels;
        for (size_t c = 0; c < 3; c++)
            rgba[c] = byte_at(row, first + c * color_step, shape.sample);
        rgba[3] = has_alpha ? byte_at(row, first + shape.channels - 1, shape.sample) : UINT8_MAX;
    }
}

/* How much of pixel `to` of `to_count` is covered by pixel `from` of `from_count`. */
static float share(size_t from, size_t from_count, size_t to, size_t to_count) {
    const double start = fmax((double)(from * to_count), (double)(to * from_count));
    const double end = fmin((double)((from + 1) * to_count), (double)((to + 1) * from_count));
    return (float)((end - start) / (double)from_count);
}

static void sum_rows(scaler *state, size_t y, size_t height) {
    const tex_shape shape = state->panel->image->shape;
    for (size_t x = 0; x < shape.width; x++)
        state->sums[x] = (light){0};
    for (size_t row = y * shape.height / height; row * height < (y + 1) * shape.height; row++) {
        const float row_share = share(row, shape.height, y, height);
        load_row(state->bytes, state->panel, (uint32_t)row);
        for (size_t x = 0; x < shape.width; x++) {
            const uint8_t *pixel = &state->bytes[4 * x];
            const float weight = row_share * (float)pixel[3];
            for (size_t c = 0; c < 3; c++)
                state->sums[x].rgba[c] += weight * state->light_of[pixel[c]];
            state->sums[x].rgba[3] += weight;
        }
    }
}

static void sum_columns(uint8_t *rgba, const scaler *state, size_t width) {
    const size_t columns = state->panel->image->shape.width;
    for (size_t x = 0; x < width; x++, rgba += 4) {
        light sum = {0};
        for (size_t column = x * columns / width; column * width < (x + 1) * columns; column++) {
            const float weight = share(column, columns, x, width);
            for (size_t c = 0; c < 4; c++)
                sum.rgba[c] += weight * state->sums[column].rgba[c];
        }
        for (size_t c = 0; c < 3; c++)
            rgba[c] = sum.rgba[3] > 0 ? code_of(state, sum.rgba[c] / sum.rgba[3]) : 0;
        rgba[3] = (uint8_t)lrintf(fminf(sum.rgba[3], UINT8_MAX));
    }
}

static tex_status scale(const tex_image *picture, const term_panel *panel, tex_error *error) {
    const size_t columns = panel->image->shape.width;
    scaler state = {.panel = panel, .sums = calloc(columns, sizeof(light) + 4)};
    if (!state.sums)
        return fail_memory(error);
    state.bytes = (uint8_t *)&state.sums[columns];
    for (int code = 1; code < CODES; code++) {
        state.light_of[code] = linear(code);
        state.least_light_of[code] = linear(code - 0.5);
    }
    for (uint32_t y = 0; y < picture->shape.height; y++) {
        sum_rows(&state, y, picture->shape.height);
        sum_columns(tex_image_row(picture, y), &state, picture->shape.width);
    }
    free(state.sums);
    return TEX_OK;
}

tex_status term_picture_of(tex_image *picture, const term_panel *panel, uint32_t width,
                           uint32_t height, tex_error *error) {
    tex_status status =
        tex_image_create(picture, (tex_shape){width, height, 4, TEX_SAMPLE_U8}, error);
    if (status != TEX_OK)
        return status;
    if (width == panel->image->shape.width && height == panel->image->shape.height) {
        for (uint32_t y = 0; y < height; y++)
            load_row(tex_image_row(picture, y), panel, y);
    } else if ((status = scale(picture, panel, error)) != TEX_OK) {
        tex_image_free(picture);
    }
    return status;
}

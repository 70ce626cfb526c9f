#include "core/image.h"

#include "platform/system.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

tex_status tex_check_size(uint64_t width, uint64_t height, tex_error *error) {
    if (width == 0 || height == 0)
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "an image of %" PRIu64 "x%" PRIu64 " is empty",
                        width, height);
    const uint64_t most_pixels = TEX_MIN((uint64_t)TEX_MAX_PIXELS, SIZE_MAX / 32);
    if (width > TEX_MAX_SIDE || height > TEX_MAX_SIDE || width * height > most_pixels)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "%" PRIu64 "x%" PRIu64 " is past the limit of %d pixels a side and %" PRIu64
                        " in all; use a smaller image",
                        width, height, TEX_MAX_SIDE, most_pixels);
    return TEX_OK;
}

tex_status tex_check_shape(tex_shape shape, tex_error *error) {
    if (shape.channels < 1 || shape.channels > TEX_MAX_CHANNELS || shape.sample > TEX_SAMPLE_F32)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "an image has 1 to 4 channels of 8-bit, 16-bit or float samples");
    return tex_check_size(shape.width, shape.height, error);
}

tex_status tex_check_image(const tex_image *image, tex_error *error) {
    if (!image || !image->pixels)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "the image has no pixels; load or create it");
    const tex_meaning meaning = image->meaning;
    if (meaning.role > TEX_ROLE_RAMP || meaning.layout > TEX_LAYOUT_HEMI_OCT ||
        meaning.green > TEX_GREEN_DOWN || !(meaning.cutout >= 0 && meaning.cutout <= 1))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "the image's meaning is not valid; zero it");
    return tex_check_shape(image->shape, error);
}

size_t tex_row_bytes(tex_shape shape) {
    return shape.width * tex_pixel_bytes(shape);
}

tex_status tex_image_create(tex_image *image, tex_shape shape, tex_error *error) {
    *image = (tex_image){0};
    TEX_TRY(tex_check_shape(shape, error));
    void *pixels = calloc(shape.height, tex_row_bytes(shape));
    if (!pixels)
        return TEX_FAIL_MEMORY(error);
    tex_ask_for_huge_pages(pixels, shape.height * tex_row_bytes(shape));
    *image = (tex_image){shape, .pixels = pixels};
    return TEX_OK;
}

void tex_image_free(tex_image *image) {
    free(image->pixels);
    *image = (tex_image){0};
}

void *tex_image_row(const tex_image *image, uint32_t y) {
    return (uint8_t *)image->pixels + y * tex_row_bytes(image->shape);
}

void tex_image_pixel(const tex_image *image, uint32_t x, uint32_t y, float rgba[4]) {
    const tex_shape shape = image->shape;
    const uint8_t *row = tex_image_row(image, y);
    float stored[TEX_MAX_CHANNELS] = {0};
    tex_load_samples(stored, row + x * tex_pixel_bytes(shape), shape.channels, shape.sample);
    for (size_t c = 0; c < 3; c++)
        rgba[c] = stored[shape.channels < 3 ? 0 : c];
    rgba[3] = tex_has_alpha(shape) ? stored[shape.channels - 1] : 1;
}

bool tex_is_one_color(const tex_image *image) {
    const size_t step = tex_pixel_bytes(image->shape);
    const uint8_t *bytes = image->pixels;
    return memcmp(bytes, bytes + step, (tex_pixel_count(image->shape) - 1) * step) == 0;
}

void tex_load_samples(float *values, const void *samples, size_t count, tex_sample sample) {
    if (sample == TEX_SAMPLE_U8) {
        for (size_t i = 0; i < count; i++)
            values[i] = (float)((const uint8_t *)samples)[i] / UINT8_MAX;
    } else if (sample == TEX_SAMPLE_U16) {
        for (size_t i = 0; i < count; i++)
            values[i] = (float)((const uint16_t *)samples)[i] / UINT16_MAX;
    } else {
        memmove(values, samples, count * sizeof *values);
    }
}

static inline int32_t quantize(float value, float max) {
    return (int32_t)tex_clampf(value * max + 0.5F, 0, max);
}

void tex_store_samples(void *samples, const float *values, size_t count, tex_sample sample) {
    if (sample == TEX_SAMPLE_U8) {
        for (size_t i = 0; i < count; i++)
            ((uint8_t *)samples)[i] = (uint8_t)quantize(values[i], UINT8_MAX);
    } else if (sample == TEX_SAMPLE_U16) {
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)samples)[i] = (uint16_t)quantize(values[i], UINT16_MAX);
    } else {
        memmove(samples, values, count * sizeof *values);
    }
}

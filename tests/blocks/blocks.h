/* Pictures through a codec and back. */
#ifndef TEST_BLOCKS_BLOCKS_H
#define TEST_BLOCKS_BLOCKS_H

#include "support/support.h"

#include <tex/file.h>

#include <math.h>

/* Each block mixes two or three colours with some noise, and a third of them are opaque. */
static inline tex_image blotches(tex_shape shape, uint64_t seed) {
    tex_image image = random_image(shape, seed);
    for (uint32_t y = 0; y < shape.height; y++) {
        for (uint32_t x = 0; x < shape.width; x++) {
            uint64_t block = seed * 1000003 + (uint64_t)(y / 4) * 1009 + x / 4;
            const uint32_t noise = 1U << random_below(&block, 6);
            const bool opaque = random_below(&block, 3) == 0;
            uint64_t part = block + (x % 4 + y % 4) * random_below(&block, 3) / 5;
            uint8_t *texel = (uint8_t *)tex_image_row(&image, y) + (size_t)x * shape.channels;
            for (uint32_t c = 0; c < shape.channels; c++)
                texel[c] = (uint8_t)(random_below(&part, 224) + texel[c] % noise);
            if (opaque && tex_has_alpha(shape))
                texel[shape.channels - 1] = 255;
        }
    }
    return image;
}

/* The caller frees the bytes. */
static inline uint8_t *encoded(size_t *size, const tex_image *image, tex_meaning meaning,
                               tex_write_params params, const tex_context *context) {
    tex_stream *stream = NULL;
    void *bytes = NULL;
    ASSERT_OK(tex_stream_from_image(&stream, image, context, &last_error));
    tex_stream_set_meaning(stream, meaning);
    ASSERT_OK(tex_stream_encode(stream, &bytes, size, &params, &last_error));
    tex_stream_close(stream);
    return bytes;
}

static inline tex_image decoded(const uint8_t *bytes, size_t size) {
    tex_stream *stream = NULL;
    tex_image image;
    ASSERT_OK(tex_stream_decode(&stream, bytes, size, "file", NULL, &last_error));
    ASSERT_OK(tex_stream_collect(stream, &image, &last_error));
    tex_stream_close(stream);
    return image;
}

static inline tex_image through(const tex_image *image, tex_meaning meaning,
                                tex_write_params params) {
    size_t size = 0;
    params.format = TEX_FORMAT_KTX2;
    uint8_t *bytes = encoded(&size, image, meaning, params, NULL);
    const tex_image result = decoded(bytes, size);
    free(bytes);
    return result;
}

static inline double rms_error(const tex_image *a, const tex_image *b, uint32_t channel) {
    double sum = 0;
    for (uint32_t y = 0; y < a->shape.height; y++) {
        for (uint32_t x = 0; x < a->shape.width; x++)
            sum += pow(sample_at(a, x, y, channel) - sample_at(b, x, y, channel), 2);
    }
    return sqrt(sum / (double)tex_pixel_count(a->shape));
}

#endif

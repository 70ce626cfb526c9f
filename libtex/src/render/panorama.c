/* An equirectangular image as a sky. It is reduced as it is read, so any size takes little memory.
 */
#include "color/spaces.h"
#include "core/path.h"
#include "io/profile.h"
#include "render/environment.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Texels of the octahedral map lie closer than these, so none of a small sun's light is missed. */
enum { MOST_WIDTH = 768, MOST_HEIGHT = 384, OCTAHEDRAL_SIZE = 512 };

static const float BRIGHTEST = 1e9F; /* stands in for infinity */

typedef struct panorama {
    tex_shape source;
    bool srgb;
    uint32_t width, height;
    float (*texels)[3];
} panorama;

/* A source texel lies in one reduced texel, or in that and the next. */
typedef struct split {
    uint32_t first, second;
    float share[2];
} split;

static split split_of(uint64_t index, uint64_t from, uint64_t to) {
    const uint64_t first = index * to / from;
    const uint64_t inside = TEX_MIN((first + 1) * from - index * to, to);
    return (split){(uint32_t)first,
                   (uint32_t)TEX_MIN(first + 1, to - 1),
                   {(float)inside / (float)from, (float)(to - inside) / (float)from}};
}

static void reduce_row(const panorama *sky, const float *values, float (*row)[3]) {
    const size_t channels = sky->source.channels;
    memset(row, 0, sky->width * sizeof *row);
    for (size_t x = 0; x < sky->source.width; x++) {
        const split across = split_of(x, sky->source.width, sky->width);
        for (size_t c = 0; c < 3; c++) {
            float light = tex_clampf(values[x * channels + (channels < 3 ? 0 : c)], 0, BRIGHTEST);
            light = sky->srgb ? (float)tex_linear_from_srgb((double)light) : light;
            row[across.first][c] += light * across.share[0];
            row[across.second][c] += light * across.share[1];
        }
    }
}

static tex_status reduce_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const panorama *sky = state;
    const size_t count = (size_t)sky->source.width * sky->source.channels;
    for (uint32_t i = 0; i < strip->rows; i++) {
        float row[MOST_WIDTH][3];
        reduce_row(sky, (const float *)strip->input + i * count, row);
        const split down = split_of(strip->first_row + i, sky->source.height, sky->height);
        for (size_t x = 0; x < sky->width; x++) {
            for (size_t c = 0; c < 3; c++) {
                sky->texels[down.first * sky->width + x][c] += row[x][c] * down.share[0];
                sky->texels[down.second * sky->width + x][c] += row[x][c] * down.share[1];
            }
        }
    }
    return TEX_OK;
}

static void panorama_radiance(const void *state, const float direction[3], float rgb[3]) {
    const panorama *sky = state;
    const float u = 0.5F + atan2f(direction[0], -direction[2]) / (float)(2 * TEX_PI);
    const float v = acosf(tex_clampf(direction[1], -1, 1)) / (float)TEX_PI;
    const float x = u * (float)sky->width - 0.5F;
    const float y = v * (float)sky->height - 0.5F;
    const float left = floorf(x);
    const float top = floorf(y);
    rgb[0] = rgb[1] = rgb[2] = 0;
    for (int down = 0; down < 2; down++) {
        const size_t row = tex_edge_index((int64_t)top + down, sky->height, TEX_EDGE_CLAMP);
        for (int across = 0; across < 2; across++) {
            const size_t column = tex_edge_index((int64_t)left + across, sky->width, TEX_EDGE_WRAP);
            const float weight =
                (across ? x - left : 1 - (x - left)) * (down ? y - top : 1 - (y - top));
            for (size_t c = 0; c < 3; c++)
                rgb[c] += weight * sky->texels[row * sky->width + column][c];
        }
    }
}

static tex_status read_panorama(panorama *sky, tex_stream *stream, tex_error *error) {
    const tex_shape shape = stream->shape;
    if (shape.width != 2 * shape.height && tex_pixel_count(shape) > 1)
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: is %ux%u, but an equirectangular image is twice as wide as it is high",
                   stream->name, shape.width, shape.height);
    sky->srgb = shape.sample != TEX_SAMPLE_F32 && stream->meaning.encoding != TEX_ENCODING_LINEAR;
    sky->width = TEX_MIN(shape.width, MOST_WIDTH);
    sky->height = TEX_MIN(shape.height, MOST_HEIGHT);
    sky->texels = calloc((size_t)sky->width * sky->height, sizeof *sky->texels);
    if (!sky->texels)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_stream_to_sample(stream, TEX_SAMPLE_F32, error));
    sky->source = stream->shape;
    const tex_stage sink = {
        .run = reduce_strip, .state = sky, .shape = stream->shape, .ordered = true};
    TEX_TRY(tex_stream_add(stream, sink, error));
    return tex_stream_run(stream, error);
}

tex_status tex_environment_load(tex_environment_maps *environment, const char *path,
                                const tex_context *context, tex_error *error) {
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_open(&stream, path, context, error));
    TEX_TRY(tex_stream_unless_failed(&stream, tex_stream_use_profile(stream, true, error)));
    panorama image = {0};
    tex_status status = read_panorama(&image, stream, error);
    tex_stream_close(stream);
    tex_sky sky = {.radiance = panorama_radiance, .state = &image, .size = OCTAHEDRAL_SIZE};
    for (size_t i = 0; status == TEX_OK && i < (size_t)image.width * image.height; i++) {
        for (size_t c = 0; c < 3; c++)
            sky.peak = TEX_MAX(sky.peak, image.texels[i][c]);
    }
    if (status == TEX_OK)
        status = tex_environment_filter(environment, &sky, context, error);
    free(image.texels);
    return status;
}

#include "maps/mistaken_normals.h"

#include <math.h>

enum { SAMPLES = 1024 };

/* Allows for JPEG, and for a little of the shortening that comes of resizing. */
static const float least_length = 0.9F;
static const float most_length = 1.07F;
static const float least_unit_share = 0.8F;
/* A surface's slopes cancel out; a sky blue that happens to be of unit length leans one way. */
static const float most_lean = 0.12F;

struct tex_glimpse {
    tex_shape shape;
    float pixels[SAMPLES][3]; /* evenly spaced from top to bottom, so each strip writes its own */
};

static size_t first_sample_from(uint32_t row, tex_shape shape) {
    return ((size_t)row * SAMPLES + shape.height - 1) / shape.height;
}

static tex_status sample_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    tex_glimpse *glimpse = state;
    const tex_shape shape = glimpse->shape;
    const size_t end = first_sample_from(strip->first_row + strip->rows, shape);
    for (size_t i = first_sample_from(strip->first_row, shape); i < end; i++) {
        /* Steps of the golden ratio fall in with no pattern's period. */
        const size_t x = i * 633 % SAMPLES * shape.width / SAMPLES;
        const size_t y = i * shape.height / SAMPLES - strip->first_row;
        const uint8_t *pixel =
            (const uint8_t *)strip->input + (y * shape.width + x) * tex_pixel_bytes(shape);
        tex_load_samples(glimpse->pixels[i], pixel, 3, shape.sample);
    }
    strip->result = strip->input;
    return TEX_OK;
}

tex_status tex_stream_glimpse(tex_glimpse **glimpse, tex_stream *stream, tex_error *error) {
    *glimpse = NULL;
    if (stream->shape.channels < 3)
        return TEX_OK;
    *glimpse = tex_stream_allocate(stream, sizeof **glimpse, NULL);
    if (!*glimpse)
        return TEX_FAIL_MEMORY(error);
    (*glimpse)->shape = stream->shape;
    const tex_stage stage = {sample_strip, *glimpse, .shape = stream->shape};
    return tex_stream_add(stream, stage, error);
}

static bool shows_normals(const tex_glimpse *glimpse) {
    float unit = 0;
    float lean_x = 0;
    float lean_y = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        const float x = 2 * glimpse->pixels[i][0] - 1;
        const float y = 2 * glimpse->pixels[i][1] - 1;
        const float z = 2 * glimpse->pixels[i][2] - 1;
        const float length = sqrtf(x * x + y * y + z * z);
        unit += z > 0 && length > least_length && length < most_length;
        lean_x += x;
        lean_y += y;
    }
    return unit > least_unit_share * SAMPLES && hypotf(lean_x, lean_y) < most_lean * SAMPLES;
}

void tex_warn_of_normals(const tex_glimpse *glimpse, const tex_stream *stream, const char *advice) {
    if (glimpse && shows_normals(glimpse))
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: looks like a normal map, not a height map; %s", stream->name, advice);
}

#include "maps/mistaken_normals.h"

#include "pixel/normals/diagnosis.h"

enum { SAMPLES = 1024 };

struct tex_normal_probe {
    tex_shape shape;
    float pixels[SAMPLES][4]; /* evenly spaced from top to bottom, so each strip writes its own */
    float values[SAMPLES];
};

static size_t first_sample_from(uint32_t row, tex_shape shape) {
    return ((size_t)row * SAMPLES + shape.height - 1) / shape.height;
}

static tex_status sample_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    tex_normal_probe *probe = state;
    const tex_shape shape = probe->shape;
    const size_t end = first_sample_from(strip->first_row + strip->rows, shape);
    for (size_t i = first_sample_from(strip->first_row, shape); i < end; i++) {
        /* Steps of the golden ratio fall in with no pattern's period. */
        const size_t x = i * 633 % SAMPLES * shape.width / SAMPLES;
        const size_t y = i * shape.height / SAMPLES - strip->first_row;
        const uint8_t *pixel =
            (const uint8_t *)strip->input + (y * shape.width + x) * tex_pixel_bytes(shape);
        tex_load_samples(probe->pixels[i], pixel, 3, shape.sample);
        probe->pixels[i][3] = 1;
    }
    strip->result = strip->input;
    return TEX_OK;
}

tex_status tex_stream_probe_normals(tex_normal_probe **probe, tex_stream *stream,
                                    tex_error *error) {
    *probe = NULL;
    if (stream->shape.channels < 3)
        return TEX_OK;
    *probe = tex_stream_allocate(stream, sizeof **probe, NULL);
    if (!*probe)
        return TEX_FAIL_MEMORY(error);
    (*probe)->shape = stream->shape;
    const tex_stage stage = {sample_strip, *probe, .shape = stream->shape};
    return tex_stream_add(stream, stage, error);
}

void tex_warn_of_normals(tex_normal_probe *probe, const tex_stream *stream, const char *advice) {
    if (!probe)
        return;
    tex_samples samples = {SAMPLES, probe->pixels, probe->values};
    const tex_diagnosis found = tex_diagnose_samples(&samples, stream->file);
    if (found.likeness >= TEX_LIKENESS_FAIR && found.layout == TEX_LAYOUT_RGB &&
        !tex_is_damaged(found.damage) && !tex_leans(&found) && found.lengths <= TEX_LENGTHS_UNEVEN)
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: looks like a normal map, not a height map; %s", stream->name, advice);
}

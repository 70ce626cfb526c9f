/* A gradient map: each grey becomes the ramp's colour there. */
#include "layers/operations.h"

#include "maps/extract.h"
#include "pixel/grey.h"
#include "pixel/meaning.h"

#include <string.h>

typedef struct colorize_params {
    char ramp[TEX_TEXT_SIZE];
    char pick[TEX_TEXT_SIZE];
    tex_bits bits;
} colorize_params;

#define FIELD(...) TEX_FIELD(colorize_params, __VA_ARGS__)

static const tex_param colorize_rows[] = {
    {FIELD("ramp", ramp, TEX_PARAM_SOURCE), .placeholder = "SOURCE",
     .help = "A ramp's file, a built-in's name, or a CSS gradient"},
    {FIELD("pick", pick, TEX_PARAM_TEXT), .placeholder = "NAME",
     .help = "A row of an atlas or a gradient of a collection, by name or index"},
    TEX_BITS_PARAM(colorize_params, "8"),
};

static const tex_param_table *colorize_table(void) {
    static const tex_param_table table = TEX_PARAM_TABLE(colorize_params, colorize_rows);
    return &table;
}

typedef struct palette {
    tex_sample from;
    size_t pixel_bytes;
    uint8_t pixels[]; /* one for each stored grey */
} palette;

static tex_status look_up(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const palette *colors = state;
    const size_t size = colors->pixel_bytes;
    for (size_t i = 0; i < strip->result_size / size; i++) {
        const size_t grey = colors->from == TEX_SAMPLE_U8 ? ((const uint8_t *)strip->input)[i]
                                                          : ((const uint16_t *)strip->input)[i];
        /* A copy of one size is quicker, and both sides have room for the excess. */
        memcpy((uint8_t *)strip->output + i * size, colors->pixels + grey * size, sizeof(uint64_t));
    }
    return TEX_OK;
}

static bool is_opaque(const tex_ramp *ramp) {
    const tex_stop *stops = NULL;
    for (size_t i = tex_ramp_stops(ramp, 0, &stops); i-- > 0;) {
        if (stops[i].color.alpha < 1)
            return false;
    }
    return true;
}

tex_status tex_stream_colorize(tex_stream *stream, const tex_ramp *ramp, tex_bits bits,
                               tex_error *error) {
    const tex_sample from = tex_sample_for(TEX_BITS_KEEP, stream->shape.sample);
    const tex_shape shape = {stream->shape.width, stream->shape.height, is_opaque(ramp) ? 3 : 4,
                             tex_sample_for(bits, from)};
    const size_t last = (size_t)tex_sample_max(from);
    const size_t size = tex_pixel_bytes(shape);
    palette *colors =
        tex_stream_allocate(stream, sizeof *colors + last * size + sizeof(uint64_t), NULL);
    if (!colors)
        return TEX_FAIL_MEMORY(error);
    colors->from = from;
    colors->pixel_bytes = size;
    for (size_t grey = 0; grey <= last; grey++) {
        const tex_color color = tex_ramp_evaluate(ramp, 0, (double)grey / (double)last);
        const double rgba[] = {color.components[0], color.components[1], color.components[2],
                               color.alpha};
        tex_grey_kernels_for(&stream->context)
            ->store(colors->pixels + grey * size, rgba, shape.channels, shape.sample);
    }
    TEX_TRY(tex_stream_watch_range(stream, error));
    TEX_TRY(tex_stream_extract(stream, TEX_CHANNEL_LUMA, from, error));
    tex_stream_becomes(stream, TEX_ROLE_COLOR);
    return tex_stream_add(stream, (tex_stage){look_up, colors, .shape = shape}, error);
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    const colorize_params *params = call->params;
    if (!params->ramp[0])
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "colorize has no colours; give it a --ramp, such as \"ember\"");
    tex_ramp_load_params load = tex_ramp_load_defaults();
    memcpy(load.pick, params->pick, sizeof load.pick);
    tex_ramp *ramp = NULL;
    TEX_TRY(tex_ramp_load(&ramp, params->ramp, &load, &call->context, error));
    const tex_status status = tex_stream_colorize(*stream, ramp, params->bits, error);
    tex_ramp_free(ramp);
    return status;
}

const tex_operation tex_colorize_operation = {
    .name = "colorize",
    .suffix = "_color",
    .table = colorize_table,
    .ports = {{"input", .type = TEX_PORT_GREY}},
    .gives = TEX_ROLE_COLOR,
    .apply = apply,
    .arguments = "GREY... --ramp SOURCE [-o OUT]",
    .summary = "Colour a grey image with a ramp",
    .details = "Black becomes the ramp's first colour and white its last.",
    .examples =
        {
            "texkit colorize height.png --ramp ember -o lava.png",
            "texkit colorize height.png --ramp 'linear-gradient(#20300f, #7c9a3c)' -o moss.png",
        },
};

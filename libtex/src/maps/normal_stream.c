#include "maps/normal_stream.h"

#include "pixel/green.h"

#include <stdatomic.h>

static tex_status settle_green(tex_green *green, tex_stream *stream, tex_layout layout,
                               tex_error *error) {
    const tex_image *normals = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &normals, error));
    TEX_TRY(tex_find_green(green, normals, layout, &stream->context, error));
    if (*green == TEX_GREEN_AUTO) {
        *green = TEX_GREEN_UP;
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: the pixels do not show which way green points, so it is taken as up; if "
                   "you know, give --from-green up or down",
                   stream->name);
    } else {
        tex_notify(&stream->context, TEX_NOTE, "%s: green points %s", stream->name,
                   tex_green_keywords[*green]);
    }
    return TEX_OK;
}

static bool is_opaque(const void *rgba, size_t count, tex_sample sample) {
    size_t opaque = 0;
    for (size_t i = 3; i < 4 * count; i += 4) {
        if (sample == TEX_SAMPLE_U8)
            opaque += ((const uint8_t *)rgba)[i] == UINT8_MAX;
        else if (sample == TEX_SAMPLE_U16)
            opaque += ((const uint16_t *)rgba)[i] == UINT16_MAX;
        else
            opaque += ((const float *)rgba)[i] >= 1;
    }
    return opaque == count;
}

typedef struct alpha_watch {
    const tex_stream *stream;
    tex_shape shape;
    atomic_bool warned; /* the one field that strips write */
} alpha_watch;

/* An alpha that varies is either data about to be lost, or the X of an undeclared ag map. */
static tex_status watch_alpha(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    alpha_watch *watch = state;
    strip->result = strip->input;
    const size_t count = (size_t)strip->rows * watch->shape.width;
    if (!atomic_load(&watch->warned) && !is_opaque(strip->input, count, watch->shape.sample) &&
        !atomic_exchange(&watch->warned, true))
        tex_notify(&watch->stream->context, TEX_WARNING,
                   "%s: its alpha is dropped; if that holds X, give --from ag",
                   watch->stream->name);
    return TEX_OK;
}

static tex_status warn_of_dropped_alpha(tex_stream *stream, tex_error *error) {
    alpha_watch *watch = tex_stream_allocate(stream, sizeof *watch, NULL);
    if (!watch)
        return TEX_FAIL_MEMORY(error);
    *watch = (alpha_watch){stream, stream->shape, false};
    return tex_stream_add(
        stream, (tex_stage){.run = watch_alpha, .state = watch, .shape = stream->shape}, error);
}

tex_status tex_stream_take_normals(tex_normal_form *form, tex_stream *stream, tex_layout layout,
                                   tex_green green, tex_error *error) {
    TEX_TRY(tex_at(stream->name, tex_check_layout(stream->shape, layout, error), error));
    if (green == TEX_GREEN_AUTO)
        TEX_TRY(settle_green(&green, stream, layout, error));
    stream->meaning = (tex_meaning){TEX_ROLE_NORMAL, TEX_ENCODING_LINEAR, layout, green};
    *form = tex_normal_form_of(stream->shape, layout, green, &stream->context);
    const bool drops_alpha = stream->shape.channels == 4 && layout != TEX_LAYOUT_AG;
    return drops_alpha ? warn_of_dropped_alpha(stream, error) : TEX_OK;
}

tex_normal_form tex_written_form(const tex_stream *stream, tex_layout layout, tex_green green,
                                 tex_sample sample) {
    const tex_shape shape = {.channels = tex_layout_channels(layout), .sample = sample};
    return tex_normal_form_of(shape, layout, green, &stream->context);
}

tex_status tex_stream_add_normals(tex_stream *stream, tex_stage stage, tex_normal_form form,
                                  tex_error *error) {
    stage.shape =
        (tex_shape){stream->shape.width, stream->shape.height, form.channels, form.sample};
    stream->meaning = (tex_meaning){TEX_ROLE_NORMAL, TEX_ENCODING_LINEAR, form.layout,
                                    form.green_down ? TEX_GREEN_DOWN : TEX_GREEN_UP};
    stream->preset = NULL;
    return tex_stream_add(stream, stage, error);
}

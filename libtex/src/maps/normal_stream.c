#include "maps/normal_stream.h"

#include "pixel/green.h"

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

tex_status tex_stream_take_normals(tex_normal_form *form, tex_stream *stream, tex_layout layout,
                                   tex_green green, tex_error *error) {
    TEX_TRY(tex_at(stream->name, tex_check_layout(stream->shape, layout, error), error));
    if (green == TEX_GREEN_AUTO)
        TEX_TRY(settle_green(&green, stream, layout, error));
    stream->meaning =
        (tex_meaning){TEX_ROLE_NORMAL, TEX_ENCODING_LINEAR, layout, green, stream->meaning.cutout};
    *form = tex_normal_form_of(stream->shape, layout, green, &stream->context);
    return TEX_OK;
}

tex_normal_form tex_written_form(const tex_stream *stream, tex_layout layout, tex_green green,
                                 tex_sample sample) {
    const tex_shape shape = {.channels = tex_layout_channels(layout), .sample = sample};
    return tex_normal_form_of(shape, layout, green, &stream->context);
}

tex_normal_form tex_with_alpha_of(tex_normal_form written, tex_normal_form read) {
    if (read.channels == 4 && read.layout != TEX_LAYOUT_AG)
        written.channels = 4;
    return written;
}

tex_status tex_stream_add_normals(tex_stream *stream, tex_stage stage, tex_normal_form form,
                                  tex_error *error) {
    stage.shape =
        (tex_shape){stream->shape.width, stream->shape.height, form.channels, form.sample};
    const bool keeps_alpha = form.channels == 4 && form.layout != TEX_LAYOUT_AG;
    stream->meaning = (tex_meaning){TEX_ROLE_NORMAL, TEX_ENCODING_LINEAR, form.layout,
                                    form.green_down ? TEX_GREEN_DOWN : TEX_GREEN_UP,
                                    keeps_alpha ? stream->meaning.cutout : 0};
    stream->preset = NULL;
    return tex_stream_add(stream, stage, error);
}

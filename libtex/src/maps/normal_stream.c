#include "maps/normal_stream.h"

#include "io/evidence.h"

tex_status tex_stream_take_normals(tex_normal_form *form, tex_stream *stream, tex_meaning stated,
                                   bool depends_on_green, tex_green result, tex_error *error) {
    const tex_meaning before = stream->meaning;
    stated.role = TEX_ROLE_NORMAL;
    tex_stream_state(stream, stated);
    TEX_TRY(tex_settle_x_in_alpha(stream, error));
    if (depends_on_green || stream->meaning.layout == TEX_LAYOUT_HEMI_OCT)
        TEX_TRY(tex_settle_green(stream, error));
    const bool is_news =
        stream->meaning.green == TEX_GREEN_DOWN ||
        (result == TEX_GREEN_DOWN && stream->meaning.evidence.green == TEX_EVIDENCE_GUESS);
    tex_tell_decisions(stream, before,
                       (tex_input_flags){.layout = before.layout ? NULL : "--from",
                                         .green = is_news ? "--from-green" : NULL});
    *form = tex_normal_form_of(stream->shape, stream->meaning.layout, stream->meaning.green,
                               &stream->context);
    stream->meaning.layout = form->layout;
    return tex_at(stream->name, tex_check_layout(stream->shape, form->layout, error), error);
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
    const tex_meaning input = stream->meaning;
    tex_stream_becomes(stream, TEX_ROLE_NORMAL);
    stream->meaning.layout = form.layout;
    stream->meaning.green = form.green_down ? TEX_GREEN_DOWN : TEX_GREEN_UP;
    stream->meaning.cutout = keeps_alpha ? input.cutout : 0;
    stream->meaning.alpha = keeps_alpha ? input.alpha : TEX_ALPHA_NONE;
    return tex_stream_add(stream, stage, error);
}

/* Fitting a DDS or KTX2 file to what an engine's loader takes. */
#include "core/stream.h"
#include "engine/settings.h"
#include "io/gpu_write.h"

typedef struct fitting {
    const char *title;
    const tex_container_rules *rules;
    const char *path;
    const tex_context *context;
    tex_codec codec;
    bool may_stay_raw; /* a normal map does, if its blue turns out to hold more than Z */
} fitting;

static bool among(uint32_t codecs, tex_codec codec) {
    return (codecs & TEX_CODEC_BIT(codec)) != 0;
}

static void fit_blocks(fitting *file, tex_shape shape, tex_write_params *write) {
    if (!file->rules->whole_blocks || file->codec == TEX_CODEC_RAW ||
        among(TEX_ASTC_CODECS, file->codec) || (shape.width % 4 == 0 && shape.height % 4 == 0))
        return;
    tex_notify(
        file->context, TEX_WARNING,
        "%s: stored raw, since %s loads %s only if the sides are multiples of 4, and this is "
        "%ux%u; resize it to have it compressed",
        file->path, file->title, tex_codec_name(file->codec), shape.width, shape.height);
    file->codec = write->codec = TEX_CODEC_RAW;
}

static void fit_rows(const fitting *file, tex_write_params *write) {
    if (among(file->rules->bottom_up, file->codec)) {
        if (!write->flip_rows)
            tex_notify(file->context, TEX_NOTE,
                       "%s: %s does not turn this kind of file over, so its bottom row is stored "
                       "first, as with --flip-rows",
                       file->path, file->title);
        write->flip_rows = true;
    } else if (file->rules->top_down && write->flip_rows) {
        tex_notify(file->context, TEX_NOTE,
                   "%s: %s would show flipped rows upside down, so --flip-rows is ignored",
                   file->path, file->title);
        write->flip_rows = false;
    }
}

static tex_status fit_depth(const fitting *file, tex_stream *stream, tex_bits bits,
                            tex_error *error) {
    if (!file->rules->eight_bits || stream->shape.sample == TEX_SAMPLE_U8)
        return TEX_OK;
    if (file->may_stay_raw && bits != TEX_BITS_16)
        return tex_stream_to_sample(stream, TEX_SAMPLE_U8, error);
    if (file->codec != TEX_CODEC_RAW)
        return TEX_OK;
    if (bits == TEX_BITS_16) {
        tex_notify(file->context, TEX_WARNING,
                   "%s: %s may not load this format at 16 bits; ask for 8, or write a PNG",
                   file->path, file->title);
        return TEX_OK;
    }
    tex_notify(file->context, TEX_NOTE,
               "%s: rounded to 8 bits, since %s may not load this format at 16", file->path,
               file->title);
    return tex_stream_to_sample(stream, TEX_SAMPLE_U8, error);
}

tex_status tex_engine_fit_file(tex_engine engine, tex_stream *stream, const char *path,
                               tex_bits bits, tex_write_params *write, tex_error *error) {
    const tex_engine_descriptor *descriptor = tex_engine_of(engine);
    tex_format format = TEX_FORMAT_AUTO;
    TEX_TRY(tex_format_for_path(&format, path, write->format, error));
    const tex_container_rules *rules = format == TEX_FORMAT_DDS    ? descriptor->dds
                                       : format == TEX_FORMAT_KTX2 ? descriptor->ktx2
                                                                   : NULL;
    /* Neither the engines' shaders nor ours look for Y in alpha. */
    write->normals_in_place |= engine != TEX_ENGINE_NONE;
    if (!rules)
        return TEX_OK;
    fitting file = {descriptor->title, rules, path, &stream->context,
                    .codec = tex_gpu_codec_for(stream->meaning, stream->shape, write)};
    if (among(rules->refused, file.codec))
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED, "%s: %s cannot load %s; choose another codec",
                        path, file.title, tex_codec_name(file.codec));
    if (rules->remark)
        tex_notify(file.context, TEX_NOTE, "%s: %s", path, rules->remark);
    fit_blocks(&file, stream->shape, write);
    if (among(rules->never_srgb, file.codec))
        write->srgb_mark = TEX_SRGB_MARK_NEVER;
    if (among(rules->always_srgb, file.codec))
        write->srgb_mark = TEX_SRGB_MARK_ALWAYS;
    write->rgba8_as_integers |= rules->rgba8_as_integers;
    write->normal_x_in_alpha = rules->astc_x_in_alpha && among(TEX_ASTC_CODECS, file.codec) &&
                               tex_is_plain_normal_map(stream->meaning);
    file.may_stay_raw = file.codec == TEX_CODEC_BC5 && write->codec == TEX_CODEC_AUTO;
    fit_rows(&file, write);
    return fit_depth(&file, stream, bits, error);
}

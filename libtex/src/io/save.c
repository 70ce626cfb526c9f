/* Writing image files. */
#include "core/path.h"
#include "io/format.h"
#include "io/output.h"
#include "params/table.h"
#include "pixel/meaning.h"

tex_status tex_format_for_path(tex_format *format, const char *path, tex_format asked,
                               tex_error *error) {
    const char *extension = tex_path_extension(path);
    const tex_format named = tex_format_of_extension(extension);
    *format = named ? named : asked ? asked : TEX_FORMAT_PNG;
    if (!tex_format_row(*format) || !tex_format_row(*format)->write)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "%s: %s is read but not written; use .png, which keeps 16 bits", path,
                        tex_format_name(*format));
    if (*extension && !named && !asked)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "%s: \"%s\" is not a format that can be written; use .png, .tga, .bmp, "
                        ".jpg, .dds or .ktx2, or end a folder's name with /",
                        path, extension);
    if (asked && asked != *format)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: its extension says %s, but --format says %s; change one of them", path,
                        tex_format_name(named), tex_format_name(asked));
    return TEX_OK;
}

/* Fills in the defaults and the format, and refuses settings that the format would ignore. */
static tex_status settle(tex_write_params *settled, const tex_write_params *params,
                         const char *path, tex_error *error) {
    *settled = params ? *params : tex_write_defaults();
    TEX_TRY(tex_format_for_path(&settled->format, path, settled->format, error));
    TEX_TRY(tex_params_check(tex_write_table(), settled, error));
    const char *gpu_flag = settled->codec > TEX_CODEC_RAW ? "--codec"
                           : settled->flip_rows           ? "--flip-rows"
                                                          : NULL;
    if (gpu_flag && !tex_format_row(settled->format)->for_gpu)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: %s is for DDS and KTX2, not %s; drop it, or write one of those",
                        tex_output_name(path), gpu_flag, tex_format_name(settled->format));
    if (settled->compression == TEX_COMPRESSION_ZSTD && settled->format != TEX_FORMAT_KTX2)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: zstd compression is for KTX2, not %s; drop it, or write a .ktx2",
                        tex_output_name(path), tex_format_name(settled->format));
    return TEX_OK;
}

static tex_status write_stream(tex_stream *stream, tex_sink *sink, const tex_write_params *params,
                               tex_error *error) {
    const tex_file_format *chosen = tex_format_row(params->format);
    if (chosen->only_8_bits && stream->shape.sample != TEX_SAMPLE_U8) {
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: %s holds only 8 bits a channel, so the values are rounded; write a PNG to "
                   "keep 16 bits",
                   sink->name, tex_format_name(params->format));
        TEX_TRY(tex_stream_to_integers(stream, TEX_SAMPLE_U8, error));
    }
    return chosen->write(stream, sink, params, error);
}

tex_status tex_stream_replace(tex_stream *stream, const char *path, const tex_write_params *params,
                              tex_replace_rule rule, tex_error *error) {
    tex_write_params settled;
    TEX_TRY(settle(&settled, params, path, error));
    rule.is_source |= tex_same_file(stream->name, path);
    tex_output_file output;
    tex_status status = tex_output_open(&output, path, rule, error);
    tex_sink sink = {.name = output.name, .file = &output};
    if (status == TEX_OK)
        status = write_stream(stream, &sink, &settled, error);
    if (status == TEX_OK)
        status = tex_sink_flush(&sink, error);
    tex_buffer_free(&sink.bytes);
    return tex_output_close(&output, status, error);
}

tex_status tex_stream_save(tex_stream *stream, const char *path, const tex_write_params *params,
                           tex_error *error) {
    return tex_stream_replace(stream, path, params, (tex_replace_rule){0}, error);
}

tex_status tex_stream_encode(tex_stream *stream, void **bytes, size_t *size,
                             const tex_write_params *params, tex_error *error) {
    tex_sink sink = {.name = stream->name};
    tex_write_params settled;
    tex_status status = settle(&settled, params, "the image", error);
    if (status == TEX_OK)
        status = write_stream(stream, &sink, &settled, error);
    if (status != TEX_OK)
        tex_buffer_free(&sink.bytes);
    *bytes = sink.bytes.data;
    *size = sink.bytes.size;
    return status;
}

tex_status tex_image_save(const tex_image *image, const char *path, const tex_write_params *params,
                          tex_error *error) {
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_from_image(&stream, image, NULL, error));
    /* The pixels may have come from that very file. */
    const tex_status status =
        tex_stream_replace(stream, path, params, (tex_replace_rule){.is_source = true}, error);
    tex_stream_close(stream);
    return status;
}

/* Opening image files. */
#include "core/path.h"
#include "io/format.h"

static tex_format_open *const openers[] = {
    [TEX_FORMAT_PNG] = tex_png_open, [TEX_FORMAT_TGA] = tex_tga_open,
    [TEX_FORMAT_BMP] = tex_bmp_open, [TEX_FORMAT_JPEG] = tex_jpeg_open,
    [TEX_FORMAT_DDS] = tex_dds_open, [TEX_FORMAT_KTX2] = tex_ktx2_open,
    [TEX_FORMAT_PSD] = tex_psd_open, [TEX_FORMAT_TIFF] = tex_tiff_open,
};

static void release_reader(void *reader) {
    tex_reader_close(reader);
}

/* Takes `source` over, whatever happens. */
static tex_status open_source(tex_stream *stream, tex_reader *source, tex_error *error) {
    tex_reader *reader = tex_stream_allocate(stream, sizeof *reader, release_reader);
    if (!reader) {
        tex_reader_close(source);
        return TEX_FAIL_MEMORY(error);
    }
    *reader = *source;
    const uint8_t *start = NULL;
    size_t size = 0;
    TEX_TRY(tex_reader_peek(reader, TEX_SIGNATURE_BYTES, &start, &size, error));
    TEX_TRY(tex_identify(&stream->file.format, start, size, error));
    return openers[stream->file.format](stream, reader, error);
}

static tex_status open_stream(tex_stream **stream, tex_reader source, const char *name,
                              const tex_context *context, tex_error *error) {
    tex_status status = tex_stream_create(stream, name, context, error);
    if (status == TEX_OK)
        status = open_source(*stream, &source, error);
    else
        tex_reader_close(&source);
    if (status != TEX_OK) {
        tex_stream_close(*stream);
        *stream = NULL;
    }
    return tex_at(name, status, error);
}

tex_status tex_stream_open(tex_stream **stream, const char *path, const tex_context *context,
                           tex_error *error) {
    *stream = NULL;
    tex_reader source;
    TEX_TRY(tex_reader_open(&source, path, error));
    return open_stream(stream, source, tex_input_name(path), context, error);
}

tex_status tex_stream_decode(tex_stream **stream, const void *bytes, size_t size, const char *name,
                             const tex_context *context, tex_error *error) {
    return open_stream(stream, tex_reader_of(bytes, size), name ? name : "image", context, error);
}

tex_file_info tex_stream_file_info(const tex_stream *stream) {
    return stream->file;
}

tex_status tex_image_load(tex_image *image, const char *path, tex_error *error) {
    tex_stream *stream = NULL;
    const tex_status status = tex_stream_open(&stream, path, NULL, error);
    return tex_stream_finish(stream, status, image, error);
}

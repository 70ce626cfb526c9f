/* Opening image files. */
#include "core/path.h"
#include "io/format.h"
#include <string.h>

tex_status tex_stream_create_image(tex_stream *stream, tex_image **image, tex_shape shape,
                                   tex_error *error) {
    *image = tex_stream_keep_image(stream);
    return *image ? tex_image_create(*image, shape, error) : TEX_FAIL_MEMORY(error);
}

void tex_note_extra_channels(const tex_stream *stream, uint32_t read, uint32_t stored) {
    if (stored > read)
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: only the first %u of its %u channels are read; export the others apart",
                   stream->name, read, stored);
}

void tex_note_oddity(const tex_stream *stream, const char *oddity) {
    tex_notify(&stream->context, TEX_WARNING,
               "%s: has a flaw outside its pixels (%s), and is read all the same", stream->name,
               oddity);
}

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
    TEX_TRY(tex_identify_named(&stream->file.format, start, size, stream->name, error));
    const tex_file_format *format = tex_format_row(stream->file.format);
    if (!format->open)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "is %s, which this build leaves out; export it as PNG or TIFF",
                        format->title);
    TEX_TRY(format->open(stream, reader, error));
    TEX_TRY(tex_stream_orient(stream, error));
    if (!tex_has_alpha(stream->shape))
        stream->meaning.alpha = TEX_ALPHA_NONE;
    tex_stream_credit_file(stream);
    return TEX_OK;
}

static tex_status open_stream(tex_stream **stream, tex_reader source, const char *name,
                              const tex_context *context, tex_error *error) {
    tex_status status = tex_stream_create(stream, name, context, error);
    if (status == TEX_OK)
        status = open_source(*stream, &source, error);
    else
        tex_reader_close(&source);
    return tex_stream_unless_failed(stream, tex_at(name, status, error));
}

tex_status tex_stream_open(tex_stream **stream, const char *path, const tex_context *context,
                           tex_error *error) {
    *stream = NULL;
    tex_reader source;
    TEX_TRY(tex_reader_open(&source, path, error));
    TEX_TRY(open_stream(stream, source, tex_input_name(path), context, error));
    (*stream)->can_reopen =
        strcmp(path, "-") != 0 && tex_path_status(path).kind == TEX_FILE_REGULAR;
    return TEX_OK;
}

tex_status tex_stream_decode(tex_stream **stream, const void *bytes, size_t size, const char *name,
                             const tex_context *context, tex_error *error) {
    return open_stream(stream, tex_reader_of(bytes, size), name ? name : "image", context, error);
}

tex_file_info tex_stream_file_info(const tex_stream *stream) {
    return stream->file;
}

const tex_param_table *tex_reading_table(void) {
    static const char *const uses[] = {"apply", "ignore", NULL};
    static const tex_param rows[] = {
        {TEX_FIELD(tex_reading_params, "profile", profile, TEX_PARAM_KEYWORD), .initial = "apply",
         .keywords = uses, .help = "Whether colour images are brought to sRGB by their profiles"},
        {TEX_FIELD(tex_reading_params, "orientation", orientation, TEX_PARAM_KEYWORD),
         .initial = "apply", .keywords = uses,
         .help = "Whether pictures are turned upright by their Exif orientation"},
    };
    static const tex_param_table table = TEX_PARAM_TABLE(tex_reading_params, rows);
    return &table;
}

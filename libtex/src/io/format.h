/* How a file format plugs in: it opens a stream from a reader, and runs a stream into a sink. */
#ifndef TEX_IO_FORMAT_H
#define TEX_IO_FORMAT_H

#include "core/stream.h"
#include "io/reader.h"
#include "io/sink.h"

/* Gives an empty `stream` its source (tex_stream_add or tex_stream_restart) and fills in
 * stream->file, whose format is set already. `reader` is at the first byte, has the format's
 * signature, and lasts as long as the stream. The caller puts the file's name before a failure's
 * message; a stage that fails later has to do so itself. */
typedef tex_status tex_format_open(tex_stream *stream, tex_reader *reader, tex_error *error);

/* Runs `stream`, whose samples may be of any type, and writes the whole file. `params` have been
 * checked. Nothing is put before a failure's message, since it may be the input's: name
 * sink->name in your own. */
typedef tex_status tex_format_write(tex_stream *stream, tex_sink *sink,
                                    const tex_write_params *params, tex_error *error);

tex_format_open tex_png_open, tex_jpeg_open, tex_tga_open, tex_bmp_open, tex_psd_open,
    tex_tiff_open, tex_dds_open, tex_ktx2_open, tex_exr_open, tex_hdr_open, tex_webp_open,
    tex_r16_open, tex_heif_open;
tex_format_write tex_png_write, tex_jpeg_write, tex_tga_write, tex_bmp_write, tex_dds_write,
    tex_ktx2_write;

/* A file's first bytes, where '?' matches any. */
typedef struct tex_signature {
    const char *pattern;
    size_t size;
} tex_signature;

#define TEX_SIGNATURE(bytes)                                                                       \
    { bytes, sizeof(bytes) - 1 }

typedef struct tex_file_format {
    const char *name; /* as settings spell it; it serves as an extension too */
    const char *extension;
    const char *other_extension;
    const char *title; /* for messages */
    tex_signature signatures[4];
    tex_format_open *open;   /* NULL in a build that leaves its library out */
    tex_format_write *write; /* NULL if it is only read */
    bool only_8_bits;
    bool for_gpu; /* takes a codec, mips and flipped rows */
} tex_file_format;

/* NULL past the last format. */
const tex_file_format *tex_format_row(tex_format format);
/* With or without the dot. TEX_FORMAT_AUTO for one that is not known. */
tex_format tex_format_of_extension(const char *extension);

/* Knows a format by the first TEX_SIGNATURE_BYTES of a file, or fails with what the file is. */
enum { TEX_SIGNATURE_BYTES = 64 };
tex_status tex_identify(tex_format *format, const uint8_t *bytes, size_t size, tex_error *error);
/* The same, but a format that has no header at all is known by the file's `name`. */
tex_status tex_identify_named(tex_format *format, const uint8_t *bytes, size_t size,
                              const char *name, tex_error *error);

/* A new image of zeros that lasts as long as the stream, for a format that is decoded whole. */
tex_status tex_stream_create_image(tex_stream *stream, tex_image **image, tex_shape shape,
                                   tex_error *error);

bool tex_is_tga(const uint8_t *bytes, size_t size);

/* "is KIND, which is not supported; export it as ALTERNATIVE". The kind is a format and its
 * arguments. */
#define TEX_FAIL_UNSUPPORTED(error, alternative, ...)                                              \
    ((void)tex_fail_unsupported(error, alternative, __VA_ARGS__), TEX_ERROR_UNSUPPORTED)
void tex_fail_unsupported(tex_error *error, const char *alternative, const char *kind, ...)
    TEX_PRINTF(3);

/* For colours that were stored blended with a grey `background`, 0 or 1: makes the alpha straight.
 */
tex_status tex_stream_unblend(tex_stream *stream, float background, tex_error *error);

/* Warns that a file's channels past the first `read` are left out. */
void tex_note_extra_channels(const tex_stream *stream, uint32_t read, uint32_t stored);
/* Warns of a flaw that lies outside the pixels. */
void tex_note_oddity(const tex_stream *stream, const char *oddity);

/* Sets stream->file.orientation from Exif data, if that has the tag. */
void tex_take_exif(tex_stream *stream, const uint8_t *exif, size_t size);
/* Turns a stream that has only been opened as stream->file.orientation asks. */
tex_status tex_stream_orient(tex_stream *stream, tex_error *error);

/* Describes tex_reading_params. */
const tex_param_table *tex_reading_table(void);

#endif

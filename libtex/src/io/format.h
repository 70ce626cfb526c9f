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
    tex_tiff_open, tex_dds_open, tex_ktx2_open;
tex_format_write tex_png_write, tex_jpeg_write, tex_tga_write, tex_bmp_write, tex_dds_write,
    tex_ktx2_write;

/* Knows a format by the first TEX_SIGNATURE_BYTES of a file, or fails with what the file is. */
enum { TEX_SIGNATURE_BYTES = 64 };
tex_status tex_identify(tex_format *format, const uint8_t *bytes, size_t size, tex_error *error);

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

/* Warns if Exif data, from its byte-order mark on, asks for the picture to be turned. */
void tex_note_exif(const tex_stream *stream, const uint8_t *exif, size_t size);
/* The same for the value of the orientation tag. */
void tex_note_orientation(const tex_stream *stream, uint32_t orientation);

#endif

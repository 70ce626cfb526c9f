/* PNG has two codecs. libpng reads and writes every header, and the pixels of small or unusual
 * files. The pixels of the rest take a fast path, which carries on where libpng stopped. */
#ifndef TEX_IO_PNG_CODEC_H
#define TEX_IO_PNG_CODEC_H

#include "io/format.h"
#include "io/png/chunks.h"

enum { TEX_PNG_PALETTE_SIZE = 256 };

typedef struct tex_png_header {
    tex_shape shape;          /* once palettes, tRNS and low depths are expanded */
    uint32_t stored_channels; /* 1 for a palette index */
    uint32_t stored_bits;
    bool interlaced;
    bool indexed;
    uint8_t palette[TEX_PNG_PALETTE_SIZE][TEX_MAX_CHANNELS]; /* opaque black past its end */
    uint8_t first_data_head[TEX_PNG_HEAD_BYTES];             /* the last bytes that were read */
} tex_png_header;

/* tex_png_open and tex_png_write, given the size from which the fast path takes over.
 * Tests compare the two codecs through these. */
tex_status tex_png_open_with(tex_stream *stream, tex_reader *reader, size_t fewest_fast_pixels,
                             tex_error *error);
tex_status tex_png_write_with(tex_stream *stream, tex_sink *sink, tex_compression compression,
                              size_t fewest_fast_pixels, tex_error *error);

/* Belongs to the stream. */
typedef struct tex_libpng tex_libpng;

/* Reads up to the data of the first IDAT chunk, and sets stream->preset. */
tex_status tex_libpng_read_header(tex_libpng **codec, tex_png_header *header, tex_stream *stream,
                                  tex_reader *reader, tex_error *error);
/* Either of these then gives the stream its source. The fast one needs 8 or 16 stored bits, no
 * interlacing, and no transparent colour. */
tex_status tex_libpng_read_pixels(tex_libpng *codec, tex_error *error);
tex_status tex_fast_png_read_pixels(tex_stream *stream, tex_reader *reader,
                                    const tex_png_header *header, tex_error *error);

/* Writes all that comes before the first IDAT chunk, for a stream of integers. */
tex_status tex_libpng_write_header(tex_libpng **codec, tex_stream *stream, tex_sink *sink,
                                   tex_compression compression, tex_error *error);
/* Either of these then runs the stream, and ends the file. */
tex_status tex_libpng_write_pixels(tex_libpng *codec, tex_error *error);
tex_status tex_fast_png_write_pixels(tex_stream *stream, tex_sink *sink, tex_error *error);

#endif

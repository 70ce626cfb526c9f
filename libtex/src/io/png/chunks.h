/* The chunks of a PNG from its first IDAT on, with every CRC verified. */
#ifndef TEX_IO_PNG_CHUNKS_H
#define TEX_IO_PNG_CHUNKS_H

#include "io/format.h"

/* A chunk is its length and type (the head), its data, and a CRC of the type and data. */
enum { TEX_PNG_HEAD_BYTES = 8, TEX_PNG_CRC_BYTES = 4 };

typedef struct tex_png_chunks {
    const tex_stream *stream; /* for warnings */
    tex_reader *reader;
    uint8_t type[4];
    uint32_t unread; /* of this chunk's data */
    uint32_t crc;    /* of what has been read of it */
} tex_png_chunks;

/* `head` is that of the first IDAT chunk, and was the last thing read. */
tex_png_chunks tex_png_chunks_from(const tex_stream *stream, tex_reader *reader,
                                   const uint8_t head[TEX_PNG_HEAD_BYTES]);

/* Reads the IDAT chunks' data as if it were one piece. `*size` is less only at its end. */
tex_status tex_png_read_data(tex_png_chunks *chunks, uint8_t *bytes, size_t wanted, size_t *size,
                             tex_error *error);
/* Passes over whatever is left, through IEND. */
tex_status tex_png_read_to_end(tex_png_chunks *chunks, tex_error *error);

/* Writes the head and the CRC around `size` bytes of data, which start TEX_PNG_HEAD_BYTES into
 * `chunk`. Returns the size of it all. */
size_t tex_png_seal_chunk(uint8_t *chunk, const char type[4], size_t size);

/* Whether a chunk's type is a registered one that no stored value depends on. Its checksum may
 * then be wrong. Any other type might be a damaged tRNS. */
bool tex_png_is_metadata(const void *type);

#endif

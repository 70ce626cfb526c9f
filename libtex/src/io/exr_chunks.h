/* Checks that the chunks of an OpenEXR file hold all the pixels that its header claims. The library
 * does not, and hands on whatever its buffers held before. */
#ifndef TEX_IO_EXR_CHUNKS_H
#define TEX_IO_EXR_CHUNKS_H

#include "io/png/isal.h"
#include "io/reader.h"

/* The first level of the first part. */
typedef struct tex_exr_chunks {
    tex_reader *reader;
    tex_inflater *inflater;
    uint64_t table_at;
    uint64_t table_size; /* in entries, of all levels and parts */
    uint32_t head_bytes; /* of a chunk, before its size */
    uint8_t compression;
    uint32_t width;
    uint32_t height;
    uint32_t pixel_bytes;
    uint32_t chunk_width; /* 0 for scan lines */
    uint32_t chunk_height;
    uint32_t checked_rows;
} tex_exr_chunks;

/* Fails unless all the bytes are there in `reader`, a tex_reader. */
tex_status tex_exr_read_at(void *reader, uint64_t at, void *bytes, size_t size, tex_error *error);

/* Settles the chunks' sides, and holds their size and number to the file. */
tex_status tex_exr_plan_chunks(tex_exr_chunks *chunks, tex_error *error);
/* Checks the chunks of the top `rows` rows, each once. */
tex_status tex_exr_check_chunks(tex_exr_chunks *chunks, uint32_t rows, tex_error *error);

#endif

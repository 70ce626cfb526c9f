/* Where an output's bytes go: a file that appears whole or not at all, a pipe, or memory. */
#ifndef TEX_IO_SINK_H
#define TEX_IO_SINK_H

#include "core/text.h"

typedef struct tex_sink {
    const char *name;             /* for messages */
    struct tex_output_file *file; /* NULL when the bytes are to stay in `bytes` */
    tex_buffer bytes;
} tex_sink;

/* Appends, from one thread at a time. A failure's message names the sink. */
tex_status tex_sink_write(tex_sink *sink, const void *bytes, size_t size, tex_error *error);

/* Passes on the bytes that still wait for a file. */
tex_status tex_sink_flush(tex_sink *sink, tex_error *error);

static inline void tex_put_be32(uint8_t *bytes, uint32_t value) {
    for (size_t i = 0; i < sizeof value; i++)
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
}

static inline void tex_put_le32(uint8_t *bytes, uint32_t value) {
    for (size_t i = 0; i < sizeof value; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

#endif

/* The bytes of an input, from a file, a pipe or memory. Messages leave its name to the caller. */
#ifndef TEX_IO_READER_H
#define TEX_IO_READER_H

#include "core/text.h"

#include <tex/image.h>

#include <stdio.h>

typedef struct tex_reader {
    FILE *file; /* NULL once every byte is in `held` */
    /* Bytes in memory, which come before the rest of `file`. */
    const uint8_t *held;
    size_t held_size;
    size_t position; /* in `held` */
    tex_buffer storage;
    uint64_t origin; /* where in `file` the input starts, once seeking is allowed */
} tex_reader;

/* A zeroed reader is closed. Closing one that failed to open is harmless. */
tex_status tex_reader_open(tex_reader *reader, const char *path, tex_error *error);
/* Borrows `bytes`. */
tex_reader tex_reader_of(const void *bytes, size_t size);
void tex_reader_close(tex_reader *reader);

/* Shows the next `wanted` bytes without consuming them; `*size` is less only at the end. They last
 * until the next call on the reader. Memory grows only as bytes arrive, so `wanted` may be a length
 * that the file merely claims. */
tex_status tex_reader_peek(tex_reader *reader, size_t wanted, const uint8_t **bytes, size_t *size,
                           tex_error *error);
/* The same for all the rest. More than `limit` bytes are refused, and in a file unread. */
tex_status tex_reader_peek_rest(tex_reader *reader, size_t limit, const uint8_t **bytes,
                                size_t *size, tex_error *error);
/* As tex_reader_peek, but consumes the bytes, and fails unless all of them are there. */
tex_status tex_reader_take(tex_reader *reader, size_t size, const uint8_t **bytes,
                           tex_error *error);

/* Copies up to `wanted` bytes; `*size` is less only at the end. */
tex_status tex_reader_read_some(tex_reader *reader, void *bytes, size_t wanted, size_t *size,
                                tex_error *error);
/* These two fail unless all the bytes are there. */
tex_status tex_reader_read(tex_reader *reader, void *bytes, size_t size, tex_error *error);
tex_status tex_reader_skip(tex_reader *reader, uint64_t size, tex_error *error);

/* For a format that is read out of order; call it before anything is consumed. A pipe is taken
 * into memory, and a file left where it is. From then on, only tex_reader_read_at may be used. */
tex_status tex_reader_allow_seeking(tex_reader *reader, uint64_t *size, tex_error *error);
/* As tex_reader_read_some, from `offset` on. */
tex_status tex_reader_read_at(tex_reader *reader, uint64_t offset, void *bytes, size_t wanted,
                              size_t *size, tex_error *error);

/* What a picture of `pixel_count` can take in a format of runs, with its palette and notes. */
static inline size_t tex_largest_file(size_t pixel_count) {
    return 5 * pixel_count + ((size_t)64 << 20);
}

#define TEX_FAIL_CUT_OFF(error)                                                                    \
    TEX_FAIL(error, TEX_ERROR_FORMAT, "the file is cut off; copy or export it again")
/* Takes the cause, as a format and its arguments, and adds the way out. */
#define TEX_FAIL_DAMAGED(error, ...) ((void)tex_fail_damaged(error, __VA_ARGS__), TEX_ERROR_FORMAT)
tex_status tex_fail_damaged(tex_error *error, const char *cause, ...) TEX_PRINTF(2);

static inline uint16_t tex_le16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static inline uint32_t tex_le32(const uint8_t *bytes) {
    return tex_le16(bytes) | (uint32_t)tex_le16(bytes + 2) << 16;
}

static inline uint64_t tex_le64(const uint8_t *bytes) {
    return tex_le32(bytes) | (uint64_t)tex_le32(bytes + 4) << 32;
}

/* IEEE 754 binary16. */
float tex_half_value(uint16_t half);

/* Of an integer sample, in a row of either type. */
static inline uint32_t tex_code_at(const void *row, size_t index, tex_sample sample) {
    return sample == TEX_SAMPLE_U8 ? ((const uint8_t *)row)[index] : ((const uint16_t *)row)[index];
}

static inline void tex_put_code(void *row, size_t index, tex_sample sample, uint32_t code) {
    if (sample == TEX_SAMPLE_U8)
        ((uint8_t *)row)[index] = (uint8_t)code;
    else
        ((uint16_t *)row)[index] = (uint16_t)code;
}

static inline uint16_t tex_be16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t tex_be32(const uint8_t *bytes) {
    return (uint32_t)tex_be16(bytes) << 16 | tex_be16(bytes + 2);
}

#endif

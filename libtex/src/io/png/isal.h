/* The adapter for ISA-L: checksums, streaming inflate, and deflate that looks for repeats. */
#ifndef TEX_IO_PNG_ISAL_H
#define TEX_IO_PNG_ISAL_H

#include "core/common.h"

/* Start from 0. */
uint32_t tex_crc32(uint32_t crc, const uint8_t *bytes, size_t size);
uint32_t tex_adler32(const uint8_t *bytes, size_t size);

/* Inflates what follows a zlib header, and verifies the checksum at its end. */
typedef struct tex_inflater tex_inflater;

size_t tex_inflater_bytes(void);
void tex_inflater_start(tex_inflater *inflater);
/* Borrows more input, once the inflater has stopped short for lack of it. */
void tex_inflater_feed(tex_inflater *inflater, uint8_t *bytes, size_t size);
/* Gives up to `wanted` bytes: fewer if it needs feeding, or has finished. */
tex_status tex_inflate(tex_inflater *inflater, uint8_t *bytes, size_t wanted, size_t *size,
                       tex_error *error);
bool tex_inflater_finished(const tex_inflater *inflater);

/* Compresses with repeats and with codes that were fitted to a sample. It uses ISA-L's level 0,
 * since the bytes of the higher ones depend on where their state lies in memory. */
typedef struct tex_matcher tex_matcher;

size_t tex_matcher_bytes(void);
/* Returns about how many bits `sample` would take. */
double tex_matcher_learn(tex_matcher *matcher, const uint8_t *sample, size_t size);
/* Writes deflate blocks that stand alone and end on a byte, none of them final. Returns their size,
 * or 0 if they do not fit. */
size_t tex_matcher_deflate(tex_matcher *matcher, uint8_t *output, size_t room, const uint8_t *bytes,
                           size_t size);

#endif

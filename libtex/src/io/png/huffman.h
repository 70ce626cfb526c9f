/* Deflate without repeats (RFC 1951). Filtered photographs have so few that looking for them is
 * most of a compressor's time, and gains next to nothing. */
#ifndef TEX_IO_PNG_HUFFMAN_H
#define TEX_IO_PNG_HUFFMAN_H

#include "core/common.h"

enum { TEX_BYTE_VALUES = 256 };

/* Adds how often each value occurs to `counts`. */
void tex_count_bytes(uint64_t counts[TEX_BYTE_VALUES], const uint8_t *bytes, size_t size);

/* About how many bits the counted symbols take in a code that is fitted to them. */
double tex_huffman_estimate(const uint64_t *counts, size_t symbol_count);

/* The room that `output` needs for `size` bytes. */
size_t tex_huffman_bound(size_t size);

/* Writes deflate blocks that end on a byte, none of them final, and returns their size. The code is
 * fitted to `counts`, which may come from a sample: every value gets a code word. */
size_t tex_huffman_deflate(uint8_t *output, const uint8_t *bytes, size_t size,
                           const uint64_t counts[TEX_BYTE_VALUES]);

#endif

#include "io/png/isal.h"

#include "io/png/huffman.h"
#include "io/reader.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

uint32_t tex_crc32(uint32_t crc, const uint8_t *bytes, size_t size) {
    return crc32_gzip_refl(crc, bytes, size);
}

uint32_t tex_adler32(const uint8_t *bytes, size_t size) {
    return isal_adler32(1, bytes, size);
}

struct tex_inflater {
    struct inflate_state state;
};

size_t tex_inflater_bytes(void) {
    return sizeof(tex_inflater);
}

void tex_inflater_start(tex_inflater *inflater) {
    isal_inflate_init(&inflater->state);
    inflater->state.crc_flag = ISAL_ZLIB_NO_HDR_VER;
}

void tex_inflater_feed(tex_inflater *inflater, uint8_t *bytes, size_t size) {
    inflater->state.next_in = bytes;
    inflater->state.avail_in = (uint32_t)size;
}

tex_status tex_inflate(tex_inflater *inflater, uint8_t *bytes, size_t wanted, size_t *size,
                       tex_error *error) {
    struct inflate_state *state = &inflater->state;
    state->next_out = bytes;
    state->avail_out = (uint32_t)wanted;
    const int result = isal_inflate(state);
    *size = wanted - state->avail_out;
    if (result == ISAL_DECOMP_OK)
        return TEX_OK;
    return TEX_FAIL_DAMAGED(error, "IDAT: %s",
                            result == ISAL_INCORRECT_CHECKSUM ? "incorrect data check"
                                                              : "invalid compressed data");
}

bool tex_inflater_finished(const tex_inflater *inflater) {
    return inflater->state.block_state == ISAL_BLOCK_FINISH;
}

struct tex_matcher {
    struct isal_zstream stream;
    struct isal_huff_histogram histogram;
    struct isal_hufftables codes;
};

size_t tex_matcher_bytes(void) {
    return sizeof(tex_matcher);
}

double tex_matcher_learn(tex_matcher *matcher, const uint8_t *sample, size_t size) {
    struct isal_huff_histogram *counts = &matcher->histogram;
    memset(counts, 0, sizeof *counts);
    isal_update_histogram((uint8_t *)sample, (int)size, counts);
    /* Lengths and distances are followed by extra bits: RFC 1951, section 3.2.5. */
    uint64_t extra_bits = 0;
    for (size_t i = 4; i < ISAL_DEF_LEN_SYMBOLS - 1; i++)
        extra_bits += counts->lit_len_histogram[ISAL_DEF_LIT_SYMBOLS + i] * (i / 4 - 1);
    for (size_t i = 2; i < ISAL_DEF_DIST_SYMBOLS; i++)
        extra_bits += counts->dist_histogram[i] * (i / 2 - 1);
    return tex_huffman_estimate(counts->lit_len_histogram, ISAL_DEF_LIT_LEN_SYMBOLS) +
           tex_huffman_estimate(counts->dist_histogram, ISAL_DEF_DIST_SYMBOLS) + (double)extra_bits;
}

/* Looks 2^reach_bits bytes back for repeats. */
static size_t deflate_within(tex_matcher *matcher, uint16_t reach_bits, uint8_t *output,
                             size_t room, const uint8_t *bytes, size_t size) {
    struct isal_zstream *stream = &matcher->stream;
    isal_deflate_stateless_init(stream);
    if (isal_create_hufftables(&matcher->codes, &matcher->histogram) != 0 ||
        isal_deflate_set_hufftables(stream, &matcher->codes, IGZIP_HUFFTABLE_CUSTOM) != COMP_OK)
        return 0;
    stream->flush = FULL_FLUSH;
    stream->hist_bits = reach_bits;
    stream->next_in = (uint8_t *)bytes;
    stream->avail_in = (uint32_t)size;
    stream->next_out = output;
    stream->avail_out = (uint32_t)room;
    return isal_deflate_stateless(stream) == COMP_OK ? room - stream->avail_out : 0;
}

size_t tex_matcher_deflate(tex_matcher *matcher, uint8_t *output, size_t room, const uint8_t *bytes,
                           size_t size) {
    enum { FLAT_RATIO = 32, RUN_REACH_BITS = 1 };
    const size_t far = deflate_within(matcher, ISAL_DEF_MAX_HIST_BITS, output, room, bytes, size);
    if (far == 0 || far > size / FLAT_RATIO)
        return far;
    /* ISA-L finds a long run of one byte far back, and spends most of its bits on the distance.
     * So a flat strip is tried again with the shortest reach, and codes that favour the longest
     * run. */
    struct isal_huff_histogram *counts = &matcher->histogram;
    memset(counts->dist_histogram, 0, sizeof counts->dist_histogram);
    counts->dist_histogram[0] = size;
    counts->dist_histogram[1] = size;
    counts->lit_len_histogram[ISAL_DEF_LIT_LEN_SYMBOLS - 1] += size / ISAL_DEF_MAX_MATCH / 16;
    const size_t near =
        deflate_within(matcher, RUN_REACH_BITS, output + far, room - far, bytes, size);
    if (near == 0 || near >= far)
        return far;
    memcpy(output, output + far, near);
    return near;
}

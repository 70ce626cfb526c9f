/* Writing a PNG's pixels in parallel. Each strip is filtered and deflated without a look at any
 * other, and becomes an IDAT chunk; together the chunks make one zlib stream. */
#include "io/png/filters.h"
#include "io/png/huffman.h"
#include "io/png/isal.h"
#include "io/png/png_codec.h"

#include <string.h>

enum {
    ADLER_MODULUS = 65521,
    /* Repeats are looked for in a sample of this size, which is deflate's whole reach. */
    MATCHED_SAMPLE_BYTES = 1 << 15,
    /* Values are counted in one span in every few. The period is odd, so as to visit each column.
     */
    COUNTED_SPAN_BYTES = 96,
    COUNTED_PERIOD_BYTES = 8 * COUNTED_SPAN_BYTES + 1,
};

/* Repeats are used where they shrink a strip to less than this share of its size without them. */
static const double worthwhile_share = 0.98;

static const uint8_t zlib_header[] = {0x78, 0x01};

/* What a compressed strip hands on. */
typedef struct packed_strip {
    uint32_t adler;
    uint32_t filtered_bytes;
    uint8_t chunk[];
} packed_strip;

typedef struct png_target {
    tex_sink *sink;
    tex_png_rows rows;
    bool wide;
    uint32_t adler; /* of the strips that have been written */
} png_target;

static tex_status run_filtering(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const png_target *target = state;
    const size_t size = target->rows.size;
    const uint8_t *above = NULL;
    for (size_t y = 0; y < strip->rows; y++) {
        const uint8_t *row = (const uint8_t *)strip->input + y * size;
        if (target->wide) {
            uint8_t *swapped = (uint8_t *)strip->scratch + y % 2 * size;
            tex_png_swap_row(&target->rows, swapped, row);
            row = swapped;
        }
        tex_png_filter_row(&target->rows, (uint8_t *)strip->output + y * (1 + size), row, above);
        above = row;
    }
    strip->result_size = strip->rows * (1 + size);
    return TEX_OK;
}

static bool repeats_pay(tex_matcher *matcher, const uint8_t *bytes, size_t size) {
    const size_t sample_size = TEX_MIN(size, (size_t)MATCHED_SAMPLE_BYTES);
    const uint8_t *sample = bytes + (size - sample_size) / 2;
    uint64_t counts[TEX_BYTE_VALUES] = {0};
    tex_count_bytes(counts, sample, sample_size);
    return tex_matcher_learn(matcher, sample, sample_size) <
           worthwhile_share * tex_huffman_estimate(counts, TEX_BYTE_VALUES);
}

static size_t deflate_strip(const tex_strip *strip, uint8_t *output) {
    const uint8_t *bytes = strip->input;
    const size_t size = strip->input_size;
    uint64_t counts[TEX_BYTE_VALUES] = {0};
    size_t counted = 0;
    for (size_t at = 0; at < size; at += COUNTED_PERIOD_BYTES) {
        const size_t span = TEX_MIN(size - at, (size_t)COUNTED_SPAN_BYTES);
        tex_count_bytes(counts, bytes + at, span);
        counted += span;
    }
    if (repeats_pay(strip->scratch, bytes, size)) {
        const size_t written =
            tex_matcher_deflate(strip->scratch, output, tex_huffman_bound(size), bytes, size);
        /* The sample can mislead, as a flat line across a photograph does. */
        const double bits_a_byte = tex_huffman_estimate(counts, TEX_BYTE_VALUES) / (double)counted;
        if (written > 0 && 8 * (double)written < bits_a_byte * (double)size)
            return written;
    }
    return tex_huffman_deflate(output, bytes, size, counts);
}

static tex_status run_deflating(void *state, tex_strip *strip, tex_error *error) {
    (void)state;
    (void)error;
    packed_strip *packed = strip->output;
    packed->adler = tex_adler32(strip->input, strip->input_size);
    packed->filtered_bytes = (uint32_t)strip->input_size;
    uint8_t *data = packed->chunk + TEX_PNG_HEAD_BYTES;
    size_t size = strip->first_row == 0 ? sizeof zlib_header : 0;
    memcpy(data, zlib_header, size);
    size += deflate_strip(strip, data + size);
    strip->result_size = sizeof *packed + tex_png_seal_chunk(packed->chunk, "IDAT", size);
    return TEX_OK;
}

/* The checksum of two pieces end to end, from that of each (RFC 1950, section 8.2). */
static uint32_t join_adlers(uint32_t first, uint32_t second, uint64_t second_size) {
    const uint64_t carried = (first & UINT16_MAX) + ADLER_MODULUS - 1;
    const uint64_t sum = carried + (second & UINT16_MAX);
    const uint64_t sum_of_sums = (first >> 16) + (second >> 16) + carried * second_size;
    return (uint32_t)(sum_of_sums % ADLER_MODULUS << 16 | sum % ADLER_MODULUS);
}

static tex_status run_writing(void *state, tex_strip *strip, tex_error *error) {
    png_target *target = state;
    const packed_strip *packed = strip->input;
    target->adler = join_adlers(target->adler, packed->adler, packed->filtered_bytes);
    return tex_sink_write(target->sink, packed->chunk, strip->input_size - sizeof *packed, error);
}

static tex_status write_end(const png_target *target, tex_error *error) {
    static const uint8_t empty_final_block[] = {0x03, 0x00};
    uint8_t chunks[64];
    uint8_t *data = chunks + TEX_PNG_HEAD_BYTES;
    memcpy(data, empty_final_block, sizeof empty_final_block);
    tex_put_be32(data + sizeof empty_final_block, target->adler);
    size_t size = tex_png_seal_chunk(chunks, "IDAT", sizeof empty_final_block + sizeof(uint32_t));
    size += tex_png_seal_chunk(chunks + size, "IEND", 0);
    return tex_sink_write(target->sink, chunks, size, error);
}

tex_status tex_fast_png_write_pixels(tex_stream *stream, tex_sink *sink, tex_error *error) {
    const tex_shape shape = stream->shape;
    png_target *target = tex_stream_allocate(stream, sizeof *target, NULL);
    if (!target)
        return TEX_FAIL_MEMORY(error);
    *target = (png_target){.sink = sink,
                           .rows = tex_png_rows_of(shape, &stream->context),
                           .wide = shape.sample == TEX_SAMPLE_U16,
                           .adler = 1};
    const size_t filtered_bytes =
        TEX_MIN(tex_strip_rows(shape.width), shape.height) * (1 + target->rows.size);
    const size_t framing_bytes =
        sizeof(packed_strip) + TEX_PNG_HEAD_BYTES + sizeof zlib_header + TEX_PNG_CRC_BYTES;
    const tex_stage stages[] = {
        {run_filtering, target, shape, .output_bytes = filtered_bytes,
         .scratch_bytes = 2 * target->rows.size},
        {run_deflating, target, shape,
         .output_bytes = framing_bytes + tex_huffman_bound(filtered_bytes),
         .scratch_bytes = tex_matcher_bytes()},
        {run_writing, target, shape, .ordered = true},
    };
    for (size_t i = 0; i < TEX_COUNT_OF(stages); i++)
        TEX_TRY(tex_stream_add(stream, stages[i], error));
    TEX_TRY(tex_stream_run(stream, error));
    return write_end(target, error);
}

#include "io/png/huffman.h"

#include "core/cpu.h"

#include <math.h>
#include <string.h>

enum {
    END_OF_BLOCK = TEX_BYTE_VALUES,
    SYMBOLS = END_OF_BLOCK + 1,
    NODES = 2 * SYMBOLS - 1,
    /* Deflate allows 15, but four of these and a part of a byte fit in 64 bits. */
    LONGEST_WORD = 14,
    MOST_OVERHEAD_BYTES = 256,
};

void tex_count_bytes(uint64_t counts[TEX_BYTE_VALUES], const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        counts[bytes[i]]++;
}

double tex_huffman_estimate(const uint64_t *counts, size_t symbol_count) {
    uint64_t total = 0;
    for (size_t i = 0; i < symbol_count; i++)
        total += counts[i];
    double bits = 0;
    for (size_t i = 0; i < symbol_count; i++) {
        if (counts[i] > 0)
            bits += (double)counts[i] * fmax(1, log2((double)total / (double)counts[i]));
    }
    return bits;
}

size_t tex_huffman_bound(size_t size) {
    return size * LONGEST_WORD / 8 + MOST_OVERHEAD_BYTES;
}

typedef struct code {
    uint16_t words[SYMBOLS]; /* with the first bit lowest, as they are written */
    uint8_t lengths[SYMBOLS];
} code;

/* Huffman's method with two queues: the leaves, lightest first, and the joined nodes, which arise
 * in order of weight. Fills in each leaf's depth, and returns the greatest. */
static uint8_t find_depths(uint8_t depths[NODES], uint64_t weights[NODES]) {
    uint16_t parents[NODES];
    size_t leaf = 0;
    size_t joined = SYMBOLS;
    for (size_t node = SYMBOLS; node < NODES; node++) {
        weights[node] = 0;
        for (int side = 0; side < 2; side++) {
            const bool from_leaves =
                leaf < SYMBOLS && (joined == node || weights[leaf] <= weights[joined]);
            const size_t child = from_leaves ? leaf++ : joined++;
            weights[node] += weights[child];
            parents[child] = (uint16_t)node;
        }
    }
    depths[NODES - 1] = 0;
    for (size_t node = NODES - 1; node-- > 0;)
        depths[node] = depths[parents[node]] + 1;
    return depths[0];
}

static void fit_lengths(uint8_t lengths[SYMBOLS], const uint64_t counts[TEX_BYTE_VALUES]) {
    /* Small differences are the commonest, so from the outside in is nearly sorted already. */
    uint16_t rarest_first[SYMBOLS] = {END_OF_BLOCK};
    uint64_t total = 0;
    for (size_t sorted = 1; sorted < SYMBOLS; sorted++) {
        const uint8_t value = (uint8_t)(sorted % 2 ? 128 + sorted / 2 : 128 - sorted / 2);
        size_t at = sorted;
        for (; at > 1 && counts[rarest_first[at - 1]] > counts[value]; at--)
            rarest_first[at] = rarest_first[at - 1];
        rarest_first[at] = value;
        total += counts[value];
    }
    /* Rare values are made to look commoner, until none of their words is too long. */
    uint8_t depths[NODES];
    uint64_t weights[NODES];
    uint64_t least = total / 2 + 1;
    do {
        weights[0] = least;
        for (size_t i = 1; i < SYMBOLS; i++)
            weights[i] = TEX_MAX(counts[rarest_first[i]] << LONGEST_WORD, least);
        least += least / 2 + 1;
    } while (find_depths(depths, weights) > LONGEST_WORD);
    for (size_t i = 0; i < SYMBOLS; i++)
        lengths[rarest_first[i]] = depths[i];
}

static uint16_t reversed(uint32_t word, uint32_t length) {
    uint32_t result = 0;
    for (uint32_t i = 0; i < length; i++)
        result = result << 1 | (word >> i & 1);
    return (uint16_t)result;
}

/* The canonical code: words count up through the symbols of each length, from the shortest. */
static void assign_words(code *fitted) {
    uint32_t next = 0;
    for (uint32_t length = 1; length <= LONGEST_WORD; length++, next *= 2) {
        for (size_t i = 0; i < SYMBOLS; i++) {
            if (fitted->lengths[i] == length)
                fitted->words[i] = reversed(next++, length);
        }
    }
}

typedef struct bit_writer {
    uint8_t *next;
    uint64_t pending;
    uint64_t pending_bits; /* below 8 between calls */
} bit_writer;

/* Takes up to 56 bits. */
TEX_INLINE void put(bit_writer *writer, uint64_t bits, uint64_t count) {
    writer->pending |= bits << writer->pending_bits;
    writer->pending_bits += count;
    const uint64_t stored = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
                                ? __builtin_bswap64(writer->pending)
                                : writer->pending;
    memcpy(writer->next, &stored, sizeof stored);
    writer->next += writer->pending_bits / 8;
    writer->pending >>= writer->pending_bits & 56;
    writer->pending_bits %= 8;
}

/* Word lengths are themselves coded. Here each simply takes four bits. */
static void put_block_header(bit_writer *writer, const code *fitted) {
    enum { DYNAMIC = 2, LENGTH_SYMBOLS = 19, RUN_SYMBOLS = 3, LENGTH_BITS = 4 };
    put(writer, DYNAMIC << 1, 3);
    put(writer, SYMBOLS - 257, 5);
    put(writer, 1, 5); /* two distance symbols, since some decoders refuse a lone one */
    put(writer, LENGTH_SYMBOLS - 4, 4);
    for (int i = 0; i < LENGTH_SYMBOLS; i++)
        put(writer, i < RUN_SYMBOLS ? 0 : LENGTH_BITS, 3);
    for (size_t i = 0; i < SYMBOLS + 2; i++)
        put(writer, reversed(i < SYMBOLS ? fitted->lengths[i] : 1, LENGTH_BITS), LENGTH_BITS);
}

TEX_INLINE bit_writer put_bytes(bit_writer writer, const code *fitted, const uint8_t *bytes,
                                size_t size) {
    const uint8_t *end = bytes + size;
    /* Joining words first keeps them off the chain of steps that wait for one another. */
    for (; end - bytes >= 4; bytes += 4) {
        uint64_t bits = fitted->words[bytes[3]];
        uint64_t count = fitted->lengths[bytes[3]];
        for (int i = 2; i >= 0; i--) {
            bits = bits << fitted->lengths[bytes[i]] | fitted->words[bytes[i]];
            count += fitted->lengths[bytes[i]];
        }
        put(&writer, bits, count);
    }
    for (; bytes < end; bytes++)
        put(&writer, fitted->words[*bytes], fitted->lengths[*bytes]);
    return writer;
}

size_t tex_huffman_deflate(uint8_t *output, const uint8_t *bytes, size_t size,
                           const uint64_t counts[TEX_BYTE_VALUES]) {
    code fitted;
    fit_lengths(fitted.lengths, counts);
    assign_words(&fitted);
    bit_writer writer = {.next = output};
    put_block_header(&writer, &fitted);
    writer = put_bytes(writer, &fitted, bytes, size);
    put(&writer, fitted.words[END_OF_BLOCK], fitted.lengths[END_OF_BLOCK]);
    /* An empty stored block brings the stream to the end of a byte. */
    put(&writer, 0, 3);
    put(&writer, 0, -writer.pending_bits % 8);
    put(&writer, 0xffff0000, 32);
    return (size_t)(writer.next - output);
}

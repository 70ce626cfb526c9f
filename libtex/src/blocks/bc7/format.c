#include "blocks/bc7/format.h"

#include "core/common.h"

#include <string.h>

const tex_bc7_mode tex_bc7_modes[TEX_BC7_MODES] = {
    {3, 4, 0, 0, 4, 0, {3, 0}, TEX_BC7_TWO_P_BITS},
    {2, 6, 0, 0, 6, 0, {3, 0}, TEX_BC7_SHARED_P_BIT},
    {3, 6, 0, 0, 5, 0, {2, 0}, TEX_BC7_NO_P_BITS},
    {2, 6, 0, 0, 7, 0, {2, 0}, TEX_BC7_TWO_P_BITS},
    {1, 0, 2, 1, 5, 6, {2, 3}, TEX_BC7_NO_P_BITS},
    {1, 0, 2, 0, 7, 8, {2, 2}, TEX_BC7_NO_P_BITS},
    {1, 0, 0, 0, 7, 7, {4, 0}, TEX_BC7_TWO_P_BITS},
    {2, 6, 0, 0, 5, 5, {2, 0}, TEX_BC7_TWO_P_BITS},
};

static const uint32_t partitions[2][TEX_BC7_PARTITIONS] = {
    {0x50505050, 0x40404040, 0x54545454, 0x54505040, 0x50404000, 0x55545450, 0x55545040,
     0x54504000, 0x50400000, 0x55555450, 0x55544000, 0x54400000, 0x55555440, 0x55550000,
     0x55555500, 0x55000000, 0x55150100, 0x00004054, 0x15010000, 0x00405054, 0x00004050,
     0x15050100, 0x05010000, 0x40505054, 0x00404050, 0x05010100, 0x14141414, 0x05141450,
     0x01155440, 0x00555500, 0x15014054, 0x05414150, 0x44444444, 0x55005500, 0x11441144,
     0x05055050, 0x05500550, 0x11114444, 0x41144114, 0x44111144, 0x15055054, 0x01055040,
     0x05041050, 0x05455150, 0x14414114, 0x50050550, 0x41411414, 0x00141400, 0x00041504,
     0x00105410, 0x10541000, 0x04150400, 0x50410514, 0x41051450, 0x05415014, 0x14054150,
     0x41050514, 0x41505014, 0x40011554, 0x54150140, 0x50505500, 0x00555050, 0x15151010,
     0x54540404},
    {0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0,
     0x5a5a5050, 0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4,
     0xa9a59450, 0x2a0a4250, 0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454,
     0x6a6a4040, 0xa4a45000, 0x1a1a0500, 0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400,
     0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200, 0xa9a58000, 0x5090a0a8, 0xa8a09050,
     0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50, 0x500aa550, 0xaaaa4444,
     0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600, 0xaa444444,
     0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
     0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44,
     0x2a4a5254},
};

/* The anchor texel of the second of two subsets, and of the second and third of three. */
static const uint8_t anchors[3][TEX_BC7_PARTITIONS] = {
    {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2, 2, 8,
     8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8, 2, 2,
     2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15},
    {3,  3,  15, 15, 8, 3,  15, 15, 8,  8,  6, 6,  6, 5,  3, 3,  3,  3,  8,  15, 3,  3,
     6,  10, 5,  8,  8, 6,  8,  5,  15, 15, 8, 15, 3, 5,  6, 10, 8,  15, 15, 3,  15, 5,
     15, 15, 15, 15, 3, 15, 5,  5,  5,  8,  5, 10, 5, 10, 8, 13, 15, 12, 3,  3},
    {15, 8, 8, 3,  15, 15, 3,  8,  15, 15, 15, 15, 15, 15, 15, 8,  15, 8,  15, 3,  15, 8,
     15, 8, 3, 15, 6,  10, 15, 15, 10, 8,  15, 3,  15, 10, 10, 8,  9,  10, 6,  15, 8,  15,
     3,  6, 6, 8,  15, 3,  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3,  15, 15, 8},
};

/* 128 bits, read or written from the lowest up. */
typedef struct bit_string {
    uint64_t words[2];
    uint32_t position;
} bit_string;

/* `count` is below 64. */
static inline void put_bits(bit_string *bits, uint64_t value, uint32_t count) {
    const uint32_t at = bits->position;
    if (at < 64) {
        bits->words[0] |= value << at;
        bits->words[1] |= value >> 1 >> (63 - at);
    } else if (count > 0) {
        bits->words[1] |= value << (at - 64);
    }
    bits->position += count;
}

static uint32_t take_bits(bit_string *bits, uint32_t count) {
    const uint32_t value = (uint32_t)(bits->words[0] & ((1U << count) - 1));
    bits->words[0] = bits->words[0] >> count | bits->words[1] << 1 << (63 - count);
    bits->words[1] >>= count;
    return value;
}

uint32_t tex_bc7_partition(uint32_t subsets, uint32_t partition) {
    return subsets == 1 ? 0 : partitions[subsets - 2][partition];
}

static uint32_t anchor_of(uint32_t subsets, uint32_t partition, uint32_t subset) {
    return subset == 0 ? 0 : anchors[subsets + subset - 3][partition];
}

/* All bits of the indices of one subset's texels. */
static inline uint64_t index_mask(uint32_t partition, uint32_t subset, uint32_t bits) {
    const uint32_t differing = partition ^ subset * 0x55555555U;
    uint64_t members = ~(differing | differing >> 1) & 0x55555555U;
    if (bits == 4)
        return UINT64_MAX;
    if (bits == 3) { /* from a stride of two bits to one of three */
        members = (members & 0xFFFF) | (members & 0xFFFF0000) << 8;
        members = (members & 0x00FF0000FF) | (members & 0xFF0000FF00) << 4;
        members = (members & 0x00F00F00F00F) | (members & 0x0F00F00F00F0) << 2;
        members = (members & 0x0C30C30C30C3) | (members & 0x30C30C30C30C) << 1;
    }
    return members * ((1U << bits) - 1);
}

static inline uint64_t without_bit(uint64_t value, uint32_t bit) {
    const uint64_t below = ((uint64_t)1 << bit) - 1;
    return (value & below) | (value >> 1 & ~below);
}

/* Turns each subset so that its anchor's top bit is 0, and gives the indices without those bits. */
static inline uint64_t settle_anchors(tex_bc7_block *block, const tex_bc7_mode *mode, size_t set) {
    const uint32_t bits = mode->index_bits[set];
    const uint32_t partition = tex_bc7_partition(mode->subsets, block->partition);
    const uint32_t channels = !mode->index_bits[1]      ? UINT32_MAX
                              : set == block->selection ? 0x00FFFFFFU
                                                        : 0xFF000000U;
    uint64_t indices = block->indices[set];
    uint32_t top_bits[TEX_BC7_MOST_SUBSETS] = {0};
    for (uint32_t subset = 0; subset < mode->subsets; subset++) {
        top_bits[subset] = (anchor_of(mode->subsets, block->partition, subset) + 1) * bits - 1;
        const uint64_t turn = 0 - (indices >> top_bits[subset] & 1);
        uint32_t *ends = block->ends[subset];
        const uint32_t swap = (ends[0] ^ ends[1]) & channels & (uint32_t)turn;
        ends[0] ^= swap;
        ends[1] ^= swap;
        indices ^= index_mask(partition, subset, bits) & turn;
    }
    if (mode->subsets > 1)
        indices = without_bit(indices, TEX_MAX(top_bits[1], top_bits[2]));
    if (mode->subsets > 2)
        indices = without_bit(indices, TEX_MIN(top_bits[1], top_bits[2]));
    return without_bit(indices, top_bits[0]);
}

/* Inlined for each mode, whose field widths are then constants. */
static inline __attribute__((always_inline)) bit_string pack_mode(tex_bc7_block *block,
                                                                  uint32_t number) {
    const tex_bc7_mode *mode = &tex_bc7_modes[number];
    const uint64_t first = settle_anchors(block, mode, 0);
    const uint64_t second = mode->index_bits[1] ? settle_anchors(block, mode, 1) : 0;
    const uint32_t p_bit = mode->p_bits != TEX_BC7_NO_P_BITS;
    bit_string bits = {0};
    put_bits(&bits, 1U << number, number + 1);
    put_bits(&bits, block->partition, mode->partition_bits);
    put_bits(&bits, block->rotation, mode->rotation_bits);
    put_bits(&bits, block->selection, mode->selection_bits);
    for (uint32_t c = 0; c < (mode->alpha_bits ? 4U : 3U); c++) {
        for (uint32_t end = 0; end < 2U * mode->subsets; end++)
            put_bits(&bits, (block->ends[end / 2][end % 2] >> 8 * c & 0xFF) >> p_bit,
                     c < 3 ? mode->color_bits : mode->alpha_bits);
    }
    for (uint32_t subset = 0; subset < mode->subsets; subset++) {
        for (uint32_t end = 0; end < (uint32_t)mode->p_bits; end++)
            put_bits(&bits, block->ends[subset][end] & 1, 1);
    }
    put_bits(&bits, first, (uint32_t)TEX_BLOCK_TEXELS * mode->index_bits[0] - mode->subsets);
    if (mode->index_bits[1])
        put_bits(&bits, second, TEX_BLOCK_TEXELS * mode->index_bits[1] - 1U);
    return bits;
}

static bit_string pack_any_mode(tex_bc7_block *block) {
    switch (block->mode) {
    case 1:
        return pack_mode(block, 1);
    case 3:
        return pack_mode(block, 3);
    case 6:
        return pack_mode(block, 6);
    default: /* the rarer ones */
        return pack_mode(block, block->mode % TEX_BC7_MODES);
    }
}

void tex_bc7_pack(uint8_t bytes[TEX_BC7_BYTES], tex_bc7_block *block) {
    const bit_string bits = pack_any_mode(block);
    for (size_t i = 0; i < 8; i++) {
        bytes[i] = (uint8_t)(bits.words[0] >> 8 * i);
        bytes[8 + i] = (uint8_t)(bits.words[1] >> 8 * i);
    }
}

static uint32_t expand(uint32_t value, uint32_t bits) {
    return value << (8 - bits) | value >> (2 * bits - 8);
}

static uint8_t interpolate(uint32_t from, uint32_t to, uint32_t index, uint32_t bits) {
    const uint32_t last = (1U << bits) - 1;
    const uint32_t weight = (index * 64 + last / 2) / last;
    return (uint8_t)(((64 - weight) * from + weight * to + 32) >> 6);
}

/* Mode 5 reaches every value a third of the way between two 7-bit end points near it. */
tex_bc7_block tex_bc7_solid(uint32_t rgba) {
    const uint32_t alpha = rgba & 0xFF000000U;
    tex_bc7_block block = {.mode = 5, .ends = {{alpha, alpha}}, .indices = {0x55555555U}};
    for (uint32_t shift = 0; shift < 24; shift += 8) {
        const uint32_t value = rgba >> shift & 0xFF;
        const uint32_t from = value / 2;
        uint32_t to = from > 0 ? from - 1 : 0;
        while (to < 127 && interpolate(expand(from, 7), expand(to, 7), 1, 2) != value)
            to++;
        block.ends[0][0] |= from << shift;
        block.ends[0][1] |= to << shift;
    }
    return block;
}

static void read_ends(uint32_t ends[][4], bit_string *bits, const tex_bc7_mode *mode) {
    const uint32_t count = 2U * mode->subsets;
    const uint32_t p_bit = mode->p_bits != TEX_BC7_NO_P_BITS;
    const uint32_t widths[4] = {mode->color_bits, mode->color_bits, mode->color_bits,
                                mode->alpha_bits};
    for (size_t c = 0; c < 4; c++) {
        for (size_t end = 0; end < count; end++)
            ends[end][c] = take_bits(bits, widths[c]);
    }
    uint32_t low = 0;
    for (size_t end = 0; end < count; end++) {
        if (end % 2 < (size_t)mode->p_bits)
            low = take_bits(bits, 1);
        for (size_t c = 0; c < 4; c++)
            ends[end][c] = widths[c] ? expand(ends[end][c] << p_bit | low, widths[c] + p_bit) : 255;
    }
}

void tex_bc7_decode(uint8_t *rgba, const uint8_t bytes[TEX_BC7_BYTES]) {
    if (bytes[0] == 0) {
        memset(rgba, 0, (size_t)4 * TEX_BLOCK_TEXELS);
        return;
    }
    bit_string bits = {0};
    for (size_t i = 0; i < TEX_BC7_BYTES; i++)
        bits.words[i / 8] |= (uint64_t)bytes[i] << 8 * (i % 8);
    const tex_bc7_mode *mode = tex_bc7_modes;
    while (!take_bits(&bits, 1))
        mode++;
    const uint32_t number = take_bits(&bits, mode->partition_bits);
    const uint32_t rotation = take_bits(&bits, mode->rotation_bits);
    const uint32_t color_set = take_bits(&bits, mode->selection_bits);
    const uint32_t alpha_set = mode->index_bits[1] ? 1 - color_set : 0;
    const uint32_t partition = tex_bc7_partition(mode->subsets, number);
    uint32_t ends[2 * TEX_BC7_MOST_SUBSETS][4] = {0};
    read_ends(ends, &bits, mode);

    uint32_t indices[2][TEX_BLOCK_TEXELS] = {0};
    for (size_t set = 0; set < 2 && mode->index_bits[set]; set++) {
        for (uint32_t t = 0; t < TEX_BLOCK_TEXELS; t++) {
            const bool is_anchor = t == anchor_of(mode->subsets, number, partition >> 2 * t & 3);
            indices[set][t] = take_bits(&bits, mode->index_bits[set] - (uint32_t)is_anchor);
        }
    }
    for (size_t t = 0; t < TEX_BLOCK_TEXELS; t++) {
        const size_t subset = partition >> 2 * t & 3;
        for (size_t c = 0; c < 4; c++) {
            const uint32_t set = c < 3 ? color_set : alpha_set;
            const size_t place = c + 1 == rotation ? 3 : c == 3 && rotation ? rotation - 1 : c;
            rgba[4 * t + place] = interpolate(ends[2 * subset][c], ends[2 * subset + 1][c],
                                              indices[set][t], mode->index_bits[set]);
        }
    }
}

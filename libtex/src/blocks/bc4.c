/* A block is two end points and a 3-bit index a texel. If the first end point is the greater, the
 * palette is 7 equal steps between them ("fine"). Otherwise it is 5 steps, then 0 and 255
 * ("coarse"). GPUs do not round the palette to 8 bits, so neither does the search for end points.
 *
 * The encoder works on 16 blocks at once, one in each 16-bit lane, so that compilers turn every
 * loop over lanes into straight vector code. */
#include "blocks/bc4.h"

#include "core/common.h"
#include "core/cpu.h"

#include <string.h>

enum { LANES = 16, FINE = 7, COARSE = 5, INDEX_OF_0 = 6, INDEX_OF_255 = 7 };

/* Kept from being unrolled, which would come before vectorising and defeat it. */
#define FOR_LANES _Pragma("GCC unroll 1") for

typedef int16_t lanes[LANES];

typedef struct tile {
    lanes texels[TEX_BLOCK_TEXELS];
} tile;

typedef struct span {
    lanes low;
    lanes high;
} span;

/* The search in one mode. A miss of one 8-bit step counts as `scale * FINE * COARSE` in both. */
typedef struct search {
    tile positions; /* 4 * steps * value */
    tile scaled;    /* unit * steps * value, modulo 2^16, which is enough for differences */
    lanes unit;
    span best;
    uint16_t cost[LANES];
} search;

TEX_INLINE int16_t min16(int a, int b) {
    return (int16_t)a < (int16_t)b ? (int16_t)a : (int16_t)b;
}

TEX_INLINE int16_t max16(int a, int b) {
    return (int16_t)a > (int16_t)b ? (int16_t)a : (int16_t)b;
}

TEX_INLINE int16_t high_product(int a, int b) {
    return (int16_t)((int16_t)a * (int16_t)b >> 16);
}

TEX_INLINE int16_t reciprocal(int16_t range) {
    return (int16_t)(16384.0F / (float)range + 0.5F);
}

/* `position` is 4 * steps * (value - low) + 2 * range, whose last term does the rounding. */
TEX_INLINE int16_t nearest_step(int position, int16_t per_range, int16_t steps) {
    return min16(max16(high_product(position, per_range), 0), steps);
}

TEX_INLINE span extremes_of(const tile *values) {
    span extremes;
    memcpy(extremes.low, values->texels[0], sizeof extremes.low);
    memcpy(extremes.high, values->texels[0], sizeof extremes.high);
    for (int t = 1; t < TEX_BLOCK_TEXELS; t++) {
        FOR_LANES(int i = 0; i < LANES; i++) {
            extremes.low[i] = min16(extremes.low[i], values->texels[t][i]);
            extremes.high[i] = max16(extremes.high[i], values->texels[t][i]);
        }
    }
    return extremes;
}

/* Scores a pair of end points by its squared misses, and keeps it where it is the best yet. */
TEX_INLINE void try_ends(search *restrict s, int16_t steps, const span *restrict ends) {
    FOR_LANES(int i = 0; i < LANES; i++) {
        const int16_t low = min16(max16(ends->low[i], 0), UINT8_MAX - 1);
        const int16_t high = max16(min16(ends->high[i], UINT8_MAX), low + 1);
        const int16_t range = (int16_t)(high - low);
        const int16_t per_range = reciprocal(range);
        const int16_t origin = (int16_t)(4 * steps * low - 2 * range);
        const int16_t scaled_low = (int16_t)(s->unit[i] * steps * low);
        const int16_t scaled_step = (int16_t)(s->unit[i] * range);
        uint16_t cost = 0;
#pragma GCC unroll 16
        for (int t = 0; t < TEX_BLOCK_TEXELS; t++) {
            const int16_t step = nearest_step(s->positions.texels[t][i] - origin, per_range, steps);
            const int miss = s->scaled.texels[t][i] - scaled_low - step * scaled_step;
            cost = (uint16_t)(cost + high_product(miss, miss));
        }
        const bool better = cost < s->cost[i];
        s->best.low[i] = (int16_t)(better ? low : s->best.low[i]);
        s->best.high[i] = (int16_t)(better ? high : s->best.high[i]);
        s->cost[i] = better ? cost : s->cost[i];
    }
}

/* Moves each end from `outward` strides out to `inward` strides in. A stride is 1, and `growth`
 * 256ths of the range. */
TEX_INLINE void try_around(search *s, int16_t steps, span center, int16_t growth, int16_t outward,
                           int16_t inward) {
    lanes stride;
    FOR_LANES(int i = 0; i < LANES; i++) {
        stride[i] = (int16_t)(1 + ((int16_t)((center.high[i] - center.low[i]) * growth) >> 8));
    }
    for (int16_t a = (int16_t)-outward; a <= inward; a++) {
        for (int16_t b = (int16_t)-outward; b <= inward; b++) {
            span ends;
            FOR_LANES(int i = 0; i < LANES; i++) {
                ends.low[i] = (int16_t)(center.low[i] + a * stride[i]);
                ends.high[i] = (int16_t)(center.high[i] - b * stride[i]);
            }
            if (a != 0 || b != 0)
                try_ends(s, steps, &ends);
        }
    }
}

/* The extremes go first and win ties, since every decoder gives end points exactly. */
TEX_INLINE void begin_search(search *restrict s, int16_t steps, const tile *values,
                             const span *extremes, const lanes scale) {
    FOR_LANES(int i = 0; i < LANES; i++) {
        s->unit[i] = (int16_t)(scale[i] * (FINE * COARSE / steps));
        s->cost[i] = UINT16_MAX;
    }
    for (int t = 0; t < TEX_BLOCK_TEXELS; t++) {
        FOR_LANES(int i = 0; i < LANES; i++) {
            s->positions.texels[t][i] = (int16_t)(4 * steps * values->texels[t][i]);
            s->scaled.texels[t][i] = (int16_t)(s->unit[i] * steps * values->texels[t][i]);
        }
    }
    s->best = *extremes;
    try_ends(s, steps, extremes);
}

TEX_INLINE void search_fine(search *s, const tile *values, const span *extremes,
                            const lanes scale) {
    begin_search(s, FINE, values, extremes, scale);
    span whole_steps; /* exact for a range of up to 7 */
    FOR_LANES(int i = 0; i < LANES; i++) {
        whole_steps.low[i] = min16(extremes->low[i], UINT8_MAX - FINE);
        whole_steps.high[i] = max16(extremes->high[i], whole_steps.low[i] + FINE);
    }
    try_ends(s, FINE, &whole_steps);
    try_around(s, FINE, *extremes, 6, 3, 2);
    try_around(s, FINE, s->best, 0, 1, 1);
}

TEX_INLINE int16_t distance_to_limit(int16_t value) {
    return min16(value, UINT8_MAX - value);
}

/* Values close to 0 or 255 are left to those two entries, so the end points serve only the rest. */
TEX_INLINE void search_coarse(search *s, const tile *values, const span *extremes,
                              const lanes scale) {
    lanes close;
    lanes stand_in;
    uint16_t limit_cost[LANES] = {0};
    FOR_LANES(int i = 0; i < LANES; i++) {
        close[i] = (int16_t)((int16_t)(extremes->high[i] - extremes->low[i]) >> 4);
        stand_in[i] = UINT8_MAX;
    }
    for (int t = 0; t < TEX_BLOCK_TEXELS; t++) {
        FOR_LANES(int i = 0; i < LANES; i++) {
            const int16_t value = values->texels[t][i];
            const int16_t distance = distance_to_limit(value);
            const int16_t left_out = (int16_t) - (distance <= close[i]); /* a mask */
            const int miss = (distance & left_out) * scale[i] * FINE * COARSE;
            limit_cost[i] = (uint16_t)(limit_cost[i] + high_product(miss, miss));
            stand_in[i] = min16(stand_in[i], value | (UINT8_MAX & left_out));
        }
    }
    tile inner;
    for (int t = 0; t < TEX_BLOCK_TEXELS; t++) {
        FOR_LANES(int i = 0; i < LANES; i++) {
            const int16_t value = values->texels[t][i];
            inner.texels[t][i] =
                (int16_t)(distance_to_limit(value) <= close[i] ? stand_in[i] : value);
        }
    }
    const span inner_extremes = extremes_of(&inner);
    begin_search(s, COARSE, &inner, &inner_extremes, scale);
    try_around(s, COARSE, inner_extremes, 6, 1, 1);
    FOR_LANES(int i = 0; i < LANES; i++) {
        s->cost[i] = (uint16_t)(s->cost[i] + limit_cost[i]);
    }
}

TEX_INLINE int16_t index_for(int16_t value, int16_t low, int16_t range, int16_t per_range,
                             int16_t steps) {
    const int16_t step = nearest_step(4 * steps * (value - low) + 2 * range, per_range, steps);
    const int16_t from_first = (int16_t)(steps == FINE ? FINE - step : step);
    const int16_t index = (int16_t)(from_first == 0 ? 0 : from_first == steps ? 1 : from_first + 1);
    const int16_t miss = (int16_t)(steps * (value - low) - step * range);
    const bool limit_is_nearer = (int16_t)(COARSE * distance_to_limit(value)) < max16(miss, -miss);
    const int16_t limit = value > UINT8_MAX / 2 ? INDEX_OF_255 : INDEX_OF_0;
    return (int16_t)(steps == COARSE && limit_is_nearer ? limit : index);
}

TEX_INLINE void write_blocks(uint8_t *blocks, size_t block_step, size_t count, const tile *values,
                             const search *fine, const search *coarse) {
    lanes first;
    lanes second;
    lanes row_indices[TEX_BLOCK_SIDE] = {0};
    FOR_LANES(int i = 0; i < LANES; i++) {
        const bool is_coarse = coarse->cost[i] < fine->cost[i];
        first[i] = (int16_t)(is_coarse ? coarse->best.low[i] : fine->best.high[i]);
        second[i] = (int16_t)(is_coarse ? coarse->best.high[i] : fine->best.low[i]);
        const int16_t low = min16(first[i], second[i]);
        const int16_t range = (int16_t)(max16(first[i], second[i]) - low);
        const int16_t per_range = reciprocal(range);
#pragma GCC unroll 16
        for (int t = 0; t < TEX_BLOCK_TEXELS; t++) {
            const int16_t index =
                index_for(values->texels[t][i], low, range, per_range, is_coarse ? COARSE : FINE);
            row_indices[t / 4][i] = (int16_t)(row_indices[t / 4][i] | index << 3 * (t % 4));
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = (uint64_t)first[i] | (uint64_t)second[i] << 8;
        for (int row = 0; row < TEX_BLOCK_SIDE; row++)
            bits |= (uint64_t)row_indices[row][i] << (16 + 12 * row);
        for (size_t byte = 0; byte < TEX_BC4_BYTES; byte++)
            blocks[i * block_step + byte] = (uint8_t)(bits >> 8 * byte);
    }
}

TEX_INLINE void gather(tile *restrict values, const tex_channel_rows *channel, size_t first_block) {
    for (size_t i = 0; i < LANES; i++) {
        for (size_t column = 0; column < TEX_BLOCK_SIDE; column++) {
            const size_t x = (first_block + i) * TEX_BLOCK_SIDE + column;
            const size_t offset = TEX_MIN(x, channel->width - 1) * channel->step;
            for (size_t row = 0; row < TEX_BLOCK_SIDE; row++)
                values->texels[row * TEX_BLOCK_SIDE + column][i] = channel->rows[row][offset];
        }
    }
}

TEX_INLINE void encode(uint8_t *blocks, size_t block_step, const tex_channel_rows *channel) {
    const size_t count = tex_block_count(channel->width);
    for (size_t done = 0; done < count; done += LANES) {
        tile values;
        gather(&values, channel, done);
        const span extremes = extremes_of(&values);
        /* No end points that are tried miss by more than range / 6 + 5. Scaling that to 2^14 keeps
         * the sum of 16 squares' upper halves within 16 bits. */
        lanes scale;
        FOR_LANES(int i = 0; i < LANES; i++) {
            const float largest_miss = (float)(extremes.high[i] - extremes.low[i]) / 6 + 5;
            scale[i] = (int16_t)(16383.0F / (FINE * COARSE) / largest_miss);
        }
        search fine;
        search coarse;
        search_fine(&fine, &values, &extremes, scale);
        search_coarse(&coarse, &values, &extremes, scale);
        write_blocks(blocks + done * block_step, block_step, TEX_MIN(count - done, (size_t)LANES),
                     &values, &fine, &coarse);
    }
}

void tex_bc4_encode_plain(uint8_t *blocks, size_t block_step, const tex_channel_rows *channel) {
    encode(blocks, block_step, channel);
}

#if TEX_HAS_AVX2
TEX_AVX2 void tex_bc4_encode_avx2(uint8_t *blocks, size_t block_step,
                                  const tex_channel_rows *channel) {
    encode(blocks, block_step, channel);
}
#endif

void tex_bc4_decode(uint8_t *texels, size_t step, const uint8_t *block, bool is_signed) {
    /* Signed end points run from -127 to 127, and -128 is another -127. */
    const int top = is_signed ? 2 * INT8_MAX : UINT8_MAX;
    const int flip = is_signed ? 0x80 : 0;
    const int first = TEX_MAX((block[0] ^ flip) - is_signed, 0);
    const int second = TEX_MAX((block[1] ^ flip) - is_signed, 0);
    const int steps = (block[0] ^ flip) > (block[1] ^ flip) ? FINE : COARSE;
    uint8_t palette[8] = {[INDEX_OF_255] = UINT8_MAX};
    for (int index = 0; index <= steps; index++) {
        const int from_first = index == 0 ? 0 : index == 1 ? steps : index - 1;
        const int sum = first * (steps - from_first) + second * from_first;
        palette[index] = (uint8_t)((2 * UINT8_MAX * sum + steps * top) / (2 * steps * top));
    }
    uint64_t indices = 0;
    for (int byte = TEX_BC4_BYTES - 1; byte >= 2; byte--)
        indices = indices << 8 | block[byte];
    for (size_t t = 0; t < TEX_BLOCK_TEXELS; t++)
        texels[t * step] = palette[indices >> 3 * t & 7];
}

/* Ranking partitions without fitting them. Of a subset's variance, a line through it removes the
 * largest eigenvalue of its covariance, for which the matrix's Frobenius norm stands in. */
#ifndef TEX_BLOCKS_BC7_RANKING_H
#define TEX_BLOCKS_BC7_RANKING_H

#include "blocks/bc7/fit.h"

enum { ROWS = TEX_BLOCK_SIDE, ROW_SUBSETS = 1 << TEX_BLOCK_SIDE };

/* The moments of every subset of every row, of which any subset of a block is four. */
typedef struct row_sums {
    vfloat sums[ROWS][ROW_SUBSETS][MOMENTS];
} row_sums;

typedef struct ranking {
    vfloat variance[TEX_BC7_PARTITIONS]; /* within the subsets */
    vfloat along[TEX_BC7_PARTITIONS];    /* the part of it that lies along their lines */
} ranking;

LANE_INLINE void sum_rows(row_sums *rows, const tile *block, size_t moments) {
    for (size_t y = 0; y < ROWS; y++) {
        for (size_t m = 0; m < moments; m++) {
            vfloat sums[ROW_SUBSETS] = {0};
#pragma GCC unroll 16
            for (size_t members = 0; members < ROW_SUBSETS; members++) {
                const size_t x = members >= 8 ? 3 : members >= 4 ? 2 : members >= 2;
                const vfloat texel = block->moments[ROWS * y + x][m];
                if (members > 0)
                    sums[members] = members == 1U << x ? texel : sums[members - (1U << x)] + texel;
                rows->sums[y][members][m] = sums[members];
            }
        }
    }
}

/* Adds the variance between this subset and the others, and gives that along its line. */
LANE_INLINE vfloat measure_subset(vfloat *between, const vfloat sums[MOMENTS], float count,
                                  size_t channels) {
    vfloat diagonal = splat(0);
    vfloat off_diagonal = splat(0);
    EACH_CHANNEL(c) {
        const vfloat mean = sums[sum_moment[c]] * (1 / count);
#pragma GCC unroll 4
        for (size_t d = 0; d <= c; d++) {
            const vfloat outer = mean * sums[sum_moment[d]];
            const vfloat covariance = sums[product_moment[c][d]] - outer;
            const vfloat square = covariance * covariance;
            if (d == c) {
                *between += outer;
                diagonal = c == 0 ? square : diagonal + square;
            } else {
                off_diagonal = c == 1 ? square : off_diagonal + square;
            }
        }
    }
    return lanes_sqrt(diagonal + off_diagonal + off_diagonal);
}

LANE_INLINE void rank_partitions(ranking *ranks, const tile *block, const row_sums *rows,
                                 size_t count, size_t channels, size_t subsets) {
    const size_t moments = channels == 4 ? MOMENTS : RGB_MOMENTS;
    vfloat squares = splat(0);
    EACH_CHANNEL(c) {
        squares += block->totals[product_moment[c][c]];
    }
    for (uint32_t p = 0; p < count; p++) {
        const uint32_t partition = tex_bc7_partition((uint32_t)subsets, p);
        vfloat rest[MOMENTS];
        uint32_t rest_count = TEXELS;
        vfloat between = splat(0);
        vfloat along = splat(0);
#pragma GCC unroll 2
        for (size_t s = 1; s < subsets; s++) {
            /* Each row's four bits, in the low half of its byte. */
            uint32_t members = partition >> (s - 1) & 0x55555555U;
            const uint32_t size = (uint32_t)__builtin_popcount(members);
            members = (members | members >> 1) & 0x33333333U;
            members = (members | members >> 2) & 0x0F0F0F0FU;
            vfloat sums[MOMENTS];
#pragma GCC unroll 14
            for (size_t m = 0; m < moments; m++) {
                sums[m] = (rows->sums[0][members & 15][m] + rows->sums[1][members >> 8 & 15][m]) +
                          (rows->sums[2][members >> 16 & 15][m] + rows->sums[3][members >> 24][m]);
                rest[m] = (s == 1 ? block->totals[m] : rest[m]) - sums[m];
            }
            rest_count -= size;
            along += measure_subset(&between, sums, (float)size, channels);
        }
        ranks->along[p] = along + measure_subset(&between, rest, (float)rest_count, channels);
        ranks->variance[p] = squares - between;
    }
}

/* The least score above `floor`, with its partition in the low bits. `kept` is the share of the
 * variance along a line that its indices keep. */
LANE_INLINE vfloat next_best(const ranking *ranks, size_t count, float kept, vfloat floor) {
    vfloat best[2] = {splat(INFINITY), splat(INFINITY)};
#pragma GCC unroll 2
    for (size_t p = 0; p < count; p++) {
        const vfloat error = lanes_max(ranks->variance[p] - ranks->along[p] * kept, splat(1e-3F));
        const vfloat score = from_bits((bits_of(error) & -TEX_BC7_PARTITIONS) | (int32_t)p);
        best[p % 2] = lanes_min(best[p % 2], choose(MASK(score > floor), score, splat(INFINITY)));
    }
    return lanes_min(best[0], best[1]);
}

#endif

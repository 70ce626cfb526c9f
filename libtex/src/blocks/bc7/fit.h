/* Fitting a line to each subset of a block: along the principal axis first, and then by turns of
 * least squares for the end points and projection for the indices. */
#ifndef TEX_BLOCKS_BC7_FIT_H
#define TEX_BLOCKS_BC7_FIT_H

#include "blocks/bc7/format.h"
#include "core/lanes.h"

#define EACH_CHANNEL(c) _Pragma("GCC unroll 4") for (size_t c = 0; (c) < channels; (c)++)
#define EACH_SUBSET(s) _Pragma("GCC unroll 3") for (size_t s = 0; (s) < subsets; (s)++)

enum { TEXELS = TEX_BLOCK_TEXELS, SUBSETS = TEX_BC7_MOST_SUBSETS, ALPHA = 3 };

/* A texel's moments are its channels and their products; those without alpha come first. */
enum { RGB_MOMENTS = 9, MOMENTS = 14 };
static const uint8_t sum_moment[4] = {0, 1, 2, 9};
static const uint8_t product_moment[4][4] = {
    {3, 4, 5, 10}, {4, 6, 7, 11}, {5, 7, 8, 12}, {10, 11, 12, 13}};

typedef struct tile {
    vfloat origin[4]; /* the first texel, which is taken from all so that sums stay small */
    vfloat moments[TEXELS][MOMENTS];
    vfloat totals[MOMENTS];
    vfloat p_bit_cost[2]; /* large for the p-bit that would move a constant alpha off 0 or 255 */
} tile;

typedef struct line_format {
    uint8_t channels[4]; /* the tile's, in the order of an end point's bytes */
    uint32_t end_bits;   /* with the p-bit */
    tex_bc7_p_bits p_bits;
    uint32_t index_bits;
    uint32_t rounds;
    float overshoot; /* in index steps, of the first guess past the outermost texels */
} line_format;

typedef struct lines {
    vfloat error;
    vint ends[SUBSETS][2];
    vint indices[2]; /* eight texels each */
} lines;

typedef struct fitting {
    vfloat texels[TEXELS][4];
    vint in[SUBSETS][TEXELS];
    vfloat count[SUBSETS];
    vfloat mean[SUBSETS][4];
    vfloat weights[TEXELS]; /* of the second end point */
    vfloat ends[SUBSETS][2][4];
    lines result;
} fitting;

/* Of `values`, one for each subset and `stride` apart, that of a texel's own. */
LANE_INLINE vfloat of_subset(const fitting *f, size_t t, const vfloat *values, size_t stride,
                             size_t subsets) {
    vfloat value = values[0];
    if (subsets > 1)
        value = choose(f->in[1][t], values[stride], value);
    if (subsets > 2)
        value = choose(f->in[2][t], values[2 * stride], value);
    return value;
}

/* Power iteration, from the row of the channel that varies most. */
LANE_INLINE void principal_axis(vfloat axis[4], vfloat covariance[4][4], size_t channels) {
    vfloat largest = covariance[0][0];
    EACH_CHANNEL(c) {
        const vint larger = c == 0 ? splat_int(-1) : MASK(covariance[c][c] > largest);
        largest = lanes_max(largest, covariance[c][c]);
        EACH_CHANNEL(d) {
            axis[d] = c == 0 ? covariance[0][d] : choose(larger, covariance[c][d], axis[d]);
        }
    }
    for (size_t turn = 0; turn < 2 && channels > 1; turn++) {
        vfloat next[4] = {0};
        EACH_CHANNEL(c) {
            EACH_CHANNEL(d) {
                next[c] += covariance[c][d] * axis[d];
            }
        }
        EACH_CHANNEL(c) {
            axis[c] = next[c];
        }
    }
}

LANE_INLINE void find_axes(fitting *f, vfloat axes[SUBSETS][4], const tile *block,
                           const uint8_t *order, size_t channels, size_t subsets) {
    const size_t moments = channels == 4 ? MOMENTS : RGB_MOMENTS;
    vfloat sums[SUBSETS][MOMENTS];
    memcpy(sums[0], block->totals, sizeof block->totals);
    f->count[0] = splat(TEXELS);
    for (size_t s = 1; s < subsets; s++) {
        vfloat sum[MOMENTS] = {0};
        vint count = splat_int(0);
        for (size_t t = 0; t < TEXELS; t++) {
            count -= f->in[s][t];
#pragma GCC unroll 14
            for (size_t m = 0; m < moments; m++)
                sum[m] += where(f->in[s][t], block->moments[t][m]);
        }
        f->count[s] = CONVERT(count, vfloat);
        f->count[0] -= f->count[s];
        for (size_t m = 0; m < moments; m++) {
            sums[s][m] = sum[m];
            sums[0][m] -= sum[m];
        }
    }
    EACH_SUBSET(s) {
        vfloat covariance[4][4];
        const vfloat share = 1 / f->count[s];
        EACH_CHANNEL(c) {
            f->mean[s][c] = sums[s][sum_moment[order[c]]] * share;
            for (size_t d = 0; d <= c; d++)
                covariance[c][d] = covariance[d][c] = sums[s][product_moment[order[c]][order[d]]] -
                                                      f->mean[s][c] * sums[s][sum_moment[order[d]]];
        }
        principal_axis(axes[s], covariance, channels);
    }
}

/* The specification's weights are the multiples of 1/64 nearest to even steps. */
LANE_INLINE vfloat weight_of(vfloat index, float last) {
    const float shift = 12582912.0F / 64;
    return (index * (1 / last) + shift) - shift;
}

LANE_INLINE void guess_weights(fitting *f, vfloat axes[SUBSETS][4], const line_format *format,
                               size_t channels, size_t subsets) {
    const float last = (float)((1U << format->index_bits) - 1);
    vfloat along[TEXELS];
    vfloat low[SUBSETS];
    vfloat high[SUBSETS];
    vfloat scale[SUBSETS];
    EACH_SUBSET(s) {
        low[s] = splat(1e30F);
        high[s] = splat(-1e30F);
    }
    for (size_t t = 0; t < TEXELS; t++) {
        vfloat sum = splat(0);
        EACH_CHANNEL(c) {
            sum += f->texels[t][c] * of_subset(f, t, &axes[0][c], 4, subsets);
        }
        along[t] = sum;
        EACH_SUBSET(s) {
            const vfloat lower = lanes_min(low[s], sum);
            const vfloat higher = lanes_max(high[s], sum);
            low[s] = subsets == 1 ? lower : choose(f->in[s][t], lower, low[s]);
            high[s] = subsets == 1 ? higher : choose(f->in[s][t], higher, high[s]);
        }
    }
    EACH_SUBSET(s) {
        scale[s] = (last - 2 * format->overshoot) / (high[s] - low[s] + 1e-6F);
    }
    for (size_t t = 0; t < TEXELS; t++) {
        const vfloat steps =
            (along[t] - of_subset(f, t, low, 1, subsets)) * of_subset(f, t, scale, 1, subsets);
        f->weights[t] = weight_of(rounded(clamped(steps + format->overshoot, 0, last)), last);
    }
}

/* The stored value nearest to `value` that ends in `p_bit`, or in either if `step` is 1. */
LANE_INLINE vint quantise(vfloat *expanded, vfloat value, uint32_t bits, int32_t step,
                          int32_t p_bit) {
    const int32_t last = (1 << bits) - 1;
    const vfloat steps = value * ((float)last / 255 / (float)step) - (float)p_bit / (float)step;
    const int32_t most_steps = last / step;
    const vint count = CONVERT(clamped(steps, 0, (float)most_steps) + 0.5F, vint);
    const vint stored = (count << (step - 1)) + p_bit;
    *expanded = CONVERT(stored << (8 - bits) | stored >> (2 * bits - 8), vfloat);
    return stored;
}

/* Moving the end points by d0 and d1 adds first * d0^2 + 2 * cross * d0 * d1 + second * d1^2 to
 * the error. So the second is rounded after it has made up for the rounding of the first. */
typedef struct curvature {
    vfloat first, cross, second;
} curvature;

LANE_INLINE void quantise_ends(fitting *f, size_t s, vfloat ideal[2][4], curvature hessian,
                               const tile *block, const line_format *format, size_t channels) {
    const int32_t step = format->p_bits == TEX_BC7_NO_P_BITS ? 1 : 2;
    const vfloat lean = hessian.cross / hessian.second;
    const vfloat first_cost = hessian.first - lean * hessian.cross;
    const bool moves_alpha = channels == 4 || format->index_bits == 4;
    vfloat best = splat(INFINITY);
    for (int32_t p0 = 0; p0 < step; p0++) {
        vfloat from[4];
        vfloat wanted[4];
        vint stored_from = splat_int(0);
        vfloat from_cost = splat(0);
        EACH_CHANNEL(c) {
            stored_from |=
                shifted_left(quantise(&from[c], ideal[0][c], format->end_bits, step, p0), 8 * c);
            const vfloat moved = from[c] - ideal[0][c];
            from_cost += moved * moved;
            wanted[c] = ideal[1][c] - lean * moved;
        }
        const bool shared = format->p_bits != TEX_BC7_TWO_P_BITS;
        for (int32_t p1 = shared ? p0 : 0; p1 <= (shared ? p0 : 1); p1++) {
            vfloat to[4];
            vint stored_to = splat_int(0);
            vfloat to_cost = splat(0);
            EACH_CHANNEL(c) {
                stored_to |=
                    shifted_left(quantise(&to[c], wanted[c], format->end_bits, step, p1), 8 * c);
                to_cost += (to[c] - wanted[c]) * (to[c] - wanted[c]);
            }
            vfloat cost = from_cost * first_cost + to_cost * hessian.second;
            if (moves_alpha)
                cost += block->p_bit_cost[p0] + block->p_bit_cost[p1];
            const vint better = MASK(cost < best);
            best = lanes_min(best, cost);
            f->result.ends[s][0] = choose_int(better, stored_from, f->result.ends[s][0]);
            f->result.ends[s][1] = choose_int(better, stored_to, f->result.ends[s][1]);
            EACH_CHANNEL(c) {
                f->ends[s][0][c] = choose(better, from[c], f->ends[s][0][c]);
                f->ends[s][1][c] = choose(better, to[c], f->ends[s][1][c]);
            }
        }
    }
}

LANE_INLINE void solve_ends(fitting *f, const tile *block, const line_format *format,
                            size_t channels, size_t subsets) {
    /* Of weight, weight squared, and weight times each channel. At first, [0] is over all. */
    vfloat sums[SUBSETS][6] = {0};
    for (size_t t = 0; t < TEXELS; t++) {
        EACH_SUBSET(s) {
            const vfloat weight = s == 0 ? f->weights[t] : where(f->in[s][t], f->weights[t]);
            sums[s][0] += weight;
            sums[s][1] += weight * weight;
            EACH_CHANNEL(c) {
                sums[s][2 + c] += weight * f->texels[t][c];
            }
        }
    }
    for (size_t s = 1; s < subsets; s++) {
        for (size_t i = 0; i < 2 + channels; i++)
            sums[0][i] -= sums[s][i];
    }
    /* It keeps a subset whose weights are all alike from dividing by zero. */
    const float ridge = 1e-3F;
    EACH_SUBSET(s) {
        const vfloat mean_weight = sums[s][0] / f->count[s];
        const vfloat per_variance = 1 / (sums[s][1] - mean_weight * sums[s][0] + ridge);
        vfloat ideal[2][4];
        EACH_CHANNEL(c) {
            const vfloat slope = (sums[s][2 + c] - f->mean[s][c] * sums[s][0]) * per_variance;
            ideal[0][c] = f->mean[s][c] - slope * mean_weight + block->origin[format->channels[c]];
            ideal[1][c] = ideal[0][c] + slope;
        }
        const curvature hessian = {f->count[s] - 2 * sums[s][0] + sums[s][1] + ridge,
                                   sums[s][0] - sums[s][1], sums[s][1] + ridge};
        quantise_ends(f, s, ideal, hessian, block, format, channels);
    }
}

/* Also measures the error, with the decoder's own rounding. */
LANE_INLINE void choose_indices(fitting *f, const tile *block, const line_format *format,
                                size_t channels, size_t subsets) {
    const float last = (float)((1U << format->index_bits) - 1);
    vfloat from[SUBSETS][4];
    vfloat span[SUBSETS][4];
    vfloat scale[SUBSETS];
    EACH_SUBSET(s) {
        vfloat length = splat(1e-6F);
        EACH_CHANNEL(c) {
            /* The 1/128 makes halves round up. */
            from[s][c] = f->ends[s][0][c] - block->origin[format->channels[c]] + 1.0F / 128;
            span[s][c] = f->ends[s][1][c] - f->ends[s][0][c];
            length += span[s][c] * span[s][c];
        }
        scale[s] = last / length;
    }
    vfloat indices[TEXELS];
    vfloat offsets[TEXELS][4];
    vfloat spans[TEXELS][4];
    for (size_t t = 0; t < TEXELS; t++) {
        vfloat along = splat(0);
        EACH_CHANNEL(c) {
            offsets[t][c] = f->texels[t][c] - of_subset(f, t, &from[0][c], 4, subsets);
            spans[t][c] = of_subset(f, t, &span[0][c], 4, subsets);
            along = c == 0 ? offsets[t][c] * spans[t][c] : along + offsets[t][c] * spans[t][c];
        }
        indices[t] = rounded(clamped(along * of_subset(f, t, scale, 1, subsets), 0, last));
    }
    vfloat error = splat(0);
    for (size_t half = 0; half < 2; half++) {
        vint packed = splat_int(0);
        for (size_t t = 8 * half; t < 8 * half + 8; t++) {
            const vfloat weight = f->weights[t] = weight_of(indices[t], last);
            vfloat squares = splat(0);
            EACH_CHANNEL(c) {
                const vfloat miss = rounded(weight * spans[t][c] - offsets[t][c]);
                squares = c == 0 ? miss * miss : squares + miss * miss;
            }
            error += squares;
            packed |= shifted_left(CONVERT(indices[t], vint), format->index_bits * (t % 8));
        }
        f->result.indices[half] = packed;
    }
    f->result.error = error;
}

LANE_INLINE void keep_lines(lines *best, const lines *tried, vint better, size_t subsets) {
    best->error = choose(better, tried->error, best->error);
    for (size_t i = 0; i < 2; i++) {
        best->indices[i] = choose_int(better, tried->indices[i], best->indices[i]);
        EACH_SUBSET(s) {
            best->ends[s][i] = choose_int(better, tried->ends[s][i], best->ends[s][i]);
        }
    }
}

/* `partition` is as tex_bc7_partition gives it. */
LANE_INLINE void fit_lines(lines *best, const tile *block, vint partition,
                           const line_format *format, size_t channels, size_t subsets) {
    fitting f;
    for (size_t t = 0; t < TEXELS; t++) {
        EACH_CHANNEL(c) {
            f.texels[t][c] = block->moments[t][sum_moment[format->channels[c]]];
        }
        for (size_t s = 0; s < subsets && subsets > 1; s++)
            f.in[s][t] = MASK((partition >> 2 * t & 3) == (int32_t)s);
    }
    f.result = (lines){0};
    memset(f.ends, 0, subsets * sizeof *f.ends);
    vfloat axes[SUBSETS][4];
    find_axes(&f, axes, block, format->channels, channels, subsets);
    guess_weights(&f, axes, format, channels, subsets);
    for (size_t round = 0; round == 0 || round < format->rounds; round++) {
        solve_ends(&f, block, format, channels, subsets);
        choose_indices(&f, block, format, channels, subsets);
        if (round == 0)
            *best = f.result;
        else
            keep_lines(best, &f.result, MASK(f.result.error < best->error), subsets);
    }
}

/* One copy for each shape, with its loops unrolled. */
#define FITTER(name, channels, subsets)                                                            \
    static LANE_TARGET void name(lines *best, const tile *block, const vint *partition,            \
                                 const line_format *format) {                                      \
        fit_lines(best, block, *partition, format, channels, subsets);                             \
    }
FITTER(fit_1_channel, 1, 1)
FITTER(fit_2_channels, 2, 1)
FITTER(fit_3_channels, 3, 1)
FITTER(fit_4_channels, 4, 1)
FITTER(fit_rgb_halves, 3, 2)
FITTER(fit_rgb_thirds, 3, 3)
FITTER(fit_rgba_halves, 4, 2)

#endif

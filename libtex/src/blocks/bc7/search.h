/* Choosing each block's mode and partition. The including file names the result ENCODER. */
#ifndef TEX_BLOCKS_BC7_SEARCH_H
#define TEX_BLOCKS_BC7_SEARCH_H

#include "blocks/bc7/encode.h"
#include "blocks/bc7/ranking.h"
#include "core/common.h"

/* The share of the variance along a line that 2, 3 and 4 bits of index keep. */
static const float kept_by_bits[5] = {0, 0, 0.94F, 0.992F, 0.997F};
/* First guesses, in index steps past the outermost texels. */
static const float overshoots[TEX_BC7_MOST_POLISHES + 1] = {0, -0.3F, 0.3F, -0.6F, 0.6F, 1, -1};

/* The error to expect from rounding end points to so many bits. */
LANE_INLINE float rounding_error(uint32_t bits) {
    return 0.4F * (float)(1U << 2 * (8 - bits));
}

typedef struct choice {
    vint mode;
    vint variant; /* the partition; or the rotation, plus 4 for the index selection */
    lines color;  /* whose error is the whole block's */
    vint scalar_indices[2];
} choice;

typedef struct search {
    tile block;
    choice best;
    vint open; /* the lanes that the present modes may take */
    const tex_bc7_effort *effort;
    row_sums rows;
    ranking ranks;
} search;

typedef void fitter(lines *best, const tile *block, const vint *partition,
                    const line_format *format);

LANE_INLINE vint keep_choice(search *s, vint lanes, uint32_t mode, vint variant,
                             const lines *tried) {
    const vint better = lanes & MASK(tried->error < s->best.color.error);
    s->best.mode = choose_int(better, splat_int((int32_t)mode), s->best.mode);
    s->best.variant = choose_int(better, variant, s->best.variant);
    keep_lines(&s->best.color, tried, better, SUBSETS);
    return better;
}

LANE_INLINE vint hopeful(const search *s, vfloat estimate) {
    return s->open & MASK(estimate * s->effort->hope < s->best.color.error);
}

LANE_INLINE line_format format_of(const search *s, uint32_t number) {
    const tex_bc7_mode *mode = &tex_bc7_modes[number];
    return (line_format){.channels = {0, 1, 2, ALPHA},
                         .end_bits = mode->color_bits + (uint32_t)(mode->p_bits != 0),
                         .p_bits = mode->p_bits,
                         .index_bits = mode->index_bits[0],
                         .rounds = s->effort->rounds,
                         .overshoot = overshoots[0]};
}

static LANE_TARGET void polish(const search *s, lines *best, fitter *fit, const vint *partition,
                               line_format format) {
    format.rounds = s->effort->polish_rounds;
    for (size_t i = 0; i < s->effort->polishes; i++) {
        lines tried;
        format.overshoot = overshoots[i + 1];
        fit(&tried, &s->block, partition, &format);
        keep_lines(best, &tried, MASK(tried.error < best->error), SUBSETS);
    }
}

LANE_INLINE vint partitions_of(vint numbers, uint32_t subsets) {
    uint32_t lanes[LANES];
    memcpy(lanes, &numbers, sizeof lanes);
    for (size_t lane = 0; lane < LANES; lane++)
        lanes[lane] = tex_bc7_partition(subsets, lanes[lane]);
    memcpy(&numbers, lanes, sizeof lanes);
    return numbers;
}

static LANE_TARGET void try_partitions(search *s, uint32_t number, size_t tries, fitter *fit) {
    const tex_bc7_mode *mode = &tex_bc7_modes[number];
    const size_t count =
        TEX_MIN(s->effort->partitions[mode->subsets - 2], 1U << mode->partition_bits);
    const line_format format = format_of(s, number);
    lines best = {.error = splat(INFINITY)};
    vint best_variant = splat_int(0);
    vfloat score = splat(0);
    for (size_t i = 0; i < tries; i++) {
        score = next_best(&s->ranks, count, kept_by_bits[format.index_bits], score);
        const vint lanes = hopeful(s, score + rounding_error(format.end_bits));
        if (!sign_bits(lanes))
            break;
        const vint variant = bits_of(score) & (TEX_BC7_PARTITIONS - 1);
        const vint partition = partitions_of(variant, mode->subsets);
        lines tried;
        fit(&tried, &s->block, &partition, &format);
        const vint better = lanes & MASK(tried.error < best.error);
        best_variant = choose_int(better, variant, best_variant);
        keep_lines(&best, &tried, better, SUBSETS);
        keep_choice(s, lanes, number, variant, &tried);
    }
    const vint lanes = hopeful(s, best.error);
    if (s->effort->polishes > 0 && sign_bits(lanes)) {
        const vint partition = partitions_of(best_variant, mode->subsets);
        polish(s, &best, fit, &partition, format);
        keep_choice(s, lanes, number, best_variant, &best);
    }
}

static LANE_TARGET void try_one_line(search *s, bool opaque) {
    const vint none = splat_int(0);
    const line_format format = format_of(s, 6);
    fitter *fit = opaque ? fit_3_channels : fit_4_channels;
    lines tried;
    fit(&tried, &s->block, &none, &format);
    polish(s, &tried, fit, &none, format);
    for (size_t end = 0; end < 2 && opaque; end++)
        tried.ends[0][end] |= shifted_left(splat_int(255), 24);
    keep_choice(s, s->open, 6, none, &tried);
}

/* Moves the bytes from `place` on up by one, and puts an opaque alpha there. */
LANE_INLINE vint with_opaque(vint end, size_t place, uint32_t bits) {
    const int32_t below = (1 << 8 * place) - 1;
    return (end & below) | (end & ~below) << 8 | ((1 << bits) - 1) << 8 * place;
}

/* Modes 4 and 5 give one channel a line and indices of its own. */
static LANE_TARGET void try_rotation(search *s, uint32_t number, uint32_t rotation,
                                     uint32_t selection, bool opaque, const vint *lanes) {
    const tex_bc7_mode *mode = &tex_bc7_modes[number];
    const vint none = splat_int(0);
    const size_t apart = (rotation + 3) % 4;
    line_format color = format_of(s, number);
    line_format scalar = color;
    color.index_bits = mode->index_bits[selection];
    scalar.index_bits = mode->index_bits[1 - selection];
    scalar.end_bits = mode->alpha_bits;
    scalar.channels[0] = (uint8_t)apart;
    if (opaque)
        memmove(color.channels + apart, color.channels + apart + 1, 3 - apart);
    else
        color.channels[apart] = ALPHA;
    fitter *fit = opaque ? fit_2_channels : fit_3_channels;
    lines tried;
    lines alone;
    fit(&tried, &s->block, &none, &color);
    fit_1_channel(&alone, &s->block, &none, &scalar);
    const vint close = *lanes & hopeful(s, tried.error + alone.error);
    if (!sign_bits(close))
        return;
    polish(s, &tried, fit, &none, color);
    polish(s, &alone, fit_1_channel, &none, scalar);
    tried.error += alone.error;
    for (size_t end = 0; end < 2; end++) {
        if (opaque)
            tried.ends[0][end] = with_opaque(tried.ends[0][end], apart, color.end_bits);
        tried.ends[0][end] |= shifted_left(alone.ends[0][end], 24);
    }
    const vint better =
        keep_choice(s, close, number, splat_int((int32_t)(rotation + 4 * selection)), &tried);
    for (size_t half = 0; half < 2; half++)
        s->best.scalar_indices[half] =
            choose_int(better, alone.indices[half], s->best.scalar_indices[half]);
}

/* The error that is left where one channel has a line of its own, estimated as for partitions. */
LANE_INLINE void estimate_rotation(vfloat *variance, vfloat along[2], const tile *block,
                                   size_t apart, size_t channels) {
    vfloat squares = splat(0);
    *variance = splat(0);
    EACH_CHANNEL(c) {
        EACH_CHANNEL(d) {
            const vfloat covariance =
                block->totals[product_moment[c][d]] -
                block->totals[sum_moment[c]] * block->totals[sum_moment[d]] * (1.0F / TEXELS);
            if (c == d)
                *variance += covariance;
            if (c == apart && d == apart)
                along[1] = covariance;
            else if (c != apart && d != apart)
                squares += covariance * covariance;
        }
    }
    along[0] = lanes_sqrt(squares);
}

LANE_INLINE void try_rotations(search *s, bool opaque) {
    static const uint8_t forms[][2] = {{5, 0}, {4, 0}, {4, 1}}; /* mode and index selection */
    const uint8_t *tries = s->effort->tries;
    for (uint32_t rotation = opaque; rotation < 4; rotation++) {
        vfloat variance;
        vfloat along[2] = {0};
        estimate_rotation(&variance, along, &s->block, (rotation + 3) % 4, opaque ? 3 : 4);
        for (size_t i = 0; i < TEX_COUNT_OF(forms); i++) {
            const tex_bc7_mode *mode = &tex_bc7_modes[forms[i][0]];
            const uint32_t selection = forms[i][1];
            const vint lanes =
                hopeful(s, variance - along[0] * kept_by_bits[mode->index_bits[selection]] -
                               along[1] * kept_by_bits[mode->index_bits[1 - selection]] +
                               rounding_error(mode->color_bits));
            if (rotation < tries[forms[i][0]] && sign_bits(lanes))
                try_rotation(s, forms[i][0], rotation, selection, opaque, &lanes);
        }
    }
}

static LANE_TARGET void search_opaque(search *s) {
    const uint8_t *tries = s->effort->tries;
    try_one_line(s, true);
    if (!sign_bits(hopeful(s, splat(rounding_error(8)))))
        return;
    sum_rows(&s->rows, &s->block, RGB_MOMENTS);
    rank_partitions(&s->ranks, &s->block, &s->rows, s->effort->partitions[0], 3, 2);
    try_partitions(s, 1, tries[1], fit_rgb_halves);
    try_partitions(s, 3, tries[3], fit_rgb_halves);
    try_rotations(s, true);
    if (tries[0] + tries[2] == 0 || !sign_bits(hopeful(s, splat(rounding_error(5)))))
        return;
    rank_partitions(&s->ranks, &s->block, &s->rows, s->effort->partitions[1], 3, 3);
    try_partitions(s, 0, tries[0], fit_rgb_thirds);
    try_partitions(s, 2, tries[2], fit_rgb_thirds);
}

static LANE_TARGET void search_translucent(search *s) {
    try_one_line(s, false);
    try_rotations(s, false);
    if (!sign_bits(hopeful(s, splat(rounding_error(6)))))
        return;
    sum_rows(&s->rows, &s->block, MOMENTS);
    rank_partitions(&s->ranks, &s->block, &s->rows, s->effort->partitions[0], 4, 2);
    try_partitions(s, 7, s->effort->tries[7], fit_rgba_halves);
}

LANE_INLINE void take_moments(tile *block, const vint texels[TEXELS], size_t channels) {
    vfloat totals[MOMENTS] = {0};
    EACH_CHANNEL(c) {
        block->origin[c] = CONVERT(texels[0] >> 8 * c & 255, vfloat);
    }
    for (size_t t = 0; t < TEXELS; t++) {
        vfloat values[4];
        EACH_CHANNEL(c) {
            values[c] = CONVERT(texels[t] >> 8 * c & 255, vfloat) - block->origin[c];
            totals[sum_moment[c]] += block->moments[t][sum_moment[c]] = values[c];
#pragma GCC unroll 4
            for (size_t d = 0; d <= c; d++)
                totals[product_moment[c][d]] += block->moments[t][product_moment[c][d]] =
                    values[c] * values[d];
        }
    }
    memcpy(block->totals, totals, sizeof totals);
}

/* Leaves the mode at -1 for a block of one colour. */
static LANE_TARGET void search_tile(search *s, const vint texels[TEXELS]) {
    vint common = texels[0];
    vint any = texels[0];
    for (size_t t = 1; t < TEXELS; t++) {
        common &= texels[t];
        any |= texels[t];
    }
    const vint varied = MASK(common != any);
    const vint opaque = MASK((common >> 24) == -1);
    s->best = (choice){.mode = splat_int(-1), .color.error = splat(INFINITY)};
    s->block.p_bit_cost[0] = where(opaque, splat(1e30F));
    s->block.p_bit_cost[1] = where(MASK((any >> 24) == 0), splat(1e30F));
    if (sign_bits(varied & ~opaque)) {
        take_moments(&s->block, texels, 4);
        s->open = varied & ~opaque;
        search_translucent(s);
    } else if (sign_bits(varied)) {
        take_moments(&s->block, texels, 3);
    }
    s->open = varied & opaque;
    if (sign_bits(s->open))
        search_opaque(s);
}

LANE_INLINE uint32_t lane_of(const vint *lanes, size_t lane) {
    uint32_t value;
    memcpy(&value, (const uint8_t *)lanes + lane * sizeof value, sizeof value);
    return value;
}

LANE_INLINE uint64_t joined(const vint halves[2], size_t lane, uint32_t index_bits) {
    return lane_of(&halves[0], lane) | (uint64_t)lane_of(&halves[1], lane) << 8 * index_bits;
}

LANE_INLINE tex_bc7_block block_in(const choice *best, size_t lane) {
    tex_bc7_block block = {.mode = lane_of(&best->mode, lane)};
    const tex_bc7_mode *mode = &tex_bc7_modes[block.mode];
    const uint32_t variant = lane_of(&best->variant, lane);
    block.partition = mode->partition_bits ? variant : 0;
    block.rotation = mode->rotation_bits ? variant % 4 : 0;
    block.selection = mode->selection_bits ? variant / 4 : 0;
    for (size_t end = 0; end < (size_t)2 * SUBSETS; end++)
        block.ends[end / 2][end % 2] = lane_of(&best->color.ends[end / 2][end % 2], lane);
    const size_t set = block.selection;
    block.indices[set] = joined(best->color.indices, lane, mode->index_bits[set]);
    block.indices[1 - set] = joined(best->scalar_indices, lane, mode->index_bits[1 - set]);
    return block;
}

LANE_TARGET void ENCODER(uint8_t *blocks, const tex_block_rows *rows,
                         const tex_bc7_effort *effort) {
    search s;
    s.effort = effort;
    const size_t count = tex_block_count(rows->width);
    for (size_t first = 0; first < count; first += LANES) {
        uint32_t row[TEX_BLOCK_SIDE * LANES];
        uint32_t by_lane[TEXELS][LANES];
        for (size_t y = 0; y < TEX_BLOCK_SIDE; y++) {
            tex_block_texels(row, rows, y, first * TEX_BLOCK_SIDE, TEX_COUNT_OF(row));
            for (size_t x = 0; x < TEX_COUNT_OF(row); x++)
                by_lane[TEX_BLOCK_SIDE * y + x % TEX_BLOCK_SIDE][x / TEX_BLOCK_SIDE] = row[x];
        }
        vint texels[TEXELS];
        memcpy(texels, by_lane, sizeof texels);
        search_tile(&s, texels);
        for (size_t lane = 0; lane < TEX_MIN(LANES, count - first); lane++) {
            tex_bc7_block block = lane_of(&s.best.mode, lane) < TEX_BC7_MODES
                                      ? block_in(&s.best, lane)
                                      : tex_bc7_solid(by_lane[0][lane]);
            tex_bc7_pack(blocks + (first + lane) * TEX_BC7_BYTES, &block);
        }
    }
}

#endif

/* A GPU's texture sampler, for a span of samples. */
#ifndef TEX_RENDER_KERNEL_SAMPLER_H
#define TEX_RENDER_KERNEL_SAMPLER_H

#include "render/kernel/lanes.h"

/* Where to sample. Both coordinates are in 0..1 already, and v = 1 is the top. */
typedef struct coordinates {
    lanes u[MOST_GROUPS], v[MOST_GROUPS];
    /* How far u and v move from one sample to the next, along the screen's X and Y. Only a texture
     * with mip levels needs them. */
    lanes du[2][MOST_GROUPS], dv[2][MOST_GROUPS];
    size_t groups;
} coordinates;

/* Values in 0..1, for as many channels as the texture has. */
typedef struct samples {
    lanes channel[3][MOST_GROUPS];
} samples;

/* The two by two texels around each point of a span, and its place among them. */
typedef struct taps {
    int_lanes upper[MOST_GROUPS], lower[MOST_GROUPS];
    lanes across[MOST_GROUPS], down[MOST_GROUPS];
} taps;

LANE_INLINE lanes repeated(lanes coordinate) {
    return clamped(coordinate - lanes_floor(coordinate), 0, 1);
}

/* `levels` may be NULL for the top one, here and below. */
LANE_INLINE int_lanes of_level(const int32_t table[TEX_MOST_LEVELS], const int_lanes *levels,
                               size_t g) {
    return levels ? look_up(table, levels[g]) : splat_int(table[0]);
}

LANE_INLINE void find_taps(const tex_texture *texture, int32_t channels, const coordinates *at,
                           const int_lanes *levels, bool nearest, taps *restrict found) {
    for (size_t g = 0; g < at->groups; g++) {
        const int_lanes width = of_level(texture->width, levels, g);
        /* Half a texel back to the centres, and a whole one on past the border. */
        const lanes x = at->u[g] * to_float(width) + 0.5F;
        const lanes y = (1.0F - at->v[g]) * to_float(of_level(texture->height, levels, g)) + 0.5F;
        const int_lanes column = to_int(x);
        const int_lanes row = to_int(y);
        found->upper[g] =
            (of_level(texture->start, levels, g) + row * (width + 2) + column) * channels;
        found->lower[g] = found->upper[g] + (width + 2) * channels;
        found->across[g] = x - to_float(column);
        found->down[g] = y - to_float(row);
    }
    for (size_t g = 0; nearest && g < at->groups; g++) {
        found->across[g] = lanes_floor(found->across[g] + 0.5F);
        found->down[g] = lanes_floor(found->down[g] + 0.5F);
    }
}

/* Waiting for memory costs more than filtering, so ask now for the texels two rows further down,
 * which the next rows will want. Neighbouring samples mostly share a cache line. */
LANE_INLINE void prefetch_below(const tex_texture *texture, const taps *found, size_t g) {
    const int32_t *upper = (const int32_t *)&found->upper[g];
    const int32_t *lower = (const int32_t *)&found->lower[g];
    const size_t ahead = 2 * (size_t)(lower[0] - upper[0]);
    for (size_t lane = 0; lane < LANES; lane += 2)
        __builtin_prefetch(texture->values + lower[lane] + ahead, 0, 2);
}

LANE_INLINE void sample_level(const tex_texture *texture, int32_t channels, const coordinates *at,
                              const int_lanes *levels, bool nearest, samples *restrict result) {
    taps found;
    find_taps(texture, channels, at, levels, nearest, &found);
    for (size_t g = 0; g < at->groups; g++) {
        lanes upper[TEX_FETCH_VALUES];
        lanes lower[TEX_FETCH_VALUES];
        prefetch_below(texture, &found, g);
        fetch(texture->values, &found.upper[g], upper);
        fetch(texture->values, &found.lower[g], lower);
        for (int32_t c = 0; c < channels; c++)
            result->channel[c][g] =
                mix(mix(upper[c], upper[channels + c], found.across[g]),
                    mix(lower[c], lower[channels + c], found.across[g]), found.down[g]) *
                (1.0F / UINT16_MAX);
    }
}

/* OpenGL's rule: the level whose texels are as long as the longer side of the sample's footprint.
 */
LANE_INLINE lanes level_of_detail(const tex_sampler *sampler, const coordinates *at, size_t g) {
    const tex_texture *texture = sampler->texture;
    lanes longest_squared = splat(1);
    for (size_t axis = 0; axis < 2; axis++) {
        const lanes across = at->du[axis][g] * (float)texture->width[0];
        const lanes down = at->dv[axis][g] * (float)texture->height[0];
        longest_squared = lanes_max(across * across + down * down, longest_squared);
    }
    return clamped(0.5F * log_base2(longest_squared), (float)sampler->finest_level,
                   (float)(texture->level_count - 1));
}

/* Mixes the two levels around each of `levels`, which lie within the texture's. */
LANE_INLINE void sample_between(const tex_texture *texture, int32_t channels, const coordinates *at,
                                const lanes *levels, samples *restrict result) {
    int_lanes fine[MOST_GROUPS];
    int_lanes coarse[MOST_GROUPS];
    lanes share[MOST_GROUPS];
    int_lanes any_share = splat_int(0);
    for (size_t g = 0; g < at->groups; g++) {
        fine[g] = to_int(lanes_min(levels[g], splat((float)(texture->level_count - 2))));
        coarse[g] = fine[g] + 1;
        share[g] = levels[g] - to_float(fine[g]);
        any_share |= bits_of(-share[g] + 0.0F);
    }
    sample_level(texture, channels, at, fine, false, result);
    if (!sign_bits(any_share))
        return;
    samples blurred;
    sample_level(texture, channels, at, coarse, false, &blurred);
    for (int32_t c = 0; c < channels; c++) {
        for (size_t g = 0; g < at->groups; g++)
            result->channel[c][g] = mix(result->channel[c][g], blurred.channel[c][g], share[g]);
    }
}

LANE_INLINE void sample_channels(const tex_sampler *sampler, int32_t channels,
                                 const coordinates *at, samples *restrict result) {
    const tex_texture *texture = sampler->texture;
    if (texture->level_count == 1) {
        sample_level(texture, channels, at, NULL, sampler->filter == TEX_FILTER_NEAREST, result);
        return;
    }
    lanes levels[MOST_GROUPS];
    for (size_t g = 0; g < at->groups; g++)
        levels[g] = level_of_detail(sampler, at, g);
    sample_between(texture, channels, at, levels, result);
}

/* For as many channels as the texture has. */
LANE_PASS void sample_texture(const tex_sampler *sampler, const coordinates *at,
                              samples *restrict result) {
    if (sampler->texture->channels == 3)
        sample_channels(sampler, 3, at, result);
    else if (sampler->texture->channels == 2)
        sample_channels(sampler, 2, at, result);
    else
        sample_channels(sampler, 1, at, result);
}

#endif

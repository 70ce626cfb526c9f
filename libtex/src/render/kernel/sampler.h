/* A GPU's texture sampler, for a span of samples. */
#ifndef TEX_RENDER_KERNEL_SAMPLER_H
#define TEX_RENDER_KERNEL_SAMPLER_H

#include "render/kernel/lanes.h"

/* Where to sample. Both coordinates are in 0..1 already, and v = 1 is the top. */
typedef struct coordinates {
    vfloat u[MOST_GROUPS], v[MOST_GROUPS];
    /* How far u and v move from one sample to the next, along the screen's X and Y. Only a texture
     * with mip levels needs them. */
    vfloat du[2][MOST_GROUPS], dv[2][MOST_GROUPS];
    size_t groups;
} coordinates;

/* Values in 0..1, for as many channels as the texture has. */
typedef struct samples {
    vfloat channel[3][MOST_GROUPS];
} samples;

/* The two by two texels around each point of a span, and its place among them. */
typedef struct taps {
    vint upper[MOST_GROUPS], lower[MOST_GROUPS];
    vfloat across[MOST_GROUPS], down[MOST_GROUPS];
} taps;

/* What a span reads of a texture, and so of any other of that size. */
typedef struct lookup {
    vfloat level[MOST_GROUPS];
    taps fine, coarse;
    vfloat share[MOST_GROUPS]; /* of the coarser level */
    bool blended;              /* if false, only `fine` is set */
    size_t groups;
} lookup;

LANE_INLINE vfloat repeated(vfloat coordinate) {
    return clamped(coordinate - lanes_floor(coordinate), 0, 1);
}

/* `levels` may be NULL for the top one, here and below. */
LANE_INLINE vint of_level(const int32_t table[TEX_MOST_LEVELS], const vint *levels, size_t g) {
    return levels ? look_up(table, levels[g]) : splat_int(table[0]);
}

LANE_INLINE void find_taps(const tex_texture *texture, const coordinates *at, const vint *levels,
                           taps *restrict found) {
    for (size_t g = 0; g < at->groups; g++) {
        const vint width = of_level(texture->width, levels, g);
        /* Half a texel back to the centres, and a whole one on past the border. */
        const vfloat x = at->u[g] * to_float(width) + 0.5F;
        const vfloat y = (1.0F - at->v[g]) * to_float(of_level(texture->height, levels, g)) + 0.5F;
        const vint column = to_int(x);
        const vint row = to_int(y);
        found->upper[g] = of_level(texture->start, levels, g) + row * (width + 2) + column;
        found->lower[g] = found->upper[g] + (width + 2);
        found->across[g] = x - to_float(column);
        found->down[g] = y - to_float(row);
    }
}

LANE_PASS void look_up_top(const tex_texture *texture, const coordinates *at, bool nearest,
                           lookup *restrict found) {
    found->groups = at->groups;
    found->blended = false;
    find_taps(texture, at, NULL, &found->fine);
    for (size_t g = 0; nearest && g < at->groups; g++) {
        found->fine.across[g] = lanes_floor(found->fine.across[g] + 0.5F);
        found->fine.down[g] = lanes_floor(found->fine.down[g] + 0.5F);
    }
}

/* The two levels around each `found->level`, which lies within the texture's. */
LANE_PASS void look_up_between(const tex_texture *texture, const coordinates *at,
                               lookup *restrict found) {
    vint whole[MOST_GROUPS];
    vint any_share = splat_int(0);
    for (size_t g = 0; g < at->groups; g++) {
        whole[g] = to_int(lanes_min(found->level[g], splat((float)(texture->level_count - 2))));
        found->share[g] = found->level[g] - to_float(whole[g]);
        any_share |= bits_of(-found->share[g] + 0.0F);
    }
    found->groups = at->groups;
    found->blended = sign_bits(any_share);
    find_taps(texture, at, whole, &found->fine);
    if (!found->blended)
        return;
    for (size_t g = 0; g < at->groups; g++)
        whole[g] += 1;
    find_taps(texture, at, whole, &found->coarse);
}

/* OpenGL's rule: the level whose texels are as long as the footprint's longer side. */
LANE_INLINE vfloat level_of_detail(const tex_sampler *sampler, const coordinates *at, size_t g) {
    const tex_texture *texture = sampler->texture;
    vfloat longest_squared = splat(1);
    for (size_t axis = 0; axis < 2; axis++) {
        const vfloat across = at->du[axis][g] * (float)texture->width[0];
        const vfloat down = at->dv[axis][g] * (float)texture->height[0];
        longest_squared = lanes_max(across * across + down * down, longest_squared);
    }
    return clamped(0.5F * log_base2(longest_squared), (float)sampler->finest_level,
                   (float)(texture->level_count - 1));
}

LANE_PASS void look_up_for(const tex_sampler *sampler, const coordinates *at,
                           lookup *restrict found) {
    if (sampler->texture->level_count == 1) {
        look_up_top(sampler->texture, at, sampler->filter == TEX_FILTER_NEAREST || sampler->sharp,
                    found);
        return;
    }
    for (size_t g = 0; g < at->groups; g++)
        found->level[g] = level_of_detail(sampler, at, g);
    look_up_between(sampler->texture, at, found);
    for (size_t g = 0; sampler->sharp && g < at->groups; g++) {
        vfloat *shares[] = {&found->fine.across[g], &found->fine.down[g]};
        for (size_t i = 0; i < 2; i++)
            *shares[i] =
                if_below(splat(0), found->level[g], *shares[i], lanes_floor(*shares[i] + 0.5F));
    }
}

/* Whether the same coordinates give both the same lookup. */
static inline bool share_lookups(const tex_sampler *a, const tex_sampler *b) {
    const tex_texture *one = a->texture;
    const tex_texture *other = b->texture;
    return one->width[0] == other->width[0] && one->height[0] == other->height[0] &&
           one->first_level == other->first_level && one->level_count == other->level_count &&
           a->filter == b->filter && a->sharp == b->sharp && a->finest_level == b->finest_level;
}

/* Waiting for memory costs more than filtering, so ask now for the texels two rows further down,
 * which the next rows will want. Neighbouring samples mostly share a cache line. */
LANE_INLINE void prefetch_below(const uint16_t *values, const vint *above, const vint *below) {
    const int32_t *upper = (const int32_t *)above;
    const int32_t *lower = (const int32_t *)below;
    const size_t ahead = 2 * (size_t)(lower[0] - upper[0]);
    for (size_t lane = 0; lane < LANES; lane += 4)
        __builtin_prefetch(values + lower[lane] + ahead, 0, 2);
}

/* A mesh's UVs may run any way across its textures, so its texels are all asked for at once. */
LANE_INLINE void prefetch_texels(const tex_texture *texture, const lookup *found) {
    const int32_t *upper = (const int32_t *)found->fine.upper;
    const int32_t *lower = (const int32_t *)found->fine.lower;
    for (size_t i = 0; i < found->groups * LANES; i++) {
        __builtin_prefetch(texture->values + (size_t)upper[i] * texture->channels);
        __builtin_prefetch(texture->values + (size_t)lower[i] * texture->channels);
    }
}

LANE_INLINE void filter_channels(const uint16_t *values, int32_t channels, const taps *found,
                                 size_t groups, samples *restrict result) {
    vint starts[2][MOST_GROUPS];
    for (size_t g = 0; g < groups && channels > 1; g++) {
        starts[0][g] = found->upper[g] * channels;
        starts[1][g] = found->lower[g] * channels;
    }
    const vint *above = channels > 1 ? starts[0] : found->upper;
    const vint *below = channels > 1 ? starts[1] : found->lower;
    for (size_t g = 0; g < groups; g++) {
        vfloat upper[TEX_FETCH_VALUES];
        vfloat lower[TEX_FETCH_VALUES];
        prefetch_below(values, &above[g], &below[g]);
        fetch(values, &above[g], upper);
        fetch(values, &below[g], lower);
        for (int32_t c = 0; c < channels; c++)
            result->channel[c][g] =
                mix(mix(upper[c], upper[channels + c], found->across[g]),
                    mix(lower[c], lower[channels + c], found->across[g]), found->down[g]) *
                (1.0F / UINT16_MAX);
    }
}

LANE_PASS void filter_level(const tex_texture *texture, const taps *found, size_t groups,
                            samples *restrict result) {
    if (texture->channels == 3)
        filter_channels(texture->values, 3, found, groups, result);
    else if (texture->channels == 2)
        filter_channels(texture->values, 2, found, groups, result);
    else
        filter_channels(texture->values, 1, found, groups, result);
}

LANE_PASS void filter_texture(const tex_texture *texture, const lookup *found,
                              samples *restrict result) {
    filter_level(texture, &found->fine, found->groups, result);
    if (!found->blended)
        return;
    samples blurred;
    filter_level(texture, &found->coarse, found->groups, &blurred);
    for (size_t c = 0; c < texture->channels; c++) {
        for (size_t g = 0; g < found->groups; g++)
            result->channel[c][g] =
                mix(result->channel[c][g], blurred.channel[c][g], found->share[g]);
    }
}

LANE_PASS void sample_texture(const tex_sampler *sampler, const coordinates *at,
                              samples *restrict result) {
    lookup found;
    look_up_for(sampler, at, &found);
    filter_texture(sampler->texture, &found, result);
}

#endif

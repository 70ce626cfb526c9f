#include "ramp/import/tracks.h"

#include <math.h>
#include <stdlib.h>

/* A track, and the place that a walk along it has reached. */
typedef struct track {
    const tex_stop *keys; /* sorted */
    size_t count;
    size_t passed; /* keys at or before that place */
} track;

typedef struct walk {
    const tex_tracks *style;
    track colors;
    track alphas;
} walk;

static double midpoint_of(const tex_stop *right) {
    return tex_round_to(
        right[-1].position + (right->position - right[-1].position) * right->midpoint, 7);
}

/* Moves to `t`, and returns the next key or midpoint beyond it. */
static double advance(track *keys, double t) {
    while (keys->passed < keys->count && keys->keys[keys->passed].position <= t)
        keys->passed++;
    if (keys->passed == keys->count)
        return HUGE_VAL;
    const tex_stop *right = &keys->keys[keys->passed];
    const bool bends = keys->passed > 0 && right->midpoint != 0.5 && midpoint_of(right) > t;
    return bends ? fmin(midpoint_of(right), right->position) : right->position;
}

/* `values` and `keys` are the segment's two ends, between their outer neighbours. */
static double blend_channel(const tex_tracks *style, const double values[4],
                            const tex_stop *const keys[4], double share) {
    const double rise = values[2] - values[1];
    const double straight = values[1] + rise * share;
    if (style->blend == TEX_BLEND_STRAIGHT)
        return straight;
    const bool by_position = style->blend == TEX_BLEND_SPLINE_BY_POSITION;
    double slopes[2];
    for (int end = 0; end < 2; end++) {
        double weight = 0.5;
        if (by_position && keys[3 * end] != keys[1 + end])
            weight = (keys[2]->position - keys[1]->position) /
                     (keys[end + 2]->position - keys[end]->position);
        slopes[end] = (values[end + 2] - values[end]) * weight;
    }
    const double spline = values[1] + rise * tex_smoothstep(share) +
                          share * (1 - share) * (slopes[0] * (1 - share) - slopes[1] * share);
    const double value = straight + (spline - straight) * style->smoothness;
    return by_position ? tex_clamp(value, fmin(values[1], values[2]), fmax(values[1], values[2]))
                       : value;
}

static tex_color track_at(const track *keys, const tex_tracks *style, double t) {
    if (keys->passed == 0 || keys->passed == keys->count)
        return keys->keys[keys->passed - (keys->passed > 0)].color;
    const tex_stop *right = &keys->keys[keys->passed];
    const tex_stop *left = right - 1;
    if (style->blend == TEX_BLEND_HOLD_LEFT || style->blend == TEX_BLEND_HOLD_RIGHT)
        return (style->blend == TEX_BLEND_HOLD_LEFT ? left : right)->color;
    const double along = (t - left->position) / (right->position - left->position);
    if (along <= 0 || along >= 1)
        return (along <= 0 ? left : right)->color;
    const double middle = right->midpoint;
    const double share = along < middle ? along / middle / 2 : 1 - (1 - along) / (1 - middle) / 2;
    const tex_stop *const around[] = {left - (keys->passed > 1), left, right,
                                      right + (keys->passed + 1 < keys->count)};
    double values[TEX_CHANNELS][4];
    for (int k = 0; k < 4; k++) {
        const tex_color color = tex_color_convert(around[k]->color, style->space);
        for (int c = 0; c < TEX_CHANNELS; c++)
            values[c][k] = c == TEX_ALPHA_CHANNEL ? color.alpha : color.components[c];
    }
    tex_color color = {.space = style->space,
                       .alpha = blend_channel(style, values[TEX_ALPHA_CHANNEL], around, share)};
    for (int c = 0; c < 3; c++)
        color.components[c] = blend_channel(style, values[c], around, share);
    return color;
}

static tex_color color_at(const void *state, double t) {
    const walk *both = state;
    tex_color color = track_at(&both->colors, both->style, t);
    if (both->alphas.count > 0)
        color.alpha = track_at(&both->alphas, both->style, t).alpha;
    return color;
}

static void draw(tex_ramp_builder *builder, walk *both, bool curved) {
    double t = fmin(0, both->colors.keys->position);
    while (t < HUGE_VAL && !tex_builder_is_spoiled(builder)) {
        const double next = fmin(advance(&both->colors, t), advance(&both->alphas, t));
        if (curved && next < HUGE_VAL) {
            tex_builder_add_curve(builder, color_at, both, t, next);
        } else {
            tex_builder_add(builder, tex_stop_at(t, color_at(both, t)));
            if (next < HUGE_VAL)
                tex_builder_add(builder, tex_stop_at(next, color_at(both, next)));
        }
        t = next;
    }
}

tex_status tex_import_tracks(tex_import *import, const tex_tracks *tracks, tex_error *error) {
    TEX_TRY(tex_check_stop_count(tracks->color_count, error));
    if (tracks->alpha_count > 0)
        TEX_TRY(tex_check_stop_count(tracks->alpha_count, error));
    tex_stop *keys = malloc((tracks->color_count + tracks->alpha_count) * sizeof *keys);
    if (!keys)
        return TEX_FAIL_MEMORY(error);
    tex_sort_stops(keys, tracks->colors, tracks->color_count);
    tex_sort_stops(keys + tracks->color_count, tracks->alphas, tracks->alpha_count);
    walk both = {tracks,
                 {.keys = keys, .count = tracks->color_count},
                 {.keys = keys + tracks->color_count, .count = tracks->alpha_count}};
    const bool curved = tracks->blend >= TEX_BLEND_SPLINE_BY_INDEX;
    tex_ramp_builder builder = {.tolerance = import->tolerance};
    draw(&builder, &both, curved);
    free(keys);
    tex_ramp_params params = tex_ramp_defaults();
    params.encoding = tracks->encoding ? tracks->encoding : TEX_ENCODING_SRGB;
    params.mixing.space = curved ? TEX_SPACE_SRGB : tracks->space;
    bool may_leave_gamut = params.mixing.space == TEX_SPACE_OKLAB;
    for (size_t i = 0; i < 3 * tracks->color_count; i++)
        may_leave_gamut |= fabs(tracks->colors[i / 3].color.components[i % 3] - 0.5) > 0.5;
    params.mixing.gamut = may_leave_gamut ? TEX_GAMUT_CLIP : TEX_GAMUT_MAP;
    return tex_ramp_builder_finish(&import->ramp, &builder, params, error);
}

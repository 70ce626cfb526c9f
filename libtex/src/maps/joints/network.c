/* Searching cues and scales for a network of thin lines.
 *
 * Joints join up, and the faces between them do not. Noise looks the same upside down, so a cue is
 * also marked down for however well its negative joins up. */
#include "core/parallel.h"
#include "maps/joints/regions.h"
#include "maps/joints/spread.h"
#include "maps/joints/steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Sizes in pixels of a level, where the unit is at most 1. */
enum { MOST_SCALES = 32, WINDOW_AREA = 288 * 288, LEAST_AREA = 30 * 30, LEAST_SIDE = 8 };
enum { FULL_REACH = 120, TRUSTED_AREA = 1000 };

static const float scale_step = 1.41421356F;
static const float finest_unit = 0.70710678F;
/* Noise scores about 0.2, and walls 0.5 to 1.5. This score makes a confidence of one half. */
static const float least_score = 0.41F;
/* With the width given, chance has fewer tries, and the user has said that there are joints. */
static const float least_told_score = 0.3F;
/* A contrast in Oklab that is barely seen. */
static const float faint_contrast = 0.003F;

typedef struct trial {
    float reach; /* the share of the valleys' depth that lies in long regions */
    float contrast;
    float separation;
} trial;

typedef struct scale {
    float unit;       /* in the cues' pixels */
    float level_unit; /* in the windows' */
    tex_plane windows[TEX_MOST_CUES];
    trial trials[TEX_MOST_CUES][2]; /* valleys, ridges */
} scale;

typedef struct search {
    scale scales[MOST_SCALES];
    size_t scale_count;
    size_t cue_count;
    bool relief;
    bool plain_kernels;
} search;

static tex_status measure_reach(float *reach, const tex_plane *depth, float threshold,
                                tex_error *error) {
    const float full = fminf(FULL_REACH, 0.8F * hypotf((float)depth->width, (float)depth->height));
    double all = 0;
    double far = 0;
    tex_regions regions;
    TEX_TRY(tex_regions_begin(&regions, depth, 1, threshold, TEX_EDGE_CLAMP, error));
    while (tex_regions_next(&regions)) {
        tex_point low = regions.members[0];
        tex_point high = low;
        float weight = 0;
        for (size_t i = 0; i < regions.count; i++) {
            const tex_point at = regions.members[i];
            low = (tex_point){TEX_MIN(low.x, at.x), TEX_MIN(low.y, at.y)};
            high = (tex_point){TEX_MAX(high.x, at.x), TEX_MAX(high.y, at.y)};
            weight += tex_plane_row(depth, at.y)[at.x];
        }
        const float span = hypotf((float)(high.x - low.x + 1), (float)(high.y - low.y + 1));
        all += (double)weight;
        far += (double)(weight * tex_clampf((span / full - 0.25F) / 0.75F, 0, 1));
    }
    tex_regions_end(&regions);
    *reach = all > 0 ? (float)(far / all) : 0;
    return TEX_OK;
}

static tex_status judge_valleys(trial *result, const tex_plane *depth, tex_error *error) {
    static const float shares[] = {0.3F, 0.4F};
    tex_spread spread;
    tex_measure_spread(&spread, depth);
    *result = (trial){.contrast = spread.contrast, .separation = spread.separation};
    if (spread.contrast < faint_contrast / 10)
        return TEX_OK;
    for (size_t i = 0; i < TEX_COUNT_OF(shares); i++) {
        /* Where faces are perfectly smooth, the top share would take in rounding errors. */
        const float threshold = fmaxf(tex_spread_top(&spread, shares[i]), spread.threshold / 8);
        float reach = 0;
        TEX_TRY(measure_reach(&reach, depth, threshold, error));
        result->reach += reach / 2;
    }
    return TEX_OK;
}

static tex_status run_trial(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    search *all = state;
    scale *at = &all->scales[index / 2 / all->cue_count];
    const size_t cue = index / 2 % all->cue_count;
    const tex_context alone = {.threads = 1, .plain_kernels = all->plain_kernels};
    const tex_filtering filtering = {at->level_unit, TEX_EDGE_CLAMP, &alone};
    tex_plane depth = {0};
    tex_status status =
        tex_valley_depth(&depth, &at->windows[cue], index % 2 ? -1 : 1, filtering, error);
    if (status == TEX_OK)
        status = judge_valleys(&at->trials[cue][index % 2], &depth, error);
    tex_plane_free(&depth);
    return status;
}

/* The middle of a level, which holds enough joints to judge it by. */
static tex_status cut_window(tex_plane *window, const tex_plane *level, tex_error *error) {
    const uint32_t side = (uint32_t)sqrt(WINDOW_AREA);
    const uint32_t width = TEX_MIN(level->width, WINDOW_AREA / TEX_MIN(level->height, side));
    const uint32_t height = TEX_MIN(level->height, WINDOW_AREA / width);
    TEX_TRY(tex_plane_create(window, width, height, error));
    for (uint32_t y = 0; y < height; y++) {
        const float *row = tex_plane_row(level, y + (level->height - height) / 2);
        memcpy(tex_plane_row(window, y), row + (level->width - width) / 2, width * sizeof *row);
    }
    return TEX_OK;
}

static uint32_t level_side(uint32_t side, float unit) {
    return (uint32_t)fmaxf(1, roundf((float)side / fmaxf(unit, 1)));
}

/* Each level is shrunk from the one twice its size, since a smaller step would blur it more. */
static tex_status cut_windows(search *all, size_t cue, const tex_plane *plane,
                              tex_filtering filtering, tex_error *error) {
    tex_plane levels[2] = {0};
    tex_status status = TEX_OK;
    for (size_t i = 0; i < all->scale_count && status == TEX_OK; i++) {
        const float unit = all->scales[i].unit;
        tex_plane *kept = &levels[i % 2];
        if (unit > 1.01F) {
            tex_plane level = {0};
            status =
                tex_resample(&level, kept->values ? kept : plane, level_side(plane->width, unit),
                             level_side(plane->height, unit), filtering, error);
            tex_plane_free(kept);
            *kept = level;
        }
        if (status == TEX_OK)
            status = cut_window(&all->scales[i].windows[cue], kept->values ? kept : plane, error);
    }
    tex_planes_free(levels, 2);
    return status;
}

static void list_scales(search *all, const tex_plane *plane, float given_unit) {
    float unit = given_unit > 0 ? given_unit : finest_unit;
    do {
        all->scales[all->scale_count++] = (scale){.unit = unit, .level_unit = fminf(unit, 1)};
        unit *= scale_step;
    } while (given_unit == 0 && all->scale_count < MOST_SCALES &&
             level_side(plane->width, unit) * level_side(plane->height, unit) >= LEAST_AREA &&
             level_side(TEX_MIN(plane->width, plane->height), unit) >= LEAST_SIDE);
}

/* Any relief deepens with the scale that it is seen at, which is no sign of joints. */
static float contrast_of(const search *all, size_t scale_index, size_t cue, size_t side) {
    const scale *at = &all->scales[scale_index];
    return at->trials[cue][side].contrast / (all->relief ? powf(at->unit, 0.4F) : 1);
}

static float preference_for(const search *all, size_t cue, size_t side) {
    /* The rims of any pitted ground join up, so a raised network needs a stronger case. */
    if (all->relief)
        return side == 0 ? 1 : 0.55F;
    /* For a single hue, chroma says what either axis does, and is easier to explain. */
    return cue > TEX_CUE_CHROMA ? 0.93F : 1;
}

static float score_trial(const search *all, size_t scale_index, size_t cue, size_t side) {
    const scale *at = &all->scales[scale_index];
    const trial *own = &at->trials[cue][side];
    float strongest = all->relief ? faint_contrast / 10 : faint_contrast;
    for (size_t i = 0; i < all->scale_count; i++)
        strongest = fmaxf(strongest, contrast_of(all, i, cue, side));
    const float area = (float)tex_plane_count(&at->windows[cue]);
    const float joined = own->reach - at->trials[cue][1 - side].reach / 2;
    /* Noise and rough walls part at about 0.7, clean tiles at 0.9. */
    const float clarity = own->separation / 0.72F;
    return joined * clarity * clarity * preference_for(all, cue, side) *
           contrast_of(all, scale_index, cue, side) / strongest * area / (area + TRUSTED_AREA);
}

static tex_network pick_best(const search *all, float bar) {
    tex_network best = {.sign = 1, .unit = all->scales[0].unit};
    for (size_t i = 0; i < all->scale_count; i++) {
        for (size_t j = 0; j < 2 * all->cue_count; j++) {
            const float ratio = fmaxf(score_trial(all, i, j / 2, j % 2), 0) / bar;
            const float odds = ratio * ratio * ratio;
            const float confidence = odds / (odds + 1);
            if (confidence > best.confidence)
                best = (tex_network){j / 2, j % 2 ? -1 : 1, all->scales[i].unit,
                                     all->scales[i].trials[j / 2][j % 2].contrast, confidence};
        }
    }
    return best;
}

tex_status tex_find_network(tex_network *network, const tex_cues *cues, tex_filtering filtering,
                            tex_error *error) {
    search all = {.cue_count = cues->count,
                  .relief = cues->relief,
                  .plain_kernels = filtering.context && filtering.context->plain_kernels};
    list_scales(&all, &cues->planes[0], filtering.unit);
    tex_status status = TEX_OK;
    for (size_t cue = 0; cue < cues->count && status == TEX_OK; cue++)
        status = cut_windows(&all, cue, &cues->planes[cue], filtering, error);
    if (status == TEX_OK)
        status = tex_parallel_for(filtering.context, all.scale_count * cues->count * 2, run_trial,
                                  &all, error);
    if (status == TEX_OK)
        *network =
            pick_best(&all, filtering.unit > 0 && !cues->relief ? least_told_score : least_score);
    for (size_t i = 0; i < all.scale_count; i++)
        tex_planes_free(all.scales[i].windows, TEX_MOST_CUES);
    return status;
}

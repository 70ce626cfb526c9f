/* Searching scales for a connected grid of thin valleys, or of ridges.
 *
 * Joints join up, and the faces between them do not. Noise looks the same upside down, so a scale
 * is also marked down for however well its negative joins up. */
#include "core/parallel.h"
#include "maps/joints/relief.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Sizes in pixels of a level, where the unit is at most 1. */
enum { MOST_SCALES = 32, WINDOW_AREA = 288 * 288, LEAST_AREA = 30 * 30, LEAST_SIDE = 8 };
enum { FULL_REACH = 120, TRUSTED_AREA = 1000 };

static const struct {
    float scale_step, finest_unit;
    float least_score;      /* for a confidence of a half. Noise scores 0.2, and walls 0.5 to 1.5 */
    float least_contrast;   /* as a share of the heights' range; less is rounding */
    float deep_shares[2];   /* of the pixels, whose regions are followed */
    float usual_separation; /* noise and rough walls part at about 0.7, clean tiles at 0.9 */
    float deepening;        /* the power of the scale by which any relief deepens, joints or not */
    float ridge_weight; /* the rims of any pitted ground join up, so ridges need a stronger case */
} tuning = {1.41421356F, 0.70710678F, 0.41F, 0.0003F, {0.3F, 0.4F}, 0.72F, 0.4F, 0.55F};

typedef struct trial {
    float reach; /* the share of the valleys' depth that lies in long regions */
    float contrast;
    float separation;
} trial;

typedef struct scale {
    float unit;       /* in the heights' pixels */
    float level_unit; /* in the window's */
    tex_plane window;
    trial trials[2]; /* valleys, ridges */
} scale;

typedef struct search {
    scale scales[MOST_SCALES];
    size_t scale_count;
    bool plain_kernels;
} search;

static tex_status measure_reach(float *reach, const tex_plane *depth, float threshold,
                                tex_error *error) {
    const float full = fminf(FULL_REACH, 0.8F * hypotf((float)depth->width, (float)depth->height));
    double all = 0;
    double joined = 0;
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
        joined += (double)(weight * tex_clampf((span / full - 0.25F) / 0.75F, 0, 1));
    }
    tex_regions_end(&regions);
    *reach = all > 0 ? (float)(joined / all) : 0;
    return TEX_OK;
}

static tex_status judge_valleys(trial *result, const tex_plane *depth, tex_error *error) {
    tex_histogram histogram;
    tex_take_histogram(&histogram, depth);
    *result = (trial){.contrast = histogram.contrast, .separation = histogram.separation};
    if (histogram.contrast < tuning.least_contrast)
        return TEX_OK;
    for (size_t i = 0; i < TEX_COUNT_OF(tuning.deep_shares); i++) {
        /* Where faces are perfectly smooth, the top share would take in rounding errors. */
        const float threshold =
            fmaxf(tex_histogram_top(&histogram, tuning.deep_shares[i]), histogram.threshold / 8);
        float reach = 0;
        TEX_TRY(measure_reach(&reach, depth, threshold, error));
        result->reach += reach / 2;
    }
    return TEX_OK;
}

static tex_status run_trial(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    search *all = state;
    scale *at = &all->scales[index / 2];
    const tex_context alone = {.threads = 1, .plain_kernels = all->plain_kernels};
    const tex_filtering filtering = {at->level_unit, TEX_EDGE_CLAMP, &alone};
    tex_plane depth = {0};
    tex_status status = tex_valley_depth(&depth, &at->window, index % 2 ? -1 : 1, filtering, error);
    if (status == TEX_OK)
        status = judge_valleys(&at->trials[index % 2], &depth, error);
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
static tex_status cut_windows(search *all, const tex_plane *plane, tex_filtering filtering,
                              tex_error *error) {
    tex_plane levels[2] = {0};
    tex_status status = TEX_OK;
    for (size_t i = 0; i < all->scale_count && status == TEX_OK; i++) {
        const float unit = all->scales[i].unit;
        tex_plane *kept = &levels[i % 2];
        if (unit > 1.01F) {
            tex_plane level = {0};
            status = tex_plane_resample(
                &level, kept->values ? kept : plane, level_side(plane->width, unit),
                level_side(plane->height, unit), filtering.edge, filtering.context, error);
            tex_plane_free(kept);
            *kept = level;
        }
        if (status == TEX_OK)
            status = cut_window(&all->scales[i].window, kept->values ? kept : plane, error);
    }
    tex_planes_free(levels, 2);
    return status;
}

static void list_scales(search *all, const tex_plane *plane, float given_unit) {
    float unit = given_unit > 0 ? given_unit : tuning.finest_unit;
    do {
        all->scales[all->scale_count++] = (scale){.unit = unit, .level_unit = fminf(unit, 1)};
        unit *= tuning.scale_step;
    } while (given_unit == 0 && all->scale_count < MOST_SCALES &&
             level_side(plane->width, unit) * level_side(plane->height, unit) >= LEAST_AREA &&
             level_side(TEX_MIN(plane->width, plane->height), unit) >= LEAST_SIDE);
}

static float contrast_at(const scale *at, size_t side) {
    return at->trials[side].contrast / powf(at->unit, tuning.deepening);
}

static float score_trial(const search *all, const scale *at, size_t side) {
    const trial *own = &at->trials[side];
    float strongest = tuning.least_contrast;
    for (size_t i = 0; i < all->scale_count; i++)
        strongest = fmaxf(strongest, contrast_at(&all->scales[i], side));
    const float area = (float)tex_plane_count(&at->window);
    const float joined = own->reach - at->trials[1 - side].reach / 2;
    const float clarity = own->separation / tuning.usual_separation;
    return joined * clarity * clarity * (side ? tuning.ridge_weight : 1) * contrast_at(at, side) /
           strongest * area / (area + TRUSTED_AREA);
}

static tex_joint_lines pick_best(const search *all) {
    tex_joint_lines best = {.sign = 1, .unit = all->scales[0].unit};
    for (size_t i = 0; i < 2 * all->scale_count; i++) {
        const scale *at = &all->scales[i / 2];
        const float ratio = fmaxf(score_trial(all, at, i % 2), 0) / tuning.least_score;
        const float odds = ratio * ratio * ratio;
        const float confidence = odds / (odds + 1);
        if (confidence > best.confidence)
            best =
                (tex_joint_lines){i % 2 ? -1 : 1, at->unit, at->trials[i % 2].contrast, confidence};
    }
    return best;
}

tex_status tex_find_joint_lines(tex_joint_lines *lines, const tex_plane *heights,
                                tex_filtering filtering, tex_error *error) {
    search all = {.plain_kernels = filtering.context && filtering.context->plain_kernels};
    list_scales(&all, heights, filtering.unit);
    tex_status status = cut_windows(&all, heights, filtering, error);
    if (status == TEX_OK)
        status = tex_parallel_for(filtering.context, all.scale_count * 2, run_trial, &all, error);
    if (status == TEX_OK)
        *lines = pick_best(&all);
    for (size_t i = 0; i < all.scale_count; i++)
        tex_plane_free(&all.scales[i].window);
    return status;
}

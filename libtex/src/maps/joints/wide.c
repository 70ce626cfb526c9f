/* Joints too wide to be valleys. The thin ones show what colour a joint is, or how low it lies, and
 * whatever adjoins them and is the same is joint too.
 *
 * `sameness` is 1 or more for a pixel that is just like the lines, and 0 or less for one that is
 * not. `sign` turns the verdict so that the lines are negative. */
#include "maps/joints/gaussian.h"
#include "maps/joints/regions.h"
#include "maps/joints/steps.h"
#include "pixel/blur.h"

#include <math.h>

/* From the mortar's colour, in its own deviations. */
static const float same_distance = 3;
static const float other_distance = 5;
/* Above the joints' floor, as shares of the faces' height. */
static const float same_rise = 0.2F;
static const float other_rise = 0.4F;
/* Far from any line, the floor fades to the mean of them all. */
static const float mean_floor_weight = 1e-3F;

/* The lines' mean verdict. What lies below it is their core, unmixed with the banks. */
static float core_level(const tex_plane *verdict, float sign) {
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < tex_plane_count(verdict); i += tex_sample_step(verdict)) {
        const float value = verdict->values[i] * sign;
        sum += (double)TEX_MIN(value, 0);
        count += value < 0;
    }
    return count ? (float)(sum / (double)count) : -1;
}

typedef enum kinship { OTHER, DOUBTFUL, SAME } kinship;

static kinship kinship_at(const tex_plane *sameness, uint32_t x, uint32_t y, tex_edge edge) {
    const float *row = tex_plane_row(sameness, tex_edge_index(y, sameness->height, edge));
    const float value = row[tex_edge_index(x, sameness->width, edge)];
    return value >= 1 ? SAME : value > 0 ? DOUBTFUL : OTHER;
}

/* Where faces shade into the joints, as old stone and dented plates do, only shape parts them.
 * Every outline passes through doubt, so only areas as wide as half a joint are counted. */
static bool parts_cleanly(const tex_plane *verdict, const tex_plane *sameness, float sign,
                          tex_filtering filtering) {
    const uint32_t reach = (uint32_t)ceilf(2 * filtering.unit);
    size_t areas[SAME + 1] = {0};
    for (size_t i = 0; i < tex_plane_count(verdict); i += tex_sample_step(verdict)) {
        const uint32_t x = (uint32_t)(i % verdict->width);
        const uint32_t y = (uint32_t)(i / verdict->width);
        const kinship own = kinship_at(sameness, x, y, filtering.edge);
        areas[own] += verdict->values[i] * sign > 0 &&
                      own == kinship_at(sameness, x + reach, y, filtering.edge) &&
                      own == kinship_at(sameness, x, y + reach, filtering.edge);
    }
    return 3 * areas[DOUBTFUL] <= TEX_MIN(areas[SAME], areas[OTHER]);
}

static tex_status flood(tex_plane *verdict, const tex_plane *sameness, float sign, float core,
                        tex_filtering filtering, tex_error *error) {
    if (!parts_cleanly(verdict, sameness, sign, filtering))
        return TEX_OK;
    tex_regions regions;
    TEX_TRY(tex_regions_begin(&regions, sameness, 1, 0, filtering.edge, error));
    while (tex_regions_next(&regions)) {
        const tex_point *members = regions.members;
        bool adjoins = false;
        for (size_t i = 0; i < regions.count && !adjoins; i++)
            adjoins = tex_plane_row(verdict, members[i].y)[members[i].x] * sign < core;
        for (size_t i = 0; i < regions.count && adjoins; i++) {
            float *value = &tex_plane_row(verdict, members[i].y)[members[i].x];
            const float share = tex_plane_row(sameness, members[i].y)[members[i].x];
            *value -= sign * TEX_MAX(*value * sign - core, 0) * TEX_MIN(share, 1);
        }
    }
    tex_regions_end(&regions);
    return TEX_OK;
}

tex_status tex_widen_by_color(tex_plane *verdict, const tex_plane *colors, size_t count,
                              tex_filtering filtering, tex_error *error) {
    const float core = core_level(verdict, 1);
    tex_gaussian mortar = {.size = count};
    for (size_t i = 0; i < tex_plane_count(verdict); i += tex_sample_step(verdict)) {
        if (verdict->values[i] < core)
            tex_gaussian_add_pixel(&mortar, colors, i);
    }
    tex_gaussian_take_moments(&mortar);
    tex_gaussian_factorize(&mortar, 0.003);
    tex_plane sameness;
    TEX_TRY(tex_plane_create(&sameness, verdict->width, verdict->height, error));
    tex_gaussian_add_distances(&sameness, 1, &mortar, colors);
    for (size_t i = 0; i < tex_plane_count(verdict); i++)
        sameness.values[i] =
            (other_distance - sqrtf(sameness.values[i])) / (other_distance - same_distance);
    const tex_status status = flood(verdict, &sameness, 1, core, filtering, error);
    tex_plane_free(&sameness);
    return status;
}

/* The floor is the mean height of the cores nearby, so that the ground may roll. `cores` comes as 1
 * on them and 0 elsewhere, and is left blurred. */
static tex_status measure_rise(tex_plane *rise, tex_plane *cores, const tex_plane *heights,
                               tex_filtering filtering, tex_error *error) {
    TEX_TRY(tex_plane_create(rise, heights->width, heights->height, error));
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < tex_plane_count(rise); i++) {
        rise->values[i] = cores->values[i] * heights->values[i];
        sum += (double)rise->values[i];
        count += (double)cores->values[i];
    }
    TEX_TRY(tex_blur(rise, 8 * filtering.unit, filtering.edge, filtering.context, error));
    TEX_TRY(tex_blur(cores, 8 * filtering.unit, filtering.edge, filtering.context, error));
    const float mean = (float)(sum / fmax(count, 1));
    for (size_t i = 0; i < tex_plane_count(rise); i++)
        rise->values[i] = heights->values[i] - (rise->values[i] + mean * mean_floor_weight) /
                                                   (cores->values[i] + mean_floor_weight);
    return TEX_OK;
}

/* Faces count by how near they are to the lines, since those far off may be wide joints. */
static void rise_to_sameness(tex_plane *rise, const tex_plane *nearness, const tex_plane *verdict,
                             float sign) {
    double sum = 0;
    double total = 0;
    for (size_t i = 0; i < tex_plane_count(rise); i += tex_sample_step(rise)) {
        const float weight = verdict->values[i] * sign > 0 ? nearness->values[i] : 0;
        sum += (double)(rise->values[i] * sign * weight);
        total += (double)weight;
    }
    const float face_rise = sign * (float)fmax(sum / fmax(total, 1e-6), 1e-6);
    for (size_t i = 0; i < tex_plane_count(rise); i++)
        rise->values[i] = (other_rise - rise->values[i] / face_rise) / (other_rise - same_rise);
}

tex_status tex_widen_by_relief(tex_plane *verdict, const tex_plane *heights, float sign,
                               tex_filtering filtering, tex_error *error) {
    const float core = core_level(verdict, sign);
    tex_plane cores;
    TEX_TRY(tex_plane_create(&cores, verdict->width, verdict->height, error));
    for (size_t i = 0; i < tex_plane_count(verdict); i++)
        cores.values[i] = verdict->values[i] * sign < core;
    tex_plane sameness = {0};
    tex_status status = measure_rise(&sameness, &cores, heights, filtering, error);
    if (status == TEX_OK) {
        rise_to_sameness(&sameness, &cores, verdict, sign);
        status = flood(verdict, &sameness, sign, core, filtering, error);
    }
    tex_plane_free(&sameness);
    tex_plane_free(&cores);
    return status;
}

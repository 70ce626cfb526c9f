/* Deciding from heights which pixels are faces. Thin joints are valleys that lie below their
 * surroundings. Wider ones are flooded from those: whatever adjoins them and is as low is joint
 * too.
 *
 * `sameness` is 1 or more for a pixel as low as the lines, and 0 or less for one that is not.
 * `sign` turns a field so that the lines are negative. */
#include "maps/joints/relief.h"
#include "pixel/blur.h"

#include <math.h>

static const struct {
    float valley_weight, level_weight;
    float level_units, floor_units; /* the sigmas of the surroundings, and of the joints' floor */
    float same_rise, other_rise;    /* above that floor, as shares of the faces' height */
    float mean_floor_weight;        /* far from any line, the floor fades to the mean of them all */
    float least_joint_area, least_face_area; /* in square units; a joint's width squared is 16 */
    float speck_margin; /* takes in a speck's grey rim, and spares a faint joint's pieces */
} tuning = {0.4F, 1.4F, 6, 8, 0.2F, 0.4F, 1e-3F, 120, 12, 0.2F};

/* From one pixel that is sampled to the next: odd, so that they do not keep to a few columns. */
static size_t sample_step(const tex_plane *plane) {
    enum { MOST_SAMPLES = 1 << 16 };
    return tex_plane_count(plane) / MOST_SAMPLES | 1;
}

/* The lines' mean value. What lies below it is their core, unmixed with the banks. */
static float core_level(const tex_plane *faces, float sign) {
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < tex_plane_count(faces); i += sample_step(faces)) {
        const float value = faces->values[i] * sign;
        sum += (double)TEX_MIN(value, 0);
        count += value < 0;
    }
    return count ? (float)(sum / (double)count) : -1;
}

typedef enum level { HIGHER, DOUBTFUL, AS_LOW } level;

static level level_at(const tex_plane *sameness, uint32_t x, uint32_t y, tex_edge edge) {
    const float *row = tex_plane_row(sameness, tex_edge_index(y, sameness->height, edge));
    const float value = row[tex_edge_index(x, sameness->width, edge)];
    return value >= 1 ? AS_LOW : value > 0 ? DOUBTFUL : HIGHER;
}

/* Where faces shade into the joints, as old stone and dented plates do, only shape parts them.
 * Every outline passes through doubt, so only areas as wide as half a joint are counted. */
static bool parts_cleanly(const tex_plane *faces, const tex_plane *sameness, float sign,
                          tex_filtering filtering) {
    const uint32_t reach = (uint32_t)ceilf(2 * filtering.unit);
    size_t areas[AS_LOW + 1] = {0};
    for (size_t i = 0; i < tex_plane_count(faces); i += sample_step(faces)) {
        const uint32_t x = (uint32_t)(i % faces->width);
        const uint32_t y = (uint32_t)(i / faces->width);
        const level own = level_at(sameness, x, y, filtering.edge);
        areas[own] += faces->values[i] * sign > 0 &&
                      own == level_at(sameness, x + reach, y, filtering.edge) &&
                      own == level_at(sameness, x, y + reach, filtering.edge);
    }
    return 3 * areas[DOUBTFUL] <= TEX_MIN(areas[AS_LOW], areas[HIGHER]);
}

static tex_status flood(tex_plane *faces, const tex_plane *sameness, float sign, float core,
                        tex_filtering filtering, tex_error *error) {
    if (!parts_cleanly(faces, sameness, sign, filtering))
        return TEX_OK;
    tex_regions regions;
    TEX_TRY(tex_regions_begin(&regions, sameness, 1, 0, filtering.edge, error));
    while (tex_regions_next(&regions)) {
        const tex_point *members = regions.members;
        bool adjoins = false;
        for (size_t i = 0; i < regions.count && !adjoins; i++)
            adjoins = tex_plane_row(faces, members[i].y)[members[i].x] * sign < core;
        for (size_t i = 0; i < regions.count && adjoins; i++) {
            float *value = &tex_plane_row(faces, members[i].y)[members[i].x];
            const float share = tex_plane_row(sameness, members[i].y)[members[i].x];
            *value -= sign * TEX_MAX(*value * sign - core, 0) * TEX_MIN(share, 1);
        }
    }
    tex_regions_end(&regions);
    return TEX_OK;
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
    TEX_TRY(tex_blur(rise, tuning.floor_units * filtering.unit, filtering.edge, filtering.context,
                     error));
    TEX_TRY(tex_blur(cores, tuning.floor_units * filtering.unit, filtering.edge, filtering.context,
                     error));
    const float mean = (float)(sum / fmax(count, 1));
    for (size_t i = 0; i < tex_plane_count(rise); i++)
        rise->values[i] = heights->values[i] - (rise->values[i] + mean * tuning.mean_floor_weight) /
                                                   (cores->values[i] + tuning.mean_floor_weight);
    return TEX_OK;
}

/* Faces count by how near they are to the lines, since those far off may be wide joints. */
static void rise_to_sameness(tex_plane *rise, const tex_plane *nearness, const tex_plane *faces,
                             float sign) {
    double sum = 0;
    double total = 0;
    for (size_t i = 0; i < tex_plane_count(rise); i += sample_step(rise)) {
        const float weight = faces->values[i] * sign > 0 ? nearness->values[i] : 0;
        sum += (double)(rise->values[i] * sign * weight);
        total += (double)weight;
    }
    const float face_rise = sign * (float)fmax(sum / fmax(total, 1e-6), 1e-6);
    for (size_t i = 0; i < tex_plane_count(rise); i++)
        rise->values[i] = (tuning.other_rise - rise->values[i] / face_rise) /
                          (tuning.other_rise - tuning.same_rise);
}

static tex_status widen_joints(tex_plane *faces, const tex_plane *heights, float sign,
                               tex_filtering filtering, tex_error *error) {
    const float core = core_level(faces, sign);
    tex_plane cores;
    TEX_TRY(tex_plane_create(&cores, faces->width, faces->height, error));
    for (size_t i = 0; i < tex_plane_count(faces); i++)
        cores.values[i] = faces->values[i] * sign < core;
    tex_plane sameness = {0};
    tex_status status = measure_rise(&sameness, &cores, heights, filtering, error);
    if (status == TEX_OK) {
        rise_to_sameness(&sameness, &cores, faces, sign);
        status = flood(faces, &sameness, sign, core, filtering, error);
    }
    tex_plane_free(&sameness);
    tex_plane_free(&cores);
    return status;
}

/* Moves regions on the `sign` side of 0 to the other, unless they cover `least_area` square units.
 */
static tex_status flip_specks(tex_plane *faces, float sign, float least_area,
                              tex_filtering filtering, tex_error *error) {
    const float least_count = least_area * filtering.unit * filtering.unit;
    tex_regions regions;
    TEX_TRY(tex_regions_begin(&regions, faces, sign, -tuning.speck_margin, filtering.edge, error));
    while (tex_regions_next(&regions)) {
        for (size_t i = 0; (float)regions.count < least_count && i < regions.count; i++)
            tex_plane_row(faces, regions.members[i].y)[regions.members[i].x] = -sign / 3;
    }
    tex_regions_end(&regions);
    return TEX_OK;
}

tex_status tex_classify_heights(tex_plane *faces, const tex_plane *heights, float sign,
                                tex_filtering filtering, tex_error *error) {
    TEX_TRY(tex_plane_create(faces, heights->width, heights->height, error));
    tex_plane terms[2] = {0};
    tex_status status = tex_valley_depth(&terms[0], heights, sign, filtering, error);
    if (status == TEX_OK)
        status = tex_blurred_copy(&terms[1], heights, -1, tuning.level_units, filtering, error);
    if (status == TEX_OK) {
        for (size_t i = 0; i < tex_plane_count(heights); i++)
            terms[1].values[i] += heights->values[i];
        tex_add_standardized(faces, &terms[0], -sign * tuning.valley_weight);
        tex_add_standardized(faces, &terms[1], tuning.level_weight);
    }
    tex_planes_free(terms, TEX_COUNT_OF(terms));
    TEX_TRY(status);
    return widen_joints(faces, heights, sign, filtering, error);
}

tex_status tex_remove_specks(tex_plane *faces, tex_filtering filtering, tex_error *error) {
    TEX_TRY(flip_specks(faces, -1, tuning.least_joint_area, filtering, error));
    return flip_specks(faces, 1, tuning.least_face_area, filtering, error);
}

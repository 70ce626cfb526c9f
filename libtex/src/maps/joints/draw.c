/* From a small, soft verdict to a crisp mask at full size, by the fast guided filter (He and Sun,
 * 2015): near each outline the mask is a linear function of the guide, fitted at the small size. */
#include "core/parallel.h"
#include "maps/joints/regions.h"
#include "maps/joints/steps.h"
#include "pixel/blur.h"

#include <math.h>
#include <stdlib.h>

/* In square units. A joint's own width, squared, is 16. */
enum { LEAST_JOINT_AREA = 120, LEAST_FACE_AREA = 12 };

static const float steepness = 3.5F;
static const float doubt_share = 0.125F;

typedef struct drawing {
    tex_plane *guide;
    const tex_plane *verdict;
    tex_edge edge;
    tex_plane gain, offset; /* of the linear function */
    tex_plane mean, square; /* of the guide */
    tex_between *columns;
} drawing;

/* Gives regions on the `sign` side of a half the other value, unless they cover `least_area`. */
static tex_status remove_specks(tex_plane *labels, float sign, float least_area, tex_edge edge,
                                tex_error *error) {
    tex_regions regions;
    TEX_TRY(tex_regions_begin(&regions, labels, sign, sign / 2, edge, error));
    while (tex_regions_next(&regions)) {
        for (size_t i = 0; (float)regions.count < least_area && i < regions.count; i++)
            tex_plane_row(labels, regions.members[i].y)[regions.members[i].x] = sign < 0;
    }
    tex_regions_end(&regions);
    return TEX_OK;
}

static tex_status label_faces(tex_plane *labels, const tex_plane *verdict, tex_filtering filtering,
                              tex_error *error) {
    TEX_TRY(tex_plane_create(labels, verdict->width, verdict->height, error));
    for (size_t i = 0; i < tex_plane_count(verdict); i++)
        labels->values[i] = tex_clampf(0.5F + verdict->values[i] * 1.5F, 0, 1);
    const float unit_area = filtering.unit * filtering.unit;
    TEX_TRY(remove_specks(labels, -1, LEAST_JOINT_AREA * unit_area, filtering.edge, error));
    return remove_specks(labels, 1, LEAST_FACE_AREA * unit_area, filtering.edge, error);
}

static tex_status blur_each(tex_plane *const *planes, size_t count, float units,
                            tex_filtering filtering, tex_error *error) {
    for (size_t i = 0; i < count; i++)
        TEX_TRY(
            tex_blur(planes[i], units * filtering.unit, filtering.edge, filtering.context, error));
    return TEX_OK;
}

static tex_status fit_to_guide(drawing *d, tex_filtering filtering, tex_error *error) {
    const uint32_t width = d->verdict->width;
    const uint32_t height = d->verdict->height;
    const size_t count = tex_plane_count(d->verdict);
    TEX_TRY(label_faces(&d->offset, d->verdict, filtering, error));
    TEX_TRY(tex_resample(&d->mean, d->guide, width, height, filtering, error));
    TEX_TRY(tex_plane_create(&d->square, width, height, error));
    TEX_TRY(tex_plane_create(&d->gain, width, height, error));
    for (size_t i = 0; i < count; i++) {
        d->square.values[i] = d->mean.values[i] * d->mean.values[i];
        d->gain.values[i] = d->mean.values[i] * d->offset.values[i];
    }
    tex_plane *const planes[] = {&d->gain, &d->offset, &d->mean, &d->square};
    TEX_TRY(blur_each(planes, 4, 2, filtering, error));
    for (size_t i = 0; i < count; i++) {
        const float mean = d->mean.values[i];
        const float variance = fmaxf(d->square.values[i] - mean * mean, 0);
        const float covariance = d->gain.values[i] - mean * d->offset.values[i];
        d->gain.values[i] = covariance / (variance + 0.01F);
        d->offset.values[i] -= d->gain.values[i] * mean;
    }
    return blur_each(planes, 2, 0.7F, filtering, error);
}

static tex_status draw_row(void *state, size_t y, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const drawing *d = state;
    const tex_between rows =
        tex_between_under((uint32_t)y, d->guide->height, d->verdict->height, d->edge);
    float *row = tex_plane_row(d->guide, (uint32_t)y);
    for (uint32_t x = 0; x < d->guide->width; x++) {
        const tex_between columns = d->columns[x];
        const float fitted = tex_interpolate(&d->gain, columns, rows) * row[x] +
                             tex_interpolate(&d->offset, columns, rows);
        const float crisp = tex_smoothstepf(0.5F + (fitted - 0.5F) * steepness);
        /* A little of the doubt is kept, so that the surest faces shine most. */
        const float soft =
            tex_clampf(0.5F + tex_interpolate(d->verdict, columns, rows) * 0.8F, 0, 1);
        row[x] = crisp + (soft - crisp) * doubt_share;
    }
    return TEX_OK;
}

tex_status tex_draw_faces(tex_plane *guide, const tex_plane *verdict, tex_filtering filtering,
                          tex_error *error) {
    /* Grain far finer than a joint would only fray the outlines. */
    const float enlargement = (float)guide->width / (float)verdict->width;
    TEX_TRY(tex_blur(guide, filtering.unit * enlargement * 0.12F, filtering.edge, filtering.context,
                     error));
    drawing d = {.guide = guide, .verdict = verdict, .edge = filtering.edge};
    d.columns = malloc(guide->width * sizeof *d.columns);
    if (!d.columns)
        return TEX_FAIL_MEMORY(error);
    for (uint32_t x = 0; x < guide->width; x++)
        d.columns[x] = tex_between_under(x, guide->width, verdict->width, filtering.edge);
    tex_status status = fit_to_guide(&d, filtering, error);
    if (status == TEX_OK)
        status = tex_parallel_for(filtering.context, guide->height, draw_row, &d, error);
    tex_plane used[] = {d.gain, d.offset, d.mean, d.square};
    tex_planes_free(used, TEX_COUNT_OF(used));
    free(d.columns);
    return status;
}

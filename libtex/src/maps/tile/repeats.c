/* Takes the two periods, and the place for them, that match best and leave room for an overlap. */
#include "maps/tile/periods.h"

#include <math.h>

static const struct {
    double cramped_cost;                /* for having no overlap at all */
    double least_overlap, most_overlap; /* shares of a period */
} tuning = {0.35, 0.015, 0.6};

/* A pair of periods, and a rectangle along them that must lie within the picture. */
typedef struct cell {
    const tex_period *across, *down;
    tex_homography basis;
    double periods[2], sides[2];
    tex_point centre;
    tex_point normals[4]; /* of the picture's sides, outward */
    double limits[4];
    double score;
} cell;

static double dot(tex_point a, tex_point b) {
    return a.x * b.x + a.y * b.y;
}

static cell cell_of(const tex_plan_view *view, const tex_period *across, const tex_period *down) {
    const tex_point u = across->shift, v = {down->shift.y, down->shift.x};
    const double width = hypot(u.x, u.y), height = hypot(v.x, v.y);
    cell made = {
        across, down,
        .basis = tex_affine((tex_point){u.x / width, u.y / width},
                            (tex_point){v.x / height, v.y / height}, (tex_point){0, 0}),
        .periods = {width, height},
        .sides = {width * (1 + tuning.least_overlap), height * (1 + tuning.least_overlap)}};
    tex_point outline[4];
    tex_outline_of_view(outline, view, made.basis);
    for (size_t i = 0; i < 4; i++) {
        const tex_point from = outline[i], to = outline[(i + 1) % 4];
        made.normals[i] = (tex_point){to.y - from.y, from.x - to.x};
        made.limits[i] = dot(made.normals[i], from);
    }
    return made;
}

/* How much longer a side can get about the same centre; negative if the rectangle does not fit. */
static double room(const cell *within, size_t axis) {
    double least = HUGE_VAL;
    for (size_t i = 0; i < 4; i++) {
        const tex_point normal = within->normals[i];
        const double gap = 2 * (within->limits[i] - dot(normal, within->centre)) -
                           fabs(normal.x) * within->sides[0] - fabs(normal.y) * within->sides[1];
        least = fmin(least, gap / (fabs(axis ? normal.y : normal.x) + 1e-6));
    }
    return least;
}

static double cramped_cost(const cell *tried, size_t axis, double overlap) {
    const double spare = room(tried, axis);
    if (spare < 0)
        return HUGE_VAL;
    const double lack =
        fmax(0, 1 - (1 - tried->periods[axis] / (tried->sides[axis] + spare)) / overlap);
    return tuning.cramped_cost * lack * lack;
}

static void try_places(cell *best, cell tried, const tex_periods axes[2],
                       const double overlaps[2]) {
    const tex_homography back = tex_invert(tried.basis);
    for (size_t x = 0; x < axes[0].places; x++) {
        for (size_t y = 0; y < axes[1].places; y++) {
            tried.score = (double)(tried.across->scores[x] + tried.down->scores[y]);
            if (tried.score <= best->score)
                continue;
            tried.centre =
                tex_project(&back, (tex_point){axes[0].first_place + (double)x * axes[0].spacing,
                                               axes[1].first_place + (double)y * axes[1].spacing});
            for (size_t axis = 0; axis < 2 && tried.score > best->score; axis++)
                tried.score -= cramped_cost(&tried, axis, overlaps[axis]);
            if (tried.score > best->score)
                *best = tried;
        }
    }
}

/* A little at a time, since in a tilted picture the two sides take each other's room. */
static void widen(cell *within) {
    enum { ROUNDS = 64 };
    for (size_t turn = 0; turn < 2 * ROUNDS; turn++) {
        const size_t axis = turn % 2;
        within->sides[axis] +=
            tex_clamp(room(within, axis), 0, within->periods[axis] * tuning.most_overlap / ROUNDS);
    }
}

tex_status tex_find_repeats(tex_repeats *repeats, const tex_plan_view *view, const tex_image *cues,
                            const double overlaps[2], const tex_context *context,
                            tex_error *error) {
    *repeats = (tex_repeats){0};
    tex_periods axes[2];
    for (size_t axis = 0; axis < 2; axis++)
        TEX_TRY(tex_find_periods(&axes[axis], view, cues, axis, overlaps[axis], context, error));
    cell best = {.score = -HUGE_VAL};
    for (size_t pair = 0; pair < axes[0].count * axes[1].count; pair++) {
        const tex_period *across = &axes[0].best[pair / axes[1].count];
        const tex_period *down = &axes[1].best[pair % axes[1].count];
        if ((double)(across->best_score + down->best_score) > best.score)
            try_places(&best, cell_of(view, across, down), axes, overlaps);
    }
    if (!best.across)
        return TEX_OK;
    widen(&best);
    const tex_homography box =
        tex_rectangle(best.centre.x - best.sides[0] / 2, best.centre.y - best.sides[1] / 2,
                      best.sides[0], best.sides[1]);
    *repeats = (tex_repeats){.frame = tex_compose(view->to_picture, tex_compose(best.basis, box)),
                             .sides = {best.sides[0], best.sides[1]},
                             .periods = {best.periods[0], best.periods[1]},
                             .match = fmax(best.across->match, best.down->match)};
    return TEX_OK;
}

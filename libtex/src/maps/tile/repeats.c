/* The lattice's vectors are the peaks of the pattern's autocorrelation. Of those near each axis,
 * take the pair that matches best, keeps most, and leaves room for an overlap. */
#include "maps/tile/lattice.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SIDE = 512, MOST_DRIFT = 40, PEAKS = 12 };

static const struct {
    double shortest, longest; /* a period, as a share of the view's side */
    double size_worth;        /* of keeping e times as much, against the best match */
    double faintest;          /* a best match below this is not counted in full */
    double chance;            /* the correlation that one line of overlap reaches by luck */
    double slope_cost;        /* at the end of the leeway */
    double cramped_cost;      /* for having no overlap at all */
    double least_overlap, most_overlap; /* shares of a period */
} tuning = {0.3, 0.97, 0.8, 0.4, 0.2, 0.12, 0.5, 0.015, 0.6};

/* The view's cues, turned so that the axis in question runs along the rows. */
typedef struct rows {
    tex_image cues;
    int32_t starts[MOST_SIDE], ends[MOST_SIDE]; /* of what the picture covers */
    double texel;
} rows;

typedef struct peak {
    tex_point period; /* along the axis, and off it */
    double match, score;
} peak;

static double dot(tex_point a, tex_point b) {
    return a.x * b.x + a.y * b.y;
}

static void outline_of(tex_point corners[4], const tex_plan_view *view, tex_homography basis) {
    const tex_homography back = tex_invert(tex_compose(view->to_picture, basis));
    for (size_t i = 0; i < 4; i++)
        corners[i] = tex_project(&back, (tex_point){i % 3 ? view->half.x : -view->half.x,
                                                    i < 2 ? -view->half.y : view->half.y});
}

/* Whatever runs the whole length of a row, such as a bed joint, matches at any period. */
static void cover_row(rows *all, const tex_warp *warp, uint32_t y) {
    const tex_shape shape = all->cues.shape;
    tex_cues *row = tex_cues_row(&all->cues, y), sum = {0};
    int32_t start = 0, end = 0;
    for (int32_t x = 0; x < (int32_t)shape.width; x++) {
        const tex_point at = tex_project(
            &warp->view, (tex_point){(x + 0.5) / shape.width, (y + 0.5) / shape.height});
        if (at.x < 0 || at.x > 1 || at.y < 0 || at.y > 1)
            continue;
        start = end ? start : x;
        end = x + 1;
        sum += row[x];
    }
    for (int32_t x = start; x < end; x++)
        row[x] -= sum / (float)(end - start);
    all->starts[y] = start;
    all->ends[y] = end;
}

static tex_status take_rows(rows *all, const tex_plan_view *view, const tex_image *cues, bool down,
                            const tex_context *context, tex_error *error) {
    const tex_point x_axis = {!down, down}, y_axis = {down, !down};
    const tex_homography basis = tex_affine(x_axis, y_axis, (tex_point){0, 0});
    tex_point corners[4], low = {0, 0}, high = {0, 0};
    outline_of(corners, view, basis);
    for (size_t i = 0; i < 4; i++) {
        low = (tex_point){fmin(low.x, corners[i].x), fmin(low.y, corners[i].y)};
        high = (tex_point){fmax(high.x, corners[i].x), fmax(high.y, corners[i].y)};
    }
    all->texel = 1.0 / TEX_MAX(cues->shape.width, cues->shape.height);
    const double width = tex_clamp(round((high.x - low.x) / all->texel), 1, MOST_SIDE);
    const double height = tex_clamp(round((high.y - low.y) / all->texel), 1, MOST_SIDE);
    const tex_homography box = tex_rectangle(low.x, low.y, width * all->texel, height * all->texel);
    const tex_warp warp = {
        .view = tex_compose(tex_rectangle(0.5, 0.5, 0.5 / view->half.x, 0.5 / view->half.y),
                            tex_compose(view->to_picture, tex_compose(basis, box)))};
    TEX_TRY(
        tex_warp_image(&all->cues, cues, &warp, (uint32_t)width, (uint32_t)height, context, error));
    for (uint32_t y = 0; y < all->cues.shape.height; y++)
        cover_row(all, &warp, y);
    return TEX_OK;
}

/* Less what so small an overlap could reach by luck. */
static float correlation_at(const rows *all, int32_t along, int32_t off, int32_t stride) {
    const int32_t height = (int32_t)all->cues.shape.height;
    tex_cues product = {0}, squares = {0};
    int32_t count = 0;
    for (int32_t y = TEX_MAX(0, -off); y < TEX_MIN(height, height - off); y += stride) {
        const tex_cues *a = tex_cues_row(&all->cues, (uint32_t)y);
        const tex_cues *b = tex_cues_row(&all->cues, (uint32_t)(y + off));
        const int32_t end = TEX_MIN(all->ends[y], all->ends[y + off] - along);
        for (int32_t x = TEX_MAX(all->starts[y], all->starts[y + off] - along); x < end; x++) {
            product += a[x] * b[x + along];
            squares += a[x] * a[x] + b[x + along] * b[x + along];
            count += stride;
        }
    }
    return 2 * tex_cues_sum(product) / (tex_cues_sum(squares) + 1e-6F) -
           (float)(tuning.chance * sqrt(height / (count + 1.0)));
}

static double vertex(float before, float at, float after) {
    const float curve = 2 * at - before - after;
    return curve > 0 ? tex_clamp((double)((after - before) / (2 * curve)), -0.5, 0.5) : 0;
}

static void keep_peak(peak peaks[PEAKS], peak found) {
    size_t place = PEAKS;
    for (; place > 0 && peaks[place - 1].score < found.score; place--) {
        if (place < PEAKS)
            peaks[place] = peaks[place - 1];
    }
    if (place < PEAKS)
        peaks[place] = found;
}

typedef float correlations[MOST_SIDE][2 * MOST_DRIFT + 1];

static void find_peaks(peak peaks[PEAKS], correlations table, const rows *all, double leeway,
                       double overlap) {
    const size_t middle = all->cues.shape.height / 2;
    const double side = all->ends[middle] - all->starts[middle];
    const int32_t first = (int32_t)(side * tuning.shortest) + 1;
    const int32_t last = (int32_t)(side * tuning.longest) - 1;
    double best = tuning.faintest;
    for (int32_t x = first - 1; x <= last + 1; x++) {
        const int32_t drift = leeway > 0 ? TEX_MIN((int32_t)(x * leeway) + 2, MOST_DRIFT) : 0;
        for (int32_t y = -drift; y <= drift; y++) {
            table[x][MOST_DRIFT + y] = correlation_at(all, x, y, drift ? 2 : 1);
            best = fmax(best, (double)table[x][MOST_DRIFT + y]);
        }
    }
    /* Where nothing marks a place along the axis, as along planks, any period will do. */
    const double wanted = side * (1 - overlap);
    keep_peak(peaks, (peak){{wanted * all->texel, 0}, 0, 0});
    for (int32_t x = first; x <= last; x++) {
        const int32_t drift = TEX_MIN((int32_t)(x * leeway), MOST_DRIFT - 1);
        for (int32_t y = -drift; y <= drift; y++) {
            const float *before = &table[x - 1][MOST_DRIFT + y], *at = &table[x][MOST_DRIFT + y];
            const float *after = &table[x + 1][MOST_DRIFT + y];
            if (*at <= 0 || *at < *before || *at <= *after ||
                (leeway > 0 && (*at < at[-1] || *at < at[1])))
                continue;
            const tex_point period = {x + vertex(*before, *at, *after),
                                      leeway > 0 ? y + vertex(at[-1], *at, at[1]) : 0};
            const double slope = leeway > 0 ? y / (x * leeway) : 0;
            keep_peak(peaks, (peak){{period.x * all->texel, period.y * all->texel},
                                    (double)*at,
                                    (double)*at / best - tuning.slope_cost * fabs(slope) -
                                        tuning.size_worth * fabs(log(x / wanted))});
        }
    }
}

/* Whether an upright rectangle fits within the outline, and where. Its centre must lie behind each
 * side moved inward, and so is taken as the mean of the corners that those sides leave. */
static bool fits(tex_point *centre, const tex_point outline[4], const double sides[2]) {
    tex_point normals[4], sum = {0, 0};
    double limits[4], corners = 0;
    for (size_t i = 0; i < 4; i++) {
        const tex_point from = outline[i], to = outline[(i + 1) % 4];
        normals[i] = (tex_point){to.y - from.y, from.x - to.x};
        limits[i] = dot(normals[i], from) -
                    (fabs(normals[i].x) * sides[0] + fabs(normals[i].y) * sides[1]) / 2;
    }
    for (size_t pair = 0; pair < 16; pair++) {
        const size_t i = pair / 4, j = pair % 4;
        const double area = normals[i].x * normals[j].y - normals[i].y * normals[j].x;
        if (area < 1e-9)
            continue;
        const tex_point at = {(limits[i] * normals[j].y - limits[j] * normals[i].y) / area,
                              (normals[i].x * limits[j] - normals[j].x * limits[i]) / area};
        bool within = true;
        for (size_t k = 0; k < 4; k++)
            within = within && dot(normals[k], at) <= limits[k] + 1e-9;
        sum = within ? (tex_point){sum.x + at.x, sum.y + at.y} : sum;
        corners += within;
    }
    if (corners > 0)
        *centre = (tex_point){sum.x / corners, sum.y / corners};
    return corners > 0;
}

/* Widens by as much of `growth` as fits. */
static void grow(double sides[2], tex_point *centre, const tex_point outline[4], tex_point growth) {
    for (size_t i = 0; i < 12; i++) {
        growth = (tex_point){growth.x / 2, growth.y / 2};
        const double wider[2] = {sides[0] + growth.x, sides[1] + growth.y};
        if (fits(centre, outline, wider)) {
            sides[0] = wider[0];
            sides[1] = wider[1];
        }
    }
}

/* Returns the pair's score. */
static double frame_pair(tex_repeats *repeats, const tex_plan_view *view, const peak *across,
                         const peak *down, const double overlaps[2]) {
    const tex_point u = across->period, v = {down->period.y, down->period.x};
    const tex_point periods = {hypot(u.x, u.y), hypot(v.x, v.y)};
    const tex_homography basis =
        tex_affine((tex_point){u.x / periods.x, u.y / periods.x},
                   (tex_point){v.x / periods.y, v.y / periods.y}, (tex_point){0, 0});
    *repeats =
        (tex_repeats){.periods = {periods.x, periods.y}, .match = fmax(across->match, down->match)};
    double *sides = repeats->sides;
    for (size_t i = 0; i < 2; i++)
        sides[i] = repeats->periods[i] * (1 + tuning.least_overlap);
    tex_point outline[4], centre;
    outline_of(outline, view, basis);
    if (!fits(&centre, outline, sides))
        return -HUGE_VAL;
    const double most = tuning.most_overlap;
    grow(sides, &centre, outline, (tex_point){periods.x * most / 4, periods.y * most / 4});
    grow(sides, &centre, outline, (tex_point){periods.x * (1 + most) - sides[0], 0});
    grow(sides, &centre, outline, (tex_point){0, periods.y * (1 + most) - sides[1]});
    const tex_homography box =
        tex_rectangle(centre.x - sides[0] / 2, centre.y - sides[1] / 2, sides[0], sides[1]);
    repeats->frame = tex_compose(view->to_picture, tex_compose(basis, box));
    double score = across->score + down->score;
    for (size_t i = 0; i < 2; i++) {
        const double lack = fmax(0, 1 - (1 - repeats->periods[i] / sides[i]) / overlaps[i]);
        score -= tuning.cramped_cost * lack * lack;
    }
    return score;
}

tex_status tex_find_repeats(tex_repeats *repeats, const tex_plan_view *view, const tex_image *cues,
                            const double overlaps[2], const tex_context *context,
                            tex_error *error) {
    peak peaks[2][PEAKS];
    for (size_t axis = 0; axis < 2; axis++) {
        for (size_t i = 0; i < PEAKS; i++)
            peaks[axis][i] = (peak){.score = -HUGE_VAL};
        rows all = {0};
        TEX_TRY(take_rows(&all, view, cues, axis, context, error));
        correlations *table = calloc(1, sizeof *table);
        const tex_status status = table ? TEX_OK : TEX_FAIL_MEMORY(error);
        if (table)
            find_peaks(peaks[axis], *table, &all, view->leeway[axis], overlaps[axis]);
        free(table);
        tex_image_free(&all.cues);
        TEX_TRY(status);
    }
    *repeats = (tex_repeats){0};
    double best = -HUGE_VAL;
    for (size_t pair = 0; pair < PEAKS * PEAKS; pair++) {
        const peak *across = &peaks[0][pair / PEAKS], *down = &peaks[1][pair % PEAKS];
        if (across->score + down->score <= best)
            continue;
        tex_repeats framed;
        const double score = frame_pair(&framed, view, across, down, overlaps);
        if (score > best) {
            best = score;
            *repeats = framed;
        }
    }
    return TEX_OK;
}

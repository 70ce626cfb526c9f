/* A lattice's vectors are the peaks of the pattern's autocorrelation. Courses of uneven height have
 * no lattice, but any two of their joints match, so each period is also scored at each place. */
#include "maps/tile/periods.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_DRIFT = 40 };

static const struct {
    double shortest, longest; /* a period, as a share of the view's side */
    double size_worth;        /* of keeping e times as much, against the best match */
    double chance;            /* the correlation that one line of overlap reaches by luck */
    double slope_cost;        /* in correlation, at the end of the leeway */
    double near;              /* to a cut, as a share of the picture */
    float blank;    /* in average energies: how much the whole overlap counts at each place */
    float faintest; /* a best match below this is not counted in full */
} tuning = {0.3, 0.97, 1, 0.2, 0.12, 0.05, 0.6F, 0.35F};

/* The view's cues, turned so that the axis in question runs along the rows. */
typedef struct rows {
    tex_image cues;
    int32_t starts[TEX_MOST_PLACES], ends[TEX_MOST_PLACES]; /* of what the picture covers */
    double left, texel;                                     /* in the view */
    float energy;                                           /* the squares of an average column */
} rows;

typedef struct search {
    rows all;
    tex_period tried[TEX_MOST_PLACES]; /* by their length; their shifts are in texels */
} search;

void tex_outline_of_view(tex_point corners[4], const tex_plan_view *view, tex_homography basis) {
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
    for (int32_t x = start; x < end; x++) {
        row[x] -= sum / (float)(end - start);
        all->energy += tex_cues_sum(row[x] * row[x]) / (float)shape.width;
    }
    all->starts[y] = start;
    all->ends[y] = end;
}

static tex_status take_rows(rows *all, const tex_plan_view *view, const tex_image *cues, bool down,
                            const tex_context *context, tex_error *error) {
    const tex_point x_axis = {!down, down}, y_axis = {down, !down};
    const tex_homography basis = tex_affine(x_axis, y_axis, (tex_point){0, 0});
    tex_point corners[4], low = {0, 0}, high = {0, 0};
    tex_outline_of_view(corners, view, basis);
    for (size_t i = 0; i < 4; i++) {
        low = (tex_point){fmin(low.x, corners[i].x), fmin(low.y, corners[i].y)};
        high = (tex_point){fmax(high.x, corners[i].x), fmax(high.y, corners[i].y)};
    }
    all->texel = 1.0 / TEX_MAX(cues->shape.width, cues->shape.height);
    all->left = low.x;
    const double width = tex_clamp(round((high.x - low.x) / all->texel), 1, TEX_MOST_PLACES);
    const double height = tex_clamp(round((high.y - low.y) / all->texel), 1, TEX_MOST_PLACES);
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

/* The correlation near each place. Where both sides are blank, it tends to the whole overlap's. */
static void score_places(tex_period *period, const rows *all, int32_t along, int32_t off) {
    const int32_t width = (int32_t)all->cues.shape.width, height = (int32_t)all->cues.shape.height;
    float products[TEX_MOST_PLACES] = {0}, squares[TEX_MOST_PLACES] = {0};
    for (int32_t y = TEX_MAX(0, -off); y < TEX_MIN(height, height - off); y++) {
        const tex_cues *a = tex_cues_row(&all->cues, (uint32_t)y);
        const tex_cues *b = tex_cues_row(&all->cues, (uint32_t)(y + off));
        const int32_t end = TEX_MIN(all->ends[y], all->ends[y + off] - along);
        for (int32_t x = TEX_MAX(all->starts[y], all->starts[y + off] - along); x < end; x++) {
            products[x + along / 2] += tex_cues_sum(a[x] * b[x + along]);
            squares[x + along / 2] += tex_cues_sum(a[x] * a[x] + b[x + along] * b[x + along]);
        }
    }
    const int32_t reach = (int32_t)ceil(tuning.near / all->texel);
    const float blank = 2 * tuning.blank * all->energy * (float)(reach * reach) + 1e-6F;
    period->best_score = -1;
    for (int32_t x = 0; x < width; x++) {
        float product = (float)period->match * blank / 2, square = blank;
        for (int32_t at = TEX_MAX(x - reach, 0); at < TEX_MIN(x + reach, width); at++) {
            product += products[at] * (float)(reach - abs(at - x));
            square += squares[at] * (float)(reach - abs(at - x));
        }
        period->scores[x] = 2 * product / square;
        if (squares[x] > 0)
            period->best_score = fmaxf(period->best_score, period->scores[x]);
    }
}

static void try_period(tex_period *period, const rows *all, int32_t along, double leeway) {
    const int32_t drift = TEX_MIN((int32_t)(along * leeway), MOST_DRIFT - 1);
    float matches[2 * MOST_DRIFT + 1] = {0};
    float *const at = matches + MOST_DRIFT;
    for (int32_t y = -drift - (drift > 0); y <= drift + (drift > 0); y++)
        at[y] = correlation_at(all, along, y, drift ? 2 : 1);
    const double cost = tuning.slope_cost / TEX_MAX(drift, 1);
    int32_t off = 0;
    for (int32_t y = -drift; y <= drift; y++)
        off = (double)(at[y] - at[off]) > cost * (abs(y) - abs(off)) ? y : off;
    period->shift = (tex_point){along, off + vertex(at[off - 1], at[off], at[off + 1])};
    period->match = (double)at[off];
    score_places(period, all, along, off);
}

static void keep_period(tex_periods *periods, const tex_period *found) {
    size_t rank = periods->count;
    for (; rank > 0 && periods->best[rank - 1].best_score < found->best_score; rank--) {
        if (rank < TEX_MOST_PERIODS)
            periods->best[rank] = periods->best[rank - 1];
    }
    if (rank < TEX_MOST_PERIODS)
        periods->best[rank] = *found;
    periods->count = TEX_MIN(periods->count + 1, TEX_MOST_PERIODS);
}

static void find_peaks(tex_periods *periods, search *work, double leeway, double overlap) {
    const rows *all = &work->all;
    periods->places = all->cues.shape.width;
    periods->first_place = all->left + all->texel / 2;
    periods->spacing = all->texel;
    const size_t middle = all->cues.shape.height / 2;
    const double side = all->ends[middle] - all->starts[middle], wanted = side * (1 - overlap);
    const int32_t first = (int32_t)(side * tuning.shortest) + 1;
    const int32_t last = (int32_t)(side * tuning.longest) - 1;
    float best = tuning.faintest;
    for (int32_t x = first - 1; x <= last + 1; x++) {
        try_period(&work->tried[x], all, x, leeway);
        best = fmaxf(best, work->tried[x].best_score);
    }
    for (int32_t x = first; x <= last; x++) {
        tex_period found = work->tried[x];
        const float before = work->tried[x - 1].best_score, after = work->tried[x + 1].best_score;
        /* Along planks there may be no peak, and any period will do. A shorter one leaves more room
         * for the other axis. */
        if (found.best_score >= before && found.best_score > after)
            found.shift.x += vertex(before, found.best_score, after);
        else if (x != lround(wanted) && x != lround(wanted * (1 - overlap)))
            continue;
        found.shift = (tex_point){found.shift.x * all->texel, found.shift.y * all->texel};
        const float cost = (float)(tuning.size_worth * pow(fabs(log(x / wanted)), 1.5));
        for (size_t place = 0; place < periods->places; place++)
            found.scores[place] = found.scores[place] / best - cost;
        found.best_score = found.best_score / best - cost;
        keep_period(periods, &found);
    }
}

tex_status tex_find_periods(tex_periods *periods, const tex_plan_view *view, const tex_image *cues,
                            bool down, double overlap, const tex_context *context,
                            tex_error *error) {
    periods->count = 0;
    search *work = calloc(1, sizeof *work);
    if (!work)
        return TEX_FAIL_MEMORY(error);
    const tex_status status = take_rows(&work->all, view, cues, down, context, error);
    if (status == TEX_OK)
        find_peaks(periods, work, view->leeway[down], overlap);
    tex_image_free(&work->all.cues);
    free(work);
    return status;
}

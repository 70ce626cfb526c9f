/* Courses waver and lenses distort, so one period does not suit a whole seam. Each stretch of it
 * gets a small shift of its own, by Viterbi's algorithm, so that neighbours nearly agree. */
#include "maps/tile/lattice.h"

#include <math.h>
#include <stdlib.h>

enum { REACH = 7, SPAN = 2 * REACH + 1, SHIFTS = SPAN * SPAN, KNOTS = TEX_BEND_KNOTS };
/* A seam that closes on itself is followed for half a turn more at each end. */
enum { MOST_STEPS = 2 * KNOTS };

/* In correlation, for a square texel. */
static const struct {
    float change_cost; /* between neighbours, one knot for every 16 texels */
    float shift_cost;
} tuning = {0.03F, 0.0006F};

typedef struct matching {
    float matches[KNOTS][SHIFTS];
    float totals[MOST_STEPS][SHIFTS];
    float change_cost;
} matching;

static int32_t across_of(size_t shift) {
    return (int32_t)(shift % SPAN) - REACH;
}

static int32_t down_of(size_t shift) {
    return (int32_t)(shift / SPAN) - REACH;
}

/* Of the texels from (left, top) up to (right, bottom) with those (dx, dy) further on. */
static float correlation(const tex_image *cues, const int32_t box[4], int32_t dx, int32_t dy) {
    const int32_t right = TEX_MIN(box[2], (int32_t)cues->shape.width - dx);
    const int32_t bottom = TEX_MIN(box[3], (int32_t)cues->shape.height - dy);
    tex_cues product = {0}, squares = {0};
    for (int32_t y = TEX_MAX(box[1], -dy); y < bottom; y++) {
        const tex_cues *a = tex_cues_row(cues, (uint32_t)y);
        const tex_cues *b = tex_cues_row(cues, (uint32_t)(y + dy));
        for (int32_t x = TEX_MAX(box[0], -dx) + y % 2; x < right; x += 2) {
            product += a[x] * b[x + dx];
            squares += a[x] * a[x] + b[x + dx] * b[x + dx];
        }
    }
    /* A stretch that is blank, or mostly outside the picture, has little say. */
    const float area = (float)((box[2] - box[0]) * (box[3] - box[1]));
    return 2 * tex_cues_sum(product) / (tex_cues_sum(squares) / 2 + area + 1);
}

static float moved(const matching *work, const float *totals, size_t from, size_t to) {
    const int32_t dx = across_of(from) - across_of(to), dy = down_of(from) - down_of(to);
    return totals[from] - work->change_cost * (float)(dx * dx + dy * dy);
}

static size_t best_before(const matching *work, const float *totals, size_t to) {
    size_t best = to;
    float most = totals[to];
    for (int32_t y = TEX_MAX(down_of(to) - 2, -REACH); y <= TEX_MIN(down_of(to) + 2, REACH); y++) {
        for (int32_t x = TEX_MAX(across_of(to) - 2, -REACH); x <= TEX_MIN(across_of(to) + 2, REACH);
             x++) {
            const size_t from = (size_t)(y + REACH) * SPAN + (size_t)(x + REACH);
            const float total = moved(work, totals, from, to);
            best = total > most ? from : best;
            most = TEX_MAX(total, most);
        }
    }
    return best;
}

static void choose_shifts(size_t chosen[KNOTS], matching *work, size_t lead) {
    const size_t steps = KNOTS + 2 * lead;
    size_t best = SHIFTS / 2;
    for (size_t step = 0; step < steps; step++) {
        float *totals = work->totals[step];
        for (size_t to = 0; to < SHIFTS; to++) {
            const int32_t size = across_of(to) * across_of(to) + down_of(to) * down_of(to);
            totals[to] = work->matches[(step + lead) % KNOTS][to] - tuning.shift_cost * (float)size;
            if (step > 0) {
                const float *before = work->totals[step - 1];
                totals[to] += moved(work, before, best_before(work, before, to), to);
            }
        }
    }
    for (size_t to = 0; to < SHIFTS; to++)
        best = work->totals[steps - 1][to] > work->totals[steps - 1][best] ? to : best;
    for (size_t step = steps; step-- > lead;) {
        if (step < lead + KNOTS)
            chosen[(step + lead) % KNOTS] = best;
        if (step > 0)
            best = best_before(work, work->totals[step - 1], best);
    }
}

static double vertex(const float *at, size_t step, int32_t shift) {
    if (abs(shift) == REACH)
        return shift;
    const float before = *(at - step), curve = 2 * *at - before - at[step];
    return shift + tex_clamp((double)((at[step] - before) / (2 * fmaxf(curve, 0.05F))), -0.5, 0.5);
}

tex_status tex_find_bend(tex_bend *bend, double *gain, const tex_image *cues,
                         const uint32_t periods[2], bool down, tex_error *error) {
    matching *work = malloc(sizeof *work);
    if (!work)
        return TEX_FAIL_MEMORY(error);
    const uint32_t sides[2] = {cues->shape.width, cues->shape.height};
    /* The second seam runs round a picture that already tiles across. */
    const int32_t length = (int32_t)(down ? periods[0] : sides[1]), period = (int32_t)periods[down];
    *bend = (tex_bend){.period = (double)period / sides[down],
                       .span = (double)length / sides[!down],
                       .edge = down ? TEX_EDGE_WRAP : TEX_EDGE_CLAMP};
    work->change_cost = tuning.change_cost * 16 * KNOTS / (float)length;
    for (int32_t knot = 0; knot < KNOTS; knot++) {
        int32_t box[4] = {0};
        box[!down] = knot * length / KNOTS;
        box[2 + !down] = (knot + 1) * length / KNOTS;
        box[2 + down] = (int32_t)sides[down] - period;
        for (size_t s = 0; s < SHIFTS; s++)
            work->matches[knot][s] = correlation(cues, box, across_of(s) + (down ? 0 : period),
                                                 down_of(s) + (down ? period : 0));
    }
    size_t chosen[KNOTS] = {0};
    choose_shifts(chosen, work, down ? KNOTS / 2 : 0);
    *gain = 0;
    for (size_t knot = 0; knot < KNOTS; knot++) {
        const float *at = &work->matches[knot][chosen[knot]];
        *gain += (double)(*at - work->matches[knot][SHIFTS / 2]) / KNOTS;
        static const double binomial[] = {1 / 16.0, 4 / 16.0, 6 / 16.0, 4 / 16.0, 1 / 16.0};
        for (size_t i = 0; i < TEX_COUNT_OF(binomial); i++) {
            const uint32_t near = tex_edge_index((int64_t)(knot + i) - 2, KNOTS, bend->edge);
            at = &work->matches[near][chosen[near]];
            bend->shifts[knot].x += binomial[i] * vertex(at, 1, across_of(chosen[near])) / sides[0];
            bend->shifts[knot].y +=
                binomial[i] * vertex(at, SPAN, down_of(chosen[near])) / sides[1];
        }
    }
    free(work);
    return TEX_OK;
}

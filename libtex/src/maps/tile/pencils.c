/* A Radon transform with perspective. Summed along the pattern's own lines, joints add up and grain
 * cancels, so the right pencil is the one whose sums explain the most. Rows of dots, and the broken
 * lines of hexagons or head joints, count as lines too. */
#include "maps/tile/lattice.h"

#include <math.h>

enum { DIRECTIONS = 120, NEAR = 4, CANDIDATES = 3, BINS = 1024, BATCH = 64 };

#define DEGREE (TEX_PI / 180)

static const struct {
    double reach, step;                        /* of angles around a candidate */
    double most_convergence, convergence_step; /* 0.3 is a wide lens 20 degrees off square */
    double convergence_cost;                   /* the share of a score that the most costs */
    double least_crossing;
    double least_strength[2];
} tuning = {4.5 * DEGREE, 0.9 * DEGREE, 0.3, 0.06, 0.15, 40 * DEGREE, {2.5, 3.8}};

/* The variance that the means along the lines account for. */
static double explained(const tex_image *cues, double angle, double convergence) {
    const uint32_t width = cues->shape.width, height = cues->shape.height;
    const float cosine = (float)cos(angle), sine = (float)sin(angle);
    const float taper = (float)convergence / (float)TEX_MAX(width, height);
    /* The quarter keeps level lines off the borders between bins, at odd and even sizes. */
    const float middle = BINS / 2.0F + 0.25F;
    tex_cues sums[BINS] = {0};
    uint32_t counts[BINS] = {0};
    for (uint32_t row = 0; row < height; row++) {
        const float y = (float)row - (float)(height - 1) / 2;
        for (uint32_t first = 0; first < width; first += BATCH) {
            const float left = (float)first - (float)(width - 1) / 2;
            int32_t bins[BATCH];
            for (int32_t i = 0; i < BATCH; i++) {
                const float x = left + (float)i;
                bins[i] = (int32_t)(middle + (y * cosine - x * sine) /
                                                 (1 + taper * (x * cosine + y * sine))) &
                          (BINS - 1);
            }
            const tex_cues *values = tex_cues_row(cues, row) + first;
            for (uint32_t i = 0; i < TEX_MIN(BATCH, width - first); i++) {
                sums[bins[i]] += values[i];
                counts[bins[i]]++;
            }
        }
    }
    double total = 0;
    for (size_t i = 0; i < BINS; i++)
        total += counts[i] ? (double)tex_cues_sum(sums[i] * sums[i]) / counts[i] : 0;
    const double share = convergence / tuning.most_convergence;
    return total * (1 - tuning.convergence_cost * share * share);
}

static bool improve(tex_pencil *best, const tex_image *cues, double angle, double convergence) {
    const double strength = explained(cues, angle, convergence);
    if (strength <= best->strength)
        return false;
    *best = (tex_pencil){angle, convergence, strength};
    return true;
}

static tex_pencil search_near(const tex_image *cues, double angle) {
    tex_pencil best = {angle, 0, 0};
    const long turns = lround(tuning.reach / tuning.step);
    const long tapers = lround(tuning.most_convergence / tuning.convergence_step);
    for (long turn = -turns; turn <= turns; turn++) {
        for (long taper = -tapers; taper <= tapers; taper++)
            (void)improve(&best, cues, angle + (double)turn * tuning.step,
                          (double)taper * tuning.convergence_step);
    }
    return best;
}

/* A compass search, with steps that halve. */
static void refine(tex_pencil *pencil, const tex_image *cues, double scale, size_t halvings) {
    pencil->strength = explained(cues, pencil->angle, pencil->convergence);
    for (size_t moves = 0; halvings > 0 && moves < 16; moves++) {
        const double turn = tuning.step * scale, taper = tuning.convergence_step * scale;
        const tex_pencil from = *pencil;
        const bool turned = improve(pencil, cues, from.angle + turn, from.convergence) ||
                            improve(pencil, cues, from.angle - turn, from.convergence);
        const bool tapered = improve(pencil, cues, pencil->angle, from.convergence + taper) ||
                             improve(pencil, cues, pencil->angle, from.convergence - taper);
        if (!turned && !tapered) {
            scale /= 2;
            halvings--;
        }
    }
}

static double crossing(double a, double b) {
    return fabs(remainder(a - b, TEX_PI));
}

/* Of the directions a little to each side. Short strokes raise those as much as their own. */
static double background(const float strengths[DIRECTIONS], double angle) {
    const long middle = lround(angle / TEX_PI * DIRECTIONS);
    double sum = 1e-6;
    for (long off = NEAR; off < 2 * NEAR; off++)
        sum += (double)(strengths[tex_edge_index(middle - off, DIRECTIONS, TEX_EDGE_WRAP)] +
                        strengths[tex_edge_index(middle + off, DIRECTIONS, TEX_EDGE_WRAP)]);
    return sum / (2 * NEAR);
}

/* The direction that stands out most, of those that cross all that are taken. Perspective spreads
 * a pencil over its neighbours, so they count too. */
static double next_candidate(const float strengths[DIRECTIONS], const tex_pencil *taken,
                             size_t count) {
    double best = 0, most = -HUGE_VAL;
    for (size_t i = 0; i < DIRECTIONS; i++) {
        const double angle = (double)i * TEX_PI / DIRECTIONS;
        double excess = -background(strengths, angle);
        for (size_t near = 0; near < 3; near++)
            excess += (double)strengths[(i + DIRECTIONS - 1 + near) % DIRECTIONS] / 3;
        bool crosses = true;
        for (size_t t = 0; t < count; t++)
            crosses = crosses && crossing(angle, taken[t].angle) >
                                     (t ? 2 * tuning.reach : tuning.least_crossing);
        if (crosses && excess > most) {
            most = excess;
            best = angle;
        }
    }
    return best;
}

size_t tex_find_pencils(tex_pencil pencils[2], const tex_image *fine, const tex_image *coarse) {
    float strengths[DIRECTIONS];
    for (size_t i = 0; i < DIRECTIONS; i++)
        strengths[i] = (float)explained(coarse, (double)i * TEX_PI / DIRECTIONS, 0);
    tex_pencil found[CANDIDATES];
    for (size_t i = 0; i < CANDIDATES; i++) {
        /* Head joints are faint beside the courses, but it is known where to look. */
        found[i] = search_near(coarse, i == 1 ? found[0].angle + TEX_PI / 2
                                              : next_candidate(strengths, found, i));
        refine(&found[i], coarse, 0.5, 1);
        found[i].strength /= background(strengths, found[i].angle);
        if (i == 0 && found[0].strength < tuning.least_strength[0]) {
            pencils[0] = found[0];
            return 0;
        }
    }
    pencils[0] = found[0];
    pencils[1] = found[found[2].strength > 1.25 * found[1].strength ? 2 : 1];
    /* Stones of uneven size line up by chance, so lines that would shear the picture need more. */
    const double skew = TEX_PI / 2 - crossing(pencils[0].angle, pencils[1].angle);
    const size_t count = pencils[1].strength < tuning.least_strength[skew > tuning.reach] ? 1 : 2;
    for (size_t i = 0; i < count; i++) {
        const double strength = pencils[i].strength;
        refine(&pencils[i], fine, 0.25, 2);
        pencils[i].strength = strength;
    }
    return count;
}

/* Fitting few straight lines to targets, by the cone intersection of Sklansky and Gonzalez (1980),
 * and choosing the targets of a continuous curve. */
#include "color/spaces.h"
#include "ramp/builder.h"

#include <stdlib.h>

enum { FROM_LEFT = 1, FROM_RIGHT = 2, SETTLING_PASSES = 3 };

typedef struct polyline {
    const tex_target *targets;
    size_t *corners; /* indices of the targets that become stops */
    size_t corner_count;
    uint8_t *reached; /* for each target, the sides from which one line gets there */
} polyline;

/* Walks from a target toward `limit`, narrowing the slopes that pass all the targets so far. Marks
 * those that a line can end at, and returns the farthest. */
static size_t sweep(polyline *line, size_t from, size_t limit) {
    const tex_target *origin = &line->targets[from];
    double least[TEX_CHANNELS] = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
    double most[TEX_CHANNELS] = {HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
    size_t farthest = from;
    bool open = true;
    for (size_t i = from; open && i != limit;) {
        i = limit > from ? i + 1 : i - 1;
        const tex_target *target = &line->targets[i];
        const double per_run = 1 / fabs(target->position - origin->position);
        bool reachable = true;
        for (int c = 0; c < TEX_CHANNELS; c++) {
            const double slope = (target->value[c] - origin->value[c]) * per_run;
            reachable = reachable && slope >= least[c] && slope <= most[c];
            least[c] = TEX_MAX(least[c], (target->low[c] - origin->value[c]) * per_run);
            most[c] = TEX_MIN(most[c], (target->high[c] - origin->value[c]) * per_run);
            open = open && least[c] <= most[c];
        }
        if (reachable) {
            line->reached[i] |= limit > from ? FROM_LEFT : FROM_RIGHT;
            farthest = i;
        }
    }
    return farthest;
}

/* How far the middle of `target` is from the line between two others. */
static double stray(const tex_target *left, const tex_target *target, const tex_target *right) {
    const double share = (target->position - left->position) / (right->position - left->position);
    double worst = 0;
    for (int c = 0; c < TEX_CHANNELS; c++) {
        const double on_line = left->value[c] + (right->value[c] - left->value[c]) * share;
        worst = fmax(worst, fabs((target->low[c] + target->high[c]) / 2 - on_line));
    }
    return worst;
}

/* The longest lines run a little past each true corner. This moves every corner back to the
 * sharpest bend that its neighbours allow, and drops those that they can do without. */
static void settle_corners(polyline *line) {
    const tex_target *targets = line->targets;
    size_t kept = 1;
    for (size_t k = 1; k + 1 < line->corner_count; k++) {
        const size_t left = line->corners[kept - 1];
        const size_t right = line->corners[k + 1];
        memset(line->reached + left, 0, right - left + 1);
        if (sweep(line, left, right) == right)
            continue;
        (void)sweep(line, right, left);
        size_t best = line->corners[k];
        double sharpest = 0;
        for (size_t i = left + 1; i < right; i++) {
            const double bend = stray(&targets[left], &targets[i], &targets[right]);
            if (line->reached[i] == (FROM_LEFT | FROM_RIGHT) && bend > sharpest) {
                best = i;
                sharpest = bend;
            }
        }
        line->corners[kept++] = best;
    }
    line->corners[kept] = line->corners[line->corner_count - 1];
    line->corner_count = kept + 1;
}

static tex_stop stop_at_target(const tex_target *target) {
    const double *value = target->value;
    tex_color color = tex_rgb(value[0] / 255, value[1] / 255, value[2] / 255);
    color.alpha = value[TEX_ALPHA_CHANNEL] / 255;
    return tex_stop_at(target->position, color);
}

double tex_builder_add_targets(tex_ramp_builder *builder, const tex_target *targets, size_t count) {
    polyline line = {targets, calloc(count, sizeof(size_t) + 1), 1, NULL};
    if (!line.corners) {
        builder->stops.failed = true;
        return 0;
    }
    line.reached = (uint8_t *)(line.corners + count);
    for (size_t i = 0; i + 1 < count;) {
        i = TEX_MAX(i + 1, sweep(&line, i, count - 1));
        line.corners[line.corner_count++] = i;
    }
    for (int pass = 0; pass < SETTLING_PASSES && line.corner_count > 2; pass++)
        settle_corners(&line);
    double worst = 0;
    tex_builder_add(builder, stop_at_target(targets));
    for (size_t k = 1; k < line.corner_count; k++) {
        const tex_target *left = &targets[line.corners[k - 1]];
        const tex_target *right = &targets[line.corners[k]];
        for (const tex_target *target = left; target <= right; target++)
            worst = fmax(worst, stray(left, target, right));
        tex_builder_add(builder, stop_at_target(right));
    }
    free(line.corners);
    return worst;
}

double tex_fit_allowance(double tolerance) {
    return fmax(tolerance * 0.45, 0.001);
}

tex_target tex_target_near(double position, const double value[TEX_CHANNELS], double allowance) {
    tex_target target = {.position = position};
    for (int c = 0; c < TEX_CHANNELS; c++) {
        target.value[c] = allowance > 0.75 ? round(value[c]) : value[c];
        target.low[c] = value[c] - allowance;
        target.high[c] = value[c] + allowance;
    }
    return target;
}

typedef struct sampler {
    tex_color_function *function;
    const void *state;
    double allowance;
    tex_buffer targets;
} sampler;

static tex_target sample(const sampler *curve, double t, bool exact) {
    const tex_color color = tex_color_clip(curve->function(curve->state, t));
    const double value[] = {color.components[0] * 255, color.components[1] * 255,
                            color.components[2] * 255, tex_clamp(color.alpha, 0, 1) * 255};
    tex_target target = tex_target_near(t, value, curve->allowance);
    if (exact)
        memcpy(target.value, value, sizeof value);
    return target;
}

/* The number with the fewest decimals near the middle, so that fitted positions read well. */
static double short_middle(double start, double end) {
    const double middle = (start + end) / 2;
    const int decimals = (int)ceil(-log10((end - start) / 3));
    return tex_round_to(middle, decimals);
}

/* Appends targets between two exact ones, halving until the curve is all but straight. */
static void sample_between(sampler *curve, const tex_target *left, const tex_target *right,
                           int depth) {
    enum { LEAST_DEPTH = 6, MOST_DEPTH = 24 };
    if (depth == MOST_DEPTH || right->position - left->position < 1e-8)
        return;
    const tex_target middle = sample(curve, short_middle(left->position, right->position), true);
    const bool bent = depth < LEAST_DEPTH || stray(left, &middle, right) > curve->allowance / 16;
    if (bent)
        sample_between(curve, left, &middle, depth + 1);
    const tex_target rounded = tex_target_near(middle.position, middle.value, curve->allowance);
    tex_buffer_append(&curve->targets, &rounded, sizeof rounded);
    if (bent)
        sample_between(curve, &middle, right, depth + 1);
}

void tex_builder_add_curve(tex_ramp_builder *builder, tex_color_function *function,
                           const void *state, double start, double end) {
    if (tex_builder_is_spoiled(builder))
        return;
    sampler curve = {function, state, tex_fit_allowance(fmax(builder->tolerance, 0.1)), {0}};
    /* The ends stay exact, to meet whatever comes before and after. */
    const tex_target first = sample(&curve, start, true);
    const tex_target last = sample(&curve, end, true);
    tex_buffer_append(&curve.targets, &first, sizeof first);
    sample_between(&curve, &first, &last, 0);
    tex_buffer_append(&curve.targets, &last, sizeof last);
    const tex_target *targets = (const void *)curve.targets.data;
    const size_t count = curve.targets.size / sizeof *targets;
    if (curve.targets.failed)
        builder->stops.failed = true;
    else
        builder->error = fmax(builder->error, tex_builder_add_targets(builder, targets, count));
    tex_buffer_free(&curve.targets);
}

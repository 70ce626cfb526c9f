/* A narrow Gaussian is sampled at every pixel, out to four sigmas. A wide one is split in two:
 * three box filters of half a sigma, which running sums make cheap, leave a signal so smooth that
 * the rest of the Gaussian needs only one tap a box. */
#include "pixel/blur.h"

#include "core/cpu.h"
#include "core/parallel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LANES = 16, BOXES = 3, SIGMAS = 4, MOST_TAPS = 48 };

/* One position along LANES neighbouring lines, which are filtered together. */
typedef struct lanes {
    float of[LANES];
} lanes;

/* GCC vectorises this loop only if it has not unrolled it first. */
#define EACH_LANE(lane) _Pragma("GCC unroll 4") for (size_t lane = 0; (lane) < LANES; (lane)++)

typedef struct gaussian {
    size_t box;  /* the boxes' width, and the distance between taps: odd, and 1 for no boxes */
    size_t taps; /* on each side of the centre */
    float weights[MOST_TAPS + 1];
} gaussian;

/* Every row, or every column. */
typedef struct blur_pass {
    float *values;
    uint32_t length, lines;
    size_t step, line_step; /* between values along a line, and between lines */
    tex_edge edge;
    gaussian kernel;
    size_t margin; /* how far the filter reads past each end */
    lanes *scratch;
    void (*filter)(lanes *line, const struct blur_pass *pass);
} blur_pass;

static gaussian plan_gaussian(double sigma, uint32_t length, tex_edge edge) {
    /* Any wider changes no 16-bit value: a wrapping line is its mean, a clamped one its ends'. */
    sigma = fmin(sigma, edge == TEX_EDGE_WRAP ? length : length * 65536.0);
    gaussian kernel = {.box = 1};
    if (SIGMAS * sigma > MOST_TAPS)
        kernel.box = (size_t)(fmin(sigma, length) / 2) | 1;
    const double box = (double)kernel.box;
    const double spread = sqrt(sigma * sigma - BOXES * (box * box - 1) / 12) / box;
    const size_t wanted = (size_t)(SIGMAS * spread + (kernel.box > 1 ? 1 : 0.5));
    /* Taps past this one all read a clamped edge, so it takes their weight. */
    const size_t last = edge == TEX_EDGE_CLAMP ? length / kernel.box + BOXES : wanted;
    kernel.taps = TEX_MIN(wanted, last);

    double weights[MOST_TAPS + 1] = {1};
    double total = 1;
    for (size_t tap = 1; tap <= wanted; tap++) {
        const double weight = exp(-0.5 * pow((double)tap / spread, 2));
        weights[TEX_MIN(tap, kernel.taps)] += weight;
        total += 2 * weight;
    }
    for (size_t tap = 0; tap <= kernel.taps; tap++)
        kernel.weights[tap] = (float)(weights[tap] / total);
    return kernel;
}

/* Rounds to a multiple of 2^-32. Sums of those are exact, so they do not depend on where the line
 * starts. */
TEX_INLINE double snap(float value) {
    const double shift = 0x1.8p20;
    return ((double)value + shift) - shift;
}

/* Leaves the means of `count` windows, each in the place of its first value. */
TEX_INLINE void box_filter(lanes *line, size_t count, size_t width) {
    const double share = 1 / (double)width;
    double sums[LANES] = {0};
    for (size_t i = 0; i + 1 < width; i++) {
        EACH_LANE(lane)
        sums[lane] += snap(line[i].of[lane]);
    }
    for (size_t i = 0; i < count; i++) {
        const lanes entering = line[i + width - 1];
        EACH_LANE(lane) {
            const double sum = sums[lane] + snap(entering.of[lane]);
            sums[lane] = sum - snap(line[i].of[lane]);
            line[i].of[lane] = (float)(sum * share);
        }
    }
}

/* Adds up differences from the centre, so that a level stretch keeps its value exactly. */
TEX_INLINE void tap_filter(lanes *line, size_t count, const gaussian *kernel) {
    for (size_t i = 0; i < count; i++) {
        const lanes *center = line + i + kernel->taps * kernel->box;
        lanes sum = {{0}};
        for (size_t tap = kernel->taps; tap > 0; tap--) {
            const lanes *before = center - tap * kernel->box;
            const lanes *after = center + tap * kernel->box;
            EACH_LANE(lane)
            sum.of[lane] +=
                kernel->weights[tap] * (before->of[lane] + after->of[lane] - 2 * center->of[lane]);
        }
        EACH_LANE(lane)
        sum.of[lane] += center->of[lane];
        line[i] = sum;
    }
}

TEX_INLINE void filter(lanes *line, const blur_pass *pass) {
    size_t count = pass->length + 2 * pass->margin;
    for (size_t i = 0; i < BOXES && pass->kernel.box > 1; i++) {
        count -= pass->kernel.box - 1;
        box_filter(line, count, pass->kernel.box);
    }
    tap_filter(line, pass->length, &pass->kernel);
}

static void filter_plain(lanes *line, const blur_pass *pass) {
    filter(line, pass);
}

#if TEX_HAS_AVX2
TEX_AVX2 static void filter_avx2(lanes *line, const blur_pass *pass) {
    filter(line, pass);
}
#endif

/* Copies from the plane to the lanes, or back. Rows go a square at a time, because their addresses
 * often compete for one place in the cache. */
TEX_INLINE void exchange(lanes *line, float *values, size_t lines, const blur_pass *pass,
                         bool back) {
    const size_t length = pass->length;
    const size_t step = pass->step;
    if (pass->line_step == 1 && lines == LANES) {
        for (size_t i = 0; i < length; i++) {
            void *stored = values + i * step;
            memcpy(back ? stored : &line[i], back ? &line[i] : stored, sizeof(lanes));
        }
        return;
    }
    for (size_t first = 0; first < length; first += LANES) {
        for (size_t lane = 0; lane < lines; lane++) {
            for (size_t i = first; i < TEX_MIN(first + LANES, length); i++) {
                float *stored = values + lane * pass->line_step + i * step;
                *(back ? stored : &line[i].of[lane]) = back ? line[i].of[lane] : *stored;
            }
        }
    }
}

static void fill_margins(lanes *inside, const blur_pass *pass) {
    for (int64_t i = 1; i <= (int64_t)pass->margin; i++) {
        const int64_t beyond = pass->length - 1 + i;
        inside[-i] = inside[tex_edge_index(-i, pass->length, pass->edge)];
        inside[beyond] = inside[tex_edge_index(beyond, pass->length, pass->edge)];
    }
}

static tex_status blur_lines(void *state, size_t index, size_t worker, tex_error *error) {
    (void)error;
    const blur_pass *pass = state;
    lanes *line = pass->scratch + worker * (pass->length + 2 * pass->margin);
    float *values = pass->values + index * LANES * pass->line_step;
    const size_t lines = TEX_MIN(pass->lines - index * LANES, LANES);
    exchange(line + pass->margin, values, lines, pass, false);
    fill_margins(line + pass->margin, pass);
    pass->filter(line, pass);
    exchange(line, values, lines, pass, true);
    return TEX_OK;
}

static tex_status run_pass(blur_pass pass, float sigma, const tex_context *context,
                           tex_error *error) {
    pass.kernel = plan_gaussian((double)sigma, pass.length, pass.edge);
    pass.margin = pass.kernel.taps * pass.kernel.box + BOXES * (pass.kernel.box / 2);
    pass.filter = TEX_CHOOSE_KERNELS(context, filter_plain, filter_avx2, filter_plain);
    const size_t tasks = (pass.lines + LANES - 1) / LANES;
    const tex_context settled = tex_settle_workers(context, tasks);
    pass.scratch = calloc(settled.threads * (pass.length + 2 * pass.margin), sizeof(lanes));
    if (!pass.scratch)
        return TEX_FAIL_MEMORY(error);
    const tex_status status = tex_parallel_for(&settled, tasks, blur_lines, &pass, error);
    free(pass.scratch);
    return status;
}

tex_status tex_blur(tex_plane *plane, float sigma, tex_edge edge, const tex_context *context,
                    tex_error *error) {
    if (!(sigma > 0))
        return TEX_OK;
    const uint32_t width = plane->width;
    const blur_pass rows = {plane->values, width, plane->height, 1, width, .edge = edge};
    const blur_pass columns = {plane->values, plane->height, width, width, 1, .edge = edge};
    TEX_TRY(run_pass(rows, sigma, context, error));
    return run_pass(columns, sigma, context, error);
}

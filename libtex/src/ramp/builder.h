/* Stops gathered from left to right, some given and some fitted, kept as few and as readable as
 * their meaning allows. They are mixed in straight lines, with straight alpha. */
#ifndef TEX_RAMP_BUILDER_H
#define TEX_RAMP_BUILDER_H

#include "ramp/ramp.h"

/* Start from {0}, and set `tolerance` before adding a curve. A failure is remembered for
 * tex_ramp_builder_finish. */
typedef struct tex_ramp_builder {
    double tolerance; /* in 8-bit steps, as is `error` */
    double error;     /* the largest that a fitted curve has left */
    tex_buffer stops;
} tex_ramp_builder;

void tex_builder_add(tex_ramp_builder *builder, tex_stop stop);
size_t tex_builder_stop_count(const tex_ramp_builder *builder);

/* A point that fitted stops must pass close to. Channels are sRGB and alpha, in 8-bit steps. */
typedef struct tex_target {
    double position;
    double value[TEX_CHANNELS]; /* what a stop here would hold */
    double low[TEX_CHANNELS];
    double high[TEX_CHANNELS];
} tex_target;

/* Adds few stops, the first and last targets among them, whose lines pass between each target's
 * `low` and `high`. Positions rise strictly. Returns the most that a line strays from the middle.
 */
double tex_builder_add_targets(tex_ramp_builder *builder, const tex_target *targets, size_t count);

/* Fits stops to a continuous function from `start` to `end`. */
typedef tex_color tex_color_function(const void *state, double t);
void tex_builder_add_curve(tex_ramp_builder *builder, tex_color_function *function,
                           const void *state, double start, double end);

/* Whether adding more is pointless: the builder has failed, or has too many stops. */
bool tex_builder_is_spoiled(const tex_ramp_builder *builder);

/* Makes the ramp, and releases the builder whatever happens. */
tex_status tex_ramp_builder_finish(tex_ramp **ramp, tex_ramp_builder *builder,
                                   tex_ramp_params params, tex_error *error);

/* How far fitted lines may stray from values that are not 8-bit codes. Half of the tolerance is
 * left for rounding the result. */
double tex_fit_allowance(double tolerance);
/* A target that allows that much around `value`, and prefers a hex colour if there is room. */
tex_target tex_target_near(double position, const double value[TEX_CHANNELS], double allowance);

double tex_round_to(double value, int decimals);

#endif

/* Vectors that are not of unit length, and why. */
#include "check/symptoms/steps.h"

static bool is_evenly_scaled(tex_samples *samples) {
    const float high = tex_length_quantile(samples, TEX_LAYOUT_RGB, 0.9F);
    return high < 0.94F && high - tex_length_quantile(samples, TEX_LAYOUT_RGB, 0.25F) < 0.03F;
}

/* Whether reading z as 0..1 makes the steep vectors too long, which no averaging explains. */
static bool would_overshoot(tex_samples *samples) {
    const float steep = tex_tilt_quantile(samples, 0.9F);
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const float *pixel = samples->pixels[i];
        const float tilt = tilt_squared(pixel, TEX_LAYOUT_RGB);
        if (tilt >= steep)
            samples->values[count++] = sqrtf(tilt + pixel[BLUE] * pixel[BLUE]);
    }
    return tex_quantile(samples->values, count, 0.9F) > 1.05F;
}

/* Z stored as 0..1 falls away from 1 twice as fast as it should. Averaging shortens vectors too,
 * but not as exactly, not as much on the steepest slopes, and never so that they point inward. */
bool tex_has_unsigned_z(tex_samples *samples, bool lossy) {
    if (is_evenly_scaled(samples))
        return false;
    const float sloping = 0.02F;
    const float error = tex_length_error(samples, (tex_damage){.unsigned_z = true}, sloping);
    const float error_as_stored = tex_length_error(samples, (tex_damage){0}, sloping);
    if (error < 0.004F && error < error_as_stored / 6)
        return true;
    if (error > 0.16F || tex_length_quantile(samples, TEX_LAYOUT_RGB, 0.99F) < 0.85F)
        return false;
    if (error < 0.07F && component(tex_channel_quantile(samples, BLUE, 0.1F)) < -0.1F)
        return true;
    if (error > error_as_stored || (!lossy && would_overshoot(samples)))
        return false;
    /* Compression hides an even scaling from is_evenly_scaled, but flat ground still shows it. */
    const tex_slope_class flat = tex_measure_slopes(samples, 0, sloping);
    if (lossy && flat.length > 0 && flat.length < 0.83F)
        return false;
    const float tilt = tex_tilt_quantile(samples, 0.99F);
    const float due = sqrtf(fmaxf(1 - tilt, 0));
    const float z = tex_steepest_z(samples);
    if (!(tilt > 0.15F && 1 - z > 1.7F * (1 - due) && due - z > 0.18F))
        return false;
    tex_samples bright = tex_slopes_of_shade(samples, true);
    return !lossy || due - z > 0.27F || tex_steepest_z(&bright) < 0.86F;
}

tex_lengths tex_judge_lengths(tex_samples *samples, tex_layout layout, bool lossy) {
    const float median = tex_length_quantile(samples, layout, 0.5F);
    const float high = tex_length_quantile(samples, layout, 0.9F);
    const float highest = tex_length_quantile(samples, layout, 0.99F);
    if (layout != TEX_LAYOUT_RGB)
        return highest > 1.1F && (!lossy || high > 1.2F) ? TEX_LENGTHS_LONG : TEX_LENGTHS_UNIT;
    if (tex_channel_quantile(samples, BLUE, 0.002F) > 0.997F && highest > 1.04F)
        return highest < 1.42F ? TEX_LENGTHS_BLUE_FILLED : TEX_LENGTHS_LONG;
    const bool too_short =
        is_evenly_scaled(samples) || (lossy ? high < 0.86F : high < 0.83F || median < 0.75F);
    /* Flat vectors cannot be stored too long, so it is on the slopes that this shows. */
    const tex_slope_class slopes = tex_measure_slopes(samples, 0.06F, 2);
    const bool too_long = median > 1.06F || slopes.length > 1.06F || slopes.z > 0.98F ||
                          (!lossy && (high > 1.12F || highest > 1.25F));
    /* Resizing can average fine relief away, and a flat vector is right at any length. */
    if (too_short)
        return median > 0.75F && tex_tilt_quantile(samples, 1) < 0.001F ? TEX_LENGTHS_UNEVEN
                                                                        : TEX_LENGTHS_SHORT;
    if (too_long)
        return TEX_LENGTHS_LONG;
    const bool even = tex_length_quantile(samples, layout, 0.1F) > 0.95F && high < 1.05F;
    return even ? TEX_LENGTHS_UNIT : TEX_LENGTHS_UNEVEN;
}

#include "pixel/normals/faults.h"

#include "pixel/blue.h"
#include "pixel/normals/measures.h"

#include <float.h>

static bool is_empty(tex_samples *samples, size_t channel) {
    return tex_channel_quantile(samples, channel, median) < limits.channel.empty_median &&
           tex_channel_quantile(samples, channel, 1 - limits.share.decile) <
               limits.channel.empty_top;
}

static bool is_grey(tex_samples *samples) {
    return tex_color_quantile(samples, 1 - limits.share.tail) < limits.channel.grey;
}

bool tex_has_x_in_alpha(tex_samples *samples) {
    /* A decal's alpha is all or nothing; x is mostly in between, unless the map is very steep. */
    if (fabsf(tex_center_of(samples, ALPHA)) >= limits.channel.saturated)
        return false;
    return tex_is_filled(samples, RED) ||
           (tex_range_of(samples, ALPHA) < limits.channel.saturated &&
            (is_grey(samples) || is_empty(samples, RED)));
}

static bool has_data_in_blue(tex_samples *samples, bool expected) {
    if (!tex_is_centered(samples, RED) || !tex_is_centered(samples, GREEN) ||
        tex_is_filled(samples, BLUE) || tex_is_shaded_like_a_picture(samples))
        return false;
    tex_list_tilts(samples);
    if (tex_channel_correlation(samples, BLUE) <= limits.blue_data.z_correlation)
        return false;
    return expected ||
           (tex_length_quantile(samples, TEX_LAYOUT_RGB, limits.share.decile) <
                limits.blue_data.longest_low &&
            (tex_range_of(samples, BLUE) > limits.blue_data.least_range ||
             tex_tilt_quantile(samples, 1 - limits.share.tail) > limits.blue_data.least_tilt));
}

/* An empty blue reads as inward too, but does not rise with the slope. */
static bool has_inverted_z(tex_samples *samples) {
    if (component(tex_channel_quantile(samples, BLUE, limits.inverted_z.share)) > 0 ||
        tex_center_of(samples, RED) > limits.channel.far_side)
        return false;
    const float error = tex_length_error(samples, (tex_damage){0}, limits.inverted_z.least_tilt);
    if (error > 0 && error < limits.shape.very_exact)
        return true;
    if (!tex_is_centered(samples, RED) || !tex_is_centered(samples, GREEN))
        return false;
    tex_samples dark = tex_slopes_of_shade(samples, false);
    const float due = z_at_tilt(tex_tilt_quantile(&dark, 1 - limits.share.outlier));
    tex_list_tilts(&dark);
    return tex_channel_correlation(&dark, BLUE) > limits.inverted_z.correlation &&
           1 + tex_steepest_z(&dark) > limits.inverted_z.least_rise * (1 - due);
}

static bool is_swapped(tex_samples *samples) {
    const float red = tex_center_of(samples, RED);
    if (red <= limits.channel.far_side)
        return false;
    /* A map that leans is off centre either way round, so it takes exact lengths to tell. */
    return (tex_is_centered(samples, BLUE) && tex_is_centered(samples, GREEN)) ||
           (red > 2 * fabsf(tex_center_of(samples, BLUE)) && tex_has_exact_lengths(samples));
}

/* Shading scales the channels together, and leaves each its share. */
static bool has_one_hue(tex_samples *samples) {
    for (size_t c = RED; c < BLUE; c++) {
        for (size_t i = 0; i < samples->count; i++) {
            const float *pixel = samples->pixels[i];
            samples->values[i] = pixel[c] / fmaxf(pixel[RED] + pixel[GREEN] + pixel[BLUE], FLT_MIN);
        }
        const float high = tex_quantile(samples->values, samples->count, 1 - limits.share.tail);
        if (high - tex_quantile(samples->values, samples->count, limits.share.tail) >
            limits.shape.hue)
            return false;
    }
    return true;
}

/* One colour in five has about unit length, so a picture of one hue must not pass for a solid. */
static bool has_directions(tex_samples *samples) {
    const float ranges =
        tex_range_of(samples, RED) + tex_range_of(samples, GREEN) + tex_range_of(samples, BLUE);
    return ranges > limits.shape.solid || (tex_has_relief(samples, TEX_LAYOUT_RGB) &&
                                           tex_has_exact_lengths(samples) && !has_one_hue(samples));
}

/* A bake's bevels may lean past the horizon, but unlike the back of a solid they never face away.
 */
static bool is_flat_with_bevels(const tex_samples *samples) {
    float flat = 0;
    float away = 0;
    for (size_t i = 0; i < samples->count; i++) {
        flat += component(samples->pixels[i][BLUE]) > limits.bevels.flat_z;
        away += component(samples->pixels[i][BLUE]) < limits.bevels.away_z;
    }
    const float count = (float)samples->count;
    return flat > limits.bevels.flat_share * count &&
           away < limits.bevels.away_share * (count - flat);
}

/* The walls of a steep map with an unsigned z point inward too, but fit that reading better. */
static bool is_object_space(tex_samples *samples) {
    const tex_image row = {{(uint32_t)samples->count, 1, 4, TEX_SAMPLE_F32},
                           .pixels = samples->pixels};
    const float sloping = limits.unsigned_z.sloping;
    return tex_find_blue(&row, TEX_LAYOUT_RGB) == TEX_BLUE_SIGNED_Z && has_directions(samples) &&
           !is_flat_with_bevels(samples) &&
           tex_length_error(samples, (tex_damage){0}, sloping) <
               tex_length_error(samples, (tex_damage){.unsigned_z = true}, sloping);
}

tex_channel_use tex_find_channel_use(tex_samples *samples, tex_layout expected) {
    const bool blue_unread = expected != TEX_LAYOUT_RGB && expected != TEX_LAYOUT_AG;
    tex_channel_use use = {.layout = TEX_LAYOUT_RGB};
    if (is_grey(samples)) {
        use.content = TEX_CONTENT_GREY;
    } else if (!blue_unread && has_inverted_z(samples)) {
        use.damage.inverted_z = true;
    } else if (is_empty(samples, BLUE)) {
        use.layout = TEX_LAYOUT_RG;
    } else if (is_swapped(samples)) {
        use.damage.swapped = true;
    } else if (is_object_space(samples)) {
        use.content = TEX_CONTENT_OBJECT_SPACE;
    } else if (has_data_in_blue(samples, blue_unread)) {
        use.layout = TEX_LAYOUT_RG;
        use.blue_is_data = true;
    } else if (tex_is_filled(samples, RED) && tex_is_filled(samples, BLUE) &&
               tex_center_of(samples, RED) > limits.channel.saturated) {
        use.content = TEX_CONTENT_NO_ALPHA;
    }
    if (tex_is_damaged(use.damage))
        tex_undo_in_samples(samples, use.damage);
    return use;
}

bool tex_is_usual_curve(tex_damage damage) {
    return damage.curve != TEX_CURVE_POWER || damage.exponent == limits.curve.gamma ||
           damage.exponent == 1 / limits.curve.gamma;
}

bool tex_is_plausible_curve(tex_damage damage) {
    return damage.curve != TEX_CURVE_POWER ||
           fmaxf(damage.exponent, 1 / damage.exponent) <= limits.curve.steepest;
}

/* The usual curves are tried first, and then the power that makes `center` flat. */
static tex_damage choose_curve(tex_layout layout, float center) {
    const tex_damage usual[] = {{.curve = TEX_CURVE_SRGB_ENCODED},
                                {.curve = TEX_CURVE_SRGB_DECODED},
                                {.curve = TEX_CURVE_POWER, .exponent = limits.curve.gamma},
                                {.curve = TEX_CURVE_POWER, .exponent = 1 / limits.curve.gamma}};
    const float allowed =
        layout == TEX_LAYOUT_RGB ? limits.curve.rgb_miss : limits.curve.other_miss;
    const float stored =
        tex_clampf((center + 1) / 2, limits.curve.extreme, 1 - limits.curve.extreme);
    tex_damage best = {.curve = TEX_CURVE_POWER, .exponent = -1 / log2f(stored)};
    float least_miss = INFINITY;
    for (size_t i = 0; i < TEX_COUNT_OF(usual); i++) {
        float pixel[4] = {stored};
        tex_undo_damage(pixel, usual[i]);
        const float offset = fabsf(component(pixel[RED]));
        const float miss =
            offset + (usual[i].curve == TEX_CURVE_POWER ? limits.curve.srgb_preference : 0);
        if (offset < allowed && miss < least_miss) {
            least_miss = miss;
            best = usual[i];
        }
    }
    return best;
}

/* Whether the map slopes along one axis or diagonal at most, as a plane or a row of slats does. */
static bool is_ridged(tex_samples *samples, tex_layout layout) {
    if (tex_range_of(samples, GREEN) == 0 || tex_range_of(samples, x_channel(layout)) == 0)
        return true;
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] =
            fabsf(samples->pixels[i][x_channel(layout)] - samples->pixels[i][GREEN]);
    return tex_quantile(samples->values, samples->count, 1 - limits.share.tail) <
           limits.curve.ridge;
}

/* A curve moves x and y off centre together, except that it seldom touches alpha. */
tex_damage tex_find_curve(tex_samples *samples, tex_layout layout, bool lossy) {
    const tex_damage none = {0};
    const float x = tex_center_of(samples, x_channel(layout));
    const float y = tex_center_of(samples, GREEN);
    const bool together = fabsf(x - y) < limits.curve.together;
    const bool spared_alpha = layout == TEX_LAYOUT_AG && fabsf(x) < limits.shape.off_center;
    if (fabsf(y) < limits.shape.off_center || !(together || spared_alpha))
        return none;
    /* Vectors that are in order point where they were meant to. */
    const bool has_relief = tex_has_relief(samples, layout);
    if (layout == TEX_LAYOUT_RGB ? tex_has_exact_lengths(samples)
                                 : is_ridged(samples, layout) && (!together || has_relief))
        return none;
    tex_damage damage = choose_curve(layout, together ? (x + y) / 2 : y);
    if (!tex_is_usual_curve(damage) && layout != TEX_LAYOUT_RGB && !(together && has_relief))
        return none;
    /* Compression leaves diagonal slats off centre and only roughly in order. */
    if (lossy && !tex_is_usual_curve(damage) && layout == TEX_LAYOUT_RGB &&
        tex_has_diagonal_slats(samples, layout) &&
        tex_length_error(samples, none, 0) <
            fminf(limits.curve.lossy_slats, tex_length_error(samples, damage, 0)))
        return none;
    damage.alpha_curved = layout == TEX_LAYOUT_AG && together;
    tex_undo_in_samples(samples, damage);
    return damage;
}

static bool is_evenly_scaled(tex_samples *samples) {
    const float top = tex_length_quantile(samples, TEX_LAYOUT_RGB, 1 - limits.share.decile);
    return top < limits.length.scaled_top &&
           top - tex_length_quantile(samples, TEX_LAYOUT_RGB, limits.share.quartile) <
               limits.length.scaled_spread;
}

/* Whether reading z as 0..1 makes the steep vectors too long. */
static bool would_overshoot(tex_samples *samples) {
    const float steep = tex_tilt_quantile(samples, 1 - limits.share.decile);
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const float *pixel = samples->pixels[i];
        const float tilt = tilt_squared(pixel, TEX_LAYOUT_RGB);
        if (tilt >= steep)
            samples->values[count++] = sqrtf(tilt + pixel[BLUE] * pixel[BLUE]);
    }
    return tex_quantile(samples->values, count, 1 - limits.share.decile) >
           limits.unsigned_z.overshoot;
}

static tex_certainty judge_fall_of_z(tex_samples *samples, float error, bool lossy) {
    const float tilt = tex_tilt_quantile(samples, 1 - limits.share.outlier);
    const float due = z_at_tilt(tilt);
    const float z = tex_steepest_z(samples);
    if (tilt <= limits.unsigned_z.least_tilt || 1 - z <= limits.unsigned_z.least_fall * (1 - due) ||
        due - z <= limits.unsigned_z.least_gap)
        return TEX_ABSENT;
    tex_samples bright = tex_slopes_of_shade(samples, true);
    if (lossy && due - z <= limits.unsigned_z.lossy_gap &&
        tex_steepest_z(&bright) >= limits.unsigned_z.lossy_bright)
        return TEX_ABSENT;
    return error < limits.unsigned_z.sure_error || due - z > limits.unsigned_z.sure_gap
               ? TEX_CERTAIN
               : TEX_LIKELY;
}

/* Z stored as 0..1 falls away from 1 twice as fast as it should. Averaging shortens vectors too,
 * but not as exactly, not as much on the steepest slopes, and never so that they point inward. */
static tex_certainty judge_unsigned_z(tex_samples *samples, bool lossy) {
    if (is_evenly_scaled(samples))
        return TEX_ABSENT;
    const float sloping = limits.unsigned_z.sloping;
    const float error = tex_length_error(samples, (tex_damage){.unsigned_z = true}, sloping);
    const float error_as_stored = tex_length_error(samples, (tex_damage){0}, sloping);
    if (error < limits.shape.very_exact && error < error_as_stored / limits.unsigned_z.exact_gain)
        return TEX_CERTAIN;
    if (error > limits.unsigned_z.most_error ||
        (error_as_stored < limits.shape.very_exact && error_as_stored < error) ||
        tex_length_quantile(samples, TEX_LAYOUT_RGB, 1 - limits.share.outlier) <
            limits.unsigned_z.shortest_top)
        return TEX_ABSENT;
    if (error < limits.unsigned_z.inward_error &&
        component(tex_channel_quantile(samples, BLUE, limits.share.decile)) <
            limits.unsigned_z.inward)
        return TEX_CERTAIN;
    if (error > error_as_stored || (!lossy && would_overshoot(samples)))
        return TEX_ABSENT;
    /* Compression hides an even scaling from is_evenly_scaled, but flat ground still shows it. */
    const tex_slope_class flat = tex_measure_slopes(samples, 0, sloping);
    if (lossy && flat.length > 0 && flat.length < limits.unsigned_z.lossy_flat)
        return TEX_ABSENT;
    return judge_fall_of_z(samples, error, lossy);
}

tex_certainty tex_find_unsigned_z(tex_samples *samples, bool lossy) {
    const tex_certainty found = judge_unsigned_z(samples, lossy);
    if (found != TEX_ABSENT)
        tex_undo_in_samples(samples, (tex_damage){.unsigned_z = true});
    return found;
}

tex_lengths tex_judge_lengths(tex_samples *samples, tex_layout layout, bool lossy) {
    const float low = tex_length_quantile(samples, layout, limits.share.decile);
    const float middle = tex_quantile(samples->values, samples->count, median);
    const float top = tex_quantile(samples->values, samples->count, 1 - limits.share.decile);
    const float outlier = tex_quantile(samples->values, samples->count, 1 - limits.share.outlier);
    if (layout != TEX_LAYOUT_RGB) {
        const bool outside = outlier > limits.length.blueless_outlier &&
                             (!lossy || top > limits.length.blueless_lossy_top);
        return outside ? TEX_LENGTHS_LONG : TEX_LENGTHS_UNIT;
    }
    if (outlier > limits.length.filled_least &&
        tex_channel_quantile(samples, BLUE, limits.share.lowest) > limits.length.filled)
        return outlier < limits.length.filled_most ? TEX_LENGTHS_BLUE_FILLED : TEX_LENGTHS_LONG;
    const bool short_middle = middle < limits.length.short_median;
    if (is_evenly_scaled(samples) || (lossy ? top < limits.length.lossy_short_top
                                            : top < limits.length.short_top || short_middle)) {
        /* Resizing can average fine relief away. */
        const bool flat = tex_tilt_quantile(samples, 1) < limits.length.flat_tilt;
        return flat && !short_middle ? TEX_LENGTHS_UNEVEN : TEX_LENGTHS_SHORT;
    }
    const tex_slope_class slopes = tex_measure_slopes(samples, limits.length.sloping, INFINITY);
    if (fmaxf(middle, slopes.length) > limits.length.long_median ||
        slopes.z > limits.length.upright ||
        (!lossy && (top > limits.length.long_top || outlier > limits.length.long_outlier)))
        return TEX_LENGTHS_LONG;
    if (middle < limits.length.uneven_median || low < limits.length.uneven_low ||
        top > limits.length.uneven_top)
        return TEX_LENGTHS_UNEVEN;
    return fmaxf(1 - low, top - 1) < limits.length.unit_within ? TEX_LENGTHS_UNIT
                                                               : TEX_LENGTHS_NEAR_UNIT;
}

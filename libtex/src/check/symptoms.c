/* What the statistics of a normal map's values say about it. Each step undoes what it finds, so
 * that the next one sees a map with a fault fewer. */
#include "check/diagnosis.h"
#include "check/samples.h"

#include <math.h>

enum { RED, GREEN, BLUE, ALPHA };

/* A sound map's x and y centre on 0 within this, which is about 9 degrees. */
static const float off_center = 0.15F;

static float component(float stored) {
    return 2 * stored - 1;
}

static size_t x_channel(tex_layout layout) {
    return layout == TEX_LAYOUT_AG ? ALPHA : RED;
}

static float tilt_squared(const float pixel[4], tex_layout layout) {
    const float x = component(pixel[x_channel(layout)]);
    const float y = component(pixel[GREEN]);
    return x * x + y * y;
}

static float length_of(const float pixel[4], tex_layout layout) {
    const float tilt = tilt_squared(pixel, layout);
    const float z = component(pixel[BLUE]);
    return sqrtf(layout == TEX_LAYOUT_RGB ? tilt + z * z : fmaxf(tilt, 1));
}

static float length_quantile(tex_samples *samples, tex_layout layout, float share) {
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] = length_of(samples->pixels[i], layout);
    return tex_quantile(samples->values, samples->count, share);
}

/* The median distance from unit length, with `damage` undone, of the rgb pixels whose squared tilt
 * is at least `least_tilt`. */
static float length_error(tex_samples *samples, tex_damage damage, float least_tilt) {
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const float *stored = samples->pixels[i];
        float pixel[4] = {stored[RED], stored[GREEN], stored[BLUE], stored[ALPHA]};
        tex_undo_damage(pixel, damage);
        if (tilt_squared(pixel, TEX_LAYOUT_RGB) >= least_tilt)
            samples->values[count++] = fabsf(length_of(pixel, TEX_LAYOUT_RGB) - 1);
    }
    return tex_quantile(samples->values, count, 0.5F);
}

/* Where a channel's component centres. The median is the flat ground between the bumps, unless
 * there is none and it has fallen on one of the slopes. */
static float center_of(tex_samples *samples, size_t channel) {
    double sum = 0;
    for (size_t i = 0; i < samples->count; i++)
        sum += (double)samples->pixels[i][channel];
    const float mean = component((float)(sum / (double)samples->count));
    const float median = component(tex_channel_quantile(samples, channel, 0.5F));
    const bool both_off = median * mean > 0 && fminf(fabsf(median), fabsf(mean)) > off_center;
    return both_off || fabsf(median - mean) < off_center ? median : mean;
}

static float range_of(tex_samples *samples, size_t channel) {
    return tex_channel_quantile(samples, channel, 0.95F) -
           tex_channel_quantile(samples, channel, 0.05F);
}

static void undo_in_samples(tex_samples *samples, tex_damage damage) {
    for (size_t i = 0; i < samples->count; i++)
        tex_undo_damage(samples->pixels[i], damage);
}

static bool is_filled(tex_samples *samples, size_t channel) {
    return tex_channel_quantile(samples, channel, 0.25F) > 0.9F;
}

static bool is_empty(tex_samples *samples, size_t channel) {
    return tex_channel_quantile(samples, channel, 0.5F) < 0.1F &&
           tex_channel_quantile(samples, channel, 0.9F) < 0.3F;
}

static void find_channels(tex_diagnosis *found, tex_samples *samples) {
    const bool grey = tex_color_quantile(samples, 0.95F) < 0.025F;
    const bool red_filled = is_filled(samples, RED);
    const bool red_unused = grey || red_filled || is_empty(samples, RED);
    /* A decal's alpha is all or nothing; x is mostly in between, unless the map is very steep. */
    const bool x_in_alpha = fabsf(center_of(samples, ALPHA)) < 0.95F &&
                            (red_filled || range_of(samples, ALPHA) < 0.95F);
    if (red_unused && x_in_alpha) {
        found->layout = TEX_LAYOUT_AG;
    } else if (grey) {
        found->content = TEX_CONTENT_GREY;
    } else if (is_empty(samples, BLUE)) {
        found->layout = TEX_LAYOUT_RG;
    } else if (red_filled && is_filled(samples, BLUE) && center_of(samples, RED) > 0.95F) {
        found->content = TEX_CONTENT_NO_ALPHA;
    } else if (center_of(samples, RED) > 0.5F && fabsf(center_of(samples, BLUE)) < off_center &&
               fabsf(center_of(samples, GREEN)) < off_center && range_of(samples, GREEN) > 0) {
        found->damage.swapped = true;
        undo_in_samples(samples, found->damage);
    }
}

/* The usual curves are tried first, since a map's own centre is only roughly flat. */
static tex_damage choose_curve(tex_layout layout, float center) {
    static const tex_damage usual[] = {{.curve = TEX_CURVE_SRGB_ENCODED},
                                       {.curve = TEX_CURVE_SRGB_DECODED},
                                       {.curve = TEX_CURVE_POWER, .exponent = 2.2F},
                                       {.curve = TEX_CURVE_POWER, .exponent = 1 / 2.2F}};
    const float stored = tex_clampf((center + 1) / 2, 0.02F, 0.98F);
    tex_damage best = {.curve = TEX_CURVE_POWER, .exponent = logf(0.5F) / logf(stored)};
    float least_miss = INFINITY;
    for (size_t i = 0; i < TEX_COUNT_OF(usual); i++) {
        float pixel[4] = {stored};
        tex_undo_damage(pixel, usual[i]);
        const float offset = fabsf(component(pixel[RED]));
        /* The two kinds are 2 steps apart at flat. A tie goes to sRGB, which is the commoner. */
        const float miss = offset + (usual[i].curve == TEX_CURVE_POWER ? 0.012F : 0);
        if (offset < (layout == TEX_LAYOUT_RGB ? 0.1F : 0.06F) && miss < least_miss) {
            least_miss = miss;
            best = usual[i];
        }
    }
    return best;
}

/* Whether the map slopes along one axis or diagonal at most, as a plane or a row of slats does. */
static bool is_ridged(tex_samples *samples, tex_layout layout) {
    if (range_of(samples, GREEN) == 0 || range_of(samples, x_channel(layout)) == 0)
        return true;
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] =
            fabsf(samples->pixels[i][x_channel(layout)] - samples->pixels[i][GREEN]);
    return tex_quantile(samples->values, samples->count, 0.95F) < 0.005F;
}

/* A curve moves x and y off centre together, except that it seldom touches alpha. */
static void find_curve(tex_diagnosis *found, tex_samples *samples) {
    const float x = center_of(samples, x_channel(found->layout));
    const float y = center_of(samples, GREEN);
    const bool together = fabsf(x - y) < 0.12F;
    const bool spared_alpha = found->layout == TEX_LAYOUT_AG && fabsf(x) < off_center;
    /* Vectors that are in order point where they were meant to. */
    const bool in_order =
        found->layout == TEX_LAYOUT_RGB
            ? length_error(samples, (tex_damage){0}, 0) < 0.008F
            : is_ridged(samples, found->layout) && (!together || found->has_relief);
    if (fabsf(y) < off_center || in_order || !(together || spared_alpha))
        return;
    tex_damage damage = choose_curve(found->layout, together ? (x + y) / 2 : y);
    const bool usual =
        damage.curve != TEX_CURVE_POWER || damage.exponent == 2.2F || damage.exponent == 1 / 2.2F;
    if (!usual && found->layout != TEX_LAYOUT_RGB && !(together && found->has_relief))
        return;
    damage.alpha_curved = found->layout == TEX_LAYOUT_AG && together;
    undo_in_samples(samples, damage);
    found->damage = damage;
}

/* Medians over the rgb pixels whose squared tilt lies in a range. All 0 if there are hardly any. */
typedef struct slope_class {
    float z, length;
} slope_class;

static slope_class measure_class(tex_samples *samples, float least_tilt, float most_tilt) {
    float medians[2] = {0};
    for (size_t which = 0; which < 2; which++) {
        size_t count = 0;
        for (size_t i = 0; i < samples->count; i++) {
            const float *pixel = samples->pixels[i];
            const float tilt = tilt_squared(pixel, TEX_LAYOUT_RGB);
            if (tilt >= least_tilt && tilt <= most_tilt)
                samples->values[count++] =
                    which == 0 ? component(pixel[BLUE]) : length_of(pixel, TEX_LAYOUT_RGB);
        }
        if (count > samples->count / 500)
            medians[which] = tex_quantile(samples->values, count, 0.5F);
    }
    return (slope_class){medians[0], medians[1]};
}

static float tilt_quantile(tex_samples *samples, float share) {
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] = tilt_squared(samples->pixels[i], TEX_LAYOUT_RGB);
    return tex_quantile(samples->values, samples->count, share);
}

/* Z stored as 0..1 falls away from 1 twice as fast as it should. Averaging shortens vectors too,
 * but not as exactly, not as much on the steepest slopes, and never so that they point inward. */
static bool has_unsigned_z(tex_samples *samples, bool lossy) {
    const float sloping = 0.02F;
    const float error = length_error(samples, (tex_damage){.unsigned_z = true}, sloping);
    if (error < 0.004F && error < length_error(samples, (tex_damage){0}, sloping) / 6)
        return true;
    if (error > 0.16F || length_quantile(samples, TEX_LAYOUT_RGB, 0.99F) < 0.85F)
        return false;
    if (error < 0.07F && component(tex_channel_quantile(samples, BLUE, 0.1F)) < -0.1F)
        return true;
    /* Compression hides an even scaling from is_evenly_scaled, but flat ground still shows it. */
    const slope_class flat = measure_class(samples, 0, sloping);
    if (lossy && flat.length > 0 && flat.length < 0.83F)
        return false;
    const float tilt = tilt_quantile(samples, 0.99F);
    const float due = sqrtf(fmaxf(1 - tilt, 0));
    const float z = measure_class(samples, tilt_quantile(samples, 0.98F), 2).z;
    return tilt > 0.15F && 1 - z > 1.7F * (1 - due) && due - z > 0.18F;
}

static bool is_evenly_scaled(tex_samples *samples) {
    const float high = length_quantile(samples, TEX_LAYOUT_RGB, 0.9F);
    return high < 0.94F && high - length_quantile(samples, TEX_LAYOUT_RGB, 0.25F) < 0.03F;
}

static tex_lengths judge_lengths(tex_samples *samples, tex_layout layout, bool lossy) {
    const float median = length_quantile(samples, layout, 0.5F);
    const float high = length_quantile(samples, layout, 0.9F);
    const float highest = length_quantile(samples, layout, 0.99F);
    if (layout != TEX_LAYOUT_RGB)
        return highest > 1.1F && (!lossy || high > 1.2F) ? TEX_LENGTHS_WRONG : TEX_LENGTHS_UNIT;
    if (tex_channel_quantile(samples, BLUE, 0.002F) > 0.997F && highest > 1.04F)
        return highest < 1.42F ? TEX_LENGTHS_BLUE_FILLED : TEX_LENGTHS_WRONG;
    const bool too_short =
        is_evenly_scaled(samples) || (lossy ? high < 0.86F : high < 0.83F || median < 0.75F);
    /* Flat vectors cannot be stored too long, so it is on the slopes that this shows. */
    const slope_class slopes = measure_class(samples, 0.06F, 2);
    const bool too_long = median > 1.06F || slopes.length > 1.06F || slopes.z > 0.98F ||
                          (!lossy && (high > 1.12F || highest > 1.25F));
    if (too_short || too_long)
        return TEX_LENGTHS_WRONG;
    const bool even = length_quantile(samples, layout, 0.1F) > 0.95F && high < 1.05F;
    return even ? TEX_LENGTHS_UNIT : TEX_LENGTHS_UNEVEN;
}

static void find_lean(tex_diagnosis *found, tex_samples *samples) {
    const float x = center_of(samples, x_channel(found->layout));
    const float y = center_of(samples, GREEN);
    if (hypotf(x, y) > off_center) {
        found->lean[0] = x;
        found->lean[1] = y;
    }
}

static bool fits_oct(tex_samples *samples) {
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] =
            fabsf(component(samples->pixels[i][RED])) + fabsf(component(samples->pixels[i][GREEN]));
    return tex_quantile(samples->values, samples->count, 0.99F) < 1.03F;
}

static bool resembles_normals(const tex_diagnosis *found, tex_samples *samples) {
    if (found->layout != TEX_LAYOUT_RGB)
        return true;
    const bool off =
        found->damage.curve != TEX_CURVE_NONE || found->lean[0] != 0 || found->lean[1] != 0;
    return component(tex_channel_quantile(samples, BLUE, 0.35F)) > -0.05F &&
           fabsf(found->median_length - 1) < (off ? 0.22F : 0.8F);
}

/* In a picture, red and green rise and fall together with the light. */
static bool is_shaded_like_a_picture(tex_samples *samples) {
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] = samples->pixels[i][RED] - samples->pixels[i][GREEN];
    const float apart = tex_quantile(samples->values, samples->count, 0.95F) -
                        tex_quantile(samples->values, samples->count, 0.05F);
    return apart < 0.6F * range_of(samples, GREEN);
}

static tex_likeness judge_likeness(const tex_diagnosis *found, tex_samples *samples) {
    const bool centered = found->lean[0] == 0 && found->lean[1] == 0;
    const bool curved = found->damage.curve != TEX_CURVE_NONE;
    if (found->layout == TEX_LAYOUT_AG)
        return centered && is_filled(samples, RED) ? TEX_LIKENESS_STRONG : TEX_LIKENESS_NONE;
    if (found->layout == TEX_LAYOUT_RGB && !found->damage.swapped &&
        (centered || found->has_relief) && length_error(samples, (tex_damage){0}, 0) < 0.008F)
        return curved && !found->has_relief ? TEX_LIKENESS_FAIR : TEX_LIKENESS_STRONG;
    if (!centered || found->damage.swapped || is_shaded_like_a_picture(samples))
        return TEX_LIKENESS_NONE;
    const bool fair =
        found->layout == TEX_LAYOUT_RG ? !curved : found->median_length > (curved ? 0.82F : 0.38F);
    return fair ? TEX_LIKENESS_FAIR : TEX_LIKENESS_NONE;
}

static void examine(tex_diagnosis *found, tex_samples *samples, tex_file_info file) {
    const bool lossy = tex_is_lossy(file);
    if (file.codec == TEX_CODEC_BC5)
        found->layout = TEX_LAYOUT_RG;
    else
        find_channels(found, samples);
    if (found->content != TEX_CONTENT_NORMALS)
        return;
    const tex_layout layout = found->layout;
    found->flat_code = tex_channel_quantile(samples, GREEN, 0.5F) * UINT8_MAX;
    found->has_relief = range_of(samples, GREEN) + range_of(samples, x_channel(layout)) > 0.04F;
    if (!found->damage.swapped)
        find_curve(found, samples);
    if (layout == TEX_LAYOUT_RGB && !is_evenly_scaled(samples) && has_unsigned_z(samples, lossy)) {
        found->damage.unsigned_z = true;
        undo_in_samples(samples, (tex_damage){.unsigned_z = true});
    }
    found->lengths = judge_lengths(samples, layout, lossy);
    found->median_length = length_quantile(samples, layout, 0.5F);
    found->fits_oct = layout == TEX_LAYOUT_RG && fits_oct(samples);
    find_lean(found, samples);
    if (resembles_normals(found, samples))
        found->likeness = judge_likeness(found, samples);
    else
        *found = (tex_diagnosis){.content = TEX_CONTENT_OTHER, .green = TEX_GREEN_AUTO};
}

tex_status tex_diagnose_values(tex_diagnosis *diagnosis, const tex_image *image, tex_file_info file,
                               tex_error *error) {
    *diagnosis = (tex_diagnosis){.green = TEX_GREEN_AUTO};
    tex_samples samples;
    TEX_TRY(tex_samples_take(&samples, image, error));
    examine(diagnosis, &samples, file);
    tex_samples_free(&samples);
    return TEX_OK;
}

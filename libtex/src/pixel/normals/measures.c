#include "pixel/normals/measures.h"

#include <string.h>

float tex_length_quantile(tex_samples *samples, tex_layout layout, float share) {
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] = length_of(samples->pixels[i], layout);
    return tex_quantile(samples->values, samples->count, share);
}

float tex_length_error(tex_samples *samples, tex_damage damage, float least_tilt) {
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const float *stored = samples->pixels[i];
        float pixel[4] = {stored[RED], stored[GREEN], stored[BLUE], stored[ALPHA]};
        tex_undo_damage(pixel, damage);
        if (tilt_squared(pixel, TEX_LAYOUT_RGB) >= least_tilt)
            samples->values[count++] = fabsf(length_of(pixel, TEX_LAYOUT_RGB) - 1);
    }
    return tex_quantile(samples->values, count, median);
}

bool tex_has_exact_lengths(tex_samples *samples) {
    return tex_length_error(samples, (tex_damage){0}, 0) < limits.shape.exact;
}

float tex_center_of(tex_samples *samples, size_t channel) {
    double sum = 0;
    for (size_t i = 0; i < samples->count; i++)
        sum += (double)samples->pixels[i][channel];
    const float mean = component((float)(sum / (double)samples->count));
    const float middle = component(tex_channel_quantile(samples, channel, median));
    const bool both_off =
        middle * mean > 0 && fminf(fabsf(middle), fabsf(mean)) > limits.shape.off_center;
    return both_off || fabsf(middle - mean) < limits.shape.off_center ? middle : mean;
}

float tex_range_of(tex_samples *samples, size_t channel) {
    return tex_channel_quantile(samples, channel, 1 - limits.share.tail) -
           tex_channel_quantile(samples, channel, limits.share.tail);
}

bool tex_is_centered(tex_samples *samples, size_t channel) {
    return fabsf(tex_center_of(samples, channel)) < limits.shape.off_center;
}

bool tex_is_filled(tex_samples *samples, size_t channel) {
    return tex_channel_quantile(samples, channel, limits.share.quartile) > limits.channel.filled;
}

bool tex_has_relief(tex_samples *samples, tex_layout layout) {
    return tex_range_of(samples, GREEN) + tex_range_of(samples, x_channel(layout)) >
           limits.shape.relief;
}

bool tex_has_diagonal_slats(tex_samples *samples, tex_layout layout) {
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] = samples->pixels[i][x_channel(layout)];
    return tex_channel_correlation(samples, GREEN) > limits.shape.slat_correlation;
}

bool tex_is_shaded_like_a_picture(tex_samples *samples) {
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] = samples->pixels[i][RED] - samples->pixels[i][GREEN];
    const float apart = tex_quantile(samples->values, samples->count, 1 - limits.share.tail) -
                        tex_quantile(samples->values, samples->count, limits.share.tail);
    return apart < limits.shape.picture_spread * tex_range_of(samples, GREEN);
}

void tex_list_tilts(tex_samples *samples) {
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] = tilt_squared(samples->pixels[i], TEX_LAYOUT_RGB);
}

float tex_tilt_quantile(tex_samples *samples, float share) {
    tex_list_tilts(samples);
    return tex_quantile(samples->values, samples->count, share);
}

tex_slope_class tex_measure_slopes(tex_samples *samples, float least_tilt, float most_tilt) {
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
        if ((float)count > limits.samples.least_class_share * (float)samples->count)
            medians[which] = tex_quantile(samples->values, count, median);
    }
    return (tex_slope_class){medians[0], medians[1]};
}

float tex_steepest_z(tex_samples *samples) {
    return tex_measure_slopes(samples, tex_tilt_quantile(samples, 1 - limits.share.steepest),
                              INFINITY)
        .z;
}

tex_samples tex_slopes_of_shade(tex_samples *samples, bool bright) {
    tex_samples part = {0, samples->pixels, samples->values};
    for (size_t i = 0; i < samples->count; i++) {
        float pixel[4];
        memcpy(pixel, samples->pixels[i], sizeof pixel);
        if ((component(pixel[RED]) + 2 * component(pixel[GREEN]) >= 0) == bright) {
            memmove(samples->pixels[i], part.pixels[part.count], sizeof pixel);
            memcpy(part.pixels[part.count++], pixel, sizeof pixel);
        }
    }
    return part;
}

void tex_undo_in_samples(tex_samples *samples, tex_damage damage) {
    for (size_t i = 0; i < samples->count; i++)
        tex_undo_damage(samples->pixels[i], damage);
}

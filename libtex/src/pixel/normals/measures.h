/* Statistics of a sample of pixels that are read as normals. Most overwrite its `values`. */
#ifndef TEX_PIXEL_NORMALS_MEASURES_H
#define TEX_PIXEL_NORMALS_MEASURES_H

#include "pixel/normals/damage.h"
#include "pixel/normals/thresholds.h"
#include "pixel/samples.h"

#include <math.h>

enum { RED, GREEN, BLUE, ALPHA };

static const float median = 0.5F;

static inline float component(float stored) {
    return 2 * stored - 1;
}

static inline size_t x_channel(tex_layout layout) {
    return layout == TEX_LAYOUT_AG ? ALPHA : RED;
}

static inline float tilt_squared(const float pixel[4], tex_layout layout) {
    const float x = component(pixel[x_channel(layout)]);
    const float y = component(pixel[GREEN]);
    return x * x + y * y;
}

static inline float length_of(const float pixel[4], tex_layout layout) {
    const float tilt = tilt_squared(pixel, layout);
    const float z = component(pixel[BLUE]);
    return sqrtf(layout == TEX_LAYOUT_RGB ? tilt + z * z : fmaxf(tilt, 1));
}

static inline float z_at_tilt(float tilt) {
    return sqrtf(fmaxf(1 - tilt, 0));
}

/* Leaves the lengths in `values`. */
float tex_length_quantile(tex_samples *samples, tex_layout layout, float share);

/* The median distance from unit length, with `damage` undone, of the rgb pixels whose squared tilt
 * is at least `least_tilt`. */
float tex_length_error(tex_samples *samples, tex_damage damage, float least_tilt);
bool tex_has_exact_lengths(tex_samples *samples);

/* Where a channel's component centres. The median is the flat ground between the bumps, unless
 * there is none and it has fallen on one of the slopes. */
float tex_center_of(tex_samples *samples, size_t channel);

float tex_range_of(tex_samples *samples, size_t channel);
bool tex_is_centered(tex_samples *samples, size_t channel);
bool tex_is_filled(tex_samples *samples, size_t channel);
bool tex_has_relief(tex_samples *samples, tex_layout layout);
bool tex_has_diagonal_slats(tex_samples *samples, tex_layout layout);

/* In a picture, red and green rise and fall together with the light. */
bool tex_is_shaded_like_a_picture(tex_samples *samples);

/* Squared tilts of rgb pixels: the first lists them in `values`. */
void tex_list_tilts(tex_samples *samples);
float tex_tilt_quantile(tex_samples *samples, float share);

typedef struct tex_slope_class {
    float z, length;
} tex_slope_class;

/* Medians over the rgb pixels whose squared tilt lies in a range. All 0 if there are hardly any. */
tex_slope_class tex_measure_slopes(tex_samples *samples, float least_tilt, float most_tilt);

float tex_steepest_z(tex_samples *samples);

/* JPEG leaks fine detail in brightness into blue, which raises z on the slopes that are brighter
 * than flat, and lowers it on the others. This moves one kind to the front, and gives those. */
tex_samples tex_slopes_of_shade(tex_samples *samples, bool bright);

void tex_undo_in_samples(tex_samples *samples, tex_damage damage);

#endif

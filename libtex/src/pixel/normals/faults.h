/* The tests for single faults, on a sample of a normal map's pixels. Those that find damage also
 * undo it in the sample, so that the next test sees a map with one fault fewer. */
#ifndef TEX_PIXEL_NORMALS_FAULTS_H
#define TEX_PIXEL_NORMALS_FAULTS_H

#include "pixel/normals/damage.h"
#include "pixel/samples.h"

typedef enum tex_content {
    TEX_CONTENT_NORMALS,      /* in tangent space, sound or damaged */
    TEX_CONTENT_OBJECT_SPACE, /* unit vectors that point every way */
    TEX_CONTENT_GREY,         /* most likely heights */
    TEX_CONTENT_NO_ALPHA,     /* the ag layout, without the channel that held x */
    TEX_CONTENT_OTHER
} tex_content;

typedef struct tex_channel_use {
    tex_content content;
    tex_layout layout; /* TEX_LAYOUT_RG stands for any layout without blue */
    bool blue_is_data;
    tex_damage damage; /* a swap or an inverted z */
} tex_channel_use;

typedef enum tex_lengths {
    TEX_LENGTHS_UNIT,
    TEX_LENGTHS_NEAR_UNIT, /* as resizing and lossy compression usually leave them */
    TEX_LENGTHS_UNEVEN,    /* as they do at worst */
    TEX_LENGTHS_SHORT,
    TEX_LENGTHS_LONG,
    TEX_LENGTHS_BLUE_FILLED /* x and y are right, and blue is at its maximum throughout */
} tex_lengths;

typedef enum tex_certainty { TEX_ABSENT, TEX_LIKELY, TEX_CERTAIN } tex_certainty;

bool tex_has_x_in_alpha(tex_samples *samples);
/* For any layout but ag. `expected` is believed where the pixels fit it as well as another. */
tex_channel_use tex_find_channel_use(tex_samples *samples, tex_layout expected);
/* A gamma curve that was applied to the map as if it were colour. */
tex_damage tex_find_curve(tex_samples *samples, tex_layout layout, bool lossy);
tex_certainty tex_find_unsigned_z(tex_samples *samples, bool lossy);
tex_lengths tex_judge_lengths(tex_samples *samples, tex_layout layout, bool lossy);

/* Whether the curve is sRGB's or gamma 2.2, and not one that was merely fitted. */
bool tex_is_usual_curve(tex_damage damage);
/* Whether a program might have applied it. Some curve fits almost any picture of two colours. */
bool tex_is_plausible_curve(tex_damage damage);

#endif

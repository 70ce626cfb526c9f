/* A mask's last steps, which look at one value at a time: levels, gamma, threshold, invert, range.
 */
#ifndef TEX_MAPS_TONE_H
#define TEX_MAPS_TONE_H

#include <tex/mask.h>

typedef struct tex_tone {
    double low, high; /* the levels */
    double exponent;
    bool steps;
    double threshold, softness;
    double black, white; /* the range, swapped to invert */
} tex_tone;

/* The decimal that a setting was typed as. 0.7 is halfway between two 8-bit codes; 0.7F is not. */
double tex_as_typed(float setting);

/* Automatic levels are left at 0..1, for the caller to fill in. */
tex_tone tex_tone_of(const tex_mask_params *params);

bool tex_tone_changes_nothing(const tex_tone *tone);

typedef void tex_tone_kernel(double *values, size_t count, const tex_tone *tone);
tex_tone_kernel *tex_tone_kernel_for(const tex_context *context);

#endif

/* Mixing two colours, after the interpolation rules of CSS Color 4. */
#ifndef TEX_RAMP_MIX_H
#define TEX_RAMP_MIX_H

#include <tex/ramp.h>

enum { TEX_CHANNELS = 4, TEX_ALPHA_CHANNEL = 3 };

/* Two colours of one space, with missing components filled in and hues turned so that a straight
 * line between them goes the right way round. */
typedef struct tex_mix {
    tex_space space;
    bool premultiplied;
    uint32_t missing; /* at both ends */
    double from[TEX_CHANNELS];
    double to[TEX_CHANNELS];
} tex_mix;

/* Converts for mixing: what was missing stays so, and a grey's hue is marked as missing. */
tex_color tex_color_for_mixing(tex_color color, tex_space space);

/* Takes results of tex_color_for_mixing, or of tex_mix_at. */
tex_mix tex_mix_between(const tex_color *from, const tex_color *to, const tex_mixing *mixing);

/* How much a channel changes from end to end, in the values that are interpolated. */
double tex_mix_rise(const tex_mix *mix, int channel);

/* Each channel has its own share of the way, in 0..1. The result is in the mix's space. */
tex_color tex_mix_each_at(const tex_mix *mix, const double shares[TEX_CHANNELS]);
tex_color tex_mix_at(const tex_mix *mix, double share);

bool tex_same_color(const tex_color *a, const tex_color *b);

#endif

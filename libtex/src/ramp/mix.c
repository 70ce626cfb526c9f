#include "ramp/mix.h"

#include "color/spaces.h"
#include "core/common.h"

/* Components with the same letter are analogous: one that is missing stays so across spaces. */
static const char *const component_kinds[] = {
    [TEX_SPACE_SRGB] = "rgb",  [TEX_SPACE_LINEAR] = "rgb", [TEX_SPACE_OKLAB] = "LAB",
    [TEX_SPACE_OKLCH] = "LCH", [TEX_SPACE_HSL] = "HCL",    [TEX_SPACE_HSV] = "HCV"};

tex_color tex_color_for_mixing(tex_color color, tex_space space) {
    tex_color converted = tex_color_convert(color, space);
    for (int i = 0; i < 3; i++) {
        const char *twin = strchr(component_kinds[space], component_kinds[color.space][i]);
        if (twin && color.missing >> i & 1)
            converted.missing |= 1U << (twin - component_kinds[space]);
    }
    const int hue = tex_hue_index(space);
    const bool chroma_given = color.space != space || !(color.missing & 1U << 1);
    const double grey_below = space == TEX_SPACE_OKLCH ? 4e-6 : 1e-5;
    if (hue >= 0 && chroma_given && fabs(converted.components[1]) <= grey_below)
        converted.missing |= 1U << hue;
    return converted;
}

static void turn_hues(double *from, double *to, tex_hue way) {
    *from = tex_wrap_hue(*from);
    *to = tex_wrap_hue(*to);
    /* Rounded, so that noise from a conversion does not decide a tie. */
    const double rise = round((*to - *from) * 1e9) / 1e9;
    bool wraps = fabs(rise) > 180;
    if (way == TEX_HUE_LONGER)
        wraps = fabs(rise) < 180;
    else if (way != TEX_HUE_SHORTER)
        wraps = way == TEX_HUE_INCREASING ? rise < 0 : rise > 0;
    if (wraps)
        *(rise > 0 ? from : to) += 360;
}

static double channel_of(const tex_color *color, int channel) {
    return channel == TEX_ALPHA_CHANNEL ? color->alpha : color->components[channel];
}

tex_mix tex_mix_between(const tex_color *from, const tex_color *to, const tex_mixing *mixing) {
    tex_mix mix = {.space = from->space, .missing = from->missing & to->missing};
    for (int i = 0; i < TEX_CHANNELS; i++) {
        const bool both = mix.missing >> i & 1;
        mix.from[i] = channel_of(from->missing >> i & 1 && !both ? to : from, i);
        mix.to[i] = channel_of(to->missing >> i & 1 && !both ? from : to, i);
    }
    const int hue = tex_hue_index(mix.space);
    if (hue >= 0)
        turn_hues(&mix.from[hue], &mix.to[hue], mixing->hue);
    mix.premultiplied = mixing->alpha == TEX_MIX_PREMULTIPLIED;
    return mix;
}

static bool is_weighted(const tex_mix *mix, int channel) {
    return mix->premultiplied && channel != TEX_ALPHA_CHANNEL &&
           channel != tex_hue_index(mix->space);
}

double tex_mix_rise(const tex_mix *mix, int channel) {
    if (!is_weighted(mix, channel))
        return mix->to[channel] - mix->from[channel];
    return mix->to[channel] * mix->to[TEX_ALPHA_CHANNEL] -
           mix->from[channel] * mix->from[TEX_ALPHA_CHANNEL];
}

tex_color tex_mix_each_at(const tex_mix *mix, const double shares[TEX_CHANNELS]) {
    const double first_alpha = mix->from[TEX_ALPHA_CHANNEL];
    const double alpha_rise = tex_mix_rise(mix, TEX_ALPHA_CHANNEL);
    tex_color color = {.space = mix->space,
                       .alpha = first_alpha + alpha_rise * shares[TEX_ALPHA_CHANNEL],
                       .missing = mix->missing};
    for (int i = 0; i < 3; i++) {
        const double from = mix->from[i];
        const double to = mix->to[i];
        double value = from + (to - from) * shares[i];
        if (is_weighted(mix, i) && alpha_rise != 0 && color.alpha > 0)
            value = (from * first_alpha + tex_mix_rise(mix, i) * shares[i]) / color.alpha;
        color.components[i] = tex_clamp(value, TEX_MIN(from, to), TEX_MAX(from, to));
    }
    return color;
}

tex_color tex_mix_at(const tex_mix *mix, double share) {
    return tex_mix_each_at(mix, (const double[]){share, share, share, share});
}

bool tex_same_color(const tex_color *a, const tex_color *b) {
    bool same = a->space == b->space && a->missing == b->missing;
    for (int i = 0; same && i < TEX_CHANNELS; i++)
        same = fabs(channel_of(a, i) - channel_of(b, i)) < 1e-12;
    return same;
}

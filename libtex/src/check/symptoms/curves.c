/* Gamma curves that were applied to a map as if it were colour. */
#include "check/symptoms/steps.h"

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
    if (tex_range_of(samples, GREEN) == 0 || tex_range_of(samples, x_channel(layout)) == 0)
        return true;
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] =
            fabsf(samples->pixels[i][x_channel(layout)] - samples->pixels[i][GREEN]);
    return tex_quantile(samples->values, samples->count, 0.95F) < 0.005F;
}

/* A curve moves x and y off centre together, except that it seldom touches alpha. */
void tex_find_curve(tex_diagnosis *found, tex_samples *samples, bool lossy) {
    const float x = tex_center_of(samples, x_channel(found->layout));
    const float y = tex_center_of(samples, GREEN);
    const bool together = fabsf(x - y) < 0.12F;
    const bool spared_alpha = found->layout == TEX_LAYOUT_AG && fabsf(x) < off_center;
    /* Vectors that are in order point where they were meant to. */
    const bool in_order =
        found->layout == TEX_LAYOUT_RGB
            ? tex_length_error(samples, (tex_damage){0}, 0) < 0.008F
            : is_ridged(samples, found->layout) && (!together || found->has_relief);
    if (fabsf(y) < off_center || in_order || !(together || spared_alpha))
        return;
    tex_damage damage = choose_curve(found->layout, together ? (x + y) / 2 : y);
    const bool usual =
        damage.curve != TEX_CURVE_POWER || damage.exponent == 2.2F || damage.exponent == 1 / 2.2F;
    if (!usual && found->layout != TEX_LAYOUT_RGB && !(together && found->has_relief))
        return;
    /* Compression leaves diagonal slats off centre and only roughly in order. */
    if (lossy && !usual && found->diagonal_slats && found->layout == TEX_LAYOUT_RGB &&
        tex_length_error(samples, (tex_damage){0}, 0) <
            fminf(0.04F, tex_length_error(samples, damage, 0)))
        return;
    damage.alpha_curved = found->layout == TEX_LAYOUT_AG && together;
    tex_undo_in_samples(samples, damage);
    found->damage = damage;
}

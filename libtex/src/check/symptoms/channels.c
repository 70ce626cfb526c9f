/* Which channel holds what. */
#include "check/symptoms/steps.h"

static bool is_empty(tex_samples *samples, size_t channel) {
    return tex_channel_quantile(samples, channel, 0.5F) < 0.1F &&
           tex_channel_quantile(samples, channel, 0.9F) < 0.3F;
}

static bool is_grey(tex_samples *samples) {
    return tex_color_quantile(samples, 0.95F) < 0.025F;
}

bool tex_has_x_in_alpha(tex_samples *samples) {
    const bool red_filled = tex_is_filled(samples, RED);
    /* A decal's alpha is all or nothing; x is mostly in between, unless the map is very steep. */
    return fabsf(tex_center_of(samples, ALPHA)) < 0.95F &&
           (red_filled || tex_range_of(samples, ALPHA) < 0.95F) &&
           (red_filled || is_grey(samples) || is_empty(samples, RED));
}

/* Z falls as the slope rises, however it was scaled or compressed. */
static bool has_data_in_blue(tex_samples *samples) {
    if (!tex_is_centered(samples, RED) || !tex_is_centered(samples, GREEN) ||
        tex_is_filled(samples, BLUE) || tex_is_shaded_like_a_picture(samples))
        return false;
    tex_list_tilts(samples);
    return tex_channel_correlation(samples, BLUE) > -0.3F;
}

/* An empty blue reads as inward too, but does not rise with the slope. */
static bool has_inverted_z(tex_samples *samples) {
    if (component(tex_channel_quantile(samples, BLUE, 0.8F)) > 0 ||
        tex_center_of(samples, RED) > 0.5F)
        return false;
    const float error = tex_length_error(samples, (tex_damage){0}, 0.04F);
    if (error > 0 && error < 0.004F)
        return true;
    if (!tex_is_centered(samples, RED) || !tex_is_centered(samples, GREEN))
        return false;
    tex_samples dark = tex_slopes_of_shade(samples, false);
    const float due = sqrtf(fmaxf(1 - tex_tilt_quantile(&dark, 0.99F), 0));
    tex_list_tilts(&dark);
    return tex_channel_correlation(&dark, BLUE) > 0.5F &&
           1 + tex_steepest_z(&dark) > 0.7F * (1 - due);
}

static bool is_swapped(tex_samples *samples) {
    const float red = tex_center_of(samples, RED);
    const bool centered = tex_is_centered(samples, BLUE) && tex_is_centered(samples, GREEN);
    /* A map that leans is off centre either way round, so it takes exact lengths to tell. */
    return red > 0.5F && (centered || (red > 2 * fabsf(tex_center_of(samples, BLUE)) &&
                                       tex_length_error(samples, (tex_damage){0}, 0) < 0.008F));
}

void tex_find_channels(tex_diagnosis *found, tex_samples *samples, tex_layout expected) {
    const bool blue_unread = expected != TEX_LAYOUT_RGB && expected != TEX_LAYOUT_AG;
    if (is_grey(samples)) {
        found->content = TEX_CONTENT_GREY;
    } else if (!blue_unread && has_inverted_z(samples)) {
        found->damage.inverted_z = true;
    } else if (is_empty(samples, BLUE)) {
        found->layout = TEX_LAYOUT_RG;
    } else if (blue_unread && has_data_in_blue(samples)) {
        found->layout = TEX_LAYOUT_RG;
        found->blue_is_data = true;
    } else if (tex_is_filled(samples, RED) && tex_is_filled(samples, BLUE) &&
               tex_center_of(samples, RED) > 0.95F) {
        found->content = TEX_CONTENT_NO_ALPHA;
    } else {
        found->damage.swapped = is_swapped(samples);
    }
    if (tex_is_damaged(found->damage))
        tex_undo_in_samples(samples, found->damage);
}

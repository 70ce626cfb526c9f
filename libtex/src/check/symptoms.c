/* What the statistics of a normal map's values say about it. Each step undoes what it finds, so
 * that the next one sees a map with a fault fewer. */
#include "check/islands.h"
#include "check/symptoms/steps.h"
#include "pixel/background.h"

static void find_lean(tex_diagnosis *found, tex_samples *samples) {
    const float x = tex_center_of(samples, x_channel(found->layout));
    const float y = tex_center_of(samples, GREEN);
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
    const bool off = found->damage.curve != TEX_CURVE_NONE || tex_leans(found);
    return component(tex_channel_quantile(samples, BLUE, 0.35F)) > -0.05F &&
           fabsf(found->median_length - 1) < (off ? 0.22F : 0.8F);
}

static tex_likeness judge_likeness(const tex_diagnosis *found, tex_samples *samples) {
    const bool centered = !tex_leans(found);
    const bool curved = found->damage.curve != TEX_CURVE_NONE;
    const bool rearranged = found->damage.swapped || found->damage.inverted_z;
    if (found->layout == TEX_LAYOUT_AG)
        return centered && tex_is_filled(samples, RED) ? TEX_LIKENESS_STRONG : TEX_LIKENESS_NONE;
    if (found->layout == TEX_LAYOUT_RGB && !rearranged && (centered || found->has_relief) &&
        tex_length_error(samples, (tex_damage){0}, 0) < 0.008F)
        return curved && !found->has_relief ? TEX_LIKENESS_FAIR : TEX_LIKENESS_STRONG;
    if (!centered || found->damage.swapped || tex_is_shaded_like_a_picture(samples))
        return TEX_LIKENESS_NONE;
    const bool fair =
        found->layout == TEX_LAYOUT_RG ? !curved : found->median_length > (curved ? 0.82F : 0.38F);
    return fair ? TEX_LIKENESS_FAIR : TEX_LIKENESS_NONE;
}

static bool has_diagonal_slats(tex_samples *samples, tex_layout layout) {
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] = samples->pixels[i][x_channel(layout)];
    return tex_channel_correlation(samples, GREEN) > 0.8F;
}

/* Narrows the samples to a bake's islands. What alpha means is known only once black is gone. */
static void find_islands(tex_diagnosis *found, tex_islands *islands, const tex_image *image) {
    tex_islands_narrow(islands, false);
    if (tex_has_x_in_alpha(&islands->inner))
        found->layout = TEX_LAYOUT_AG;
    found->alpha_cuts_out = tex_alpha_cuts_out(image, found->layout);
    if (found->alpha_cuts_out)
        tex_islands_narrow(islands, true);
}

bool tex_is_blank_texel(const float stored[4], const tex_diagnosis *found) {
    if (!tex_is_background(stored, found->alpha_cuts_out))
        return false;
    float pixel[4] = {stored[RED], stored[GREEN], stored[BLUE], stored[ALPHA]};
    tex_undo_damage(pixel, found->damage);
    const float length = length_of(pixel, found->layout);
    const bool inward = found->layout == TEX_LAYOUT_RGB && component(pixel[BLUE]) < -0.2F;
    return tex_is_background(stored, false) || inward || length < 0.3F || length > 1.3F;
}

static float blank_share(const tex_diagnosis *found, const tex_samples *all) {
    size_t blank = 0;
    for (size_t i = 0; i < all->count; i++)
        blank += tex_is_blank_texel(all->pixels[i], found);
    return (float)blank / (float)all->count;
}

static void examine(tex_diagnosis *found, tex_samples *samples, bool lossy) {
    const tex_layout layout = found->layout;
    found->flat_code = tex_channel_quantile(samples, GREEN, 0.5F) * UINT8_MAX;
    found->has_relief =
        tex_range_of(samples, GREEN) + tex_range_of(samples, x_channel(layout)) > 0.04F;
    found->diagonal_slats = has_diagonal_slats(samples, layout);
    if (!tex_is_damaged(found->damage))
        tex_find_curve(found, samples, lossy);
    if (layout == TEX_LAYOUT_RGB && !found->damage.inverted_z &&
        tex_has_unsigned_z(samples, lossy)) {
        found->damage.unsigned_z = true;
        tex_undo_in_samples(samples, (tex_damage){.unsigned_z = true});
    }
    found->lengths = tex_judge_lengths(samples, layout, lossy);
    found->median_length = tex_length_quantile(samples, layout, 0.5F);
    found->fits_oct = layout == TEX_LAYOUT_RG && fits_oct(samples);
    find_lean(found, samples);
    if (resembles_normals(found, samples))
        found->likeness = judge_likeness(found, samples);
    else
        *found = (tex_diagnosis){.content = TEX_CONTENT_OTHER, .green = TEX_GREEN_AUTO};
}

tex_status tex_diagnose_values(tex_diagnosis *diagnosis, const tex_image *image, tex_file_info file,
                               tex_layout expected, tex_error *error) {
    *diagnosis = (tex_diagnosis){.green = TEX_GREEN_AUTO};
    const bool lossy = tex_is_lossy(file);
    tex_islands islands;
    /* Lossy compression smears a border over a whole block. */
    TEX_TRY(tex_islands_take(&islands, image, lossy ? 8 : 1, error));
    find_islands(diagnosis, &islands, image);
    if (file.codec == TEX_CODEC_BC5)
        diagnosis->layout = TEX_LAYOUT_RG;
    else if (diagnosis->layout != TEX_LAYOUT_AG)
        tex_find_channels(diagnosis, &islands.inner, expected);
    if (diagnosis->content == TEX_CONTENT_NORMALS)
        examine(diagnosis, &islands.inner, lossy);
    diagnosis->blank_share = blank_share(diagnosis, &islands.all);
    tex_islands_free(&islands);
    return TEX_OK;
}

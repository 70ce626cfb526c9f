#include "pixel/normals/diagnosis.h"

#include "pixel/background.h"
#include "pixel/normals/islands.h"
#include "pixel/normals/measures.h"

static void find_lean(tex_diagnosis *found, tex_samples *samples) {
    const float x = tex_center_of(samples, x_channel(found->layout));
    const float y = tex_center_of(samples, GREEN);
    if (hypotf(x, y) > limits.shape.off_center) {
        found->lean[0] = x;
        found->lean[1] = y;
    }
    found->is_flat = !found->has_relief && hypotf(x, y) < limits.likeness.flat_within &&
                     tex_is_usual_curve(found->damage);
}

static bool fits_oct(tex_samples *samples) {
    for (size_t i = 0; i < samples->count; i++)
        samples->values[i] =
            fabsf(component(samples->pixels[i][RED])) + fabsf(component(samples->pixels[i][GREEN]));
    return tex_quantile(samples->values, samples->count, 1 - limits.share.outlier) <
           limits.layout.diamond;
}

static bool resembles_normals(const tex_diagnosis *found, tex_samples *samples) {
    if (found->layout != TEX_LAYOUT_RGB)
        return true;
    const bool bent = found->damage.curve != TEX_CURVE_NONE || tex_leans(found);
    return component(tex_channel_quantile(samples, BLUE, limits.likeness.outward_share)) >
               limits.likeness.outward &&
           fabsf(found->median_length - 1) <
               (bent ? limits.likeness.bent_within : limits.likeness.within);
}

static tex_likeness judge_likeness(const tex_diagnosis *found, tex_samples *samples) {
    const bool centered = !tex_leans(found);
    const bool curved = found->damage.curve != TEX_CURVE_NONE;
    const bool rearranged = found->damage.swapped || found->damage.inverted_z;
    if (!tex_is_plausible_curve(found->damage))
        return TEX_LIKENESS_NONE;
    if (found->layout == TEX_LAYOUT_AG)
        return centered && tex_is_filled(samples, RED) ? TEX_LIKENESS_STRONG : TEX_LIKENESS_NONE;
    if (found->layout == TEX_LAYOUT_RGB && !rearranged && (centered || found->has_relief) &&
        tex_has_exact_lengths(samples))
        return curved && !found->has_relief ? TEX_LIKENESS_FAIR : TEX_LIKENESS_STRONG;
    if (!centered || found->damage.swapped || found->picture_like)
        return TEX_LIKENESS_NONE;
    const float shortest = curved ? limits.likeness.fair_curved : limits.likeness.fair;
    const bool fair = found->layout == TEX_LAYOUT_RG ? !curved : found->median_length > shortest;
    return fair ? TEX_LIKENESS_FAIR : TEX_LIKENESS_NONE;
}

static void find_faults(tex_diagnosis *found, tex_samples *samples, bool lossy) {
    const tex_layout layout = found->layout;
    found->flat_code = tex_channel_quantile(samples, GREEN, median) * UINT8_MAX;
    found->has_relief = tex_has_relief(samples, layout);
    found->diagonal_slats = tex_has_diagonal_slats(samples, layout);
    if (!tex_is_damaged(found->damage))
        found->damage = tex_find_curve(samples, layout, lossy);
    if (layout == TEX_LAYOUT_RGB && !found->damage.inverted_z)
        found->unsigned_z = tex_find_unsigned_z(samples, lossy);
    found->damage.unsigned_z = found->unsigned_z != TEX_ABSENT;
    found->lengths = tex_judge_lengths(samples, layout, lossy);
    found->median_length = tex_length_quantile(samples, layout, median);
    found->picture_like = layout != TEX_LAYOUT_AG && tex_is_shaded_like_a_picture(samples);
    found->fits_oct = layout == TEX_LAYOUT_RG && fits_oct(samples);
    find_lean(found, samples);
    if (resembles_normals(found, samples))
        found->likeness = judge_likeness(found, samples);
    else
        *found = (tex_diagnosis){.content = TEX_CONTENT_OTHER, .layout = TEX_LAYOUT_RGB};
}

static void diagnose(tex_diagnosis *found, tex_samples *samples, tex_file_info file,
                     tex_layout expected) {
    if (file.codec == TEX_CODEC_BC5) {
        found->layout = TEX_LAYOUT_RG;
    } else if (found->layout != TEX_LAYOUT_AG) {
        const tex_channel_use use = tex_find_channel_use(samples, expected);
        found->content = use.content;
        found->layout = use.layout;
        found->blue_is_data = use.blue_is_data;
        found->damage = use.damage;
    }
    if (found->content == TEX_CONTENT_NORMALS)
        find_faults(found, samples, tex_is_lossy(file));
}

tex_diagnosis tex_diagnose_samples(tex_samples *samples, tex_file_info file) {
    tex_diagnosis found = {.layout = TEX_LAYOUT_RGB};
    diagnose(&found, samples, file, TEX_LAYOUT_RGB);
    return found;
}

/* Narrows the samples to a bake's islands. What alpha means is known only once black is gone. */
static void find_islands(tex_diagnosis *found, tex_islands *islands, const tex_image *image) {
    tex_islands_narrow(islands, false);
    if (tex_has_alpha(image->shape) && tex_has_x_in_alpha(&islands->inner))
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
    const bool inward =
        found->layout == TEX_LAYOUT_RGB && component(pixel[BLUE]) < limits.background.inward;
    return tex_is_background(stored, false) || inward || length < limits.background.shortest ||
           length > limits.background.longest;
}

static float blank_share(const tex_diagnosis *found, const tex_samples *all) {
    size_t blank = 0;
    for (size_t i = 0; i < all->count; i++)
        blank += tex_is_blank_texel(all->pixels[i], found);
    return (float)blank / (float)all->count;
}

tex_status tex_diagnose_values(tex_diagnosis *diagnosis, const tex_image *image, tex_file_info file,
                               tex_layout expected, tex_error *error) {
    *diagnosis = (tex_diagnosis){.layout = TEX_LAYOUT_RGB};
    tex_islands islands;
    TEX_TRY(tex_islands_take(&islands, image, tex_is_lossy(file) ? limits.samples.lossy_border : 1,
                             error));
    find_islands(diagnosis, &islands, image);
    diagnose(diagnosis, &islands.inner, file, expected);
    diagnosis->blank_share = blank_share(diagnosis, &islands.all);
    tex_islands_free(&islands);
    return TEX_OK;
}

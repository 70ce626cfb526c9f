#include "pixel/blue.h"

#include "pixel/background.h"
#include "pixel/layout.h"
#include "pixel/normals/thresholds.h"

#include <math.h>

static void count_texel(tex_blue_tally *tally, const float pixel[4], tex_layout layout) {
    const float other = layout == TEX_LAYOUT_AG ? pixel[0] : pixel[2];
    const bool other_is_filler = other < limits.blue.filler || other > 1 - limits.blue.filler;
    tally->texels++;
    tally->empty += other_is_filler && pixel[2] < limits.blue.filler;
    tally->full += other_is_filler && pixel[2] > 1 - limits.blue.filler;
    tally->repeated += layout == TEX_LAYOUT_AG && other_is_filler &&
                       fabsf(pixel[2] - pixel[1]) < limits.blue.filler;

    const float x = 2 * pixel[0] - 1;
    const float y = 2 * pixel[1] - 1;
    const float z = 2 * pixel[2] - 1;
    const float length = sqrtf(x * x + y * y + z * z);
    const bool unit = fabsf(length - 1) < limits.blue.unit_error;
    const bool inward = z < limits.blue.inward;
    const bool stray = !inward && length < limits.blue.stray_length;
    tally->tilted += x * x + y * y > limits.blue.tilt * limits.blue.tilt;
    const float across = layout == TEX_LAYOUT_AG ? 2 * pixel[3] - 1 : x;
    tally->outside +=
        across * across + y * y > limits.blue.outside_radius * limits.blue.outside_radius;
    tally->unit += unit;
    tally->too_long += length > limits.blue.long_length;
    tally->inward += inward;
    tally->stray += stray;
    tally->fringe += (inward || stray) && !unit && x < -limits.blue.tilt && y < -limits.blue.tilt;
}

void tex_tally_blue(tex_blue_tally *tally, const tex_image *pixels, tex_layout layout,
                    size_t most) {
    const tex_shape shape = pixels->shape;
    const uint64_t texels = tex_pixel_count(shape);
    const uint64_t count = TEX_MIN(texels, most);
    for (uint64_t i = 0; i < count; i++) {
        /* Each comes from its own run of texels, at a place that follows no pattern's period. */
        const uint64_t index = i * texels / count + (i * 0x9E3779B9U >> 8) % (texels / count);
        float pixel[4] = {0, 0, 0, 1};
        tex_load_samples(pixel, (const uint8_t *)pixels->pixels + index * tex_pixel_bytes(shape),
                         shape.channels, shape.sample);
        if (tex_is_background(pixel, false))
            tally->background++;
        else if (pixel[3] > 0 || layout == TEX_LAYOUT_AG)
            count_texel(tally, pixel, layout);
    }
}

void tex_add_blue_tally(tex_blue_tally *sum, const tex_blue_tally *part) {
    sum->background += part->background;
    sum->texels += part->texels;
    sum->empty += part->empty;
    sum->full += part->full;
    sum->repeated += part->repeated;
    sum->tilted += part->tilted;
    sum->outside += part->outside;
    sum->unit += part->unit;
    sum->too_long += part->too_long;
    sum->inward += part->inward;
    sum->stray += part->stray;
    sum->fringe += part->fringe;
}

static bool exceeds(size_t count, float share, const tex_blue_tally *tally) {
    return (float)count > share * (float)tally->texels;
}

tex_blue tex_judge_blue(const tex_blue_tally *tally, tex_layout layout) {
    if (tally->empty == tally->texels || tally->full == tally->texels ||
        tally->repeated == tally->texels)
        return TEX_BLUE_REDUNDANT;
    /* Read as rg, a map may still have its Z in blue. */
    if (layout != TEX_LAYOUT_RGB && layout != TEX_LAYOUT_RG)
        return TEX_BLUE_DATA;
    const size_t odd = tally->inward + tally->stray - (tally->background ? tally->fringe : 0);
    const bool mostly_unit = exceeds(tally->unit, limits.blue.unit_share, tally);
    const bool may_be_z = layout == TEX_LAYOUT_RGB
                              ? !exceeds(tally->too_long, limits.blue.long_share, tally)
                              : mostly_unit;
    if (!exceeds(odd, limits.blue.odd_share, tally))
        return may_be_z ? TEX_BLUE_REDUNDANT : TEX_BLUE_DATA;
    const bool object_space = layout == TEX_LAYOUT_RGB && mostly_unit &&
                              tally->inward > tally->stray &&
                              exceeds(tally->tilted, limits.blue.tilted_share, tally);
    return object_space ? TEX_BLUE_SIGNED_Z : TEX_BLUE_DATA;
}

bool tex_tally_shows_vectors(const tex_blue_tally *tally, tex_layout layout) {
    return tex_layout_is_octahedral(layout) ||
           !exceeds(tally->outside, limits.blue.outside_share, tally);
}

tex_blue_tally tex_survey_blue(const tex_image *normals, tex_layout layout) {
    tex_blue_tally tally = {0};
    if (normals->shape.channels >= 3)
        tex_tally_blue(&tally, normals, layout, limits.samples.count);
    return tally;
}

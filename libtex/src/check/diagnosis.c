/* The parts of a diagnosis that compare pixels with their neighbours. */
#include "check/diagnosis.h"

#include "check/samples.h"
#include "pixel/green.h"
#include "pixel/layout.h"

#include <math.h>

/* The three layouts without blue hold the same kind of numbers, but only the right one reads them
 * as a surface. Gentle slopes are nearly the same in rg and oct, so there `expected` stands. */
static tex_status tell_blueless_apart(tex_diagnosis *found, const tex_image *image,
                                      tex_layout expected, const tex_stream *source,
                                      tex_error *error) {
    enum { LEAST_PIXELS = 256 };
    static const tex_layout layouts[] = {TEX_LAYOUT_RG, TEX_LAYOUT_OCT, TEX_LAYOUT_HEMI_OCT};
    const tex_layout held = tex_layout_is_octahedral(expected) ? expected : TEX_LAYOUT_RG;
    const bool has_evidence = found->has_relief && tex_pixel_count(image->shape) >= LEAST_PIXELS;
    double curl[TEX_LAYOUT_HEMI_OCT + 1] = {0};
    tex_layout best = held;
    for (size_t i = 0; has_evidence && i < TEX_COUNT_OF(layouts); i++)
        TEX_TRY(tex_measure_curl(&curl[layouts[i]], image, layouts[i], &source->context, error));
    for (size_t i = 0; i < TEX_COUNT_OF(layouts); i++) {
        const tex_layout rival = layouts[i];
        /* Compression does more to a map than the difference between these two. */
        const bool alike = rival != TEX_LAYOUT_HEMI_OCT && held != TEX_LAYOUT_HEMI_OCT;
        const bool excluded =
            (alike && tex_is_lossy(source->file)) || (rival == TEX_LAYOUT_OCT && !found->fits_oct);
        if (!excluded && curl[rival] < fmin(curl[best], fmin(curl[held] / 2, curl[held] - 0.002)))
            best = rival;
    }
    found->layout = best;
    if (tex_layout_is_octahedral(best))
        found->lengths = TEX_LENGTHS_UNIT;
    /* Here black is a vector on the horizon, which a steep map has a few of. */
    if (best == TEX_LAYOUT_HEMI_OCT && found->blank_share < 0.02F)
        found->blank_share = 0;
    return TEX_OK;
}

/* The mean difference between two columns, or with `across` false, two rows. */
static float line_difference(const tex_image *image, bool across, uint32_t first, uint32_t second,
                             size_t channels) {
    const uint32_t length = across ? image->shape.height : image->shape.width;
    float sum = 0;
    for (uint32_t i = 0; i < length; i++) {
        float a[4];
        float b[4];
        tex_image_pixel(image, across ? first : i, across ? i : first, a);
        tex_image_pixel(image, across ? second : i, across ? i : second, b);
        sum += tex_pixel_distance(a, b, channels);
    }
    return sum / (float)length;
}

/* A seam is a step at the border that is much larger than those beside it. One as large elsewhere
 * in the picture means that it is only the edge of a tile or a brick. */
static bool has_seam(const tex_image *image, bool across, size_t channels) {
    enum { NEAR = 4, FAR_PLACES = 16 };
    const uint32_t size = across ? image->shape.width : image->shape.height;
    if (size < 4 * NEAR)
        return false;
    const float step = line_difference(image, across, size - 1, 0, channels);
    float near = 0;
    for (uint32_t i = 0; i < NEAR; i++) {
        near += line_difference(image, across, i, i + 1, channels);
        near += line_difference(image, across, size - 2 - i, size - 1 - i, channels);
    }
    float far = 0;
    for (uint32_t i = 1; i < FAR_PLACES; i++) {
        const uint32_t place = size * i / FAR_PLACES;
        far = fmaxf(far, line_difference(image, across, place - 1, place, channels));
    }
    return step > 1.6F * near / (2 * NEAR) + 2.0F / UINT8_MAX && step > 1.1F * far;
}

static tex_status examine_restored(tex_diagnosis *found, const tex_image *image,
                                   tex_layout expected, bool in_full, const tex_stream *source,
                                   tex_error *error) {
    if (found->layout == TEX_LAYOUT_RG)
        TEX_TRY(tell_blueless_apart(found, image, expected, source, error));
    if (!in_full)
        return TEX_OK;
    const size_t channels = found->layout == TEX_LAYOUT_AG ? 4 : 2;
    /* Islands are not tiled. */
    found->seams[0] = found->blank_share == 0 && has_seam(image, true, channels);
    found->seams[1] = found->blank_share == 0 && has_seam(image, false, channels);
    return tex_find_green(&found->green, image, found->layout, &source->context, error);
}

static tex_status diagnose(tex_diagnosis *found, tex_stream *stream, tex_layout expected,
                           bool in_full, tex_error *error) {
    const tex_image *image = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    TEX_TRY(tex_diagnose_values(found, image, stream->file, expected, error));
    if (found->content != TEX_CONTENT_NORMALS || (!in_full && found->layout != TEX_LAYOUT_RG))
        return TEX_OK;
    tex_stream *restored = NULL;
    TEX_TRY(tex_stream_from_image(&restored, image, &stream->context, error));
    tex_status status = tex_stream_undo_damage(restored, found->damage, error);
    if (status == TEX_OK)
        status = tex_stream_snapshot(restored, &image, error);
    if (status == TEX_OK)
        status = examine_restored(found, image, expected, in_full, stream, error);
    tex_stream_close(restored);
    return status;
}

bool tex_lean_is_fault(const tex_diagnosis *found) {
    const bool whole_tile = !found->seams[0] && !found->seams[1] && found->blank_share == 0;
    return tex_leans(found) && whole_tile && found->layout == TEX_LAYOUT_RGB && found->has_relief &&
           !found->diagonal_slats && fabsf(found->lean[0] - found->lean[1]) < 0.1F;
}

tex_status tex_diagnose_layout(tex_diagnosis *diagnosis, tex_stream *stream, tex_layout expected,
                               tex_error *error) {
    return diagnose(diagnosis, stream, expected, false, error);
}

tex_status tex_diagnose(tex_diagnosis *diagnosis, tex_stream *stream, tex_layout expected,
                        tex_error *error) {
    return diagnose(diagnosis, stream, expected, true, error);
}

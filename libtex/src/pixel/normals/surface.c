#include "pixel/normals/surface.h"

#include "pixel/green.h"
#include "pixel/layout.h"
#include "pixel/normals/measures.h"

#include <float.h>

/* The three layouts without blue hold the same kind of numbers, but only the right one reads them
 * as a surface. Gentle slopes are nearly the same in rg and oct, so there `expected` stands. */
static tex_status tell_blueless_apart(tex_diagnosis *found, const tex_image *image,
                                      tex_layout expected, const tex_stream *source,
                                      tex_error *error) {
    static const tex_layout layouts[] = {TEX_LAYOUT_RG, TEX_LAYOUT_OCT, TEX_LAYOUT_HEMI_OCT};
    const tex_layout held = tex_layout_is_octahedral(expected) ? expected : TEX_LAYOUT_RG;
    const bool has_evidence =
        found->has_relief && tex_pixel_count(image->shape) >= limits.layout.least_pixels;
    double curl[TEX_LAYOUT_HEMI_OCT + 1] = {0};
    for (size_t i = 0; has_evidence && i < TEX_COUNT_OF(layouts); i++)
        TEX_TRY(tex_measure_curl(&curl[layouts[i]], image, layouts[i], &source->context, error));
    double to_beat = fmin(curl[held] * (double)limits.layout.curl_ratio,
                          curl[held] - (double)limits.layout.curl_gain);
    found->layout = held;
    for (size_t i = 0; i < TEX_COUNT_OF(layouts); i++) {
        const tex_layout rival = layouts[i];
        /* Compression does more to a map than the difference between these two. */
        const bool alike = rival != TEX_LAYOUT_HEMI_OCT && held != TEX_LAYOUT_HEMI_OCT;
        const bool excluded =
            (alike && tex_is_lossy(source->file)) || (rival == TEX_LAYOUT_OCT && !found->fits_oct);
        if (!excluded && curl[rival] < to_beat) {
            found->layout = rival;
            to_beat = curl[rival];
        }
    }
    if (tex_layout_is_octahedral(found->layout))
        found->lengths = TEX_LENGTHS_UNIT;
    if (found->layout == TEX_LAYOUT_HEMI_OCT &&
        found->blank_share < limits.background.hemi_oct_share)
        found->blank_share = 0;
    return TEX_OK;
}

/* The columns of an image, or its rows. */
typedef struct image_lines {
    const tex_image *image;
    bool columns;
    size_t channels[2]; /* of the slope from one line to the next, and of that along a line */
} image_lines;

typedef struct line_match {
    float step;          /* the mean difference */
    float mirrored_step; /* the same, if the second line sloped the other way */
    float correlation;   /* of the slope that agrees better, whichever its sign */
} line_match;

static line_match match_lines(const image_lines *lines, uint32_t first, uint32_t second) {
    const tex_shape shape = lines->image->shape;
    const uint32_t length = lines->columns ? shape.height : shape.width;
    struct {
        double a, b, aa, bb, ab;
    } sums[2] = {{0}};
    line_match match = {0};
    for (uint32_t i = 0; i < length; i++) {
        float a[4];
        float b[4];
        tex_image_pixel(lines->image, lines->columns ? first : i, lines->columns ? i : first, a);
        tex_image_pixel(lines->image, lines->columns ? second : i, lines->columns ? i : second, b);
        const size_t across = lines->channels[0];
        const float along = fabsf(a[lines->channels[1]] - b[lines->channels[1]]);
        match.step += fmaxf(along, fabsf(a[across] - b[across])) / (float)length;
        match.mirrored_step += fmaxf(along, fabsf(a[across] + b[across] - 1)) / (float)length;
        for (size_t c = 0; c < 2; c++) {
            const double p = (double)component(a[lines->channels[c]]);
            const double q = (double)component(b[lines->channels[c]]);
            sums[c].a += p;
            sums[c].b += q;
            sums[c].aa += p * p;
            sums[c].bb += q * q;
            sums[c].ab += p * q;
        }
    }
    for (size_t c = 0; c < 2; c++) {
        const double spread = (length * sums[c].aa - sums[c].a * sums[c].a) *
                              (length * sums[c].bb - sums[c].b * sums[c].b);
        const double shared = fabs(length * sums[c].ab - sums[c].a * sums[c].b);
        if (spread > (double)FLT_EPSILON)
            match.correlation = fmaxf(match.correlation, (float)(shared / sqrt(spread)));
    }
    return match;
}

static bool are_apart(line_match pair, line_match usual) {
    if (pair.step < fmaxf(limits.seam.least_step, limits.seam.step_ratio * usual.step) ||
        pair.mirrored_step < limits.seam.groove * pair.step)
        return false;
    return pair.step > limits.seam.cliff * usual.step + limits.seam.least_step ||
           (usual.correlation > limits.seam.related &&
            pair.correlation < limits.seam.unrelated * usual.correlation);
}

/* Most tiling maps have a step at the border, since they were derived or resized without wrapping,
 * and many have a joint there. What marks a crop is that its two borders are unrelated. */
static bool has_seam(const tex_image *image, tex_layout layout, bool columns) {
    const size_t x = x_channel(layout);
    const image_lines lines = {image, columns, {columns ? x : GREEN, columns ? GREEN : x}};
    const uint32_t last = (columns ? image->shape.width : image->shape.height) - 1;
    const uint32_t beside = limits.seam.beside;
    if (last + 1 < 4 * beside)
        return false;
    line_match usual = {0};
    for (uint32_t i = 0; i < 2 * beside; i++) {
        const uint32_t first = i < beside ? i : last - 1 - (i - beside);
        const line_match pair = match_lines(&lines, first, first + 1);
        usual.step += pair.step / (float)(2 * beside);
        usual.correlation += pair.correlation / (float)(2 * beside);
    }
    /* A filter that does not wrap spoils the outermost lines, so the next two must disagree too. */
    return are_apart(match_lines(&lines, last, 0), usual) &&
           are_apart(match_lines(&lines, last - 1, 1), usual);
}

static tex_status examine_restored(tex_diagnosis *found, const tex_image *image,
                                   tex_layout expected, bool in_full, const tex_stream *source,
                                   tex_error *error) {
    if (found->layout == TEX_LAYOUT_RG)
        TEX_TRY(tell_blueless_apart(found, image, expected, source, error));
    if (!in_full)
        return TEX_OK;
    found->has_surface = true;
    /* Islands are not tiled. */
    found->atlas =
        found->blank_share > 0 ? TEX_ATLAS_UNPADDED : tex_find_atlas(image, found->layout);
    found->seams[0] = !found->atlas && has_seam(image, found->layout, true);
    found->seams[1] = !found->atlas && has_seam(image, found->layout, false);
    return tex_find_green(&found->green, image, found->layout, &source->context, error);
}

static tex_status examine(tex_diagnosis *found, tex_stream *stream, tex_layout expected,
                          bool in_full, tex_error *error) {
    if (found->has_surface || found->content != TEX_CONTENT_NORMALS ||
        (!in_full && found->layout != TEX_LAYOUT_RG))
        return TEX_OK;
    const tex_image *image = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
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

tex_status tex_diagnose_surface(tex_diagnosis *diagnosis, tex_stream *stream, tex_layout expected,
                                tex_error *error) {
    return examine(diagnosis, stream, expected, true, error);
}

tex_status tex_refine_layout(tex_diagnosis *diagnosis, tex_stream *stream, tex_layout expected,
                             tex_error *error) {
    return examine(diagnosis, stream, expected, false, error);
}

bool tex_lean_is_fault(const tex_diagnosis *found) {
    const bool whole_tile = !found->seams[0] && !found->seams[1] && !found->atlas;
    return tex_leans(found) && whole_tile && found->layout == TEX_LAYOUT_RGB && found->has_relief &&
           !found->diagonal_slats && fabsf(found->lean[0] - found->lean[1]) < limits.lean.alike;
}

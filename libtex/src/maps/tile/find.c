/* A pattern is straightened and cut at whole repeats. Anything else is cut as it lies. */
#include "maps/tile/lattice.h"
#include "maps/tile/parts.h"
#include "pixel/between.h"
#include "pixel/rescale.h"
#include "pixel/resize.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_SIDE = 48 }; /* that can show a pattern */

typedef struct finding {
    const tex_seam_search *search;
    const tex_context *context;
    tex_gains gains;
    tex_image colors, cues; /* small */
    tex_plane joints;
    tex_seams coarse;
} finding;

tex_status tex_shrink_for_pattern(tex_image *small, const tex_image *image,
                                  const tex_context *context, tex_error *error) {
    const tex_shape shape = image->shape;
    const double scale = fmin(1, (double)TEX_PATTERN_SIDE / TEX_MAX(shape.width, shape.height));
    return tex_resize(small, image, (uint32_t)fmax(1, round(shape.width * scale)),
                      (uint32_t)fmax(1, round(shape.height * scale)),
                      (tex_meaning){.role = TEX_ROLE_DATA}, context, error);
}

/* The pattern of a fence or a grating is in its alpha. */
static void premultiply(const tex_image *image) {
    const tex_shape shape = image->shape;
    for (size_t i = 0; i < tex_pixel_count(shape); i++) {
        void *pixel = (uint8_t *)image->pixels + i * tex_pixel_bytes(shape);
        float values[4];
        tex_load_samples(values, pixel, shape.channels, shape.sample);
        for (size_t c = 0; c + 1 < shape.channels; c++)
            values[c] *= values[shape.channels - 1];
        tex_store_samples(pixel, values, shape.channels, shape.sample);
    }
}

static tex_status warp_in_place(tex_image *image, const tex_lattice *lattice,
                                const tex_context *context, tex_error *error) {
    tex_image source = *image;
    *image = (tex_image){0};
    const tex_status status = tex_warp_image(image, &source, &lattice->warp, lattice->sides[0],
                                             lattice->sides[1], context, error);
    tex_image_free(&source);
    return status;
}

static tex_status enlarge_seam(tex_seam *seam, const tex_seam *coarse, double scale, uint32_t lines,
                               tex_error *error) {
    *seam = (tex_seam){(uint32_t)lround(coarse->side * scale), 0, lines,
                       calloc(lines, sizeof *seam->path)};
    if (!seam->path)
        return TEX_FAIL_MEMORY(error);
    tex_scale_seam(seam, coarse);
    /* Stairs would show along a joint. A sidestep stays as it is. */
    for (uint32_t line = 0; line < lines; line++) {
        const tex_between at = tex_between_under(line, lines, coarse->lines, TEX_EDGE_CLAMP);
        const double before = coarse->path[at.before], after = coarse->path[at.after];
        if (fabs(after - before) <= 2)
            seam->path[line] = (uint32_t)fmin(ceil((before + (after - before) * at.share) * scale),
                                              seam->side - seam->period);
    }
    return TEX_OK;
}

static tex_status crossfade(finding *work, const tex_lattice *lattice, tex_error *error) {
    const tex_shape shape = work->colors.shape;
    const double periods[2] = {(double)lattice->periods[0] / shape.width,
                               (double)lattice->periods[1] / shape.height};
    TEX_TRY(tex_find_crossfade(&work->gains, &work->colors, periods, work->context, error));
    float *scratch = malloc((size_t)shape.width * shape.channels * sizeof *scratch);
    if (!scratch)
        return TEX_FAIL_MEMORY(error);
    for (uint32_t y = 0; y < shape.height; y++)
        tex_apply_gains(&work->gains, shape, 0, y, shape.width, tex_image_row(&work->colors, y),
                        scratch);
    free(scratch);
    return TEX_OK;
}

/* The cut is made at the small size, where a path follows joints and not grain. */
static tex_status cut_warped(tex_seams *seams, finding *work, const tex_lattice *lattice,
                             double scale, tex_error *error) {
    TEX_TRY(warp_in_place(&work->colors, lattice, work->context, error));
    if (work->search->evens)
        TEX_TRY(crossfade(work, lattice, error));
    if (work->joints.values) {
        tex_image joints = tex_plane_as_image(&work->joints);
        const tex_status status = warp_in_place(&joints, lattice, work->context, error);
        work->joints = tex_image_as_plane(&joints);
        TEX_TRY(status);
    }
    TEX_TRY(warp_in_place(&work->cues, lattice, work->context, error));
    const float across = (float)lattice->periods[0], down = (float)lattice->periods[1];
    const tex_cut_params cut = {{across, down}, {across, down}, 0, &work->joints};
    TEX_TRY(tex_cut_seams(&work->coarse, &work->colors, &cut, work->context, error));
    seams->warped = true;
    seams->warp = lattice->warp;
    TEX_TRY(enlarge_seam(&seams->across, &work->coarse.across, scale,
                         (uint32_t)lround(lattice->sides[1] * scale), error));
    return enlarge_seam(&seams->down, &work->coarse.down, scale, seams->across.period, error);
}

static tex_status find(tex_seams *seams, finding *work, const tex_image *image, tex_error *error) {
    const float *overlaps = work->search->overlaps;
    const tex_shape shape = image->shape;
    TEX_TRY(tex_shrink_for_pattern(&work->colors, image, work->context, error));
    if (work->search->covers)
        premultiply(&work->colors);
    if (TEX_MIN(work->colors.shape.width, work->colors.shape.height) >= LEAST_SIDE)
        TEX_TRY(tex_find_cues(&work->cues, &work->joints, &work->colors, work->context, error));
    const double shares[2] = {(double)overlaps[0] / shape.width,
                              (double)overlaps[1] / shape.height};
    tex_lattice lattice;
    TEX_TRY(tex_find_lattice(&lattice, &work->cues, shares, work->search->straightens,
                             work->context, error));
    const double scale = fmax(1, (double)TEX_MAX(shape.width, shape.height) / TEX_PATTERN_SIDE);
    const tex_cut_params cut = {
        {overlaps[0], overlaps[1]},
        {(float)(lattice.periods[0] * scale), (float)(lattice.periods[1] * scale)},
        (float)(2 * scale),
        &work->joints};
    seams->width = shape.width;
    seams->height = shape.height;
    if (lattice.warped)
        TEX_TRY(cut_warped(seams, work, &lattice, scale, error));
    else
        TEX_TRY(tex_cut_seams(seams, image, &cut, work->context, error));
    tex_rate_seams(seams, &work->colors, &work->joints, &work->cues, lattice.regularity);
    return TEX_OK;
}

tex_status tex_find_seams(tex_seams *seams, const tex_image *image, const tex_seam_search *search,
                          const tex_context *context, tex_error *error) {
    finding work = {search, .context = context};
    const tex_status status = find(seams, &work, image, error);
    tex_planes_free(work.gains.colors, 3);
    tex_image_free(&work.colors);
    tex_image_free(&work.cues);
    tex_plane_free(&work.joints);
    free(work.coarse.across.path);
    free(work.coarse.down.path);
    return status;
}

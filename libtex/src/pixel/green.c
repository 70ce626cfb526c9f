#include "pixel/green.h"

#include "core/parallel.h"
#include "pixel/background.h"
#include "pixel/blur.h"
#include "pixel/layout.h"
#include "pixel/normals/thresholds.h"
#include "pixel/resize.h"

#include <math.h>
#include <stdlib.h>

enum { BAND_ROWS = 66, BLOCK_SIDE = 8, FEW_BLOCKS = 64, CURL_BANDS = 8, SURVEYED_SIDE = 512 };

typedef struct curl_survey {
    const tex_image *normals;
    tex_normal_form form;
    bool alpha_cuts_out;
    float sigma;
    size_t band_step; /* every so many bands are read */
    tex_curl_sums *bands;
    float *scratch; /* two bands and a row of whole pixels for each worker */
} curl_survey;

static size_t scratch_floats(const tex_image *normals) {
    return (size_t)normals->shape.width *
           (2 * TEX_MIN(BAND_ROWS, normals->shape.height) + TEX_MAX_CHANNELS);
}

static void add_block(tex_curl_sums *sums, const tex_plane slopes[2], uint32_t left, uint32_t top) {
    const uint32_t width = slopes[0].width;
    const uint32_t right = TEX_MIN(left + BLOCK_SIDE, width - 1);
    float ab = 0;
    float aa = 0;
    float bb = 0;
    float others = 0;
    float squares = 0;
    for (uint32_t y = top; y < TEX_MIN(top + BLOCK_SIDE, slopes[0].height - 1); y++) {
        const float *p = tex_plane_row(&slopes[0], y);
        const float *q = tex_plane_row(&slopes[1], y);
        for (uint32_t x = left; x < right; x++) {
            const float a = (p - width)[x] - (p + width)[x];
            const float b = q[x + 1] - q[x - 1];
            const float c = p[x + 1] - p[x - 1];
            const float d = (q - width)[x] - (q + width)[x];
            if (isnan(a + b + p[x]))
                continue;
            ab += a * b;
            aa += a * a;
            bb += b * b;
            others += c * c + d * d;
            squares += (a * b) * (a * b);
        }
    }
    sums->blocks++;
    sums->ab += (double)ab;
    sums->aa += (double)aa;
    sums->bb += (double)bb;
    sums->others += (double)others;
    sums->pixel_squares += (double)squares;
    sums->block_squares += (double)ab * (double)ab;
}

/* NaN spreads through the blur and the differences, so whatever the background has touched is
 * left out of the sums. Its neighbours go too, as a smoothed border mixes them with it. */
static void strike_background(const curl_survey *survey, tex_plane slopes[2], uint32_t top,
                              float *pixels) {
    const tex_shape shape = survey->normals->shape;
    for (uint32_t y = 0; shape.channels >= 3 && y < slopes[0].height; y++) {
        tex_load_samples(pixels, tex_image_row(survey->normals, top + y),
                         (size_t)shape.width * shape.channels, shape.sample);
        for (uint32_t x = 0; x < shape.width; x++) {
            if (!tex_is_background(pixels + (size_t)x * shape.channels, survey->alpha_cuts_out))
                continue;
            for (uint32_t v = y - (y > 0); v < TEX_MIN(y + 2, slopes[0].height); v++) {
                for (uint32_t u = x - (x > 0); u < TEX_MIN(x + 2, shape.width); u++)
                    tex_plane_row(&slopes[0], v)[u] = tex_plane_row(&slopes[1], v)[u] = NAN;
            }
        }
    }
}

static tex_status survey_band(void *state, size_t index, size_t worker, tex_error *error) {
    const curl_survey *survey = state;
    const tex_shape shape = survey->normals->shape;
    const uint32_t top = (uint32_t)(index * survey->band_step * (BAND_ROWS - 2));
    const uint32_t rows = TEX_MIN(BAND_ROWS, shape.height - top);
    float *scratch = survey->scratch + worker * scratch_floats(survey->normals);
    const size_t band_floats = (size_t)shape.width * rows;
    tex_plane slopes[2] = {{shape.width, rows, scratch},
                           {shape.width, rows, scratch + band_floats}};
    float *z = scratch + 2 * band_floats;
    for (uint32_t y = 0; y < rows; y++) {
        const tex_vectors row = {tex_plane_row(&slopes[0], y), tex_plane_row(&slopes[1], y), z};
        tex_load_normals(row, tex_image_row(survey->normals, top + y), shape.width, survey->form,
                         TEX_READ_WITH_BLUE);
        for (uint32_t x = 0; x < shape.width; x++) {
            const float scale = 1 / TEX_MAX(z[x], limits.green.least_z);
            row.x[x] *= scale;
            row.y[x] *= scale;
        }
    }
    strike_background(survey, slopes, top, z);
    const tex_context alone = {
        .threads = 1, .plain_kernels = survey->form.kernels != tex_normal_kernels_for(NULL)};
    TEX_TRY(tex_blur(&slopes[0], survey->sigma, TEX_EDGE_CLAMP, &alone, error));
    TEX_TRY(tex_blur(&slopes[1], survey->sigma, TEX_EDGE_CLAMP, &alone, error));
    for (uint32_t y = 1; y + 1 < rows; y += BLOCK_SIDE) {
        for (uint32_t x = 1; x + 1 < shape.width; x += BLOCK_SIDE)
            add_block(&survey->bands[index], slopes, x, y);
    }
    return TEX_OK;
}

static tex_status sum_curl(tex_curl_sums *sums, const tex_image *normals, tex_normal_form form,
                           float sigma, size_t most_bands, const tex_context *context,
                           tex_error *error) {
    if (normals->shape.width < 3 || normals->shape.height < 3)
        return TEX_OK;
    const size_t all_bands = (normals->shape.height - 3) / (BAND_ROWS - 2) + 1;
    const size_t step = (all_bands - 1) / most_bands + 1;
    const size_t count = (all_bands - 1) / step + 1;
    const tex_context settled = tex_settle_workers(context, count);
    const size_t floats = settled.threads * scratch_floats(normals);
    curl_survey survey = {normals,
                          form,
                          tex_alpha_cuts_out(normals, form.layout),
                          sigma,
                          step,
                          calloc(count, sizeof(tex_curl_sums)),
                          malloc(floats * sizeof(float))};
    const tex_status status = survey.bands && survey.scratch
                                  ? tex_parallel_for(&settled, count, survey_band, &survey, error)
                                  : TEX_FAIL_MEMORY(error);
    for (size_t i = 0; status == TEX_OK && i < count; i++) {
        const tex_curl_sums band = survey.bands[i];
        sums->blocks += band.blocks;
        sums->ab += band.ab;
        sums->aa += band.aa;
        sums->bb += band.bb;
        sums->others += band.others;
        sums->pixel_squares += band.pixel_squares;
        sums->block_squares += band.block_squares;
    }
    free(survey.bands);
    free(survey.scratch);
    return status;
}

/* The correlation of a and b, or 0 if chance could have given it. A weak one must hold across many
 * blocks; a strong one in unblurred pixels is believed even where there are few. */
static double believed_correlation(tex_curl_sums sums, bool blurred, bool from_part) {
    if (!(sums.aa * sums.bb > 0))
        return 0;
    const double correlation = sums.ab / sqrt(sums.aa * sums.bb);
    const double sigmas = (blurred ? limits.green.blurred_sigmas : limits.green.block_sigmas) *
                          (from_part ? limits.green.part_margin : 1);
    const bool widespread = fabs(sums.ab) > sigmas * sqrt(sums.block_squares);
    const bool one_feature = sums.blocks < FEW_BLOCKS &&
                             fabs(sums.ab) < limits.green.few_sigmas * sqrt(sums.block_squares);
    const double least = one_feature ? limits.green.exact : limits.green.plain;
    const bool plain = !blurred && !from_part && fabs(correlation) > least &&
                       fabs(sums.ab) > limits.green.plain_sigmas * sqrt(sums.pixel_squares);
    return plain || (widespread && fabs(correlation) > limits.green.faint) ? correlation : 0;
}

tex_status tex_tally_green(tex_green_tally *tally, const tex_image *rows, bool blurred,
                           const tex_context *context, tex_error *error) {
    if (tex_is_one_color(rows))
        return TEX_OK;
    /* In hemi-oct the wrong green swaps x and y instead of negating y, so each way is tried. */
    for (size_t down = 0; down <= (tally->layout == TEX_LAYOUT_HEMI_OCT); down++) {
        const tex_normal_form form = tex_normal_form_of(
            rows->shape, tally->layout, down ? TEX_GREEN_DOWN : TEX_GREEN_UP, context);
        TEX_TRY(sum_curl(&tally->sums[blurred][down], rows, form, blurred ? limits.green.blur : 0,
                         SIZE_MAX, context, error));
    }
    return TEX_OK;
}

/* Positive for green up, negative for green down. */
static double vote_of(const tex_green_tally *tally, bool blurred, bool from_part) {
    const double up = believed_correlation(tally->sums[blurred][0], blurred, from_part);
    if (tally->layout != TEX_LAYOUT_HEMI_OCT)
        return up;
    const double down = believed_correlation(tally->sums[blurred][1], blurred, from_part);
    const double lead = fmax(up, 0) - fmax(down, 0);
    return fabs(lead) > limits.green.faint ? lead : 0;
}

tex_green tex_judge_green(const tex_green_tally *tally, bool from_part) {
    const double sharp = vote_of(tally, false, from_part);
    const double blurred = vote_of(tally, true, from_part);
    const double vote =
        fabs(sharp) < limits.green.decisive && fabs(blurred) > fabs(sharp) ? blurred : sharp;
    return vote == 0 ? TEX_GREEN_AUTO : vote > 0 ? TEX_GREEN_UP : TEX_GREEN_DOWN;
}

tex_status tex_find_green(tex_green *green, const tex_image *normals, tex_layout layout,
                          const tex_context *context, tex_error *error) {
    *green = TEX_GREEN_AUTO;
    if (tex_check_layout(normals->shape, layout, NULL) != TEX_OK)
        return TEX_OK;
    tex_green_tally tally = {.layout = layout};
    TEX_TRY(tex_tally_green(&tally, normals, false, context, error));
    if (fabs(vote_of(&tally, false, false)) < limits.green.decisive)
        TEX_TRY(tex_tally_green(&tally, normals, true, context, error));
    *green = tex_judge_green(&tally, false);
    return TEX_OK;
}

tex_status tex_measure_curl(double *share, const tex_image *normals, tex_layout layout,
                            const tex_context *context, tex_error *error) {
    *share = 1;
    for (tex_green green = TEX_GREEN_UP; green <= TEX_GREEN_DOWN; green++) {
        tex_curl_sums sums = {0};
        const tex_normal_form form = tex_normal_form_of(normals->shape, layout, green, context);
        TEX_TRY(sum_curl(&sums, normals, form, 1, CURL_BANDS, context, error));
        const double all = sums.aa + sums.bb + sums.others;
        *share = fmin(*share, all > 0 ? fmax(sums.aa + sums.bb - 2 * sums.ab, 0) / all : 0);
    }
    return TEX_OK;
}

tex_status tex_find_green_quickly(tex_green *green, const tex_image *normals, tex_layout layout,
                                  const tex_context *context, tex_error *error) {
    const uint32_t factor = TEX_MIN(normals->shape.width, normals->shape.height) / SURVEYED_SIDE;
    if (factor > 1) {
        tex_image shrunk = {0};
        tex_status status = tex_resize(&shrunk, normals, normals->shape.width / factor,
                                       normals->shape.height / factor,
                                       (tex_meaning){.role = TEX_ROLE_DATA}, context, error);
        if (status == TEX_OK)
            status = tex_find_green(green, &shrunk, layout, context, error);
        tex_image_free(&shrunk);
        if (status != TEX_OK || *green != TEX_GREEN_AUTO)
            return status;
    }
    return tex_find_green(green, normals, layout, context, error);
}

#include "pixel/resampler.h"

#include "core/cpu.h"
#include "pixel/between.h"

#include <stdlib.h>

/* Positions are in units of 1 / (from * to) of the axis, where every border is a whole number. */
static uint32_t add_area_taps(tex_tap *taps, uint64_t i, uint64_t from, uint64_t to) {
    uint32_t count = 0;
    for (uint64_t index = i * from / to; index * to < (i + 1) * from; index++) {
        const uint64_t start = TEX_MAX(index * to, i * from);
        const uint64_t end = TEX_MIN((index + 1) * to, (i + 1) * from);
        taps[count++] = (tex_tap){(uint32_t)index, (double)(end - start) / (double)from};
    }
    return count;
}

static uint32_t add_linear_taps(tex_tap *taps, uint32_t i, uint32_t from, uint32_t to,
                                tex_edge edge) {
    const tex_between at = tex_between_under(i, to, from, edge);
    taps[0] = (tex_tap){at.before, 1 - at.share};
    taps[1] = (tex_tap){at.after, at.share};
    return 2;
}

static bool plan_axis(tex_axis *axis, uint32_t from, uint32_t to, bool interpolate, tex_edge edge) {
    axis->first = malloc(((size_t)to + 1) * sizeof *axis->first);
    axis->taps = malloc(((size_t)to + TEX_MAX(from, to)) * sizeof *axis->taps);
    if (!axis->first || !axis->taps)
        return false;
    axis->first[0] = 0;
    for (uint32_t i = 0; i < to; i++) {
        tex_tap *taps = &axis->taps[axis->first[i]];
        const uint32_t count = interpolate && to > from ? add_linear_taps(taps, i, from, to, edge)
                                                        : add_area_taps(taps, i, from, to);
        axis->first[i + 1] = axis->first[i] + count;
    }
    return true;
}

void tex_resampler_free(tex_resampler *r) {
    free(r->across.first);
    free(r->across.taps);
    free(r->down.first);
    free(r->down.taps);
}

/* Scratch is a row of sums, then a row of floats for the source and later for the result. Sums are
 * doubles because thousands of 16-bit samples may go into one. */
size_t tex_resampler_scratch_bytes(const tex_resampler *r) {
    const size_t from = r->source.shape.width;
    return r->quantities->planes * (from + TEX_MAX(from, r->width)) * sizeof(double);
}

TEX_INLINE void sum_down(const tex_resampler *r, uint32_t y, double *restrict sums, float *row) {
    const size_t count = (size_t)r->source.shape.width * r->quantities->planes;
    for (uint32_t t = r->down.first[y]; t < r->down.first[y + 1]; t++) {
        const tex_tap tap = r->down.taps[t];
        if (!r->loaded)
            tex_load_quantities(r->quantities, row, tex_image_row(&r->source, tap.index),
                                r->source.shape.width);
        const size_t place = r->ring ? tap.index % r->ring : tap.index;
        const float *values = r->loaded ? r->loaded + place * count : row;
        const bool is_first = t == r->down.first[y];
        for (size_t i = 0; i < count; i++)
            sums[i] = is_first ? tap.weight * (double)values[i]
                               : tap.weight * (double)values[i] + sums[i];
    }
}

TEX_INLINE void sum_across(const tex_resampler *r, float *restrict result, const double *sums) {
    const size_t width = r->width;
    if (r->source.shape.width == 2 * width) {
        for (size_t x = 0; x < width; x++)
            result[x] = (float)((sums[2 * x] + sums[2 * x + 1]) / 2);
        return;
    }
    for (size_t x = 0; x < width; x++) {
        double sum = 0;
        for (uint32_t t = r->across.first[x]; t < r->across.first[x + 1]; t++)
            sum += r->across.taps[t].weight * sums[r->across.taps[t].index];
        result[x] = (float)sum;
    }
}

TEX_INLINE float *resample_row(const tex_resampler *r, uint32_t y, double *sums) {
    const size_t planes = r->quantities->planes;
    const size_t from = r->source.shape.width;
    float *row = (float *)(sums + planes * from);
    sum_down(r, y, sums, row);
    for (size_t c = 0; c < planes; c++)
        sum_across(r, row + c * r->width, sums + c * from);
    return row;
}

static float *resample_row_plain(const tex_resampler *r, uint32_t y, void *scratch) {
    return resample_row(r, y, scratch);
}

#if TEX_HAS_AVX2
TEX_AVX2 static float *resample_row_avx2(const tex_resampler *r, uint32_t y, void *scratch) {
    return resample_row(r, y, scratch);
}
#endif

tex_status tex_resampler_plan(tex_resampler *r, const tex_context *context, tex_error *error) {
    r->row = TEX_CHOOSE_KERNELS(context, resample_row_plain, resample_row_avx2, resample_row_plain);
    const tex_shape from = r->source.shape;
    if (!plan_axis(&r->across, from.width, r->width, true, r->edge) ||
        !plan_axis(&r->down, from.height, r->height, !r->separate_rows, r->edge))
        return TEX_FAIL_MEMORY(error);
    return TEX_OK;
}

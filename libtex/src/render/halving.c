#include "render/halving.h"

#include <stdlib.h>
#include <string.h>

/* A level up to this size passes its unrounded means on, so that rounding does not add up. */
enum { MOST_UNROUNDED_PIXELS = 1 << 20 };

tex_status tex_halving_start(tex_halving *halving, tex_shape shape, tex_meaning meaning,
                             tex_row_taker *take, void *user, const tex_context *context,
                             tex_error *error) {
    *halving = (tex_halving){.level_count = tex_mip_count(shape), .take = take, .user = user};
    TEX_TRY(tex_quantities_init_plain(&halving->quantities, shape, meaning, context, error));
    const size_t planes = halving->quantities.planes;
    bool allocated = true;
    for (uint32_t i = 0; i < halving->level_count; i++) {
        tex_halving_level *level = &halving->levels[i];
        level->shape = tex_mip_shape(shape, i);
        level->values = malloc(planes * level->shape.width * sizeof *level->values);
        level->sums = i ? malloc(planes * level[-1].shape.width * sizeof *level->sums) : NULL;
        allocated = allocated && level->values && (level->sums || i == 0);
    }
    halving->pixels = calloc(1, tex_row_bytes(shape));
    return allocated && halving->pixels ? TEX_OK : TEX_FAIL_MEMORY(error);
}

void tex_halving_free(tex_halving *halving) {
    for (uint32_t i = 0; i < halving->level_count; i++) {
        free(halving->levels[i].values);
        free(halving->levels[i].sums);
    }
    free(halving->pixels);
    tex_quantities_free(&halving->quantities);
    halving->level_count = 0;
    halving->pixels = NULL;
}

/* The share that texel `index` of `from` has in texel `i` of `to`. */
static double weight_of(uint64_t index, uint64_t from, uint64_t i, uint64_t to) {
    const uint64_t start = TEX_MAX(index * to, i * from);
    return (double)(TEX_MIN((index + 1) * to, (i + 1) * from) - start) / (double)from;
}

static void sum_across(float *restrict means, size_t to, const double *sums, size_t from) {
    if (from == 2 * to) {
        for (size_t x = 0; x < to; x++)
            means[x] = (float)((sums[2 * x] + sums[2 * x + 1]) / 2);
        return;
    }
    for (size_t x = 0; x < to; x++) {
        double sum = 0;
        for (size_t index = TEX_MIN(2 * x, from - 1); index * to < (x + 1) * from; index++)
            sum += weight_of(index, from, x, to) * sums[index];
        means[x] = (float)sum;
    }
}

static void sum_down(double *restrict sums, const float *values, size_t count, double weight,
                     bool first) {
    for (size_t i = 0; i < count; i++)
        sums[i] = first ? weight * (double)values[i] : weight * (double)values[i] + sums[i];
}

static void pass_down(tex_halving *halving, uint32_t index, uint64_t y);

static void finish_row(tex_halving *halving, uint32_t index, uint32_t y) {
    const tex_quantities *quantities = &halving->quantities;
    const tex_halving_level *level = &halving->levels[index];
    const size_t width = level->shape.width;
    const size_t wider = level[-1].shape.width;
    for (size_t plane = 0; plane < quantities->planes; plane++)
        sum_across(level->values + plane * width, width, level->sums + plane * wider, wider);
    const bool unrounded = tex_pixel_count(level->shape) <= MOST_UNROUNDED_PIXELS;
    if (unrounded)
        pass_down(halving, index, y);
    tex_store_quantities(quantities, halving->pixels, level->values, width);
    halving->take(halving->user, index, y, halving->pixels);
    if (!unrounded) {
        tex_load_quantities(quantities, level->values, halving->pixels, width);
        pass_down(halving, index, y);
    }
}

/* Adds row `y` of a level, which is in its `values`, to the one or two rows that it lies under. */
static void pass_down(tex_halving *halving, uint32_t index, uint64_t y) {
    if (index + 1 == halving->level_count)
        return;
    const tex_halving_level *level = &halving->levels[index];
    const uint64_t from = level->shape.height;
    const uint64_t to = level[1].shape.height;
    for (uint64_t i = y * to / from; i * from < (y + 1) * to; i++) {
        sum_down(level[1].sums, level->values,
                 (size_t)level->shape.width * halving->quantities.planes, weight_of(y, from, i, to),
                 y * to <= i * from);
        if ((y + 1) * to >= (i + 1) * from)
            finish_row(halving, index + 1, (uint32_t)i);
    }
}

void tex_halving_add(tex_halving *halving, uint32_t y, const void *pixels) {
    const tex_halving_level *top = &halving->levels[0];
    tex_load_quantities(&halving->quantities, top->values, pixels, top->shape.width);
    pass_down(halving, 0, y);
}

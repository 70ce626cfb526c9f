/* Takes the pattern of interleaved rays out of a map.
 *
 * The filter F, 1 2 2 2 1 along each axis, weighs the 16 phases alike, so it leaves none of their
 * pattern. It also blurs, which Tukey's "twicing" undoes: what F took away is filtered again and
 * put back. Texels of another island, or that differ by more than noise could, are left out,
 * and their weight goes to the texel of the same phase on the other side, less the slope
 * between the two.
 *
 * The finest detail is still lost with the noise. Unlike the noise it follows the normals, so it is
 * brought back by a local least-squares fit to what the same filter takes from them: He, Sun and
 * Tang, "Guided Image Filtering" (2010). */
#include "bake/maps.h"
#include "core/parallel.h"

#include <stdlib.h>
#include <string.h>

enum {
    REACH = 4,
    TAPS = 2 * REACH + 1,
    FIT_REACH = 4,
    APRON = 2 * REACH + FIT_REACH,
    SIDE = 64,
    WIDE = SIDE + 2 * APRON,
    AREA = WIDE * WIDE
};

typedef struct denoise_block {
    uint32_t islands[AREA];
    float raw[3][AREA];
    float weights[2][TAPS][AREA]; /* across, then down */
    float between[AREA], smooth[AREA], residue[AREA];
    float result[3][AREA];
    float details[3][AREA];  /* of the normals */
    float moments[6][AREA];  /* their products, summed round each texel: xx, yy, zz, yz, zx, xy */
    float followed[3][AREA]; /* and their products with the map's own detail */
} denoise_block;

typedef struct denoising {
    const tex_bake_target *target;
    tex_texel_store *store;
    float noise; /* about the most that a texel's own rays are off by */
    size_t blocks_across;
    denoise_block *blocks; /* one for each worker */
} denoising;

static bool load_block(denoise_block *block, const tex_bake_target *target, int64_t left,
                       int64_t top) {
    const tex_shape shape = target->raw.shape;
    const uint16_t *raw = target->raw.pixels;
    bool any = false;
    for (int64_t i = 0; i < AREA; i++) {
        const int64_t x = left + i % WIDE;
        const int64_t y = top + i / WIDE;
        const bool within = x >= 0 && x < shape.width && y >= 0 && y < shape.height;
        const size_t at = within ? (size_t)(y * shape.width + x) : 0;
        block->islands[i] = within ? target->pass->islands[at] : 0;
        any |= block->islands[i] != 0;
        for (size_t c = 0; c < 3; c++)
            block->details[c][i] = (float)target->pass->normals[3 * at + c] / INT8_MAX;
        for (size_t c = 0; c < shape.channels; c++)
            block->raw[c][i] = (float)raw[at * shape.channels + c] / UINT16_MAX;
    }
    return any;
}

/* A pass along rows runs over their ends too. That spoils only the apron. */
static void weigh(denoise_block *block, size_t axis, size_t channels, float limit) {
    const size_t stride = axis ? WIDE : 1;
    const size_t first = REACH * stride;
    float(*w)[AREA] = block->weights[axis];
    for (size_t tap = 0; tap < TAPS; tap++) {
        for (size_t i = first, j = tap * stride; i < AREA - first; i++, j++)
            w[tap][i] = block->islands[j] == block->islands[i] ? 1 : 0;
        for (size_t c = 0; c < channels; c++) {
            for (size_t i = first, j = tap * stride; i < AREA - first; i++, j++)
                w[tap][i] = fabsf(block->raw[c][j] - block->raw[c][i]) <= limit ? w[tap][i] : 0;
        }
    }
    for (size_t i = first; i < AREA - first; i++) {
        const float shared = 1 - w[2][i] * w[6][i] / 2;
        w[1][i] *= 1 - w[5][i];
        w[7][i] *= 1 - w[3][i];
        /* How much was moved by a whole period to the right, or if negative to the left. */
        const float moved = w[7][i] - w[1][i] + (w[6][i] - w[2][i]) / 2;
        w[2][i] *= shared;
        w[6][i] *= shared;
        w[0][i] *= TEX_MIN(moved, 0);
        w[8][i] *= TEX_MIN(-moved, 0);
        w[4][i] -= w[0][i] + w[8][i];
    }
}

static void filter_axis(const denoise_block *block, size_t axis, float *restrict output,
                        const float *restrict input) {
    const size_t stride = axis ? WIDE : 1;
    for (size_t i = REACH * stride; i < AREA - REACH * stride; i++) {
        float sum = 0;
        float total = 0;
        for (size_t tap = 0; tap < TAPS; tap++) {
            sum += block->weights[axis][tap][i] * input[i + tap * stride - REACH * stride];
            total += block->weights[axis][tap][i];
        }
        output[i] = sum / total;
    }
}

/* Leaves what twicing takes away from `values`: (1 - F) twice over. */
static void keep_detail(denoise_block *block, float *values) {
    for (size_t twice = 0; twice < 2; twice++) {
        filter_axis(block, 0, block->between, values);
        filter_axis(block, 1, block->smooth, block->between);
        for (size_t i = 0; i < AREA; i++)
            values[i] = block->islands[i] ? values[i] - block->smooth[i] : 0;
    }
}

static void sum_axis(float *restrict sums, const float *restrict values, size_t stride) {
    for (size_t i = FIT_REACH * stride; i < AREA - FIT_REACH * stride; i++) {
        float sum = 0;
        for (size_t tap = 0; tap <= 2 * FIT_REACH; tap++)
            sum += values[i + tap * stride - FIT_REACH * stride];
        sums[i] = sum;
    }
}

static void sum_products(denoise_block *block, float *sums, const float *a, const float *b) {
    for (size_t i = 0; i < AREA; i++)
        block->smooth[i] = a[i] * b[i];
    sum_axis(block->between, block->smooth, 1);
    sum_axis(sums, block->between, WIDE);
}

/* The part of the map's detail that the normals explain, by Cramer's rule. */
static float fitted_detail(const denoise_block *block, size_t i, float ridge) {
    float m[6];
    for (size_t j = 0; j < 6; j++)
        m[j] = block->moments[j][i] + (j < 3 ? ridge : 0);
    const float cofactors[3][3] = {
        {m[1] * m[2] - m[3] * m[3], m[3] * m[4] - m[2] * m[5], m[3] * m[5] - m[1] * m[4]},
        {m[3] * m[4] - m[2] * m[5], m[0] * m[2] - m[4] * m[4], m[4] * m[5] - m[0] * m[3]},
        {m[3] * m[5] - m[1] * m[4], m[4] * m[5] - m[0] * m[3], m[0] * m[1] - m[5] * m[5]}};
    const float determinant =
        m[0] * cofactors[0][0] + m[5] * cofactors[0][1] + m[4] * cofactors[0][2];
    float sum = 0;
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 3; column++)
            sum += block->details[row][i] * cofactors[row][column] * block->followed[column][i];
    }
    return sum / TEX_MAX(determinant, ridge * ridge * ridge);
}

static void denoise_channel(denoise_block *block, size_t channel, float noise) {
    const float *raw = block->raw[channel];
    float *result = block->result[channel];
    const float ridge = TEX_MAX(noise * noise, 0.002F); /* keeps the fit from following noise */
    memcpy(block->residue, raw, sizeof block->residue);
    keep_detail(block, block->residue);
    for (size_t axis = 0; axis < 3; axis++)
        sum_products(block, block->followed[axis], block->details[axis], block->residue);
    for (size_t i = APRON * WIDE; i < AREA - APRON * WIDE; i++)
        result[i] =
            raw[i] + tex_clampf(fitted_detail(block, i, ridge) - block->residue[i], -noise, noise);
}

static tex_status denoise_block_at(void *state, size_t index, size_t worker, tex_error *error) {
    (void)error;
    const denoising *job = state;
    denoise_block *block = &job->blocks[worker];
    const size_t channels = job->target->raw.shape.channels;
    const uint32_t left = (uint32_t)(index % job->blocks_across) * SIDE;
    const uint32_t top = (uint32_t)(index / job->blocks_across) * SIDE;
    if (!load_block(block, job->target, (int64_t)left - APRON, (int64_t)top - APRON))
        return TEX_OK;
    for (size_t axis = 0; axis < 2; axis++)
        weigh(block, axis, channels, 2 * job->noise);
    for (size_t axis = 0; axis < 3; axis++)
        keep_detail(block, block->details[axis]);
    for (size_t axis = 0; axis < 3; axis++) {
        float(*details)[AREA] = block->details;
        sum_products(block, block->moments[axis], details[axis], details[axis]);
        sum_products(block, block->moments[3 + axis], details[(axis + 1) % 3],
                     details[(axis + 2) % 3]);
    }
    for (size_t channel = 0; channel < channels; channel++)
        denoise_channel(block, channel, job->noise);
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const size_t at = (i / SIDE + APRON) * WIDE + i % SIDE + APRON;
        const float values[3] = {block->result[0][at], block->result[1][at], block->result[2][at]};
        if (block->islands[at])
            job->store(job->target, left + i % SIDE, top + i / SIDE, values);
    }
    return TEX_OK;
}

tex_status tex_denoise(const tex_bake_target *target, tex_texel_store *store, tex_error *error) {
    const tex_shape shape = target->raw.shape;
    const size_t across = (shape.width + SIDE - 1) / SIDE;
    const size_t count = across * ((shape.height + SIDE - 1) / SIDE);
    const tex_context quiet = tex_without_progress(&target->pass->baker->context);
    const tex_context context = tex_settle_workers(&quiet, count);
    /* Stratified samples of a region with an edge converge as N to the power of -3/4. */
    const float root = sqrtf((float)target->request.params->rays);
    denoising job = {target, store, .noise = 2.5F / (root * sqrtf(root)), .blocks_across = across,
                     .blocks = calloc(context.threads, sizeof *job.blocks)};
    const tex_status status = job.blocks
                                  ? tex_parallel_for(&context, count, denoise_block_at, &job, error)
                                  : TEX_FAIL_MEMORY(error);
    free(job.blocks);
    return status;
}

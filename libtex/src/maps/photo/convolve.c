/* Every variant adds each output's products in the same order, and rounds each product first. */
#include "maps/photo/convolve.h"

#include "core/common.h"

#include <string.h>

enum { GROUP = TEX_CHANNEL_GROUP, CELLS = 4 };

static void row_plain(float *output, const float *input, size_t cells,
                      const tex_convolution *layer) {
    for (size_t cell = 0; cell < cells; cell++) {
        const float *weights = layer->weights;
        for (size_t group = 0; group < layer->outputs; group += GROUP) {
            float sums[GROUP];
            memcpy(sums, layer->biases + group, sizeof sums);
            for (size_t row = 0; row < layer->rows; row++) {
                const float *run = input + cell * layer->cell_step + row * layer->row_step;
                for (size_t i = 0; i < layer->run; i++, weights += GROUP) {
                    _Pragma("GCC unroll 4") for (size_t channel = 0; channel < GROUP; channel++)
                        sums[channel] += run[i] * weights[channel];
                }
            }
            memcpy(output + cell * layer->outputs + group, sums, sizeof sums);
        }
    }
}

static const tex_convolve_kernels plain = {row_plain};

#if TEX_HAS_AVX2 || TEX_HAS_NEON
/* A register of either instruction set. */
enum { LANES = TEX_HAS_AVX2 ? 8 : 4, VECTORS = GROUP / LANES };
typedef float vector __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));

#define EACH(index, count)                                                                         \
    _Pragma("GCC unroll 4") for (size_t index = 0; (index) < (count); (index)++)

/* Sums a group of channels for four cells at a time, all in registers. A short last block repeats
 * its last cell. Sanitizers, which would slow it tenfold, check the same reads in the plain twin.
 */
__attribute__((no_sanitize("address", "thread", "undefined"))) TEX_AVX2 static void
row_vector(float *output, const float *input, size_t cells, const tex_convolution *layer) {
    const size_t run = layer->run;
    for (size_t group = 0; group < layer->outputs; group += GROUP) {
        for (size_t first = 0; first < cells; first += CELLS) {
            const vector *weights = (const vector *)(layer->weights + group * layer->rows * run);
            vector sums[CELLS][VECTORS];
            const float *windows[CELLS];
            EACH(cell, CELLS) {
                windows[cell] = input + TEX_MIN(first + cell, cells - 1) * layer->cell_step;
                EACH(v, VECTORS) sums[cell][v] = ((const vector *)(layer->biases + group))[v];
            }
            for (size_t row = 0; row < layer->rows; row++) {
                const size_t start = row * layer->row_step;
                for (size_t i = start; i < start + run; i++, weights += VECTORS) {
                    EACH(cell, CELLS) {
                        EACH(v, VECTORS) sums[cell][v] += windows[cell][i] * weights[v];
                    }
                }
            }
            EACH(cell, CELLS) {
                float *stored = output + TEX_MIN(first + cell, cells - 1) * layer->outputs + group;
                EACH(v, VECTORS)((vector *)stored)[v] = sums[cell][v];
            }
        }
    }
}

static const tex_convolve_kernels vectorised = {row_vector};
#endif

const tex_convolve_kernels *tex_convolve_kernels_for(const tex_context *context) {
    return TEX_CHOOSE_KERNELS(context, &plain, &vectorised, &vectorised);
}

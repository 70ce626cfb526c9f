#include "io/png/filter_kernels.h"
#include "support/kernels.h"

enum { MOST_PIXELS = 70, ROOM = MOST_PIXELS * 8 + 1 + TEX_PNG_OVERRUN };
static const size_t pixel_sizes[] = {1, 2, 3, 4, 6, 8};

/* Bytes within a random range, since near neighbours and far ones take different branches. */
static void fill(uint8_t bytes[ROOM], uint32_t range, uint64_t *seed) {
    for (size_t i = 0; i < ROOM; i++)
        bytes[i] = (uint8_t)(250 + random_below(seed, range));
}

static void run_every_kernel(tex_buffer *result, const tex_context *context, const void *input) {
    const size_t pixel_bytes = *(const size_t *)input;
    uint64_t seed = pixel_bytes;
    for (size_t width = 1; width <= MOST_PIXELS; width++) {
        const tex_png_rows rows = {width * pixel_bytes, pixel_bytes, tex_png_kernels_for(context)};
        uint8_t row[ROOM];
        uint8_t above[ROOM];
        uint8_t made[ROOM] = {0};
        const uint32_t range = 2U << random_below(&seed, 8);
        fill(row, range, &seed);
        fill(above, range, &seed);
        name_kernel(result, "filter_row, %zu pixels of %zu bytes", width, pixel_bytes);
        tex_png_filter_row(&rows, made, row, above);
        tex_buffer_append(result, made, rows.size + 1);
        for (int filter = 0; filter < TEX_PNG_FILTER_COUNT; filter++) {
            const tex_png_row_pair pair = {row, above, rows.size, pixel_bytes};
            name_kernel(result, "filter %d, %zu pixels of %zu bytes", filter, width, pixel_bytes);
            const uint64_t cost = rows.kernels->cost(filter, pair, TEX_PNG_SPAN);
            tex_buffer_append(result, &cost, sizeof cost);
            if (rows.size >= pixel_bytes + TEX_PNG_SPAN)
                rows.kernels->apply(filter, pair, made);
            tex_buffer_append(result, made, rows.size);
            name_kernel(result, "unfilter %d, %zu pixels of %zu bytes", filter, width, pixel_bytes);
            row[0] = (uint8_t)filter;
            tex_png_unfilter_row(&rows, made, row, above);
            tex_buffer_append(result, made, rows.size);
        }
        name_kernel(result, "swap_row, %zu pixels of %zu bytes", width, pixel_bytes);
        if (pixel_bytes % 2 == 0)
            tex_png_swap_row(&rows, made, row);
        tex_buffer_append(result, made, rows.size);
    }
}

START_TEST(filters_agree_at_every_width) {
    assert_kernels_agree(run_every_kernel, &pixel_sizes[_i]);
}
END_TEST

KERNEL_TEST_MAIN(tex_png_kernels_for, EACH(filters_agree_at_every_width, pixel_sizes))

#include "support/support.h"

#include "blocks/bc1.h"
#include "blocks/bc4.h"

#include <math.h>

enum { BLOCKS = 203, WIDTH = 4 * BLOCKS };

typedef struct block_row {
    uint8_t texels[4][WIDTH];
    uint8_t blocks[BLOCKS][TEX_BC4_BYTES];
} block_row;

static void encode(block_row *row) {
    const tex_channel_rows rows = {
        {row->texels[0], row->texels[1], row->texels[2], row->texels[3]}, 1, WIDTH};
    tex_bc4_encode_plain((uint8_t *)row->blocks, TEX_BC4_BYTES, &rows);
}

/* As the Direct3D specification writes it, with no rounding. */
static double entry(int first, int second, int index) {
    if (index < 2)
        return index == 0 ? first : second;
    if (first > second)
        return ((8 - index) * first + (index - 1) * second) / 7.0;
    return index < 6 ? ((6 - index) * first + (index - 1) * second) / 5.0 : 255 * (index - 6);
}

static double gpu_value(const uint8_t *block, size_t texel) {
    int index = 0;
    for (size_t bit = 0; bit < 3; bit++)
        index |= (block[2 + (3 * texel + bit) / 8] >> (3 * texel + bit) % 8 & 1) << bit;
    return entry(block[0], block[1], index);
}

static uint8_t *texel_of(block_row *row, size_t block, size_t texel) {
    return &row->texels[texel / 4][4 * block + texel % 4];
}

static void assert_exact(block_row *row) {
    encode(row);
    for (size_t b = 0; b < BLOCKS; b++) {
        for (size_t t = 0; t < 16; t++)
            ASSERT_QUIETLY(gpu_value(row->blocks[b], t) == *texel_of(row, b, t),
                           "%d became %f in block %zu", *texel_of(row, b, t),
                           gpu_value(row->blocks[b], t), b);
    }
}

START_TEST(two_values_are_exact) {
    uint64_t state = (uint64_t)_i;
    static block_row row;
    for (size_t b = 0; b < BLOCKS; b++) {
        const uint32_t values[] = {b == 0 ? 126 : random_below(&state, 256),
                                   b == 0 ? 127 : random_below(&state, 256)};
        for (size_t t = 0; t < 16; t++)
            *texel_of(&row, b, t) = (uint8_t)values[random_below(&state, 2)];
    }
    assert_exact(&row);
}
END_TEST

START_TEST(a_range_of_up_to_seven_is_exact) {
    uint64_t state = 1;
    static block_row row;
    const uint32_t range = (uint32_t)_i % 8;
    for (uint32_t b = 0; b < BLOCKS; b++) {
        const uint32_t low = _i < 8 ? b : 255 - range - b;
        for (size_t t = 0; t < 16; t++)
            *texel_of(&row, b, t) = (uint8_t)(low + random_below(&state, range + 1));
    }
    assert_exact(&row);
}
END_TEST

START_TEST(black_and_white_do_not_cost_the_greys_their_precision) {
    static block_row row;
    for (size_t b = 0; b < BLOCKS; b++) {
        for (size_t t = 0; t < 16; t++)
            *texel_of(&row, b, t) = (uint8_t)(t < 2 ? 255 * t : 20 + b + t % 6);
    }
    assert_exact(&row);
}
END_TEST

static void fill_randomly(block_row *row, uint64_t state) {
    for (size_t b = 0; b < BLOCKS; b++) {
        const double center = 255 * random_unit(&state);
        const double spread = pow(900, random_unit(&state));
        for (size_t t = 0; t < 16; t++)
            *texel_of(row, b, t) =
                (uint8_t)tex_clamp(center + spread * (random_unit(&state) - 0.5), 0, 255);
    }
}

static double error_with_extremes(block_row *row, size_t block) {
    int least = 255;
    int most = 0;
    for (size_t t = 0; t < 16; t++) {
        least = TEX_MIN(least, *texel_of(row, block, t));
        most = TEX_MAX(most, *texel_of(row, block, t));
    }
    double error = 0;
    for (size_t t = 0; t < 16; t++) {
        double nearest = INFINITY;
        for (int index = 0; index < 8; index++)
            nearest = fmin(nearest, fabs(entry(most, least, index) - *texel_of(row, block, t)));
        error += nearest * nearest;
    }
    return error;
}

START_TEST(the_search_beats_taking_the_extremes) {
    static block_row row;
    fill_randomly(&row, (uint64_t)_i);
    encode(&row);
    double ours = 0;
    double plain = 0;
    for (size_t b = 0; b < BLOCKS; b++) {
        double error = 0;
        for (size_t t = 0; t < 16; t++)
            error += pow(gpu_value(row.blocks[b], t) - *texel_of(&row, b, t), 2);
        const double to_beat = error_with_extremes(&row, b);
        ASSERT_QUIETLY(error <= 1.05 * to_beat + 1e-9, "block %zu: %f > %f", b, error, to_beat);
        ours += error;
        plain += to_beat;
    }
    ck_assert_double_lt(ours, 0.8 * plain);
}
END_TEST

START_TEST(bc4_decodes_to_the_nearest_code) {
    uint64_t state = 1;
    for (int i = 0; i < 2000; i++) {
        uint8_t block[TEX_BC4_BYTES];
        uint8_t texels[16];
        for (size_t byte = 0; byte < sizeof block; byte++)
            block[byte] = (uint8_t)random_below(&state, 256);
        tex_bc4_decode(texels, 1, block, false);
        for (size_t t = 0; t < 16; t++)
            ASSERT_QUIETLY(texels[t] == lround(gpu_value(block, t)), "block %d", i);
    }
}
END_TEST

START_TEST(signed_bc4_spans_the_codes) {
    uint8_t texels[16];
    /* End points -128 and 0, then the indices 0, 1, 6 and 7. */
    tex_bc4_decode(texels, 1, (uint8_t[]){0x80, 0, 0x88, 0x0F, 0, 0, 0, 0}, true);
    ck_assert_mem_eq(texels, ((uint8_t[]){0, 128, 0, 255}), 4);
}
END_TEST

START_TEST(bc1_has_two_palettes_except_in_bc3) {
    /* Blue and red, in either order, then the indices 0 to 3. */
    static const uint8_t falling[] = {0x00, 0xF8, 0x1F, 0x00, 0xE4, 0, 0, 0};
    static const uint8_t rising[] = {0x1F, 0x00, 0x00, 0xF8, 0xE4, 0, 0, 0};
    uint8_t rgba[64];
    tex_bc1_decode(rgba, falling, false);
    ck_assert_mem_eq(rgba, "\xFF\0\0\xFF\0\0\xFF\xFF\xAA\0\x55\xFF\x55\0\xAA\xFF", 16);
    tex_bc1_decode(rgba, rising, false);
    ck_assert_mem_eq(rgba + 8, "\x80\0\x80\xFF\0\0\0\0", 8);
    tex_bc1_decode(rgba, rising, true);
    ck_assert_mem_eq(rgba + 8, "\x55\0\xAA\xFF\xAA\0\x55\xFF", 8);
    ck_assert(!tex_bc1_has_transparency(falling, 8) && tex_bc1_has_transparency(rising, 8));
}
END_TEST

START_TEST(bc1_is_always_written_opaque) {
    static block_row row;
    fill_randomly(&row, (uint64_t)_i);
    const tex_block_rows grey = {
        {row.texels[0], row.texels[1], row.texels[2], row.texels[3]}, 1, WIDTH - 1, {0, 0, 0, 0}};
    tex_bc1_encode((uint8_t *)row.blocks, TEX_BC1_BYTES, &grey);
    ck_assert(!tex_bc1_has_transparency((uint8_t *)row.blocks, sizeof row.blocks));
}
END_TEST

TEST_MAIN(TIMES(two_values_are_exact, 4), TIMES(a_range_of_up_to_seven_is_exact, 16),
          ONCE(black_and_white_do_not_cost_the_greys_their_precision),
          TIMES(the_search_beats_taking_the_extremes, 20), ONCE(bc4_decodes_to_the_nearest_code),
          ONCE(signed_bc4_spans_the_codes), ONCE(bc1_has_two_palettes_except_in_bc3),
          TIMES(bc1_is_always_written_opaque, 4))

#include "core/stream.h"
#include "ramp/images.h"
#include "ramp/ramps.h"

#define GREYS "'stops': ['black', 'white']}"

static const struct {
    const char *preset;
    int reds[4];
} texels[] = {
    {"{'width': 4, " GREYS, {32, 96, 159, 223}},
    {"{'width': 4, 'sampling': 'edges', " GREYS, {0, 85, 170, 255}},
    {"{'width': 4, 'reverse': true, " GREYS, {223, 159, 96, 32}},
    {"{'width': 4, 'bits': 16, " GREYS, {8192, 24576, 40959, 57343}},
    {"{'width': 1, " GREYS, {128}},
    {"{'width': 1, 'sampling': 'edges', " GREYS, {128}},
    {"{'width': 1, 'space': 'linear', " GREYS, {188}},
    {"{'width': 1, 'space': 'oklab', " GREYS, {99}},
    {"{'width': 1, 'space': 'hsl', " GREYS, {128}},
    {"{'width': 1, 'encoding': 'linear', 'stops': ['#808080']}", {55}},
    {"{'width': 4, 'stops': ['black', {'position': 0.5, 'color': 'black'}, "
     "{'position': 0.5, 'color': 'white'}, 'white']}",
     {0, 0, 255, 255}},
    /* Texel 3 lies right on the edge, where the later stop holds. */
    {"{'width': 4, 'ease': 'constant', 'stops': ['black', {'position': 0.875, 'color': 'red'}]}",
     {0, 0, 0, 255}},
};

START_TEST(bakes_exact_texels_into_every_row) {
    tex_ramp *ramp = ramp_of(texels[_i].preset);
    tex_image image = baked(ramp);
    ck_assert_uint_eq(image.shape.height, 8);
    ck_assert_uint_eq(image.shape.channels, 3);
    for (uint32_t i = 0; i < image.shape.width * 8; i++)
        ck_assert_int_eq(sample_at(&image, i / 8, i % 8, 0), texels[_i].reds[i / 8]);
    tex_image_free(&image);
    tex_ramp_free(ramp);
}
END_TEST

START_TEST(black_to_white_counts_up) {
    tex_ramp *ramp = ramp_of("{" GREYS);
    tex_image image = baked(ramp);
    for (uint32_t x = 0; x < 256; x++)
        ASSERT_QUIETLY(sample_at(&image, x, 0, 1) == (int)x, "texel %u", x);
    tex_image_free(&image);
    tex_ramp_free(ramp);
}
END_TEST

START_TEST(alpha_is_straight_and_never_encoded) {
    tex_ramp *ramp = ramp_of("{'width': 1, 'encoding': 'linear', 'stops': ['gray', '#0000']}");
    tex_image image = baked(ramp);
    ck_assert_uint_eq(image.shape.channels, 4);
    ck_assert_mem_eq(image.pixels, ((uint8_t[]){55, 55, 55, 128}), 4);
    tex_stream *stream = NULL;
    ASSERT_OK(tex_stream_from_ramp(&stream, ramp, NULL, &last_error));
    ck_assert_int_eq(tex_stream_meaning(stream).role, TEX_ROLE_RAMP);
    ck_assert_int_eq(tex_stream_meaning(stream).encoding, TEX_ENCODING_LINEAR);
    tex_stream_close(stream);
    tex_image_free(&image);
    tex_ramp_free(ramp);
}
END_TEST

static const char atlas[] =
    "{'width': 1, 'height': 3, 'space': 'linear', 'rows': ["
    "{'name': 'Inherits', " GREYS ", {'name': '0', 'space': 'oklab', " GREYS "]}";

START_TEST(rows_stack_from_the_top_and_inherit) {
    tex_ramp *ramp = ramp_of(atlas);
    tex_ramp_params params = tex_ramp_get_params(ramp);
    for (int pass = 0; pass < 2; pass++) {
        tex_image image = baked(ramp);
        ck_assert_uint_eq(image.shape.height, 6);
        for (uint32_t y = 0; y < 6; y++)
            ck_assert_int_eq(sample_at(&image, 0, y, 0), y >= 3 ? 99 : pass ? 128 : 188);
        tex_image_free(&image);
        params.mixing.space = TEX_SPACE_SRGB;
        ASSERT_OK(tex_ramp_set_params(ramp, &params, &last_error));
    }
    ck_assert_double_eq(tex_ramp_row_v(ramp, 0), 0.75);
    params.height = TEX_MAX_SIDE;
    ASSERT_OK(tex_ramp_set_params(ramp, &params, &last_error));
    tex_image image;
    ck_assert_int_eq(tex_ramp_bake(&image, ramp, NULL), TEX_ERROR_LIMIT);
    tex_ramp_free(ramp);
}
END_TEST

START_TEST(rows_are_found_by_name_before_index) {
    tex_ramp *ramp = ramp_of(atlas);
    static const char *const names[] = {"INHERITS", "0", "1"};
    size_t row = 0;
    for (size_t i = 0; i < 3; i++) {
        ASSERT_OK(tex_ramp_find_row(ramp, names[i], &row, &last_error));
        ck_assert_uint_eq(row, i > 0);
    }
    ASSERT_FAILS(tex_ramp_find_row(ramp, "inherit", &row, &last_error), "did you mean");
    ASSERT_FAILS(tex_ramp_find_row(ramp, "2", &row, &last_error), "from 0 to 1");
    tex_ramp_free(ramp);
    ASSERT_OK(decode_text(&ramp, atlas, "1"));
    ck_assert(!tex_ramp_is_atlas(ramp));
    ck_assert_int_eq(tex_ramp_get_params(ramp).mixing.space, TEX_SPACE_OKLAB);
    assert_colors(ramp, "0.5=99,99,99", 1);
    tex_ramp_free(ramp);
}
END_TEST

START_TEST(threads_and_strips_change_nothing) {
    tex_ramp *ramp = ramp_of("{'width': 2000, 'height': 77, 'rows': [{" GREYS
                             ", {'stops': ['red', 'blue']}, {'reverse': true, " GREYS "]}");
    tex_image alone = baked(ramp);
    tex_image together;
    tex_stream *stream = NULL;
    ASSERT_OK(tex_stream_from_ramp(&stream, ramp, &(tex_context){.threads = 5}, &last_error));
    ASSERT_OK(tex_stream_finish(stream, TEX_OK, &together, &last_error));
    assert_same_image(&together, &alone);
    tex_image_free(&alone);
    tex_image_free(&together);
    tex_ramp_free(ramp);
}
END_TEST

static bool carries(const tex_image *image, const char *preset) {
    tex_stream *stream = NULL;
    tex_ramp *ramp = NULL;
    ASSERT_OK(tex_stream_from_image(&stream, image, NULL, &last_error));
    stream->preset = preset;
    ASSERT_OK(tex_ramp_carried(&ramp, stream, &last_error));
    const bool found = ramp != NULL;
    tex_ramp_free(ramp);
    tex_stream_close(stream);
    return found;
}

START_TEST(a_carried_preset_counts_only_while_it_gives_the_pixels) {
    const char *preset = "{\"width\": 2, \"height\": 2, \"stops\": [\"black\", \"white\"]}";
    uint8_t greys[] = {64, 191, 64, 191};
    tex_image image = {{2, 2, 1, TEX_SAMPLE_U8}, .pixels = greys};
    ck_assert(carries(&image, preset));
    ck_assert(!carries(&image, NULL));
    ck_assert(!carries(&image, "{\"version\": 2}"));
    ck_assert(!carries(&image, "not JSON"));
    greys[3]++;
    ck_assert(!carries(&image, preset));
    image.shape.height = 1;
    ck_assert(!carries(&image, preset));
}
END_TEST

TEST_MAIN(EACH(bakes_exact_texels_into_every_row, texels), ONCE(black_to_white_counts_up),
          ONCE(alpha_is_straight_and_never_encoded), ONCE(rows_stack_from_the_top_and_inherit),
          ONCE(rows_are_found_by_name_before_index), ONCE(threads_and_strips_change_nothing),
          ONCE(a_carried_preset_counts_only_while_it_gives_the_pixels))

/* What a normal map holds beside its vectors is carried along, or warned of. */
#include "maps/reference.h"

#include "core/stream.h"
#include "pixel/mips.h"

#include <tex/convert.h>
#include <tex/normal.h>

enum { SIDE = 32 };

static char said[4096];

static void hear(void *user, tex_severity severity, const char *message) {
    (void)user, (void)severity;
    strncat(said, message, sizeof said - strlen(said) - 1);
}

static tex_stream *stream_of(const tex_image *image) {
    tex_stream *stream = NULL;
    said[0] = '\0';
    ASSERT_OK(tex_stream_from_image(&stream, image, &(tex_context){.notice = hear}, &last_error));
    return stream;
}

/* One texel over the left half, and another over the right. */
static tex_image halves(uint32_t channels, const uint8_t *left, const uint8_t *right) {
    tex_image image = random_image((tex_shape){SIDE, SIDE, channels, TEX_SAMPLE_U8}, 0);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        memcpy((uint8_t *)image.pixels + i * channels, i % SIDE < SIDE / 2 ? left : right,
               channels);
    return image;
}

static void expect_halves(const tex_image *image, const uint8_t *left, const uint8_t *right) {
    const tex_shape shape = image->shape;
    for (uint32_t c = 0; c < shape.channels; c++) {
        for (uint32_t x = 0; x < shape.width; x++) {
            const int found = sample_at(image, x, shape.height - 1, c);
            ASSERT_QUIETLY(abs(found - (x < shape.width / 2 ? left : right)[c]) <= 1,
                           "channel %u at %u of %u is %d", c, x, shape.width, found);
        }
    }
}

static const struct {
    tex_layout layout;
    uint32_t channels;
    uint8_t left[4], right[4];
} maps[] = {
    /* Roughness in blue, whether the layout is known or not. */
    {TEX_LAYOUT_RG, 3, {140, 120, 60}, {100, 128, 180}},
    {TEX_LAYOUT_RGB, 3, {140, 120, 60}, {100, 128, 180}},
    {TEX_LAYOUT_RGB, 3, {128, 128, 0}, {128, 128, 255}},
    {TEX_LAYOUT_RG, 3, {128, 128, 230}, {128, 128, 235}},
    {TEX_LAYOUT_OCT, 4, {140, 120, 60, 9}, {100, 128, 180, 200}},
    /* HDRP's detail map: albedo in red and smoothness in blue. */
    {TEX_LAYOUT_AG, 4, {30, 120, 60, 140}, {90, 128, 180, 100}},
    /* Object space: (0.6, 0, -0.8) and (0, -0.6, 0.8). */
    {TEX_LAYOUT_RGB, 3, {204, 128, 26}, {128, 51, 230}},
    /* A bake's background, flat through the sRGB curve, and a picture. */
    {TEX_LAYOUT_RGB, 3, {128, 128, 255}, {0, 0, 0}},
    {TEX_LAYOUT_RGB, 3, {188, 188, 255}, {188, 188, 255}},
    {TEX_LAYOUT_RGB, 3, {250, 240, 30}, {20, 30, 90}},
};

START_TEST(every_mip_level_keeps_every_channel) {
    tex_image image = halves(maps[_i].channels, maps[_i].left, maps[_i].right);
    const tex_meaning meaning = {TEX_ROLE_NORMAL, .layout = maps[_i].layout};
    tex_mips mips;
    ASSERT_OK(tex_mips_build(&mips, &image, meaning, NULL, &last_error));
    for (uint32_t level = 1; level + 1 < mips.count; level++)
        expect_halves(&mips.levels[level], maps[_i].left, maps[_i].right);
    const tex_convert_params params = {
        .role = TEX_ROLE_NORMAL, .layout = maps[_i].layout, .resize.percent = 50};
    tex_image halved;
    ASSERT_OK(tex_convert(&halved, &image, &params, &last_error));
    assert_same_image(&halved, &mips.levels[1]);
    tex_image_free(&halved);
    tex_mips_free(&mips);
    tex_image_free(&image);
}

static const tex_convert_params halve = {.role = TEX_ROLE_NORMAL, .resize.percent = 50};

START_TEST(object_space_vectors_are_averaged_with_their_sign) {
    /* (1, 0, 0) and (0, 0, -1) meet at (0.707, 0, -0.707). */
    tex_image halved;
    ASSERT_OK(
        tex_convert(&halved, &IMAGE8(2, 1, 3, 255, 128, 128, 128, 128, 0), &halve, &last_error));
    EXPECT8(&halved, 218, 128, 37);
}

START_TEST(a_bakes_border_is_its_islands_own) {
    tex_image halved;
    ASSERT_OK(tex_convert(
        &halved, &IMAGE8(6, 1, 3, 128, 128, 255, 0, 0, 0, 0, 0, 0, 3, 0, 1, 0, 0, 0, 218, 128, 218),
        &halve, &last_error));
    EXPECT8(&halved, 128, 128, 255, 0, 0, 0, 218, 128, 217);
}

/* An empty `said` means silence. */
static const struct {
    const char *settings;
    uint32_t channels;
    uint8_t left[4], right[4], packed_left[4], packed_right[4];
    const char *said;
} packings[] = {
    {"from-green=up green=down",
     4,
     {128, 128, 255, 9},
     {218, 128, 218, 200},
     {128, 127, 255, 9},
     {218, 127, 218, 200},
     ""},
    {"from=rg layout=rg from-green=up green=down",
     3,
     {140, 120, 60},
     {100, 128, 180},
     {140, 135, 60},
     {100, 127, 180},
     ""},
    {"from-green=up green=down", 3, {128, 128, 255}, {0, 0, 0}, {128, 127, 255}, {0, 0, 0}, ""},
    {"layout=rg", 3, {128, 128, 255}, {218, 128, 218}, {128, 128, 0}, {218, 128, 0}, ""},
    /* Short vectors, as shrinking leaves them, are still normals. */
    {"", 3, {128, 128, 235}, {128, 128, 245}, {128, 128, 255}, {128, 128, 255}, ""},
    {"from=rg", 3, {128, 128, 0}, {218, 128, 0}, {128, 128, 255}, {218, 128, 218}, ""},
    {"", 3, {128, 128, 60}, {128, 128, 180}, {128, 128, 255}, {128, 128, 255}, "blue is not Z"},
    {"", 3, {204, 128, 26}, {128, 51, 230}, {204, 128, 230}, {128, 51, 230}, "object-space"},
    {"from=ag",
     4,
     {30, 128, 60, 128},
     {90, 128, 180, 128},
     {128, 128, 255},
     {128, 128, 255},
     "red and blue"},
    {"layout=ag",
     4,
     {128, 128, 255, 9},
     {218, 128, 218, 200},
     {255, 128, 255, 128},
     {255, 128, 255, 218},
     "alpha is dropped"},
};

START_TEST(pack_carries_or_warns) {
    tex_image image = halves(packings[_i].channels, packings[_i].left, packings[_i].right);
    tex_pack_params params = tex_pack_defaults();
    set_all(tex_pack_table(), &params, packings[_i].settings);
    tex_stream *stream = stream_of(&image);
    tex_image packed;
    ASSERT_OK(tex_stream_finish(stream, tex_stream_pack(stream, &params, &last_error), &packed,
                                &last_error));
    expect_halves(&packed, packings[_i].packed_left, packings[_i].packed_right);
    ASSERT_CONTAINS(said, packings[_i].said);
    ck_assert_msg(packings[_i].said[0] || !said[0], "%s", said);
    tex_image_free(&packed);
    tex_image_free(&image);
}

START_TEST(blend_keeps_the_alpha_of_the_base) {
    const tex_image base = IMAGE8(2, 1, 4, 128, 128, 255, 9, 218, 128, 218, 200);
    const tex_image detail = IMAGE8(2, 1, 4, 218, 128, 218, 50, 0, 0, 0, 255);
    tex_stream *details = stream_of(&detail);
    tex_stream *stream = stream_of(&base);
    tex_image blended;
    ASSERT_OK(tex_stream_finish(stream, tex_stream_blend(stream, details, NULL, &last_error),
                                &blended, &last_error));
    tex_stream_close(details);
    EXPECT8(&blended, 218, 128, 217, 9, 218, 128, 217, 200);
    ASSERT_CONTAINS(said, "alpha is dropped");
}

TEST_MAIN(EACH(every_mip_level_keeps_every_channel, maps),
          ONCE(object_space_vectors_are_averaged_with_their_sign),
          ONCE(a_bakes_border_is_its_islands_own), EACH(pack_carries_or_warns, packings),
          ONCE(blend_keeps_the_alpha_of_the_base))

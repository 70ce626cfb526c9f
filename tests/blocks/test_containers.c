/* What DDS and KTX2 files say of their texels. Offsets and codes are the specifications'. */
#include "blocks/blocks.h"

#include "io/reader.h"
#include "io/sink.h"

enum { DDS_DXGI = 128, DDS_ALPHA_MODE = 144 };
enum { KTX_FORMAT = 12, KTX_SCHEME = 44, KTX_DESCRIPTOR = 48, KTX_LEVEL = 80 };

static const tex_meaning data = {.role = TEX_ROLE_DATA};
static const tex_meaning color = {.role = TEX_ROLE_COLOR};
static const tex_meaning normals = {.role = TEX_ROLE_NORMAL};

START_TEST(premultiplied_texels_are_made_straight) {
    tex_image image = image_of((tex_shape){1, 1, 4, TEX_SAMPLE_U8}, (uint8_t[]){100, 50, 25, 128});
    size_t size = 0;
    const tex_write_params params = {.format = _i ? TEX_FORMAT_KTX2 : TEX_FORMAT_DDS};
    uint8_t *file = encoded(&size, &image, data, params, NULL);
    if (_i)
        file[tex_le32(file + KTX_DESCRIPTOR) + 15] = 1;
    else
        file[DDS_ALPHA_MODE] = 2;
    tex_image back = decoded(file, size);
    ck_assert_mem_eq(back.pixels, ((uint8_t[]){199, 100, 50, 128}), 4);
    tex_image_free(&back);
    tex_image_free(&image);
    free(file);
}
END_TEST

/* A DDS file of one row of 8-bit RGBA, whose bytes are then given another format. */
static tex_image read_as(uint32_t dxgi, uint32_t width, const void *texels, uint32_t size) {
    tex_image image = image_of((tex_shape){size / 4, 1, 4, TEX_SAMPLE_U8}, texels);
    size_t file_size = 0;
    uint8_t *file = encoded(&file_size, &image, data,
                            (tex_write_params){.format = TEX_FORMAT_DDS, .no_mips = true}, NULL);
    tex_put_le32(file + 16, width);
    tex_put_le32(file + DDS_DXGI, dxgi);
    const tex_image result = decoded(file, file_size);
    tex_image_free(&image);
    free(file);
    return result;
}

START_TEST(floats_keep_their_values) {
    /* 1, -2.5, the least subnormal, and NaN. */
    const uint16_t halves[] = {0x3C00, 0xC100, 0x0001, 0x7E00};
    tex_image image = read_as(10, 1, halves, sizeof halves);
    ck_assert_int_eq(image.shape.sample, TEX_SAMPLE_F32);
    ck_assert_mem_eq(image.pixels, ((float[]){1, -2.5F, 0x1p-24F, 0}), 16);
    tex_image_free(&image);

    const float floats[] = {1234.5678F, -1e-9F};
    image = read_as(41, 2, floats, sizeof floats);
    ck_assert_uint_eq(image.shape.channels, 1);
    ck_assert_mem_eq(image.pixels, floats, sizeof floats);
    tex_image_free(&image);
}
END_TEST

START_TEST(bc2_has_four_bits_of_alpha_a_texel) {
    const uint8_t block[16] = {0xF0, 0x18, [8] = 0x00, 0xF8};
    tex_image image = read_as(74, 4, block, sizeof block);
    const uint8_t expected[] = {255, 0, 0, 0, 255, 0, 0, 255, 255, 0, 0, 136, 255, 0, 0, 17};
    ck_assert_mem_eq(image.pixels, expected, sizeof expected);
    tex_image_free(&image);
}
END_TEST

static const struct {
    tex_codec codec;
    tex_srgb_mark mark;
    uint32_t vulkan;
    uint32_t model_and_sides[3];
    uint32_t blocks; /* of 26 by 14 texels */
} formats[] = {
    {TEX_CODEC_BC7, TEX_SRGB_MARK_AUTO, 146, {134, 3, 3}, 7 * 4},
    {TEX_CODEC_BC7, TEX_SRGB_MARK_NEVER, 145, {134, 3, 3}, 7 * 4},
#if TEX_HAS_ASTC
    {TEX_CODEC_ASTC4, TEX_SRGB_MARK_AUTO, 158, {162, 3, 3}, 7 * 4},
    {TEX_CODEC_ASTC6, TEX_SRGB_MARK_AUTO, 166, {162, 5, 5}, 5 * 3},
    {TEX_CODEC_ASTC8, TEX_SRGB_MARK_NEVER, 171, {162, 7, 7}, 4 * 2},
#endif
};

START_TEST(ktx2_names_the_codec_and_its_blocks) {
    tex_image image = blotches((tex_shape){26, 14, 3, TEX_SAMPLE_U8}, 1);
    const tex_write_params params = {
        .format = TEX_FORMAT_KTX2, .codec = formats[_i].codec, .srgb_mark = formats[_i].mark};
    size_t size = 0;
    uint8_t *file = encoded(&size, &image, color, params, NULL);
    const uint8_t *descriptor = file + tex_le32(file + KTX_DESCRIPTOR);
    ck_assert_uint_eq(tex_le32(file + KTX_FORMAT), formats[_i].vulkan);
    ck_assert_uint_eq(descriptor[12], formats[_i].model_and_sides[0]);
    ck_assert_uint_eq(descriptor[16], formats[_i].model_and_sides[1]);
    ck_assert_uint_eq(descriptor[17], formats[_i].model_and_sides[2]);
    ck_assert_uint_eq(tex_le32(file + KTX_LEVEL + 8), (uintmax_t)16 * formats[_i].blocks);
    tex_image_free(&image);
    free(file);
}
END_TEST

START_TEST(zstandard_changes_no_texel_and_shows_damage) {
    tex_image image = blotches((tex_shape){40, 24, 4, TEX_SAMPLE_U8}, 1);
    const tex_write_params params = {.format = TEX_FORMAT_KTX2,
                                     .compression = TEX_COMPRESSION_ZSTD};
    size_t size = 0;
    uint8_t *file = encoded(&size, &image, data, params, NULL);
    ck_assert_uint_eq(tex_le32(file + KTX_SCHEME), 2);
    ck_assert_uint_eq(tex_le32(file + tex_le32(file + KTX_LEVEL)), 0xFD2FB528);
    tex_image back = decoded(file, size);
    assert_same_image(&back, &image);
    tex_stream *stream = NULL;
    ASSERT_FAILS(tex_stream_decode(&stream, file, size - 1, "f", NULL, &last_error), "cut off");
    file[size - 40] ^= 1;
    ASSERT_FAILS(tex_stream_decode(&stream, file, size, "f", NULL, &last_error), "Zstandard");
    tex_image_free(&back);
    tex_image_free(&image);
    free(file);
}
END_TEST

/* Gentle slopes, with Z or with roughness in blue. */
static tex_image slopes(bool with_roughness) {
    tex_image image;
    ASSERT_OK(tex_image_create(&image, (tex_shape){48, 48, 3, TEX_SAMPLE_U8}, &last_error));
    uint8_t *texel = image.pixels;
    for (int y = 0; y < 48; y++) {
        for (int x = 0; x < 48; x++, texel += 3) {
            texel[0] = (uint8_t)(104 + x);
            texel[1] = (uint8_t)(104 + y);
            texel[2] = with_roughness ? (x < 24 ? 60 : 180) : 253;
        }
    }
    return image;
}

START_TEST(auto_keeps_data_in_a_normal_maps_blue) {
    tex_image image = slopes(true);
    tex_image back = through(&image, normals, (tex_write_params){0});
    assert_same_image(&back, &image);
    tex_image_free(&back);
    tex_image_free(&image);
}
END_TEST

START_TEST(astc_keeps_normals_as_two_channels_unless_blue_is_needed) {
    tex_image image = slopes(_i);
    tex_image back = through(&image, normals, (tex_write_params){.codec = TEX_CODEC_ASTC6});
    ck_assert_double_lt(rms_error(&image, &back, 0), 3);
    ck_assert_double_lt(rms_error(&image, &back, 1), 3);
    ck_assert_int_le(abs(sample_at(&back, 40, 5, 2) - (_i ? 180 : 0)), 1);
    tex_image_free(&back);
    tex_image_free(&image);
}
END_TEST

START_TEST(dds_refuses_astc) {
    tex_image image = slopes(false);
    const tex_write_params params = {.codec = TEX_CODEC_ASTC4};
    ASSERT_FAILS(tex_image_save(&image, "a.dds", &params, &last_error), "astc4");
    ck_assert(!file_exists("a.dds"));
    tex_image_free(&image);
}
END_TEST

TEST_MAIN(TIMES(premultiplied_texels_are_made_straight, 2), ONCE(floats_keep_their_values),
          ONCE(bc2_has_four_bits_of_alpha_a_texel),
          EACH(ktx2_names_the_codec_and_its_blocks, formats),
          TIMES(zstandard_changes_no_texel_and_shows_damage, TEX_HAS_ZSTD),
          ONCE(auto_keeps_data_in_a_normal_maps_blue),
          TIMES(astc_keeps_normals_as_two_channels_unless_blue_is_needed, (size_t)2 * TEX_HAS_ASTC),
          ONCE(dds_refuses_astc))

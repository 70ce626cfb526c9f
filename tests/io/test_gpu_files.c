/* DDS and KTX2. Header values are those of Microsoft's and Khronos's specifications. */
#include "support/support.h"

#include "io/levels.h"
#include "io/reader.h"
#include "io/sink.h"

typedef struct file {
    uint8_t *bytes;
    size_t size;
} file;

static char notices[4096];

static void hear(void *user, tex_severity severity, const char *message) {
    (void)user;
    ck_assert_int_eq(severity, TEX_WARNING);
    strncat(notices, message, sizeof notices - strlen(notices) - 1);
}

static const tex_context context = {.notice = hear};

static file encode_stream(tex_stream *stream, tex_write_params params) {
    void *bytes = NULL;
    size_t size = 0;
    ASSERT_OK(tex_stream_encode(stream, &bytes, &size, &params, &last_error));
    tex_stream_close(stream);
    return (file){bytes, size};
}

static file encode(const tex_image *image, tex_meaning meaning, tex_write_params params) {
    tex_stream *stream = NULL;
    ASSERT_OK(tex_stream_from_image(&stream, image, &context, &last_error));
    tex_stream_set_meaning(stream, meaning);
    return encode_stream(stream, params);
}

static file encode_random(tex_shape shape, tex_meaning meaning, tex_write_params params) {
    tex_image image = random_image(shape, 5);
    /* Noise in a normal map's blue would count as data. */
    if (meaning.role == TEX_ROLE_NORMAL && shape.channels == 3) {
        for (size_t i = 0; i < tex_pixel_count(shape); i++)
            memset((uint8_t *)image.pixels + (3 * i + 2) * tex_sample_bytes(shape.sample), 0,
                   tex_sample_bytes(shape.sample));
    }
    const file made = encode(&image, meaning, params);
    tex_image_free(&image);
    return made;
}

static tex_stream *open_file(file from) {
    tex_stream *stream = NULL;
    ASSERT_OK(tex_stream_decode(&stream, from.bytes, from.size, "f", &context, &last_error));
    return stream;
}

static tex_image decode(file from) {
    tex_image image;
    ASSERT_OK(tex_stream_finish(open_file(from), TEX_OK, &image, &last_error));
    return image;
}

#define ASSERT_WORDS(bytes, ...)                                                                   \
    assert_words(bytes, (uint32_t[]){__VA_ARGS__}, TEX_COUNT_OF(((uint32_t[]){__VA_ARGS__})))

static void assert_words(const uint8_t *bytes, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        ck_assert_msg(tex_le32(bytes + 4 * i) == words[i], "word %zu is %#x, not %#x", i,
                      tex_le32(bytes + 4 * i), words[i]);
}

static const tex_shape rgb20x12 = {20, 12, 3, TEX_SAMPLE_U8};
static const tex_meaning normal = {.role = TEX_ROLE_NORMAL};
static const tex_meaning color = {.role = TEX_ROLE_COLOR};
static const tex_meaning data = {.role = TEX_ROLE_DATA};
static const tex_format formats[] = {TEX_FORMAT_DDS, TEX_FORMAT_KTX2};

START_TEST(dds_of_20x12_has_five_levels_and_400_bytes) {
    const file dds = encode_random(rgb20x12, normal, (tex_write_params){.format = TEX_FORMAT_DDS});
    ck_assert_uint_eq(dds.size, 148 + 400);
    ASSERT_WORDS(dds.bytes, 0x20534444, 124, 0xA1007, 12, 20, 240, 1, 5);
    ASSERT_WORDS(dds.bytes + 76, 32, 4, 0x30315844, 0, 0, 0, 0, 0, 0x401008, 0, 0, 0, 0);
    ASSERT_WORDS(dds.bytes + 128, 83, 3, 0, 1, 0);
    ck_assert_str_eq(notices, "");
    free(dds.bytes);
}
END_TEST

START_TEST(raw_dds_gives_a_pitch_and_marks_padding_as_opaque) {
    const file dds = encode_random(rgb20x12, (tex_meaning){.role = TEX_ROLE_RAMP},
                                   (tex_write_params){.format = TEX_FORMAT_DDS});
    ck_assert_uint_eq(dds.size, 148 + 20 * 12 * 4);
    ASSERT_WORDS(dds.bytes + 8, 0x2100F, 12, 20, 80, 1, 1);
    ASSERT_WORDS(dds.bytes + 108, 0x1000);
    ASSERT_WORDS(dds.bytes + 128, 29, 3, 0, 1, 3);
    free(dds.bytes);
}
END_TEST

START_TEST(ktx2_of_20x12_stores_its_levels_from_the_smallest) {
    const file ktx = encode_random(rgb20x12, normal, (tex_write_params){.format = TEX_FORMAT_KTX2});
    ck_assert_mem_eq(ktx.bytes, "\xABKTX 20\xBB\r\n\x1A\n", 12);
    ASSERT_WORDS(ktx.bytes + 12, 141, 1, 20, 12, 0, 0, 1, 5, 0, 200, 60, 260);
    ASSERT_WORDS(ktx.bytes + 64, 0, 0, 0, 0);
    const uint32_t start = (260 + tex_le32(ktx.bytes + 60) + 15) / 16 * 16;
    ASSERT_WORDS(ktx.bytes + 80, start + 160, 0, 240, 0, 240, 0, start + 64, 0, 96, 0, 96, 0,
                 start + 32, 0, 32, 0, 32, 0, start + 16, 0, 16, 0, 16, 0, start, 0, 16, 0, 16, 0);
    ck_assert_mem_eq(ktx.bytes + 260, "\22\0\0\0KTXorientation\0rd\0\0\0", 24);
    ck_assert_str_eq((char *)ktx.bytes + 288, "KTXwriter");
    ck_assert_uint_eq(ktx.size, start + 400);
    free(ktx.bytes);
}
END_TEST

START_TEST(ktx2_pads_small_levels_to_four_bytes) {
    const file ktx = encode_random((tex_shape){5, 3, 1, TEX_SAMPLE_U8}, data,
                                   (tex_write_params){.format = TEX_FORMAT_KTX2});
    const uint32_t start = tex_le32(ktx.bytes + 56) + tex_le32(ktx.bytes + 60);
    ASSERT_WORDS(ktx.bytes + 80, start + 8, 0, 15, 0, 15, 0, start + 4, 0, 2, 0, 2, 0, start, 0, 1);
    ck_assert_mem_eq(ktx.bytes + start + 1, "\0\0\0", 3);
    ck_assert_uint_eq(ktx.size, start + 8 + 15);
    free(ktx.bytes);
}
END_TEST

#define HALF(first_word) first_word, 0, 0, 0xFFFFFFFF
#define RAW(first_word, top) first_word, 0, 0, top

static const struct {
    tex_meaning meaning;
    uint32_t channels;
    tex_sample sample;
    uint32_t dxgi, vulkan, type_size;
    uint32_t descriptor[23];
} choices[] = {
    {{.role = TEX_ROLE_MASK},
     1,
     TEX_SAMPLE_U16,
     80,
     139,
     1,
     {44, 0, 0x280002, 0x010183, 0x0303, 8, 0, HALF(0x003F0000)}},
    {{.role = TEX_ROLE_NORMAL},
     3,
     TEX_SAMPLE_U8,
     83,
     141,
     1,
     {60, 0, 0x380002, 0x010184, 0x0303, 16, 0, HALF(0x003F0000), HALF(0x013F0040)}},
    {{.role = TEX_ROLE_NORMAL, .layout = TEX_LAYOUT_AG},
     4,
     TEX_SAMPLE_U8,
     77,
     137,
     1,
     {60, 0, 0x380002, 0x010182, 0x0303, 16, 0, HALF(0x0F3F0000), HALF(0x003F0040)}},
    {{.role = TEX_ROLE_COLOR},
     1,
     TEX_SAMPLE_U8,
     72,
     132,
     1,
     {44, 0, 0x280002, 0x020180, 0x0303, 8, 0, HALF(0x003F0000)}},
    {{.role = TEX_ROLE_COLOR},
     4,
     TEX_SAMPLE_U8,
     78,
     138,
     1,
     {60, 0, 0x380002, 0x020182, 0x0303, 16, 0, HALF(0x1F3F0000), HALF(0x003F0040)}},
    {{.role = TEX_ROLE_DATA},
     1,
     TEX_SAMPLE_U8,
     61,
     9,
     1,
     {44, 0, 0x280002, 0x010101, 0, 1, 0, RAW(0x00070000, 255)}},
    {{.role = TEX_ROLE_DATA},
     1,
     TEX_SAMPLE_U16,
     56,
     70,
     2,
     {44, 0, 0x280002, 0x010101, 0, 2, 0, RAW(0x000F0000, 65535)}},
    {{.role = TEX_ROLE_RAMP},
     1,
     TEX_SAMPLE_U8,
     29,
     43,
     1,
     {92, 0, 0x580002, 0x020101, 0, 4, 0, RAW(0x00070000, 255), RAW(0x01070008, 255),
      RAW(0x02070010, 255), RAW(0x1F070018, 255)}},
    {{.role = TEX_ROLE_RAMP, .encoding = TEX_ENCODING_LINEAR},
     3,
     TEX_SAMPLE_U16,
     11,
     91,
     2,
     {92, 0, 0x580002, 0x010101, 0, 8, 0, RAW(0x000F0000, 65535), RAW(0x010F0010, 65535),
      RAW(0x020F0020, 65535), RAW(0x0F0F0030, 65535)}},
};

START_TEST(the_role_chooses_the_format) {
    const tex_shape shape = {8, 4, choices[_i].channels, choices[_i].sample};
    const tex_meaning meaning = choices[_i].meaning;
    const file dds = encode_random(shape, meaning, (tex_write_params){.format = TEX_FORMAT_DDS});
    const file ktx = encode_random(shape, meaning, (tex_write_params){.format = TEX_FORMAT_KTX2});
    ASSERT_WORDS(dds.bytes + 128, choices[_i].dxgi);
    ASSERT_WORDS(ktx.bytes + 12, choices[_i].vulkan, choices[_i].type_size);
    ASSERT_WORDS(ktx.bytes + 40, meaning.role == TEX_ROLE_RAMP ? 1 : 4);
    assert_words(ktx.bytes + tex_le32(ktx.bytes + 48), choices[_i].descriptor,
                 choices[_i].descriptor[0] / 4);
    if (shape.sample == TEX_SAMPLE_U16 && choices[_i].type_size == 1)
        ASSERT_CONTAINS(notices, "use --codec raw to keep 16");
    else
        ck_assert_str_eq(notices, "");
    free(dds.bytes);
    free(ktx.bytes);
}
END_TEST

START_TEST(colour_whose_alpha_is_unused_gets_bc1) {
    tex_image image = random_image((tex_shape){4, 4, 2, TEX_SAMPLE_U8}, 1);
    memset(image.pixels, 255, 32);
    const file dds = encode(&image, color, (tex_write_params){.format = TEX_FORMAT_DDS});
    ASSERT_WORDS(dds.bytes + 128, 72);
    free(dds.bytes);
    tex_image_free(&image);
}
END_TEST

static const struct {
    tex_meaning meaning;
    tex_shape shape;
    tex_codec codec;
    const char *words;
} losses[] = {
    {{.role = TEX_ROLE_NORMAL}, {9, 9, 3, TEX_SAMPLE_U8}, TEX_CODEC_BC5, "multiples of 4"},
    {{.role = TEX_ROLE_COLOR}, {4, 4, 4, TEX_SAMPLE_U8}, TEX_CODEC_BC1, "drops the alpha"},
    {{.role = TEX_ROLE_NORMAL}, {4, 4, 3, TEX_SAMPLE_U8}, TEX_CODEC_BC4, "only the red"},
    {{.role = TEX_ROLE_DATA}, {4, 4, 3, TEX_SAMPLE_U8}, TEX_CODEC_BC5, "drops the blue"},
    {{.role = TEX_ROLE_COLOR}, {4, 4, 1, TEX_SAMPLE_U8}, TEX_CODEC_BC4, "no sRGB form"},
    {{.role = TEX_ROLE_COLOR}, {4, 4, 3, TEX_SAMPLE_U16}, TEX_CODEC_RAW, "only at 8 bits"},
};

START_TEST(what_a_format_cannot_hold_is_told) {
    const tex_write_params params = {.format = TEX_FORMAT_DDS, .codec = losses[_i].codec};
    free(encode_random(losses[_i].shape, losses[_i].meaning, params).bytes);
    ASSERT_CONTAINS(notices, losses[_i].words);
}
END_TEST

START_TEST(bc5_takes_x_from_the_alpha_of_ag) {
    tex_image image = image_of((tex_shape){1, 1, 4, TEX_SAMPLE_U8}, (uint8_t[]){255, 50, 255, 200});
    const file dds = encode(&image, (tex_meaning){TEX_ROLE_NORMAL, .layout = TEX_LAYOUT_AG},
                            (tex_write_params){.format = TEX_FORMAT_DDS, .codec = TEX_CODEC_BC5});
    tex_image read = decode(dds);
    ck_assert_mem_eq(read.pixels, ((uint8_t[]){200, 50, 0}), 3);
    ASSERT_CONTAINS(notices, "X goes into red");
    free(dds.bytes);
    tex_image_free(&read);
    tex_image_free(&image);
}
END_TEST

START_TEST(raw_keeps_every_value) {
    const tex_format format = formats[_i % 2];
    const tex_shape shape = {7, 5, 1 + (uint32_t)_i / 4, (tex_sample)(_i / 2 % 2)};
    tex_image image = random_image(shape, 3);
    const file made = encode(&image, data, (tex_write_params){.format = format});
    tex_image read = decode(made);
    const bool widened = format == TEX_FORMAT_DDS && shape.channels == 2;
    ck_assert_uint_eq(read.shape.channels, widened ? 4 : shape.channels);
    for (uint32_t i = 0; i < 35; i++) {
        float expected[4];
        float actual[4];
        tex_image_pixel(&image, i % 7, i / 7, expected);
        tex_image_pixel(&read, i % 7, i / 7, actual);
        ck_assert_mem_eq(actual, expected, sizeof expected);
    }
    free(made.bytes);
    tex_image_free(&read);
    tex_image_free(&image);
}
END_TEST

/* Rows of one value each are exact in BC4. The image is several strips tall, and blocks cross them.
 */
START_TEST(flipped_rows_come_back_only_where_the_file_can_say_so) {
    enum { WIDTH = 8191, HEIGHT = 19 };
    tex_image image = random_image((tex_shape){WIDTH, HEIGHT, 1, TEX_SAMPLE_U8}, 1);
    for (uint32_t y = 0; y < HEIGHT; y++)
        memset(tex_image_row(&image, y), (int)y, WIDTH);
    const tex_write_params params = {.format = formats[_i % 2],
                                     .codec = _i < 2 ? TEX_CODEC_RAW : TEX_CODEC_BC4,
                                     .no_mips = true,
                                     .flip_rows = true};
    const file made = encode(&image, data, params);
    const bool is_ktx2 = params.format == TEX_FORMAT_KTX2;
    ck_assert(!is_ktx2 || tex_memmem(made.bytes, made.size, "KTXorientation\0ru", 18));
    tex_image read = decode(made);
    for (int y = 0; y < HEIGHT; y++)
        ck_assert_int_eq(sample_at(&read, WIDTH - 1, (uint32_t)y, 0), is_ktx2 ? y : HEIGHT - 1 - y);
    free(made.bytes);
    tex_image_free(&read);
    tex_image_free(&image);
}
END_TEST

START_TEST(a_files_own_levels_are_given) {
    const tex_write_params params = {.format = TEX_FORMAT_DDS};
    const file dds = encode_random((tex_shape){4, 4, 1, TEX_SAMPLE_U8}, data, params);
    tex_put_le32(dds.bytes + 28, 2);
    memcpy(dds.bytes + 148 + 16, (uint8_t[]){1, 2, 3, 4}, 4);
    tex_stream *stream = open_file(dds);
    const tex_mips *mips = NULL;
    ASSERT_OK(tex_stream_mips(stream, &mips, &last_error));
    ck_assert_uint_eq(mips->count, 2);
    ck_assert_mem_eq(mips->levels[1].pixels, "\1\2\3\4", 4);
    tex_stream_close(stream);
    free(dds.bytes);
}
END_TEST

static const tex_role compressed_roles[] = {TEX_ROLE_COLOR, TEX_ROLE_MASK, TEX_ROLE_NORMAL};

START_TEST(changing_the_container_copies_the_blocks) {
    const file dds = encode_random(rgb20x12, (tex_meaning){.role = compressed_roles[_i]},
                                   (tex_write_params){.format = TEX_FORMAT_DDS});
    const file ktx = encode_stream(open_file(dds), (tex_write_params){.format = TEX_FORMAT_KTX2});
    const file back = encode_stream(open_file(ktx), (tex_write_params){.format = TEX_FORMAT_DDS});
    ck_assert_uint_eq(back.size, dds.size);
    ck_assert_mem_eq(back.bytes, dds.bytes, dds.size);
    free(dds.bytes);
    free(ktx.bytes);
    free(back.bytes);
}
END_TEST

static const struct {
    uint32_t pixel_format[7]; /* flags, FourCC, bits and masks */
    uint8_t texel[4];
    uint32_t channels;
    uint8_t expected[4];
} legacy[] = {
    {{0x41, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000}, {1, 2, 3, 4}, 4, {3, 2, 1, 4}},
    {{0x40, 0, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000}, {1, 2, 3, 4}, 3, {1, 2, 3}},
    {{0x40, 0, 16, 0xF800, 0x7E0, 0x1F, 0}, {0x01, 0xFC}, 3, {255, 130, 8}},
    {{0x41, 0, 16, 0xF00, 0xF0, 0xF, 0xF000}, {0x21, 0x43}, 4, {0x33, 0x22, 0x11, 0x44}},
    {{0x20001, 0, 16, 0xFF, 0, 0, 0xFF00}, {20, 1}, 2, {20, 1}},
    {{0x20000, 0, 8, 0xFF000000, 0xFF000000, 0xFF000000, 0}, {20}, 1, {20}},
    {{0x2, 0, 8, 0, 0, 0, 0xFF}, {9}, 2, {0, 9}},
};

START_TEST(old_dds_masks_are_read) {
    const file dds = encode_random((tex_shape){1, 1, 1, TEX_SAMPLE_U8}, data,
                                   (tex_write_params){.format = TEX_FORMAT_DDS});
    for (size_t i = 0; i < 7; i++)
        tex_put_le32(dds.bytes + 80 + 4 * i, legacy[_i].pixel_format[i]);
    memcpy(dds.bytes + 128, legacy[_i].texel, 4);
    tex_image read = decode(dds);
    ck_assert_uint_eq(read.shape.channels, legacy[_i].channels);
    ck_assert_mem_eq(read.pixels, legacy[_i].expected, legacy[_i].channels);
    tex_image_free(&read);
    free(dds.bytes);
}
END_TEST

static const struct {
    tex_format format;
    uint32_t offset, word;
    const char *words;
} faults[] = {
    {TEX_FORMAT_DDS, 4, 100, "damaged"},
    {TEX_FORMAT_DDS, 12, 60000, "limit"},
    {TEX_FORMAT_DDS, 16, 0, "empty"},
    {TEX_FORMAT_DDS, 16, 32000, "cut off"},
    {TEX_FORMAT_DDS, 28, 6, "cannot have 6 mip levels"},
    {TEX_FORMAT_DDS, 80, 0x200, "YUV"},
    {TEX_FORMAT_DDS, 80, 0x40, "cannot have 0 bits"},
    {TEX_FORMAT_DDS, 84, 0x42475852, "RXGB"},
    {TEX_FORMAT_DDS, 128, 26, "packed floating point"},
    {TEX_FORMAT_DDS, 112, 0xFE00, "cube map"},
    {TEX_FORMAT_DDS, 128, 95, "BC6H"},
    {TEX_FORMAT_DDS, 128, 0, "DXGI format 0"},
    {TEX_FORMAT_DDS, 140, 2, "array"},
    {TEX_FORMAT_KTX2, 12, 0, "Basis Universal"},
    {TEX_FORMAT_KTX2, 12, 147, "ETC2"},
    {TEX_FORMAT_KTX2, 12, 139, "wrong length"},
    {TEX_FORMAT_KTX2, 20, 60000, "limit"},
    {TEX_FORMAT_KTX2, 28, 4, "volume"},
    {TEX_FORMAT_KTX2, 32, 2, "array"},
    {TEX_FORMAT_KTX2, 36, 6, "cube map"},
    {TEX_FORMAT_KTX2, 40, 99, "mip levels"},
    {TEX_FORMAT_KTX2, 44, 1, "BasisLZ"},
    {TEX_FORMAT_KTX2, 52, 0, "descriptor"},
    {TEX_FORMAT_KTX2, 84, 0xFFFFFFFF, "far outside"},
    {TEX_FORMAT_KTX2, 260, 0xFFFFFFFF, "a key runs past"},
};

START_TEST(what_cannot_be_read_is_refused_by_name) {
    const file bad =
        encode_random(rgb20x12, normal, (tex_write_params){.format = faults[_i].format});
    tex_put_le32(bad.bytes + faults[_i].offset, faults[_i].word);
    tex_stream *stream = NULL;
    ASSERT_FAILS(tex_stream_decode(&stream, bad.bytes, bad.size, "f", NULL, &last_error),
                 faults[_i].words);
    free(bad.bytes);
}
END_TEST

START_TEST(a_file_cut_anywhere_is_refused) {
    const file whole = encode_random(rgb20x12, normal, (tex_write_params){.format = formats[_i]});
    for (size_t size = 0; size < whole.size; size++) {
        tex_stream *stream = NULL;
        ASSERT_QUIETLY(tex_stream_decode(&stream, whole.bytes, size, "f", NULL, NULL) != TEX_OK,
                       "%zu bytes were taken", size);
    }
    free(whole.bytes);
}
END_TEST

TEST_MAIN(ONCE(dds_of_20x12_has_five_levels_and_400_bytes),
          ONCE(raw_dds_gives_a_pitch_and_marks_padding_as_opaque),
          ONCE(ktx2_of_20x12_stores_its_levels_from_the_smallest),
          ONCE(ktx2_pads_small_levels_to_four_bytes), EACH(the_role_chooses_the_format, choices),
          ONCE(colour_whose_alpha_is_unused_gets_bc1),
          EACH(what_a_format_cannot_hold_is_told, losses), ONCE(bc5_takes_x_from_the_alpha_of_ag),
          TIMES(raw_keeps_every_value, 16),
          TIMES(flipped_rows_come_back_only_where_the_file_can_say_so, 4),
          ONCE(a_files_own_levels_are_given),
          EACH(changing_the_container_copies_the_blocks, compressed_roles),
          EACH(old_dds_masks_are_read, legacy),
          EACH(what_cannot_be_read_is_refused_by_name, faults),
          EACH(a_file_cut_anywhere_is_refused, formats))

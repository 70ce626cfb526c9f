/* The fast PNG path, with libpng as the reference in both directions. */
#include "io/png/filters.h"
#include "io/png/huffman.h"
#include "io/png_decoding.h"
#include "support/support.h"

#include <png.h>

typedef struct png_kind {
    int color_type;
    int bits;
    bool has_trns;
} png_kind;

static const png_kind kinds[] = {
    {PNG_COLOR_TYPE_GRAY, 8, false},       {PNG_COLOR_TYPE_GRAY, 16, false},
    {PNG_COLOR_TYPE_GRAY, 8, true},        {PNG_COLOR_TYPE_GRAY, 16, true},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 8, false}, {PNG_COLOR_TYPE_GRAY_ALPHA, 16, false},
    {PNG_COLOR_TYPE_RGB, 8, false},        {PNG_COLOR_TYPE_RGB, 16, false},
    {PNG_COLOR_TYPE_RGB, 8, true},         {PNG_COLOR_TYPE_RGB, 16, true},
    {PNG_COLOR_TYPE_RGBA, 8, false},       {PNG_COLOR_TYPE_RGBA, 16, false},
    {PNG_COLOR_TYPE_PALETTE, 8, false},    {PNG_COLOR_TYPE_PALETTE, 8, true},
};

static void append(png_structp png, png_bytep bytes, size_t size) {
    tex_buffer_append(png_get_io_ptr(png), bytes, size);
}

/* Noise with runs of zeros, which tRNS names, in IDAT chunks of `chunk_bytes`. */
static tex_buffer made_by_libpng(png_kind kind, uint32_t width, uint32_t height, int filters,
                                 size_t chunk_bytes) {
    tex_buffer file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, append, NULL);
    png_set_compression_buffer_size(png, chunk_bytes);
    png_set_compression_level(png, 1);
    png_set_filter(png, 0, filters);
    png_set_IHDR(png, info, width, height, kind.bits, kind.color_type, 0, 0, 0);
    tex_image colors = random_image((tex_shape){256, 1, 3, TEX_SAMPLE_U8}, 1);
    if (kind.color_type == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, colors.pixels, 256);
    if (kind.has_trns)
        png_set_tRNS(png, info, colors.pixels, 100, &(png_color_16){0});
    png_write_info(png, info);
    const uint32_t row_bytes = (uint32_t)png_get_rowbytes(png, info);
    tex_image rows = random_image((tex_shape){row_bytes, height, 1, TEX_SAMPLE_U8}, width);
    for (uint32_t y = 0; y < height; y++) {
        memset(tex_image_row(&rows, y), 0, y % 3 ? 0 : row_bytes / 2);
        png_write_row(png, tex_image_row(&rows, y));
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    tex_image_free(&rows);
    tex_image_free(&colors);
    return file;
}

static void assert_decodes_to(const tex_buffer *file, size_t fewest_fast_pixels, bool plain,
                              const tex_image *expected) {
    const tex_context context = {.threads = 3, .plain_kernels = plain};
    tex_image image;
    ASSERT_OK(
        decode_png(&image, file->data, file->size, fewest_fast_pixels, &context, &last_error));
    assert_same_image(&image, expected);
    tex_image_free(&image);
}

static void assert_codecs_agree(tex_buffer file) {
    tex_image expected;
    ASSERT_OK(decode_png(&expected, file.data, file.size, BY_LIBPNG, NULL, &last_error));
    assert_decodes_to(&file, BY_FAST_PATH, false, &expected);
    assert_decodes_to(&file, BY_FAST_PATH, true, &expected);
    tex_image_free(&expected);
    tex_buffer_free(&file);
}

START_TEST(reads_every_filter_and_width_as_libpng_does) {
    static const uint32_t widths[] = {1, 2, 3, 7, 31, 33, 257};
    for (size_t w = 0; w < TEX_COUNT_OF(widths); w++) {
        for (int filter = PNG_FILTER_NONE; filter <= PNG_FILTER_PAETH; filter *= 2)
            assert_codecs_agree(made_by_libpng(kinds[_i], widths[w], 9, filter, 7));
    }
}

START_TEST(reads_across_strips_as_libpng_does) {
    const uint32_t height = 2 * tex_strip_rows(1021) + 3;
    const int filters = _i % 2 ? PNG_FILTER_PAETH : PNG_ALL_FILTERS;
    assert_codecs_agree(made_by_libpng(kinds[_i], 1021, height, filters, 300000));
}

START_TEST(paeth_is_that_of_the_specification) {
    for (int i = 0; i < 1 << 24; i++) {
        const int a = i & 255, b = i >> 8 & 255, c = i >> 16;
        const int pa = abs(b - c), pb = abs(a - c), pc = abs(a + b - 2 * c);
        const int expected = pa <= pb && pa <= pc ? a : pb <= pc ? b : c;
        ASSERT_QUIETLY(tex_png_paeth(a, b, c) == expected, "%d, %d, %d", a, b, c);
    }
}

static tex_buffer written_fast(const tex_image *image, tex_context context, const char *preset) {
    tex_stream *stream = NULL;
    tex_sink sink = {.name = "test"};
    ASSERT_OK(tex_stream_from_image(&stream, image, &context, &last_error));
    stream->preset = preset;
    ASSERT_OK(tex_png_write_with(stream, &sink, TEX_COMPRESSION_FAST, BY_FAST_PATH, &last_error));
    tex_stream_close(stream);
    return sink.bytes;
}

/* Bands of noise, gentle slopes, flat colour and rare spikes, to reach each filter and coder. */
static tex_image varied_image(tex_shape shape) {
    tex_image image = random_image(shape, shape.width);
    for (uint32_t y = 0; y < shape.height; y++) {
        uint8_t *row = tex_image_row(&image, y);
        for (size_t i = 0; i < tex_row_bytes(shape); i++) {
            const uint8_t choices[] = {row[i], (uint8_t)(i / 3 + y + row[i] % 8), 200,
                                       (uint8_t)__builtin_ctz(row[i] | 256U)};
            row[i] = choices[y * 4 / shape.height];
        }
    }
    return image;
}

START_TEST(writes_what_libpng_reads_back_and_always_the_same_bytes) {
    static const uint32_t widths[] = {1, 5, 33, 2051};
    const uint32_t width = widths[_i / 8];
    const uint32_t height = width > 1000 ? 4 * tex_strip_rows(width) + 1 : 23;
    tex_image image = varied_image((tex_shape){width, height, 1 + _i % 4, _i / 4 % 2});
    tex_buffer file = written_fast(&image, (tex_context){.threads = 1}, NULL);
    assert_decodes_to(&file, BY_LIBPNG, false, &image);
    assert_decodes_to(&file, BY_FAST_PATH, false, &image);
    tex_buffer again =
        written_fast(&image, (tex_context){.threads = 3, .plain_kernels = true}, NULL);
    ck_assert(again.size == file.size && memcmp(again.data, file.data, file.size) == 0);
    tex_buffer_free(&again);
    tex_buffer_free(&file);
    tex_image_free(&image);
}

/* Counts that double from value to value would give words far longer than deflate allows. */
START_TEST(a_code_fitted_to_the_wrong_sample_stays_in_bounds) {
    uint64_t counts[TEX_BYTE_VALUES] = {0};
    for (size_t i = 0; i < 30; i++)
        counts[i] = 1U << i;
    uint8_t bytes[1001];
    memset(bytes, 200, sizeof bytes);
    uint8_t *output = malloc(tex_huffman_bound(sizeof bytes));
    ck_assert_uint_le(tex_huffman_deflate(output, bytes, sizeof bytes, counts),
                      tex_huffman_bound(sizeof bytes));
    free(output);
}

START_TEST(a_preset_of_megabytes_comes_back_on_opening) {
    const char *preset = text_of("{\"name\": \"夕暮れ\"%*s}", 9 << 20, "");
    tex_image image = random_image((tex_shape){_i ? 600 : 4, 500, 3, TEX_SAMPLE_U8}, 1);
    tex_buffer file = written_fast(&image, tex_context_defaults(), preset);
    write_bytes("ramp.png", file.data, file.size);
    tex_stream *stream = NULL;
    ASSERT_OK(tex_stream_open(&stream, "ramp.png", NULL, &last_error));
    ck_assert(stream->preset && strcmp(stream->preset, preset) == 0);
    tex_stream_close(stream);
    tex_buffer_free(&file);
    tex_image_free(&image);
}

START_TEST(every_changed_byte_is_noticed) {
    tex_buffer file = made_by_libpng(kinds[8], 6, 5, PNG_ALL_FILTERS, 40);
    for (size_t i = 0; i < file.size; i++) {
        file.data[i] ^= 0x10;
        tex_image image;
        ASSERT_QUIETLY(decode_png(&image, file.data, file.size, _i ? BY_LIBPNG : BY_FAST_PATH, NULL,
                                  NULL) != TEX_OK,
                       "byte %zu", i);
        file.data[i] ^= 0x10;
    }
    tex_buffer_free(&file);
}

enum { IHDR_AT = 8, IDAT_AT = 33, IEND_BYTES = 12 };

START_TEST(damage_under_a_valid_crc_is_noticed) {
    const size_t codec = _i % 2 ? BY_LIBPNG : BY_FAST_PATH;
    tex_buffer file = made_by_libpng(kinds[6], 6, 5, PNG_ALL_FILTERS, 8192);
    uint8_t *bytes = (uint8_t *)file.data;
    static const char *const causes[] = {"data check", "enough image data", "much image data"};
    if (_i / 2 == 0)
        bytes[file.size - IEND_BYTES - TEX_PNG_CRC_BYTES - 1] ^= 1;
    else
        bytes[IHDR_AT + TEX_PNG_HEAD_BYTES + 7] = _i / 2 == 1 ? 6 : 4;
    tex_png_seal_chunk(bytes + IHDR_AT, "IHDR", 13);
    tex_png_seal_chunk(bytes + IDAT_AT, "IDAT", tex_be32(bytes + IDAT_AT));
    tex_image image;
    ASSERT_FAILS(decode_png(&image, bytes, file.size, codec, NULL, &last_error), causes[_i / 2]);
    tex_buffer_free(&file);
}

START_TEST(padding_after_the_compressed_data_is_ignored) {
    tex_buffer file = made_by_libpng(kinds[6], 6, 5, PNG_ALL_FILTERS, 8192);
    tex_buffer_append(&file, "\0\0\0\0\0\0\0\0\0", 9);
    uint8_t *idat = (uint8_t *)file.data + IDAT_AT;
    tex_png_seal_chunk(idat + tex_png_seal_chunk(idat, "IDAT", tex_be32(idat) + 9), "IEND", 0);
    assert_codecs_agree(file);
}

TEST_MAIN(EACH(reads_every_filter_and_width_as_libpng_does, kinds),
          EACH(reads_across_strips_as_libpng_does, kinds), ONCE(paeth_is_that_of_the_specification),
          TIMES(writes_what_libpng_reads_back_and_always_the_same_bytes, 32),
          ONCE(a_code_fitted_to_the_wrong_sample_stays_in_bounds),
          TIMES(a_preset_of_megabytes_comes_back_on_opening, 2),
          TIMES(every_changed_byte_is_noticed, 2), TIMES(damage_under_a_valid_crc_is_noticed, 6),
          ONCE(padding_after_the_compressed_data_is_ignored))

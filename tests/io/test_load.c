/* Files small enough to write out by hand, each with a trap for a careless reader. */
#include "io/png/chunks.h"
#include "support/support.h"

#include <tex/file.h>

#define BYTES(text) text, sizeof(text) - 1

typedef struct sample_file {
    const char *bytes;
    size_t size;
    tex_shape shape;
    const char *pixels;
} sample_file;

#define TGA(kind, width, height, bits, flags)                                                      \
    "\0\0" kind "\0\0\0\0\0\0\0\0\0" width "\0" height "\0" bits flags
#define BMP(offset, info_bytes, bits, compression)                                                 \
    "BM\0\0\0\0\0\0\0\0" offset "\0\0\0" info_bytes "\0\0\0\1\0\0\0\1\0\0\0\1\0" bits              \
    "\0" compression "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
#define PSD(channels, bits, mode)                                                                  \
    "8BPS\0\1\0\0\0\0\0\0\0" channels "\0\0\0\1\0\0\0\1\0" bits "\0" mode "\0\0\0\0"
#define NOTHING "\0\0\0\0"

static const sample_file samples[] = {
    /* The same bytes from each of the four corners. */
    {BYTES(TGA("\3", "\2", "\2", "\x08", "\x20") "abcd"), {2, 2, 1, 0}, "abcd"},
    {BYTES(TGA("\3", "\2", "\2", "\x08", "\x30") "abcd"), {2, 2, 1, 0}, "badc"},
    {BYTES(TGA("\3", "\2", "\2", "\x08", "\x00") "abcd"), {2, 2, 1, 0}, "cdab"},
    {BYTES(TGA("\3", "\2", "\2", "\x08", "\x10") "abcd"), {2, 2, 1, 0}, "dcba"},
    /* A packet that crosses rows. */
    {BYTES(TGA("\x0b", "\2", "\2", "\x08", "\x20") "\x82x\0y"), {2, 2, 1, 0}, "xxxy"},
    /* An identifier, and a palette that goes unused. */
    {BYTES("\2\1\2\0\0\1\0\x18\0\0\0\0\1\0\1\0\x18\0idPALbgr"), {1, 1, 3, 0}, "rgb"},
    /* A fourth byte that is declared as no alpha is padding, unless it holds something. */
    {BYTES(TGA("\2", "\2", "\1", "\x20", "\0") "bgr\0BGR\0"), {2, 1, 3, 0}, "rgbRGB"},
    {BYTES(TGA("\2", "\2", "\1", "\x20", "\0") "bgr\0BGRA"), {2, 1, 4, 0}, "rgb\0RGBA"},
    {BYTES(TGA("\2", "\1", "\1", "\x20", "\x08") "bgr\0"), {1, 1, 4, 0}, "rgb\0"},
    {BYTES(TGA("\3", "\2", "\1", "\x10", "\0") "a\0b\0"), {2, 1, 1, 0}, "ab"},
    /* A palette that starts at index 39, with indices of 8 bits and of 16. */
    {BYTES("\0\1\1\x27\0\2\0\x18\0\0\0\0\2\0\1\0\x08\0bgrBGR\x28\x27"), {2, 1, 3, 0}, "RGBrgb"},
    {BYTES("\0\1\x09\x27\1\2\0\x18\0\0\0\0\2\0\1\0\x10\0bgrBGR\x81\x28\1"), {2, 1, 3, 0}, "RGBRGB"},
    /* Runs: one that is too long, and a pixel that is jumped over. */
    {BYTES(BMP("\x3e", "\x28", "\x08", "\1") "bgr\0BGR\0\2\1\0\0\0\1"), {1, 1, 3, 0}, "RGB"},
    {BYTES(BMP("\x3e", "\x28", "\x04", "\2") "bgr\0BGR\0\0\2\1\0\1\x11\0\1"), {1, 1, 3, 0}, "rgb"},
    /* Ten bits a channel: 1023, 0 and 1023. */
    {BYTES(BMP("\x42", "\x28", "\x20", "\3") "\0\0\xf0\x3f\0\xfc\x0f\0\xff\3\0\0\xff\3\xf0\x3f"),
     {1, 1, 3, TEX_SAMPLE_U16},
     "\xff\xff\0\0\xff\xff"},
    /* A gap before the pixels; a fourth byte that is unused, and one that is not. */
    {BYTES(BMP("\x39", "\x28", "\x18", "\0") "gapbgr\0"), {1, 1, 3, 0}, "rgb"},
    {BYTES(BMP("\x36", "\x28", "\x20", "\0") "bgr\0"), {1, 1, 3, 0}, "rgb"},
    {BYTES(BMP("\x36", "\x28", "\x20", "\0") "bgra"), {1, 1, 4, 0}, "rgba"},
    /* Photoshop's 56-byte header, with an alpha of zero that is meant. */
    {BYTES(BMP("\x46", "\x38", "\x20", "\3") "\0\0\0\xff\0\0\xff\0\0\xff\0\0\xff\0\0\0\0bgr"),
     {1, 1, 4, 0},
     "rgb\0"},
    /* An index past the end of the palette. */
    {BYTES(BMP("\x3a", "\x28", "\x08", "\0") "bgr\0\7\0\0\0"), {1, 1, 3, 0}, "\0\0\0"},
    /* An alpha channel leaves the colours alone. */
    {BYTES(PSD("\4", "\x08", "\3") NOTHING NOTHING "\0\0rgba"), {1, 1, 4, 0}, "rgba"},
    /* The layers' transparency: 0.2 of (0, 100, 255) over white is (204, 224, 255). */
    {BYTES(PSD("\4", "\x08", "\3") NOTHING "\0\0\0\6\0\0\0\2\xff\xff\0\0\xcc\xe0\xff\x33"),
     {1, 1, 4, 0},
     "\0\x64\xff\x33"},
    {BYTES(PSD("\1", "\x10", "\1") NOTHING NOTHING "\0\1\0\2\xffz"),
     {1, 1, 1, TEX_SAMPLE_U16},
     "zz"},
};

static void assert_loads(const char *path, tex_shape shape, const void *pixels) {
    tex_image image;
    tex_image expected = image_of(shape, pixels);
    ASSERT_OK(tex_image_load(&image, path, &last_error));
    assert_same_image(&image, &expected);
    tex_image_free(&image);
    tex_image_free(&expected);
}

START_TEST(is_read_by_its_content) {
    write_bytes("image.png", samples[_i].bytes, samples[_i].size);
    assert_loads("image.png", samples[_i].shape, samples[_i].pixels);
}

static const struct {
    const char *bytes;
    size_t size;
    const char *words;
} refusals[] = {
    {BYTES(""), "is empty"},
    {BYTES("RIFF\x20\0\0\0WEBPVP8 "), TEX_HAS_WEBP ? "cut off" : "WebP, which this build"},
    {BYTES("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n"), "HDR image in 32-bit_rle_xyze"},
    {BYTES("#?RADIANCE\n\n+Y 1 +X 1\nrgbe"), "+Y 1 +X 1"},
    {BYTES("#?RADIANCE\n\n-Y 40000 +X 1\n"), "limit"},
    {BYTES("#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\x08\x89r"), "overruns"},
    {BYTES("version https://git-lfs.github.com/spec/v1\noid sha256:0\n"), "Git LFS pointer"},
    {BYTES("{\"stops\": [\"red\", \"blue\"]}"), "is text"},
    {BYTES("\x89PNG\n\x1a\n\0\0\0\rIHDR"), "text mode"},
    {BYTES("\x89PN"), "cut off"},
    {BYTES("\1\2\3\4\5\6\7"), "not an image"},
    {BYTES(BMP("\x3a", "\x28", "\x08", "\1") "bgr\0\1\0"), "cut off"},
    {BYTES(PSD("\1", "\x08", "\1") NOTHING NOTHING "\0\1\0\2\xffz"), "wrong length"},
    {BYTES(BMP("\x36", "\x28", "\x40", "\0")), "64 bits"},
    {BYTES(PSD("\4", "\x08", "\4")), "CMYK"},
    {BYTES(PSD("\3", "\x20", "\3")), "32-bit PSD"},
    {BYTES(PSD("\3", "\x08", "\3") "\0\0\0\x12"
                                   "8BIM\x04\x21\0\0\0\0\0\5\0\0\0\1\0\0"),
     "Maximize Compatibility"},
};

START_TEST(is_refused_by_name) {
    write_bytes("image.png", refusals[_i].bytes, refusals[_i].size);
    const shell_result result = shell("texkit convert image.png -o out.png");
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, "image.png: ");
    ASSERT_CONTAINS(result.err, refusals[_i].words);
    ck_assert(!file_exists("out.png"));
}

/* A mantissa m with the exponent e is m * 2^(e - 136). */
START_TEST(radiance_light_keeps_its_range) {
    static const struct {
        const char *bytes;
        size_t size;
    } files[] = {
        {BYTES("#?RADIANCE\n# note\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n"
               "\2\2\0\x08\x88\x80\x87\x40\1\x40\x88\0\x88\x8b")},
        {BYTES("#?RGBE\r\n\r\n-Y 1 +X 8\r\n\x80\x40\0\x8b\1\1\1\6\x80\x40\0\x8b")},
    };
    float light[8][3];
    for (size_t x = 0; x < 8; x++)
        memcpy(light[x], (float[]){1024, 512, 0}, sizeof *light);
    write_bytes("sky.hdr", files[_i].bytes, files[_i].size);
    assert_loads("sky.hdr", (tex_shape){8, 1, 3, TEX_SAMPLE_F32}, light);
}

START_TEST(raw_heights_are_known_by_their_name) {
    const tex_shape square = {2, 2, 1, TEX_SAMPLE_U16};
    /* They happen to begin as a JPEG does. */
    write_bytes("land.r16", BYTES("\xff\xd8\xff\0\1\2\0\0"));
    assert_loads("land.r16", square, (uint16_t[]){0xd8ff, 0xff, 0x201, 0});
    write_bytes("LAND.RAW", BYTES("\0\0\0\0\0\0\0\x80"));
    assert_loads("LAND.RAW", square, (uint16_t[]){0, 0, 0, 0x8000});
    tex_image image = {{1, 1, 1, TEX_SAMPLE_U8}, .pixels = (uint8_t[]){7}};
    ASSERT_OK(tex_image_save(&image, "named.png", NULL, &last_error));
    size_t size = 0;
    const char *png = read_file("named.png", &size);
    write_bytes("named.raw", png, size);
    assert_loads("named.raw", image.shape, image.pixels);
    write_bytes("cut.r16", BYTES("\0\0\0\0\0\0"));
    ASSERT_FAILS(tex_image_load(&image, "cut.r16", &last_error), "6 bytes are not a square");
}

START_TEST(a_tga_that_says_it_is_premultiplied_is_made_straight) {
    enum { EXTENSION_AT = 22, FOOTER_AT = EXTENSION_AT + 495 };
    char file[FOOTER_AT + 26] = TGA("\2", "\1", "\1", "\x20", "\x08") "\x19\x32\x64\x80";
    file[FOOTER_AT - 1] = 4;
    file[FOOTER_AT] = EXTENSION_AT;
    memcpy(file + FOOTER_AT + 8, "TRUEVISION-XFILE.", 18);
    write_bytes("a.tga", file, sizeof file);
    assert_loads("a.tga", (tex_shape){1, 1, 4, 0}, (uint8_t[]){199, 100, 50, 128});
}

START_TEST(a_folder_or_a_missing_file_is_named_as_such) {
    tex_image image;
    ASSERT_FAILS(tex_image_load(&image, ".", &last_error), "is a folder");
    ASSERT_FAILS(tex_image_load(&image, "none.png", &last_error), "none.png: cannot open");
}

static void append_chunk(tex_buffer *file, const char *type, const char *data, size_t size) {
    uint8_t *chunk = tex_buffer_extend(file, TEX_PNG_HEAD_BYTES + size + TEX_PNG_CRC_BYTES);
    memcpy(chunk + TEX_PNG_HEAD_BYTES, data, size);
    tex_png_seal_chunk(chunk, type, size);
}

/* Saves a pixel, then puts a chunk after IHDR. */
static void save_tagged(const tex_image *image, const char *type, const char *data, size_t size) {
    enum { PAST_IHDR = 33 };
    ASSERT_OK(tex_image_save(image, "plain.png", NULL, &last_error));
    size_t plain_size = 0;
    const char *plain = read_file("plain.png", &plain_size);
    tex_buffer file = {0};
    tex_buffer_append(&file, plain, PAST_IHDR);
    append_chunk(&file, type, data, size);
    tex_buffer_append(&file, plain + PAST_IHDR, plain_size - PAST_IHDR);
    write_bytes("tagged.png", file.data, file.size);
    tex_buffer_free(&file);
}

START_TEST(colour_tags_change_nothing) {
    uint8_t flat[] = {128, 128, 255};
    const tex_image image = {{1, 1, 3, TEX_SAMPLE_U8}, .pixels = flat};
    save_tagged(&image, "gAMA", BYTES("\0\1\x86\xa0"));
    assert_loads("tagged.png", image.shape, flat);
    save_tagged(&image, "sRGB", BYTES("\0"));
    assert_loads("tagged.png", image.shape, flat);
    save_tagged(&image, "iCCP", BYTES("any\0\0x\x9c\3\0\0\0\0\1"));
    assert_loads("tagged.png", image.shape, flat);
}

START_TEST(metadata_of_any_size_is_passed_over) {
    uint8_t grey[] = {7};
    const tex_image image = {{1, 1, 1, TEX_SAMPLE_U8}, .pixels = grey};
    save_tagged(&image, "iTXt", text_of("%*s", 20 << 20, ""), 20 << 20);
    assert_loads("tagged.png", image.shape, grey);
}

START_TEST(alpha_never_touches_colour) {
    uint8_t hidden[] = {200, 100, 50, 0};
    const tex_image clear = {{1, 1, 4, TEX_SAMPLE_U8}, .pixels = hidden};
    const tex_image faint = {{1, 1, 2, TEX_SAMPLE_U8}, .pixels = (uint8_t[]){20, 1}};
    for (const char *const *path = (const char *const[]){"a.png", "a.tga", "a.bmp", NULL}; *path;
         path++) {
        ASSERT_OK(tex_image_save(&clear, *path, NULL, &last_error));
        assert_loads(*path, clear.shape, hidden);
    }
    ASSERT_OK(tex_image_save(&faint, "b.bmp", NULL, &last_error));
    assert_loads("b.bmp", clear.shape, (uint8_t[]){20, 20, 20, 1});
    ASSERT_EXITS(shell("texkit convert a.png --role data --resize 2x1 -o c.png"), 0);
    assert_loads("c.png", (tex_shape){2, 1, 4, 0}, (uint8_t[]){200, 100, 50, 0, 200, 100, 50, 0});
}

START_TEST(a_palette_keeps_its_alpha) {
    tex_buffer file = {0};
    tex_buffer_append(&file, BYTES("\x89PNG\r\n\x1a\n"));
    append_chunk(&file, "IHDR", BYTES("\0\0\0\1\0\0\0\1\x08\3\0\0\0"));
    append_chunk(&file, "PLTE", BYTES("rgb"));
    append_chunk(&file, "tRNS", BYTES("a"));
    append_chunk(&file, "IDAT", BYTES("\x78\1\1\2\0\xfd\xff\0\0\0\2\0\1"));
    append_chunk(&file, "IEND", BYTES(""));
    write_bytes("indexed.png", file.data, file.size);
    assert_loads("indexed.png", (tex_shape){1, 1, 4, 0}, "rgba");
    tex_buffer_free(&file);
}

TEST_MAIN(TIMES(radiance_light_keeps_its_range, 2), ONCE(raw_heights_are_known_by_their_name),
          ONCE(a_tga_that_says_it_is_premultiplied_is_made_straight),
          EACH(is_read_by_its_content, samples), EACH(is_refused_by_name, refusals),
          ONCE(a_folder_or_a_missing_file_is_named_as_such), ONCE(colour_tags_change_nothing),
          ONCE(metadata_of_any_size_is_passed_over), ONCE(alpha_never_touches_colour),
          ONCE(a_palette_keeps_its_alpha))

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
    {BYTES("\x76\x2f\x31\x01\2\0\0\0"), "OpenEXR"},
    {BYTES("RIFF\x20\0\0\0WEBPVP8 "), "WebP"},
    {BYTES("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n"), "HDR"},
    {BYTES("version https://git-lfs.github.com/spec/v1\noid sha256:0\n"), "Git LFS pointer"},
    {BYTES("{\"stops\": [\"red\", \"blue\"]}"), "is text"},
    {BYTES("\x89PNG\n\x1a\n\0\0\0\rIHDR"), "text mode"},
    {BYTES("\x89PN"), "cut off"},
    {BYTES("\1\2\3\4\5\6\7"), "not an image"},
    {BYTES(BMP("\x36", "\x28", "\x08", "\1")), "RLE"},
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
    const tex_image image = {{1, 1, 3, TEX_SAMPLE_U8}, flat};
    save_tagged(&image, "gAMA", BYTES("\0\1\x86\xa0"));
    assert_loads("tagged.png", image.shape, flat);
    save_tagged(&image, "sRGB", BYTES("\0"));
    assert_loads("tagged.png", image.shape, flat);
    save_tagged(&image, "iCCP", BYTES("any\0\0x\x9c\3\0\0\0\0\1"));
    assert_loads("tagged.png", image.shape, flat);
}

START_TEST(metadata_of_any_size_is_passed_over) {
    uint8_t grey[] = {7};
    const tex_image image = {{1, 1, 1, TEX_SAMPLE_U8}, grey};
    save_tagged(&image, "iTXt", text_of("%*s", 20 << 20, ""), 20 << 20);
    assert_loads("tagged.png", image.shape, grey);
}

START_TEST(alpha_never_touches_colour) {
    uint8_t hidden[] = {200, 100, 50, 0};
    const tex_image clear = {{1, 1, 4, TEX_SAMPLE_U8}, hidden};
    const tex_image faint = {{1, 1, 2, TEX_SAMPLE_U8}, (uint8_t[]){20, 1}};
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

TEST_MAIN(EACH(is_read_by_its_content, samples), EACH(is_refused_by_name, refusals),
          ONCE(a_folder_or_a_missing_file_is_named_as_such), ONCE(colour_tags_change_nothing),
          ONCE(metadata_of_any_size_is_passed_over), ONCE(alpha_never_touches_colour),
          ONCE(a_palette_keeps_its_alpha))

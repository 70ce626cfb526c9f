/* Every format, cut off at many lengths, from memory and from a file. */
#include "support/support.h"

#include <tex/file.h>

enum { EVERY_LENGTH_BELOW = 300, FURTHER_LENGTHS = 40 };

/* ImageMagick makes the kinds that texkit does not write. */
static const char *const makers[] = {
    "cp small.png whole",
    "cp large.png whole",
    "convert small.png -interlace png png:whole",
    "texkit convert small.png --format jpeg -o whole",
    "convert small.png -interlace jpeg jpg:whole",
    "texkit convert small.png --format tga -o whole",
    "convert small.png -compress none tga:whole",
    "texkit convert small.png --format bmp -o whole",
    "convert small.png -colors 16 -compress none bmp3:whole",
    "convert small.png -compress none psd:whole",
    "convert small.png -compress rle psd:whole",
    "convert small.png -compress none tif:whole",
    "convert small.png -compress zip -define tiff:tile-geometry=16x16 tif:whole",
    "texkit convert small.png --role color --format dds -o whole",
    "texkit convert small.png --role data --format dds -o whole",
    "texkit convert small.png --role color --format ktx2 -o whole",
};

static void save_noise(const char *path, uint32_t width, uint32_t height) {
    tex_image image = random_image((tex_shape){width, height, 3, TEX_SAMPLE_U8}, 1);
    ASSERT_OK(tex_image_save(&image, path, NULL, &last_error));
    tex_image_free(&image);
}

static tex_status decode(const char *bytes, size_t size, bool from_file) {
    tex_image image;
    tex_status status = TEX_OK;
    if (from_file) {
        write_bytes("cut", bytes, size);
        status = tex_image_load(&image, "cut", &last_error);
    } else {
        tex_stream *stream = NULL;
        status = tex_stream_decode(&stream, bytes, size, "cut", NULL, &last_error);
        if (status == TEX_OK)
            status = tex_stream_collect(stream, &image, &last_error);
        tex_stream_close(stream);
    }
    if (status == TEX_OK)
        tex_image_free(&image);
    return status;
}

static void assert_refused(const char *bytes, size_t size) {
    const tex_status status = decode(bytes, size, size % 3 == 0);
    ASSERT_QUIETLY(status == TEX_ERROR_FORMAT && strncmp(last_error.message, "cut: ", 5) == 0,
                   "%zu bytes gave status %d: %s", size, status, last_error.message);
}

START_TEST(is_refused_at_any_length) {
    save_noise("small.png", 37, 21);
    save_noise("large.png", 700, 400);
    ASSERT_EXITS(shell("%s", makers[_i]), 0);
    size_t size = 0;
    const char *bytes = read_file("whole", &size);
    ASSERT_OK(decode(bytes, size, false));
    ASSERT_EXITS(shell("cat whole | texkit info -"), 0);
    for (size_t length = 0; length < TEX_MIN(size, (size_t)EVERY_LENGTH_BELOW); length++)
        assert_refused(bytes, length);
    for (size_t i = 1; i < FURTHER_LENGTHS; i++) {
        assert_refused(bytes, size * i / FURTHER_LENGTHS);
        assert_refused(bytes, size - i);
    }
    const shell_result half = shell("head -c %zu whole | texkit mask - -o out.png", size / 2);
    ASSERT_EXITS(half, 2);
    ASSERT_CONTAINS(half.err, "cut off");
    ck_assert(!file_exists("out.png"));
}

START_TEST(a_jpeg_with_a_hole_is_refused_though_it_ends_well) {
    save_noise("whole.jpg", 64, 64);
    const shell_result result =
        shell("{ head -c 3000 whole.jpg; tail -c 100 whole.jpg; } | texkit info -");
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, "damaged");
}

static const char *const formats[] = {"png", "jpeg", "tga", "bmp", "dds", "ktx2"};

START_TEST(a_failure_sends_nothing_whole_down_a_pipe) {
    save_noise("large.png", 700, 800);
    ASSERT_EXITS(shell("head -c -20 large.png | texkit mask - --format %s -o - >out", formats[_i]),
                 2);
    ASSERT_EXITS(shell("texkit info out"), 2);
    ASSERT_EXITS(shell("test %s != jpeg -o ! -s out", formats[_i]), 0);
}

TEST_MAIN(EACH(is_refused_at_any_length, makers),
          ONCE(a_jpeg_with_a_hole_is_refused_though_it_ends_well),
          EACH(a_failure_sends_nothing_whole_down_a_pipe, formats))

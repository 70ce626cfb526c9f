/* Green is never found wrongly in real normal maps, their flipped twins, or crops of them. */
#include "core/stream.h"
#include "support/support.h"

#include <tex/folder.h>

#include <stdio.h>

static const uint32_t sides[] = {16, 64, 256, TEX_MAX_SIDE};
enum { SIZES = TEX_COUNT_OF(sides) };

static tex_image crop_of(const tex_image *image, uint32_t side, bool flipped, uint64_t *seed) {
    tex_shape shape = image->shape;
    shape.width = TEX_MIN(side, shape.width);
    shape.height = TEX_MIN(side, shape.height);
    const size_t left = random_below(seed, image->shape.width - shape.width + 1);
    const uint32_t top = random_below(seed, image->shape.height - shape.height + 1);
    const size_t bytes = tex_sample_bytes(shape.sample);
    tex_image crop;
    ASSERT_QUIETLY(tex_image_create(&crop, shape, NULL) == TEX_OK, "out of memory");
    for (uint32_t y = 0; y < shape.height; y++) {
        uint8_t *row =
            memcpy(tex_image_row(&crop, y),
                   (const uint8_t *)tex_image_row(image, top + y) + left * tex_pixel_bytes(shape),
                   tex_row_bytes(shape));
        for (size_t i = 0; flipped && i < tex_row_bytes(shape); i++)
            row[i] ^= i / bytes % shape.channels == 1 ? UINT8_MAX : 0;
    }
    return crop;
}

/* Returns whether the pixels told. */
static bool is_found(const tex_image *crop, tex_green truth, const char *path) {
    tex_stream *stream = NULL;
    const tex_meaning normals = {.role = TEX_ROLE_NORMAL};
    ASSERT_QUIETLY(tex_stream_from_image(&stream, crop, NULL, &last_error) == TEX_OK &&
                       tex_stream_settle(stream, normals, TEX_ASPECT_GREEN, &last_error) == TEX_OK,
                   "%s", last_error.message);
    const tex_meaning meaning = stream->meaning;
    tex_stream_close(stream);
    const bool found = meaning.evidence.green == TEX_EVIDENCE_PIXELS;
    ASSERT_QUIETLY(!found || meaning.green == truth, "%s: wrong in a crop %u wide", path,
                   crop->shape.width);
    return found;
}

static const char *const folders[] = {"materials", "scans", "scans-for-scoring"};

START_TEST(green_is_right_or_not_found) {
    tex_file_list files = {0};
    ASSERT_OK(tex_folder_files(&files, data_path(folders[_i]), NULL, NULL, NULL, &last_error));
    size_t tried[SIZES] = {0}, missed[SIZES] = {0};
    uint64_t seed = 1;
    for (size_t f = 0; f < files.count; f++) {
        const char *path = files.paths[f];
        tex_image image;
        if (!strstr(path, "normal"))
            continue;
        ASSERT_OK(tex_image_load(&image, path, &last_error));
        for (size_t size = 0; size < SIZES; size++) {
            for (uint32_t i = 0; i < TEX_MAX(2048 / sides[size], 2U); i++) {
                tex_image crop = crop_of(&image, sides[size], i % 2, &seed);
                const bool is_down = (strstr(path, "normal-dx") != NULL) != i % 2;
                missed[size] += !is_found(&crop, is_down ? TEX_GREEN_DOWN : TEX_GREEN_UP, path);
                tried[size]++;
                tex_image_free(&crop);
            }
        }
        tex_image_free(&image);
    }
    for (size_t size = 0; size < SIZES; size++)
        printf("%s, up to %u pixels: not found in %zu of %zu\n", folders[_i], sides[size],
               missed[size], tried[size]);
    (void)fflush(stdout);
    ck_assert_uint_gt(tried[SIZES - 1], 0);
    ck_assert_uint_le(10 * missed[SIZES - 1], tried[SIZES - 1]);
    tex_file_list_free(&files);
}
END_TEST

TEST_MAIN_WITH_DATA(EACH(green_is_right_or_not_found, folders))

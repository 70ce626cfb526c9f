/* The pictures that were computed from the shading equations in double precision. */
#include "support/support.h"

#include <tex/file.h>

#include <math.h>
#include <stdio.h>

enum { SCENES = 7, SIZE = 256 };

static bool is_away_from_rim(uint32_t x, uint32_t y) {
    const double off =
        hypot(x + 0.5 - SIZE / 2.0, y + 0.5 - SIZE / 2.0) * 2 / SIZE * tan(TEX_PI / 12);
    return 1 - 4.25 * 4.25 * off * off / (1 + off * off) > 0.25 * 0.25;
}

START_TEST(the_scene_is_within_one_step) {
    size_t size = 0;
    const char *line = read_file(data_path("previews/scenes.txt"), &size);
    for (int i = 0; i < _i; i++)
        line += strcspn(line, "\n") + 1;
    char name[64];
    char command[512];
    ck_assert_int_eq(sscanf(line, "%63[^:]: %511[^\n]", name, command), 2);
    ASSERT_EXITS(shell("cp \"$DATA\"/previews/* . && %s -o ours.png", command), 0);
    tex_image ours;
    tex_image expected;
    ASSERT_OK(tex_image_load(&ours, "ours.png", &last_error));
    ASSERT_OK(tex_image_load(&expected, name, &last_error));
    size_t values = 0;
    size_t wrong = 0;
    for (uint32_t y = 0; y < SIZE; y++) {
        for (uint32_t x = 0; x < SIZE; x++) {
            for (uint32_t c = 0; c < 3 && is_away_from_rim(x, y); c++, values++)
                wrong += abs(sample_at(&ours, x, y, c) - sample_at(&expected, x, y, c)) > 1;
        }
    }
    ck_assert_uint_le(wrong * 1000, values);
    tex_image_free(&ours);
    tex_image_free(&expected);
}
END_TEST

TEST_MAIN_WITH_DATA(TIMES(the_scene_is_within_one_step, SCENES))

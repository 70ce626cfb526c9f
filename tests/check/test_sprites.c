/* A sprite is no normal map, whatever its colour. */
#include "support/support.h"

#include <tex/check.h>

#include <math.h>

enum { SIDE = 32, STEPS = 13 };

typedef enum finish { FLAT, NOISY, SHADED } finish;
static const finish finishes[] = {FLAT, NOISY, SHADED};

static tex_role guess_sprite(const int color[3], finish finish) {
    uint8_t pixels[SIDE][SIDE][4] = {0};
    uint64_t seed = 1;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            if (hypot(x - 16, y - 16) > 13)
                continue;
            const double light = finish == SHADED ? 1 - (x + y) / 200.0 : 1;
            for (size_t c = 0; c < 3; c++) {
                const double noise = finish == NOISY ? 12 * random_unit(&seed) - 6 : 0;
                pixels[y][x][c] = (uint8_t)fmin(fmax(color[c] * light + noise, 0), 255);
            }
            pixels[y][x][3] = 255;
        }
    }
    const tex_image sprite = {{SIDE, SIDE, 4, TEX_SAMPLE_U8}, .pixels = pixels};
    tex_stream *stream;

    ASSERT_QUIETLY(tex_stream_from_image(&stream, &sprite, NULL, &last_error) == TEX_OK &&
                       tex_stream_settle(stream, (tex_meaning){0}, TEX_ASPECT_ROLE, &last_error) ==
                           TEX_OK,
                   "%s", last_error.message);
    const tex_role role = tex_stream_meaning(stream).role;
    tex_stream_close(stream);
    return role;
}

/* But for the lavender of a flat map. */
START_TEST(no_hue_is_taken_for_normals) {
    for (int i = 0; i < STEPS * STEPS * STEPS; i++) {
        const int color[] = {i % STEPS * 20, i / STEPS % STEPS * 20, i / STEPS / STEPS * 20};
        if (color[0] >= 100 && color[0] <= 180 && color[1] >= 100 && color[1] <= 180 &&
            color[2] > 160)
            continue;
        ASSERT_QUIETLY(guess_sprite(color, finishes[_i]) != TEX_ROLE_NORMAL, "%d, %d, %d", color[0],
                       color[1], color[2]);
    }
}
END_TEST

TEST_MAIN(EACH(no_hue_is_taken_for_normals, finishes))

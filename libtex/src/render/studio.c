/* A photographer's studio: a grey cyclorama and five softboxes, over a pale floor. */
#include "render/environment.h"

#include <math.h>

typedef struct softbox {
    float toward[3], right[3], up[3]; /* unit vectors */
    float half_size[2];               /* at a distance of 1 */
    float radiance[3];
    float edge; /* the share of it over which it fades */
} softbox;

/* The room gives a matt surface about 0.4, which leaves the preview's own light to model the form.
 * The boxes are small and bright, so that they show in a dielectric's 4% and draw a metal's shape.
 */
static const softbox SOFTBOXES[] = {
    /* The key, left of and above the eye. */
    {{-0.612F, 0.500F, 0.612F},
     {0.707F, 0, 0.707F},
     {0.354F, 0.866F, -0.354F},
     {0.34F, 0.26F},
     {3.6F, 3.45F, 3.25F},
     0.25F},
    /* A tall, cool strip on the right. */
    {{0.925F, 0.174F, 0.337F},
     {0.342F, 0, -0.940F},
     {-0.163F, 0.985F, -0.059F},
     {0.14F, 0.60F},
     {4.6F, 4.9F, 5.3F},
     0.25F},
    /* A rim light behind, on the left. */
    {{-0.696F, 0.174F, -0.696F},
     {-0.707F, 0, 0.707F},
     {0.123F, 0.985F, 0.123F},
     {0.12F, 0.55F},
     {4.2F, 4.2F, 4.2F},
     0.25F},
    /* Overhead and a little behind. */
    {{0, 0.940F, -0.342F},
     {1, 0, 0},
     {0, -0.342F, -0.940F},
     {0.60F, 0.22F},
     {2.4F, 2.4F, 2.45F},
     0.25F},
    /* A tall, soft fill beside the eye, so that a flat metal that faces it is not dark, and an
     * upright one has a streak. */
    {{0.174F, 0, 0.985F}, {0.985F, 0, -0.174F}, {0, 1, 0}, {0.52F, 1.1F}, {0.75F, 0.75F, 0.75F}, 1},
};

/* The room's radiance from straight down to straight up. The floor is lit beneath the subject and
 * falls off toward the wall, which gives a metal a horizon, and some light on its underside. */
static const struct {
    float height;
    float radiance[3];
} ROOM[] = {{-1, {0.33F, 0.315F, 0.295F}},
            {-0.12F, {0.075F, 0.072F, 0.07F}},
            {0.02F, {0.24F, 0.24F, 0.245F}},
            {1, {0.10F, 0.11F, 0.13F}}};

static const float BOX_FALLOFF = 0.25F; /* from a box's middle to its side */

static float along(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static float glow_of(const softbox *box, const float direction[3]) {
    const float distance = along(direction, box->toward);
    const float x = fabsf(along(direction, box->right));
    const float y = fabsf(along(direction, box->up));
    if (x >= distance * box->half_size[0] || y >= distance * box->half_size[1])
        return 0;
    const float across = x / (distance * box->half_size[0]);
    const float up = y / (distance * box->half_size[1]);
    return tex_smoothstepf((1 - across) / box->edge) * tex_smoothstepf((1 - up) / box->edge) *
           (1 - BOX_FALLOFF * (across * across + up * up));
}

static void studio_radiance(const void *state, const float direction[3], float rgb[3]) {
    (void)state;
    const float height = direction[1];
    size_t below = 0;
    while (below + 2 < TEX_COUNT_OF(ROOM) && height > ROOM[below + 1].height)
        below++;
    const float share = tex_smoothstepf((height - ROOM[below].height) /
                                        (ROOM[below + 1].height - ROOM[below].height));
    for (size_t c = 0; c < 3; c++)
        rgb[c] = ROOM[below].radiance[c] * (1 - share) + ROOM[below + 1].radiance[c] * share;
    for (const softbox *box = SOFTBOXES; box < SOFTBOXES + TEX_COUNT_OF(SOFTBOXES); box++) {
        const float glow = glow_of(box, direction);
        for (size_t c = 0; c < 3; c++)
            rgb[c] += glow * box->radiance[c];
    }
}

const tex_sky tex_studio_sky = {.radiance = studio_radiance, .peak = 8, .size = 256};

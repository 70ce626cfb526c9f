/* A photographer's studio: a grey cyclorama and five softboxes. */
#include "render/environment.h"

#include <math.h>

typedef struct softbox {
    float toward[3], right[3], up[3]; /* unit vectors */
    float half_size[2];               /* at a distance of 1 */
    float radiance[3];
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
     {3.6F, 3.45F, 3.25F}},
    /* A tall, cool strip on the right. */
    {{0.925F, 0.174F, 0.337F},
     {0.342F, 0, -0.940F},
     {-0.163F, 0.985F, -0.059F},
     {0.14F, 0.60F},
     {3.7F, 3.95F, 4.3F}},
    /* A rim light behind, on the left. */
    {{-0.696F, 0.174F, -0.696F},
     {-0.707F, 0, 0.707F},
     {0.123F, 0.985F, 0.123F},
     {0.12F, 0.55F},
     {4.2F, 4.2F, 4.2F}},
    /* Overhead and a little behind. */
    {{0, 0.940F, -0.342F}, {1, 0, 0}, {0, -0.342F, -0.940F}, {0.60F, 0.22F}, {2.4F, 2.4F, 2.45F}},
    /* A broad, weak fill beside the eye, so that a flat metal that faces it is not dark. */
    {{0.173F, 0.087F, 0.981F},
     {0.985F, 0, -0.174F},
     {-0.015F, 0.996F, -0.086F},
     {0.50F, 0.30F},
     {0.55F, 0.55F, 0.55F}},
};

static const struct {
    float floor[3], horizon[3], ceiling[3];
    float floor_blend; /* the height over which the wall curves into the floor */
    float box_edge;    /* the share of a box over which it fades */
    float box_falloff; /* from its middle to its side */
} ROOM = {.floor = {0.135F, 0.125F, 0.115F},
          .horizon = {0.25F, 0.25F, 0.255F},
          .ceiling = {0.14F, 0.15F, 0.17F},
          .floor_blend = 0.3F,
          .box_edge = 0.25F,
          .box_falloff = 0.25F};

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
    return tex_smoothstepf((1 - across) / ROOM.box_edge) *
           tex_smoothstepf((1 - up) / ROOM.box_edge) *
           (1 - ROOM.box_falloff * (across * across + up * up));
}

static void studio_radiance(const void *state, const float direction[3], float rgb[3]) {
    (void)state;
    const float height = direction[1];
    const float *end = height < 0 ? ROOM.floor : ROOM.ceiling;
    const float share = tex_smoothstepf(height < 0 ? -height / ROOM.floor_blend : height);
    for (size_t c = 0; c < 3; c++)
        rgb[c] = ROOM.horizon[c] + (end[c] - ROOM.horizon[c]) * share;
    for (const softbox *box = SOFTBOXES; box < SOFTBOXES + TEX_COUNT_OF(SOFTBOXES); box++) {
        const float glow = glow_of(box, direction);
        for (size_t c = 0; c < 3; c++)
            rgb[c] += glow * box->radiance[c];
    }
}

const tex_sky tex_studio_sky = {.radiance = studio_radiance, .peak = 8, .size = 256};

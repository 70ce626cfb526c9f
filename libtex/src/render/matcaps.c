/* A matcap is added to the shaded colour, so each is black wherever it has no light to give. */
#include "render/matcaps.h"

#include "color/spaces.h"
#include "core/stream.h"
#include "mesh/vector.h"
#include "render/params.h"

#include <math.h>

enum { SIDE = 256 };

const char *const tex_matcap_names[] = {"metal", "hair", "skin", NULL};

static double smoothstep(double from, double to, double value) {
    const double t = tex_clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static tex_vec3 with_light(tex_vec3 sum, tex_vec3 color, double amount) {
    return tex_vec3_add(sum, tex_vec3_scale(color, amount));
}

static double facing(tex_vec3 direction, tex_vec3 toward) {
    return tex_vec3_dot(direction, tex_vec3_unit(toward));
}

/* A mirror of a sky that is brightest at its horizon, warm ground, and a sun at the upper left. */
static tex_vec3 metal(tex_vec3 n) {
    const tex_vec3 ray = {2 * n.z * n.x, 2 * n.z * n.y, 2 * n.z * n.z - 1};
    const double height = ray.y - 0.18 * ray.x;
    const double sky =
        smoothstep(0, 0.07, height) * (0.06 + 0.5 * pow(1 - fmin(fabs(height), 1), 2));
    tex_vec3 light = tex_vec3_scale((tex_vec3){0.85, 0.93, 1}, sky);
    light = with_light(light, (tex_vec3){1, 0.82, 0.62}, 0.16 * smoothstep(0.25, 0.95, -height));
    light = with_light(light, (tex_vec3){1, 0.98, 0.94},
                       0.8 * smoothstep(0.955, 0.975, facing(ray, (tex_vec3){-3, 3, 2})));
    return with_light(light, (tex_vec3){0.9, 0.95, 1}, 0.25 * pow(1 - n.z, 4));
}

/* The ring that anime draws round a head, broken into strands. */
static tex_vec3 hair(tex_vec3 n) {
    const double around = atan2(n.x, n.z);
    const double off_ring = fabs(0.95 * n.y + 0.3 * n.z - 0.72);
    const double strands = pow(sin(9 * around), 8) + 0.5 * pow(sin(14 * around + 1), 8);
    const double fade = 1 - smoothstep(0.7, 1.35, fabs(around + 0.15));
    const double width = (0.03 + 0.04 * strands) * fade;
    const double ring = 1 - smoothstep(width - 0.008, width + 0.008, off_ring);
    const double halo = 1 - smoothstep(0, 0.2, off_ring);
    return tex_vec3_scale((tex_vec3){1, 0.95, 0.88}, (0.3 * ring + 0.04 * halo) * fade);
}

/* A broad sheen, and the red of light that comes through at the edges. */
static tex_vec3 skin(tex_vec3 n) {
    const double sheen = pow(fmax(facing(n, (tex_vec3){-0.35, 0.45, 1}), 0), 14);
    const double edge = pow(1 - n.z, 2) * (0.7 - 0.3 * facing(n, (tex_vec3){-1, 1, 0}));
    return with_light(tex_vec3_scale((tex_vec3){1, 0.9, 0.84}, 0.08 * sheen),
                      (tex_vec3){1, 0.3, 0.2}, 0.3 * edge);
}

bool tex_find_matcap(const char *source, uint32_t *index) {
    for (*index = 0; tex_matcap_names[*index]; ++*index) {
        if (tex_names_built_in(source, tex_matcap_names[*index]))
            return true;
    }
    return false;
}

static tex_status paint(tex_stream *stream, uint32_t index, tex_error *error) {
    static tex_vec3 (*const lights[])(tex_vec3 normal) = {metal, hair, skin};
    tex_image *image = tex_stream_keep_image(stream);
    if (!image)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_image_create(image, (tex_shape){SIDE, SIDE, 3, TEX_SAMPLE_U8}, error));
    for (uint32_t row = 0; row < SIDE; row++) {
        uint8_t *texel = tex_image_row(image, row);
        for (uint32_t column = 0; column < SIDE; column++) {
            const double x = (2 * column + 1.0) / SIDE - 1;
            const double y = 1 - (2 * row + 1.0) / SIDE;
            float light[3];
            tex_vec3_store(light, lights[index](tex_vec3_unit(
                                      (tex_vec3){x, y, sqrt(fmax(1 - x * x - y * y, 0))})));
            for (size_t c = 0; c < 3; c++)
                *texel++ =
                    (uint8_t)lrint(tex_srgb_from_linear(fmin((double)light[c], 1)) * UINT8_MAX);
        }
    }
    stream->meaning = (tex_meaning){.role = TEX_ROLE_COLOR, .encoding = TEX_ENCODING_SRGB};
    return tex_stream_restart(stream, image, error);
}

tex_status tex_stream_matcap(tex_stream **stream, uint32_t index, const tex_context *context,
                             tex_error *error) {
    TEX_TRY(tex_stream_create(stream, tex_matcap_names[index], context, error));
    return tex_stream_unless_failed(stream, paint(*stream, index, error));
}

/* The pbr equations of docs/preview.md, and the environment against their integral. */
#include "core/text.h"
#include "render/scenes.h"

/* One ray meets the sphere at N = V = (0, 0, 1). With the light there too, g = 0, pi D = 1 / a2 and
 * Vis = 1 / 4, so direct = 0.96 diffuse + f0 / (4 a2). #808080 is 0.21586. */
static const struct {
    const char *settings;
    double light;
} centres[] = {
    {"roughness=1", 0.96 + 0.01},
    {"roughness=0.5 base-color=black", 0.04 * 16 / 4},
    {"base-color=black", 0.04 * 16 / 4},
    {"roughness=1 metallic=1", 0.25},
    {"roughness=1 metallic=0.5", 0.48 + 0.52 / 4},
    {"roughness=0.5 metallic=1 base-color=808080", 0.21586 * 4},
    {"roughness=1 light-color=808080", 0.97 * 0.21586},
    {"roughness=1 light-color=808080 workflow=gamma", 0.97 * 0.21586},
    {"roughness=0 base-color=black light-color=010101", 0.01 / 0.05 / 0.05 / 0.05 / 0.05 / 3294.6},
    {"roughness=1 view=specular", 0.01},
    /* nl = 0.5, so Vis = 1 / 3, and g = (1 - cos 30) ^ 5 = 0.0000432. */
    {"roughness=1 metallic=1 light=1.7320508,0,1", 0.5 / 3},
    {"roughness=1 light=1.7320508,0,1", 0.5 * (0.96 * (1 - 0.0000432) + 0.0400414 / 3)},
    {"light=0,0,-1 ambient=808080", 0.21586},
    {"light=0,0,-1 ambient=808080 occlusion=0.5 metallic=0.5", 0.21586 / 4},
    {"roughness=1 occlusion=0", 0.97},
    /* PBR Neutral takes x - 6.25 x^2 off below 0.08 and 0.04 above, and rolls off past 0.76. */
    {"tonemap=neutral roughness=1 base-color=black", 6.25 * 0.01 * 0.01},
    {"tonemap=neutral roughness=1 metallic=1", 0.21},
    {"tonemap=neutral roughness=0.5 metallic=1", 1 - 0.24 * 0.24 / (3.96 + 0.24 - 0.76)},
};

START_TEST(the_centre_is_as_worked_by_hand) {
    start(NULL);
    set("model=pbr size=1 samples=1 bits=16 environment=none tonemap=none ambient=black");
    set("light=0,0,1");
    set(centres[_i].settings);
    const double expected = centres[_i].light;
    ck_assert_double_eq_tol(light_at(render(), 0, 0, 0), expected, 1e-5 + 2e-4 * expected);
}
END_TEST

/* Red of 4 and the others 0.16, so the offset is 0.04 and the peak 3.96. */
START_TEST(the_tonemap_whitens_what_is_too_bright) {
    start(NULL);
    set("model=pbr size=1 samples=1 bits=16 environment=none ambient=black light=0,0,1");
    set("roughness=0.5 metallic=1 base-color=ff3838"); /* 0x38 is 0.03955 */
    const double peak = 1 - 0.24 * 0.24 / (3.96 + 0.24 - 0.76);
    const double white = 1 - 1 / (0.15 * (3.96 - peak) + 1);
    const double green = (4 * 0.03955 - 0.04) * peak / 3.96;
    ck_assert_double_eq_tol(light_at(render(), 0, 0, 0), peak, 1e-4);
    ck_assert_double_eq_tol(light_at(render(), 0, 0, 1), green + (peak - green) * white, 1e-4);
}
END_TEST

typedef struct surface {
    double color, roughness, metallic;
} surface;

/* `direct`, for a light of 1. */
static double direct(surface at, tex_vec3 n, tex_vec3 view, tex_vec3 light) {
    const tex_vec3 half = tex_vec3_unit(tex_vec3_add(view, light));
    const double a2 = pow(fmax(at.roughness, 0.05), 4);
    const double nl = fmax(tex_vec3_dot(n, light), 0);
    const double nv = fmax(tex_vec3_dot(n, view), 0.0001);
    const double nh = fmax(tex_vec3_dot(n, half), 0);
    const double g = pow(1 - tex_vec3_dot(view, half), 5);
    const double f0 = 0.04 + (at.color - 0.04) * at.metallic;
    const double d = a2 / (TEX_PI * pow(nh * nh * (a2 - 1) + 1, 2));
    const double vis =
        0.5 / (nl * sqrt(nv * nv * (1 - a2) + a2) + nv * sqrt(nl * nl * (1 - a2) + a2));
    return nl *
           (at.color * (1 - at.metallic) * 0.96 * (1 - g) + TEX_PI * (f0 + (1 - f0) * g) * d * vis);
}

START_TEST(the_whole_sphere_follows_the_equations) {
    enum { SIZE = 60 };
    uint64_t seed = (uint64_t)_i;
    const surface at = {0.21586, (3 + _i) / 10.0, (_i % 3) / 2.0};
    start(NULL);
    set("size=60 samples=1 bits=16 environment=none tonemap=none ambient=black base-color=808080");
    set(text_of("roughness=%g metallic=%g", at.roughness, at.metallic));
    for (size_t c = 0; c < 3; c++)
        params.view.light[c] = (float)(2 * random_unit(&seed) - 0.8);
    const tex_vec3 light = tex_vec3_unit(tex_vec3_load(params.view.light));
    const tex_image *frame = render();
    for (uint32_t y = 0; y < SIZE; y++) {
        for (uint32_t x = 0; x < SIZE; x++) {
            const tex_vec3 ray = ray_through(x + 0.5, y + 0.5);
            tex_vec3 n;
            if (!meets_sphere(ray, &n))
                continue;
            const double expected = fmin(direct(at, n, tex_vec3_scale(ray, -1), light), 1);
            ASSERT_QUIETLY(fabs(light_at(frame, x, y, 0) - expected) < 1e-5 + 1e-3 * expected,
                           "at %u, %u", x, y);
        }
    }
}
END_TEST

enum { SKY_WIDTH = 128, SKY_HEIGHT = 64 };

/* The middle of the image lies straight ahead of the eye, along -Z. */
static tex_vec3 sky_direction(int x, int y) {
    const double around = 2 * TEX_PI * ((x + 0.5) / SKY_WIDTH - 0.5);
    const double down = TEX_PI * (y + 0.5) / SKY_HEIGHT;
    return (tex_vec3){sin(down) * sin(around), cos(down), -sin(down) * cos(around)};
}

/* In 256ths. */
typedef int sky_function(tex_vec3 direction);

static int even_sky(tex_vec3 direction) {
    (void)direction;
    return 128;
}

/* Dark below, lighter above, and with a broad window to the right of the eye. */
static int window_sky(tex_vec3 direction) {
    const double window = fmax(tex_vec3_dot(direction, (tex_vec3){0.8, 0, 0.6}), 0);
    return (int)(50 + 30 * direction.y + 170 * pow(window, 6));
}

static void surround_with(sky_function *sky) {
    tex_buffer file = {0};
    tex_buffer_print(&file, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", SKY_HEIGHT,
                     SKY_WIDTH);
    for (int i = 0; i < SKY_WIDTH * SKY_HEIGHT; i++) {
        const uint8_t grey = (uint8_t)sky(sky_direction(i % SKY_WIDTH, i / SKY_WIDTH));
        tex_buffer_append(&file, (uint8_t[]){grey, grey, grey, 128}, 4);
    }
    write_bytes("sky.hdr", file.data, file.size);
    tex_buffer_free(&file);
    start(NULL);
    set("environment=sky.hdr light-color=black tonemap=none samples=1 bits=16");
}

START_TEST(white_vanishes_in_a_furnace) {
    enum { SIZE = 32 };
    surround_with(even_sky);
    set("size=32");
    for (int step = 0; step < 18; step++) {
        const int fifths = step / 3;
        set(text_of("roughness=%g metallic=%g", fifths / 5.0, step % 3 / 2.0));
        const tex_image *frame = render();
        for (uint32_t i = 0; i < SIZE * SIZE; i++) {
            const double light = light_at(frame, i % SIZE, i / SIZE, 1);
            ASSERT_QUIETLY(sample_at(frame, i % SIZE, i / SIZE, 3) == 0 ||
                               fabs(light - 0.5) < 0.003,
                           "%s, %s: %g", params.maps[TEX_KIND_ROUGHNESS],
                           params.maps[TEX_KIND_METALLIC], light);
        }
    }
    set("occlusion=0.25");
    ck_assert_double_eq_tol(light_at(render(), SIZE / 2, SIZE / 2, 1), 0.125, 0.001);
}
END_TEST

/* Single scattering alone. */
static double integrate(surface at, tex_vec3 n, tex_vec3 view, sky_function *sky) {
    double sum = 0;
    for (int i = 0; i < SKY_WIDTH * SKY_HEIGHT; i++) {
        const tex_vec3 light = sky_direction(i % SKY_WIDTH, i / SKY_WIDTH);
        if (tex_vec3_dot(n, light) > 0)
            sum += direct(at, n, view, light) * sky(light) * hypot(light.x, light.z);
    }
    return sum / 256 * 2 * TEX_PI / (SKY_WIDTH * SKY_HEIGHT);
}

static const surface integrals[] = {{1, 0.3, 1}, {1, 0.6, 1}, {1, 1, 1}, {1, 0.8, 0}, {0, 0.35, 0}};

/* What one bounce loses on a white surface comes back evenly, so as a matt surface's light. */
START_TEST(the_environment_is_the_integral_of_the_equations) {
    enum { SIZE = 9 };
    const surface at = integrals[_i];
    surround_with(window_sky);
    set(text_of("size=9 roughness=%g metallic=%g base-color=%s", at.roughness, at.metallic,
                at.color > 0 ? "white" : "black"));
    const tex_image *frame = render();
    double sum = 0;
    double worst = 0;
    int count = 0;
    for (uint32_t y = 0; y < SIZE; y++) {
        for (uint32_t x = 0; x < SIZE; x++) {
            const tex_vec3 view = tex_vec3_scale(ray_through(x + 0.5, y + 0.5), -1);
            tex_vec3 n;
            if (!meets_sphere(tex_vec3_scale(view, -1), &n))
                continue;
            const surface matt = {1, 1, 0};
            const double lost = at.color * (0.5 - integrate(at, n, view, even_sky));
            const double expected =
                integrate(at, n, view, window_sky) +
                lost * integrate(matt, n, n, window_sky) / integrate(matt, n, n, even_sky);
            const double off = fabs(light_at(frame, x, y, 0) / expected - 1);
            sum += off;
            worst = fmax(worst, off);
            count++;
        }
    }
    ck_assert_double_lt(sum / count, 0.03);
    ck_assert_double_lt(worst, 0.12);
}
END_TEST

START_TEST(a_mirror_shows_the_sky_the_right_way_round) {
    enum { SIZE = 40 };
    surround_with(window_sky);
    set("size=40 roughness=0 metallic=1");
    const tex_image *frame = render();
    for (uint32_t y = 0; y < SIZE; y++) {
        for (uint32_t x = 0; x < SIZE; x++) {
            const tex_vec3 ray = ray_through(x + 0.5, y + 0.5);
            tex_vec3 n;
            if (!meets_sphere(ray, &n))
                continue;
            const int seen =
                window_sky(tex_vec3_sub(ray, tex_vec3_scale(n, 2 * tex_vec3_dot(ray, n))));
            ASSERT_QUIETLY(fabs(256 * light_at(frame, x, y, 0) - seen) < 2, "at %u, %u", x, y);
        }
    }
}
END_TEST

TEST_MAIN(EACH(the_centre_is_as_worked_by_hand, centres),
          ONCE(the_tonemap_whitens_what_is_too_bright),
          TIMES(the_whole_sphere_follows_the_equations, 8), ONCE(white_vanishes_in_a_furnace),
          EACH(the_environment_is_the_integral_of_the_equations, integrals),
          ONCE(a_mirror_shows_the_sky_the_right_way_round))

/* The rasteriser, against rays that are traced in double precision. */
#include "core/text.h"
#include "render/scenes.h"

#include <tex/mesh.h>

#include <string.h>

static void write_mesh(tex_buffer *text) {
    write_text("m.obj", text->data);
    tex_buffer_free(text);
    set("mesh=m.obj");
}

/* A square of `cells` a side, whose inner vertices are pushed about by up to `jitter` cells. */
static void write_sheet(int cells, double jitter, uint64_t *seed) {
    tex_buffer text = {0};
    tex_buffer_print(&text, "vt 0 0\n");
    for (int y = 0; y <= cells; y++) {
        for (int x = 0; x <= cells; x++) {
            const double push = x % cells && y % cells ? jitter : 0;
            const double across = x + push * (2 * random_unit(seed) - 1);
            tex_buffer_print(&text, "v %f %f 0\n", across, y + push * (2 * random_unit(seed) - 1));
        }
    }
    for (int cell = 0; cell < cells * cells; cell++) {
        const int low = 1 + cell + cell / cells;
        const int high = low + cells + 1;
        tex_buffer_print(&text, "f %d/1 %d/1 %d/1\n", low, low + 1, high + 1);
        /* Either way round. */
        tex_buffer_print(&text, "f %d/1 %d/1 %d/1\n", cell % 3 ? low : high, high + 1,
                         cell % 3 ? high : low);
    }
    write_mesh(&text);
}

/* Without jitter or a turn, edges and vertices lie exactly on samples. */
static const struct {
    int cells;
    double jitter;
    const char *settings;
} sheets[] = {
    {1, 0, "size=65 samples=1"},
    {2, 0, "size=65 samples=3"},
    {16, 0, "size=33 samples=1"},
    {16, 0, "size=33 samples=1 cutout=0.5"},
    {3, 0.24, "size=200 turn=17,31"},
    {40, 0.24, "size=200 turn=-50,20"},
    {40, 0.24, "size=97 turn=170,-60 cutout=0.5"},
    {90, 0.24, "size=20 samples=1 turn=5,5"},
    {6, 0.24, "size=150 samples=8 turn=33,33"},
    {2, 0, "size=300 zoom=100 turn=40,40"},
};

/* A flat sheet covers what two triangles of the same outline do. */
START_TEST(shared_edges_leave_no_gap) {
    uint64_t seed = (uint64_t)_i;
    start(NULL);
    write_sheet(sheets[_i].cells, sheets[_i].jitter, &seed);
    set(sheets[_i].settings);
    const tex_image *frame = render();
    const double yaw = (double)params.view.turn[0] * TEX_PI / 180;
    const double pitch = (double)params.view.turn[1] * TEX_PI / 180;
    const tex_vec3 right = {cos(yaw), sin(yaw) * sin(pitch), -sin(yaw) * cos(pitch)};
    const tex_vec3 up = {0, cos(pitch), sin(pitch)};
    const tex_vec3 front = tex_vec3_cross(right, up);
    uint32_t whole = 0;
    for (uint32_t i = 0; i < params.output.size * params.output.size; i++) {
        const uint32_t x = i % params.output.size;
        const uint32_t y = i / params.output.size;
        int corners = 0;
        for (uint32_t corner = 0; corner < 4; corner++) {
            const tex_vec3 ray = ray_through(x + (corner & 1), y + (corner >> 1));
            const tex_vec3 point = tex_vec3_add(
                EYE, tex_vec3_scale(ray, -tex_vec3_dot(EYE, front) / tex_vec3_dot(ray, front)));
            corners +=
                fmax(fabs(tex_vec3_dot(point, right)), fabs(tex_vec3_dot(point, up))) < sqrt(0.5);
        }
        whole += corners == 4;
        ASSERT_QUIETLY(corners < 4 || sample_at(frame, x, y, 3) == 255, "a gap at %u, %u", x, y);
    }
    ck_assert_uint_gt(whole, params.output.size * params.output.size / 12);
}
END_TEST

typedef struct hit {
    double distance, u, v;
    bool doubtful; /* the ray passes too near an edge, or two faces lie too close, to tell */
} hit;

/* Moller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection" (1997). */
static hit trace(const tex_mesh *mesh, tex_vec3 ray) {
    hit nearest = {.distance = HUGE_VAL};
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const size_t at[] = {mesh->indices[3 * t], mesh->indices[3 * t + 1],
                             mesh->indices[3 * t + 2]};
        const tex_vec3 first = tex_vec3_load(mesh->positions + 3 * at[0]);
        const tex_vec3 side = tex_vec3_sub(tex_vec3_load(mesh->positions + 3 * at[1]), first);
        const tex_vec3 other = tex_vec3_sub(tex_vec3_load(mesh->positions + 3 * at[2]), first);
        const tex_vec3 p = tex_vec3_cross(ray, other);
        const tex_vec3 q = tex_vec3_cross(tex_vec3_sub(EYE, first), side);
        const double scale = 1 / tex_vec3_dot(side, p);
        const double b = tex_vec3_dot(tex_vec3_sub(EYE, first), p) * scale;
        const double c = tex_vec3_dot(ray, q) * scale;
        const double distance = tex_vec3_dot(other, q) * scale;
        const double inside = fmin(fmin(b, c), 1 - b - c);
        nearest.doubtful |= fabs(inside) < 2e-3 * fmax(1, fabs(scale) / 20) ||
                            (inside > 0 && fabs(distance - nearest.distance) < 2e-3);
        if (inside < 0 || distance > nearest.distance)
            continue;
        const float *uv[] = {mesh->uvs + 2 * at[0], mesh->uvs + 2 * at[1], mesh->uvs + 2 * at[2]};
        nearest.distance = distance;
        nearest.u = (1 - b - c) * (double)uv[0][0] + b * (double)uv[1][0] + c * (double)uv[2][0];
        nearest.v = (1 - b - c) * (double)uv[0][1] + b * (double)uv[1][1] + c * (double)uv[2][1];
    }
    return nearest;
}

/* Between the centres of its four texels, red is 2u - 0.5 and green 2v - 0.5. */
static void give_coordinates(void) {
    const uint8_t texels[] = {0, 255, 0, 255, 255, 0, 0, 0, 0, 255, 0, 0};
    give(TEX_KIND_ALBEDO, image_of((tex_shape){2, 2, 3, TEX_SAMPLE_U8}, texels));
}

START_TEST(each_sample_shows_the_nearest_triangle_in_perspective) {
    enum { SIZE = 120, TRIANGLES = 24 };
    uint64_t seed = (uint64_t)_i;
    tex_buffer text = {0};
    for (int corner = 0; corner < 3 * TRIANGLES; corner++) {
        double numbers[5];
        for (size_t i = 0; i < TEX_COUNT_OF(numbers); i++)
            numbers[i] = random_unit(&seed);
        tex_buffer_print(&text, "v %f %f %f\nvt %f %f\n%s", numbers[0], numbers[1], numbers[2],
                         0.25 + numbers[3] / 2, 0.25 + numbers[4] / 2,
                         corner % 3 == 2 ? "f -1/-1 -2/-2 -3/-3\n" : "");
    }
    start(NULL);
    write_mesh(&text);
    give_coordinates();
    set("size=120 samples=1 bits=16 view=albedo workflow=gamma filter=bilinear");
    set(_i % 2 ? "zoom=2.5" : "cutout=0");
    set(_i % 3 ? "cutout=0" : "cutout=0.5");
    const tex_image *frame = render();
    tex_mesh *mesh = NULL;
    ASSERT_OK(tex_mesh_load(&mesh, "m.obj", NULL, &last_error));
    int compared = 0;
    for (uint32_t y = 0; y < SIZE; y++) {
        for (uint32_t x = 0; x < SIZE; x++) {
            const hit seen = trace(mesh, ray_through(x + 0.5, y + 0.5));
            if (seen.doubtful)
                continue;
            ASSERT_QUIETLY((sample_at(frame, x, y, 3) > 0) == (seen.distance < HUGE_VAL),
                           "the cover at %u, %u", x, y);
            compared += seen.distance < HUGE_VAL;
            ASSERT_QUIETLY(seen.distance == HUGE_VAL ||
                               hypot(sample_at(frame, x, y, 0) / 65535.0 - (2 * seen.u - 0.5),
                                     sample_at(frame, x, y, 1) / 65535.0 - (2 * seen.v - 0.5)) <
                                   0.004,
                           "the UV at %u, %u", x, y);
        }
    }
    ck_assert_int_gt(compared, SIZE * SIZE / 10);
    tex_mesh_free(mesh);
}
END_TEST

enum { TOP_SIDE = 256, LEVELS = 9, GREY_A_LEVEL = 30 };

/* An uncompressed DDS whose grey tells the level. */
static void write_levels(const char *path) {
    const uint32_t head[32] = {
        0x20534444,     124,         0x2100F,       TOP_SIDE,        TOP_SIDE,
        4 * TOP_SIDE,   0,           LEVELS,        [19] = 32,       [20] = 0x41,
        [22] = 32,      [23] = 0xFF, [24] = 0xFF00, [25] = 0xFF0000, [26] = 0xFF000000,
        [27] = 0x401008};
    tex_buffer file = {0};
    tex_buffer_append(&file, head, sizeof head);
    for (int level = 0; level < LEVELS; level++) {
        const uint8_t texel[] = {(uint8_t)(GREY_A_LEVEL * level), 0, 0, 255};
        for (int i = 0; i < TOP_SIDE * TOP_SIDE >> 2 * level; i++)
            tex_buffer_append(&file, texel, sizeof texel);
    }
    write_bytes(path, file.data, file.size);
    tex_buffer_free(&file);
}

/* In top-level texels, on the plane tipped back by `pitch`. */
static tex_vec3 texel_under(double x, double y, double pitch) {
    const tex_vec3 ray = ray_through(x, y);
    const tex_vec3 front = {0, -sin(pitch), cos(pitch)};
    const tex_vec3 point = tex_vec3_add(
        EYE, tex_vec3_scale(ray, -tex_vec3_dot(EYE, front) / tex_vec3_dot(ray, front)));
    const double scale = TOP_SIDE / sqrt(2);
    return (tex_vec3){point.x * scale * (double)params.shading.tile[0],
                      point.y / cos(pitch) * scale * (double)params.shading.tile[1], 0};
}

static const char *const slants[] = {"tile=1,1 size=64", "tile=3,3 size=90 turn=0,-70",
                                     "tile=9,1 size=50 turn=0,55", "tile=1,1 size=80 zoom=9",
                                     "tile=2,5 size=70 turn=0,-40 samples=3"};

/* OpenGL 4.6, section 8.14.1. */
START_TEST(mip_levels_follow_the_derivatives) {
    write_levels("levels.dds");
    start(NULL);
    set("mesh=plane albedo=levels.dds view=albedo workflow=gamma samples=1");
    set(slants[_i]);
    const tex_image *frame = render();
    const double pitch = (double)params.view.turn[1] * TEX_PI / 180;
    int compared = 0;
    for (uint32_t y = 0; y < params.output.size; y++) {
        for (uint32_t x = 0; x < params.output.size; x++) {
            if (sample_at(frame, x, y, 3) < 255)
                continue;
            const tex_vec3 across =
                tex_vec3_sub(texel_under(x + 1, y + 0.5, pitch), texel_under(x, y + 0.5, pitch));
            const tex_vec3 down =
                tex_vec3_sub(texel_under(x + 0.5, y + 1, pitch), texel_under(x + 0.5, y, pitch));
            const double longer = fmax(hypot(across.x, across.y), hypot(down.x, down.y));
            const double level = fmax(log2(longer / params.output.samples), 0);
            ASSERT_QUIETLY(fabs(sample_at(frame, x, y, 0) - GREY_A_LEVEL * level) < 1,
                           "at %u, %u the level is %g", x, y, level);
            compared++;
        }
    }
    ck_assert_int_gt(compared, 300);
}
END_TEST

START_TEST(samples_average_a_larger_picture) {
    enum { SIZE = 41 };
    const uint32_t samples = 2 + (uint32_t)_i;
    start(NULL);
    give(TEX_KIND_ALBEDO, random_image((tex_shape){64, 64, 3, TEX_SAMPLE_U8}, 1));
    set("mesh=torus turn=30,50 workflow=gamma bits=16 background=black");
    params.output.size = SIZE * samples;
    params.output.samples = 1;
    tex_image large = render_afresh();
    params.output.size = SIZE;
    params.output.samples = samples;
    const tex_image *frame = render();
    for (uint32_t i = 0; i < SIZE * SIZE; i++) {
        double sum = 0;
        for (uint32_t s = 0; s < samples * samples; s++)
            sum += sample_at(&large, i % SIZE * samples + s % samples,
                             i / SIZE * samples + s / samples, 1);
        ASSERT_QUIETLY(fabs(sample_at(frame, i % SIZE, i / SIZE, 1) - sum / samples / samples) < 64,
                       "pixel %u", i);
    }
    tex_image_free(&large);
}
END_TEST

START_TEST(a_back_face_turns_its_normal_to_the_eye) {
    start(NULL);
    give(TEX_KIND_NORMAL, image_of((tex_shape){1, 1, 3, TEX_SAMPLE_U8}, (uint8_t[]){204, 166, 0}));
    set("mesh=plane size=1 samples=1 view=normal");
    ck_assert_int_eq(sample_at(render(), 0, 0, 0), 204);
    ck_assert_int_eq(sample_at(render(), 0, 0, 1), 166);
    /* The turn mirrors X and Z, and the back face all three. */
    set("turn=180,0");
    ck_assert_int_eq(sample_at(render(), 0, 0, 0), 204);
    ck_assert_int_eq(sample_at(render(), 0, 0, 1), 255 - 166);
    ck_assert_int_eq(sample_at(render(), 0, 0, 2), 222);
}
END_TEST

/* The first triangle fills a picture at zoom 4. The second is a sliver as high as the picture. */
static const char FILLING[] = "v -9 -5 0\nv 9 -5 0\nv 0 9 0\n";
static const char SLIVER[] = "v -9 -9 0\nv 9 9 0\nv 9 8.999 0\n";

static const struct {
    const char *corners;
    int copies;
    const char *settings;
    tex_status expected;
} stacks[] = {
    {FILLING, 100000, "zoom=4", TEX_ERROR_LIMIT},
    {FILLING, 2100, "zoom=4", TEX_ERROR_LIMIT},
    {FILLING, 300, "zoom=4 cutout=0.5", TEX_ERROR_LIMIT},
    {FILLING, 200000, "zoom=4 size=63 samples=1 cutout=0.5", TEX_ERROR_LIMIT},
    {SLIVER, 150000, "zoom=4", TEX_ERROR_LIMIT},
    {FILLING, 2100, "zoom=4 size=16", TEX_OK},
};

START_TEST(stacked_triangles_are_refused_before_they_are_drawn) {
    tex_buffer text = {0};
    tex_buffer_print(&text, "vt 0 0\n%s", stacks[_i].corners);
    for (int i = 0; i < stacks[_i].copies; i++)
        tex_buffer_print(&text, "f 1/1 2/1 3/1\n");
    start(NULL);
    write_mesh(&text);
    set(stacks[_i].settings);
    const tex_image *frame = NULL;
    ck_assert_int_eq(tex_scene_render(scene, &params, &frame, &last_error), stacks[_i].expected);
    if (frame)
        ck_assert_int_eq(sample_at(frame, 8, 8, 3), 255);
    else
        ck_assert_ptr_nonnull(strstr(last_error.message, "more than 2000 deep"));
}
END_TEST

TEST_MAIN(EACH(stacked_triangles_are_refused_before_they_are_drawn, stacks),
          EACH(shared_edges_leave_no_gap, sheets),
          TIMES(each_sample_shows_the_nearest_triangle_in_perspective, 6),
          EACH(mip_levels_follow_the_derivatives, slants),
          TIMES(samples_average_a_larger_picture, 4), ONCE(a_back_face_turns_its_normal_to_the_eye))

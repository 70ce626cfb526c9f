/* Small meshes, written as OBJ, and bakes of them. */
#ifndef TEST_BAKE_SCENES_H
#define TEST_BAKE_SCENES_H

#include "bake/baker.h"
#include "core/text.h"
#include "mesh/vector.h"
#include "support/support.h"

#include <stdio.h>

#define BAKE_TEST_MAIN(...) TEST_MAIN_IF(TEX_HAS_EMBREE, __VA_ARGS__)
#define V(x, y, z) ((tex_vec3){x, y, z})

static tex_buffer obj;

static inline void save_obj(const char *path) {
    write_text(path, obj.data);
    tex_buffer_free(&obj);
}

static inline void add_corner(tex_vec3 at, tex_vec3 normal, double u, double v) {
    tex_buffer_print(&obj, "v %.7f %.7f %.7f\nvn %.7f %.7f %.7f\nvt %.7f %.7f\n", at.x + 0,
                     at.y + 0, at.z + 0, normal.x, normal.y, normal.z, u, v);
}

static inline void close_quad(void) {
    tex_buffer_add(&obj, "f -4/-4/-4 -3/-3/-3 -2/-2/-2 -1/-1/-1\n");
}

/* Its front faces along `across` x `up`. Its UVs run from `left` to `right`, and from 0 to 1. */
static inline void add_quad(tex_vec3 corner, tex_vec3 across, tex_vec3 up, double left,
                            double right) {
    for (int i = 0; i < 4; i++) {
        const double u = i == 1 || i == 2;
        const double v = i >= 2;
        add_corner(
            tex_vec3_add(corner, tex_vec3_add(tex_vec3_scale(across, u), tex_vec3_scale(up, v))),
            tex_vec3_unit(tex_vec3_cross(across, up)), left + (right - left) * u, v);
    }
    close_quad();
}

/* From -half to half in x and y, facing up z, over the whole of UV tile 1001 or 1002. */
static inline void add_floor(double half, double z, bool gets_texels) {
    add_quad(V(-half, -half, z), V(2 * half, 0, 0), V(0, 2 * half, 0), !gets_texels,
             1 + !gets_texels);
}

/* Only its top can get texels. */
static inline void add_box(tex_vec3 low, tex_vec3 high, bool gets_texels) {
    const tex_vec3 x = {high.x - low.x, 0, 0};
    const tex_vec3 y = {0, high.y - low.y, 0};
    const tex_vec3 z = {0, 0, high.z - low.z};
    add_quad(tex_vec3_add(low, z), x, y, !gets_texels, 1 + !gets_texels);
    add_quad(low, y, x, 1, 2);
    add_quad(low, x, z, 1, 2);
    add_quad(tex_vec3_add(low, y), z, x, 1, 2);
    add_quad(low, z, y, 1, 2);
    add_quad(tex_vec3_add(low, x), y, z, 1, 2);
}

/* With a negative radius, it is seen from within. */
static inline void add_sphere(tex_vec3 center, double radius, int rings, bool gets_texels) {
    for (int i = 0; i < 2 * rings * rings * 4; i++) {
        const int corner = radius < 0 ? 3 - i % 4 : i % 4;
        const int column = i / 4 / rings + (corner == 1 || corner == 2);
        const int row = i / 4 % rings + (corner >= 2);
        const double turn = TEX_PI * (column % (2 * rings)) / rings;
        const double ring = row % rings ? sin(TEX_PI * row / rings) : 0;
        const tex_vec3 normal = {ring * cos(turn), ring * sin(turn), -cos(TEX_PI * row / rings)};
        add_corner(tex_vec3_add(center, tex_vec3_scale(normal, fabs(radius))),
                   tex_vec3_scale(normal, radius < 0 ? -1 : 1), !gets_texels + 0.5 * column / rings,
                   (double)row / rings);
        if (i % 4 == 3)
            close_quad();
    }
}

static tex_image baked;
static tex_bake_report report;
static char notices[TEX_MESSAGE_SIZE];

static inline void note_down(void *user, tex_severity severity, const char *message) {
    (void)user;
    (void)severity;
    tex_format_text(notices, sizeof notices, "%s", message);
}

/* Bakes low.obj from any high.obj and cage.obj into `baked`, with 16 bits, and 32 texels a side
 * unless `settings`, such as "radius=2m rays=16", say otherwise. */
static inline tex_status bake(tex_bake_map map, const char *settings) {
    static const char *const paths[] = {"low.obj", "high.obj", "cage.obj"};
    tex_bake_params params = tex_bake_defaults();
    char key[32];
    char value[32];
    int used = 0;
    for (settings = text_of("size=32 bits=16 %s", settings);
         sscanf(settings, " %31[^=]=%31s%n", key, value, &used) == 2; settings += used)
        ASSERT_OK(tex_params_set(tex_bake_table(), &params, key, value, &last_error));
    tex_mesh *meshes[3] = {NULL};
    for (size_t i = 0; i < 3; i++) {
        if (file_exists(paths[i]))
            ASSERT_OK(tex_mesh_load(&meshes[i], paths[i], NULL, &last_error));
    }
    const tex_bake_meshes scene = {meshes[0], (const tex_mesh *const *)&meshes[1],
                                   meshes[1] != NULL, meshes[2]};
    tex_image_free(&baked);
    notices[0] = '\0';
    const tex_status status = tex_bake(&baked, &map, 1, &scene, &params, &report,
                                       &(tex_context){.notice = note_down}, &last_error);
    for (size_t i = 0; i < 3; i++)
        tex_mesh_free(meshes[i]);
    return status;
}

static inline double value_at(uint32_t x, uint32_t y) {
    return sample_at(&baked, x, y, 0) / 65535.0;
}

static inline tex_vec3 vector_at(uint32_t x, uint32_t y) {
    return V(sample_at(&baked, x, y, 0) / 32767.5 - 1, sample_at(&baked, x, y, 1) / 32767.5 - 1,
             sample_at(&baked, x, y, 2) / 32767.5 - 1);
}

static inline double degrees_from(uint32_t x, uint32_t y, tex_vec3 expected) {
    return tex_vec3_angle(tex_vec3_unit(vector_at(x, y)), tex_vec3_unit(expected)) * 180 / TEX_PI;
}

/* Where the middle of texel `i` lies on a floor from -1 to 1. Rows run the other way. */
static inline double along_floor(uint32_t i) {
    return (i + 0.5) / baked.shape.width * 2 - 1;
}

/* Declares x and y. */
#define EACH_TEXEL()                                                                               \
    for (uint32_t y = 0, x = 0; y < baked.shape.height; x = (x + 1) % baked.shape.width, y += !x)

#define ASSERT_NEAR(actual, expected, tolerance)                                                   \
    ASSERT_QUIETLY(fabs((actual) - (expected)) <= (tolerance), "%s is %g, not %g, at %u, %u",      \
                   #actual, (double)(actual), (double)(expected), x, y)

#endif

/* The built-in shapes, each made of patches over the unit square. */
#include "mesh/readers.h"

enum {
    /* Segments in a circle. The outline is then within half a pixel of it at 2048 pixels. */
    ROUND = 128,
    TUBE = 64,
    /* The cylinder and the torus repeat their texture this often, so that its texels are about
     * square. The repeat in front, or on top, has u from 0 to 1. */
    REPEATS = 3
};

#define CYLINDER_HEIGHT (2 * TEX_PI / REPEATS)
#define TUBE_RADIUS 0.4

/* The vertex at (s, t) of a shape's patch. Seen from outside, s runs right and t up. */
typedef tex_vertex patch_point(size_t patch, double s, double t);

/* A point of the unit circle about Y, facing the eye at s = 0.5. Both ends are the same point to
 * the last bit, so that the seam is watertight. */
static tex_vec3 around(double s) {
    const double angle = 2 * TEX_PI * ((s < 1 ? s : 0) - 0.5);
    return (tex_vec3){sin(angle), 0, cos(angle)};
}

static tex_vec3 eastward(tex_vec3 outward) {
    return (tex_vec3){outward.z, 0, -outward.x};
}

static double repeated(double s) {
    return 0.5 + REPEATS * (s - 0.5);
}

static tex_vertex sphere_point(size_t patch, double s, double t) {
    (void)patch;
    const double latitude = TEX_PI * (t - 0.5);
    tex_vec3 point = tex_vec3_scale(around(s), t > 0 && t < 1 ? cos(latitude) : 0);
    point.y = sin(latitude);
    return (tex_vertex){point, point, {s, t}, eastward(around(s)), 1};
}

static tex_vertex cube_point(size_t patch, double s, double t) {
    static const struct {
        tex_vec3 normal;
        tex_vec3 right;
    } faces[] = {{{0, 0, 1}, {1, 0, 0}},  {{1, 0, 0}, {0, 0, -1}}, {{0, 0, -1}, {-1, 0, 0}},
                 {{-1, 0, 0}, {0, 0, 1}}, {{0, 1, 0}, {1, 0, 0}},  {{0, -1, 0}, {1, 0, 0}}};
    const tex_vec3 normal = faces[patch].normal;
    const tex_vec3 right = faces[patch].right;
    const tex_vec3 across = tex_vec3_add(tex_vec3_scale(right, 2 * s - 1),
                                         tex_vec3_scale(tex_vec3_cross(normal, right), 2 * t - 1));
    return (tex_vertex){tex_vec3_add(normal, across), normal, {s, t}, right, 1};
}

static tex_vertex plane_point(size_t patch, double s, double t) {
    (void)patch;
    return (tex_vertex){{2 * s - 1, 2 * t - 1, 0}, {0, 0, 1}, {s, t}, {1, 0, 0}, 1};
}

/* The side, the top and the bottom. */
static tex_vertex cylinder_point(size_t patch, double s, double t) {
    const tex_vec3 outward = around(s);
    if (patch == 0) {
        const tex_vec3 point = {outward.x, CYLINDER_HEIGHT * (t - 0.5), outward.z};
        return (tex_vertex){point, outward, {repeated(s), t}, eastward(outward), 1};
    }
    const double up = patch == 1 ? 1 : -1;
    tex_vec3 point = tex_vec3_scale(outward, patch == 1 ? 1 - t : t);
    point.y = up * CYLINDER_HEIGHT / 2;
    const double u = 0.5 + point.x / CYLINDER_HEIGHT;
    const double v = 0.5 - up * point.z / CYLINDER_HEIGHT;
    return (tex_vertex){point, {0, up, 0}, {u, v}, {1, 0, 0}, 1};
}

/* The hole faces the eye. */
static tex_vertex torus_point(size_t patch, double s, double t) {
    (void)patch;
    const tex_vec3 ring = {around(s).x, around(s).z, 0};
    const tex_vec3 tube = around(t);
    const tex_vec3 normal = {ring.x * tube.x, ring.y * tube.x, tube.z};
    const tex_vec3 point = tex_vec3_add(ring, tex_vec3_scale(normal, TUBE_RADIUS));
    return (tex_vertex){point, normal, {repeated(s), t}, {ring.y, -ring.x, 0}, 1};
}

static const struct shape {
    const char *name;
    patch_point *point;
    size_t patch_count;
    uint32_t columns;
    uint32_t rows;
} shapes[] = {
    {"sphere", sphere_point, 1, ROUND, ROUND / 2},
    {"plane", plane_point, 1, 1, 1},
    {"cube", cube_point, 6, 1, 1},
    {"cylinder", cylinder_point, 3, ROUND, 1},
    {"torus", torus_point, 1, ROUND, TUBE},
};

const char *tex_mesh_shape_name(size_t index) {
    return index < TEX_COUNT_OF(shapes) ? shapes[index].name : NULL;
}

static bool coincide(const tex_mesh_builder *builder, size_t a, size_t b) {
    return tex_vec3_is_zero(tex_vec3_sub(tex_vec3_load(builder->positions + 3 * a),
                                         tex_vec3_load(builder->positions + 3 * b)));
}

static void add_patch(tex_mesh_builder *builder, const struct shape *shape, size_t patch) {
    const uint32_t first = builder->vertex_count;
    for (uint32_t row = 0; row <= shape->rows; row++) {
        for (uint32_t column = 0; column <= shape->columns; column++) {
            const tex_vertex vertex =
                shape->point(patch, (double)column / shape->columns, (double)row / shape->rows);
            tex_builder_add_vertex(builder, &vertex);
        }
    }
    for (uint32_t row = 0; row < shape->rows && !builder->failed; row++) {
        for (uint32_t column = 0; column < shape->columns; column++) {
            const uint32_t low = first + row * (shape->columns + 1) + column;
            const uint32_t high = low + shape->columns + 1;
            /* At a pole, a cell is one triangle. */
            if (!coincide(builder, low, low + 1))
                tex_builder_add_triangle(builder, low, low + 1, high + 1);
            if (!coincide(builder, high, high + 1))
                tex_builder_add_triangle(builder, low, high + 1, high);
        }
    }
}

void tex_make_shape(tex_mesh_builder *builder, size_t index) {
    const struct shape *shape = &shapes[index];
    builder->format = TEX_MESH_SHAPE;
    tex_builder_begin_part(builder, (tex_mesh_part){.name = shape->name});
    for (size_t patch = 0; patch < shape->patch_count; patch++)
        add_patch(builder, shape, patch);
}

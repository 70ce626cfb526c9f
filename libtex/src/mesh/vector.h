/* Vectors in space. */
#ifndef TEX_MESH_VECTOR_H
#define TEX_MESH_VECTOR_H

#include <float.h>
#include <math.h>
#include <stdbool.h>

typedef struct tex_vec3 {
    double x;
    double y;
    double z;
} tex_vec3;

static inline tex_vec3 tex_vec3_load(const float xyz[3]) {
    return (tex_vec3){(double)xyz[0], (double)xyz[1], (double)xyz[2]};
}

static inline void tex_vec3_store(float xyz[3], tex_vec3 v) {
    xyz[0] = (float)v.x;
    xyz[1] = (float)v.y;
    xyz[2] = (float)v.z;
}

static inline tex_vec3 tex_vec3_add(tex_vec3 a, tex_vec3 b) {
    return (tex_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline tex_vec3 tex_vec3_sub(tex_vec3 a, tex_vec3 b) {
    return (tex_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline tex_vec3 tex_vec3_scale(tex_vec3 v, double factor) {
    return (tex_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double tex_vec3_dot(tex_vec3 a, tex_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline tex_vec3 tex_vec3_cross(tex_vec3 a, tex_vec3 b) {
    return (tex_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline bool tex_vec3_is_zero(tex_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

/* Zero, for a vector whose length is too small or too large to measure. */
static inline tex_vec3 tex_vec3_unit(tex_vec3 v) {
    const double square = tex_vec3_dot(v, v);
    return square >= DBL_MIN && square <= DBL_MAX ? tex_vec3_scale(v, 1 / sqrt(square))
                                                  : (tex_vec3){0, 0, 0};
}

/* The direction of `v` within the plane whose unit normal is `normal`. */
static inline tex_vec3 tex_vec3_along_plane(tex_vec3 v, tex_vec3 normal) {
    return tex_vec3_unit(tex_vec3_sub(v, tex_vec3_scale(normal, tex_vec3_dot(normal, v))));
}

/* Between unit vectors, in radians. */
static inline double tex_vec3_angle(tex_vec3 a, tex_vec3 b) {
    const double cosine = tex_vec3_dot(a, b);
    return acos(cosine > 1 ? 1 : cosine < -1 ? -1 : cosine);
}

#endif

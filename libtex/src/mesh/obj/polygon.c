/* Triangulation by ear clipping, after Meisters, "Polygons Have Ears" (1975). */
#include "mesh/obj/obj.h"

#include <stdlib.h>

/* Clipping costs the square of the corners or more, so it has a limit. Convex faces have none. */
enum { MOST_CONCAVE_CORNERS = 4096 };

typedef struct polygon {
    const tex_mesh_builder *builder;
    const uint32_t *vertices;
    size_t count;
    tex_vec3 normal;
} polygon;

typedef struct ring_link {
    size_t previous;
    size_t next;
} ring_link;

static tex_vec3 point(const polygon *face, size_t corner) {
    return tex_vec3_load(face->builder->positions + 3 * (size_t)face->vertices[corner]);
}

static tex_vec3 cross_at(const polygon *face, size_t a, size_t b, size_t c) {
    return tex_vec3_cross(tex_vec3_sub(point(face, b), point(face, a)),
                          tex_vec3_sub(point(face, c), point(face, a)));
}

/* Positive if the three run the way that the polygon does. */
static double turn(const polygon *face, size_t a, size_t b, size_t c) {
    return tex_vec3_dot(cross_at(face, a, b, c), face->normal);
}

/* A fan covers the polygon exactly if none of its triangles is turned over. */
static bool fan_fits(const polygon *face) {
    for (size_t i = 2; i < face->count; i++) {
        if (turn(face, 0, i - 1, i) < 0)
            return false;
    }
    return true;
}

static bool coincide(const polygon *face, size_t a, size_t b) {
    return tex_vec3_is_zero(tex_vec3_sub(point(face, a), point(face, b)));
}

static bool is_ear(const polygon *face, const ring_link *ring, size_t tip) {
    const size_t a = ring[tip].previous;
    const size_t c = ring[tip].next;
    if (turn(face, a, tip, c) <= 0)
        return false;
    for (size_t other = ring[c].next; other != a; other = ring[other].next) {
        /* A bridge to a hole passes through its ends twice. */
        if (turn(face, c, a, other) >= 0 && turn(face, a, tip, other) >= 0 &&
            turn(face, tip, c, other) >= 0 && !coincide(face, other, a) &&
            !coincide(face, other, tip) && !coincide(face, other, c))
            return false;
    }
    return true;
}

static void clip_ears(tex_mesh_builder *builder, const polygon *face, ring_link *ring) {
    for (size_t i = 0; i < face->count; i++)
        ring[i] = (ring_link){(i + face->count - 1) % face->count, (i + 1) % face->count};
    size_t tip = 0;
    size_t misses = 0;
    bool crosses_itself = false; /* then no triangles are right, and any will do */
    for (size_t left = face->count; left >= 3; tip = ring[tip].next) {
        if (left > 3 && !crosses_itself && !is_ear(face, ring, tip)) {
            crosses_itself = ++misses > left;
            continue;
        }
        const ring_link ear = ring[tip];
        tex_builder_add_triangle(builder, face->vertices[ear.previous], face->vertices[tip],
                                 face->vertices[ear.next]);
        ring[ear.previous].next = ear.next;
        ring[ear.next].previous = ear.previous;
        misses = 0;
        left--;
    }
}

tex_status tex_add_polygon(tex_mesh_builder *builder, const uint32_t *vertices, size_t count,
                           tex_error *error) {
    polygon face = {builder, vertices, count, {0, 0, 0}};
    for (size_t i = 2; count > 3 && i < count; i++)
        face.normal = tex_vec3_add(face.normal, cross_at(&face, 0, i - 1, i));
    if (count <= 3 || fan_fits(&face)) {
        for (size_t i = 2; i < count; i++)
            tex_builder_add_triangle(builder, vertices[0], vertices[i - 1], vertices[i]);
        return TEX_OK;
    }
    if (count > MOST_CONCAVE_CORNERS)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "a concave face has more than the limit of %d corners; triangulate it",
                        MOST_CONCAVE_CORNERS);
    ring_link *ring = calloc(count, sizeof *ring);
    if (!ring)
        return TEX_FAIL_MEMORY(error);
    clip_ears(builder, &face, ring);
    free(ring);
    return TEX_OK;
}

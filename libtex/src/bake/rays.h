/* Rays against triangles. Only rays.c knows that Embree traces them. */
#ifndef TEX_BAKE_RAYS_H
#define TEX_BAKE_RAYS_H

#include "bake/texels.h"

enum { TEX_PACKET_SIZE = 16, TEX_MAX_HITS = 12 };

/* The tracer borrows the arrays, and reads one float past the last position. */
typedef struct tex_triangles {
    const float *positions;
    uint32_t vertex_count;
    const uint32_t *indices;
    uint32_t triangle_count;
} tex_triangles;

typedef struct tex_tracer tex_tracer;

/* Free it even after a failure. With `many_rays` it takes longer to build, and traces faster. */
tex_status tex_tracer_create(tex_tracer **made, const tex_triangles *meshes, size_t count,
                             bool many_rays, const tex_context *context, tex_error *error);
void tex_tracer_free(tex_tracer *tracer);

/* Rays that start near each other and run much the same way. */
typedef struct tex_packet {
    size_t count;
    float origins[3][TEX_PACKET_SIZE];
    float directions[3][TEX_PACKET_SIZE];
    float lengths[TEX_PACKET_SIZE];
} tex_packet;

static inline void tex_packet_set(tex_packet *packet, size_t lane, tex_vec3 origin,
                                  tex_vec3 direction, double length) {
    packet->origins[0][lane] = (float)origin.x;
    packet->origins[1][lane] = (float)origin.y;
    packet->origins[2][lane] = (float)origin.z;
    packet->directions[0][lane] = (float)direction.x;
    packet->directions[1][lane] = (float)direction.y;
    packet->directions[2][lane] = (float)direction.z;
    packet->lengths[lane] = (float)length;
}

/* Sets the length of each ray that meets anything to 0. */
void tex_trace_any(const tex_tracer *tracer, tex_packet *packet);
/* Shortens each ray to the first thing that it meets. */
void tex_trace_first(const tex_tracer *tracer, tex_packet *packet);

/* The points origin + t * direction, for t from `start`, which may be negative, to `end`. */
typedef struct tex_segment {
    tex_vec3 origin, direction;
    double start, end;
} tex_segment;

typedef struct tex_hit {
    float t;
    uint32_t mesh;
    tex_barycentric at;
    bool exits; /* the triangle's front faces the way that the segment runs */
} tex_hit;

typedef struct tex_hits {
    size_t count;
    tex_hit hits[TEX_MAX_HITS]; /* those nearest to the origin, by rising t */
} tex_hits;

/* Lists all that each of up to TEX_PACKET_SIZE segments crosses. */
void tex_trace_all(const tex_tracer *tracer, const tex_segment *segments, size_t count,
                   tex_hits *hits);

#endif

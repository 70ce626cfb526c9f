#include "maps/joints/relief.h"

#include <stdlib.h>
#include <string.h>

tex_status tex_regions_begin(tex_regions *regions, const tex_plane *plane, float sign,
                             float threshold, tex_edge edge, tex_error *error) {
    const size_t count = tex_plane_count(plane);
    tex_point *members = malloc(count * (sizeof(tex_point) + 1));
    if (!members)
        return TEX_FAIL_MEMORY(error);
    uint8_t *waiting = (uint8_t *)(members + count);
    const float *values = plane->values;
    for (size_t i = 0; i < count; i++)
        waiting[i] = values[i] * sign > threshold;
    *regions = (tex_regions){plane->width, plane->height, edge, waiting, 0, members, 0};
    return TEX_OK;
}

static inline void enlist(tex_regions *regions, uint32_t x, uint32_t y) {
    uint8_t *waiting = &regions->waiting[(size_t)y * regions->width + x];
    if (*waiting) {
        *waiting = 0;
        regions->members[regions->count++] = (tex_point){(uint16_t)x, (uint16_t)y};
    }
}

bool tex_regions_next(tex_regions *regions) {
    /* A copy can stay in registers, since writes through `waiting` cannot touch it. */
    tex_regions walk = *regions;
    const size_t left = (size_t)walk.width * walk.height - walk.cursor;
    const uint8_t *first = memchr(walk.waiting + walk.cursor, 1, left);
    if (!first)
        return false;
    walk.cursor = (size_t)(first - walk.waiting);
    walk.count = 0;
    enlist(&walk, (uint32_t)(walk.cursor % walk.width), (uint32_t)(walk.cursor / walk.width));
    for (size_t i = 0; i < walk.count; i++) {
        const tex_point at = walk.members[i];
        enlist(&walk, tex_edge_index(at.x - 1, walk.width, walk.edge), at.y);
        enlist(&walk, tex_edge_index(at.x + 1, walk.width, walk.edge), at.y);
        enlist(&walk, at.x, tex_edge_index(at.y - 1, walk.height, walk.edge));
        enlist(&walk, at.x, tex_edge_index(at.y + 1, walk.height, walk.edge));
    }
    *regions = walk;
    return true;
}

void tex_regions_end(tex_regions *regions) {
    free(regions->members);
}

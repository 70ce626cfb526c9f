/* The depth of narrow valleys, by morphological closing. */
#include "maps/joints/relief.h"
#include "pixel/blur.h"

#include <math.h>

tex_status tex_blurred_copy(tex_plane *copy, const tex_plane *plane, float factor, float units,
                            tex_filtering filtering, tex_error *error) {
    TEX_TRY(tex_plane_create(copy, plane->width, plane->height, error));
    for (size_t i = 0; i < tex_plane_count(plane); i++)
        copy->values[i] = plane->values[i] * factor;
    return tex_blur(copy, units * filtering.unit, filtering.edge, filtering.context, error);
}

static void keep_largest(float *restrict largest, const float *a, const float *b, const float *c,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float larger = TEX_MAX(a[i], b[i]);
        largest[i] = TEX_MAX(larger, c[i]);
    }
}

/* The largest of nine pixels that lie `step` apart. `line` has room for a row and two steps. */
static void dilate_once(tex_plane *result, const tex_plane *plane, uint32_t step, tex_edge edge,
                        float *line) {
    const uint32_t width = plane->width;
    float *middle = line + step;
    for (uint32_t y = 0; y < plane->height; y++) {
        const uint32_t above = tex_edge_index((int64_t)y - step, plane->height, edge);
        const uint32_t below = tex_edge_index((int64_t)y + step, plane->height, edge);
        keep_largest(middle, tex_plane_row(plane, above), tex_plane_row(plane, y),
                     tex_plane_row(plane, below), width);
        for (uint32_t i = 0; i < step; i++) {
            line[i] = middle[tex_edge_index((int64_t)i - step, width, edge)];
            middle[width + i] = middle[tex_edge_index(width + i, width, edge)];
        }
        keep_largest(tex_plane_row(result, y), line, middle, middle + step, width);
    }
}

typedef struct closing_room {
    tex_plane image, dilated, closed, spare, line;
} closing_room;

/* Widens a dilation by a square from one radius to another. Each pass can triple its side. */
static void dilate(tex_plane *plane, uint32_t from, uint32_t to, tex_edge edge,
                   closing_room *room) {
    while (from < to) {
        const uint32_t step = TEX_MIN(to - from, from + 1);
        dilate_once(&room->spare, plane, step, edge, room->line.values);
        const tex_plane used = *plane;
        *plane = room->spare;
        room->spare = used;
        from += step;
    }
}

static uint32_t radius_of(float units, tex_filtering filtering) {
    return (uint32_t)fmaxf(1, roundf(units * filtering.unit));
}

static tex_status sum_closings(tex_plane *depth, closing_room *room, tex_filtering filtering,
                               tex_error *error) {
    static const float radii[] = {2, 4, 8};
    const tex_plane *image = &room->image;
    const size_t count = tex_plane_count(image);
    TEX_TRY(tex_plane_create(depth, image->width, image->height, error));
    TEX_TRY(tex_blurred_copy(&room->dilated, image, 1, 0, filtering, error));
    TEX_TRY(tex_plane_create(&room->closed, image->width, image->height, error));
    TEX_TRY(tex_plane_create(&room->spare, image->width, image->height, error));
    /* As rows, since a padded row can be wider than any plane may be. */
    TEX_TRY(
        tex_plane_create(&room->line, TEX_MAX(image->width, radius_of(8, filtering)), 3, error));
    uint32_t reached = 0;
    for (size_t size = 0; size < TEX_COUNT_OF(radii); size++) {
        const uint32_t radius = radius_of(radii[size], filtering);
        dilate(&room->dilated, reached, radius, filtering.edge, room);
        reached = radius;
        /* Eroding is dilating the negative. */
        for (size_t i = 0; i < count; i++)
            room->closed.values[i] = -room->dilated.values[i];
        dilate(&room->closed, 0, radius, filtering.edge, room);
        for (size_t i = 0; i < count; i++)
            depth->values[i] -= (room->closed.values[i] + image->values[i]) * (1.0F / 3);
    }
    return TEX_OK;
}

tex_status tex_valley_depth(tex_plane *depth, const tex_plane *heights, float sign,
                            tex_filtering filtering, tex_error *error) {
    closing_room room = {0};
    tex_status status = tex_blurred_copy(&room.image, heights, sign, 1, filtering, error);
    if (status == TEX_OK)
        status = sum_closings(depth, &room, filtering, error);
    tex_plane used[] = {room.image, room.dilated, room.closed, room.spare, room.line};
    tex_planes_free(used, TEX_COUNT_OF(used));
    TEX_TRY(status);
    return tex_blur(depth, 0.7F * filtering.unit, filtering.edge, filtering.context, error);
}

#include "layers/texel_map.h"

#include "core/cache.h"
#include "pixel/spread.h"

#include <stdlib.h>
#include <string.h>

/* One pixel of tex_texel_map.points. */
typedef struct packed_point {
    uint32_t triangle;
    uint16_t u, v;
} packed_point;

tex_barycentric tex_texel_point(const tex_texel_map *map, size_t index) {
    const packed_point point = ((const packed_point *)map->points.pixels)[index];
    return (tex_barycentric){point.triangle, (float)point.u / UINT16_MAX,
                             (float)point.v / UINT16_MAX};
}

double tex_texel_weight(const tex_texel_map *map, size_t index) {
    const tex_mesh *mesh = map->mesh;
    if (!mesh || !map->covered[index])
        return !mesh;
    const uint32_t triangle = tex_texel_point(map, index).triangle;
    const uint32_t *corners = mesh->indices + 3 * (size_t)triangle;
    const float *a = mesh->uvs + 2 * (size_t)corners[0], *b = mesh->uvs + 2 * (size_t)corners[1],
                *c = mesh->uvs + 2 * (size_t)corners[2];
    const float uv_area = fabsf((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
    /* A sliver that only touches the texel covers no more than its own area. */
    const double texel_area = 2 / (double)tex_pixel_count(map->points.shape);
    const tex_vec3 face = tex_face_vector(mesh->positions, mesh->indices, triangle);
    return sqrt(tex_vec3_dot(face, face)) / fmax((double)uv_area, texel_area);
}

static void keep_points(void *points, const tex_surface_texel *texels, size_t count,
                        size_t worker) {
    (void)worker;
    for (const tex_surface_texel *texel = texels; texel < texels + count; texel++)
        ((packed_point *)tex_image_row(points, texel->y))[texel->x] = (packed_point){
            texel->at.triangle, (uint16_t)(tex_clampf(texel->at.u, 0, 1) * UINT16_MAX + 0.5F),
            (uint16_t)(tex_clampf(texel->at.v, 0, 1) * UINT16_MAX + 0.5F)};
}

static void release_map(void *state) {
    tex_texel_map *map = state;
    tex_image_free(&map->points);
    free(map->covered);
}

static tex_status fill_map(tex_texel_map *map, const tex_atlas_params *atlas,
                           const tex_context *context, tex_error *error) {
    const tex_shape shape = {atlas->width, atlas->height, 4, TEX_SAMPLE_U16};
    TEX_TRY(tex_image_create(&map->points, shape, error));
    map->covered = malloc(tex_pixel_count(shape));
    if (!map->covered)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_visit_texels(map->mesh, atlas, keep_points, &map->points, map->covered, context,
                             error));
    return tex_pad_images(&map->points, 1, map->covered, context, error);
}

/* The geometric mean, which a few stretched faces do not sway. */
static float typical_side(const tex_texel_map *map, const tex_uv_choice *faces) {
    const size_t count = tex_pixel_count(map->points.shape);
    double logarithms = 0, taken = 0;
    for (size_t i = 0; i < count; i += count / 4096 | 1) {
        const double weight = tex_texel_weight(map, i);
        logarithms += weight > 0 ? log(weight) : 0;
        taken += weight > 0;
    }
    return (float)sqrt(exp(logarithms / fmax(taken, 1)) / (double)count /
                       (double)(faces->tile[0] * faces->tile[1]));
}

/* The points depend on the UVs and the faces alone. */
static tex_hash key_of(const tex_mesh *mesh, const tex_uv_choice *faces, uint32_t width,
                       uint32_t height) {
    struct {
        tex_hash uvs, indices, part;
        double numbers[4];
    } sources;
    memset(&sources, 0, sizeof sources);
    sources.uvs = tex_hash_bytes(mesh->uvs, 2 * sizeof(float) * mesh->vertex_count);
    sources.indices = tex_hash_bytes(mesh->indices, 3 * sizeof(uint32_t) * mesh->triangle_count);
    sources.part = tex_hash_bytes(faces->part, strlen(faces->part));
    memcpy(sources.numbers,
           (double[]){width, height, (double)faces->tile[0], (double)faces->tile[1]},
           sizeof sources.numbers);
    return tex_hash_bytes(&sources, sizeof sources);
}

tex_status tex_texel_map_for(tex_texel_map *map, tex_stream *stream, const tex_mesh *mesh,
                             const tex_uv_choice *faces, uint32_t width, uint32_t height,
                             tex_error *error) {
    *map = (tex_texel_map){.mesh = mesh};
    if (!mesh)
        return TEX_OK;
    tex_cache *cache = stream->context.cache;
    const tex_hash key = key_of(mesh, faces, width, height);
    const tex_texel_map *known = tex_cache_find(cache, key);
    if (known) {
        *map = *known;
        map->mesh = mesh;
    } else {
        const tex_atlas_params atlas = {width, height, .part = faces->part[0] ? faces->part : NULL,
                                        .tile = {faces->tile[0], faces->tile[1]}};
        const tex_status status = fill_map(map, &atlas, &stream->context, error);
        if (status != TEX_OK) {
            release_map(map);
            return status;
        }
        if (!cache)
            TEX_TRY(tex_stream_keep(stream, map, sizeof *map, release_map, error));
        else if (!tex_cache_keep(cache, key, map, sizeof *map, release_map))
            return TEX_FAIL_MEMORY(error);
    }
    map->side = typical_side(map, faces);
    return TEX_OK;
}

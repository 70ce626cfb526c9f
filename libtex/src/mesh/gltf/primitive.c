/* The vertices and triangles of a primitive. */
#include "mesh/gltf/gltf.h"

#include <stdlib.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP = 5, TRIANGLE_FAN = 6 };

/* Of the morph targets that a mesh starts with, as many as most engines blend. */
enum { MOST_MORPHS = 8 };

typedef struct morph {
    tex_gltf_accessor positions;
    tex_gltf_accessor normals;
    double weight;
} morph;

/* A primitive's accessors, and where it stands. */
typedef struct vertex_source {
    tex_gltf_accessor indices;
    tex_gltf_accessor positions;
    tex_gltf_accessor normals;
    tex_gltf_accessor uvs[2];
    tex_gltf_accessor tangents;
    tex_gltf_accessor colors;
    const tex_mesh_texture *turned_map; /* a normal map whose u is not the first set's */
    morph morphs[MOST_MORPHS];
    size_t morph_count;
    tex_affine world;
    tex_affine for_normals; /* the inverse transpose, but for its scale */
    double handedness;      /* -1 if `world` mirrors */
    uint32_t first_vertex;
} vertex_source;

tex_status tex_gltf_count_triangles(const tex_gltf *gltf, const tex_json *primitive,
                                    size_t *count) {
    const tex_json *positions = tex_json_get(tex_json_get(primitive, "attributes"), "POSITION");
    const tex_json *indices = tex_json_get(primitive, "indices");
    tex_gltf_object *accessor = NULL;
    size_t mode = TRIANGLES;
    size_t corners = 0;
    TEX_TRY(tex_gltf_size(gltf, primitive, "mode", &mode));
    TEX_TRY(tex_gltf_find(gltf, TEX_GLTF_ACCESSOR, indices ? indices : positions, &accessor));
    if (positions && mode >= TRIANGLES && mode <= TRIANGLE_FAN)
        TEX_TRY(tex_gltf_size(gltf, accessor->json, "count", &corners));
    *count = mode == TRIANGLES || corners < 3 ? corners / 3 : corners - 2;
    return TEX_OK;
}

static tex_status open_attribute(tex_gltf *gltf, const tex_json *index, size_t width,
                                 const vertex_source *source, tex_gltf_accessor *accessor) {
    TEX_TRY(tex_gltf_open_accessor(gltf, index, width, accessor));
    if (index && accessor->count < source->positions.count)
        return TEX_GLTF_DAMAGED(gltf, index, "has %zu elements for %zu positions", accessor->count,
                                source->positions.count);
    return TEX_OK;
}

const tex_json *tex_gltf_uv_set(const tex_json *attributes, const tex_gltf_object *material,
                                size_t which) {
    const uint32_t set = material ? material->uv_sets[which] : TEX_NO_INDEX;
    if (which > 0 && set == TEX_NO_INDEX)
        return NULL;
    char key[32];
    tex_format_text(key, sizeof key, "TEXCOORD_%u", set);
    const tex_json *index = tex_json_get(attributes, key);
    return index ? index : tex_json_get(attributes, "TEXCOORD_0");
}

static const tex_mesh_texture *turned_map_of(const tex_gltf_object *material) {
    const tex_mesh_texture *map = material ? &material->material->textures[TEX_KIND_NORMAL] : NULL;
    if (!map || !map->image)
        return NULL;
    const float(*t)[3] = map->transform;
    const bool upright = t[0][0] > 0 && t[1][1] > 0 && t[0][1] == 0 && t[1][0] == 0;
    return upright && !map->second_uvs ? NULL : map;
}

static tex_status open_source(tex_gltf *gltf, const tex_json *json, const tex_gltf_object *material,
                              vertex_source *source) {
    const tex_json *attributes = tex_json_get(json, "attributes");
    const tex_json *positions = tex_json_get(attributes, "POSITION");
    /* Assimp's tangents are not MikkTSpace's. */
    const tex_json *tangents = gltf->converted ? NULL : tex_json_get(attributes, "TANGENT");
    const tex_json *colors =
        material && material->ignores_colors ? NULL : tex_json_get(attributes, "COLOR_0");
    TEX_TRY(tex_gltf_open_accessor(gltf, tex_json_get(json, "indices"), 1, &source->indices));
    TEX_TRY(tex_gltf_open_accessor(gltf, positions, 3, &source->positions));
    if (!source->positions.data && !source->positions.sparse_count)
        return TEX_GLTF_DAMAGED(gltf, positions, "has no data");
    TEX_TRY(
        tex_check_mesh_limit(source->positions.count, TEX_MAX_VERTICES, "vertices", gltf->error));
    TEX_TRY(open_attribute(gltf, tex_json_get(attributes, "NORMAL"), 3, source, &source->normals));
    for (size_t i = 0; i < 2; i++)
        TEX_TRY(open_attribute(gltf, tex_gltf_uv_set(attributes, material, i), 2, source,
                               &source->uvs[i]));
    source->turned_map = turned_map_of(material);
    TEX_TRY(open_attribute(gltf, colors, 0, source, &source->colors));
    return open_attribute(gltf, tangents, 4, source, &source->tangents);
}

static tex_status open_morphs(tex_gltf *gltf, const tex_json *json, const tex_json *weights,
                              vertex_source *source) {
    const tex_json *weight = tex_json_first(weights);
    TEX_JSON_EACH(target, tex_json_get(json, "targets")) {
        morph *next = &source->morphs[source->morph_count];
        if (source->morph_count == MOST_MORPHS || !tex_json_number(weight, &next->weight))
            break;
        weight = tex_json_next(weight);
        if (next->weight == 0)
            continue;
        TEX_TRY(
            open_attribute(gltf, tex_json_get(target, "POSITION"), 3, source, &next->positions));
        TEX_TRY(open_attribute(gltf, tex_json_get(target, "NORMAL"), 3, source, &next->normals));
        source->morph_count++;
    }
    return TEX_OK;
}

static void add_weighted(double sum[3], const tex_gltf_accessor *moves, size_t element,
                         double weight) {
    double move[3] = {0};
    tex_gltf_element(moves, element, move);
    for (size_t i = 0; i < 3; i++)
        sum[i] += weight * move[i];
}

static void add_extras(tex_mesh_builder *builder, const vertex_source *source, size_t element,
                       uint32_t index, const double uv[2]) {
    double second[2] = {0, 1};
    double color[4] = {1, 1, 1, 1};
    tex_gltf_element(&source->uvs[1], element, second);
    tex_gltf_element(&source->colors, element, color);
    second[1] = 1 - second[1];
    if (source->uvs[0].count == 0)
        tex_builder_lack_uvs(builder);
    if (source->uvs[1].count > 0)
        tex_builder_set(builder, TEX_EXTRA_SECOND_UV, index, second);
    if (source->colors.count > 0)
        tex_builder_set(builder, TEX_EXTRA_COLOR, index, color);
    if (!source->turned_map)
        return;
    const double *from = source->turned_map->second_uvs ? second : uv;
    double turned[2];
    for (size_t i = 0; i < 2; i++) {
        const float *row = source->turned_map->transform[i];
        turned[i] = (double)row[0] * from[0] + (double)row[1] * from[1];
    }
    tex_builder_set(builder, TEX_EXTRA_TANGENT_UV, index, turned);
}

static uint32_t add_vertex(tex_gltf_placer *placer, const vertex_source *source, uint32_t element) {
    if (placer->vertices_after[element] > source->first_vertex)
        return placer->vertices_after[element] - 1;
    double position[3] = {0};
    double normal[3] = {0};
    double uv[2] = {0, 1};
    double tangent[4] = {0};
    tex_gltf_element(&source->positions, element, position);
    tex_gltf_element(&source->normals, element, normal);
    tex_gltf_element(&source->uvs[0], element, uv);
    tex_gltf_element(&source->tangents, element, tangent);
    for (const morph *m = source->morphs; m < source->morphs + source->morph_count; m++) {
        add_weighted(position, &m->positions, element, m->weight);
        add_weighted(normal, &m->normals, element, m->weight);
    }
    const tex_vertex vertex = {tex_affine_place(&source->world, tex_vec3_at(position)),
                               tex_affine_turn(&source->for_normals, tex_vec3_at(normal)),
                               {uv[0], 1 - uv[1]},
                               tex_affine_turn(&source->world, tex_vec3_at(tangent)),
                               tangent[3] * source->handedness};
    const uint32_t index = tex_builder_add_vertex(placer->builder, &vertex);
    add_extras(placer->builder, source, element, index, vertex.uv);
    if (placer->elements)
        tex_buffer_append(placer->elements, &element, sizeof element);
    placer->vertices_after[element] = index + 1;
    return index;
}

static size_t corner_position(size_t mode, size_t triangle, size_t corner) {
    if (mode == TRIANGLES)
        return 3 * triangle + corner;
    if (mode == TRIANGLE_FAN)
        return corner == 2 ? 0 : triangle + 1 + corner;
    return triangle + (triangle % 2 && corner ? 3 - corner : corner);
}

static tex_status add_triangles(tex_gltf_placer *placer, const tex_json *json,
                                const vertex_source *source) {
    tex_gltf *gltf = placer->gltf;
    size_t mode = TRIANGLES;
    size_t count = 0;
    TEX_TRY(tex_gltf_size(gltf, json, "mode", &mode));
    TEX_TRY(tex_gltf_count_triangles(gltf, json, &count));
    const bool mirrored = source->handedness < 0;
    for (size_t triangle = 0; triangle < count; triangle++) {
        uint32_t corners[3];
        for (size_t corner = 0; corner < 3; corner++) {
            const size_t at = corner_position(mode, triangle, corner);
            double element = (double)at;
            tex_gltf_element(&source->indices, at, &element);
            if (element >= (double)source->positions.count)
                return TEX_GLTF_DAMAGED(gltf, json, "has the index %.0f, but %zu vertices", element,
                                        source->positions.count);
            corners[corner] = add_vertex(placer, source, (uint32_t)element);
        }
        tex_builder_add_triangle(placer->builder, corners[0], corners[1 + mirrored],
                                 corners[2 - mirrored]);
    }
    return TEX_OK;
}

tex_status tex_gltf_place(tex_gltf_placer *placer, const tex_json *primitive,
                          const tex_gltf_object *material, const tex_affine *world) {
    const tex_vec3 x = world->x;
    const tex_vec3 y = world->y;
    const tex_vec3 z = world->z;
    const double handedness = tex_vec3_dot(x, tex_vec3_cross(y, z)) < 0 ? -1 : 1;
    vertex_source source = {.world = *world,
                            .for_normals = {.x = tex_vec3_scale(tex_vec3_cross(y, z), handedness),
                                            .y = tex_vec3_scale(tex_vec3_cross(z, x), handedness),
                                            .z = tex_vec3_scale(tex_vec3_cross(x, y), handedness)},
                            .handedness = handedness,
                            .first_vertex = placer->builder->vertex_count};
    TEX_TRY(open_source(placer->gltf, primitive, material, &source));
    TEX_TRY(open_morphs(placer->gltf, primitive, placer->weights, &source));
    if (source.positions.count > placer->capacity) {
        free(placer->vertices_after);
        placer->capacity = source.positions.count;
        placer->vertices_after = calloc(placer->capacity, sizeof *placer->vertices_after);
    }
    if (!placer->vertices_after)
        return TEX_FAIL_MEMORY(placer->gltf->error);
    return add_triangles(placer, primitive, &source);
}

/* The tree of nodes, flattened into triangles. */
#include "mesh/gltf/gltf.h"

#include <stdlib.h>
#include <string.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP = 5, TRIANGLE_FAN = 6 };

/* Instances may add this many triangles to the one for each byte that a file could hold. */
enum { MOST_REPEATED_TRIANGLES = 2000000 };

/* Joints whose matrices differ by less than this share of their size stand as they were bound. */
#define SAME_POSE 1e-3

/* The images of the three axes, and of the origin. */
typedef struct affine {
    tex_vec3 x;
    tex_vec3 y;
    tex_vec3 z;
    tex_vec3 origin;
} affine;

static const affine identity = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
static const affine about_face = {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 0}};

typedef struct primitive {
    const tex_json *json;
    size_t mode;
    size_t triangle_count;
} primitive;

typedef struct instance {
    tex_gltf_object *node; /* NULL in a file of meshes alone */
    tex_gltf_object *mesh;
} instance;

typedef struct scene_walk {
    tex_gltf *gltf;
    affine base;
    affine *worlds;       /* of each node */
    tex_buffer pending;   /* tex_gltf_object *: nodes whose children are still to be seen */
    tex_buffer instances; /* instance */
    uint64_t triangle_count;
    /* For each element of the current accessors, its vertex in the builder plus 1. Entries from
     * earlier primitives are too small to be mistaken, so it is never cleared. */
    uint32_t *vertices_after;
    size_t vertex_capacity;
} scene_walk;

static tex_vec3 turn(const affine *m, tex_vec3 v) {
    return tex_vec3_add(tex_vec3_add(tex_vec3_scale(m->x, v.x), tex_vec3_scale(m->y, v.y)),
                        tex_vec3_scale(m->z, v.z));
}

static tex_vec3 place(const affine *m, tex_vec3 point) {
    return tex_vec3_add(turn(m, point), m->origin);
}

static affine compose(const affine *outer, const affine *inner) {
    return (affine){turn(outer, inner->x), turn(outer, inner->y), turn(outer, inner->z),
                    place(outer, inner->origin)};
}

static tex_vec3 vector_at(const double *xyz) {
    return (tex_vec3){xyz[0], xyz[1], xyz[2]};
}

static affine from_columns(const double m[16]) {
    return (affine){vector_at(m), vector_at(m + 4), vector_at(m + 8), vector_at(m + 12)};
}

static tex_vec3 rotate(const double quaternion[4], tex_vec3 v) {
    const tex_vec3 axis = vector_at(quaternion);
    const double norm = tex_vec3_dot(axis, axis) + quaternion[3] * quaternion[3];
    const tex_vec3 inner = tex_vec3_add(tex_vec3_cross(axis, v), tex_vec3_scale(v, quaternion[3]));
    return norm > 0 ? tex_vec3_add(v, tex_vec3_scale(tex_vec3_cross(axis, inner), 2 / norm)) : v;
}

static tex_status local_transform(const tex_gltf *gltf, const tex_json *node, affine *local) {
    double matrix[16] = {0};
    double translation[3] = {0, 0, 0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    TEX_TRY(tex_gltf_numbers(gltf, node, "matrix", matrix, 16));
    TEX_TRY(tex_gltf_numbers(gltf, node, "translation", translation, 3));
    TEX_TRY(tex_gltf_numbers(gltf, node, "rotation", rotation, 4));
    TEX_TRY(tex_gltf_numbers(gltf, node, "scale", scale, 3));
    *local = tex_json_get(node, "matrix")
                 ? from_columns(matrix)
                 : (affine){rotate(rotation, (tex_vec3){scale[0], 0, 0}),
                            rotate(rotation, (tex_vec3){0, scale[1], 0}),
                            rotate(rotation, (tex_vec3){0, 0, scale[2]}), vector_at(translation)};
    return TEX_OK;
}

static affine *world_of(const scene_walk *walk, const tex_gltf_object *node) {
    return &walk->worlds[node - walk->gltf->objects[TEX_GLTF_NODE]];
}

/* Reads only counts, so that a mesh past the limit is refused before any buffer is touched. */
static tex_status list_primitives(tex_gltf *gltf, tex_gltf_object *mesh) {
    TEX_JSON_EACH(json, tex_json_get(mesh->json, "primitives")) {
        const tex_json *positions = tex_json_get(tex_json_get(json, "attributes"), "POSITION");
        const tex_json *indices = tex_json_get(json, "indices");
        primitive found = {json, TRIANGLES, 0};
        tex_gltf_object *accessor = NULL;
        size_t count = 0;
        TEX_TRY(tex_gltf_size(gltf, json, "mode", &found.mode));
        TEX_TRY(tex_gltf_find(gltf, TEX_GLTF_ACCESSOR, indices ? indices : positions, &accessor));
        if (!positions || found.mode < TRIANGLES || found.mode > TRIANGLE_FAN)
            continue;
        TEX_TRY(tex_gltf_size(gltf, accessor->json, "count", &count));
        found.triangle_count = found.mode == TRIANGLES ? count / 3 : count - 2;
        if (count >= 3)
            tex_buffer_append(&mesh->data, &found, sizeof found);
    }
    mesh->read = true;
    return tex_buffer_status(&mesh->data, gltf->error);
}

static tex_status note_instance(scene_walk *walk, tex_gltf_object *node, tex_gltf_object *mesh) {
    if (!mesh->read)
        TEX_TRY(list_primitives(walk->gltf, mesh));
    const primitive *primitives = (const void *)mesh->data.data;
    for (size_t i = 0; i < mesh->data.size / sizeof *primitives; i++)
        walk->triangle_count += primitives[i].triangle_count;
    TEX_TRY(tex_check_mesh_limit(walk->triangle_count, TEX_MAX_TRIANGLES, "triangles",
                                 walk->gltf->error));
    const instance found = {node, mesh};
    tex_buffer_append(&walk->instances, &found, sizeof found);
    return tex_buffer_status(&walk->instances, walk->gltf->error);
}

static tex_status reach_node(scene_walk *walk, tex_gltf_object *node, const affine *parent) {
    tex_gltf *gltf = walk->gltf;
    tex_gltf_object *mesh = NULL;
    affine local;
    if (node->read)
        return TEX_GLTF_DAMAGED(gltf, node->json, "has two parents, or is its own ancestor");
    node->read = true;
    TEX_TRY(local_transform(gltf, node->json, &local));
    *world_of(walk, node) = compose(parent, &local);
    TEX_TRY(tex_gltf_find(gltf, TEX_GLTF_MESH, tex_json_get(node->json, "mesh"), &mesh));
    if (mesh)
        TEX_TRY(note_instance(walk, node, mesh));
    tex_buffer_append(&walk->pending, &node, sizeof(tex_gltf_object *));
    return tex_buffer_status(&walk->pending, gltf->error);
}

static tex_status reach_nodes(scene_walk *walk, const tex_json *indices, const affine *parent) {
    TEX_JSON_EACH(index, indices) {
        tex_gltf_object *node = NULL;
        TEX_TRY(tex_gltf_find(walk->gltf, TEX_GLTF_NODE, index, &node));
        TEX_TRY(reach_node(walk, node, parent));
    }
    return TEX_OK;
}

/* A file without a scene shows every node that has no parent, or failing that every mesh. */
static tex_status reach_loose_objects(scene_walk *walk) {
    tex_gltf *gltf = walk->gltf;
    tex_gltf_object *nodes = gltf->objects[TEX_GLTF_NODE];
    const size_t node_count = gltf->counts[TEX_GLTF_NODE];
    for (size_t i = 0; i < node_count; i++) {
        TEX_JSON_EACH(index, tex_json_get(nodes[i].json, "children")) {
            tex_gltf_object *child = NULL;
            TEX_TRY(tex_gltf_find(gltf, TEX_GLTF_NODE, index, &child));
            child->has_parent = true;
        }
    }
    for (size_t i = 0; i < node_count; i++) {
        if (!nodes[i].has_parent)
            TEX_TRY(reach_node(walk, &nodes[i], &walk->base));
    }
    for (size_t i = 0; node_count == 0 && i < gltf->counts[TEX_GLTF_MESH]; i++)
        TEX_TRY(note_instance(walk, NULL, &gltf->objects[TEX_GLTF_MESH][i]));
    return TEX_OK;
}

/* Breadth first, so that a deep tree needs no deep stack. */
static tex_status find_instances(scene_walk *walk) {
    tex_gltf *gltf = walk->gltf;
    tex_gltf_object *scene = gltf->objects[TEX_GLTF_SCENE];
    if (tex_json_get(gltf->root, "scene"))
        TEX_TRY(tex_gltf_require(gltf, TEX_GLTF_SCENE, gltf->root, "scene", &scene));
    TEX_TRY(scene->json ? reach_nodes(walk, tex_json_get(scene->json, "nodes"), &walk->base)
                        : reach_loose_objects(walk));
    for (size_t i = 0; i < walk->pending.size / sizeof(tex_gltf_object *); i++) {
        const tex_gltf_object *node = ((tex_gltf_object **)(void *)walk->pending.data)[i];
        TEX_TRY(reach_nodes(walk, tex_json_get(node->json, "children"), world_of(walk, node)));
    }
    return TEX_OK;
}

/* Every instance is copied, so this keeps memory in step with the size of the files. */
static tex_status check_repeats(const scene_walk *walk) {
    tex_gltf *gltf = walk->gltf;
    for (size_t i = 0; walk->triangle_count > MOST_REPEATED_TRIANGLES + gltf->input_size; i++) {
        if (i == gltf->counts[TEX_GLTF_BUFFER])
            return TEX_FAIL(gltf->error, TEX_ERROR_LIMIT,
                            "repeats its meshes past the limit of %d million triangles more than "
                            "it has bytes; export a part of it",
                            MOST_REPEATED_TRIANGLES / 1000000);
        if (tex_json_get(gltf->objects[TEX_GLTF_BUFFER][i].json, "uri"))
            TEX_TRY(tex_gltf_buffer(gltf, &gltf->objects[TEX_GLTF_BUFFER][i]));
    }
    return TEX_OK;
}

static double squared_difference(const affine *a, const affine *b) {
    const tex_vec3 columns[] = {tex_vec3_sub(a->x, b->x), tex_vec3_sub(a->y, b->y),
                                tex_vec3_sub(a->z, b->z), tex_vec3_sub(a->origin, b->origin)};
    double sum = 0;
    for (size_t i = 0; i < TEX_COUNT_OF(columns); i++)
        sum += tex_vec3_dot(columns[i], columns[i]);
    return sum;
}

static bool nearly_equal(const affine *a, const affine *b) {
    const affine nothing = {0};
    return squared_difference(a, b) <= SAME_POSE * SAME_POSE * squared_difference(a, &nothing);
}

/* While a skeleton stands in its bind pose, every joint moves the skin by one matrix, and that
 * places the skin. A posed skeleton says nothing of where it was bound, and gives none. */
static tex_status find_bind_matrix(scene_walk *walk, tex_gltf_object *skin) {
    tex_gltf *gltf = walk->gltf;
    tex_gltf_accessor inverses;
    affine common = identity;
    size_t count = 0;
    skin->read = true;
    TEX_TRY(tex_gltf_open_accessor(gltf, tex_json_get(skin->json, "inverseBindMatrices"), 16,
                                   &inverses));
    TEX_JSON_EACH(index, tex_json_get(skin->json, "joints")) {
        tex_gltf_object *joint = NULL;
        double columns[16] = {[0] = 1, [5] = 1, [10] = 1};
        TEX_TRY(tex_gltf_find(gltf, TEX_GLTF_NODE, index, &joint));
        if (count < inverses.count)
            tex_gltf_element(&inverses, count, columns);
        const affine inverse = from_columns(columns);
        const affine moved = compose(world_of(walk, joint), &inverse);
        if (count++ == 0)
            common = moved;
        if (!joint->read || !nearly_equal(&common, &moved))
            return TEX_OK;
    }
    if (count > 1 || (count == 1 && nearly_equal(&common, &walk->base)))
        tex_buffer_append(&skin->data, &common, sizeof common);
    return tex_buffer_status(&skin->data, gltf->error);
}

static tex_status find_placement(scene_walk *walk, const tex_gltf_object *node, affine *world) {
    tex_gltf_object *skin = NULL;
    *world = node ? *world_of(walk, node) : walk->base;
    if (node)
        TEX_TRY(tex_gltf_find(walk->gltf, TEX_GLTF_SKIN, tex_json_get(node->json, "skin"), &skin));
    if (skin && !skin->read)
        TEX_TRY(find_bind_matrix(walk, skin));
    if (skin && skin->data.size)
        memcpy(world, skin->data.data, sizeof *world);
    return TEX_OK;
}

/* A primitive's accessors, and where it stands. */
typedef struct vertex_source {
    tex_gltf_accessor indices;
    tex_gltf_accessor positions;
    tex_gltf_accessor normals;
    tex_gltf_accessor uvs;
    tex_gltf_accessor tangents;
    affine world;
    affine for_normals; /* the inverse transpose, but for its scale */
    double handedness;  /* -1 if `world` mirrors */
    uint32_t first_vertex;
} vertex_source;

static tex_status open_attribute(tex_gltf *gltf, const tex_json *index, size_t width,
                                 const vertex_source *source, tex_gltf_accessor *accessor) {
    TEX_TRY(tex_gltf_open_accessor(gltf, index, width, accessor));
    if (index && accessor->count < source->positions.count)
        return TEX_GLTF_DAMAGED(gltf, index, "has %zu elements for %zu positions", accessor->count,
                                source->positions.count);
    return TEX_OK;
}

static tex_status open_source(tex_gltf *gltf, const tex_json *json, uint32_t uv_set,
                              vertex_source *source) {
    const tex_json *attributes = tex_json_get(json, "attributes");
    const tex_json *positions = tex_json_get(attributes, "POSITION");
    char uv_key[32];
    tex_format_text(uv_key, sizeof uv_key, "TEXCOORD_%u", uv_set);
    const tex_json *uvs = tex_json_get(attributes, uv_key);
    /* Assimp's tangents are not MikkTSpace's. */
    const tex_json *tangents =
        gltf->builder->format == TEX_MESH_ASSIMP ? NULL : tex_json_get(attributes, "TANGENT");
    TEX_TRY(tex_gltf_open_accessor(gltf, tex_json_get(json, "indices"), 1, &source->indices));
    TEX_TRY(tex_gltf_open_accessor(gltf, positions, 3, &source->positions));
    if (!source->positions.data && !source->positions.sparse_count)
        return TEX_GLTF_DAMAGED(gltf, positions, "has no data");
    TEX_TRY(
        tex_check_mesh_limit(source->positions.count, TEX_MAX_VERTICES, "vertices", gltf->error));
    TEX_TRY(open_attribute(gltf, tex_json_get(attributes, "NORMAL"), 3, source, &source->normals));
    TEX_TRY(open_attribute(gltf, uvs ? uvs : tex_json_get(attributes, "TEXCOORD_0"), 2, source,
                           &source->uvs));
    return open_attribute(gltf, tangents, 4, source, &source->tangents);
}

static uint32_t add_vertex(scene_walk *walk, const vertex_source *source, size_t element) {
    tex_mesh_builder *builder = walk->gltf->builder;
    if (walk->vertices_after[element] > source->first_vertex)
        return walk->vertices_after[element] - 1;
    double position[3] = {0};
    double normal[3] = {0};
    double uv[2] = {0};
    double tangent[4] = {0};
    tex_gltf_element(&source->positions, element, position);
    tex_gltf_element(&source->normals, element, normal);
    tex_gltf_element(&source->uvs, element, uv);
    tex_gltf_element(&source->tangents, element, tangent);
    const tex_vertex vertex = {place(&source->world, vector_at(position)),
                               turn(&source->for_normals, vector_at(normal)),
                               {uv[0], 1 - uv[1]},
                               turn(&source->world, vector_at(tangent)),
                               tangent[3] * source->handedness};
    builder->vertices_without_uvs += source->uvs.count == 0;
    const uint32_t index = tex_builder_add_vertex(builder, &vertex);
    walk->vertices_after[element] = index + 1;
    return index;
}

static size_t corner_position(size_t mode, size_t triangle, size_t corner) {
    if (mode == TRIANGLES)
        return 3 * triangle + corner;
    if (mode == TRIANGLE_FAN)
        return corner == 2 ? 0 : triangle + 1 + corner;
    return triangle + (triangle % 2 && corner ? 3 - corner : corner);
}

static tex_status add_triangles(scene_walk *walk, const primitive *part,
                                const vertex_source *source) {
    tex_gltf *gltf = walk->gltf;
    if (source->positions.count > walk->vertex_capacity) {
        free(walk->vertices_after);
        walk->vertex_capacity = source->positions.count;
        walk->vertices_after = calloc(walk->vertex_capacity, sizeof *walk->vertices_after);
    }
    if (!walk->vertices_after)
        return TEX_FAIL_MEMORY(gltf->error);
    const bool mirrored = source->handedness < 0;
    for (size_t triangle = 0; triangle < part->triangle_count; triangle++) {
        uint32_t corners[3];
        for (size_t corner = 0; corner < 3; corner++) {
            const size_t at = corner_position(part->mode, triangle, corner);
            double element = (double)at;
            tex_gltf_element(&source->indices, at, &element);
            if (element >= (double)source->positions.count)
                return TEX_GLTF_DAMAGED(gltf, part->json, "has the index %.0f, but %zu vertices",
                                        element, source->positions.count);
            corners[corner] = add_vertex(walk, source, (size_t)element);
        }
        tex_builder_add_triangle(gltf->builder, corners[0], corners[1 + mirrored],
                                 corners[2 - mirrored]);
    }
    return TEX_OK;
}

static tex_status add_instance(scene_walk *walk, instance shown) {
    tex_gltf *gltf = walk->gltf;
    vertex_source source;
    TEX_TRY(find_placement(walk, shown.node, &source.world));
    const affine *m = &source.world;
    source.handedness = tex_vec3_dot(m->x, tex_vec3_cross(m->y, m->z)) < 0 ? -1 : 1;
    source.for_normals =
        (affine){.x = tex_vec3_scale(tex_vec3_cross(m->y, m->z), source.handedness),
                 .y = tex_vec3_scale(tex_vec3_cross(m->z, m->x), source.handedness),
                 .z = tex_vec3_scale(tex_vec3_cross(m->x, m->y), source.handedness)};
    const char *name = shown.node ? tex_gltf_name(shown.node->json) : "";
    if (!name[0])
        name = tex_gltf_name(shown.mesh->json);
    name = tex_builder_keep_name(gltf->builder, name, SIZE_MAX);

    const primitive *primitives = (const void *)shown.mesh->data.data;
    for (size_t i = 0; i < shown.mesh->data.size / sizeof *primitives; i++) {
        const tex_json *json = primitives[i].json;
        tex_gltf_object *material = NULL;
        TEX_TRY(tex_gltf_find(gltf, TEX_GLTF_MATERIAL, tex_json_get(json, "material"), &material));
        if (material)
            TEX_TRY(tex_gltf_material(gltf, material));
        TEX_TRY(open_source(gltf, json, material ? material->uv_set : 0, &source));
        source.first_vertex = gltf->builder->vertex_count;
        tex_builder_begin_part(gltf->builder, name, material ? material->material : NULL);
        TEX_TRY(add_triangles(walk, &primitives[i], &source));
    }
    return TEX_OK;
}

tex_status tex_gltf_scene(tex_gltf *gltf) {
    /* Before version 1, a VRM avatar faced away from the eye. */
    scene_walk walk = {.gltf = gltf,
                       .base = tex_gltf_extension(gltf->root, "VRM") ? about_face : identity,
                       .worlds = calloc(gltf->counts[TEX_GLTF_NODE] + 1, sizeof(affine))};
    tex_status status = walk.worlds ? find_instances(&walk) : TEX_FAIL_MEMORY(gltf->error);
    if (status == TEX_OK)
        status = check_repeats(&walk);
    const instance *instances = (const void *)walk.instances.data;
    for (size_t i = 0; status == TEX_OK && i < walk.instances.size / sizeof *instances; i++)
        status = add_instance(&walk, instances[i]);
    free(walk.worlds);
    free(walk.vertices_after);
    tex_buffer_free(&walk.pending);
    tex_buffer_free(&walk.instances);
    return status;
}

/* The tree of nodes, flattened into triangles. */
#include "mesh/gltf/gltf.h"

#include <stdlib.h>
#include <string.h>

/* Instances may add this many triangles to the one for each byte that a file could hold. */
enum { MOST_REPEATED_TRIANGLES = 2000000 };

/* Joints whose matrices differ by less than this share of their size stand as they were bound. */
#define SAME_POSE 1e-3

/* Of the names of a node's ancestors, the nearest that fit in this are kept. */
enum { LONGEST_LINEAGE = 512 };

static const tex_affine about_face = {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 0}};

typedef struct primitive {
    const tex_json *json;
    size_t triangle_count;
} primitive;

typedef struct instance {
    tex_gltf_object *node; /* NULL in a file of meshes alone */
    tex_gltf_object *mesh;
} instance;

typedef struct scene_walk {
    tex_gltf *gltf;
    tex_affine base;
    tex_affine *worlds;   /* of each node */
    tex_buffer pending;   /* tex_gltf_object *: nodes whose children are still to be seen */
    tex_buffer instances; /* instance */
    uint64_t triangle_count;
    tex_gltf_placer placer;
} scene_walk;

static tex_vec3 rotate(const double quaternion[4], tex_vec3 v) {
    const tex_vec3 axis = tex_vec3_at(quaternion);
    const double norm = tex_vec3_dot(axis, axis) + quaternion[3] * quaternion[3];
    const tex_vec3 inner = tex_vec3_add(tex_vec3_cross(axis, v), tex_vec3_scale(v, quaternion[3]));
    return norm > 0 ? tex_vec3_add(v, tex_vec3_scale(tex_vec3_cross(axis, inner), 2 / norm)) : v;
}

static tex_status local_transform(const tex_gltf *gltf, const tex_json *node, tex_affine *local) {
    double matrix[16] = {0};
    double translation[3] = {0, 0, 0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    TEX_TRY(tex_gltf_numbers(gltf, node, "matrix", matrix, 16));
    TEX_TRY(tex_gltf_numbers(gltf, node, "translation", translation, 3));
    TEX_TRY(tex_gltf_numbers(gltf, node, "rotation", rotation, 4));
    TEX_TRY(tex_gltf_numbers(gltf, node, "scale", scale, 3));
    *local =
        tex_json_get(node, "matrix")
            ? tex_affine_of_columns(matrix)
            : (tex_affine){rotate(rotation, (tex_vec3){scale[0], 0, 0}),
                           rotate(rotation, (tex_vec3){0, scale[1], 0}),
                           rotate(rotation, (tex_vec3){0, 0, scale[2]}), tex_vec3_at(translation)};
    return TEX_OK;
}

static tex_affine *world_of(const scene_walk *walk, const tex_gltf_object *node) {
    return &walk->worlds[node - walk->gltf->objects[TEX_GLTF_NODE]];
}

/* Reads only counts, so that a mesh past the limit is refused before any buffer is touched. */
static tex_status list_primitives(tex_gltf *gltf, tex_gltf_object *mesh) {
    TEX_JSON_EACH(json, tex_json_get(mesh->json, "primitives")) {
        primitive found = {json, 0};
        TEX_TRY(tex_gltf_count_triangles(gltf, json, &found.triangle_count));
        if (found.triangle_count > 0)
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

static tex_status reach_node(scene_walk *walk, tex_gltf_object *node, tex_gltf_object *parent) {
    tex_gltf *gltf = walk->gltf;
    tex_gltf_object *mesh = NULL;
    tex_affine local;
    if (node->read)
        return TEX_GLTF_DAMAGED(gltf, node->json, "has two parents, or is its own ancestor");
    node->read = true;
    TEX_TRY(local_transform(gltf, node->json, &local));
    /* Only some releases of Assimp put an FBX file's axes and unit on the root. */
    if (gltf->fbx && node == gltf->objects[TEX_GLTF_NODE])
        local = tex_affine_of_columns(gltf->fbx->root);
    node->parent = parent;
    *world_of(walk, node) =
        tex_affine_compose(parent ? world_of(walk, parent) : &walk->base, &local);
    TEX_TRY(tex_gltf_find(gltf, TEX_GLTF_MESH, tex_json_get(node->json, "mesh"), &mesh));
    if (mesh)
        TEX_TRY(note_instance(walk, node, mesh));
    tex_buffer_append(&walk->pending, &node, sizeof(tex_gltf_object *));
    return tex_buffer_status(&walk->pending, gltf->error);
}

static tex_status reach_nodes(scene_walk *walk, const tex_json *indices, tex_gltf_object *parent) {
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
            child->parent = &nodes[i];
        }
    }
    for (size_t i = 0; i < node_count; i++) {
        if (!nodes[i].parent)
            TEX_TRY(reach_node(walk, &nodes[i], NULL));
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
    TEX_TRY(scene->json ? reach_nodes(walk, tex_json_get(scene->json, "nodes"), NULL)
                        : reach_loose_objects(walk));
    for (size_t i = 0; i < walk->pending.size / sizeof(tex_gltf_object *); i++) {
        tex_gltf_object *node = ((tex_gltf_object **)(void *)walk->pending.data)[i];
        TEX_TRY(reach_nodes(walk, tex_json_get(node->json, "children"), node));
    }
    return TEX_OK;
}

/* Every instance is copied, so this keeps memory in step with the size of the files. */
tex_status tex_gltf_check_triangles(tex_gltf *gltf, uint64_t count) {
    TEX_TRY(tex_check_mesh_limit(count, TEX_MAX_TRIANGLES, "triangles", gltf->error));
    for (size_t i = 0; count > MOST_REPEATED_TRIANGLES + gltf->input_size; i++) {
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

static double squared_difference(const tex_affine *a, const tex_affine *b) {
    const tex_vec3 columns[] = {tex_vec3_sub(a->x, b->x), tex_vec3_sub(a->y, b->y),
                                tex_vec3_sub(a->z, b->z), tex_vec3_sub(a->origin, b->origin)};
    double sum = 0;
    for (size_t i = 0; i < TEX_COUNT_OF(columns); i++)
        sum += tex_vec3_dot(columns[i], columns[i]);
    return sum;
}

static bool nearly_equal(const tex_affine *a, const tex_affine *b) {
    const tex_affine nothing = {0};
    return squared_difference(a, b) <= SAME_POSE * SAME_POSE * squared_difference(a, &nothing);
}

/* While a skeleton stands in its bind pose, every joint moves the skin by one matrix, and that
 * places the skin. A posed skeleton says nothing of where it was bound, and gives none. */
static tex_status find_bind_matrix(scene_walk *walk, tex_gltf_object *skin) {
    tex_gltf *gltf = walk->gltf;
    tex_gltf_accessor inverses;
    tex_affine common = TEX_IDENTITY;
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
        const tex_affine inverse = tex_affine_of_columns(columns);
        const tex_affine moved = tex_affine_compose(world_of(walk, joint), &inverse);
        if (count++ == 0)
            common = moved;
        if (!joint->read || !nearly_equal(&common, &moved))
            return TEX_OK;
    }
    if (count > 1 || (count == 1 && nearly_equal(&common, &walk->base)))
        tex_buffer_append(&skin->data, &common, sizeof common);
    return tex_buffer_status(&skin->data, gltf->error);
}

static tex_status find_placement(scene_walk *walk, const tex_gltf_object *node, tex_affine *world) {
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

static const char *lineage_of(tex_gltf *gltf, tex_gltf_object *node) {
    if (!node || node->lineage)
        return node ? node->lineage : NULL;
    char text[LONGEST_LINEAGE];
    size_t size = 0;
    for (const tex_gltf_object *above = node; above; above = above->parent) {
        const char *name = tex_gltf_name(above->json);
        const size_t length = tex_strnlen(name, sizeof text);
        if (size + length >= sizeof text)
            break;
        memcpy(text + size, name, length + 1);
        tex_make_printable(text + size);
        size += strlen(text + size);
        text[size++] = '\n';
    }
    return node->lineage = tex_builder_keep(gltf->builder, text, size);
}

static tex_status add_instance(scene_walk *walk, instance shown) {
    tex_gltf *gltf = walk->gltf;
    tex_affine world;
    TEX_TRY(find_placement(walk, shown.node, &world));
    const char *name = shown.node ? tex_gltf_name(shown.node->json) : "";
    tex_mesh_part part = {
        .name = tex_builder_keep_name(gltf->builder,
                                      name[0] ? name : tex_gltf_name(shown.mesh->json), SIZE_MAX),
        .ancestors = lineage_of(gltf, shown.node ? shown.node->parent : NULL)};
    const tex_json *weights = tex_json_get(shown.node ? shown.node->json : NULL, "weights");
    walk->placer.weights = weights ? weights : tex_json_get(shown.mesh->json, "weights");
    const primitive *primitives = (const void *)shown.mesh->data.data;
    for (size_t i = 0; i < shown.mesh->data.size / sizeof *primitives; i++) {
        const tex_json *json = primitives[i].json;
        tex_gltf_object *material = NULL;
        TEX_TRY(tex_gltf_find(gltf, TEX_GLTF_MATERIAL, tex_json_get(json, "material"), &material));
        if (material)
            TEX_TRY(tex_gltf_material(gltf, material));
        part.material = material ? material->material : NULL;
        tex_builder_begin_part(gltf->builder, part);
        TEX_TRY(tex_gltf_place(&walk->placer, json, part.material ? material : NULL, &world));
    }
    return TEX_OK;
}

tex_status tex_gltf_scene(tex_gltf *gltf) {
    scene_walk walk = {.gltf = gltf,
                       .placer = {gltf, gltf->builder, .elements = NULL},
                       .base = tex_gltf_faces_away(gltf) ? about_face : TEX_IDENTITY,
                       .worlds = calloc(gltf->counts[TEX_GLTF_NODE] + 1, sizeof(tex_affine))};
    tex_status status = walk.worlds ? find_instances(&walk) : TEX_FAIL_MEMORY(gltf->error);
    if (status == TEX_OK)
        status = tex_gltf_check_triangles(gltf, walk.triangle_count);
    const instance *instances = (const void *)walk.instances.data;
    for (size_t i = 0; status == TEX_OK && i < walk.instances.size / sizeof *instances; i++)
        status = add_instance(&walk, instances[i]);
    free(walk.worlds);
    free(walk.placer.vertices_after);
    tex_buffer_free(&walk.pending);
    tex_buffer_free(&walk.instances);
    return status;
}

/* A glTF file's own scene. Its accessors are copied as they are, and a primitive gains only what
 * its new material needs: normals, tangents, and smooth normals. */
#include "engine/gltf/writer.h"
#include "mesh/normals.h"

#include <stdlib.h>
#include <string.h>

/* All the primitives of one mesh, in its own space, so that normals are smooth across them. */
typedef struct mesh_copy {
    tex_model_writer *writer;
    tex_gltf *gltf;
    tex_mesh_builder builder;
    tex_buffer elements; /* uint32_t: each vertex's place in its accessors, before any was split */
    tex_buffer corners;  /* uint32_t: the builder's indices, before any vertex was split */
    float *smooth;
    uint32_t *row_after; /* of a split vertex in its primitive, plus 1 */
    size_t next_corner;
} mesh_copy;

typedef struct primitive_copy {
    const tex_json *json;
    const tex_json *attributes;
    const tex_gltf_object *own; /* its material, if that was read */
    const tex_model_material *material;
    size_t corner_count;
    bool gains_tangents;
    bool gains_uvs;
    /* Its rows are its accessors' elements, and then copies of those that need a second tangent. */
    size_t element_count;
    tex_buffer rows;    /* uint32_t: the builder's vertex for each */
    tex_buffer repeats; /* uint32_t: the element of each copy */
    tex_vertex_rows vertices;
} primitive_copy;

static tex_status study(const mesh_copy *mesh, const tex_json *json, primitive_copy *part) {
    const tex_model_file *model = mesh->writer->model;
    tex_gltf_object *own = NULL;
    size_t triangles = 0;
    TEX_TRY(tex_gltf_find(mesh->gltf, TEX_GLTF_MATERIAL, tex_json_get(json, "material"), &own));
    TEX_TRY(tex_gltf_count_triangles(mesh->gltf, json, &triangles));
    *part = (primitive_copy){
        json, tex_json_get(json, "attributes"), own && own->material ? own : NULL,
        tex_replacement_of(model, own ? own->material : NULL), .corner_count = 3 * triangles};
    const bool has_tangents = !mesh->gltf->converted && tex_json_get(part->attributes, "TANGENT") &&
                              tex_json_get(part->attributes, "NORMAL");
    const tex_engine_material *material = part->material ? part->material->material : NULL;
    bool textured = model->smooth_normals;
    for (size_t i = 0; material && i < TEX_TEXTURE_COUNT; i++)
        textured |= material->textures[i] != NULL;
    part->gains_tangents =
        triangles &&
        (model->smooth_normals || (!has_tangents && tex_needs_tangents(model, part->material)));
    part->gains_uvs = triangles && textured && !tex_gltf_uv_set(part->attributes, part->own, 0);
    return TEX_OK;
}

static bool gains_normals(const primitive_copy *part) {
    return part->corner_count && !tex_json_get(part->attributes, "NORMAL");
}

static tex_status place_all(mesh_copy *mesh, const tex_json *primitives) {
    tex_gltf_placer placer = {mesh->gltf, &mesh->builder, .elements = &mesh->elements};
    tex_status status = TEX_OK;
    TEX_JSON_EACH(json, primitives) {
        primitive_copy part;
        if (status == TEX_OK)
            status = study(mesh, json, &part);
        if (status == TEX_OK && part.corner_count)
            status = tex_gltf_place(&placer, json, part.own, &TEX_IDENTITY);
    }
    free(placer.vertices_after);
    return status;
}

/* Leaves the builder empty if no primitive gains anything. */
static tex_status complete(mesh_copy *mesh, const tex_json *primitives) {
    tex_mesh_builder *builder = &mesh->builder;
    tex_error *error = mesh->writer->error;
    bool tangents = false;
    bool others = false;
    uint64_t corners = 0;
    TEX_JSON_EACH(json, primitives) {
        primitive_copy part;
        TEX_TRY(study(mesh, json, &part));
        tangents |= part.gains_tangents;
        others |= part.gains_uvs || gains_normals(&part);
        corners += part.corner_count;
    }
    if (!tangents && !others)
        return TEX_OK;
    TEX_TRY(tex_gltf_check_triangles(mesh->gltf, corners / 3));
    TEX_TRY(place_all(mesh, primitives));
    tex_buffer_append(&mesh->corners, builder->indices.data, builder->indices.size);
    if (builder->failed || mesh->corners.failed || mesh->elements.failed)
        return TEX_FAIL_MEMORY(error);
    const uint32_t *indices = (const void *)builder->indices.data;
    const uint32_t count = tex_builder_triangle_count(builder);
    TEX_TRY(tex_smooth_normals(builder->normals, builder->positions, builder->vertex_count, indices,
                               count, error));
    TEX_TRY(tangents ? tex_make_tangents(builder, error) : TEX_OK);
    const bool smooth = mesh->writer->model->smooth_normals;
    mesh->row_after = calloc(builder->vertex_count, sizeof *mesh->row_after);
    mesh->smooth = smooth ? calloc(builder->vertex_count, sizeof(float[3])) : NULL;
    if (!mesh->row_after || (smooth && !mesh->smooth))
        return TEX_FAIL_MEMORY(error);
    return smooth ? tex_smooth_normals(mesh->smooth, builder->positions, builder->vertex_count,
                                       indices, count, error)
                  : TEX_OK;
}

/* Turns the primitive's share of `corners` into indices of its rows. */
static tex_status lay_out_rows(mesh_copy *mesh, primitive_copy *part, uint32_t *corners) {
    const uint32_t *split =
        (const uint32_t *)(const void *)mesh->builder.indices.data + mesh->next_corner;
    const uint32_t *elements = (const void *)mesh->elements.data;
    tex_gltf_accessor positions;
    TEX_TRY(tex_gltf_open_accessor(mesh->gltf, tex_json_get(part->attributes, "POSITION"), 3,
                                   &positions));
    part->element_count = positions.count;
    TEX_TRY(tex_check_mesh_limit(mesh->writer->glb.binary.size + positions.count * sizeof(float[4]),
                                 TEX_MAX_MESH_BYTES, "bytes", mesh->writer->error));
    for (size_t i = 0; i < positions.count; i++) /* any will do for one that no triangle has */
        tex_buffer_append(&part->rows, split, sizeof *split);
    for (size_t i = 0; i < part->corner_count && !part->rows.failed; i++) {
        const uint32_t vertex = split[i];
        const bool is_copy = vertex != corners[i] && part->gains_tangents;
        const uint32_t element = elements[corners[i]];
        if (!is_copy) {
            memcpy(part->rows.data + element * sizeof vertex, &vertex, sizeof vertex);
        } else if (!mesh->row_after[vertex]) {
            tex_buffer_append(&part->rows, &vertex, sizeof vertex);
            tex_buffer_append(&part->repeats, &element, sizeof element);
            mesh->row_after[vertex] = (uint32_t)(part->rows.size / sizeof vertex);
        }
        corners[i] = is_copy ? mesh->row_after[vertex] - 1 : element;
    }
    mesh->next_corner += part->corner_count;
    part->vertices =
        (tex_vertex_rows){mesh->builder.normals, mesh->builder.tangents, mesh->smooth,
                          (const void *)part->rows.data, part->rows.size / sizeof *split};
    return part->rows.failed || part->repeats.failed ? TEX_FAIL_MEMORY(mesh->writer->error)
                                                     : TEX_OK;
}

/* The accessor that `index` refers to, or a copy of it with the repeated elements. */
static tex_status extend(mesh_copy *mesh, const primitive_copy *part, const tex_json *index,
                         size_t *result) {
    tex_glb *glb = &mesh->writer->glb;
    tex_gltf_object *object = NULL;
    TEX_TRY(tex_gltf_find(mesh->gltf, TEX_GLTF_ACCESSOR, index, &object));
    *result = (size_t)(object - mesh->gltf->objects[TEX_GLTF_ACCESSOR]);
    if (part->repeats.size == 0)
        return TEX_OK;
    tex_gltf_accessor source;
    TEX_TRY(tex_gltf_open_accessor(mesh->gltf, index, 0, &source));
    if (source.count < part->element_count)
        return TEX_GLTF_DAMAGED(mesh->gltf, index, "has too few elements");
    const size_t size = source.width * tex_gltf_component_size(source.type);
    const uint32_t *repeats = (const void *)part->repeats.data;
    TEX_TRY(
        tex_check_mesh_limit(glb->binary.size, TEX_MAX_MESH_BYTES, "bytes", mesh->writer->error));
    for (size_t row = 0; row < part->vertices.count; row++) {
        const uint8_t *stored = tex_gltf_stored_element(
            &source, row < part->element_count ? row : repeats[row - part->element_count]);
        uint8_t padded[sizeof(float[4])] = {0};
        if (stored)
            memcpy(padded, stored, size);
        tex_buffer_append(&glb->binary, padded, (size + 3) / 4 * 4);
    }
    tex_buffer bounds = {0};
    tex_status status = tex_glb_copy(glb, &bounds, tex_json_get(object->json, "min"));
    if (status == TEX_OK)
        status = tex_glb_copy(glb, &bounds, tex_json_get(object->json, "max"));
    source.count = part->vertices.count;
    *result = tex_glb_end_accessor(glb, &source, TEX_GLTF_VERTICES, bounds.data);
    glb->accessors.failed |= bounds.failed;
    tex_buffer_free(&bounds);
    return status;
}

static tex_status print_attribute(mesh_copy *mesh, const primitive_copy *part,
                                  const tex_json *attribute) {
    tex_buffer *json = &mesh->writer->glb.json;
    size_t accessor = 0;
    if (!tex_json_key(attribute))
        return TEX_GLTF_DAMAGED(mesh->gltf, attribute, "has no name");
    TEX_TRY(extend(mesh, part, attribute, &accessor));
    tex_glb_print(json, "%s", "");
    tex_json_quote(json, tex_json_key(attribute));
    tex_buffer_print(json, ":%zu", accessor);
    return TEX_OK;
}

/* The sets that the material reads come first. */
static tex_status print_uvs(mesh_copy *mesh, const primitive_copy *part, bool smooth) {
    tex_glb *glb = &mesh->writer->glb;
    const tex_json *first = tex_gltf_uv_set(part->attributes, part->own, 0);
    const tex_json *second = tex_gltf_uv_set(part->attributes, part->own, 1);
    const tex_json *other = tex_json_get(part->attributes, "TEXCOORD_1");
    if (!second)
        second = other == first ? tex_json_get(part->attributes, "TEXCOORD_0") : other;
    size_t accessor = 0;
    if (first)
        TEX_TRY(extend(mesh, part, first, &accessor));
    else if (part->gains_uvs)
        accessor = tex_write_uvs(glb, &part->vertices, mesh->builder.uvs, 1);
    else
        return TEX_OK;
    tex_glb_print(&glb->json, "\"TEXCOORD_0\":%zu", accessor);
    if (second)
        TEX_TRY(extend(mesh, part, second, &accessor));
    if (second || smooth)
        tex_glb_print(&glb->json, "\"TEXCOORD_1\":%zu", accessor);
    if (smooth)
        tex_glb_print(&glb->json, "\"TEXCOORD_2\":%zu",
                      tex_write_smooth_normals(glb, &part->vertices));
    return TEX_OK;
}

static tex_status print_attributes(mesh_copy *mesh, const primitive_copy *part) {
    tex_glb *glb = &mesh->writer->glb;
    const bool smooth = mesh->smooth && part->corner_count;
    const bool drops_tangents =
        part->gains_tangents || mesh->gltf->converted || gains_normals(part);
    const bool drops_colors =
        part->own && part->own->ignores_colors && !mesh->writer->model->names_only;
    tex_glb_print(&glb->json, "\"attributes\":{");
    TEX_JSON_EACH(attribute, part->attributes) {
        const char *key = tex_json_key(attribute) ? tex_json_key(attribute) : "";
        if (strcmp(key, "TEXCOORD_0") != 0 && strcmp(key, "TEXCOORD_1") != 0 &&
            !(smooth && strcmp(key, "TEXCOORD_2") == 0) &&
            !(drops_tangents && strcmp(key, "TANGENT") == 0) &&
            !(drops_colors && tex_scan_word(&key, "COLOR_")))
            TEX_TRY(print_attribute(mesh, part, attribute));
    }
    if (gains_normals(part))
        tex_glb_print(&glb->json, "\"NORMAL\":%zu",
                      tex_write_floats(glb, &part->vertices, mesh->builder.normals, 3));
    if (part->gains_tangents)
        tex_glb_print(&glb->json, "\"TANGENT\":%zu", tex_write_tangents(glb, &part->vertices));
    TEX_TRY(print_uvs(mesh, part, smooth));
    tex_buffer_add(&glb->json, "}");
    return TEX_OK;
}

static tex_status print_targets(mesh_copy *mesh, const primitive_copy *part) {
    tex_buffer *json = &mesh->writer->glb.json;
    const tex_json *targets = tex_json_get(part->json, "targets");
    if (!tex_json_first(targets))
        return TEX_OK;
    tex_glb_print(json, "\"targets\":[");
    TEX_JSON_EACH(target, targets) {
        tex_glb_print(json, "{");
        TEX_JSON_EACH(attribute, target)
            TEX_TRY(print_attribute(mesh, part, attribute));
        tex_buffer_add(json, "}");
    }
    tex_buffer_add(json, "]");
    return TEX_OK;
}

static tex_status print_primitive(mesh_copy *mesh, primitive_copy *part) {
    static const char *const replaced[] = {"indices", "mode",     "attributes",
                                           "targets", "material", NULL};
    tex_glb *glb = &mesh->writer->glb;
    uint32_t *corners =
        mesh->corners.data ? (uint32_t *)(void *)mesh->corners.data + mesh->next_corner : NULL;
    if (corners && part->corner_count)
        TEX_TRY(lay_out_rows(mesh, part, corners));
    tex_glb_print(&glb->json, "{");
    TEX_TRY(print_attributes(mesh, part));
    TEX_TRY(print_targets(mesh, part));
    if (part->repeats.size)
        tex_glb_print(&glb->json, "\"indices\":%zu",
                      tex_write_indices(glb, corners, part->corner_count));
    if (part->material)
        tex_glb_print(&glb->json, "\"material\":%zu",
                      (size_t)(part->material - mesh->writer->model->materials));
    TEX_TRY(tex_glb_copy_members(glb, &glb->json, part->json,
                                 part->repeats.size ? replaced : replaced + 2));
    tex_buffer_add(&glb->json, "}");
    return TEX_OK;
}

static tex_status print_mesh(mesh_copy *mesh, const tex_json *json) {
    static const char *const replaced[] = {"primitives", NULL};
    tex_glb *glb = &mesh->writer->glb;
    const tex_json *primitives = tex_json_get(json, "primitives");
    TEX_TRY(complete(mesh, primitives));
    tex_glb_print(&glb->json, "{\"primitives\":[");
    TEX_JSON_EACH(primitive, primitives) {
        primitive_copy part;
        TEX_TRY(study(mesh, primitive, &part));
        const tex_status status = print_primitive(mesh, &part);
        tex_buffer_free(&part.rows);
        tex_buffer_free(&part.repeats);
        TEX_TRY(status);
    }
    tex_buffer_add(&glb->json, "]");
    TEX_TRY(tex_glb_copy_members(glb, &glb->json, json, replaced));
    tex_buffer_add(&glb->json, "}");
    return TEX_OK;
}

static tex_status print_meshes(tex_model_writer *writer) {
    tex_glb_print(&writer->glb.json, "\"meshes\":[");
    TEX_JSON_EACH(json, tex_json_get(writer->glb.source->root, "meshes")) {
        mesh_copy mesh = {.writer = writer, .gltf = writer->glb.source};
        const tex_status status = print_mesh(&mesh, json);
        tex_builder_free(&mesh.builder);
        tex_buffer_free(&mesh.elements);
        tex_buffer_free(&mesh.corners);
        free(mesh.smooth);
        free(mesh.row_after);
        TEX_TRY(status);
    }
    tex_buffer_add(&writer->glb.json, "]");
    return TEX_OK;
}

/* The root of an FBX file takes its axes and unit. */
static tex_status print_fbx_root(tex_glb *glb, const tex_json *node) {
    static const char *const replaced[] = {"matrix", "translation", "rotation", "scale", NULL};
    const double *matrix = glb->source->fbx->root;
    tex_glb_print(&glb->json, "{");
    TEX_TRY(tex_glb_copy_members(glb, &glb->json, node, replaced));
    if (matrix[0] != 1 || matrix[5] != 1 || matrix[10] != 1) {
        tex_glb_print(&glb->json, "\"matrix\":[");
        for (size_t i = 0; i < TEX_COUNT_OF(glb->source->fbx->root); i++)
            tex_glb_print(&glb->json, "%s", tex_decimal_of(matrix[i]).text);
        tex_buffer_add(&glb->json, "]");
    }
    tex_buffer_add(&glb->json, "}");
    return TEX_OK;
}

/* A file with no scene gets one of what was drawn. So does VRM 0, under a node that turns it to
 * face as glTF does. */
static tex_status print_nodes(tex_glb *glb, bool own_scenes, bool turned) {
    const tex_gltf *gltf = glb->source;
    const tex_gltf_object *nodes = gltf->objects[TEX_GLTF_NODE];
    const size_t count = gltf->counts[TEX_GLTF_NODE];
    tex_buffer *json = &glb->json;
    tex_glb_print(json, "\"nodes\":[");
    for (size_t i = 0; i < count; i++)
        TEX_TRY(i == 0 && gltf->fbx ? print_fbx_root(glb, nodes[i].json)
                                    : tex_glb_copy(glb, json, nodes[i].json));
    const size_t added = count ? 0 : gltf->counts[TEX_GLTF_MESH];
    for (size_t i = 0; i < added; i++)
        tex_glb_print(json, "{\"mesh\":%zu}", i);
    if (own_scenes) {
        tex_buffer_add(json, "]");
        return TEX_OK;
    }
    tex_glb_print(json, "{\"name\":\"Root\",%s\"children\":[",
                  turned ? "\"rotation\":[0,1,0,0]," : "");
    for (size_t i = 0; i < count + added; i++) {
        if (added || (nodes[i].read && !nodes[i].parent))
            tex_glb_print(json, "%zu", i);
    }
    tex_buffer_print(json, "]}],\"scene\":0,\"scenes\":[{\"nodes\":[%zu]}]", count + added);
    return TEX_OK;
}

tex_status tex_print_copied_scene(tex_model_writer *writer) {
    static const char *const kept[] = {"skins",  "animations", "cameras",
                                       "extras", "scene",      "scenes"};
    tex_glb *glb = &writer->glb;
    const tex_gltf *gltf = glb->source;
    const bool turned = tex_gltf_faces_away(gltf);
    const bool own_scenes = gltf->counts[TEX_GLTF_SCENE] > 0 && !turned;
    TEX_TRY(tex_glb_copy_accessors(glb));
    TEX_TRY(print_nodes(glb, own_scenes, turned));
    for (size_t i = 0; i < TEX_COUNT_OF(kept) - (own_scenes ? 0 : 2); i++) {
        const tex_json *member = tex_json_get(gltf->root, kept[i]);
        if (tex_json_type_of(member) != TEX_JSON_ARRAY || tex_json_first(member))
            TEX_TRY(tex_glb_copy(glb, &glb->json, member));
    }
    TEX_TRY(tex_glb_copy_extensions(glb, &glb->json, tex_json_get(gltf->root, "extensions")));
    return print_meshes(writer);
}

/* glTF 2.0's binary form: the preview's mesh, with one material and its images inside. */
#include "engine/shaders.h"
#include "params/json.h"
#include "render/params.h"

#include <tex/mesh.h>

#include <math.h>
#include <string.h>

/* The specification's numbers, which are OpenGL's. */
enum { COMPONENT_UINT32 = 5125, COMPONENT_FLOAT = 5126 };
enum { TARGET_NONE = 0, TARGET_VERTICES = 34962, TARGET_INDICES = 34963 };
enum { NEAREST = 9728, LINEAR = 9729, LINEAR_MIPMAP_LINEAR = 9987 };
enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, ALIGNMENT = 4 };

/* The first buffer views, each of which has the accessor of its own number. Images follow. */
enum { VIEW_POSITIONS, VIEW_NORMALS, VIEW_TANGENTS, VIEW_UVS, VIEW_INDICES, MESH_VIEWS };

static const size_t embedded[] = {TEX_KIND_ALBEDO, TEX_TEXTURE_PACKED, TEX_KIND_NORMAL,
                                  TEX_KIND_EMISSION};

typedef struct exporter {
    const tex_engine_material *material;
    const tex_mesh *mesh;
    tex_buffer json;
    tex_buffer binary;
    tex_buffer views; /* the items of "bufferViews" */
    size_t view_start;
    size_t image_count;
    size_t image_of[TEX_TEXTURE_COUNT];
    float tile[2];
    float low[3], high[3];
} exporter;

static void pad(tex_buffer *buffer, char filler) {
    while (buffer->size % ALIGNMENT && !buffer->failed)
        tex_buffer_append(buffer, &filler, 1);
}

/* Makes a view of what was appended since the last. */
static void end_view(exporter *glb, int target) {
    tex_buffer_print(&glb->views, "%s{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu",
                     glb->views.size ? "," : "", glb->view_start,
                     glb->binary.size - glb->view_start);
    if (target != TARGET_NONE)
        tex_buffer_print(&glb->views, ",\"target\":%d", target);
    tex_buffer_print(&glb->views, "}");
    pad(&glb->binary, 0);
    glb->view_start = glb->binary.size;
}

/* In the units of the file that the mesh came from. */
static void append_positions(exporter *glb) {
    const tex_mesh *mesh = glb->mesh;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        float position[3];
        for (size_t axis = 0; axis < 3; axis++) {
            position[axis] = mesh->center[axis] + mesh->radius * mesh->positions[3 * i + axis];
            glb->low[axis] = i ? fminf(glb->low[axis], position[axis]) : position[axis];
            glb->high[axis] = i ? fmaxf(glb->high[axis], position[axis]) : position[axis];
        }
        tex_buffer_append(&glb->binary, position, sizeof position);
    }
}

/* The sphere's own two repeats go into its UVs, which leaves the material fit for other meshes. */
static void append_uvs(exporter *glb) {
    const tex_engine_material *material = glb->material;
    const float stretch = material->surface.usual_tile ? tex_usual_tile(material->view)[0] : 1;
    for (size_t i = 0; i < glb->mesh->vertex_count; i++) {
        const float uv[2] = {stretch * glb->mesh->uvs[2 * i], 1 - glb->mesh->uvs[2 * i + 1]};
        tex_buffer_append(&glb->binary, uv, sizeof uv);
    }
}

static void append_mesh(exporter *glb) {
    const tex_mesh *mesh = glb->mesh;
    append_positions(glb);
    end_view(glb, TARGET_VERTICES);
    tex_buffer_append(&glb->binary, mesh->normals, sizeof(float[3]) * mesh->vertex_count);
    end_view(glb, TARGET_VERTICES);
    tex_buffer_append(&glb->binary, mesh->tangents, sizeof(float[4]) * mesh->vertex_count);
    end_view(glb, TARGET_VERTICES);
    append_uvs(glb);
    end_view(glb, TARGET_VERTICES);
    tex_buffer_append(&glb->binary, mesh->indices, sizeof(uint32_t[3]) * mesh->triangle_count);
    end_view(glb, TARGET_INDICES);
}

static tex_status append_images(exporter *glb, tex_error *error) {
    const tex_engine_material *material = glb->material;
    for (size_t i = 0; i < TEX_COUNT_OF(embedded); i++) {
        if (!material->textures[embedded[i]])
            continue;
        TEX_TRY(material->encode(material->user, embedded[i], &glb->binary, error));
        end_view(glb, TARGET_NONE);
        glb->image_of[embedded[i]] = glb->image_count++;
    }
    return TEX_OK;
}

/* A validator holds these to the stored floats exactly. */
static void print_bound(tex_buffer *json, const char *key, const float bound[3]) {
    tex_buffer_print(json, ",\"%s\":[%.17g,%.17g,%.17g]", key, (double)bound[0], (double)bound[1],
                     (double)bound[2]);
}

static void print_mesh(exporter *glb) {
    static const char *const types[MESH_VIEWS] = {"VEC3", "VEC3", "VEC4", "VEC2", "SCALAR"};
    tex_buffer *json = &glb->json;
    tex_buffer_print(json,
                     "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":%d,\"NORMAL\":%d,"
                     "\"TANGENT\":%d,\"TEXCOORD_0\":%d},\"indices\":%d,\"material\":0}]}],"
                     "\"accessors\":[",
                     VIEW_POSITIONS, VIEW_NORMALS, VIEW_TANGENTS, VIEW_UVS, VIEW_INDICES);
    for (int view = 0; view < MESH_VIEWS; view++) {
        const bool indices = view == VIEW_INDICES;
        tex_buffer_print(
            json, "%s{\"bufferView\":%d,\"componentType\":%d,\"count\":%u,\"type\":\"%s\"",
            view ? "," : "", view, indices ? COMPONENT_UINT32 : COMPONENT_FLOAT,
            indices ? 3 * glb->mesh->triangle_count : glb->mesh->vertex_count, types[view]);
        if (view == VIEW_POSITIONS) {
            print_bound(json, "min", glb->low);
            print_bound(json, "max", glb->high);
        }
        tex_buffer_print(json, "}");
    }
    tex_buffer_print(json, "],");
}

static bool is_tiled(const exporter *glb) {
    return glb->tile[0] != 1 || glb->tile[1] != 1;
}

/* Follows another member of its object. */
static void print_texture(exporter *glb, const char *key, size_t texture) {
    if (!glb->material->textures[texture])
        return;
    tex_buffer_print(&glb->json, ",\"%s\":{\"index\":%zu", key, glb->image_of[texture]);
    if (texture == TEX_KIND_NORMAL)
        tex_buffer_print(&glb->json, ",\"scale\":%s",
                         tex_float(glb->material->surface.shading.bump_scale).text);
    /* The preview's repeats start at the bottom of the image, and glTF's at the top. */
    if (is_tiled(glb))
        tex_buffer_print(
            &glb->json,
            ",\"extensions\":{\"KHR_texture_transform\":{\"offset\":[0,%s],\"scale\":[%s]}}",
            tex_float(1 - glb->tile[1]).text, tex_floats(glb->tile, 2).text);
    tex_buffer_print(&glb->json, "}");
}

static bool shows_back_faces(const exporter *glb) {
    bool shows = glb->material->surface.shading.cutout > 0;
    for (size_t i = 0; i < glb->mesh->material_count; i++)
        shows |= glb->mesh->materials[i].double_sided;
    return shows;
}

static void print_material(exporter *glb) {
    const tex_shading *shading = &glb->material->surface.shading;
    tex_buffer *json = &glb->json;
    tex_buffer_print(json, "\"materials\":[{\"name\":");
    tex_json_quote(json, glb->material->name);
    tex_buffer_print(json, ",\"pbrMetallicRoughness\":{\"baseColorFactor\":[%s,1]",
                     tex_color_floats(shading->base_color, TEX_WORKFLOW_LINEAR).text);
    print_texture(glb, "baseColorTexture", TEX_KIND_ALBEDO);
    print_texture(glb, "metallicRoughnessTexture", TEX_TEXTURE_PACKED);
    tex_buffer_print(json, "}");
    print_texture(glb, "occlusionTexture", TEX_TEXTURE_PACKED);
    print_texture(glb, "normalTexture", TEX_KIND_NORMAL);
    print_texture(glb, "emissiveTexture", TEX_KIND_EMISSION);
    if (glb->material->textures[TEX_KIND_EMISSION])
        tex_buffer_print(json, ",\"emissiveFactor\":[1,1,1]");
    if (shading->cutout > 0)
        tex_buffer_print(json, ",\"alphaMode\":\"MASK\",\"alphaCutoff\":%s",
                         tex_float(shading->cutout).text);
    tex_buffer_print(json, "%s}],", shows_back_faces(glb) ? ",\"doubleSided\":true" : "");
}

static void print_images(exporter *glb) {
    const tex_filter filter = glb->material->surface.shading.filter;
    const int magnify = filter == TEX_FILTER_NEAREST ? NEAREST : LINEAR;
    tex_buffer *json = &glb->json;
    tex_buffer_print(json, "\"samplers\":[{\"magFilter\":%d,\"minFilter\":%d}],\"textures\":[",
                     magnify, filter == TEX_FILTER_TRILINEAR ? LINEAR_MIPMAP_LINEAR : magnify);
    for (size_t i = 0; i < glb->image_count; i++)
        tex_buffer_print(json, "%s{\"sampler\":0,\"source\":%zu}", i ? "," : "", i);
    tex_buffer_print(json, "],\"images\":[");
    for (size_t i = 0; i < glb->image_count; i++)
        tex_buffer_print(json, "%s{\"bufferView\":%zu,\"mimeType\":\"image/png\"}", i ? "," : "",
                         MESH_VIEWS + i);
    tex_buffer_print(json, "],");
}

static void print_document(exporter *glb) {
    tex_buffer *json = &glb->json;
    tex_buffer_print(json, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"texkit\"},%s",
                     is_tiled(glb) ? "\"extensionsUsed\":[\"KHR_texture_transform\"]," : "");
    tex_buffer_print(json,
                     "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0,\"name\":");
    tex_json_quote(json, glb->material->name);
    tex_buffer_print(json, "}],");
    print_mesh(glb);
    print_material(glb);
    print_images(glb);
    tex_buffer_print(json, "\"bufferViews\":[%s],\"buffers\":[{\"byteLength\":%zu}]}",
                     glb->views.data, glb->binary.size);
    pad(json, ' ');
}

static void append_word(tex_buffer *file, size_t value) {
    const uint8_t bytes[] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16),
                             (uint8_t)(value >> 24)};
    tex_buffer_append(file, bytes, sizeof bytes);
}

static void append_chunk(tex_buffer *file, const char type[4], const tex_buffer *content) {
    append_word(file, content->size);
    tex_buffer_append(file, type, 4);
    tex_buffer_append(file, content->data, content->size);
}

static tex_status assemble(tex_buffer *file, exporter *glb, tex_error *error) {
    append_mesh(glb);
    TEX_TRY(append_images(glb, error));
    TEX_TRY(tex_buffer_status(&glb->binary, error));
    TEX_TRY(tex_buffer_status(&glb->views, error));
    print_document(glb);
    TEX_TRY(tex_buffer_status(&glb->json, error));
    const size_t size = HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + glb->json.size + glb->binary.size;
    if (size > UINT32_MAX)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "a .glb holds at most 4 GiB; use a smaller mesh, or set \"size\"");
    tex_buffer_append(file, "glTF", 4);
    append_word(file, 2);
    append_word(file, size);
    append_chunk(file, "JSON", &glb->json);
    append_chunk(file, "BIN", &glb->binary);
    return tex_buffer_status(file, error);
}

static tex_status write_glb(tex_buffer *file, const tex_engine_material *material,
                            tex_error *error) {
    const tex_view_params *view = material->view;
    tex_mesh *mesh = NULL;
    /* The mesh's own images are not used, so one that is missing is no matter. */
    tex_context silent = *material->context;
    silent.notice = NULL;
    TEX_TRY(tex_mesh_load(&mesh, view->mesh[0] ? view->mesh : TEX_SPHERE, &silent, error));
    exporter glb = {.material = material, .mesh = mesh};
    memcpy(glb.tile, material->surface.shading.tile, sizeof glb.tile);
    const tex_status status = assemble(file, &glb, error);
    tex_buffer_free(&glb.json);
    tex_buffer_free(&glb.binary);
    tex_buffer_free(&glb.views);
    tex_mesh_free(mesh);
    return status;
}

const tex_engine_descriptor tex_gltf_engine = {
    .title = "glTF",
    .holds_all = true,
    .packing = TEX_PACKING_ORM,
    .green = TEX_GREEN_UP,
    .classic = {.refusal = "glTF holds no shaders, and has no toon or lit model; set \"model\": "
                           "\"pbr\" under \"preview\", or choose another engine"},
    .pbr = {.stock_shader = true, .files = {{".glb", .write = write_glb}}},
};

/* The GLB container, the JSON, and references within it. */
#include "io/reader.h"
#include "mesh/gltf/gltf.h"

#include <stdlib.h>
#include <string.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

/* Each takes about a hundred bytes once it is parsed. A scene of 100,000 nodes has half as many. */
enum { MOST_JSON_VALUES = 8000000 };

/* Sums and products of a few numbers up to this stay finite as floats. */
#define LARGEST_NUMBER 1e18

static const char *const array_names[TEX_GLTF_KIND_COUNT] = {
    "accessors", "buffers",  "bufferViews", "images", "materials", "meshes",
    "nodes",     "samplers", "scenes",      "skins",  "textures"};

/* How the names start of what a file may require: each is read, or leaves a usable model. */
static const char *const known_extensions[] = {"KHR_materials_",
                                               "KHR_texture_",
                                               "EXT_texture_",
                                               "KHR_mesh_quantization",
                                               TEX_GLTF_DRACO,
                                               "KHR_lights_",
                                               "EXT_lights_",
                                               "KHR_animation_",
                                               "KHR_xmp",
                                               "KHR_node_",
                                               "KHR_interactivity",
                                               "EXT_mesh_gpu_instancing",
                                               "MSFT_",
                                               "ADOBE_materials_",
                                               "VRM"};

void tex_gltf_blame(const tex_gltf *gltf, const tex_json *place, const char *format, ...) {
    char cause[TEX_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    tex_vformat(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const tex_status status = tex_fail(gltf->error, TEX_ERROR_FORMAT, "%s; export it again", cause);
    tex_json_at(gltf->root, place, status, gltf->error);
    tex_error_prefix(gltf->error, "is damaged");
}

static bool as_size(const tex_json *value, size_t *size) {
    double number = 0;
    if (!tex_json_number(value, &number) || !(number >= 0 && number <= UINT32_MAX) ||
        number != floor(number))
        return false;
    *size = (size_t)number;
    return true;
}

tex_status tex_gltf_find(const tex_gltf *gltf, tex_gltf_kind kind, const tex_json *index,
                         tex_gltf_object **object) {
    size_t at = 0;
    *object = NULL;
    if (!index)
        return TEX_OK;
    if (!as_size(index, &at) || at >= gltf->counts[kind])
        return TEX_GLTF_DAMAGED(gltf, index, "is not one of the file's %zu %s", gltf->counts[kind],
                                array_names[kind]);
    *object = &gltf->objects[kind][at];
    return TEX_OK;
}

tex_status tex_gltf_require(const tex_gltf *gltf, tex_gltf_kind kind, const tex_json *owner,
                            const char *key, tex_gltf_object **object) {
    TEX_TRY(tex_gltf_find(gltf, kind, tex_json_get(owner, key), object));
    return *object ? TEX_OK : TEX_GLTF_DAMAGED(gltf, owner, "has no \"%s\"", key);
}

tex_status tex_gltf_size(const tex_gltf *gltf, const tex_json *owner, const char *key,
                         size_t *size) {
    const tex_json *value = tex_json_get(owner, key);
    if (value && !as_size(value, size))
        return TEX_GLTF_DAMAGED(gltf, value, "is not a whole number from 0 to %u", UINT32_MAX);
    return TEX_OK;
}

tex_status tex_gltf_numbers(const tex_gltf *gltf, const tex_json *owner, const char *key,
                            double *numbers, size_t count) {
    const tex_json *value = tex_json_get(owner, key);
    if (!value)
        return TEX_OK;
    if (count > 1 && tex_json_count(value) != count)
        return TEX_GLTF_DAMAGED(gltf, value, "is not %zu numbers", count);
    const tex_json *item = count > 1 ? tex_json_first(value) : value;
    for (size_t i = 0; i < count; i++, item = tex_json_next(item)) {
        if (!tex_json_number(item, &numbers[i]) || !(fabs(numbers[i]) < LARGEST_NUMBER))
            return TEX_GLTF_DAMAGED(gltf, item, "is not a usable number");
    }
    return TEX_OK;
}

tex_status tex_gltf_floats(const tex_gltf *gltf, const tex_json *owner, const char *key,
                           float *values, size_t count, float low, float high) {
    double numbers[4] = {0};
    TEX_TRY(tex_gltf_numbers(gltf, owner, key, numbers, count));
    for (size_t i = 0; i < count && tex_json_get(owner, key); i++)
        values[i] = tex_clampf((float)numbers[i], low, high);
    return TEX_OK;
}

void tex_gltf_leave_out(tex_gltf *gltf, const char *what) {
    const size_t length = strlen(gltf->left_out);
    if (!strstr(gltf->left_out, what))
        tex_format_text(gltf->left_out + length, sizeof gltf->left_out - length, "%s%s",
                        length ? ", " : "", what);
}

const tex_json *tex_gltf_extension(const tex_json *owner, const char *name) {
    return tex_json_get(tex_json_get(owner, "extensions"), name);
}

const char *tex_gltf_name(const tex_json *owner) {
    const char *name = tex_json_string(tex_json_get(owner, "name"));
    return name ? name : "";
}

static bool is_glb(const char *bytes, size_t size) {
    return size >= 4 && memcmp(bytes, "glTF", 4) == 0;
}

bool tex_looks_like_gltf(const char *bytes, size_t size) {
    const char *text = strncmp(bytes, "\xef\xbb\xbf", 3) == 0 ? bytes + 3 : bytes;
    return is_glb(bytes, size) || *tex_skip_space(text) == '{';
}

static tex_status refuse_version(tex_error *error, const char *version) {
    return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED, "is glTF %.20s; export it as glTF 2.0", version);
}

static tex_status parse_json(tex_gltf *gltf, const char *text, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += text[i] == ',' || text[i] == '[' || text[i] == '{';
    TEX_TRY(tex_check_mesh_limit(count, MOST_JSON_VALUES, "JSON values", gltf->error));
    return tex_json_parse_foreign(&gltf->root, text, size, gltf->error);
}

static tex_status parse_glb(tex_gltf *gltf, const uint8_t *bytes, size_t size) {
    if (size >= GLB_HEADER && tex_le32(bytes + 4) != 2)
        return refuse_version(gltf->error, tex_decimal_of((double)tex_le32(bytes + 4)).text);
    if (size < GLB_HEADER || tex_le32(bytes + 8) > size)
        return TEX_FAIL(gltf->error, TEX_ERROR_FORMAT,
                        "is cut off after %zu bytes; copy or export it again", size);
    const size_t end = tex_le32(bytes + 8);
    tex_gltf_bytes json = {0};
    for (size_t at = GLB_HEADER; at + CHUNK_HEADER <= end;) {
        const tex_gltf_bytes chunk = {bytes + at + CHUNK_HEADER, tex_le32(bytes + at)};
        if (chunk.size > end - at - CHUNK_HEADER)
            return TEX_GLTF_DAMAGED(gltf, NULL, "a chunk runs past the end of the file");
        if (!json.data && memcmp(bytes + at + 4, "JSON", 4) == 0)
            json = chunk;
        else if (!gltf->binary.data && memcmp(bytes + at + 4, "BIN", 4) == 0)
            gltf->binary = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    while (json.size > 0 && json.data[json.size - 1] == '\0') /* some pad with zeros */
        json.size--;
    if (json.size == 0)
        return TEX_GLTF_DAMAGED(gltf, NULL, "it has no JSON chunk");
    tex_buffer text = {0};
    tex_buffer_append(&text, json.data, json.size);
    tex_status status = tex_buffer_status(&text, gltf->error);
    if (status == TEX_OK)
        status = parse_json(gltf, text.data, text.size);
    if (status == TEX_ERROR_FORMAT)
        tex_error_prefix(gltf->error, "is damaged: its JSON chunk");
    tex_buffer_free(&text);
    return status;
}

static tex_status check_extension(const char *name, tex_error *error) {
    for (size_t i = 0; i < TEX_COUNT_OF(known_extensions); i++) {
        if (strncmp(name, known_extensions[i], strlen(known_extensions[i])) == 0)
            return TEX_OK;
    }
    return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                    "requires %.80s, which is not supported; export it without %s", name,
                    strstr(name, "meshopt") ? "meshopt compression" : "that extension");
}

bool tex_gltf_lists(const tex_gltf *gltf, const char *key, const char *extension) {
    TEX_JSON_EACH(name, tex_json_get(gltf->root, key)) {
        if (tex_json_string(name) && strcmp(tex_json_string(name), extension) == 0)
            return true;
    }
    return false;
}

static tex_status check_support(const tex_gltf *gltf) {
    const tex_json *asset = tex_json_get(gltf->root, "asset");
    const char *version = tex_json_string(tex_json_get(asset, "version"));
    if (!asset)
        return TEX_FAIL(gltf->error, TEX_ERROR_FORMAT,
                        "is JSON, but not glTF: it has no \"asset\"; check the path");
    if (version && version[0] != '2')
        return refuse_version(gltf->error, version);
    TEX_JSON_EACH(name, tex_json_get(gltf->root, "extensionsRequired")) {
        if (tex_json_string(name))
            TEX_TRY(check_extension(tex_json_string(name), gltf->error));
    }
    return TEX_OK;
}

static tex_status index_objects(tex_gltf *gltf) {
    for (size_t kind = 0; kind < TEX_GLTF_KIND_COUNT; kind++) {
        const tex_json *array = tex_json_get(gltf->root, array_names[kind]);
        gltf->objects[kind] = calloc(tex_json_count(array) + 1, sizeof(tex_gltf_object));
        if (!gltf->objects[kind])
            return TEX_FAIL_MEMORY(gltf->error);
        TEX_JSON_EACH(item, array)
            gltf->objects[kind][gltf->counts[kind]++].json = item;
    }
    size_t index = 0;
    TEX_JSON_EACH(properties,
                  tex_json_get(tex_gltf_extension(gltf->root, "VRM"), "materialProperties")) {
        if (index < gltf->counts[TEX_GLTF_MATERIAL])
            gltf->objects[TEX_GLTF_MATERIAL][index++].properties = properties;
    }
    return TEX_OK;
}

static tex_status read_content(tex_gltf *gltf) {
    tex_mesh_builder *builder = gltf->builder;
    if (builder->files_only && !gltf->converted)
        return tex_gltf_list_files(gltf);
    if (!gltf->original)
        TEX_TRY(tex_builder_reserve(
            builder, gltf->counts[TEX_GLTF_MATERIAL],
            gltf->counts[TEX_GLTF_IMAGE] + (gltf->fbx ? gltf->fbx->map_count : 0), gltf->error));
    if (tex_gltf_lists(gltf, "extensionsUsed", "EXT_mesh_gpu_instancing"))
        tex_gltf_leave_out(gltf, "the copies that EXT_mesh_gpu_instancing makes");
    if (!gltf->converted && tex_gltf_lists(gltf, "extensionsRequired", TEX_GLTF_DRACO))
        return tex_gltf_read_draco(gltf);
    TEX_TRY(tex_gltf_scene(gltf));
    if (!builder->inspect)
        return TEX_OK;
    tex_builder_name_materials(builder);
    return builder->failed ? TEX_FAIL_MEMORY(gltf->error) : builder->inspect(gltf, builder->user);
}

static tex_status read_document(tex_gltf *gltf, const char *bytes, size_t size) {
    const bool binary = is_glb(bytes, size);
    TEX_TRY(binary ? parse_glb(gltf, (const uint8_t *)bytes, size) : parse_json(gltf, bytes, size));
    TEX_TRY(check_support(gltf));
    TEX_TRY(index_objects(gltf));
    const bool vrm =
        tex_gltf_extension(gltf->root, "VRM") || tex_gltf_extension(gltf->root, "VRMC_vrm");
    if (!gltf->converted)
        gltf->builder->format = vrm ? TEX_MESH_VRM : binary ? TEX_MESH_GLB : TEX_MESH_GLTF;
    TEX_TRY(read_content(gltf));
    if (gltf->left_out[0])
        tex_notify(gltf->builder->context, TEX_NOTE, "%s: left out %s", gltf->builder->path,
                   gltf->left_out);
    return TEX_OK;
}

tex_status tex_gltf_read(tex_gltf *gltf, const char *bytes, size_t size) {
    gltf->input_size = size;
    const tex_status status = read_document(gltf, bytes, size);
    for (size_t kind = 0; kind < TEX_GLTF_KIND_COUNT; kind++) {
        for (size_t i = 0; i < gltf->counts[kind]; i++)
            tex_buffer_free(&gltf->objects[kind][i].data);
        free(gltf->objects[kind]);
    }
    tex_buffer_free(&gltf->embedded);
    tex_json_free(gltf->root);
    return status;
}

tex_status tex_read_gltf(tex_mesh_builder *builder, const char *bytes, size_t size,
                         tex_error *error) {
    return tex_gltf_read(&(tex_gltf){.builder = builder, .error = error}, bytes, size);
}

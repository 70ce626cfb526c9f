/* Reading a material file as a whole: its mesh, each of its parts, and its top level. */
#include "core/path.h"
#include "io/format.h"
#include "material/graph.h"
#include "material/model.h"
#include "mesh/files.h"

#include <cjson/cJSON.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_PARTS_TEXT = 4 << 20 };

static tex_status start(tex_material **material, const char *path, tex_error *error) {
    *material = calloc(1, sizeof **material);
    if (!*material)
        return TEX_FAIL_MEMORY(error);
    tex_params_reset(tex_preview_table(), &(*material)->preview);
    (*material)->write = tex_write_defaults();
    return tex_path_format((*material)->path, error, "%s", path);
}

/* Puts a copy of `member` in place of the object's own of that key. */
static bool put_copy(tex_json *object, const tex_json *member) {
    tex_json *copy = cJSON_Duplicate(member, true);
    cJSON_DeleteItemFromObject(object, tex_json_key(member));
    /* The copy has its key already, and adding it as an item cannot fail. */
    return copy && cJSON_AddItemToArray(object, copy);
}

/* What the top level says of a map does not hold for a part's own of that kind. */
static void forget_map(tex_json *root, tex_kind kind) {
    tex_json *preview = cJSON_GetObjectItem(root, "preview");
    if (kind == TEX_KIND_RAMP && tex_json_get(root, tex_kind_key(kind)))
        cJSON_DeleteItemFromObject(preview, "ramp-row");
    cJSON_DeleteItemFromObject(preview, tex_kind_key(kind));
    cJSON_DeleteItemFromObject(root, tex_kind_key(kind));
    if (tex_kind_describe(kind)->inverse)
        cJSON_DeleteItemFromObject(root, tex_kind_key(tex_kind_describe(kind)->inverse));
}

static tex_status overlay(tex_json *root, const tex_json *keys, bool is_file, tex_error *error) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        if (tex_json_type_of(tex_json_get(keys, tex_kind_key(kind))) > TEX_JSON_NULL ||
            tex_json_get(tex_json_get(keys, "preview"), tex_kind_key(kind)))
            forget_map(root, kind);
    }
    bool whole = true;
    TEX_JSON_EACH(member, keys) {
        const char *key = tex_json_key(member);
        const bool is_models = tex_same_word(key, "mesh") || tex_same_word(key, "engine");
        if (tex_same_word(key, "parts") || (is_models && !is_file))
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "a part cannot have its own \"%s\"; keep that at the top level", key);
        tex_json *inherited = cJSON_GetObjectItem(root, key);
        if (is_models || tex_json_type_of(member) == TEX_JSON_NULL)
            continue;
        if (!cJSON_IsObject(inherited) ||
            !(tex_same_word(key, "preview") || tex_same_word(key, "maps")) ||
            (!cJSON_IsObject(member) && !cJSON_IsBool(member))) {
            whole &= put_copy(root, member);
            continue;
        }
        TEX_JSON_EACH(inner, member)
            whole &= put_copy(inherited, inner);
    }
    return whole ? TEX_OK : TEX_FAIL_MEMORY(error);
}

static tex_status overlay_file(tex_material *part, const tex_material *whole, const tex_json *name,
                               tex_error *error) {
    const tex_document document = tex_document_of(whole);
    TEX_TRY(tex_setting_read(&document, name, &(tex_param){.type = TEX_PARAM_PATH}, part->part_file,
                             error));
    tex_json *keys = NULL;
    TEX_TRY(tex_json_load(&keys, part->part_file, error));
    tex_status status =
        cJSON_IsObject(keys)
            ? tex_json_set_origin(part->root, keys, part->part_file, error)
            : TEX_FAIL(error, TEX_ERROR_FORMAT, "is not a JSON object, so it is no material");
    if (status == TEX_OK)
        status = overlay(part->root, keys, true, error);
    tex_json_free(keys);
    return tex_at(part->part_file, status, error);
}

/* Each part holds a copy of what it inherits. */
static tex_status spend_text(size_t *spent, const tex_json *root, tex_error *error) {
    tex_buffer text = {0};
    tex_json_print(&text, root);
    *spent += text.size;
    const tex_status status = tex_buffer_status(&text, error);
    tex_buffer_free(&text);
    if (*spent > MOST_PARTS_TEXT)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "the parts, with all that they inherit, pass the limit of %d MiB of text",
                        MOST_PARTS_TEXT >> 20);
    return status;
}

/* `keys` is what "parts" has for it, and may be NULL. */
static tex_status read_part(tex_material *part, const tex_material *whole, const tex_json *keys,
                            const tex_build_params *build, tex_error *error) {
    part->root = cJSON_CreateObject();
    bool copied = part->root != NULL;
    TEX_JSON_EACH(member, whole->root)
        copied = copied &&
                 (tex_same_word(tex_json_key(member), "parts") || put_copy(part->root, member));
    if (!copied)
        return TEX_FAIL_MEMORY(error);
    if (tex_json_string(keys))
        TEX_TRY(overlay_file(part, whole, keys, error));
    else if (tex_json_type_of(keys) == TEX_JSON_OBJECT)
        TEX_TRY(overlay(part->root, keys, false, error));
    else if (tex_json_type_of(keys) > TEX_JSON_NULL)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "is neither an object nor a material file's name; give one");
    const tex_status status = tex_material_read_root(part, build, error);
    return part->part_file[0] ? tex_at(part->part_file, status, error) : status;
}

static tex_status add_part(tex_material *whole, const char *name, const tex_mesh_material *own,
                           size_t *spent, const tex_build_params *build, tex_error *error) {
    TEX_TRY(start(&whole->parts[whole->part_count], whole->path, error));
    tex_material *part = whole->parts[whole->part_count++];
    tex_format_text(part->name, sizeof part->name, "%s", name);
    part->part = name;
    part->is_part = true;
    tex_share_model(part, whole);
    part->own = own;
    const tex_json *keys = tex_json_get(tex_json_get(whole->root, "parts"), name);
    const tex_status status = read_part(part, whole, keys, build, error);
    if (status != TEX_OK && status != TEX_ERROR_MEMORY)
        tex_error_prefix(error, keys ? "parts.%.80s" : "the part %.80s", name);
    return status == TEX_OK ? spend_text(spent, part->root, error) : status;
}

static tex_status check_part_name(const tex_material *whole, const tex_json *part,
                                  tex_error *error) {
    char names[TEX_MESSAGE_SIZE / 2] = "";
    for (size_t i = 0; whole->model && i < whole->model->material_count; i++) {
        const char *name = whole->model->materials[i].name;
        if (tex_strcasecmp(name, tex_json_key(part)) == 0)
            return TEX_OK;
        tex_format_text(names + strlen(names), sizeof names - strlen(names), "%s\"%s\"",
                        i ? ", " : "", name);
    }
    return TEX_FAIL_AT(whole, part, error, "%s has no material of this name; %s%s", whole->mesh,
                       names[0] ? "use one of "
                                : "it has none at all, so move these keys to the top level",
                       names);
}

/* Without a "mesh", the parts are those listed, for whatever mesh the preview is given. */
static tex_status read_parts(tex_material *whole, const tex_build_params *build, tex_error *error) {
    const tex_json *listed = tex_json_get(whole->root, "parts");
    const tex_mesh *mesh = whole->model;
    if (tex_json_type_of(listed) > TEX_JSON_NULL && tex_json_type_of(listed) != TEX_JSON_OBJECT)
        return TEX_FAIL_AT(whole, listed, error,
                           "is not an object; write { \"NAME\": { ... }, ... }");
    TEX_JSON_EACH(part, whole->mesh[0] ? listed : NULL)
        TEX_TRY(check_part_name(whole, part, error));
    const size_t count = mesh ? mesh->material_count : tex_json_count(listed);
    bool covered = mesh != NULL;
    for (size_t i = 0; mesh && i < mesh->part_count; i++)
        covered &= mesh->parts[i].material != NULL;
    if (covered && count == 1 && !tex_json_first(listed)) {
        whole->own = mesh->materials;
        whole->part = mesh->materials->name;
        return TEX_OK;
    }
    if (count > TEX_MAX_PARTS)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "has more parts than the limit of %d; split the model", TEX_MAX_PARTS);
    size_t spent = 0;
    whole->is_all_parts = covered;
    whole->parts = calloc(count + 1, sizeof(tex_material *));
    if (!whole->parts)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; mesh && i < count; i++)
        TEX_TRY(
            add_part(whole, mesh->materials[i].name, &mesh->materials[i], &spent, build, error));
    TEX_JSON_EACH(part, mesh ? NULL : listed)
        TEX_TRY(add_part(whole, tex_json_key(part), NULL, &spent, build, error));
    return TEX_OK;
}

/* A top level that every part completes need not stand alone, and then keeps just its settings. */
static tex_status read_top_level(tex_material *whole, const tex_build_params *build,
                                 tex_error *error) {
    const tex_status status = tex_material_read_root(whole, build, error);
    if (status == TEX_OK || status == TEX_ERROR_MEMORY || !whole->is_all_parts)
        return status;
    for (; whole->count > 0; whole->own_count = --whole->count)
        tex_map_free(whole->maps[whole->count - 1]);
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++)
        forget_map(whole->root, kind);
    cJSON_DeleteItemFromObject(whole->root, "maps");
    cJSON_DeleteItemFromObject(whole->root, "layers");
    return tex_material_read_root(whole, build, error);
}

/* A fault that the first part merely inherited is told as the top level's. */
static tex_status blame_top_level(tex_material *whole, const tex_build_params *build,
                                  tex_status status, tex_error *error) {
    tex_error own;
    const tex_status alone =
        status == TEX_ERROR_MEMORY ? status : tex_material_read_root(whole, build, &own);
    if (alone == TEX_ERROR_MEMORY)
        return TEX_FAIL_MEMORY(error);
    if (error && alone == status && strstr(error->message, own.message))
        *error = own;
    return status;
}

static tex_status parse(tex_material *whole, const char *bytes, size_t size, tex_shared_mesh *known,
                        const tex_build_params *build, tex_error *error) {
    const char *name = tex_path_name(whole->path);
    tex_format_text(whole->name, sizeof whole->name, "%.*s", (int)(tex_path_extension(name) - name),
                    name);
    tex_format format = TEX_FORMAT_AUTO;
    if (memchr(bytes, '\0', size) &&
        tex_identify(&format, (const uint8_t *)bytes, TEX_MIN(size, TEX_SIGNATURE_BYTES), NULL) ==
            TEX_OK)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "is an image, not a material; `texkit preview --albedo` shows one");
    tex_buffer_append(&whole->text, bytes, size);
    TEX_TRY(tex_buffer_status(&whole->text, error));
    TEX_TRY(tex_json_parse(&whole->root, whole->text.data, size, error));
    const tex_json *mesh = tex_json_get(whole->root, "mesh");
    if (tex_json_type_of(mesh) > TEX_JSON_NULL) {
        const tex_document document = tex_document_of(whole);
        TEX_TRY(tex_setting_read(&document, mesh, tex_mesh_key_table()->params, whole, error));
        memcpy(whole->preview.view.mesh, whole->mesh, sizeof whole->mesh);
        TEX_TRY(tex_json_at(whole->root, mesh, tex_load_model(whole, known, error), error));
    }
    const tex_status status = read_parts(whole, build, error);
    return status == TEX_OK ? read_top_level(whole, build, error)
                            : blame_top_level(whole, build, status, error);
}

tex_status tex_material_parse(tex_material **material, const char *bytes, size_t size,
                              const char *path, const tex_build_params *build, tex_error *error) {
    TEX_TRY(start(material, path, error));
    return parse(*material, bytes, size, NULL, build, error);
}

tex_status tex_material_parse_again(tex_material **material, const char *bytes, size_t size,
                                    const tex_material *earlier, const tex_build_params *build,
                                    tex_error *error) {
    TEX_TRY(start(material, earlier->path, error));
    return parse(*material, bytes, size, earlier->shared, build, error);
}

tex_status tex_material_read(tex_material **material, const char *path,
                             const tex_build_params *build, tex_error *error) {
    *material = NULL;
    if (tex_preset_find(TEX_PRESET_MATERIAL, path) && !tex_file_exists(path))
        return TEX_FAIL(error, TEX_ERROR_IO,
                        "%s: no such file; `texkit presets %s > %s.json` copies that example", path,
                        path, path);
    if (!tex_same_word(tex_path_extension(path), ".json") && tex_file_exists(path) &&
        tex_is_mesh(path))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: is a mesh, not a material; `texkit import` writes one for it", path);
    tex_buffer text = {0};
    tex_status status = tex_read_file(&text, path, TEX_MAX_TEXT_BYTES, error);
    if (status == TEX_OK)
        status =
            tex_at(tex_input_name(path),
                   tex_material_parse(material, text.data, text.size, path, build, error), error);
    tex_buffer_free(&text);
    return status;
}

static tex_status keep_if_whole(tex_material **material, tex_status status) {
    if (status != TEX_OK) {
        tex_material_free(*material);
        *material = NULL;
    }
    return status;
}

tex_status tex_material_load(tex_material **material, const char *path, tex_error *error) {
    return keep_if_whole(material, tex_material_read(material, path, NULL, error));
}

tex_status tex_material_decode(tex_material **material, const char *text, size_t size,
                               const char *path, tex_error *error) {
    const tex_status status = tex_material_parse(material, text, size, path, NULL, error);
    return keep_if_whole(material, tex_at(tex_input_name(path), status, error));
}

tex_status tex_material_inputs(const char *path, tex_path_visitor *each, void *user,
                               tex_error *error) {
    tex_material *material = NULL;
    tex_status status = tex_material_read(&material, path, NULL, error);
    if (status != TEX_ERROR_MEMORY)
        status =
            material ? tex_material_visit(material, each, user, error) : each(user, path, error);
    if (status == TEX_OK && material)
        status = tex_preview_inputs(&material->preview, each, user, error);
    tex_material_free(material);
    return status;
}

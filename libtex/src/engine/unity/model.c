/* A model importer's "Remapped Materials", which a .meta file calls externalObjects. */
#include "core/path.h"
#include "engine/editor.h"
#include "engine/lines.h"

#include <string.h>

static const char IMPORTER[] = "ModelImporter:\n"
                               "  serializedVersion: 21300\n"
                               "  externalObjects: {}\n"
                               "  materials:\n"
                               "    materialImportMode: 2\n"
                               "    materialLocation: 1\n"
                               "  meshes:\n"
                               "    globalScale: 1\n"
                               "    useFileScale: 1\n"
                               "  tangentSpace:\n"
                               "    normalImportMode: 0\n"
                               "    tangentImportMode: 3\n";

static const char MATERIAL_LINK[] = " {fileID: 2100000, guid: ";

/* Unity writes a name bare or in single quotes where it can, and else as we do. */
static bool spells(const char *value, const char *name, const char *quoted) {
    const size_t length = strcspn(value, "\r\n");
    const size_t skipped = value[0] == '\'' && length > 1;
    return (length - 2 * skipped == strlen(name) &&
            strncmp(value + skipped, name, strlen(name)) == 0) ||
           tex_starts_with(value, quoted);
}

/* The offset of the value of that slot's "second", or 0. */
static size_t find_slot(const tex_buffer *meta, size_t list, const char *name, const char *quoted) {
    bool is_material = false;
    bool is_named = false;
    for (size_t at = tex_next_line(meta, list);
         at < meta->size && strspn(meta->data + at, " -") > 2; at = tex_next_line(meta, at)) {
        const char *line = meta->data + at + strspn(meta->data + at, " -");
        if (tex_starts_with(line, "type: "))
            is_material = tex_starts_with(line, "type: UnityEngine:Material");
        if (tex_starts_with(line, "name: "))
            is_named = spells(line + strlen("name: "), name, quoted);
        if (is_material && is_named && tex_starts_with(line, "second:"))
            return (size_t)(line - meta->data) + strlen("second:");
    }
    return 0;
}

static tex_status link_to(char link[TEX_MESSAGE_SIZE], const tex_model_remap *model,
                          const char *material, tex_error *error) {
    tex_guid guid;
    TEX_TRY(tex_unity_project_guid(model->guids, &guid, material, error));
    tex_format_text(link, TEX_MESSAGE_SIZE, "%s%s, type: 2}", MATERIAL_LINK, guid.text);
    return TEX_OK;
}

/* A slot is free if it is empty, or holds a material that a build has retired. So is a built
 * model's whose material is gone, as after its folder was copied without .meta files. */
static tex_status is_slot_free(bool *is_free, const char *value, const tex_model_remap *model,
                               tex_error *error) {
    char link[TEX_MESSAGE_SIZE];
    *is_free = tex_starts_with(value, " {instanceID: 0}");
    for (size_t i = 0; !*is_free && i < model->retired->count; i++) {
        TEX_TRY(link_to(link, model, model->retired->paths[i], error));
        *is_free = tex_starts_with(value, link);
    }
    if (*is_free || !model->is_built || !tex_starts_with(value, MATERIAL_LINK))
        return TEX_OK;
    bool exists = false;
    tex_format_text(link, sizeof link, "%.*s", (int)strcspn(value, "}"), value);
    TEX_TRY(tex_unity_names_material(&exists, model->guids, link, model->path, error));
    *is_free = !exists;
    return TEX_OK;
}

static tex_status set_slot(tex_buffer *meta, size_t list, const tex_model_remap *model,
                           const tex_model_slot *slot, const char *quoted, tex_error *error) {
    char link[TEX_MESSAGE_SIZE];
    const char *name = slot->name;
    const size_t known = find_slot(meta, list, name, quoted);
    TEX_TRY(link_to(link, model, slot->path, error));
    if (known && tex_starts_with(meta->data + known, link))
        return TEX_OK;
    bool is_free = false;
    if (known)
        TEX_TRY(is_slot_free(&is_free, meta->data + known, model, error));
    if (is_free) {
        tex_replace_value(meta, known, link);
    } else if (known) {
        tex_notify(model->context, TEX_NOTE,
                   "%s: \"%s\" is remapped to another material, and stays so; clear that under "
                   "Materials in its inspector",
                   model->path, name);
    } else {
        tex_replace_value(meta, list, "");
        const size_t at = tex_next_line(meta, list);
        tex_insert_line(meta, at, "    second:%s", link);
        tex_insert_line(meta, at, "      name: ");
        tex_splice_text(meta, at + strlen("      name: "), 0, quoted);
        tex_insert_line(meta, at, "      assembly: UnityEngine.CoreModule");
        tex_insert_line(meta, at, "      type: UnityEngine:Material");
        tex_insert_line(meta, at, "  - first:");
    }
    return TEX_OK;
}

tex_status tex_unity_remap(tex_buffer *meta, const tex_model_remap *model, tex_error *error) {
    tex_guid guid;
    if (!*tex_skip_space(meta->data) && strcmp(tex_path_extension(model->path), ".glb") == 0) {
        tex_notify(model->context, TEX_NOTE,
                   "%s: Unity imports glTF only through a package; once that has, build again to "
                   "remap its materials",
                   model->path);
        return TEX_OK;
    }
    if (!*tex_skip_space(meta->data)) {
        TEX_TRY(tex_unity_project_guid(model->guids, &guid, model->path, error));
        meta->size = 0;
        tex_buffer_print(meta, "fileFormatVersion: 2\nguid: %s\n%s", guid.text, IMPORTER);
    }
    TEX_TRY(tex_buffer_status(meta, error));
    const size_t list = tex_find_value(meta, (tex_lines){0, meta->size}, 2, "externalObjects", ':');
    if (!list)
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "%s.meta: has no externalObjects; have Unity import the model again, or "
                        "delete the file",
                        model->path);
    for (size_t i = model->count; i-- > 0 && !meta->failed;) {
        if (!model->slots[i].name)
            continue;
        const char *name = model->slots[i].name;
        const bool is_bare =
            name[0] > '9' &&
            !name[strspn(name,
                         "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-")];
        tex_buffer quoted = {0};
        (is_bare ? tex_buffer_add : tex_unity_material_format.quote)(&quoted, name);
        const tex_status status =
            quoted.failed ? TEX_FAIL_MEMORY(error)
                          : set_slot(meta, list, model, &model->slots[i], quoted.data, error);
        tex_buffer_free(&quoted);
        TEX_TRY(status);
    }
    return tex_buffer_status(meta, error);
}

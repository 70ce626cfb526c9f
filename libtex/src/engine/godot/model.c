/* Putting materials on a model's parts: by its import settings, or by a scene. */
#include "core/path.h"
#include "engine/editor.h"
#include "engine/lines.h"

#include <string.h>

static void quote(tex_buffer *text, const char *string) {
    tex_godot_material_format.quote(text, string);
}

/* Where the members of the dictionary at `key` start. It is added at `parent` if it is missing. */
static size_t open_dictionary(tex_buffer *import, size_t parent, const char *key) {
    const char *found = strstr(import->data + parent, key);
    if (found)
        return (size_t)(found - import->data) + strlen(key);
    tex_splice_text(import, parent, 0,
                    *tex_skip_space(import->data + parent) == '}' ? "\n}\n" : "\n},");
    tex_splice_text(import, parent, 0, key);
    return parent + strlen(key);
}

/* A material that lies apart from any model of this name is the artist's own copy. */
static bool is_own_copy(const char *resource, size_t length, const tex_model_remap *model) {
    char path[TEX_TEXT_SIZE], beside[TEX_TEXT_SIZE];
    return tex_format_text(path, sizeof path, "%s%.*s", model->project->folder, (int)length,
                           resource) &&
           tex_file_exists(path) &&
           tex_path_beside(beside, path, tex_path_name(model->path), NULL) == TEX_OK &&
           !tex_file_exists(beside);
}

/* Only a path to a file of our name is ours to correct, as after the folder was copied. Godot may
 * have turned it into a uid, or the artist have chosen another. */
static void correct_path(tex_buffer *import, const char *entry, const char *path,
                         const tex_model_remap *model) {
    static const char scheme[] = "\"res://";
    static const char key[] = "\n\"use_external/path\": ";
    const char *value = strstr(entry, key);
    const char *end = strstr(entry, "\n}");
    if (!value || !end || value > end || !tex_starts_with(value += strlen(key), scheme))
        return;
    const size_t length = 1 + strcspn(value + 1, "\"\n") + 1;
    const char *name = strrchr(path, '/');
    if (length <= strlen(name) ||
        strncmp(value + length - 1 - strlen(name), name, strlen(name)) != 0 ||
        is_own_copy(value + strlen(scheme), length - strlen(scheme) - 1, model))
        return;
    tex_buffer quoted = {0};
    quote(&quoted, path);
    if (!quoted.failed)
        tex_splice_text(import, (size_t)(value - import->data), length, quoted.data);
    import->failed |= quoted.failed;
    tex_buffer_free(&quoted);
}

static void add_slot(tex_buffer *import, size_t materials, const tex_model_slot *slot,
                     const tex_model_remap *model) {
    const tex_project *project = model->project;
    char absolute[TEX_TEXT_SIZE];
    char path[TEX_TEXT_SIZE];
    tex_path_absolute(absolute, slot->path);
    tex_format_text(path, sizeof path, "res://%s",
                    absolute + TEX_MIN(strlen(project->folder), strlen(absolute)));
    tex_buffer entry = {0};
    tex_buffer_add(&entry, "\n");
    quote(&entry, slot->name);
    tex_buffer_add(&entry, ": {");
    const char *known = entry.failed ? NULL : strstr(import->data + materials, entry.data);
    if (known) {
        correct_path(import, known, path, model);
    } else {
        tex_buffer_add(&entry, "\n\"use_external/enabled\": true,\n\"use_external/path\": ");
        quote(&entry, path);
        tex_buffer_add(&entry, *tex_skip_space(import->data + materials) == '}' ? "\n}" : "\n},");
        tex_splice_text(import, materials, 0, entry.failed ? "" : entry.data);
    }
    import->failed |= entry.failed;
    tex_buffer_free(&entry);
}

tex_status tex_godot_remap(tex_buffer *import, const tex_model_remap *model, tex_error *error) {
    static const char subresources[] = "\n_subresources={";
    if (!*tex_skip_space(import->data))
        tex_buffer_print(import,
                         "[remap]\n\nimporter=\"scene\"\nimporter_version=1\ntype="
                         "\"PackedScene\"\n\n[params]\n%s}\n",
                         subresources);
    TEX_TRY(tex_buffer_status(import, error));
    const char *start = strstr(import->data, subresources);
    if (!start || !strchr(start, '}'))
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "%s.import: does not import a scene; restore it, or delete the file",
                        model->path);
    const size_t materials = open_dictionary(
        import, (size_t)(start - import->data) + strlen(subresources), "\n\"materials\": {");
    for (size_t i = model->count; i-- > 0 && !import->failed;)
        add_slot(import, materials, &model->slots[i], model);
    return tex_buffer_status(import, error);
}

/* Godot renames a model's nodes as it imports them, so the script goes by the materials' names. */
static const char SCRIPT[] =
    "@tool\n"
    "extends Node\n\n"
    "@export var materials := {}\n\n\n"
    "func _notification(what):\n"
    "\tif what != NOTIFICATION_PARENTED:\n"
    "\t\treturn\n"
    "\tfor node in get_parent().find_children('*', 'MeshInstance3D', true, false):\n"
    "\t\tfor surface in node.mesh.get_surface_count():\n"
    "\t\t\tvar own = node.mesh.surface_get_material(surface)\n"
    "\t\t\tif own and materials.has(own.resource_name):\n"
    "\t\t\t\tnode.mesh.surface_set_material(surface, materials[own.resource_name])\n";

void tex_godot_write_scene(tex_buffer *text, const char *model, const tex_model_slot *slots,
                           size_t count) {
    tex_buffer_add(text,
                   "[gd_scene format=3]\n\n[ext_resource type=\"PackedScene\" id=\"model\" path=");
    quote(text, tex_path_name(model));
    for (size_t i = 0; i < count; i++) {
        tex_buffer_print(text, "]\n[ext_resource type=\"Material\" id=\"part%zu\" path=", i);
        quote(text, tex_path_name(slots[i].path));
    }
    tex_buffer_print(
        text,
        "]\n\n[sub_resource type=\"GDScript\" id=\"assign\"]\nscript/source = \"%s\"\n\n"
        "[node name=\"Model\" instance=ExtResource(\"model\")]\n\n"
        "[node name=\"Materials\" type=\"Node\" parent=\".\"]\nscript = "
        "SubResource(\"assign\")\nmaterials = {",
        SCRIPT);
    for (size_t i = 0; i < count; i++) {
        tex_buffer_add(text, i ? ",\n" : "\n");
        quote(text, slots[i].name);
        tex_buffer_print(text, ": ExtResource(\"part%zu\")", i);
    }
    tex_buffer_add(text, "\n}\n");
}

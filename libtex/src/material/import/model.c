#include "material/import/model.h"

#include "core/path.h"
#include "io/format.h"
#include "io/replace.h"
#include "mesh/gltf/gltf.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_STEM = 100 };

/* Those that no material uses, such as an avatar's thumbnail, are the artist's too. */
static tex_status embed_all_images(tex_gltf *gltf, void *user) {
    (void)user;
    tex_gltf *own = gltf->original ? gltf->original : gltf;
    for (size_t i = 0; i < own->counts[TEX_GLTF_IMAGE]; i++) {
        tex_gltf_object *image = &own->objects[TEX_GLTF_IMAGE][i];
        const char *uri = tex_json_string(tex_json_get(image->json, "uri"));
        if (!uri || tex_scan_word(&uri, "data:"))
            TEX_TRY(tex_gltf_image(own, image));
    }
    return TEX_OK;
}

/* Letters, digits and a few marks, which every file system and a material's paths take. */
static void make_stem(char stem[LONGEST_STEM], const char *name, size_t length) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com?", "lpt?"};
    size_t size = 0;
    for (const char *c = name, *next = name; c < name + length && size + 8 < LONGEST_STEM;
         c = next) {
        const uint32_t code = tex_next_character(&next);
        if (code > '~' ? tex_is_printable(code)
                       : code > ' ' && !strchr("<>:\"/\\|?*.;=&'#$%`", (int)code)) {
            memcpy(stem + size, c, (size_t)(next - c));
            size += (size_t)(next - c);
        } else if (size > 0 && stem[size - 1] != '_') {
            stem[size++] = '_';
        }
    }
    stem[size] = '\0';
    for (size_t i = 0; i < TEX_COUNT_OF(devices); i++) {
        if (tex_wildcard_matches(devices[i], stem))
            memcpy(stem + size, "_", 2);
    }
}

/* Gives the name of its first use, for an image that has none of its own. */
static void list_uses(tex_model_image *out, char first[TEX_TEXT_SIZE], const tex_mesh *mesh,
                      const tex_mesh_image *image) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        size_t count = 0;
        for (size_t i = 0; i < mesh->material_count; i++) {
            if (mesh->materials[i].textures[kind].image != image)
                continue;
            const char *name = mesh->materials[i].name;
            const size_t length = strlen(out->uses);
            if (length == 0)
                tex_format_text(first, TEX_TEXT_SIZE, "%s_%s", name, tex_kind_key(kind));
            if (count++ == 0)
                tex_format_text(out->uses + length, sizeof out->uses - length, "%s%s of %s",
                                length ? "; " : "", tex_kind_key(kind), name);
            else
                tex_format_text(out->uses + length, sizeof out->uses - length, ", %s", name);
        }
    }
    tex_make_printable(out->uses);
}

static bool is_taken(const tex_model_import *model, size_t count, const char *path) {
    for (size_t i = 0; i < count; i++) {
        if (tex_compare_paths_folded(model->images[i].path, path) == 0)
            return true;
    }
    return false;
}

static tex_status name_image(tex_model_import *model, size_t index, const char *folder,
                             tex_error *error) {
    const tex_mesh_image *image = &model->mesh->images[index];
    char path[TEX_TEXT_SIZE] = "image";
    list_uses(&model->images[index], path, model->mesh, image);
    const char *name = image->name + strlen(image->name);
    while (name > image->name && !strchr("/\\", name[-1]))
        name--;
    const char *extension = tex_path_extension(name);
    const bool is_numbered =
        tex_wildcard_matches("image?*", name) &&
        strspn(name + strlen("image"), " _0123456789") == strlen(name) - strlen("image");
    char stem[LONGEST_STEM];
    make_stem(stem, name,
              tex_format_of_extension(extension) ? (size_t)(extension - name) : strlen(name));
    if (is_numbered || !stem[0])
        make_stem(stem, path, strlen(path));
    tex_format format = TEX_FORMAT_AUTO;
    const bool known =
        image->bytes && tex_identify(&format, image->bytes,
                                     TEX_MIN(image->size, TEX_SIGNATURE_BYTES), NULL) == TEX_OK;
    extension = known ? tex_format_row(format)->extension : "bin";
    TEX_TRY(image->path ? tex_path_format(path, error, "%s", image->path)
                        : tex_path_format(path, error, "%s/%s.%s", folder, stem, extension));
    for (size_t number = index + 1; !image->path && is_taken(model, index, path); number++)
        TEX_TRY(tex_path_format(path, error, "%s/%s_%zu.%s", folder, stem, number, extension));
    model->images[index].path = tex_strdup(path);
    return model->images[index].path ? TEX_OK : TEX_FAIL_MEMORY(error);
}

/* "hero_high" for "hero" or "hero_low", and "high" for "low", preferably in the same format. */
static void find_high_mesh(tex_model_import *model) {
    static const char *const words[][2] = {
        {"low", "high"}, {"lowpoly", "highpoly"}, {"lp", "hp"}, {"", "_high"}};
    const char *own = tex_path_name(model->source);
    const size_t length = strlen(model->name);
    char folder[TEX_TEXT_SIZE];
    tex_format_text(folder, sizeof folder, "%.*s.", (int)(own - model->source), model->source);
    tex_listing *listing = tex_listing_open(folder);
    for (tex_folder_entry entry; listing && tex_listing_next(listing, &entry);) {
        const char *extension = tex_path_extension(entry.name);
        for (size_t i = 0; i < TEX_COUNT_OF(words) && entry.kind == TEX_FILE_REGULAR; i++) {
            const size_t kept = length - TEX_MIN(length, strlen(words[i][0]));
            char path[TEX_TEXT_SIZE];
            tex_format_text(path, sizeof path, "%.*s%s%s", (int)kept, own, words[i][1], extension);
            if (tex_strcasecmp(model->name + kept, words[i][0]) != 0 ||
                tex_strcasecmp(path, entry.name) != 0 ||
                !tex_format_text(path, sizeof path, "%.*s%s", (int)(own - model->source),
                                 model->source, entry.name) ||
                !tex_is_mesh(path))
                continue;
            const bool matches = tex_same_word(extension, tex_path_extension(own));
            const bool matched =
                tex_same_word(tex_path_extension(model->high), tex_path_extension(own));
            if (!model->high[0] || (matches == matched ? strcmp(path, model->high) < 0 : matches))
                memcpy(model->high, path, sizeof path);
        }
    }
    tex_listing_close(listing);
}

/* Unless `for_real`, it only asks whether the file may be written. */
static tex_status save(tex_model_import *model, const char *path, const void *bytes, size_t size,
                       bool force, bool for_real) {
    const tex_replace_rule rule = {force ? TEX_REPLACES_ANY : TEX_REPLACES_NOTHING, .chosen = true,
                                   .is_source = true};
    if (tex_file_holds(path, bytes, size))
        return TEX_OK;
    if (!for_real)
        return tex_check_replace(path, rule, &model->result.error);
    model->result.written = true;
    return tex_file_replace(path, &(tex_buffer){.data = (char *)bytes, .size = size}, rule,
                            &model->result.error);
}

static tex_status make_folder(const char *path, tex_error *error) {
    const int code = tex_make_folders(path);
    return code == 0 ? TEX_OK : tex_fail_system(error, path, "cannot make the folder", code);
}

static tex_status save_all(tex_model_import *model, const tex_buffer *json, const char *textures,
                           bool force, bool for_real) {
    tex_error *error = &model->result.error;
    for (size_t i = 0; i < model->image_count; i++) {
        const tex_mesh_image *image = &model->mesh->images[i];
        if (image->path)
            continue;
        const tex_file_kind kind = tex_link_status(textures).kind;
        if (kind != TEX_FILE_MISSING && kind != TEX_FILE_FOLDER)
            return TEX_FAIL(error, TEX_ERROR_IO,
                            "%s: is a link or a file, and not a folder; move it away", textures);
        TEX_TRY(for_real ? make_folder(textures, error) : TEX_OK);
        TEX_TRY(save(model, model->images[i].path, image->bytes, image->size, force, for_real));
    }
    return save(model, model->material, json->data, json->size, force, for_real);
}

static tex_status name_files(tex_model_import *model, char textures[TEX_TEXT_SIZE],
                             const char *folder, tex_error *error) {
    const char *own = tex_path_name(model->source);
    const bool beside = !folder || !folder[0];
    char stem[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(model->name, error, "%.*s", (int)(tex_path_extension(own) - own), own));
    TEX_TRY(beside ? tex_path_format(stem, error, "%.*s%s", (int)(own - model->source),
                                     model->source, model->name)
                   : tex_path_format(stem, error, "%s%s%s", folder,
                                     tex_is_separator(folder[strlen(folder) - 1]) ? "" : "/",
                                     model->name));
    TEX_TRY(tex_path_format(model->material, error, "%s.json", stem));
    TEX_TRY(tex_path_format(textures, error, "%s_textures", stem));
    if (tex_same_file(model->material, model->source))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: is where its material would go; call it .gltf", model->source);
    const size_t count = model->mesh->image_count;
    model->images = calloc(count + 1, sizeof *model->images);
    model->files = calloc(count + 1, sizeof *model->files);
    if (!model->images || !model->files)
        return TEX_FAIL_MEMORY(error);
    for (model->image_count = 0; model->image_count < count; model->image_count++) {
        const tex_model_image *image = &model->images[model->image_count];
        TEX_TRY(name_image(model, model->image_count, textures, error));
        model->files[model->image_count] =
            (tex_import_file){image->path, image->uses[0] ? image->uses : NULL,
                              image->uses[0] ? NULL : "no part shows it"};
    }
    return beside ? TEX_OK : make_folder(folder, error);
}

static tex_status import_model(tex_model_import *model, tex_buffer *json, const char *folder,
                               tex_import_params params, const tex_context *context) {
    tex_error *error = &model->result.error;
    tex_mesh_builder builder = {
        .path = model->source, .context = context, .inspect = embed_all_images};
    char textures[TEX_TEXT_SIZE];
    TEX_TRY(tex_builder_load(&model->mesh, &builder, error));
    TEX_TRY(name_files(model, textures, folder, error));
    if (params.derive && !model->mesh->has_uvs)
        tex_notify(context, TEX_WARNING,
                   "%s: has no UVs, so nothing can be baked for it; unwrap it", model->source);
    if (params.derive)
        find_high_mesh(model);
    TEX_TRY(tex_print_model_material(json, model, params.derive && model->mesh->has_uvs, error));
    if (model->unfit)
        tex_notify(context, TEX_NOTE,
                   "%s: nothing is baked for parts such as \"%.80s\", whose UVs repeat or overlap; "
                   "unwrap them into the unit square",
                   model->source, model->unfit);
    TEX_TRY(save_all(model, json, textures, params.force, false));
    return save_all(model, json, textures, params.force, true);
}

void tex_import_model(tex_model_import *model, const char *source, const char *folder,
                      tex_import_params params, const tex_context *context) {
    tex_buffer json = {0};
    tex_import_set *result = &model->result;
    model->source = source;
    result->error.status = import_model(model, &json, folder, params, context);
    result->name = model->name;
    result->material = model->material;
    result->derived = model->derived;
    result->files = model->files;
    result->file_count = model->image_count;
    tex_buffer_free(&json);
    tex_mesh_free(model->mesh);
    model->mesh = NULL;
}

void tex_model_import_free(tex_model_import *model) {
    for (size_t i = 0; i < model->image_count; i++)
        free(model->images[i].path);
    free(model->images);
    free(model->files);
}

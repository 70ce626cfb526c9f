/* Reading a material file as a whole. */
#include "material/material.h"

#include "core/path.h"
#include "io/format.h"
#include "material/graph.h"
#include "material/sections.h"
#include "ramp/preset.h"

#include <stdlib.h>
#include <string.h>

const tex_param_table *tex_size_key_table(void) {
    static const tex_param key = {TEX_FIELD(tex_material, "size", size, TEX_PARAM_COUNT), .min = 1,
                                  .max = TEX_MAX_SIDE,
                                  .help = "Caps the longer side of every texture but ramps"};
    static const tex_param_table table = {&key, 1, sizeof(tex_material)};
    return &table;
}

static void override_writing(tex_write_params *write, tex_write_params wanted) {
    write->format = wanted.format ? wanted.format : write->format;
    write->compression = wanted.compression ? wanted.compression : write->compression;
    write->codec = wanted.codec ? wanted.codec : write->codec;
    write->quality = wanted.quality ? wanted.quality : write->quality;
    write->no_mips |= wanted.no_mips;
    write->flip_rows |= wanted.flip_rows;
}

static void override_map(tex_map *map, const tex_build_params *build) {
    override_writing(&map->write, build->write);
    tex_bits *bits = tex_operation_field(&map->recipe, "bits");
    if (!build->bits || tex_map_is_hidden(map) || !(bits || tex_map_is_ramp(map)))
        return;
    map->asked_bits = build->bits;
    if (bits)
        *bits = build->bits;
}

static tex_status read_map(tex_material *material, const char *key, tex_kind kind,
                           const tex_json *section, tex_error *error) {
    if (tex_json_type_of(section) <= TEX_JSON_NULL)
        return TEX_OK;
    tex_map *map = NULL;
    TEX_TRY(tex_material_add_map(material, &map, key, kind, error));
    material->own_count++;
    map->section = section;
    return tex_read_section(material, map, error);
}

/* The name becomes part of a file's, on any system. */
static tex_status check_map_name(const tex_material *material, const tex_json *member,
                                 tex_error *error) {
    const char *key = tex_json_key(member);
    if (tex_kind_find(key) != TEX_KIND_NONE || tex_same_word(key, "preview"))
        return TEX_FAIL_AT(material, member, error,
                           "is a key of the material itself; move it there, or rename it");
    if (!key[0] || strlen(key) >= TEX_MAP_KEY_SIZE)
        return TEX_FAIL_AT(material, member, error, "a map's name has 1 to %d bytes; rename it",
                           TEX_MAP_KEY_SIZE - 1);
    for (const char *c = key; *c; c++) {
        if ((uint8_t)*c < ' ' || strchr("/\\:*?\"<>|", *c))
            return TEX_FAIL_AT(material, member, error,
                               "a file's name cannot hold the '%c' in this name; rename the map",
                               *c);
    }
    return TEX_OK;
}

static tex_status read_own_maps(tex_material *material, tex_error *error) {
    const tex_json *maps = tex_json_get(material->root, "maps");
    if (tex_json_type_of(maps) <= TEX_JSON_NULL)
        return TEX_OK;
    if (tex_json_type_of(maps) != TEX_JSON_OBJECT)
        return TEX_FAIL_AT(material, maps, error,
                           "is not an object; write { \"NAME\": { \"make\": ... }, ... }");
    if (tex_json_count(maps) > TEX_MAX_MAPS)
        return TEX_FAIL(error, TEX_ERROR_LIMIT, "maps: has more than %d; split the material",
                        TEX_MAX_MAPS);
    TEX_JSON_EACH(member, maps) {
        TEX_TRY(check_map_name(material, member, error));
        TEX_TRY(read_map(material, tex_json_key(member), TEX_KIND_NONE, member, error));
    }
    return TEX_OK;
}

/* A texture that the preview section names counts as a finished one of the material. */
static tex_status adopt_preview_textures(tex_material *material, const tex_json *preview,
                                         tex_error *error) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const char *key = tex_kind_key(kind);
        const char *named = material->preview.maps[kind];
        if (!named[0])
            continue;
        if (tex_material_find(material, key))
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "preview.%s: the material has its own \"%s\"; keep one", key, key);
        tex_map *map = NULL;
        TEX_TRY(tex_material_add_map(material, &map, key, tex_kind_find(key), error));
        material->own_count++;
        map->section = preview;
        TEX_TRY(tex_json_at(material->root, preview, tex_read_source(map, named, error), error));
        TEX_TRY(tex_params_set(tex_preview_table(), &material->preview, key, "", error));
    }
    return TEX_OK;
}

static tex_status read_preview(tex_material *material, tex_error *error) {
    const tex_json *section = tex_json_get(material->root, "preview");
    const tex_json_type type = tex_json_type_of(section);
    const tex_binding bindings[] = {{tex_preview_table(), &material->preview},
                                    {tex_preset_key_table(), material->preview_preset}};
    material->has_picture = type != TEX_JSON_BOOL || tex_json_is_true(section);
    if (type > TEX_JSON_BOOL)
        TEX_TRY(tex_read_over_preset(material, section, bindings, TEX_COUNT_OF(bindings), NULL,
                                     TEX_PRESET_PREVIEW, error));
    material->preview.view.bare = true;
    return adopt_preview_textures(material, section, error);
}

/* The preview reads the normal map as it is written. */
static tex_status describe_normal_map(tex_material *material, tex_error *error) {
    const tex_map *map = tex_material_kind(material, TEX_KIND_NORMAL);
    if (!map)
        return TEX_OK;
    const tex_json *preview = tex_json_get(material->root, "preview");
    const tex_json *at_odds = material->preview.shading.layout != map->meaning.layout
                                  ? tex_json_get(preview, "layout")
                                  : NULL;
    const tex_green green = map->meaning.green;
    const bool engine_decides = material->engine && !tex_operation_states(&map->recipe, "green") &&
                                green != TEX_GREEN_UP &&
                                green == tex_engine_green(material->engine);
    if (!at_odds && material->preview.shading.green && material->preview.shading.green != green &&
        !engine_decides)
        at_odds = tex_json_get(preview, "green");
    if (at_odds)
        return TEX_FAIL_AT(material, at_odds, error,
                           "differs from the \"normal\" section, which decides it; set it there");
    material->preview.shading.layout = map->meaning.layout;
    material->preview.shading.green = green;
    return TEX_OK;
}

static tex_status check_opposites(const tex_material *material, tex_error *error) {
    for (size_t i = 0; i < material->own_count; i++) {
        const tex_map *map = material->maps[i];
        const tex_kind inverse = map->kind ? tex_kind_describe(map->kind)->inverse : TEX_KIND_NONE;
        if (inverse && tex_material_kind(material, inverse))
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "has both \"%s\" and \"%s\", each one minus the other; keep one",
                            map->key, tex_kind_describe(inverse)->key);
    }
    return TEX_OK;
}

static tex_status read_settings(tex_material *material, tex_error *error) {
    if (tex_json_get(material->root, "stops") || tex_json_get(material->root, "rows"))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "is a ramp preset, not a material; give it to `texkit ramp` or --ramp");
    const char *sections[TEX_KIND_COUNT + 2] = {"maps", "preview"};
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++)
        sections[kind + 1] = tex_kind_describe(kind)->key;
    const tex_binding bindings[] = {{tex_engine_table(), &material->engine},
                                    {tex_write_table(), &material->write},
                                    {tex_size_key_table(), material}};
    const tex_document document = tex_document_of(material);
    const char *name = tex_json_string(tex_json_get(material->root, "name"));
    if (name && name[0])
        tex_format_text(material->name, sizeof material->name, "%s", name);
    return tex_settings_read(&document, material->root, bindings, TEX_COUNT_OF(bindings), sections,
                             error);
}

static tex_status read_document(tex_material *material, const tex_build_params *build,
                                tex_error *error) {
    TEX_TRY(read_settings(material, error));
    if (build && build->engine)
        material->engine = build->engine;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const char *key = tex_kind_describe(kind)->key;
        TEX_TRY(read_map(material, key, kind, tex_json_get(material->root, key), error));
    }
    TEX_TRY(read_preview(material, error));
    TEX_TRY(read_own_maps(material, error));
    TEX_TRY(check_opposites(material, error));
    for (size_t i = 0; build && i < material->count; i++)
        override_map(material->maps[i], build);
    if (build) {
        override_writing(&material->write, build->write);
        material->has_picture &= !build->no_preview;
        material->asked_bits = build->bits;
    }
    TEX_TRY(tex_material_link(material, 0, error));
    return describe_normal_map(material, error);
}

tex_status tex_material_parse(tex_material **material, const char *bytes, size_t size,
                              const char *path, const tex_build_params *build, tex_error *error) {
    tex_material *read = *material = calloc(1, sizeof **material);
    if (!read)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_path_format(read->path, error, "%s", path));
    const char *name = tex_path_name(path);
    tex_format_text(read->name, sizeof read->name, "%.*s", (int)(tex_path_extension(name) - name),
                    name);
    tex_params_reset(tex_preview_table(), &read->preview);
    read->write = tex_write_defaults();
    tex_format format = TEX_FORMAT_AUTO;
    if (memchr(bytes, '\0', size) &&
        tex_identify(&format, (const uint8_t *)bytes, TEX_MIN(size, TEX_SIGNATURE_BYTES), NULL) ==
            TEX_OK)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "is an image, not a material; `texkit preview --albedo` shows one");
    tex_buffer_append(&read->text, bytes, size);
    TEX_TRY(tex_buffer_status(&read->text, error));
    TEX_TRY(tex_json_parse(&read->root, read->text.data, size, error));
    return read_document(read, build, error);
}

tex_status tex_material_read(tex_material **material, const char *path,
                             const tex_build_params *build, tex_error *error) {
    *material = NULL;
    if (tex_preset_find(TEX_PRESET_MATERIAL, path) && !tex_file_exists(path))
        return TEX_FAIL(error, TEX_ERROR_IO,
                        "%s: no such file; `texkit presets %s > %s.json` copies that example", path,
                        path, path);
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

void tex_material_free(tex_material *material) {
    if (!material)
        return;
    for (size_t i = 0; i < material->count; i++)
        tex_map_free(material->maps[i]);
    free((void *)material->maps);
    free((void *)material->order);
    tex_json_free(material->root);
    tex_buffer_free(&material->text);
    free(material);
}

const char *tex_material_name(const tex_material *material) {
    return material->name;
}

const tex_material_map *tex_material_map_at(const tex_material *material, size_t index) {
    return index < material->own_count ? &material->maps[index]->about : NULL;
}

typedef struct file_visit {
    tex_path_visitor *each;
    void *user;
} file_visit;

static tex_status visit_unless_map(void *state, const char *name, tex_error *error) {
    const file_visit *visit = state;
    return tex_names_map(name) ? TEX_OK : visit->each(visit->user, name, error);
}

static tex_status visit_preset(const char *source, file_visit *visit, tex_error *error) {
    return source && source[0] && tex_source_is_path(source)
               ? visit->each(visit->user, source, error)
               : TEX_OK;
}

static tex_status visit_rows(const tex_material *material, const tex_map *map, file_visit *visit,
                             tex_error *error) {
    const tex_document document = tex_document_of(material);
    if (map->method == TEX_MAP_RAMP_INLINE)
        return tex_ramp_row_inputs(&document, map->section, visit->each, visit->user, error);
    return tex_map_is_ramp(map) && map->input && tex_source_is_path(map->input)
               ? tex_ramp_inputs(map->input, visit->each, visit->user, error)
               : TEX_OK;
}

tex_status tex_material_visit(const tex_material *material, tex_path_visitor *each, void *user,
                              tex_error *error) {
    file_visit visit = {each, user};
    TEX_TRY(each(user, material->path, error));
    TEX_TRY(visit_preset(material->preview_preset, &visit, error));
    for (size_t i = 0; i < material->own_count; i++) {
        TEX_TRY(
            tex_map_visit(material->maps[i], &(tex_context){0}, visit_unless_map, &visit, error));
        TEX_TRY(visit_preset(material->maps[i]->preset, &visit, error));
        TEX_TRY(visit_rows(material, material->maps[i], &visit, error));
    }
    return tex_params_files(tex_preview_table(), &material->preview, each, user, error);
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

/* Reading the keys of one material, or of one part. */
#include "material/material.h"
#include "io/format.h"

#include "core/path.h"
#include "material/graph.h"
#include "material/model.h"
#include "material/sections.h"
#include "ramp/preset.h"

#include <stdlib.h>
#include <string.h>

static tex_status parse_size(void *field, const char *text, tex_error *error) {
    const tex_param *resize = tex_params_find(tex_convert_table(), "resize");
    if (strchr(text, '%') || !text[strspn(text, "0x")] ||
        resize->parse(field, text, NULL) != TEX_OK)
        return TEX_FAIL(
            error, TEX_ERROR_ARGUMENT,
            "\"%.80s\" is not a size; give the longer side, 1 to %d, or \"WIDTHxHEIGHT\"", text,
            TEX_MAX_SIDE);
    return TEX_OK;
}

static void format_size(const void *field, char text[TEX_TEXT_SIZE]) {
    tex_params_find(tex_convert_table(), "resize")->format(field, text);
}

const tex_param_table *tex_size_key_table(void) {
    static const tex_param key = {
        TEX_FIELD(tex_material, "size", stated_size, TEX_PARAM_CUSTOM), .placeholder = "N|WxH",
        .parse = parse_size, .format = format_size,
        .help = "Caps the longer side of every texture but ramps, or sets both sides"};
    static const tex_param_table table = {&key, 1, sizeof(tex_material)};
    return &table;
}

const tex_param_table *tex_mesh_key_table(void) {
    static const tex_param key = {TEX_FIELD(tex_material, "mesh", mesh, TEX_PARAM_SOURCE),
                                  .help = "The model that the material is for"};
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
    if (kind && tex_json_is_none(section)) {
        material->left_out |= 1U << kind | 1U << tex_kind_describe(kind)->inverse;
        return TEX_OK;
    }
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
    /* Materials of release 1.1 may have maps of their own by the names of later kinds. */
    const tex_kind kind = tex_kind_find(key);
    const bool is_kind = kind >= TEX_KIND_SHADE ? tex_material_kind(material, kind) ||
                                                      tex_mesh_offers(material->own, kind)
                                                : kind != TEX_KIND_NONE;
    if (is_kind || tex_same_word(key, "preview"))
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
    /* A mesh that is only the preview's is there to show this material alone. */
    tex_view_params *view = &material->preview.view;
    view->bare |= view->mesh[0] && !material->mesh[0] && !material->part && !material->part_count;
    if (material->mesh[0])
        memcpy(view->mesh, material->mesh, sizeof view->mesh);
    if (view->bare)
        material->own = NULL;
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
    const char *sections[TEX_KIND_COUNT + 4] = {"maps", "preview", "parts", "layers"};
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++)
        sections[kind + 3] = tex_kind_describe(kind)->key;
    const tex_binding bindings[] = {{tex_engine_table(), &material->engine},
                                    {tex_write_table(), &material->write},
                                    {tex_reading_table(), &material->reading},
                                    {tex_size_key_table(), material},
                                    {tex_mesh_key_table(), material}};
    const tex_document document = tex_document_of(material);
    const char *name = tex_json_string(tex_json_get(material->root, "name"));
    if (name && name[0] && !material->is_part)
        tex_format_text(material->name, sizeof material->name, "%s", name);
    return tex_settings_read(&document, material->root, bindings, TEX_COUNT_OF(bindings), sections,
                             error);
}

/* A bake, or noise on the mesh, and what is made of it, fits the first UVs as they are. */
static void find_unplaced(tex_material *material) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_map *map = tex_material_kind(material, kind);
        while (map && !tex_map_is_generated(map))
            map = tex_material_named(material, tex_map_source(map));
        if (map && map->recipe.argument_count > 0)
            material->preview.unplaced |=
                1U << (kind == TEX_KIND_SMOOTHNESS ? TEX_KIND_ROUGHNESS : kind);
    }
}

tex_status tex_material_read_root(tex_material *material, const tex_build_params *build,
                                  tex_error *error) {
    TEX_TRY(read_settings(material, error));
    material->size = TEX_MAX(material->stated_size.width, material->stated_size.height);
    if (build && build->engine)
        material->engine = build->engine;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const char *key = tex_kind_describe(kind)->key;
        TEX_TRY(read_map(material, key, kind, tex_json_get(material->root, key), error));
    }
    TEX_TRY(read_preview(material, error));
    TEX_TRY(read_own_maps(material, error));
    TEX_TRY(check_opposites(material, error));
    TEX_TRY(tex_material_cut_alike(material, error));
    TEX_TRY(tex_inherit_from_mesh(material, build != NULL, error));
    for (size_t i = 0; build && i < material->count; i++)
        override_map(material->maps[i], build);
    if (build) {
        override_writing(&material->write, build->write);
        material->has_picture &= !build->no_preview;
        material->asked_bits = build->bits;
    }
    TEX_TRY(tex_material_link(material, 0, error));
    find_unplaced(material);
    TEX_TRY(tex_expand_layers(material, error));
    return describe_normal_map(material, error);
}

void tex_material_free(tex_material *material) {
    if (!material)
        return;
    for (size_t i = 0; i < material->count; i++)
        tex_map_free(material->maps[i]);
    for (size_t i = 0; i < material->part_count; i++)
        tex_material_free(material->parts[i]);
    free((void *)material->parts);
    tex_shared_mesh_release(material->shared);
    tex_file_list_free(&material->layer_files);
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
    const tex_map *map = index < material->own_count ? material->maps[index] : NULL;
    return map && !map->from_layer ? &map->about : NULL;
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
    TEX_TRY(visit_preset(material->mesh, &visit, error));
    TEX_TRY(visit_preset(material->part_file, &visit, error));
    for (size_t i = 0; i < material->layer_files.count; i++)
        TEX_TRY(each(user, material->layer_files.paths[i], error));
    for (size_t i = 0; i < material->part_count; i++)
        TEX_TRY(tex_material_visit(material->parts[i], each, user, error));
    TEX_TRY(visit_preset(material->preview_preset, &visit, error));
    for (size_t i = 0; i < material->own_count; i++) {
        TEX_TRY(
            tex_map_visit(material->maps[i], &(tex_context){0}, visit_unless_map, &visit, error));
        TEX_TRY(visit_preset(material->maps[i]->preset, &visit, error));
        TEX_TRY(visit_rows(material, material->maps[i], &visit, error));
    }
    return tex_params_files(tex_preview_table(), &material->preview, each, user, error);
}

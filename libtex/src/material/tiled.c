/* Once one map of a surface is cut by `tile`, the others must be cut alike to lie under it. */
#include "core/hash.h"
#include "maps/channels_params.h"
#include "material/graph.h"

#include <stdlib.h>
#include <string.h>

typedef struct cutting {
    tex_material *material;
    const tex_map *leader;
    bool *is_cut; /* by tex_map.index, of the material's own maps */
} cutting;

static bool is_tiled(const tex_map *map) {
    return map->recipe.operation == tex_operation_find("tile");
}

/* Ramps and matcaps are looked up by the light, and lie under nothing. */
static bool lies_on_surface(const tex_map *map) {
    const tex_kind_info *kind = tex_kind_describe(map->kind);
    return map->section && !tex_map_is_ramp(map) && !(kind && kind->role == TEX_ROLE_RAMP) &&
           map->kind != TEX_KIND_MATCAP;
}

static tex_status cut_map(const cutting *job, tex_map *map, tex_error *error);

static tex_status cut_source(const cutting *job, const char *name, tex_error *error) {
    tex_map *map = tex_material_named(job->material, name);
    return map ? cut_map(job, map, error) : TEX_OK;
}

static tex_status follow(const cutting *job, tex_map *map, const char *file, tex_error *error) {
    map->leader = job->leader;
    TEX_TRY(tex_map_set_operation(map, job->leader->recipe.operation, error));
    return tex_operation_set(&map->recipe, "input", file, error);
}

/* Gives the @NAME of a hidden map that is `file` as it is cut. */
static tex_status name_cut_file(char name[TEX_TEXT_SIZE], const cutting *job, const char *file,
                                tex_error *error) {
    char key[TEX_MAP_KEY_SIZE];
    tex_format_text(key, sizeof key, "_cut %.12s", tex_hash_bytes(file, strlen(file)).text);
    tex_map *map = tex_material_find(job->material, key);
    if (!map) {
        TEX_TRY(tex_material_add_map(job->material, &map, key, TEX_KIND_NONE, error));
        TEX_TRY(follow(job, map, file, error));
    }
    tex_format_text(name, TEX_TEXT_SIZE, "@%s", key);
    return TEX_OK;
}

static tex_status cut_named(char **name, const cutting *job, tex_error *error) {
    char cut[TEX_TEXT_SIZE];
    if (tex_names_map(*name))
        return cut_source(job, *name, error);
    TEX_TRY(name_cut_file(cut, job, *name, error));
    free(*name);
    *name = tex_strdup(cut);
    return *name ? TEX_OK : TEX_FAIL_MEMORY(error);
}

/* A second port holds something else, such as the detail that `blend` repeats. */
static tex_status cut_recipe(const cutting *job, tex_operation_call *recipe, tex_error *error) {
    for (size_t i = 0; i < recipe->argument_count; i++) {
        tex_argument *argument = &recipe->arguments[i];
        if (argument->port == recipe->operation->ports && !argument->built_in &&
            argument->port->type != TEX_PORT_MESH)
            TEX_TRY(cut_named(&argument->name, job, error));
    }
    const tex_param_table *table = recipe->operation->table();
    for (const tex_param *row = table->params; row < table->params + table->count; row++) {
        const bool is_image = row->type == TEX_PARAM_PATH || row->file == tex_channel_source_file;
        char *file = is_image ? (char *)tex_param_file(row, recipe->params) : NULL;
        if (file)
            TEX_TRY(tex_names_map(file) ? cut_source(job, file, error)
                                        : name_cut_file(file, job, file, error));
    }
    return TEX_OK;
}

static tex_status cut_map(const cutting *job, tex_map *map, tex_error *error) {
    if (!lies_on_surface(map) || is_tiled(map) || job->is_cut[map->index])
        return TEX_OK;
    job->is_cut[map->index] = true;
    if (map->method == TEX_MAP_RECIPE)
        return cut_recipe(job, &map->recipe, error);
    if (map->method != TEX_MAP_FINISHED)
        return TEX_OK;
    if (!tex_map_is_alias(map) || tex_names_map(map->input))
        return cut_named(&map->input, job, error);
    TEX_TRY(follow(job, map, map->input, error));
    return tex_map_set_input(map, "", error);
}

tex_status tex_material_cut_alike(tex_material *material, tex_error *error) {
    cutting job = {.material = material};
    for (size_t i = 0; i < material->own_count; i++) {
        tex_map *map = material->maps[i];
        const char *source = tex_map_source(map);
        if (map->kind && is_tiled(map) && source && !tex_names_map(source))
            map->leader = job.leader = job.leader ? job.leader : map;
    }
    if (!job.leader)
        return TEX_OK;
    job.is_cut = calloc(material->count, sizeof *job.is_cut);
    tex_status status = job.is_cut ? TEX_OK : TEX_FAIL_MEMORY(error);
    for (size_t i = 0; status == TEX_OK && i < material->own_count; i++) {
        if (material->maps[i]->kind)
            status = cut_map(&job, material->maps[i], error);
    }
    free(job.is_cut);
    return status;
}

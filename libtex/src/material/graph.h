/* A material's maps, and how they depend on each other. */
#ifndef TEX_MATERIAL_GRAPH_H
#define TEX_MATERIAL_GRAPH_H

#include "material/material.h"

/* Appends an empty map. */
tex_status tex_material_add_map(tex_material *material, tex_map **map, const char *key,
                                tex_kind kind, tex_error *error);
void tex_map_free(tex_map *map);
tex_status tex_map_set_input(tex_map *map, const char *name, tex_error *error);
/* Makes it a recipe with the default settings. tex_operation_set gives it others, and its inputs.
 */
tex_status tex_map_set_operation(tex_map *map, const tex_operation *operation, tex_error *error);
/* The file or @NAME that it starts from, a recipe's first argument too. NULL if there is none. */
const char *tex_map_source(const tex_map *map);

/* These give NULL if there is none. */
tex_map *tex_material_find(const tex_material *material, const char *key);
tex_map *tex_material_kind(const tex_material *material, tex_kind kind);
/* The map that `name`, which may be NULL, stands for if it is @NAME. */
tex_map *tex_material_named(const tex_material *material, const char *name);

/* Whether the map is its input and no more, so that those who need it can read that instead. */
static inline bool tex_map_is_alias(const tex_map *map) {
    return map->method == TEX_MAP_FINISHED && map->channel == TEX_CHANNEL_LUMA && !map->invert &&
           !map->scaled;
}

static inline bool tex_map_is_ramp(const tex_map *map) {
    return map->method >= TEX_MAP_RAMP_SOURCE;
}

static inline bool tex_map_makes_normals(const tex_map *map) {
    return map->recipe.operation && tex_operation_gives(&map->recipe) == TEX_ROLE_NORMAL;
}

/* Whether it is made from meshes and settings alone. */
static inline bool tex_map_is_generated(const tex_map *map) {
    const tex_operation_call *recipe = &map->recipe;
    bool generated = recipe->operation && recipe->operation->ports[0].type == TEX_PORT_MESH;
    for (size_t i = 0; i < recipe->argument_count; i++)
        generated &= recipe->arguments[i].port->type == TEX_PORT_MESH;
    return generated;
}

static inline bool tex_map_is_for_gpu(const tex_map *map) {
    return map->write.format == TEX_FORMAT_DDS || map->write.format == TEX_FORMAT_KTX2;
}

static inline bool tex_map_is_hidden(const tex_map *map) {
    return map->key[0] == '_';
}

/* Gives `each` every file and @NAME that the map is made from, but its preset. With a `context`,
 * it reads meshes for their companion files. */
tex_status tex_map_visit(const tex_map *map, const tex_context *context, tex_path_visitor *each,
                         void *user, tex_error *error);

/* Makes the files of a surface follow the first that `tile` cuts, if there is one. Before linking.
 */
tex_status tex_material_cut_alike(tex_material *material, tex_error *error);

/* Joins the maps that were added since the last call to those that they name, orders them, and
 * works out what each one holds. Fails for an unknown name or a cycle. */
tex_status tex_material_link(tex_material *material, size_t first, tex_error *error);

#endif

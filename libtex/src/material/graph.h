/* A material's maps, and how they depend on each other. */
#ifndef TEX_MATERIAL_GRAPH_H
#define TEX_MATERIAL_GRAPH_H

#include "material/material.h"

/* Appends an empty map. */
tex_status tex_material_add_map(tex_material *material, tex_map **map, const char *key,
                                tex_kind kind, tex_error *error);
void tex_map_free(tex_map *map);
tex_status tex_map_set_input(tex_map *map, size_t index, const char *name, tex_error *error);
/* Makes it a recipe with the default settings. */
tex_status tex_map_set_operation(tex_map *map, const tex_operation *operation, tex_error *error);
/* The field of a recipe's setting, or NULL if its operation has no such key. */
void *tex_map_field(const tex_map *map, const char *key);
bool tex_map_states(const tex_map *map, const char *key);

/* These give NULL if there is none. */
tex_map *tex_material_find(const tex_material *material, const char *key);
tex_map *tex_material_kind(const tex_material *material, tex_kind kind);
/* The map that `name`, which may be NULL, stands for if it is @NAME. */
tex_map *tex_material_named(const tex_material *material, const char *name);

/* Whether the map is its input and no more, so that those who need it can read that instead. */
static inline bool tex_map_is_alias(const tex_map *map) {
    return map->method == TEX_MAP_FINISHED && map->channel == TEX_CHANNEL_LUMA && !map->invert;
}

static inline bool tex_map_is_ramp(const tex_map *map) {
    return map->method >= TEX_MAP_RAMP_SOURCE;
}

static inline bool tex_map_is_for_gpu(const tex_map *map) {
    return map->write.format == TEX_FORMAT_DDS || map->write.format == TEX_FORMAT_KTX2;
}

static inline bool tex_map_is_hidden(const tex_map *map) {
    return map->key[0] == '_';
}

/* Gives `each` every file and @NAME that the map is made from, but its preset. */
tex_status tex_map_visit(const tex_map *map, tex_path_visitor *each, void *user, tex_error *error);

/* Joins the maps that were added since the last call to those that they name, orders them, and
 * works out what each one holds. Fails for an unknown name or a cycle. */
tex_status tex_material_link(tex_material *material, size_t first, tex_error *error);

#endif

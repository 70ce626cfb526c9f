/* Reading one map from its place in a material's JSON. */
#ifndef TEX_MATERIAL_SECTIONS_H
#define TEX_MATERIAL_SECTIONS_H

#include "material/material.h"

/* Reads `map->section`. */
tex_status tex_read_section(tex_material *material, tex_map *map, tex_error *error);
/* Makes the map what `text` names, whose path has been resolved already. */
tex_status tex_read_source(tex_map *map, const char *text, tex_error *error);

/* Reads an object whose last binding is its "preset" key: that preset first, then the rest. */
tex_status tex_read_over_preset(const tex_material *material, const tex_json *section,
                                const tex_binding *bindings, size_t count, tex_preset_kind kind,
                                tex_error *error);

/* Sets the fields of `params` that an edited ramp's section has keys for. */
tex_status tex_read_ramp_keys(const tex_material *material, const tex_map *map,
                              tex_ramp_params *params, tex_error *error);

/* A recipe's keys for the images that it starts from, bound to char[2][TEX_TEXT_SIZE]. */
typedef struct tex_input_keys {
    tex_param params[TEX_MAX_OPERATION_INPUTS + 1];
    tex_param_table table;
} tex_input_keys;

/* With NULL for `operation`, an edited ramp's. */
void tex_input_keys_of(tex_input_keys *keys, const tex_operation *operation);

#endif

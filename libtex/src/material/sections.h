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
                                const tex_binding *bindings, size_t count,
                                const char *const *own_keys, tex_preset_kind kind,
                                tex_error *error);

/* Sets the fields of `params` that an edited ramp's section has keys for. */
tex_status tex_read_ramp_keys(const tex_material *material, const tex_map *map,
                              tex_ramp_params *params, tex_error *error);

/* An edited ramp's "input", for a text field. */
const tex_param_table *tex_ramp_input_table(void);

#endif

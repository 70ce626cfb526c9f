/* A ramp as JSON. */
#ifndef TEX_RAMP_PRESET_H
#define TEX_RAMP_PRESET_H

#include "params/settings.h"

#include <tex/ramp.h>

/* Reads an object that has `stops` or `rows`. */
tex_status tex_ramp_read(tex_ramp **ramp, const tex_document *document, const tex_json *object,
                         tex_error *error);

/* The same, with a say in how rows load the sources that they name. NULL forbids them. */
struct tex_row_loader;
tex_status tex_ramp_read_with(tex_ramp **ramp, const tex_document *document, const tex_json *object,
                              struct tex_row_loader *loader, tex_error *error);

static inline bool tex_row_names_source(const tex_json *row) {
    return tex_json_string(row) || tex_json_get(row, "input");
}

/* Gives `each` the file that `source` is, if any, and every file that its rows name. A broken
 * preset gives as many as could be found, and is no failure here. */
tex_status tex_ramp_inputs(const char *source, tex_path_visitor *each, void *user,
                           tex_error *error);
/* As tex_ramp_inputs, for the rows of an object that tex_ramp_read would take. */
tex_status tex_ramp_row_inputs(const tex_document *document, const tex_json *object,
                               tex_path_visitor *each, void *user, tex_error *error);

/* In the order of tex_hue, and spelled as CSS spells them. */
extern const char *const tex_hue_keywords[];

/* The keys of a row, besides `name` and `stops`: tex_mixing. */
const tex_param_table *tex_ramp_row_table(void);
/* The one key "input". A row that has it takes those of tex_ramp_load_table too. */
const tex_param_table *tex_ramp_row_source_table(void);
/* The keys of a stop: tex_stop. `position` is a number, or a string that ends in % or deg. */
const tex_param_table *tex_ramp_stop_table(void);

#endif

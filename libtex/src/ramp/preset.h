/* A ramp as JSON. */
#ifndef TEX_RAMP_PRESET_H
#define TEX_RAMP_PRESET_H

#include "params/settings.h"

#include <tex/ramp.h>

/* Reads an object that has `stops` or `rows`. */
tex_status tex_ramp_read(tex_ramp **ramp, const tex_document *document, const tex_json *object,
                         tex_error *error);

/* In the order of tex_hue, and spelled as CSS spells them. */
extern const char *const tex_hue_keywords[];
extern const char *const tex_ramp_encoding_keywords[];

/* The keys of a row, besides `name` and `stops`: tex_mixing. */
const tex_param_table *tex_ramp_row_table(void);
/* The keys of a stop: tex_stop. `position` is a number, or a string that ends in % or deg. */
const tex_param_table *tex_ramp_stop_table(void);

#endif

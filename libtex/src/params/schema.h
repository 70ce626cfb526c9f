/* Parameter tables as JSON Schema (draft 7). */
#ifndef TEX_PARAMS_SCHEMA_H
#define TEX_PARAMS_SCHEMA_H

#include "params/table.h"

#define TEX_SCHEMA_REF(name) "{ \"$ref\": \"#/definitions/" name "\" }"

enum { TEX_SCHEMA_MOST_TABLES = 4 };

/* An object of settings, as tex_settings_read takes it. */
typedef struct tex_schema_object {
    const char *name;
    const tex_param_table *tables[TEX_SCHEMA_MOST_TABLES];
    const char *const *properties; /* further keys, each followed by its schema; ends with NULL */
    const char *constraint;        /* further members of the schema, or NULL */
    const char *instead; /* unless NULL, the whole of a definition that is no such object */
} tex_schema_object;

/* Appends a whole schema whose root is the first object. The rest are its definitions, beside
 * "color". */
void tex_schema_print(tex_buffer *json, const char *title, const tex_schema_object *objects,
                      size_t count);

#endif

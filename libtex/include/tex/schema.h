/* JSON Schemas, generated from the parameter tables, so that editors complete and check files. */
#ifndef TEX_SCHEMA_H
#define TEX_SCHEMA_H

#include <tex/presets.h>

/* A draft-07 schema as text, which the caller releases with free(). */
TEX_API tex_status tex_schema(char **json, tex_preset_kind kind, tex_error *error);

#endif

/* Reading JSON, with errors that say where and why. */
#ifndef TEX_PARAMS_JSON_H
#define TEX_PARAMS_JSON_H

#include "core/text.h"

typedef struct cJSON tex_json;

typedef enum tex_json_type {
    TEX_JSON_MISSING, /* the type of NULL */
    TEX_JSON_NULL,
    TEX_JSON_BOOL,
    TEX_JSON_NUMBER,
    TEX_JSON_STRING,
    TEX_JSON_ARRAY,
    TEX_JSON_OBJECT
} tex_json_type;

/* Parses `size` bytes that are followed by a NUL. Duplicate keys and infinite numbers are errors.
 * Messages give the line and column, or the key's path; the caller adds the file. */
tex_status tex_json_parse(tex_json **root, const char *bytes, size_t size, tex_error *error);
/* Parses the value at `*cursor`, which may be followed by anything, and moves past it. */
tex_status tex_json_parse_prefix(tex_json **root, const char **cursor, tex_error *error);
/* For what another program wrote, followed by a NUL: any size, bytes and duplicate keys pass. */
tex_status tex_json_parse_foreign(tex_json **root, const char *bytes, size_t size,
                                  tex_error *error);
/* Reads and parses a file. Messages name it. */
tex_status tex_json_load(tex_json **root, const char *path, tex_error *error);
void tex_json_free(tex_json *root);

/* All of these accept NULL, and give NULL or 0 for a value of another type. */
tex_json_type tex_json_type_of(const tex_json *value);
const char *tex_json_string(const tex_json *value);
const char *tex_json_key(const tex_json *member);
/* Ignores letter case. */
const tex_json *tex_json_get(const tex_json *object, const char *key);
const tex_json *tex_json_first(const tex_json *container);
const tex_json *tex_json_next(const tex_json *item);
size_t tex_json_count(const tex_json *container);
/* A number, quoted or not. */
bool tex_json_number(const tex_json *value, double *number);
bool tex_json_is_true(const tex_json *value);

#define TEX_JSON_EACH(item, container)                                                             \
    for (const tex_json *(item) = tex_json_first(container); (item); (item) = tex_json_next(item))

/* Passes `status` on, after putting the path from `root` to `value`, such as "stops[2].color",
 * before the message of a failure. */
tex_status tex_json_at(const tex_json *root, const tex_json *value, tex_status status,
                       tex_error *error);

/* Notes that `value`, which is or will be under `root`, was read from the file `path`. */
tex_status tex_json_set_origin(tex_json *root, tex_json *value, const char *path, tex_error *error);
/* That file, for a value that is no number, or else `usual`. */
const char *tex_json_origin(const tex_json *root, const tex_json *value, const char *usual);

/* Appends `text` as a JSON string, quotes included. */
void tex_json_quote(tex_buffer *json, const char *text);
/* Appends `value` without white space. */
void tex_json_print(tex_buffer *json, const tex_json *value);

#endif

/* JSON objects whose keys are the keys of parameter tables. */
#ifndef TEX_PARAMS_SETTINGS_H
#define TEX_PARAMS_SETTINGS_H

#include "params/json.h"
#include "params/table.h"

#include <tex/color.h>
#include <tex/presets.h>

/* The version of every JSON format that libtex reads and writes. */
#define TEX_JSON_VERSION 1

/* A parsed file. Messages from the functions below give the path from `root` to the bad value;
 * the caller adds the file's name. */
typedef struct tex_document {
    const tex_json *root;
    const char *path; /* paths inside are relative to this file; "" for the working folder */
} tex_document;

/* Whether a path that was read from a document is @NAME, another map of a material. A file whose
 * name starts so is read as ./@NAME. */
static inline bool tex_names_map(const char *path) {
    return path[0] == '@';
}

/* Sets a field for each key of `object`. Passes over `own_keys` (NULL, or a list that ends with
 * NULL), which are the caller's to read, and name, description and $schema. Checks version. */
tex_status tex_settings_read(const tex_document *document, const tex_json *object,
                             const tex_binding *bindings, size_t count, const char *const *own_keys,
                             tex_error *error);

/* Sets one field from one value. */
tex_status tex_setting_read(const tex_document *document, const tex_json *value,
                            const tex_param *param, void *values, tex_error *error);

/* A CSS string, or an array of three or four numbers in 0..1. The message has no path. */
tex_status tex_json_color(tex_color *color, const tex_json *value, tex_error *error);

/* Appends one field as a JSON value. */
void tex_setting_write(tex_buffer *json, const tex_param *param, const void *values);

/* Fails for a `source` that is neither a file nor a built-in, suggesting the nearest built-in. */
tex_status tex_fail_unknown_preset(tex_preset_kind kind, const char *source, tex_error *error);

/* Such as "ramp". */
const char *tex_preset_kind_name(tex_preset_kind kind);
/* Copies out a built-in's one-line description. */
tex_status tex_preset_description(const tex_preset *preset, char text[TEX_TEXT_SIZE],
                                  tex_error *error);

#endif

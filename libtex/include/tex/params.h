/* Settings by name. Each operation has a params struct and one table that describes it; flags,
 * JSON keys, help, completions and schemas all come from that table. */
#ifndef TEX_PARAMS_H
#define TEX_PARAMS_H

#include <tex/error.h>

#define TEX_MAX_TEXT_BYTES (16U << 20) /* of JSON or gradient text */
#define TEX_TEXT_SIZE 4096             /* of a path or other text in a params struct */

typedef enum tex_unit { TEX_UNIT_PIXELS, TEX_UNIT_PERCENT } tex_unit;

/* A distance on an image. A percentage is of the image's width. */
typedef struct tex_length {
    float value;
    tex_unit unit;
} tex_length;

TEX_API tex_length tex_pixels(float pixels);
TEX_API tex_length tex_percent(float percent);

/* Each comment gives the type of the field. */
typedef enum tex_param_type {
    TEX_PARAM_SWITCH,  /* bool */
    TEX_PARAM_COUNT,   /* uint32_t in min..max */
    TEX_PARAM_NUMBER,  /* float in min..max */
    TEX_PARAM_DOUBLE,  /* double in min..max */
    TEX_PARAM_PAIR,    /* float[2], each in min..max */
    TEX_PARAM_TRIPLE,  /* float[3], each in min..max */
    TEX_PARAM_KEYWORD, /* an enum whose values index `keywords` */
    TEX_PARAM_LENGTH,  /* tex_length whose value is in min..max */
    TEX_PARAM_COLOR,   /* tex_color */
    TEX_PARAM_TEXT,    /* char[TEX_TEXT_SIZE] */
    TEX_PARAM_PATH,    /* the same; in a JSON file it is relative to that file */
    TEX_PARAM_SOURCE,  /* the same, but a path only if such a file exists */
    TEX_PARAM_CUSTOM   /* whatever `parse` and `format` agree on */
} tex_param_type;

typedef struct tex_param {
    const char *key;         /* the long flag without its dashes, and the JSON key */
    const char *placeholder; /* stands for the value in help; NULL takes the type's own */
    const char *help;
    tex_param_type type;
    size_t offset; /* of the field in the params struct */
    /* The default, as a user would type it. Without one the field starts as zero, which is then
     * allowed and means "not set". */
    const char *initial;
    double min, max;
    const char *const *keywords; /* ends with NULL; "" marks a value that users cannot name */
    bool repeatable;             /* each use adds to the field; JSON may give an array */
    tex_status (*parse)(void *field, const char *text, tex_error *error);
    void (*format)(const void *field, char text[TEX_TEXT_SIZE]);
    /* For a custom field that may name a file: its path, or NULL while it names none. */
    const char *(*file)(const void *field);
    const char *implied; /* the value of a count whose flag may stand alone */
    const char *heading; /* in help, for this row and those after it */
    size_t stated;       /* unless 0, the offset of a bool that is set when the key is given */
} tex_param;

typedef struct tex_param_table {
    const tex_param *params;
    size_t count;
    size_t struct_size;
} tex_param_table;

/* Starts the row for `field` of the struct `params_type`. */
#define TEX_FIELD(params_type, flag, field, kind)                                                  \
    .key = (flag), .type = (kind), .offset = offsetof(params_type, field)

/* Describes `type`, a params struct, with `params`, an array of tex_param. */
#define TEX_PARAM_TABLE(type, params)                                                              \
    { (params), sizeof(params) / sizeof(*(params)), sizeof(type) }

/* A params struct together with its table. */
typedef struct tex_binding {
    const tex_param_table *table;
    void *values;
} tex_binding;

/* Gives every field its default. */
TEX_API void tex_params_reset(const tex_param_table *table, void *values);

/* Ignores letter case. Returns NULL for an unknown key. */
TEX_API const tex_param *tex_params_find(const tex_param_table *table, const char *key);

/* Sets one field from text, as a flag does. An unknown key's error suggests the nearest one. */
TEX_API tex_status tex_params_set(const tex_param_table *table, void *values, const char *key,
                                  const char *text, tex_error *error);

/* Writes one field as text that tex_params_set reads back. */
TEX_API void tex_param_format(const tex_param *param, const void *values, char text[TEX_TEXT_SIZE]);

typedef tex_status tex_path_visitor(void *user, const char *path, tex_error *error);

#endif

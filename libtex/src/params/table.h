/* Writing parameter tables, and what the library itself does with them. */
#ifndef TEX_PARAMS_TABLE_H
#define TEX_PARAMS_TABLE_H

#include "core/text.h"

#include <tex/image.h>
#include <tex/params.h>

/* Keywords that several tables share, in the order of their enums. */
extern const char *const tex_bits_keywords[];
extern const char *const tex_edge_keywords[];
extern const char *const tex_format_keywords[];
extern const char *const tex_role_keywords[];
extern const char *const tex_encoding_keywords[];
extern const char *const tex_layout_keywords[];
extern const char *const tex_green_keywords[];
extern const char *const tex_green_or_auto_keywords[];

/* The row for a `tex_bits bits` field. With NULL for `default_bits`, the input's depth is kept. */
#define TEX_BITS_PARAM(params_type, default_bits)                                                  \
    {                                                                                              \
        .key = "bits", .help = "Bits a channel in the output", .type = TEX_PARAM_KEYWORD,          \
        .offset = offsetof(params_type, bits), .initial = (default_bits),                          \
        .keywords = tex_bits_keywords                                                              \
    }

/* Defines tex_NAME_table and tex_NAME_defaults for the struct tex_NAME_params, given its rows. */
#define TEX_DEFINE_PARAMS(name, rows)                                                              \
    const tex_param_table *tex_##name##_table(void) {                                              \
        static const tex_param_table table = TEX_PARAM_TABLE(tex_##name##_params, rows);           \
        return &table;                                                                             \
    }                                                                                              \
    tex_##name##_params tex_##name##_defaults(void) {                                              \
        tex_##name##_params params;                                                                \
        tex_params_reset(tex_##name##_table(), &params);                                           \
        return params;                                                                             \
    }

/* Starts the row for a `uint32_t[2]` of width and height, which is written N or WxH. */
#define TEX_SIDES_FIELD(params_type, flag, field)                                                  \
    TEX_FIELD(params_type, flag, field, TEX_PARAM_CUSTOM),                                         \
        .placeholder = "N|WxH", .parse = tex_parse_sides, .format = tex_format_sides
tex_status tex_parse_sides(void *field, const char *text, tex_error *error);
void tex_format_sides(const void *field, char text[TEX_TEXT_SIZE]);

static inline float tex_length_in_pixels(tex_length length, uint32_t width) {
    return length.unit == TEX_UNIT_PERCENT ? length.value * (float)width / 100 : length.value;
}

/* Sets one field from text. The message gives the value and the way out, but not the key. */
tex_status tex_param_parse(const tex_param *param, void *values, const char *text,
                           tex_error *error);

/* Checks the ranges and enums of a struct that a caller filled in. Custom fields are passed over.
 */
tex_status tex_params_check(const tex_param_table *table, const void *values, tex_error *error);

/* For custom parsers. Finds `text` among `keywords`, or fails with the list of them. */
tex_status tex_parse_keyword(size_t *index, const char *const *keywords, const char *text,
                             tex_error *error);
/* Reads all of `text` as up to `most` numbers parted by commas. Returns how many, or 0. */
size_t tex_parse_numbers(double *numbers, size_t most, const char *text);

/* A key's bit in a set of a table's rows, or 0 for an unknown key. */
uint64_t tex_param_bit(const tex_param_table *table, const char *key);

/* `nearest` is the result of tex_nearer_word. */
tex_status tex_fail_unknown_key(const char *key, const char *nearest, tex_error *error);
const char *tex_params_nearer_key(const tex_param_table *table, const char *key,
                                  const char *nearest);

/* A pair of factors, such as a tile, may be written as one number for both. */
static inline bool tex_param_is_factors(const tex_param *param) {
    return param->type == TEX_PARAM_PAIR && param->min > 0;
}

/* A share of a whole may be written as a percentage too. */
static inline bool tex_param_is_share(const tex_param *param) {
    return param->type == TEX_PARAM_DOUBLE && param->max == 1;
}

/* The file that a field names, which may be missing. NULL if it names none. */
const char *tex_param_file(const tex_param *param, const void *values);

/* Gives `each` every such file. */
tex_status tex_params_files(const tex_param_table *table, const void *values,
                            tex_path_visitor *each, void *user, tex_error *error);

/* Writes what stands for the value in help, such as "wrap|clamp" or "LENGTH". */
void tex_param_placeholder(const tex_param *param, char text[TEX_TEXT_SIZE]);

#endif

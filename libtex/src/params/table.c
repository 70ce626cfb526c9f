#include "params/table.h"

#include "core/path.h"

#include <string.h>

const char *const tex_bits_keywords[] = {"", "8", "16", NULL};
const char *const tex_edge_keywords[] = {"wrap", "clamp", NULL};
const char *const tex_format_keywords[] = {"", "png", "tga", "bmp", "jpeg", "dds", "ktx2", NULL};
const char *const tex_role_keywords[] = {"", "color", "data", "mask", "normal", "ramp", NULL};
const char *const tex_encoding_keywords[] = {"", "srgb", "linear", NULL};
const char *const tex_layout_keywords[] = {"", "rgb", "rg", "ag", "oct", "hemi-oct", NULL};
const char *const tex_green_keywords[] = {"", "up", "down", NULL};
const char *const tex_green_or_auto_keywords[] = {"auto", "up", "down", NULL};

void tex_params_reset(const tex_param_table *table, void *values) {
    memset(values, 0, table->struct_size);
    for (size_t i = 0; i < table->count; i++) {
        if (table->params[i].initial)
            (void)tex_param_parse(&table->params[i], values, table->params[i].initial, NULL);
    }
}

const tex_param *tex_params_find(const tex_param_table *table, const char *key) {
    for (size_t i = 0; i < table->count; i++) {
        if (tex_same_word(key, table->params[i].key))
            return &table->params[i];
    }
    return NULL;
}

uint64_t tex_param_bit(const tex_param_table *table, const char *key) {
    const tex_param *param = tex_params_find(table, key);
    return param && param - table->params < 64 ? UINT64_C(1) << (param - table->params) : 0;
}

const char *tex_param_file(const tex_param *param, const void *values) {
    const char *field = (const char *)values + param->offset;
    double number = 0;
    if (param->type != TEX_PARAM_SOURCE && param->type != TEX_PARAM_PATH)
        return param->file ? param->file(field) : NULL;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `values` is never NULL.
    if (!field[0])
        return NULL;
    const bool is_path = param->type == TEX_PARAM_PATH ||
                         (!tex_parse_numbers(&number, 1, field) && tex_source_is_path(field));
    return is_path ? field : NULL;
}

tex_status tex_params_files(const tex_param_table *table, const void *values,
                            tex_path_visitor *each, void *user, tex_error *error) {
    for (size_t i = 0; i < table->count; i++) {
        const char *path = tex_param_file(&table->params[i], values);
        if (path)
            TEX_TRY(each(user, path, error));
    }
    return TEX_OK;
}

const char *tex_params_nearer_key(const tex_param_table *table, const char *key,
                                  const char *nearest) {
    for (size_t i = 0; i < table->count; i++)
        nearest = tex_nearer_word(key, nearest, table->params[i].key);
    return nearest;
}

tex_status tex_fail_unknown_key(const char *key, const char *nearest, tex_error *error) {
    if (nearest)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "unknown key \"%.80s\"; did you mean \"%s\"?",
                        key, nearest);
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                    "unknown key \"%.80s\"; remove it, or see --help for the keys", key);
}

tex_status tex_params_set(const tex_param_table *table, void *values, const char *key,
                          const char *text, tex_error *error) {
    const tex_param *param = tex_params_find(table, key);
    if (!param)
        return tex_fail_unknown_key(key, tex_params_nearer_key(table, key, NULL), error);
    TEX_TRY(tex_at(param->key, tex_param_parse(param, values, text, error), error));
    if (param->stated)
        *((bool *)values + param->stated) = true;
    return TEX_OK;
}

#include "params/settings.h"

#include "core/path.h"

#include <string.h>

static const char *const common_keys[] = {"version", "name", "description", "$schema", NULL};

tex_status tex_json_color(tex_color *color, const tex_json *value, tex_error *error) {
    if (tex_json_string(value))
        return tex_color_parse(color, tex_json_string(value), error);
    double parts[4] = {0, 0, 0, 1};
    size_t count = 0;
    bool valid = tex_json_type_of(value) == TEX_JSON_ARRAY;
    TEX_JSON_EACH(item, value) {
        valid = valid && count < 4 && tex_json_number(item, &parts[count]) && parts[count] >= 0 &&
                parts[count] <= 1;
        count++;
    }
    if (!valid || count < 3)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "is not a colour; use a string such as \"#rrggbb\", or an array of three "
                        "or four numbers in 0..1");
    *color = tex_rgb(parts[0], parts[1], parts[2]);
    color->alpha = parts[3];
    return TEX_OK;
}

/* Spells a value as it would follow its flag, so that JSON and flags share one parser. */
static bool spell_scalar(tex_buffer *text, const tex_json *value) {
    double number = 0;
    if (tex_json_string(value))
        tex_buffer_print(text, "%s", tex_json_string(value));
    else if (tex_json_number(value, &number))
        tex_buffer_print(text, "%s", tex_decimal_of(number).text);
    else if (tex_json_type_of(value) == TEX_JSON_BOOL)
        tex_buffer_print(text, "%s", tex_json_is_true(value) ? "true" : "false");
    else
        return false;
    return true;
}

static tex_status spell(tex_buffer *text, const tex_json *value, const tex_param *param,
                        tex_error *error) {
    const bool takes_list = param->type == TEX_PARAM_PAIR || param->type == TEX_PARAM_TRIPLE ||
                            param->type == TEX_PARAM_CUSTOM;
    bool valid = true;
    if (takes_list && tex_json_type_of(value) == TEX_JSON_ARRAY && tex_json_first(value)) {
        TEX_JSON_EACH(item, value) {
            valid = valid && spell_scalar(text, item);
            if (tex_json_next(item))
                tex_buffer_print(text, ",");
        }
    } else {
        valid = spell_scalar(text, value);
    }
    if (valid)
        return tex_buffer_status(text, error);
    char wanted[TEX_TEXT_SIZE];
    tex_param_placeholder(param, wanted);
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "is the wrong kind of value; give %s",
                    wanted[0] ? wanted : "true or false");
}

/* A number, with or without a suffix, where a grey map may stand. */
static bool is_constant(const char *text, const tex_param *param) {
    double number = 0;
    return param->type != TEX_PARAM_PATH && tex_scan_number(&text, &number) &&
           (!*tex_skip_space(text) || *text == ':');
}

static tex_status parse_path(const char *owner, const char *text, const tex_param *param,
                             void *values, tex_error *error) {
    /* "maps\normal.png" is valid JSON, and holds a line feed. */
    if (param->type != TEX_PARAM_SOURCE || !strchr(text, '(')) {
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a spelled value has text.
        if (strpbrk(text, "\b\f\n\r\t"))
            return TEX_FAIL(
                error, TEX_ERROR_ARGUMENT,
                "a lone backslash became a control character; write \\\\ or / in paths");
    }
    if (text[0] && text[1] == ':' && (text[2] == '\\' || text[2] == '/') &&
        !tex_path_is_absolute(text))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "starts with a drive letter; give a path relative to this file");
    if (!text[0] || is_constant(text, param))
        return tex_param_parse(param, values, text, error);
    char beside[TEX_TEXT_SIZE];
    char path[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_beside(beside, owner, text, error));
    TEX_TRY(tex_path_format(path, error, "%s%s", tex_names_map(beside) ? "./" : "", beside));
    TEX_TRY(tex_param_parse(param, values, path, error));
    const char *file = tex_param_file(param, values);
    if (file && tex_path_status(file).kind == TEX_FILE_SPECIAL)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s: is a pipe or a device; name a file", file);
    if (file && tex_file_exists(file))
        return TEX_OK;
    const bool is_path =
        !tex_names_map(text) && (param->type != TEX_PARAM_SOURCE || tex_source_is_path(text));
    return is_path ? TEX_OK : tex_param_parse(param, values, text, error);
}

static tex_status read_one(const tex_document *document, const tex_json *value,
                           const tex_param *param, void *values, tex_error *error) {
    if (param->type == TEX_PARAM_COLOR)
        return tex_json_color((void *)((char *)values + param->offset), value, error);
    if (param->implied && tex_json_type_of(value) == TEX_JSON_BOOL)
        return tex_json_is_true(value) ? tex_param_parse(param, values, param->implied, error)
                                       : TEX_OK;
    tex_buffer text = {0};
    tex_status status = spell(&text, value, param, error);
    if (status == TEX_OK &&
        (param->type == TEX_PARAM_PATH || param->type == TEX_PARAM_SOURCE || param->file))
        status = parse_path(tex_json_origin(document->root, value, document->path), text.data,
                            param, values, error);
    else if (status == TEX_OK)
        status = tex_param_parse(param, values, text.data, error);
    tex_buffer_free(&text);
    return status;
}

tex_status tex_setting_read(const tex_document *document, const tex_json *value,
                            const tex_param *param, void *values, tex_error *error) {
    const tex_json *root = document->root;
    if (param->stated)
        *((bool *)values + param->stated) = true;
    if (!param->repeatable || tex_json_type_of(value) != TEX_JSON_ARRAY)
        return tex_json_at(root, value, read_one(document, value, param, values, error), error);
    TEX_JSON_EACH(item, value)
        TEX_TRY(tex_json_at(root, item, read_one(document, item, param, values, error), error));
    return TEX_OK;
}

static tex_status check_version(const tex_json *value, tex_error *error) {
    double version = TEX_JSON_VERSION;
    if (value && (!tex_json_number(value, &version) || version < 1))
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "is not a version; write %d", TEX_JSON_VERSION);
    if (version > TEX_JSON_VERSION)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "version %g is newer than this texkit, which reads version %d; upgrade it",
                        version, TEX_JSON_VERSION);
    return TEX_OK;
}

static bool is_listed(const char *key, const char *const *keys) {
    while (keys && *keys && !tex_same_word(key, *keys))
        keys++;
    return keys && *keys;
}

static const char *nearer_listed(const char *key, const char *nearest, const char *const *keys) {
    for (; keys && *keys; keys++)
        nearest = tex_nearer_word(key, nearest, *keys);
    return nearest;
}

static tex_status read_member(const tex_document *document, const tex_json *object,
                              const tex_json *member, const tex_binding *bindings, size_t count,
                              const char *const *own_keys, tex_error *error) {
    const char *key = tex_json_key(member);
    if (is_listed(key, own_keys))
        return TEX_OK;
    for (size_t i = 0; i < count; i++) {
        const tex_param *param = tex_params_find(bindings[i].table, key);
        if (param)
            return tex_setting_read(document, member, param, bindings[i].values, error);
    }
    if (is_listed(key, common_keys))
        return TEX_OK;
    const char *nearest = nearer_listed(key, NULL, own_keys);
    for (size_t i = 0; i < count; i++)
        nearest = tex_params_nearer_key(bindings[i].table, key, nearest);
    nearest = nearer_listed(key, nearest, common_keys);
    return tex_json_at(document->root, object, tex_fail_unknown_key(key, nearest, error), error);
}

tex_status tex_settings_read(const tex_document *document, const tex_json *object,
                             const tex_binding *bindings, size_t count, const char *const *own_keys,
                             tex_error *error) {
    if (tex_json_type_of(object) != TEX_JSON_OBJECT)
        return tex_json_at(document->root, object,
                           TEX_FAIL(error, TEX_ERROR_FORMAT,
                                    "is not a JSON object; write { \"key\": value, ... }"),
                           error);
    /* First, since a newer version explains any key that is unknown here. */
    const tex_json *version = tex_json_get(object, "version");
    TEX_TRY(tex_json_at(document->root, version, check_version(version, error), error));
    TEX_JSON_EACH(member, object)
        TEX_TRY(read_member(document, object, member, bindings, count, own_keys, error));
    return TEX_OK;
}

void tex_setting_write(tex_buffer *json, const tex_param *param, const void *values) {
    char text[TEX_TEXT_SIZE];
    tex_param_format(param, values, text);
    switch (param->type) {
    case TEX_PARAM_SWITCH:
    case TEX_PARAM_COUNT:
    case TEX_PARAM_NUMBER:
    case TEX_PARAM_DOUBLE:
        tex_buffer_print(json, "%s", text);
        break;
    case TEX_PARAM_PAIR:
    case TEX_PARAM_TRIPLE:
        tex_buffer_print(json, "[%s]", text);
        break;
    default:
        if (param->keywords == tex_bits_keywords && text[0])
            tex_buffer_print(json, "%s", text);
        else if (param->type == TEX_PARAM_KEYWORD && !text[0] && param->initial)
            tex_json_quote(json, param->initial); /* "unknown" has no word to be read back by */
        else
            tex_json_quote(json, text);
    }
}

#include "check/rules.h"

#include "check/patterns.h"
#include "params/settings.h"

#include <stdlib.h>
#include <string.h>

struct tex_rule {
    const tex_json *json;
    tex_check_params params;
    bool skip;
    bool used;
};

static const char *const rule_keys[] = {"role", "layout", "green", "ignore"};

static const char example[] = "{\"rules\": [{\"files\": \"UI/**\", \"skip\": true}]}";

/* "files" is one pattern or a list of them. */
static const tex_json *first_pattern(const tex_json *files) {
    return tex_json_type_of(files) == TEX_JSON_ARRAY ? tex_json_first(files) : files;
}

static const tex_json *next_pattern(const tex_json *files, const tex_json *pattern) {
    return pattern == files ? NULL : tex_json_next(pattern);
}

static tex_status check_patterns(const tex_json *root, const tex_json *rule, tex_error *error) {
    const tex_json *files = tex_json_get(rule, "files");
    if (!first_pattern(files))
        return tex_json_at(
            root, rule, TEX_FAIL(error, TEX_ERROR_ARGUMENT, "needs \"files\", as in %s", example),
            error);
    for (const tex_json *each = first_pattern(files); each; each = next_pattern(files, each)) {
        const char *pattern = tex_json_string(each);
        const char *fault = NULL;
        if (!pattern || !*pattern)
            fault = "is no pattern; give one such as \"**/*_ilm.png\", or a list of them";
        else if (strpbrk(pattern, "\b\f\n\r\t"))
            fault = "a lone backslash became a control character; write / in patterns";
        else if (pattern[1] == ':')
            fault = "starts with a drive letter; give a pattern relative to this file";
        if (fault)
            return tex_json_at(root, each, TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s", fault), error);
    }
    return TEX_OK;
}

static tex_status read_rule(tex_rule *rule, const tex_document *document, tex_error *error) {
    static const char *const own_keys[] = {"files", NULL};
    static const tex_param skip[] = {{TEX_FIELD(tex_rule, "skip", skip, TEX_PARAM_SWITCH)}};
    static const tex_param_table skip_table = TEX_PARAM_TABLE(tex_rule, skip);
    tex_param shared[TEX_COUNT_OF(rule_keys)];
    for (size_t i = 0; i < TEX_COUNT_OF(rule_keys); i++)
        shared[i] = *tex_params_find(tex_check_table(), rule_keys[i]);
    const tex_param_table shared_table = TEX_PARAM_TABLE(tex_check_params, shared);
    const tex_binding bindings[] = {{&shared_table, &rule->params}, {&skip_table, rule}};
    rule->params = tex_check_defaults();
    TEX_TRY(
        tex_settings_read(document, rule->json, bindings, TEX_COUNT_OF(bindings), own_keys, error));
    return check_patterns(document->root, rule->json, error);
}

static tex_status read_rules(tex_rules *rules, tex_error *error) {
    static const char *const own_keys[] = {"rules", NULL};
    const tex_document document = {rules->root, rules->path};
    const tex_json *list = tex_json_get(rules->root, "rules");
    if (tex_json_type_of(list) != TEX_JSON_ARRAY)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "has no list of rules; write it as %s", example);
    TEX_TRY(tex_settings_read(&document, rules->root, NULL, 0, own_keys, error));
    rules->items = calloc(tex_json_count(list) + 1, sizeof *rules->items);
    if (!rules->items)
        return TEX_FAIL_MEMORY(error);
    TEX_JSON_EACH(item, list) {
        tex_rule *rule = &rules->items[rules->count++];
        rule->json = item;
        TEX_TRY(read_rule(rule, &document, error));
    }
    return TEX_OK;
}

tex_status tex_rules_load(tex_rules *rules, const char *path, tex_error *error) {
    *rules = (tex_rules){.path = path};
    TEX_TRY(tex_json_load(&rules->root, path, error));
    return tex_at(path, read_rules(rules, error), error);
}

void tex_rules_free(tex_rules *rules) {
    tex_json_free(rules->root);
    free(rules->items);
    *rules = (tex_rules){0};
}

static bool matches(const tex_rule *rule, const char *relative) {
    const tex_json *files = tex_json_get(rule->json, "files");
    for (const tex_json *each = first_pattern(files); each; each = next_pattern(files, each)) {
        if (tex_pattern_matches(tex_json_string(each), relative))
            return true;
    }
    return false;
}

static bool has(const tex_rule *rule, const char *key) {
    return tex_json_type_of(tex_json_get(rule->json, key)) > TEX_JSON_NULL;
}

tex_status tex_rules_apply(tex_rules *rules, const char *image_path, tex_check_params *params,
                           bool *skip, tex_error *error) {
    *skip = false;
    if (rules->count == 0)
        return TEX_OK;
    char relative[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_seen_from(relative, rules->path, image_path, error));
    const tex_check_params stated = *params;
    /* From the last, so that the first has the last word. */
    for (size_t i = rules->count; i-- > 0;) {
        tex_rule *rule = &rules->items[i];
        if (!matches(rule, relative))
            continue;
        rule->used = true;
        if (has(rule, "skip"))
            *skip = rule->skip;
        if (has(rule, "role") && stated.role == TEX_ROLE_AUTO)
            params->role = rule->params.role;
        if (has(rule, "green") && stated.green == TEX_GREEN_AUTO)
            params->green = rule->params.green;
        if (has(rule, "ignore"))
            params->ignored = stated.ignored | rule->params.ignored;
        if (has(rule, "layout") && stated.layout == TEX_LAYOUT_AUTO)
            params->layout = rule->params.layout;
    }
    return TEX_OK;
}

void tex_mention_unused_rules(const tex_rules *rules, const tex_context *context) {
    for (size_t i = 0; i < rules->count; i++) {
        const tex_json *files = tex_json_get(rules->items[i].json, "files");
        if (!rules->items[i].used)
            tex_notify(context, TEX_NOTE,
                       "%s: \"%s\" matches none of these images; patterns start from that file's "
                       "folder, and **/ reaches into any other",
                       rules->path, tex_json_string(first_pattern(files)));
    }
}

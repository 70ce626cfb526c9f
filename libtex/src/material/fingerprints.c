#include "material/fingerprints.h"

#include "core/path.h"
#include "io/replace.h"
#include "params/json.h"
#include "params/table.h"

#include <stdlib.h>
#include <string.h>

/* Far more than any material leaves behind, and few enough to search quickly. */
enum { MOST_FINGERPRINTS = 16 * TEX_MAX_MAPS };

static tex_hash read_hash(const tex_json *entry, const char *key) {
    const char *text = tex_json_string(tex_json_get(entry, key));
    tex_hash hash = {""};
    if (text && strlen(text) < sizeof hash.text)
        memcpy(hash.text, text, strlen(text));
    return hash;
}

static size_t read_keyword(const tex_json *entry, const char *key, const char *const *keywords) {
    const char *text = tex_json_string(tex_json_get(entry, key));
    size_t index = 0;
    return text && tex_parse_keyword(&index, keywords, text, NULL) == TEX_OK ? index : 0;
}

static tex_meaning read_meaning(const tex_json *entry) {
    double cutout = 0;
    (void)tex_json_number(tex_json_get(entry, "cutout"), &cutout);
    return (tex_meaning){(tex_role)read_keyword(entry, "role", tex_role_keywords),
                         (tex_encoding)read_keyword(entry, "encoding", tex_encoding_keywords),
                         (tex_layout)read_keyword(entry, "layout", tex_layout_keywords),
                         (tex_green)read_keyword(entry, "green", tex_green_or_auto_keywords),
                         (float)tex_clamp(cutout, 0, 1)};
}

/* The file is edited and merged like any other, and a key must not lead out of the folder. */
static bool is_key(const char *key) {
    return key && (key[0] == '_' || key[0] == '.') && strlen(key) < TEX_OUTPUT_KEY_SIZE &&
           !strpbrk(key, "/\\:");
}

tex_status tex_fingerprints_load(tex_fingerprints *prints, const char *path, tex_error *error) {
    tex_json *root = NULL;
    if (tex_json_load(&root, path, NULL) == TEX_ERROR_MEMORY)
        return TEX_FAIL_MEMORY(error);
    tex_status status = TEX_OK;
    TEX_JSON_EACH(entry, root) {
        if (!is_key(tex_json_key(entry)) || status != TEX_OK || prints->count >= MOST_FINGERPRINTS)
            continue;
        tex_fingerprint print = {"", read_hash(entry, "recipe"), read_hash(entry, "content"),
                                 read_meaning(entry)};
        tex_format_text(print.key, sizeof print.key, "%s", tex_json_key(entry));
        status = tex_fingerprint_add(prints, &print, error);
    }
    tex_json_free(root);
    return status;
}

static void print_member(tex_buffer *json, const char *key, const char *value) {
    tex_buffer_print(json, ", \"%s\": ", key);
    tex_json_quote(json, value);
}

static void print_meaning(tex_buffer *json, tex_meaning meaning) {
    if (meaning.role)
        print_member(json, "role", tex_role_keywords[meaning.role]);
    if (meaning.encoding)
        print_member(json, "encoding", tex_encoding_keywords[meaning.encoding]);
    if (meaning.layout)
        print_member(json, "layout", tex_layout_keywords[meaning.layout]);
    if (meaning.green)
        print_member(json, "green", tex_green_or_auto_keywords[meaning.green]);
    if (meaning.cutout > 0)
        tex_buffer_print(json, ", \"cutout\": %s", tex_decimal_of_float(meaning.cutout).text);
}

tex_status tex_fingerprints_save(const tex_fingerprints *prints, const char *path,
                                 tex_error *error) {
    tex_buffer json = {0};
    tex_buffer_print(&json, "{");
    for (size_t i = 0; i < prints->count; i++) {
        tex_buffer_print(&json, "%s\n  ", i ? "," : "");
        tex_json_quote(&json, prints->items[i].key);
        tex_buffer_print(&json, ": { \"recipe\": ");
        tex_json_quote(&json, prints->items[i].recipe.text);
        print_member(&json, "content", prints->items[i].content.text);
        print_meaning(&json, prints->items[i].meaning);
        tex_buffer_print(&json, " }");
    }
    tex_buffer_print(&json, "\n}\n");
    const tex_status status =
        tex_file_replace(path, &json, (tex_replace_rule){.chosen = true}, error);
    tex_buffer_free(&json);
    return status;
}

bool tex_fingerprints_equal(const tex_fingerprints *a, const tex_fingerprints *b) {
    bool equal = a->count == b->count;
    for (size_t i = 0; i < a->count && equal; i++)
        equal = strcmp(a->items[i].key, b->items[i].key) == 0 &&
                tex_same_hash(a->items[i].recipe, b->items[i].recipe) &&
                tex_same_hash(a->items[i].content, b->items[i].content);
    return equal;
}

void tex_fingerprints_free(tex_fingerprints *prints) {
    free(prints->items);
    *prints = (tex_fingerprints){0};
}

const tex_fingerprint *tex_fingerprint_find(const tex_fingerprints *prints, const char *key) {
    for (size_t i = 0; i < prints->count; i++) {
        if (strcmp(prints->items[i].key, key) == 0)
            return &prints->items[i];
    }
    return NULL;
}

tex_status tex_fingerprint_add(tex_fingerprints *prints, const tex_fingerprint *print,
                               tex_error *error) {
    if (tex_fingerprint_find(prints, print->key))
        return TEX_OK;
    tex_fingerprint *items = realloc(prints->items, (prints->count + 1) * sizeof *items);
    if (!items)
        return TEX_FAIL_MEMORY(error);
    prints->items = items;
    size_t place = prints->count++;
    for (; place > 0 && strcmp(items[place - 1].key, print->key) > 0; place--)
        items[place] = items[place - 1];
    items[place] = *print;
    return TEX_OK;
}

tex_status tex_is_build_output(bool *found, const char *path, tex_error *error) {
    const char *name = tex_path_name(path);
    tex_status status = TEX_OK;
    *found = false;
    for (const char *key = name; !*found && status == TEX_OK && (key = strchr(key, '_')); key++) {
        char file[TEX_TEXT_SIZE];
        tex_fingerprints prints = {0};
        if (tex_format_text(file, sizeof file, "%.*s" TEX_FINGERPRINTS_FOLDER "/%.*s.json",
                            (int)(name - path), path, (int)(key - name), name) &&
            tex_file_exists(file))
            status = tex_fingerprints_load(&prints, file, error);
        *found = tex_fingerprint_find(&prints, key) != NULL;
        tex_fingerprints_free(&prints);
    }
    return status;
}

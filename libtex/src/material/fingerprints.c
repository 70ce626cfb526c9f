#include "material/fingerprints.h"

#include "params/json.h"

#include <string.h>

static tex_hash read_hash(const tex_json *entry, const char *key) {
    const char *text = tex_json_string(tex_json_get(entry, key));
    tex_hash hash = {""};
    if (text && strlen(text) < sizeof hash.text)
        memcpy(hash.text, text, strlen(text));
    return hash;
}

tex_status tex_fingerprints_load(tex_fingerprints *prints, const char *path, tex_error *error) {
    prints->count = 0;
    tex_json *root = NULL;
    if (tex_json_load(&root, path, NULL) == TEX_ERROR_MEMORY)
        return TEX_FAIL_MEMORY(error);
    TEX_JSON_EACH(entry, root) {
        if (tex_json_key(entry))
            tex_fingerprint_add(prints, tex_json_key(entry), read_hash(entry, "recipe"),
                                read_hash(entry, "content"));
    }
    tex_json_free(root);
    return TEX_OK;
}

void tex_fingerprints_print(tex_buffer *json, const tex_fingerprints *prints) {
    tex_buffer_print(json, "{");
    for (size_t i = 0; i < prints->count; i++) {
        tex_buffer_print(json, "%s\n  ", i ? "," : "");
        tex_json_quote(json, prints->items[i].key);
        tex_buffer_print(json, ": { \"recipe\": ");
        tex_json_quote(json, prints->items[i].recipe.text);
        tex_buffer_print(json, ", \"content\": ");
        tex_json_quote(json, prints->items[i].content.text);
        tex_buffer_print(json, " }");
    }
    tex_buffer_print(json, "\n}\n");
}

const tex_fingerprint *tex_fingerprint_find(const tex_fingerprints *prints, const char *key) {
    for (size_t i = 0; i < prints->count; i++) {
        if (strcmp(prints->items[i].key, key) == 0)
            return &prints->items[i];
    }
    return NULL;
}

void tex_fingerprint_add(tex_fingerprints *prints, const char *key, tex_hash recipe,
                         tex_hash content) {
    if (prints->count == TEX_MOST_FINGERPRINTS || tex_fingerprint_find(prints, key))
        return;
    tex_fingerprint *print = &prints->items[prints->count];
    *print = (tex_fingerprint){.recipe = recipe, .content = content};
    prints->count += tex_format_text(print->key, sizeof print->key, "%s", key);
}

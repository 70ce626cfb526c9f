#include "material/fingerprints.h"

#include "io/format.h"
#include "io/replace.h"
#include "params/json.h"
#include "params/table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Far more than any material leaves behind, and few enough to search quickly. */
enum { MOST_FINGERPRINTS = 32 * TEX_MAX_MAPS, MOST_BYTES = 512 * MOST_FINGERPRINTS };

static tex_hash read_hash(const tex_json *entry, const char *key) {
    const char *text = tex_json_string(tex_json_get(entry, key));
    tex_hash hash = {""};
    if (text && strlen(text) < sizeof hash.text && !text[strspn(text, "0123456789abcdef")])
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
                         .cutout = (float)tex_clamp(cutout, 0, 1)};
}

/* The file is edited and merged like any other, and a key must not lead out of the folder. */
static bool is_key(const char *key) {
    for (const char *c = key; c && *c;) {
        if (tex_next_character(&c) == TEX_BROKEN_CHARACTER)
            return false;
    }
    return key && (key[0] == '_' || key[0] == '.') && strlen(key) < TEX_OUTPUT_KEY_SIZE &&
           !strpbrk(key, "/\\:");
}

static tex_status read_object(tex_fingerprints *prints, const tex_json *root, tex_error *error) {
    const char *material = tex_json_string(tex_json_get(root, "material"));
    tex_format_text(prints->material, sizeof prints->material, "%s", material ? material : "");
    tex_status status = TEX_OK;
    TEX_JSON_EACH(entry, root) {
        tex_fingerprint print = {
            .recipe = read_hash(entry, "recipe"),
            .built = {read_hash(entry, "content"), read_hash(entry, "values")},
            .replaced = {read_hash(entry, "old-content"), read_hash(entry, "old-values")},
            .meaning = read_meaning(entry),
            .for_engine = tex_json_is_true(tex_json_get(entry, "engine"))};
        /* Release 1.1 listed files that it had yet to write, which proves nothing. */
        if (!is_key(tex_json_key(entry)) || !print.built.content.text[0] || status != TEX_OK ||
            prints->count >= MOST_FINGERPRINTS)
            continue;
        tex_format_text(print.key, sizeof print.key, "%s", tex_json_key(entry));
        status = tex_fingerprint_put(prints, &print, error);
    }
    /* Nor did it mark an engine's textures. The engine's own files sort first. */
    for (size_t i = 0; i < prints->count && !material; i++)
        prints->items[i].for_engine = prints->items[0].key[0] == '.';
    return status;
}

tex_status tex_fingerprints_parse(tex_fingerprints *prints, const char *text, tex_error *error) {
    size_t objects = 0;
    /* An object starts a line. One that a full disk cut off does not hide the next. */
    for (const char *next = strchr(text, '{'); next; next = strstr(next + 1, "\n{")) {
        if (++objects > MOST_FINGERPRINTS)
            break;
        tex_json *root = NULL;
        /* Keys may differ only in letter case, once a part has been renamed so. */
        tex_status status = tex_json_parse_foreign(&root, next, 0, NULL);
        if (root)
            status = read_object(prints, root, NULL);
        tex_json_free(root);
        if (status == TEX_ERROR_MEMORY)
            return TEX_FAIL_MEMORY(error);
    }
    return TEX_OK;
}

static tex_status read_file(tex_fingerprints *prints, const char *path, tex_file_kind kind,
                            tex_error *error) {
    tex_buffer text = {0};
    tex_status status =
        kind == TEX_FILE_REGULAR ? tex_read_file(&text, path, MOST_BYTES, NULL) : TEX_ERROR_IO;
    if (status == TEX_OK)
        status = tex_fingerprints_parse(prints, text.data, NULL);
    tex_buffer_free(&text);
    return status == TEX_ERROR_MEMORY ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

tex_status tex_fingerprints_load(tex_fingerprints *prints, const char *path, tex_error *error) {
    char journal[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(journal, error, "%s.log", path));
    const tex_file_status now[] = {tex_link_status(path), tex_link_status(journal)};
    if (tex_file_is_unchanged(prints->file, now[0]) &&
        tex_file_is_unchanged(prints->journal, now[1]))
        return TEX_OK;
    tex_fingerprints_free(prints);
    TEX_TRY(read_file(prints, path, now[0].kind, error));
    TEX_TRY(read_file(prints, journal, now[1].kind, error));
    prints->file = now[0];
    prints->journal = now[1];
    return TEX_OK;
}

static void print_member(tex_buffer *json, const char *key, const char *value) {
    if (!value[0])
        return;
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

void tex_fingerprints_print(tex_buffer *json, const tex_fingerprints *prints) {
    tex_buffer_print(json, "{\n  \"material\": ");
    tex_json_quote(json, prints->material);
    for (size_t i = 0; i < prints->count; i++) {
        const tex_fingerprint *print = &prints->items[i];
        tex_buffer_print(json, ",\n  ");
        tex_json_quote(json, print->key);
        tex_buffer_print(json, ": { \"recipe\": ");
        tex_json_quote(json, print->recipe.text);
        print_member(json, "content", print->built.content.text);
        print_member(json, "values", print->built.values.text);
        print_member(json, "old-content", print->replaced.content.text);
        print_member(json, "old-values", print->replaced.values.text);
        print_meaning(json, print->meaning);
        tex_buffer_print(json, "%s }", print->for_engine ? ", \"engine\": true" : "");
    }
    tex_buffer_print(json, "\n}\n");
}

tex_status tex_fingerprints_log(tex_fingerprints *prints, const tex_fingerprint *print,
                                const char *path, tex_error *error) {
    char journal[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(journal, error, "%s.log", path));
    TEX_TRY(tex_check_replace(journal, TEX_SETTINGS_RULE, error));
    TEX_TRY(tex_fingerprint_put(prints, print, error));
    tex_fingerprints one = *prints;
    one.items += tex_fingerprint_find(prints, print->key) - prints->items;
    one.count = 1;
    tex_buffer json = {0};
    tex_buffer_print(&json, "\n");
    tex_fingerprints_print(&json, &one);
    FILE *file = json.failed ? NULL : tex_fopen(journal, "a");
    bool written = file && fwrite(json.data, 1, json.size, file) == json.size;
    written = file && fclose(file) == 0 && written;
    const int code = json.failed ? ENOMEM : errno;
    tex_buffer_free(&json);
    prints->journal = written ? tex_link_status(journal) : (tex_file_status){0};
    return written ? TEX_OK : tex_fail_system(error, journal, "cannot write", code);
}

tex_status tex_fingerprints_save(const tex_fingerprints *prints, const char *path,
                                 tex_error *error) {
    char journal[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(journal, error, "%s.log", path));
    tex_buffer json = {0};
    tex_fingerprints_print(&json, prints);
    const tex_status status =
        tex_file_replace(path, &json, (tex_replace_rule){.chosen = true}, error);
    tex_buffer_free(&json);
    if (status == TEX_OK && prints->journal.kind != TEX_FILE_MISSING)
        (void)tex_remove(journal); /* one that stays only repeats what was saved */
    return status;
}

bool tex_fingerprints_material(char path[TEX_TEXT_SIZE], const tex_fingerprints *prints,
                               const char *folder) {
    return prints->material[0] &&
           tex_format_text(path, TEX_TEXT_SIZE, "%s%s",
                           tex_path_is_absolute(prints->material) ? "" : folder,
                           prints->material) &&
           tex_path_status(path).kind == TEX_FILE_REGULAR;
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

tex_status tex_fingerprint_put(tex_fingerprints *prints, const tex_fingerprint *print,
                               tex_error *error) {
    const tex_fingerprint *old = tex_fingerprint_find(prints, print->key);
    if (old) {
        prints->items[old - prints->items] = *print;
        return TEX_OK;
    }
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

bool tex_is_texture_key(const char *key) {
    return tex_format_of_extension(tex_path_extension(key)) != TEX_FORMAT_AUTO;
}

bool tex_is_text_key(const char *key) {
    return !tex_is_texture_key(key) && strcmp(key, ".glb") != 0 && strcmp(key, ".fbx") != 0;
}

tex_status tex_is_build_output(bool *found, const char *path, tex_error *error) {
    const char *name = tex_path_name(path);
    tex_status status = TEX_OK;
    *found = false;
    for (const char *key = name; !*found && status == TEX_OK && (key = strchr(key, '_')); key++) {
        char file[TEX_TEXT_SIZE];
        tex_fingerprints prints = {0};
        if (tex_format_text(file, sizeof file, "%.*s" TEX_FINGERPRINTS_FOLDER "/%.*s.json",
                            (int)(name - path), path, (int)(key - name), name))
            status = tex_fingerprints_load(&prints, file, error);
        *found = tex_fingerprint_find(&prints, key) != NULL;
        tex_fingerprints_free(&prints);
    }
    return status;
}

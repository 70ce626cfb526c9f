#include "engine/values.h"

#include "core/path.h"
#include "engine/editor.h"
#include "engine/lines.h"

#include <math.h>
#include <stdlib.h>

void tex_values_spell(tex_values *values, const char *text, size_t length) {
    for (const char *end = text + length; (text = tex_skip_space(text)) < end;) {
        const size_t word = TEX_MAX(strcspn(text, " \t\r\n,:=(){}"), 1);
        const char *after = text;
        double number = 0;
        /* A guid may be all digits. Unity's colours come back from its picker a few ulps off. */
        if (word < 24 && tex_scan_number(&after, &number) && after == text + word)
            tex_buffer_print(&values->value, "%.6g", (round(number * 1e6) / 1e6) + 0.0);
        else
            tex_buffer_append(&values->value, text, word);
        text += word;
    }
}

void tex_values_end(tex_values *values, const char *usual) {
    tex_buffer *value = &values->value;
    const size_t length = usual ? strlen(usual) : 0;
    if (!usual || length > value->size ||
        memcmp(value->data + value->size - length, usual, length) != 0)
        values->sum += strtoull(tex_hash_bytes(value->data, value->size).text + 16, NULL, 16);
    value->size = 0;
}

static const tex_material_format *format_of(const char *path) {
    for (const tex_engine_editor *const *editor = tex_engine_editors; *editor; editor++) {
        if (strcmp(tex_path_extension(path), (*editor)->material->extension) == 0)
            return (*editor)->material;
    }
    return NULL;
}

static tex_status digest_text(tex_hash *digest, const char *path, const tex_buffer *text,
                              tex_error *error) {
    tex_values values = {0};
    tex_status status = text->size ? format_of(path)->read(&values, text, path, error) : TEX_OK;
    if (status == TEX_OK)
        status = tex_buffer_status(&values.value, error);
    if (status == TEX_OK && values.whole)
        *digest = tex_hash_bytes(&values.sum, sizeof values.sum);
    tex_buffer_free(&values.value);
    return status;
}

/* The caller frees `text`. */
static tex_status digest_file(tex_hash *digest, tex_buffer *text, const char *path,
                              tex_error *error) {
    const tex_status status = tex_read_settings_file(text, path, NULL);
    if (status == TEX_OK)
        return digest_text(digest, path, text, error);
    return status == TEX_ERROR_MEMORY ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

tex_status tex_values_digest(tex_hash *digest, const char *path, const tex_buffer *text,
                             tex_error *error) {
    *digest = (tex_hash){""};
    if (!format_of(path))
        return TEX_OK;
    tex_buffer saved = {0};
    const tex_status status =
        text ? digest_text(digest, path, text, error) : digest_file(digest, &saved, path, error);
    tex_buffer_free(&saved);
    return status;
}

tex_status tex_values_merge(tex_buffer *ours, const char *path, tex_error *error) {
    tex_hash digest = {""};
    tex_buffer theirs = {0};
    const tex_status status = format_of(path) ? digest_file(&digest, &theirs, path, error) : TEX_OK;
    if (digest.text[0]) {
        tex_buffer merged = {0};
        format_of(path)->merge(&merged, &theirs, ours);
        tex_buffer_free(ours);
        *ours = merged;
    }
    tex_buffer_free(&theirs);
    return status == TEX_OK ? tex_buffer_status(ours, error) : status;
}

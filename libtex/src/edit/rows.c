/* The chosen row: where it lies in the text, and writing it in where the text only names it. */
#include "edit/edit.h"
#include "ramp/ramp.h"

#include <stdlib.h>
#include <string.h>

static bool has_stops(const tex_buffer *text, size_t object) {
    return tex_splice_member(text, object, "stops") != TEX_NO_VALUE ||
           tex_splice_member(text, object, "rows") != TEX_NO_VALUE;
}

static void copy_member(tex_buffer *text, size_t object, const tex_buffer *resolved, size_t from,
                        const char *key) {
    tex_buffer value = {0};
    tex_splice_copy(&value, resolved, tex_splice_member(resolved, from, key));
    text->failed |= value.failed;
    if (value.size && tex_splice_member(text, object, key) == TEX_NO_VALUE)
        tex_splice_set(text, object, key, value.data, NULL);
    tex_buffer_free(&value);
}

/* Gives the source at `value` the settings and stops that it stands for, which are at `from`. The
 * keys that overrode the source stay. */
static void write_in(tex_edit_row *row, size_t value, const tex_buffer *resolved, size_t from) {
    tex_buffer *text = &row->text;
    const bool is_object = tex_splice_first_byte(text, value) == '{';
    tex_buffer copy = {0};
    tex_splice_copy(&copy, text, is_object ? tex_splice_member(text, value, "input") : value);
    tex_format_text(row->source, sizeof row->source, "%.200s",
                    copy.size > strlen("\"\"") ? copy.data : "The ramp");
    copy.size = 0;
    tex_splice_copy(&copy, resolved, from);
    text->failed |= copy.failed;
    if (!is_object)
        tex_splice_replace(text, value, copy.data);
    tex_buffer_free(&copy);
    if (!is_object)
        return;
    const tex_param_table *loading = tex_ramp_load_table();
    const tex_param_table *settings = tex_ramp_table();
    tex_splice_unset(text, value, "input");
    for (size_t i = 0; i < loading->count; i++)
        tex_splice_unset(text, value, loading->params[i].key);
    copy_member(text, value, resolved, from, "name");
    for (size_t i = 0; i < settings->count; i++)
        copy_member(text, value, resolved, from, settings->params[i].key);
    copy_member(text, value, resolved, from, "stops");
    copy_member(text, value, resolved, from, "rows");
}

/* A material's preview may name a ramp, but cannot hold one. */
static size_t find_own_section(tex_buffer *text, size_t scope, tex_kind slot) {
    const char *key = tex_kind_key(slot);
    const size_t section = tex_edit_ramp_section(text, scope, slot);
    if (section != TEX_NO_VALUE && section == tex_splice_member(text, scope, key))
        return section;
    tex_buffer source = {0};
    tex_splice_copy(&source, text, section);
    text->failed |= source.failed;
    tex_splice_unset(text, tex_splice_member(text, scope, "preview"), key);
    tex_splice_set(text, scope, key, source.size ? source.data : "\"\"", "preview");
    tex_buffer_free(&source);
    return tex_splice_member(text, scope, key);
}

static size_t row_within(const tex_buffer *text, size_t ramp, tex_edit_choice choice) {
    return choice.ramp->atlas
               ? tex_splice_item(text, tex_splice_member(text, ramp, "rows"), choice.ramp_row)
               : ramp;
}

tex_status tex_edit_open_row(tex_edit_row *row, const tex_edit *edit, tex_error *error) {
    const tex_edit_choice choice = tex_edit_chosen(edit, false);
    if (!choice.ramp)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: has no ramp with stops; give it one, such as \"ramp\": \"warm-cool\"",
                        edit->path);
    tex_buffer *text = &row->text;
    tex_buffer_append(text, edit->now.text.data, edit->now.text.size);
    size_t scope = 0;
    TEX_TRY(tex_edit_open_scope(&scope, text, edit, tex_kind_key(choice.slot), error));
    const size_t ramp = edit->now.material ? find_own_section(text, scope, choice.slot) : scope;
    row->object = row_within(text, ramp, choice);
    if (text->size != edit->now.text.size && tex_edit_chosen_part(edit))
        tex_format_text(row->source, sizeof row->source, "The ramp");
    if (has_stops(text, row->object))
        return TEX_OK;
    char *json = NULL;
    TEX_TRY(tex_ramp_to_json(&json, choice.ramp, error));
    tex_buffer resolved = {0};
    tex_buffer_print(&resolved, "%s", json);
    free(json);
    const size_t root = tex_splice_root(&resolved);
    if (has_stops(text, ramp))
        write_in(row, row->object, &resolved, row_within(&resolved, root, choice));
    else
        write_in(row, ramp, &resolved, root);
    tex_buffer_free(&resolved);
    row->object = row_within(text, ramp, choice);
    return tex_buffer_status(text, error);
}

tex_status tex_edit_commit_row(tex_edit *edit, tex_edit_row *row, size_t stop, bool merge,
                               tex_error *error) {
    tex_edit_row untouched = {0};
    const bool is_idle = row->source[0] && tex_edit_open_row(&untouched, edit, NULL) == TEX_OK &&
                         !row->text.failed && strcmp(untouched.text.data, row->text.data) == 0;
    tex_buffer_free(&untouched.text);
    if (is_idle)
        return TEX_OK;
    TEX_TRY(tex_edit_commit(edit, &row->text, stop, merge, error));
    if (row->source[0])
        tex_notify(&edit->context, TEX_NOTE, "%s is now written out %s %.80s", row->source,
                   tex_edit_chosen_part(edit) ? "for" : "in",
                   tex_edit_chosen_part(edit) ? edit->part : "this file");
    return TEX_OK;
}

/* Which part, row and stop are chosen, and where they lie in the text. */
#include "core/path.h"
#include "edit/edit.h"
#include "ramp/ramp.h"

const tex_mixing *tex_edit_mixing(tex_edit_choice choice) {
    return &choice.ramp->rows[choice.ramp_row].curve.mixing;
}

tex_edit_choice tex_edit_chosen(const tex_edit *edit, bool saved) {
    const tex_edit_version *version = saved ? &edit->saved : &edit->now;
    tex_edit_choice choice = {.slot = TEX_KIND_RAMP};
    for (size_t i = 0; i < TEX_EDIT_RAMPS; i++) {
        const tex_ramp *ramp = version->ramps[i];
        if (ramp && edit->row >= choice.row_count) {
            choice.ramp = ramp;
            choice.slot = tex_edit_slot(i);
            choice.ramp_row = TEX_MIN(edit->row - choice.row_count, ramp->row_count - 1);
            choice.row = choice.row_count + choice.ramp_row;
        }
        choice.row_count += ramp ? ramp->row_count : 0;
    }
    if (choice.ramp) {
        choice.stop_count = choice.ramp->rows[choice.ramp_row].stop_count;
        choice.stop = TEX_MIN(edit->stop, choice.stop_count - 1);
        choice.reversed = tex_edit_mixing(choice)->reverse;
    }
    return choice;
}

const tex_material *tex_edit_find_part(const tex_material *whole, const char *name) {
    for (size_t i = 0; whole && name[0] && i < whole->part_count; i++) {
        if (strcmp(whole->parts[i]->part, name) == 0)
            return whole->parts[i];
    }
    return whole;
}

const char *tex_edit_part_at(const tex_edit *edit, bool saved, size_t index) {
    const tex_material *whole = saved ? edit->saved.material : edit->now.material;
    return whole && index < whole->part_count ? whole->parts[index]->part : NULL;
}

const char *tex_edit_chosen_part(const tex_edit *edit) {
    return tex_edit_material(edit) == edit->now.material ? NULL : edit->part;
}

static size_t open_object(tex_buffer *text, size_t owner, const char *key) {
    if (tex_splice_first_byte(text, tex_splice_member(text, owner, key)) != '{')
        tex_splice_set(text, owner, key, "{}", NULL);
    return tex_splice_member(text, owner, key);
}

static void copy_down(tex_buffer *text, size_t from, size_t to, const char *key) {
    tex_buffer value = {0};
    const char own = tex_splice_first_byte(text, tex_splice_member(text, to, key));
    tex_splice_copy(&value, text, tex_splice_member(text, from, key));
    text->failed |= value.failed;
    if (value.size && (!own || own == 'n'))
        tex_splice_set(text, to, key, value.data, NULL);
    tex_buffer_free(&value);
}

tex_status tex_edit_open_scope(size_t *scope, tex_buffer *text, const tex_edit *edit,
                               const char *key, tex_error *error) {
    const size_t root = *scope = tex_splice_root(text);
    if (!tex_edit_chosen_part(edit))
        return TEX_OK;
    const tex_material *part = tex_edit_material(edit);
    if (part->part_file[0])
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%.80s is kept in %s; edit that file",
                        edit->part, tex_path_name(part->part_file));
    *scope = open_object(text, open_object(text, root, "parts"), edit->part);
    if (key && tex_kind_find(key) == TEX_KIND_NONE && strcmp(key, "layers") != 0) {
        const size_t maps = open_object(text, *scope, "maps");
        copy_down(text, tex_splice_member(text, root, "maps"), maps, key);
    } else if (key) {
        copy_down(text, root, *scope, key);
    }
    return tex_buffer_status(text, error);
}

size_t tex_edit_ramp_section(const tex_buffer *text, size_t scope, tex_kind slot) {
    const size_t own = tex_splice_member(text, scope, tex_kind_key(slot));
    const char first = tex_splice_first_byte(text, own);
    return first == '{' || first == '"'
               ? own
               : tex_splice_member(text, tex_splice_member(text, scope, "preview"),
                                   tex_kind_key(slot));
}

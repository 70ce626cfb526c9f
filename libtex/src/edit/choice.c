/* Which row and stop are chosen, and where a material keeps their ramp. */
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

size_t tex_edit_ramp_section(const tex_buffer *text, tex_kind slot) {
    const size_t root = tex_splice_root(text);
    const size_t own = tex_splice_member(text, root, tex_kind_key(slot));
    const char first = tex_splice_first_byte(text, own);
    return first == '{' || first == '"'
               ? own
               : tex_splice_member(text, tex_splice_member(text, root, "preview"),
                                   tex_kind_key(slot));
}

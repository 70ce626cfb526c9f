/* What an editor with a screen needs of an edit, beyond tex/edit.h. */
#ifndef TEX_EDIT_INTERACTIVE_H
#define TEX_EDIT_INTERACTIVE_H

#include "render/surface.h"

#include <tex/edit.h>

/* Rises whenever the text changes. */
size_t tex_edit_revision(const tex_edit *edit);
/* Whether the file is yet to be saved for the first time. */
bool tex_edit_is_new(const tex_edit *edit);
/* Whether the text differs from what was opened, saved or reloaded last. */
bool tex_edit_is_modified(const tex_edit *edit);

/* Whether another program has written the file since it was opened, saved or reloaded. */
bool tex_edit_conflicts(const tex_edit *edit);
/* Takes the file's present text, as a change that can be undone. */
tex_status tex_edit_reload(tex_edit *edit, tex_error *error);
/* Takes the text of another file, as a change that is not saved yet. */
tex_status tex_edit_restore(tex_edit *edit, const char *path, tex_error *error);
/* Reads again the images, meshes and presets that the text names. */
tex_status tex_edit_refresh(tex_edit *edit, tex_error *error);
/* Gives `each` those files. */
tex_status tex_edit_inputs(const tex_edit *edit, tex_path_visitor *each, void *user,
                           tex_error *error);

/* A model's parts by index, of the edited text or the saved one. NULL past the last. */
const char *tex_edit_part_at(const tex_edit *edit, bool saved, size_t index);
/* NULL while changes go to the top level, and so to all parts. */
const char *tex_edit_chosen_part(const tex_edit *edit);
/* From now on the settings are that part's, and what it inherits becomes its own once it is
 * changed. NULL, or a name that no part has, chooses the top level. */
tex_status tex_edit_choose_part(tex_edit *edit, const char *name, tex_error *error);

/* The chosen stop. Rows count through the ramp, and on through a material's tint. */
typedef struct tex_edit_choice {
    const tex_ramp *ramp; /* NULL if there is none to edit; it lasts until the next change */
    tex_kind slot;        /* TEX_KIND_RAMP or TEX_KIND_TINT */
    size_t ramp_row;      /* within `ramp` */
    size_t row;
    size_t row_count;
    size_t stop; /* among tex_ramp_stops */
    size_t stop_count;
    bool reversed; /* a stop at position p shows at t = 1 - p */
} tex_edit_choice;

/* Of the edited text, or with `saved` of the saved one. */
tex_edit_choice tex_edit_chosen(const tex_edit *edit, bool saved);
/* Each is clamped to the last. */
void tex_edit_choose(tex_edit *edit, size_t row, size_t stop);
/* Chooses the stop of `row` that gives most of its colour to `t`. */
void tex_edit_choose_at(tex_edit *edit, size_t row, double t);

/* Adds and chooses a stop of the colour that the ramp has at `t`. NaN is halfway from the chosen
 * stop to its neighbour. */
tex_status tex_edit_add_stop(tex_edit *edit, double t, tex_error *error);
tex_status tex_edit_delete_stop(tex_edit *edit, tex_error *error);
/* Moves the chosen stop to `t`, in the unit that its position is written in. If `continues`, this
 * and the move before it are undone as one. */
tex_status tex_edit_move_stop(tex_edit *edit, double t, bool continues, tex_error *error);

/* Tells the edit how its surface is drawn, flags and all, so that it lists only the settings that
 * could change that picture. */
void tex_edit_heed(tex_edit *edit, const tex_surface *surface, const tex_view_params *view);

size_t tex_edit_setting_count(const tex_edit *edit);
/* False if none of that name is listed. */
bool tex_edit_find_setting(const tex_edit *edit, const char *name, size_t *index);

typedef struct tex_edit_look {
    bool saved; /* the saved text, not the edited one */
    bool draft; /* a map that has to be made is made at a reduced size */
} tex_edit_look;

/* Gives the edit's own scene, and the material's params or the defaults. Only the maps that changed
 * are made again, and a call that was cancelled may be repeated. The scene lasts until
 * tex_edit_refresh or tex_edit_reload. */
tex_status tex_edit_show(tex_edit *edit, tex_edit_look look, tex_scene **scene,
                         tex_preview_params *params, tex_error *error);
/* Whether the scene holds every map of the edited text, or of the saved one, at its full size. */
bool tex_edit_is_finished(const tex_edit *edit, bool saved);

#endif

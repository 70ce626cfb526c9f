/* A ramp preset or a material, open for editing. Each change rewrites only the value that it
 * touches, so the rest of the file keeps its order, spelling and layout. A change that fails leaves
 * everything as it was. One thread at a time may use an edit. */
#ifndef TEX_EDIT_H
#define TEX_EDIT_H

#include <tex/preview.h>

typedef struct tex_edit tex_edit;

/* Copies `context`, which also hears when a ramp is written into a material. If there is no file at
 * `path`, the edit is a new preset made from the ramp source `start`; if that is NULL, from the
 * built-in that the file is named after, or else warm-cool. */
TEX_API tex_status tex_edit_open(tex_edit **edit, const char *path, const char *start,
                                 const tex_context *context, tex_error *error);
/* Accepts NULL, and saves nothing. */
TEX_API void tex_edit_free(tex_edit *edit);

/* The file as it would be saved. It lasts until the next change. */
TEX_API const char *tex_edit_text(const tex_edit *edit);
/* Rises whenever the text changes. */
TEX_API size_t tex_edit_revision(const tex_edit *edit);
TEX_API bool tex_edit_is_material(const tex_edit *edit);
/* Whether the file is yet to be saved for the first time. */
TEX_API bool tex_edit_is_new(const tex_edit *edit);
/* Whether the text differs from what was opened, saved or reloaded last. */
TEX_API bool tex_edit_is_modified(const tex_edit *edit);

/* Each fails if there is nothing to take back. */
TEX_API tex_status tex_edit_undo(tex_edit *edit, tex_error *error);
TEX_API tex_status tex_edit_redo(tex_edit *edit, tex_error *error);

/* Whether another program has written the file since it was opened, saved or reloaded. */
TEX_API bool tex_edit_conflicts(const tex_edit *edit);
/* Atomic. Without `overwrite`, it fails if the file conflicts. */
TEX_API tex_status tex_edit_save(tex_edit *edit, bool overwrite, tex_error *error);
/* Takes the file's present text, as a change that can be undone. */
TEX_API tex_status tex_edit_reload(tex_edit *edit, tex_error *error);
/* Takes the text of another file, as a change that is not saved yet. */
tex_status tex_edit_restore(tex_edit *edit, const char *path, tex_error *error);
/* Reads again the images, meshes and presets that the text names. */
TEX_API tex_status tex_edit_refresh(tex_edit *edit, tex_error *error);
/* Gives `each` those files. */
TEX_API tex_status tex_edit_inputs(const tex_edit *edit, tex_path_visitor *each, void *user,
                                   tex_error *error);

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
TEX_API tex_edit_choice tex_edit_chosen(const tex_edit *edit, bool saved);
/* Each is clamped to the last. */
TEX_API void tex_edit_choose(tex_edit *edit, size_t row, size_t stop);
/* Chooses the stop of `row` that gives most of its colour to `t`. */
TEX_API void tex_edit_choose_at(tex_edit *edit, size_t row, double t);

/* Adds and chooses a stop of the colour that the ramp has at `t`. NaN is halfway from the chosen
 * stop to its neighbour. */
TEX_API tex_status tex_edit_add_stop(tex_edit *edit, double t, tex_error *error);
TEX_API tex_status tex_edit_delete_stop(tex_edit *edit, tex_error *error);
/* Moves the chosen stop to `t`, in the unit that its position is written in. If `continues`, this
 * and the move before it are undone as one. */
TEX_API tex_status tex_edit_move_stop(tex_edit *edit, double t, bool continues, tex_error *error);

#define TEX_EDIT_NAME_SIZE 128

/* Something that can be adjusted or typed. */
typedef struct tex_edit_setting {
    /* GROUP.KEY. The groups are "stop" (the chosen one), "all" (every stop of its row), "row", each
     * of a material's recipes and constants, and "preview". */
    char name[TEX_EDIT_NAME_SIZE];
    size_t group_length;
    const char *help;
    char value[TEX_COLOR_TEXT_SIZE];
    bool adjustable; /* false if it can only be typed */
    bool is_color;
    tex_color color; /* in sRGB */
} tex_edit_setting;

TEX_API size_t tex_edit_setting_count(const tex_edit *edit);
/* False past the last. */
TEX_API bool tex_edit_setting_at(const tex_edit *edit, size_t index, tex_edit_setting *setting);
/* False if there is none of that name. */
TEX_API bool tex_edit_find_setting(const tex_edit *edit, const char *name, size_t *index);
/* Moves a number within its range, or goes round the keywords. */
TEX_API tex_status tex_edit_adjust(tex_edit *edit, const char *name, int steps, tex_error *error);
/* Takes text as a flag does. "" removes the key, which brings back its default. */
TEX_API tex_status tex_edit_set(tex_edit *edit, const char *name, const char *value,
                                tex_error *error);

typedef struct tex_edit_look {
    bool saved; /* the saved text, not the edited one */
    bool draft; /* a map that has to be made is made at a reduced size */
} tex_edit_look;

/* Gives the edit's own scene, and the material's params or the defaults. Only the maps that changed
 * are made again, and a call that was cancelled may be repeated. The scene lasts until
 * tex_edit_refresh or tex_edit_reload. */
TEX_API tex_status tex_edit_show(tex_edit *edit, tex_edit_look look, tex_scene **scene,
                                 tex_preview_params *params, tex_error *error);
/* Whether the scene holds every map of the edited text, or of the saved one, at its full size. */
TEX_API bool tex_edit_is_finished(const tex_edit *edit, bool saved);

#endif

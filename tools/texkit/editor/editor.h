/* `texkit edit`. The library's tex_edit holds the file; this holds what the screen needs besides.
 * Each file calls only those before it: state, layout, picture, recovery, screen, input, editor. */
#ifndef TEXKIT_EDITOR_EDITOR_H
#define TEXKIT_EDITOR_EDITOR_H

#include "core/text.h"
#include "editor/layout.h"
#include "platform/threads.h"
#include "viewer/controls.h"
#include "viewer/lineup.h"

typedef enum editor_mode {
    EDITOR_ADJUSTING,
    EDITOR_TYPING,
    EDITOR_ASKS_TO_SAVE,
    EDITOR_ASKS_TO_OVERWRITE,
    EDITOR_ASKS_TO_RESTORE,
    EDITOR_DONE
} editor_mode;

typedef enum editor_drag { DRAG_NOTHING, DRAG_STOP, DRAG_VIEW } editor_drag;

typedef struct editor_picture {
    lineup shown; /* its scene belongs to the edit */
    controls controls;
    tex_image frame; /* the last that could be made */
    bool stale;
    bool unsent;
    bool changed_outline;
    bool is_draft;
    bool shows_mesh_file;
    double full_seconds; /* the longest that full-size maps have taken */
    tex_error failure;   /* why `frame` is out of date; TEX_OK if it is not */
} editor_picture;

typedef struct editor {
    const char *path;
    tex_edit *edit;
    editor_picture picture;
    term_screen screen;
    editor_layout layout;
    bool needs_wipe;

    editor_mode mode;
    bool leaves_once_saved;
    bool shows_saved;
    char unsaved[TEX_TEXT_SIZE]; /* the file of unsaved changes that is offered or ours, or "" */
    bool unsaved_is_older;       /* than the file itself */
    char setting[TEX_EDIT_NAME_SIZE]; /* the chosen one */
    size_t setting_index;             /* where it was, for when its name goes */
    size_t first_line;                /* of the list of settings that is on screen */
    char typed[TEX_COLOR_TEXT_SIZE];
    editor_drag drag;
    bool has_dragged;

    /* The library's threads reach the rest, through its notices and its progress. */
    tex_mutex lock;
    char message[TEX_MESSAGE_SIZE];
    bool message_is_warning;
    bool yields_to_input;
    event waiting; /* what interrupted it */
} editor;

tex_status editor_run(cli_call *call, const char *path, const char *start, tex_error *error);

/* Shows a line until the next key. */
void editor_say(editor *state, bool is_warning, const char *format, ...) TEX_PRINTF(3);
void editor_apply(editor *state, event happened);
/* The chosen setting and its index, or the one in its place if it has gone. */
size_t editor_chosen_setting(const editor *state, tex_edit_setting *setting);
bool editor_same_group(const tex_edit_setting *a, const tex_edit_setting *b);
/* The keys that do something in that mode. Returns how many. */
size_t editor_hints(const editor *state, editor_mode mode,
                    const editor_hint *hints[EDITOR_MOST_HINTS]);

/* Offers the latest changes that an earlier session left. */
void editor_find_unsaved(editor *state);
tex_status editor_keep_unsaved(editor *state, tex_error *error);
void editor_drop_unsaved(editor *state);

/* Fits the layout to the window, and scrolls to the chosen setting. */
void editor_arrange(editor *state);
tex_status editor_draw(editor *state, tex_error *error);

/* Shades the model, from draft maps if `may_draft` and the full ones would keep a key waiting. */
tex_status editor_render(editor *state, bool may_draft, tex_error *error);
/* NULL is the top level. */
void editor_choose_part(editor *state, const char *name);
/* Chooses the part at that cell, and the stop that lights it there. */
void editor_pick(editor *state, int column, int row);

#endif

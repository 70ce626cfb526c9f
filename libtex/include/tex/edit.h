/* A ramp preset or a material, open for editing. Each change rewrites only the value that it
 * touches, so the rest of the file keeps its order, spelling and layout. A change that fails leaves
 * everything as it was. One thread at a time may use an edit. */
#ifndef TEX_EDIT_H
#define TEX_EDIT_H

#include <tex/color.h>
#include <tex/context.h>
#include <tex/params.h>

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
/* Each fails if there is nothing to take back. */
TEX_API tex_status tex_edit_undo(tex_edit *edit, tex_error *error);
TEX_API tex_status tex_edit_redo(tex_edit *edit, tex_error *error);

/* Atomic. Without `overwrite`, it fails if another program has written the file meanwhile. */
TEX_API tex_status tex_edit_save(tex_edit *edit, bool overwrite, tex_error *error);

#define TEX_EDIT_NAME_SIZE 128

/* Something that can be adjusted or typed. */
typedef struct tex_edit_setting {
    /* GROUP.KEY. The groups are "stop" (the chosen one), "all" (every stop of its row), "row", each
     * of a material's recipes and constants, and "preview". */
    char name[TEX_EDIT_NAME_SIZE];
    size_t group_length;
    char heading[TEX_EDIT_NAME_SIZE]; /* these two are plain words for a list on screen */
    char label[TEX_EDIT_NAME_SIZE];
    const char *help;
    char value[TEX_COLOR_TEXT_SIZE];
    bool adjustable; /* false if it can only be typed */
    bool is_color;
    tex_color color; /* in sRGB */
} tex_edit_setting;

/* Lists those that have an effect; the rest can still be set by name. False past the last. */
TEX_API bool tex_edit_setting_at(const tex_edit *edit, size_t index, tex_edit_setting *setting);
/* Moves a number within its range, or goes round the keywords. */
TEX_API tex_status tex_edit_adjust(tex_edit *edit, const char *name, int steps, tex_error *error);
/* Takes text as a flag does. "" removes the key, which brings back its default. */
TEX_API tex_status tex_edit_set(tex_edit *edit, const char *name, const char *value,
                                tex_error *error);

#endif

/* What keys and the mouse do to the preview's settings, and how those are put into words. */
#ifndef TEXKIT_VIEWER_CONTROLS_H
#define TEXKIT_VIEWER_CONTROLS_H

#include "render/preview.h"
#include "viewer/terminal.h"

extern const char CONTROLS_HELP[];

typedef struct controls {
    tex_preview_params *params;
    tex_preview_params loaded; /* as the files and flags gave them */
    tex_surface scene;         /* under `loaded` */
    tex_surface drawn;         /* under the last frame's params; may be left empty */
    const tex_mesh *mesh;      /* of the last frame, for the names to focus on; may be NULL */
    bool keeps_mesh;           /* whose materials are replaced by name */
    event last_mouse;
} controls;

/* `picture` is where the first one is drawn. Returns false for an event that means nothing. */
bool controls_apply(controls *state, event happened, term_area picture);

/* Whether the user has moved this setting away from `loaded`. */
bool controls_changed(const tex_param *param, const tex_preview_params *params,
                      const tex_preview_params *loaded);

void controls_copy(const tex_param *param, tex_preview_params *to, const tex_preview_params *from);
/* Gives `to` every setting in which `params` differ from `loaded`. */
void controls_copy_changes(tex_preview_params *to, const tex_preview_params *params,
                           const tex_preview_params *loaded);

/* One line that gives the present settings. */
void controls_describe(const controls *state, char *text, size_t size);

#endif

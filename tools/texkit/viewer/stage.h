/* What `preview` shows: a scene, its settings, and a sphere more for each --vs. */
#ifndef TEXKIT_VIEWER_STAGE_H
#define TEXKIT_VIEWER_STAGE_H

#include "cli.h"
#include "watch.h"

#include <tex/preview.h>

enum { STAGE_MOST_SPHERES = 32, STAGE_LABEL_SIZE = 160 };

typedef struct stage_flags {
    char versus[TEX_TEXT_SIZE]; /* only the last; the stage reads them all from the call */
    bool interactive;
    bool watch;
} stage_flags;

const tex_param_table *stage_flags_table(void);

/* Start from {.call = call}. */
typedef struct stage {
    cli_call *call;
    watch_list *watched; /* unless NULL, gets every file that is read */
    tex_scene *scene;
    tex_preview_params params;
    const char *changes[STAGE_MOST_SPHERES]; /* each sphere's FLAG=VALUE; NULL for the first */
    size_t count;
    /* The last pictures. A lone one belongs to the scene. */
    term_panel panels[STAGE_MOST_SPHERES];
    tex_image pictures[STAGE_MOST_SPHERES];
    char labels[STAGE_MOST_SPHERES][STAGE_LABEL_SIZE];
} stage;

/* Checks the flags alone, so that --watch need not outlive a slip in them. */
tex_status stage_check_flags(stage *shown, tex_error *error);

/* Starts afresh from the material, the preset and the flags, in that order. */
tex_status stage_load(stage *shown, tex_error *error);

/* Fills `panels`, at `side` pixels unless a size was given. */
tex_status stage_render(stage *shown, uint32_t side, tex_error *error);

/* Writes the sphere, or a labelled sheet of them all, to -o. */
tex_status stage_save(stage *shown, tex_error *error);

void stage_free(stage *shown);

#endif

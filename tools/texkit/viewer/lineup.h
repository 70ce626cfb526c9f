/* What `preview` shows: a scene, its settings, and a picture more for each --vs. */
#ifndef TEXKIT_VIEWER_LINEUP_H
#define TEXKIT_VIEWER_LINEUP_H

#include "viewer/set.h"
#include "watch.h"

#include <tex/preview.h>

enum { LINEUP_MOST_PICTURES = 32, LINEUP_LABEL_SIZE = 160 };

typedef struct lineup_flags {
    char versus[TEX_TEXT_SIZE]; /* only the last; the lineup reads them all from the call */
    bool interactive;
    bool watch;
} lineup_flags;

const tex_param_table *lineup_flags_table(void);

/* One --vs. */
typedef struct lineup_change {
    char key[LINEUP_LABEL_SIZE];
    const char *value;
    const tex_param *param; /* NULL for a recipe's setting */
} lineup_change;

/* Start from {.call = call}. */
typedef struct lineup {
    cli_call *call;
    watch_list *watched; /* unless NULL, gets every file that is read */
    /* Unless 0, the pictures are drawn once, at this side unless a size is given, which takes far
     * less memory. */
    uint32_t only_side;
    tex_scene *scene; /* the editor's, which borrows the lineup for its settings */
    tex_preview_params params;
    size_t count;
    lineup_change changes[LINEUP_MOST_PICTURES]; /* the first picture has none */
    char former_value[TEX_TEXT_SIZE];            /* of the last recipe's setting among them */
    /* The first is NULL until a load succeeds. Only a picture that changes a recipe has another. */
    material_set *sets[LINEUP_MOST_PICTURES];
    tex_map_cache *cache;
    /* The last pictures. A lone one may belong to its scene. */
    uint32_t last_side;
    term_panel panels[LINEUP_MOST_PICTURES];
    tex_image pictures[LINEUP_MOST_PICTURES];
    char labels[LINEUP_MOST_PICTURES][LINEUP_LABEL_SIZE];
} lineup;

/* Checks the flags alone, so that --watch need not outlive a slip in them. */
tex_status lineup_check_flags(lineup *shown, tex_error *error);

/* Starts afresh from the materials, the preset and the flags, in that order. A failure leaves the
 * lineup as it was. */
tex_status lineup_load(lineup *shown, tex_error *error);
/* Puts any preset and the flags over `params`. */
tex_status lineup_configure(lineup *shown, tex_error *error);

/* Of the first picture. */
tex_status lineup_describe(const lineup *shown, tex_surface *surface, tex_error *error);

/* Fills `panels`, at `side` pixels unless a size was given. */
tex_status lineup_render(lineup *shown, uint32_t side, tex_error *error);

/* Writes the picture, or a labelled sheet of them all, to -o. */
tex_status lineup_save(lineup *shown, tex_error *error);

void lineup_free(lineup *shown);

#endif

/* The inside of an edit. Its text is the truth: a change splices a copy, and reads that back.
 * Each file calls only those before it: choice, effects, fields, show, session, rows, stops,
 * settings, values. */
#ifndef TEX_EDIT_EDIT_H
#define TEX_EDIT_EDIT_H

#include "core/hash.h"
#include "edit/interactive.h"
#include "material/material.h"
#include "params/splice.h"

#include <tex/presets.h>

/* The ramp, then the tint. */
enum { TEX_EDIT_RAMPS = 2 };

static inline tex_kind tex_edit_slot(size_t index) {
    return index == 0 ? TEX_KIND_RAMP : TEX_KIND_TINT;
}

/* Hashes of the text that each part of the picture comes from. */
typedef struct tex_edit_digests {
    tex_hash maps;
    tex_hash ramps[TEX_EDIT_RAMPS];
} tex_edit_digests;

/* A text, and what was read from it. */
typedef struct tex_edit_version {
    tex_buffer text;
    tex_material *material;          /* NULL for a preset */
    tex_ramp *ramps[TEX_EDIT_RAMPS]; /* of the chosen part */
    tex_edit_digests digests;
    tex_preview_params params;
} tex_edit_version;

typedef struct tex_edit_preview {
    tex_scene *scene;
    tex_map_cache *cache;
    tex_edit_digests shown;
    bool drafted;
} tex_edit_preview;

/* Where nudging has taken a stop, which rounding it to hex or into sRGB would lose. */
typedef struct tex_edit_nudge {
    char written[TEX_COLOR_TEXT_SIZE]; /* it holds while the stop has this colour */
    double lch[3];
} tex_edit_nudge;

/* What tex_edit_heed was told. */
typedef struct tex_edit_drawn {
    bool is_known;
    tex_surface surface; /* without what it pointed to */
    bool has_alpha;
    bool on_sphere;
} tex_edit_drawn;

struct tex_edit {
    char path[TEX_TEXT_SIZE];
    tex_context context;
    tex_edit_version now;
    tex_edit_version saved;
    bool is_new;
    const tex_preset *start;  /* the built-in that a new file was last started from, if any */
    char part[TEX_TEXT_SIZE]; /* "" for the top level */
    size_t row;
    size_t stop;

    tex_buffer history; /* every text so far, with the choice before and after it */
    size_t step;
    size_t revision;
    tex_buffer nudges;      /* tex_edit_nudge, for each stop of the chosen row */
    tex_buffer fields;      /* the settings that are listed */
    tex_buffer idle_fields; /* and those that have no effect */
    tex_edit_drawn drawn;
    tex_preview_params listed_params; /* the file's, over what is drawn */
    tex_edit_preview preview;
};

/* The part of that name, or else `whole`, which may be NULL. */
const tex_material *tex_edit_find_part(const tex_material *whole, const char *name);

static inline const tex_material *tex_edit_material(const tex_edit *edit) {
    return tex_edit_find_part(edit->now.material, edit->part);
}

/* Finds the object in `text` that takes the changes: the chosen part's, which it makes if need be,
 * or else the root. Unless `key` is NULL, a part that inherits that key is given a copy. */
tex_status tex_edit_open_scope(size_t *scope, tex_buffer *text, const tex_edit *edit,
                               const char *key, tex_error *error);

/* Makes `text` the present one, with `stop` chosen, unless it cannot be read. Frees `text` either
 * way. With `merge`, it replaces the last step of the history. */
tex_status tex_edit_commit(tex_edit *edit, tex_buffer *text, size_t stop, bool merge,
                           tex_error *error);
/* The text of a new preset, from `source` as tex_edit_open takes it. */
tex_status tex_edit_start_text(tex_buffer *text, tex_edit *edit, const char *source,
                               tex_error *error);

/* Of the texts that the ramps and the other maps come from. */
tex_status tex_edit_digest(tex_edit_version *version, tex_error *error);
void tex_edit_free_preview(tex_edit_preview *preview);

/* Where a material or a part keeps a ramp, or TEX_NO_VALUE. */
size_t tex_edit_ramp_section(const tex_buffer *text, size_t scope, tex_kind slot);

/* A copy of the text in which the chosen row has stops of its own. Start from {0}. */
typedef struct tex_edit_row {
    tex_buffer text;
    size_t object;
    char source[TEX_MESSAGE_SIZE]; /* what had to be written in for that, or "" */
} tex_edit_row;

tex_status tex_edit_open_row(tex_edit_row *row, const tex_edit *edit, tex_error *error);
/* Commits the row's text, unless nothing but the writing in has changed it. */
tex_status tex_edit_commit_row(tex_edit *edit, tex_edit_row *row, size_t stop, bool merge,
                               tex_error *error);
/* The mixing that the chosen row has, or inherits. */
const tex_mixing *tex_edit_mixing(tex_edit_choice choice);

/* For the chosen stop. A NULL `json` removes the key. */
tex_status tex_edit_set_stop_key(tex_edit *edit, const char *key, const char *json,
                                 tex_error *error);
/* As the file spells it. */
void tex_edit_position_text(const tex_edit *edit, char text[TEX_COLOR_TEXT_SIZE]);
tex_status tex_edit_type_position(tex_edit *edit, const char *text, tex_error *error);
tex_status tex_edit_nudge_position(tex_edit *edit, int steps, tex_error *error);

/* Lightness, chroma or hue, by its index: of the chosen stop, or with `all` the row's mean. */
double tex_edit_lch(const tex_edit *edit, size_t component, bool all);
tex_status tex_edit_shift_lch(tex_edit *edit, size_t component, bool all, double change,
                              tex_error *error);

#endif

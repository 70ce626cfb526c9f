/* Atlases put together from whole ramps: rows that name a source, and every gradient of one. */
#ifndef TEX_RAMP_ROWS_H
#define TEX_RAMP_ROWS_H

#include "params/settings.h"
#include "ramp/ramp.h"

/* What the files that rows name may hold together, counted each time that one is named. */
#define TEX_MAX_ROW_TEXT_BYTES (2 * TEX_MAX_TEXT_BYTES)

/* Keeps rows that name each other's files from going on for ever. Start from {context}. */
typedef struct tex_row_loader {
    const tex_context *context;
    uint32_t depth;
    uint32_t loads;
    size_t stops;      /* of the rows loaded so far */
    size_t text_bytes; /* of every file opened so far */
} tex_row_loader;

/* Loads what a row names: `item` is a SOURCE, or an object with `input`. Any mixing keys go into
 * `own`. */
tex_status tex_load_row_source(tex_ramp **source, tex_mixing *own, const tex_document *document,
                               const tex_json *item, tex_row_loader *loader, tex_error *error);

/* Moves a plain ramp's stops into `row`, and frees it. The row then looks as the ramp did, in an
 * atlas that mixes by `outer`, but for the keys that it has set already. */
void tex_row_adopt(tex_ramp_row *row, tex_ramp *source, const tex_mixing *outer);

/* Gives the ramp for one row, or NULL to leave it out. */
typedef tex_status tex_row_maker(tex_ramp **ramp, void *state, size_t index, tex_error *error);
/* Size, depth and encoding are the first row's. */
tex_status tex_stack_rows(tex_ramp **atlas, size_t count, tex_row_maker *make, void *state,
                          tex_error *error);

#endif

/* Hand-vectorised forms of the 8-bit jobs that large batches spend their time in. Each does the
 * pixels that suit it and leaves the rest to the general code, whose bytes it matches. Outputs may
 * be overrun by up to TEX_STRIP_SLACK. */
#ifndef TEX_MAPS_SHORTCUTS_H
#define TEX_MAPS_SHORTCUTS_H

#include "maps/slopes.h"
#include "pixel/grey.h"
#include "pixel/layout.h"

enum { TEX_SHORTCUT_PIXELS = 8 }; /* in one vector */

/* Each is NULL where the processor has none. */
typedef struct tex_shortcuts {
    /* One channel, or luma, of RGB or RGBA. Returns how many leading pixels are done. */
    size_t (*grey)(uint8_t *grey, const uint8_t *pixels, size_t count, uint32_t channels,
                   tex_channel channel);
    /* Moves X and Y of RGB or RGBA between the rgb, rg and ag layouts, and rebuilds Z. Likewise. */
    size_t (*repack)(uint8_t *packed, tex_normal_form to, const uint8_t *pixels,
                     tex_normal_form from, size_t count);
    /* At most TEX_NORMAL_BATCH normals, in one of those layouts. Returns a bit for each vector that
     * is left: one that is not whole, or that floats cannot round with certainty. */
    uint32_t (*slopes)(uint8_t *normals, tex_normal_form form, tex_height_rows rows,
                       tex_stencil stencil, size_t count);
} tex_shortcuts;

const tex_shortcuts *tex_shortcuts_for(const tex_context *context);

#endif

/* Which face is nearest at each sample. */
#ifndef TEX_RENDER_RASTER_H
#define TEX_RENDER_RASTER_H

#include "render/triangles.h"

/* Pixels across a tile, and the words that it needs. */
uint32_t tex_tile_pixels(const tex_camera *camera);
size_t tex_tile_words(const tex_camera *camera);

static inline size_t tex_tile_index(const tex_tile *tile, int32_t x, int32_t y) {
    return (size_t)(y - tile->top) * tile->stride + (size_t)(x - tile->left);
}

/* Draws all faces but the blended ones, from pixel `left` on in rows `top` to `bottom` of one band.
 * The columns that it marks as drawn take in the blended ones too. `words` are zeros. */
tex_tile tex_tile_draw(const tex_frame *frame, uint32_t left, uint32_t top, uint32_t bottom,
                       int32_t *words);
/* Makes them zeros again. */
void tex_tile_clear(const tex_tile *tile);

/* The blended faces over part of a tile, which are peeled off from the front, one at each sample at
 * a time: Everitt, "Interactive Order-Independent Transparency" (2001). */
typedef struct tex_peeling {
    const tex_tile *opaque;
    tex_tile layer; /* without depths */
    /* A face's rank is its queue, depth and number in one. 0 is none. */
    int64_t *found, *passed;
    float *transmittance; /* of the layers so far */
} tex_peeling;

size_t tex_peeling_bytes(const tex_camera *camera);
/* Over TEX_SPAN pixels from `left` on. */
tex_peeling tex_peeling_start(const tex_frame *frame, const tex_tile *opaque, uint32_t left,
                              void *bytes);
/* Puts the next faces in `layer`. False once there are none that show. */
bool tex_peel(const tex_frame *frame, tex_peeling *peeling);

#endif

/* Narrowing a sample of a baked normal map to its islands. */
#ifndef TEX_PIXEL_NORMALS_ISLANDS_H
#define TEX_PIXEL_NORMALS_ISLANDS_H

#include "pixel/samples.h"

typedef struct tex_islands {
    tex_samples all;
    uint8_t *backgrounds; /* for each of them, the kinds that lie at it or beside it */
    tex_samples inner;    /* those that tex_islands_narrow kept, for the caller to change */
} tex_islands;

/* Looks `border` texels around each sample. */
tex_status tex_islands_take(tex_islands *islands, const tex_image *image, uint32_t border,
                            tex_error *error);
/* Leaves out the background and its border, unless there is little else. */
void tex_islands_narrow(tex_islands *islands, bool alpha_cuts_out);
void tex_islands_free(tex_islands *islands);

#endif

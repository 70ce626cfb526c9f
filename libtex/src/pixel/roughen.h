/* Specular anti-aliasing in mip levels: the slopes that a level of the normal map averages away
 * become roughness, so that a far surface keeps its sheen and does not sparkle. */
#ifndef TEX_PIXEL_ROUGHEN_H
#define TEX_PIXEL_ROUGHEN_H

#include "pixel/mips.h"

typedef struct tex_roughening {
    tex_image normals; /* of the same surface, at any size */
    float bump_scale;
    uint32_t channel;   /* of the levels */
    bool is_smoothness; /* that channel is 1 minus roughness */
} tex_roughening;

/* Changes every level but the first. */
tex_status tex_roughen_mips(tex_mips *mips, const tex_roughening *how, const tex_context *context,
                            tex_error *error);

#endif

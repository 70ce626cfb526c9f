/* From a surface to what the kernels read. */
#ifndef TEX_RENDER_SETUP_H
#define TEX_RENDER_SETUP_H

#include "render/frame.h"

/* What all the materials of a picture share. */
typedef struct tex_picture_setup {
    const tex_preview_params *params;
    uint64_t frame;
    tex_workflow workflow; /* linear if any material is pbr */
    const tex_environment_maps *environment;
    tex_camera camera;
    const float *usual_tile;
    float mesh_radius; /* in its own units */
    bool outlined, blends, shadowed;
    bool planning; /* textures are still to come, which may have any of these read */
} tex_picture_setup;

/* Fills `material`, which is zeros, and asks its sources for their textures. `density` is the least
 * area in UV of a unit of its surface. */
tex_status tex_set_up_material(tex_frame_material *material, const tex_picture_setup *picture,
                               const tex_surface *surface, double density, tex_error *error);

#endif

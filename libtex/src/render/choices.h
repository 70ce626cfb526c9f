/* What fills each slot of a material: the params first, then the scene's own textures, then the
 * mesh's material, and last a default. */
#ifndef TEX_RENDER_CHOICES_H
#define TEX_RENDER_CHOICES_H

#include "render/scene.h"

#include <tex/kinds.h>

typedef enum tex_choice_kind {
    TEX_CHOICE_OPEN, /* nothing was said */
    TEX_CHOICE_NONE,
    TEX_CHOICE_NUMBER,
    TEX_CHOICE_TEXTURE
} tex_choice_kind;

typedef struct tex_choice {
    tex_choice_kind kind;
    tex_loaded *source;                /* of a texture */
    const tex_mesh_texture *placement; /* NULL for one that simply repeats */
    tex_channel channel;
    float scale, bias; /* a grey map's value is `bias + scale * texel`, and without one their sum */
} tex_choice;

/* Colours here are the mesh's factors, in linear light, and multiply those of the params. */
typedef struct tex_choices {
    const tex_preview_params *params;
    tex_choice maps[TEX_SLOT_TOTAL];
    float base_color[4];
    float emission[3];
    float normal_scale;
    float cutout;
    tex_scene_info info;
} tex_choices;

static inline const tex_kind_info *tex_slot_kind(tex_slot slot) {
    return tex_kind_describe((tex_kind)(TEX_KIND_ALBEDO + slot));
}

/* Checks `params`, and finds the textures that they and the scene give. */
tex_status tex_choose(tex_choices *choices, tex_scene *scene, const tex_preview_params *params,
                      uint64_t frame, tex_error *error);

/* Puts one of the mesh's materials beneath what was chosen. */
void tex_choose_beneath(tex_choices *choices, const tex_scene_mesh *mesh,
                        const tex_mesh_material *material);

#endif

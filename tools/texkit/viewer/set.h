/* A scene with the materials that `preview` was given, and the settings that came with them. */
#ifndef TEXKIT_VIEWER_SET_H
#define TEXKIT_VIEWER_SET_H

#include "cli.h"
#include "material/material.h"
#include "render/preview.h"

/* One of several materials, which replaces the mesh's material of its name. */
typedef struct set_part {
    tex_scene *scene;
    tex_preview_params loaded;
    tex_preview_params params; /* what the set's scene draws it with */
} set_part;

/* Start from {0}. */
typedef struct material_set {
    tex_scene *scene;
    tex_preview_params loaded; /* from the materials, the preset and the flags, in that order */
    set_part *parts;
    size_t part_count;
} material_set;

typedef struct set_request {
    cli_call *call;
    tex_map_cache *cache;        /* may be NULL */
    const char *setting, *value; /* of a recipe, to change first; both NULL for none */
    char *former_value; /* unless NULL, gets TEX_TEXT_SIZE bytes of what it was, if known */
    /* Unless 0, the scene will draw one picture, at this side unless a size is given. */
    uint32_t planned_side;
} set_request;

/* Whether an input stands for --mesh, and is no material. */
bool set_input_is_mesh(const char *input);
size_t set_material_count(const cli_call *call);

/* Puts any preset and the flags over a material's settings. */
tex_status set_configure(cli_call *call, tex_preview_params *params, tex_error *error);
/* What a material says about its own normal map or ramp does not hold for one that replaces it. */
void set_forget_replaced(const cli_call *call, tex_preview_params *params, const char *texture);

/* Free the set even after a failure. */
tex_status set_load(material_set *set, const set_request *request, tex_error *error);
/* Accepts NULL. */
void set_free(material_set *set);

#endif

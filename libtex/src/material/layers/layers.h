/* A material's "layers": shorthand that becomes ordinary maps of its graph. */
#ifndef TEX_MATERIAL_LAYERS_H
#define TEX_MATERIAL_LAYERS_H

#include "params/settings.h"

#include <tex/layers.h>
#include <tex/material.h>

#define TEX_MAX_LAYERS 64

typedef enum tex_projection { TEX_PROJECTION_UV, TEX_PROJECTION_TRIPLANAR } tex_projection;

typedef struct tex_layer_params {
    bool enabled;
    double amount;
    double softness;
    double noise;
    float scale;
    uint32_t seed;
    double opacity;
    tex_mix_mode mode;
    tex_projection projection;
    float tile[2];
    double soften;
    float thickness;
} tex_layer_params;

const tex_param_table *tex_layer_table(void);

/* One item of "layers", with what it takes from the files that it names. */
typedef struct tex_layer {
    char name[TEX_MAP_KEY_SIZE]; /* to show; may be empty */
    tex_layer_params params;
    bool has_files; /* which `projection` and `tile` place */
} tex_layer;

/* Where `*item` of the array `list` is a name, puts { "material": NAME } in its place. */
tex_status tex_layer_as_object(tex_json **item, tex_json *list, tex_error *error);

/* Adds the maps that "layers" stands for. The material's own are linked already, and those that a
 * layer covers become hidden ones. */
tex_status tex_expand_layers(tex_material *material, tex_error *error);

/* Notes, once for each cache, where a mesh's UVs cannot hold the layers as they were meant. */
tex_status tex_review_layers(const tex_material *material, const tex_context *context,
                             tex_error *error);

#endif

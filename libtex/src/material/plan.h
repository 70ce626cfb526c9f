/* Which files a build makes of a material, given its engine. */
#ifndef TEX_MATERIAL_PLAN_H
#define TEX_MATERIAL_PLAN_H

#include "engine/engine.h"
#include "material/fingerprints.h"
#include "material/material.h"

#define TEX_PICTURE_KEY "_preview.png"

typedef struct tex_plan {
    tex_model model; /* never TEX_MODEL_AUTO */
    /* What the engine's material reads in each slot, and as NAME_packed; NULL for nothing. */
    const tex_map *engine_maps[TEX_TEXTURE_COUNT];
    const tex_map **textures; /* each after those that it needs */
    size_t texture_count;
    tex_file_list keys; /* of every output, the textures' first; see TEX_OUTPUT_KEY_SIZE */
} tex_plan;

/* Adds to the material the maps that its engine needs. Free the plan even after a failure. */
tex_status tex_plan_outputs(tex_plan *plan, tex_material *material, tex_error *error);
/* What is known of the surface before any map is made: see tex_engine_needs_of. */
void tex_plan_sketch(const tex_plan *plan, const tex_material *material, tex_surface *sketch);
/* Plans the material and its parts, and appends the key of every file that they may make. */
tex_status tex_plan_keys(tex_file_list *keys, tex_material *whole, tex_error *error);
/* "_PART", fit for a file's name and unlike any other part's. */
void tex_part_suffix(char suffix[TEX_PART_KEY_SIZE], const tex_material *whole, size_t index);
/* Whether the engine's files for the material are left to tex_job_make_model. */
bool tex_is_held_by_model(const tex_material *material);
/* ".glb", or the mesh's own extension if the engine is to import that. NULL for no model. */
const char *tex_model_extension(const tex_material *whole);
void tex_plan_free(tex_plan *plan);

/* The preview's settings as they hold for the engine's textures. */
void tex_plan_params(const tex_plan *plan, const tex_material *material,
                     tex_preview_params *params);

/* Whether the map is a file as it stands, so that it need not always be copied. */
bool tex_map_is_file(const tex_map *map);

#endif

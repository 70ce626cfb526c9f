/* What each kind of map does in a pass: it prepares, shades every tile, and finishes. */
#ifndef TEX_BAKE_MAPS_H
#define TEX_BAKE_MAPS_H

#include "bake/atlas.h"
#include "bake/scene.h"

typedef struct tex_bake_pass {
    const tex_baker *baker;
    tex_atlas atlas;
    /* Of each texel, if any map casts rays: its island plus 1, and the normal that it shows. */
    uint32_t *islands;
    int8_t *normals;
    uint8_t *covered;
    tex_bake_report report;
} tex_bake_pass;

/* One map on its way. */
typedef struct tex_bake_target {
    tex_bake_pass *pass;
    tex_bake_request request;
    double radius;
    tex_image *image;
    tex_image raw; /* the map's own, for values that need the whole picture */
    void *state;
} tex_bake_target;

/* One thread's tile, with what each of its samples shows. */
typedef struct tex_shaded_tile {
    tex_tile *tile;
    tex_bake_sample *samples;
    struct tex_visibility *visibility; /* what rays found, for the next map that wants the same */
    bool has_visibility;
    float values[TEX_TILE_TEXELS][3]; /* scratch */
} tex_shaded_tile;

typedef struct tex_map_recipe {
    uint32_t channels; /* 0 for as many as the layout has */
    bool deep;         /* 16 bits unless stated */
    bool casts_rays;
    double radius; /* in percent, unless stated */
    tex_status (*prepare)(tex_bake_target *target, tex_error *error); /* may be NULL */
    tex_status (*shade)(const tex_bake_target *target, tex_shaded_tile *tile, tex_error *error);
    tex_status (*finish)(tex_bake_target *target, tex_error *error); /* may be NULL */
    void (*release)(void *state);                                    /* may be NULL */
} tex_map_recipe;

extern const tex_map_recipe tex_normal_recipe, tex_object_normal_recipe, tex_bent_normal_recipe,
    tex_occlusion_recipe, tex_curvature_recipe, tex_thickness_recipe, tex_height_recipe,
    tex_position_recipe, tex_id_recipe, tex_albedo_recipe;

const tex_map_recipe *tex_map_recipe_of(tex_bake_map map);
tex_atlas_params tex_atlas_params_of(const tex_bake_params *params);

/* For the short steps round the tiles, so that progress goes from 0 to 1 once. */
static inline tex_context tex_without_progress(const tex_context *context) {
    tex_context quiet = *context;
    quiet.progress = NULL;
    return quiet;
}

/* Writes the first of each texel's `values` to an image, as many as it has channels. */
void tex_store_tile(const tex_image *image, const tex_shaded_tile *tile);
/* Writes a vector in tangent space, of any length, in the target's layout. */
void tex_store_tangent_normal(const tex_bake_target *target, uint32_t x, uint32_t y,
                              tex_vec3 normal);
/* From -1..1 to 0..1. What is all but 0 is made so, or rounding would speckle a flat area. */
static inline float tex_unsigned(double value, tex_sample sample) {
    const double noise = sample == TEX_SAMPLE_U8 ? 1e-3 : 1e-5;
    return fabs(value) < noise ? 0.5F : (float)(0.5 + 0.5 * value);
}

/* The mean of what a texel's samples show. */
tex_vec3 tex_texel_position(const tex_shaded_tile *tile, const tex_texel *texel);
tex_vec3 tex_texel_normal(const tex_shaded_tile *tile, const tex_texel *texel);

/* Texels take turns at the directions of their rays, in squares of this side. */
enum { TEX_INTERLEAVE = 4 };
/* Takes that pattern out of the target's 16-bit `raw`, and gives `store` each texel's channels. */
typedef void tex_texel_store(const tex_bake_target *target, uint32_t x, uint32_t y,
                             const float values[3]);
tex_status tex_denoise(const tex_bake_target *target, tex_texel_store *store, tex_error *error);
/* Carries the light in `raw` a little way into where one solid hides another. */
tex_status tex_pad_buried(const tex_bake_target *target, tex_error *error);

/* The report's `error`, for a normal map that is finished and padded. */
tex_status tex_measure_normals(const tex_bake_target *target, double *degrees, tex_error *error);

#endif

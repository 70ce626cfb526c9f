/* A surface: maps by kind, and shading settings. A material's params, a scene's own textures and a
 * mesh's material all become one, and the renderer and the engines take nothing else. */
#ifndef TEX_RENDER_SURFACE_H
#define TEX_RENDER_SURFACE_H

#include "core/common.h"

#include <tex/channels.h>
#include <tex/mesh.h>
#include <tex/preview.h>

typedef enum tex_fill {
    TEX_FILL_OPEN, /* nothing was said */
    TEX_FILL_NONE, /* it was left out */
    TEX_FILL_VALUE,
    TEX_FILL_TEXTURE
} tex_fill;

/* Its value is `bias + factor * texel`, where a missing texture counts as 1. Colours are linear. */
typedef struct tex_surface_map {
    tex_fill fill;
    float factor[4];
    float bias;
    tex_channel channel;               /* of a grey map */
    const tex_mesh_texture *placement; /* NULL for one that simply repeats */
    struct tex_loaded *source;         /* the renderer's */
} tex_surface_map;

typedef struct tex_surface {
    tex_surface_map maps[TEX_KIND_COUNT];
    tex_shading shading; /* nothing in it is automatic */
    bool usual_tile;     /* none was given, so the preview's sphere has its own */
    bool vertex_colors;  /* the mesh's multiply the albedo */
    int32_t queue;       /* of two that blend, the lower is drawn first */
    uint32_t factored;   /* see tex_preview_params */
    uint32_t unplaced;   /* likewise */
    uint64_t heeded;     /* a bit for each row of tex_settings that has an effect */

    const char *asked_row; /* tex_preview_params.ramp_row, until the surface is settled */
    tex_encoding ramp_encoding;
    tex_encoding tint_encoding;
    bool ramp_has_row; /* false: the ramp is read along its diagonal */
    float ramp_v;      /* the middle of that row; 1 is the top of the image */
    /* An atlas's rows, or else the ramp's pixel rows. The middle of row i is at v = 1 - (i + 0.5) /
     * ramp_rows. */
    uint32_t ramp_rows;
    char ramp_row_name[64]; /* of an atlas's row at `ramp_v`; a longer one is cut short */
} tex_surface;

/* Where a map of the material, which may be NULL, is read. NULL where nothing says. */
const tex_mesh_texture *tex_find_placement(const tex_mesh_material *material, tex_kind kind,
                                           uint32_t unplaced);

static inline bool tex_surface_has(const tex_surface *surface, tex_kind kind) {
    return surface->maps[kind].fill == TEX_FILL_TEXTURE;
}

/* What stands in for a grey map's texture. */
static inline float tex_surface_value(const tex_surface *surface, tex_kind kind) {
    return surface->maps[kind].bias + surface->maps[kind].factor[0];
}

/* The rule for TEX_MODEL_AUTO. `physical` is whether there is a roughness or a metallic. */
static inline tex_model tex_settle_model(tex_model stated, bool has_ramp, bool physical) {
    if (stated != TEX_MODEL_AUTO)
        return stated;
    if (has_ramp)
        return TEX_MODEL_TOON;
    return physical ? TEX_MODEL_PBR : TEX_MODEL_LIT;
}

/* The constants that the kernels and the shaders share. */
#define TEX_DIELECTRIC_F0 0.04F
#define TEX_LEAST_SOFTNESS 1e-9F /* of a hard edge */
#define TEX_LEAST_ROUGHNESS 0.05F
/* Added to a ramp map's value, so that a code on the border of two rows does not round into the
 * upper one. It is far less than one 16-bit step. */
#define TEX_RAMP_MAP_SLACK 3e-7F

static inline uint32_t tex_mapped_row(float value, uint32_t rows) {
    return (uint32_t)tex_clampf((value + TEX_RAMP_MAP_SLACK) * (float)rows, 0, (float)rows - 1);
}

#endif

/* One picture's settings as the kernels want them. Geometry finds points, a surface setup turns
 * them into surfaces, a light setup lights those, and the frame resolves them into pixels. */
#ifndef TEX_RENDER_FRAME_H
#define TEX_RENDER_FRAME_H

#include "render/camera.h"
#include "render/environment.h"
#include "render/surface.h"
#include "render/texture.h"

#include <stdlib.h>

/* A texture, and how it is read. A grey map's value is `bias + scale * texel`. */
typedef struct tex_sampler {
    const tex_texture *texture; /* NULL reads 1 */
    tex_filter filter;
    uint32_t finest_level;
    uint32_t channel; /* of the texture, for a grey map */
    float scale, bias;
    bool sharp;  /* it is magnified without blending texels */
    bool placed; /* false where it repeats over the first UVs and has no transform */
    bool second_uvs;
    tex_mesh_wrap wrap[2];
    float transform[2][3];
    float footprint; /* the least that a sample covers, as a share of the image */
} tex_sampler;

/* What is known of a sample before the light falls on it, as one array of floats each. A span
 * stores only as many as its material uses: the first so many of these, and then any that its setup
 * gives a place. */
enum {
    TEX_PLANE_NORMAL = 0,
    TEX_PLANE_COLOR = 3,
    TEX_PLANE_MASK = 6,
    TEX_PLANE_ROUGHNESS = TEX_PLANE_MASK,
    TEX_CLASSIC_PLANES = 7,
    TEX_PLANE_OCCLUSION = 7,
    TEX_PLANE_METALLIC = TEX_PLANE_OCCLUSION,
    TEX_PLANE_GLOW = 8, /* emission, and for pbr all else that does not follow the light */
    TEX_PBR_PLANES = 11,
    TEX_PLANE_RAMP_MAP = 11,
    TEX_CHARACTER_PLANES = 12,
    TEX_MOST_PLANES = TEX_CHARACTER_PLANES + 11
};

typedef struct tex_rim_setup {
    bool on, hard;
    float color[3], matcap_color[3];
    float light[3]; /* what multiplies both */
    float power, lift, threshold, softness;
} tex_rim_setup;

enum { TEX_FRONT_SHOWS = 1, TEX_BACK_SHOWS = 2 };

/* All that decides a material's surfaces. Setups are compared as bytes, so each starts as zeros.
 * Colours are in the workflow's space, here and below. */
typedef struct tex_surface_setup {
    tex_sampler maps[TEX_KIND_COUNT];        /* but for the ramp, which belongs to the light */
    tex_sampler alpha;                       /* the albedo's */
    const tex_environment_maps *environment; /* for pbr; NULL for `ambient` */
    uint32_t planes, all_planes;
    /* Where each starts, or 0: what the ramp's dark end shows, its shift, a rim that it multiplies,
     * the sample's share of what its ray sees, and its place for the shadow map. */
    uint32_t dark_plane, shift_plane, rim_plane, weight_plane, shadow_plane;
    uint32_t sides; /* that show */
    bool blends;
    int32_t queue;
    bool gamma; /* the workflow */
    bool vertex_colors, second_uvs;
    bool is_hull, smooth_hull;
    /* A hull lies so far out, and so much further for each unit from the eye. */
    float hull_width, hull_spread;
    tex_rim_setup rim;
    float dark[3];
    /* Unless TEX_KIND_ALBEDO, the grey map that takes the colour's place. */
    tex_kind shown;
    float tile[2];
    float bump_scale;
    float cutout; /* 0 for none */
    float base_color[3];
    float emission[3];
    float ambient[3];    /* for pbr */
    float diffuse_share; /* for pbr: 0 leaves only reflections */
} tex_surface_setup;

typedef struct tex_light_setup {
    tex_shading shading; /* whose colours' components are in the workflow's space */
    tex_sampler ramp;
    bool shines, has_ramp_map, ramp_has_row;
    float ramp_v;
    uint32_t ramp_rows;
    tex_view view;
    float direction[3]; /* a unit vector toward the light */
    float color[3];
} tex_light_setup;

typedef struct tex_frame_material {
    tex_surface_setup surface;
    tex_light_setup light;
    const char *name;
} tex_frame_material;

/* A depth is (the distance toward the light from the mesh's centre + REACH) * STEPS, and 0 where
 * there is nothing. While it is drawn, a nearness is that distance + NEARNESS, which is so large
 * that weights with perspective are those without. */
#define TEX_SHADOW_REACH 1.01F
#define TEX_SHADOW_STEPS 32000.0F
#define TEX_SHADOW_NEARNESS 64.0F

typedef struct tex_shadow_map {
    const uint16_t *depths;
    int32_t side;
    float texel;
    float basis[3][3]; /* see tex_shadow_camera */
} tex_shadow_map;

typedef struct tex_frame {
    tex_camera camera;
    struct tex_triangles *triangles; /* NULL for the sphere */
    /* One for everything, or else one for each of the mesh's, after one for parts with none. That
     * is `surface_count`, and as many again follow for the hull if any is `outlined`. */
    tex_frame_material *materials;
    size_t material_count, surface_count;
    bool outlined, blends, shadowed;
    bool casts_shadows; /* the camera is the light's */
    tex_shadow_map shadow;
    uint64_t newest;     /* the highest serial among all that surfaces are made from */
    bool encode;         /* from linear light to sRGB */
    float background[4]; /* as stored, with straight alpha */
    tex_shape shape;
    const struct tex_render_kernels *kernels;
} tex_frame;

static inline void tex_frame_free(tex_frame *frame) {
    free(frame->materials);
    *frame = (tex_frame){0};
}

#endif

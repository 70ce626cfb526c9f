/* One picture's settings as the kernels want them. Geometry finds points, a surface setup turns
 * them into surfaces, a light setup lights those, and the frame resolves them into pixels. */
#ifndef TEX_RENDER_FRAME_H
#define TEX_RENDER_FRAME_H

#include "render/environment.h"
#include "render/surface.h"
#include "render/texture.h"

#include <stdlib.h>

/* The eye lies on +Z, and looks at a unit sphere with a field of view of 30 degrees. */
#define TEX_EYE_DISTANCE 4.25F
#define TEX_HALF_VIEW 0.26794919243112270 /* tan 15 degrees */
/* The squared radius of the sphere's outline, on a screen one unit from the eye. */
#define TEX_OUTLINE_SQUARED (1 / (TEX_EYE_DISTANCE * TEX_EYE_DISTANCE - 1))

typedef struct tex_camera {
    double half_view; /* the tangent of half the field of view */
    uint32_t size;
    uint32_t samples;
    float pixel;      /* a pixel's side, on the screen one unit from the eye */
    float axes[3][3]; /* the object's own X, Y and Z */
} tex_camera;

/* A texture, and how it is read. A grey map's value is `bias + scale * texel`. */
typedef struct tex_sampler {
    const tex_texture *texture; /* NULL reads 1 */
    tex_filter filter;
    uint32_t finest_level;
    uint32_t channel; /* of the texture, for a grey map */
    float scale, bias;
    uint32_t placed; /* 0 where it repeats and has no transform */
    tex_mesh_wrap wrap[2];
    float transform[2][3];
    float footprint; /* the least that a sample covers, as a share of the image */
} tex_sampler;

/* What is known of a sample before the light falls on it, as one array of floats each. A span
 * stores only as many as its material uses. */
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
    TEX_CHARACTER_PLANES = 12
};

/* All that decides a material's surfaces. Setups are compared as bytes, so each starts as zeros.
 * Colours are in the workflow's space, here and below. */
typedef struct tex_surface_setup {
    tex_sampler maps[TEX_KIND_COUNT];        /* but for the ramp, which belongs to the light */
    tex_sampler alpha;                       /* the albedo's */
    const tex_environment_maps *environment; /* for pbr; NULL for `ambient` */
    uint32_t planes;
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
    bool has_ramp_map, ramp_has_row;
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

typedef struct tex_frame {
    tex_camera camera;
    struct tex_triangles *triangles; /* NULL for the sphere */
    /* One for everything, or else one for each of the mesh's, after one for parts with none. */
    tex_frame_material *materials;
    size_t material_count;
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

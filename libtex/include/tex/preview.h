/* A shaded sphere or mesh that shows how textures will look in a game: stored texels, a GPU's
 * sampler and a forward shader. +X is right, +Y up, and +Z toward the eye. */
#ifndef TEX_PREVIEW_H
#define TEX_PREVIEW_H

#include <tex/kinds.h>
#include <tex/ramp.h>

#define TEX_PREVIEW_SIZE 512 /* pixels, where `size` is not set */
/* As a texture's name: leave it out, even if the scene was given one. A file of this name wins. */
#define TEX_NO_TEXTURE "none"
#define TEX_SPHERE "sphere" /* the default mesh, which is traced exactly */
#define TEX_STUDIO "studio" /* the default environment, which is generated */

typedef enum tex_model {
    /* Toon with a ramp; else pbr with a roughness, a metallic or a glTF material; else lit. */
    TEX_MODEL_AUTO,
    TEX_MODEL_TOON, /* the ramp is the lighting */
    TEX_MODEL_LIT,  /* the ramp multiplies Lambert lighting */
    TEX_MODEL_PBR,  /* glTF's metallic-roughness model, always in linear light */
    TEX_MODEL_UNLIT /* the colour alone */
} tex_model;

/* How toon's ambient light meets the colour. */
typedef enum tex_ambient_mix { TEX_AMBIENT_ADD, TEX_AMBIENT_MULTIPLY } tex_ambient_mix;

/* What pbr does with light that is too bright to show. Neutral is Khronos PBR Neutral. */
typedef enum tex_tonemap { TEX_TONEMAP_NEUTRAL, TEX_TONEMAP_NONE } tex_tonemap;

/* A hard cartoon edge: smoothstep over `softness`, centred on `threshold`. */
typedef struct tex_hard_edge {
    bool on;
    float threshold;
    float softness;
} tex_hard_edge;

typedef enum tex_alpha_mode {
    /* A cut-out with a `cutout`; else by an opacity map's values; else as a mesh's material. */
    TEX_ALPHA_MODE_AUTO,
    TEX_ALPHA_MODE_OPAQUE,
    TEX_ALPHA_MODE_CUTOUT,
    TEX_ALPHA_MODE_BLEND
} tex_alpha_mode;

/* Automatic is as a mesh's material, and else two. */
typedef enum tex_sides { TEX_SIDES_AUTO, TEX_SIDES_ONE, TEX_SIDES_TWO } tex_sides;

typedef enum tex_rim_side { TEX_RIM_SIDE_BOTH, TEX_RIM_SIDE_LIT } tex_rim_side;

typedef struct tex_outline {
    float width;        /* 0 for none */
    bool in_mesh_units; /* and else in percent of the picture's height */
} tex_outline;

typedef enum tex_outline_normals {
    TEX_OUTLINE_NORMALS_SMOOTH,
    TEX_OUTLINE_NORMALS_MESH
} tex_outline_normals;

typedef enum tex_ramp_input { TEX_RAMP_INPUT_HALF_LAMBERT, TEX_RAMP_INPUT_LAMBERT } tex_ramp_input;

typedef enum tex_ramp_wrap { TEX_RAMP_WRAP_CLAMP, TEX_RAMP_WRAP_REPEAT } tex_ramp_wrap;

/* Whether lighting works on linear light or on stored values. */
typedef enum tex_workflow { TEX_WORKFLOW_LINEAR, TEX_WORKFLOW_GAMMA } tex_workflow;

typedef enum tex_filter {
    TEX_FILTER_TRILINEAR,
    TEX_FILTER_BILINEAR,
    TEX_FILTER_NEAREST
} tex_filter;

/* The finished picture, or one of its terms. */
typedef enum tex_view {
    TEX_VIEW_SHADED,
    TEX_VIEW_ALBEDO, /* base colour, albedo and tint, unlit */
    TEX_VIEW_NORMAL, /* the bumped normal in the eye's axes, as 0.5 n + 0.5 */
    TEX_VIEW_MASK,
    TEX_VIEW_RAMP, /* what the ramp gives at each point */
    TEX_VIEW_SPECULAR,
    TEX_VIEW_ROUGHNESS,
    TEX_VIEW_METALLIC,
    TEX_VIEW_OCCLUSION,
    TEX_VIEW_UV /* a numbered checker */
} tex_view;

#define TEX_MOST_SETTINGS 64

/* How a surface takes the light. Each field is the flag of the same name. */
typedef struct tex_shading {
    tex_model model;
    tex_workflow workflow;
    tex_filter filter;
    tex_tonemap tonemap;
    float tile[2]; /* repeats along u and v; NAN is 2,1 on the sphere, and else 1,1 */

    tex_layout layout; /* of the normal map */
    tex_green green;
    float bump_scale; /* negative turns bumps into dents */
    float parallax;   /* for the engines' own pbr materials */

    tex_ramp_input ramp_input;
    tex_ramp_wrap ramp_wrap;
    tex_encoding ramp_encoding;

    tex_color base_color;
    tex_color ambient;
    tex_ambient_mix ambient_mix;
    tex_color specular_color;
    float gloss; /* the Blinn-Phong exponent */
    tex_hard_edge highlight_edge;

    tex_alpha_mode alpha;
    float cutout; /* what is less opaque is left out; 0 is a mesh's own threshold, or 0.5 */
    tex_sides sides;

    tex_color shade_color; /* unless it is stated, white where there is a shade map */
    float ramp_shift_range[2];

    tex_color rim_color;
    float rim_power;
    float rim_lift;
    tex_hard_edge rim_edge;
    tex_rim_side rim_side;
    tex_color matcap_color;
    float rim_lighting;

    tex_outline outline;
    tex_color outline_color;
    float outline_lighting;
    tex_outline_normals outline_normals;

    /* For each row of the table, whether it was set by name. One that was not, and that has its
     * default, is left to a mesh's own material. */
    bool stated[TEX_MOST_SETTINGS];
} tex_shading;

/* What is looked at, from where, and in what light. */
typedef struct tex_view_params {
    char mesh[TEX_TEXT_SIZE]; /* a shape or a file; empty is the sphere, or a cut-out's plane */
    bool bare;                /* leaves out the mesh's own materials */
    /* Degrees. The mesh spins on its axis so that its front moves right, then tips its top toward
     * the eye. The light stays put. */
    float turn[2];
    float zoom;
    char focus[TEX_TEXT_SIZE]; /* the material, object or node to frame; empty for all */
    float pan[2];              /* moves the eye right and up, in the mesh's radii */
    float light[3];            /* toward the light, of any length but 0 */
    tex_color light_color;
    bool shadows;
    char environment[TEX_TEXT_SIZE]; /* TEX_STUDIO, "none", or an equirectangular image */
    tex_view shows;
} tex_view_params;

typedef struct tex_picture_params {
    uint32_t size;    /* pixels a side; 0 is TEX_PREVIEW_SIZE */
    uint32_t samples; /* rays along each side of a pixel */
    tex_color background;
    tex_bits bits;
} tex_picture_params;

/* A surface, which the first three give, a view and an output. */
typedef struct tex_preview_params {
    /* By kind, as its flag takes it. Where one is empty, the scene's own texture serves, then the
     * mesh's, and then the kind's default. */
    char maps[TEX_KIND_COUNT][TEX_TEXT_SIZE];
    /* A row's name, or its index from the top. Empty reads an atlas's first row, and any other
     * image's diagonal. */
    char ramp_row[TEX_TEXT_SIZE];
    /* A bit for each kind whose map holds the factor of the mesh's material already. */
    uint32_t factored;
    /* A bit for each whose map lies in the mesh's first UVs, wherever its material reads its own.
     */
    uint32_t unplaced;
    tex_shading shading;
    tex_view_params view;
    tex_picture_params output;
} tex_preview_params;

TEX_API tex_preview_params tex_preview_defaults(void);
TEX_API const tex_param_table *tex_preview_table(void);

/* Loads the textures that `params` names and renders a new image: RGBA, with straight alpha. */
TEX_API tex_status tex_preview(tex_image *image, const tex_preview_params *params,
                               tex_error *error);

/* Keeps what frames can share. A file is read once, and while only the lighting changes, textures
 * are not sampled again. One thread at a time may use a scene. */
typedef struct tex_scene tex_scene;

/* Copies `context`. */
TEX_API tex_status tex_scene_create(tex_scene **scene, const tex_context *context,
                                    tex_error *error);
/* Accepts NULL. */
TEX_API void tex_scene_free(tex_scene *scene);

/* Each gives the scene a texture of its own, which serves while the params name none. None keeps
 * its argument. A NULL `image` takes the texture away. */
TEX_API tex_status tex_scene_set_image(tex_scene *scene, tex_kind kind, const tex_image *image,
                                       tex_error *error);
TEX_API tex_status tex_scene_set_ramp(tex_scene *scene, tex_kind kind, const tex_ramp *ramp,
                                      tex_error *error);

/* Gives the mesh's material of that name the textures and settings of another scene. What those
 * leave open comes from `scene` and its params, and then from the mesh. The view and the output are
 * always the frame's. Borrows `textures` and `params`, which may change between frames; NULL
 * `params` are the frame's own. A NULL `textures` takes the part away. A frame whose mesh lacks the
 * name fails. */
TEX_API tex_status tex_scene_set_part(tex_scene *scene, const char *name, tex_scene *textures,
                                      const tex_preview_params *params, tex_error *error);

/* Promises that the scene will draw this picture, so that from now on it holds no image whole, but
 * only the mip levels that the picture reads. For another picture it reads named files again, and
 * fails if it needs more of a texture that it was given. */
TEX_API tex_status tex_scene_plan(tex_scene *scene, const tex_preview_params *params,
                                  tex_error *error);

/* Renders into the scene's own image, which lasts until its next frame. */
TEX_API tex_status tex_scene_render(tex_scene *scene, const tex_preview_params *params,
                                    const tex_image **frame, tex_error *error);

/* The same picture as a stream, which needs no memory for the whole of it. The scene must be left
 * alone until the stream is closed. */
TEX_API tex_status tex_stream_preview(tex_stream **stream, tex_scene *scene,
                                      const tex_preview_params *params, tex_error *error);

/* What lies under the middle of a pixel. */
typedef struct tex_probe {
    bool hit;             /* if false, the rest is empty */
    const char *material; /* the mesh's name for it, or ""; lasts until the scene's next call */
    float normal[3];      /* bumped, in the eye's axes */
    float ramp_t;         /* where the ramp is read, in 0..1 */
    uint32_t ramp_row;    /* from the top, among an atlas's rows, or an image's */
} tex_probe;

/* `x` and `y` count from the top left of the picture that `params` give. */
TEX_API tex_status tex_scene_probe(tex_scene *scene, const tex_preview_params *params, uint32_t x,
                                   uint32_t y, tex_probe *probe, tex_error *error);

#endif

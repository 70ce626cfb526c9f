/* A shaded sphere or mesh that shows how textures will look in a game: stored texels, a GPU's
 * sampler and a forward shader. +X is right, +Y up, and +Z toward the eye. */
#ifndef TEX_PREVIEW_H
#define TEX_PREVIEW_H

#include <tex/ramp.h>

#define TEX_PREVIEW_SIZE 512 /* pixels, where `size` is not set */
/* As a texture's name: leave it out, even if the scene was given one. A file of this name wins. */
#define TEX_NO_TEXTURE "none"
#define TEX_SPHERE "sphere" /* the default mesh, which is traced exactly */
#define TEX_STUDIO "studio" /* the default environment, which is generated */

typedef enum tex_slot {
    TEX_SLOT_ALBEDO,
    TEX_SLOT_NORMAL,
    TEX_SLOT_MASK,
    TEX_SLOT_RAMP,
    TEX_SLOT_TINT,
    TEX_SLOT_ROUGHNESS,
    TEX_SLOT_METALLIC,
    TEX_SLOT_OCCLUSION,
    TEX_SLOT_OPACITY,
    TEX_SLOT_EMISSION,
    TEX_SLOT_RAMP_MAP
} tex_slot;

#define TEX_SLOT_COUNT 5  /* the slots up to TEX_SLOT_TINT */
#define TEX_SLOT_TOTAL 11 /* all of them */

typedef enum tex_model {
    /* Toon with a ramp; else pbr with a roughness, a metallic or a glTF material; else lit. */
    TEX_MODEL_AUTO,
    TEX_MODEL_TOON, /* the ramp is the lighting */
    TEX_MODEL_LIT,  /* the ramp multiplies Lambert lighting */
    TEX_MODEL_PBR   /* glTF's metallic-roughness model, always in linear light */
} tex_model;

/* How toon's ambient light meets the colour. */
typedef enum tex_ambient_mix { TEX_AMBIENT_ADD, TEX_AMBIENT_MULTIPLY } tex_ambient_mix;

/* What pbr does with light that is too bright to show. Neutral is Khronos PBR Neutral. */
typedef enum tex_tonemap { TEX_TONEMAP_NEUTRAL, TEX_TONEMAP_NONE } tex_tonemap;

/* A hard cartoon highlight: smoothstep over `softness`, centred on `threshold`. */
typedef struct tex_highlight_edge {
    bool on;
    float threshold;
    float softness;
} tex_highlight_edge;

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

typedef struct tex_preview_params {
    /* Image files. Where one is empty, the scene's own texture serves, if it was given one. */
    char albedo[TEX_TEXT_SIZE];
    char normal[TEX_TEXT_SIZE];
    char mask[TEX_TEXT_SIZE];
    /* The same, or any other source of a ramp, which is baked first. */
    char ramp[TEX_TEXT_SIZE];
    char tint[TEX_TEXT_SIZE];
    tex_layout layout; /* of the normal map */
    tex_green green;   /* up or down */

    tex_model model;
    tex_ramp_input ramp_input;
    tex_ramp_wrap ramp_wrap;
    /* A row's name, or its index from the top. Empty reads an atlas's first row, and any other
     * image's diagonal. */
    char ramp_row[TEX_TEXT_SIZE];
    tex_ramp_encoding ramp_encoding;
    tex_workflow workflow;

    float light[3]; /* toward the light, of any length but 0 */
    tex_color light_color;
    tex_color base_color;
    tex_color specular_color;
    tex_color ambient;
    float gloss;      /* the Blinn-Phong exponent */
    float bump_scale; /* negative turns bumps into dents */
    float tile[2];    /* repeats along u and v; see `tile_stated` */
    /* Degrees. The sphere spins on its axis so that its front moves right, then tips its top
     * toward the eye. The light stays put. */
    float turn[2];

    tex_filter filter;
    uint32_t samples; /* rays along each side of a pixel */
    uint32_t size;    /* pixels a side; 0 is TEX_PREVIEW_SIZE */
    tex_color background;
    tex_view view;
    tex_bits bits;

    /* FILE[:r|g|b|a][:invert], or a number. Where one is empty, the scene's own texture serves,
     * then the mesh's, and then 0.5, 0, 1 and 1. */
    char roughness[TEX_TEXT_SIZE];
    char metallic[TEX_TEXT_SIZE];
    char occlusion[TEX_TEXT_SIZE];
    char opacity[TEX_TEXT_SIZE];
    char emission[TEX_TEXT_SIZE]; /* an sRGB image */
    char ramp_map[TEX_TEXT_SIZE]; /* a grey map, as above, that chooses the ramp's row */

    char mesh[TEX_TEXT_SIZE]; /* TEX_SPHERE, another shape's name, or a file */
    bool bare;                /* leaves out the mesh's own materials */
    float zoom;
    /* Without this, the sphere's `tile` of 2,1 stands for 1,1 on a mesh. Setting "tile" by name
     * sets it. */
    bool tile_stated;

    char environment[TEX_TEXT_SIZE]; /* TEX_STUDIO, "none", or an equirectangular image */
    tex_tonemap tonemap;
    /* What is less opaque than this is left out. 0 leaves it to a mesh's own material. */
    float cutout;
    tex_highlight_edge highlight_edge;
    tex_ambient_mix ambient_mix;
} tex_preview_params;

TEX_API tex_preview_params tex_preview_defaults(void);
TEX_API const tex_param_table *tex_preview_table(void);
/* The field that names a slot's texture, and its key. */
TEX_API const char *tex_preview_source(const tex_preview_params *params, tex_slot slot);
TEX_API const char *tex_slot_name(tex_slot slot);
/* The repeats that hold on the mesh that `params` name. */
TEX_API void tex_preview_tile(const tex_preview_params *params, float tile[2]);

/* Gives `each` every file that `params` name, and those that their mesh names, which it loads for
 * that. A file that is missing or broken is no failure here. */
TEX_API tex_status tex_preview_inputs(const tex_preview_params *params, tex_path_visitor *each,
                                      void *user, tex_error *error);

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
 * its argument. A NULL `image` takes the texture away. A stream is run, and brings along any mip
 * levels or ramp preset that its file stores. */
TEX_API tex_status tex_scene_set_image(tex_scene *scene, tex_slot slot, const tex_image *image,
                                       tex_error *error);
TEX_API tex_status tex_scene_set_ramp(tex_scene *scene, tex_slot slot, const tex_ramp *ramp,
                                      tex_error *error);
TEX_API tex_status tex_scene_set_stream(tex_scene *scene, tex_slot slot, tex_stream *stream,
                                        tex_error *error);

/* Gives the mesh's material of that name the textures and settings of another scene, in place of
 * its own. The mesh, the view, the light and the picture stay those of `scene`. Borrows `textures`
 * and `params`, which may change between frames; NULL `params` are the frame's own. A NULL
 * `textures` takes the part away. A frame whose mesh lacks the name fails. */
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
    uint32_t ramp_row;    /* from the top, of tex_scene_info.ramp_rows */
} tex_probe;

/* `x` and `y` count from the top left of the picture that `params` give. */
TEX_API tex_status tex_scene_probe(tex_scene *scene, const tex_preview_params *params, uint32_t x,
                                   uint32_t y, tex_probe *probe, tex_error *error);

/* What a scene's textures turn out to be under some params: all that a shader needs besides. */
typedef struct tex_scene_info {
    bool has[TEX_SLOT_COUNT];
    tex_model model;   /* never TEX_MODEL_AUTO */
    bool ramp_has_row; /* false: the ramp is read along its diagonal */
    float ramp_v;      /* the middle of that row; 1 is the top of the image */
    tex_encoding ramp_encoding;
    tex_encoding tint_encoding;
    bool textured[TEX_SLOT_TOTAL]; /* `has`, for every slot; false for a number */
    /* What stands in for a grey slot's texture: the number that was given, or the default. */
    float constant[TEX_SLOT_TOTAL];
    /* An atlas's rows, or else the ramp's pixel rows. The middle of row i is at v = 1 - (i + 0.5) /
     * ramp_rows. */
    uint32_t ramp_rows;
    char ramp_row_name[64]; /* of an atlas's row at `ramp_v`; a longer one is cut short */
} tex_scene_info;

/* Loads the textures, and renders nothing. Of a mesh's own materials it describes the first, but
 * `has` and `textured` count them all. */
TEX_API tex_status tex_scene_describe(tex_scene *scene, const tex_preview_params *params,
                                      tex_scene_info *info, tex_error *error);

/* Sets RGBA pictures of one sample type in a grid, each over its label, as a new image. Labels are
 * UTF-8; letters beyond Latin-1 come from the system's fonts. */
TEX_API tex_status tex_preview_sheet(tex_image *sheet, const tex_image *pictures,
                                     const char *const *labels, size_t count, tex_color background,
                                     tex_error *error);

#endif

/* A shaded sphere that shows how textures will look in a game: stored texels, a GPU's sampler and
 * the classic forward shaders. +X is right, +Y up, and +Z toward the eye. */
#ifndef TEX_PREVIEW_H
#define TEX_PREVIEW_H

#include <tex/ramp.h>

#define TEX_PREVIEW_SIZE 512 /* pixels, where `size` is not set */
/* As a texture's name: leave it out, even if the scene was given one. A file of this name wins. */
#define TEX_NO_TEXTURE "none"

typedef enum tex_slot {
    TEX_SLOT_ALBEDO,
    TEX_SLOT_NORMAL,
    TEX_SLOT_MASK,
    TEX_SLOT_RAMP,
    TEX_SLOT_TINT
} tex_slot;

#define TEX_SLOT_COUNT 5

typedef enum tex_model {
    TEX_MODEL_AUTO, /* toon with a ramp, lit without */
    TEX_MODEL_TOON, /* the ramp is the lighting */
    TEX_MODEL_LIT   /* the ramp multiplies Lambert lighting */
} tex_model;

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
    TEX_VIEW_SPECULAR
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
    float tile[2];    /* repeats around the sphere, and from pole to pole */
    /* Degrees. The sphere spins on its axis so that its front moves right, then tips its top
     * toward the eye. The light stays put. */
    float turn[2];

    tex_filter filter;
    uint32_t samples; /* rays along each side of a pixel */
    uint32_t size;    /* pixels a side; 0 is TEX_PREVIEW_SIZE */
    tex_color background;
    tex_view view;
    tex_bits bits;
} tex_preview_params;

TEX_API tex_preview_params tex_preview_defaults(void);
TEX_API const tex_param_table *tex_preview_table(void);
/* The field that names a slot's texture, and its key. */
TEX_API const char *tex_preview_source(const tex_preview_params *params, tex_slot slot);
TEX_API const char *tex_slot_name(tex_slot slot);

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

/* Renders into the scene's own image, which lasts until its next frame. */
TEX_API tex_status tex_scene_render(tex_scene *scene, const tex_preview_params *params,
                                    const tex_image **frame, tex_error *error);

/* The same picture as a stream, which needs no memory for the whole of it. The scene must be left
 * alone until the stream is closed. */
TEX_API tex_status tex_stream_preview(tex_stream **stream, tex_scene *scene,
                                      const tex_preview_params *params, tex_error *error);

/* What a scene's textures turn out to be under some params: all that a shader needs besides. */
typedef struct tex_scene_info {
    bool has[TEX_SLOT_COUNT];
    tex_model model;   /* never TEX_MODEL_AUTO */
    bool ramp_has_row; /* false: the ramp is read along its diagonal */
    float ramp_v;      /* the middle of that row; 1 is the top of the image */
    tex_encoding ramp_encoding;
    tex_encoding tint_encoding;
} tex_scene_info;

/* Loads the textures, and renders nothing. */
TEX_API tex_status tex_scene_describe(tex_scene *scene, const tex_preview_params *params,
                                      tex_scene_info *info, tex_error *error);

/* Sets RGBA pictures of one sample type in a grid, each over its label, as a new image. Labels are
 * UTF-8; letters beyond ASCII are drawn as boxes. */
TEX_API tex_status tex_preview_sheet(tex_image *sheet, const tex_image *pictures,
                                     const char *const *labels, size_t count, tex_color background,
                                     tex_error *error);

#endif

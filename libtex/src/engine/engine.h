/* One descriptor an engine: what it expects of textures, and how its material is written. */
#ifndef TEX_ENGINE_ENGINE_H
#define TEX_ENGINE_ENGINE_H

#include "core/text.h"
#include "render/surface.h"

#include <tex/channels.h>
#include <tex/engine.h>
#include <tex/file.h>
#include <tex/preview.h>

extern const char *const tex_engine_keywords[];

/* Has the one key "engine", for a tex_engine on its own. */
const tex_param_table *tex_engine_table(void);

/* A material's textures are its maps, by kind, and NAME_packed. */
enum { TEX_TEXTURE_PACKED = TEX_KIND_COUNT, TEX_TEXTURE_COUNT };

/* Appends one of the textures as an 8-bit PNG file. */
typedef tex_status tex_texture_encoder(void *user, size_t texture, tex_buffer *png,
                                       tex_error *error);

enum { TEX_MOST_ENGINE_FILES = 4 };

/* All that the writer of an engine's file knows of a material. */
typedef struct tex_engine_material {
    tex_engine engine;
    const char *name; /* any text */
    tex_surface surface;
    const tex_view_params *view; /* only for GLSL's first light, and the mesh of a glTF file */
    /* What the material's file calls each texture: a guid for Unity, and else its path from that
     * file. NULL for a texture that it lacks. */
    const char *textures[TEX_TEXTURE_COUNT];
    /* The same for each of the delivery's files that was made before this one. */
    const char *files[TEX_MOST_ENGINE_FILES];
    tex_texture_encoder *encode;
    void *user;
    const tex_context *context;
} tex_engine_material;

/* Appends a file's bytes. */
typedef tex_status tex_engine_writer(tex_buffer *file, const tex_engine_material *material,
                                     tex_error *error);

typedef struct tex_engine_file {
    const char *extension;
    const char *source;       /* its template in engine/shaders, */
    tex_engine_writer *write; /* or else this */
    bool is_shader;           /* another file gives it all its values, so materials may share it */
    bool is_outline;          /* it is only for a material with an outline, and draws that */
} tex_engine_file;

/* How an engine comes to draw a lighting model. */
typedef struct tex_engine_delivery {
    const char *refusal; /* why it cannot, or NULL */
    bool stock_shader;   /* the engine's own, which reads NAME_packed and only plain normal maps */
    bool outline_files;  /* its other files leave the outline to those that say `is_outline` */
    bool one_sided;      /* it never draws back faces */
    tex_engine_file files[TEX_MOST_ENGINE_FILES + 1]; /* made in this order, up to an empty one */
} tex_engine_delivery;

#define TEX_CODEC_BIT(codec) (1U << (codec))
#define TEX_ASTC_CODECS                                                                            \
    (TEX_CODEC_BIT(TEX_CODEC_ASTC4) | TEX_CODEC_BIT(TEX_CODEC_ASTC6) |                             \
     TEX_CODEC_BIT(TEX_CODEC_ASTC8))

/* How an engine takes a DDS or a KTX2 file. Zero asks nothing. Sets are of TEX_CODEC_BIT. */
typedef struct tex_container_rules {
    const char *remark;     /* said of every such file */
    uint32_t refused;       /* codecs that it cannot load */
    uint32_t bottom_up;     /* codecs that it shows upside down unless the bottom row comes first */
    bool top_down;          /* the others must have the top row first */
    bool eight_bits;        /* it does not list the formats of 16 */
    uint32_t never_srgb;    /* codecs that it loads only without the sRGB mark */
    uint32_t always_srgb;   /* and only with it */
    bool whole_blocks;      /* it loads BC blocks only if the sides are multiples of 4 */
    bool rgba8_as_integers; /* it reads raw RGBA rightly only if that is marked UINT */
    bool astc_x_in_alpha;   /* it may read an ASTC normal map's X from alpha */
    const char *unlinkable; /* why a material cannot use such a file, or NULL */
} tex_container_rules;

typedef struct tex_engine_editor tex_engine_editor;

typedef struct tex_engine_descriptor {
    const char *title;               /* for messages */
    const tex_engine_editor *editor; /* NULL if it keeps no files beside ours */
    bool holds_all;                  /* its material's file holds the textures and the mesh */
    tex_packing packing;
    tex_green green;
    const tex_container_rules *dds; /* NULL asks nothing */
    const tex_container_rules *ktx2;
    tex_engine_delivery classic; /* toon, lit and unlit */
    tex_engine_delivery pbr;
    /* Whether a material built into `folder` can use the finished `image` where it lies. NULL finds
     * none. */
    tex_status (*finds_image)(bool *found, const char *folder, const char *image, tex_error *error);
    /* Fails if the engine could not draw a material of that name in `folder`. May be NULL. */
    tex_status (*admit)(tex_engine engine, const char *folder, const char *name, tex_error *error);
    /* Warns of what the project around the material's file will make of it. May be NULL. */
    tex_status (*review)(const tex_engine_material *material, const char *path, tex_error *error);
} tex_engine_descriptor;

extern const tex_engine_descriptor tex_unity_engine, tex_urp_engine, tex_godot_engine,
    tex_gltf_engine, tex_unreal_engine, tex_glsl_engine;

/* TEX_ENGINE_NONE has one too, which expects nothing. */
const tex_engine_descriptor *tex_engine_of(tex_engine engine);
const tex_engine_delivery *tex_engine_delivery_of(tex_engine engine, tex_model model);

static inline bool tex_engine_has_settings(tex_engine engine) {
    return tex_engine_of(engine)->editor != NULL;
}

static inline tex_green tex_engine_green(tex_engine engine) {
    return tex_engine_of(engine)->green;
}

/* The textures that an engine's material reads. */
typedef struct tex_engine_needs {
    bool reads[TEX_KIND_COUNT]; /* each from a file of its own, unless it is a constant */
    tex_packing packing;        /* of NAME_packed; TEX_PACKING_NONE if it reads no such map */
    bool plain_normals;         /* it can follow only the rgb layout and the engine's green */
    bool opacity_in_albedo;     /* it takes coverage from the albedo's alpha alone */
} tex_engine_needs;

/* `sketch` needs only its shading, with the model settled, and the `fill` of its maps. Fails if the
 * engine has no way to draw it. */
tex_status tex_engine_needs_of(tex_engine_needs *needs, tex_engine engine,
                               const tex_surface *sketch, tex_error *error);

static inline bool tex_engine_file_is_made(const tex_engine_file *file,
                                           const tex_shading *shading) {
    return !file->is_outline || shading->outline.width > 0;
}

tex_status tex_engine_write_file(tex_buffer *bytes, const tex_engine_file *file,
                                 const tex_engine_material *material, tex_error *error);

/* Call this before saving `stream` to `path`. It settles the row order, depth and sRGB mark of a
 * DDS or KTX2 file so that the engine loads it. `bits` is the depth that was asked for. */
tex_status tex_engine_fit_file(tex_engine engine, tex_stream *stream, const char *path,
                               tex_bits bits, tex_write_params *write, tex_error *error);

/* Warns of what the engine will draw differently from the preview. `path` is the material's file.
 * It needs only a sketch of the surface. */
tex_status tex_engine_review(const tex_engine_material *material, const char *path,
                             tex_error *error);

/* Warns if the engine's own shaders would misread a normal map. */
void tex_engine_review_normals(tex_engine engine, const char *path, tex_meaning meaning,
                               const tex_context *context);

#endif

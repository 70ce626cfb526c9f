/* One descriptor an engine: what it expects of textures, and how its material is written. */
#ifndef TEX_ENGINE_ENGINE_H
#define TEX_ENGINE_ENGINE_H

#include "core/text.h"

#include <tex/channels.h>
#include <tex/engine.h>
#include <tex/preview.h>

typedef struct tex_engine_descriptor {
    const char *title; /* for messages */
    /* Whose import settings lie beside its images: TEX_ENGINE_UNITY, _GODOT or _NONE. */
    tex_engine settings;
    tex_packing packing;
    tex_green green;
} tex_engine_descriptor;

/* TEX_ENGINE_NONE has one too, which expects nothing. */
const tex_engine_descriptor *tex_engine_of(tex_engine engine);

/* The textures that an engine's material reads. */
typedef struct tex_engine_needs {
    bool reads[TEX_SLOT_TOTAL]; /* each from a file of its own, unless it is a constant */
    tex_packing packing;        /* of NAME_packed; TEX_PACKING_NONE if it reads no such map */
    bool plain_normals;         /* it can follow only the rgb layout and the engine's green */
    bool opacity_in_albedo;     /* it takes coverage from the albedo's alpha alone */
} tex_engine_needs;

/* `model` is not TEX_MODEL_AUTO. Fails if the engine has no way to draw it. */
tex_status tex_engine_needs_of(tex_engine_needs *needs, tex_engine engine, tex_model model,
                               const tex_preview_params *params, tex_error *error);

/* The extensions of the material's files, in the order that they are made, up to a NULL. Unity
 * keeps a .meta file beside each. */
const char *const *tex_engine_files(tex_engine engine, tex_model model);

/* Whether a material that is built into `folder` can use the finished `image` where it lies. */
tex_status tex_engine_finds_image(bool *found, tex_engine engine, const char *folder,
                                  const char *image, tex_error *error);

#endif

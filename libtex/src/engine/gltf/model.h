/* A whole model as a .glb, with a material on each part. */
#ifndef TEX_ENGINE_GLTF_MODEL_H
#define TEX_ENGINE_GLTF_MODEL_H

#include "engine/engine.h"

typedef struct tex_model_material {
    const char *part; /* the mesh's material that it replaces; NULL for all the rest */
    const char *name;
    /* Its packed texture holds final values. Textures of one path are stored once. */
    const tex_engine_material *material;
} tex_model_material;

typedef struct tex_model_file {
    const char *source; /* a mesh's file, or a shape */
    const tex_model_material *materials;
    size_t count;
    bool names_only;     /* for an engine that puts its own materials in their place */
    bool smooth_normals; /* for outlines, in TEXCOORD_2 */
    const tex_context *context;
} tex_model_file;

/* Appends the file. What is or becomes glTF keeps its nodes, skins, morph targets and animations.
 */
tex_status tex_write_model(tex_buffer *file, const tex_model_file *model, tex_error *error);

#endif

/* What the parts of the model's writer share. */
#ifndef TEX_ENGINE_GLTF_WRITER_H
#define TEX_ENGINE_GLTF_WRITER_H

#include "engine/gltf/model.h"
#include "mesh/gltf/glb.h"

typedef struct tex_model_writer {
    const tex_model_file *model;
    tex_glb glb;
    tex_buffer used;     /* the items of "extensionsUsed" */
    tex_buffer required; /* and of "extensionsRequired" */
    tex_error *error;
} tex_model_writer;

void tex_use_extension(tex_model_writer *writer, const char *name);
/* The material in place of the mesh's `own`, which may be NULL. NULL if there is none. */
const tex_model_material *tex_replacement_of(const tex_model_file *model,
                                             const tex_mesh_material *own);
/* Accepts NULL. */
bool tex_needs_tangents(const tex_model_file *model, const tex_model_material *material);

/* Each prints members of the root. */
tex_status tex_print_materials(tex_model_writer *writer);
tex_status tex_print_copied_scene(tex_model_writer *writer);
tex_status tex_print_flat_scene(tex_model_writer *writer, const tex_mesh *mesh);

/* A mesh's arrays, and which of their vertices a primitive has. */
typedef struct tex_vertex_rows {
    const float *normals;
    const float *tangents;
    const float *smooth; /* NULL unless the model wants smooth normals */
    const uint32_t *rows;
    size_t count;
} tex_vertex_rows;

/* Each writes an accessor, and gives its index. */
size_t tex_write_floats(tex_glb *glb, const tex_vertex_rows *vertices, const float *values,
                        size_t width);
size_t tex_write_uvs(tex_glb *glb, const tex_vertex_rows *vertices, const float *uvs,
                     float stretch);
size_t tex_write_tangents(tex_glb *glb, const tex_vertex_rows *vertices);
size_t tex_write_smooth_normals(tex_glb *glb, const tex_vertex_rows *vertices);
size_t tex_write_indices(tex_glb *glb, const uint32_t *indices, size_t count);

#endif

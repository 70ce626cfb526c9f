/* A mesh while it is being read, and the steps that finish it. */
#ifndef TEX_MESH_BUILDER_H
#define TEX_MESH_BUILDER_H

#include "core/text.h"
#include "mesh/vector.h"
#include "platform/files.h"

#include <tex/mesh.h>
#include <tex/params.h>

/* The index of nothing. */
#define TEX_NO_INDEX UINT32_MAX

/* A GLB's length has 32 bits, and an OBJ of TEX_MAX_TRIANGLES without UVs is about half of this. */
#define TEX_MAX_MESH_BYTES ((size_t)UINT32_MAX)
/* Of files that a mesh names, and of images that it holds. */
#define TEX_MAX_MESH_FILES 10000

/* A normal of no length, or a tangent whose sign is 0, is made when the builder is finished. */
typedef struct tex_vertex {
    tex_vec3 position;
    tex_vec3 normal;
    double uv[2];
    tex_vec3 tangent;
    double sign;
} tex_vertex;

/* What only some vertices have. The others are white, and take their UVs for both sets. */
typedef enum tex_vertex_extra {
    TEX_EXTRA_COLOR,
    TEX_EXTRA_SECOND_UV,
    TEX_EXTRA_TANGENT_UV, /* where the normal map is read, which its tangents must follow */
    TEX_EXTRA_COUNT
} tex_vertex_extra;

struct tex_gltf;

/* Start from {0} with `path` and `context`. Running out of memory is remembered, and the calls
 * that add something then give TEX_NO_INDEX, NULL or "". */
typedef struct tex_mesh_builder {
    const char *path;
    const tex_context *context;
    tex_mesh_format format;
    bool files_only; /* a reader may leave out the geometry */
    /* Unless NULL, is shown a mesh that is or becomes glTF, once that has been read. */
    tex_status (*inspect)(struct tex_gltf *gltf, void *user);
    void *user;
    bool failed;

    uint32_t vertex_count;
    uint32_t vertex_capacity;
    float *positions; /* from `origin`, so that a model far from its own keeps its precision */
    float *normals;
    float *uvs;
    float *tangents;
    float *extras[TEX_EXTRA_COUNT]; /* each NULL until a vertex has it */
    tex_vec3 origin;
    uint32_t vertices_without_uvs;
    bool untextured_faces; /* some of those may be meant to show a texture */
    bool lacks_normals;

    tex_buffer indices;  /* uint32_t */
    tex_buffer parts;    /* tex_mesh_part, whose `triangle_count` comes last */
    tex_buffer files;    /* const char * */
    tex_buffer file_ids; /* tex_file_id, of each of those */
    tex_buffer blocks;   /* void *: the names and bytes that all of those point to */
    uint32_t search_count;

    tex_mesh_material *materials;
    size_t material_count;
    tex_mesh_image *images;
    size_t image_count;
} tex_mesh_builder;

static inline uint32_t tex_builder_triangle_count(const tex_mesh_builder *builder) {
    return (uint32_t)(builder->indices.size / (3 * sizeof(uint32_t)));
}

/* Fails if there are more than `most` of the `things`. */
tex_status tex_check_mesh_limit(uint64_t count, uint64_t most, const char *things,
                                tex_error *error);

uint32_t tex_builder_add_vertex(tex_mesh_builder *builder, const tex_vertex *vertex);
/* Notes that the last vertex has no UV. */
void tex_builder_lack_uvs(tex_mesh_builder *builder);
/* Accepts TEX_NO_INDEX. */
void tex_builder_set(tex_mesh_builder *builder, tex_vertex_extra extra, uint32_t vertex,
                     const double *values);
uint32_t tex_builder_copy_vertex(tex_mesh_builder *builder, uint32_t index);
void tex_builder_add_triangle(tex_mesh_builder *builder, uint32_t a, uint32_t b, uint32_t c);
/* The triangles that follow belong to this part, whose text must last as long as the mesh. */
void tex_builder_begin_part(tex_mesh_builder *builder, tex_mesh_part part);

/* Zeros that last as long as the mesh. */
void *tex_builder_allocate(tex_mesh_builder *builder, size_t size);
/* A copy that lasts as long as the mesh, and is followed by a NUL. */
const char *tex_builder_keep(tex_mesh_builder *builder, const void *bytes, size_t size);
/* The same, made printable, and cut if it is very long. */
const char *tex_builder_keep_name(tex_mesh_builder *builder, const char *name, size_t length);

/* Call once, with the most that will be added, so that materials and images never move. */
tex_status tex_builder_reserve(tex_mesh_builder *builder, size_t materials, size_t images,
                               tex_error *error);
/* White, with no textures. */
tex_status tex_builder_add_material(tex_mesh_builder *builder, const char *name, size_t length,
                                    tex_mesh_material **material, tex_error *error);
void tex_builder_add_setting(tex_mesh_builder *builder, tex_mesh_material *material,
                             const char *key, const char *format, ...) TEX_PRINTF(4);
/* Gives a name to each material that has none, or that of an earlier one. */
void tex_builder_name_materials(tex_mesh_builder *builder);
const tex_mesh_image *tex_builder_embed_image(tex_mesh_builder *builder, const char *name,
                                              const void *bytes, size_t size);
/* Adds an image file, unless the builder has it already. */
const tex_mesh_image *tex_builder_link_image(tex_mesh_builder *builder, const char *path);
/* Notes that the mesh depends on a file, and gives the lasting copy of its path: the same one
 * however the file is spelt. */
const char *tex_builder_add_file(tex_mesh_builder *builder, const char *path);

/* For formats in which they may as well be masks for a shader. Accepts NULL. */
static inline bool tex_shows_vertex_colors(const tex_mesh_material *material) {
    return !material || !material->textures[TEX_KIND_ALBEDO].image;
}

bool tex_material_has_textures(const tex_mesh_material *material);
/* For most formats but glTF: a map replaces its factor, since exporters leave a stale one beside
 * it. Maya's Kd is black. */
void tex_let_maps_replace_factors(tex_mesh_material *material);
/* Whether an image can be read, and has alpha. */
bool tex_mesh_image_has_alpha(const tex_mesh_image *image);

/* Centres and scales the mesh, and makes the normals and tangents that it lacks. */
tex_status tex_builder_finish(tex_mesh **mesh, tex_mesh_builder *builder, tex_error *error);
/* Needed whether or not the builder was finished. */
void tex_builder_free(tex_mesh_builder *builder);

/* For each vertex, the first one with the same position, and the same normal and UV unless those
 * are NULL. The caller frees the array, which is NULL if memory ran out. */
uint32_t *tex_weld_vertices(const float *positions, const float *normals, const float *uvs,
                            uint32_t count);
/* Splits the vertices that need more than one tangent. */
tex_status tex_make_tangents(tex_mesh_builder *builder, tex_error *error);

#endif

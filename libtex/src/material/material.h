/* A material as read from its file: a graph whose nodes are maps. */
#ifndef TEX_MATERIAL_MATERIAL_H
#define TEX_MATERIAL_MATERIAL_H

#include "engine/engine.h"
#include "maps/operation.h"
#include "material/layers/layers.h"
#include "params/settings.h"

#include "render/preview.h"
#include <tex/build.h>
#include <tex/convert.h>
#include <tex/material.h>

/* The most maps that one recipe may use. */
enum { TEX_MOST_NEEDS = 16 };

typedef enum tex_map_method {
    TEX_MAP_CONSTANT,
    TEX_MAP_FINISHED, /* the input, or one channel of it */
    TEX_MAP_RECIPE,
    TEX_MAP_RAMP_SOURCE, /* the input as it is if it is an image, and otherwise baked */
    TEX_MAP_RAMP_EDITED, /* the input as a ramp, with the section's keys over it */
    TEX_MAP_RAMP_INLINE
} tex_map_method;

typedef struct tex_map {
    tex_material_map about; /* what callers are told */
    char key[TEX_MAP_KEY_SIZE];
    tex_kind kind;
    tex_map_method method;
    const tex_json *section; /* NULL for a map that an engine adds */
    char *input; /* the file or @NAME of a finished map, or a ramp's source; else NULL */
    char *preset;
    tex_write_params write;
    tex_bits asked_bits; /* by the recipe or the build */

    double constant;
    char color[TEX_COLOR_TEXT_SIZE]; /* in CSS, for a constant that is no number */
    tex_channel channel;             /* of a finished map, as is `invert` */
    bool invert;
    bool from_layer;        /* "layers" added it */
    bool from_mesh;         /* it is the texture or value that the mesh's own material has */
    const char *image_name; /* for messages, where the key is not the user's */
    bool scaled; /* by that material, as bias + factor * value, in linear light for a colour */
    float factor[3];
    float bias;

    tex_operation_call recipe;  /* its operation is NULL for any other method */
    tex_ramp_load_params *load; /* of an edited ramp */

    /* The rest is found by tex_material_link. */
    size_t index;
    struct tex_map *needs[TEX_MOST_NEEDS];
    size_t need_count;
    /* The first of the set that it belongs to, as the inputs of `tile` do; NULL for none. */
    const struct tex_map *leader;
    size_t user_count;    /* of the maps that need this one */
    tex_meaning meaning;  /* zero where only making it will tell */
    bool keeps_precision; /* only recipes read it, so it need not be rounded to 8 bits */
} tex_map;

struct tex_material {
    char path[TEX_TEXT_SIZE];
    char name[TEX_TEXT_SIZE];
    tex_buffer text; /* as it was read */
    tex_json *root;  /* without the recipes' "make" */
    tex_map **maps;  /* the file's own, then those that the engine adds */
    size_t own_count;
    size_t count;
    tex_map **order; /* the same, each after all that it needs */

    uint32_t size;        /* of the longer side; 0 for no cap */
    tex_size stated_size; /* with a height, every texture but ramps has just that size */
    uint32_t left_out;    /* a bit for each kind that is "none" */
    tex_reading_params reading;
    tex_write_params write;
    tex_engine engine;
    tex_bits asked_bits;        /* by the build */
    tex_preview_params preview; /* names no textures */
    char preview_preset[TEX_TEXT_SIZE];
    bool has_picture;

    tex_layer layers[TEX_MAX_LAYERS];
    size_t layer_count;
    tex_file_list layer_files;
    bool has_disabled_layer;
    bool layers_on_uvs; /* they lie on its model's UVs, which do not repeat */
    bool lacks_layers;  /* it is a part whose UVs cannot hold some of them */

    char mesh[TEX_TEXT_SIZE];
    struct tex_shared_mesh *shared; /* its hold on `model` */
    const tex_mesh *model;          /* NULL unless `mesh` is a file */
    /* What it takes the keys that it lacks from. NULL for none, and with "bare". */
    const tex_mesh_material *own;
    const char *part;              /* the mesh's material that it is for, or NULL */
    char part_file[TEX_TEXT_SIZE]; /* that "parts" names for it, or "" */
    /* A material for each of the mesh's, with all that it inherits. Its `root` is a merged copy. */
    tex_material **parts;
    size_t part_count;
    bool is_part;
    bool is_all_parts; /* they cover the mesh, so its own maps are neither drawn nor built */
};

/* Reads the file at `path`, with the settings of `build`, if not NULL, over its own. Even after a
 * failure, `*material` holds what was read so far, and the caller frees it. */
tex_status tex_material_read(tex_material **material, const char *path,
                             const tex_build_params *build, tex_error *error);
/* The same for text in memory. Messages do not name the file. */
tex_status tex_material_parse(tex_material **material, const char *bytes, size_t size,
                              const char *path, const tex_build_params *build, tex_error *error);

/* The same, for new text of `earlier`, whose mesh is not loaded again if it is unchanged. */
tex_status tex_material_parse_again(tex_material **material, const char *bytes, size_t size,
                                    const tex_material *earlier, const tex_build_params *build,
                                    tex_error *error);
/* Reads the settings and maps of one material or part from its `root`. */
tex_status tex_material_read_root(tex_material *material, const tex_build_params *build,
                                  tex_error *error);

/* Gives `each` the material file and every file that it names, but for those that its mesh
 * names in turn. A file may come twice. */
tex_status tex_material_visit(const tex_material *material, tex_path_visitor *each, void *user,
                              tex_error *error);

/* Gives `each` the material file and every file that it names. A broken material gives as many as
 * could be found, and is no failure here. */
tex_status tex_material_inputs(const char *path, tex_path_visitor *each, void *user,
                               tex_error *error);

/* The ramp that the map `key` is baked from, which the caller frees. NULL if there is no such map,
 * or if it is an image that carries no preset. */
tex_status tex_material_ramp(tex_ramp **ramp, const tex_material *material, const char *key,
                             const tex_context *context, tex_error *error);

/* Keeps maps and decoded images from one version of a material to the next. One thread at a time
 * may use it. */
typedef struct tex_map_cache tex_map_cache;

tex_status tex_map_cache_create(tex_map_cache **cache, tex_error *error);
/* Accepts NULL. */
void tex_map_cache_free(tex_map_cache *cache);

typedef struct tex_show_options {
    /* The scene is the last call's, and nothing else has set its textures, so it gets only those
     * that changed. */
    bool same_scene;
    /* Unless 0, a recipe that the cache lacks is drafted: made from images that are shrunk to this
     * side, with its lengths in pixels shrunk to match. */
    uint32_t draft_side;
    bool drafted; /* set if the scene now holds a draft */
} tex_show_options;

/* As tex_material_preview, but makes only the maps that differ from those of the last few calls.
 * `how` may be NULL. The cache and the scene can still be used after a failure. */
tex_status tex_material_show(const tex_material *material, tex_map_cache *cache, tex_scene *scene,
                             tex_show_options *how, tex_preview_params *params,
                             const tex_context *context, tex_error *error);

/* Tables of one key each: "size" and "mesh" for a tex_material, and "preset" for a text field. */
const tex_param_table *tex_size_key_table(void);
const tex_param_table *tex_mesh_key_table(void);
const tex_param_table *tex_preset_key_table(void);

static inline bool tex_needs_mesh(const tex_material *material) {
    return material->has_picture || material->model || tex_engine_of(material->engine)->holds_all;
}

static inline tex_document tex_document_of(const tex_material *material) {
    return (tex_document){material->root, material->path};
}

/* Fails with the path to `value` before the message. */
#define TEX_FAIL_AT(material, value, error, ...)                                                   \
    ((void)tex_json_at((material)->root, value, TEX_FAIL(error, TEX_ERROR_ARGUMENT, __VA_ARGS__),  \
                       error),                                                                     \
     (tex_status)TEX_ERROR_ARGUMENT)

#endif

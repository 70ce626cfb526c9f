/* A material: a set of named maps, each a file, a constant, or a recipe over files and other maps,
 * and how to light them. */
#ifndef TEX_MATERIAL_H
#define TEX_MATERIAL_H

#include <tex/folder.h>
#include <tex/kinds.h>
#include <tex/operation.h>
#include <tex/preview.h>

#define TEX_MAX_PARTS 256   /* of a material's "mesh" */
#define TEX_MAX_MAPS 256    /* in a material's "maps" */
#define TEX_MAP_KEY_SIZE 64 /* of a map's name, with its NUL */

/* Any number of threads may use one at once, but for tex_material_set. */
typedef struct tex_material tex_material;

/* Reads the file and any presets that it names, but no image. */
TEX_API tex_status tex_material_load(tex_material **material, const char *path, tex_error *error);
/* The same for text in memory, as if it were the file at `path`. */
TEX_API tex_status tex_material_decode(tex_material **material, const char *text, size_t size,
                                       const char *path, tex_error *error);
/* Accepts NULL. */
TEX_API void tex_material_free(tex_material *material);

/* Appends the materials in and beneath `folder`, and passes over other JSON. */
TEX_API tex_status tex_material_files(tex_file_list *list, const char *folder,
                                      const tex_context *context, tex_error *error);

/* Its "name", or else its file's, without the extension. */
TEX_API const char *tex_material_name(const tex_material *material);

/* One of a material's maps. It belongs to the material. */
typedef struct tex_material_map {
    const char *key;
    tex_kind kind; /* TEX_KIND_NONE for one of the user's own, under "maps" */
    /* A recipe's command, and its settings as that command's table describes them. Both are NULL
     * for a file, a constant or a ramp. */
    const tex_operation *operation;
    const void *params;
    /* The file, @NAME or ramp source that it starts from, or "". A path is from the working folder.
     */
    const char *input;
    const double *constant; /* NULL unless it is one */
} tex_material_map;

/* The kinds in their order, then the user's own. Returns NULL past the last. */
TEX_API const tex_material_map *tex_material_map_at(const tex_material *material, size_t index);

/* Changes one setting of a recipe or of the preview, such as "normal.depth" or "wear.radius", or a
 * key of the material itself, such as "metallic", from text as a flag would. A failure leaves the
 * material as it was, and a success ends the life of all that belonged to it. */
TEX_API tex_status tex_material_set(tex_material *material, const char *setting, const char *value,
                                    tex_error *error);

/* Starts a stream of one map, as tex_build would store it. Borrows `material` until the stream is
 * closed. */
TEX_API tex_status tex_stream_material(tex_stream **stream, const tex_material *material,
                                       const char *key, const tex_context *context,
                                       tex_error *error);

/* The material's preview settings, with its constants and none of its textures. */
TEX_API void tex_material_params(const tex_material *material, tex_preview_params *params);

/* Sets `params` to those, and gives `scene` the textures, made in memory just as tex_build would
 * store them. */
TEX_API tex_status tex_material_preview(const tex_material *material, tex_scene *scene,
                                        tex_preview_params *params, const tex_context *context,
                                        tex_error *error);

#endif

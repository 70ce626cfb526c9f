/* The steps of an import: group images by name, choose each set's maps, and write its material. */
#ifndef TEX_MATERIAL_IMPORT_SETS_H
#define TEX_MATERIAL_IMPORT_SETS_H

#include "core/hash.h"
#include "core/text.h"

#include <tex/channels.h>
#include <tex/file.h>
#include <tex/import.h>
#include <tex/kinds.h>

typedef struct tex_set_image {
    const char *path;
    tex_name_reading name;
    tex_hash set; /* of its folder and set name, less what tells resolutions and formats apart */
    bool photograph;
    bool unconfirmed; /* its word is an everyday one, and no other file bears it out */
    bool has_header;  /* the next two are filled in */
    tex_shape shape;
    tex_file_info file;
    char taken_for[96];
    char reason[240];
} tex_set_image;

typedef struct tex_set_map {
    tex_set_image *image; /* NULL if the set has none */
    tex_channel channel;
} tex_set_map;

typedef struct tex_texture_set {
    tex_import_set result;
    tex_set_image *images;
    size_t image_count;
    tex_set_map maps[TEX_KIND_COUNT];
    tex_layout layout; /* of the normal map */
    tex_green green;
    float depth; /* that it implies, in percent, if a height is to be derived from it; else 0 */
    char name[2 * TEX_SET_NAME_SIZE];
    char *material;
    char derived[64];
} tex_texture_set;

/* Reads each image's name in the light of its neighbours', and sorts the images by set. */
tex_status tex_group_images(tex_set_image *images, size_t count, bool photographs,
                            tex_error *error);

/* Fills in the set's maps, and for each image what it was taken for or why it was left out. An
 * image that cannot be read is left out, and is no failure. */
tex_status tex_choose_maps(tex_texture_set *set, bool derive, const tex_context *context,
                           tex_error *error);

/* The image that the material lies beside. NULL if the set has no map. */
const tex_set_image *tex_leading_image(const tex_texture_set *set);

/* The text of the set's material, whose folder must exist. */
tex_status tex_print_set_material(tex_buffer *json, tex_texture_set *set, bool derive,
                                  tex_error *error);

#endif

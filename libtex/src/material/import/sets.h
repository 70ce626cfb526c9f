/* The steps of an import: group images by name, choose each set's maps, and write its material. */
#ifndef TEX_MATERIAL_IMPORT_SETS_H
#define TEX_MATERIAL_IMPORT_SETS_H

#include "core/hash.h"
#include "core/text.h"

#include <tex/channels.h>
#include <tex/file.h>
#include <tex/import.h>
#include <tex/kinds.h>

/* What an image's pixels say. */
typedef struct tex_set_pixels {
    tex_meaning meaning; /* as check finds it */
    bool are_normals;    /* in tangent space */
    bool grey;
    bool packed;     /* its channels have little to do with each other */
    bool uses_alpha; /* it is not opaque throughout */
    bool cut_out;    /* alpha is partly clear and partly solid */
    bool binary;     /* its map is mostly 0 or 1 */
    bool blue_varies;
    tex_channel only; /* the one channel that holds anything; else TEX_CHANNEL_LUMA */
} tex_set_pixels;

typedef struct tex_set_image {
    const char *path;
    tex_name_reading name;
    tex_hash set; /* of its folder and set name, less what tells resolutions and formats apart */
    bool photograph;
    bool unconfirmed; /* its word is an everyday one, and no other file bears it out */
    bool has_header;  /* the next two are filled in */
    tex_shape shape;
    tex_file_info file;
    bool has_pixels; /* the next is filled in */
    tex_set_pixels pixels;
    bool examined; /* its name has been held to them */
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
    tex_green green; /* of the normal map; TEX_GREEN_AUTO if nothing tells */
    float depth;     /* that it implies, in percent, if a height is to be derived from it; else 0 */
    tex_reading_params reading;
    tex_shape tiled; /* of the albedo, if a recipe is to tile it; else zeros */
    bool clamps;     /* it does not tile, and will not */
    char name[2 * TEX_SET_NAME_SIZE];
    char *material;
    char derived[64];
} tex_texture_set;

/* Each fills in that part of the image, once. One that cannot be read gets its `reason`, and is no
 * failure. */
tex_status tex_read_set_header(tex_set_image *image, const tex_context *context, tex_error *error);
tex_status tex_read_set_pixels(tex_set_image *image, const tex_context *context, tex_error *error);
/* Whether the pixels alone show it to be a normal map. */
static inline bool tex_holds_plain_normals(const tex_set_image *image) {
    return image->pixels.are_normals && image->pixels.meaning.evidence.role > TEX_EVIDENCE_GUESS;
}

/* Keeps the first reason. */
void tex_leave_out(tex_set_image *image, const char *reason);

/* Reads each image's name in the light of its neighbours', and sorts the images by set. */
tex_status tex_group_images(tex_set_image *images, size_t count, bool photographs,
                            const tex_context *context, tex_error *error);

/* Fills in the set's maps, and for each image what it was taken for or why it was left out. An
 * image that cannot be read is left out, and is no failure. */
tex_status tex_choose_maps(tex_texture_set *set, bool derive, const tex_context *context,
                           tex_error *error);

/* Sets `tiled`, for a lone photograph that does not tile yet. */
tex_status tex_plan_tiling(tex_texture_set *set, const tex_context *context, tex_error *error);
/* Adds a "size" of powers of two, and the "tile" that gives the picture its proportions back. */
void tex_print_tiling(tex_buffer *json, tex_shape tiled);

/* The image that the material lies beside. NULL if the set has no map. */
const tex_set_image *tex_leading_image(const tex_texture_set *set);

/* The text of the set's material, whose folder must exist. */
tex_status tex_print_set_material(tex_buffer *json, tex_texture_set *set, bool derive,
                                  tex_error *error);

#endif

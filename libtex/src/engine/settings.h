/* The import settings that an engine keeps in a file beside each image. */
#ifndef TEX_ENGINE_SETTINGS_H
#define TEX_ENGINE_SETTINGS_H

#include "core/text.h"
#include "engine/engine.h"
#include "engine/project.h"
#include "engine/unity/guid.h"
#include "pixel/meaning.h"

#include <tex/engine.h>
#include <tex/params.h>

/* What the engine will do to the image. Godot 4 leaves wrapping and sRGB to the shader. */
typedef struct tex_import_settings {
    char path[TEX_TEXT_SIZE];
    bool found; /* a file that imports it as a texture; the rest is zero without one */
    bool repeats;
    bool compressed;        /* now, or in Godot as soon as the image is used in 3D */
    char compressed_on[32]; /* the platform, where it is an override that compresses it */
    bool mips;
    bool states_srgb; /* whether `srgb` is known */
    bool srgb;
    bool picture;           /* a sprite, cursor, cookie, light map or cube map */
    bool single_channel;    /* it keeps one channel of data */
    bool normal_map;        /* it keeps x and y from red and green, and repacks them */
    bool needs_normal_type; /* its own shaders read a normal map only with `normal_map` on */
    bool from_heights;      /* it takes the image for heights, and derives normals from them */
    bool flips_green;
    bool can_flip_green; /* TEX_FIX_REVERSE_GREEN can turn `flips_green` on */
    bool drops_alpha;    /* or replaces it */
    bool alpha_from_grey;
    bool alpha_only; /* red, green and blue then read as 0 */
    bool premultiplies;
    uint32_t max_side; /* it shrinks anything larger; 0 for no limit */
} tex_import_settings;

/* Reads Unity's IMAGE.meta or Godot's IMAGE.import. */
tex_status tex_import_settings_read(tex_import_settings *settings, tex_engine engine,
                                    const char *image_path, tex_error *error);

/* Reads whichever engine's settings the image has, those of `*engine` first, and names it there. */
tex_status tex_import_settings_find(tex_import_settings *settings, tex_engine *engine,
                                    const char *image_path, tex_error *error);

/* One change to what the engine does, which takes as few settings as it can. */
typedef enum tex_import_fix {
    TEX_FIX_NONE,
    TEX_FIX_CLAMP,
    TEX_FIX_NEAREST,
    TEX_FIX_UNCOMPRESS, /* on every platform */
    TEX_FIX_SRGB_ON,
    TEX_FIX_SRGB_OFF,
    TEX_FIX_NORMAL_TYPE, /* with sRGB off */
    TEX_FIX_PLAIN_TYPE,
    TEX_FIX_NOT_FROM_HEIGHTS,
    TEX_FIX_REVERSE_GREEN, /* `flips_green` becomes its opposite */
    TEX_FIX_KEEP_ALPHA,    /* neither dropped nor multiplied in */
    TEX_FIX_KEEP_RED       /* ends `alpha_only` */
} tex_import_fix;

/* Makes the change in a settings file that tex_import_settings_read found, and appends to
 * `changes` a line for each of the file's lines that it altered. */
tex_status tex_import_settings_fix(tex_engine engine, const char *image_path, tex_import_fix fix,
                                   tex_buffer *changes, tex_error *error);

/* The green that a normal map needs, given whether its settings flip it. */
tex_green tex_green_to_import(tex_engine engine, const tex_import_settings *settings);

/* Gives the settings file's path, and what it should hold given what it holds now. The path is
 * empty where the engine keeps no such file. The caller frees `text`, even after a failure. */
tex_status tex_import_settings_plan(char path[TEX_TEXT_SIZE], tex_buffer *text, tex_engine engine,
                                    const char *image_path, tex_shape shape, tex_meaning meaning,
                                    tex_unity_project *project, tex_error *error);

/* Writes what tex_import_settings_plan gives, without a flip that would turn green wrong. */
tex_status tex_engine_write_settings(tex_engine engine, const char *image_path, tex_shape shape,
                                     tex_meaning meaning, const tex_context *context,
                                     tex_error *error);

/* Whether an engine may treat the image as its own kind of normal map, and repack it. */
static inline bool tex_is_plain_normal_map(tex_meaning meaning) {
    return meaning.role == TEX_ROLE_NORMAL && meaning.layout <= TEX_LAYOUT_RGB;
}

#endif

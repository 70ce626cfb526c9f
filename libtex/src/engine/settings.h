/* The import settings that an engine keeps in a file beside each image. */
#ifndef TEX_ENGINE_SETTINGS_H
#define TEX_ENGINE_SETTINGS_H

#include "core/text.h"
#include "pixel/meaning.h"

#include <tex/engine.h>
#include <tex/params.h>

extern const char *const tex_engine_keywords[];

/* What the engine will do to the image. Godot 4 leaves wrapping and sRGB to the shader. */
typedef struct tex_import_settings {
    bool found; /* the rest is zero without a settings file */
    char path[TEX_TEXT_SIZE];
    bool repeats;
    bool compressed; /* now, or in Godot as soon as the image is used in 3D */
    bool mips;
    bool states_srgb; /* whether `srgb` is known */
    bool srgb;
    bool normal_map; /* the engine repacks it as an rgb normal map */
    bool flips_green;
    bool from_heights; /* it takes the image for heights, and derives normals from them */
    uint32_t max_side; /* it shrinks anything larger; 0 for no limit */
} tex_import_settings;

/* Reads Unity's IMAGE.meta or Godot's IMAGE.import. tex_engine_write_settings mends every field
 * but `flips_green`, since a map that is only assumed to be green up may need it. */
tex_status tex_import_settings_read(tex_import_settings *settings, tex_engine engine,
                                    const char *image_path, tex_error *error);

/* Turns `flips_green` off in a settings file that has it on. */
tex_status tex_import_settings_keep_green(tex_engine engine, const char *image_path,
                                          tex_error *error);

/* Gives the settings file's path, and what it should hold given what it holds now. The path is
 * empty where the engine keeps no such file. The caller frees `text`, even after a failure. */
tex_status tex_import_settings_plan(char path[TEX_TEXT_SIZE], tex_buffer *text, tex_engine engine,
                                    const char *image_path, tex_shape shape, tex_meaning meaning,
                                    tex_error *error);

/* Tells `context` what the engine will do to a file that no setting can prevent. */
void tex_mention_engine_surprises(tex_engine engine, const char *image_path, tex_meaning meaning,
                                  const tex_write_params *write, const tex_context *context);

/* Whether an engine may treat the image as its own kind of normal map, and repack it. */
static inline bool tex_is_plain_normal_map(tex_meaning meaning) {
    return meaning.role == TEX_ROLE_NORMAL && meaning.layout == TEX_LAYOUT_RGB;
}

#endif

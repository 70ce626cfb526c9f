/* Import settings for game engines. */
#ifndef TEX_ENGINE_H
#define TEX_ENGINE_H

#include <tex/file.h>

typedef enum tex_engine {
    TEX_ENGINE_NONE,
    TEX_ENGINE_UNITY,
    TEX_ENGINE_GODOT,
    TEX_ENGINE_GLSL /* has shaders, but no import settings */
} tex_engine;

/* Has the one key "engine", for a tex_engine on its own. */
TEX_API const tex_param_table *tex_engine_table(void);

/* Writes IMAGE.meta or IMAGE.import. An existing file keeps its id and every setting that does not
 * follow from `shape` and `meaning`. `write` is how the image was saved, or NULL if that is not
 * known. */
TEX_API tex_status tex_engine_write_settings(tex_engine engine, const char *image_path,
                                             tex_shape shape, tex_meaning meaning,
                                             const tex_write_params *write,
                                             const tex_context *context, tex_error *error);

#endif

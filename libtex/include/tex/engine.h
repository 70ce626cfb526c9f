/* Game engines: the files that each loads, and its import settings. */
#ifndef TEX_ENGINE_H
#define TEX_ENGINE_H

#include <tex/file.h>

typedef enum tex_engine {
    TEX_ENGINE_NONE,
    TEX_ENGINE_UNITY, /* the built-in pipeline */
    TEX_ENGINE_GODOT,
    TEX_ENGINE_GLSL,
    TEX_ENGINE_URP, /* Unity's Universal Render Pipeline */
    TEX_ENGINE_GLTF,
    TEX_ENGINE_UNREAL
} tex_engine;

/* Has the one key "engine", for a tex_engine on its own. */
TEX_API const tex_param_table *tex_engine_table(void);

/* True for the engines that keep a settings file beside each image: Unity, URP and Godot. */
TEX_API bool tex_engine_has_settings(tex_engine engine);

/* The way that green points in the engine's normal maps. Up for TEX_ENGINE_NONE. */
TEX_API tex_green tex_engine_green(tex_engine engine);

/* Call this before saving `stream` to `path`, or to memory with the name `path`. It settles the
 * row order, depth and sRGB mark of a DDS or KTX2 file so that the engine loads it, and warns of
 * anything asked for that the engine will refuse. `bits` is the depth that was asked for. */
TEX_API tex_status tex_engine_fit_file(tex_engine engine, tex_stream *stream, const char *path,
                                       tex_bits bits, tex_write_params *write, tex_error *error);

/* Writes IMAGE.meta or IMAGE.import. An existing file keeps its id and every setting that does not
 * follow from `shape` and `meaning`. `write` is how the image was saved, or NULL if that is not
 * known. */
TEX_API tex_status tex_engine_write_settings(tex_engine engine, const char *image_path,
                                             tex_shape shape, tex_meaning meaning,
                                             const tex_write_params *write,
                                             const tex_context *context, tex_error *error);

#endif

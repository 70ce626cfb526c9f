/* The game engines that texkit writes for. */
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

#endif

/* Unity's .mat files. */
#ifndef TEX_ENGINE_UNITY_MATERIAL_H
#define TEX_ENGINE_UNITY_MATERIAL_H

#include "engine/engine.h"

/* For our toon or lit shader, in either pipeline. */
tex_engine_writer tex_unity_write_material;
/* For the built-in pipeline's Standard shader, and for URP's Lit. */
tex_engine_writer tex_unity_write_standard;
tex_engine_writer tex_unity_write_lit;

#endif

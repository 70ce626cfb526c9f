#ifndef TEX_MATERIAL_SHADER_FILES_H
#define TEX_MATERIAL_SHADER_FILES_H

#include "material/outputs.h"

/* Brings the engine's shader, and Unity's material, up to date. The textures come first. */
tex_status tex_job_make_shaders(tex_job *job, tex_error *error);

#endif

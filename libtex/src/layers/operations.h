/* What layers need of this folder. The last three operations are no commands. */
#ifndef TEX_LAYERS_OPERATIONS_H
#define TEX_LAYERS_OPERATIONS_H

#include "maps/operation.h"

#include <tex/layers.h>

extern const char *const tex_mix_mode_keywords[];

extern const tex_operation tex_noise_operation;
extern const tex_operation tex_facing_operation, tex_project_operation, tex_cover_operation;

#endif

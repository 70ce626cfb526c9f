/* The files under presets/, which cmake/EmbedPresets.cmake turns into C. */
#ifndef TEX_PARAMS_BUILTIN_H
#define TEX_PARAMS_BUILTIN_H

#include <tex/presets.h>

/* Ends with an entry that has no name. */
extern const tex_preset tex_builtin_presets[];

#endif

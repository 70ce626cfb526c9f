/* What the preview's settings mean, for the renderer and for shaders alike. */
#ifndef TEX_RENDER_PARAMS_H
#define TEX_RENDER_PARAMS_H

#include <tex/preview.h>

tex_status tex_preview_check(const tex_preview_params *params, tex_error *error);

/* Whether `source` is that word, and no file has it for a name. */
bool tex_names_built_in(const char *source, const char *built_in);
bool tex_shows_sphere(const tex_preview_params *params);

#endif

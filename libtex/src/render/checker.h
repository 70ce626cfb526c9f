/* The picture that shows a mesh's UVs: eight by eight squares, numbered from the top left. */
#ifndef TEX_RENDER_CHECKER_H
#define TEX_RENDER_CHECKER_H

#include "core/image.h"

tex_status tex_uv_checker(tex_image *image, tex_error *error);

#endif

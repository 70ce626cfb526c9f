/* The mesh's depths as the light sees them: Williams, "Casting Curved Shadows on Curved Surfaces"
 * (1978). */
#ifndef TEX_RENDER_SHADOW_H
#define TEX_RENDER_SHADOW_H

#include "render/frame.h"

/* Fills `frame->shadow`. It undoes any sorting of the triangles. */
tex_status tex_draw_shadow_map(tex_frame *frame, const tex_context *context, tex_error *error);

#endif

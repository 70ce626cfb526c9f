/* The preview's colours and light as numbers, for the renderer and for shaders alike. */
#ifndef TEX_RENDER_COLORS_H
#define TEX_RENDER_COLORS_H

#include <tex/preview.h>

/* sRGB inside its gamut, with straight alpha. */
void tex_stored_color(tex_color color, float rgba[4]);
/* As the lighting equations take it: decoded in the linear workflow. */
void tex_working_color(tex_color color, tex_workflow workflow, float rgb[3]);
bool tex_is_black(tex_color color);
/* The unit vector toward the light. */
void tex_light_direction(const tex_view_params *view, float direction[3]);

/* Sets `count` RGBA pixels to one colour. */
void tex_fill_pixels(void *pixels, size_t count, const float rgba[4], tex_sample sample);

#endif

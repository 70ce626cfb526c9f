/* A small single-stroke typeface for labels, which is sharp at any size. */
#ifndef TEX_RENDER_FONT_H
#define TEX_RENDER_FONT_H

/* A glyph's cell, in the font's units. Capitals run from y = 4 up to y = 14. */
enum { TEX_GLYPH_WIDTH = 9, TEX_GLYPH_HEIGHT = 17 };

/* How far the point (x, y) of the cell, with y up, is from the middle of the nearest stroke. Any
 * byte but printable ASCII is a box. */
float tex_glyph_distance(unsigned char character, float x, float y);

#endif

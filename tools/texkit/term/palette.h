/* A picture in few colours, for sixels. */
#ifndef TEXKIT_TERM_PALETTE_H
#define TEXKIT_TERM_PALETTE_H

#include <tex/image.h>

enum { TERM_MOST_COLORS = 255 };

/* The index `count` stands for a transparent pixel. */
typedef struct term_palette {
    size_t count;
    uint8_t colors[TERM_MOST_COLORS + 1][3];
} term_palette;

/* Fits a palette to an RGBA picture, and makes one 8-bit channel of indices into it. */
tex_status term_quantize(tex_image *indices, term_palette *palette, const tex_image *picture,
                         tex_error *error);

#endif

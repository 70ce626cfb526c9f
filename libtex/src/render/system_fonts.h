/* Letters of any script, from the fonts that the system has. */
#ifndef TEX_RENDER_SYSTEM_FONTS_H
#define TEX_RENDER_SYSTEM_FONTS_H

#include "core/common.h"

enum { TEX_LAST_OF_LATIN_1 = 0xFF };

typedef struct tex_typeface tex_typeface;

typedef struct tex_letter {
    uint32_t code;            /* Unicode */
    const tex_typeface *face; /* NULL where no font has it */
    float advance;            /* in ems */
} tex_letter;

/* Finds fonts for the letters beyond Latin-1, which then draw all that they can, and adds them to a
 * list that starts as NULL. A font that cannot be read is passed over. */
tex_status tex_find_typefaces(tex_typeface **faces, tex_letter *letters, size_t count,
                              tex_error *error);
void tex_typefaces_free(tex_typeface *faces);

/* Coverage, 0..255, in rows from the top. */
typedef struct tex_ink {
    uint8_t *pixels;
    uint32_t width;
    uint32_t height;
} tex_ink;

/* Adds a letter that has a font. Its baseline starts at (x, y), and an em is `size` pixels. */
tex_status tex_draw_letter(const tex_ink *ink, tex_letter letter, float x, float y, float size,
                           tex_error *error);

#endif

/* Pictures in the terminal. */
#ifndef TEXKIT_TERM_DISPLAY_H
#define TEXKIT_TERM_DISPLAY_H

#include <tex/image.h>

typedef enum term_display {
    TERM_DISPLAY_AUTO,
    TERM_DISPLAY_BLOCKS,
    TERM_DISPLAY_ASCII,
    TERM_DISPLAY_KITTY,
    TERM_DISPLAY_ITERM,
    TERM_DISPLAY_SIXEL
} term_display;

typedef struct term_panel {
    const tex_image *image; /* of any shape */
    const char *label;      /* printed under it; may be NULL, or a user's text */
} term_panel;

/* The side in pixels at which `count` square pictures fill the terminal without scaling. */
uint32_t term_panel_side(size_t count, term_display display);

/* Draws the panels side by side on standard output, scaled to fit. */
tex_status term_show(const term_panel *panels, size_t count, term_display display,
                     tex_error *error);

#endif

/* Pictures in the terminal. Everything here writes to standard output, and reads nothing. */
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
    const tex_image *image; /* of any shape; one as flat as a ramp is drawn as a taller strip */
    const char *label;      /* printed under it; may be NULL, or a user's text */
    bool opaque;            /* its alpha holds data, so the background must not show through */
} term_panel;

/* The side in pixels at which `count` square pictures fill the terminal without scaling. */
uint32_t term_panel_side(size_t count, term_display display);

/* Draws the panels side by side at the cursor, scaled to fit, in several rows if they are many. */
tex_status term_show(const term_panel *panels, size_t count, term_display display,
                     tex_error *error);

/* Draws a ramp in `columns` cells at the cursor, and stays on the line. */
void term_swatch(const tex_image *ramp, uint32_t columns, term_display display);

/* In cells, counted from 0 at the top left. */
typedef struct term_area {
    uint32_t column;
    uint32_t row;
    uint32_t columns;
    uint32_t rows;
} term_area;

/* A picture that is drawn again and again at the top of the window. Set the first two fields. */
typedef struct term_screen {
    term_display display;
    uint32_t status_lines; /* kept free under the picture */
    term_area area;        /* where the first panel lay after the last redraw */
    term_area window;      /* the whole of it, at that time */
    size_t panels_drawn;
    uint64_t outline; /* a hash of which pixels the last redraw covered */
} term_screen;

/* As term_panel_side, for the window's present size less the status lines. */
uint32_t term_screen_side(const term_screen *screen, size_t count);

/* Since the last redraw. */
bool term_screen_is_resized(const term_screen *screen);

/* Replaces all that the window shows, without flicker. `status` may be NULL, or a user's text. Its
 * lines end at '\n' or wrap at the window's edge, and those past `status_lines` are dropped.
 * `count` may be 0. The cursor is left at the end of the last line drawn. */
tex_status term_redraw(term_screen *screen, const term_panel *panels, size_t count,
                       const char *status, tex_error *error);

/* Takes the picture and the status off the window, and puts the cursor at its top left. */
void term_remove(term_screen *screen);

#endif

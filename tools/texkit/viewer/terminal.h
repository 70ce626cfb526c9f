/* Taking over the terminal for the viewer, hearing keys and the mouse, and giving it back. */
#ifndef TEXKIT_VIEWER_TERMINAL_H
#define TEXKIT_VIEWER_TERMINAL_H

#include "term/display.h"

typedef enum event_kind {
    EVENT_NONE, /* the time ran out */
    EVENT_KEY,
    EVENT_PRESS,
    EVENT_DRAG,
    EVENT_REDRAW, /* the window was resized, or is ours again after Ctrl-Z */
    EVENT_END     /* a signal, or the end of input */
} event_kind;

/* Any other key is its byte. */
enum { KEY_ESCAPE = 27, KEY_UP = 256, KEY_DOWN, KEY_RIGHT, KEY_LEFT, KEY_WHEEL_UP, KEY_WHEEL_DOWN };

typedef struct event {
    event_kind kind;
    int key;
    bool modified; /* Shift, Alt or Ctrl is held, or the mouse button is not the left one */
    int column;    /* of the mouse, from 0 */
    int row;
} event;

/* Standard input and output must be a terminal. `screen` must last until terminal_release. */
tex_status terminal_take(term_screen *screen, tex_error *error);
void terminal_release(void);
/* After the release: if a signal ended the viewer, lets it end the process. */
void terminal_pass_signal(void);

/* Waits up to `milliseconds`, or for good if that is negative. Sees to Ctrl-Z itself. */
event terminal_next_event(int milliseconds);

#endif

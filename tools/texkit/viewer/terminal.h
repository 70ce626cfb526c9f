/* Taking over the terminal for the viewer or editor, hearing keys and the mouse, and giving it
 * back. */
#ifndef TEXKIT_VIEWER_TERMINAL_H
#define TEXKIT_VIEWER_TERMINAL_H

#include "term/display.h"

typedef enum event_kind {
    EVENT_NONE, /* the time ran out */
    EVENT_KEY,
    EVENT_PRESS,
    EVENT_DRAG,
    EVENT_RELEASE,
    EVENT_REDRAW, /* the window was resized, or is ours again after Ctrl-Z */
    EVENT_END     /* a signal, or the end of input */
} event_kind;

/* Any other key is its byte, so Ctrl-S is 19. Shift-Tab is KEY_TAB with `shift`. */
enum {
    KEY_TAB = '\t',
    KEY_ENTER = '\n',
    KEY_ESCAPE = 27,
    KEY_BACKSPACE = 127,
    KEY_UP = 256,
    KEY_DOWN,
    KEY_RIGHT,
    KEY_LEFT,
    KEY_WHEEL_UP,
    KEY_WHEEL_DOWN,
    KEY_HOME,
    KEY_END,
    KEY_INSERT,
    KEY_DELETE,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN
};

typedef enum mouse_button { BUTTON_LEFT, BUTTON_MIDDLE, BUTTON_RIGHT } mouse_button;

typedef struct event {
    event_kind kind;
    int key;
    bool modified; /* Shift, Alt or Ctrl is held, or the mouse button is not the left one */
    bool shift, alt, ctrl;
    mouse_button button;
    int column; /* of the mouse, from 0; also set for the wheel */
    int row;
} event;

/* Standard input and output must be a terminal. `screen` must last until terminal_release.
 * An exit or a crash also gives the terminal back. */
tex_status terminal_take(term_screen *screen, tex_error *error);
void terminal_release(void);
/* Call before terminal_take to hear Ctrl-C and Ctrl-Z as the keys 3 and 26. */
void terminal_claim_control_keys(void);
/* What Ctrl-Z otherwise does. An EVENT_REDRAW follows. */
void terminal_suspend(void);
/* After the release: if a signal ended the viewer, lets it end the process. */
void terminal_pass_signal(void);

/* Waits up to `milliseconds`, or for good if that is negative. Sees to Ctrl-Z itself. */
event terminal_next_event(int milliseconds);

#endif

#include "viewer/terminal.h"

#include "common.h"
#include "platform/console.h"

#include <string.h>

/* The alternate screen, no cursor, and drags reported in SGR form. */
static const char ENTER[] = "\x1b[?1049h\x1b[?25l\x1b[?1002h\x1b[?1006h";
static const char LEAVE[] = "\x1b[?1006l\x1b[?1002l\x1b[?25h\x1b[?1049l";

/* How long the rest of an escape sequence may take to arrive. */
enum { SEQUENCE_MS = 60 };
/* The bits of xterm's modifier parameter less 1, and of its mouse code divided by 4. */
enum { SHIFT = 1, ALT = 2, CTRL = 4 };

static term_screen *taken_screen;
/* A resize that cut into an escape sequence. */
static bool owes_redraw;

tex_status terminal_take(term_screen *screen, tex_error *error) {
    taken_screen = screen;
    const int code = tex_terminal_take(ENTER, LEAVE);
    return code == 0 ? TEX_OK
                     : tex_fail(error, TEX_ERROR_IO, "cannot set the terminal's modes: %s",
                                strerror(code));
}

void terminal_release(void) {
    term_remove(taken_screen);
    tex_terminal_release();
}

void terminal_claim_control_keys(void) {
    tex_terminal_claim_control_keys();
}

void terminal_suspend(void) {
    term_remove(taken_screen);
    tex_terminal_suspend();
}

void terminal_pass_signal(void) {
    tex_terminal_pass_signal();
}

static int next_in_sequence(void) {
    int byte = 0;
    while ((byte = tex_terminal_read(SEQUENCE_MS)) == TEX_TERMINAL_RESIZED)
        owes_redraw = true;
    return byte;
}

static event key_event(int key, int modifiers) {
    return (event){.kind = EVENT_KEY,
                   .key = key,
                   .modified = modifiers != 0,
                   .shift = modifiers & SHIFT,
                   .alt = modifiers & ALT,
                   .ctrl = modifiers & CTRL};
}

static event mouse_event(const int numbers[3], int final) {
    enum { BUTTON = 3, MOTION = 32, WHEEL = 64, EXTRA_BUTTONS = 128 };
    const int code = numbers[0];
    const int button = code & BUTTON;
    event result = key_event(0, code / 4 & (SHIFT | ALT | CTRL));
    result.column = numbers[1] - 1;
    result.row = numbers[2] - 1;
    if (code & WHEEL) {
        result.key = final == 'M' && button <= 1 ? KEY_WHEEL_UP + button : 0;
    } else if ((final == 'M' || final == 'm') && button <= BUTTON_RIGHT && code < EXTRA_BUTTONS) {
        result.kind = final == 'm' ? EVENT_RELEASE : code & MOTION ? EVENT_DRAG : EVENT_PRESS;
        result.button = (mouse_button)button;
        result.modified |= button != BUTTON_LEFT;
    }
    return result;
}

static int key_of(int final, int number) {
    static const int numbered[] = {0,           KEY_HOME,      KEY_INSERT, KEY_DELETE, KEY_END,
                                   KEY_PAGE_UP, KEY_PAGE_DOWN, KEY_HOME,   KEY_END};
    if (final >= 'A' && final <= 'D')
        return KEY_UP + final - 'A';
    if (final == '~')
        return (size_t)number < COUNT_OF(numbered) ? numbered[number] : 0;
    return final == 'H' ? KEY_HOME : final == 'F' ? KEY_END : 0;
}

/* Reads what follows an escape byte. A sequence that means nothing here gives the key 0. */
static event read_sequence(void) {
    int byte = next_in_sequence();
    if (byte != '[' && byte != 'O')
        return key_event(byte < 0 ? KEY_ESCAPE : 0, 0);
    int numbers[3] = {0};
    size_t index = 0;
    bool mouse = false;
    while ((byte = next_in_sequence()) >= ' ' && byte < '@') {
        mouse = mouse || byte == '<';
        if (byte == ';' && index + 1 < COUNT_OF(numbers))
            index++;
        if (byte >= '0' && byte <= '9' && numbers[index] < 10000)
            numbers[index] = numbers[index] * 10 + byte - '0';
    }
    if (mouse)
        return mouse_event(numbers, byte);
    if (byte == 'Z')
        return key_event(KEY_TAB, SHIFT);
    return key_event(key_of(byte, numbers[0]), numbers[1] > 1 ? numbers[1] - 1 : 0);
}

event terminal_next_event(int milliseconds) {
    int byte = owes_redraw ? TEX_TERMINAL_RESIZED : tex_terminal_read(milliseconds);
    owes_redraw = false;
    while (byte == TEX_TERMINAL_SUSPEND) {
        terminal_suspend();
        byte = tex_terminal_read(0);
    }
    switch (byte) {
    case TEX_TERMINAL_TIMEOUT:
        return (event){.kind = EVENT_NONE};
    case TEX_TERMINAL_RESIZED:
        return (event){.kind = EVENT_REDRAW};
    case TEX_TERMINAL_END:
        return (event){.kind = EVENT_END};
    case KEY_ESCAPE:
        return read_sequence();
    case '\r':
        return key_event(KEY_ENTER, 0);
    case '\b':
        return key_event(KEY_BACKSPACE, 0);
    default:
        return key_event(byte, 0);
    }
}

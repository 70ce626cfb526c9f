#include "viewer/terminal.h"

#include "cli.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

/* The alternate screen, no cursor, and drags reported in SGR form. */
static const char ENTER[] = "\x1b[?1049h\x1b[?25l\x1b[?1002h\x1b[?1006h";
static const char LEAVE[] = "\x1b[?1006l\x1b[?1002l\x1b[?25h\x1b[?1049l";

/* How long the rest of an escape sequence may take to arrive. */
enum { SEQUENCE_MS = 60, NO_BYTE = -1 };

static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH};

/* The signals stay blocked except while waiting for input, so none cuts a frame short. */
static struct {
    term_screen *screen;
    struct termios usual;
    struct sigaction usual_actions[COUNT_OF(signals)];
    sigset_t usual_mask;
    bool input_ended;
} taken;

static volatile sig_atomic_t ending_signal, wants_stop, wants_redraw;

static void note_signal(int number) {
    if (number == SIGTSTP)
        wants_stop = 1;
    else if (number == SIGCONT || number == SIGWINCH)
        wants_redraw = 1;
    else
        ending_signal = number;
}

tex_status terminal_take(term_screen *screen, tex_error *error) {
    taken.screen = screen;
    /* In the background this stops the process, until the shell has put its own modes away. */
    tcdrain(STDIN_FILENO);
    if (tcgetattr(STDIN_FILENO, &taken.usual) != 0)
        return tex_fail(error, TEX_ERROR_IO, "cannot read the terminal's modes: %s",
                        strerror(errno));
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        sigaddset(&blocked, signals[i]);
        sigaction(signals[i], NULL, &taken.usual_actions[i]);
        if (taken.usual_actions[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    }
    sigprocmask(SIG_BLOCK, &blocked, &taken.usual_mask);
    struct termios raw = taken.usual;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
    fputs(ENTER, stdout);
    fflush(stdout);
    return TEX_OK;
}

void terminal_release(void) {
    term_remove(taken.screen);
    fputs(LEAVE, stdout);
    fflush(stdout);
    /* Flushing drops mouse reports that would otherwise land in the shell. */
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &taken.usual);
    sigprocmask(SIG_SETMASK, &taken.usual_mask, NULL);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &taken.usual_actions[i], NULL);
}

void terminal_pass_signal(void) {
    fflush(stdout);
    if (ending_signal)
        raise(ending_signal);
}

static int next_byte(int milliseconds) {
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    const struct timespec limit = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    if (ppoll(&input, 1, milliseconds < 0 ? NULL : &limit, &taken.usual_mask) <= 0)
        return NO_BYTE;
    unsigned char byte = 0;
    taken.input_ended = read(STDIN_FILENO, &byte, 1) != 1;
    return taken.input_ended ? NO_BYTE : byte;
}

static event mouse_event(const int numbers[3], int final) {
    enum { BUTTON = 3, MODIFIERS = 4 | 8 | 16, MOTION = 32, WHEEL = 64 };
    const int code = numbers[0];
    if (final != 'M' || (code & WHEEL && (code & BUTTON) > 1))
        return (event){.kind = EVENT_KEY};
    if (code & WHEEL)
        return (event){.kind = EVENT_KEY, .key = KEY_WHEEL_UP + (code & BUTTON)};
    return (event){.kind = code & MOTION ? EVENT_DRAG : EVENT_PRESS,
                   .modified = (code & (BUTTON | MODIFIERS)) != 0,
                   .column = numbers[1] - 1,
                   .row = numbers[2] - 1};
}

/* Reads what follows an escape byte. A sequence that means nothing here gives the key 0. */
static event read_sequence(void) {
    int byte = next_byte(SEQUENCE_MS);
    if (byte != '[' && byte != 'O')
        return (event){.kind = EVENT_KEY, .key = byte == NO_BYTE && !wants_redraw ? KEY_ESCAPE : 0};
    int numbers[3] = {0};
    size_t index = 0;
    bool mouse = false;
    while ((byte = next_byte(SEQUENCE_MS)) >= ' ' && byte < '@') {
        mouse = mouse || byte == '<';
        if (byte == ';' && index + 1 < COUNT_OF(numbers))
            index++;
        if (byte >= '0' && byte <= '9' && numbers[index] < 10000)
            numbers[index] = numbers[index] * 10 + byte - '0';
    }
    if (mouse)
        return mouse_event(numbers, byte);
    const bool arrow = byte >= 'A' && byte <= 'D';
    return (event){
        .kind = EVENT_KEY, .key = arrow ? KEY_UP + byte - 'A' : 0, .modified = numbers[1] > 1};
}

static void stop_until_continued(void) {
    terminal_release();
    raise(SIGTSTP);
    taken.input_ended = terminal_take(taken.screen, NULL) != TEX_OK;
    wants_stop = 0;
    wants_redraw = 1;
}

event terminal_next_event(int milliseconds) {
    const bool noted = ending_signal || wants_stop || wants_redraw || taken.input_ended;
    const int byte = noted ? NO_BYTE : next_byte(milliseconds);
    if (byte != NO_BYTE)
        return byte == KEY_ESCAPE ? read_sequence() : (event){.kind = EVENT_KEY, .key = byte};
    if (wants_stop && !ending_signal)
        stop_until_continued();
    if (ending_signal || taken.input_ended)
        return (event){.kind = EVENT_END};
    const bool redraw = wants_redraw;
    wants_redraw = 0;
    return (event){.kind = redraw ? EVENT_REDRAW : EVENT_NONE};
}

#include "platform/console.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

#ifdef __APPLE__
#include <xlocale.h>
#define UTF8_LOCALE "UTF-8"
#else
#define UTF8_LOCALE "C.UTF-8"
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof(*(array)))

// NOLINTNEXTLINE(readability-non-const-parameter): Windows replaces both.
void tex_console_start(int *argc, char ***argv) {
    (void)argc, (void)argv;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool tex_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

void tex_lock_stream(FILE *stream) {
    flockfile(stream);
}

void tex_unlock_stream(FILE *stream) {
    funlockfile(stream);
}

tex_terminal_size tex_terminal_measure(void) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return (tex_terminal_size){size.ws_col, size.ws_row, size.ws_xpixel, size.ws_ypixel};
}

/* Terminals speak UTF-8 whatever LANG says, so widths come from a locale that does too. */
int tex_character_columns(uint32_t code) {
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, UTF8_LOCALE, (locale_t)0);
    const locale_t previous = uselocale(utf8);
    const int columns = wcwidth((wchar_t)code);
    uselocale(previous);
    return columns;
}

/* A signal that our parent had us ignore stays ignored. */
static void catch_signals(const int *numbers, size_t count, const struct sigaction *action,
                          struct sigaction *usual) {
    for (size_t i = 0; i < count; i++) {
        sigaction(numbers[i], NULL, &usual[i]);
        if (usual[i].sa_handler != SIG_IGN)
            sigaction(numbers[i], action, NULL);
    }
}

static void restore_signals(const int *numbers, size_t count, const struct sigaction *usual) {
    for (size_t i = 0; i < count; i++)
        sigaction(numbers[i], &usual[i], NULL);
}

/* These stay blocked except while waiting for input, so that none cuts a frame short. */
static const int deferred[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGUSR1,
                               SIGUSR2, SIGALRM, SIGTSTP, SIGCONT, SIGWINCH};
static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU};

static struct {
    const char *enter, *leave;
    struct termios usual;
    struct sigaction usual_deferred[COUNT_OF(deferred)];
    struct sigaction usual_fatal[COUNT_OF(fatal)];
    sigset_t usual_mask;
    bool held, input_ended, releases_at_exit, claims_control_keys;
} terminal;

static volatile sig_atomic_t ending_signal, wants_stop, wants_redraw;

static void note_signal(int number) {
    if (number == SIGTSTP)
        wants_stop = 1;
    else if (number == SIGCONT || number == SIGWINCH)
        wants_redraw = 1;
    else
        ending_signal = number;
}

/* Safe in a signal handler. Flushing drops mouse reports that would land in the shell. */
static void restore_terminal(void) {
    (void)!write(STDOUT_FILENO, terminal.leave, strlen(terminal.leave));
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &terminal.usual);
    restore_signals(fatal, COUNT_OF(fatal), terminal.usual_fatal);
}

static void crash(int number) {
    restore_terminal();
    raise(number);
}

int tex_terminal_take(const char *enter, const char *leave) {
    /* In the background this stops the process, until the shell has put its own modes away. */
    tcdrain(STDIN_FILENO);
    if (tcgetattr(STDIN_FILENO, &terminal.usual) != 0)
        return errno;
    terminal.enter = enter;
    terminal.leave = leave;
    terminal.held = true;
    if (!terminal.releases_at_exit)
        terminal.releases_at_exit = atexit(tex_terminal_release) == 0;
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(deferred); i++)
        sigaddset(&blocked, deferred[i]);
    sigprocmask(SIG_BLOCK, &blocked, &terminal.usual_mask);
    catch_signals(deferred, COUNT_OF(deferred), &(struct sigaction){.sa_handler = note_signal},
                  terminal.usual_deferred);
    catch_signals(fatal, COUNT_OF(fatal), &(struct sigaction){.sa_handler = crash},
                  terminal.usual_fatal);
    struct termios raw = terminal.usual;
    /* Without IXON, Ctrl-S is a key rather than a freeze. */
    raw.c_iflag &= ~(tcflag_t)IXON;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | IEXTEN | (terminal.claims_control_keys ? ISIG : 0));
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
    fputs(enter, stdout);
    fflush(stdout);
    return 0;
}

void tex_terminal_release(void) {
    if (!terminal.held)
        return;
    terminal.held = false;
    fflush(stdout);
    restore_terminal();
    sigprocmask(SIG_SETMASK, &terminal.usual_mask, NULL);
    restore_signals(deferred, COUNT_OF(deferred), terminal.usual_deferred);
}

void tex_terminal_claim_control_keys(void) {
    terminal.claims_control_keys = true;
}

void tex_terminal_pass_signal(void) {
    fflush(stdout);
    if (ending_signal)
        raise(ending_signal);
}

void tex_terminal_suspend(void) {
    tex_terminal_release();
    raise(SIGTSTP);
    terminal.input_ended = tex_terminal_take(terminal.enter, terminal.leave) != 0;
    wants_stop = 0;
    wants_redraw = 1;
}

static int noted_event(void) {
    if (ending_signal || terminal.input_ended)
        return TEX_TERMINAL_END;
    if (wants_stop)
        return TEX_TERMINAL_SUSPEND;
    const bool redraw = wants_redraw;
    wants_redraw = 0;
    return redraw ? TEX_TERMINAL_RESIZED : TEX_TERMINAL_TIMEOUT;
}

int tex_terminal_read(int milliseconds) {
    const int noted = noted_event();
    if (noted != TEX_TERMINAL_TIMEOUT)
        return noted;
    fd_set input;
    FD_ZERO(&input);
    FD_SET(STDIN_FILENO, &input);
    const struct timespec limit = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    if (pselect(STDIN_FILENO + 1, &input, NULL, NULL, milliseconds < 0 ? NULL : &limit,
                &terminal.usual_mask) <= 0)
        return noted_event();
    unsigned char byte = 0;
    terminal.input_ended = read(STDIN_FILENO, &byte, 1) != 1;
    return terminal.input_ended ? TEX_TERMINAL_END : byte;
}

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction usual_interrupts[COUNT_OF(interrupts)];
static _Atomic int held_signal;

static void hold_signal(int number) {
    held_signal = number;
}

void tex_hold_interrupts(void) {
    /* The handler runs once, so a second Ctrl-C always ends the process. */
    const struct sigaction hold = {.sa_handler = hold_signal, .sa_flags = (int)SA_RESETHAND};
    catch_signals(interrupts, COUNT_OF(interrupts), &hold, usual_interrupts);
}

bool tex_is_interrupted(void) {
    return held_signal != 0;
}

void tex_release_interrupts(void) {
    restore_signals(interrupts, COUNT_OF(interrupts), usual_interrupts);
    const int number = held_signal;
    held_signal = 0;
    if (number)
        raise(number);
}

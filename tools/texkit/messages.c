#include "messages.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A job that is over sooner shows no progress. */
static const double PATIENCE_SECONDS = 0.3;
static const double REDRAW_SECONDS = 0.05;

/* Guarded by standard error's own lock. */
static struct {
    char label[48];
    double next_draw;
    bool drawn;
} progress;

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction usual_actions[COUNT_OF(interrupts)];
static _Atomic int held_signal;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void erase_progress(void) {
    if (progress.drawn)
        fputs("\r\x1b[K", stderr);
    progress.drawn = false;
}

static void print_line(FILE *file, const char *prefix, char *line) {
    tex_make_printable(line);
    flockfile(stderr);
    erase_progress();
    fprintf(file, "%s%s\n", prefix, line);
    funlockfile(stderr);
}

__attribute__((format(printf, 2, 0))) static void print_formatted(FILE *file, const char *format,
                                                                  va_list arguments) {
    char line[3 * TEX_TEXT_SIZE];
    vsnprintf(line, sizeof line, format, arguments);
    print_line(file, "", line);
}

void cli_print(const cli_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!call->options.json)
        print_formatted(strcmp(call->options.output, "-") == 0 ? stderr : stdout, format,
                        arguments);
    va_end(arguments);
}

void cli_note(const cli_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!call->options.quiet)
        print_formatted(stderr, format, arguments);
    va_end(arguments);
}

static void print_notice(void *user, tex_severity severity, const char *message) {
    static const char *const prefixes[] = {"note: ", "warning: ", "texkit: "};
    const cli_call *call = user;
    char line[TEX_MESSAGE_SIZE];
    snprintf(line, sizeof line, "%s", message);
    if (severity != TEX_NOTE || !call->options.quiet)
        print_line(stderr, prefixes[severity], line);
}

void cli_print_error(cli_call *call, const tex_error *error) {
    print_notice(call, TEX_ERROR, error->message);
    call->exit = CLI_EXIT_ERROR;
}

static bool draw_progress(void *user, float done) {
    enum { BAR = 20 };
    const cli_call *call = user;
    flockfile(stderr);
    if (progress.label[0] && !call->options.quiet && now() >= progress.next_draw) {
        const int filled = (int)(done * BAR);
        fprintf(stderr, "\r[%-*.*s] %3d%% %s\x1b[K", BAR, filled, "####################",
                (int)(done * 100), progress.label);
        progress.next_draw = now() + REDRAW_SECONDS;
        progress.drawn = true;
    }
    funlockfile(stderr);
    return held_signal == 0;
}

tex_context cli_context(cli_call *call) {
    tex_context context = tex_context_defaults();
    context.threads = call->options.threads;
    context.notice = print_notice;
    context.progress = draw_progress;
    context.user = call;
    return context;
}

void cli_show_progress(const char *label) {
    flockfile(stderr);
    erase_progress();
    snprintf(progress.label, sizeof progress.label, "%s",
             label && isatty(STDERR_FILENO) ? label : "");
    tex_make_printable(progress.label);
    progress.next_draw = now() + PATIENCE_SECONDS;
    funlockfile(stderr);
}

static void hold_signal(int number) {
    held_signal = number;
}

void cli_hold_interrupts(void) {
    /* The handler runs once, so a second Ctrl-C always ends the process. */
    const struct sigaction hold = {.sa_handler = hold_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        sigaction(interrupts[i], NULL, &usual_actions[i]);
        if (usual_actions[i].sa_handler != SIG_IGN)
            sigaction(interrupts[i], &hold, NULL);
    }
}

void cli_release_interrupts(void) {
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        sigaction(interrupts[i], &usual_actions[i], NULL);
    const int number = held_signal;
    held_signal = 0;
    if (number) {
        cli_show_progress(NULL);
        raise(number);
    }
}

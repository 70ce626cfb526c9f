#include "messages.h"

#include "platform/console.h"
#include "platform/system.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A job that is over sooner shows no progress. */
static const double PATIENCE_SECONDS = 0.3;
static const double REDRAW_SECONDS = 0.05;

/* Guarded by standard error's own lock. */
static struct {
    char label[48];
    double next_draw;
    bool drawn;
} progress;

/* Windows has no line buffering. */
static void flush_console(FILE *file) {
    if (TEX_ON_WINDOWS)
        fflush(file);
}

static void erase_progress(void) {
    if (progress.drawn)
        fputs("\r\x1b[K", stderr);
    flush_console(stderr);
    progress.drawn = false;
}

static void print_line(FILE *file, const char *prefix, char *line) {
    tex_make_printable(line);
    tex_lock_stream(stderr);
    erase_progress();
    flush_console(stdout);
    fprintf(file, "%s%s\n", prefix, line);
    flush_console(file);
    tex_unlock_stream(stderr);
}

TEX_FORMATS(2, 0) static void print_formatted(FILE *file, const char *format, va_list arguments) {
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

static void print_features(const char *heading, bool present) {
    const char *lead = heading;
    for (const tex_feature *feature = tex_features(); feature->name; feature++) {
        if (feature->present == present) {
            printf("%s%s", lead, feature->name);
            lead = ", ";
        }
    }
    if (TEX_HAS_SIXEL == present)
        printf("%ssixels\n", lead);
    else if (lead != heading)
        putchar('\n');
}

tex_status cli_print_version(void) {
    printf("texkit %s\n", tex_version());
    print_features("with: ", true);
    print_features("without: ", false);
    printf("kernels: %s\n", tex_kernels_name());
    return TEX_OK;
}

static bool draw_progress(void *user, float done) {
    enum { BAR = 20 };
    const cli_call *call = user;
    tex_lock_stream(stderr);
    if (progress.label[0] && !call->options.quiet && tex_seconds() >= progress.next_draw) {
        const int filled = (int)(done * BAR);
        fprintf(stderr, "\r[%-*.*s] %3d%% %s\x1b[K", BAR, filled, "####################",
                (int)(done * 100), progress.label);
        progress.next_draw = tex_seconds() + REDRAW_SECONDS;
        progress.drawn = true;
        flush_console(stderr);
    }
    tex_unlock_stream(stderr);
    return !tex_is_interrupted();
}

tex_context cli_context(cli_call *call) {
    tex_context context = tex_context_defaults();
    context.threads = call->options.threads;
    context.reading = call->options.reading;
    context.notice = print_notice;
    context.progress = draw_progress;
    context.user = call;
    return context;
}

void cli_show_progress(const char *label) {
    tex_lock_stream(stderr);
    erase_progress();
    snprintf(progress.label, sizeof progress.label, "%s",
             label && tex_is_terminal(stderr) ? label : "");
    tex_make_printable(progress.label);
    progress.next_draw = tex_seconds() + PATIENCE_SECONDS;
    tex_unlock_stream(stderr);
}

void cli_hold_interrupts(void) {
    tex_hold_interrupts();
}

void cli_release_interrupts(void) {
    if (tex_is_interrupted())
        cli_show_progress(NULL);
    tex_release_interrupts();
}

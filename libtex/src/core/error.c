#include "core/common.h"
#include "core/text.h"

#include <string.h>

/* A long path or value must not push out the end of a message, which holds the way out. */
TEX_VPRINTF(2)
static void write_message(char message[TEX_MESSAGE_SIZE], const char *format, va_list arguments) {
    enum { HEAD = TEX_MESSAGE_SIZE / 2, TAIL = TEX_MESSAGE_SIZE - HEAD - sizeof "..." };
    char whole[16 * TEX_MESSAGE_SIZE];
    tex_vformat(whole, sizeof whole, format, arguments);
    const size_t length = strlen(whole);
    if (length < TEX_MESSAGE_SIZE)
        memcpy(message, whole, length + 1);
    else
        tex_format_text(message, TEX_MESSAGE_SIZE, "%.*s...%s", HEAD, whole, whole + length - TAIL);
    tex_make_printable(message);
}

tex_status tex_fail(tex_error *error, tex_status status, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        write_message(error->message, format, arguments);
        va_end(arguments);
        error->status = status;
    }
    return status;
}

void tex_error_prefix(tex_error *error, const char *format, ...) {
    if (!error)
        return;
    char place[TEX_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    write_message(place, format, arguments);
    va_end(arguments);
    tex_fail(error, error->status, "%s: %s", place, error->message);
}

void tex_notify(const tex_context *context, tex_severity severity, const char *format, ...) {
    if (!context || !context->notice)
        return;
    char message[TEX_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    write_message(message, format, arguments);
    va_end(arguments);
    context->notice(context->user, severity, message);
}

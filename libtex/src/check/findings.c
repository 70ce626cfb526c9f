#include "check/findings.h"

#include "core/path.h"

#include <stdlib.h>
#include <string.h>

tex_finding *tex_add_finding(tex_checkup *checkup, const char *code, tex_severity severity,
                             const char *format, ...) {
    char message[TEX_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    tex_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    tex_make_printable(message);

    tex_findings *findings = checkup->findings;
    tex_finding *items = realloc(findings->items, (findings->count + 1) * sizeof *items);
    findings->items = items ? items : findings->items;
    char *copy = items ? strdup(message) : NULL;
    if (!copy) {
        checkup->failed = true;
        return NULL;
    }
    items[findings->count] = (tex_finding){.code = code, .severity = severity, .message = copy};
    return &items[findings->count++];
}

static bool is_printable(const char *text) {
    char shown[2 * TEX_TEXT_SIZE];
    tex_format_text(shown, sizeof shown, "%s", text);
    tex_make_printable(shown);
    return strcmp(shown, text) == 0;
}

/* Appends a path as one word of a shell command, which no program takes for a flag. */
static void append_path(tex_buffer *command, const char *path) {
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:@";
    tex_buffer_print(command, " %s", path[0] == '-' && path[1] ? "./" : "");
    if (path[strspn(path, harmless)] == '\0') {
        tex_buffer_print(command, "%s", path);
    } else if (is_printable(path)) {
        tex_buffer_print(command, "'");
        for (const char *c = path; *c; c++)
            tex_buffer_append(command, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
        tex_buffer_print(command, "'");
    } else {
        tex_buffer_print(command, "\"$(printf '");
        for (const char *c = path; *c; c++)
            tex_buffer_print(command, strchr(harmless, *c) && *c != '-' ? "%c" : "\\%03o",
                             (unsigned char)*c);
        tex_buffer_print(command, "')\"");
    }
}

void tex_add_command(tex_checkup *checkup, const char *verb, const char *suffix, const char *flags,
                     ...) {
    if (checkup->failed)
        return;
    char text[2 * TEX_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, flags);
    tex_vformat(text, sizeof text, flags, arguments);
    va_end(arguments);

    const char *name = checkup->stream->name;
    const bool piped = strcmp(name, tex_input_name("-")) == 0 && !tex_file_exists(name);
    tex_buffer command = {0};
    tex_buffer_print(&command, "texkit %s", verb);
    append_path(&command, piped ? "-" : name);
    tex_buffer_print(&command, "%s%s", *text ? " " : "", text);
    if (suffix) {
        const char *stem = piped ? "stdin" : name;
        tex_format_text(text, sizeof text, "%.*s_%s.png",
                        (int)(strlen(stem) - strlen(tex_path_extension(stem))), stem, suffix);
        tex_buffer_print(&command, " -o");
        append_path(&command, text);
    }
    checkup->failed = command.failed;
    checkup->findings->items[checkup->findings->count - 1].command = command.data;
}

void tex_findings_free(tex_findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        free((void *)findings->items[i].message);
        free((void *)findings->items[i].command);
    }
    free(findings->items);
    *findings = (tex_findings){0};
}

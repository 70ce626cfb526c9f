#include "check/findings.h"

#include "core/path.h"
#include "core/shell.h"

#include <stdlib.h>
#include <string.h>

#define NAME(code, name) name,
const char *const tex_code_names[TEX_CODE_COUNT + 1] = {TEX_CODES(NAME) NULL};

tex_code tex_code_of(const tex_finding *finding) {
    tex_code code = 0;
    while (code + 1 < TEX_CODE_COUNT && strcmp(tex_code_names[code], finding->code) != 0)
        code++;
    return code;
}

tex_finding *tex_add_finding(tex_check *check, tex_code code, tex_severity severity,
                             const char *format, ...) {
    if (check->params->ignored >> code & 1)
        return NULL;
    char message[TEX_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    tex_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    tex_make_printable(message);

    tex_findings *findings = check->findings;
    tex_finding *items = realloc(findings->items, (findings->count + 1) * sizeof *items);
    findings->items = items ? items : findings->items;
    char *copy = items ? tex_strdup(message) : NULL;
    if (!copy) {
        check->failed = true;
        return NULL;
    }
    const bool guessed = check->subject.evidence == TEX_EVIDENCE_GUESS;
    items[findings->count] = (tex_finding){.code = tex_code_names[code],
                                           .severity = guessed ? TEX_NOTE : severity,
                                           .message = copy,
                                           .guessed = guessed};
    return &items[findings->count++];
}

/* Appends a path as one word of a shell command, which no program takes for a flag. */
static void append_path(tex_buffer *command, const char *path) {
    tex_buffer_print(command, " %s", path[0] == '-' && path[1] ? "./" : "");
    tex_shell_quote(command, path);
}

void tex_add_command(tex_check *check, tex_finding *finding, const char *verb, const char *suffix,
                     const char *flags, ...) {
    if (!finding)
        return;
    char text[2 * TEX_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, flags);
    tex_vformat(text, sizeof text, flags, arguments);
    va_end(arguments);

    const char *name = check->subject.stream->name;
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
    check->failed |= command.failed;
    finding->command = command.data;
}

bool tex_finding_fails(const tex_finding *finding) {
    return finding->severity != TEX_NOTE && !finding->fixed && !finding->accepted;
}

static void free_finding(const tex_finding *finding) {
    free((void *)finding->message);
    free((void *)finding->command);
    free((void *)finding->changes);
}

void tex_drop_guessed_findings(tex_findings *findings) {
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->items[i].guessed)
            free_finding(&findings->items[i]);
        else
            findings->items[kept++] = findings->items[i];
    }
    findings->count = kept;
}

void tex_findings_free(tex_findings *findings) {
    if (!findings)
        return;
    for (size_t i = 0; i < findings->count; i++)
        free_finding(&findings->items[i]);
    free(findings->items);
    *findings = (tex_findings){0};
}

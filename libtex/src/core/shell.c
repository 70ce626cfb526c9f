#include "core/shell.h"

#include <string.h>

#define LETTERS_AND_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

void tex_shell_quote(tex_buffer *command, const char *word) {
    (TEX_ON_WINDOWS ? tex_windows_quote : tex_posix_quote)(command, word);
}

static bool holds_only(const char *word, const char *allowed) {
    return *word && word[strspn(word, allowed)] == '\0';
}

static bool is_printable_text(const char *word) {
    while (*word) {
        if (!tex_is_printable(tex_next_character(&word)))
            return false;
    }
    return true;
}

void tex_posix_quote(tex_buffer *command, const char *word) {
    /* zsh reads a leading = as a command's name. */
    if (holds_only(word, LETTERS_AND_DIGITS "_-+.,/:%@=") && *word != '=') {
        tex_buffer_add(command, word);
        return;
    }
    const bool spelled = !is_printable_text(word);
    tex_buffer_add(command, spelled ? "\"$(printf '" : "'");
    for (const char *c = word; *c; c++) {
        if (spelled && !strchr(LETTERS_AND_DIGITS, *c))
            tex_buffer_print(command, "\\%03o", (uint8_t)*c);
        else if (*c == '\'')
            tex_buffer_add(command, "'\\''");
        else
            tex_buffer_add_byte(command, *c);
    }
    tex_buffer_add(command, spelled ? "')\"" : "'");
}

void tex_windows_quote(tex_buffer *command, const char *word) {
    enum { FIRST_CURLY_QUOTE = 0x201c, LAST_CURLY_QUOTE = 0x201e };
    /* PowerShell splits -a.b in two. */
    if (holds_only(word, LETTERS_AND_DIGITS "_-+./\\:") && !(*word == '-' && strpbrk(word, ".:"))) {
        tex_buffer_add(command, word);
        return;
    }
    tex_buffer_add_byte(command, '"');
    while (*word) {
        const char *start = word;
        const uint32_t code = tex_next_character(&word);
        const char after_backslashes = word[strspn(word, "\\")];
        if (code == '$' || code == '`' || (code >= FIRST_CURLY_QUOTE && code <= LAST_CURLY_QUOTE))
            tex_buffer_add_byte(command, '`');
        /* A program takes a backslash before a quote as an escape. */
        if (code == '"' || (code == '\\' && (after_backslashes == '"' || !after_backslashes)))
            tex_buffer_add_byte(command, *start);
        if (tex_is_printable(code))
            tex_buffer_append(command, start, (size_t)(word - start));
        else
            tex_buffer_print(command, "$([char]0x%x)", code <= 0xffff ? code : 0xfffd);
    }
    tex_buffer_add_byte(command, '"');
}

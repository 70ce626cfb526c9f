#include "core/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *tex_input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

const char *tex_path_name(const char *path) {
    const char *name = path + tex_path_root_length(path);
    for (const char *c = name; *c; c++) {
        if (tex_is_separator(*c))
            name = c + 1;
    }
    return name;
}

const char *tex_path_extension(const char *path) {
    const char *name = tex_path_name(path);
    const char *dot = strrchr(name, '.');
    return dot ? dot : name + strlen(name);
}

bool tex_file_exists(const char *path) {
    const tex_file_kind kind = tex_path_status(path).kind;
    return kind != TEX_FILE_MISSING && kind != TEX_FILE_FOLDER;
}

bool tex_source_is_path(const char *source) {
    return tex_file_exists(source) || (tex_path_extension(source)[0] && !strchr(source, '('));
}

bool tex_file_holds(const char *path, const void *bytes, size_t size) {
    tex_buffer content = {0};
    const bool same = tex_file_exists(path) &&
                      tex_read_file(&content, path, size, NULL) == TEX_OK && content.size == size &&
                      (size == 0 || memcmp(content.data, bytes, size) == 0);
    tex_buffer_free(&content);
    return same;
}

bool tex_same_file(const char *a, const char *b) {
    const tex_file_status first = tex_path_status(a);
    const tex_file_status second = tex_path_status(b);
    return first.kind != TEX_FILE_MISSING && first.kind == second.kind &&
           tex_compare_file_ids(&first.id, &second.id) == 0;
}

uint32_t tex_next_folded(const char **cursor) {
    /* Runs of capitals: every `step`-th from `first` to `last` lies `offset` below its small one.
     */
    static const struct {
        uint16_t first, last, step, offset;
    } capitals[] = {
        {'A', 'Z', 1, 32},      {0xc0, 0xd6, 1, 32},    {0xd8, 0xde, 1, 32},   {0x100, 0x12e, 2, 1},
        {0x132, 0x136, 2, 1},   {0x139, 0x147, 2, 1},   {0x14a, 0x176, 2, 1},  {0x179, 0x17d, 2, 1},
        {0x391, 0x3ab, 1, 32},  {0x400, 0x40f, 1, 80},  {0x410, 0x42f, 1, 32}, {0x48a, 0x4be, 2, 1},
        {0x1e00, 0x1e94, 2, 1}, {0x1ea0, 0x1efe, 2, 1},
    };
    const char first = **cursor;
    const uint32_t code = tex_next_character(cursor);
    if (code == TEX_BROKEN_CHARACTER)
        return code + (uint8_t)first;
    for (size_t i = 0; i < TEX_COUNT_OF(capitals) && code >= capitals[i].first; i++) {
        if (code <= capitals[i].last && (code - capitals[i].first) % capitals[i].step == 0)
            return code + capitals[i].offset;
    }
    return tex_is_separator(first) ? '/' : code;
}

int tex_compare_paths_folded(const char *a, const char *b) {
    for (;;) {
        const uint32_t first = tex_next_folded(&a);
        const uint32_t second = tex_next_folded(&b);
        if (first != second || first == 0)
            return (first > second) - (first < second);
    }
}

tex_status tex_path_format(char path[TEX_TEXT_SIZE], tex_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t length = tex_vformat(path, TEX_TEXT_SIZE, format, arguments);
    va_end(arguments);
    if (length >= TEX_TEXT_SIZE)
        return TEX_FAIL(error, TEX_ERROR_LIMIT, "%.60s...: a path may have %d bytes; shorten it",
                        path, TEX_TEXT_SIZE - 1);
    return TEX_OK;
}

void tex_path_absolute(char absolute[TEX_TEXT_SIZE], const char *path) {
    const char *name = tex_path_name(path);
    const char *missing = name;
    char real[TEX_PATH_SIZE];
    for (;;) {
        tex_format_text(absolute, TEX_TEXT_SIZE, "%.*s.", (int)(missing - path), path);
        if (tex_real_path(real, absolute) == 0)
            break;
        if (missing <= path + tex_path_root_length(path)) {
            tex_format_text(absolute, TEX_TEXT_SIZE, "%s", path);
            return;
        }
        for (missing--; missing > path && !tex_is_separator(missing[-1]);)
            missing--;
    }
    if (tex_path_name(real)[0] == '\0') /* a root */
        real[strlen(real) - 1] = '\0';
    for (int length = 0; missing < name; missing += length + 1) {
        for (length = 0; !tex_is_separator(missing[length]);)
            length++;
        const size_t end = strlen(real);
        if (length == 2 && strncmp(missing, "..", 2) == 0)
            real[strrchr(real, '/') ? (size_t)(strrchr(real, '/') - real) : end] = '\0';
        else if (length > 1 || (length == 1 && missing[0] != '.'))
            tex_format_text(real + end, sizeof real - end, "/%.*s", length, missing);
    }
    tex_format_text(absolute, TEX_TEXT_SIZE, "%s/%s", real, name);
}

tex_status tex_path_beside(char resolved[TEX_TEXT_SIZE], const char *owner, const char *path,
                           tex_error *error) {
    const bool absolute = tex_path_is_absolute(path) || path[0] == '\\';
    const int folder_length = absolute ? 0 : (int)(tex_path_name(owner) - owner);
    TEX_TRY(tex_path_format(resolved, error, "%.*s%s", folder_length, owner, path));
    for (char *c = strchr(resolved + folder_length, '\\'); c; c = strchr(c, '\\'))
        *c = '/';
    return TEX_OK;
}

tex_status tex_fail_system(tex_error *error, const char *name, const char *action, int code) {
    return tex_fail(error, code == ENOMEM ? TEX_ERROR_MEMORY : TEX_ERROR_IO, "%s: %s: %s%s", name,
                    action, strerror(code), code == ENOENT ? "; check the path" : "");
}

tex_status tex_input_open(FILE **file, const char *path, tex_error *error) {
    *file = strcmp(path, "-") == 0 ? stdin : tex_fopen(path, "r");
    if (!*file)
        return tex_fail_system(error, path, "cannot open", errno);
    if (tex_open_file_status(*file).kind == TEX_FILE_FOLDER) {
        tex_input_close(*file);
        *file = NULL;
        return TEX_FAIL(error, TEX_ERROR_IO, "%s: is a folder; name the files inside it", path);
    }
    return TEX_OK;
}

void tex_input_close(FILE *file) {
    if (file && file != stdin)
        (void)fclose(file);
}

tex_status tex_input_read_rest(tex_buffer *content, FILE *file, const char *name, size_t limit,
                               tex_error *error) {
    const tex_file_status status = tex_open_file_status(file);
    if (status.kind != TEX_FILE_REGULAR)
        limit = TEX_MIN(limit, TEX_MAX_PIPE_BYTES);
    char block[1 << 16];
    size_t size = 0;
    do {
        size = fread(block, 1, sizeof block, file);
        if (ferror(file))
            return tex_fail_system(error, name, "cannot read", errno);
        if (status.size > limit || content->size + size > limit)
            return TEX_FAIL(error, TEX_ERROR_LIMIT,
                            "%s: is larger than the limit of %zu MiB; split or shrink it", name,
                            limit >> 20);
        tex_buffer_append(content, block, size);
    } while (size == sizeof block && !content->failed);
    return tex_buffer_status(content, error);
}

tex_status tex_read_file(tex_buffer *content, const char *path, size_t limit, tex_error *error) {
    FILE *file = NULL;
    TEX_TRY(tex_input_open(&file, path, error));
    const tex_status status =
        tex_input_read_rest(content, file, tex_input_name(path), limit, error);
    tex_input_close(file);
    return status;
}

tex_status tex_as_text(const char **text, const char *bytes, size_t size, tex_error *error) {
    if (size > TEX_MAX_TEXT_BYTES)
        return TEX_FAIL(error, TEX_ERROR_LIMIT,
                        "is larger than the limit of %u MiB; split or shrink it",
                        TEX_MAX_TEXT_BYTES >> 20);
    if (size >= 4 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0 ||
                      (!bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3])))
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "is UTF-16 text; save it as UTF-8");
    if (memchr(bytes, '\0', size))
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "is not text (it holds NUL bytes); check the path");
    *text = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? bytes + 3 : bytes;
    return TEX_OK;
}

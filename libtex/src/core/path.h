/* Paths, and reading the small files that they name. */
#ifndef TEX_CORE_PATH_H
#define TEX_CORE_PATH_H

#include "core/text.h"
#include "platform/files.h"

#include <tex/folder.h>
#include <tex/params.h>

#include <stdio.h>

/* What messages call an input: its path, or "standard input" for "-". */
const char *tex_input_name(const char *path);

/* The part after the last separator. */
const char *tex_path_name(const char *path);
/* From the name's last dot on, or "" if it has none. */
const char *tex_path_extension(const char *path);

/* True if something other than a folder is there. */
bool tex_file_exists(const char *path);

bool tex_is_folder(const char *path);

/* A folder named Library beside one named Assets. */
bool tex_is_unity_cache(const char *path);

/* Appends a copy of `path`. */
tex_status tex_file_list_add(tex_file_list *list, const char *path, tex_error *error);

/* tex_file_list_add, as a tex_path_visitor. */
static inline tex_status tex_file_list_visit(void *list, const char *path, tex_error *error) {
    return tex_file_list_add(list, path, error);
}

/* Whether a SOURCE is meant as a file, even a missing one, rather than a built-in's name or CSS. */
bool tex_source_is_path(const char *source);
/* True if the file can be read and holds exactly these bytes. */
bool tex_file_holds(const char *path, const void *bytes, size_t size);
/* True if both paths lead to one existing file. */
bool tex_same_file(const char *a, const char *b);

/* Orders paths as the file systems of Windows and macOS tell them apart: without regard to the
 * letter case of Latin, Greek and Cyrillic, or to which separator is used. */
int tex_compare_paths_folded(const char *a, const char *b);
/* As tex_next_character, but gives what that comparison goes by. */
uint32_t tex_next_folded(const char **cursor);

/* Like snprintf, but a path that does not fit is an error. */
tex_status tex_path_format(char path[TEX_TEXT_SIZE], tex_error *error, const char *format, ...)
    TEX_PRINTF(3);

/* The real path of as many of its folders as exist, then the rest of its names. */
void tex_path_absolute(char absolute[TEX_TEXT_SIZE], const char *path);

/* Resolves `path`, as written inside the file `owner`: from its folder, with '\' read as '/'. */
tex_status tex_path_beside(char resolved[TEX_TEXT_SIZE], const char *owner, const char *path,
                           tex_error *error);

/* Fails with "NAME: ACTION: " and the system's words for `code`, an errno value. */
tex_status tex_fail_system(tex_error *error, const char *name, const char *action, int code);

/* Opens a file, or standard input for "-". A folder is refused as one. */
tex_status tex_input_open(FILE **file, const char *path, tex_error *error);
void tex_input_close(FILE *file);

/* The most that is held of a pipe or a device, whose size shows only as it is read. */
#define TEX_MAX_PIPE_BYTES ((size_t)500 << 20)

/* Appends the rest of `file`, and refuses to let `content` pass `limit` bytes. A file that is too
 * large is refused unread. */
tex_status tex_input_read_rest(tex_buffer *content, FILE *file, const char *name, size_t limit,
                               tex_error *error);
/* All three in one. The caller frees `content`, even after a failure. */
tex_status tex_read_file(tex_buffer *content, const char *path, size_t limit, tex_error *error);

/* Points `*text` past any byte-order mark. Refuses UTF-16, NUL bytes and too much text, by name. */
tex_status tex_as_text(const char **text, const char *bytes, size_t size, tex_error *error);

#endif

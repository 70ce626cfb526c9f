/* How calls fail. The library never prints or exits. */
#ifndef TEX_ERROR_H
#define TEX_ERROR_H

#include <tex/api.h>

typedef enum tex_status {
    TEX_OK = 0,
    TEX_ERROR_ARGUMENT,    /* a bad setting, or inputs that do not go together */
    TEX_ERROR_FORMAT,      /* a damaged or unrecognised file */
    TEX_ERROR_UNSUPPORTED, /* a valid file of a kind that libtex does not handle */
    TEX_ERROR_LIMIT,       /* past one of the TEX_MAX_ limits */
    TEX_ERROR_IO,
    TEX_ERROR_MEMORY,
    TEX_ERROR_CANCELLED /* the progress callback asked to stop */
} tex_status;

#define TEX_MESSAGE_SIZE 1024

/* Filled only when a call fails. Every `tex_error *` argument may be NULL. */
typedef struct tex_error {
    tex_status status;
    /* The file, the place, the cause and the way out: one line of printable UTF-8. */
    char message[TEX_MESSAGE_SIZE];
} tex_error;

/* Fills `error` and returns `status`, for callbacks. Formats as printf does in the C locale. */
TEX_API tex_status tex_fail(tex_error *error, tex_status status, const char *format, ...)
    TEX_FORMATS(3, 4);

/* Replaces control characters and broken UTF-8 with '?', so that `text` is safe in a terminal. */
TEX_API void tex_make_printable(char *text);

#endif

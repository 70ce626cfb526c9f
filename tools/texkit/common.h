/* Small things that most of the program's files need. */
#ifndef TEXKIT_COMMON_H
#define TEXKIT_COMMON_H

#include <tex/error.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the calling function when `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const tex_status tried_ = (call);                                                          \
        if (tried_ != TEX_OK)                                                                      \
            return tried_;                                                                         \
    } while (0)

static inline tex_status fail_memory(tex_error *error) {
    tex_fail(error, TEX_ERROR_MEMORY, "out of memory");
    return TEX_ERROR_MEMORY;
}

#endif

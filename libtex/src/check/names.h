/* What a file's name says that its image is for. */
#ifndef TEX_CHECK_NAMES_H
#define TEX_CHECK_NAMES_H

#include "pixel/meaning.h"

/* Each is TEX_ROLE_AUTO where the name has none. */
typedef struct tex_name_hints {
    tex_role word;   /* of the last telling word, as in "height_normal" */
    tex_role suffix; /* of a letter or two at the end, as in "T_Rock_N" */
} tex_name_hints;

tex_name_hints tex_read_name(const char *path);

#endif

/* The part of the C preprocessor that turns a file of engine/shaders into one material's shader,
 * with only the lines that it needs:
 *
 *   #if, #elif    of TK_ names, with !, && and ||. Other conditions are the engine's, and stay.
 *   #include "F"  where F is another of our files, indented as the directive is.
 *   #define A B   renames A in the code that follows. Macros that take arguments stay.
 *   ///           starts a comment that is for us alone.
 *
 * Each TK_ name is replaced by its value, and one that has none is an error. */
#ifndef TEX_ENGINE_PREPROCESS_H
#define TEX_ENGINE_PREPROCESS_H

#include "core/text.h"

typedef struct tex_macro {
    const char *name;
    const char *value; /* "0" is false */
} tex_macro;

/* `macros` ends with one that has no name. */
tex_status tex_preprocess(tex_buffer *shader, const char *file, const tex_macro *macros,
                          tex_error *error);

#endif

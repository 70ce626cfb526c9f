/* The part of the C preprocessor that turns a file of engine/shaders into one material's file,
 * with only the lines that it needs:
 *
 *   #if, #elif    of TK_ names, with !, && and ||. Other conditions are the engine's, and stay.
 *   #each C       repeats the lines up to #endif for each item that meets such a condition.
 *   #include "F"  where F is another of our files, indented as the directive is.
 *   #define A B   renames A in the code that follows, unless it is renamed already. Macros that
 *                 take arguments, or have no value, stay.
 *   ///           starts a comment that is for us alone.
 *
 * Each TK_ name is replaced by its value, and one that has none is an error. */
#ifndef TEX_ENGINE_PREPROCESS_H
#define TEX_ENGINE_PREPROCESS_H

#include "core/text.h"

/* `macros` holds names and values in turn, each ended by a NUL. The value "0" is false. */
void tex_add_macro(tex_buffer *macros, const char *name, const char *value);
/* The macros that follow are an item's, and hold only within an #each. Of two with one name, the
 * first holds. */
void tex_start_item(tex_buffer *macros);

tex_status tex_preprocess(tex_buffer *shader, const char *file, const tex_buffer *macros,
                          tex_error *error);

#endif

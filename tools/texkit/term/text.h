/* Users' text, measured in cells. A control character or broken UTF-8 is printed as '?'. */
#ifndef TEXKIT_TERM_TEXT_H
#define TEXKIT_TERM_TEXT_H

#include "core/text.h"

/* NULL has none. */
uint32_t term_text_columns(const char *text);

/* Fills exactly `columns` cells, with the text in the middle. Text that is too long is cut, and
 * ends in dots. */
void term_print_centered(tex_buffer *out, const char *text, uint32_t columns);

/* Prints up to a '\n', or the last space that fits, and returns where the next line starts. */
const char *term_print_line(tex_buffer *out, const char *text, uint32_t columns);

#endif

/* The text of the shading settings that are no plain numbers, colours or keywords. */
#ifndef TEX_RENDER_VALUES_H
#define TEX_RENDER_VALUES_H

#include <tex/params.h>

tex_status tex_parse_tile(void *field, const char *text, tex_error *error);
void tex_format_tile(const void *field, char text[TEX_TEXT_SIZE]);
tex_status tex_parse_hard_edge(void *field, const char *text, tex_error *error);
void tex_format_hard_edge(const void *field, char text[TEX_TEXT_SIZE]);
tex_status tex_parse_outline(void *field, const char *text, tex_error *error);
void tex_format_outline(const void *field, char text[TEX_TEXT_SIZE]);

#endif

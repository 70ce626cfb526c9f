/* More of a file's name than tex_name_read tells. */
#ifndef TEX_KINDS_NAMES_H
#define TEX_KINDS_NAMES_H

#include <tex/kinds.h>

/* "rusty_metal_rough" may be the roughness of "rusty_metal", a packed map of "rusty", or a picture
 * of rough metal; only its neighbours can tell. */
enum { TEX_MOST_READINGS = 6 };

/* Fills in the readings, the most likely first, and returns how many. The last is the silent one.
 */
size_t tex_name_readings(tex_name_reading readings[TEX_MOST_READINGS], const char *path);

/* The first word as the kind, as in "GlossWood" or "ColorMetal". Only neighbours can bear it out.
 */
bool tex_name_read_prefix(tex_name_reading *reading, const char *path);

/* Drops the words that only tell downloads of one set apart, such as "2K" and "JPG", and all
 * separators, and folds the case of the rest. The result is for comparing, not for showing. */
void tex_name_essence(char *essence, size_t size, const char *text);

#endif

/* Naming images from a rules file or a baseline, whichever folder check runs in. */
#ifndef TEX_CHECK_PATTERNS_H
#define TEX_CHECK_PATTERNS_H

#include "core/path.h"

/* The way to `path` from the folder of the file `owner`, with '/' between names. */
tex_status tex_path_seen_from(char relative[TEX_TEXT_SIZE], const char *owner, const char *path,
                              tex_error *error);

/* Whether such a path, or a folder that it lies in, fits `pattern`. There '*' and '?' stay within a
 * name, and a name that is "**" is any number of names other than "..". Ignores letter case. */
bool tex_pattern_matches(const char *pattern, const char *relative);

#endif

/* The built-in matcaps, which are generated. */
#ifndef TEX_RENDER_MATCAPS_H
#define TEX_RENDER_MATCAPS_H

#include <tex/stream.h>

enum { TEX_MATCAP_COUNT = 3 };
extern const char *const tex_matcap_names[TEX_MATCAP_COUNT + 1];

/* Whether `source` is one of those, and no file has it for a name. */
bool tex_find_matcap(const char *source, uint32_t *index);
tex_status tex_stream_matcap(tex_stream **stream, uint32_t index, const tex_context *context,
                             tex_error *error);

#endif

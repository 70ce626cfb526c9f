/* Every file that the materials of one build read, so that none of them writes over another's. */
#ifndef TEX_MATERIAL_SOURCES_H
#define TEX_MATERIAL_SOURCES_H

#include "core/text.h"

/* Start from {0}. */
typedef struct tex_sources {
    tex_buffer files;
} tex_sources;

/* Release them with tex_sources_free, even after a failure. */
tex_status tex_sources_gather(tex_sources *sources, const char *const *materials, size_t count,
                              tex_error *error);
/* By whatever path or link. */
bool tex_sources_include(const tex_sources *sources, const char *path);
void tex_sources_free(tex_sources *sources);

#endif

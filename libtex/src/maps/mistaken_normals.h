/* Noticing a normal map that was given as a height map, from a few pixels as they stream past. */
#ifndef TEX_MAPS_MISTAKEN_NORMALS_H
#define TEX_MAPS_MISTAKEN_NORMALS_H

#include "core/stream.h"

typedef struct tex_normal_probe tex_normal_probe;

/* Adds a stage that fills `*probe`, which the stream owns. Grey needs none, and gives NULL. */
tex_status tex_stream_probe_normals(tex_normal_probe **probe, tex_stream *stream, tex_error *error);

/* Once the stream has run: warns, ending with `advice`, if the pixels were normals. */
void tex_warn_of_normals(tex_normal_probe *probe, const tex_stream *stream, const char *advice);

#endif

/* Small steps that a material's maps take and that no command offers. */
#ifndef TEX_MATERIAL_STEPS_H
#define TEX_MATERIAL_STEPS_H

#include "maps/extract.h"
#include "maps/operation.h"

#include <tex/convert.h>

/* Shrinks the stream, as suits its meaning, if a side is longer than `longest`. 0 is no cap. */
tex_status tex_stream_cap(tex_stream *stream, tex_size size, tex_error *error);
/* The same by the nearest texel, for values that are indices. */
tex_status tex_stream_cap_nearest(tex_stream *stream, tex_size size, tex_error *error);

/* Multiplies the first input's alpha by the second's grey, at the larger of their sizes. */
extern const tex_operation tex_coverage_operation;
/* A built-in matcap, whose one key is "name". */
extern const tex_operation tex_matcap_operation;

/* Gives bias + factor * value: of the first channel, or of a colour in linear light, without alpha.
 */
tex_status tex_stream_scale(tex_stream *stream, const float factor[3], float bias,
                            tex_error *error);

#endif

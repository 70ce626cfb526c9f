/* Small steps that a material's maps take and that no command offers. */
#ifndef TEX_MATERIAL_STEPS_H
#define TEX_MATERIAL_STEPS_H

#include <tex/channels.h>
#include <tex/operation.h>

/* Starts a stream of one small grey image. The caller closes it, even after a failure. */
tex_status tex_stream_constant(tex_stream **stream, double value, const tex_context *context,
                               tex_error *error);

tex_status tex_stream_take_grey(tex_stream *stream, tex_channel channel, bool invert,
                                tex_error *error);

/* Shrinks the stream, as suits its meaning, if a side is longer than `longest`. 0 is no cap. */
tex_status tex_stream_cap(tex_stream *stream, uint32_t longest, tex_error *error);
/* The same by the nearest texel, for values that are indices. */
tex_status tex_stream_cap_nearest(tex_stream *stream, uint32_t longest, tex_error *error);

/* Multiplies the first input's alpha by the second's grey, at the larger of their sizes. */
extern const tex_operation tex_coverage_operation;

#endif

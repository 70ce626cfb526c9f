/* The steps of tex_stream_settle that need only an image's pixels and name, and so can serve the
 * writers and the renderer too. Each leaves alone what is known already. */
#ifndef TEX_IO_EVIDENCE_H
#define TEX_IO_EVIDENCE_H

#include "core/stream.h"

/* From the pixels, then from the name, and otherwise up. A file is not held whole for it. */
tex_status tex_settle_green(tex_stream *stream, tex_error *error);
/* Tells the ag layout from rgb, by the first rows. */
tex_status tex_settle_x_in_alpha(tex_stream *stream, tex_error *error);
/* Takes alpha as data if the file's name says so, and reads no pixels. */
void tex_settle_alpha_by_name(tex_stream *stream);
/* Finds coverage, and gives it a cutout. An image with alpha is held whole. */
tex_status tex_settle_alpha(tex_stream *stream, tex_error *error);

/* Before texels are mixed with their neighbours: takes the setting `cutout` or settles alpha, and
 * if it is coverage gives hidden texels the nearest visible colour. */
tex_status tex_stream_pad_coverage(tex_stream *stream, float cutout, tex_edge edge,
                                   tex_error *error);

/* The same for a stream of any role: only colour is padded, and not light from a float file. */
tex_status tex_stream_pad_if_color(tex_stream *stream, tex_edge edge, tex_error *error);

/* The flags by which a command is told of its input. */
typedef struct tex_input_flags {
    const char *role, *layout, *green, *cutout;
} tex_input_flags;

/* One note for each part of the stream's meaning that has been decided since it was `before`, with
 * the flag that overrules it. A part whose flag is NULL is passed over. */
void tex_tell_decisions(const tex_stream *stream, tex_meaning before, tex_input_flags flags);

#endif

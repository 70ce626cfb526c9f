/* --crop, --rotate and --corners, which `convert` and `tile` share. */
#ifndef TEX_MAPS_FRAMING_H
#define TEX_MAPS_FRAMING_H

#include "core/stream.h"
#include "params/table.h"

#include <tex/convert.h>

tex_status tex_parse_crop(void *field, const char *text, tex_error *error);
void tex_format_crop(const void *field, char text[TEX_TEXT_SIZE]);
tex_status tex_parse_corners(void *field, const char *text, tex_error *error);
void tex_format_corners(const void *field, char text[TEX_TEXT_SIZE]);

/* The rows for a `tex_framing framing`. */
// clang-format off
#define TEX_FRAMING_PARAMS(type)                                                                   \
    {TEX_FIELD(type, "corners", framing.corners, TEX_PARAM_CUSTOM),                                \
     .placeholder = "X,Y,X,Y,X,Y,X,Y", .parse = tex_parse_corners, .format = tex_format_corners,   \
     .help = "Keep a rectangle that was seen at an angle: its corners, clockwise from top left"},  \
    {TEX_FIELD(type, "crop", framing.crop, TEX_PARAM_CUSTOM), .placeholder = "WxH+X+Y",            \
     .parse = tex_parse_crop, .format = tex_format_crop,                                           \
     .help = "Keep this many pixels, from this far across and down"},                              \
    {TEX_FIELD(type, "rotate", framing.rotate, TEX_PARAM_NUMBER), .placeholder = "DEGREES",        \
     .min = -360, .max = 360, .help = "Turn clockwise, and crop away the corners that are empty"}
// clang-format on

/* Whether anything is turned, so that the picture's role matters. */
bool tex_framing_turns(const tex_framing *framing);

/* The framing is in the pixels of a picture of size `of`, and is scaled to the stream's. Normals
 * turn with the picture, so this may settle the stream's meaning. */
tex_status tex_stream_frame(tex_stream *stream, const tex_framing *framing, tex_shape of,
                            tex_error *error);

#endif

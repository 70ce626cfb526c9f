/* Reading whatever picture an operation is given as heights. */
#ifndef TEX_MAPS_RELIEF_H
#define TEX_MAPS_RELIEF_H

#include "core/stream.h"

#include <tex/height.h>

/* The row for a `tex_relief_source source`. */
#define TEX_RELIEF_PARAM(params_type)                                                              \
    {                                                                                              \
        TEX_FIELD(params_type, "source", source, TEX_PARAM_KEYWORD),                               \
            .initial = "auto", .keywords = (const char *const[]){"auto", "luma", NULL},            \
            .help = "How a colour image is read; auto sinks the joints of a wall, whether light "  \
                    "or dark"                                                                      \
    }

/* The role of an image that was given as heights: data, unless it has colour. That is held whole.
 */
tex_status tex_role_of_heights(tex_role *role, tex_stream *stream, tex_error *error);

/* Turns a colour picture into `height`'s relief if it has joints, and else leaves it alone. */
tex_status tex_stream_sink_joints(tex_stream *stream, tex_edge edge, tex_error *error);

#endif

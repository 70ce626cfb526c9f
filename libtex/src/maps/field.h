/* Shorthand for the parameter tables of this folder. */
#ifndef TEX_MAPS_FIELD_H
#define TEX_MAPS_FIELD_H

#include "params/table.h"

/* Rows for a `tex_length blur` and a `tex_edge edge`. */
#define TEX_BLUR_PARAM(params_type)                                                                \
    {                                                                                              \
        TEX_FIELD(params_type, "blur", blur, TEX_PARAM_LENGTH),                                    \
            .initial = "0", .max = TEX_MAX_SIDE, .help = "Blur by a Gaussian of this sigma"        \
    }

#define TEX_EDGE_PARAM(params_type)                                                                \
    {                                                                                              \
        TEX_FIELD(params_type, "edge", edge, TEX_PARAM_KEYWORD),                                   \
            .initial = "wrap", .keywords = tex_edge_keywords,                                      \
            .help = "What filters find past the border: wrap for a texture that tiles"             \
    }

#endif

/* What the operations on normal maps share. */
#ifndef TEX_MAPS_NORMAL_STREAM_H
#define TEX_MAPS_NORMAL_STREAM_H

#include "maps/field.h"
#include "maps/operation.h"
#include "pixel/layout.h"

/* Table rows for the `layout` and `green` that are written, and the `from` and `from_green` read.
 */
#define TEX_OUTPUT_FORM_PARAMS(params_type, usual_green, otherwise)                                \
    {TEX_FIELD(params_type, "layout", layout, TEX_PARAM_KEYWORD), .initial = "rgb",                \
     .keywords = tex_layout_keywords, .help = "Where the output keeps its components"},            \
    {                                                                                              \
        TEX_FIELD(params_type, "green", green, TEX_PARAM_KEYWORD),                                 \
            .initial = (usual_green), .keywords = tex_green_keywords,                              \
            .help =                                                                                \
                "Where the output's green points: up for OpenGL, Unity, Godot and glTF, down for " \
                "DirectX and Unreal" otherwise                                                     \
    }

#define TEX_INPUT_FORM_PARAMS(params_type)                                                         \
    {TEX_FIELD(params_type, "from", from, TEX_PARAM_KEYWORD), .keywords = tex_layout_keywords,     \
     .help = "The input's layout; rgb unless its file or its alpha shows another"},                \
    {                                                                                              \
        TEX_FIELD(params_type, "from-green", from_green, TEX_PARAM_KEYWORD),                       \
            .initial = "auto", .keywords = tex_green_or_auto_keywords,                             \
            .help = "Where the input's green points; auto finds out from its pixels or name"       \
    }

/* Checks that the stream can be a normal map, and marks it so. An unknown green is found only if
 * the result `depends_on_green`; else it stays unknown, and is read as up. A note says so if it
 * is down, or is only assumed and the `result`'s is down. */
tex_status tex_stream_take_normals(tex_normal_form *form, tex_stream *stream, tex_meaning stated,
                                   bool depends_on_green, tex_green result, tex_error *error);

/* Makes a known green point the other way, and keeps every other value. */
tex_status tex_stream_turn_green(tex_stream *stream, tex_error *error);

/* The form in which an operation on the stream writes. */
tex_normal_form tex_written_form(const tex_stream *stream, tex_layout layout, tex_green green,
                                 tex_sample sample);

/* The same with room for the alpha of the normals that were read, if they have one. */
tex_normal_form tex_with_alpha_of(tex_normal_form written, tex_normal_form read);

/* Adds a stage that gives normals of that form, at the stream's size. */
tex_status tex_stream_add_normals(tex_stream *stream, tex_stage stage, tex_normal_form form,
                                  tex_error *error);

#endif

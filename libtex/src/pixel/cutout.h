/* Textures whose alpha is coverage, as for leaves and sprites. A texel shows where its alpha is at
 * least the cutout. Every image here has alpha unless it says otherwise. */
#ifndef TEX_PIXEL_CUTOUT_H
#define TEX_PIXEL_CUTOUT_H

#include "core/stream.h"

#define TEX_USUAL_CUTOUT 0.5F /* the default of glTF, Unity and Godot */

/* The row for a `float cutout` field. */
#define TEX_CUTOUT_PARAM(params_type)                                                              \
    {                                                                                              \
        TEX_FIELD(params_type, "cutout", cutout, TEX_PARAM_CUSTOM),                                \
            .placeholder = "T|off", .initial = "auto", .parse = tex_parse_cutout,                  \
            .format = tex_format_cutout,                                                           \
            .help = "Alpha is coverage, tested at T, and hidden texels play no part; off takes "   \
                    "it as data"                                                                   \
    }

tex_status tex_parse_cutout(void *field, const char *text, tex_error *error);
void tex_format_cutout(const void *field, char text[TEX_TEXT_SIZE]);
/* Gives the stream what that setting says, and warns if it has no alpha for it. */
tex_status tex_stream_state_cutout(tex_stream *stream, float cutout, tex_error *error);

typedef enum tex_alpha_look {
    TEX_LOOKS_GRADED, /* or all but opaque */
    TEX_LOOKS_BINARY, /* nearly all 0 or 1, as in a padded sprite, or a mask of metal */
    TEX_LOOKS_CUT_OUT /* the same over one flat colour, as in a sprite saved as it was drawn */
} tex_alpha_look;

tex_alpha_look tex_look_at_alpha(const tex_image *image);

/* Whether the meaning has a cutout, and an image of this shape the alpha for it. */
static inline bool tex_cuts_out(tex_meaning meaning, tex_shape shape) {
    const bool alpha_is_x = meaning.role == TEX_ROLE_NORMAL && meaning.layout == TEX_LAYOUT_AG;
    return meaning.cutout > 0 && tex_has_alpha(shape) && !alpha_is_x;
}

/* Graded alpha is only guessed to be data: in a decal it still says what shows. */
static inline bool tex_alpha_is_known_data(tex_meaning meaning) {
    return meaning.alpha == TEX_ALPHA_DATA && meaning.evidence.alpha != TEX_EVIDENCE_GUESS;
}

/* The least stored alpha that shows. */
float tex_least_shown(float cutout, tex_sample sample);

/* The share of the texels that show. */
double tex_coverage(const tex_image *image, float cutout);
/* Bends alpha, keeping its order and its ends, until about that share shows. */
tex_status tex_restore_coverage(tex_image *image, float cutout, double coverage, tex_error *error);

/* Gives each hidden texel the colour of the nearest that shows, or black if none does. */
tex_status tex_spread_color(tex_image *image, float cutout, tex_edge edge,
                            const tex_context *context, tex_error *error);
/* The same for a stream of any shape, by its meaning. It does nothing without a cutout. */
tex_status tex_stream_spread_color(tex_stream *stream, tex_edge edge, tex_error *error);

/* For a picture of any shape that is about to be averaged with no cutout: warns if it looks as if
 * it needs one. `smaller`, unless NULL, is what averaging made of it. */
void tex_warn_of_cutout(const tex_stream *stream, const tex_image *image, const tex_image *smaller);

#endif

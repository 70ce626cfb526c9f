/* What follows from an image's role and encoding. */
#ifndef TEX_PIXEL_MEANING_H
#define TEX_PIXEL_MEANING_H

#include "core/stream.h"

/* Whether the values are light, stored under the sRGB curve. */
static inline bool tex_is_srgb(tex_meaning meaning) {
    return (meaning.role == TEX_ROLE_COLOR || meaning.role == TEX_ROLE_RAMP) &&
           meaning.encoding != TEX_ENCODING_LINEAR;
}

/* Whether it is a normal map whose green was stated or found, and not only assumed. */
static inline bool tex_knows_green(tex_meaning meaning) {
    return meaning.role == TEX_ROLE_NORMAL && meaning.green != TEX_GREEN_AUTO &&
           meaning.evidence.green != TEX_EVIDENCE_GUESS;
}

/* Colour from a float file is linear light. This adds the stage that puts it under the sRGB curve,
 * and leaves any other stream alone. */
tex_status tex_stream_encode_light(tex_stream *stream, tex_error *error);

/* For floats that are about to be clipped to 0..1: adds a stage that warns if any will be. */
tex_status tex_stream_watch_range(tex_stream *stream, tex_error *error);

/* Heights in a float file may have any unit. If they leave 0..1, this scales them to span it, says
 * so and sets `*fitted`, which may be NULL. */
tex_status tex_stream_fit_heights(tex_stream *stream, bool *fitted, tex_error *error);

/* Adds the stages that store floats as integers: colour is encoded, and clipping gets a warning.
 * Integers only change their depth. */
tex_status tex_stream_to_integers(tex_stream *stream, tex_sample sample, tex_error *error);

#endif

/* Between a ramp and the image that a shader reads. */
#ifndef TEX_RAMP_IMAGES_H
#define TEX_RAMP_IMAGES_H

#include <tex/ramp.h>

/* The texture that a shader would be given for `source`: an image as it is stored, and any other
 * source baked. `*ramp` gets the ramp behind it, or NULL for an image that carries none.
 * `*encoding` is that ramp's, or else what a DDS or KTX2 file states, or else sRGB. */
tex_status tex_ramp_load_texture(tex_image *image, tex_encoding *encoding, tex_ramp **ramp,
                                 const char *source, const tex_context *context, tex_error *error);

/* The preset that an opened image carries, or NULL if it has none or baking it no longer gives
 * these pixels. Takes a snapshot of the stream if there is a preset to compare. */
tex_status tex_ramp_carried(tex_ramp **ramp, tex_stream *stream, tex_error *error);

#endif

/* An image that a scene draws with, and its forms for the sampler. */
#ifndef TEX_RENDER_LOADED_H
#define TEX_RENDER_LOADED_H

#include "render/surface.h"
#include "render/texture.h"

/* Here and in the scene, `used` is the serial of the last frame that asked for a thing. */
typedef struct tex_packed {
    tex_texture texture;
    uint64_t used;
    struct tex_packed *next;
} tex_packed;

/* Start from {0}. Without `images`, it is read again for each new form. */
typedef struct tex_loaded {
    char *name;                     /* as the params gave it; NULL for any other */
    const tex_mesh_image *embedded; /* for a mesh's own */
    bool given;                     /* as a scene's own */
    bool takes_ramps;
    bool is_color;             /* so its file's profile applies */
    bool lacks_alpha;          /* known once it has been read */
    uint8_t looked_at, binary; /* a bit for each tex_channel; see tex_loaded_is_binary */
    tex_mips images; /* the top level, and any others that its file stores; all are owned */
    tex_encoding encoding;
    tex_ramp *ramp; /* the preset behind a ramp, or NULL */
    tex_packed *forms;
    uint64_t used;
    struct tex_loaded *next; /* among a scene's named ones */
} tex_loaded;

/* Each holds the image: the one that `name` gives, or what a stream does. */
tex_status tex_loaded_hold_named(tex_loaded *source, const tex_context *context, tex_error *error);
tex_status tex_loaded_hold(tex_loaded *source, tex_stream *stream, tex_error *error);
/* Leaves `next`. */
void tex_loaded_free(tex_loaded *source);

/* The texture of that form, which is ready after the next packing. NULL when memory runs out. */
tex_texture *tex_loaded_want(tex_loaded *source, tex_texture_form form, uint64_t frame);
/* Makes every form that `frame` wants and the source lacks, in one pass over `stream`, or if that
 * is NULL over the image. `what` names it in messages if it has no name. */
tex_status tex_loaded_pack(tex_loaded *source, tex_stream *stream, uint64_t frame, const char *what,
                           const tex_context *context, tex_error *error);

/* Whether a channel is mostly 0 or 1. It holds the image for that. */
tex_status tex_loaded_is_binary(tex_loaded *source, tex_channel channel, const tex_context *context,
                                bool *binary, tex_error *error);

const char *tex_loaded_name(const tex_loaded *source, const char *otherwise);

/* Sets `ramp_rows`, `ramp_has_row` and `ramp_v`, for the text of tex_preview_params.ramp_row. */
tex_status tex_loaded_find_row(const tex_loaded *source, const char *row, tex_surface *surface,
                               tex_error *error);

/* Whether an opacity is one to cut out, and not to blend. */
bool tex_is_mostly_binary(const tex_image *image, tex_channel channel);

#endif

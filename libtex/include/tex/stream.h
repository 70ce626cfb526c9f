/* An image on its way from a source to a sink, a strip of rows at a time.
 *
 * Start one from a file (tex/file.h) or from memory, add operations such as tex_stream_mask, then
 * run it once, with tex_stream_collect or tex_stream_save. Memory follows the image's width unless
 * a step needs the whole picture. After a run or a failure, only the getters and
 * tex_stream_close are of use. */
#ifndef TEX_STREAM_H
#define TEX_STREAM_H

#include <tex/context.h>
#include <tex/image.h>

typedef struct tex_stream tex_stream;

/* Borrows `image` until the stream is closed, and copies `context`. */
TEX_API tex_status tex_stream_from_image(tex_stream **stream, const tex_image *image,
                                         const tex_context *context, tex_error *error);

/* These describe what the stream gives after the operations added so far. */
TEX_API tex_shape tex_stream_shape(const tex_stream *stream);
TEX_API tex_meaning tex_stream_meaning(const tex_stream *stream);
TEX_API void tex_stream_set_meaning(tex_stream *stream, tex_meaning meaning);

typedef enum tex_aspect {
    TEX_ASPECT_ROLE = 1,
    TEX_ASPECT_LAYOUT = 2, /* this and green only of a normal map */
    TEX_ASPECT_GREEN = 4,
    TEX_ASPECT_ALPHA = 8
} tex_aspect;

/* Gives the stream what is not zero in `stated`. Then finds those of `aspects` that are still
 * unknown, from the file, its import settings, its pixels and its name, and records the evidence.
 * Colour is brought to sRGB by its file's profile. It may read the stream into memory, which can
 * still be used. */
TEX_API tex_status tex_stream_settle(tex_stream *stream, tex_meaning stated, unsigned aspects,
                                     tex_error *error);

/* Runs the steps so far into memory and carries on from there. The image belongs to the stream,
 * and lasts until it is closed. */
TEX_API tex_status tex_stream_snapshot(tex_stream *stream, const tex_image **image,
                                       tex_error *error);

/* Runs the stream into a new image. */
TEX_API tex_status tex_stream_collect(tex_stream *stream, tex_image *image, tex_error *error);

/* Accepts NULL. */
TEX_API void tex_stream_close(tex_stream *stream);

#endif

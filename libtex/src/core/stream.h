/* The inside of a stream: a list of stages that every strip of rows passes through.
 *
 * Each thread carries one strip through all the stages, so the rows stay in its cache. An ordered
 * stage (inflating, writing a file) takes strips one at a time from the top; the others overlap. */
#ifndef TEX_CORE_STREAM_H
#define TEX_CORE_STREAM_H

#include "core/image.h"

#include <tex/file.h>

/* `output` and `scratch` may be overrun by this much, for the tails of vector loops. `input` may
 * not: it can be a caller's image. */
#define TEX_STRIP_SLACK 64

enum { TEX_MOST_JOINED = 8 };

typedef struct tex_strip {
    uint32_t first_row;
    uint32_t rows;
    const void *input; /* the previous stage's result */
    size_t input_size;
    void *output;
    void *scratch; /* this thread's own for this stage; zeroed at first, then left as it was */
    /* What the next stage gets. These start as `output` and the size of `rows` rows; a stage may
     * shorten the result, or point it at `input` or at memory that outlives the run. */
    const void *result;
    size_t result_size;
    const void *joined[TEX_MOST_JOINED]; /* the same rows of each stream that has been joined */
} tex_strip;

typedef struct tex_stage {
    tex_status (*run)(void *state, tex_strip *strip, tex_error *error);
    void *state;     /* shared by all threads, so read-only unless `ordered` */
    tex_shape shape; /* of the rows that the stage gives */
    bool ordered;
    size_t output_bytes; /* room for a strip's output; 0 is that of its rows in `shape` */
    size_t scratch_bytes;
} tex_stage;

struct tex_stream {
    tex_context context;
    const char *name; /* for messages */
    tex_shape shape;
    tex_meaning meaning;
    tex_file_info file;
    /* The ramp preset that a PNG carries, or NULL. Adding a stage leaves it; an operation that
     * changes values clears it. */
    const char *preset;
    struct tex_profile *profile; /* the file's, while it waits to be applied; see io/profile.h */
    const tex_image *image;      /* the pixels, while they are all in memory with no step pending */
    const float *constant;       /* likewise, the exact RGBA of a colour or a number */
    tex_stage *stages;
    size_t stage_count;
    size_t joined_count;
    /* The first rows, which tex_stream_peek has taken through the first `top_stages` already. */
    const tex_image *top;
    size_t top_stages;
    bool can_reopen; /* `name` is a file that would give these same rows again */
    const struct tex_roughening *roughening; /* for its mip levels, or NULL */
    bool spent;
    struct tex_allocation *allocations;
};

/* Rows in every strip but the last: a multiple of 4 that depends on the width alone. */
uint32_t tex_strip_rows(uint32_t width);

/* A stream with no stages yet. Its first stage, or tex_stream_restart, gives it a shape. */
tex_status tex_stream_create(tex_stream **stream, const char *name, const tex_context *context,
                             tex_error *error);

/* Zeroed memory that lasts until the stream is closed, for a stage's state. `release`, unless NULL,
 * is called on it first, newest allocation first. Returns NULL when memory runs out. */
void *tex_stream_allocate(tex_stream *stream, size_t size, void (*release)(void *memory));
/* Takes over a copy of `value` in the same way. When memory runs out, it releases `value` at once.
 */
tex_status tex_stream_keep(tex_stream *stream, void *value, size_t size,
                           void (*release)(void *value), tex_error *error);
/* Has `other` closed with the stream, or at once if this fails. */
tex_status tex_stream_adopt(tex_stream *stream, tex_stream *other, tex_error *error);
/* A copy of `text`, or NULL, with the same life. */
const char *tex_stream_keep_text(tex_stream *stream, const char *text);
/* An empty image with the same life, or NULL. Whatever is put into it is freed with the stream. */
tex_image *tex_stream_keep_image(tex_stream *stream);

/* Lays what is not zero in `stated` over the stream's meaning. */
void tex_stream_state(tex_stream *stream, tex_meaning stated);
/* Records that all that is known so far is the file's own word. */
void tex_stream_credit_file(tex_stream *stream);
/* Says that the stream now gives other values than its source had, and what they are. */
void tex_stream_becomes(tex_stream *stream, tex_role role);

/* Appends a stage. Only the first may differ from the stream in width or height. */
tex_status tex_stream_add(tex_stream *stream, tex_stage stage, tex_error *error);

/* Runs `other`, which has the stream's size and must outlive its run, strip by strip beside it.
 * Later stages find its rows in tex_strip.joined, in the order of these calls. */
tex_status tex_stream_join(tex_stream *stream, tex_stream *other, tex_error *error);

/* Drops the pending stages, so that the next one added is a source. With an `image`, which must
 * outlive the stream, that image is the source. */
tex_status tex_stream_restart(tex_stream *stream, const tex_image *image, tex_error *error);

/* Adds a stage that converts samples, unless they are of that type already. */
tex_status tex_stream_to_sample(tex_stream *stream, tex_sample sample, tex_error *error);

/* Gives the first rows, of at least `pixels` pixels or else all, and leaves the stream to go on as
 * if nothing had been read. The image lasts until the stream is closed. */
tex_status tex_stream_peek(tex_stream *stream, size_t pixels, const tex_image **top,
                           tex_error *error);

/* Passes the first `count` strips through the stages. */
tex_status tex_run_strips(const tex_stream *stream, size_t count, tex_error *error);
/* Passes every strip through the stages, which uses them up. */
tex_status tex_stream_run(tex_stream *stream, tex_error *error);

/* The end of a call that starts a stream: a failure closes it and leaves NULL. Returns `status`. */
tex_status tex_stream_unless_failed(tex_stream **stream, tex_status status);

/* The body of an in-memory call: `step` works on `stream`, which starts from `input`. */
#define TEX_RETURN_IN_MEMORY(result, input, step, error)                                           \
    tex_stream *stream = NULL;                                                                     \
    const tex_status opened_ = tex_stream_from_image(&stream, input, NULL, error);                 \
    return tex_stream_finish(stream, opened_ == TEX_OK ? (step) : opened_, result, error)

/* The end of an in-memory call: collects unless `status` is a failure, then closes the stream. */
tex_status tex_stream_finish(tex_stream *stream, tex_status status, tex_image *image,
                             tex_error *error);

#endif

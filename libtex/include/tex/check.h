/* Finding what is wrong with a texture, mending normal maps, and comparing images. */
#ifndef TEX_CHECK_H
#define TEX_CHECK_H

#include <tex/engine.h>
#include <tex/params.h>
#include <tex/stream.h>

/* Guesses what an image is for, from its file's name, what the file says of itself, and its pixels.
 * A role already in `meaning` is kept, so start from TEX_ROLE_AUTO to have it guessed. A normal
 * map also gets its layout and a ramp its encoding; `green` is left alone. The stream is read into
 * memory, and can still be used. */
TEX_API tex_status tex_guess_role(tex_stream *stream, tex_meaning *meaning, tex_error *error);

/* What the image is meant to be. Whatever is not stated is found out, and is then no fault. */
typedef struct tex_check_params {
    tex_role role;
    tex_layout layout; /* counts only with `layout_stated` */
    bool layout_stated;
    tex_green green;
    bool seams; /* for tex_stream_mend: also cross-fade borders that do not meet */
    bool lean;  /* and rotate a map upright whose lean may be meant */
} tex_check_params;

TEX_API tex_check_params tex_check_defaults(void);
TEX_API const tex_param_table *tex_check_table(void);

typedef struct tex_finding {
    const char *code; /* stable, such as "normal-gamma"; docs/checking.md lists them */
    tex_severity severity;
    const char *message; /* what is wrong, and its usual cause */
    bool mendable;       /* by tex_stream_mend, with the same params */
    tex_engine engine;   /* whose import settings are at fault; TEX_ENGINE_NONE for the pixels */
    const char *command; /* mends it, quoted for a POSIX shell; NULL where no command can */
} tex_finding;

/* Owns its findings and their text. */
typedef struct tex_findings {
    tex_meaning meaning; /* as found; `green` is TEX_GREEN_AUTO where the pixels do not tell */
    tex_finding *items;
    size_t count;
} tex_findings;

/* Checks the stream's pixels and, for a stream opened from a path, any Unity or Godot import
 * settings beside that file. The stream is read into memory, and can still be used. */
TEX_API tex_status tex_stream_check(tex_stream *stream, const tex_check_params *params,
                                    tex_findings *findings, tex_error *error);

/* Releases the findings and empties the struct. */
TEX_API void tex_findings_free(tex_findings *findings);

/* Adds the step that mends what tex_stream_check finds in a normal map. The result has the stated
 * layout, or else the input's, and the stated green, or else up. Fails for any other image. */
TEX_API tex_status tex_stream_mend(tex_stream *stream, const tex_check_params *params,
                                   tex_error *error);

/* Mends, in place, one engine's import settings beside the file that the stream was opened from.
 * `found` is the meaning that tex_stream_check gave. */
TEX_API tex_status tex_mend_import_settings(const tex_stream *stream, tex_engine engine,
                                            tex_meaning found, tex_error *error);

typedef struct tex_diff_params {
    tex_role role;     /* normal maps are compared as directions, and all else as stored */
    tex_layout layout; /* of both; without `layout_stated`, that of each is found */
    bool layout_stated;
    tex_green green; /* of both */
    double max;      /* the largest difference that is allowed */
} tex_diff_params;

TEX_API tex_diff_params tex_diff_defaults(void);
TEX_API const tex_param_table *tex_diff_table(void);

/* In degrees for normal maps, and otherwise in 8-bit steps of a channel. */
typedef struct tex_difference {
    double largest;
    double rms;
    uint32_t x, y;    /* of the first pixel with the largest difference, from the top left */
    size_t differing; /* pixels */
    bool exceeds;     /* `largest` is above the params' `max` */
} tex_difference;

/* Compares two images of one size; grey stands for R, G and B, and a missing alpha is 1. `stream`
 * then gives a heat map, from black for no difference to white for the largest, and borrows `other`
 * until that has run. */
TEX_API tex_status tex_stream_diff(tex_stream *stream, tex_stream *other,
                                   const tex_diff_params *params, tex_difference *difference,
                                   tex_error *error);

#endif

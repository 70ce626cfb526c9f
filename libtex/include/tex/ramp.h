/* Lighting ramps: colour stops along t, from 0 (facing away from the light) to 1 (facing it). */
#ifndef TEX_RAMP_H
#define TEX_RAMP_H

#include <tex/color.h>
#include <tex/params.h>
#include <tex/stream.h>

#define TEX_MAX_STOPS 4096     /* in a ramp, or in one row of an atlas */
#define TEX_MAX_RAMP_COLORS 64 /* that can be taken from a picture */

/* Which way round the hue circle a mix goes. */
typedef enum tex_hue {
    TEX_HUE_SHORTER,
    TEX_HUE_LONGER,
    TEX_HUE_INCREASING,
    TEX_HUE_DECREASING
} tex_hue;

typedef enum tex_ease {
    TEX_EASE_DEFAULT, /* in a stop, the ramp's; in a ramp, linear */
    TEX_EASE_LINEAR,
    TEX_EASE_CONSTANT, /* holds the left colour */
    TEX_EASE_SMOOTH,   /* smoothstep */
    TEX_EASE_CUBIC     /* a monotone spline through the neighbouring stops */
} tex_ease;

/* How colour is mixed. Images always store straight alpha. */
typedef enum tex_alpha_mixing { TEX_MIX_PREMULTIPLIED, TEX_MIX_STRAIGHT } tex_alpha_mixing;

/* What becomes of a colour outside sRGB. Mapping is that of CSS Color 4. */
typedef enum tex_gamut { TEX_GAMUT_MAP, TEX_GAMUT_CLIP } tex_gamut;

/* Texel i holds t = (i + 0.5) / width, or t = i / (width - 1). */
typedef enum tex_sampling { TEX_SAMPLING_CENTERS, TEX_SAMPLING_EDGES } tex_sampling;

/* The settings that a row of an atlas may have its own of. */
typedef struct tex_mixing {
    tex_space space;
    tex_hue hue;
    tex_ease ease;
    double softness; /* the width in t, 0..1, of the smoothstep that replaces each hard edge */
    tex_alpha_mixing alpha;
    tex_gamut gamut;
    bool reverse; /* evaluate at 1 - t */
} tex_mixing;

typedef struct tex_ramp_params {
    uint32_t width;
    uint32_t height; /* of each row */
    tex_mixing mixing;
    tex_sampling sampling;
    tex_encoding encoding;
    tex_bits bits;
} tex_ramp_params;

TEX_API tex_ramp_params tex_ramp_defaults(void);
TEX_API const tex_param_table *tex_ramp_table(void);

/* `ease` and `midpoint` shape the segment that the stop starts. */
typedef struct tex_stop {
    double position; /* t; it may lie outside 0..1 */
    tex_color color;
    tex_ease ease;
    double midpoint; /* the share of the way, 0..1, at which the mix is half done */
} tex_stop;

/* A stop with the default ease and midpoint. */
TEX_API tex_stop tex_stop_at(double position, tex_color color);

/* One ramp, or an atlas: several, stacked from the top. A call that fails gives NULL. Any number of
 * threads may read one at once. */
typedef struct tex_ramp tex_ramp;

/* Copies the stops, which need not be sorted. NULL `params` are the defaults. */
TEX_API tex_status tex_ramp_create(tex_ramp **ramp, const tex_stop *stops, size_t count,
                                   const tex_ramp_params *params, tex_error *error);
/* Accepts NULL. */
TEX_API void tex_ramp_free(tex_ramp *ramp);

/* How to read the values of a ramp image. */

typedef struct tex_ramp_load_params {
    /* A gradient of a collection, a row of an atlas, or a pixel row of an image that carries no
     * preset: its name, or its index from 0. Empty takes the whole atlas, else the first. */
    char pick[TEX_TEXT_SIZE];
    double tolerance;           /* how far fitted stops may stray, in 8-bit steps */
    tex_encoding from_encoding; /* of an image that has to be fitted */
    bool all; /* every gradient of a collection, or band of an image, as the rows of an atlas */
    uint32_t from_colors; /* unless 0, that many of a picture's colours, from dark to light */
} tex_ramp_load_params;

TEX_API tex_ramp_load_params tex_ramp_load_defaults(void);
TEX_API const tex_param_table *tex_ramp_load_table(void);

/* `source` is a file ("-" is standard input) or, if none has that name, a built-in's name or a CSS
 * gradient. A file is known by content: a preset, another program's gradients, or an image.
 * `context` hears of whatever had to be fitted. NULL `params` are the defaults. */
TEX_API tex_status tex_ramp_load(tex_ramp **ramp, const char *source,
                                 const tex_ramp_load_params *params, const tex_context *context,
                                 tex_error *error);
/* The same for a file's bytes, which messages call `name`. Rows name sources from there. */
TEX_API tex_status tex_ramp_decode(tex_ramp **ramp, const void *bytes, size_t size,
                                   const char *name, const tex_ramp_load_params *params,
                                   const tex_context *context, tex_error *error);

/* Tells `each` what can be picked from `source`. A name is the file's own text, and may be "". */
typedef void tex_ramp_lister(void *user, size_t index, const char *name);
TEX_API tex_status tex_ramp_list(const char *source, tex_ramp_lister *each, void *user,
                                 const tex_context *context, tex_error *error);

TEX_API tex_ramp_params tex_ramp_get_params(const tex_ramp *ramp);
/* A row keeps the mixing keys that it set for itself. */
TEX_API tex_status tex_ramp_set_params(tex_ramp *ramp, const tex_ramp_params *params,
                                       tex_error *error);

/* Strings belong to the ramp, and are "" where there is none. */
TEX_API const char *tex_ramp_name(const tex_ramp *ramp);
/* How far the stops stray from the source that they were fitted to, in 8-bit steps; else 0. */
TEX_API double tex_ramp_fit_error(const tex_ramp *ramp);
/* Whether the ramp was given as `rows`. Otherwise it has one row, without a name. */
TEX_API bool tex_ramp_is_atlas(const tex_ramp *ramp);
TEX_API size_t tex_ramp_row_count(const tex_ramp *ramp);
TEX_API const char *tex_ramp_row_name(const tex_ramp *ramp, size_t row);
/* The texture coordinate of the row's middle, where v = 1 is the top of the image. */
TEX_API double tex_ramp_row_v(const tex_ramp *ramp, size_t row);
/* Takes a row's name, in any letter case, or else its index from 0. */
TEX_API tex_status tex_ramp_find_row(const tex_ramp *ramp, const char *name, size_t *row,
                                     tex_error *error);
/* Returns how many stops the row has. They are sorted, and belong to the ramp. */
TEX_API size_t tex_ramp_stops(const tex_ramp *ramp, size_t row, const tex_stop **stops);

/* The colour at `t`, in sRGB and inside its gamut. */
TEX_API tex_color tex_ramp_evaluate(const tex_ramp *ramp, size_t row, double t);

/* Starts a stream of RGB rows, or RGBA if a stop is not opaque. Saved as a PNG, it carries the
 * preset. Borrows `ramp` until the stream is closed. */
TEX_API tex_status tex_stream_from_ramp(tex_stream **stream, const tex_ramp *ramp,
                                        const tex_context *context, tex_error *error);
TEX_API tex_status tex_ramp_bake(tex_image *image, const tex_ramp *ramp, tex_error *error);

/* The preset, a stop a line and without defaults. Loading it gives a ramp that bakes to the same
 * bytes and has the same text. The caller releases it with free(). */
TEX_API tex_status tex_ramp_to_json(char **json, const tex_ramp *ramp, tex_error *error);

#endif

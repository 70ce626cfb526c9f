/* What a material's layers are made of: mixing two images, noise, and colouring a grey. */
#ifndef TEX_LAYERS_H
#define TEX_LAYERS_H

#include <tex/mesh.h>
#include <tex/ramp.h>

typedef enum tex_mix_mode {
    TEX_MODE_NORMAL,
    TEX_MODE_MULTIPLY,
    TEX_MODE_ADD,
    TEX_MODE_SCREEN,
    TEX_MODE_OVERLAY, /* always on stored values, so that mid grey changes nothing */
    TEX_MODE_MIN,
    TEX_MODE_MAX
} tex_mix_mode;

typedef struct tex_mix_params {
    tex_mix_mode mode;
    double opacity;       /* 0..1; multiplies `where` */
    tex_role role;        /* colours mix in linear light, data as stored, and normals as vectors */
    tex_layout from;      /* of normal maps; found out if left as it is */
    tex_green from_green; /* likewise */
    tex_bits bits;
    float cutout; /* the base's, as tex_convert_params has it; off holds for both images */
} tex_mix_params;

TEX_API tex_mix_params tex_mix_defaults(void);

/* Takes the stream from what it is, where the grey `where` is 0, to the mode's value of it and
 * `over`, where that is 1 or NULL. The result has the largest size of the three, and the stream's
 * alpha. The other two streams are used up, and must stay open until this one has run. */
TEX_API tex_status tex_stream_mix(tex_stream *stream, tex_stream *over, tex_stream *where,
                                  const tex_mix_params *params, tex_error *error);

typedef enum tex_noise_kind {
    TEX_NOISE_CLOUDS,
    TEX_NOISE_CELLS,
    TEX_NOISE_SPOTS,
    TEX_NOISE_STREAKS,
    TEX_NOISE_SCRATCHES
} tex_noise_kind;

/* Which of a mesh's faces an image is for, and how they lie on it. */
typedef struct tex_uv_choice {
    char part[TEX_TEXT_SIZE]; /* a material's name; empty takes the whole mesh */
    float tile[2];            /* multiplies the UVs */
} tex_uv_choice;

typedef struct tex_noise_params {
    tex_noise_kind kind;
    float scale; /* features across the image or the mesh */
    uint32_t seed;
    float detail;     /* each octave's amplitude, as a share of the one before */
    uint32_t size[2]; /* width and height */
    tex_uv_choice faces;
    tex_bits bits;
} tex_noise_params;

TEX_API tex_noise_params tex_noise_defaults(void);

/* Starts a grey stream that tiles or, unless `mesh` is NULL, that is solid noise on its surface.
 * Borrows `mesh` until the stream is closed. A failure leaves `*stream` NULL. */
TEX_API tex_status tex_stream_noise(tex_stream **stream, const tex_mesh *mesh,
                                    const tex_noise_params *params, const tex_context *context,
                                    tex_error *error);

/* Turns each grey into the colour of the ramp's first row there. */
TEX_API tex_status tex_stream_colorize(tex_stream *stream, const tex_ramp *ramp, tex_bits bits,
                                       tex_error *error);

#endif

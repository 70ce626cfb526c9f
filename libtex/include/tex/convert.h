/* Changing an image's size or depth, and saying what it is for, on the way to another format. */
#ifndef TEX_CONVERT_H
#define TEX_CONVERT_H

#include <tex/params.h>
#include <tex/stream.h>

typedef struct tex_size {
    uint32_t width;
    uint32_t height;
} tex_size;

typedef struct tex_convert_params {
    /* 0 by 0 keeps the size. Shrinking averages by area and enlarging interpolates linearly:
     * colours in linear light, normals as vectors, and anything else as stored. */
    tex_size resize;
    tex_edge edge; /* what enlarging finds past the border; a ramp always clamps */
    tex_bits bits;
    /* TEX_ROLE_AUTO keeps the stream's meaning, which tex_guess_role can supply. An image with no
     * role counts as data. */
    tex_role role;
    tex_layout layout; /* this and `green` describe the input of TEX_ROLE_NORMAL, and stay */
    tex_green green;
    /* Above 0, becomes tex_meaning.cutout, and the visible colour is spread over hidden texels. */
    float cutout;
    /* Two other ways to give the size, which keep the proportions. The first of `resize`,
     * `resize_longer` and `resize_percent` that is not zero counts. */
    uint32_t resize_longer;
    float resize_percent;
} tex_convert_params;

TEX_API tex_convert_params tex_convert_defaults(void);
TEX_API const tex_param_table *tex_convert_table(void);

/* Keeps the channels. Values, and a ramp's embedded preset, change only with the size, the depth or
 * a cutout, and where colour from a float file is encoded as sRGB. */
TEX_API tex_status tex_stream_convert(tex_stream *stream, const tex_convert_params *params,
                                      tex_error *error);

TEX_API tex_status tex_convert(tex_image *converted, const tex_image *image,
                               const tex_convert_params *params, tex_error *error);

#endif

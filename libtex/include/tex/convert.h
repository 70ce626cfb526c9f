/* Changing an image's size or depth, and saying what it is for, on the way to another format. */
#ifndef TEX_CONVERT_H
#define TEX_CONVERT_H

#include <tex/params.h>
#include <tex/stream.h>

/* A width and a height, or with no height the longer side alone, or with neither a share. Zeros
 * keep the size. */
typedef struct tex_size {
    uint32_t width;
    uint32_t height;
    float percent;
} tex_size;

typedef struct tex_crop {
    uint32_t width, height; /* 0 by 0 keeps all */
    uint32_t x, y;
} tex_crop;

/* The part of a picture that is kept. The steps are in this order, and zeros leave each out. Only
 * `corners`, and a turn that is no multiple of 90 degrees, resample. Normals turn too. */
typedef struct tex_framing {
    /* X and Y of a rectangle's corners as they lie in the picture, clockwise from the top left. */
    float corners[8];
    tex_crop crop;
    float rotate; /* clockwise, in degrees; corners that would be empty are cropped away */
} tex_framing;

typedef struct tex_convert_params {
    /* Shrinking averages by area and enlarging interpolates linearly:
     * colours in linear light, normals as vectors, and anything else as stored. */
    tex_size resize;
    tex_edge edge; /* what enlarging finds past the border; a ramp always clamps */
    tex_bits bits;
    /* TEX_ROLE_AUTO keeps the stream's meaning, which tex_stream_settle can supply. An image with
     * no role counts as data. */
    tex_role role;
    tex_layout layout; /* this and `green` describe the input of TEX_ROLE_NORMAL, and stay */
    tex_green green;
    /* Above 0, becomes tex_meaning.cutout, and the visible colour is spread over hidden texels. At
     * 0 the same is done for a colour image that is resized, if its alpha looks like coverage. */
    float cutout;
    tex_framing framing; /* comes before `resize` */
} tex_convert_params;

TEX_API tex_convert_params tex_convert_defaults(void);
TEX_API const tex_param_table *tex_convert_table(void);

/* Keeps the channels. Values, and a ramp's embedded preset, change only with the framing, the size,
 * the depth or a cutout, and where colour from a float file is encoded as sRGB. */
TEX_API tex_status tex_stream_convert(tex_stream *stream, const tex_convert_params *params,
                                      tex_error *error);

TEX_API tex_status tex_convert(tex_image *converted, const tex_image *image,
                               const tex_convert_params *params, tex_error *error);

#endif

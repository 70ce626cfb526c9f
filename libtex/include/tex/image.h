/* Images in memory, and what their values mean. */
#ifndef TEX_IMAGE_H
#define TEX_IMAGE_H

#include <tex/error.h>

#define TEX_MAX_SIDE 32768
#define TEX_MAX_PIXELS (1U << 28)
#define TEX_MAX_CHANNELS 4

/* Integers are in the machine's byte order and stand for 0..1. Floats are finite. */
typedef enum tex_sample { TEX_SAMPLE_U8, TEX_SAMPLE_U16, TEX_SAMPLE_F32 } tex_sample;

typedef struct tex_shape {
    uint32_t width;
    uint32_t height;
    uint32_t channels; /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA */
    tex_sample sample;
} tex_shape;

/* The depth that an operation writes. TEX_BITS_KEEP follows its input; float becomes 16. */
typedef enum tex_bits { TEX_BITS_KEEP, TEX_BITS_8, TEX_BITS_16 } tex_bits;

/* What a filter finds beyond the border. */
typedef enum tex_edge { TEX_EDGE_WRAP, TEX_EDGE_CLAMP } tex_edge;

/* In the next five enums, zero is "unknown" as an answer, and "find out" as a setting. */

/* What an image is for. */
typedef enum tex_role {
    TEX_ROLE_AUTO,
    TEX_ROLE_COLOR,
    TEX_ROLE_DATA,
    TEX_ROLE_MASK,
    TEX_ROLE_NORMAL,
    TEX_ROLE_RAMP
} tex_role;

/* The transfer curve between a colour or ramp image's values and linear light. */
typedef enum tex_encoding {
    TEX_ENCODING_AUTO,
    TEX_ENCODING_SRGB,
    TEX_ENCODING_LINEAR
} tex_encoding;

/* What the alpha channel holds. */
typedef enum tex_alpha {
    TEX_ALPHA_AUTO,
    TEX_ALPHA_NONE,
    TEX_ALPHA_DATA,         /* a map of its own, such as smoothness */
    TEX_ALPHA_COVERAGE,     /* how much of the texel shows */
    TEX_ALPHA_PREMULTIPLIED /* the same, and the colour has been multiplied by it */
} tex_alpha;

/* What a normal map keeps in R, G, B and A. */
typedef enum tex_layout {
    TEX_LAYOUT_AUTO,
    TEX_LAYOUT_RGB,     /* x, y, z */
    TEX_LAYOUT_RG,      /* x, y, 0 */
    TEX_LAYOUT_AG,      /* 1, y, 1, x */
    TEX_LAYOUT_OCT,     /* the whole sphere, folded onto a square */
    TEX_LAYOUT_HEMI_OCT /* the outer hemisphere, turned to fill the square */
} tex_layout;

/* Where a normal map's green points: up the image (OpenGL) or down it (DirectX). */
typedef enum tex_green { TEX_GREEN_AUTO, TEX_GREEN_UP, TEX_GREEN_DOWN } tex_green;

/* What a part of an image's meaning rests on. */
typedef enum tex_evidence {
    TEX_EVIDENCE_NONE, /* it is unknown, or the image was made so */
    TEX_EVIDENCE_GUESS,
    TEX_EVIDENCE_FILE, /* its format or header */
    TEX_EVIDENCE_PIXELS,
    TEX_EVIDENCE_NAME,     /* which the pixels do not contradict */
    TEX_EVIDENCE_SETTINGS, /* the engine's import settings */
    TEX_EVIDENCE_PRESET,   /* the ramp that the file carries */
    TEX_EVIDENCE_STATED    /* by a setting, a material or a rule */
} tex_evidence;

/* For a `cutout` setting, where 0 finds out whether alpha is coverage: it is not. */
#define TEX_CUTOUT_OFF (-1.0F)

/* What the values stand for, which decides mip filtering, GPU codecs and import settings. What
 * stays unknown is read as sRGB, the rgb layout, green up, and data in alpha. */
typedef struct tex_meaning {
    tex_role role;
    tex_encoding encoding; /* of colours and ramps */
    tex_layout layout;     /* of normal maps */
    tex_green green;       /* of normal maps */
    /* Above 0, a texel shows where its alpha is at least this. Averaging then leaves hidden texels
     * out, and keeps the share that shows. */
    float cutout;
    tex_alpha alpha;
    struct {
        tex_evidence role, encoding, layout, green, alpha;
    } evidence;
} tex_meaning;

/* Rows run from the top with no padding, and channels are interleaved. A caller may point `pixels`
 * at memory of its own. An image that libtex filled is released with tex_image_free; a call that
 * fails leaves its output image empty. */
typedef struct tex_image {
    tex_shape shape;
    void *pixels;
    tex_meaning meaning; /* zero it in an image of your own */
} tex_image;

/* Allocates an image of zeros. */
TEX_API tex_status tex_image_create(tex_image *image, tex_shape shape, tex_error *error);
/* Releases the pixels and empties the image. An empty image is left alone. */
TEX_API void tex_image_free(tex_image *image);

TEX_API size_t tex_row_bytes(tex_shape shape);
TEX_API void *tex_image_row(const tex_image *image, uint32_t y);

/* One pixel in 0..1. Grey fills R, G and B, and a missing alpha is 1. */
TEX_API void tex_image_pixel(const tex_image *image, uint32_t x, uint32_t y, float rgba[4]);

#endif

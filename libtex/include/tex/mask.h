/* Grey masks, such as a specular mask, from a colour image. */
#ifndef TEX_MASK_H
#define TEX_MASK_H

#include <tex/color.h>
#include <tex/params.h>
#include <tex/stream.h>

typedef enum tex_mask_source {
    TEX_MASK_LUMA,       /* Rec. 709 weights on stored values */
    TEX_MASK_LUMINANCE,  /* the same weights in linear light, left linear */
    TEX_MASK_LIGHTNESS,  /* Oklab L */
    TEX_MASK_SATURATION, /* HSV */
    TEX_MASK_R,
    TEX_MASK_G,
    TEX_MASK_B,
    TEX_MASK_A,     /* 1, with a warning, if the image has none */
    TEX_MASK_JOINTS /* 1 on stones and tiles and 0 between them; luma where there are none */
} tex_mask_source;

#define TEX_MAX_MASK_KEYS 32

/* Pixels within half of `tolerance` of `color` become `value`; the effect fades out at the whole.
 */
typedef struct tex_mask_key {
    tex_color color;
    float tolerance; /* an Oklab distance */
    float value;     /* 0..1 */
} tex_mask_key;

/* Applied in order, so a later key wins. */
typedef struct tex_mask_keys {
    size_t count;
    tex_mask_key items[TEX_MAX_MASK_KEYS];
} tex_mask_keys;

/* The range that is stretched to 0..1. */
typedef struct tex_levels {
    float low, high; /* in 0..1, with `low` below `high` */
    bool automatic;  /* take the 0.5th and 99.5th percentiles instead */
} tex_levels;

typedef struct tex_threshold {
    bool enabled;
    float at;       /* 0..1; this value and those above it become 1 */
    float softness; /* the width of a smoothstep, centred there, that replaces the step */
} tex_threshold;

/* What TEX_MASK_JOINTS made of an image. */
typedef struct tex_joint_findings {
    bool found;
    const char *cue;  /* what gave the joints away, in words; never freed */
    float confidence; /* 0..1 */
    float width;      /* of a joint, in pixels */
} tex_joint_findings;

/* The steps from `source` to `range` run in this order, on values in 0..1. */
typedef struct tex_mask_params {
    tex_mask_source source;
    tex_mask_keys keys;
    tex_length blur; /* a Gaussian's sigma */
    tex_levels levels;
    float gamma; /* values are raised to 1 / gamma */
    tex_threshold threshold;
    bool invert;
    float range[2]; /* what 0 and 1 become */
    tex_edge edge;
    tex_bits bits;
    /* As in tex_normal_params, for the steps that look beyond one pixel. */
    float cutout;

    /* The rest serves TEX_MASK_JOINTS, which a width or evidence implies in place of luma. */
    tex_length joint_width; /* 0 estimates it */
    /* Better evidence than the colours, as files. Empty for none. */
    char normal[TEX_TEXT_SIZE];
    char height_map[TEX_TEXT_SIZE];
    tex_layout layout; /* of the normal map */
    tex_green green;
    /* The same evidence in memory, which wins over the files. Borrowed during the call. */
    const tex_image *normal_image;
    const tex_image *height_image;
    tex_joint_findings *findings; /* filled in, unless NULL */
} tex_mask_params;

TEX_API tex_mask_params tex_mask_defaults(void);
TEX_API const tex_param_table *tex_mask_table(void);

/* Turns the stream into one grey channel. Blur, automatic levels and joints need the whole
 * picture, and run the stream's earlier steps during this call. */
TEX_API tex_status tex_stream_mask(tex_stream *stream, const tex_mask_params *params,
                                   tex_error *error);
TEX_API tex_status tex_mask_from_albedo(tex_image *mask, const tex_image *albedo,
                                        const tex_mask_params *params, tex_error *error);

#endif

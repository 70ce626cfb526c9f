/* One image whose channels come from several. */
#ifndef TEX_CHANNELS_H
#define TEX_CHANNELS_H

#include <tex/params.h>
#include <tex/stream.h>

/* In a grey image, all but alpha are the grey. */
typedef enum tex_channel {
    TEX_CHANNEL_LUMA, /* Rec. 709 weights on stored values */
    TEX_CHANNEL_R,
    TEX_CHANNEL_G,
    TEX_CHANNEL_B,
    TEX_CHANNEL_A
} tex_channel;

typedef enum tex_origin {
    TEX_ORIGIN_NONE,
    TEX_ORIGIN_CONSTANT,
    TEX_ORIGIN_FILE,
    TEX_ORIGIN_IMAGE
} tex_origin;

/* Where one channel comes from. As text it is FILE[:r|g|b|a][:invert], or a number. */
typedef struct tex_channel_source {
    tex_origin origin;
    double constant; /* 0..1 */
    char path[TEX_TEXT_SIZE];
    const tex_image *image; /* borrowed during the call */
    tex_channel channel;    /* of the file or image */
    bool invert;
} tex_channel_source;

/* What engines expect in R, G, B and A. */
typedef enum tex_packing {
    TEX_PACKING_NONE,
    TEX_PACKING_ORM, /* occlusion, roughness, metallic */
    TEX_PACKING_URP, /* metallic, occlusion, 0, smoothness */
    TEX_PACKING_HDRP /* metallic, occlusion, detail, smoothness */
} tex_packing;

/* Give either channels, or a packing and its maps. */
typedef struct tex_channels_params {
    tex_channel_source r, g, b; /* a missing one is 0 */
    tex_channel_source a;       /* without it the result is RGB */
    tex_packing packing;
    /* Missing maps are no metal, no occlusion (1), a roughness of 0.5 and full detail. */
    tex_channel_source metallic, occlusion, detail;
    tex_channel_source roughness, smoothness; /* one at most; each is 1 minus the other */
    tex_bits bits;                            /* TEX_BITS_KEEP takes the deepest input's */
} tex_channels_params;

TEX_API tex_channels_params tex_channels_defaults(void);
TEX_API const tex_param_table *tex_channels_table(void);

/* Starts a stream of the packed image, which is as large as its largest input, or 4x4 if all are
 * constants. A failure leaves `*stream` NULL. */
TEX_API tex_status tex_stream_channels(tex_stream **stream, const tex_channels_params *params,
                                       const tex_context *context, tex_error *error);
TEX_API tex_status tex_channels_pack(tex_image *packed, const tex_channels_params *params,
                                     tex_error *error);

#endif

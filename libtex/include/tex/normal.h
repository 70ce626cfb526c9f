/* Tangent-space normal maps: deriving, repacking and blending them.
 *
 * X points to the right of the image, Y up it and Z out of it. A component c is stored as
 * floor((c + 1) / 2 * max + 0.5), and a green-down map holds max - g of the green-up one. */
#ifndef TEX_NORMAL_H
#define TEX_NORMAL_H

#include <tex/height.h>

/* Each gives a plane's true slope. They differ in how they weigh the neighbouring lines. */
typedef enum tex_kernel {
    TEX_KERNEL_SOBEL,   /* 1, 2, 1 */
    TEX_KERNEL_CENTRAL, /* 0, 1, 0 */
    TEX_KERNEL_SCHARR   /* 3, 10, 3 */
} tex_kernel;

typedef struct tex_normal_params {
    tex_length depth; /* the distance from black to white */
    tex_kernel kernel;
    tex_length blur; /* the sigma of a Gaussian applied to the heights */
    tex_edge edge;
    bool invert; /* black is high */
    tex_layout layout;
    tex_green green;
    tex_bits bits;
    /* Above 0, the input's alpha is coverage, tested at this: hidden heights play no part, and the
     * normal map keeps the alpha. 0 finds out. */
    float cutout;
    tex_relief_source source;
} tex_normal_params;

TEX_API tex_normal_params tex_normal_defaults(void);
TEX_API const tex_param_table *tex_normal_table(void);

/* Turns heights into normals; see tex_relief_source for colour. Runs the stream's earlier steps. */
TEX_API tex_status tex_stream_normal(tex_stream *stream, const tex_normal_params *params,
                                     tex_error *error);
TEX_API tex_status tex_normal_from_height(tex_image *normal, const tex_image *height,
                                          const tex_normal_params *params, tex_error *error);

typedef struct tex_pack_params {
    tex_layout from;
    tex_green from_green; /* TEX_GREEN_AUTO is found from the pixels or the name, or is up */
    float strength;       /* scales slopes; negative turns bumps into dents */
    bool normalize;       /* make each vector unit length */
    tex_layout layout;
    tex_green green; /* TEX_GREEN_AUTO keeps the input's */
    tex_bits bits;
} tex_pack_params;

TEX_API tex_pack_params tex_pack_defaults(void);
TEX_API const tex_param_table *tex_pack_table(void);

/* Changes a normal map's layout. At a strength of 1, without `normalize`, stored X and Y move
 * untouched. Z is rebuilt from them. Alpha, and whatever lies in a channel that both layouts leave
 * free, is carried along; a notice says what is not. */
TEX_API tex_status tex_stream_pack(tex_stream *stream, const tex_pack_params *params,
                                   tex_error *error);
TEX_API tex_status tex_normal_pack(tex_image *packed, const tex_image *normal,
                                   const tex_pack_params *params, tex_error *error);

typedef struct tex_blend_params {
    tex_layout from;      /* of both inputs */
    tex_green from_green; /* TEX_GREEN_AUTO is decided for each */
    float strength;       /* scales the detail's slopes */
    float tile[2];        /* repeats of the detail across and up, from the bottom left corner */
    tex_layout layout;
    tex_green green; /* TEX_GREEN_AUTO keeps the base's */
    tex_bits bits;   /* TEX_BITS_KEEP takes the deeper input's */
} tex_blend_params;

TEX_API tex_blend_params tex_blend_defaults(void);
TEX_API const tex_param_table *tex_blend_table(void);

/* Lays `detail` over the stream's own normals, at the larger of their sizes, and carries along what
 * tex_stream_pack would. `detail` is used up, and the caller may close it at once. */
TEX_API tex_status tex_stream_blend(tex_stream *stream, tex_stream *detail,
                                    const tex_blend_params *params, tex_error *error);
TEX_API tex_status tex_normal_blend(tex_image *blended, const tex_image *base,
                                    const tex_image *detail, const tex_blend_params *params,
                                    tex_error *error);

#endif

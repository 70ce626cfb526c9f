/* Heights from a normal map or a photograph, and the maps that follow from a surface's shape. */
#ifndef TEX_HEIGHT_H
#define TEX_HEIGHT_H

#include <tex/params.h>
#include <tex/stream.h>

typedef enum tex_height_source {
    TEX_HEIGHT_AUTO, /* by the stream's meaning, or else as tex_stream_settle finds */
    TEX_HEIGHT_ALBEDO,
    TEX_HEIGHT_NORMAL
} tex_height_source;

typedef struct tex_height_findings {
    tex_height_source source; /* nothing is filled in for floats that were heights already */
    float depth;      /* of a normal map: from black to white, in percent of the image's width */
    float confidence; /* that an albedo has joints, 0..1. Below 0.5 the heights are only grain */
} tex_height_findings;

typedef struct tex_height_params {
    tex_height_source source;
    float detail;      /* the share of an albedo's fine grain, 0..1 */
    tex_layout layout; /* of a normal map, as is `green` */
    tex_green green;
    tex_edge edge;
    tex_bits bits;
    float cutout;                  /* as in tex_normal_params */
    tex_height_findings *findings; /* filled in, unless NULL */
} tex_height_params;

TEX_API tex_height_params tex_height_defaults(void);
TEX_API const tex_param_table *tex_height_table(void);

/* Turns the stream into heights that span 0..1, white high; a level surface is 0.5. A normal map is
 * integrated, and a colour image's relief is estimated. Runs the stream's earlier steps. */
TEX_API tex_status tex_stream_height(tex_stream *stream, const tex_height_params *params,
                                     tex_error *error);
TEX_API tex_status tex_height_from_image(tex_image *height, const tex_image *image,
                                         const tex_height_params *params, tex_error *error);

/* How an image that is not grey is read as heights. */
typedef enum tex_relief_source {
    TEX_RELIEF_AUTO, /* a picture with joints as tex_stream_height estimates it, and else as luma */
    TEX_RELIEF_LUMA
} tex_relief_source;

typedef struct tex_occlusion_params {
    tex_length depth;  /* the distance from black to white */
    tex_length radius; /* how far away the horizon is sought */
    bool invert;       /* black is high */
    tex_edge edge;
    tex_bits bits;
    float cutout; /* as in tex_normal_params */
    tex_relief_source source;
} tex_occlusion_params;

TEX_API tex_occlusion_params tex_occlusion_defaults(void);
TEX_API const tex_param_table *tex_occlusion_table(void);

/* Turns heights into the share of an even sky's light that reaches a level surface at each texel.
 * A normal map is integrated first. Runs the stream's earlier steps. */
TEX_API tex_status tex_stream_occlusion(tex_stream *stream, const tex_occlusion_params *params,
                                        tex_error *error);
TEX_API tex_status tex_occlusion_from_height(tex_image *occlusion, const tex_image *height,
                                             const tex_occlusion_params *params, tex_error *error);

typedef struct tex_curvature_params {
    tex_length radius; /* over which curvature is averaged */
    float strength;    /* at 1, a ball four times that radius is white */
    tex_layout layout;
    tex_green green;
    tex_edge edge;
    tex_bits bits;
    float cutout; /* as in tex_normal_params */
} tex_curvature_params;

TEX_API tex_curvature_params tex_curvature_defaults(void);
TEX_API const tex_param_table *tex_curvature_table(void);

/* Turns normals into a grey that is 0.5 where flat, lighter on edges and darker in creases. Runs
 * the stream's earlier steps. */
TEX_API tex_status tex_stream_curvature(tex_stream *stream, const tex_curvature_params *params,
                                        tex_error *error);
TEX_API tex_status tex_curvature_from_normal(tex_image *curvature, const tex_image *normal,
                                             const tex_curvature_params *params, tex_error *error);

#endif

/* The network that reads a photograph. tools/learn trains it, and docs/photographs.md scores it. */
#ifndef TEX_MAPS_PHOTO_UNET_H
#define TEX_MAPS_PHOTO_UNET_H

#include "pixel/plane.h"

enum { TEX_UNET_FEATURES = 4, TEX_UNET_STRIDE = 16 };

typedef struct tex_unet tex_unet;

/* Free it even after a failure. */
tex_status tex_unet_create(tex_unet **created, const tex_context *context, tex_error *error);
void tex_unet_free(tex_unet *unet);

/* One way of showing the network a picture. Its errors differ from view to view, and average out.
 */
typedef struct tex_view {
    bool transposed, reversed_x, reversed_y;
    uint32_t shift; /* in pixels, on both axes; ignored unless the picture wraps */
} tex_view;

typedef struct tex_prediction {
    tex_plane relief; /* in standard deviations of a typical wall's */
    tex_plane faces;  /* the log odds of a face against a joint */
    float jointed;    /* the log odds that there are joints */
} tex_prediction;

/* Adds `weight` times what the network makes of one view. All the planes are of one size, whose
 * sides are multiples of TEX_UNET_STRIDE. */
tex_status tex_unet_predict(tex_prediction *sum, float weight, tex_unet *unet,
                            const tex_plane features[TEX_UNET_FEATURES], tex_view view,
                            tex_edge edge, tex_error *error);

#endif

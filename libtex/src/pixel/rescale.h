/* Working on a picture at a small size, and bringing the result back to its own. Planes are the
 * caller's to free, even after a failure. */
#ifndef TEX_PIXEL_RESCALE_H
#define TEX_PIXEL_RESCALE_H

#include "pixel/plane.h"

void tex_planes_free(tex_plane *planes, size_t count);
tex_status tex_plane_copy(tex_plane *copy, const tex_plane *plane, tex_error *error);

/* Both average by area when shrinking, and otherwise interpolate linearly. */
tex_status tex_plane_resample(tex_plane *resampled, const tex_plane *plane, uint32_t width,
                              uint32_t height, tex_edge edge, const tex_context *context,
                              tex_error *error);
/* Red, green and blue as stored, clamped to 0..1. */
tex_status tex_color_planes(tex_plane colors[3], const tex_image *image, uint32_t width,
                            uint32_t height, tex_edge edge, const tex_context *context,
                            tex_error *error);

typedef struct tex_guidance {
    const tex_image *guide;  /* of the result's size; it may be the result itself */
    const tex_plane *colors; /* tex_color_planes of the guide, at the field's size */
    float sharpening;        /* 1 follows the guide's edges fully, and 0 only interpolates */
    float grain;             /* how much of the guide's finer luma is added everywhere */
    /* Writes or adds a row of the enlarged field to the result. */
    void (*store)(float *restrict result, const float *restrict field, size_t count);
    tex_edge edge;
} tex_guidance;

/* Enlarges `field` into `result`, which exists, with the guide's detail along its outlines. */
tex_status tex_enlarge_guided(const tex_plane *result, const tex_plane *field,
                              const tex_guidance *guidance, const tex_context *context,
                              tex_error *error);

#endif

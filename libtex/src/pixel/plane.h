/* One channel of floats, for filters that need the whole picture. */
#ifndef TEX_PIXEL_PLANE_H
#define TEX_PIXEL_PLANE_H

#include "pixel/grey.h"

/* Rows run from the top with no padding. */
typedef struct tex_plane {
    uint32_t width;
    uint32_t height;
    float *values;
} tex_plane;

/* Allocates zeros. A failure leaves the plane empty. */
tex_status tex_plane_create(tex_plane *plane, uint32_t width, uint32_t height, tex_error *error);
/* An empty plane is left alone. */
void tex_plane_free(tex_plane *plane);

static inline float *tex_plane_row(const tex_plane *plane, uint32_t y) {
    return plane->values + (size_t)y * plane->width;
}

static inline size_t tex_plane_count(const tex_plane *plane) {
    return (size_t)plane->width * plane->height;
}

/* The same memory as a grey float image, and back. Either may be the one that is freed. */
static inline tex_image tex_plane_as_image(const tex_plane *plane) {
    return (tex_image){{plane->width, plane->height, 1, TEX_SAMPLE_F32}, .pixels = plane->values};
}

static inline tex_plane tex_image_as_plane(const tex_image *image) {
    return (tex_plane){image->shape.width, image->shape.height, image->pixels};
}

/* As tex_grey_kernels.load, for floats. */
void tex_load_channel(float *values, const void *pixels, size_t count, tex_shape shape,
                      tex_channel channel);

/* A new plane, filled in that way. */
tex_status tex_plane_from_image(tex_plane *plane, const tex_image *image, tex_channel channel,
                                const tex_context *context, tex_error *error);

#endif

#include "pixel/plane.h"

#include "core/parallel.h"
#include "core/stream.h"

#include <stdlib.h>

tex_status tex_plane_create(tex_plane *plane, uint32_t width, uint32_t height, tex_error *error) {
    tex_image image;
    const tex_status status =
        tex_image_create(&image, (tex_shape){width, height, 1, TEX_SAMPLE_F32}, error);
    *plane = tex_image_as_plane(&image);
    return status;
}

void tex_plane_free(tex_plane *plane) {
    free(plane->values);
    *plane = (tex_plane){0};
}

void tex_load_channel(float *values, const void *pixels, size_t count, tex_shape shape,
                      tex_channel channel) {
    const tex_grey_kernels *grey = tex_grey_kernels_for(&(tex_context){.plain_kernels = true});
    for (size_t first = 0; first < count; first += TEX_GREY_BATCH) {
        double batch[TEX_GREY_BATCH];
        const size_t size = TEX_MIN(count - first, TEX_GREY_BATCH);
        grey->load(batch, (const uint8_t *)pixels + first * tex_pixel_bytes(shape), size, shape,
                   channel);
        grey->store(values + first, batch, size, TEX_SAMPLE_F32);
    }
}

typedef struct plane_fill {
    const tex_plane *plane;
    const tex_image *image;
    tex_channel channel;
    uint32_t strip_rows;
} plane_fill;

static tex_status fill_strip(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker, (void)error;
    const plane_fill *fill = state;
    const tex_shape shape = fill->image->shape;
    const uint32_t first = (uint32_t)index * fill->strip_rows;
    const size_t rows = TEX_MIN(fill->strip_rows, shape.height - first);
    tex_load_channel(tex_plane_row(fill->plane, first), tex_image_row(fill->image, first),
                     rows * shape.width, shape, fill->channel);
    return TEX_OK;
}

tex_status tex_plane_from_image(tex_plane *plane, const tex_image *image, tex_channel channel,
                                const tex_context *context, tex_error *error) {
    TEX_TRY(tex_plane_create(plane, image->shape.width, image->shape.height, error));
    plane_fill fill = {plane, image, channel, tex_strip_rows(plane->width)};
    const size_t strips = (plane->height + fill.strip_rows - 1) / fill.strip_rows;
    const tex_status status = tex_parallel_for(context, strips, fill_strip, &fill, error);
    if (status != TEX_OK)
        tex_plane_free(plane);
    return status;
}

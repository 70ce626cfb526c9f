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
    const tex_image row = {{(uint32_t)count, 1, shape.channels, shape.sample}, (void *)pixels};
    for (uint32_t i = 0; i < count; i++) {
        float rgba[4];
        tex_image_pixel(&row, i, 0, rgba);
        values[i] =
            channel != TEX_CHANNEL_LUMA
                ? rgba[channel - TEX_CHANNEL_R]
                : (float)((TEX_LUMA_RED * (double)rgba[0] + TEX_LUMA_GREEN * (double)rgba[1] +
                           TEX_LUMA_BLUE * (double)rgba[2]) /
                          TEX_LUMA_WHOLE);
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

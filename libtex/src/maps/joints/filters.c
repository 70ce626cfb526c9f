#include "maps/joints/filters.h"

#include "pixel/blur.h"
#include "pixel/resize.h"

#include <stdlib.h>

void tex_planes_free(tex_plane *planes, size_t count) {
    for (size_t i = 0; i < count; i++)
        tex_plane_free(&planes[i]);
}

tex_status tex_blurred_copy(tex_plane *copy, const tex_plane *plane, float factor, float units,
                            tex_filtering filtering, tex_error *error) {
    TEX_TRY(tex_plane_create(copy, plane->width, plane->height, error));
    for (size_t i = 0; i < tex_plane_count(plane); i++)
        copy->values[i] = plane->values[i] * factor;
    return tex_blur(copy, units * filtering.unit, filtering.edge, filtering.context, error);
}

tex_status tex_resample(tex_plane *resampled, const tex_plane *plane, uint32_t width,
                        uint32_t height, tex_filtering filtering, tex_error *error) {
    if (width <= plane->width && height <= plane->height) {
        const tex_image image = tex_plane_as_image(plane);
        tex_image shrunk = {0};
        TEX_TRY(tex_resize(&shrunk, &image, width, height, (tex_meaning){.role = TEX_ROLE_DATA},
                           filtering.context, error));
        *resampled = tex_image_as_plane(&shrunk);
        return TEX_OK;
    }
    TEX_TRY(tex_plane_create(resampled, width, height, error));
    tex_between *columns = malloc(width * sizeof *columns);
    if (!columns)
        return TEX_FAIL_MEMORY(error);
    for (uint32_t x = 0; x < width; x++)
        columns[x] = tex_between_under(x, width, plane->width, filtering.edge);
    for (uint32_t y = 0; y < height; y++) {
        const tex_between rows = tex_between_under(y, height, plane->height, filtering.edge);
        float *row = tex_plane_row(resampled, y);
        for (uint32_t x = 0; x < width; x++)
            row[x] = tex_interpolate(plane, columns[x], rows);
    }
    free(columns);
    return TEX_OK;
}

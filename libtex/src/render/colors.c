#include "render/colors.h"

#include "color/spaces.h"
#include "core/image.h"

void tex_stored_color(tex_color color, float rgba[4]) {
    const tex_color srgb = tex_color_map_to_srgb(color);
    for (size_t c = 0; c < 3; c++)
        rgba[c] = (float)tex_clamp(srgb.components[c], 0, 1);
    rgba[3] = (float)tex_clamp(srgb.alpha, 0, 1);
}

void tex_working_color(tex_color color, tex_workflow workflow, float rgb[3]) {
    float stored[4];
    tex_stored_color(color, stored);
    for (size_t c = 0; c < 3; c++)
        rgb[c] = workflow == TEX_WORKFLOW_LINEAR ? (float)tex_linear_from_srgb((double)stored[c])
                                                 : stored[c];
}

bool tex_is_black(tex_color color) {
    float rgba[4];
    tex_stored_color(color, rgba);
    return rgba[0] + rgba[1] + rgba[2] == 0;
}

void tex_light_direction(const tex_view_params *view, float direction[3]) {
    const float *light = view->light;
    const double length = hypot(hypot((double)light[0], (double)light[1]), (double)light[2]);
    for (size_t i = 0; i < 3; i++)
        direction[i] = (float)((double)light[i] / length);
}

void tex_fill_pixels(void *pixels, size_t count, const float rgba[4], tex_sample sample) {
    const size_t pixel_bytes = 4 * tex_sample_bytes(sample);
    const size_t size = count * pixel_bytes;
    if (count > 0)
        tex_store_samples(pixels, rgba, 4, sample);
    for (size_t done = pixel_bytes; done < size; done *= 2)
        memcpy((char *)pixels + done, pixels, TEX_MIN(done, size - done));
}

/* Where the surface is: its height over the low mesh, and its place in that mesh's box. */
#include "bake/maps.h"

static tex_status prepare_height(tex_bake_target *target, tex_error *error) {
    tex_shape shape = target->image->shape;
    shape.sample = TEX_SAMPLE_F32;
    return tex_image_create(&target->raw, shape, error);
}

static tex_status shade_height(const tex_bake_target *target, tex_shaded_tile *shaded,
                               tex_error *error) {
    (void)error;
    const tex_tile *tile = shaded->tile;
    for (const tex_texel *texel = tile->texels; texel < tile->texels + tile->texel_count; texel++) {
        double sum = 0;
        for (size_t i = 0; i < texel->sample_count; i++)
            sum += shaded->samples[texel->first_sample + i].height;
        ((float *)tex_image_row(&target->raw, texel->y))[texel->x] =
            (float)(sum / texel->sample_count);
    }
    return TEX_OK;
}

/* The farthest texel becomes black or white. */
static tex_status finish_height(tex_bake_target *target, tex_error *error) {
    (void)error;
    const float rounding_noise = 1e-5F;
    const size_t count = tex_pixel_count(target->raw.shape);
    float *heights = target->raw.pixels;
    float farthest = 0;
    for (size_t i = 0; i < count; i++)
        farthest = TEX_MAX(farthest, fabsf(heights[i]));
    farthest = farthest > rounding_noise ? farthest : 0;
    for (size_t i = 0; i < count; i++)
        heights[i] = farthest > 0 && fabsf(heights[i]) > rounding_noise / 10
                         ? 0.5F + 0.5F * heights[i] / farthest
                         : 0.5F;
    tex_store_samples(target->image->pixels, heights, count, target->image->shape.sample);
    target->pass->report.height_scale = (double)(2 * farthest * target->pass->atlas.mesh->radius);
    return TEX_OK;
}

const tex_map_recipe tex_height_recipe = {.channels = 1,
                                          .deep = true,
                                          .prepare = prepare_height,
                                          .shade = shade_height,
                                          .finish = finish_height};

static float share_between(double value, double low, double high) {
    return high - low > 1e-6 ? (float)((value - low) / (high - low)) : 0.5F;
}

static tex_status shade_position(const tex_bake_target *target, tex_shaded_tile *shaded,
                                 tex_error *error) {
    (void)error;
    const tex_box box = target->pass->baker->low.box;
    for (size_t i = 0; i < shaded->tile->texel_count; i++) {
        const tex_vec3 position = tex_texel_position(shaded, &shaded->tile->texels[i]);
        shaded->values[i][0] = share_between(position.x, box.low.x, box.high.x);
        shaded->values[i][1] = share_between(position.y, box.low.y, box.high.y);
        shaded->values[i][2] = share_between(position.z, box.low.z, box.high.z);
    }
    tex_store_tile(target->image, shaded);
    return TEX_OK;
}

const tex_map_recipe tex_position_recipe = {.channels = 3, .deep = true, .shade = shade_position};

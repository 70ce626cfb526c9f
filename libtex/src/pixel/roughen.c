/* The mean of unit normals is short by about the variance of their slopes (Toksvig, "Mipmapping
 * Normal Maps", 2005), and twice that adds to GGX's alpha squared, the fourth power of roughness.
 */
#include "pixel/roughen.h"

#include "pixel/layout.h"
#include "pixel/resize.h"

#include <math.h>

/* Sums of x, y and z, and a count. */
enum { SUMS = 4 };

static void add_normals(const tex_image *sums, const tex_roughening *how, uint32_t x, uint32_t y,
                        tex_normal_form form) {
    const tex_shape from = how->normals.shape;
    const uint8_t *pixels = tex_image_row(&how->normals, y);
    float *row = tex_image_row(sums, (uint32_t)((uint64_t)y * sums->shape.height / from.height));
    tex_normal_batch batch;
    tex_load_batch(&batch, pixels + x * tex_normal_bytes(form),
                   TEX_MIN(from.width - x, (uint32_t)TEX_NORMAL_BATCH), form, TEX_READ_CENTERED);
    tex_renormalize(&batch, (double)how->bump_scale, form);
    for (size_t i = 0; i < batch.count; i++) {
        float *sum = row + SUMS * ((x + i) * sums->shape.width / from.width);
        sum[0] += (float)batch.x[i];
        sum[1] += (float)batch.y[i];
        sum[2] += (float)batch.z[i];
        sum[3] += 1;
    }
}

static void roughen_level(const tex_image *level, const tex_image *sums,
                          const tex_roughening *how) {
    const tex_shape shape = level->shape;
    for (size_t y = 0; y < shape.height; y++) {
        const float *row = tex_image_row(sums, (uint32_t)(y * sums->shape.height / shape.height));
        uint8_t *sample = (uint8_t *)tex_image_row(level, (uint32_t)y) +
                          how->channel * tex_sample_bytes(shape.sample);
        for (size_t x = 0; x < shape.width; x++, sample += tex_pixel_bytes(shape)) {
            const float *sum = row + SUMS * (x * sums->shape.width / shape.width);
            const float length =
                sqrtf(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]) / sum[3];
            /* Rounding alone must not dull a mirror. */
            const float variance = (1 - length) / fmaxf(length, 1e-3F) - 1e-5F;
            if (variance <= 0)
                continue;
            float value = 0;
            tex_load_samples(&value, sample, 1, shape.sample);
            const float alpha = how->is_smoothness ? (1 - value) * (1 - value) : value * value;
            const float roughness = sqrtf(sqrtf(fminf(alpha * alpha + 2 * variance, 1)));
            value = how->is_smoothness ? 1 - roughness : roughness;
            tex_store_samples(sample, &value, 1, shape.sample);
        }
    }
}

tex_status tex_roughen_mips(tex_mips *mips, const tex_roughening *how, const tex_context *context,
                            tex_error *error) {
    const tex_shape from = how->normals.shape;
    const tex_normal_form form =
        tex_normal_form_of(from, how->normals.meaning.layout, TEX_GREEN_UP, context);
    tex_image sums = {0};
    tex_status status = TEX_OK;
    for (uint32_t level = 1; level < mips->count && status == TEX_OK; level++) {
        const tex_shape to = mips->levels[level].shape;
        const tex_shape shape = {TEX_MIN(to.width, from.width), TEX_MIN(to.height, from.height),
                                 SUMS, TEX_SAMPLE_F32};
        tex_image finer = sums;
        status = level == 1 ? tex_image_create(&sums, shape, error)
                            : tex_resize(&sums, &finer, shape.width, shape.height,
                                         (tex_meaning){.role = TEX_ROLE_DATA}, context, error);
        tex_image_free(&finer);
        for (uint32_t y = 0; level == 1 && status == TEX_OK && y < from.height; y++) {
            for (uint32_t x = 0; x < from.width; x += TEX_NORMAL_BATCH)
                add_normals(&sums, how, x, y, form);
        }
        if (status == TEX_OK)
            roughen_level(&mips->levels[level], &sums, how);
    }
    tex_image_free(&sums);
    return status;
}

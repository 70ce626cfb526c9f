/* Normal maps, and how well one stands for the high mesh. */
#include "bake/maps.h"
#include "pixel/layout.h"

#include <stdlib.h>

static tex_normal_form form_of(const tex_bake_target *target) {
    const tex_meaning meaning = target->image->meaning;
    return (tex_normal_form){target->image->shape.channels, target->image->shape.sample,
                             meaning.layout, .green_down = meaning.green == TEX_GREEN_DOWN};
}

static void *texel_of(const tex_image *image, uint32_t x, uint32_t y) {
    return (char *)tex_image_row(image, y) + x * tex_pixel_bytes(image->shape);
}

void tex_store_tangent_normal(const tex_bake_target *target, uint32_t x, uint32_t y,
                              tex_vec3 normal) {
    const tex_normal_form form = form_of(target);
    /* Shaders rebuild z as positive, so the horizon is the nearest that they come to what is below.
     */
    if (normal.z < 0 && form.layout != TEX_LAYOUT_OCT)
        normal.z = 0;
    normal = tex_vec3_is_zero(normal) ? (tex_vec3){0, 0, 1} : tex_vec3_unit(normal);
    float xyz[3] = {2 * tex_unsigned(normal.x, form.sample) - 1,
                    2 * tex_unsigned(normal.y, form.sample) - 1, (float)normal.z};
    tex_store_normals(texel_of(target->image, x, y), (tex_vectors){xyz, xyz + 1, xyz + 2}, 1, form);
}

static tex_status shade_normal(const tex_bake_target *target, tex_shaded_tile *shaded,
                               tex_error *error) {
    (void)error;
    const tex_tile *tile = shaded->tile;
    for (const tex_texel *texel = tile->texels; texel < tile->texels + tile->texel_count; texel++) {
        tex_vec3 sum = {0, 0, 0};
        for (size_t i = texel->first_sample; i < texel->first_sample + texel->sample_count; i++) {
            const tex_tangent_frame frame =
                tex_tangent_frame_at(target->pass->atlas.mesh, tile->samples[i]);
            sum = tex_vec3_add(sum, tex_to_tangent_space(&frame, shaded->samples[i].normal));
        }
        tex_store_tangent_normal(target, texel->x, texel->y, sum);
    }
    return TEX_OK;
}

const tex_map_recipe tex_normal_recipe = {.shade = shade_normal};

static tex_status shade_object_normal(const tex_bake_target *target, tex_shaded_tile *shaded,
                                      tex_error *error) {
    (void)error;
    const tex_sample sample = target->image->shape.sample;
    for (size_t i = 0; i < shaded->tile->texel_count; i++) {
        const tex_vec3 normal = tex_texel_normal(shaded, &shaded->tile->texels[i]);
        shaded->values[i][0] = tex_unsigned(normal.x, sample);
        shaded->values[i][1] = tex_unsigned(normal.y, sample);
        shaded->values[i][2] = tex_unsigned(normal.z, sample);
    }
    tex_store_tile(target->image, shaded);
    return TEX_OK;
}

const tex_map_recipe tex_object_normal_recipe = {.channels = 3, .shade = shade_object_normal};

/* As a shader reads it: bilinear, and with z rebuilt. */
static tex_vec3 read_map(const tex_bake_target *target, tex_barycentric at) {
    const tex_atlas *atlas = &target->pass->atlas;
    const tex_normal_form form = form_of(target);
    const tex_uv_triangle t = tex_uv_triangle_of(atlas, at.triangle);
    const double u = (double)at.u;
    const double v = (double)at.v;
    const double x = t.x[0] + (t.x[1] - t.x[0]) * u + (t.x[2] - t.x[0]) * v - 0.5;
    const double y = t.y[0] + (t.y[1] - t.y[0]) * u + (t.y[2] - t.y[0]) * v - 0.5;
    tex_vec3 mixed = {0, 0, 0};
    for (int corner = 0; corner < 4; corner++) {
        const double column = floor(x) + (corner & 1);
        const double row = floor(y) + (corner >> 1);
        float xyz[3];
        tex_load_normals((tex_vectors){xyz, xyz + 1, xyz + 2},
                         texel_of(target->image,
                                  tex_edge_index((int64_t)column, atlas->width, TEX_EDGE_WRAP),
                                  tex_edge_index((int64_t)row, atlas->height, TEX_EDGE_WRAP)),
                         1, form, TEX_READ_AS_GPU);
        mixed =
            tex_vec3_step(mixed, tex_vec3_load(xyz), (1 - fabs(x - column)) * (1 - fabs(y - row)));
    }
    if (!tex_layout_is_octahedral(form.layout))
        mixed.z = sqrt(fmax(1 - mixed.x * mixed.x - mixed.y * mixed.y, 0));
    return mixed;
}

/* The points are spread over the surface, not the texels, so the figure takes in too few texels,
 * rounding, and islands that show another's texels. */
tex_status tex_measure_normals(const tex_bake_target *target, double *degrees, tex_error *error) {
    enum { POINTS = 8192 };
    const tex_atlas *atlas = &target->pass->atlas;
    const tex_baker *baker = target->pass->baker;
    uint32_t *triangles = calloc(atlas->face_count, sizeof *triangles);
    tex_barycentric *points = calloc(POINTS, sizeof *points);
    tex_bake_sample *samples = calloc(POINTS, sizeof *samples);
    const bool allocated = triangles && points && samples;
    if (allocated) {
        for (size_t i = 0; i < atlas->face_count; i++)
            triangles[i] = atlas->faces[i].triangle;
        tex_scatter_points(points, POINTS, &baker->low, triangles, atlas->face_count);
        tex_project(samples, baker, points, POINTS);
        double sum = 0;
        size_t count = 0;
        for (size_t i = 0; i < POINTS; i++) {
            if (samples[i].missed)
                continue;
            const tex_tangent_frame frame = tex_tangent_frame_at(atlas->mesh, points[i]);
            sum += tex_vec3_angle(tex_from_tangent_space(&frame, read_map(target, points[i])),
                                  samples[i].normal);
            count++;
        }
        *degrees = count ? sum / (double)count * 180 / TEX_PI : -1;
    }
    free(triangles);
    free(points);
    free(samples);
    return allocated ? TEX_OK : TEX_FAIL_MEMORY(error);
}

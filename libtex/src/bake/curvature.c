/* Curvature: the bending within the radius, under a bell-shaped weight. It takes no rays, so it has
 * no noise. A sphere of radius R gets 0.5 + radius / 2R, and a right-angled edge 0.9. */
#include "bake/bending.h"
#include "bake/maps.h"
#include "bake/solids.h"

#include <stdlib.h>

enum { LANES = 8, MOST_NEARBY = 1024 };

/* The bends that can matter within (TEX_BEND_CELL - 1) radii of `center`, measured from it. */
typedef struct nearby_bends {
    tex_vec3 center;
    uint32_t solid;
    size_t count; /* a multiple of LANES */
    float positions[3][MOST_NEARBY];
    float normals[3][MOST_NEARBY];
    float amounts[MOST_NEARBY];
} nearby_bends;

static void release(void *state) {
    tex_bending_free(state);
    free(state);
}

/* A radius below a texel would fall between them. */
static tex_status prepare(tex_bake_target *target, tex_error *error) {
    const tex_atlas *atlas = &target->pass->atlas;
    double area = 0;
    double texels = 0;
    for (size_t i = 0; i < atlas->face_count; i++) {
        const uint32_t triangle = atlas->faces[i].triangle;
        area += tex_vec3_length(tex_shell_face(&target->pass->baker->low, triangle)) / 2;
        texels += fabs(tex_uv_triangle_of(atlas, triangle).area);
    }
    target->state = calloc(1, sizeof(tex_bending));
    if (!target->state)
        return TEX_FAIL_MEMORY(error);
    return tex_bending_create(target->state, target->pass->baker,
                              fmax(target->radius, tex_clamp(sqrt(area / texels), 1e-5, 1)), error);
}

static size_t first_from(const tex_bending *bending, uint64_t key) {
    size_t low = 0;
    for (size_t high = bending->count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (bending->bends[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_bend(nearby_bends *nearby, tex_vec3 offset, const tex_bend *bend) {
    const size_t at = nearby->count++;
    nearby->positions[0][at] = (float)offset.x;
    nearby->positions[1][at] = (float)offset.y;
    nearby->positions[2][at] = (float)offset.z;
    for (size_t axis = 0; axis < 3; axis++)
        nearby->normals[axis][at] = bend->normal[axis];
    nearby->amounts[at] = bend->amount;
}

static void list_nearby(nearby_bends *nearby, const tex_bending *bending, tex_vec3 center,
                        uint32_t solid) {
    const uint64_t corner = tex_cell_key(center, TEX_BEND_CELL * bending->radius) -
                            ((uint64_t)1 << 40 | (uint64_t)1 << 20 | 1);
    nearby->center = center;
    nearby->solid = solid;
    nearby->count = 0;
    for (uint64_t row = 0; row < 9; row++) {
        const uint64_t key = corner + (row / 3 << 40) + (row % 3 << 20);
        for (size_t i = first_from(bending, key);
             i < bending->count && bending->bends[i].key < key + 3; i++) {
            const tex_vec3 offset =
                tex_vec3_scale(tex_vec3_sub(tex_vec3_load(bending->bends[i].position), center),
                               1 / bending->radius);
            if (tex_vec3_dot(offset, offset) < TEX_BEND_CELL * TEX_BEND_CELL &&
                (bending->bends[i].solid == solid || bending->bends[i].solid == 0) &&
                nearby->count < MOST_NEARBY)
                add_bend(nearby, offset, &bending->bends[i]);
        }
    }
    while (nearby->count % LANES)
        add_bend(nearby, (tex_vec3){0, 0, 0}, &(tex_bend){0});
}

/* What faces the other way is the next finger, or the back of a wall, and does not count. */
static double weigh_nearby(const nearby_bends *nearby, tex_vec3 offset, tex_vec3 normal) {
    float at[3];
    float up[3];
    float sums[LANES] = {0};
    tex_vec3_store(at, offset);
    tex_vec3_store(up, normal);
    float terms[MOST_NEARBY];
    for (size_t i = 0; i < nearby->count; i++) {
        const float x = nearby->positions[0][i] - at[0];
        const float y = nearby->positions[1][i] - at[1];
        const float z = nearby->positions[2][i] - at[2];
        const float facing = nearby->normals[0][i] * up[0] + nearby->normals[1][i] * up[1] +
                             nearby->normals[2][i] * up[2];
        const float bell = TEX_MAX(1 - (x * x + y * y + z * z), 0);
        terms[i] = nearby->amounts[i] * bell * bell * tex_clampf(1 + 2 * facing, 0, 1);
    }
    for (size_t first = 0; first + LANES <= nearby->count; first += LANES) {
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += terms[first + lane];
    }
    double sum = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        sum += (double)sums[lane];
    return sum;
}

static tex_status shade(const tex_bake_target *target, tex_shaded_tile *shaded, tex_error *error) {
    (void)error;
    const tex_bending *bending = target->state;
    const double bell_area = TEX_PI / 3 * bending->radius * bending->radius;
    nearby_bends nearby;
    for (size_t i = 0; i < shaded->tile->texel_count; i++) {
        const tex_texel *texel = &shaded->tile->texels[i];
        const tex_vec3 position = tex_texel_position(shaded, texel);
        const tex_bake_sample *first = &shaded->samples[texel->first_sample];
        const uint32_t solid = first->missed ? 0 : tex_solid_of(first->shell, first->at.triangle);
        if (i == 0 || solid != nearby.solid ||
            tex_vec3_length(tex_vec3_sub(position, nearby.center)) >
                (TEX_BEND_CELL - 1) * bending->radius)
            list_nearby(&nearby, bending, position, solid);
        const tex_vec3 offset =
            tex_vec3_scale(tex_vec3_sub(position, nearby.center), 1 / bending->radius);
        double curvature =
            weigh_nearby(&nearby, offset, tex_texel_normal(shaded, texel)) / bell_area;
        for (size_t j = 0; bending->edges_only && j < texel->sample_count; j++) {
            const tex_bake_sample *sample = &shaded->samples[texel->first_sample + j];
            if (!sample->missed)
                curvature +=
                    tex_curvature_at(bending, sample->shell, sample->at) / texel->sample_count;
        }
        shaded->values[i][0] =
            tex_unsigned(curvature * target->radius, target->image->shape.sample);
    }
    tex_store_tile(target->image, shaded);
    return TEX_OK;
}

const tex_map_recipe tex_curvature_recipe = {
    .channels = 1, .radius = 1, .prepare = prepare, .shade = shade, .release = release};

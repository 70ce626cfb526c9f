/* Occlusion, bent normals and thickness: rays over the hemisphere above the surface, or below it.
 *
 * The directions are fixed in space, and each is weighted by its cosine, so that the rays of a
 * packet run parallel however rough the surface is. They come from a low-discrepancy sequence, of
 * which each texel in a square of 16 takes its own stretch: Keller and Heidrich, "Interleaved
 * Sampling" (2001). The denoiser then gives every texel the benefit of all 16. */
#include "bake/maps.h"

#include <stdlib.h>

enum { PHASES = TEX_INTERLEAVE * TEX_INTERLEAVE };

/* In the unit sphere: how far off its surface a ray starts, to be clear of rounding. */
#define CLEARANCE 3e-5

/* Sums over a texel's rays, each times its cosine. */
typedef struct ray_sums {
    float weight;
    float open;      /* the share of its length that the ray ran */
    float toward[3]; /* its direction, if it met nothing */
    float around[3]; /* its direction */
} ray_sums;

typedef struct ray_start {
    float origin[3];
    float normal[3];
} ray_start;

typedef struct tex_visibility {
    double radius;
    uint32_t rays;
    bool inward;
    ray_sums sums[TEX_TILE_TEXELS];
    ray_start starts[]; /* of each sample */
} tex_visibility;

/* An extensible rank-1 lattice on a hemisphere (Hickernell and others, 2000): every aligned stretch
 * of 2^n points is a lattice itself. The generator had the least error on random round occluders,
 * at 16 to 16,384 points. The pole is tilted, so that no wall lines up with it. */
static tex_vec3 lattice_direction(uint32_t index, uint32_t count) {
    static const tex_vec3 axes[3] = {{0.8, -0.36, 0.48}, {0, 0.8, 0.6}, {-0.6, -0.48, 0.64}};
    const uint32_t generator = 6441;
    uint32_t reversed = 0;
    for (uint32_t bit = 1U << 31; index; index >>= 1, bit >>= 1)
        reversed |= index & 1 ? bit : 0;
    const double height = reversed / 0x1p32 + 0.5 / count;
    const double turn = 2 * TEX_PI * ((uint32_t)(reversed * generator) / 0x1p32);
    const double ring = sqrt(1 - height * height);
    return tex_vec3_step(tex_vec3_step(tex_vec3_scale(axes[1], height), axes[0], ring * cos(turn)),
                         axes[2], ring * sin(turn));
}

/* The state is each phase's axes. A texel turns an axis to its own side. */
static tex_status prepare(tex_bake_target *target, tex_error *error) {
    const uint32_t rays = target->request.params->rays;
    float(*axes)[3] = target->state = calloc((size_t)PHASES * rays, sizeof *axes);
    if (!axes)
        return TEX_FAIL_MEMORY(error);
    uint32_t stretch = 1;
    while (stretch < rays)
        stretch *= 2;
    for (uint32_t phase = 0; phase < PHASES; phase++) {
        /* Phases start at different quarters, so that their first rays complete each other too. */
        const uint32_t start = phase % 4 * (stretch / 4);
        for (uint32_t ray = 0; ray < rays; ray++)
            tex_vec3_store(axes[phase * rays + ray],
                           lattice_direction(phase * stretch + (ray ^ start), PHASES * stretch));
    }
    const tex_shape shape = target->image->shape;
    return tex_image_create(
        &target->raw,
        (tex_shape){shape.width, shape.height, TEX_MIN(shape.channels, 3), TEX_SAMPLE_U16}, error);
}

/* Lifts a point of a flat triangle to the round surface that its normals describe, or the facets
 * would shade each other: Hanika, "Hacking the Shadow Terminator" (2021). */
static ray_start start_of(const tex_bake_sample *sample, bool inward, bool is_bevelled) {
    const tex_shell *shell = sample->shell;
    /* A bevel turns only the normal, so rays around that would meet their own face. */
    const tex_vec3 own = is_bevelled ? tex_shell_normal(shell, sample->at) : sample->normal;
    const bool is_turned = inward != (tex_vec3_dot(own, sample->normal) < 0);
    const tex_vec3 normal = tex_vec3_scale(own, is_turned ? -1 : 1);
    const double weights[3] = {(double)(1 - sample->at.u - sample->at.v), (double)sample->at.u,
                               (double)sample->at.v};
    double lift = 0;
    double extent = 1;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner = 3 * sample->at.triangle + i;
        const tex_vec3 toward = tex_vec3_sub(tex_corner_position(shell, corner), sample->position);
        const tex_vec3 up = tex_corner_normal(shell, corner);
        lift += weights[i] * tex_vec3_dot(toward, up) * tex_vec3_dot(up, normal);
        extent = TEX_MAX(extent, (fabs(toward.x) + fabs(toward.y) + fabs(toward.z)) / 30);
    }
    ray_start start;
    tex_vec3_store(start.origin,
                   tex_vec3_step(sample->position, normal, TEX_MAX(lift, 0) + CLEARANCE * extent));
    tex_vec3_store(start.normal, normal);
    return start;
}

/* Up to a packet's worth of texels that lie together and share a phase. */
typedef struct ray_batch {
    size_t count;
    uint16_t texels[TEX_PACKET_SIZE];
} ray_batch;

static void cast_batch(const tex_bake_target *target, tex_shaded_tile *shaded,
                       const ray_batch *batch, uint32_t phase, uint32_t first, uint32_t end) {
    tex_visibility *found = shaded->visibility;
    const float *axes = (const float *)target->state + 3 * (size_t)phase * found->rays;
    const float radius = (float)found->radius;
    const uint32_t turns = target->pass->atlas.samples * target->pass->atlas.samples;
    float sums[8][TEX_PACKET_SIZE] = {{0}};
    float normals[3][TEX_PACKET_SIZE] = {{0}};
    float cosines[TEX_PACKET_SIZE];
    tex_packet packet = {.count = batch->count};
    for (uint32_t turn = 0; turn < turns; turn++) {
        for (size_t lane = 0; lane < batch->count; lane++) {
            const tex_texel *texel = &shaded->tile->texels[batch->texels[lane]];
            const ray_start *start =
                &found->starts[texel->first_sample + (turn + phase) % texel->sample_count];
            for (size_t i = 0; i < 3; i++) {
                packet.origins[i][lane] = start->origin[i];
                normals[i][lane] = start->normal[i];
            }
        }
        const uint32_t last = first + (end - first) * (turn + 1) / turns;
        for (size_t ray = first + (end - first) * turn / turns; ray < last; ray++) {
            const float *axis = axes + 3 * ray;
            for (size_t lane = 0; lane < TEX_PACKET_SIZE; lane++) {
                const float cosine = normals[0][lane] * axis[0] + normals[1][lane] * axis[1] +
                                     normals[2][lane] * axis[2];
                for (size_t i = 0; i < 3; i++)
                    packet.directions[i][lane] = cosine < 0 ? -axis[i] : axis[i];
                cosines[lane] = fabsf(cosine);
                packet.lengths[lane] = radius;
            }
            (found->inward ? tex_trace_first : tex_trace_any)(target->pass->baker->tracer, &packet);
            for (size_t lane = 0; lane < TEX_PACKET_SIZE; lane++) {
                const float open = cosines[lane] * (TEX_MAX(packet.lengths[lane], 0) / radius);
                sums[0][lane] += cosines[lane];
                sums[1][lane] += open;
                for (size_t i = 0; i < 3; i++) {
                    sums[2 + i][lane] += open * packet.directions[i][lane];
                    sums[5 + i][lane] += cosines[lane] * packet.directions[i][lane];
                }
            }
        }
    }
    for (size_t lane = 0; lane < batch->count; lane++) {
        ray_sums *total = &found->sums[batch->texels[lane]];
        total->weight += sums[0][lane];
        total->open += sums[1][lane];
        for (size_t i = 0; i < 3; i++) {
            total->toward[i] += sums[2 + i][lane];
            total->around[i] += sums[5 + i][lane];
        }
    }
}

static size_t square_of(const tex_texel *texel) {
    enum { ACROSS = TEX_TILE_SIDE / TEX_INTERLEAVE };
    return texel->y / TEX_INTERLEAVE % ACROSS * ACROSS + texel->x / TEX_INTERLEAVE % ACROSS;
}

/* Neighbours get stretches that complete each other, as in a Bayer matrix. */
static uint32_t phase_of(const tex_texel *texel) {
    return (texel->x & 1) | (texel->y & 1) << 1 | (texel->x & 2) << 1 | (texel->y & 2) << 2;
}

static void cast_round(const tex_bake_target *target, tex_shaded_tile *shaded, const bool *settled,
                       uint32_t first, uint32_t end) {
    ray_batch batches[PHASES] = {{0}};
    for (size_t i = 0; i < shaded->tile->texel_count; i++) {
        const tex_texel *texel = &shaded->tile->texels[i];
        ray_batch *batch = &batches[phase_of(texel)];
        if (settled[square_of(texel)])
            continue;
        batch->texels[batch->count++] = (uint16_t)i;
        if (batch->count == TEX_PACKET_SIZE) {
            cast_batch(target, shaded, batch, phase_of(texel), first, end);
            batch->count = 0;
        }
    }
    for (uint32_t phase = 0; phase < PHASES; phase++) {
        if (batches[phase].count > 0)
            cast_batch(target, shaded, &batches[phase], phase, first, end);
    }
}

/* A square whose rays are nearly all open, or all blocked, has little noise, and casts no more. */
static void find_settled(bool *settled, const tex_shaded_tile *shaded, float dissent) {
    float sums[TEX_TILE_TEXELS / PHASES][3] = {{0}};
    for (size_t i = 0; i < shaded->tile->texel_count; i++) {
        float *square = sums[square_of(&shaded->tile->texels[i])];
        square[0] += shaded->visibility->sums[i].weight;
        square[1] += shaded->visibility->sums[i].open;
        square[2]++;
    }
    for (size_t i = 0; i < TEX_COUNT_OF(sums); i++)
        settled[i] = sums[i][2] == PHASES &&
                     TEX_MIN(sums[i][1], sums[i][0] - sums[i][1]) < dissent * sums[i][0];
}

static tex_status cast_rays(const tex_bake_target *target, tex_shaded_tile *shaded, bool inward,
                            tex_error *error) {
    const uint32_t rays = target->request.params->rays;
    if (!shaded->visibility)
        shaded->visibility =
            calloc(1, sizeof(tex_visibility) +
                          tex_tile_capacity(&target->pass->atlas) * sizeof(ray_start));
    tex_visibility *found = shaded->visibility;
    if (!found)
        return TEX_FAIL_MEMORY(error);
    if (shaded->has_visibility && found->radius == target->radius && found->rays == rays &&
        found->inward == inward)
        return TEX_OK;
    *found = (tex_visibility){.radius = target->radius, .rays = rays, .inward = inward};
    shaded->has_visibility = true;
    for (size_t i = 0; i < shaded->tile->sample_count; i++)
        found->starts[i] =
            start_of(&shaded->samples[i], inward, target->pass->baker->bevels != NULL);
    bool settled[TEX_TILE_TEXELS / PHASES] = {0};
    const uint32_t quarter = rays >= 64 ? rays / 4 : 0;
    const uint32_t half = rays >= 16 ? rays / 2 : rays;
    if (quarter > 0) {
        cast_round(target, shaded, settled, 0, quarter);
        find_settled(settled, shaded, 0.004F);
    }
    cast_round(target, shaded, settled, quarter, half);
    find_settled(settled, shaded, quarter > 0 ? 0.06F : 0.002F);
    if (half < rays)
        cast_round(target, shaded, settled, half, rays);
    return TEX_OK;
}

static float open_share(const ray_sums *sums) {
    return sums->weight > 0 ? sums->open / sums->weight : 1;
}

static tex_status shade_grey(const tex_bake_target *target, tex_shaded_tile *shaded,
                             tex_error *error) {
    TEX_TRY(cast_rays(target, shaded, target->request.map == TEX_BAKE_THICKNESS, error));
    for (size_t i = 0; i < shaded->tile->texel_count; i++)
        shaded->values[i][0] = open_share(&shaded->visibility->sums[i]);
    tex_store_tile(&target->raw, shaded);
    return TEX_OK;
}

static void store_grey(const tex_bake_target *target, uint32_t x, uint32_t y,
                       const float values[3]) {
    const tex_sample sample = target->image->shape.sample;
    tex_store_samples((char *)tex_image_row(target->image, y) + x * tex_sample_bytes(sample),
                      values, 1, sample);
}

static tex_status finish_grey(tex_bake_target *target, tex_error *error) {
    return tex_denoise(target, store_grey, error);
}

static tex_status finish_occlusion(tex_bake_target *target, tex_error *error) {
    TEX_TRY(tex_pad_buried(target, error));
    return finish_grey(target, error);
}

const tex_map_recipe tex_occlusion_recipe = {.channels = 1,
                                             .casts_rays = true,
                                             .radius = 50,
                                             .prepare = prepare,
                                             .shade = shade_grey,
                                             .finish = finish_occlusion,
                                             .release = free};
const tex_map_recipe tex_thickness_recipe = {.channels = 1,
                                             .casts_rays = true,
                                             .radius = 10,
                                             .prepare = prepare,
                                             .shade = shade_grey,
                                             .finish = finish_grey,
                                             .release = free};

/* All of a texel's rays should add up to 2/3 of its normal. Taking out their error leaves an open
 * surface with exactly its own. */
static tex_vec3 bent_normal(const ray_sums *sums, tex_vec3 normal) {
    const double open = (double)open_share(sums);
    const double scale = sums->weight > 0 ? 1 / (double)sums->weight : 0;
    const tex_vec3 excess =
        tex_vec3_step(tex_vec3_load(sums->toward), tex_vec3_load(sums->around), -open);
    return tex_vec3_step(tex_vec3_scale(excess, scale), normal, fmax(open, 0.002) * 2 / 3);
}

static tex_status shade_bent(const tex_bake_target *target, tex_shaded_tile *shaded,
                             tex_error *error) {
    TEX_TRY(cast_rays(target, shaded, false, error));
    for (size_t i = 0; i < shaded->tile->texel_count; i++) {
        const tex_texel *texel = &shaded->tile->texels[i];
        const tex_vec3 bent =
            bent_normal(&shaded->visibility->sums[i], tex_texel_normal(shaded, texel));
        tex_vec3 sum = {0, 0, 0};
        for (size_t j = 0; j < texel->sample_count; j++) {
            const tex_tangent_frame frame = tex_tangent_frame_at(
                target->pass->atlas.mesh, shaded->tile->samples[texel->first_sample + j]);
            sum = tex_vec3_add(sum, tex_to_tangent_space(&frame, bent));
        }
        tex_vec3_store(shaded->values[i],
                       tex_vec3_step((tex_vec3){0.5, 0.5, 0.5}, tex_vec3_unit(sum),
                                     0.5 * tex_vec3_length(bent)));
    }
    tex_store_tile(&target->raw, shaded);
    return TEX_OK;
}

static void store_bent(const tex_bake_target *target, uint32_t x, uint32_t y,
                       const float values[3]) {
    const double middle = 32768.0 / UINT16_MAX;
    tex_store_tangent_normal(
        target, x, y, tex_vec3_sub(tex_vec3_load(values), (tex_vec3){middle, middle, middle}));
}

static tex_status finish_bent(tex_bake_target *target, tex_error *error) {
    return tex_denoise(target, store_bent, error);
}

const tex_map_recipe tex_bent_normal_recipe = {.casts_rays = true,
                                               .radius = 50,
                                               .prepare = prepare,
                                               .shade = shade_bent,
                                               .finish = finish_bent,
                                               .release = free};

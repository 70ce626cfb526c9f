/* Filtering a sky. Each block of directions sums a cut through a tree of the sky's patches, finer
 * near the block, as in Walter and others, "Lightcuts" (2005). Unlike random samples, that leaves a
 * small, bright sun smooth. */
#include "render/environment.h"

#include "core/parallel.h"
#include "render/kernels.h"

#include <math.h>
#include <string.h>

enum {
    LEAF_SIDE = 128,
    ROOT_SIDE = 4,
    BLOCK_SIDE = 8, /* squared, it is TEX_SPAN */
    DIFFUSE_SIDE = 32,
    RESPONSE_SAMPLES = 256
};

/* Of the levels after the mirror's: each has a texel or two across its lobe. */
static const int32_t LEVEL_SIDES[TEX_ROUGHNESS_LEVELS] = {0, 128, 96, 64, 32, 32, 24, 24, 24};

static const struct {
    float peak;       /* even a dielectric's 4% of this is white, and 16 bits still resolve shade */
    float opening;    /* a patch is split if it is wider than this share of its distance */
    float lobe_width; /* in radians for each unit of alpha; nearer than this counts as this */
    float widest_lobe; /* beyond which the horizon sets the need for detail */
    float texel_angle; /* the side of an octahedral map, in radians, if its texels were square */
} TUNED = {
    .peak = 32, .opening = 0.4F, .lobe_width = 1.3F, .widest_lobe = 0.5F, .texel_angle = 3.55F};

typedef struct patch {
    tex_emitter light; /* its direction is the centre of its light */
    float moment[3];   /* the same, not yet of unit length */
} patch;

typedef struct filtering {
    tex_environment_maps *environment;
    const tex_sky *sky;
    const tex_render_kernels *kernels;
    patch *patches;    /* every depth of the tree */
    tex_emitter *cuts; /* LEAF_SIDE squared for each worker */
} filtering;

static patch *patch_at(const filtering *job, int32_t side, int32_t x, int32_t y) {
    return job->patches + (side * side - 1) / 3 + y * side + x;
}

static float normalize(float unit[3], const float v[3]) {
    const float shrink = 1 / sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + 1e-36F);
    for (size_t c = 0; c < 3; c++)
        unit[c] = v[c] * shrink;
    return shrink;
}

/* Gives the solid angle of the texel. */
static float direction_of(int32_t side, int32_t column, int32_t row, float direction[3]) {
    const float step = 2 / (float)side;
    const float x = ((float)column + 0.5F) * step - 1;
    const float y = 1 - ((float)row + 0.5F) * step;
    const float z = 1 - fabsf(x) - fabsf(y);
    const float fold = TEX_MAX(-z, 0);
    const float shrink =
        normalize(direction, (float[]){x - copysignf(fold, x), y - copysignf(fold, y), z});
    return step * step * shrink * shrink * shrink;
}

static uint16_t code_of(float share) {
    return (uint16_t)(tex_clampf(share, 0, 1) * UINT16_MAX + 0.5F);
}

static void add_to_patch(patch *sum, const float flux[3], const float moment[3],
                         float solid_angle) {
    sum->light.solid_angle += solid_angle;
    for (size_t c = 0; c < 3; c++) {
        sum->light.flux[c] += flux[c];
        sum->moment[c] += moment[c];
    }
}

/* The mirror's level, and a row of the tree's leaves. */
static tex_status sample_sky(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const filtering *job = state;
    const int32_t side = (int32_t)job->sky->size;
    const int32_t leaf = side / LEAF_SIDE;
    const float per_peak = 1 / job->environment->reflected_peak;
    for (int32_t y = (int32_t)index * leaf; y < ((int32_t)index + 1) * leaf; y++) {
        for (int32_t x = 0; x < side; x++) {
            float toward[3];
            float light[3];
            const float solid_angle = direction_of(side, x, y, toward);
            job->sky->radiance(job->sky->state, toward, light);
            uint16_t *texel = tex_texel(&job->environment->reflected, 0, x, y);
            const float weight = (light[0] + light[1] + light[2] + 1e-6F) * solid_angle;
            for (size_t c = 0; c < 3; c++) {
                texel[c] = code_of(light[c] * per_peak);
                light[c] *= solid_angle;
                toward[c] *= weight;
            }
            add_to_patch(patch_at(job, LEAF_SIDE, x / leaf, (int32_t)index), light, toward,
                         solid_angle);
        }
    }
    return TEX_OK;
}

static void build_tree(const filtering *job) {
    for (int32_t side = LEAF_SIDE; side > 1; side /= 2) {
        for (int32_t y = 0; y < side; y++) {
            for (int32_t x = 0; x < side; x++) {
                patch *child = patch_at(job, side, x, y);
                normalize(child->light.direction, child->moment);
                add_to_patch(patch_at(job, side / 2, x / 2, y / 2), child->light.flux,
                             child->moment, child->light.solid_angle);
            }
        }
    }
}

typedef struct cutting {
    const filtering *job;
    float centre[3];
    float radius; /* of the block; distances are chords */
    float lobe;
    tex_emitter *emitters;
    size_t count;
} cutting;

static float chord(const float a[3], const float b[3]) {
    return sqrtf(TEX_MAX(2 - 2 * (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]), 0));
}

static void cut_tree(cutting *cut, int32_t side, int32_t x, int32_t y) {
    const tex_emitter *light = &patch_at(cut->job, side, x, y)->light;
    const float width = TUNED.texel_angle / (float)side;
    const float distance = chord(light->direction, cut->centre) - cut->radius - width / 2;
    if (side == LEAF_SIDE || width <= TUNED.opening * TEX_MAX(distance, cut->lobe)) {
        const bool above_horizon = distance * distance < 2 || distance < 0;
        if (above_horizon)
            cut->emitters[cut->count++] = *light;
        return;
    }
    for (int32_t child = 0; child < 4; child++)
        cut_tree(cut, 2 * side, 2 * x + child % 2, 2 * y + child / 2);
}

/* One level of one map. */
typedef struct target {
    const tex_texture *texture;
    uint32_t level;
    float alpha;
    float peak;
} target;

static void filter_block(const filtering *job, target map, int32_t left, int32_t top,
                         tex_emitter *emitters) {
    tex_gathering gathering;
    float toward[TEX_SPAN][3];
    cutting cut = {.job = job, .emitters = emitters, .lobe = TUNED.widest_lobe};
    for (int32_t i = 0; i < TEX_SPAN; i++) {
        direction_of(map.texture->width[map.level], left + i % BLOCK_SIDE, top + i / BLOCK_SIDE,
                     toward[i]);
        for (size_t c = 0; c < 3; c++)
            cut.centre[c] += gathering.direction[c][i] = toward[i][c];
    }
    normalize(cut.centre, cut.centre);
    for (size_t i = 0; i < TEX_SPAN; i++)
        cut.radius = fmaxf(cut.radius, chord(toward[i], cut.centre));
    if (map.alpha > 0)
        cut.lobe = TEX_MIN(TUNED.lobe_width * map.alpha, cut.lobe);
    for (int32_t i = 0; i < ROOT_SIDE * ROOT_SIDE; i++)
        cut_tree(&cut, ROOT_SIDE, i % ROOT_SIDE, i / ROOT_SIDE);
    job->kernels->gather(emitters, cut.count, map.alpha, &gathering);
    for (int32_t i = 0; i < TEX_SPAN; i++) {
        uint16_t *texel =
            tex_texel(map.texture, map.level, left + i % BLOCK_SIDE, top + i / BLOCK_SIDE);
        for (size_t c = 0; c < 3; c++)
            texel[c] = code_of(gathering.radiance[c][i] / map.peak);
    }
}

/* Past its side, an octahedral map goes on as itself, turned half round. */
static void fold_border(const tex_texture *texture, uint32_t level) {
    const int32_t side = texture->width[level];
    const size_t bytes = 3 * sizeof *texture->values;
    for (int32_t y = 0; y < side; y++) {
        memcpy(tex_texel(texture, level, -1, y), tex_texel(texture, level, 0, side - 1 - y), bytes);
        memcpy(tex_texel(texture, level, side, y),
               tex_texel(texture, level, side - 1, side - 1 - y), bytes);
    }
    for (int32_t x = -1; x <= side; x++) {
        memcpy(tex_texel(texture, level, x, -1), tex_texel(texture, level, side - 1 - x, 0), bytes);
        memcpy(tex_texel(texture, level, x, side),
               tex_texel(texture, level, side - 1 - x, side - 1), bytes);
    }
}

/* Samples half vectors by GGX's visible normals, as in Dupuy and Benyoub, "Sampling Visible GGX
 * Normals with Spherical Caps" (2023), on a Fibonacci spiral. */
static void integrate_response(float nv, float roughness, float turns[RESPONSE_SAMPLES][2],
                               uint16_t texel[2]) {
    const float alpha = roughness * roughness;
    const float a2 = alpha * alpha;
    const float view[3] = {sqrtf(1 - nv * nv), 0, nv};
    const float view_shadow = sqrtf(nv * nv * (1 - a2) + a2);
    const float stretched[2] = {view[0] * alpha / view_shadow, nv / view_shadow};
    float whole = 0;
    float grazing = 0;
    for (size_t i = 0; i < RESPONSE_SAMPLES; i++) {
        const float z = ((float)i + 0.5F) / RESPONSE_SAMPLES * (1 + stretched[1]) - stretched[1];
        const float ring = sqrtf(TEX_MAX(1 - z * z, 0));
        float half[3];
        normalize(half, (float[]){alpha * (ring * turns[i][0] + stretched[0]),
                                  alpha * ring * turns[i][1], z + stretched[1]});
        const float vh = view[0] * half[0] + nv * half[2];
        const float nl = TEX_MAX(2 * vh * half[2] - nv, 0);
        const float seen =
            nl * (nv + view_shadow) / (nl * view_shadow + nv * sqrtf(nl * nl * (1 - a2) + a2));
        const float rest = 1 - vh;
        whole += seen;
        grazing += seen * rest * rest * rest * rest * rest;
    }
    texel[0] = code_of((whole - grazing) / RESPONSE_SAMPLES);
    texel[1] = code_of(grazing / RESPONSE_SAMPLES);
}

static void tabulate_response(const tex_texture *response) {
    const double golden_angle = TEX_PI * (3 - sqrt(5));
    float turns[RESPONSE_SAMPLES][2];
    for (size_t i = 0; i < RESPONSE_SAMPLES; i++) {
        turns[i][0] = (float)cos((double)i * golden_angle);
        turns[i][1] = (float)sin((double)i * golden_angle);
    }
    const float step = 1.0F / (TEX_RESPONSE_SIZE - 1);
    for (int32_t y = 0; y < TEX_RESPONSE_SIZE; y++) {
        for (int32_t x = 0; x < TEX_RESPONSE_SIZE; x++)
            integrate_response(tex_clampf((float)x * step, 1e-3F, 1),
                               TEX_MAX(1 - (float)y * step, TEX_LEAST_ROUGHNESS), turns,
                               tex_texel(response, 0, x, y));
    }
}

/* A task for each level after the mirror's, then the response table, then the diffuse map. */
static tex_status filter_level(void *state, size_t index, size_t worker, tex_error *error) {
    (void)error;
    const filtering *job = state;
    const tex_environment_maps *environment = job->environment;
    const uint32_t level = (uint32_t)index + 1;
    if (level == TEX_ROUGHNESS_LEVELS) {
        tabulate_response(&environment->response);
        return TEX_OK;
    }
    const float roughness = (float)level / (TEX_ROUGHNESS_LEVELS - 1);
    const target map = level < TEX_ROUGHNESS_LEVELS
                           ? (target){&environment->reflected, level, roughness * roughness,
                                      environment->reflected_peak}
                           : (target){&environment->diffuse, 0, 0, environment->diffuse_peak};
    const int32_t side = map.texture->width[map.level];
    for (int32_t top = 0; top < side; top += BLOCK_SIDE) {
        for (int32_t left = 0; left < side; left += BLOCK_SIDE)
            filter_block(job, map, left, top, job->cuts + worker * LEAF_SIDE * LEAF_SIDE);
    }
    fold_border(map.texture, map.level);
    return TEX_OK;
}

static tex_status allocate_square(tex_texture *texture, uint32_t channels, int32_t side,
                                  uint32_t levels, tex_error *error) {
    *texture = (tex_texture){.channels = channels, .level_count = levels};
    for (uint32_t level = 0; level < levels; level++)
        texture->width[level] = texture->height[level] = level ? LEVEL_SIDES[level] : side;
    return tex_texture_allocate(texture, error);
}

static tex_status run_filtering(filtering *job, const tex_context *context, tex_error *error) {
    tex_environment_maps *environment = job->environment;
    TEX_TRY(allocate_square(&environment->reflected, 3, (int32_t)job->sky->size,
                            TEX_ROUGHNESS_LEVELS, error));
    TEX_TRY(allocate_square(&environment->diffuse, 3, DIFFUSE_SIDE, 1, error));
    TEX_TRY(allocate_square(&environment->response, 2, TEX_RESPONSE_SIZE, 1, error));
    environment->reflected_peak = tex_clampf(job->sky->peak, 1e-6F, TUNED.peak);
    TEX_TRY(tex_parallel_for(context, LEAF_SIDE, sample_sky, job, error));
    fold_border(&environment->reflected, 0);
    build_tree(job);
    /* No surface catches more than all the light, head on. */
    const float *flux = job->patches->light.flux;
    environment->diffuse_peak =
        tex_clampf(fmaxf(fmaxf(flux[0], flux[1]), flux[2]) / (float)TEX_PI, 1e-6F, TUNED.peak);
    return tex_parallel_for(context, TEX_ROUGHNESS_LEVELS + 1, filter_level, job, error);
}

tex_status tex_environment_filter(tex_environment_maps *environment, const tex_sky *sky,
                                  const tex_context *context, tex_error *error) {
    const size_t leaves = (size_t)LEAF_SIDE * LEAF_SIDE;
    const tex_context settled = tex_settle_workers(context, TEX_ROUGHNESS_LEVELS + 1);
    filtering job = {.environment = environment,
                     .sky = sky,
                     .kernels = tex_render_kernels_for(context),
                     .patches = calloc((4 * leaves - 1) / 3, sizeof *job.patches),
                     .cuts = malloc(settled.threads * leaves * sizeof *job.cuts)};
    const tex_status status =
        job.patches && job.cuts ? run_filtering(&job, &settled, error) : TEX_FAIL_MEMORY(error);
    free(job.patches);
    free(job.cuts);
    return status;
}

void tex_environment_free(tex_environment_maps *environment) {
    tex_texture_free(&environment->reflected);
    tex_texture_free(&environment->diffuse);
    tex_texture_free(&environment->response);
}

/* One pass over the texels. A thread takes a tile, finds what its samples show, and lets every map
 * shade it, so memory follows the meshes and the images but not the samples. */
#include "bake/maps.h"
#include "core/parallel.h"
#include "pixel/layout.h"
#include "pixel/spread.h"

#include <stdlib.h>
#include <string.h>

/* More than this share of missed texels is worth a warning. */
#define MANY_MISSED 0.1

const tex_map_recipe *tex_map_recipe_of(tex_bake_map map) {
    static const tex_map_recipe *const recipes[TEX_BAKE_MAP_COUNT] = {
        &tex_normal_recipe,    &tex_object_normal_recipe, &tex_bent_normal_recipe,
        &tex_occlusion_recipe, &tex_curvature_recipe,     &tex_thickness_recipe,
        &tex_height_recipe,    &tex_position_recipe,      &tex_id_recipe,
        &tex_albedo_recipe};
    return recipes[map];
}

tex_atlas_params tex_atlas_params_of(const tex_bake_params *params) {
    return (tex_atlas_params){params->size[0],
                              params->size[1],
                              params->part[0] ? params->part : NULL,
                              params->uv_tile == TEX_FIRST_UV_TILE ? 0 : params->uv_tile,
                              params->samples,
                              {params->tile[0], params->tile[1]}};
}

void tex_store_tile(const tex_image *image, const tex_shaded_tile *tile) {
    const size_t texel_bytes = tex_pixel_bytes(image->shape);
    for (size_t i = 0; i < tile->tile->texel_count; i++) {
        const tex_texel *texel = &tile->tile->texels[i];
        tex_store_samples((char *)tex_image_row(image, texel->y) + texel->x * texel_bytes,
                          tile->values[i], image->shape.channels, image->shape.sample);
    }
}

tex_vec3 tex_texel_position(const tex_shaded_tile *tile, const tex_texel *texel) {
    tex_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < texel->sample_count; i++)
        sum = tex_vec3_add(sum, tile->samples[texel->first_sample + i].position);
    return tex_vec3_scale(sum, 1.0 / texel->sample_count);
}

tex_vec3 tex_texel_normal(const tex_shaded_tile *tile, const tex_texel *texel) {
    tex_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < texel->sample_count; i++)
        sum = tex_vec3_add(sum, tile->samples[texel->first_sample + i].normal);
    return tex_vec3_unit(sum);
}

typedef struct pass_worker {
    tex_shaded_tile shaded;
    size_t texels, missed, overlapped;
} pass_worker;

typedef struct pass_job {
    tex_bake_pass pass;
    tex_bake_target *targets;
    size_t target_count;
    pass_worker *workers;
} pass_job;

static void count_texels(const tex_bake_pass *pass, pass_worker *worker) {
    const tex_tile *tile = worker->shaded.tile;
    worker->texels += tile->texel_count;
    for (const tex_texel *texel = tile->texels; texel < tile->texels + tile->texel_count; texel++) {
        const size_t at = (size_t)texel->y * pass->atlas.width + texel->x;
        size_t missed = 0;
        for (size_t i = 0; i < texel->sample_count; i++)
            missed += worker->shaded.samples[texel->first_sample + i].missed;
        worker->missed += missed == texel->sample_count;
        worker->overlapped += texel->overlapped;
        pass->covered[at] = 1;
        if (!pass->islands)
            continue;
        float normal[3];
        tex_vec3_store(normal, tex_texel_normal(&worker->shaded, texel));
        for (size_t i = 0; i < 3; i++)
            pass->normals[3 * at + i] =
                (int8_t)(normal[i] * INT8_MAX + (normal[i] < 0 ? -0.5F : 0.5F));
        pass->islands[at] = texel->island + 1;
    }
}

static tex_status bake_tile(void *state, size_t index, size_t worker, tex_error *error) {
    const pass_job *job = state;
    const tex_atlas *atlas = &job->pass.atlas;
    tex_shaded_tile *shaded = &job->workers[worker].shaded;
    if (!shaded->tile)
        shaded->tile = tex_tile_create(atlas);
    if (!shaded->samples)
        shaded->samples = calloc(tex_tile_capacity(atlas), sizeof *shaded->samples);
    if (!shaded->tile || !shaded->samples)
        return TEX_FAIL_MEMORY(error);
    tex_tile_rasterize(shaded->tile, atlas, index);
    tex_project(shaded->samples, job->pass.baker, shaded->tile->samples,
                shaded->tile->sample_count);
    count_texels(&job->pass, &job->workers[worker]);
    shaded->has_visibility = false;
    for (size_t i = 0; i < job->target_count && shaded->tile->texel_count > 0; i++) {
        const tex_bake_target *target = &job->targets[i];
        TEX_TRY(tex_map_recipe_of(target->request.map)->shade(target, shaded, error));
    }
    return TEX_OK;
}

static tex_status bake_tiles(pass_job *job, tex_error *error) {
    const size_t tile_count = job->pass.atlas.tile_count;
    const tex_context context = tex_settle_workers(&job->pass.baker->context, tile_count);
    job->workers = calloc(context.threads, sizeof *job->workers);
    if (!job->workers)
        return TEX_FAIL_MEMORY(error);
    const tex_status status = tex_parallel_for(&context, tile_count, bake_tile, job, error);
    tex_bake_report *report = &job->pass.report;
    for (pass_worker *worker = job->workers; worker < job->workers + context.threads; worker++) {
        report->texels += worker->texels;
        report->missed += (double)worker->missed;
        report->overlapped += (double)worker->overlapped;
        free(worker->shaded.tile);
        free(worker->shaded.samples);
        free(worker->shaded.visibility);
    }
    report->missed /= (double)TEX_MAX(report->texels, 1);
    report->overlapped /= (double)TEX_MAX(report->texels, 1);
    free(job->workers);
    return status;
}

static tex_status prepare_target(tex_bake_target *target, tex_error *error) {
    const tex_bake_params *params = target->request.params;
    const tex_map_recipe *recipe = tex_map_recipe_of(target->request.map);
    tex_bake_pass *pass = target->pass;
    const tex_shape shape = {
        pass->atlas.width, pass->atlas.height,
        recipe->channels ? recipe->channels : tex_layout_channels(params->layout),
        tex_sample_for(params->bits, recipe->deep ? TEX_SAMPLE_U16 : TEX_SAMPLE_U8)};
    target->radius = tex_bake_length(pass->baker, params->radius, recipe->radius);
    TEX_TRY(tex_image_create(target->image, shape, error));
    const tex_role role = tex_bake_outputs[target->request.map].gives;
    target->image->meaning = (tex_meaning){
        role, .encoding = role == TEX_ROLE_COLOR ? TEX_ENCODING_SRGB : TEX_ENCODING_LINEAR};
    if (role == TEX_ROLE_NORMAL) {
        target->image->meaning.layout = params->layout ? params->layout : TEX_LAYOUT_RGB;
        target->image->meaning.green = params->green ? params->green : TEX_GREEN_UP;
    }
    if (!pass->covered)
        pass->covered = calloc(tex_pixel_count(shape), 1);
    if (recipe->casts_rays && !pass->islands) {
        pass->islands = calloc(tex_pixel_count(shape), sizeof *pass->islands);
        pass->normals = calloc(tex_pixel_count(shape), 3);
    }
    if (!pass->covered || (recipe->casts_rays && !(pass->islands && pass->normals)))
        return TEX_FAIL_MEMORY(error);
    return recipe->prepare ? recipe->prepare(target, error) : TEX_OK;
}

static tex_status run_pass(pass_job *job, tex_image images[], tex_error *error) {
    tex_bake_pass *pass = &job->pass;
    const tex_baker *baker = pass->baker;
    const tex_atlas_params layout = tex_atlas_params_of(job->targets->request.params);
    TEX_TRY(tex_atlas_create(&pass->atlas, baker->low.mesh, &layout, error));
    pass->report.other_faces = pass->atlas.other_faces;
    for (size_t i = 0; i < job->target_count; i++)
        TEX_TRY(prepare_target(&job->targets[i], error));
    TEX_TRY(bake_tiles(job, error));
    for (size_t i = 0; i < job->target_count; i++) {
        const tex_map_recipe *recipe = tex_map_recipe_of(job->targets[i].request.map);
        TEX_TRY(recipe->finish ? recipe->finish(&job->targets[i], error) : TEX_OK);
        tex_image_free(&job->targets[i].raw);
    }
    const tex_context quiet = tex_without_progress(&baker->context);
    TEX_TRY(tex_pad_images(images, job->target_count, pass->covered, &quiet, error));
    for (size_t i = 0; i < job->target_count && pass->report.error < 0; i++) {
        if (job->targets[i].request.map == TEX_BAKE_NORMAL && tex_has_high(baker))
            TEX_TRY(tex_measure_normals(&job->targets[i], &pass->report.error, error));
    }
    if (pass->report.missed > MANY_MISSED)
        tex_notify(&baker->context, TEX_WARNING,
                   "%s: %.0f%% of the texels found no high surface, and show the low one; %s",
                   tex_shell_name(&baker->low), 100 * pass->report.missed,
                   baker->distance > 0 ? "raise --distance, or leave it out"
                                       : "check that the high mesh covers it");
    return TEX_OK;
}

tex_status tex_baker_run(tex_baker *baker, tex_image images[], const tex_bake_request *requests,
                         size_t count, tex_bake_report *report, tex_error *error) {
    pass_job job = {.pass = {.baker = baker, .report.error = -1},
                    .targets = calloc(count, sizeof *job.targets),
                    .target_count = count};
    memset(images, 0, count * sizeof *images);
    if (!job.targets)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        job.targets[i] = (tex_bake_target){&job.pass, requests[i], .image = &images[i]};
    const tex_status status = run_pass(&job, images, error);
    for (size_t i = 0; i < count; i++) {
        const tex_map_recipe *recipe = tex_map_recipe_of(requests[i].map);
        if (recipe->release && job.targets[i].state)
            recipe->release(job.targets[i].state);
        tex_image_free(&job.targets[i].raw);
        if (status != TEX_OK)
            tex_image_free(&images[i]);
    }
    if (report)
        *report = job.pass.report;
    tex_atlas_free(&job.pass.atlas);
    free(job.pass.islands);
    free(job.pass.normals);
    free(job.pass.covered);
    free(job.targets);
    return status;
}

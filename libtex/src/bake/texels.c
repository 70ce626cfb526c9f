#include "bake/atlas.h"
#include "core/parallel.h"

#include <stdlib.h>
#include <string.h>

tex_tangent_frame tex_tangent_frame_at(const tex_mesh *mesh, tex_barycentric at) {
    const tex_vec3 normal = tex_interpolate(mesh->normals, 3, mesh->indices, at);
    const tex_vec3 tangent = tex_interpolate(mesh->tangents, 4, mesh->indices, at);
    const float sign = mesh->tangents[4 * (size_t)mesh->indices[3 * (size_t)at.triangle] + 3];
    return (tex_tangent_frame){
        tangent, tex_vec3_scale(tex_vec3_cross(normal, tangent), (double)sign), normal};
}

/* By Cramer's rule: between its vertices, a frame is neither square nor of unit size. */
tex_vec3 tex_to_tangent_space(const tex_tangent_frame *frame, tex_vec3 direction) {
    const tex_vec3 across = tex_vec3_cross(frame->bitangent, frame->normal);
    const tex_vec3 local = {
        tex_vec3_dot(direction, across),
        tex_vec3_dot(direction, tex_vec3_cross(frame->normal, frame->tangent)),
        tex_vec3_dot(direction, tex_vec3_cross(frame->tangent, frame->bitangent))};
    const tex_vec3 unit =
        tex_vec3_unit(tex_vec3_scale(local, tex_vec3_dot(frame->tangent, across)));
    return tex_vec3_is_zero(unit) ? (tex_vec3){0, 0, 1} : unit;
}

tex_vec3 tex_from_tangent_space(const tex_tangent_frame *frame, tex_vec3 local) {
    const tex_vec3 along = tex_vec3_add(tex_vec3_scale(frame->tangent, local.x),
                                        tex_vec3_scale(frame->bitangent, local.y));
    return tex_vec3_unit(tex_vec3_add(along, tex_vec3_scale(frame->normal, local.z)));
}

size_t tex_part_of(const tex_mesh *mesh, uint32_t triangle) {
    size_t low = 0;
    for (size_t high = mesh->part_count; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(mesh->parts[middle].first_triangle <= triangle ? &low : &high) = middle;
    }
    return low;
}

typedef struct texel_visit {
    tex_atlas atlas;
    tex_texel_visitor *visit;
    void *user;
    uint8_t *covered;
    tex_tile *tiles[TEX_MAX_THREADS];
    tex_surface_texel *texels[TEX_MAX_THREADS];
} texel_visit;

static tex_status visit_tile(void *state, size_t index, size_t worker, tex_error *error) {
    texel_visit *job = state;
    const tex_mesh *mesh = job->atlas.mesh;
    if (!job->tiles[worker])
        job->tiles[worker] = tex_tile_create(&job->atlas);
    if (!job->texels[worker])
        job->texels[worker] = calloc(TEX_TILE_TEXELS, sizeof(tex_surface_texel));
    tex_tile *tile = job->tiles[worker];
    tex_surface_texel *texels = job->texels[worker];
    if (!tile || !texels)
        return TEX_FAIL_MEMORY(error);
    tex_tile_rasterize(tile, &job->atlas, index);
    for (size_t i = 0; i < tile->texel_count; i++) {
        const tex_barycentric at = tile->samples[i];
        tex_surface_texel *texel = &texels[i];
        if (i > 0 && at.triangle == tile->samples[i - 1].triangle) {
            *texel = texel[-1];
        } else {
            const tex_vec3 face = tex_face_vector(mesh->positions, mesh->indices, at.triangle);
            texel->part = tex_part_of(mesh, at.triangle);
            texel->area = sqrt(tex_vec3_dot(face, face)) /
                          fabs(2 * tex_uv_triangle_of(&job->atlas, at.triangle).area);
        }
        texel->at = at;
        texel->x = tile->texels[i].x;
        texel->y = tile->texels[i].y;
        texel->position = tex_interpolate(mesh->positions, 3, mesh->indices, at);
        texel->frame = tex_tangent_frame_at(mesh, at);
        texel->normal = tex_vec3_unit(texel->frame.normal);
        if (job->covered)
            job->covered[(size_t)texel->y * job->atlas.width + texel->x] = 1;
    }
    if (tile->texel_count > 0)
        job->visit(job->user, texels, tile->texel_count, worker);
    return TEX_OK;
}

tex_status tex_visit_texels(const tex_mesh *mesh, const tex_atlas_params *params,
                            tex_texel_visitor *visit, void *user, uint8_t *covered,
                            const tex_context *context, tex_error *error) {
    texel_visit job = {.visit = visit, .user = user, .covered = covered};
    tex_atlas_params centers = *params;
    centers.samples = 1;
    tex_status status = tex_atlas_create(&job.atlas, mesh, &centers, error);
    if (status == TEX_OK && covered)
        memset(covered, 0, (size_t)params->width * params->height);
    if (status == TEX_OK)
        status = tex_parallel_for(context, job.atlas.tile_count, visit_tile, &job, error);
    for (size_t i = 0; i < TEX_MAX_THREADS; i++) {
        free(job.tiles[i]);
        free(job.texels[i]);
    }
    tex_atlas_free(&job.atlas);
    return status;
}

tex_status tex_part_has_own_texels(bool *has, const tex_mesh *mesh, const char *part,
                                   tex_error *error) {
    const double most_overlap = 1.3;
    tex_atlas atlas;
    const tex_status status =
        tex_atlas_create(&atlas, mesh, &(tex_atlas_params){512, 512, .part = part}, NULL);
    tex_tile *tile = status == TEX_OK ? tex_tile_create(&atlas) : NULL;
    double covered = 0, areas[2] = {0, 0};
    for (size_t i = 0; tile && i < atlas.tile_count; i++) {
        tex_tile_rasterize(tile, &atlas, i);
        covered += (double)tile->texel_count;
    }
    for (size_t i = 0; tile && i < atlas.face_count; i++)
        areas[atlas.faces[i].mirrored] += fabs(tex_uv_face_of(&atlas, &atlas.faces[i]).area);
    *has = tile && fmax(areas[0], areas[1]) <= most_overlap * covered;
    const bool failed = status == TEX_ERROR_MEMORY || (status == TEX_OK && !tile);
    free(tile);
    tex_atlas_free(&atlas);
    return failed ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

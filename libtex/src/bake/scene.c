#include "bake/maps.h"
#include "bake/solids.h"

#include <stdlib.h>

double tex_bake_length(const tex_baker *baker, tex_mesh_length length, double percent) {
    const double value = (double)length.value;
    if (value > 0 && !length.percent)
        return tex_clamp(value / (double)baker->low.mesh->radius, 1e-9, 1e9);
    return fmax((value > 0 ? value : percent) / 100 * baker->diagonal, 0);
}

static tex_status trace_shells(tex_tracer **tracer, const tex_shell *shells, size_t count,
                               bool many_rays, const tex_context *context, tex_error *error) {
    tex_triangles *meshes = calloc(count, sizeof *meshes);
    if (!meshes)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        meshes[i] = (tex_triangles){shells[i].positions, shells[i].mesh->vertex_count,
                                    shells[i].mesh->indices, shells[i].mesh->triangle_count};
    const tex_status status = tex_tracer_create(tracer, meshes, count, many_rays, context, error);
    free(meshes);
    return status;
}

static tex_status place_meshes(tex_baker *baker, const tex_bake_meshes *meshes, tex_error *error) {
    TEX_TRY(tex_shell_create(&baker->low, meshes->low, meshes->low, error));
    baker->diagonal = tex_vec3_length(tex_box_size(baker->low.box));
    if (meshes->cage && meshes->high_count == 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "a cage is where rays start toward a high mesh; name one with --high");
    if (meshes->cage) {
        TEX_TRY(tex_shell_create(&baker->cage, meshes->cage, meshes->low, error));
        TEX_TRY(tex_check_cage(baker, error));
    }
    baker->shells =
        meshes->high_count ? calloc(meshes->high_count, sizeof *baker->shells) : &baker->low;
    if (!baker->shells)
        return TEX_FAIL_MEMORY(error);
    baker->shell_count = TEX_MAX(meshes->high_count, 1);
    for (size_t i = 0; i < meshes->high_count; i++)
        TEX_TRY(tex_shell_create(&baker->shells[i], meshes->highs[i], meshes->low, error));
    return TEX_OK;
}

static tex_status find_edges(tex_baker *baker, bool wanted, double bevel, tex_error *error) {
    if (bevel > 0) {
        baker->bevels = calloc(baker->shell_count, sizeof *baker->bevels);
        if (!baker->bevels)
            return TEX_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < baker->shell_count; i++) {
        tex_shell *shell = &baker->shells[i];
        if (wanted || bevel > 0 || !shell->mesh->has_normals)
            TEX_TRY(tex_find_creases(shell, !shell->mesh->has_normals, error));
        if (baker->bevels)
            TEX_TRY(tex_rounding_create(&baker->bevels[i], shell, bevel, error));
    }
    return TEX_OK;
}

static tex_status aim_rays(tex_baker *baker, const tex_bake_params *params, tex_error *error) {
    baker->distance = tex_bake_length(baker, params->distance, 0);
    if (params->match == TEX_MATCH_AUTO)
        TEX_TRY(tex_match_names(&baker->low, baker->shells, baker->shell_count, error));
    TEX_TRY(trace_shells(&baker->low_tracer, &baker->low, 1, true, &baker->context, error));
    TEX_TRY(tex_find_creases(&baker->low, true, error));
    TEX_TRY(tex_rounding_create(&baker->steering, &baker->low, 0, error));
    tex_find_inside_out(baker);
    tex_fit_steering(baker);
    return tex_check_fit(baker, error);
}

tex_status tex_baker_create(tex_baker **made, const tex_bake_meshes *meshes,
                            const tex_bake_request *requests, size_t count,
                            const tex_context *context, tex_error *error) {
    tex_baker *baker = *made = calloc(1, sizeof *baker);
    if (!baker)
        return TEX_FAIL_MEMORY(error);
    baker->context = context ? *context : tex_context_defaults();
    const tex_bake_params *params = requests->params;
    bool casts_rays = false;
    bool reads_creases = false;
    for (size_t i = 0; i < count; i++) {
        casts_rays |= tex_map_recipe_of(requests[i].map)->casts_rays;
        reads_creases |= requests[i].map == TEX_BAKE_CURVATURE;
    }
    TEX_TRY(tex_check_atlas(meshes->low, tex_atlas_params_of(params), error));
    TEX_TRY(place_meshes(baker, meshes, error));
    TEX_TRY(find_edges(baker, reads_creases, tex_bake_length(baker, params->bevel, 0), error));
    if (reads_creases)
        TEX_TRY(tex_find_solids(baker, &baker->has_junctions, error));
    if (casts_rays || tex_has_high(baker) || baker->has_junctions)
        TEX_TRY(trace_shells(&baker->tracer, baker->shells, baker->shell_count, casts_rays, context,
                             error));
    return tex_has_high(baker) ? aim_rays(baker, params, error) : TEX_OK;
}

void tex_baker_free(tex_baker *baker) {
    if (!baker)
        return;
    tex_tracer_free(baker->tracer);
    tex_tracer_free(baker->low_tracer);
    for (size_t i = 0; i < baker->shell_count; i++) {
        if (baker->bevels)
            tex_rounding_free(&baker->bevels[i]);
        tex_shell_free(&baker->shells[i]);
    }
    if (tex_has_high(baker))
        free(baker->shells);
    free(baker->bevels);
    tex_rounding_free(&baker->steering);
    tex_shell_free(&baker->low);
    tex_shell_free(&baker->cage);
    free(baker);
}

/* The low mesh wearing its maps. Those that light it share one picture, and the rest get one each.
 */
#include "baking/baking.h"
#include "core/path.h"
#include "outputs.h"

#include <tex/preview.h>

#include <stdlib.h>

/* Curvature passes for a clay whose edges are worn. Any other map is shown as it is. */
static tex_kind lit_as(const baking *job, tex_bake_map map) {
    if (map == TEX_BAKE_NORMAL)
        return TEX_KIND_NORMAL;
    if (map == TEX_BAKE_OCCLUSION && job->count > 1)
        return TEX_KIND_OCCLUSION;
    const bool is_clay =
        map == TEX_BAKE_CURVATURE && job->count > 1 && !baking_has(job, TEX_BAKE_ALBEDO);
    return map == TEX_BAKE_ALBEDO || is_clay ? TEX_KIND_ALBEDO : TEX_KIND_NONE;
}

/* `shown` is the one request to be seen as it is, or SIZE_MAX for all that are lit. */
static tex_status dress(tex_scene *scene, const baking *job, const baked_part *part, size_t shown,
                        tex_error *error) {
    for (size_t i = 0; i < job->count; i++) {
        const tex_kind kind = shown == SIZE_MAX ? lit_as(job, job->requests[i].map)
                              : i == shown      ? TEX_KIND_ALBEDO
                                                : TEX_KIND_NONE;
        tex_image image = part->images[i];
        image.meaning = kind == TEX_KIND_ALBEDO ? (tex_meaning){0} : image.meaning;
        if (kind != TEX_KIND_NONE)
            TRY(tex_scene_set_image(scene, kind, &image, error));
    }
    return TEX_OK;
}

static tex_status choose_look(tex_preview_params *params, const baking *job, bool lit,
                              tex_error *error) {
    const char *const settings[][2] = {{"mesh", job->call->inputs[0]},
                                       {"bare", "true"},
                                       {"turn", "20,5"},
                                       {"model", lit ? "pbr" : "unlit"},
                                       {"roughness", lit ? "0.5" : ""}};
    *params = tex_preview_defaults();
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        TRY(tex_params_set(tex_preview_table(), params, settings[i][0], settings[i][1], error));
    params->shading.layout = job->params.layout;
    params->shading.green = job->params.green;
    for (size_t axis = 0; axis < 2; axis++)
        params->shading.tile[axis] = job->params.tile[axis];
    return TEX_OK;
}

/* `scenes` are the picture's own, and then one for each part. */
static tex_status render(term_panel *panel, tex_scene **scenes, const baking *job, size_t shown,
                         uint32_t side, tex_error *error) {
    tex_preview_params params;
    TRY(choose_look(&params, job, shown == SIZE_MAX, error));
    params.output.size = side;
    TRY(tex_scene_create(scenes, &job->call->context, error));
    for (size_t i = 0; i < job->part_count; i++) {
        const baked_part *part = &job->parts[i];
        bool has_material = false;
        for (size_t m = 0; m < job->meshes[0]->material_count; m++)
            has_material |= job->meshes[0]->materials[m].name == part->name;
        tex_scene **scene = has_material ? &scenes[1 + i] : scenes;
        if (has_material) {
            TRY(tex_scene_create(scene, &job->call->context, error));
            TRY(tex_scene_set_part(*scenes, part->name, *scene, NULL, error));
        }
        TRY(dress(*scene, job, part, shown, error));
    }
    panel->label = shown == SIZE_MAX ? tex_path_name(job->call->inputs[0])
                                     : tex_bake_outputs[job->requests[shown].map].name;
    return tex_scene_render(*scenes, &params, &panel->image, error);
}

tex_status baking_draw(const baking *job, tex_error *error) {
    const term_display display = job->call->options.display;
    size_t shown[TEX_BAKE_MAP_COUNT];
    size_t count = 0;
    for (size_t i = 0, lit = 0; i < job->count; i++) {
        if (lit_as(job, job->requests[i].map) == TEX_KIND_NONE)
            shown[count++] = i;
        else if (lit++ == 0)
            shown[count++] = SIZE_MAX;
    }
    term_panel panels[TEX_BAKE_MAP_COUNT] = {{0}};
    const size_t each = job->part_count + 1;
    tex_scene **scenes = calloc(count * each + 1, sizeof(tex_scene *));
    if (!scenes)
        return fail_memory(error);
    tex_status status = TEX_OK;
    for (size_t i = 0; i < count && status == TEX_OK; i++)
        status = render(&panels[i], scenes + i * each, job, shown[i],
                        term_panel_side(count, display), error);
    if (status == TEX_OK)
        status = term_show(panels, count, display, error);
    for (size_t i = 0; i < count * each; i++)
        tex_scene_free(scenes[i]);
    free(scenes);
    return status;
}

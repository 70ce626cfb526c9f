#include "viewer/set.h"

#include "core/path.h"
#include "material/material.h"
#include "mesh/files.h"
#include "viewer/controls.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool set_input_is_mesh(const char *input) {
    return strcmp(input, "-") != 0 && tex_is_mesh(input);
}

size_t set_material_count(const cli_call *call) {
    size_t count = 0;
    for (size_t i = 0; i < call->input_count; i++)
        count += !set_input_is_mesh(call->inputs[i]);
    return count;
}

void set_forget_replaced(const cli_call *call, tex_preview_params *params, const char *texture) {
    const tex_kind kind = tex_kind_find(texture);
    const tex_preview_params usual = tex_preview_defaults();
    for (size_t i = 0; kind && set_material_count(call) && i < tex_setting_count; i++) {
        const tex_param *param = &tex_settings[i].param;
        if (tex_settings[i].about == kind && !cli_given(call, param->key))
            controls_copy(param, params, &usual);
    }
}

tex_status set_configure(cli_call *call, tex_preview_params *params, tex_error *error) {
    for (size_t i = 0; i < call->flag_count; i++)
        set_forget_replaced(call, params, call->flags[i].param->key);
    TRY(cli_configure(call, tex_preview_table(), params, error));
    bool named = cli_given(call, "mesh");
    for (size_t i = 0; i < call->input_count; i++) {
        if (!set_input_is_mesh(call->inputs[i]))
            continue;
        if (named)
            return tex_fail(error, TEX_ERROR_ARGUMENT,
                            "%s: is a second mesh; compare the two with --vs mesh=FILE",
                            call->inputs[i]);
        named = true;
        TRY(tex_params_set(tex_preview_table(), params, "mesh", call->inputs[i], error));
    }
    return TEX_OK;
}

static void write_former_value(const tex_material *material, const char *setting, char *value) {
    const size_t length = strcspn(setting, ".");
    const tex_material_map *map = NULL;
    for (size_t i = 0; (map = tex_material_map_at(material, i)); i++) {
        const bool named = strlen(map->key) == length && strncmp(map->key, setting, length) == 0;
        const tex_param *param =
            named && map->operation && setting[length]
                ? tex_params_find(map->operation->table(), setting + length + 1)
                : NULL;
        if (param)
            tex_param_format(param, map->params, value);
    }
}

/* Of several materials, those that have the recipe take the change. */
static tex_status change_recipes(tex_material **materials, size_t count, const set_request *request,
                                 tex_error *error) {
    tex_status status = TEX_ERROR_ARGUMENT;
    bool changed = false;
    if (count == 1 && request->former_value)
        write_former_value(materials[0], request->setting, request->former_value);
    for (size_t i = 0; i < count; i++) {
        status = tex_material_set(materials[i], request->setting, request->value, error);
        changed |= status == TEX_OK;
    }
    return changed ? TEX_OK : tex_fail(error, status, "--vs: %s", error->message);
}

static tex_status give_textures(const tex_material *material, tex_scene *scene,
                                const set_request *request, tex_error *error) {
    const tex_context *context = &request->call->context;
    if (request->cache)
        return tex_material_show(material, request->cache, scene, NULL, NULL, context, error);
    tex_preview_params unused;
    return tex_material_preview(material, scene, &unused, context, error);
}

static tex_status plan(const material_set *set, uint32_t side, tex_error *error) {
    tex_preview_params params = set->loaded;
    params.output.size = params.output.size ? params.output.size : side;
    return side ? tex_scene_plan(set->scene, &params, error) : TEX_OK;
}

/* The first material that states one of the picture's own settings decides it. */
static void share_picture_settings(tex_preview_params *shared, const tex_preview_params *own) {
    const tex_preview_params usual = tex_preview_defaults();
    const tex_param_table *table = tex_preview_table();
    for (const tex_param *param = table->params; param < table->params + table->count; param++) {
        const tex_setting *setting = tex_setting_find(param->key);
        if ((setting ? setting->shared
                     : param->offset != offsetof(tex_preview_params, view.bare)) &&
            !controls_changed(param, shared, &usual))
            controls_copy(param, shared, own);
    }
}

static tex_status check_names(tex_material *const *materials, size_t count, tex_error *error) {
    for (size_t i = 1; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (strcmp(tex_material_name(materials[i]), tex_material_name(materials[j])) == 0)
                return tex_fail(error, TEX_ERROR_ARGUMENT,
                                "two materials are named \"%s\"; give one another \"name\"",
                                tex_material_name(materials[i]));
        }
    }
    return TEX_OK;
}

static tex_status load_parts(material_set *set, tex_material *const *materials, size_t count,
                             const set_request *request, tex_error *error) {
    TRY(check_names(materials, count, error));
    set->parts = calloc(count, sizeof *set->parts);
    if (!set->parts)
        return fail_memory(error);
    set->part_count = count;
    for (size_t i = 0; i < count; i++) {
        set_part *part = &set->parts[i];
        tex_material_params(materials[i], &part->loaded);
        share_picture_settings(&set->loaded, &part->loaded);
        TRY(set_configure(request->call, &part->loaded, error));
        part->params = part->loaded;
        TRY(tex_scene_create(&part->scene, &request->call->context, error));
        TRY(tex_scene_set_part(set->scene, tex_material_name(materials[i]), part->scene,
                               &part->params, error));
    }
    TRY(set_configure(request->call, &set->loaded, error));
    /* A name that the mesh lacks shows before any map is made. */
    tex_surface unused;
    for (size_t i = 0; i < count; i++)
        set->parts[i].params.ramp_row[0] = '\0';
    TRY(tex_scene_describe(set->scene, &set->loaded, NULL, &unused, error));
    for (size_t i = 0; i < count; i++)
        TRY(give_textures(materials[i], set->parts[i].scene, request, error));
    return plan(set, request->planned_side, error);
}

/* The material has given the scene its parts, whose settings the flags and keys are to change too.
 */
static tex_status follow_parts(material_set *set, const tex_material *whole, cli_call *call,
                               tex_error *error) {
    set->parts = calloc(whole->part_count + 1, sizeof *set->parts);
    if (!set->parts)
        return fail_memory(error);
    for (; set->part_count < whole->part_count; set->part_count++) {
        set_part *part = &set->parts[set->part_count];
        const char *name = whole->parts[set->part_count]->part;
        tex_scene *textures = NULL;
        tex_preview_params *own = NULL;
        TRY(tex_scene_own_part(set->scene, name, &textures, &own, error));
        part->loaded = *own;
        TRY(set_configure(call, &part->loaded, error));
        part->params = part->loaded;
        TRY(tex_scene_set_part(set->scene, name, textures, &part->params, error));
    }
    return TEX_OK;
}

/* What a material takes from its mesh is settled as it is read, so these flags go into it. */
static tex_status choose_mesh(tex_material *material, cli_call *call, tex_error *error) {
    tex_preview_params *asked = calloc(1, sizeof *asked);
    if (!asked)
        return fail_memory(error);
    tex_params_reset(tex_preview_table(), asked);
    tex_status status = set_configure(call, asked, error);
    const char *mesh = asked->view.mesh;
    const bool is_model = material->mesh[0] || material->part_count;
    if (status == TEX_OK && is_model && cli_given(call, "bare"))
        status =
            tex_material_set(material, "preview.bare", asked->view.bare ? "true" : "false", error);
    if (status == TEX_OK && is_model && mesh[0] && !tex_same_file(mesh, material->mesh))
        status = tex_material_set(material, "mesh", mesh, error);
    if (!is_model && mesh[0])
        material->preview.view.bare =
            tex_json_is_true(tex_json_get(tex_json_get(material->root, "preview"), "bare"));
    free(asked);
    return status;
}

static tex_status load_materials(material_set *set, tex_material **materials,
                                 const set_request *request, tex_error *error) {
    cli_call *call = request->call;
    size_t count = 0;
    for (size_t i = 0; i < call->input_count; i++) {
        if (!set_input_is_mesh(call->inputs[i]))
            TRY(tex_material_load(&materials[count++], call->inputs[i], error));
    }
    for (size_t i = 0; i < count; i++) {
        if (count > 1 && materials[i]->part_count)
            return tex_fail(error, TEX_ERROR_ARGUMENT, "%s: is for a whole model; give it alone",
                            materials[i]->path);
        TRY(choose_mesh(materials[i], call, error));
    }
    if (request->setting)
        TRY(change_recipes(materials, count, request, error));
    if (count > 1)
        return load_parts(set, materials, count, request, error);
    if (count == 1)
        tex_material_params(materials[0], &set->loaded);
    TRY(set_configure(call, &set->loaded, error));
    /* A planned scene keeps too little of a texture to lend it to a part. */
    if (count == 0 || materials[0]->part_count == 0)
        TRY(plan(set, request->planned_side, error));
    if (count == 0)
        return TEX_OK;
    TRY(give_textures(materials[0], set->scene, request, error));
    return materials[0]->part_count ? follow_parts(set, materials[0], call, error) : TEX_OK;
}

tex_status set_load(material_set *set, const set_request *request, tex_error *error) {
    const cli_call *call = request->call;
    set->loaded = tex_preview_defaults();
    TRY(tex_scene_create(&set->scene, &call->context, error));
    tex_material **materials = calloc(call->input_count + 1, sizeof(tex_material *));
    if (!materials)
        return fail_memory(error);
    const tex_status status = load_materials(set, materials, request, error);
    for (size_t i = 0; i < call->input_count; i++)
        tex_material_free(materials[i]);
    free(materials);
    return status;
}

void set_free(material_set *set) {
    if (!set)
        return;
    tex_scene_free(set->scene);
    for (size_t i = 0; i < set->part_count; i++)
        tex_scene_free(set->parts[i].scene);
    free(set->parts);
}

#include "viewer/lineup.h"

#include "core/path.h"
#include "mesh/files.h"
#include "outputs.h"
#include "viewer/controls.h"
#include "viewer/labels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const tex_param_table *lineup_flags_table(void) {
    static const tex_param params[] = {
        {.key = "vs",
         .heading = "Comparing and watching",
         .placeholder = "FLAG=VALUE",
         .help = "Add a labelled picture with that flag, or a recipe's MAP.KEY, changed",
         .type = TEX_PARAM_TEXT,
         .offset = offsetof(lineup_flags, versus),
         .repeatable = true},
        {.key = "interactive",
         .help = "Move the light and turn the mesh by key or mouse",
         .type = TEX_PARAM_SWITCH,
         .offset = offsetof(lineup_flags, interactive)},
        {.key = "watch",
         .help = "Draw again whenever a file changes, until Ctrl-C",
         .type = TEX_PARAM_SWITCH,
         .offset = offsetof(lineup_flags, watch)},
    };
    static const tex_param_table table = TEX_PARAM_TABLE(lineup_flags, params);
    return &table;
}

static tex_status apply_change(const lineup *shown, const lineup_change *change,
                               tex_preview_params *params, tex_error *error) {
    const tex_status status =
        tex_params_set(tex_preview_table(), params, change->key, change->value, error);
    if (status != TEX_OK)
        return tex_fail(error, status, "--vs: %s", error->message);
    set_forget_replaced(shown->call, params, change->key);
    return TEX_OK;
}

static tex_status read_change(const lineup *shown, const char *text, lineup_change *change,
                              tex_error *error) {
    const char *name = text + strspn(text, "-");
    const char *equals = strchr(name, '=');
    if (!equals)
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "--vs: \"%s\" has no value; use FLAG=VALUE, such as gloss=80", text);
    snprintf(change->key, sizeof change->key, "%.*s", (int)(equals - name), name);
    change->value = equals + 1;
    /* What a material takes from its mesh is settled as it is read. */
    if (strcmp(change->key, "bare") == 0 && set_material_count(shown->call) > 0)
        snprintf(change->key, sizeof change->key, "preview.bare");
    const tex_param *param = change->param = tex_params_find(tex_preview_table(), change->key);
    if (strchr(change->key, '.') && set_material_count(shown->call) == 0)
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "--vs: \"%s\" is a recipe's setting; name the material that has it",
                        change->key);
    if (strchr(change->key, '.'))
        return TEX_OK;
    if (param && (param->offset == offsetof(tex_preview_params, output.bits) ||
                  param->offset == offsetof(tex_preview_params, output.size)))
        return tex_fail(error, TEX_ERROR_ARGUMENT, "--vs: the pictures share their %s; use --%s",
                        param->key, param->key);
    if (param)
        snprintf(change->key, sizeof change->key, "%s", param->key);
    if (param && !equals[1] && (param->type == TEX_PARAM_PATH || param->type == TEX_PARAM_SOURCE))
        change->value = TEX_NO_TEXTURE;
    tex_preview_params tried = tex_preview_defaults();
    return apply_change(shown, change, &tried, error);
}

tex_status lineup_check_flags(lineup *shown, tex_error *error) {
    const cli_call *call = shown->call;
    tex_preview_params params = tex_preview_defaults();
    TRY(cli_apply_flags(call, tex_preview_table(), &params, error));
    shown->count = 1;
    for (const cli_flag *flag = call->flags; flag < call->flags + call->flag_count; flag++) {
        if (strcmp(flag->param->key, "vs") != 0)
            continue;
        if (shown->count == LINEUP_MOST_PICTURES)
            return tex_fail(error, TEX_ERROR_LIMIT, "--vs may be given %d times at most",
                            LINEUP_MOST_PICTURES - 1);
        TRY(read_change(shown, flag->value, &shown->changes[shown->count++], error));
    }
    return TEX_OK;
}

tex_status lineup_configure(lineup *shown, tex_error *error) {
    return set_configure(shown->call, &shown->params, error);
}

static bool changes_recipe(const lineup *shown, size_t picture) {
    return picture > 0 && !shown->changes[picture].param;
}

/* A material's own settings, then what the keys have changed, then the picture's --vs. */
static tex_status settle(const lineup *shown, size_t picture, const tex_preview_params *loaded,
                         tex_preview_params *params, tex_error *error) {
    *params = *loaded;
    controls_copy_changes(params, &shown->params, &shown->sets[0]->loaded);
    const lineup_change *change = &shown->changes[picture];
    return change->param ? apply_change(shown, change, params, error) : TEX_OK;
}

/* Gives the scene that draws a picture, and its params. */
static tex_status prepare(const lineup *shown, size_t picture, uint32_t side, tex_scene **scene,
                          tex_preview_params *params, tex_error *error) {
    const material_set *set = shown->sets[changes_recipe(shown, picture) ? picture : 0];
    for (size_t i = 0; i < set->part_count; i++)
        TRY(settle(shown, picture, &set->parts[i].loaded, &set->parts[i].params, error));
    *scene = set->scene;
    TRY(settle(shown, picture, &set->loaded, params, error));
    params->output.size = params->output.size ? params->output.size : side;
    return TEX_OK;
}

static tex_status open_picture(tex_stream **stream, const lineup *shown, size_t picture,
                               uint32_t side, tex_error *error) {
    tex_scene *scene = NULL;
    tex_preview_params params;
    TRY(prepare(shown, picture, side, &scene, &params, error));
    return tex_stream_preview(stream, scene, &params, error);
}

tex_status lineup_describe(const lineup *shown, tex_surface *surface, tex_error *error) {
    tex_scene *scene = NULL;
    tex_preview_params params;
    TRY(prepare(shown, 0, TEX_PREVIEW_SIZE, &scene, &params, error));
    return tex_scene_describe(scene, &params, NULL, surface, error);
}

static tex_status watch_inputs(const lineup *shown, tex_error *error) {
    const cli_call *call = shown->call;
    watch_clear(shown->watched);
    TRY(watch_add(shown->watched, call->options.preset, error));
    for (size_t i = 0; i < call->input_count; i++)
        TRY((set_input_is_mesh(call->inputs[i]) ? watch_add : watch_add_material)(
            shown->watched, call->inputs[i], error));
    for (size_t picture = 1; picture < shown->count; picture++) {
        if (changes_recipe(shown, picture) && tex_source_is_path(shown->changes[picture].value))
            TRY(watch_add(shown->watched, shown->changes[picture].value, error));
    }
    /* Before any material is read, so that a mesh that fails to load is watched too. */
    tex_preview_params params = tex_preview_defaults();
    TRY(set_configure(shown->call, &params, error));
    TRY(tex_preview_inputs(&params, watch_visit, shown->watched, error));
    for (size_t picture = 1; picture < shown->count; picture++) {
        params = tex_preview_defaults();
        if (shown->changes[picture].param)
            TRY(apply_change(shown, &shown->changes[picture], &params, error));
        TRY(tex_preview_inputs(&params, watch_visit, shown->watched, error));
    }
    return TEX_OK;
}

/* A material's textures are made once, so they can be cut down only for a single picture. */
static uint32_t planned_side(const lineup *shown, size_t picture) {
    bool shared = false;
    for (size_t i = 1; picture == 0 && i < shown->count; i++)
        shared |= !changes_recipe(shown, i);
    return shared && set_material_count(shown->call) == 1 ? 0 : shown->only_side;
}

static tex_status load_sets(lineup *shown, tex_error *error) {
    bool made_again = shown->watched != NULL;
    for (size_t picture = 1; picture < shown->count; picture++)
        made_again |= changes_recipe(shown, picture);
    if (made_again && !shown->cache)
        TRY(tex_map_cache_create(&shown->cache, error));
    for (size_t picture = 0; picture < shown->count; picture++) {
        set_request request = {.call = shown->call,
                               .cache = shown->cache,
                               .planned_side = planned_side(shown, picture)};
        if (changes_recipe(shown, picture)) {
            request.setting = shown->changes[picture].key;
            request.value = shown->changes[picture].value;
            request.former_value = shown->former_value;
        } else if (picture > 0) {
            continue;
        }
        shown->sets[picture] = calloc(1, sizeof *shown->sets[picture]);
        if (!shown->sets[picture])
            return fail_memory(error);
        TRY(set_load(shown->sets[picture], &request, error));
    }
    shown->params = shown->sets[0]->loaded;
    return TEX_OK;
}

/* Some files are read only for a picture. The scenes keep them for the drawing that follows. */
static tex_status try_pictures(const lineup *shown, tex_error *error) {
    for (size_t picture = 0; picture < shown->count; picture++) {
        tex_stream *stream = NULL;
        TRY(open_picture(&stream, shown, picture, shown->last_side, error));
        tex_stream_close(stream);
    }
    return TEX_OK;
}

static void free_sets(material_set *sets[LINEUP_MOST_PICTURES]) {
    for (size_t i = 0; i < LINEUP_MOST_PICTURES; i++) {
        set_free(sets[i]);
        free(sets[i]);
    }
}

tex_status lineup_load(lineup *shown, tex_error *error) {
    if (shown->watched)
        TRY(watch_inputs(shown, error));
    material_set *former[LINEUP_MOST_PICTURES];
    memcpy(former, shown->sets, sizeof former);
    memset(shown->sets, 0, sizeof shown->sets);
    const tex_preview_params params = shown->params;
    tex_status status = load_sets(shown, error);
    if (status == TEX_OK && shown->last_side)
        status = try_pictures(shown, error);
    free_sets(status == TEX_OK ? former : shown->sets);
    if (status != TEX_OK) {
        memcpy(shown->sets, former, sizeof former);
        shown->params = params;
    }
    return status;
}

static tex_status render_copy(lineup *shown, size_t picture, uint32_t side, tex_error *error) {
    tex_image_free(&shown->pictures[picture]);
    shown->panels[picture] =
        (term_panel){.image = &shown->pictures[picture],
                     .label = shown->count > 1 ? shown->labels[picture] : NULL};
    tex_stream *stream = NULL;
    TRY(open_picture(&stream, shown, picture, side, error));
    const tex_status status = tex_stream_collect(stream, &shown->pictures[picture], error);
    tex_stream_close(stream);
    return status;
}

static tex_status render_alone(lineup *shown, uint32_t side, tex_error *error) {
    tex_scene *scene = NULL;
    tex_preview_params params;
    TRY(prepare(shown, 0, side, &scene, &params, error));
    return tex_scene_render(scene, &params, &shown->panels[0].image, error);
}

tex_status lineup_render(lineup *shown, uint32_t side, tex_error *error) {
    if (shown->count == 1 && !shown->only_side) {
        TRY(render_alone(shown, side, error));
    } else {
        for (size_t picture = 0; picture < shown->count; picture++)
            TRY(render_copy(shown, picture, side, error));
    }
    if (shown->count > 1)
        lineup_write_labels(shown);
    shown->last_side = side;
    return TEX_OK;
}

static tex_status start_sheet(lineup *shown, tex_image *sheet, tex_stream **stream,
                              tex_error *error) {
    TRY(lineup_render(shown, TEX_PREVIEW_SIZE, error));
    const char *labels[LINEUP_MOST_PICTURES];
    for (size_t i = 0; i < shown->count; i++)
        labels[i] = shown->labels[i];
    TRY(tex_preview_sheet(sheet, shown->pictures, labels, shown->count,
                          shown->params.output.background, error));
    TRY(tex_stream_from_image(stream, sheet, &shown->call->context, error));
    tex_stream_set_meaning(*stream, (tex_meaning){.role = TEX_ROLE_COLOR});
    return TEX_OK;
}

static bool names_a_file(const char *source) {
    double number = 0;
    const char *rest = source;
    return *source && strcmp(source, TEX_NO_TEXTURE) != 0 && !strchr(source, '(') &&
           !(tex_scan_number(&rest, &number) && !*rest);
}

/* What names the output when -o is a folder. */
static const char *subject_of(const lineup *shown) {
    const cli_call *call = shown->call;
    const char *mesh = shown->params.view.mesh;
    for (size_t i = 0; i < call->input_count && set_material_count(call) == 1; i++) {
        if (!set_input_is_mesh(call->inputs[i]))
            return call->inputs[i];
    }
    for (tex_kind kind = TEX_KIND_ALBEDO;
         kind < TEX_KIND_COUNT && (!*mesh || tex_mesh_is_shape(mesh)); kind++) {
        if (names_a_file(shown->params.maps[kind]))
            return shown->params.maps[kind];
    }
    return *mesh ? mesh : TEX_SPHERE;
}

tex_status lineup_save(lineup *shown, tex_error *error) {
    char path[TEX_TEXT_SIZE];
    TRY(cli_output_path(shown->call, subject_of(shown), "_preview", path, error));
    tex_image sheet = {0};
    tex_stream *stream = NULL;
    tex_status status = shown->count == 1 ? open_picture(&stream, shown, 0, TEX_PREVIEW_SIZE, error)
                                          : start_sheet(shown, &sheet, &stream, error);
    if (status == TEX_OK)
        status = cli_save(shown->call, stream, path, NULL, error);
    tex_stream_close(stream);
    tex_image_free(&sheet);
    return status;
}

void lineup_free(lineup *shown) {
    free_sets(shown->sets);
    tex_map_cache_free(shown->cache);
    for (size_t i = 0; i < LINEUP_MOST_PICTURES; i++)
        tex_image_free(&shown->pictures[i]);
}

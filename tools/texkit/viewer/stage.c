#include "viewer/stage.h"

#include "outputs.h"

#include <tex/material.h>

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

const tex_param_table *stage_flags_table(void) {
    static const tex_param params[] = {
        {.key = "vs",
         .placeholder = "FLAG=VALUE",
         .help = "Add a labelled sphere with that one setting changed",
         .type = TEX_PARAM_TEXT,
         .offset = offsetof(stage_flags, versus),
         .repeatable = true},
        {.key = "interactive",
         .help = "Move the light and turn the sphere by key or mouse",
         .type = TEX_PARAM_SWITCH,
         .offset = offsetof(stage_flags, interactive)},
        {.key = "watch",
         .help = "Draw again whenever a file changes, until Ctrl-C",
         .type = TEX_PARAM_SWITCH,
         .offset = offsetof(stage_flags, watch)},
    };
    static const tex_param_table table = TEX_PARAM_TABLE(stage_flags, params);
    return &table;
}

/* `changed` gets the setting that `change` names. */
static tex_status apply_change(tex_preview_params *params, const char *change,
                               const tex_param **changed, tex_error *error) {
    const char *name = change + strspn(change, "-");
    const char *equals = strchr(name, '=');
    if (!equals)
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "--vs: \"%s\" has no value; use FLAG=VALUE, such as gloss=80", change);
    char key[TEX_MESSAGE_SIZE];
    snprintf(key, sizeof key, "%.*s", (int)(equals - name), name);
    *changed = tex_params_find(tex_preview_table(), key);
    if (*changed && ((*changed)->offset == offsetof(tex_preview_params, bits) ||
                     (*changed)->offset == offsetof(tex_preview_params, size)))
        return tex_fail(error, TEX_ERROR_ARGUMENT, "--vs: the spheres share their %s; use --%s",
                        (*changed)->key, (*changed)->key);
    const bool emptied =
        !equals[1] && *changed &&
        ((*changed)->type == TEX_PARAM_PATH || (*changed)->type == TEX_PARAM_SOURCE);
    const tex_status status = tex_params_set(tex_preview_table(), params, key,
                                             emptied ? TEX_NO_TEXTURE : equals + 1, error);
    return status == TEX_OK ? TEX_OK : tex_fail(error, status, "--vs: %s", error->message);
}

/* What a material says about its own normal map or ramp does not hold for one that replaces it. */
static void forget_replaced(const cli_call *call, tex_preview_params *params, const char *texture) {
    const tex_preview_params usual = tex_preview_defaults();
    if (call->input_count && strcmp(texture, "normal") == 0) {
        params->layout = cli_given(call, "layout") ? params->layout : usual.layout;
        params->green = cli_given(call, "green") ? params->green : usual.green;
    }
    if (call->input_count && strcmp(texture, "ramp") == 0) {
        if (!cli_given(call, "ramp-row"))
            params->ramp_row[0] = '\0';
        if (!cli_given(call, "ramp-encoding"))
            params->ramp_encoding = usual.ramp_encoding;
    }
}

static tex_status params_of(const stage *shown, size_t sphere, tex_preview_params *params,
                            const tex_param **changed, tex_error *error) {
    *params = shown->params;
    if (sphere == 0)
        return TEX_OK;
    TRY(apply_change(params, shown->changes[sphere], changed, error));
    if (*changed)
        forget_replaced(shown->call, params, (*changed)->key);
    return TEX_OK;
}

tex_status stage_check_flags(stage *shown, tex_error *error) {
    const cli_call *call = shown->call;
    tex_preview_params params = tex_preview_defaults();
    TRY(cli_apply_flags(call, tex_preview_table(), &params, error));
    shown->count = 1;
    for (const cli_flag *flag = call->flags; flag < call->flags + call->flag_count; flag++) {
        if (strcmp(flag->param->key, "vs") != 0)
            continue;
        if (shown->count == STAGE_MOST_SPHERES)
            return tex_fail(error, TEX_ERROR_LIMIT, "--vs may be given %d times at most",
                            STAGE_MOST_SPHERES - 1);
        const tex_param *changed = NULL;
        TRY(apply_change(&params, flag->value, &changed, error));
        shown->changes[shown->count++] = flag->value;
    }
    return TEX_OK;
}

static tex_status load_material(stage *shown, const char *path, tex_error *error) {
    if (shown->watched)
        TRY(watch_add_material(shown->watched, path, error));
    tex_material *material = NULL;
    TRY(tex_material_load(&material, path, error));
    const tex_status status =
        tex_material_preview(material, shown->scene, &shown->params, &shown->call->context, error);
    tex_material_free(material);
    return status;
}

static tex_status watch_textures(const stage *shown, tex_error *error) {
    for (size_t sphere = 0; sphere < shown->count; sphere++) {
        tex_preview_params params;
        const tex_param *changed = NULL;
        TRY(params_of(shown, sphere, &params, &changed, error));
        for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++)
            TRY(watch_add(shown->watched, tex_preview_source(&params, slot), error));
    }
    return TEX_OK;
}

tex_status stage_load(stage *shown, tex_error *error) {
    cli_call *call = shown->call;
    tex_scene_free(shown->scene);
    shown->params = tex_preview_defaults();
    TRY(tex_scene_create(&shown->scene, &call->context, error));
    if (shown->watched) {
        watch_clear(shown->watched);
        TRY(watch_add(shown->watched, call->options.preset, error));
    }
    if (call->input_count)
        TRY(load_material(shown, call->inputs[0], error));
    for (size_t i = 0; i < call->flag_count; i++)
        forget_replaced(call, &shown->params, call->flags[i].param->key);
    TRY(cli_configure(call, tex_preview_table(), &shown->params, error));
    return shown->watched ? watch_textures(shown, error) : TEX_OK;
}

/* The length of the shortest run of whole names, from the end, that tells `path` from `other`. */
static size_t telling_length(const char *path, const char *other) {
    const char *start = path + strlen(path);
    const char *other_start = other + strlen(other);
    const bool same = strcmp(path, other) == 0;
    while (!same && start > path && other_start > other && start[-1] == other_start[-1]) {
        start--;
        other_start--;
    }
    start -= start > path;
    while (start > path && start[-1] != '/')
        start--;
    return strlen(start);
}

/* A file goes without the folders that would only crowd out its name. */
static const char *short_path(const stage *shown, const tex_param *param, const char *path) {
    char first[TEX_TEXT_SIZE];
    tex_param_format(param, &shown->params, first);
    size_t length = telling_length(path, first);
    for (size_t i = 1; i < shown->count; i++)
        length = MAX(length, telling_length(path, strchr(shown->changes[i], '=') + 1));
    return path + strlen(path) - length;
}

static void write_label(stage *shown, size_t sphere, const tex_param *param,
                        const tex_preview_params *params) {
    char *label = shown->labels[sphere];
    char formatted[TEX_TEXT_SIZE];
    tex_param_format(param, params, formatted);
    const char *typed = sphere > 0 ? strchr(shown->changes[sphere], '=') + 1 : "";
    const char *value = *typed ? typed : formatted;
    if (param->type == TEX_PARAM_PATH || (param->type == TEX_PARAM_SOURCE && !strchr(value, '(')))
        value = short_path(shown, param, value);
    if (*value)
        snprintf(label, STAGE_LABEL_SIZE, "%s=%.*s", param->key, STAGE_LABEL_SIZE - 32, value);
    else
        snprintf(label, STAGE_LABEL_SIZE, "as given");
}

static tex_status render_copy(stage *shown, size_t sphere, const tex_preview_params *params,
                              tex_error *error) {
    tex_image_free(&shown->pictures[sphere]);
    shown->panels[sphere] =
        (term_panel){.image = &shown->pictures[sphere], .label = shown->labels[sphere]};
    tex_stream *stream = NULL;
    TRY(tex_stream_preview(&stream, shown->scene, params, error));
    const tex_status status = tex_stream_collect(stream, &shown->pictures[sphere], error);
    tex_stream_close(stream);
    return status;
}

tex_status stage_render(stage *shown, uint32_t side, tex_error *error) {
    const tex_param *shared = NULL; /* the setting that every change names, if they agree */
    for (size_t sphere = 0; sphere < shown->count; sphere++) {
        tex_preview_params params;
        const tex_param *changed = NULL;
        TRY(params_of(shown, sphere, &params, &changed, error));
        params.size = params.size ? params.size : side;
        if (shown->count == 1)
            return tex_scene_render(shown->scene, &params, &shown->panels[0].image, error);
        TRY(render_copy(shown, sphere, &params, error));
        if (changed)
            write_label(shown, sphere, changed, &params);
        shared = sphere == 1 || changed == shared ? changed : NULL;
    }
    if (shared)
        write_label(shown, 0, shared, &shown->params);
    else
        snprintf(shown->labels[0], STAGE_LABEL_SIZE, "as given");
    return TEX_OK;
}

static tex_status start_sheet(stage *shown, tex_image *sheet, tex_stream **stream,
                              tex_error *error) {
    TRY(stage_render(shown, TEX_PREVIEW_SIZE, error));
    const char *labels[STAGE_MOST_SPHERES];
    for (size_t i = 0; i < shown->count; i++)
        labels[i] = shown->labels[i];
    TRY(tex_preview_sheet(sheet, shown->pictures, labels, shown->count, shown->params.background,
                          error));
    TRY(tex_stream_from_image(stream, sheet, &shown->call->context, error));
    tex_stream_set_meaning(*stream, (tex_meaning){.role = TEX_ROLE_COLOR});
    return TEX_OK;
}

/* What names the output when -o is a folder. */
static const char *subject_of(const stage *shown) {
    if (shown->call->input_count)
        return shown->call->inputs[0];
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++) {
        const char *source = tex_preview_source(&shown->params, slot);
        if (*source && strcmp(source, TEX_NO_TEXTURE) != 0 && !strchr(source, '('))
            return source;
    }
    return "sphere";
}

tex_status stage_save(stage *shown, tex_error *error) {
    char path[TEX_TEXT_SIZE];
    TRY(cli_output_path(shown->call, subject_of(shown), "_preview", path, error));
    tex_image sheet = {0};
    tex_stream *stream = NULL;
    tex_status status = shown->count == 1
                            ? tex_stream_preview(&stream, shown->scene, &shown->params, error)
                            : start_sheet(shown, &sheet, &stream, error);
    if (status == TEX_OK)
        status = cli_save(shown->call, stream, path, NULL, error);
    tex_stream_close(stream);
    tex_image_free(&sheet);
    return status;
}

void stage_free(stage *shown) {
    tex_scene_free(shown->scene);
    for (size_t i = 0; i < STAGE_MOST_SPHERES; i++)
        tex_image_free(&shown->pictures[i]);
}

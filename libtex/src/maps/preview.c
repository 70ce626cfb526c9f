/* A shaded picture, as a recipe. The command does more, and is written apart. */
#include "render/preview.h"
#include "maps/operation.h"
#include "params/settings.h"

#include <tex/preview.h>

static void release_scene(void *scene) {
    tex_scene_free(*(tex_scene **)scene);
}

/* Moves each of the material's maps that `params` name into the scene. */
static tex_status lend_maps(tex_scene *scene, tex_preview_params *params,
                            const tex_operation_call *call, tex_error *error) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const char *name = params->maps[kind];
        if (!call->open_image || !tex_names_map(name))
            continue;
        tex_stream *map = NULL;
        TEX_TRY(tex_operation_open(&map, call, name, error));
        const tex_status status = tex_scene_set_stream(scene, kind, map, error);
        tex_stream_close(map);
        TEX_TRY(status);
        TEX_TRY(tex_params_set(tex_preview_table(), params, tex_kind_key(kind), "", error));
    }
    return TEX_OK;
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_preview_params params = *(const tex_preview_params *)call->params;
    tex_scene *scene = NULL;
    tex_status status = tex_scene_create(&scene, &call->context, error);
    if (status == TEX_OK)
        status = lend_maps(scene, &params, call, error);
    if (status == TEX_OK)
        status = tex_stream_preview(stream, scene, &params, error);
    if (status == TEX_OK)
        return tex_stream_keep(*stream, (void *)&scene, sizeof(tex_scene *), release_scene, error);
    tex_scene_free(scene);
    return status;
}

const tex_operation tex_preview_operation = {
    .name = "preview",
    .suffix = "_preview",
    .table = tex_preview_table,
    .gives = TEX_ROLE_COLOR,
    .takes_preset = true,
    .preset_kind = TEX_PRESET_PREVIEW,
    .apply = apply,
};

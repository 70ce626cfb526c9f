/* A shaded picture, as a recipe. The command does more, and is written apart. */
#include "core/stream.h"

#include <tex/operation.h>
#include <tex/preview.h>

static void release_scene(void *scene) {
    tex_scene_free(*(tex_scene **)scene);
}

/* Moves each of the material's maps that `params` name into the scene. */
static tex_status lend_maps(tex_scene *scene, tex_preview_params *params,
                            const tex_operation_call *call, tex_error *error) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_image *image = NULL;
        TEX_TRY(tex_operation_image(call, params->maps[kind], &image, error));
        if (!image)
            continue;
        TEX_TRY(tex_scene_set_image(scene, kind, image, error));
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
    tex_scene **kept =
        status == TEX_OK ? tex_stream_allocate(*stream, sizeof(tex_scene *), release_scene) : NULL;
    if (kept) {
        *kept = scene;
        return TEX_OK;
    }
    tex_stream_close(*stream);
    *stream = NULL;
    tex_scene_free(scene);
    return status == TEX_OK ? TEX_FAIL_MEMORY(error) : status;
}

const tex_operation tex_preview_operation = {
    .name = "preview",
    .suffix = "_preview",
    .table = tex_preview_table,
    .takes_preset = true,
    .preset_kind = TEX_PRESET_PREVIEW,
    .apply = apply,
};

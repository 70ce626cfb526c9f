/* The textures that a scene is given. */
#include "render/prepare.h"
#include "render/preview.h"

static tex_status empty_own(tex_scene *scene, tex_kind kind, tex_error *error) {
    if (!tex_setting_of_map(kind))
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "the preview draws no map of this kind");
    tex_loaded_free(&scene->own[kind]);
    return TEX_OK;
}

static tex_status fill_own(tex_scene *scene, tex_kind kind, tex_stream *stream, tex_error *error) {
    tex_loaded *own = &scene->own[kind];
    own->given = true;
    own->lacks_alpha = !tex_has_alpha(stream->shape);
    own->takes_ramps = tex_kind_takes_ramps(kind);
    own->is_color = tex_kind_describe(kind)->role == TEX_ROLE_COLOR;
    const uint64_t frame = tex_next_serial();
    bool known = false;
    if (scene->plan && !own->takes_ramps && kind != TEX_KIND_OPACITY)
        TEX_TRY(tex_scene_want_planned(scene, kind, frame, &known, error));
    return known ? tex_loaded_pack(own, stream, frame, tex_kind_key(kind), &scene->context, error)
                 : tex_loaded_hold(own, stream, error);
}

tex_status tex_scene_set_stream(tex_scene *scene, tex_kind kind, tex_stream *stream,
                                tex_error *error) {
    TEX_TRY(empty_own(scene, kind, error));
    const tex_status status = fill_own(scene, kind, stream, error);
    if (status != TEX_OK)
        tex_loaded_free(&scene->own[kind]);
    return status;
}

static tex_status set_and_close(tex_scene *scene, tex_kind kind, tex_stream *stream,
                                tex_error *error) {
    const tex_status status = tex_scene_set_stream(scene, kind, stream, error);
    tex_stream_close(stream);
    return status;
}

tex_status tex_scene_set_image(tex_scene *scene, tex_kind kind, const tex_image *image,
                               tex_error *error) {
    if (!image)
        return empty_own(scene, kind, error);
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_from_image(&stream, image, &scene->context, error));
    return set_and_close(scene, kind, stream, error);
}

tex_status tex_scene_set_ramp(tex_scene *scene, tex_kind kind, const tex_ramp *ramp,
                              tex_error *error) {
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_from_ramp(&stream, ramp, &scene->context, error));
    return set_and_close(scene, kind, stream, error);
}

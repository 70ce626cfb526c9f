/* Finding the textures that some params ask for. */
#include "render/scene.h"

#include "core/path.h"
#include "params/table.h"
#include "render/params.h"

#include <stdlib.h>
#include <string.h>

tex_status tex_scene_create(tex_scene **scene, const tex_context *context, tex_error *error) {
    *scene = calloc(1, sizeof **scene);
    if (!*scene)
        return TEX_FAIL_MEMORY(error);
    (*scene)->context = context ? *context : tex_context_defaults();
    return TEX_OK;
}

void tex_scene_free(tex_scene *scene) {
    if (!scene)
        return;
    for (size_t slot = 0; slot < TEX_SLOT_TOTAL; slot++) {
        tex_loaded_free(&scene->slots[slot].own);
        for (size_t i = 0; i < TEX_KEPT_FILES; i++)
            tex_loaded_free(&scene->slots[slot].named[i]);
    }
    tex_image_free(&scene->image);
    free(scene->store.spans);
    free(scene);
}

static tex_status empty_slot(tex_scene *scene, tex_slot slot, tex_error *error) {
    if (slot >= TEX_SLOT_TOTAL)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "the slot is not a tex_slot");
    tex_loaded_free(&scene->slots[slot].own);
    return TEX_OK;
}

tex_status tex_scene_set_stream(tex_scene *scene, tex_slot slot, tex_stream *stream,
                                tex_error *error) {
    TEX_TRY(empty_slot(scene, slot, error));
    return tex_loaded_read(&scene->slots[slot].own, slot, stream, error);
}

static tex_status set_and_close(tex_scene *scene, tex_slot slot, tex_stream *stream,
                                tex_error *error) {
    const tex_status status = tex_scene_set_stream(scene, slot, stream, error);
    tex_stream_close(stream);
    return status;
}

tex_status tex_scene_set_image(tex_scene *scene, tex_slot slot, const tex_image *image,
                               tex_error *error) {
    if (!image)
        return empty_slot(scene, slot, error);
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_from_image(&stream, image, &scene->context, error));
    return set_and_close(scene, slot, stream, error);
}

tex_status tex_scene_set_ramp(tex_scene *scene, tex_slot slot, const tex_ramp *ramp,
                              tex_error *error) {
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_from_ramp(&stream, ramp, &scene->context, error));
    return set_and_close(scene, slot, stream, error);
}

/* Gives NULL for a slot that has no texture. */
static tex_status find_source(tex_scene *scene, tex_slot slot, const char *name, tex_loaded **found,
                              tex_error *error) {
    tex_slot_sources *sources = &scene->slots[slot];
    *found = !name[0] && sources->own.images.count ? &sources->own : NULL;
    if (!name[0] || (tex_same_word(name, TEX_NO_TEXTURE) && !tex_file_exists(name)))
        return TEX_OK;
    for (size_t i = 0; i < TEX_KEPT_FILES; i++) {
        *found = &sources->named[i];
        if ((*found)->name && strcmp((*found)->name, name) == 0)
            return TEX_OK;
    }
    *found = &sources->named[sources->next_named];
    sources->next_named = (sources->next_named + 1) % TEX_KEPT_FILES;
    tex_loaded_free(*found);
    return tex_loaded_open(*found, slot, name, &scene->context, error);
}

static const char *name_of(const tex_loaded *source, tex_slot slot) {
    return source->name ? tex_input_name(source->name) : tex_slot_name(slot);
}

static tex_status describe(tex_scene *scene, const tex_preview_params *params,
                           tex_loaded *sources[TEX_SLOT_COUNT], tex_scene_info *info,
                           tex_error *error) {
    TEX_TRY(tex_preview_check(params, error));
    *info = (tex_scene_info){.model = params->model};
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++) {
        TEX_TRY(find_source(scene, slot, tex_preview_source(params, slot), &sources[slot], error));
        info->textured[slot] = info->has[slot] = sources[slot] != NULL;
    }
    static const float usual[TEX_SLOT_TOTAL] = {
        [TEX_SLOT_ROUGHNESS] = 0.5F, [TEX_SLOT_OCCLUSION] = 1, [TEX_SLOT_OPACITY] = 1};
    bool physical = false;
    for (tex_slot slot = TEX_SLOT_COUNT; slot < TEX_SLOT_TOTAL; slot++) {
        const char *name = tex_preview_source(params, slot);
        double number = (double)usual[slot];
        const bool constant = tex_parse_numbers(&number, 1, name) == 1;
        info->constant[slot] = constant ? (float)number : usual[slot];
        info->textured[slot] = name[0] ? !constant : scene->slots[slot].own.images.count > 0;
        physical |= slot <= TEX_SLOT_METALLIC && (constant || info->textured[slot]);
    }
    const tex_loaded *ramp = sources[TEX_SLOT_RAMP];
    if (info->model == TEX_MODEL_AUTO)
        info->model = ramp ? TEX_MODEL_TOON : physical ? TEX_MODEL_PBR : TEX_MODEL_LIT;
    if (sources[TEX_SLOT_TINT])
        info->tint_encoding = sources[TEX_SLOT_TINT]->encoding;
    if (!ramp)
        return TEX_OK;
    info->ramp_encoding = ramp->encoding;
    info->ramp_rows =
        ramp->ramp ? (uint32_t)tex_ramp_row_count(ramp->ramp) : ramp->images.levels[0].shape.height;
    if (params->ramp_encoding != TEX_RAMP_ENCODING_AUTO)
        info->ramp_encoding = params->ramp_encoding == TEX_RAMP_ENCODING_SRGB ? TEX_ENCODING_SRGB
                                                                              : TEX_ENCODING_LINEAR;
    const tex_status status = tex_loaded_find_row(ramp, params->ramp_row, info, error);
    if (status != TEX_OK)
        tex_error_prefix(error, "%s: ramp-row", name_of(ramp, TEX_SLOT_RAMP));
    return status;
}

tex_status tex_scene_describe(tex_scene *scene, const tex_preview_params *params,
                              tex_scene_info *info, tex_error *error) {
    tex_loaded *sources[TEX_SLOT_COUNT];
    return describe(scene, params, sources, info, error);
}

/* In the gamma workflow, stored values stand in for linear ones. */
static tex_meaning color_meaning(const tex_preview_params *params, tex_encoding stored) {
    return (tex_meaning){.role = TEX_ROLE_COLOR,
                         .encoding = params->workflow == TEX_WORKFLOW_LINEAR ? stored
                                                                             : TEX_ENCODING_LINEAR};
}

static tex_texture_form form_of(tex_slot slot, const tex_preview_params *params,
                                const tex_scene_info *info) {
    const bool mipmapped = params->filter == TEX_FILTER_TRILINEAR;
    const tex_edge ramp_edge =
        params->ramp_wrap == TEX_RAMP_WRAP_REPEAT ? TEX_EDGE_WRAP : TEX_EDGE_CLAMP;
    const tex_meaning normal = {
        .role = TEX_ROLE_NORMAL, .layout = params->layout, .green = params->green};
    const tex_texture_form forms[TEX_SLOT_COUNT] = {
        [TEX_SLOT_ALBEDO] = {color_meaning(params, TEX_ENCODING_SRGB), TEX_EDGE_WRAP, mipmapped},
        [TEX_SLOT_NORMAL] = {normal, TEX_EDGE_WRAP, mipmapped},
        [TEX_SLOT_MASK] = {{.role = TEX_ROLE_MASK}, TEX_EDGE_WRAP, mipmapped},
        [TEX_SLOT_RAMP] = {color_meaning(params, info->ramp_encoding), ramp_edge, false},
        [TEX_SLOT_TINT] = {color_meaning(params, info->tint_encoding), TEX_EDGE_CLAMP, false},
    };
    return forms[slot];
}

/* No other layout has red at its highest all along the diagonal, under an alpha that is not. */
static bool looks_like_ag(const tex_image *image) {
    bool alike = image->shape.channels == 4;
    for (uint32_t y = 0; y < image->shape.height && alike; y++) {
        float pixel[4];
        tex_image_pixel(image, y % image->shape.width, y, pixel);
        alike = pixel[0] == 1 && (y > 0 || pixel[3] < 1);
    }
    return alike;
}

tex_status tex_scene_frame(tex_scene *scene, const tex_preview_params *params, tex_frame *frame,
                           tex_error *error) {
    tex_loaded *sources[TEX_SLOT_COUNT];
    tex_scene_info info;
    TEX_TRY(describe(scene, params, sources, &info, error));
    const tex_texture *textures[TEX_SLOT_COUNT] = {0};
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++) {
        tex_loaded *source = sources[slot];
        if (!source)
            continue;
        textures[slot] = &source->texture;
        const tex_texture_form form = form_of(slot, params, &info);
        if (tex_texture_has_form(&source->texture, form))
            continue;
        if (slot == TEX_SLOT_NORMAL && params->layout != TEX_LAYOUT_AG &&
            looks_like_ag(source->images.levels))
            tex_notify(&scene->context, TEX_WARNING,
                       "%s: X seems to be in alpha; if so, give --layout ag",
                       name_of(source, slot));
        scene->store.filled = scene->store.filled && slot == TEX_SLOT_RAMP;
        const tex_status status =
            tex_texture_pack(&source->texture, &source->images, form, &scene->context, error);
        TEX_TRY(tex_at(name_of(source, slot), status, error));
    }
    *frame = tex_frame_of(params, textures, &info, &scene->context);
    return TEX_OK;
}

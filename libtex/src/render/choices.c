#include "render/choices.h"

#include "core/path.h"
#include "render/params.h"

#include <string.h>

/* Blending is not drawn. Cutting at a half keeps the outline of hair and leaves. */
static const float BLEND_CUTOUT = 0.5F;

static const struct {
    tex_slot slot;
    tex_mesh_map map;
} MESH_MAPS[] = {
    {TEX_SLOT_ALBEDO, TEX_MESH_MAP_ALBEDO},       {TEX_SLOT_NORMAL, TEX_MESH_MAP_NORMAL},
    {TEX_SLOT_ROUGHNESS, TEX_MESH_MAP_ROUGHNESS}, {TEX_SLOT_METALLIC, TEX_MESH_MAP_METALLIC},
    {TEX_SLOT_OCCLUSION, TEX_MESH_MAP_OCCLUSION}, {TEX_SLOT_OPACITY, TEX_MESH_MAP_OPACITY},
    {TEX_SLOT_EMISSION, TEX_MESH_MAP_EMISSION}};

static tex_status choose_grey(tex_choice *choice, tex_scene *scene, tex_slot slot, const char *text,
                              uint64_t frame, tex_error *error) {
    tex_channel_source grey;
    TEX_TRY(tex_at(tex_slot_name(slot), tex_parse_grey(&grey, text, error), error));
    choice->channel = grey.channel;
    choice->bias = grey.invert ? 1 : 0;
    choice->scale = grey.invert ? -1 : 1;
    if (grey.origin == TEX_ORIGIN_FILE)
        return tex_scene_find_file(scene, grey.path, false, frame, &choice->source, error);
    choice->kind = TEX_CHOICE_NUMBER;
    choice->scale *= (float)grey.constant;
    return TEX_OK;
}

static tex_status choose_slot(tex_choice *choice, tex_scene *scene, tex_slot slot, const char *text,
                              uint64_t frame, tex_error *error) {
    *choice = (tex_choice){.kind = TEX_CHOICE_TEXTURE, .channel = TEX_CHANNEL_R, .scale = 1};
    if (!text[0] && scene->own[slot].given) {
        choice->source = &scene->own[slot];
    } else if (!text[0] || tex_names_built_in(text, TEX_NO_TEXTURE)) {
        choice->kind = text[0] ? TEX_CHOICE_NONE : TEX_CHOICE_OPEN;
        choice->scale = tex_slot_kind(slot)->absent[0];
    } else if (tex_slot_is_grey(slot)) {
        return choose_grey(choice, scene, slot, text, frame, error);
    } else {
        return tex_scene_find_file(scene, text, tex_slot_takes_ramps(slot), frame, &choice->source,
                                   error);
    }
    return TEX_OK;
}

static bool is_given(const tex_choice *choice) {
    return choice->kind == TEX_CHOICE_NUMBER || choice->kind == TEX_CHOICE_TEXTURE;
}

static void summarize(tex_choices *choices, bool mesh_is_pbr) {
    tex_scene_info *info = &choices->info;
    for (tex_slot slot = 0; slot < TEX_SLOT_TOTAL; slot++) {
        const tex_choice *choice = &choices->maps[slot];
        info->textured[slot] = choice->kind == TEX_CHOICE_TEXTURE;
        info->constant[slot] = choice->bias + choice->scale;
    }
    memcpy(info->has, info->textured, sizeof info->has);
    const bool physical = mesh_is_pbr || is_given(&choices->maps[TEX_SLOT_ROUGHNESS]) ||
                          is_given(&choices->maps[TEX_SLOT_METALLIC]);
    info->model = choices->params->model;
    if (info->model == TEX_MODEL_AUTO && info->has[TEX_SLOT_RAMP])
        info->model = TEX_MODEL_TOON;
    else if (info->model == TEX_MODEL_AUTO)
        info->model = physical ? TEX_MODEL_PBR : TEX_MODEL_LIT;
}

static tex_status describe_ramps(tex_choices *choices, tex_error *error) {
    const tex_preview_params *params = choices->params;
    const tex_loaded *ramp = choices->maps[TEX_SLOT_RAMP].source;
    const tex_loaded *tint = choices->maps[TEX_SLOT_TINT].source;
    tex_scene_info *info = &choices->info;
    if (tint)
        info->tint_encoding = tint->encoding;
    if (!ramp)
        return TEX_OK;
    info->ramp_encoding = ramp->encoding;
    if (params->ramp_encoding != TEX_RAMP_ENCODING_AUTO)
        info->ramp_encoding = params->ramp_encoding == TEX_RAMP_ENCODING_SRGB ? TEX_ENCODING_SRGB
                                                                              : TEX_ENCODING_LINEAR;
    const tex_status status = tex_loaded_find_row(ramp, params->ramp_row, info, error);
    if (status != TEX_OK)
        tex_error_prefix(error, "%s: ramp-row", tex_loaded_name(ramp, "ramp"));
    if (choices->maps[TEX_SLOT_RAMP_MAP].kind == TEX_CHOICE_NUMBER) {
        const uint32_t row = tex_mapped_row(info->constant[TEX_SLOT_RAMP_MAP], info->ramp_rows);
        info->ramp_has_row = true;
        info->ramp_row_name[0] = '\0';
        info->ramp_v = (float)(1 - (row + 0.5) / info->ramp_rows);
    }
    return status;
}

tex_status tex_choose(tex_choices *choices, tex_scene *scene, const tex_preview_params *params,
                      uint64_t frame, tex_error *error) {
    TEX_TRY(tex_preview_check(params, error));
    *choices = (tex_choices){
        .params = params, .base_color = {1, 1, 1, 1}, .normal_scale = 1, .cutout = params->cutout};
    for (tex_slot slot = 0; slot < TEX_SLOT_TOTAL; slot++)
        TEX_TRY(choose_slot(&choices->maps[slot], scene, slot, tex_preview_source(params, slot),
                            frame, error));
    for (size_t c = 0; c < 3; c++)
        choices->emission[c] = choices->maps[TEX_SLOT_EMISSION].source ? 1 : 0;
    summarize(choices, false);
    return describe_ramps(choices, error);
}

/* A factor multiplies the mesh's texture, and so any that replaces it. Where the mesh has none, the
 * factor is itself the value that a texture replaces. */
static bool keeps_factor(const tex_choice *choice) {
    return choice->kind == TEX_CHOICE_TEXTURE ? choice->placement != NULL
                                              : choice->kind != TEX_CHOICE_NUMBER;
}

static void take_factor(tex_choice *choice, float factor, float bias) {
    if (!keeps_factor(choice))
        return;
    choice->scale = choice->kind == TEX_CHOICE_TEXTURE ? choice->scale * factor : factor;
    choice->bias = choice->bias * factor + bias;
}

void tex_choose_beneath(tex_choices *choices, const tex_scene_mesh *mesh,
                        const tex_mesh_material *material) {
    tex_choice *maps = choices->maps;
    for (size_t i = 0; i < TEX_COUNT_OF(MESH_MAPS); i++) {
        const tex_mesh_texture *texture = &material->textures[MESH_MAPS[i].map];
        tex_choice *choice = &maps[MESH_MAPS[i].slot];
        if (texture->image && choice->kind == TEX_CHOICE_OPEN)
            *choice = (tex_choice){.kind = TEX_CHOICE_TEXTURE,
                                   .source = &mesh->images[texture->image - mesh->mesh->images],
                                   .channel = (tex_channel)(TEX_CHANNEL_R + texture->channel),
                                   .scale = 1};
        choice->placement = texture->image ? texture : NULL;
    }
    take_factor(&maps[TEX_SLOT_ROUGHNESS], material->roughness, 0);
    take_factor(&maps[TEX_SLOT_METALLIC], material->metallic, 0);
    take_factor(&maps[TEX_SLOT_OCCLUSION], material->occlusion_strength,
                1 - material->occlusion_strength);
    if (keeps_factor(&maps[TEX_SLOT_ALBEDO]))
        memcpy(choices->base_color, material->base_color, sizeof choices->base_color);
    if (keeps_factor(&maps[TEX_SLOT_EMISSION]) && maps[TEX_SLOT_EMISSION].kind != TEX_CHOICE_NONE)
        memcpy(choices->emission, material->emission, sizeof choices->emission);
    if (maps[TEX_SLOT_NORMAL].placement)
        choices->normal_scale = material->normal_scale;
    if (choices->cutout == 0 && material->alpha != TEX_MESH_ALPHA_OPAQUE)
        choices->cutout =
            material->alpha == TEX_MESH_ALPHA_MASK ? material->alpha_cutoff : BLEND_CUTOUT;
    summarize(choices, material->pbr);
}

#include "render/gather.h"

#include "core/path.h"
#include "render/colors.h"
#include "render/matcaps.h"
#include "render/params.h"
#include "render/settings.h"

#include <math.h>
#include <string.h>

static const float USUAL_CUTOUT = 0.5F;

void tex_surface_start(tex_surface *surface) {
    *surface = (tex_surface){.shading = *tex_usual_shading(), .asked_row = ""};
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const float *absent = tex_kind_describe(kind)->absent;
        surface->maps[kind] = (tex_surface_map){.factor = {absent[0], absent[1], absent[2], 1},
                                                .channel = TEX_CHANNEL_R};
    }
}

static tex_surface_map texture_of(tex_loaded *source, tex_channel channel) {
    return (tex_surface_map){
        .fill = TEX_FILL_TEXTURE, .factor = {1, 1, 1, 1}, .channel = channel, .source = source};
}

static tex_status add_grey(tex_surface_map *map, tex_scene *scene, tex_kind kind, const char *text,
                           uint64_t frame, tex_error *error) {
    tex_channel_source grey;
    TEX_TRY(tex_at(tex_kind_key(kind), tex_parse_grey(&grey, text, error), error));
    map->channel = grey.channel;
    map->bias = grey.invert ? 1 : 0;
    map->factor[0] = grey.invert ? -1 : 1;
    if (grey.origin == TEX_ORIGIN_FILE)
        return tex_scene_find_file(scene, grey.path, TEX_ROLE_DATA, frame, &map->source, error);
    map->fill = TEX_FILL_VALUE;
    map->factor[0] *= (float)grey.constant;
    return TEX_OK;
}

static tex_status add_map(tex_surface_map *map, tex_scene *scene, tex_kind kind, const char *text,
                          uint64_t frame, tex_error *error) {
    tex_loaded *own = &(scene->lenders[kind] ? scene->lenders[kind] : scene)->own[kind];
    if (map->fill != TEX_FILL_OPEN || (!text[0] && !own->given))
        return TEX_OK;
    if (tex_names_built_in(text, TEX_NO_TEXTURE)) {
        map->fill = TEX_FILL_NONE;
        return TEX_OK;
    }
    *map = texture_of(text[0] ? NULL : own, TEX_CHANNEL_R);
    if (!text[0])
        return TEX_OK;
    if (tex_kind_takes_numbers(kind))
        return add_grey(map, scene, kind, text, frame, error);
    uint32_t matcap = 0;
    if (kind == TEX_KIND_MATCAP && tex_find_matcap(text, &matcap))
        return tex_scene_find_matcap(scene, matcap, &map->source, error);
    /* Without its #, a colour such as "face" is more likely a file that is missing. */
    const bool bare_hex = !text[strspn(text, "0123456789abcdefABCDEF")];
    tex_color color;
    if (tex_kind_describe(kind)->role == TEX_ROLE_COLOR && !bare_hex && !tex_file_exists(text) &&
        tex_color_parse(&color, text, NULL) == TEX_OK) {
        map->fill = TEX_FILL_VALUE;
        tex_stored_color(color, map->factor);
        tex_working_color(color, TEX_WORKFLOW_LINEAR, map->factor);
        return TEX_OK;
    }
    if (kind == TEX_KIND_MATCAP && !tex_source_is_path(text) && strcmp(text, "-") != 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "matcap: there is no \"%.80s\"; use metal, hair, skin or an image", text);
    return tex_scene_find_file(
        scene, text, tex_kind_takes_ramps(kind) ? TEX_ROLE_RAMP : tex_kind_describe(kind)->role,
        frame, &map->source, error);
}

static void add_shading(tex_surface *surface, const tex_shading *shading) {
    for (size_t i = 0; i < tex_setting_count; i++) {
        const tex_setting *setting = &tex_settings[i];
        if (!setting->size || surface->shading.stated[i] ||
            surface->maps[setting->about].fill != TEX_FILL_OPEN)
            continue;
        const size_t offset = setting->param.offset - offsetof(tex_preview_params, shading);
        char *field = (char *)&surface->shading + offset;
        const char *given = (const char *)shading + offset;
        surface->shading.stated[i] = shading->stated[i] || memcmp(field, given, setting->size) != 0;
        memcpy(field, given, setting->size);
    }
}

tex_status tex_surface_add_params(tex_surface *surface, tex_scene *scene,
                                  const tex_preview_params *params, uint64_t frame,
                                  tex_error *error) {
    TEX_TRY(tex_preview_check(params, error));
    add_shading(surface, &params->shading);
    surface->factored |= params->factored;
    surface->unplaced |= params->unplaced;
    if (!surface->asked_row[0] && surface->maps[TEX_KIND_RAMP].fill == TEX_FILL_OPEN)
        surface->asked_row = params->ramp_row;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++)
        TEX_TRY(add_map(&surface->maps[kind], scene, kind, params->maps[kind], frame, error));
    return TEX_OK;
}

/* A factor multiplies the mesh's texture, and so any that replaces it. Where the mesh has none, the
 * factor is itself the value that a texture replaces. */
static void take_factor(tex_surface *surface, tex_kind kind, const float *factor, size_t count,
                        float bias) {
    tex_surface_map *map = &surface->maps[kind];
    const bool textured = map->fill == TEX_FILL_TEXTURE;
    if (surface->factored >> kind & 1 || (textured ? !map->placement : map->fill == TEX_FILL_VALUE))
        return;
    for (size_t c = 0; c < count; c++)
        map->factor[c] = textured ? map->factor[c] * factor[c] : factor[c];
    map->bias = map->bias * factor[0] + bias;
}

const tex_mesh_texture *tex_find_placement(const tex_mesh_material *material, tex_kind kind,
                                           uint32_t unplaced) {
    static const tex_mesh_texture plain = {.transform = {{1, 0, 0}, {0, 1, 0}}};
    if (!material || kind == TEX_KIND_MATCAP)
        return NULL;
    if (unplaced >> kind & 1)
        return &plain;
    return material->textures[kind].image ? &material->textures[kind] : NULL;
}

static void add_textures(tex_surface *surface, const tex_scene_mesh *mesh,
                         const tex_mesh_material *material) {
    tex_surface_map *maps = surface->maps;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_mesh_texture *texture = &material->textures[kind];
        if (!texture->image || !tex_setting_of_map(kind))
            continue;
        if (maps[kind].fill == TEX_FILL_OPEN) {
            maps[kind] = texture_of(&mesh->images[texture->image - mesh->mesh->images],
                                    (tex_channel)(TEX_CHANNEL_R + texture->channel));
            maps[kind].bias = texture->invert ? 1 : 0;
            maps[kind].factor[0] = texture->invert ? -1 : 1;
        }
        maps[kind].placement = tex_find_placement(material, kind, surface->unplaced);
    }
}

static void add_factors(tex_surface *surface, const tex_mesh_material *material) {
    tex_surface_map *maps = surface->maps;
    const float *color = material->base_color;
    const bool recolored = tex_shading_states(&surface->shading, "base-color");
    take_factor(surface, TEX_KIND_ALBEDO, recolored ? (const float[]){1, 1, 1} : color, 3, 0);
    /* The base colour's alpha is the opacity's factor, whatever replaces the albedo. */
    const tex_surface_map *opacity = &maps[TEX_KIND_OPACITY];
    const bool replaced = opacity->fill != TEX_FILL_OPEN &&
                          !(opacity->fill == TEX_FILL_TEXTURE && opacity->placement);
    if (!replaced && !(surface->factored >> TEX_KIND_ALBEDO & 1))
        maps[TEX_KIND_ALBEDO].factor[3] *= color[3];
    take_factor(surface, TEX_KIND_ROUGHNESS, &material->roughness, 1,
                maps[TEX_KIND_ROUGHNESS].fill == TEX_FILL_TEXTURE ? material->roughness_bias : 0);
    take_factor(surface, TEX_KIND_METALLIC, &material->metallic, 1, 0);
    take_factor(surface, TEX_KIND_OCCLUSION, &material->occlusion_strength, 1,
                1 - material->occlusion_strength);
    if (maps[TEX_KIND_EMISSION].fill != TEX_FILL_NONE)
        take_factor(surface, TEX_KIND_EMISSION, material->emission, 3, 0);
    if (maps[TEX_KIND_NORMAL].placement && !tex_shading_states(&surface->shading, "bump-scale"))
        surface->shading.bump_scale = material->normal_scale;
}

tex_status tex_surface_add_material(tex_surface *surface, tex_scene *scene,
                                    const tex_scene_mesh *mesh, const tex_mesh_material *material,
                                    uint64_t frame, tex_error *error) {
    tex_surface_map *ramp = &surface->maps[TEX_KIND_RAMP];
    const tex_shading *shading = mesh->shadings[material - mesh->mesh->materials];
    /* A ramp that the user gave is to show, even on a material that is unlit. */
    const tex_model model = tex_settle_model(surface->shading.model, ramp->source, false);
    if (shading)
        add_shading(surface, shading);
    if (ramp->source)
        surface->shading.model = model;
    add_textures(surface, mesh, material);
    add_factors(surface, material);
    surface->queue = material->queue;
    if (!material->ramp || ramp->fill != TEX_FILL_OPEN)
        return TEX_OK;
    *ramp = texture_of(NULL, TEX_CHANNEL_R);
    return tex_scene_find_file(scene, material->ramp, TEX_ROLE_RAMP, frame, &ramp->source, error);
}

static tex_status settle_ramps(tex_surface *surface, tex_error *error) {
    const tex_loaded *ramp = surface->maps[TEX_KIND_RAMP].source;
    const tex_loaded *tint = surface->maps[TEX_KIND_TINT].source;
    const tex_encoding stated = surface->shading.ramp_encoding;
    surface->tint_encoding = tint && tint->encoding ? tint->encoding : TEX_ENCODING_SRGB;
    surface->ramp_encoding = ramp && ramp->encoding ? ramp->encoding : TEX_ENCODING_SRGB;
    if (!ramp)
        return TEX_OK;
    if (stated)
        surface->ramp_encoding = stated;
    const tex_status status = tex_loaded_find_row(ramp, surface->asked_row, surface, error);
    if (status != TEX_OK)
        tex_error_prefix(error, "%s: ramp-row", tex_loaded_name(ramp, "ramp"));
    if (surface->maps[TEX_KIND_RAMP_MAP].fill == TEX_FILL_VALUE) {
        const uint32_t row =
            tex_mapped_row(tex_surface_value(surface, TEX_KIND_RAMP_MAP), surface->ramp_rows);
        surface->ramp_has_row = true;
        surface->ramp_row_name[0] = '\0';
        surface->ramp_v = (float)(1 - (row + 0.5) / surface->ramp_rows);
    }
    return status;
}

static tex_status find_alpha_mode(const tex_surface *surface, const tex_mesh_material *material,
                                  const tex_context *context, tex_alpha_mode *mode,
                                  tex_error *error) {
    const tex_surface_map *opacity = &surface->maps[TEX_KIND_OPACITY];
    const float value = tex_surface_value(surface, TEX_KIND_OPACITY);
    bool binary = value <= 0;
    if (surface->shading.cutout > 0) {
        binary = true;
    } else if (material && material->alpha != TEX_MESH_ALPHA_OPAQUE) {
        binary = material->alpha == TEX_MESH_ALPHA_MASK;
    } else if (opacity->source && !opacity->source->embedded) {
        TEX_TRY(tex_loaded_is_binary(opacity->source, opacity->channel, context, &binary, error));
    } else if (value >= 1) {
        *mode = TEX_ALPHA_MODE_OPAQUE;
        return TEX_OK;
    }
    *mode = binary ? TEX_ALPHA_MODE_CUTOUT : TEX_ALPHA_MODE_BLEND;
    return TEX_OK;
}

static tex_status settle_alpha(tex_surface *surface, const tex_mesh_material *material,
                               const tex_context *context, tex_error *error) {
    tex_shading *shading = &surface->shading;
    if (shading->alpha == TEX_ALPHA_MODE_AUTO)
        TEX_TRY(find_alpha_mode(surface, material, context, &shading->alpha, error));
    const bool masked = material && material->alpha == TEX_MESH_ALPHA_MASK;
    if (shading->alpha != TEX_ALPHA_MODE_CUTOUT)
        shading->cutout = 0;
    else if (shading->cutout == 0)
        shading->cutout = masked ? material->alpha_cutoff : USUAL_CUTOUT;
    if (shading->alpha == TEX_ALPHA_MODE_CUTOUT && shading->cutout <= 0)
        shading->alpha = TEX_ALPHA_MODE_OPAQUE;
    if (shading->sides == TEX_SIDES_AUTO)
        shading->sides = material && !material->double_sided ? TEX_SIDES_ONE : TEX_SIDES_TWO;
    return TEX_OK;
}

static void settle_colors(tex_surface *surface, bool is_mesh_material) {
    if (surface->maps[TEX_KIND_SHADE].fill >= TEX_FILL_VALUE &&
        !tex_shading_states(&surface->shading, "shade-color"))
        surface->shading.shade_color = tex_rgb(1, 1, 1);
    /* A ramp on a model's own textures is for bands, which a highlight would turn to plastic. */
    const bool wants_highlight = surface->maps[TEX_KIND_MASK].fill >= TEX_FILL_VALUE ||
                                 tex_shading_states(&surface->shading, "gloss") ||
                                 tex_shading_states(&surface->shading, "specular-color") ||
                                 surface->shading.highlight_edge.on;
    if (is_mesh_material && tex_surface_has(surface, TEX_KIND_RAMP) && !wants_highlight)
        surface->shading.specular_color = tex_rgb(0, 0, 0);
}

tex_status tex_surface_settle(tex_surface *surface, const tex_mesh_material *material,
                              const tex_context *context, tex_error *error) {
    tex_shading *shading = &surface->shading;
    const bool physical = (material && material->pbr) ||
                          surface->maps[TEX_KIND_ROUGHNESS].fill >= TEX_FILL_VALUE ||
                          surface->maps[TEX_KIND_METALLIC].fill >= TEX_FILL_VALUE;
    shading->model =
        tex_settle_model(shading->model, tex_surface_has(surface, TEX_KIND_RAMP), physical);
    surface->usual_tile = isnan(shading->tile[0]);
    if (surface->usual_tile)
        shading->tile[0] = shading->tile[1] = 1;
    settle_colors(surface, material);
    TEX_TRY(settle_alpha(surface, material, context, error));
    TEX_TRY(settle_ramps(surface, error));
    surface->asked_row = "";
    for (size_t i = 0; i < tex_setting_count; i++)
        surface->heeded |= (uint64_t)tex_setting_applies(&tex_settings[i], surface) << i;
    return TEX_OK;
}

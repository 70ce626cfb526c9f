#include "material/model.h"

#include "engine/engine.h"
#include "material/graph.h"
#include "material/inputs.h"
#include "mesh/files.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

struct tex_shared_mesh {
    atomic_size_t holders;
    tex_mesh *mesh;
    tex_inputs files;   /* the mesh's own first, as the material named it */
    tex_buffer notices; /* each a severity's byte, and a message with its NUL */
    tex_hash images[];  /* of those that are embedded */
};

void tex_shared_mesh_release(tex_shared_mesh *shared) {
    if (!shared || --shared->holders > 0)
        return;
    tex_mesh_free(shared->mesh);
    tex_inputs_free(&shared->files);
    tex_buffer_free(&shared->notices);
    free(shared);
}

static void keep_notice(void *notices, tex_severity severity, const char *message) {
    tex_buffer_append(notices, &(char){(char)severity}, 1);
    tex_buffer_append(notices, message, strlen(message) + 1);
}

void tex_tell_mesh_notices(const tex_material *material, const tex_context *context) {
    const tex_buffer *notices = material->shared ? &material->shared->notices : NULL;
    for (size_t at = 0; notices && at < notices->size; at += strlen(notices->data + at + 1) + 2)
        tex_notify(context, (tex_severity)notices->data[at], "%s", notices->data + at + 1);
}

static tex_status load_mesh(tex_shared_mesh **shared, const char *path, tex_error *error) {
    tex_inputs files = {0};
    tex_buffer notices = {0};
    const tex_context listener = {.notice = keep_notice, .user = &notices};
    tex_mesh *mesh = NULL;
    tex_status status = tex_inputs_add(&files, path, error);
    if (status == TEX_OK)
        status = tex_mesh_load(&mesh, path, &listener, error);
    *shared = mesh ? calloc(1, sizeof **shared + mesh->image_count * sizeof(tex_hash)) : NULL;
    if (!*shared) {
        tex_mesh_free(mesh);
        tex_inputs_free(&files);
        tex_buffer_free(&notices);
        return mesh || status == TEX_OK ? TEX_FAIL_MEMORY(error) : status;
    }
    **shared = (tex_shared_mesh){1, mesh, files, notices};
    for (size_t i = 0; i < mesh->image_count; i++) {
        if (mesh->images[i].bytes)
            (*shared)->images[i] = tex_hash_bytes(mesh->images[i].bytes, mesh->images[i].size);
    }
    for (size_t i = 0; i < mesh->file_count; i++)
        TEX_TRY(tex_inputs_add(&(*shared)->files, mesh->files[i], error));
    return tex_buffer_status(&notices, error);
}

tex_status tex_load_model(tex_material *material, tex_shared_mesh *known, tex_error *error) {
    if (!material->mesh[0] || tex_mesh_is_shape(material->mesh))
        return TEX_OK;
    if (known && strcmp(known->files.files[0].path, material->mesh) == 0 &&
        tex_inputs_are_steady(&known->files)) {
        known->holders++;
        material->shared = known;
    } else {
        TEX_TRY(load_mesh(&material->shared, material->mesh, error));
    }
    material->model = material->shared->mesh;
    return TEX_OK;
}

void tex_share_model(tex_material *part, const tex_material *whole) {
    part->model = whole->model;
    part->shared = whole->shared;
    if (part->shared)
        part->shared->holders++;
}

/* One of a mesh's images is a recipe, whose digest has the content of the file or the bytes. */
typedef struct image_params {
    char file[TEX_TEXT_SIZE];
    char content[TEX_TEXT_SIZE];
    const tex_mesh_image *image;
} image_params;

static const tex_param_table *image_table(void) {
    static const tex_param params[] = {
        {TEX_FIELD(image_params, "file", file, TEX_PARAM_PATH)},
        {TEX_FIELD(image_params, "content", content, TEX_PARAM_TEXT)}};
    static const tex_param_table table = TEX_PARAM_TABLE(image_params, params);
    return &table;
}

static tex_status open_image(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    return tex_mesh_open_image(stream, ((const image_params *)call->params)->image, &call->context,
                               error);
}

static const tex_operation image_operation = {
    .name = "mesh-image", .table = image_table, .apply = open_image};

static tex_status add_map(tex_material *material, tex_map **map, const char *key, tex_kind kind,
                          tex_error *error) {
    TEX_TRY(tex_material_add_map(material, map, key, kind, error));
    material->own_count++;
    (*map)->from_mesh = true;
    return TEX_OK;
}

/* No map of the user's has a slash in its name. */
static tex_status add_texture(tex_material *material, tex_kind kind, tex_error *error) {
    const tex_mesh_texture *texture = &material->own->textures[kind];
    const size_t index = (size_t)(texture->image - material->model->images);
    char name[TEX_MAP_KEY_SIZE];
    tex_format_text(name, sizeof name, "@_/%zu", index);
    tex_map *map = NULL;
    if (!tex_material_named(material, name)) {
        TEX_TRY(add_map(material, &map, name + 1, TEX_KIND_NONE, error));
        TEX_TRY(tex_map_set_operation(map, &image_operation, error));
        image_params *params = map->recipe.params;
        params->image = texture->image;
        map->image_name = texture->image->name;
        tex_format_text(params->file, TEX_TEXT_SIZE, "%s",
                        texture->image->path ? texture->image->path : "");
        tex_format_text(params->content, TEX_TEXT_SIZE, "%s", material->shared->images[index].text);
    }
    TEX_TRY(add_map(material, &map, tex_kind_key(kind), kind, error));
    map->method = TEX_MAP_FINISHED;
    if (tex_kind_describe(kind)->grey) {
        map->channel = (tex_channel)(TEX_CHANNEL_R + texture->channel);
        map->invert = texture->invert;
    }
    if (kind == TEX_KIND_NORMAL && !tex_shading_states(&material->preview.shading, "green"))
        material->preview.shading.green = TEX_GREEN_UP;
    return tex_map_set_input(map, name, error);
}

static tex_color linear_color(const float rgb[3]) {
    return (tex_color){
        TEX_SPACE_LINEAR,
        {(double)fminf(rgb[0], 1), (double)fminf(rgb[1], 1), (double)fminf(rgb[2], 1)},
        .alpha = 1};
}

static float brightest(const float rgb[3]) {
    return fmaxf(rgb[0], fmaxf(rgb[1], rgb[2]));
}

bool tex_glows_past_white(const tex_material *material) {
    const bool can_pass = !material->engine || tex_engine_of(material->engine)->holds_all;
    return material->own && brightest(material->own->emission) > 1 && can_pass;
}

bool tex_mesh_offers(const tex_mesh_material *own, tex_kind kind) {
    if (!own)
        return false;
    switch (kind) {
    case TEX_KIND_ALBEDO:
        return true;
    case TEX_KIND_RAMP:
        return own->ramp != NULL;
    case TEX_KIND_EMISSION:
        return brightest(own->emission) > 0;
    case TEX_KIND_OPACITY:
        return own->alpha != TEX_MESH_ALPHA_OPAQUE &&
               (own->textures[kind].image || own->base_color[3] < 1);
    default:
        return own->textures[kind].image ||
               (own->pbr && (kind == TEX_KIND_ROUGHNESS || kind == TEX_KIND_METALLIC));
    }
}

static tex_status add_value(tex_material *material, tex_kind kind, tex_error *error) {
    const tex_mesh_material *own = material->own;
    tex_map *map = NULL;
    TEX_TRY(add_map(material, &map, tex_kind_key(kind), kind, error));
    if (kind == TEX_KIND_RAMP) {
        map->method = TEX_MAP_RAMP_SOURCE;
        return tex_map_set_input(map, own->ramp, error);
    }
    const bool recolored = tex_shading_states(&material->preview.shading, "base-color");
    if (kind == TEX_KIND_ALBEDO)
        tex_color_format(recolored ? tex_rgb(1, 1, 1) : linear_color(own->base_color), map->color);
    if (kind == TEX_KIND_EMISSION)
        tex_color_format(tex_glows_past_white(material) ? tex_rgb(1, 1, 1)
                                                        : linear_color(own->emission),
                         map->color);
    map->constant = (double)(kind == TEX_KIND_ROUGHNESS  ? own->roughness
                             : kind == TEX_KIND_METALLIC ? own->metallic
                                                         : own->base_color[3]);
    return TEX_OK;
}

/* A factor multiplies the mesh's texture, and so any that replaces it. */
static void take_factor(tex_material *material, tex_kind kind, const float *factor, size_t count,
                        float bias) {
    const tex_kind inverse = tex_kind_describe(kind)->inverse;
    tex_map *map = tex_material_kind(material, kind);
    if (!map && inverse && (map = tex_material_kind(material, inverse)))
        bias = 1 - bias - factor[0];
    if (!map || map->method == TEX_MAP_CONSTANT || !material->own->textures[kind].image)
        return;
    map->bias = bias;
    for (size_t c = 0; c < TEX_COUNT_OF(map->factor); c++) {
        map->factor[c] = factor[c < count ? c : 0];
        map->scaled |= map->factor[c] != 1 || bias != 0;
    }
}

static tex_status set_unless_stated(tex_material *material, const char *key, const char *value,
                                    tex_error *error) {
    return tex_setting_find(key) && !tex_shading_states(&material->preview.shading, key)
               ? tex_params_set(tex_preview_table(), &material->preview, key, value, error)
               : TEX_OK;
}

static tex_status take_factors(tex_material *material, tex_error *error) {
    const tex_mesh_material *own = material->own;
    const tex_map *albedo = tex_material_kind(material, TEX_KIND_ALBEDO);
    take_factor(material, TEX_KIND_ROUGHNESS, &own->roughness, 1, own->roughness_bias);
    take_factor(material, TEX_KIND_METALLIC, &own->metallic, 1, 0);
    take_factor(material, TEX_KIND_OCCLUSION, &own->occlusion_strength, 1,
                1 - own->occlusion_strength);
    take_factor(material, TEX_KIND_OPACITY, &own->base_color[3], 1, 0);
    if (!tex_glows_past_white(material))
        take_factor(material, TEX_KIND_EMISSION, own->emission, 3, 0);
    char color[TEX_COLOR_TEXT_SIZE];
    tex_color_format(linear_color(own->base_color), color);
    if (!albedo || (albedo->method != TEX_MAP_CONSTANT && own->textures[TEX_KIND_ALBEDO].image))
        TEX_TRY(set_unless_stated(material, "base-color", color, error));
    return own->textures[TEX_KIND_NORMAL].image
               ? set_unless_stated(material, "bump-scale",
                                   tex_decimal_of_float(own->normal_scale).text, error)
               : TEX_OK;
}

static void settle_for_build(tex_material *material) {
    const tex_mesh_material *own = material->own;
    tex_shading *shading = &material->preview.shading;
    const tex_map *opacity = tex_material_kind(material, TEX_KIND_OPACITY);
    const bool masked = own->alpha == TEX_MESH_ALPHA_MASK;
    if (!shading->alpha && shading->cutout == 0 &&
        (own->alpha != TEX_MESH_ALPHA_OPAQUE || !opacity))
        shading->alpha = own->alpha == TEX_MESH_ALPHA_BLEND ? TEX_ALPHA_MODE_BLEND
                         : masked && own->alpha_cutoff > 0  ? TEX_ALPHA_MODE_CUTOUT
                                                            : TEX_ALPHA_MODE_OPAQUE;
    if (shading->alpha == TEX_ALPHA_MODE_CUTOUT && shading->cutout == 0 && masked)
        shading->cutout = fminf(own->alpha_cutoff, 1);
    if (!shading->sides)
        shading->sides = own->double_sided ? TEX_SIDES_TWO : TEX_SIDES_ONE;
    const bool has_ramp = tex_material_kind(material, TEX_KIND_RAMP) != NULL;
    if (has_ramp && !tex_material_kind(material, TEX_KIND_MASK) && !shading->highlight_edge.on &&
        !tex_shading_states(shading, "gloss") && !tex_shading_states(shading, "specular-color"))
        shading->specular_color = tex_rgb(0, 0, 0);
    if (!has_ramp && !shading->model && tex_engine_of(material->engine)->classic.refusal)
        shading->model = TEX_MODEL_PBR;
}

tex_status tex_inherit_from_mesh(tex_material *material, bool for_build, tex_error *error) {
    const tex_mesh_material *own = material->own;
    /* It stands in for each part's, so that the top level's recipes can be read. */
    if (material->is_all_parts && !tex_material_kind(material, TEX_KIND_ALBEDO)) {
        tex_map *white = NULL;
        TEX_TRY(add_map(material, &white, "albedo", TEX_KIND_ALBEDO, error));
        tex_color_format(tex_rgb(1, 1, 1), white->color);
    }
    if (!own)
        return TEX_OK;
    /* A ramp of the user's is to show, even on a material that is unlit. */
    const bool has_ramp = tex_material_kind(material, TEX_KIND_RAMP) != NULL;
    for (size_t i = 0; i < own->setting_count; i++) {
        const tex_mesh_setting *it = &own->settings[i];
        if (!has_ramp || strcmp(it->key, "model") != 0)
            TEX_TRY(set_unless_stated(material, it->key, it->value, error));
    }
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_kind inverse = tex_kind_describe(kind)->inverse;
        if (tex_mesh_offers(own, kind) && !(material->left_out >> kind & 1) &&
            !tex_material_kind(material, kind) &&
            !(inverse && tex_material_kind(material, inverse)))
            TEX_TRY((own->textures[kind].image ? add_texture : add_value)(material, kind, error));
    }
    TEX_TRY(take_factors(material, error));
    if (for_build)
        settle_for_build(material);
    return TEX_OK;
}

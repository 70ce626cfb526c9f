/* MToon, as VRMC_materials_mtoon 1.0 and as VRM 0's properties for Unity, read into the toon model.
 */
#include "color/spaces.h"
#include "mesh/gltf/gltf.h"

#include <string.h>

enum { GREEN = 1 };
/* Unity's render queues. */
enum { WRITES_DEPTH_QUEUE = 2501, TRANSPARENT_QUEUE = 3000, LAST_QUEUE = 5000 };

#define LARGEST 1000.0F

typedef enum outline_mode { NO_OUTLINE, WORLD_OUTLINE, SCREEN_OUTLINE } outline_mode;

/* In the terms of 1.0. Colours are linear. */
typedef struct mtoon {
    float shade[4];
    float toony;
    float shift;
    float shift_scale;
    float matcap[4];
    float rim[4];
    float rim_power;
    float rim_lift;
    float rim_lighting;
    outline_mode outline;
    float outline_width;
    float outline_color[4];
    float outline_lighting;
} mtoon;

typedef struct number_key {
    const char *key;
    float *values;
    size_t count;
    float low;
    float high;
} number_key;

typedef struct texture_key {
    const char *key;
    tex_kind kind;
} texture_key;

/* Exporters of avatars are many and loose, so what is not a number leaves the default. */
static void read_floats(const tex_json *owner, number_key row) {
    const tex_json *value = tex_json_get(owner, row.key);
    const tex_json *item = row.count > 1 ? tex_json_first(value) : value;
    double number = 0;
    for (size_t i = 0; i < row.count && tex_json_number(item, &number); i++) {
        row.values[i] = (float)tex_clamp(number, (double)row.low, (double)row.high);
        item = tex_json_next(item);
    }
}

static void read_numbers(const tex_json *owner, const number_key *keys, size_t count) {
    for (size_t i = 0; i < count; i++)
        read_floats(owner, keys[i]);
}

static void set_color(tex_mesh_builder *builder, tex_mesh_material *out, const char *key,
                      const float linear[3]) {
    uint32_t code = 0;
    for (size_t i = 0; i < 3; i++)
        code = code << 8 | (uint32_t)lrint(UINT8_MAX * tex_srgb_from_linear((double)linear[i]));
    tex_builder_add_setting(builder, out, key, "#%06x", code);
}

static void set_number(tex_mesh_builder *builder, tex_mesh_material *out, const char *key,
                       float value, float usual) {
    if (value != usual)
        tex_builder_add_setting(builder, out, key, "%.4g", (double)value);
}

static void set_rim(tex_mesh_builder *builder, tex_mesh_material *out, const mtoon *toon) {
    const bool has_rim = toon->rim[0] + toon->rim[1] + toon->rim[2] > 0;
    const bool has_matcap = out->textures[TEX_KIND_MATCAP].image != NULL;
    if (has_rim) {
        set_color(builder, out, "rim-color", toon->rim);
        set_number(builder, out, "rim-power", toon->rim_power, 5);
        set_number(builder, out, "rim-lift", toon->rim_lift, 0);
    }
    if (has_matcap && toon->matcap[0] + toon->matcap[1] + toon->matcap[2] < 3)
        set_color(builder, out, "matcap-color", toon->matcap);
    if (has_rim || has_matcap)
        set_number(builder, out, "rim-lighting", toon->rim_lighting, 1);
}

static void set_outline(tex_mesh_builder *builder, tex_mesh_material *out, const mtoon *toon) {
    if (toon->outline == NO_OUTLINE || toon->outline_width < 1e-6F)
        return;
    if (toon->outline == WORLD_OUTLINE)
        tex_builder_add_setting(builder, out, "outline", "%.4gm", (double)toon->outline_width);
    else
        tex_builder_add_setting(builder, out, "outline", "%.4g%%",
                                fmin(100 * (double)toon->outline_width, 10));
    set_color(builder, out, "outline-color", toon->outline_color);
    set_number(builder, out, "outline-lighting", toon->outline_lighting, 1);
    tex_builder_add_setting(builder, out, "outline-normals", "mesh");
}

static void apply(tex_mesh_builder *builder, tex_gltf_object *material, const mtoon *toon) {
    tex_mesh_material *out = material->material;
    char ramp[128];
    tex_format_text(
        ramp, sizeof ramp, "linear-gradient(in srgb-linear, black %.2f%%, white %.2f%%)",
        50 * (double)(toon->toony - toon->shift), 100 - 50 * (double)(toon->toony + toon->shift));
    out->ramp = tex_builder_keep(builder, ramp, strlen(ramp));
    material->ignores_colors = true;
    tex_builder_add_setting(builder, out, "specular-color", "black");
    set_color(builder, out, "shade-color", toon->shade);
    if (out->textures[TEX_KIND_RAMP_SHIFT].image)
        tex_builder_add_setting(builder, out, "ramp-shift-range", "0,%.4g",
                                (double)toon->shift_scale);
    set_rim(builder, out, toon);
    set_outline(builder, out, toon);
}

tex_status tex_gltf_mtoon(tex_gltf *gltf, tex_gltf_object *material, const tex_json *extension) {
    static const texture_key textures[] = {{"shadeMultiplyTexture", TEX_KIND_SHADE},
                                           {"shadingShiftTexture", TEX_KIND_RAMP_SHIFT},
                                           {"rimMultiplyTexture", TEX_KIND_RIM_MAP},
                                           {"outlineWidthMultiplyTexture", TEX_KIND_OUTLINE_MAP}};
    tex_mesh_material *out = material->material;
    mtoon toon = {.toony = 0.9F,
                  .shift_scale = 1,
                  .matcap = {1, 1, 1},
                  .rim_power = 5,
                  .rim_lighting = 1,
                  .outline_lighting = 1};
    float queue = 0;
    const number_key numbers[] = {
        {"shadeColorFactor", toon.shade, 3, 0, 1},
        {"shadingToonyFactor", &toon.toony, 1, 0, 1},
        {"shadingShiftFactor", &toon.shift, 1, -4, 4},
        {"matcapFactor", toon.matcap, 3, 0, 1},
        {"parametricRimColorFactor", toon.rim, 3, 0, 1},
        {"parametricRimFresnelPowerFactor", &toon.rim_power, 1, 0, 100},
        {"parametricRimLiftFactor", &toon.rim_lift, 1, -1, 1},
        {"rimLightingMixFactor", &toon.rim_lighting, 1, 0, 1},
        {"outlineWidthFactor", &toon.outline_width, 1, 0, LARGEST},
        {"outlineColorFactor", toon.outline_color, 3, 0, 1},
        {"outlineLightingMixFactor", &toon.outline_lighting, 1, 0, 1},
        {"renderQueueOffsetNumber", &queue, 1, -9, 9},
    };
    read_numbers(extension, numbers, TEX_COUNT_OF(numbers));
    read_floats(tex_json_get(extension, "shadingShiftTexture"),
                (number_key){"scale", &toon.shift_scale, 1, -2, 2});
    for (size_t i = 0; i < TEX_COUNT_OF(textures); i++)
        TEX_TRY(tex_gltf_texture(gltf, material, tex_json_get(extension, textures[i].key),
                                 textures[i].kind));
    TEX_TRY(tex_gltf_sample(gltf, tex_json_get(tex_json_get(extension, "matcapTexture"), "index"),
                            &out->textures[TEX_KIND_MATCAP]));
    out->textures[TEX_KIND_OUTLINE_MAP].channel = GREEN;
    const char *mode = tex_json_string(tex_json_get(extension, "outlineWidthMode"));
    toon.outline = mode && strcmp(mode, "worldCoordinates") == 0    ? WORLD_OUTLINE
                   : mode && strcmp(mode, "screenCoordinates") == 0 ? SCREEN_OUTLINE
                                                                    : NO_OUTLINE;
    out->queue = (int32_t)queue;
    if (tex_json_is_true(tex_json_get(extension, "transparentWithZWrite")))
        out->queue += WRITES_DEPTH_QUEUE - TRANSPARENT_QUEUE;
    apply(gltf->builder, material, &toon);
    return TEX_OK;
}

/* VRM 0 has Unity's colours, which are sRGB. */
static void read_vrm0_color(const tex_json *properties, const char *key, float rgba[4],
                            float high) {
    read_floats(tex_json_get(properties, "vectorProperties"), (number_key){key, rgba, 4, 0, high});
    for (size_t i = 0; i < 3; i++)
        rgba[i] = (float)tex_linear_from_srgb((double)rgba[i]);
}

/* All but the matcap lie as the main texture does. An unlit material has only that. */
static tex_status read_vrm0_textures(tex_gltf *gltf, const tex_json *properties, bool unlit,
                                     tex_mesh_material *out) {
    static const texture_key textures[] = {
        {"_MainTex", TEX_KIND_ALBEDO},     {"_ShadeTexture", TEX_KIND_SHADE},
        {"_BumpMap", TEX_KIND_NORMAL},     {"_EmissionMap", TEX_KIND_EMISSION},
        {"_RimTexture", TEX_KIND_RIM_MAP}, {"_OutlineWidthTexture", TEX_KIND_OUTLINE_MAP},
        {"_SphereAdd", TEX_KIND_MATCAP}};
    float place[4] = {0, 0, 1, 1}; /* the offset, then the scale */
    read_floats(tex_json_get(properties, "vectorProperties"),
                (number_key){"_MainTex", place, 4, -LARGEST, LARGEST});
    for (size_t i = 0; i < (unlit ? 1 : TEX_COUNT_OF(textures)); i++) {
        tex_mesh_texture *texture = &out->textures[textures[i].kind];
        const tex_json *index =
            tex_json_get(tex_json_get(properties, "textureProperties"), textures[i].key);
        double number = 0;
        if (!tex_json_number(index, &number) || number < 0 ||
            number >= (double)gltf->counts[TEX_GLTF_TEXTURE])
            continue;
        TEX_TRY(tex_gltf_sample(gltf, index, texture));
        for (size_t axis = 0; axis < 2 && textures[i].kind != TEX_KIND_MATCAP; axis++) {
            texture->transform[axis][axis] = place[2 + axis];
            texture->transform[axis][2] = place[axis];
        }
        if (textures[i].kind == TEX_KIND_EMISSION && !texture->image)
            memset(out->emission, 0, sizeof out->emission);
    }
    return TEX_OK;
}

static tex_status read_vrm0_mtoon(tex_gltf *gltf, tex_gltf_object *material,
                                  const tex_json *properties) {
    tex_mesh_material *out = material->material;
    mtoon toon = {.shade = {0.97F, 0.81F, 0.86F},
                  .toony = 0.9F,
                  .matcap = {1, 1, 1},
                  .rim_power = 1,
                  .outline_lighting = 1};
    float glow[4] = {0};
    float outline = 0;
    float mixes_outline = 0;
    float culling = 2;
    const number_key numbers[] = {
        {"_ShadeToony", &toon.toony, 1, 0, 1},
        {"_ShadeShift", &toon.shift, 1, -1, 1},
        {"_BumpScale", &out->normal_scale, 1, -LARGEST, LARGEST},
        {"_RimFresnelPower", &toon.rim_power, 1, 0, 100},
        {"_RimLift", &toon.rim_lift, 1, -1, 1},
        {"_RimLightingMix", &toon.rim_lighting, 1, 0, 1},
        {"_OutlineWidthMode", &outline, 1, NO_OUTLINE, SCREEN_OUTLINE},
        {"_OutlineWidth", &toon.outline_width, 1, 0, LARGEST},
        {"_OutlineColorMode", &mixes_outline, 1, 0, 1},
        {"_OutlineLightingMix", &toon.outline_lighting, 1, 0, 1},
        {"_CullMode", &culling, 1, 0, 2},
    };
    read_numbers(tex_json_get(properties, "floatProperties"), numbers, TEX_COUNT_OF(numbers));
    read_vrm0_color(properties, "_ShadeColor", toon.shade, 1);
    read_vrm0_color(properties, "_RimColor", toon.rim, 1);
    read_vrm0_color(properties, "_OutlineColor", toon.outline_color, 1);
    read_vrm0_color(properties, "_EmissionColor", glow, LARGEST);
    memcpy(out->emission, glow, sizeof out->emission);
    TEX_TRY(read_vrm0_textures(gltf, properties, false, out));
    /* Its step runs from the shift to mix(1, shift, toony). */
    const float half_width = (1 - toon.toony) * (1 - toon.shift) / 2;
    toon.toony = 1 - half_width;
    toon.shift = -toon.shift - half_width;
    /* The width is in centimetres, or in hundredths of half the picture's height. */
    toon.outline = (outline_mode)outline;
    toon.outline_width *= toon.outline == WORLD_OUTLINE ? 0.01F : 0.005F;
    toon.outline_lighting *= mixes_outline;
    out->double_sided = culling < 2;
    apply(gltf->builder, material, &toon);
    return TEX_OK;
}

tex_status tex_gltf_vrm0_material(tex_gltf *gltf, tex_gltf_object *material, bool *found) {
    const tex_json *properties = material->properties;
    const char *shader = tex_json_string(tex_json_get(properties, "shader"));
    const bool unlit = shader && tex_scan_word(&shader, "VRM/Unlit");
    *found = unlit || (shader && strcmp(shader, "VRM/MToon") == 0);
    if (!*found)
        return TEX_OK;
    tex_mesh_material *out = material->material;
    const tex_json *keywords = tex_json_get(properties, "keywordMap");
    if (unlit ? strstr(shader, "Transparent") != NULL
              : tex_json_is_true(tex_json_get(keywords, "_ALPHABLEND_ON")))
        out->alpha = TEX_MESH_ALPHA_BLEND;
    else if (unlit ? strstr(shader, "Cutout") != NULL
                   : tex_json_is_true(tex_json_get(keywords, "_ALPHATEST_ON")))
        out->alpha = TEX_MESH_ALPHA_MASK;
    float queue = -1;
    read_floats(properties, (number_key){"renderQueue", &queue, 1, -1, LAST_QUEUE});
    out->queue = queue < 0 ? 0 : (int32_t)queue - TRANSPARENT_QUEUE;
    read_floats(tex_json_get(properties, "floatProperties"),
                (number_key){"_Cutoff", &out->alpha_cutoff, 1, 0, 1});
    read_vrm0_color(properties, "_Color", out->base_color, 1);
    if (!unlit)
        return read_vrm0_mtoon(gltf, material, properties);
    material->ignores_colors = true;
    out->double_sided = tex_json_is_true(tex_json_get(material->json, "doubleSided"));
    tex_builder_add_setting(gltf->builder, out, "model", "unlit");
    return read_vrm0_textures(gltf, properties, true, out);
}

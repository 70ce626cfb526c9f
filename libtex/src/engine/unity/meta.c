/* Unity's .meta files, and the projects that they lie in. */
#include "core/embedded.h"
#include "core/path.h"
#include "engine/editor.h"
#include "engine/unity/importer.h"

#include <stdlib.h>
#include <string.h>

/* Unity's own numbers: TextureWrapMode, TextureImporterType, -Format, -AlphaSource, -Swizzle. */
enum { WRAP_REPEAT = 0, WRAP_CLAMP = 1, SHAPE_2D = 1, FILTER_POINT = 0 };
enum { TYPE_DEFAULT = 0, TYPE_NORMAL_MAP = 1, TYPE_LEGACY_ADVANCED = 5, TYPE_SINGLE_CHANNEL = 10 };
enum { FORMAT_TRUECOLOR = -3, FORMAT_AUTOMATIC = -1, FORMAT_ALPHA8 = 1, FORMAT_RGBA32 = 4 };
enum { FORMAT_RGB24 = 3 };
enum { ALPHA_FROM_INPUT = 1, ALPHA_FROM_GREY = 2, COMPONENT_ALPHA = 0, COMPONENT_RED = 1 };
/* A byte a channel, red lowest. Adding 4 to one gives one minus that channel. */
enum { SWIZZLE_NONE = 0x03020100, SWIZZLE_GREEN_INVERTED = 0x03020500 };
enum { USUAL_MAX_SIZE = 2048, LARGEST_MAX_SIZE = 16384 };

static const char *importer_for(const char *asset_path) {
    const char *const importers[][2] = {
        {".dds", tex_embedded_find("engine/unity/dds.meta")->bytes},
        {".ktx2", ""}, /* left to whichever package the project reads KTX2 with */
        {".shader", "ShaderImporter:\n  defaultTextures: []\n"},
        {".mat", "NativeFormatImporter:\n  mainObjectFileID: 2100000\n"},
    };
    for (size_t i = 0; i < TEX_COUNT_OF(importers); i++) {
        if (tex_same_word(tex_path_extension(asset_path), importers[i][0]))
            return importers[i][1];
    }
    return tex_embedded_find("engine/unity/texture.meta")->bytes;
}

static tex_status start_meta(tex_buffer *meta, const char *asset_path, tex_unity_project *project,
                             tex_error *error) {
    if (*tex_skip_space(meta->data) == '\0') {
        tex_guid guid;
        TEX_TRY(tex_unity_project_guid(project, &guid, asset_path, error));
        meta->size = 0;
        tex_buffer_print(meta, "fileFormatVersion: 2\nguid: %s\n%s", guid.text,
                         importer_for(asset_path));
    } else if (!tex_guid_in(meta).text[0]) {
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "%s.meta: has no guid of 32 hex digits; restore it, or delete the file",
                        asset_path);
    }
    return tex_buffer_status(meta, error);
}

/* Unity ends every importer with userData, and we end ours with the platform list. */
static bool is_cut_off(const tex_buffer *meta) {
    const char *text = meta->data;
    if (strstr(text, "\n  userData:"))
        return false;
    const bool is_unitys =
        strstr(text, "\n  internalIDToNameTable:") || strstr(text, "\n  fileIDToRecycleName:");
    const bool is_ours = strstr(text, "Importer:\n  serializedVersion: 11\n  mipmaps:\n");
    const bool stops_in_importer =
        strstr(text, "\nTextureImporter:") && text[meta->size - 1] != '\n';
    return is_unitys || (tex_guid_in(meta).text[0] && tex_stops_short(meta, ':')) ||
           ((is_ours || stops_in_importer) && !strstr(text, "\n    overridden:"));
}

/* Where the format and size limit stand that hold unless a platform overrides them. */
static tex_meta_section usual_platform(const tex_buffer *meta) {
    return tex_meta_is_legacy(meta) ? TEX_META_IMPORTER : TEX_META_DEFAULT_PLATFORM;
}

static int32_t format_of(const tex_buffer *meta, tex_meta_section platform) {
    if (tex_meta_find_section(meta, platform).start)
        return tex_meta_get(meta, platform, "textureFormat", FORMAT_AUTOMATIC);
    /* Since 5.5 the importer's own key is written as 1, and means nothing. */
    const int32_t format = tex_meta_get(meta, TEX_META_IMPORTER, "textureFormat", FORMAT_ALPHA8);
    return format == FORMAT_ALPHA8 ? FORMAT_AUTOMATIC : format;
}

/* Formats of 16 bits a texel count, since they step a gradient as badly. */
static bool compresses(const tex_buffer *meta, tex_meta_section platform) {
    static const int8_t exact[] = {-6, -3, 1,  3,  4,  5,  9,  15, 16, 17,
                                   18, 19, 20, 22, 62, 63, 72, 73, 74};
    const int32_t format = format_of(meta, platform);
    if (format == FORMAT_AUTOMATIC)
        return tex_meta_get(meta, platform, "textureCompression", 1) != 0;
    for (size_t i = 0; i < TEX_COUNT_OF(exact); i++) {
        if (format == exact[i])
            return false;
    }
    return true;
}

static void uncompress_on(tex_buffer *meta, tex_meta_section platform) {
    if (!compresses(meta, platform))
        return;
    const bool is_override = platform >= TEX_META_PLATFORM;
    if (tex_meta_is_legacy(meta)) {
        tex_meta_set(meta, platform, "textureFormat", FORMAT_TRUECOLOR);
        return;
    }
    tex_meta_set(meta, platform, "textureCompression", 0);
    if (format_of(meta, platform) != FORMAT_AUTOMATIC)
        tex_meta_set(meta, platform, "textureFormat",
                     is_override ? FORMAT_RGBA32 : FORMAT_AUTOMATIC);
}

static void uncompress(tex_buffer *meta) {
    uncompress_on(meta, usual_platform(meta));
    for (tex_meta_section at = TEX_META_DEFAULT_PLATFORM; (at = tex_meta_next_override(meta, at));)
        uncompress_on(meta, at);
}

static void clamp_wrapping(tex_buffer *meta) {
    static const char *const keys[] = {"wrapU", "wrapV", "wrapW"};
    if (tex_meta_find(meta, TEX_META_SAMPLER, "wrapMode")) {
        tex_meta_set(meta, TEX_META_SAMPLER, "wrapMode", WRAP_CLAMP);
        return;
    }
    for (size_t i = 0; i < TEX_COUNT_OF(keys); i++)
        tex_meta_set(meta, TEX_META_SAMPLER, keys[i], WRAP_CLAMP);
}

static void set_srgb(tex_buffer *meta, bool srgb) {
    if (tex_meta_is_for_blocks(meta))
        tex_meta_set(meta, TEX_META_IMPORTER, "sRGBTexture", srgb);
    else if (tex_meta_is_legacy(meta) && !tex_meta_find(meta, TEX_META_MIPMAPS, "sRGBTexture"))
        tex_meta_set(meta, TEX_META_MIPMAPS, "linearTexture", !srgb);
    else
        tex_meta_set(meta, TEX_META_MIPMAPS, "sRGBTexture", srgb);
}

static int32_t type_of(const tex_buffer *meta) {
    if (tex_meta_is_legacy(meta) && tex_meta_get(meta, TEX_META_BUMPMAP, "externalNormalMap", 0))
        return TYPE_NORMAL_MAP;
    const int32_t type = tex_meta_get(meta, TEX_META_IMPORTER, "textureType", TYPE_DEFAULT);
    return type < 0 || type == TYPE_LEGACY_ADVANCED ? TYPE_DEFAULT : type;
}

static void set_type(tex_buffer *meta, int32_t type) {
    tex_meta_set(meta, TEX_META_IMPORTER, "textureType", type);
    if (tex_meta_is_legacy(meta))
        tex_meta_set(meta, TEX_META_BUMPMAP, "externalNormalMap", type == TYPE_NORMAL_MAP);
}

static bool is_single_alpha(const tex_buffer *meta) {
    return type_of(meta) == TYPE_SINGLE_CHANNEL &&
           tex_meta_get(meta, TEX_META_IMPORTER, "singleChannelComponent", COMPONENT_ALPHA) ==
               COMPONENT_ALPHA;
}

static void keep_red_on(tex_buffer *meta, tex_meta_section platform) {
    if (format_of(meta, platform) == FORMAT_ALPHA8)
        tex_meta_set(meta, platform, "textureFormat",
                     tex_meta_is_legacy(meta) ? FORMAT_RGB24 : FORMAT_AUTOMATIC);
}

static void keep_red(tex_buffer *meta) {
    if (is_single_alpha(meta))
        tex_meta_set(meta, TEX_META_IMPORTER, "singleChannelComponent", COMPONENT_RED);
    keep_red_on(meta, usual_platform(meta));
    for (tex_meta_section at = TEX_META_DEFAULT_PLATFORM; (at = tex_meta_next_override(meta, at));)
        keep_red_on(meta, at);
}

static int32_t alpha_source(const tex_buffer *meta) {
    const bool from_grey = tex_meta_get(meta, TEX_META_IMPORTER, "grayScaleToAlpha", 0);
    return tex_meta_get(meta, TEX_META_IMPORTER, "alphaUsage",
                        from_grey ? ALPHA_FROM_GREY : ALPHA_FROM_INPUT);
}

static void keep_alpha(tex_buffer *meta) {
    tex_meta_set_if_present(meta, TEX_META_IMPORTER, "alphaUsage", ALPHA_FROM_INPUT);
    tex_meta_set_if_present(meta, TEX_META_IMPORTER, "grayScaleToAlpha", 0);
}

static bool swizzles_green_over(const tex_buffer *meta) {
    return tex_meta_get(meta, TEX_META_IMPORTER, "swizzle", SWIZZLE_NONE) == SWIZZLE_GREEN_INVERTED;
}

static void reverse_green(tex_buffer *meta) {
    if (swizzles_green_over(meta))
        tex_meta_set(meta, TEX_META_IMPORTER, "swizzle", SWIZZLE_NONE);
    else
        tex_meta_set(meta, TEX_META_BUMPMAP, "flipGreenChannel",
                     !tex_meta_get(meta, TEX_META_BUMPMAP, "flipGreenChannel", 0));
}

static void fix_meta(tex_buffer *meta, tex_import_fix fix) {
    switch (fix) {
    case TEX_FIX_CLAMP:
        clamp_wrapping(meta);
        break;
    case TEX_FIX_NEAREST:
        tex_meta_set(meta, TEX_META_SAMPLER, "filterMode", FILTER_POINT);
        break;
    case TEX_FIX_UNCOMPRESS:
        uncompress(meta);
        break;
    case TEX_FIX_SRGB_ON:
    case TEX_FIX_SRGB_OFF:
        set_srgb(meta, fix == TEX_FIX_SRGB_ON);
        break;
    case TEX_FIX_NORMAL_TYPE:
        set_srgb(meta, false);
        if (!tex_meta_is_for_blocks(meta))
            set_type(meta, TYPE_NORMAL_MAP);
        break;
    case TEX_FIX_PLAIN_TYPE:
        set_type(meta, TYPE_DEFAULT);
        break;
    case TEX_FIX_NOT_FROM_HEIGHTS:
        tex_meta_set_if_present(meta, TEX_META_BUMPMAP, "convertToNormalMap", 0);
        break;
    case TEX_FIX_REVERSE_GREEN:
        reverse_green(meta);
        break;
    case TEX_FIX_KEEP_ALPHA:
        keep_alpha(meta);
        break;
    case TEX_FIX_KEEP_RED:
        keep_red(meta);
        break;
    default:
        break;
    }
}

static void allow_size(tex_buffer *meta, tex_meta_section where, tex_shape shape) {
    const int32_t before = tex_meta_get(meta, where, "maxTextureSize", USUAL_MAX_SIZE);
    const int32_t side = (int32_t)TEX_MIN(TEX_MAX(shape.width, shape.height), LARGEST_MAX_SIZE);
    int32_t enough = 32;
    while (enough < side)
        enough *= 2;
    if (before < side)
        tex_meta_set(meta, where, "maxTextureSize", enough);
}

static void keep_ramp_exact(tex_buffer *meta, tex_shape shape) {
    tex_meta_set(meta, TEX_META_MIPMAPS, "enableMipMap", 0);
    tex_meta_set(meta, TEX_META_IMPORTER, "nPOTScale", 0);
    uncompress(meta);
    for (tex_meta_section at = TEX_META_DEFAULT_PLATFORM; (at = tex_meta_next_override(meta, at));)
        allow_size(meta, at, shape);
}

static void edit_texture_importer(tex_buffer *meta, tex_shape shape, tex_meaning meaning) {
    allow_size(meta, TEX_META_IMPORTER, shape);
    allow_size(meta, usual_platform(meta), shape);
    if (meaning.role == TEX_ROLE_AUTO)
        return;
    set_srgb(meta, tex_is_srgb(meaning));
    /* Heights that Unity turns into normals have that type by right. */
    const bool makes_bumps = (meaning.role == TEX_ROLE_DATA || meaning.role == TEX_ROLE_MASK) &&
                             tex_meta_get(meta, TEX_META_BUMPMAP, "convertToNormalMap", 0);
    if (tex_is_plain_normal_map(meaning))
        set_type(meta, TYPE_NORMAL_MAP);
    else if (meaning.role == TEX_ROLE_NORMAL || (type_of(meta) == TYPE_NORMAL_MAP && !makes_bumps))
        set_type(meta, TYPE_DEFAULT);
    if (meaning.role == TEX_ROLE_NORMAL)
        fix_meta(meta, TEX_FIX_NOT_FROM_HEIGHTS);
    if (meaning.role == TEX_ROLE_NORMAL && meaning.layout == TEX_LAYOUT_AG)
        keep_alpha(meta);
    /* Else thin leaves vanish in the mip levels. */
    if (meaning.role == TEX_ROLE_COLOR && meaning.cutout > 0) {
        tex_meta_set(meta, TEX_META_MIPMAPS, "mipMapsPreserveCoverage", 1);
        tex_meta_set_float(meta, TEX_META_MIPMAPS, "alphaTestReferenceValue", meaning.cutout);
    }
    /* It would repaint the colour wherever alpha is 0. */
    if (meaning.role != TEX_ROLE_COLOR)
        tex_meta_set_if_present(meta, TEX_META_IMPORTER, "alphaIsTransparency", 0);
    if (meaning.role == TEX_ROLE_MASK || meaning.role == TEX_ROLE_RAMP)
        keep_red(meta);
    if (meaning.role == TEX_ROLE_RAMP)
        keep_ramp_exact(meta, shape);
}

/* Stated outright, so that a phone's build does not depend on the default tab. The template ends
 * with its platform list. */
static void add_mobile_overrides(tex_buffer *meta, tex_shape shape) {
    static const char *const targets[] = {"Android", "iPhone"};
    for (size_t i = 0; i < TEX_COUNT_OF(targets); i++)
        tex_buffer_print(meta,
                         "  - serializedVersion: 3\n"
                         "    buildTarget: %s\n"
                         "    maxTextureSize: 2048\n"
                         "    textureFormat: %d\n"
                         "    textureCompression: 0\n"
                         "    compressionQuality: 50\n"
                         "    overridden: 1\n",
                         targets[i],
                         shape.sample == TEX_SAMPLE_U8 ? FORMAT_RGBA32 : FORMAT_AUTOMATIC);
}

static tex_status add_importer(tex_buffer *meta, const char *image_path, tex_error *error) {
    if (strstr(meta->data, "Importer:"))
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "%s.meta: names an importer other than Unity's own for textures; "
                        "set it up in Unity, or delete the file",
                        image_path);
    if (meta->data[meta->size - 1] != '\n')
        tex_buffer_print(meta, "\n");
    tex_buffer_print(meta, "%s", importer_for(image_path));
    return TEX_OK;
}

static tex_status edit_meta(tex_buffer *meta, const char *image_path, tex_shape shape,
                            tex_meaning meaning, tex_unity_project *project, tex_error *error) {
    const bool is_new = *tex_skip_space(meta->data) == '\0';
    TEX_TRY(start_meta(meta, image_path, project, error));
    if (tex_meta_find_section(meta, TEX_META_IMPORTER).start == 0) {
        if (!importer_for(image_path)[0])
            return TEX_OK;
        TEX_TRY(add_importer(meta, image_path, error));
    }
    if (tex_meta_is_for_blocks(meta)) {
        if (meaning.role != TEX_ROLE_AUTO)
            set_srgb(meta, tex_is_srgb(meaning));
    } else {
        if (is_new && meaning.role == TEX_ROLE_RAMP)
            add_mobile_overrides(meta, shape);
        edit_texture_importer(meta, shape, meaning);
    }
    if (meaning.role == TEX_ROLE_RAMP)
        clamp_wrapping(meta);
    return tex_buffer_status(meta, error);
}

static void read_formats(tex_import_settings *settings, const tex_buffer *meta) {
    const tex_meta_section usual = usual_platform(meta);
    settings->compressed = compresses(meta, usual);
    settings->alpha_only = is_single_alpha(meta) || format_of(meta, usual) == FORMAT_ALPHA8;
    for (tex_meta_section at = TEX_META_DEFAULT_PLATFORM;
         (at = tex_meta_next_override(meta, at));) {
        settings->alpha_only |= format_of(meta, at) == FORMAT_ALPHA8;
        if (settings->compressed || !compresses(meta, at))
            continue;
        const char *target = tex_value_at(meta, tex_meta_find(meta, at, "buildTarget"));
        settings->compressed = true;
        tex_format_text(settings->compressed_on, sizeof settings->compressed_on, "%.*s",
                        (int)strcspn(target, "\r\n"), target);
    }
    const int32_t shared = tex_meta_get(meta, TEX_META_IMPORTER, "maxTextureSize", USUAL_MAX_SIZE);
    settings->max_side = (uint32_t)abs(tex_meta_get(meta, usual, "maxTextureSize", shared));
}

static void read_type(tex_import_settings *settings, const tex_buffer *meta) {
    const int32_t type = type_of(meta);
    settings->normal_map = type == TYPE_NORMAL_MAP;
    settings->needs_normal_type = true;
    settings->single_channel = type == TYPE_SINGLE_CHANNEL;
    settings->picture =
        (type != TYPE_DEFAULT && !settings->normal_map && !settings->single_channel) ||
        tex_meta_get(meta, TEX_META_IMPORTER, "textureShape", SHAPE_2D) > SHAPE_2D;
    settings->from_heights =
        settings->normal_map && tex_meta_get(meta, TEX_META_BUMPMAP, "convertToNormalMap", 0);
    /* The key came with Unity 2022.1. */
    settings->can_flip_green =
        settings->normal_map && tex_meta_find(meta, TEX_META_BUMPMAP, "flipGreenChannel");
    const bool flips =
        settings->normal_map && tex_meta_get(meta, TEX_META_BUMPMAP, "flipGreenChannel", 0);
    settings->flips_green = flips != swizzles_green_over(meta);
}

static void read_meta(tex_import_settings *settings, const tex_buffer *meta) {
    settings->found = tex_meta_find_section(meta, TEX_META_IMPORTER).start != 0;
    if (!settings->found)
        return;
    /* -1 is the default, which repeats. Mirroring takes the border's own texel, as clamping does.
     */
    const int32_t both = tex_meta_get(meta, TEX_META_SAMPLER, "wrapMode", WRAP_REPEAT);
    settings->repeats = tex_meta_get(meta, TEX_META_SAMPLER, "wrapU", both) <= WRAP_REPEAT ||
                        tex_meta_get(meta, TEX_META_SAMPLER, "wrapV", both) <= WRAP_REPEAT;
    settings->states_srgb = true;
    if (tex_meta_is_for_blocks(meta)) {
        settings->srgb = tex_meta_get(meta, TEX_META_IMPORTER, "sRGBTexture", 1);
        return;
    }
    read_type(settings, meta);
    read_formats(settings, meta);
    /* Unity never decodes these two types, whatever the flag says. */
    settings->srgb = !settings->normal_map && !settings->single_channel &&
                     tex_meta_get(meta, TEX_META_MIPMAPS, "sRGBTexture",
                                  !tex_meta_get(meta, TEX_META_MIPMAPS, "linearTexture", 0));
    settings->mips = tex_meta_get(meta, TEX_META_MIPMAPS, "enableMipMap", 1);
    settings->drops_alpha = alpha_source(meta) != ALPHA_FROM_INPUT;
    settings->alpha_from_grey = alpha_source(meta) == ALPHA_FROM_GREY;
}

/* A project that keeps its settings in binary is taken as linear, as Unity's templates are. */
static tex_status read_color_space(tex_project *project, const char *path, tex_error *error) {
    tex_buffer text = {0};
    const tex_status status = tex_read_settings_file(&text, path, NULL);
    if (status == TEX_OK) {
        const tex_lines all = {0, text.size};
        project->gamma_space =
            *tex_value_at(&text, tex_find_value(&text, all, 2, "m_ActiveColorSpace", ':')) == '0';
    }
    tex_buffer_free(&text);
    return status == TEX_ERROR_MEMORY ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

/* Unity imports only Assets and Packages, so source art beside these is not the project's. */
static tex_status claim(tex_project *project, const char *inside, bool *ignored, tex_error *error) {
    *ignored = false;
    char marker[TEX_TEXT_SIZE];
    if (!tex_starts_with(inside, "Assets/") && !tex_starts_with(inside, "Packages/"))
        return TEX_OK;
    const bool has_settings =
        tex_project_holds(project, "ProjectSettings/ProjectSettings.asset", marker);
    if (has_settings || tex_project_holds(project, "Packages/manifest.json", marker))
        project->engine = TEX_ENGINE_UNITY;
    project->hidden |= project->engine && strstr(inside, "~/");
    return has_settings ? read_color_space(project, marker, error) : TEX_OK;
}

const tex_engine_editor tex_unity_editor = {
    .engine = TEX_ENGINE_UNITY,
    .claim = claim,
    .extension = ".meta",
    .keeps_samplers = true,
    .is_cut_off = is_cut_off,
    .read = read_meta,
    .fix = fix_meta,
    .edit = edit_meta,
    .start = start_meta,
    .refer = tex_unity_project_guid,
    .material = &tex_unity_material_format,
    .models = {".fbx", ".obj"},
    .remap = tex_unity_remap,
};

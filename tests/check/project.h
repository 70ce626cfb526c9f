/* Healthy Unity and Godot projects, with import settings laid out as the editors write them. */
#ifndef TEST_CHECK_PROJECT_H
#define TEST_CHECK_PROJECT_H

#include "check/relief.h"
#include "platform/files.h"

#include <tex/check.h>
#include <tex/file.h>

typedef enum picture {
    PHOTO,
    GREY,
    SPRITE, /* a grey disc on a clear ground */
    BUTTON, /* opaque, pale blue, and shaded */
    SCREENSHOT,
    LOOKUP_TABLE,
    LIGHT_MAP, /* unrelated masks that happen to centre on a flat normal */
    URP_PACKED,
    RAMP,
    ATLAS,
    NORMALS,
    NORMALS_DOWN,
    NORMALS_RG,
    NORMALS_AG,
    NORMALS_GAMMA,
    NORMALS_AND_ROUGHNESS,
    OBJECT_SPACE
} picture;

enum { SIDE = 64 };

static inline double wave(uint32_t x, uint32_t y, int across, int down) {
    return sin((across * (double)x + down * (double)y) * 2 * TEX_PI / SIDE);
}

static inline void paint(double p[4], picture what, uint32_t x, uint32_t y, uint64_t *seed) {
    const double shade = 0.3 + 0.5 * random_unit(seed);
    const double t = x / 255.0;
    const uint32_t band = y / 2, slice = x / 16;
    const double longitude = x * 2 * TEX_PI / SIDE, latitude = (y + 0.5) * TEX_PI / SIDE;
    const double pixels[][4] = {
        [PHOTO] = {shade, 0.7 * shade, 0.5 * shade, 1},
        [GREY] = {shade, shade, shade, 1},
        [SPRITE] = {0.8, 0.8, 0.8, hypot(x - 32.0, y - 32.0) < 20},
        [BUTTON] = {0.4 + y / 400.0, 0.45 + y / 400.0, 0.95, 1},
        [SCREENSHOT] = {y < 8 ? 0.2 : 0.23, y < 8 ? 0.2 : 0.23, y < 8 ? 0.2 : 0.23, 1},
        [LOOKUP_TABLE] = {x % 16 / 15.0, y / 15.0, slice / 15.0, 1},
        [LIGHT_MAP] = {0.5 + 0.3 * wave(x, y, 3, 0), 0.5 + 0.3 * wave(x, y, 0, 2), 0.92, 1},
        [URP_PACKED] = {x < 20, 0.8 + 0.2 * wave(x, y, 2, 1), 0, shade},
        [RAMP] = {0.2 + 0.8 * t, 0.2 + 0.7 * t, 0.4 + 0.4 * t, 1},
        [ATLAS] = {0.2 + 0.8 * t, 0.1 + 0.08 * band, 0.9 - 0.07 * band, 1},
        [OBJECT_SPACE] = {(1 + sin(latitude) * sin(longitude)) / 2, (1 + cos(latitude)) / 2,
                          (1 + sin(latitude) * cos(longitude)) / 2, 1},
    };
    memcpy(p, pixels[what], sizeof pixels[what]);
}

static inline tex_image normal_picture(picture what) {
    tex_image truth = wavy_normals(SIDE, 0.4, 3);
    tex_layout layout = what == NORMALS_RG ? TEX_LAYOUT_RG : TEX_LAYOUT_RGB;
    layout = what == NORMALS_AG ? TEX_LAYOUT_AG : layout;
    tex_image image =
        packed_as(&truth, layout, what == NORMALS_DOWN ? TEX_GREEN_DOWN : TEX_GREEN_UP, TEX_BITS_8);
    tex_image_free(&truth);
    uint8_t *codes = image.pixels;
    for (size_t i = 0; i < 3 * tex_pixel_count(image.shape); i++) {
        if (what == NORMALS_GAMMA)
            codes[i] = (uint8_t)lround(255 * pow(codes[i] / 255.0, 1 / 2.2));
        if (what == NORMALS_AND_ROUGHNESS && i % 3 == 2)
            codes[i] = i / 3 % SIDE < SIDE / 2 ? 60 : 180;
    }
    return image;
}

static inline tex_image draw(picture what) {
    if (what >= NORMALS && what < OBJECT_SPACE)
        return normal_picture(what);
    tex_shape shape = {SIDE, SIDE, what == SPRITE || what == URP_PACKED ? 4 : 3, TEX_SAMPLE_U8};
    if (what == RAMP || what == ATLAS || what == LOOKUP_TABLE)
        shape = (tex_shape){256, what == ATLAS ? 20 : 16, 3, TEX_SAMPLE_U8};
    tex_image image;
    ASSERT_OK(tex_image_create(&image, shape, &last_error));
    uint64_t seed = 1;
    uint8_t *code = image.pixels;
    for (uint32_t i = 0; i < shape.width * shape.height; i++) {
        double pixel[4];
        paint(pixel, what, i % shape.width, i / shape.width, &seed);
        for (uint32_t c = 0; c < shape.channels; c++)
            *code++ = (uint8_t)lround(255 * pixel[c]);
    }
    return image;
}

static inline void save_picture(picture what, const char *path) {
    tex_image image = draw(what);
    ASSERT_OK(tex_image_save(&image, path, NULL, &last_error));
    tex_image_free(&image);
}

static const char unity_meta[] =
    "fileFormatVersion: 2\nguid: 0123456789abcdef0123456789abcdef\nTextureImporter:\n"
    "  serializedVersion: 12\n"
    "  mipmaps:\n    enableMipMap: 1\n    sRGBTexture: 1\n    linearTexture: 0\n"
    "  bumpmap:\n    convertToNormalMap: 0\n    externalNormalMap: 0\n    flipGreenChannel: 0\n"
    "  textureFormat: 1\n  maxTextureSize: 2048\n"
    "  textureSettings:\n    serializedVersion: 2\n    wrapU: 0\n    wrapV: 0\n    wrapW: 0\n"
    "  alphaUsage: 1\n  textureType: 0\n  textureShape: 1\n  singleChannelComponent: 0\n"
    "  swizzle: 50462976\n"
    "  platformSettings:\n"
    "  - serializedVersion: 3\n    buildTarget: DefaultTexturePlatform\n    maxTextureSize: 1024\n"
    "    textureFormat: -1\n    textureCompression: 1\n"
    "  - serializedVersion: 3\n    buildTarget: Android\n"
    "    textureFormat: 50\n    textureCompression: 2\n    overridden: 0\n"
    "  userData: \n";

static const char legacy_meta[] =
    "fileFormatVersion: 2\nguid: 0123456789abcdef0123456789abcdef\nTextureImporter:\n"
    "  serializedVersion: 2\n  mipmaps:\n    enableMipMap: 0\n    linearTexture: 0\n"
    "  bumpmap:\n    convertToNormalMap: 0\n    externalNormalMap: 0\n"
    "  textureFormat: -1\n  maxTextureSize: 1024\n  textureSettings:\n    wrapMode: 1\n"
    "  textureType: 5\n  buildTargetSettings: []\n  userData: \n";

static const char godot_import[] =
    "[remap]\n\nimporter=\"texture\"\ntype=\"CompressedTexture2D\"\n\n[params]\n\n"
    "compress/mode=0\ncompress/normal_map=0\nmipmaps/generate=false\n"
    "process/channel_remap/green=1\nprocess/fix_alpha_border=true\nprocess/premult_alpha=false\n"
    "process/normal_map_invert_y=false\nprocess/size_limit=0\ndetect_3d/compress_to=1\n";

/* `edits` is "OLD>NEW;" as often as needed, and each replaces the first OLD. */
static inline const char *edited(const char *text, const char *edits) {
    for (; *edits; edits = strchr(edits, ';') + 1) {
        const char *old = text_of("%.*s", (int)strcspn(edits, ">"), edits);
        const char *replacement = edits + strlen(old) + 1;
        const char *place = strstr(text, old);
        ck_assert_msg(place, "no %s", old);
        text = text_of("%.*s%.*s%s", (int)(place - text), text, (int)strcspn(replacement, ";"),
                       replacement, place + strlen(old));
    }
    return text;
}

#define LINEAR "sRGBTexture: 1>sRGBTexture: 0;"
#define NORMAL_TYPE "textureType: 0>textureType: 1;"
#define CLAMPED "wrapU: 0>wrapU: 1;wrapV: 0>wrapV: 1;wrapW: 0>wrapW: 1;"
#define EXACT "textureCompression: 1>textureCompression: 0;enableMipMap: 1>enableMipMap: 0;"
#define GODOT_NORMAL "normal_map=0>normal_map=1;"
#define GODOT_EXACT "compress_to=1>compress_to=0;"

static inline const char *settings_path(const char *image, const char *settings) {
    return text_of("%s.%s", image, settings[0] == '[' ? "import" : "meta");
}

static inline void add_texture(const char *path, picture what, const char *settings) {
    save_picture(what, path);
    write_text(settings_path(path, settings), settings);
}

/* In the working folder. Each has one texture of every common kind, and a cache with a fault. */
static inline void make_project(bool unity, bool linear) {
    const char *settings = unity ? unity_meta : godot_import;
    add_texture("Assets/wall_albedo.png", PHOTO, settings);
    add_texture("Assets/wall_normal.png", NORMALS,
                edited(settings, unity ? NORMAL_TYPE : GODOT_NORMAL));
    add_texture("Assets/wall_ao.png", GREY, edited(settings, unity ? LINEAR : ""));
    add_texture("Assets/skin_ramp.png", RAMP,
                edited(settings, unity ? CLAMPED EXACT : GODOT_EXACT));
    save_picture(NORMALS_GAMMA, unity ? "Library/cached_normal.png" : ".godot/cached_normal.png");
    if (!unity) {
        write_text("project.godot", "config_version=5\n");
        return;
    }
    ck_assert_int_eq(tex_make_folders("ProjectSettings"), 0);
    write_text(
        "ProjectSettings/ProjectSettings.asset",
        text_of("%%YAML 1.1\n--- !u!129 &1\nPlayerSettings:\n  m_ActiveColorSpace: %d\n", linear));
}

/* "SEVERITY CODE;" for each finding that stands, after the file's path if `with_paths`. */
static inline const char *audit_of(const char *path, const tex_check_params *check,
                                   const tex_audit_params *params, bool with_paths) {
    static const char *const severities[] = {"note", "warning", "error"};
    tex_audit audit;
    ASSERT_OK(tex_audit_paths(&audit, &path, 1, check, params, NULL, &last_error));
    ck_assert_uint_eq(audit.outcomes[TEX_AUDIT_FAILED], 0);
    const char *text = "";
    for (size_t i = 0; i < audit.count; i++) {
        const tex_findings *findings = &audit.files[i].findings;
        for (size_t f = 0; f < findings->count; f++) {
            const tex_finding *finding = &findings->items[f];
            if (!finding->accepted && !finding->fixed)
                text = text_of("%s%s %s;", text,
                               with_paths ? audit.files[i].path : severities[finding->severity],
                               finding->code);
        }
    }
    tex_audit_free(&audit);
    return text;
}

#endif

/* Godot 4: a ShaderMaterial for toon and lit, and an ORMMaterial3D for pbr. */
#include "engine/editor.h"

#include <string.h>

#define AS_IT_IS "Godot loads this format as it is, with no .import file"

static const tex_container_rules dds = {
    .remark = AS_IT_IS, .top_down = true, .eight_bits = true, .whole_blocks = true};

/* Godot leaves sRGB to the shader, so the mark decides only whether a file loads. 4.6 refuses sRGB
 * BC blocks and raw UNORM, darkens raw sRGB, and takes unmarked ASTC for HDR. */
static const tex_container_rules ktx2 = {.remark = AS_IT_IS,
                                         .refused = TEX_CODEC_BIT(TEX_CODEC_ASTC6),
                                         .top_down = true,
                                         .never_srgb = TEX_CODEC_BIT(TEX_CODEC_BC1) |
                                                       TEX_CODEC_BIT(TEX_CODEC_BC3) |
                                                       TEX_CODEC_BIT(TEX_CODEC_BC7),
                                         .always_srgb = TEX_ASTC_CODECS,
                                         .whole_blocks = true,
                                         .rgba8_as_integers = true};

static tex_status finds_image(bool *found, const char *folder, const char *image,
                              tex_error *error) {
    /* A DDS or KTX2 file is copied, since it may be of a kind that Godot refuses. */
    static const char *const imported[] = {".png",  ".jpg", ".jpeg", ".tga", ".bmp",
                                           ".webp", ".exr", ".hdr",  NULL};
    tex_project here;
    tex_project there;
    TEX_TRY(tex_find_project_of_folder(&here, folder, error));
    TEX_TRY(tex_find_project(&there, image, error));
    *found = here.engine == TEX_ENGINE_GODOT && there.engine == TEX_ENGINE_GODOT &&
             strcmp(here.folder, there.folder) == 0 && !there.hidden &&
             tex_has_extension_among(image, imported);
    return TEX_OK;
}

static tex_status admit(tex_engine engine, const char *folder, const char *name, tex_error *error) {
    (void)engine, (void)folder;
    for (const char *c = name; *c;) {
        const uint32_t character = tex_next_character(&c);
        if (character == '\\' || character == TEX_BROKEN_CHARACTER)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "Godot finds only files whose names are UTF-8, with no \\; rename it");
    }
    return TEX_OK;
}

const tex_engine_descriptor tex_godot_engine = {
    .title = "Godot",
    .editor = &tex_godot_editor,
    .packing = TEX_PACKING_ORM,
    .green = TEX_GREEN_UP,
    .dds = &dds,
    .ktx2 = &ktx2,
    .classic = {.files = {{".gdshader", .source = "godot.gdshader", .is_shader = true},
                          {".outline.gdshader", .source = "godot.gdshader", .is_shader = true,
                           .is_outline = true},
                          {".outline.tres", .source = "godot.tres", .is_outline = true},
                          {".tres", .source = "godot.tres"}},
                .outline_files = true},
    .pbr = {.stock_shader = true, .files = {{".tres", .source = "godot_stock.tres"}}},
    .finds_image = finds_image,
    .admit = admit,
};

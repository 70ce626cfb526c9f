/* Godot 4: a ShaderMaterial for toon and lit, and an ORMMaterial3D for pbr. */
#include "engine/editor.h"
#include "engine/shaders.h"

#include <string.h>

/* BaseMaterial3D's own numbers. */
enum { TRANSPARENCY_SCISSOR = 2, CULL_DISABLED = 2, DIFFUSE_LAMBERT = 1 };
enum { FILTER_NEAREST = 0, FILTER_LINEAR = 1 };

#define AS_IT_IS "Godot loads this format as it is, with no .import file"

static const tex_container_rules dds = {.remark = AS_IT_IS,
                                        .top_down = true,
                                        .eight_bits = true,
                                        .whole_blocks = true,
                                        .rows_are_verified = true};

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
                                         .rgba8_as_integers = true,
                                         .rows_are_verified = true};

/* Each texture's id in the file, which is also its uniform in our shader. */
static const char *const texture_ids[TEX_TEXTURE_COUNT] = {
    [TEX_KIND_ALBEDO] = "albedo_map",     [TEX_KIND_NORMAL] = "normal_map",
    [TEX_KIND_MASK] = "mask_map",         [TEX_KIND_RAMP] = "ramp_map",
    [TEX_KIND_TINT] = "tint_map",         [TEX_KIND_OCCLUSION] = "occlusion_map",
    [TEX_KIND_EMISSION] = "emission_map", [TEX_KIND_RAMP_MAP] = "row_map",
    [TEX_TEXTURE_PACKED] = "packed_map",
};

static void print_string(tex_buffer *file, const char *text) {
    tex_buffer_print(file, "\"");
    for (const char *c = text; *c; c++) {
        if ((unsigned char)*c < ' ')
            tex_buffer_print(file, "\\u%04x", (unsigned)*c);
        else
            tex_buffer_print(file, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
    }
    tex_buffer_print(file, "\"");
}

static void print_link(tex_buffer *file, const char *type, const char *path, const char *id) {
    tex_buffer_print(file, "[ext_resource type=\"%s\" path=", type);
    print_string(file, path);
    tex_buffer_print(file, " id=\"%s\"]\n", id);
}

/* Godot reads a .tres as UTF-8, and could not find files whose names are anything else. */
static tex_status finish(const tex_buffer *file, tex_error *error) {
    TEX_TRY(tex_buffer_status(file, error));
    for (const char *c = file->data; *c;) {
        if (tex_next_character(&c) == TEX_BROKEN_CHARACTER)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "Godot reads only names in UTF-8; rename the material or its images");
    }
    return TEX_OK;
}

/* Paths are relative, so the folder may be moved as a whole. */
static void print_head(tex_buffer *file, const char *type, const tex_engine_material *material,
                       const tex_shader_features *features) {
    tex_buffer_print(file, "[gd_resource type=\"%s\" format=3]\n\n", type);
    if (material->shader)
        print_link(file, "Shader", material->shader, "shader");
    for (size_t i = 0; i < TEX_TEXTURE_COUNT; i++) {
        if (features->reads[i] && texture_ids[i])
            print_link(file, "Texture2D", material->textures[i], texture_ids[i]);
    }
    tex_buffer_print(file, "\n[resource]\nresource_name = ");
    print_string(file, material->name);
    tex_buffer_print(file, "\n");
}

static void print_texture(tex_buffer *file, const char *property, size_t texture) {
    tex_buffer_print(file, "%s = ExtResource(\"%s\")\n", property, texture_ids[texture]);
}

static tex_status write_shader(tex_buffer *file, const tex_engine_material *material,
                               tex_error *error) {
    return tex_write_shader(file, "godot.gdshader", material, error);
}

static void print_number(tex_buffer *file, const char *uniform, float value) {
    tex_buffer_print(file, "shader_parameter/%s = %s\n", uniform, tex_float(value).text);
}

static void print_color(tex_buffer *file, const char *uniform, tex_color color) {
    tex_buffer_print(file, "shader_parameter/%s = Color(%s, 1.0)\n", uniform,
                     tex_color_floats(color, TEX_WORKFLOW_GAMMA).text);
}

/* Godot writes every uniform when it saves the file, so we do too. */
static void print_numbers(tex_buffer *file, const tex_engine_material *material,
                          const tex_shader_features *features) {
    const tex_shading *shading = &material->surface.shading;
    const float *tile = shading->tile;
    tex_buffer_print(file, "shader_parameter/tile = Vector2(%s)\n", tex_floats(tile, 2).text);
    print_color(file, "base_color", shading->base_color);
    print_color(file, "specular_color", shading->specular_color);
    print_color(file, "ambient", shading->ambient);
    print_number(file, "gloss", shading->gloss);
    if (features->reads[TEX_KIND_NORMAL])
        print_number(file, "bump_scale", shading->bump_scale);
    if (features->reads[TEX_KIND_RAMP_MAP])
        print_number(file, "ramp_rows", (float)material->surface.ramp_rows);
    if (features->one_row)
        print_number(file, "ramp_row", material->surface.ramp_v);
    if (features->hard_highlight) {
        print_number(file, "highlight_edge", shading->highlight_edge.threshold);
        print_number(file, "highlight_softness", shading->highlight_edge.softness);
    }
    if (features->cutout)
        print_number(file, "cutoff", shading->cutout);
}

static tex_status write_shader_material(tex_buffer *file, const tex_engine_material *material,
                                        tex_error *error) {
    const tex_shader_features features = tex_shader_features_of(material);
    print_head(file, "ShaderMaterial", material, &features);
    tex_buffer_print(file, "shader = ExtResource(\"shader\")\n");
    for (size_t i = 0; i < TEX_TEXTURE_COUNT; i++) {
        if (features.reads[i] && texture_ids[i]) {
            tex_buffer_print(file, "shader_parameter/");
            print_texture(file, texture_ids[i], i);
        }
    }
    print_numbers(file, material, &features);
    return finish(file, error);
}

static void print_sampling(tex_buffer *file, const tex_shading *shading) {
    const float *tile = shading->tile;
    /* The preview's repeats start at the bottom of the image, and Godot's at the top. */
    tex_buffer_print(file, "uv1_scale = Vector3(%s, 1.0)\nuv1_offset = Vector3(0.0, %s, 0.0)\n",
                     tex_floats(tile, 2).text, tex_float(1 - tile[1]).text);
    if (shading->filter != TEX_FILTER_TRILINEAR)
        tex_buffer_print(file, "texture_filter = %d\n",
                         shading->filter == TEX_FILTER_NEAREST ? FILTER_NEAREST : FILTER_LINEAR);
}

static tex_status write_orm_material(tex_buffer *file, const tex_engine_material *material,
                                     tex_error *error) {
    const tex_shading *shading = &material->surface.shading;
    const tex_shader_features features = tex_shader_features_of(material);
    print_head(file, "ORMMaterial3D", material, &features);
    if (features.cutout)
        tex_buffer_print(file, "transparency = %d\nalpha_scissor_threshold = %s\ncull_mode = %d\n",
                         TRANSPARENCY_SCISSOR, tex_float(shading->cutout).text, CULL_DISABLED);
    tex_buffer_print(file, "diffuse_mode = %d\nalbedo_color = Color(%s, 1.0)\n", DIFFUSE_LAMBERT,
                     tex_color_floats(shading->base_color, TEX_WORKFLOW_GAMMA).text);
    if (features.reads[TEX_KIND_ALBEDO])
        print_texture(file, "albedo_texture", TEX_KIND_ALBEDO);
    print_texture(file, "orm_texture", TEX_TEXTURE_PACKED);
    if (features.reads[TEX_KIND_EMISSION]) {
        tex_buffer_print(file, "emission_enabled = true\n");
        print_texture(file, "emission_texture", TEX_KIND_EMISSION);
    }
    if (features.reads[TEX_KIND_NORMAL]) {
        tex_buffer_print(file, "normal_enabled = true\nnormal_scale = %s\n",
                         tex_float(shading->bump_scale).text);
        print_texture(file, "normal_texture", TEX_KIND_NORMAL);
    }
    tex_buffer_print(file, "ao_enabled = true\n");
    print_sampling(file, shading);
    return finish(file, error);
}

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

static tex_status review(const tex_engine_material *material, const char *path, tex_error *error) {
    (void)error;
    if (strchr(material->name, '\\'))
        tex_notify(material->context, TEX_WARNING,
                   "%s: Godot takes the \\ in its name for a folder's end, and will not find the "
                   "files; rename the material",
                   path);
    return TEX_OK;
}

const tex_engine_descriptor tex_godot_engine = {
    .title = "Godot",
    .editor = &tex_godot_editor,
    .packing = TEX_PACKING_ORM,
    .green = TEX_GREEN_UP,
    .dds = &dds,
    .ktx2 = &ktx2,
    .classic = {.extensions = {".gdshader", ".tres"},
                .writers = {write_shader, write_shader_material}},
    .pbr = {.stock_shader = true, .extensions = {".tres"}, .writers = {write_orm_material}},
    .finds_image = finds_image,
    .review = review,
};

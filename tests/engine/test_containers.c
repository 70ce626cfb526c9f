/* DDS and KTX2 files as each engine's loader takes them. Format numbers are DXGI's and Vulkan's. */
#include "core/text.h"
#include "engine/engine.h"
#include "support/support.h"

enum { DXGI_OFFSET = 128, VULKAN_OFFSET = 12, SIDE = 8 };

static const struct {
    tex_engine engine;
    tex_role role;
    const char *path;
    tex_codec codec;
    bool deep;   /* the image has 16 bits */
    bool ragged; /* its sides are no multiples of 4 */
    tex_bits bits;
    bool flip_asked;
    uint32_t format;
    bool flipped;
    const char *warning;
} files[] = {
    {TEX_ENGINE_UNITY, TEX_ROLE_COLOR, "a.dds", .format = 72},
    {TEX_ENGINE_URP, TEX_ROLE_NORMAL, "a.dds", TEX_CODEC_BC5, .format = 83},
    /* Random texels are no tangent-space normals, so they stay raw. */
    {TEX_ENGINE_URP, TEX_ROLE_NORMAL, "a.dds", .deep = true, .format = 28},
    {TEX_ENGINE_GODOT, TEX_ROLE_NORMAL, "a.ktx2", .format = 41},
    {TEX_ENGINE_UNITY, TEX_ROLE_COLOR, "a.dds", .flip_asked = true, .format = 72},
    {TEX_ENGINE_URP, TEX_ROLE_DATA, "a.dds", TEX_CODEC_BC7, .format = 98, .flipped = true},
    {TEX_ENGINE_UNITY, TEX_ROLE_COLOR, "a.ktx2", .format = 132, .flipped = true},
    {TEX_ENGINE_UNITY, TEX_ROLE_DATA, "a.dds", .deep = true, .format = 28},
    {TEX_ENGINE_GODOT, TEX_ROLE_DATA, "a.dds", .deep = true, .format = 28},
    {TEX_ENGINE_GODOT, TEX_ROLE_DATA, "a.dds", .deep = true, .bits = TEX_BITS_16, .format = 11,
     .warning = "at 16 bits"},
    {TEX_ENGINE_GODOT, TEX_ROLE_DATA, "a.ktx2", .deep = true, .format = 91},
    {TEX_ENGINE_GODOT, TEX_ROLE_COLOR, "a.ktx2", .format = 131},
    {TEX_ENGINE_GODOT, TEX_ROLE_COLOR, "a.ktx2", TEX_CODEC_BC3, .format = 137},
    {TEX_ENGINE_GODOT, TEX_ROLE_COLOR, "a.ktx2", TEX_CODEC_BC7, .format = 145},
    {TEX_ENGINE_GODOT, TEX_ROLE_DATA, "a.ktx2", .format = 41},
    {TEX_ENGINE_GODOT, TEX_ROLE_COLOR, "a.ktx2", TEX_CODEC_RAW, .format = 41},
    {TEX_ENGINE_GODOT, TEX_ROLE_COLOR, "a.ktx2", .ragged = true, .format = 41, .warning = "raw"},
    {TEX_ENGINE_GODOT, TEX_ROLE_DATA, "a.dds", TEX_CODEC_BC7, .ragged = true, .format = 28,
     .warning = "multiples of 4"},
    {TEX_ENGINE_GODOT, TEX_ROLE_COLOR, "a.ktx2", .flip_asked = true, .format = 131},
#if TEX_HAS_ASTC
    {TEX_ENGINE_GODOT, TEX_ROLE_DATA, "a.ktx2", TEX_CODEC_ASTC4, .format = 158},
    {TEX_ENGINE_GODOT, TEX_ROLE_DATA, "a.ktx2", TEX_CODEC_ASTC8, .ragged = true, .format = 172},
#endif
    {TEX_ENGINE_GLSL, TEX_ROLE_COLOR, "a.ktx2", .flip_asked = true, .format = 132, .flipped = true},
    {TEX_ENGINE_NONE, TEX_ROLE_DATA, "a.dds", .deep = true, .format = 11},
};

static char warnings[4 * TEX_MESSAGE_SIZE];

static void keep_warning(void *user, tex_severity severity, const char *message) {
    (void)user;
    const size_t length = strlen(warnings);
    if (severity == TEX_WARNING)
        tex_format_text(warnings + length, sizeof warnings - length, "%s\n", message);
}

static tex_stream *stream_of(const tex_image *image, tex_role role) {
    tex_stream *stream = NULL;
    const tex_context context = {.notice = keep_warning};
    ASSERT_OK(tex_stream_from_image(&stream, image, &context, &last_error));
    tex_stream_set_meaning(stream, (tex_meaning){.role = role});
    return stream;
}

START_TEST(a_file_is_fitted_to_its_engine) {
    const tex_sample sample = files[_i].deep ? TEX_SAMPLE_U16 : TEX_SAMPLE_U8;
    const uint32_t side = SIDE + files[_i].ragged;
    tex_image image = random_image((tex_shape){side, side, 3, sample}, 1);
    tex_stream *stream = stream_of(&image, files[_i].role);
    tex_write_params write = {.codec = files[_i].codec, .flip_rows = files[_i].flip_asked};
    const char *path = files[_i].path;
    ASSERT_OK(
        tex_engine_fit_file(files[_i].engine, stream, path, files[_i].bits, &write, &last_error));
    ck_assert(write.flip_rows == files[_i].flipped);
    if (files[_i].warning)
        ASSERT_CONTAINS(warnings, files[_i].warning);
    else
        ck_assert_str_eq(warnings, "");

    ASSERT_OK(tex_stream_save(stream, path, &write, &last_error));
    size_t size = 0;
    const char *bytes = read_file(path, &size);
    ck_assert_uint_eq((uint8_t)bytes[strstr(path, "dds") ? DXGI_OFFSET : VULKAN_OFFSET],
                      files[_i].format);
    tex_stream_close(stream);
    tex_image_free(&image);
}
END_TEST

START_TEST(a_codec_that_godot_lacks_is_refused) {
    tex_image image = random_image((tex_shape){SIDE, SIDE, 3, TEX_SAMPLE_U8}, 1);
    tex_stream *stream = stream_of(&image, TEX_ROLE_COLOR);
    tex_write_params write = {.codec = TEX_CODEC_ASTC6};
    ASSERT_FAILS(
        tex_engine_fit_file(TEX_ENGINE_GODOT, stream, "a.ktx2", TEX_BITS_KEEP, &write, &last_error),
        "Godot cannot load astc6");
    tex_stream_close(stream);
    tex_image_free(&image);
}
END_TEST

TEST_MAIN(EACH(a_file_is_fitted_to_its_engine, files), ONCE(a_codec_that_godot_lacks_is_refused))

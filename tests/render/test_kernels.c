#include "render/kernels.h"
#include "render/settings.h"
#include "support/kernels.h"

#include <tex/preview.h>

enum { PICTURES = 24, CHANGES = 7 };

static const char *const changes[][2] = {
    {"mesh", "cube"},      {"mesh", "torus"},       {"mesh", "plane"},
    {"model", "pbr"},      {"model", "pbr"},        {"model", "lit"},
    {"filter", "nearest"}, {"filter", "bilinear"},  {"workflow", "gamma"},
    {"layout", "oct"},     {"samples", "1"},        {"samples", "3"},
    {"bits", "16"},        {"cutout", "0.5"},       {"zoom", "3"},
    {"turn", "40,25"},     {"tile", "9,7"},         {"highlight-edge", "0.5"},
    {"view", "normal"},    {"background", "#f008"}, {"tonemap", "none"},
    {"shadows", "true"},   {"outline", "3%"},       {"rim-color", "teal"},
    {"rim-side", "lit"},   {"alpha", "blend"},      {"alpha", "opaque"},
    {"alpha", "opaque"}};

static void render_at_random(tex_buffer *result, const tex_context *context, const void *input) {
    uint64_t seed = *(const uint64_t *)input;
    tex_preview_params params = tex_preview_defaults();
    params.output.size = 9 + random_below(&seed, 70);
    const char *flags = text_of("--size %u", params.output.size);
    for (int i = 0; i < CHANGES; i++) {
        const char *const *change = changes[random_below(&seed, TEX_COUNT_OF(changes))];
        ASSERT_OK(tex_params_set(tex_preview_table(), &params, change[0], change[1], &last_error));
        flags = text_of("%s --%s %s", flags, change[0], change[1]);
    }
    name_kernel(result, "preview %s", flags);
    /* Blurring an environment costs more than all the rest. */
    if (*(const uint64_t *)input == 0)
        params.shading.model = TEX_MODEL_PBR;
    else
        memcpy(params.view.environment, "none", sizeof "none");
    tex_scene *scene = NULL;
    ASSERT_OK(tex_scene_create(&scene, context, &last_error));
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        const tex_shape shape = {1 + random_below(&seed, 40), 1 + random_below(&seed, 40), 3,
                                 TEX_SAMPLE_U8};
        tex_image image = random_image(shape, seed);
        if (tex_setting_of_map(kind) && random_below(&seed, 3) > 0)
            ASSERT_OK(tex_scene_set_image(scene, kind, &image, &last_error));
        tex_image_free(&image);
    }
    const tex_image *frame = NULL;
    ASSERT_OK(tex_scene_render(scene, &params, &frame, &last_error));
    tex_buffer_append(result, frame->pixels, tex_row_bytes(frame->shape) * frame->shape.height);
    tex_scene_free(scene);
}

START_TEST(every_model_and_shape_gives_the_same_bytes) {
    assert_kernels_agree(render_at_random, &(uint64_t){(uint64_t)_i});
}
END_TEST

KERNEL_TEST_MAIN(tex_render_kernels_for,
                 TIMES(every_model_and_shape_gives_the_same_bytes, PICTURES))

/* In every public call, NULL params do what the defaults do. */
#include "core/text.h"
#include "support/support.h"

#include <tex/tex.h>

/* Each case is run twice, with `given` true and false. */
#define PARAMS(name) (given ? (const tex_##name##_params[]){tex_##name##_defaults()} : NULL)
#define CASE(name) static tex_status name(tex_image *result, const tex_image *input, bool given)
#define UNUSED_IMAGES (void)result, (void)input

static tex_stream *stream_of(const tex_image *image) {
    tex_stream *stream = NULL;
    ASSERT_OK(tex_stream_from_image(&stream, image, NULL, &last_error));
    return stream;
}

static tex_status finish(tex_stream *stream, tex_status status, tex_image *result) {
    if (status == TEX_OK)
        status = tex_stream_collect(stream, result, &last_error);
    tex_stream_close(stream);
    return status;
}

/* The calls on images pass their params on to those on streams. */
CASE(convert) {
    return tex_convert(result, input, PARAMS(convert), &last_error);
}

CASE(mask) {
    return tex_mask_from_albedo(result, input, PARAMS(mask), &last_error);
}

CASE(normal) {
    return tex_normal_from_height(result, input, PARAMS(normal), &last_error);
}

CASE(pack) {
    return tex_normal_pack(result, input, PARAMS(pack), &last_error);
}

CASE(blend) {
    return tex_normal_blend(result, input, input, PARAMS(blend), &last_error);
}

CASE(height) {
    return tex_height_from_image(result, input, PARAMS(height), &last_error);
}

CASE(occlusion) {
    return tex_occlusion_from_height(result, input, PARAMS(occlusion), &last_error);
}

CASE(curvature) {
    return tex_curvature_from_normal(result, input, PARAMS(curvature), &last_error);
}

CASE(tile) {
    return tex_tile_image(result, input, PARAMS(tile), &last_error);
}

CASE(audit) {
    (void)result;
    ASSERT_OK(tex_image_save(input, "a.png", NULL, &last_error));
    tex_audit found = {0};
    const tex_status status = tex_audit_paths(&found, (const char *[]){"a.png"}, 1, PARAMS(check),
                                              PARAMS(audit), NULL, &last_error);
    tex_audit_free(&found);
    return status;
}

CASE(channels) {
    (void)input;
    return tex_channels_pack(result, PARAMS(channels), &last_error);
}

CASE(save) {
    TEX_TRY(tex_image_save(input, "a.png", PARAMS(write), &last_error));
    return tex_image_load(result, "a.png", &last_error);
}

CASE(encode) {
    tex_stream *stream = stream_of(input);
    void *bytes = NULL;
    size_t size = 0;
    const tex_status status = tex_stream_encode(stream, &bytes, &size, PARAMS(write), &last_error);
    *result = (tex_image){{(uint32_t)size, 1, 1, TEX_SAMPLE_U8}, .pixels = bytes};
    tex_stream_close(stream);
    return status;
}

CASE(check) {
    tex_stream *stream = stream_of(input);
    tex_findings findings = {0};
    const tex_status status = tex_stream_check(stream, PARAMS(check), &findings, &last_error);
    tex_findings_free(&findings);
    return finish(stream, status, result);
}

CASE(mend) {
    tex_stream *stream = stream_of(input);
    return finish(stream, tex_stream_mend(stream, PARAMS(check), &last_error), result);
}

CASE(diff) {
    tex_stream *stream = stream_of(input);
    tex_stream *other = stream_of(input);
    tex_difference difference;
    const tex_status status = finish(
        stream, tex_stream_diff(stream, other, PARAMS(diff), &difference, &last_error), result);
    tex_stream_close(other);
    return status;
}

CASE(preview) {
    (void)input;
    return tex_preview(result, PARAMS(preview), &last_error);
}

CASE(scene) {
    (void)input;
    tex_scene *made = NULL;
    const tex_image *frame = NULL;
    tex_stream *stream = NULL;
    ASSERT_OK(tex_scene_create(&made, NULL, &last_error));
    ASSERT_OK(tex_scene_plan(made, PARAMS(preview), &last_error));
    ASSERT_OK(tex_scene_render(made, PARAMS(preview), &frame, &last_error));
    tex_probe probe;
    ASSERT_OK(tex_scene_probe(made, PARAMS(preview), 1, 1, &probe, &last_error));
    ASSERT_OK(tex_stream_preview(&stream, made, PARAMS(preview), &last_error));
    const tex_status status = finish(stream, TEX_OK, result);
    tex_scene_free(made);
    return status;
}

static tex_status bake(tex_ramp *ramp, tex_status status, tex_image *result) {
    if (status == TEX_OK)
        status = tex_ramp_bake(result, ramp, &last_error);
    tex_ramp_free(ramp);
    return status;
}

CASE(ramp_create) {
    (void)input;
    const tex_stop stops[] = {tex_stop_at(0, tex_rgb(1, 0, 0)), tex_stop_at(1, tex_rgb(0, 0, 1))};
    tex_ramp *ramp = NULL;
    const tex_status status = tex_ramp_create(&ramp, stops, 2, PARAMS(ramp), &last_error);
    return bake(ramp, status, result);
}

CASE(ramp_load) {
    (void)input;
    tex_ramp *ramp = NULL;
    TEX_TRY(tex_ramp_load(&ramp, "warm-cool", PARAMS(ramp_load), NULL, &last_error));
    return bake(ramp, tex_ramp_set_params(ramp, PARAMS(ramp), &last_error), result);
}

CASE(ramp_decode) {
    (void)input;
    static const char css[] = "linear-gradient(red, blue)";
    tex_ramp *ramp = NULL;
    TEX_TRY(tex_ramp_decode(&ramp, css, strlen(css), "a", PARAMS(ramp_load), NULL, &last_error));
    return bake(ramp, TEX_OK, result);
}

CASE(build) {
    (void)input;
    write_text("a.json", "{\"ramp\": \"warm-cool\", \"preview\": {\"size\": 8}}");
    const char *folder = given ? "given" : "null";
    tex_build_report *report = NULL;
    const tex_status status =
        tex_build(&report, (const char *[]){"a.json"}, 1, folder, PARAMS(build), NULL, &last_error);
    tex_build_report_free(report);
    TEX_TRY(status);
    return tex_image_load(result, text_of("%s/a_preview.png", folder), &last_error);
}

CASE(import) {
    (void)result;
    ASSERT_OK(tex_image_save(input, "wall_normal.png", NULL, &last_error));
    tex_import_report *report = NULL;
    const tex_status status =
        tex_import(&report, (const char *[]){"wall_normal.png"}, 1, given ? "given" : "null",
                   PARAMS(import), NULL, &last_error);
    tex_import_report_free(report);
    return status;
}

static tex_status (*const cases[])(tex_image *result, const tex_image *input, bool given) = {
    convert, mask,   normal, pack,      blend,     channels,    save,      encode,
    check,   mend,   diff,   preview,   scene,     ramp_create, ramp_load, ramp_decode,
    build,   import, height, occlusion, curvature, tile,        audit};

START_TEST(null_is_the_defaults) {
    tex_image heights = random_image((tex_shape){48, 48, 1, TEX_SAMPLE_U8}, 1);
    tex_image input;
    ASSERT_OK(tex_normal_from_height(&input, &heights, NULL, &last_error));
    tex_image expected = {0};
    tex_image found = {0};
    const tex_status status = cases[_i](&expected, &input, true);
    ck_assert_int_eq(cases[_i](&found, &input, false), status);
    /* The defaults of channels name no source. */
    ck_assert_msg(status == TEX_OK || cases[_i] == channels, "%s", last_error.message);
    if (expected.pixels)
        assert_same_image(&found, &expected);
    tex_image_free(&found);
    tex_image_free(&expected);
    tex_image_free(&input);
    tex_image_free(&heights);
}

TEST_MAIN(EACH(null_is_the_defaults, cases))

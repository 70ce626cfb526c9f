/* What the suites of this folder share. */
#ifndef TEST_MATERIALS_H
#define TEST_MATERIALS_H

#include "core/path.h"
#include "support/support.h"

#include <tex/tex.h>

/* JSON with ' in place of ". */
static inline const char *json_of(const char *text) {
    char *json = (char *)text_of("%s", text);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return json;
}

static inline void write_json(const char *path, const char *text) {
    write_text(path, json_of(text));
}

static inline void save_noise(const char *path, tex_shape shape, uint64_t seed) {
    tex_image image = random_image(shape, seed);
    ASSERT_OK(tex_image_save(&image, path, NULL, &last_error));
    tex_image_free(&image);
}

/* albedo.png, height.png and orm.png, 24 by 16. */
static inline void save_sources(void) {
    save_noise("albedo.png", (tex_shape){24, 16, 3, TEX_SAMPLE_U8}, 1);
    save_noise("height.png", (tex_shape){24, 16, 1, TEX_SAMPLE_U8}, 2);
    save_noise("orm.png", (tex_shape){24, 16, 3, TEX_SAMPLE_U8}, 3);
}

static inline tex_image load_image(const char *path) {
    tex_image image;
    ASSERT_OK(tex_image_load(&image, path, &last_error));
    return image;
}

static inline void assert_same_pixels(const char *path, const char *expected_path) {
    tex_image actual = load_image(path);
    tex_image expected = load_image(expected_path);
    assert_same_image(&actual, &expected);
    tex_image_free(&actual);
    tex_image_free(&expected);
}

static inline bool same_bytes(const char *a, const char *b) {
    size_t size = 0;
    const char *bytes = read_file(a, &size);
    return tex_file_holds(b, bytes, size);
}

/* Every notice, a line each. For one thread. */
typedef struct notices {
    char text[8192];
} notices;

static inline void keep_notice(void *user, tex_severity severity, const char *message) {
    (void)severity;
    char *text = ((notices *)user)->text;
    tex_format_text(text + strlen(text), sizeof(notices) - strlen(text), "%s\n", message);
}

static inline tex_context listening(notices *heard) {
    return (tex_context){.threads = 1, .notice = keep_notice, .user = heard};
}

static inline int occurrences(const char *text, const char *words) {
    int count = 0;
    for (text = strstr(text, words); text; text = strstr(text + 1, words))
        count++;
    return count;
}

/* Builds one material, and names the outputs that were written or are stale. */
static inline const char *build_one(const char *material, const char *folder,
                                    const tex_build_params *params, const tex_context *context) {
    tex_build_report *report = NULL;
    ASSERT_OK(tex_build(&report, &material, 1, folder, params, context, &last_error));
    const tex_build_result *result = tex_build_result_at(report, 0);
    const char *names = "";
    for (size_t i = 0; i < result->output_count; i++) {
        const tex_build_output *output = tex_build_output_at(result, i);
        if (output->state != TEX_OUTPUT_CURRENT)
            names = text_of("%s%s%s", names, *names ? " " : "", tex_path_name(output->path));
    }
    tex_build_report_free(report);
    return names;
}

static inline tex_status try_build(const char *const *materials, size_t count, const char *folder,
                                   const tex_build_params *params, const tex_context *context) {
    tex_build_report *report = NULL;
    const tex_status status =
        tex_build(&report, materials, count, folder, params, context, &last_error);
    tex_build_report_free(report);
    return status;
}

#endif

#include "params/settings.h"
#include "support/support.h"

#include <tex/tex.h>

#include <locale.h>
#include <math.h>
#include <unistd.h>

static const tex_param_table *(*const tables[])(void) = {
    tex_ramp_table,  tex_ramp_load_table, tex_mask_table,    tex_normal_table, tex_pack_table,
    tex_blend_table, tex_convert_table,   tex_preview_table, tex_write_table,  tex_build_table,
};

START_TEST(every_default_parses_and_reads_back) {
    const tex_param_table *table = tables[_i]();
    void *values = malloc(table->struct_size);
    tex_params_reset(table, values);
    ASSERT_OK(tex_params_check(table, values, &last_error));
    for (const tex_param *param = table->params; param < table->params + table->count; param++) {
        ck_assert_msg(param->help && tex_params_find(table, param->key) == param, "%s", param->key);
        if (!param->initial)
            continue;
        char first[TEX_TEXT_SIZE];
        char second[TEX_TEXT_SIZE];
        ASSERT_OK(tex_param_parse(param, values, param->initial, &last_error));
        tex_param_format(param, values, first);
        ASSERT_OK(tex_param_parse(param, values, first, &last_error));
        tex_param_format(param, values, second);
        ck_assert_str_eq(first, second);
    }
    free(values);
}
END_TEST

static tex_status load_normal(tex_normal_params *params, const char *json) {
    write_text("p.json", json);
    *params = tex_normal_defaults();
    return tex_preset_load(&(tex_binding){tex_normal_table(), params}, 1, TEX_PRESET_NORMAL,
                           "p.json", &last_error);
}

static const char *const bad_presets[][2] = {
    {"{\"dpeth\": 1}", "p.json: unknown key \"dpeth\"; did you mean \"depth\"?"},
    {"{\"depth\": \"3cm\"}", "p.json: depth: \"3cm\" will not do; use a length"},
    {"{\"depth\": \"1,5%\"}", "decimal point"},
    {"{\"kernel\": \"sobol\"}", "did you mean sobel?"},
    {"{\"invert\": null}", "p.json: invert: is the wrong kind of value; give true or false"},
    {"{\"novel\": 1, \"version\": 2}", "version 2 is newer"},
    {"[]", "is not a JSON object"},
};

START_TEST(a_bad_preset_gets_the_file_the_key_and_the_way_out) {
    tex_normal_params params;
    ASSERT_FAILS(load_normal(&params, bad_presets[_i][0]), bad_presets[_i][1]);
}
END_TEST

START_TEST(case_and_quoted_numbers_do_not_matter) {
    tex_normal_params params;
    ASSERT_OK(load_normal(&params, "{\"Version\": \"1\", \"KERNEL\": \"Scharr\", \"bits\": 16, "
                                   "\"depth\": \"2.5 PX\", \"blur\": \"3\", \"name\": \"x\"}"));
    ck_assert(params.kernel == TEX_KERNEL_SCHARR && params.bits == TEX_BITS_16);
    ck_assert(params.depth.value == 2.5F && params.depth.unit == TEX_UNIT_PIXELS);
    ck_assert(params.blur.value == 3);
}
END_TEST

START_TEST(a_callers_own_values_are_checked) {
    tex_normal_params params = tex_normal_defaults();
    params.depth.value = NAN;
    ASSERT_FAILS(tex_params_check(tex_normal_table(), &params, &last_error), "depth");
    params = tex_normal_defaults();
    params.kernel = (tex_kernel)3;
    ASSERT_FAILS(tex_params_check(tex_normal_table(), &params, &last_error), "kernel");
}
END_TEST

START_TEST(a_decimal_comma_locale_changes_nothing) {
    ASSERT_EXITS(shell("localedef -i de_DE -f ISO-8859-1 ./de"), 0);
    char folder[TEX_TEXT_SIZE];
    setenv("LOCPATH", getcwd(folder, sizeof folder), 1);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "de"));
    unsetenv("LOCPATH");
    ck_assert_str_eq(localeconv()->decimal_point, ",");

    tex_normal_params params;
    ASSERT_OK(load_normal(&params, "{\"depth\": \"1.5%\", \"blur\": 0.25}"));
    ck_assert(params.depth.value == 1.5F && params.blur.value == 0.25F);
    tex_ramp *ramp = NULL;
    char *json = NULL;
    ASSERT_OK(tex_ramp_load(&ramp, "linear-gradient(red, oklab(0.5 0.125 0) 12.5%, blue)", NULL,
                            NULL, &last_error));
    ASSERT_OK(tex_ramp_to_json(&json, ramp, &last_error));
    ASSERT_CONTAINS(json, "0.125,");
    ASSERT_CONTAINS(json, "oklab(0.5 0.125 0)");
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    free(json);
    tex_ramp_free(ramp);
}
END_TEST

TEST_MAIN(EACH(every_default_parses_and_reads_back, tables),
          EACH(a_bad_preset_gets_the_file_the_key_and_the_way_out, bad_presets),
          ONCE(case_and_quoted_numbers_do_not_matter), ONCE(a_callers_own_values_are_checked),
          ONCE(a_decimal_comma_locale_changes_nothing))

#include "maps/reference.h"
#include "params/settings.h"

#include <tex/mask.h>
#include <tex/presets.h>

static const char *const refusals[][3] = {
    {"levels", "0.6,0.4", "--invert"},
    {"levels", "0.5,0.5", "must be below"},
    {"levels", "20,235", "divide 8-bit values by 255"},
    {"levels", "0.5", "two numbers"},
    {"threshold", "128", "128 is outside"},
    {"threshold", "0.5,-1", "-1 is outside"},
    {"threshold", "half", "a number"},
    {"key", "red", "COLOR=VALUE"},
    {"key", "red:wide=1", "COLOR=VALUE"},
    {"key", "red:-1=1", "tolerance"},
    {"key", "red=255", "a value of 255"},
    {"key", "#ffg=1", "#ffg"},
    {"gamma", "0", "0.01"},
};

START_TEST(a_bad_value_is_explained) {
    tex_mask_params params = tex_mask_defaults();
    ASSERT_FAILS(
        tex_params_set(tex_mask_table(), &params, refusals[_i][0], refusals[_i][1], &last_error),
        refusals[_i][2]);
}
END_TEST

START_TEST(keys_are_limited) {
    tex_mask_params params = tex_mask_defaults();
    for (size_t i = 0; i < TEX_MAX_MASK_KEYS; i++)
        set_all(tex_mask_table(), &params, "key=red=1");
    ASSERT_FAILS(tex_params_set(tex_mask_table(), &params, "key", "red=1", &last_error), "32 keys");
}
END_TEST

START_TEST(a_callers_own_fields_are_checked) {
    static const char *const faults[] = {"keys at most", "key: ", "levels: ", "threshold: "};
    tex_mask_params params = tex_mask_defaults();
    params.keys.count = _i == 0 ? TEX_MAX_MASK_KEYS + 1 : 1;
    params.keys.items[0].value = _i == 1 ? NAN : 0;
    params.levels.high = _i == 2 ? 0 : 1;
    params.threshold = (tex_threshold){_i == 3, 2, 0};
    tex_image mask;
    ASSERT_FAILS(tex_mask_from_albedo(&mask, &IMAGE8(1, 1, 1, 0), &params, &last_error),
                 faults[_i]);
}
END_TEST

START_TEST(settings_read_back_from_their_text) {
    const tex_param_table *table = tex_mask_table();
    tex_mask_params params = tex_mask_defaults();
    set_all(table, &params,
            _i ? "key=rgb(1,2,3):0.25=0.7 key=#abc=0 levels=0.1,0.3 threshold=0.4,0.1"
               : "levels=AUTO");
    tex_mask_params copy = tex_mask_defaults();
    for (const char *const *key = (const char *const[]){"key", "levels", "threshold", NULL}; *key;
         key++) {
        char text[TEX_TEXT_SIZE];
        tex_param_format(tex_params_find(table, *key), &params, text);
        ASSERT_OK(tex_params_set(table, &copy, *key, text, &last_error));
    }
    ck_assert_uint_eq(copy.keys.count, 2U * (unsigned)_i);
    ck_assert(copy.levels.automatic == !_i && copy.threshold.enabled == _i);
    if (_i) {
        ck_assert(copy.keys.items[0].tolerance == 0.25F && copy.keys.items[0].value == 0.7F);
        ck_assert(copy.keys.items[1].tolerance == 0.1F &&
                  copy.keys.items[1].color.components[2] == 0.8);
        ck_assert(copy.levels.high == 0.3F && copy.threshold.softness == 0.1F);
    }
}
END_TEST

START_TEST(every_built_in_is_described_and_makes_a_mask) {
    tex_image albedo = random_image((tex_shape){64, 64, 3, TEX_SAMPLE_U8}, 1);
    size_t count = 0;
    for (size_t i = 0; tex_preset_at(i); i++) {
        const tex_preset *preset = tex_preset_at(i);
        if (preset->kind != TEX_PRESET_MASK)
            continue;
        char description[TEX_TEXT_SIZE];
        ASSERT_OK(tex_preset_description(preset, description, &last_error));
        ck_assert_uint_gt(strlen(description), 10);
        tex_mask_params params = tex_mask_defaults();
        ASSERT_OK(tex_preset_load(&(tex_binding){tex_mask_table(), &params}, 1, TEX_PRESET_MASK,
                                  preset->name, &last_error));
        tex_image mask;
        ASSERT_OK(tex_mask_from_albedo(&mask, &albedo, &params, &last_error));
        tex_image_free(&mask);
        count++;
    }
    ck_assert_uint_ge(count, 5);
    tex_image_free(&albedo);
}
END_TEST

TEST_MAIN(EACH(a_bad_value_is_explained, refusals), ONCE(keys_are_limited),
          TIMES(a_callers_own_fields_are_checked, 4), TIMES(settings_read_back_from_their_text, 2),
          ONCE(every_built_in_is_described_and_makes_a_mask))

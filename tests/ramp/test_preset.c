#include "ramp/ramps.h"

#include <tex/presets.h>

static const char *const mistakes[][2] = {
    {"{}", "neither \"stops\" nor \"rows\""},
    {"{'stops': ['red'], 'rows': []}", "both \"stops\" and \"rows\""},
    {"{'stop': ['red']}", "did you mean \"stops\"?"},
    {"{'stops': []}", "stops: has no colours"},
    {"{'stops': 'red'}", "stops: is not an array"},
    {"{'stops': ['red', 'blue', {'color': '#ffg'}]}", "file: stops[2].color: \"#ffg\" is not a"},
    {"{'stops': [[255, 0, 0]]}", "stops[0]: is not a colour"},
    {"{'stops': [{'position': 0}]}", "stops[0]: has no \"color\""},
    {"{'stops': [{'colour': 'red'}]}", "did you mean \"color\"?"},
    {"{'stops': [{'color': 'red', 'position': '5px'}]}", "stops[0].position: \"5px\" is not a"},
    {"{'stops': [{'color': 'red', 'position': '0,5'}]}", "decimal point"},
    {"{'stops': [{'color': 'red', 'midpoint': 2}]}", "stops[0].midpoint"},
    {"{'space': 'oklb', 'stops': ['red']}", "did you mean oklab?"},
    {"{'width': 0, 'stops': ['red']}", "width"},
    {"{'version': 2, 'novel': 1}", "version 2 is newer"},
    {"{'rows': []}", "rows: holds no rows"},
    {"{'rows': ['red']}", "rows[0]: red: no such file or built-in"},
    {"{'rows': [{'name': 'a'}]}", "rows[0]: has no \"stops\""},
    {"{'rows': [{'width': 4, 'stops': ['red']}]}", "rows[0].width: is the same for every row"},
    {"{'rows': [{'name': 'a', 'stops': ['red']}, {'name': 'a', 'stops': ['red']}]}", "two rows"},
    {"['red', 'blue']", "is a bare array"},
    {"{'stops': ['red',]}", "line 1, column 18"},
    {"// mine\n{'stops': ['red']}", "no comments"},
    {"// mine\n{'rows': ['toon', 'linear-gradient(red, blue)']}", "no comments"},
    {"// mine\n{'name': 'as linear-gradient(blue)', 'stops': ['red']}", "no comments"},
    {"hello", "holds no gradient that texkit knows"},
    {"", "is empty"},
    {"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"},
};

START_TEST(names_the_place_and_the_cause) {
    assert_refused(mistakes[_i][0], mistakes[_i][1]);
}
END_TEST

START_TEST(reads_presets_as_people_type_them) {
    assert_case(&(ramp_case){"\xef\xbb\xbf{\r\n'Space': 'OKLab', 'NAME': '夕暮れ',\r\n'Stops': "
                             "[{'Position': '0', 'Color': 'BLUE'}, {'position': ' 0 DEG', "
                             "'color': 'FFFF00'}]}\r\n",
                             "0.5=108,171,199"},
                1);
}
END_TEST

START_TEST(takes_the_most_stops_and_no_more) {
    tex_buffer json = {0};
    tex_buffer_print(&json, "{'stops': ['red'");
    for (int i = 1; i < TEX_MAX_STOPS; i++)
        tex_buffer_print(&json, ",'blue'");
    tex_ramp *ramp = ramp_of(text_of("%s]}", json.data));
    ck_assert_uint_eq(stop_count_of(ramp), TEX_MAX_STOPS);
    assert_refused(text_of("%s,'red']}", json.data), "limit of 4096");
    tex_ramp_free(ramp);
    tex_buffer_free(&json);
}
END_TEST

static char *json_of(const tex_ramp *ramp) {
    char *json = NULL;
    ASSERT_OK(tex_ramp_to_json(&json, ramp, &last_error));
    return json;
}

START_TEST(writes_a_stop_a_line_without_defaults) {
    tex_ramp *ramp = ramp_of("{'name': 'a\\'b', 'width': 256, 'bits': 16, 'stops': [{'color': "
                             "'red', 'position': '80%'}, {'color': [0, 0, 1], 'position': '95deg', "
                             "'midpoint': 0.3, 'ease': 'smooth'}]}");
    char *json = json_of(ramp);
    ck_assert_str_eq(json, "{\n  \"version\": 1,\n  \"name\": \"a\\\"b\",\n  \"bits\": 16,\n"
                           "  \"stops\": [\n"
                           "    { \"position\": \"95deg\", \"color\": \"#0000ff\", \"ease\": "
                           "\"smooth\", \"midpoint\": 0.3 },\n"
                           "    { \"position\": 0.8, \"color\": \"#ff0000\" }\n  ]\n}\n");
    free(json);
    tex_ramp_free(ramp);
}
END_TEST

static void write_random_keys(tex_buffer *json, uint64_t *seed, bool outer) {
    const tex_param_table *table = tex_ramp_table();
    for (const tex_param *param = table->params; param < table->params + table->count; param++) {
        const bool mixes = param->offset - offsetof(tex_ramp_params, mixing) < sizeof(tex_mixing);
        if ((!outer && !mixes) || random_below(seed, 2))
            continue;
        tex_buffer_print(json, "'%s': ", param->key);
        uint32_t choices = 0;
        while (param->keywords && param->keywords[choices + 1])
            choices++;
        if (param->keywords)
            tex_buffer_print(json, "'%s',", param->keywords[1 + random_below(seed, choices)]);
        else if (param->type == TEX_PARAM_COUNT)
            tex_buffer_print(json, "%u,", 1 + random_below(seed, 40));
        else if (param->type == TEX_PARAM_SWITCH)
            tex_buffer_print(json, "%s,", random_below(seed, 2) ? "true" : "false");
        else
            tex_buffer_print(json, "%.17g,", random_unit(seed));
    }
}

static void write_random_stops(tex_buffer *json, uint64_t *seed) {
    static const char *const functions[] = {"rgb(",   "hsl(", "hsv(", "oklab(",
                                            "oklch(", "lab(", "hwb(", "color(srgb-linear "};
    static const char *const eases[] = {"linear", "constant", "smooth", "cubic"};
    tex_buffer_print(json, "'stops': ['#%06x'", random_below(seed, 1 << 24));
    for (uint32_t left = random_below(seed, 7); left > 0; left--) {
        const uint32_t kind = random_below(seed, TEX_COUNT_OF(functions));
        tex_buffer_print(json, ",{'color': '%s", functions[kind]);
        for (int c = 0; c < 3; c++) {
            const bool hue = strchr(functions[kind], 'h') && c == (kind == 4 ? 2 : 0);
            tex_buffer_print(json, "%.9g%s ", 100 * random_unit(seed), hue ? "" : "%");
        }
        tex_buffer_print(json, "/ %g)'", fmin(1, 3 * random_unit(seed)));
        if (random_below(seed, 3))
            tex_buffer_print(json, ",'position': '%.*f%s'", (int)random_below(seed, 3),
                             120 * random_unit(seed), random_below(seed, 2) ? "%" : "deg");
        if (random_below(seed, 2))
            tex_buffer_print(json, ",'ease': '%s'", eases[random_below(seed, 4)]);
        tex_buffer_print(json, ",'midpoint': %g}", random_unit(seed));
    }
    tex_buffer_print(json, "]}");
}

static void assert_survives_saving(const tex_ramp *ramp) {
    char *json = json_of(ramp);
    tex_ramp *again = NULL;
    ASSERT_OK(decode_bytes(&again, json, strlen(json), ""));
    char *json_again = json_of(again);
    ck_assert_str_eq(json_again, json);
    tex_image images[] = {baked(ramp), baked(again)};
    assert_same_image(&images[1], &images[0]);
    tex_image_free(&images[0]);
    tex_image_free(&images[1]);
    free(json);
    free(json_again);
    tex_ramp_free(again);
}

START_TEST(saving_and_baking_again_changes_no_byte) {
    uint64_t seed = 1;
    for (int i = 0; i < 500; i++) {
        tex_buffer json = {0};
        tex_buffer_print(&json, "{");
        write_random_keys(&json, &seed, true);
        const uint32_t rows = random_below(&seed, 3);
        for (uint32_t row = 0; row < rows; row++) {
            tex_buffer_print(&json, "%s{'name': 'row %u',", row ? "," : "'rows': [", row);
            write_random_keys(&json, &seed, false);
            write_random_stops(&json, &seed);
        }
        if (rows)
            tex_buffer_print(&json, "]}");
        else
            write_random_stops(&json, &seed);
        tex_ramp *ramp = ramp_of(json.data);
        assert_survives_saving(ramp);
        tex_ramp_free(ramp);
        tex_buffer_free(&json);
    }
}
END_TEST

START_TEST(built_ins_are_named_described_and_in_canonical_form) {
    size_t count = 0;
    for (size_t i = 0; tex_preset_at(i); i++) {
        const tex_preset *preset = tex_preset_at(i);
        if (preset->kind != TEX_PRESET_RAMP)
            continue;
        tex_ramp *ramp = NULL;
        ASSERT_OK(tex_ramp_load(&ramp, preset->name, NULL, NULL, &last_error));
        ck_assert_str_eq(tex_ramp_name(ramp), preset->name);
        char *json = json_of(ramp);
        ck_assert_str_eq(json, preset->json);
        ASSERT_CONTAINS(json, "\"description\"");
        free(json);
        tex_ramp_free(ramp);
        count++;
    }
    ck_assert_uint_ge(count, 24);
}
END_TEST

TEST_MAIN(EACH(names_the_place_and_the_cause, mistakes), ONCE(reads_presets_as_people_type_them),
          ONCE(takes_the_most_stops_and_no_more), ONCE(writes_a_stop_a_line_without_defaults),
          ONCE(saving_and_baking_again_changes_no_byte),
          ONCE(built_ins_are_named_described_and_in_canonical_form))

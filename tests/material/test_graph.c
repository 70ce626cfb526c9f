/* A material's maps, and what they are made from. */
#include "material/material.h"
#include "material/materials.h"

static tex_material *decode(const char *text) {
    tex_material *material = NULL;
    const char *json = json_of(text);
    ASSERT_OK(tex_material_decode(&material, json, strlen(json), "m.json", &last_error));
    return material;
}

static tex_image map_of(const char *text, const char *key) {
    tex_material *material = decode(text);
    tex_stream *stream = NULL;
    tex_image image;
    ASSERT_OK(tex_stream_material(&stream, material, key, NULL, &last_error));
    ASSERT_OK(tex_stream_collect(stream, &image, &last_error));
    tex_stream_close(stream);
    tex_material_free(material);
    return image;
}

static const char *const faults[][2] = {
    {"{'normal': {'height-map': '@height'}, 'height': {'make': 'mask', 'input': '@wear'},"
     " 'maps': {'wear': {'make': 'mask', 'input': '@normal'}}}",
     "normal -> height -> wear -> normal"},
    {"{'albedo': '@albedo'}", "albedo -> albedo"},
    {"{'height': 'h.png', 'normal': {'height-map': '@heihgt'}}", "did you mean \"@height\"?"},
    {"{'mask': {'input': 'a.png', 'normal': '@normal'}}", "mask: \"@normal\" is neither a map"},
    {"{'maps': {'a': {'input': 'a.png'}}}", "maps.a: needs a \"make\""},
    {"{'maps': {'a': {'make': 'nromal'}}}", "maps.a.make: \"nromal\" makes no image; did you"},
    {"{'maps': {'a': {'make': 'check'}}}", "needs a \"make\" that is one of"},
    {"{'maps': {'a': 'a.png'}}", "maps.a: is not a recipe"},
    {"{'maps': ['a']}", "maps: is not an object"},
    {"{'maps': {'../a': {'make': 'mask'}}}", "cannot hold the '/'"},
    {"{'maps': {'Normal': {'make': 'mask'}}}", "is a key of the material itself"},
    {"{'maps': {'a': {'make': 'blend', 'input': 'a.png'}}}", "give it a \"detail\""},
    {"{'maps': {'a': {'make': 'pack', 'input': 'a.png', 'depth': 1}}}", "unknown key \"depth\""},
    {"{'roughness': 0.5, 'smoothness': 0.5}", "keep one"},
    {"{'metallic': 255}", "metallic: 255 is outside 0..1"},
    {"{'albedo': 1}", "albedo: is neither a name in quotes nor"},
    {"{'size': 0}", "size: "},
    {"{'roughness': 'a.png', 'preview': {'roughness': 1}}", "has its own \"roughness\""},
};

START_TEST(a_fault_is_named_with_its_place) {
    tex_material *material = NULL;
    const char *json = json_of(faults[_i][0]);
    ASSERT_FAILS(tex_material_decode(&material, json, strlen(json), "m.json", &last_error),
                 faults[_i][1]);
    ck_assert_ptr_null(material);
}
END_TEST

/* Each is 255 minus the green of orm.png. */
static const char *const spellings[] = {
    "{'roughness': 'orm.png:g:invert'}",
    "{'roughness': '@_orm:G:Invert', 'maps': {'_orm': {'make': 'convert', 'input': 'orm.png'}}}",
    "{'metallic': 'orm.png:g', 'roughness': '@METALLIC:invert'}",
    "{'albedo': 'orm.png', 'roughness': {'source': 'g', 'invert': true}}",
    "{'preview': {'roughness': 'orm.png:g:invert'}}",
    ("{'roughness': '@a:b', 'metallic': 'orm.png:g', 'opacity': 0,"
     " 'maps': {'a': {'make': 'channels', 'r': '@opacity', 'b': '@metallic:invert'}}}"),
};

START_TEST(a_grey_map_is_one_channel) {
    save_sources();
    tex_image orm = load_image("orm.png");
    tex_image map = map_of(spellings[_i], "roughness");
    ck_assert_uint_eq(map.shape.channels, 1);
    for (uint32_t i = 0; i < 24 * 16; i++)
        ASSERT_QUIETLY(sample_at(&map, i % 24, i / 24, 0) ==
                           255 - sample_at(&orm, i % 24, i / 24, 1),
                       "texel %u", i);
    tex_image_free(&map);
    tex_image_free(&orm);
}
END_TEST

START_TEST(a_file_wins_over_a_map_of_its_name) {
    save_sources();
    ck_assert_int_eq(tex_rename("orm.png", "@albedo"), 0);
    tex_image file = load_image("@albedo");
    tex_image map = map_of("{'albedo': 'albedo.png', 'emission': '@albedo'}", "emission");
    assert_same_image(&map, &file);
    tex_image_free(&map);

    /* It must lie beside the material, wherever the program runs. */
    ck_assert_int_eq(tex_make_folders("art"), 0);
    write_json("art/m.json",
               "{'albedo': '../albedo.png', 'emission': '@albedo', 'preview': false}");
    ck_assert_str_eq(build_one("art/m.json", "out", NULL, NULL), "m_emission.png");
    assert_same_pixels("out/m_emission.png", "albedo.png");
    tex_image_free(&file);
}
END_TEST

/* Runs an operation as its command would. `settings` is keys and values in turn. */
static void run(const char *name, const char *input, const char *detail, const char *output,
                const char *const *settings) {
    tex_operation_call call;
    tex_stream *stream = NULL;
    ASSERT_OK(tex_operation_begin(&call, tex_operation_find(name), NULL, &last_error));
    for (; settings && *settings; settings += 2)
        ASSERT_OK(tex_operation_set(&call, settings[0], settings[1], &last_error));
    ASSERT_OK(tex_stream_open(&stream, input, NULL, &last_error));
    if (detail)
        ASSERT_OK(tex_operation_set(&call, "detail", detail, &last_error));
    ASSERT_OK(tex_operation_apply(&stream, &call, &last_error));
    ASSERT_OK(tex_stream_save(stream, output, NULL, &last_error));

    tex_stream_close(stream);
    tex_operation_end(&call);
}

#define WITH(...) ((const char *const[]){__VA_ARGS__, NULL})

START_TEST(a_chain_gives_what_its_commands_would) {
    save_sources();
    write_json("m.json",
               "{'albedo': 'albedo.png', 'preview': false,"
               " 'maps': {'wet': {'make': 'blend', 'input': '@normal', 'detail': '@fine'},"
               "  'fine': {'make': 'normal', 'input': '@albedo', 'green': 'down'},"
               "  'flat': {'make': 'pack', 'input': '@fine', 'strength': 0.5}},"
               " 'normal': {'height-map': '@height', 'depth': '5%', 'layout': 'ag'},"
               " 'height': {'make': 'mask', 'blur': 1}}");
    build_one("m.json", "out", NULL, NULL);
    run("mask", "albedo.png", NULL, "h.png", WITH("blur", "1"));
    run("normal", "h.png", NULL, "ag.png", WITH("depth", "5%", "layout", "ag"));
    run("normal", "h.png", NULL, "n.png", WITH("depth", "5%"));
    run("normal", "albedo.png", NULL, "fine.png", WITH("green", "down"));
    run("normal", "albedo.png", NULL, "fine_up.png", NULL);
    run("blend", "n.png", "fine_up.png", "wet.png", NULL);
    run("pack", "fine.png", NULL, "flat.png", WITH("strength", "0.5", "from-green", "down"));
    assert_same_pixels("out/m_height.png", "h.png");
    assert_same_pixels("out/m_normal.png", "ag.png");
    /* Each recipe read its normal maps in the layout and green that they have. */
    assert_same_pixels("out/m_wet.png", "wet.png");
    assert_same_pixels("out/m_flat.png", "flat.png");
}
END_TEST

START_TEST(tiled_maps_are_cut_where_the_albedo_is) {
    save_noise("photo.png", (tex_shape){64, 64, 3, TEX_SAMPLE_U8}, 4);
    run("mask", "photo.png", NULL, "green.png", WITH("source", "g"));
    const char *text = "{'roughness': {'make': 'tile', 'input': 'green.png'},"
                       " 'albedo': {'make': 'tile', 'input': 'photo.png', 'overlap': '25%'}}";
    tex_image albedo = map_of(text, "albedo");
    tex_image roughness = map_of(text, "roughness");
    ck_assert_uint_eq(roughness.shape.width, albedo.shape.width);
    for (uint32_t y = 0; y < albedo.shape.height; y++) {
        for (uint32_t x = 0; x < albedo.shape.width; x++)
            ASSERT_QUIETLY(sample_at(&roughness, x, y, 0) == sample_at(&albedo, x, y, 1),
                           "at %u, %u", x, y);
    }
    tex_image_free(&albedo);
    tex_image_free(&roughness);
}
END_TEST

START_TEST(a_hidden_map_is_not_rounded) {
    uint8_t values[256];
    for (size_t i = 0; i < sizeof values; i++)
        values[i] = (uint8_t)i;
    ASSERT_OK(tex_image_save(&(tex_image){{256, 1, 1, TEX_SAMPLE_U8}, .pixels = values}, "all.png",
                             NULL, &last_error));
    /* Squeezed into 16 of 8 bits' steps, then stretched again. */
    tex_image map =
        map_of("{'mask': {'input': '@_dim', 'levels': [0, 0.0625]},"
               " 'maps': {'_dim': {'make': 'mask', 'input': 'all.png', 'range': [0, 0.0625]}}}",
               "mask");
    ck_assert_int_eq(map.shape.sample, TEX_SAMPLE_U8);
    ck_assert_mem_eq(map.pixels, values, sizeof values);
    tex_image_free(&map);

    map = map_of(
        "{'normal': {'height-map': '@_h'}, 'maps': {'_h': {'make': 'mask', 'input': 'all.png'}}}",
        "normal");
    ck_assert_int_eq(map.shape.sample, TEX_SAMPLE_U8);
    tex_image_free(&map);
}
END_TEST

START_TEST(the_longest_chain_builds_and_a_longer_is_refused) {
    save_sources();
    const char *maps = "'_0': {'make': 'mask', 'input': 'height.png'}";
    for (int i = 1; i < TEX_MAX_MAPS; i++)
        maps =
            text_of("'_%d': {'make': 'mask', 'input': '@_%d', 'invert': true}, %s", i, i - 1, maps);
    tex_image map =
        map_of(text_of("{'mask': {'input': '@_255', 'invert': true}, 'maps': {%s}}", maps), "mask");
    tex_image height = load_image("height.png");
    assert_same_image(&map, &height);
    write_json("m.json", text_of("{'maps': {%s, 'one more': null}}", maps));
    tex_material *material = NULL;
    ASSERT_FAILS(tex_material_load(&material, "m.json", &last_error), "more than 256");
    tex_image_free(&map);
    tex_image_free(&height);
}
END_TEST

START_TEST(size_caps_all_but_ramps_and_enlarges_nothing) {
    save_sources();
    const char *text =
        "{'size': 12, 'albedo': 'albedo.png', 'ramp': 'warm-cool', 'ramp-map': 'height.png',"
        " 'normal': {'height-map': 'height.png'}, 'maps': {"
        " 'tiny': {'make': 'convert', 'input': '@albedo', 'resize': '6x4'}}}";
    static const struct {
        const char *key;
        uint32_t width, height;
    } sizes[] = {{"albedo", 12, 8}, {"normal", 12, 8}, {"ramp", 256, 8}, {"tiny", 6, 4}};
    for (size_t i = 0; i < TEX_COUNT_OF(sizes); i++) {
        tex_image map = map_of(text, sizes[i].key);
        ck_assert_uint_eq(map.shape.width, sizes[i].width);
        ck_assert_uint_eq(map.shape.height, sizes[i].height);
        tex_image_free(&map);
    }
    /* An average of two rows' numbers would choose a third row. */
    tex_image rows = map_of(text, "ramp-map");
    tex_image source = load_image("height.png");
    for (uint32_t x = 0; x < 12; x++)
        ck_assert_int_eq(sample_at(&rows, x, 2, 0), sample_at(&source, 2 * x + 1, 5, 0));
    tex_image_free(&rows);
    tex_image_free(&source);
}
END_TEST

START_TEST(constants_become_the_previews_numbers) {
    tex_material *material = decode(
        "{'name': 'Wet', 'smoothness': 0.75, 'metallic': '1', 'opacity': '@metallic:invert'}");
    tex_preview_params params;
    tex_material_params(material, &params);
    ck_assert_str_eq(params.maps[TEX_KIND_ROUGHNESS], "0.25");
    ck_assert_str_eq(params.maps[TEX_KIND_METALLIC], "1");
    ck_assert_str_eq(params.maps[TEX_KIND_OPACITY], "0");
    ck_assert_str_eq(tex_material_name(material), "Wet");
    tex_material_free(material);
}
END_TEST

START_TEST(a_setting_is_changed_or_nothing_is) {
    tex_material *material =
        decode("{'normal': {'height-map': 'h.png'}, 'ramp': 'ink', 'mask': 'm.png',"
               " 'maps': {'a.b': {'make': 'pack', 'input': '@normal'}}}");
    ASSERT_OK(tex_material_set(material, "normal.depth", "3%", &last_error));
    ASSERT_OK(tex_material_set(material, "a.b.strength", "2", &last_error));
    ASSERT_OK(tex_material_set(material, "ramp.width", "16", &last_error));
    ASSERT_FAILS(tex_material_set(material, "normal.depth", "deep", &last_error), "normal.depth");
    ASSERT_FAILS(tex_material_set(material, "nromal.depth", "1", &last_error), "did you mean");
    ASSERT_FAILS(tex_material_set(material, "mask.gamma", "2", &last_error), "is not a recipe");
    const tex_normal_params *normal = tex_material_map_at(material, 0)->params;
    const tex_pack_params *pack = tex_material_map_at(material, 3)->params;
    ck_assert(normal->depth.value == 3 && normal->depth.unit == TEX_UNIT_PERCENT);
    ck_assert(pack->strength == 2);
    ck_assert_ptr_null(tex_material_map_at(material, 4));
    tex_ramp *ramp = NULL;
    ASSERT_OK(tex_material_ramp(&ramp, material, "ramp", NULL, &last_error));
    ck_assert_uint_eq(tex_ramp_get_params(ramp).width, 16);
    tex_ramp_free(ramp);
    tex_material_free(material);
}
END_TEST

/* Making `_base` gives one warning, since the albedo has no alpha. */
static const char SHARED[] = "{'albedo': 'albedo.png', 'mask': {'input': '@_base'}, 'roughness': "
                             "{'input': '@_base', 'gamma': 2},"
                             " 'normal': {'height-map': 'height.png'}, 'preview': {'size': 16},"
                             " 'maps': {'_base': {'make': 'mask', 'source': 'a'}}}";

START_TEST(each_map_is_made_once) {
    save_sources();
    write_json("m.json", SHARED);
    for (tex_engine engine = TEX_ENGINE_NONE; engine <= TEX_ENGINE_UNREAL; engine++) {
        notices heard = {""};
        const tex_context context = listening(&heard);
        build_one("m.json", text_of("out%d", engine), &(tex_build_params){.engine = engine},
                  &context);
        ck_assert_int_eq(occurrences(heard.text, "has no alpha"), 1);
    }
}
END_TEST

START_TEST(a_written_map_is_read_back_for_a_changed_one) {
    save_sources();
    const char *text =
        "{'albedo': 'albedo.png', 'height': {'make': 'mask', 'source': 'a'},"
        " 'normal': {'height-map': '@height', 'layout': '%s'}, 'preview': {'size': 16}}";
    write_json("m.json", text_of(text, "rgb"));
    build_one("m.json", "out", NULL, NULL);
    write_json("m.json", text_of(text, "rg"));
    notices heard = {""};
    const tex_context context = listening(&heard);
    ck_assert_str_eq(build_one("m.json", "out", NULL, &context), "m_normal.png");
    ck_assert_str_eq(heard.text, "");
}
END_TEST

static void assert_shows(tex_scene *scene, const tex_preview_params *params,
                         const tex_material *material) {
    tex_scene *fresh = NULL;
    tex_preview_params its_own;
    const tex_image *actual = NULL;
    const tex_image *expected = NULL;
    ASSERT_OK(tex_scene_create(&fresh, NULL, &last_error));
    ASSERT_OK(tex_material_preview(material, fresh, &its_own, NULL, &last_error));
    ASSERT_OK(tex_scene_render(fresh, &its_own, &expected, &last_error));
    ASSERT_OK(tex_scene_render(scene, params, &actual, &last_error));
    assert_same_image(actual, expected);
    tex_scene_free(fresh);
}

START_TEST(a_cache_remakes_only_what_changed) {
    save_sources();
    notices heard = {""};
    const tex_context context = listening(&heard);
    tex_material *material = decode(SHARED);
    tex_map_cache *cache = NULL;
    tex_scene *scene = NULL;
    tex_preview_params params;
    ASSERT_OK(tex_map_cache_create(&cache, &last_error));
    ASSERT_OK(tex_scene_create(&scene, NULL, &last_error));
    tex_show_options how = {.same_scene = true};
    for (int round = 1; round <= 8; round++) {
        ASSERT_OK(
            tex_material_set(material, "roughness.range", text_of("0,0.%d", round), &last_error));
        ASSERT_OK(tex_material_show(material, cache, scene, &how, &params, &context, &last_error));
        assert_shows(scene, &params, material);
    }
    ck_assert_int_eq(occurrences(heard.text, "has no alpha"), 1);

    how.draft_side = 8;
    ASSERT_OK(tex_material_show(material, cache, scene, &how, &params, &context, &last_error));
    ck_assert(!how.drafted);
    save_noise("new.png", (tex_shape){32, 32, 1, TEX_SAMPLE_U8}, 9);
    ck_assert_int_eq(tex_rename("new.png", "height.png"), 0);
    ASSERT_OK(tex_material_show(material, cache, scene, &how, &params, &context, &last_error));
    ck_assert(how.drafted);
    how.draft_side = 0;
    ASSERT_OK(tex_material_show(material, cache, scene, &how, &params, &context, &last_error));
    assert_shows(scene, &params, material);
    tex_scene_free(scene);
    tex_map_cache_free(cache);
    tex_material_free(material);
}
END_TEST

static const char EVERY_KIND[] =
    "{'albedo': 'albedo.png', 'normal': {'height-map': '@height'}, 'height': 'height.png',"
    " 'mask': {}, 'smoothness': 'orm.png:g', 'metallic': 0.2, 'occlusion': 'orm.png:r',"
    " 'opacity': 'orm.png:b', 'emission': 'orm.png', 'preview': false,"
    " 'maps': {'own': {'make': 'ramp', 'stops': ['red']}, '_not': {'make': 'mask'}}}";

START_TEST(a_build_writes_each_map_or_what_its_engine_reads) {
    save_sources();
    write_json("m.json", EVERY_KIND);
    ck_assert_str_eq(build_one("m.json", "plain", NULL, NULL),
                     "m_height.png m_normal.png m_mask.png m_occlusion.png m_opacity.png "
                     "m_emission.png m_smoothness.png m_own.png");
    ck_assert_str_eq(
        build_one("m.json", "unreal", &(tex_build_params){.engine = TEX_ENGINE_UNREAL}, NULL),
        "m_normal.png m_emission.png m_own.png m_albedo.png m_packed.png");
    tex_image orm = load_image("orm.png");
    tex_image packed = load_image("unreal/m_packed.png");
    tex_image up = load_image("plain/m_normal.png");
    tex_image down = load_image("unreal/m_normal.png");
    for (uint32_t x = 0; x < 24; x++) {
        ck_assert_int_eq(sample_at(&packed, x, 3, 0), sample_at(&orm, x, 3, 0));
        ck_assert_int_eq(sample_at(&packed, x, 3, 1), 255 - sample_at(&orm, x, 3, 1));
        ck_assert_int_eq(sample_at(&packed, x, 3, 2), 51);
        ck_assert_int_eq(sample_at(&down, x, 3, 1), 255 - sample_at(&up, x, 3, 1));
    }
    tex_image_free(&orm);
    tex_image_free(&packed);
    tex_image_free(&up);
    tex_image_free(&down);
}
END_TEST

START_TEST(a_cutout_puts_opacity_into_the_albedo) {
    save_sources();
    write_json("m.json", "{'albedo': 'albedo.png', 'opacity': 'height.png', 'engine': 'unreal',"
                         " 'preview': {'cutout': 0.5, 'size': 8}}");
    build_one("m.json", "out", NULL, NULL);
    tex_image albedo = load_image("albedo.png");
    tex_image opacity = load_image("height.png");
    tex_image both = load_image("out/m_albedo.png");
    for (uint32_t x = 0; x < 24; x++) {
        ck_assert_int_eq(sample_at(&both, x, 0, 3), sample_at(&opacity, x, 0, 0));
        if (sample_at(&opacity, x, 0, 0) >= 128)
            ck_assert_int_eq(sample_at(&both, x, 0, 1), sample_at(&albedo, x, 0, 1));
    }
    tex_image_free(&albedo);
    tex_image_free(&opacity);
    tex_image_free(&both);
}
END_TEST

/* The editor holds a decoded file, where a build reads it straight into the recipe. */
START_TEST(an_exr_with_alpha_is_the_same_in_the_editor) {
    static const char exr[] =
        "v/1\1\2\0\0\0channels\0chlist\0\x25\0\0\0"
        "A\0\1\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0Y\0\1\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0\0"
        "compression\0compression\0\1\0\0\0\0"
        "dataWindow\0box2i\0\x10\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
        "displayWindow\0box2i\0\x10\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
        "lineOrder\0lineOrder\0\1\0\0\0\0\0";
    /* One line: its offset, its number, its size, and the halves 0.5 and 0.25. */
    uint8_t file[sizeof exr - 1 + 20] = {0};
    uint8_t *line = (uint8_t *)memcpy(file, exr, sizeof exr - 1) + sizeof exr - 1;
    line[0] = sizeof exr - 1 + 8, line[12] = 4, line[17] = 0x38, line[19] = 0x34;
    write_bytes("a.exr", file, sizeof file);
    const char *text = "{'albedo': {'input': 'a.exr', 'bits': 8}, 'preview': {'size': 16}}";
    tex_image built;
    if (tex_image_load(&built, "a.exr", &last_error) == TEX_ERROR_UNSUPPORTED)
        return;
    tex_image_free(&built);
    built = map_of(text, "albedo");
    ck_assert_int_eq(sample_at(&built, 0, 0, 0), 188);
    tex_material *material = decode(text);
    tex_map_cache *cache = NULL;
    tex_scene *scene = NULL;
    tex_preview_params params;
    ASSERT_OK(tex_map_cache_create(&cache, &last_error));
    ASSERT_OK(tex_scene_create(&scene, NULL, &last_error));
    ASSERT_OK(tex_material_show(material, cache, scene, NULL, &params, NULL, &last_error));
    assert_shows(scene, &params, material);
    tex_scene_free(scene);
    tex_map_cache_free(cache);
    tex_material_free(material);
    tex_image_free(&built);
}
END_TEST

TEST_MAIN(ONCE(an_exr_with_alpha_is_the_same_in_the_editor),
          EACH(a_fault_is_named_with_its_place, faults), EACH(a_grey_map_is_one_channel, spellings),
          ONCE(a_file_wins_over_a_map_of_its_name), ONCE(a_chain_gives_what_its_commands_would),
          ONCE(tiled_maps_are_cut_where_the_albedo_is), ONCE(a_hidden_map_is_not_rounded),
          ONCE(the_longest_chain_builds_and_a_longer_is_refused),
          ONCE(size_caps_all_but_ramps_and_enlarges_nothing),
          ONCE(constants_become_the_previews_numbers), ONCE(a_setting_is_changed_or_nothing_is),
          ONCE(each_map_is_made_once), ONCE(a_written_map_is_read_back_for_a_changed_one),
          ONCE(a_cache_remakes_only_what_changed),
          ONCE(a_build_writes_each_map_or_what_its_engine_reads),
          ONCE(a_cutout_puts_opacity_into_the_albedo))

/* Ports and outputs, by way of an operation that only counts what it is given. */
#include "material/maker.h"
#include "material/materials.h"

static struct {
    int passes;
    size_t calls;
} seen;

static const tex_param_table *probe_table(void) {
    static const tex_param gain = {"gain", .type = TEX_PARAM_COUNT, .initial = "1", .max = 9};
    static const tex_param_table table = {&gain, 1, sizeof(uint32_t)};
    return &table;
}

/* A texel is 100 times the output, 10 times the gain, and the triangles of the "high" meshes. */
static tex_status probe(tex_image images[], tex_operation_call calls[], size_t count,
                        tex_error *error) {
    seen.passes++;
    seen.calls = count;
    uint32_t triangles = 0;
    const tex_mesh *mesh = NULL;
    for (size_t i = 0; i == 0 || mesh; i++) {
        TEX_TRY(tex_port_mesh(&mesh, calls, "high", i, error));
        triangles += mesh ? mesh->triangle_count : 0;
    }
    for (size_t i = 0; i < count; i++) {
        TEX_TRY(tex_image_create(&images[i], (tex_shape){16, 16, 1, TEX_SAMPLE_U8}, error));
        const uint32_t gain = *(const uint32_t *)calls[i].params;
        memset(images[i].pixels, (int)(100 * calls[i].output + 10 * (size_t)gain + triangles), 256);
    }
    return TEX_OK;
}

static const tex_operation probe_operation = {
    .name = "probe",
    .table = probe_table,
    .ports = {{"input", .type = TEX_PORT_MESH}, {"high", TEX_PORT_MESH, .help = "", .list = true}},
    .outputs = (const tex_output[]){{"near", TEX_ROLE_DATA}, {"far", TEX_ROLE_DATA}, {0}},
    .make = probe,
};

static void write_mesh(const char *more) {
    write_text("high.mtl", "newmtl a\n");
    write_text("high.obj", text_of("mtllib high.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
                                   "vt 0 0\nf 1/1 2/1 3/1\n%s",
                                   more));
}

/* Four maps: the last has other inputs. */
static tex_material *probing_material(void) {
    static const char *const recipes[][4] = {{"a", "near", "1", "cube"},
                                             {"b", "far", "2", "cube"},
                                             {"c", "far", "3", "cube"},
                                             {"d", "far", "3", "plane"}};
    tex_material *material = NULL;
    ASSERT_OK(tex_material_parse(&material, "{}", 2, "m.json", NULL, &last_error));
    for (size_t i = 0; i < TEX_COUNT_OF(recipes); i++) {
        tex_map *map = NULL;
        ASSERT_OK(tex_material_add_map(material, &map, recipes[i][0], TEX_KIND_NONE, &last_error));
        ASSERT_OK(tex_map_set_operation(map, &probe_operation, &last_error));
        const char *const keys[][2] = {{"high", "high.obj"},
                                       {"map", recipes[i][1]},
                                       {"gain", recipes[i][2]},
                                       {"input", recipes[i][3]},
                                       {"high", "high.obj"}};
        for (size_t k = 0; k < TEX_COUNT_OF(keys); k++)
            ASSERT_OK(tex_operation_set(&map->recipe, keys[k][0], keys[k][1], &last_error));
    }
    material->own_count = material->count;
    ASSERT_OK(tex_material_link(material, 0, &last_error));
    return material;
}

static int texel_of(tex_maker *maker, size_t index, uint32_t side) {
    tex_stream *stream = NULL;
    const tex_image *image = NULL;
    ASSERT_OK(tex_maker_open(maker, maker->material->maps[index], false, &stream, &last_error));
    ASSERT_OK(tex_stream_snapshot(stream, &image, &last_error));
    ck_assert_uint_eq(image->shape.width, side);
    const int texel = sample_at(image, 0, 0, 0);
    tex_stream_close(stream);
    return texel;
}

START_TEST(wanted_recipes_of_the_same_inputs_share_one_pass) {
    write_mesh("");
    seen.passes = 0;
    tex_material *material = probing_material();
    tex_inputs inputs = {0};
    tex_cache cache = {0};
    tex_maker maker = {material, &inputs, .cache = &cache};
    ASSERT_OK(tex_maker_begin(&maker, &last_error));
    tex_maker_claim(&maker, material->maps[1]);
    tex_maker_claim(&maker, material->maps[3]);
    ck_assert_int_eq(texel_of(&maker, 0, 16), 12);
    ck_assert_uint_eq(seen.calls, 2);
    ck_assert_int_eq(texel_of(&maker, 1, 16), 122);
    ck_assert_int_eq(seen.passes, 1);
    ck_assert_int_eq(texel_of(&maker, 3, 16), 132);
    ck_assert_int_eq(seen.passes, 2);
    tex_maker_end(&maker);
    tex_cache_empty(&cache);
    tex_inputs_free(&inputs);
    tex_material_free(material);
}
END_TEST

static int texel_in_round(const tex_material *material, tex_cache *cache, uint32_t draft_side) {
    tex_inputs inputs = {0};
    tex_maker maker = {material, &inputs, cache, .draft_side = draft_side};
    ASSERT_OK(tex_maker_begin(&maker, &last_error));
    const int texel = texel_of(&maker, 0, draft_side ? draft_side : 16);
    tex_maker_end(&maker);
    tex_inputs_free(&inputs);
    return texel;
}

START_TEST(a_mesh_is_traced_again_only_when_one_of_its_files_changes) {
    write_mesh("");
    seen.passes = 0;
    tex_material *material = probing_material();
    tex_cache cache = {.lasts = true};
    ck_assert_int_eq(texel_in_round(material, &cache, 4), 12);
    ck_assert_int_eq(texel_in_round(material, &cache, 0), 12);
    ck_assert_int_eq(seen.passes, 1);
    write_text("high.mtl", "newmtl a\nKd 1 0 0\n");
    ck_assert_int_eq(texel_in_round(material, &cache, 0), 12);
    ck_assert_int_eq(seen.passes, 2);
    write_mesh("f 1/1 2/1 4/1\n");
    ck_assert_int_eq(texel_in_round(material, &cache, 0), 14);
    tex_cache_empty(&cache);
    tex_material_free(material);
}
END_TEST

static tex_status list_file(void *list, const char *path, tex_error *error) {
    (void)error;
    *(const char **)list = text_of("%s %s", *(const char **)list, path);
    return TEX_OK;
}

START_TEST(a_meshs_companions_are_inputs_and_a_shape_is_none) {
    write_mesh("");
    tex_material *material = probing_material();
    const char *files = "";
    ASSERT_OK(tex_material_visit(material, list_file, (void *)&files, &last_error));
    ASSERT_CONTAINS(files, "m.json high.obj high.mtl");
    ck_assert_ptr_null(strstr(files, "cube"));
    tex_material_free(material);
}
END_TEST

static const struct {
    tex_port_type type;
    const char *text;
    uint32_t channels;
    int first;
} arguments[] = {
    {TEX_PORT_COLOR, "#804020", 3, 128},   {TEX_PORT_COLOR, "rgb(0 0 0 / 0.5)", 4, 0},
    {TEX_PORT_COLOR, "0.2", 1, 51},        {TEX_PORT_COLOR, "a.png", 3, 10},
    {TEX_PORT_GREY, "0.2:invert", 1, 204}, {TEX_PORT_GREY, "a.png:b:invert", 1, 225},
};

static tex_status leave_alone(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    (void)stream, (void)call, (void)error;
    return TEX_OK;
}

START_TEST(a_port_opens_a_file_a_colour_or_a_number) {
    tex_image file = image_of((tex_shape){1, 1, 3, TEX_SAMPLE_U8}, (const uint8_t[]){10, 20, 30});
    ASSERT_OK(tex_image_save(&file, "a.png", NULL, &last_error));
    const tex_operation operation = {"any", .table = probe_table,
                                     .ports = {{"input", .type = arguments[_i].type}},
                                     .apply = leave_alone};
    tex_operation_call call;
    tex_stream *stream = NULL;
    const tex_image *image = NULL;
    ASSERT_OK(tex_operation_begin(&call, &operation, NULL, &last_error));
    ASSERT_FAILS(tex_operation_apply(&stream, &call, &last_error), "lacks its \"input\"");
    ASSERT_OK(tex_operation_set(&call, "input", arguments[_i].text, &last_error));
    ASSERT_OK(tex_operation_apply(&stream, &call, &last_error));
    ck_assert((stream->constant == NULL) == (arguments[_i].text[0] == 'a'));
    ASSERT_OK(tex_stream_snapshot(stream, &image, &last_error));
    ck_assert_uint_eq(image->shape.channels, arguments[_i].channels);
    ck_assert_int_eq(sample_at(image, 0, 0, 0), arguments[_i].first);
    tex_stream_close(stream);
    tex_operation_end(&call);
    tex_image_free(&file);
}
END_TEST

TEST_MAIN(ONCE(wanted_recipes_of_the_same_inputs_share_one_pass),
          ONCE(a_mesh_is_traced_again_only_when_one_of_its_files_changes),
          ONCE(a_meshs_companions_are_inputs_and_a_shape_is_none),
          EACH(a_port_opens_a_file_a_colour_or_a_number, arguments))

/* A part takes each key from itself, then from the top level, then from the mesh's material. */
#include "material/graph.h"
#include "material/materials.h"

/* Two squares side by side: Left with a texture and a colour over it, and Right plain green. */
static void set_up(void) {
    write_text("two.obj",
               "mtllib two.mtl\nv -2 -1 0\nv 0 -1 0\nv 0 1 0\nv -2 1 0\nv 2 -1 0\nv 2 1 0\n"
               "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl Left\nf 1/1 2/2 3/3 4/4\nusemtl Right\nf "
               "2/1 5/2 6/3 3/4\n");
    write_text("two.mtl", "newmtl Left\nKd 1 1 1\nmap_Kd orange.png\nnewmtl Right\nKd 0 1 0\n");
    static const uint8_t colors[][3] = {{200, 100, 0}, {0, 0, 250}};
    static const char *const paths[] = {"orange.png", "metal/own.png"};
    for (size_t i = 0; i < TEX_COUNT_OF(paths); i++) {
        tex_image image = image_of((tex_shape){1, 1, 3, TEX_SAMPLE_U8}, colors[i]);
        ASSERT_OK(tex_image_save(&image, paths[i], NULL, &last_error));
        tex_image_free(&image);
    }
    write_json("metal/steel.json", "{'name': 'Steel', 'mesh': 'cube', 'albedo': 'own.png'}");
}

static tex_material *load(const char *keys) {
    write_json("m.json", text_of("{'mesh': 'two.obj'%s}", keys));
    tex_material *material = NULL;
    ASSERT_OK(tex_material_load(&material, "m.json", &last_error));
    return material;
}

static const struct {
    const char *keys;
    int left[3], right[3];
} looks[] = {
    {"", {200, 100, 0}, {0, 255, 0}},
    {", 'size': 8", {200, 100, 0}, {0, 255, 0}},
    {", 'albedo': '#35577d'", {0x35, 0x57, 0x7d}, {0x35, 0x57, 0x7d}},
    {", 'albedo': 'orange.png'", {200, 100, 0}, {200, 100, 0}},
    {", 'albedo': 'red', 'parts': {'right': {'albedo': 'orange.png'}}", {255, 0, 0}, {200, 100, 0}},
    {", 'parts': {'Left': {'albedo': 'none'}}", {255, 255, 255}, {0, 255, 0}},
    {", 'parts': {'Right': 'metal/steel.json'}", {200, 100, 0}, {0, 0, 250}},
    {", 'preview': {'bare': true}, 'parts': {'Left': {'albedo': 'blue'}}",
     {0, 0, 255},
     {255, 255, 255}},
    {", 'preview': {'base-color': 'red'}, 'parts': {'Right': {'preview': {'gloss': 3}}}",
     {200, 0, 0},
     {255, 0, 0}},
    {", 'parts': {'Left': {'albedo': {'input': '@_x'}, 'maps': {'_x': {'make': 'channels', 'r': 0, "
     "'g': 0, 'b': 1}}}}",
     {0, 0, 255},
     {0, 255, 0}},
};

START_TEST(each_part_shows_what_it_inherits) {
    set_up();
    tex_material *material = load(looks[_i].keys);
    tex_scene *scene = NULL;
    tex_preview_params params;
    const tex_image *frame = NULL;
    ASSERT_OK(tex_scene_create(&scene, NULL, &last_error));
    ASSERT_OK(tex_material_preview(material, scene, &params, NULL, &last_error));
    tex_material_free(material);
    params.view.shows = TEX_VIEW_ALBEDO;
    params.output.size = 32;
    ASSERT_OK(tex_scene_render(scene, &params, &frame, &last_error));
    for (uint32_t c = 0; c < 3; c++) {
        ck_assert_int_le(abs(sample_at(frame, 10, 16, c) - looks[_i].left[c]), 1);
        ck_assert_int_le(abs(sample_at(frame, 22, 16, c) - looks[_i].right[c]), 1);
    }
    tex_scene_free(scene);
}
END_TEST

static tex_image make(const tex_material *material, const char *key) {
    tex_stream *stream = NULL;
    tex_image image;
    ASSERT_OK(tex_stream_material(&stream, material, key, NULL, &last_error));
    ASSERT_OK(tex_stream_collect(stream, &image, &last_error));
    tex_stream_close(stream);
    return image;
}

START_TEST(a_recipe_reads_the_meshs_own_texture) {
    set_up();
    tex_material *material = load(", 'mask': {'input': '@albedo'}, 'roughness': {}, 'size': '4x2',"
                                  " 'parts': {'Right': {'smoothness': 0.25, 'mask': 'none'}}");
    ASSERT_OK(tex_material_set(material, "roughness.gamma", "1", &last_error));
    tex_image mask = make(material->parts[0], "roughness");
    /* Rec. 709 luma of (200, 100, 0). */
    ck_assert_int_eq(sample_at(&mask, 3, 1, 0), 114);
    ck_assert(mask.shape.width == 4 && mask.shape.height == 2);
    tex_image_free(&mask);
    ck_assert(!tex_material_find(material->parts[1], "roughness") &&
              !tex_material_find(material->parts[1], "mask"));
    tex_material_free(material);
}
END_TEST

static const char *const faults[][2] = {
    {"'mesh': 'two.obj', 'parts': {'Face': {}}",
     "parts.Face: two.obj has no material of this name; use one of \"Left\", \"Right\""},
    {"'mesh': 'two.obj', 'parts': {'Left': {'albdo': 'x'}}", "parts.Left: unknown key \"albdo\""},
    {"'mesh': 'two.obj', 'parts': {'Left': 'gone.json'}", "gone.json: cannot open"},
    {"'mesh': 'two.obj', 'parts': {'Left': 'm.json'}", "a part cannot have its own \"parts\""},
    {"'mesh': 'two.obj', 'parts': {'Left': {'engine': 'godot'}}", "keep that at the top level"},
    {"'mesh': 'two.obj', 'parts': {'Left': 3}", "is neither"},
    {"'mesh': 'two.obj', 'parts': []", "parts: is not an object"},
    {"'mesh': 'cube', 'parts': {'Left': {}}", "it has none at all"},
    {"'mesh': 'two.obj', 'albdo': 'x'", "m.json: unknown key \"albdo\""},
    {"'mesh': 'gone.glb'", "mesh: gone.glb"},
    {"'size': '50%'", "is not a size"},
};

START_TEST(a_fault_gets_its_place_and_cause) {
    set_up();
    write_json("m.json", text_of("{%s}", faults[_i][0]));
    tex_material *material = NULL;
    ASSERT_FAILS(tex_material_load(&material, "m.json", &last_error), faults[_i][1]);
}
END_TEST

TEST_MAIN(EACH(each_part_shows_what_it_inherits, looks), ONCE(a_recipe_reads_the_meshs_own_texture),
          EACH(a_fault_gets_its_place_and_cause, faults))

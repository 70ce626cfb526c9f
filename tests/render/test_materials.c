/* Ramp maps, cutouts, and which material each part of a mesh gets. */
#include "render/scenes.h"

/* Three rows, of 10, 20 and 30 from the top. */
static void give_atlas(void) {
    give(TEX_KIND_RAMP, image_of((tex_shape){1, 3, 1, TEX_SAMPLE_U8}, (uint8_t[]){10, 20, 30}));
}

/* 85 and 170 are exactly a third and two thirds. */
static const struct {
    uint8_t grey;
    int band;
} rows[] = {{0, 10}, {84, 10}, {85, 20}, {169, 20}, {170, 30}, {255, 30}};

START_TEST(a_ramp_map_chooses_the_row) {
    start(NULL);
    give_atlas();
    give(TEX_KIND_RAMP_MAP, image_of((tex_shape){1, 1, 1, TEX_SAMPLE_U8}, &rows[_i].grey));
    set("size=1 samples=1 view=ramp");
    ck_assert_int_eq(sample_at(render(), 0, 0, 0), rows[_i].band);
    set(text_of("ramp-map=%.7f", rows[_i].grey / 255.0));
    ck_assert_int_eq(sample_at(render(), 0, 0, 0), rows[_i].band);
}
END_TEST

/* Filtering, or a mip level, would give the middle row. */
START_TEST(a_ramp_map_is_never_blended) {
    start(NULL);
    give_atlas();
    give(TEX_KIND_RAMP_MAP, image_of((tex_shape){2, 1, 1, TEX_SAMPLE_U8}, (uint8_t[]){0, 255}));
    set("mesh=plane size=50 zoom=2 samples=1 view=ramp");
    set(_i ? "tile=333,1" : "tile=1,1");
    const tex_image *frame = render();
    int sum = 0;
    for (uint32_t x = 0; x < 50; x++) {
        ck_assert_int_eq(abs(sample_at(frame, x, 25, 0) - 20), 10);
        sum += sample_at(frame, x, 25, 0);
    }
    ck_assert_int_eq(sum, 50 * 20);
}
END_TEST

/* Squares named "left" and "right", and a bare one behind both. */
static void start_on_squares(const char *materials) {
    write_text("m.mtl", materials);
    write_text("m.obj", "mtllib m.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                        "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nf 1/1 2/2 3/3 4/4\n"
                        "v -1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0\nv 1 0 0\nv 1 1 0\n"
                        "usemtl left\nf 5/1 6/2 7/3 8/4\nusemtl right\nf 6/1 9/2 10/3 7/4\n");
    start(NULL);
    set("mesh=m.obj size=4 samples=1 view=albedo filter=nearest");
}

/* Red at the left square, the right one, and the one behind. */
static const char *reds(void) {
    const tex_image *frame = render();
    return text_of("%d %d %d", sample_at(frame, 1, 1, 0), sample_at(frame, 2, 1, 0),
                   sample_at(frame, 1, 2, 0));
}

START_TEST(a_texture_flag_replaces_that_of_every_part) {
    write_row("a.png", 1, (uint8_t[]){40, 0, 0, 255});
    write_row("b.png", 1, (uint8_t[]){90, 0, 0, 255});
    start_on_squares("newmtl left\nmap_Kd a.png\nnewmtl right\nKd 0.21586 0 0\n");
    ck_assert_str_eq(reds(), "40 128 255");
    set("albedo=b.png");
    ck_assert_str_eq(reds(), "90 90 90");
    params.maps[TEX_KIND_ALBEDO][0] = '\0';
    set("bare=true");
    ck_assert_str_eq(reds(), "255 255 255");
}
END_TEST

START_TEST(a_part_with_a_ramp_keeps_its_textures) {
    write_row("a.png", 1, (uint8_t[]){40, 0, 0, 255});
    start_on_squares("newmtl left\nmap_Kd a.png\nnewmtl right\nKd 0 0 0\n");
    give_atlas();
    set("ramp-row=2");
    tex_scene *own = NULL;
    tex_preview_params settings = tex_preview_defaults();
    ASSERT_OK(tex_params_set(tex_preview_table(), &settings, "ramp", "a.png", &last_error));
    ASSERT_OK(tex_scene_create(&own, NULL, &last_error));
    ASSERT_OK(tex_scene_set_part(scene, "left", own, &settings, &last_error));
    ck_assert_str_eq(reds(), "40 0 255");
    /* The top level's row is a row of its own ramp alone. */
    set("view=ramp");
    ck_assert_str_eq(reds(), "40 30 30");
    tex_scene_free(own);
}
END_TEST

START_TEST(a_part_takes_each_key_from_itself_then_the_top_then_the_mesh) {
    start_on_squares("newmtl left\nKd 0 0 0\nnewmtl right\nKd 0.21586 0 0\n");
    tex_scene *own = NULL;
    tex_preview_params settings = tex_preview_defaults();
    ASSERT_OK(tex_scene_create(&own, NULL, &last_error));
    ASSERT_OK(tex_scene_set_part(scene, "left", own, &settings, &last_error));
    ck_assert_str_eq(reds(), "0 128 255");
    set("base-color=#464646");
    ck_assert_str_eq(reds(), "70 70 70");
    ASSERT_OK(tex_params_set(tex_preview_table(), &settings, "base-color", "#323232", &last_error));
    ck_assert_str_eq(reds(), "50 70 70");
    params.shading = tex_preview_defaults().shading;
    tex_probe probe;
    ASSERT_OK(tex_scene_probe(scene, &params, 2, 1, &probe, &last_error));
    ck_assert_str_eq(probe.material, "right");
    ASSERT_OK(tex_scene_set_part(scene, "left", NULL, NULL, &last_error));
    ck_assert_str_eq(reds(), "0 128 255");
    ASSERT_OK(tex_scene_set_part(scene, "hair", own, NULL, &last_error));
    const tex_image *frame = NULL;
    ASSERT_FAILS(tex_scene_render(scene, &params, &frame, &last_error), "\"left\", \"right\"");
    tex_scene_free(own);
}
END_TEST

/* Alpha is 0.4 on the left and 1 on the right. */
static const struct {
    const char *settings, *reds;
} cutouts[] = {
    {"", "40 0 255"},
    {"cutout=0.39", "40 0 255"},
    {"cutout=0.41", "255 0 255"},
    {"cutout=1", "255 0 255"},
    {"cutout=0.21 opacity=0.5", "255 0 255"},
    {"cutout=0.19 opacity=0.5", "40 0 255"},
    {"cutout=0.5 opacity=a.png:a:invert", "255 0 255"},
    {"cutout=0.5 opacity=a.png:a background=070707", "7 7 7"},
};

START_TEST(a_cutout_shows_what_lies_behind) {
    write_row("a.png", 1, (uint8_t[]){40, 0, 0, 102});
    start_on_squares("newmtl left\nmap_Kd a.png\nnewmtl right\nKd 0 0 0\n");
    set(cutouts[_i].settings);
    ck_assert_str_eq(reds(), cutouts[_i].reds);
}
END_TEST

/* The front has u = 0.5 and the back u = 0. */
START_TEST(a_cut_sphere_shows_its_inside) {
    write_row("a.png", 3, (uint8_t[]){70, 0, 0, 255, 200, 0, 0, 0, 70, 0, 0, 255});
    start(NULL);
    set("mesh=sphere albedo=a.png tile=1,1 size=1 samples=1 view=albedo filter=nearest");
    ck_assert_int_eq(sample_at(render(), 0, 0, 0), 200);
    set("cutout=0.5");
    ck_assert_int_eq(sample_at(render(), 0, 0, 0), 70);
}
END_TEST

/* A square in glTF, with UVs from 0 to 1, under a row of 10, 20, 30 and 40. */
static void start_on_gltf(const char *material, int wrap) {
    write_row("a.png", 4, (uint8_t[]){10, 0, 0, 255, 20, 0, 0, 255, 30, 0, 0, 99, 40, 0, 0, 255});
    const float corners[] = {-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0};
    write_bytes("m.bin", corners, sizeof corners);
    char *text = (char *)text_of(
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"
        "'meshes': [{'primitives': [{'mode': 5, 'material': 0,"
        "  'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}}]}],"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
        "  {'bufferView': 0, 'byteOffset': 48, 'componentType': 5126, 'count': 4, 'type': 'VEC2'}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 80}], 'images': [{'uri': 'a.png'}],"
        "'buffers': [{'uri': 'm.bin', 'byteLength': 80}], 'samplers': [{'wrapS': %d}],"
        "'textures': [{'source': 0, 'sampler': 0}], 'materials': [{%s}]}",
        wrap, material);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    write_text("m.gltf", text);
    start(NULL);
    /* At this zoom the square fills the picture. */
    set("mesh=m.gltf size=4 samples=1 zoom=1.61 view=albedo filter=nearest");
}

enum { REPEAT = 10497, CLAMP = 33071, MIRROR = 33648 };

#define ALBEDO(more) "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0" more "}}"
#define SHIFTED ALBEDO(", 'extensions': {'KHR_texture_transform': {'offset': [0.5, 0]}}")

static const struct {
    const char *material;
    int wrap;
    const char *settings, *reds;
} gltf_materials[] = {
    {ALBEDO(""), REPEAT, "", "10 20 30 40"},
    {SHIFTED, REPEAT, "", "30 40 10 20"},
    {SHIFTED, CLAMP, "", "30 40 40 40"},
    {SHIFTED, MIRROR, "", "30 40 40 30"},
    {ALBEDO("") ", 'alphaMode': 'MASK'", REPEAT, "", "10 20 0 40"},
    {ALBEDO("") ", 'alphaMode': 'MASK', 'alphaCutoff': 0.3", REPEAT, "", "10 20 30 40"},
    {ALBEDO("") ", 'alphaMode': 'BLEND'", REPEAT, "alpha=cutout", "10 20 0 40"},
    /* 30 at an alpha of 99, over 130. */
    {ALBEDO("") ", 'alphaMode': 'BLEND'", REPEAT, "background=820000", "10 20 91 40"},
    {ALBEDO(""), REPEAT, "turn=180,0", "0 0 0 0"},
    {ALBEDO("") ", 'doubleSided': true", REPEAT, "turn=180,0", "40 30 20 10"},
    {"'pbrMetallicRoughness': {'baseColorFactor': [0.21586, 0, 0, 1]}", REPEAT, "",
     "128 128 128 128"},
    {"'pbrMetallicRoughness': {'roughnessFactor': 0.2}", REPEAT, "view=roughness", "51 51 51 51"},
    {"", REPEAT, "view=metallic", "255 255 255 255"},
    {"", REPEAT, "view=metallic metallic=a.png:r", "10 20 30 40"},
    /* 255 - 0.2 * (255 - texel) */
    {"'occlusionTexture': {'index': 0, 'strength': 0.2}", REPEAT, "view=occlusion",
     "206 208 210 212"},
    {"'emissiveTexture': {'index': 0}, 'emissiveFactor': [1, 0, 0]", REPEAT,
     "view=shaded light-color=black environment=none tonemap=none", "10 20 30 40"},
};

START_TEST(a_gltf_material_is_drawn_as_it_says) {
    start_on_gltf(gltf_materials[_i].material, gltf_materials[_i].wrap);
    set(gltf_materials[_i].settings);
    const tex_image *frame = render();
    ck_assert_str_eq(text_of("%d %d %d %d", sample_at(frame, 0, 1, 0), sample_at(frame, 1, 1, 0),
                             sample_at(frame, 2, 1, 0), sample_at(frame, 3, 1, 0)),
                     gltf_materials[_i].reds);
}
END_TEST

static const struct {
    const char *settings;
    tex_model model;
} defaults[] = {{"", TEX_MODEL_PBR},
                {"ramp=ink", TEX_MODEL_TOON},
                {"mesh=cube", TEX_MODEL_LIT},
                {"mesh=cube roughness=0.3", TEX_MODEL_PBR},
                {"mesh=sphere metallic=a.png:g", TEX_MODEL_PBR},
                {"mesh=cube metallic=1 ramp=ink", TEX_MODEL_TOON}};

START_TEST(the_model_follows_the_maps) {
    start_on_gltf("", REPEAT);
    set(defaults[_i].settings);
    tex_surface info;
    ASSERT_OK(tex_scene_describe(scene, &params, NULL, &info, &last_error));
    ck_assert_int_eq(info.shading.model, defaults[_i].model);
}
END_TEST

TEST_MAIN(ONCE(a_part_with_a_ramp_keeps_its_textures), EACH(a_ramp_map_chooses_the_row, rows),
          TIMES(a_ramp_map_is_never_blended, 2), ONCE(a_texture_flag_replaces_that_of_every_part),
          ONCE(a_part_takes_each_key_from_itself_then_the_top_then_the_mesh),
          EACH(a_cutout_shows_what_lies_behind, cutouts), ONCE(a_cut_sphere_shows_its_inside),
          EACH(a_gltf_material_is_drawn_as_it_says, gltf_materials),
          EACH(the_model_follows_the_maps, defaults))

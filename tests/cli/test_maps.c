/* The commands mask, normal, pack, blend, channels and tile. */
#include "cli/images.h"
#include "maps/reference.h"

/* Dark tiles in light mortar, and their heights. */
static void save_wall(void) {
    enum { SIDE = 256, TILE = 64, GAP = 6 };
    static uint8_t pixels[SIDE * SIDE];
    const tex_image image = {{SIDE, SIDE, 1, TEX_SAMPLE_U8}, .pixels = pixels};
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = i % TILE < GAP || i / SIDE % TILE < GAP ? 200 : 60;
    save(&image, "wall.png");
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = 255 - pixels[i];
    save(&image, "wall_height.png");
}

static void save_inputs(void) {
    save(&IMAGE8(2, 1, 3, 255, 0, 0, 0, 255, 0), "color.png");
    save(&IMAGE8(4, 1, 1, 255, 0, 0, 0), "grey.png");
    save(&IMAGE8(1, 1, 3, 200, 50, 190), "tilt.png");
    save(&IMAGE8(2, 1, 3, 128, 128, 255, 128, 128, 255), "flat.png");
    save(&IMAGE8(1, 1, 4, 255, 50, 255, 200), "ag.png");
    write_text("soft.json",
               "{\"invert\": true, \"range\": [0, 0.5], \"key\": [\"red=1\", \"lime=0\"]}");
    write_text("dx.json",
               "{\"depth\": 1, \"kernel\": \"Central\", \"green\": \"down\", \"layout\": \"ag\"}");
}

/* Each writes out.png. An empty `said` means silence. */
static const struct {
    const char *command;
    size_t size;
    uint8_t expected[12];
    const char *said;
} successes[] = {
    {"mask color.png -o out.png", 2, {54, 182}, ""},
    {"mask - -o - <color.png | texkit mask - --invert -o out.png", 2, {201, 73}, ""},
    {"mask color.png --preset soft.json -o out.png", 2, {0, 128}, ""},
    {"mask color.png --range 0,1 --key lime=0.8 --preset soft.json -o out.png", 2, {0, 51}, ""},
    {"mask color.png grey.png -o all && mv all/grey_mask.png out.png", 4, {255, 0, 0, 0}, ""},
    {"mask color.png --source a -o out.png", 2, {255, 255}, "color.png: has no alpha"},
    {"mask color.png --source joints -o out.png", 2, {54, 182}, "no joints"},
    {"mask color.png --normal tilt.png -o out.png", 2, {54, 182}, "no joints"},
    {"mask color.png --source luma --normal tilt.png -o out.png",
     2,
     {54, 182},
     "without --source joints"},
    {"normal grey.png --preset dx.json --layout rg -o all/ && mv all/grey_normal.png out.png",
     12,
     {128, 127, 0, 185, 127, 0, 128, 127, 0, 70, 127, 0},
     ""},
    {"pack tilt.png flat.png --layout ag -o all && mv all/tilt_packed.png out.png",
     4,
     {255, 50, 255, 200},
     ""},
    {"pack - --from ag -o - <ag.png >out.png", 3, {200, 50, 198}, ""},
    {"pack ag.png --layout rg -o out.png", 4, {255, 50, 0, 200}, "--from ag"},
    {"pack flat.png --from-green auto -o out.png",
     6,
     {128, 128, 255, 128, 128, 255},
     "taken as up"},
    {"blend tilt.png - -o out.png <flat.png",
     6,
     {200, 50, 198, 200, 50, 198},
     "tilt.png: resampled from 1x1 to 2x1"},
    {"blend flat.png tilt.png -o out.png", 6, {200, 50, 198, 200, 50, 198}, "tilt.png: resampled"},
    {"blend flat.png tilt.png --tile 2,1 -o out.png", 6, {200, 50, 198, 200, 50, 198}, ""},
    {"blend flat.png tilt.png --tile 1,4 -o out.png",
     6,
     {200, 50, 198, 200, 50, 198},
     "from 1x1 to 2x1"},
    {"channels -r=-:g -g=-:r -b tilt.png:b -o out.png <color.png",
     6,
     {0, 255, 190, 255, 0, 190},
     "tilt.png: resampled"},
    {"channels --packing orm --roughness tilt.png:g -o all/ && mv all/tilt_packed.png out.png",
     3,
     {255, 50, 0},
     "no --metallic"},
};

START_TEST(a_command_writes_its_image) {
    save_inputs();
    const shell_result result = shell("texkit %s", successes[_i].command);
    ASSERT_EXITS(result, 0);
    ASSERT_CONTAINS(result.err, successes[_i].said);
    ck_assert_msg(successes[_i].said[0] || !result.err[0], "%s", result.err);
    tex_image output = load("out.png");
    expect_bytes(&output, successes[_i].expected, successes[_i].size);
}
END_TEST

static const char *const failures[][2] = {
    {"mask color.png --levels 0.8,0.2", "--levels: LOW"},
    {"mask color.png --source joints --normal grey.png", "grey.png: is grey"},
    {"mask color.png --source joints --height-map gone.png", "gone.png"},
    {"normal grey.png --green auto", "up, down"},
    {"pack grey.png", "texkit normal"},
    {"pack tilt.png --from ag", "tilt.png: has no alpha"},
    {"blend tilt.png grey.png", "grey.png: is grey"},
    {"blend - - <tilt.png", "standard input holds one image"},
    {"blend tilt.png tilt.png --tile 0,1", "--tile"},
    {"channels -r 255", "-r: 255 is outside"},
};

START_TEST(a_mistake_is_explained_and_writes_nothing) {
    save_inputs();
    const shell_result result = shell("texkit %s -o out.png", failures[_i][0]);
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, failures[_i][1]);
    ck_assert(!file_exists("out.png"));
}
END_TEST

static const char *const evidence[][2] = {
    {"", "lightness"},
    {"--joint-width 6", "lightness"},
    {"--height-map wall_height.png", "the height map"},
    {"--normal packed.png --layout ag --green down", "the normal map"},
};

START_TEST(joints_are_reported_with_their_cue) {
    save_wall();
    ASSERT_EXITS(
        shell("texkit normal wall_height.png --blur 1 --layout ag --green down -o packed.png"), 0);
    const shell_result result =
        shell("texkit mask wall.png --source joints %s --json -o out.png", evidence[_i][0]);
    ASSERT_EXITS(result, 0);
    ASSERT_CONTAINS(result.err, text_of("found joints by %s", evidence[_i][1]));
    ASSERT_CONTAINS(result.out, text_of("\"%s\"", evidence[_i][1]));
    ASSERT_CONTAINS(result.out, "\"confidence\"");
    tex_image mask = load("out.png");
    ck_assert_int_gt(sample_at(&mask, 35, 35, 0), 200);
    ck_assert_int_lt(sample_at(&mask, 67, 35, 0), 55);
    tex_image_free(&mask);
}
END_TEST

START_TEST(an_automatic_green_is_found_and_mended) {
    save_wall();
    const shell_result result =
        shell("texkit normal wall_height.png --blur 4 --depth 20 --green down -o dx.png && "
              "texkit pack dx.png --from-green down -o told.png && "
              "texkit pack dx.png --from-green auto -o found.png && cmp told.png found.png");
    ASSERT_EXITS(result, 0);
    ASSERT_CONTAINS(result.err, "dx.png: green points down");
}
END_TEST

START_TEST(a_green_that_only_the_joints_show_is_reported) {
    enum { SIDE = 256 };
    static uint8_t planks[SIDE * SIDE];
    for (size_t i = 0; i < sizeof planks; i++)
        planks[i] = i / SIDE % 32 < 4 ? 30 : 160;
    save(&(tex_image){{SIDE, SIDE, 1, TEX_SAMPLE_U8}, .pixels = planks}, "planks.png");
    const shell_result result =
        shell("texkit normal planks.png --green down -o dx.png && "
              "texkit mask planks.png --source joints --normal dx.png -o out.png");
    ASSERT_EXITS(result, 0);
    ASSERT_CONTAINS(result.err, "taken as down");
}
END_TEST

/* Two colours in alternate columns. */
static const struct {
    uint8_t colors[2][3];
    bool normals;
} given_heights[] = {
    {{{204, 128, 230}, {51, 128, 230}}, true},   /* (0.6, 0, 0.8) and its mirror image */
    {{{128, 128, 255}, {128, 128, 255}}, true},  /* flat */
    {{{128, 204, 230}, {128, 204, 230}}, false}, /* a sky blue of unit length */
    {{{120, 130, 200}, {135, 125, 220}}, false}, /* too short */
    {{{250, 128, 255}, {5, 128, 255}}, false},   /* too long */
    {{{128, 128, 0}, {128, 128, 0}}, false},     /* olive, which points inward */
    {{{201, 201, 201}, {54, 54, 54}}, false},    /* greys of unit length */
};

START_TEST(a_normal_map_given_as_heights_is_warned_of) {
    tex_image image = random_image((tex_shape){512, 700, 3, TEX_SAMPLE_U8}, 0);
    for (size_t i = 0; i < tex_pixel_count(image.shape); i++)
        memcpy((uint8_t *)image.pixels + 3 * i, given_heights[_i].colors[i % 2], 3);
    save(&image, "in.png");
    tex_image_free(&image);
    save_wall();
    static const char *const commands[][2] = {
        {"normal in.png", "texkit pack"},
        {"normal in.png --blur 1", "texkit pack"},
        {"mask wall.png --source joints --height-map in.png", "taken as --normal"},
    };
    for (size_t i = 0; i < TEX_COUNT_OF(commands); i++) {
        const shell_result result = shell("texkit %s -o out.png", commands[i][0]);
        ASSERT_EXITS(result, 0);
        const bool warned = strstr(result.err, "in.png: looks like a normal map");
        ck_assert_msg(warned == given_heights[_i].normals, "%s: %s", commands[i][0], result.err);
        ASSERT_CONTAINS(result.err, warned ? commands[i][1] : "");
    }
}
END_TEST

START_TEST(alpha_that_is_dropped_is_warned_of_once_wherever_it_lies) {
    tex_image image = random_image((tex_shape){512, 1024, 4, (tex_sample)_i}, 0);
    const size_t row_bytes = tex_row_bytes(image.shape);
    for (size_t i = 0; i < tex_pixel_count(image.shape); i++)
        tex_store_samples((uint8_t *)image.pixels + i * tex_pixel_bytes(image.shape),
                          (const float[]){0.5F, 0.5F, 1, 1}, 4, image.shape.sample);
    save(&image, "opaque.png");
    ((uint8_t *)tex_image_row(&image, 300))[row_bytes - 1] = 0x80;
    ((uint8_t *)tex_image_row(&image, 1023))[row_bytes - 1] = 0x80;
    save(&image, "holes.png");
    tex_image_free(&image);

    const shell_result result = shell("texkit pack opaque.png holes.png --layout ag -o all/");
    ASSERT_EXITS(result, 0);
    ck_assert_str_eq(
        result.err,
        "warning: holes.png: its alpha is dropped; `texkit channels` can save it apart\n");
}
END_TEST

START_TEST(a_set_is_not_tiled_without_its_first_image) {
    save_wall();
    write_text("broken.png", "no picture");
    ASSERT_EXITS(shell("texkit tile broken.png wall_height.png -o out/"), 2);
    ASSERT_EXITS(shell("test -e out/wall_height_tiled.png"), 1);
    ASSERT_EXITS(shell("texkit tile wall.png broken.png wall_height.png -o out/"), 2);
    ASSERT_EXITS(shell("test -e out/wall_height_tiled.png"), 0);
}
END_TEST

TEST_MAIN(EACH(a_command_writes_its_image, successes),
          EACH(a_mistake_is_explained_and_writes_nothing, failures),
          EACH(joints_are_reported_with_their_cue, evidence),
          TIMES(alpha_that_is_dropped_is_warned_of_once_wherever_it_lies, 2),
          ONCE(a_green_that_only_the_joints_show_is_reported),
          EACH(a_normal_map_given_as_heights_is_warned_of, given_heights),
          ONCE(a_set_is_not_tiled_without_its_first_image),
          ONCE(an_automatic_green_is_found_and_mended))

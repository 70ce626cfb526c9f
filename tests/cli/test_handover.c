/* What one command writes, read by another: the meaning survives, or its loss is mentioned. */
#include "support/support.h"

static void set_up(void) {
    ASSERT_EXITS(shell("set -e; texkit convert $SOURCE/presets/materials/stone_height.png "
                       "--resize 128x128 -o height.png; texkit normal height.png -o normal.png\n"
                       "texkit normal height.png --layout ag -o ag.png\n"
                       "texkit ramp warm-cool --encoding linear -o linear.png"),
                 0);
}

static const char *const containers[] = {"dds", "ktx2"};

START_TEST(a_linear_ramp_stays_linear_in_a_gpu_file) {
    set_up();
    write_text("m.json", text_of("{\"ramp\": \"r.%s\", \"engine\": \"unity\"}", containers[_i]));
    ASSERT_EXITS(
        shell("set -e; file=r.%s; texkit ramp linear.png -o $file\n"
              "texkit preview --ramp linear.png -o a.png; texkit preview --ramp $file -o b.png\n"
              "cmp a.png b.png; texkit build m.json -o out; cmp a.png out/m_preview.png\n"
              "grep -q 'sRGBTexture: 0' out/m_ramp.png.meta\n"
              "texkit ramp $file -o fitted.json; grep -q '\"encoding\": \"linear\"' fitted.json\n"
              "texkit ramp fitted.json -o fitted.png; texkit diff fitted.png linear.png --max 2",
              containers[_i]),
        0);
}
END_TEST

START_TEST(a_finished_bc5_map_gets_its_z_back) {
    set_up();
    write_text("m.json", "{\"normal\": \"n.dds\", \"engine\": \"unity\"}");
    ASSERT_EXITS(shell("set -e; texkit pack normal.png -o n.dds; texkit build m.json -o out\n"
                       "texkit pack n.dds -o whole.png; cmp whole.png out/m_normal.png\n"
                       "texkit check out/m_normal.png"),
                 0);
}
END_TEST

static const struct {
    const char *command;
    int status;
    const char *words;
} remarks[] = {
    {"texkit preview --normal ag.png -o x.png", 0, "in the ag layout; if not, give --layout"},
    {"texkit blend normal.png ag.png -o x.png", 0, "in the ag layout; if not, give --from"},
    {"texkit normal height.png --bits 16 -o x.dds", 0, "use --codec raw to keep 16"},
    {"texkit convert linear.png --bits 16 -o x.png", 0, "preset is lost"},
    {"texkit convert linear.png --resize 64x8 -o x.png", 0, "preset is lost"},
    {"texkit ramp anime-atlas -o x.dds", 0, "only a PNG keeps the rows' names"},
    {"echo '{\"stops\": [{\"position\": 50, \"color\": \"red\"}]}' | texkit ramp - -o x.png", 2,
     "did you mean \"50%\"?"},
    {"texkit pack normal.png --flip-rows --engine unity -o n.dds", 0, "--flip-rows is ignored"},
    {"convert -size 64x64 gradient: PNG24:v.png && texkit check v.png --role ramp", 1,
     "from top to bottom"},
    {"convert $SOURCE/presets/materials/stone_albedo.png -crop 512x32+0+40 s.png && texkit convert "
     "s.png -o s.dds",
     0, "guessed to be colour"},
    {"echo '{\"normal\": \"height.png\"}' > m.json && texkit build m.json -o out", 2,
     "height.png: is grey"},
    {"echo '{\"ramp\": \"ink\"}' > m.json && texkit ramp m.json -o x.png", 2, "is a material"},
    {"texkit preview height.png -o x.png", 2, "is an image, not a material"},
    {"texkit --quiet info height.png", 2, "flags follow the command"},
};

START_TEST(a_likely_slip_is_named) {
    set_up();
    const shell_result result = shell("%s", remarks[_i].command);
    ASSERT_EXITS(result, remarks[_i].status);
    ASSERT_CONTAINS(text_of("%s%s", result.out, result.err), remarks[_i].words);
}
END_TEST

TEST_MAIN(EACH(a_linear_ramp_stays_linear_in_a_gpu_file, containers),
          ONCE(a_finished_bc5_map_gets_its_z_back), EACH(a_likely_slip_is_named, remarks))

#include "support/support.h"

#define SETUP "cp \"$SOURCE\"/presets/materials/* . && p() { texkit preview --size 48 \"$@\"; } && "

static const char ATLAS[] = "{\"rows\": [{\"name\": \"warm\", \"stops\": [\"red\", \"yellow\"]},"
                            "{\"name\": \"cool\", \"stops\": [\"blue\", \"cyan\"]}]}";

/* Two ways to one picture, after some preparation. */
static const struct {
    const char *prepare, *one, *other;
} equals[] = {
    {"texkit ramp warm-cool -o r.png", "--ramp r.png", "--ramp warm-cool --model toon"},
    {"true", "--ramp atlas.json", "--ramp 'linear-gradient(red, yellow)'"},
    {"texkit ramp atlas.json -o r.png", "--ramp r.png --ramp-row COOL",
     "--ramp 'linear-gradient(blue, cyan)'"},
    {"texkit ramp atlas.json -o r.tga", "--ramp r.tga --ramp-row 8",
     "--ramp atlas.json --ramp-row 1"},
    {"texkit ramp 'linear-gradient(#808080, #808080)' --encoding linear -o r.png",
     "--ramp r.png --view ramp", "--ramp 'linear-gradient(#808080, #808080)' --view ramp"},
    {"texkit ramp 'linear-gradient(#373737, #373737)' -o r.tga",
     "--ramp r.tga --ramp-encoding linear --view ramp",
     "--ramp 'linear-gradient(#808080, #808080)' --view ramp"},
    {"texkit ramp 'linear-gradient(#808080, #808080)' --encoding linear -o r.png",
     "--ramp r.png --ramp-encoding srgb", "--ramp 'linear-gradient(#373737, #373737)'"},
    {"texkit normal stone_height.png -o n.png && texkit pack n.png --layout ag --green down -o "
     "m.png",
     "--normal n.png --filter bilinear",
     "--normal m.png --layout ag --green down --filter bilinear"},
    {"texkit normal stone_height.png -o n.png && texkit pack n.png --layout ag --green down -o "
     "m.png",
     "--normal n.png --filter bilinear", "--normal m.png --filter bilinear"},
    {"texkit convert stone_albedo.png --role color --codec raw -o a.dds", "--albedo a.dds",
     "--albedo stone_albedo.png"},
    {"echo '{\"gloss\": 5, \"model\": \"toon\"}' > s.json", "--preset s.json --gloss 9",
     "--model toon --gloss 9"},
    {"true", "bump.json --normal none --albedo none",
     "--light -3,3,3 --ambient 484850 --specular-color black"},
    {"true", "--mesh cube --albedo stone_albedo.png",
     "--mesh cube --albedo stone_albedo.png --tile 1,1"},
    /* One material lies over all of a mesh's, and of several each over its namesake. */
    {"echo '{\"ramp\": \"cel-two\"}' > a.json", "a.json tower.obj", "tower.obj --ramp cel-two"},
    {"echo '{\"mesh\": \"tower.obj\", \"parts\": {\"door\": {\"ramp\": \"ink\"}}}' > a.json",
     "a.json --ramp cel-two --gloss 9 --bare", "tower.obj --ramp cel-two --gloss 9 --bare"},
    {"echo '{\"albedo\": \"stone_height.png\"}' > a.json", "a.json tower.obj --bare",
     "--mesh tower.obj --bare --albedo stone_height.png"},
    {"echo '{\"preview\": {\"base-color\": \"red\"}}' > door.json && "
     "echo '{\"name\": \"gold\", \"preview\": {\"base-color\": \"blue\"}}' > b.json && "
     "mkdir x && cp tower.obj *.png x && "
     "sed '/l door/{n;s/.*/Kd 1 0 0/}; /l gold/{n;s/.*/Kd 0 0 1/}' tower.mtl > x/tower.mtl",
     "door.json b.json --mesh tower.obj --view albedo", "x/tower.obj --view albedo"},
};

START_TEST(these_give_the_same_picture) {
    write_text("atlas.json", ATLAS);
    ASSERT_EXITS(shell(SETUP "%s && p %s -o a.png && p %s -o - > b.png && cmp a.png b.png >&2",
                       equals[_i].prepare, equals[_i].one, equals[_i].other),
                 0);
}
END_TEST

static const struct {
    const char *flags, *words;
} refusals[] = {
    {"--albedo missing.png", "missing.png"},
    {"--light 0,0,0", "points nowhere"},
    {"--ramp atlas.json --ramp-row hot", "atlas.json: ramp-row"},
    {"--ramp stone_albedo.png --ramp-row 9999", "use a pixel row from 0 to"},
    {"--normal stone_albedo.png --layout ag", "stone_albedo.png"},
    {"--vs gloss", "FLAG=VALUE"},
    {"--vs glos=3", "did you mean \"gloss\""},
    {"--vs size=100", "use --size"},
    {"--watch --vs gloss=high", "--vs: gloss"},
    {"--watch --albedo -", "keeps running"},
    {"--interactive", "needs a terminal"},
    {"--mesh toros", "the shapes are"},
    {"tower.obj --mesh cube", "second mesh"},
    {"bump.json tint.json tower.obj", "one of \"pbr-stone\", \"pbr-metal\""},
    {"bump.json tint.json", "give it one material alone"},
    {"--roughness stone_albedo.png:a", "has no alpha"},
    {"--model pbr --environment dusk", "use studio, none"},
    {"--highlight-edge 2", "in 0..1"},
    {"--vs normal.depth=3%", "name the material"},
};

START_TEST(bad_input_is_refused) {
    write_text("atlas.json", ATLAS);
    const shell_result result = shell(SETUP "p %s -o out.png", refusals[_i].flags);
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, refusals[_i].words);
    ck_assert(!file_exists("out.png"));
}
END_TEST

START_TEST(comparisons_are_labelled) {
    const shell_result drawn = shell("texkit preview --vs gloss=80 --display ascii");
    ASSERT_CONTAINS(drawn.out, "gloss=20");
    ASSERT_CONTAINS(drawn.out, "gloss=80");
    ASSERT_EXITS(shell(SETUP "p bump.json --vs gloss=80 --vs normal= -o sheets/"), 0);
    ASSERT_CONTAINS(shell("texkit info sheets/bump_preview.png").out, "144");
}
END_TEST

START_TEST(files_of_one_name_are_told_apart) {
    const shell_result drawn = shell("for d in art/old art/new; do texkit ramp ink -o $d/r.png; "
                                     "done; cp art/old/r.png art/s.png; "
                                     "COLUMNS=150 texkit preview --ramp art/old/r.png --vs "
                                     "ramp=art/new/r.png --vs ramp=art/s.png --display ascii");
    ASSERT_CONTAINS(drawn.out, "ramp=old/r.png");
    ASSERT_CONTAINS(drawn.out, "ramp=new/r.png");
    ASSERT_CONTAINS(drawn.out, "ramp=s.png");
}
END_TEST

START_TEST(a_sheet_drops_accents_and_keeps_the_end_of_a_long_label) {
    ASSERT_EXITS(shell("set -e; for name in año ano xx_long_one yy_long_one yy_long_two; do texkit "
                       "ramp ink -o $name.png; "
                       "texkit preview --size 96 --vs ramp=$name.png -o sheet_$name.png; done; "
                       "cmp sheet_año.png sheet_ano.png; cmp sheet_xx_long_one.png "
                       "sheet_yy_long_one.png; ! cmp sheet_yy_long_*"),
                 0);
}
END_TEST

START_TEST(a_comparison_on_a_mesh_holds_each_picture) {
    ASSERT_EXITS(shell(SETUP
                       "p tower.obj --vs mesh=torus -o s.png && p tower.obj -o a.png && "
                       "p --mesh torus -o b.png && convert s.png -crop 48x48 +repage s%%d.png && "
                       "texkit diff s0.png a.png && texkit diff s1.png b.png"),
                 0);
}
END_TEST

START_TEST(a_build_pictures_its_mesh) {
    write_text("m.json", "{\"albedo\": \"stone_albedo.png\", \"roughness\": 0.3, "
                         "\"preview\": {\"mesh\": \"tower.obj\", \"size\": 48}}");
    ASSERT_EXITS(shell(SETUP "texkit build m.json -o out && p --mesh tower.obj --bare --albedo "
                             "stone_albedo.png --roughness 0.3 -o a.png && "
                             "texkit diff out/m_preview.png a.png"),
                 0);
    ASSERT_EXITS(
        shell("sed -i 's/^v 0 0 0/v 0 -900 0/' tower.obj && texkit build m.json -o out --check"),
        1);
}
END_TEST

static const struct {
    const char *flags, *note;
} idle_flags[] = {
    {"--environment none", "--environment changes nothing here; it needs --model pbr"},
    {"--ramp ink --metallic 1", "needs --model pbr"},
    {"--metallic 1 --gloss 5", "needs --model lit"},
    {"--ramp-map 0.5", "needs --ramp"},
    {"--rim-power 2", "needs --rim-color"},
    {"--outline-color red", "needs --outline"},
    {"--opacity 0.5 --cutout 0.2 --gloss 5", NULL},
    {"--environment none --vs model=pbr", NULL},
};

START_TEST(a_flag_that_cannot_show_is_named) {
    const shell_result result = shell("texkit preview --size 8 -o a.png %s", idle_flags[_i].flags);
    ASSERT_EXITS(result, 0);
    if (idle_flags[_i].note)
        ASSERT_CONTAINS(result.err, idle_flags[_i].note);
    else
        ck_assert_str_eq(result.err, "");
}
END_TEST

TEST_MAIN(ONCE(a_comparison_on_a_mesh_holds_each_picture), ONCE(a_build_pictures_its_mesh),
          EACH(a_flag_that_cannot_show_is_named, idle_flags),
          ONCE(files_of_one_name_are_told_apart),
          ONCE(a_sheet_drops_accents_and_keeps_the_end_of_a_long_label),
          EACH(these_give_the_same_picture, equals), EACH(bad_input_is_refused, refusals),
          ONCE(comparisons_are_labelled))

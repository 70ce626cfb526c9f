/* The text formats. Expected colours are worked out by hand from each program's rules. */
#include "ramp/ramps.h"

#define GGR(blend_and_coloring)                                                                    \
    "GIMP Gradient\nName: A\n1\n0 0.25 1 1 0 0 1 0 0 1 1 " blend_and_coloring
#define GODOT(properties) "[gd_resource type='Gradient' format=3]\n\n[resource]\n" properties
#define GODOT_THREE(properties)                                                                    \
    GODOT("offsets = PackedFloat32Array(0, 0.2, 1)\n"                                              \
          "colors = PackedColorArray(0, 0, 0, 1, 0.8, 0, 0, 1, 0.8, 1, 0, 1)\n" properties)
/* Blue at 0.2 and yellow at 0.6; opaque at 0 and clear at 1; junk in the third slot. */
#define UNITY(rest)                                                                                \
    "%YAML 1.1\nMonoBehaviour:\n  ramp:\n    serializedVersion: 2\n"                               \
    "    key0: {r: 0, g: 0, b: 1, a: 1}\n    key1: {r: 1, g: 1,\n      b: 0, a: 0}\n"              \
    "    key2: {r: 9, g: 0, b: 9, a: 0.3}\n    ctime0: 13107\n    ctime1: 39321\n"                 \
    "    ctime2: 20000\n    atime0: 0\n    atime1: 65535\n    atime2: 30000\n" rest
#define UNITY_COUNTS "    m_NumColorKeys: 2\n    m_NumAlphaKeys: 2\n"
#define UNITY_JSON(q)                                                                              \
    "{" q "key0" q ":{" q "r" q ":1," q "g" q ":0," q "b" q ":0," q "a" q ":0.2}," q "ctime0" q    \
    ":0," q "atime0" q ":0," q "m_NumColorKeys" q ":1," q "m_NumAlphaKeys" q ":1}"

static const ramp_case gradients[] = {
    {"linear-gradient(green 0%, blue 100%, red 50%)", "0.5=0,64,128"},
    {"linear-gradient(to bottom right, red, blue)", "0=255,0,0 1=0,0,255"},
    {"background: LINEAR-GRADIENT( -.25turn ,RED /* ) */ 20% 40%,Blue );",
     "0.4=255,0,0 0.7=128,0,128"},
    {"-webkit-linear-gradient(left, red 0, blue)", "0.5=128,0,128"},
    {"linear-gradient(black, 25%, white)", "0.25=128,128,128 0.64=204,204,204"},
    {"linear-gradient(black, 0, white)", "0.01=255,255,255"},
    {"linear-gradient(000, 000000, fff)", "0.5=0,0,0"},
    {"linear-gradient(black, 80%, white 40%)", "0.79=0,0,0 0.8=255,255,255"},
    {"linear-gradient(red -50%, lime, blue)", "0.25=0,255,0"},
    {"linear-gradient(white, transparent)", "0.5=255,255,255,128"},
    {"background: linear-gradient(90deg, var(--A, rgb(255, 0, 0)) 0%, blue);", "0.5=128,0,128"},
    {"// $old: linear-gradient(red);\n$new: url(//a), linear-gradient(blue);", "0.5=0,0,255"},
    {"[data-theme=dark] { color: linear-gradient(blue) }", "0.5=0,0,255"},
    {"[data-layout=\"rows\"] { color: linear-gradient(blue) }", "0.5=0,0,255"},
    {"linear-gradient(90deg in oklch, blue, yellow)", "0.5=0,189,176"},
    {"linear-gradient(in hsl longer hue to right, red, red)", "0.5=0,255,255"},
    {"linear-gradient(in srgb-linear, black, white)", "0.5=188,188,188"},
    /* Without a space, a colour in a newer notation makes it Oklab. */
    {"linear-gradient(color(srgb 0 0 1), yellow)", "0.5=108,171,199"},
    {"linear-gradient(in hsl, hsl(0 0% 50%), hsl(120 100% 50%))", "0.5=191,191,64"},
    /* These are fitted. The colours in lab, lch and display-p3 are from color.js. */
    {"linear-gradient(in lab, blue, yellow)", "0.5=193.5,136.8,171.5"},
    {"linear-gradient(in lab, black 20%, 30%, white 60%, red 0)",
     "0.1=0,0,0 0.3=118.9,118.9,118.9 0.6=255,0,0 1=255,0,0"},
    {"linear-gradient(in lab, black -50%, white 150%)", "0.5=118.9,118.9,118.9"},
    {"linear-gradient(in lab, black, 100%, white)", "0.9=0,0,0"},
    {"linear-gradient(in lab, white, transparent)", "0.5=255,255,255,128 1=255,255,255,0"},
    {"linear-gradient(in lab, red 200%, blue)", "0=255,0,0 1=255,0,0"},
    {"linear-gradient(in lch, blue, yellow)", "0.5=255,96.3,122.2"},
    {"linear-gradient(in lch, white, blue)", "0.5=174.9,137.2,255"},
    {"linear-gradient(in lch, lch(50 0 120), lch(50 40 240))", "0.5=77.3,128.7,118.2"},
    {"linear-gradient(in lch, lch(50 none 120), lch(70 30 120))", "0.5=130.5,151.6,97.4"},
    {"linear-gradient(in display-p3, red, lime)", "0.5=180.3,150,25.7"},
    {"linear-gradient(in hwb longer hue, red, hwb(120 40% 20%))", "0.5=51,51,229.5"},

    {GGR("0 0"), "0.125=191,0,64 0.25=128,0,128 0.625=64,0,191"},
    {GGR("1 0"), "0.25=128,0,128 0.64=51,0,204"},
    {GGR("2 0"), "0.125=217.7,0,37.3 0.625=37.3,0,217.7"},
    {GGR("3 0"), "0.1=102,0,153 0.25=34.2,0,220.8"},
    {GGR("4 0"), "0.25=220.8,0,34.2 0.7=153,0,102"},
    {GGR("5 0"), "0.249=255,0,0 0.25=0,0,255"},
    {GGR("0 1"), "0.25=0,255,0"},
    {GGR("0 2 0 0"), "0.25=255,0,255"},
    {GGR("0 0 2 3"), "0=0,0,0,0 0.25=128,128,128,128"},
    {"\xef\xbb\xbfGIMP Gradient\r\n1\r\n0 0.5 1 1 0 0 1 1 0 0 1 0 1\r\n", "0.5=0,255,255"},

    {"GIMP Palette\r\nName: P\r\nColumns: 3\r\n#\r\n255 0 0\tRed\r\n  0 9 0 1 up\r\n\r\n0 0 7\r\n",
     "0.33=255,0,0 0.34=0,9,0 0.66=0,9,0 0.67=0,0,7"},
    {"GIMP Palette\nChannels: RGBA\n#\n1 2 3 4 Clear\n", "0.5=1,2,3,4"},
    {"ff0000\r\n#0000FF\r\n", "0.49=255,0,0 0.5=0,0,255"},
    {"{'name': 'P', 'author': '', 'colors': ['ff0000', '0000ff']}", "0.49=255,0,0 0.5=0,0,255"},
    {"{'colors': ['red', 'blue']}", "0.5=128,0,128"},
    {"{'name': 'U', 'colors': ['#ff0000', '#0000ff']}", "0.5=128,0,128"},
    {"[{'name': 'W', 'deg': 45, 'gradient': [{'color': '#f00', 'pos': 60}, "
     "{'color': '#00f', 'pos': 20}]}]",
     "0.59=255,0,0 0.6=0,0,255"},

    {GODOT(""), "0.5=128,128,128"},
    {"; a comment\n" GODOT(""), "0.5=128,128,128"},
    {GODOT("colors = PackedColorArray(1, 1, 1, 1, 0, 0, 0, 0)"), "0.5=128,128,128,128"},
    {GODOT("offsets = PackedFloat32Array(1, 0.5)"), "0.25=255,255,255 0.75=128,128,128"},
    {GODOT("colors = PackedColorArray(0, 0, 0, 1, 4, 1, 0, 1)"), "0.5=255,128,0"},
    {GODOT("interpolation_color_space = 1"), "0.5=188,188,188"},
    {GODOT("interpolation_color_space = 2"), "0.5=99,99,99"},
    {GODOT_THREE("interpolation_mode = 1"), "0.19=0,0,0 0.99=204,0,0"},
    /* Halfway, Catmull-Rom weighs four keys by -1, 9, 9 and -1 sixteenths. */
    {GODOT_THREE("interpolation_mode = 2"), "0.1=102,0,0 0.6=216.75,127.5,0"},
    {"[gd_scene format=2]\r\n[sub_resource type='GradientTexture' id=2]\r\n[sub_resource "
     "type='Gradient' id=1]\r\noffsets = PoolRealArray( 0, 0.5 )\r\n"
     "colors = PoolColorArray( 1, 0, 0, 1, 0, 0, 1, 1 )\r\n[node name='A']\r\ninterpolation_mode = "
     "1",
     "0.25=128,0,128"},

    {UNITY("    m_Mode: 0\n" UNITY_COUNTS), "0=0,0,255 0.4=128,128,128,153 0.8=255,255,0,51"},
    {UNITY("    m_Mode: 1\n" UNITY_COUNTS), "0.19=0,0,255,0 0.21=255,255,0,0 0.9=255,255,0,0"},
    {UNITY("    m_Mode: 2\n    m_ColorSpace: 0\n" UNITY_COUNTS), "0.4=108,171,199,153"},
    {UNITY("    m_ColorSpace: 1\n" UNITY_COUNTS), "0.4=188,188,188,153"},
    {"g:\n  key0:\n    serializedVersion: 2\n    rgba: 4278190335\n  key1:\n    serializedVersion: "
     "2\n    rgba: 16711680\n  ctime0: 0\n  ctime1: 65535\n  atime0: 0\n  atime1: "
     "65535\n" UNITY_COUNTS,
     "0=255,0,0 0.5=128,0,128,128"},
    {UNITY_JSON("'"), "0.5=255,0,0,51"},
    {"userData: '" UNITY_JSON("\\'") "'", "0.5=255,0,0,51"},
};

START_TEST(keeps_each_programs_meaning) {
    assert_case(&gradients[_i], 1.01);
}
END_TEST

static const char *const mistakes[][2] = {
    {"linear-gradient()", "is not a colour"},
    {"linear-gradient(red, bleu)", "did you mean \"blue\"?"},
    {"linear-gradient(red, blue", "not closed"},
    {"linear-gradient(red, blue,)", "remove the last comma"},
    {"linear-gradient(180, red, blue)", "add deg, % or #"},
    {"linear-gradient(red, 100, blue)", "add deg, % or #"},
    {"linear-gradient(var(--stops))", "variables are not looked up"},
    {"a { --a: blue; color: linear-gradient(var(--a, red)) }", "variables are not looked up"},
    {"{'space': 'oklab', 'colors': ['#f00', '#00f']}", "did you mean \"stops\"?"},
    {"linear-gradient(red blue)", "at \"blue)\""},
    {"linear-gradient(to right red, blue)", "expected a comma"},
    {"linear-gradient(red 10px, blue)", "write a percentage"},
    {"linear-gradient(red calc(1% + 2%), blue)", "calc()"},
    {"linear-gradient(10%, red, blue)", "a hint goes between"},
    {"linear-gradient(red, 10%, 20%, blue)", "a hint goes between"},
    {"linear-gradient(red, blue, 10%)", "a hint goes between"},
    {"linear-gradient(in rec2020, red, blue)", "does not mix in this space"},
    {"radial-gradient(red, blue)", "radial-gradient() is not supported"},
    {"a {\n background: repeating-linear-gradient(red, blue 9%) }", "line 2: repeating-linear"},
    {"GIMP Gradient\nName: A\n", "number of segments"},
    {"GIMP Gradient\n2\n0 0.5 1 1 0 0 1 1 0 0 1 0 0\n", "cut off after 1 of 2"},
    {GGR("0"), "line 4: a segment needs 13 or 15"},
    {"GIMP Gradient\n1\n0,0 0,5 1,0", "decimal points"},
    {GGR("6 0"), "blend function"},
    {"GIMP Palette\n", "no colours"},
    {"GIMP Palette\n1 2 3\n1 2\n3\n", "line 3: is not a colour"},
    {"ff0000\nff00\n", "line 2: \"ff00\" is not a colour"},
    {"[{'colors': ['#f00', 'nope']}]", "[0].colors[1]"},
    {"[gd_scene format=3]\n[node name='Gradient']", "holds no gradient"},
    {GODOT("offsets = PackedFloat32Array(0, 0.5, 1)"), "3 offsets need 12"},
    {GODOT("colors = PackedColorArray(0, 0, 0"), "line 4: colors"},
    {GODOT("interpolation_mode = 7"), "interpolation_mode is not known"},
    {UNITY(""), "cut off or damaged"},
    {UNITY("    m_NumColorKeys: 4\n    m_NumAlphaKeys: 2\n"), "colour keys are cut off"},
    {UNITY("    m_Mode: 3\n" UNITY_COUNTS), "m_Mode 3"},
};

START_TEST(refuses_by_name) {
    assert_refused(mistakes[_i][0], mistakes[_i][1]);
}
END_TEST

START_TEST(says_when_it_had_to_fit) {
    tex_ramp *ramp = ramp_of(GGR("1 0"));
    ck_assert_str_eq(notices, "");
    ck_assert_uint_eq(stop_count_of(ramp), 2);
    tex_ramp_free(ramp);
    ramp = ramp_of(GGR("2 0"));
    ASSERT_CONTAINS(notices, "the largest error is 0.");
    ck_assert_uint_le(stop_count_of(ramp), 16);
    tex_ramp_free(ramp);
}
END_TEST

/* Each holds a red gradient named "first", and a blue one named "second". */
static const char *const collections[] = {
    "[{'name': 'first', 'colors': ['#f00']}, {'name': 'Second', 'colors': ['#00f']}]",
    ".first { background: linear-gradient(red) }\n:root { --second: linear-gradient(blue) }",
    "[gd_scene]\n[sub_resource type='Gradient' id='first']\ncolors = (1,0,0,1, 1,0,0,1)\n"
    "[sub_resource type='Gradient' id='x']\nresource_name = 'second'\ncolors = (0,0,1,1, 0,0,1,1)",
    "first:\n key0: {r: 1, g: 0, b: 0, a: 1}\n ctime0: 0\n atime0: 0\n m_NumColorKeys: 1\n"
    " m_NumAlphaKeys: 1\nm_Presets:\n- m_Name: second\n  m_Gradient:\n"
    "   key0: {r: 0, g: 0, b: 1, a: 1}\n   ctime0: 0\n   atime0: 0\n   m_NumColorKeys: 1\n"
    "   m_NumAlphaKeys: 1\n",
};

START_TEST(picks_from_collections) {
    static const char *const picks[] = {"", "first", "second", "1"};
    tex_ramp *ramp = NULL;
    for (size_t i = 0; i < TEX_COUNT_OF(picks); i++) {
        ASSERT_OK(decode_text(&ramp, collections[_i], picks[i]));
        assert_colors(ramp, i < 2 ? "0.5=255,0,0" : "0.5=0,0,255", 0);
        ck_assert_int_eq(strstr(notices, "holds 2 gradients") != NULL, i == 0);
        tex_ramp_free(ramp);
    }
    ASSERT_FAILS(decode_text(&ramp, collections[_i], "frist"), "did you mean \"first\"?");
    ASSERT_FAILS(decode_text(&ramp, collections[_i], "2"), "from 0 to 1");
}
END_TEST

#define UNITY_RED                                                                                  \
    "\n key0: {r: 1, g: 0, b: 0, a: 1}\n ctime0: 0\n atime0: 0\n m_NumColorKeys: 1\n "             \
    "m_NumAlphaKeys: 1\n"

static const char *const unity_names[][2] = {
    {"- m_Name: \"\\u706B\"\n  m_Gradient:" UNITY_RED, "\xe7\x81\xab"},
    {"- m_Name: 'it''s: hot'\n  m_Gradient:" UNITY_RED, "it's: hot"},
    {"- m_Name: red, dark\r\n  m_Gradient:" UNITY_RED, "red, dark"},
    {"ColorModule:\n gradient:\n  maxGradient:" UNITY_RED, "ColorModule.maxGradient"},
};

START_TEST(unity_names_read_as_in_the_editor) {
    tex_ramp *ramp = NULL;
    ASSERT_OK(decode_bytes(&ramp, unity_names[_i][0], strlen(unity_names[_i][0]), ""));
    ck_assert_str_eq(tex_ramp_name(ramp), unity_names[_i][1]);
    tex_ramp_free(ramp);
}
END_TEST

START_TEST(a_name_that_two_gradients_share_gets_a_warning) {
    static const char twins[] =
        "[{'name': 'A', 'colors': ['#f00']}, {'name': 'A', 'colors': ['#00f']}]";
    tex_ramp *ramp = NULL;
    ASSERT_OK(decode_text(&ramp, twins, _i ? "1" : "a"));
    ck_assert_int_eq(strstr(notices, "2 gradients are named \"A\"") != NULL, _i == 0);
    tex_ramp_free(ramp);
}
END_TEST

TEST_MAIN(EACH(unity_names_read_as_in_the_editor, unity_names),
          TIMES(a_name_that_two_gradients_share_gets_a_warning, 2),
          EACH(keeps_each_programs_meaning, gradients), EACH(refuses_by_name, mistakes),
          ONCE(says_when_it_had_to_fit), EACH(picks_from_collections, collections))

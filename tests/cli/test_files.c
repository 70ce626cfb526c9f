/* Where outputs go, and `info`. */
#include "support/support.h"

#include <tex/file.h>

static void make_inputs(void) {
    const tex_image color = {{2, 1, 4, TEX_SAMPLE_U8},
                             .pixels = (uint8_t[]){10, 0, 7, 255, 21, 255, 7, 9}};
    const tex_image height = {{2, 1, 1, TEX_SAMPLE_U16}, .pixels = (uint16_t[]){1000, 40000}};
    ASSERT_OK(tex_image_save(&color, "in.png", NULL, &last_error));
    ASSERT_OK(tex_image_save(&height, "deep.png", NULL, &last_error));
    ASSERT_EXITS(shell("texkit mask in.png -o expected.png"), 0);
}

/* Each script succeeds if all is well. */
static const char *const scripts[] = {
    "texkit mask in.png -o a/b/c.png && cmp a/b/c.png expected.png",
    "texkit mask in.png -o in.png && cmp in.png expected.png",
    "cat in.png | texkit mask - -o - | cmp - expected.png",
    "texkit mask in.png -o /dev/stdout | cmp - expected.png",
    "{ printf a; texkit mask in.png -o /dev/stdout; printf b; } >out && "
    "{ printf a; cat expected.png; printf b; } | cmp - out",
    "texkit mask in.png -o /dev/null && test -c /dev/null",
    "mkfifo f.png && { texkit mask in.png -o f.png & cmp f.png expected.png; } && test -p f.png",
    "mkdir d && echo old >d/real.png && ln -s real.png d/near.png && ln -s d/near.png far.png && "
    "texkit mask in.png -o far.png && test -L far.png -a -L d/near.png && cmp d/real.png "
    "expected.png",
    "ln -s new/real.png link.png && texkit mask in.png -o link.png && cmp new/real.png "
    "expected.png",
    "echo old >o.png && chmod 604 o.png && texkit mask in.png -o o.png && test $(stat -c %a o.png) "
    "= 604",
    "umask 027 && texkit mask in.png -o o.png && test $(stat -c %a o.png) = 640",
    "echo old >o.png && chmod 444 o.png && { test -w o.png || ! texkit mask in.png -o o.png; }",
    "name=$(printf %0251d 0).png && texkit mask in.png -o $name && cmp $name expected.png",
    "texkit mask in.png -o 'стена 壁.PNG' && cmp 'стена 壁.PNG' expected.png",
    "texkit mask in.png -o o.JPEG && mv o.JPEG o.png && texkit info o.png | grep 'o.png: jpeg'",
    "texkit mask in.png -o - --format tga | texkit info - | grep ': tga'",
    "texkit mask in.png -o o.part --format png && cmp o.part expected.png",
    "texkit convert in.png -o o.jpg 2>&1 | grep 'no alpha'",
    "texkit convert deep.png -o o.tga 2>&1 | grep 'only 8 bits'",
};

START_TEST(behaves) {
    make_inputs();
    ASSERT_EXITS(shell("%s", scripts[_i]), 0);
}

static const char *const mistakes[][2] = {
    {"out.jxl", "\".jxl\" is not a format"},
    {"out.webp", "read but not written"},
    {"out.tiff", "read but not written"},
    {"out.png --format tga", "--format says tga"},
    {"out.png --codec bc4", "--codec is for DDS and KTX2"},
    {"out.tga --flip-rows", "--flip-rows is for DDS and KTX2"},
    {"in.png/out.png", "Not a directory"},
    {"loop.png", "symbolic links"},
};

START_TEST(a_mistaken_output_is_explained) {
    make_inputs();
    const shell_result result =
        shell("ln -s loop.png loop.png; texkit mask in.png -o %s", mistakes[_i][0]);
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, mistakes[_i][1]);
    ck_assert_str_eq(shell("ls -A").out, "deep.png\nexpected.png\nin.png\nloop.png\n");
}

START_TEST(info_describes_each_file_that_it_can) {
    make_inputs();
    const shell_result result = shell("texkit info in.png none.png deep.png");
    ASSERT_EXITS(result, 2);
    ASSERT_CONTAINS(result.err, "none.png");
    ck_assert_str_eq(result.out, "in.png: png, 2x1, 4 channels, 8-bit, 1 mip level\n"
                                 "  red    10..21, mean 15.5\n"
                                 "  green  0..255, mean 127.5\n"
                                 "  blue   7 throughout\n"
                                 "  alpha  9..255, mean 132.0\n"
                                 "deep.png: png, 2x1, 1 channel, 16-bit, 1 mip level\n"
                                 "  grey   1000..40000, mean 20500.0\n");
}

START_TEST(info_reports_levels_and_codec) {
    make_inputs();
    const char *json =
        shell(
            "texkit mask in.png --codec bc4 -o m.dds && texkit info m.dds --json | tr -d ' \\t\\n'")
            .out;
    ASSERT_CONTAINS(json, "\"format\":\"dds\",\"width\":2,\"height\":1,\"channels\":1,\"bits\":8");
    ASSERT_CONTAINS(json, "\"codec\":\"bc4\",\"levels\":2");
}

TEST_MAIN(EACH(behaves, scripts), EACH(a_mistaken_output_is_explained, mistakes),
          ONCE(info_describes_each_file_that_it_can), ONCE(info_reports_levels_and_codec))

#include "render/preview.h"
#include "render/system_fonts.h"
#include "support/support.h"

#include <tex/preview.h>

/* The box around a label's ink. */
static tex_shape ink_of(const char *label) {
    tex_image picture;
    tex_image sheet;
    ASSERT_OK(tex_image_create(&picture, (tex_shape){360, 1, 4, TEX_SAMPLE_U8}, &last_error));
    ASSERT_OK(tex_preview_sheet(&sheet, &picture, &label, 1, tex_rgb(0, 0, 0), &last_error));
    uint32_t low[2] = {UINT32_MAX, UINT32_MAX};
    uint32_t high[2] = {0, 0};
    for (uint32_t i = 0; i < 360 * sheet.shape.height; i++) {
        const uint32_t at[2] = {i % 360, i / 360};
        for (size_t axis = 0; axis < 2 && sample_at(&sheet, at[0], at[1], 0) > 100; axis++) {
            low[axis] = TEX_MIN(low[axis], at[axis]);
            high[axis] = TEX_MAX(high[axis], at[axis]);
        }
    }
    tex_image_free(&picture);
    tex_image_free(&sheet);
    return (tex_shape){.width = high[0] + 1 - low[0], .height = high[1] + 1 - low[1]};
}

/* The Han numeral one is a single stroke across its em, which is 15 pixels here. */
START_TEST(han_characters_are_drawn_from_a_font) {
    const tex_shape one = ink_of("\u4e00");
    ck_assert(one.width >= 12 && one.width <= 16 && one.height <= 3);
    ck_assert_uint_ge(ink_of("\u4e09").height, 9);
    ck_assert_uint_eq(ink_of("\u4e00\u4e00\u4e00").width, one.width + 30);
}
END_TEST

START_TEST(a_letter_that_no_font_has_is_a_box) {
    const tex_shape box = ink_of("\U0010FFFD");
    ck_assert(box.width >= 4 && box.height >= 9);
}
END_TEST

static bool has_han_font(void) {
    tex_typeface *faces = NULL;
    tex_letter one = {.code = 0x4E00};
    const bool found = tex_find_typefaces(&faces, &one, 1, NULL) == TEX_OK && one.face;
    tex_typefaces_free(faces);
    return found;
}

TEST_MAIN_IF(has_han_font(), ONCE(han_characters_are_drawn_from_a_font),
             ONCE(a_letter_that_no_font_has_is_a_box))

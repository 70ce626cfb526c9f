#include "check/relief.h"

#include <tex/check.h>

/* The codes of the warnings and errors, or with `notes` of all findings, each followed by a space.
 */
static const char *codes_of(const tex_image *image, tex_check_params params, bool notes) {
    tex_stream *stream;
    tex_findings findings;
    ASSERT_OK(tex_stream_from_image(&stream, image, NULL, &last_error));
    ASSERT_OK(tex_stream_check(stream, &params, &findings, &last_error));
    ck_assert_int_eq(findings.meaning.role, TEX_ROLE_NORMAL);
    const char *codes = "";
    for (size_t i = 0; i < findings.count; i++) {
        if (notes || findings.items[i].severity != TEX_NOTE)
            codes = text_of("%s%s ", codes, findings.items[i].code);
    }
    tex_findings_free(&findings);
    tex_stream_close(stream);
    return codes;
}

static tex_image fixed_copy(const tex_image *image, tex_check_params params) {
    tex_stream *stream;
    tex_image result;
    ASSERT_OK(tex_stream_from_image(&stream, image, NULL, &last_error));
    ASSERT_OK(tex_stream_mend(stream, &params, &last_error));
    ASSERT_OK(tex_stream_collect(stream, &result, &last_error));
    tex_stream_close(stream);
    return result;
}

static tex_check_params stating(tex_layout layout, tex_green green) {
    tex_check_params params = tex_check_defaults();
    params.role = TEX_ROLE_NORMAL;
    params.layout = layout;
    params.green = green;
    return params;
}

static double mean_degrees(const tex_image *a, const tex_image *b) {
    double sum = 0;
    for (uint32_t y = 0; y < a->shape.height; y++) {
        for (uint32_t x = 0; x < a->shape.width; x++) {
            float p[4], q[4];
            tex_image_pixel(a, x, y, p);
            tex_image_pixel(b, x, y, q);
            double pq = 0, pp = 0, qq = 0;
            for (int c = 0; c < 3; c++) {
                pq += (p[c] - 0.5) * (q[c] - 0.5);
                pp += (p[c] - 0.5) * (p[c] - 0.5);
                qq += (q[c] - 0.5) * (q[c] - 0.5);
            }
            sum += acos(fmin(pq / sqrt(pp * qq), 1));
        }
    }
    return sum / (double)tex_pixel_count(a->shape) * 180 / TEX_PI;
}

/* Each gives what becomes of the value in 0..1 that `pixel` stores in channel `c`. */
static double encode_srgb(const double *pixel, int c) {
    return c == 3 ? pixel[c] : fmax(1.055 * pow(pixel[c], 1 / 2.4) - 0.055, 0);
}

static double encode_srgb_and_alpha(const double *pixel, int c) {
    return encode_srgb(pixel + c, 0);
}

static double decode_srgb(const double *pixel, int c) {
    return c == 3 ? pixel[c] : pow((pixel[c] + 0.055) / 1.055, 2.4);
}

static double gamma_22(const double *pixel, int c) {
    return pow(pixel[c], 1 / 2.2);
}

static double gamma_15(const double *pixel, int c) {
    return pow(pixel[c], 1 / 1.5);
}

static double unsign_z(const double *pixel, int c) {
    return c == 2 ? 2 * pixel[c] - 1 : pixel[c];
}

static double unsign_z_and_encode(const double *pixel, int c) {
    const double value = unsign_z(pixel, c);
    return encode_srgb(&value, 0);
}

static double halve(const double *pixel, int c) {
    return 0.5 + (pixel[c] - 0.5) * 0.5;
}

static double shorten(const double *pixel, int c) {
    return 0.5 + (pixel[c] - 0.5) * 0.88;
}

static double fill_blue(const double *pixel, int c) {
    return c == 2 ? 1 : pixel[c];
}

static double swap_red_and_blue(const double *pixel, int c) {
    return pixel[2 - c];
}

static double invert_z(const double *pixel, int c) {
    return c == 2 ? 1 - pixel[c] : pixel[c];
}

static double flip_green(const double *pixel, int c) {
    return c == 1 ? 1 - pixel[c] : pixel[c];
}

/* 20 degrees about the diagonal, by Rodrigues' formula. */
static double tilt(const double *pixel, int c) {
    const double v[3] = {2 * pixel[0] - 1, 2 * pixel[1] - 1, 2 * pixel[2] - 1};
    const double k[3] = {-sqrt(0.5), sqrt(0.5), 0}, angle = 20 * TEX_PI / 180;
    const double cross = k[(c + 1) % 3] * v[(c + 2) % 3] - k[(c + 2) % 3] * v[(c + 1) % 3];
    const double along = (k[0] * v[0] + k[1] * v[1]) * (1 - cos(angle));
    return (v[c] * cos(angle) + cross * sin(angle) + k[c] * along + 1) / 2;
}

static const struct {
    double (*damage)(const double *pixel, int c);
    tex_layout layout;
    const char *codes;
} faults[] = {
    {encode_srgb, TEX_LAYOUT_RGB, "normal-gamma "},
    {encode_srgb, TEX_LAYOUT_RG, "normal-gamma "},
    {encode_srgb, TEX_LAYOUT_AG, "normal-gamma "},
    {encode_srgb, TEX_LAYOUT_OCT, "normal-gamma "},
    {encode_srgb, TEX_LAYOUT_HEMI_OCT, "normal-gamma "},
    {encode_srgb_and_alpha, TEX_LAYOUT_AG, "normal-gamma "},
    {decode_srgb, TEX_LAYOUT_RGB, "normal-gamma "},
    {decode_srgb, TEX_LAYOUT_AG, "normal-gamma "},
    {gamma_22, TEX_LAYOUT_RGB, "normal-gamma "},
    {gamma_15, TEX_LAYOUT_RGB, "normal-gamma "},
    {unsign_z, TEX_LAYOUT_RGB, "normal-z-range "},
    {unsign_z_and_encode, TEX_LAYOUT_RGB, "normal-gamma normal-z-range "},
    {halve, TEX_LAYOUT_RGB, "normal-length "},
    {shorten, TEX_LAYOUT_RGB, "normal-length "},
    {fill_blue, TEX_LAYOUT_RGB, "normal-length "},
    {swap_red_and_blue, TEX_LAYOUT_RGB, "normal-swapped "},
    {tilt, TEX_LAYOUT_RGB, "normal-lean "},
    {flip_green, TEX_LAYOUT_RGB, "normal-green "},
    {flip_green, TEX_LAYOUT_RG, "normal-green "},
    {flip_green, TEX_LAYOUT_AG, "normal-green "},
    {flip_green, TEX_LAYOUT_OCT, "normal-green "},
    {flip_green, TEX_LAYOUT_HEMI_OCT, "normal-green "},
    {invert_z, TEX_LAYOUT_RGB, "normal-z-inverted "},
};

START_TEST(each_fault_is_named_and_fixed) {
    const tex_layout layout = faults[_i].layout;
    tex_image truth = wavy_normals(128, 0.3, (uint64_t)_i);
    tex_image sound = packed_as(&truth, layout, TEX_GREEN_UP, TEX_BITS_16);
    tex_image damaged = packed_as(&truth, layout, TEX_GREEN_UP, TEX_BITS_8);
    const int channels = (int)sound.shape.channels;
    for (size_t i = 0; i < tex_pixel_count(sound.shape) * channels; i += channels) {
        double pixel[4];
        for (int c = 0; c < channels; c++)
            pixel[c] = ((uint16_t *)sound.pixels)[i + c] / 65535.0;
        for (int c = 0; c < channels; c++)
            ((uint8_t *)damaged.pixels)[i + c] = (uint8_t)(faults[_i].damage(pixel, c) * 255 + 0.5);
    }
    const tex_check_params params = stating(layout, TEX_GREEN_UP);
    ck_assert_str_eq(codes_of(&damaged, params, false), faults[_i].codes);

    tex_image fixed = fixed_copy(&damaged, params);
    ck_assert_str_eq(codes_of(&fixed, params, true), "");
    tex_pack_params unpack = tex_pack_defaults();
    unpack.from = layout;
    tex_image unpacked;
    ASSERT_OK(tex_normal_pack(&unpacked, &fixed, &unpack, &last_error));
    ck_assert_double_lt(mean_degrees(&unpacked, &truth), 1);
    tex_image used[] = {truth, sound, damaged, fixed, unpacked};
    for (size_t i = 0; i < TEX_COUNT_OF(used); i++)
        tex_image_free(&used[i]);
}
END_TEST

START_TEST(any_layout_is_told_from_any_other_and_repacked) {
    const tex_layout actual = TEX_LAYOUT_RGB + (tex_layout)(_i / 5),
                     stated = TEX_LAYOUT_RGB + (tex_layout)(_i % 5);
    tex_image truth = wavy_normals(128, 0.5, 7);
    tex_image packed = packed_as(&truth, actual, TEX_GREEN_DOWN, TEX_BITS_8);
    ck_assert_str_eq(codes_of(&packed, stating(stated, TEX_GREEN_DOWN), false),
                     actual == stated ? "" : "normal-layout ");
    tex_image fixed = fixed_copy(&packed, stating(TEX_LAYOUT_RGB, TEX_GREEN_UP));
    ck_assert_double_lt(mean_degrees(&fixed, &truth), 0.6);
    tex_image_free(&truth);
    tex_image_free(&packed);
    tex_image_free(&fixed);
}
END_TEST

START_TEST(sound_maps_pass_with_nothing_stated_and_are_not_changed) {
    static const double steepness[] = {0, 0.02, 0.3, 1, 5};
    const tex_layout layout = TEX_LAYOUT_RGB + (tex_layout)(_i % 5);
    const tex_green green = TEX_GREEN_UP + (tex_green)(_i / 5 % 2);
    tex_image truth = wavy_normals(96, steepness[_i / 10], (uint64_t)_i);
    tex_image packed = packed_as(&truth, layout, green, _i % 3 ? TEX_BITS_8 : TEX_BITS_16);
    tex_check_params params = tex_check_defaults();
    ck_assert_str_eq(codes_of(&packed, params, false), "");
    ck_assert_str_eq(codes_of(&packed, stating(layout, green), true), "");
    tex_image fixed = fixed_copy(&packed, stating(layout, green));
    for (uint32_t x = 0; x < 96; x++)
        ASSERT_QUIETLY(sample_at(&fixed, x, x, 1) == sample_at(&packed, x, x, 1), "at %u", x);
    tex_image_free(&truth);
    tex_image_free(&packed);
    tex_image_free(&fixed);
}
END_TEST

/* Two islands that reach opposite borders, with the gap between them flat or padded. */
START_TEST(a_bake_in_islands_has_no_seam) {
    const bool padded = _i % 2;
    tex_image whole = wavy_normals(256, 0.6, (uint64_t)_i + 1);
    tex_image bake;
    ASSERT_OK(tex_image_create(&bake, (tex_shape){192, 192, 3, TEX_SAMPLE_U16}, &last_error));
    for (uint32_t y = 0; y < 192; y++) {
        for (uint32_t x = 0; x < 192; x++) {
            const uint32_t nearest = x < 96 ? TEX_MIN(x, 80) : TEX_MAX(x, 112);
            const uint16_t *source =
                (uint16_t *)tex_image_row(&whole, y + (x < 96 ? 0 : 40)) + 3 * nearest;
            memcpy((uint16_t *)tex_image_row(&bake, y) + 3 * x,
                   padded || nearest == x ? source : (uint16_t[]){32768, 32768, 65535}, 6);
        }
    }
    ck_assert_str_eq(codes_of(&bake, stating(TEX_LAYOUT_RGB, TEX_GREEN_UP), true),
                     padded ? "" : "normal-background ");
    tex_image_free(&bake);
    tex_image_free(&whole);
}
END_TEST

/* Round studs on flat ground, whose rims lean from 0 to 100 degrees and more. */
START_TEST(bevels_past_the_horizon_are_in_tangent_space) {
    tex_image map;
    ASSERT_OK(tex_image_create(&map, (tex_shape){128, 128, 3, TEX_SAMPLE_U8}, &last_error));
    uint8_t *stored = map.pixels;
    for (size_t i = 0; i < 128 * 128; i++) {
        const double right = (double)(i % 64) - 31.5;
        const double down = (double)(i / 128 % 64) - 31.5;
        const double radius = hypot(right, down);
        const double lean =
            radius > 16 && radius < 26 ? (radius - 16) * (10 + _i) * TEX_PI / 180 : 0;
        const double normal[] = {sin(lean) * right / radius, sin(lean) * down / radius, cos(lean)};
        for (size_t c = 0; c < 3; c++)
            *stored++ = (uint8_t)((normal[c] + 1) * 127.5 + 0.5);
    }
    tex_check_params params = stating(TEX_LAYOUT_RGB, TEX_GREEN_UP);
    ck_assert_str_eq(codes_of(&map, params, false), "normal-green ");
    tex_image_free(&map);
}
END_TEST

START_TEST(a_cropped_map_has_a_seam_that_can_be_faded) {
    tex_image cropped = wavy_normals(128, 0.3, 2);
    cropped.shape.height = 100;
    tex_check_params params = stating(TEX_LAYOUT_RGB, TEX_GREEN_UP);
    ck_assert_str_eq(codes_of(&cropped, params, true), "normal-seam ");
    ck_assert_str_eq(codes_of(&cropped, params, false), "");
    params.seams = true;
    tex_image fixed = fixed_copy(&cropped, params);
    ck_assert_str_eq(codes_of(&fixed, params, true), "");
    ck_assert_double_lt(mean_degrees(&fixed, &cropped), 1);
    tex_image_free(&cropped);
    tex_image_free(&fixed);
}
END_TEST

START_TEST(fixing_keeps_alpha) {
    const tex_image image = {{2, 1, 4, TEX_SAMPLE_U8},
                             .pixels = (uint8_t[]){188, 188, 255, 9, 188, 188, 255, 200}};
    const tex_image expected = {image.shape,
                                .pixels = (uint8_t[]){128, 128, 255, 9, 128, 128, 255, 200}};
    tex_image fixed = fixed_copy(&image, tex_check_defaults());
    assert_same_image(&fixed, &expected);
    tex_image_free(&fixed);
}
END_TEST

START_TEST(what_is_no_normal_map_is_called_so) {
    static const struct {
        uint8_t pixel[4];
        uint32_t channels;
        const char *codes;
    } cases[] = {{{128}, 1, "normal-is-height "},
                 {{90, 90, 90}, 3, "normal-is-height "},
                 {{200, 200, 200, 255}, 4, "normal-is-height "},
                 {{255, 128, 255}, 3, "normal-lost-alpha "},
                 {{150, 90, 60}, 3, "normal-unrecognized "},
                 {{230, 215, 200}, 3, "normal-unrecognized "}};
    tex_image image =
        image_of((tex_shape){1, 1, cases[_i].channels, TEX_SAMPLE_U8}, cases[_i].pixel);
    ck_assert_str_eq(codes_of(&image, stating(TEX_LAYOUT_RGB, TEX_GREEN_UP), true),
                     cases[_i].codes);
    tex_image_free(&image);
}
END_TEST

START_TEST(any_pixels_can_be_checked_in_any_role) {
    uint64_t seed = (uint64_t)_i;
    const tex_shape shape = {1 + random_below(&seed, 40), 1 + random_below(&seed, 40),
                             1 + random_below(&seed, 4), (tex_sample)random_below(&seed, 3)};
    tex_image image = random_image(shape, seed), fixed;
    tex_check_params params = stating(TEX_LAYOUT_RGB + (tex_layout)(_i % 5), TEX_GREEN_AUTO);
    params.role = (tex_role)(_i % 6);
    params.seams = true;
    tex_stream *stream;
    tex_findings findings;
    ASSERT_OK(tex_stream_from_image(&stream, &image, NULL, &last_error));
    ASSERT_OK(tex_stream_check(stream, &params, &findings, &last_error));
    ck_assert_int_ne(findings.meaning.role, TEX_ROLE_AUTO);
    if (tex_stream_mend(stream, &params, &last_error) == TEX_OK) {
        ASSERT_OK(tex_stream_collect(stream, &fixed, &last_error));
        ck_assert_uint_eq(fixed.shape.width, shape.width);
        tex_image_free(&fixed);
    } else {
        ck_assert_int_eq(last_error.status, TEX_ERROR_ARGUMENT);
    }
    tex_findings_free(&findings);
    tex_stream_close(stream);
    tex_image_free(&image);
}
END_TEST

TEST_MAIN(EACH(each_fault_is_named_and_fixed, faults),
          TIMES(any_layout_is_told_from_any_other_and_repacked, 25),
          TIMES(sound_maps_pass_with_nothing_stated_and_are_not_changed, 50),
          ONCE(fixing_keeps_alpha), TIMES(a_bake_in_islands_has_no_seam, 6),
          TIMES(bevels_past_the_horizon_are_in_tangent_space, 4),
          ONCE(a_cropped_map_has_a_seam_that_can_be_faded),
          TIMES(what_is_no_normal_map_is_called_so, 6),
          TIMES(any_pixels_can_be_checked_in_any_role, 60))

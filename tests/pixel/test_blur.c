#include "maps/reference.h"
#include "pixel/blur.h"

static const float sigmas[] = {1e-20F, 0.3F, 0.7F, 1, 2.5F, 11.9F, 12.1F, 14, 23, 60, 150, 700};

static void blur(tex_image *image, float sigma, tex_edge edge, const tex_context *context) {
    tex_plane plane = tex_image_as_plane(image);
    ASSERT_OK(tex_blur(&plane, sigma, edge, context, &last_error));
}

/* Noise over a hard edge, so that both fine and coarse errors show. */
static tex_image test_picture(uint32_t width, uint32_t height) {
    tex_image image = random_image((tex_shape){width, height, 1, TEX_SAMPLE_F32}, width);
    float *values = image.pixels;
    for (size_t i = 0; i < tex_pixel_count(image.shape); i++)
        values[i] =
            0.2F * values[i] + (i % width <= width / 3 && i / width <= height / 2 ? 0.8F : 0);
    return image;
}

/* The Gaussian's definition, out to eight sigmas, along one line. */
static void convolve(float *line, uint32_t length, size_t step, double sigma, tex_edge edge) {
    double sums[200] = {0};
    double total = 0;
    const int64_t reach = (int64_t)(8 * sigma) + 1;
    for (int64_t offset = -reach; offset <= reach; offset++) {
        const double weight = exp(-0.5 * pow((double)offset / sigma, 2));
        total += weight;
        for (uint32_t i = 0; i < length; i++)
            sums[i] += weight * line[tex_edge_index(i + offset, length, edge) * step];
    }
    for (uint32_t i = 0; i < length; i++)
        line[i * step] = (float)(sums[i] / total);
}

START_TEST(it_is_a_gaussian_to_a_twentieth_of_an_8_bit_step) {
    static const uint32_t sizes[][2] = {{197, 19}, {3, 131}, {1, 1}};
    for (size_t n = 0; n < 2 * TEX_COUNT_OF(sizes); n++) {
        const uint32_t width = sizes[n / 2][0];
        const uint32_t height = sizes[n / 2][1];
        const tex_edge edge = n % 2;
        tex_image actual = test_picture(width, height);
        tex_image expected = test_picture(width, height);
        blur(&actual, sigmas[_i], edge, NULL);
        for (uint32_t y = 0; y < height; y++)
            convolve(tex_image_row(&expected, y), width, 1, sigmas[_i], edge);
        for (uint32_t x = 0; x < width; x++)
            convolve((float *)expected.pixels + x, height, width, sigmas[_i], edge);
        for (size_t i = 0; i < tex_pixel_count(actual.shape); i++) {
            const float error = ((float *)actual.pixels)[i] - ((float *)expected.pixels)[i];
            ASSERT_QUIETLY(fabsf(error) < 0.05F / 255, "%ux%u, edge %d: off by %g", width, height,
                           edge, error);
        }
        tex_image_free(&actual);
        tex_image_free(&expected);
    }
}
END_TEST

START_TEST(a_shifted_plane_gives_exactly_the_shifted_result) {
    tex_image image = test_picture(150, 101);
    ((float *)image.pixels)[77] = 1e-12F;
    tex_image moved = shifted(&image, 37, 90);
    blur(&image, sigmas[_i], TEX_EDGE_WRAP, &(tex_context){.threads = 1, .plain_kernels = true});
    blur(&moved, sigmas[_i], TEX_EDGE_WRAP, &(tex_context){.threads = 3});
    tex_image expected = shifted(&image, 37, 90);
    expect_same_and_free(&moved, &expected);
    tex_image_free(&image);
}
END_TEST

START_TEST(a_constant_stays_exactly_itself) {
    tex_image image = test_picture(70, 40);
    for (size_t i = 0; i < tex_pixel_count(image.shape); i++)
        ((float *)image.pixels)[i] = 0.3F;
    tex_image before = image_of(image.shape, image.pixels);
    blur(&image, sigmas[_i], TEX_EDGE_WRAP, NULL);
    blur(&image, sigmas[_i], TEX_EDGE_CLAMP, NULL);
    expect_same_and_free(&image, &before);
}
END_TEST

START_TEST(an_endless_blur_gives_the_mean_of_the_line_or_of_its_ends) {
    float values[] = {0, 0, 0, 1};
    tex_image image = {{4, 1, 1, TEX_SAMPLE_F32}, .pixels = values};
    blur(&image, 1e30F, (tex_edge)_i, NULL);
    ck_assert_float_eq_tol(values[1], _i == TEX_EDGE_WRAP ? 0.25F : 0.5F, 1e-4F);
}
END_TEST

TEST_MAIN(EACH(it_is_a_gaussian_to_a_twentieth_of_an_8_bit_step, sigmas),
          EACH(a_shifted_plane_gives_exactly_the_shifted_result, sigmas),
          EACH(a_constant_stays_exactly_itself, sigmas),
          TIMES(an_endless_blur_gives_the_mean_of_the_line_or_of_its_ends, 2))

#include "ramp/fit.h"

#include "core/image.h"
#include "ramp/builder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void read_steps(double steps[TEX_CHANNELS], const tex_image *image, uint32_t x, uint32_t y) {
    float rgba[TEX_CHANNELS];
    tex_image_pixel(image, x, y, rgba);
    for (int c = 0; c < TEX_CHANNELS; c++)
        steps[c] = round(tex_clamp((double)rgba[c], 0, 1) * UINT16_MAX) / 257;
}

static bool same_bytes(const tex_image *a, uint32_t a_y, const tex_image *b, uint32_t b_y) {
    return a->shape.channels == b->shape.channels && a->shape.sample == b->shape.sample &&
           memcmp(tex_image_row(a, a_y), tex_image_row(b, b_y), tex_row_bytes(a->shape)) == 0;
}

double tex_row_distance(const tex_image *a, uint32_t a_y, const tex_image *b, uint32_t b_y) {
    if (same_bytes(a, a_y, b, b_y))
        return 0;
    double worst = 0;
    for (uint32_t x = 0; x < a->shape.width; x++) {
        double one[TEX_CHANNELS];
        double other[TEX_CHANNELS];
        read_steps(one, a, x, a_y);
        read_steps(other, b, x, b_y);
        for (int c = 0; c < TEX_CHANNELS; c++)
            worst = fmax(worst, fabs(one[c] - other[c]));
    }
    return worst;
}

typedef struct texel_fit {
    const tex_image *image;
    uint32_t width;
    double allowance;
    bool swatches; /* each texel is a band of its own */
    /* One for each texel, with room for another before the first and after the last. */
    tex_target *texels;
} texel_fit;

/* With enough decimals that even the steepest line moves by under a tenth of a step. */
static double position_of(const texel_fit *fit, double x) {
    return tex_round_to(x / fit->width,
                        (int)ceil(log10(fit->width * 1275 / fmin(fit->allowance, 1))));
}

static void aim_at_rows(const texel_fit *fit, uint32_t first, uint32_t count) {
    for (uint32_t y = first; y < first + count; y++) {
        if (y > first && same_bytes(fit->image, y, fit->image, y - 1))
            continue;
        for (uint32_t x = 0; x < fit->width; x++) {
            double steps[TEX_CHANNELS];
            read_steps(steps, fit->image, x, y);
            tex_target *texel = &fit->texels[x];
            if (y == first)
                *texel = tex_target_near(position_of(fit, x + 0.5), steps, fit->allowance);
            for (int c = 0; c < TEX_CHANNELS; c++) {
                texel->low[c] = fmax(texel->low[c], steps[c] - fit->allowance);
                texel->high[c] = fmin(texel->high[c], steps[c] + fit->allowance);
            }
        }
    }
}

/* The change from texel x - 1 to x, or 0 beyond the ends. */
static double jump_at(const texel_fit *fit, uint32_t x) {
    double jump = 0;
    for (int c = 0; x > 0 && x < fit->width && c < TEX_CHANNELS; c++)
        jump = fmax(jump, fabs(fit->texels[x].value[c] - fit->texels[x - 1].value[c]));
    return jump;
}

/* A jump that no line could hide, and that dwarfs those on both sides of it. */
static bool is_hard_edge(const texel_fit *fit, uint32_t x) {
    const double beside = fmax(jump_at(fit, x - 1), jump_at(fit, x + 1));
    return jump_at(fit, x) > fmax(fmax(2 * fit->allowance, 1.5), fit->swatches ? 0 : 3 * beside);
}

/* Carries the slope at a band's outermost texel on for the half texel to its border. `inward` is 1
 * or -1, and the band has `count` texels. */
static tex_target border_beyond(const tex_target *texel, ptrdiff_t inward, size_t count,
                                double position) {
    tex_target border = *texel;
    border.position = position;
    for (int c = 0; count > 1 && c < TEX_CHANNELS; c++) {
        double middles[3];
        for (size_t i = 0; i < 3; i++) {
            const tex_target *inner = texel + inward * (ptrdiff_t)TEX_MIN(i, count - 1);
            middles[i] = (inner->low[c] + inner->high[c]) / 2;
        }
        const double near = middles[0] - middles[1];
        const double far = count > 2 ? middles[1] - middles[2] : near;
        const double slope = tex_clamp(near, fmin(far, 0), fmax(far, 0));
        /* A little short of half, so that a tie rounds toward the texel. */
        const double value = tex_clamp(middles[0] + 0.499 * slope, 0, 255);
        border.value[c] = texel->value[c] == round(texel->value[c]) ? round(value) : value;
    }
    return border;
}

/* A GPU holds an image's outermost texel, so its slope goes on only where that is plainly a line.
 */
static size_t texels_in_line(const texel_fit *fit, const tex_target *texel, ptrdiff_t inward,
                             size_t count) {
    for (int c = 0; count > 2 && c < TEX_CHANNELS; c++) {
        const double bend =
            texel->value[c] - 2 * texel[inward].value[c] + texel[2 * inward].value[c];
        if (fabs(bend) > fmax(2 * fit->allowance, 2))
            return 1;
    }
    return count > 2 ? count : 1;
}

static void fit_band(tex_ramp_builder *builder, const texel_fit *fit, uint32_t start,
                     uint32_t end) {
    tex_target *first = &fit->texels[start];
    tex_target *last = &fit->texels[end - 1];
    const tex_target neighbours[] = {first[-1], last[1]};
    const size_t count = end - start;
    first[-1] = border_beyond(first, 1, start > 0 ? count : texels_in_line(fit, first, 1, count),
                              position_of(fit, start));
    last[1] =
        border_beyond(last, -1, end < fit->width ? count : texels_in_line(fit, last, -1, count),
                      position_of(fit, end));
    (void)tex_builder_add_targets(builder, first - 1, count + 2);
    first[-1] = neighbours[0];
    last[1] = neighbours[1];
}

static tex_ramp_builder fit_bands(const texel_fit *fit) {
    tex_ramp_builder builder = {0};
    for (uint32_t start = 0, x = 1; x <= fit->width; x++) {
        if (x == fit->width || is_hard_edge(fit, x)) {
            fit_band(&builder, fit, start, x);
            start = x;
        }
    }
    return builder;
}

/* Cel ramps and palettes are often kept as a texel a tone. In a few texels, or where lines would
 * save hardly any stops, that is what the image is taken for. */
static bool holds_swatches(const texel_fit *fit, const tex_ramp_builder *lines) {
    enum { FEW_TEXELS = 8, LARGEST_PALETTE = 64 };
    return fit->width <= FEW_TEXELS ||
           (fit->width <= LARGEST_PALETTE &&
            4 * tex_builder_stop_count(lines) >= 3 * (size_t)fit->width);
}

static tex_status measure_error(tex_ramp *ramp, const tex_image *image, uint32_t first,
                                uint32_t count, tex_error *error) {
    tex_image baked;
    TEX_TRY(tex_ramp_bake(&baked, ramp, error));
    for (uint32_t y = first; y < first + count; y++) {
        if (y == first || !same_bytes(image, y, image, y - 1))
            ramp->fit_error = fmax(ramp->fit_error, tex_row_distance(image, y, &baked, 0));
    }
    tex_image_free(&baked);
    return TEX_OK;
}

tex_status tex_fit_rows(tex_ramp **ramp, const tex_image *image, uint32_t first, uint32_t count,
                        double tolerance, tex_error *error) {
    *ramp = NULL;
    tex_target *room = calloc(image->shape.width + 2, sizeof *room);
    if (!room)
        return TEX_FAIL_MEMORY(error);
    /* Between two 8-bit codes, a line that strays by under half a step rounds back. */
    const bool coded = image->shape.sample == TEX_SAMPLE_U8;
    texel_fit fit = {.image = image,
                     .width = image->shape.width,
                     .allowance = coded ? floor(tolerance) + 0.3 : tex_fit_allowance(tolerance),
                     .texels = room + 1};
    aim_at_rows(&fit, first, count);
    tex_ramp_builder builder = fit_bands(&fit);
    fit.swatches = holds_swatches(&fit, &builder);
    if (fit.swatches && !tex_builder_is_spoiled(&builder)) {
        tex_buffer_free(&builder.stops);
        builder = fit_bands(&fit);
    }
    free(room);
    tex_ramp_params params = tex_ramp_defaults();
    params.width = fit.width;
    params.bits = !coded && tolerance < 1 ? TEX_BITS_16 : TEX_BITS_8;
    TEX_TRY(tex_ramp_builder_finish(ramp, &builder, params, error));
    return tex_ramp_keep_if_ok(ramp, measure_error(*ramp, image, first, count, error));
}

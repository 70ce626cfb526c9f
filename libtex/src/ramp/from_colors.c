/* A picture's main colours as a ramp: k-means in Oklab, with each cluster standing for a colour
 * that is really in the picture. */
#include "color/spaces.h"
#include "core/image.h"
#include "ramp/from_image.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    uint32_t side; /* texels that are sampled along each side */
    int32_t
        speck_contrast; /* of 255: a texel this unlike three of its four neighbours is a speck */
    double rare_share;  /* so are colours that, with those near them, cover less than this */
    float lightness_weight; /* a ramp should climb, rather than wander between hues */
    float near_enough;      /* in Oklab: this close to a cluster's mean, the commoner colour wins */
    uint32_t rounds;
} tuning = {256, 48, 0.005, 2, 0.02F, 16};

enum { CELLS = 16, CELL_WIDTH = 256 / CELLS };

typedef struct swatch {
    uint32_t rgb; /* 0xRRGGBB */
    uint32_t count;
    float lab[3];
    uint32_t cluster;
} swatch;

typedef struct palette {
    swatch *items;
    size_t count;
} palette;

/* False for a texel that is more clear than opaque. */
static bool code_at(uint32_t *rgb, const tex_image *image, bool linear, uint32_t x, uint32_t y) {
    float rgba[4];
    tex_image_pixel(image, x, y, rgba);
    *rgb = 0;
    for (size_t c = 0; c < 3; c++) {
        const double value = tex_clamp((double)rgba[c], 0, 1);
        *rgb = *rgb << 8 | (uint32_t)lround(255 * (linear ? tex_srgb_from_linear(value) : value));
    }
    return rgba[3] >= 0.5F;
}

static int32_t channel_of(uint32_t rgb, size_t channel) {
    return (int32_t)(rgb >> (16 - 8 * channel) & 0xFF);
}

static bool is_speck(uint32_t rgb, const tex_image *image, bool linear, uint32_t x, uint32_t y) {
    static const int32_t steps[][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    size_t unlike = 0;
    for (size_t i = 0; i < TEX_COUNT_OF(steps); i++) {
        uint32_t other = 0;
        bool differs =
            !code_at(&other, image, linear,
                     tex_edge_index((int64_t)x + steps[i][0], image->shape.width, TEX_EDGE_CLAMP),
                     tex_edge_index((int64_t)y + steps[i][1], image->shape.height, TEX_EDGE_CLAMP));
        for (size_t c = 0; c < 3; c++)
            differs |= abs(channel_of(rgb, c) - channel_of(other, c)) > tuning.speck_contrast;
        unlike += differs;
    }
    return unlike >= 3;
}

/* Removes those whose count is 0, unless that is most of them: then they are the picture. */
static void drop_specks(palette *colors) {
    size_t kept = 0;
    for (size_t i = 0; i < colors->count; i++)
        kept += colors->items[i].count;
    const bool keep_all = 2 * kept < colors->count;
    kept = 0;
    for (size_t i = 0; i < colors->count; i++) {
        if (keep_all || colors->items[i].count)
            colors->items[kept++] = (swatch){.rgb = colors->items[i].rgb, .count = 1};
    }
    colors->count = kept;
}

static void sample(palette *colors, const tex_image *image, bool linear) {
    const tex_shape shape = image->shape;
    const uint32_t across = TEX_MIN(shape.width, tuning.side);
    const uint32_t down = TEX_MIN(shape.height, tuning.side);
    for (uint32_t row = 0; row < down; row++) {
        for (uint32_t column = 0; column < across; column++) {
            /* Each line starts a little further on, so that no regular pattern is missed. */
            const uint32_t x = (column * shape.width + row * 97 % shape.width) / across;
            const uint32_t y = (row * shape.height + column * 97 % shape.height) / down;
            uint32_t rgb = 0;
            if (code_at(&rgb, image, linear, x, y))
                colors->items[colors->count++] =
                    (swatch){.rgb = rgb, .count = !is_speck(rgb, image, linear, x, y)};
        }
    }
    drop_specks(colors);
}

/* With a margin of one cell all round. */
static size_t cell_of(uint32_t rgb) {
    size_t cell = 0;
    for (size_t c = 0; c < 3; c++)
        cell = cell * (CELLS + 2) + (size_t)channel_of(rgb, c) / CELL_WIDTH + 1;
    return cell;
}

static void drop_rare_colors(palette *colors) {
    enum { STRIDE = CELLS + 2 };
    uint32_t cells[STRIDE * STRIDE * STRIDE] = {0};
    for (size_t i = 0; i < colors->count; i++)
        cells[cell_of(colors->items[i].rgb)]++;
    for (size_t i = 0; i < colors->count; i++) {
        const size_t corner = cell_of(colors->items[i].rgb) - (STRIDE * STRIDE + STRIDE + 1);
        uint32_t nearby = 0;
        for (size_t n = 0; n < 27; n++)
            nearby += cells[corner + (n / 9 * STRIDE + n / 3 % 3) * STRIDE + n % 3];
        colors->items[i].count = nearby >= tuning.rare_share * (double)colors->count;
    }
    drop_specks(colors);
}

static int compare_codes(const void *a, const void *b) {
    return (int)((const swatch *)a)->rgb - (int)((const swatch *)b)->rgb;
}

static int compare_lightness(const void *a, const void *b) {
    const swatch *first = a;
    const swatch *second = b;
    const int order = (first->lab[0] > second->lab[0]) - (first->lab[0] < second->lab[0]);
    return order ? order : compare_codes(a, b);
}

static void merge_equals(palette *colors) {
    float linear[256];
    tex_fill_linear_table(linear, TEX_COUNT_OF(linear));
    qsort(colors->items, colors->count, sizeof *colors->items, compare_codes);
    size_t kept = 0;
    for (size_t i = 0; i < colors->count; i++) {
        swatch color = colors->items[i];
        if (kept > 0 && colors->items[kept - 1].rgb == color.rgb) {
            colors->items[kept - 1].count++;
            continue;
        }
        tex_oklab_from_linearf(color.lab, linear[channel_of(color.rgb, 0)],
                               linear[channel_of(color.rgb, 1)], linear[channel_of(color.rgb, 2)]);
        color.lab[0] *= tuning.lightness_weight;
        colors->items[kept++] = color;
    }
    colors->count = kept;
}

static float squared_distance(const swatch *a, const swatch *b) {
    float sum = 0;
    for (size_t c = 0; c < 3; c++)
        sum += (a->lab[c] - b->lab[c]) * (a->lab[c] - b->lab[c]);
    return sum;
}

/* Puts each colour with its nearest mean, and gives the one that is farthest from any. */
static const swatch *assign(palette *colors, const swatch *means, uint32_t count) {
    const swatch *farthest = colors->items;
    float largest = -1;
    for (swatch *color = colors->items; color < colors->items + colors->count; color++) {
        float least = INFINITY;
        for (uint32_t k = 0; k < count; k++) {
            const float distance = squared_distance(color, &means[k]);
            color->cluster = distance < least ? k : color->cluster;
            least = fminf(least, distance);
        }
        farthest = least > largest ? color : farthest;
        largest = fmaxf(largest, least);
    }
    return farthest;
}

static void move_mean(swatch *mean, const palette *colors, uint32_t cluster) {
    double sums[3] = {0};
    double total = 0;
    for (const swatch *color = colors->items; color < colors->items + colors->count; color++) {
        if (color->cluster != cluster)
            continue;
        total += color->count;
        for (size_t c = 0; c < 3; c++)
            sums[c] += (double)color->lab[c] * color->count;
    }
    for (size_t c = 0; c < 3 && total > 0; c++)
        mean->lab[c] = (float)(sums[c] / total);
}

/* NULL for a cluster that came out empty. */
static const swatch *typical_of(const swatch *mean, const palette *colors, uint32_t cluster) {
    const swatch *typical = NULL;
    float least = INFINITY;
    for (const swatch *color = colors->items; color < colors->items + colors->count; color++) {
        const float cost =
            (squared_distance(color, mean) + tuning.near_enough * tuning.near_enough) /
            sqrtf((float)color->count);
        if (color->cluster == cluster && cost < least) {
            typical = color;
            least = cost;
        }
    }
    return typical;
}

/* Returns how many it found, from dark to light. */
static size_t find_main_colors(swatch *found, palette *colors, uint32_t count) {
    swatch means[TEX_MAX_RAMP_COLORS] = {colors->items[0]};
    for (uint32_t k = 1; k < count; k++)
        means[k] = *assign(colors, means, k);
    for (uint32_t round = 0; round < tuning.rounds; round++) {
        assign(colors, means, count);
        for (uint32_t k = 0; k < count; k++)
            move_mean(&means[k], colors, k);
    }
    size_t total = 0;
    for (uint32_t k = 0; k < count; k++) {
        const swatch *typical = typical_of(&means[k], colors, k);
        if (typical)
            found[total++] = *typical;
    }
    qsort(found, total, sizeof *found, compare_lightness);
    return total;
}

tex_status tex_ramp_from_colors(tex_ramp **ramp, const tex_image *image, bool linear,
                                uint32_t count, tex_error *error) {
    palette colors = {.items = calloc((size_t)tuning.side * tuning.side, sizeof(swatch))};
    if (!colors.items)
        return TEX_FAIL_MEMORY(error);
    sample(&colors, image, linear);
    drop_rare_colors(&colors);
    merge_equals(&colors);
    swatch found[TEX_MAX_RAMP_COLORS];
    const size_t total = colors.count ? find_main_colors(found, &colors, count) : 0;
    free(colors.items);
    if (total == 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "is transparent, so it has no colours to take");
    tex_stop stops[TEX_MAX_RAMP_COLORS];
    for (size_t i = 0; i < total; i++) {
        const uint32_t rgb = found[i].rgb;
        stops[i] = tex_stop_at(i ? tex_round_to((double)i / (double)(total - 1), 4) : 0,
                               tex_rgb(channel_of(rgb, 0) / 255.0, channel_of(rgb, 1) / 255.0,
                                       channel_of(rgb, 2) / 255.0));
    }
    tex_ramp_params params = tex_ramp_defaults();
    params.mixing.space = TEX_SPACE_OKLAB;
    return tex_ramp_create(ramp, stops, total, &params, error);
}

#include "meaning/appearance.h"

#include "pixel/normals/diagnosis.h"

#include <math.h>

/* Shares of the pixels, or values in 0..1, unless they are steps of 255. */
static const struct {
    size_t samples;
    float stray_share;
    float grey, tinted;
    float alpha_range, cut_out_share;
    float extreme, binary_share;
    float least_range, packed_correlation;
    double dither_steps, lossy_steps, sharp_slack, soft_slack;
    uint32_t strip_aspect, atlas_aspect, thin_strip, soft_band, least_slices;
    float least_rise, column_noise, wandering;
} limits = {
    .samples = 1 << 14,
    .stray_share = 0.05F,       /* JPEG's worst blocks, and a signature in a corner */
    .grey = 0.025F,             /* six steps, as JPEG and BC1 leave */
    .tinted = 0.006F,           /* more than the one step that dithering adds */
    .alpha_range = 0.08F,       /* more than compression does to a constant */
    .cut_out_share = 0.01F,     /* is wholly clear, and as much wholly solid */
    .extreme = 0.01F,           /* from 0 or 1 */
    .binary_share = 0.9F,       /* the rest are smoothed edges, which a curve barely moves */
    .least_range = 0.04F,       /* a channel that spans less is constant */
    .packed_correlation = 0.4F, /* light and shade tie a picture's channels above 0.7 */
    .dither_steps = 4.5,        /* image editors dither a gradient by two steps either way */
    .lossy_steps = 16.5,        /* JPEG and BC1 on a gradient */
    .sharp_slack = 0.99,        /* rows from its place that rounding moves a band's edge... */
    .soft_slack = 1.5,          /* ...and that a blurred edge spreads */
    .strip_aspect = 16,         /* only ramps, palettes and trims are as long */
    .atlas_aspect = 4,          /* squarer bands are as likely stripes */
    .thin_strip = 32,           /* rows; up to here, each row may be a ramp of its own */
    .soft_band = 4,             /* rows; from here, resizing may have blurred a band's edge */
    .least_slices = 8,          /* no colour-grading table is coarser */
    .least_rise = 0.1F,         /* from one end of a ramp to the other */
    .column_noise = 0.018F,     /* the dither again */
    .wandering = 4,             /* a gradient's green travels its span once or twice */
};

/* In 8-bit steps, and of a wide image at some of its columns. Stops once it is past `enough`. */
static double row_distance(const tex_image *image, uint32_t first, uint32_t second, double enough) {
    enum { MOST_COLUMNS = 256 };
    const uint32_t width = image->shape.width;
    double largest = 0;
    for (uint32_t x = 0; x < width && largest <= enough; x += (width - 1) / MOST_COLUMNS + 1) {
        float pixels[2][4];
        tex_image_pixel(image, x, first, pixels[0]);
        tex_image_pixel(image, x, second, pixels[1]);
        largest = fmax(largest, (double)tex_pixel_distance(pixels[0], pixels[1], 4) * UINT8_MAX);
    }
    return largest;
}

double tex_largest_row_change(const tex_image *image) {
    double largest = 0;
    for (uint32_t y = 1; y < image->shape.height; y++)
        largest = fmax(largest, row_distance(image, 0, y, HUGE_VAL));
    return largest;
}

/* Whether the rows at which bands start are, but for some, those that part the image evenly. */
static bool fits_grid(const uint32_t *edges, uint32_t count, uint32_t height, uint32_t bands) {
    const uint32_t band_height = height / bands;
    if (band_height == 1 && (height > limits.thin_strip || bands != height))
        return false;
    const double slack = band_height >= limits.soft_band ? limits.soft_slack : limits.sharp_slack;
    uint32_t used = 0;
    double last = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double line = round((double)edges[i] * bands / height);
        if (line == 0 || line == bands || fabs(line * height / bands - edges[i]) > slack)
            return false;
        used += line != last;
        last = line;
    }
    /* Neighbouring ramps may be the same, but most differ. */
    return 2 * used >= bands;
}

/* An atlas changes at its bands' edges alone, where a two-way gradient drifts from row to row. */
static tex_row_bands find_bands(const tex_image *image, bool lossy) {
    const double tolerance = lossy ? limits.lossy_steps : limits.dither_steps;
    const uint32_t height = image->shape.height;
    tex_row_bands bands = {.count = 1};
    uint32_t edges[TEX_MOST_BANDS];
    bool drifts = false;
    for (uint32_t y = 1, top = 0; y < height && bands.count <= TEX_MOST_BANDS; y++) {
        if (row_distance(image, top, y, tolerance) <= tolerance)
            continue;
        drifts = drifts || (!lossy && row_distance(image, y - 1, y, tolerance) <= tolerance);
        edges[bands.count++ - 1] = top = y;
        bands.first_change = edges[0];
    }
    const uint32_t most = drifts || bands.count > TEX_MOST_BANDS ? 0 : 2 * bands.count;
    for (uint32_t n = 2; n <= TEX_MIN(most, height) && !bands.atlas_rows; n++)
        bands.atlas_rows = fits_grid(edges, bands.count - 1, height, n) ? n : 0;
    return bands;
}

static bool runs_downward(const tex_image *image) {
    for (uint32_t y = 0; y < image->shape.height; y++) {
        float row[3][4];
        for (uint32_t i = 0; i < 3; i++)
            tex_image_pixel(image, i * (image->shape.width - 1) / 2, y, row[i]);
        if (fmaxf(tex_pixel_distance(row[0], row[1], 4), tex_pixel_distance(row[0], row[2], 4)) >
            limits.column_noise)
            return false;
    }
    return true;
}

/* Whether green goes up and down many times along lines across the image, or else down it. */
static bool wanders(const tex_image *image, bool across) {
    enum { LINES = 3, POINTS = 64 };
    const tex_shape shape = image->shape;
    float travel = 0;
    float span = 0;
    for (uint32_t line = 1; line <= LINES; line++) {
        const uint32_t aside = line * POINTS / (LINES + 1);
        float values[POINTS];
        for (uint32_t i = 0; i < POINTS; i++) {
            float pixel[4];
            tex_image_pixel(image, (across ? i : aside) * shape.width / POINTS,
                            (across ? aside : i) * shape.height / POINTS, pixel);
            values[i] = tex_clampf(pixel[1], 0, 1);
            travel += i ? fabsf(values[i] - values[i - 1]) : 0;
        }
        span += tex_quantile(values, POINTS, 1) - tex_quantile(values, POINTS, 0);
    }
    return travel > limits.wandering * span;
}

/* A colour-grading table lays its N slices of N by N in a strip or a grid. Red changes across most
 * of them, and green down. */
static bool is_lookup_table(const tex_image *image) {
    const tex_shape shape = image->shape;
    const uint32_t side = (uint32_t)lround(cbrt((double)tex_pixel_count(shape)));
    if (side < limits.least_slices || (size_t)side * side * side != tex_pixel_count(shape))
        return false;
    const uint32_t columns = shape.width / side;
    if (columns == 0 || shape.width % side != 0 || shape.height % side != 0)
        return false;
    float blues[2] = {0};
    uint32_t graded = 0;
    for (uint32_t slice = 0; slice < side; slice++) {
        const uint32_t x = slice % columns * side;
        const uint32_t y = slice / columns * side;
        float corners[3][4];
        tex_image_pixel(image, x, y, corners[0]);
        tex_image_pixel(image, x + side - 1, y, corners[1]);
        tex_image_pixel(image, x, y + side - 1, corners[2]);
        graded += fabsf(corners[1][0] - corners[0][0]) > limits.least_rise &&
                  fabsf(corners[2][1] - corners[0][1]) > limits.least_rise;
        blues[slice > 0] = corners[0][2];
    }
    /* A normal map of as many tiles has the same blue in each. */
    return 2 * graded > side &&
           (shape.height == side || fabsf(blues[1] - blues[0]) > limits.least_rise);
}

static bool looks_like_ramp(const tex_image *image, const tex_appearance *seen) {
    const tex_shape shape = image->shape;
    const tex_row_bands bands = seen->bands;
    if (seen->lookup_table)
        return false;
    /* Every row of a photographed trim strip differs from the last. */
    if (shape.width >= limits.strip_aspect * shape.height)
        return 2 * shape.height <= limits.thin_strip || 2 * bands.count <= shape.height;
    /* Ramps are RGB; a grey image whose rows are alike is more likely stripes. */
    if (shape.channels < 3 || (seen->grey && shape.width < 2 * shape.height))
        return false;
    float ends[2][4];
    tex_image_pixel(image, 0, 0, ends[0]);
    tex_image_pixel(image, shape.width - 1, 0, ends[1]);
    return tex_pixel_distance(ends[0], ends[1], 3) >= limits.least_rise &&
           (bands.count == 1 ||
            (bands.atlas_rows && shape.width >= limits.atlas_aspect * shape.height));
}

/* An unused channel is left at 0 or 1, and the others hold maps that need not resemble each other.
 */
bool tex_has_unrelated_channels(tex_samples *samples) {
    bool varies[3];
    for (size_t c = 0; c < 3; c++) {
        const float low = tex_channel_quantile(samples, c, limits.stray_share);
        const float high = tex_channel_quantile(samples, c, 1 - limits.stray_share);
        if (high < limits.extreme || low > 1 - limits.extreme)
            return true;
        varies[c] = high - low > limits.least_range;
    }
    for (size_t c = 0; c < 3; c++) {
        const size_t other = (c + 1) % 3;
        for (size_t i = 0; i < samples->count; i++)
            samples->values[i] = samples->pixels[i][c];
        if (varies[c] && varies[other] &&
            tex_channel_correlation(samples, other) < limits.packed_correlation)
            return true;
    }
    return false;
}

static void read_samples(tex_appearance *seen, tex_samples *samples) {
    float clear = 0;
    float solid = 0;
    float extreme = 0;
    for (size_t i = 0; i < samples->count; i++) {
        const float *pixel = samples->pixels[i];
        clear += pixel[3] == 0;
        solid += pixel[3] == 1;
        bool all_extreme = true;
        for (size_t c = 0; c < 3; c++)
            all_extreme = all_extreme && fminf(pixel[c], 1 - pixel[c]) < limits.extreme;
        extreme += all_extreme;
    }
    const float count = (float)samples->count;
    const float color = tex_color_quantile(samples, 1 - limits.stray_share);
    seen->grey = color < limits.grey;
    seen->tinted = seen->grey && color > limits.tinted;
    seen->alpha_varies =
        solid < count && tex_channel_quantile(samples, 3, 1) - tex_channel_quantile(samples, 3, 0) >
                             limits.alpha_range;
    seen->cut_out = fminf(clear, solid) > limits.cut_out_share * count;
    seen->binary = extreme > limits.binary_share * count;
    seen->plain = true;
    for (size_t i = 1; i < samples->count && seen->plain; i++)
        seen->plain =
            tex_pixel_distance(samples->pixels[0], samples->pixels[i], 3) < limits.least_rise;
    seen->packed = !seen->grey && tex_has_unrelated_channels(samples);
}

tex_status tex_find_appearance(tex_appearance *appearance, const tex_image *image,
                               tex_file_info file, tex_error *error) {
    *appearance = (tex_appearance){0};
    tex_samples samples;
    TEX_TRY(tex_samples_take(&samples, image, limits.samples, error));
    read_samples(appearance, &samples);
    tex_samples_free(&samples);
    const bool wanders_across = wanders(image, true);
    const bool is_strip = image->shape.width >= limits.atlas_aspect * image->shape.height;
    /* Comparing whole rows is slow, and of a large texture it can tell nothing. */
    appearance->bands = is_strip || !wanders_across || image->shape.height <= TEX_MOST_BANDS
                            ? find_bands(image, tex_is_lossy(file))
                            : (tex_row_bands){.count = TEX_MOST_BANDS + 1};
    /* In a small picture, too, every row or two differs from the last. */
    const uint32_t rows = appearance->bands.atlas_rows;
    if (is_strip ? rows == image->shape.height && wanders_across
                 : rows * limits.soft_band > image->shape.height)
        appearance->bands.atlas_rows = 0;
    appearance->lookup_table = is_lookup_table(image);
    appearance->runs_downward = appearance->bands.count > 1 && runs_downward(image);
    appearance->ramp_like = looks_like_ramp(image, appearance);
    appearance->textured = !appearance->ramp_like && wanders_across && wanders(image, false);
    return TEX_OK;
}

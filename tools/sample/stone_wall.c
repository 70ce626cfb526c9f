/* Makes the sample texture: a wall of rough-hewn stones that tiles both ways.
 * Usage: stone_wall ALBEDO HEIGHT. Lengths here are shares of the tile's side. */
#include <tex/file.h>

#include <math.h>
#include <stdio.h>

enum { SIDE = 512, COURSES = 7, MOST_STONES = 6, FACETS = 7 };

static const double TAU = 6.283185307179586;
static const double HALF_JOINT = 0.0045;
static const double BEVEL = 0.022;

typedef struct stone {
    uint32_t id;
    double x, y; /* of the point, from the stone's centre */
    double half_width, half_height;
} stone;

static double mix(double from, double to, double share) {
    return from + (to - from) * share;
}

static double ease(double from, double to, double value) {
    const double t = fmin(fmax((value - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

/* A repeatable number in 0..1 for each pair. */
static double chance(uint32_t a, uint32_t b) {
    uint32_t bits = a * 0x9e3779b1U + b * 0x85ebca77U + 0x2545f491U;
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    return bits * 0x1p-32;
}

/* Gradient noise of about -1..1, with `cells` cells a side. */
static double noise(double x, double y, uint32_t cells, uint32_t seed) {
    x = (x + 1) * cells;
    y = (y + 1) * cells;
    double sum = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const uint32_t column = (uint32_t)x + corner % 2;
        const uint32_t row = (uint32_t)y + corner / 2;
        const double angle = TAU * chance(column % cells + row % cells * cells, seed);
        const double weight = ease(1, 0, fabs(x - column)) * ease(1, 0, fabs(y - row));
        sum += weight * (cos(angle) * (x - column) + sin(angle) * (y - row));
    }
    return 2 * sum;
}

static double octaves(double x, double y, uint32_t cells, uint32_t count, uint32_t seed) {
    double sum = 0;
    for (uint32_t octave = 0; octave < count; octave++)
        sum += noise(x, y, cells << octave, seed + octave) / (1U << octave);
    return sum;
}

/* Parts a loop of length 1 into `count` uneven spans, and finds the one that holds `place`. */
static uint32_t find_span(double place, uint32_t count, uint32_t seed, double unevenness,
                          double *from_centre, double *half_length) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += 1 + unevenness * chance(i, seed);
    place -= floor(place);
    for (uint32_t i = 0;; i++) {
        const double length = (1 + unevenness * chance(i, seed)) / total;
        if (place < length || i + 1 == count) {
            *half_length = length / 2;
            *from_centre = place - length / 2;
            return i;
        }
        place -= length;
    }
}

static stone stone_at(double x, double y) {
    const double bent_x = x + 0.007 * octaves(x, y, 6, 3, 10);
    const double bent_y = y + 0.009 * noise(x, y, 3, 20) + 0.004 * octaves(x, y, 8, 3, 21);
    stone found;
    const uint32_t course =
        find_span(bent_y + 0.06, COURSES, 31, 0.7, &found.y, &found.half_height);
    const uint32_t count = found.half_height > 0.5 / COURSES ? 4 : 5;
    found.id = course * MOST_STONES + find_span(bent_x + 0.37 * course, count, 40 + course, 1.1,
                                                &found.x, &found.half_width);
    return found;
}

/* How far the point lies inside the stone, each of whose corners is rounded differently. */
static double depth_inside(const stone *at) {
    const uint32_t corner = (at->x > 0) + 2U * (at->y > 0);
    const double radius = mix(0.014, 0.046, chance(at->id, 50 + corner));
    const double beyond_x = fabs(at->x) - at->half_width + HALF_JOINT + radius;
    const double beyond_y = fabs(at->y) - at->half_height + HALF_JOINT + radius;
    return radius - hypot(fmax(beyond_x, 0), fmax(beyond_y, 0)) - fmin(fmax(beyond_x, beyond_y), 0);
}

/* The face, as a chisel leaves it: a soft minimum of planes that fall away from the middle. */
static double hewn_face(const stone *at) {
    const double sharpness = 70;
    double sum = exp(-sharpness * 0.02 * at->x / at->half_width);
    for (uint32_t facet = 0; facet < FACETS; facet++) {
        const double angle = TAU * (facet + chance(at->id, 60 + facet)) / FACETS;
        const double along =
            cos(angle) * at->x / at->half_width + sin(angle) * at->y / at->half_height;
        const double start = mix(0.15, 0.7, chance(at->id, 70 + facet));
        sum += exp(sharpness * (along - start) * mix(0.15, 0.4, chance(at->id, 80 + facet)));
    }
    return -log(sum) / sharpness;
}

static void paint(double x, double y, uint8_t color[3], uint16_t *height) {
    static const double stones[][3] = {
        {198, 186, 166}, {176, 174, 172}, {208, 184, 150}, {160, 164, 170},
        {190, 164, 138}, {212, 202, 184}, {178, 168, 154},
    };
    static const double mortar[3] = {88, 78, 70};
    static const double moss[3] = {104, 126, 66};

    const stone at = stone_at(x, y);
    const double inside = depth_inside(&at) + 0.0012 * octaves(x, y, 40, 2, 90);
    const double grain = octaves(x, y, 14, 4, 100);
    const double pit = ease(0.78, 1.1, noise(x, y, 44, 110) + 0.3 * noise(x, y, 5, 111));
    const double shoulder = sin(TAU / 4 * fmin(fmax(inside / BEVEL, 0), 1));
    const double top = mix(0.62, 0.8, chance(at.id, 120)) + hewn_face(&at) + 0.022 * grain;
    const double bed = 0.08 + 0.015 * octaves(x, y, 48, 2, 130);
    *height = (uint16_t)lround(UINT16_MAX * (bed + shoulder * (top - 0.035 * pit - 0.08)));

    const double *base = stones[(size_t)(chance(at.id, 141) * 7)];
    const double worn_edge = ease(0.003, 0.009, inside) * ease(0.022, 0.010, inside);
    const double shade =
        mix(0.92, 1.04, chance(at.id, 150)) * mix(0.78, 1, ease(0, 0.008, inside)) + 0.045 * grain +
        0.05 * worn_edge - 0.09 * pit + 0.018 * noise(x, y, 170, 160);
    const double growth = octaves(x, y, 3, 2, 170) + 0.35 * octaves(x, y, 36, 2, 180);
    const double mossy = 0.8 * ease(0.3, 0.75, growth - 45 * fmax(inside, 0));
    for (size_t c = 0; c < 3; c++) {
        const double bare =
            mix(mortar[c] * (0.6 + 5 * bed), base[c] * shade, ease(-0.0012, 0.0018, inside));
        color[c] = (uint8_t)lround(fmin(mix(bare, moss[c] * (1 + 0.1 * grain), mossy), UINT8_MAX));
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: stone_wall ALBEDO HEIGHT\n", stderr);
        return 2;
    }
    static uint8_t colors[SIDE][SIDE][3];
    static uint16_t heights[SIDE][SIDE];
    for (size_t y = 0; y < SIDE; y++) {
        for (size_t x = 0; x < SIDE; x++)
            paint(((double)x + 0.5) / SIDE, ((double)y + 0.5) / SIDE, colors[y][x], &heights[y][x]);
    }
    const tex_image albedo = {{SIDE, SIDE, 3, TEX_SAMPLE_U8}, .pixels = colors};
    const tex_image height = {{SIDE, SIDE, 1, TEX_SAMPLE_U16}, .pixels = heights};
    tex_write_params params = tex_write_defaults();
    params.compression = TEX_COMPRESSION_SMALL;
    tex_error error;
    if (tex_image_save(&albedo, argv[1], &params, &error) != TEX_OK ||
        tex_image_save(&height, argv[2], &params, &error) != TEX_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    return 0;
}

#include "render/font.h"

#include "core/common.h"

#include <math.h>

/* Strokes, parted by spaces. A stroke joins points, each two hex digits: x, then y. A point after
 * '~' is not reached, but bends the line to the next one. A line of no length is a dot. */
static const char *const glyphs[] = {
    [' '] = "",
    ['!'] = "3e38 3434",
    ['"'] = "2e2b 4e4b",
    ['#'] = "2d15 5d45 0b6b 0767",
    ['$'] = "6c~5d3d~0d0b~0939~6967~6535~1506 3f33",
    ['%'] = "046e 1e~0e0c~0b1b~2b2c~2e1e 57~4746~4454~6466~6757",
    ['&'] = "641b~0e3e~5e4b18~0706~0424~5468",
    ['\''] = "3e3b",
    ['('] = "4f~2c29~2643",
    [')'] = "2f~4c49~4623",
    ['*'] = "3d37 1c58 5c18",
    ['+'] = "3c36 0969",
    [','] = "3522",
    ['-'] = "1858",
    ['.'] = "3434",
    ['/'] = "135f",
    ['0'] = "3e~6e6b67~6434~04070b~0e3e 4b27",
    ['1'] = "1c3e34 1454",
    ['2'] = "0c~1e3e~6e6b~69370464",
    ['3'] = "0d~1e3e~6e6c~6939 29~6967~6434~1405",
    ['4'] = "545e0767",
    ['5'] = "6e1e09~1a3a~6a67~6434~1405",
    ['6'] = "5e~0e0807~0434~6467~6a3a~0a07",
    ['7'] = "0e6e24",
    ['8'] = "39~0a0c~0e3e~6e6c~6a39~0907~0434~6467~6939",
    ['9'] = "14~646a6b~6e3e~0e0b~0838~686b",
    [':'] = "3a3a 3535",
    [';'] = "3a3a 3522",
    ['<'] = "5c1956",
    ['='] = "0a6a 0767",
    ['>'] = "1c5916",
    ['?'] = "0c~1e3e~6e6b~6a3938 3434",
    ['@'] = "54~0408~0e3e~6e6a675748 4b~1b19~1748~5a4b",
    ['A'] = "043e64 1757",
    ['B'] = "040e3e~6e6c~6939 0939~6967~643404",
    ['C'] = "6d~5e3e~0e0b07~0434~5465",
    ['D'] = "040e2e~6e6a68~642404",
    ['E'] = "6e0e0464 0959",
    ['F'] = "6e0e04 0959",
    ['G'] = "6d~5e3e~0e0b07~0434~54656949",
    ['H'] = "0e04 6e64 0969",
    ['I'] = "1e5e 3e34 1454",
    ['J'] = "2e5e57~5424~1405",
    ['K'] = "0e04 6e08 2964",
    ['L'] = "0e0464",
    ['M'] = "040e386e64",
    ['N'] = "040e646e",
    ['O'] = "3e~6e6b67~6434~04070b~0e3e",
    ['P'] = "040e3e~6e6b~683808",
    ['Q'] = "3e~6e6b67~6434~04070b~0e3e 4562",
    ['R'] = "040e3e~6e6c~693909 3964",
    ['S'] = "6d~5e3e~0e0c~0a39~6866~6434~1405",
    ['T'] = "0e6e 3e34",
    ['U'] = "0e07~0434~64676e",
    ['V'] = "0e346e",
    ['W'] = "0e143a546e",
    ['X'] = "0e64 6e04",
    ['Y'] = "0e396e 3934",
    ['Z'] = "0e6e0464",
    ['['] = "4f2f2343",
    ['\\'] = "1f53",
    [']'] = "2f4f4323",
    ['^'] = "1b3e5b",
    ['_'] = "0262",
    ['`'] = "2f4d",
    ['a'] = "1a~2b3b~6b6864 6838~0806~0424~5466",
    ['b'] = "0e04 08~0b3b~6b6867~6434~0407",
    ['c'] = "6a~5b3b~0b0807~0434~5465",
    ['d'] = "6e64 3b~6b6867~6434~040708~0b3b",
    ['e'] = "0868~6b3b~0b0807~0434~5465",
    ['f'] = "6e4e~2e2c24 0b5b",
    ['g'] = "6b64~6131~2112 3b~6b6867~6434~040708~0b3b",
    ['h'] = "0e04 08~0b3b~6b6864",
    ['i'] = "1b3b34 1454 3e3e",
    ['j'] = "1b4b43~4111 4e4e",
    ['k'] = "0e04 5b07 2864",
    ['l'] = "1e3e36~3454",
    ['m'] = "0b04 09~0b2b~3b3934 39~3b5b~6b6964",
    ['n'] = "0b04 08~0b3b~6b6864",
    ['o'] = "3b~6b6867~6434~040708~0b3b",
    ['p'] = "0b01 3b~6b6867~6434~040708~0b3b",
    ['q'] = "6b61 3b~6b6867~6434~040708~0b3b",
    ['r'] = "1b14 18~1b4b~5b6a",
    ['s'] = "6a~5b3b~0b09~0838~6866~6434~1405",
    ['t'] = "2d26~244464 0b6b",
    ['u'] = "0b07~0434~6467 6b64",
    ['v'] = "0b346b",
    ['w'] = "0b1439546b",
    ['x'] = "0b64 6b04",
    ['y'] = "0b34 6b34~2101",
    ['z'] = "0b6b0464",
    ['{'] = "5f~3f3c~3919~3936~3353",
    ['|'] = "3f32",
    ['}'] = "1f~3f3c~3959~3936~3313",
    ['~'] = "08~1a39~586a",
};
static const char BOX[] = "141d5d5414";

enum { CURVE_STEPS = 6 };
static const float LEFT_BEARING = 1.5F;
static const float DOT_RADIUS = 0.4F; /* beyond the stroke's own width */

typedef struct point {
    float x, y;
} point;

static float hex_value(char digit) {
    return (float)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
}

static point read_point(const char **path) {
    const char *digits = *path;
    *path += 2;
    return (point){hex_value(digits[0]) + LEFT_BEARING, hex_value(digits[1])};
}

static point between(point a, point b, float share) {
    return (point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static float distance_to_line(point p, point a, point b) {
    const point along = {b.x - a.x, b.y - a.y};
    const float length_squared = along.x * along.x + along.y * along.y;
    if (length_squared == 0)
        return hypotf(p.x - a.x, p.y - a.y) - DOT_RADIUS;
    const float share = ((p.x - a.x) * along.x + (p.y - a.y) * along.y) / length_squared;
    const point nearest = between(a, b, tex_clampf(share, 0, 1));
    return hypotf(p.x - nearest.x, p.y - nearest.y);
}

static float distance_to_curve(point p, point start, point bend, point end) {
    float distance = INFINITY;
    point from = start;
    for (int step = 1; step <= CURVE_STEPS; step++) {
        const float share = (float)step / CURVE_STEPS;
        const point to = between(between(start, bend, share), between(bend, end, share), share);
        distance = fminf(distance, distance_to_line(p, from, to));
        from = to;
    }
    return distance;
}

float tex_glyph_distance(unsigned char character, float x, float y) {
    const char *path =
        character < TEX_COUNT_OF(glyphs) && glyphs[character] ? glyphs[character] : BOX;
    const point p = {x, y};
    float distance = INFINITY;
    while (*path) {
        point from = read_point(&path);
        while (*path && *path != ' ') {
            const bool curved = *path == '~';
            path += curved;
            const point next = read_point(&path);
            const point to = curved ? read_point(&path) : next;
            distance = fminf(distance, curved ? distance_to_curve(p, from, next, to)
                                              : distance_to_line(p, from, to));
            from = to;
        }
        path += *path == ' ';
    }
    return distance;
}

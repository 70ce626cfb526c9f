/* Round any loop on a real surface the slopes add up to no rise at all. Round one that crosses an
 * island's edge, or the padding beyond it, they do not. */
#include "pixel/normals/atlas.h"

#include "pixel/normals/measures.h"

enum { SIDE = 8, MOST_BOXES_ACROSS = 96, FEWEST_BOXES = 6 };

typedef struct box {
    float stored[SIDE][SIDE][2]; /* x and y */
} box;

static box read_box(const tex_image *normals, tex_layout layout, uint32_t left, uint32_t top) {
    box read;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        float pixel[4];
        tex_image_pixel(normals, left + i % SIDE, top + i / SIDE, pixel);
        read.stored[i / SIDE][i % SIDE][0] = pixel[x_channel(layout)];
        read.stored[i / SIDE][i % SIDE][1] = pixel[GREEN];
    }
    return read;
}

static bool is_same(const float a[2], const float b[2]) {
    return a[0] == b[0] && a[1] == b[1];
}

static bool is_flat(float x, float y) {
    return fmaxf(fabsf(x - 0.5F), fabsf(y - 0.5F)) < limits.atlas.flat;
}

/* Whether whole squares of a chessboard over the image are blank, as no tiling relief leaves them.
 */
static bool has_blank_squares(const tex_image *normals, tex_layout layout) {
    enum { SQUARES = 8, POINTS = 8, ACROSS = SQUARES * POINTS, FEWEST_BLANK = 4 };
    size_t blank = 0;
    for (uint32_t square = 0; square < SQUARES * SQUARES; square++) {
        bool all_flat = true;
        for (uint32_t i = 0; all_flat && i < POINTS * POINTS; i++) {
            float pixel[4];
            tex_image_pixel(
                normals, (square % SQUARES * POINTS + i % POINTS) * normals->shape.width / ACROSS,
                (square / SQUARES * POINTS + i / POINTS) * normals->shape.height / ACROSS, pixel);
            all_flat = is_flat(pixel[x_channel(layout)], pixel[GREEN]);
        }
        blank += all_flat;
    }
    return blank >= FEWEST_BLANK;
}

typedef struct filling {
    float flat;    /* shares of the box */
    float streaks; /* not flat, but the same as two neighbours in line, as padding is */
} filling;

static filling measure_filling(const box *part) {
    static const int steps[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    const float inner = (SIDE - 2) * (SIDE - 2);
    filling found = {0};
    for (int y = 1; y < SIDE - 1; y++) {
        for (int x = 1; x < SIDE - 1; x++) {
            const float *own = part->stored[y][x];
            bool in_line = false;
            for (size_t i = 0; i < TEX_COUNT_OF(steps); i++)
                in_line |= is_same(own, part->stored[y + steps[i][0]][x + steps[i][1]]) &&
                           is_same(own, part->stored[y - steps[i][0]][x - steps[i][1]]);
            *(is_flat(own[0], own[1]) ? &found.flat : &found.streaks) += in_line;
        }
    }
    return (filling){found.flat / inner, found.streaks / inner};
}

static float slope_of(const float stored[2], size_t axis) {
    const float x = component(stored[0]);
    const float y = component(stored[1]);
    return (axis ? y : x) / fmaxf(z_at_tilt(x * x + y * y), limits.green.least_z);
}

/* The rise round the box for either direction of green, as a share of how much the slopes vary
 * along the way. False where they hardly do. */
static bool measure_tears(float tears[2], const box *part) {
    float rises[2] = {0};
    float variation = 0;
    for (int i = 0; i < SIDE; i++) {
        const float weight = i == 0 || i == SIDE - 1 ? 0.5F : 1;
        const float *ends[2][2] = {{part->stored[0][i], part->stored[SIDE - 1][i]},
                                   {part->stored[i][0], part->stored[i][SIDE - 1]}};
        for (size_t axis = 0; axis < 2; axis++) {
            const float along = slope_of(ends[axis][0], axis) - slope_of(ends[axis][1], axis);
            const float across = slope_of(ends[axis][0], !axis) - slope_of(ends[axis][1], !axis);
            rises[axis] += weight * along;
            variation += weight * (fabsf(along) + fabsf(across));
        }
    }
    if (variation < 2 * SIDE * limits.atlas.least_slope)
        return false;
    tears[0] = fabsf(rises[0] + rises[1]) / variation;
    tears[1] = fabsf(rises[0] - rises[1]) / variation;
    return true;
}

typedef struct tally {
    float boxes;
    float torn[2]; /* for either direction of green */
} tally;

static void count_box(tally *kind, const float tears[2]) {
    kind->boxes++;
    for (size_t green = 0; green < 2; green++)
        kind->torn[green] += tears[green] > limits.atlas.torn;
}

/* 0 where noise explains them. */
static float count_torn(tally kind) {
    const float torn = fminf(kind.torn[0], kind.torn[1]);
    return torn > fmaxf(limits.atlas.torn_share * kind.boxes, FEWEST_BOXES) ? torn : 0;
}

tex_atlas tex_find_atlas(const tex_image *normals, tex_layout layout) {
    const tex_shape shape = normals->shape;
    /* An odd stride, so that islands on a grid do not all end between two boxes. */
    const uint32_t stride =
        TEX_MAX(TEX_MAX(shape.width, shape.height) / MOST_BOXES_ACROSS, SIDE / 2) | 1;
    tally flat = {0};
    tally padding = {0};
    for (uint32_t top = 0; top + SIDE <= shape.height; top += stride) {
        for (uint32_t left = 0; left + SIDE <= shape.width; left += stride) {
            const box part = read_box(normals, layout, left, top);
            const filling found = measure_filling(&part);
            float tears[2];
            if (found.flat + found.streaks >= limits.atlas.filler_share &&
                measure_tears(tears, &part))
                count_box(found.streaks <= limits.atlas.stray_share * (1 - found.flat) ? &flat
                                                                                       : &padding,
                          tears);
        }
    }
    /* A box stands for this much of an edge, in sides of the image. */
    const float edge =
        (float)(stride * stride) / (float)(SIDE * TEX_MAX(shape.width, shape.height));
    const float cut = edge * count_torn(flat);
    const float padded = edge * count_torn(padding);
    if (cut > fmaxf(padded, limits.atlas.cut_length) && !tex_has_alpha(shape))
        return TEX_ATLAS_UNPADDED;
    return cut + padded > limits.atlas.least_length || has_blank_squares(normals, layout)
               ? TEX_ATLAS_PADDED
               : TEX_ATLAS_NONE;
}

/* How much a seam shows: one that was cut, or that of a picture laid beside itself. */
#include "maps/tile/lattice.h"
#include "maps/tile/parts.h"
#include "pixel/correlation.h"
#include "pixel/samples.h"

#include <math.h>

/* Lengths are in texels of a picture of TEX_PATTERN_SIDE. */
enum { RUN = 12, REACH = 2, SLACK = 3, BAND = 8 };
enum { BORDER_LINES = 64, BORDER_POINTS = 512, DETAIL_SPAN = 3, EDGE_POINTS = 127 };

static const struct {
    float unseen_step;   /* in stored lightness, on an even surface */
    float fewest_joints; /* the share of a seam below which a broken one or two do not matter */
    float full_match;    /* a pattern's correlation across a seam that cannot be seen */
    float faint_cues;    /* the squares of a texel's cues that are only grain */
    float border_margin; /* a border may differ by a little more than other lines do */
    float some_relation, sure_relation; /* from 0 for strangers to 1 for neighbours */
    float least_grain;                  /* in correlation, between neighbours over strangers */
} tuning = {0.025F, 0.12F, 0.7F, 0.5F, 1.1F, 0.25F, 0.5F, 0.15F};

typedef struct seam_walk {
    const tex_seams *seams;
    const tex_image *colors;
    const tex_plane *joints;
    bool down;
} seam_walk;

/* Where one layer shows `line` of the seam, in the small picture. */
static tex_point place_of(const seam_walk *walk, uint32_t line, uint32_t layer) {
    const tex_seam *across = &walk->seams->across, *down = &walk->seams->down;
    const tex_seam *seam = walk->down ? down : across;
    const uint32_t along = TEX_MIN(seam->path[line] + layer * seam->period, seam->side - 1);
    const uint32_t x =
        walk->down ? line + (line < across->path[along] ? across->period : 0) : along;
    return (tex_point){(double)x * walk->colors->shape.width / across->side,
                       (double)(walk->down ? along : line) * walk->colors->shape.height /
                           down->side};
}

static float lightness(const tex_image *image, int64_t x, int64_t y) {
    float rgba[4];
    tex_image_pixel(image, tex_edge_index(x, image->shape.width, TEX_EDGE_CLAMP),
                    tex_edge_index(y, image->shape.height, TEX_EDGE_CLAMP), rgba);
    return tex_clampf((rgba[0] + rgba[1] + rgba[2]) / 3, 0, 1) * tex_clampf(rgba[3], 0, 1);
}

static float beside(const seam_walk *walk, tex_point at, int32_t off) {
    return lightness(walk->colors, (int64_t)at.x + (walk->down ? 0 : off),
                     (int64_t)at.y + (walk->down ? off : 0));
}

static float joint_near(const tex_plane *joints, tex_point at, int32_t reach) {
    float most = 0;
    for (int64_t y = (int64_t)at.y - reach; y <= (int64_t)at.y + reach; y++) {
        const float *row = tex_plane_row(joints, tex_edge_index(y, joints->height, TEX_EDGE_CLAMP));
        for (int64_t x = (int64_t)at.x - reach; x <= (int64_t)at.x + reach; x++)
            most = fmaxf(most, row[tex_edge_index(x, joints->width, TEX_EDGE_CLAMP)]);
    }
    return most;
}

/* The step between the layers' means over short runs, against the same within one layer. */
static void rate_seam(tex_seams *seams, const seam_walk *walk) {
    const tex_seam *seam = walk->down ? &seams->down : &seams->across;
    const uint32_t count =
        walk->down ? TEX_MAX(walk->colors->shape.width * seam->lines / seams->across.side, 1)
                   : walk->colors->shape.height;
    float step = 0, own = 0, steps = 0, owns = 0, runs = 0, met = 0, broken = 0;
    for (uint32_t i = 0; i < count && seam->period < seam->side; i++) {
        const uint32_t line = (uint32_t)((uint64_t)i * seam->lines / count);
        const tex_point a = place_of(walk, line, 0), b = place_of(walk, line, 1);
        float hidden = 0;
        if (walk->joints->values) {
            const bool in_a = joint_near(walk->joints, a, 0) > 0.7F,
                       in_b = joint_near(walk->joints, b, 0) > 0.7F;
            met += (float)(in_a || in_b);
            broken += (float)((in_a && joint_near(walk->joints, b, SLACK) < 0.4F) ||
                              (in_b && joint_near(walk->joints, a, SLACK) < 0.4F));
            hidden = (float)(in_a || in_b);
        }
        for (int32_t off = 0; off <= REACH; off++) {
            step += (1 - hidden) * (beside(walk, a, off) - beside(walk, b, off));
            own += (1 - hidden) * (beside(walk, a, off) - beside(walk, a, off + 2 * REACH + 1));
        }
        if (i % RUN == RUN - 1) {
            steps += step * step, owns += own * own, runs++;
            step = own = 0;
        }
    }
    const float scale = 1 / (RUN * (REACH + 1) * sqrtf(fmaxf(runs, 1)));
    step = sqrtf(steps) * scale / (sqrtf(owns) * scale + tuning.unseen_step);
    seams->step = fmaxf(seams->step, tex_clampf(step / 2 - 0.15F, 0, 1));
    seams->broken = fmaxf(
        seams->broken, fminf(1, 1.25F * broken / fmaxf(met, tuning.fewest_joints * (float)count)));
}

/* The cut weaves round joints that do not meet, so the pattern is compared to each side of it. */
static float out_of_step(const seam_walk *walk, const tex_image *cues) {
    const tex_seam *seam = walk->down ? &walk->seams->down : &walk->seams->across;
    const tex_shape shape = cues->shape;
    float differences = 0, squares = 0;
    for (uint32_t line = 0; line < seam->lines; line += seam->lines / TEX_PATTERN_SIDE + 1) {
        const tex_point a = place_of(walk, line, 0), b = place_of(walk, line, 1);
        for (int32_t off = -BAND; off <= BAND; off++) {
            const double x = walk->down ? 0 : off, y = walk->down ? off : 0;
            if (fmin(fmin(a.x, b.x) + x, a.y + y) < 0 || fmax(a.x, b.x) + x >= shape.width ||
                b.y + y >= shape.height)
                continue;
            const tex_cues near = tex_cues_row(cues, (uint32_t)(a.y + y))[(size_t)(a.x + x)];
            const tex_cues far = tex_cues_row(cues, (uint32_t)(b.y + y))[(size_t)(b.x + x)];
            differences += tex_cues_sum((near - far) * (near - far));
            squares += tex_cues_sum(near * near + far * far) + tuning.faint_cues;
        }
    }
    const float match = 1 - differences / fmaxf(squares, tuning.faint_cues);
    return tex_clampf(1 - match / tuning.full_match, 0, 1);
}

void tex_rate_seams(tex_seams *seams, const tex_image *colors, const tex_plane *joints,
                    const tex_image *cues, float regularity) {
    for (size_t down = 0; down < 2; down++) {
        const seam_walk walk = {seams, colors, joints, down};
        rate_seam(seams, &walk);
        if (regularity > 0)
            seams->broken = fmaxf(seams->broken, regularity * out_of_step(&walk, cues));
    }
}

typedef struct line_pair {
    float step;    /* the mean difference */
    float related; /* how far their fine detail correlates, either way */
} line_pair;

/* Of two columns, or two rows. */
static line_pair compare_lines(const tex_image *image, bool down, uint32_t first, uint32_t second) {
    const uint32_t length = down ? image->shape.width : image->shape.height;
    const uint32_t count = TEX_MIN(length, (uint32_t)BORDER_POINTS);
    float details[2][BORDER_POINTS] = {0}, step = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t at = i * length / count;
        float values[2][2];
        for (uint32_t k = 0; k < 4; k++) {
            const uint32_t line = k / 2 ? second : first, place = at + k % 2 * DETAIL_SPAN;
            values[k / 2][k % 2] =
                down ? lightness(image, place, line) : lightness(image, line, place);
        }
        step += fabsf(values[0][0] - values[1][0]) / (float)count;
        for (size_t k = 0; k < 2; k++)
            details[k][i] = values[k][0] - values[k][1];
    }
    return (line_pair){step, fabsf(tex_correlation(details[0], details[1], 1, count))};
}

/* Whether the border is a straight edge of a kind that the picture has within it too. */
static bool is_inner_edge(const tex_image *image, bool down, float step) {
    const uint32_t side = down ? image->shape.height : image->shape.width;
    const uint32_t length = down ? image->shape.width : image->shape.height;
    float before = 0, edge = 0;
    for (uint32_t i = 0; i <= side; i++) {
        const uint32_t line = (i + side - 1) % side;
        float mean = 0;
        for (uint32_t k = 0; k < EDGE_POINTS; k++) {
            const uint32_t at = k * length / EDGE_POINTS;
            mean += (down ? lightness(image, at, line) : lightness(image, line, at)) / EDGE_POINTS;
        }
        if (i == 1)
            edge = mean - before;
        else if (i > 1 && fabsf(edge) > step / 2 && fabsf(mean - before - edge) < fabsf(edge) / 5)
            return true;
        before = mean;
    }
    return false;
}

/* Lines that were neighbours share their grain, even where a joint's edge lies between them. Grain
 * that is too fine for that leaves the size of the step. */
static bool borders_meet(const tex_image *image, bool down) {
    const uint32_t side = down ? image->shape.height : image->shape.width;
    float steps[BORDER_LINES], near[BORDER_LINES], far[BORDER_LINES];
    for (uint32_t i = 0; i < BORDER_LINES; i++) {
        /* Between JPEG's blocks, as the border is. */
        const uint32_t line = i * (side - 8) / BORDER_LINES | 7;
        const line_pair pair = compare_lines(image, down, line, line + 1);
        steps[i] = pair.step, near[i] = pair.related;
        far[i] = compare_lines(image, down, line, (line + side / 4 + 7 * i) % side).related;
    }
    const line_pair border = compare_lines(image, down, side - 1, 0);
    const float low = tex_quantile(far, BORDER_LINES, 0.5F),
                high = tex_quantile(near, BORDER_LINES, 0.5F);
    const float related = (border.related - low) / fmaxf(high - low, 0.01F);
    const float step = (border.step - 1.0F / UINT8_MAX) / tuning.border_margin;
    const bool is_grainy = high - low > tuning.least_grain;
    if (step <= tex_quantile(steps, BORDER_LINES, 0.5F) ||
        (is_grainy && related > tuning.sure_relation))
        return true;
    /* A side that is a power of two is a texture's, and no camera's. */
    const bool is_texture = (side & (side - 1)) == 0;
    const bool is_usual = step <= tex_quantile(steps, BORDER_LINES, 1);
    const bool is_related = is_grainy && related > tuning.some_relation;
    return (is_texture ? is_usual || is_related : is_usual && is_related) ||
           is_inner_edge(image, down, border.step);
}

bool tex_tiles_already(const tex_image *image) {
    return borders_meet(image, false) && borders_meet(image, true);
}

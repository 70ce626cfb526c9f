/* Makes the sample character, a small witch with a staff, as figure.obj and figure.mtl in the
 * working folder. */
#include "core/common.h"
#include "mesh/vector.h"

#include <math.h>
#include <stdio.h>

enum { AROUND = 40, ALONG = 28 };

typedef enum material {
    FACE,
    SKIN,
    HAIR,
    CLOTH,
    TRIM,
    GOLD,
    WOOD,
    GEM,
    EYE,
    GLINT,
    BLUSH,
    MATERIALS
} material;

/* In linear light. */
static const struct {
    const char *name;
    double color[3];
} PALETTE[] = {
    {"Face", {0.95, 0.66, 0.5}},  {"Skin", {0.95, 0.66, 0.5}},  {"Hair", {0.85, 0.2, 0.05}},
    {"Cloth", {0.1, 0.13, 0.48}}, {"Trim", {0.9, 0.86, 0.8}},   {"Gold", {0.95, 0.58, 0.08}},
    {"Wood", {0.25, 0.1, 0.04}},  {"Gem", {0.1, 0.8, 0.62}},    {"Eye", {0.02, 0.04, 0.07}},
    {"Glint", {1, 1, 1}},         {"Blush", {0.95, 0.38, 0.33}}};

/* How the radius goes from one end of a limb to the other. */
typedef enum outline { EGG, ROD, LOCK, CONE, BELL } outline;

/* Every piece is a round cross-section swept along a quadratic Bezier curve. */
typedef struct limb {
    material material;
    outline outline;
    tex_vec3 start, bend, end;
    double width, depth; /* the greatest radii */
    bool mirrored;       /* there is another on the left */
} limb;

static const limb LIMBS[] = {
    {FACE, EGG, {0, 1.62, 0}, {0, 2.4, 0}, {0, 3.3, 0}, 0.95, 0.86, false},
    {EYE, EGG, {0.36, 2.02, 0.7}, {0.37, 2.24, 0.77}, {0.37, 2.46, 0.79}, 0.135, 0.06, true},
    {GEM, EGG, {0.36, 2.06, 0.745}, {0.365, 2.14, 0.775}, {0.37, 2.22, 0.8}, 0.09, 0.04, true},
    {GLINT, EGG, {0.32, 2.29, 0.83}, {0.32, 2.34, 0.835}, {0.32, 2.39, 0.84}, 0.048, 0.02, false},
    {GLINT,
     EGG,
     {-0.41, 2.29, 0.82},
     {-0.41, 2.34, 0.825},
     {-0.41, 2.39, 0.83},
     0.048,
     0.02,
     false},
    {BLUSH, EGG, {0.44, 1.99, 0.61}, {0.56, 2.01, 0.56}, {0.66, 2.04, 0.45}, 0.06, 0.03, true},
    {EYE, ROD, {-0.1, 1.98, 0.7}, {0, 1.86, 0.64}, {0.1, 1.98, 0.7}, 0.016, 0.016, false},
    {HAIR, EGG, {0, 1.55, -0.3}, {0, 2.5, -0.22}, {0, 3.4, -0.05}, 1.04, 0.86, false},
    {HAIR, LOCK, {0, 3.25, 0.3}, {0.02, 3.05, 1}, {-0.06, 2.4, 0.9}, 0.27, 0.14, false},
    {HAIR, LOCK, {0.2, 3.25, 0.25}, {0.42, 3.05, 0.9}, {0.45, 2.52, 0.81}, 0.25, 0.14, true},
    {HAIR, LOCK, {0.4, 3.2, 0.1}, {1.05, 2.8, 0.7}, {0.78, 1.75, 0.42}, 0.2, 0.2, true},
    {HAIR, LOCK, {0.7, 2.5, -0.25}, {1.25, 1.9, -0.2}, {1.2, 1.25, -0.05}, 0.28, 0.28, true},
    {CLOTH, EGG, {0, 2.98, -0.08}, {0.01, 3.06, -0.1}, {0.02, 3.14, -0.12}, 1.62, 1.45, false},
    {CLOTH, CONE, {0, 3.12, -0.1}, {-0.05, 4.75, -0.35}, {0.95, 4.45, -0.3}, 0.92, 0.88, false},
    {GOLD, ROD, {0, 3.17, -0.12}, {0, 3.3, -0.138}, {0.002, 3.45, -0.16}, 0.92, 0.89, false},
    {GOLD, EGG, {1, 4.3, -0.3}, {1, 4.43, -0.3}, {1, 4.56, -0.3}, 0.13, 0.13, false},
    {CLOTH, BELL, {0, 0.42, 0}, {0, 1.1, 0}, {0, 1.8, 0}, 0.8, 0.68, false},
    {TRIM, EGG, {0, 0.36, 0}, {0, 0.47, 0}, {0, 0.58, 0}, 0.86, 0.74, false},
    {TRIM, EGG, {0, 1.42, 0.02}, {0, 1.58, 0.02}, {0, 1.74, 0.02}, 0.56, 0.52, false},
    {GOLD, EGG, {0, 1.14, 0.52}, {0, 1.21, 0.5}, {0, 1.28, 0.48}, 0.07, 0.05, false},
    {GOLD, EGG, {0, 0.86, 0.61}, {0, 0.93, 0.59}, {0, 1, 0.57}, 0.07, 0.05, false},
    {CLOTH, BELL, {-1.02, 1.2, 0.42}, {-0.68, 1.25, 0.15}, {-0.25, 1.48, 0}, 0.25, 0.25, false},
    {CLOTH, BELL, {0.9, 0.92, 0.2}, {0.66, 1.25, 0.08}, {0.25, 1.48, 0}, 0.25, 0.25, false},
    {SKIN, EGG, {-1.14, 1.04, 0.52}, {-1.14, 1.2, 0.52}, {-1.14, 1.36, 0.52}, 0.16, 0.16, false},
    {SKIN, EGG, {0.96, 0.7, 0.23}, {0.96, 0.84, 0.23}, {0.96, 0.98, 0.23}, 0.14, 0.14, false},
    {WOOD, ROD, {0.28, 0.05, 0}, {0.28, 0.25, 0}, {0.27, 0.45, 0}, 0.16, 0.16, true},
    {WOOD, EGG, {0.3, -0.06, 0.12}, {0.3, 0.08, 0.12}, {0.3, 0.22, 0.12}, 0.2, 0.33, true},
    {WOOD, ROD, {-1.02, -0.05, 0.55}, {-1.1, 1.2, 0.55}, {-1.5, 2.2, 0.62}, 0.055, 0.055, false},
    {GOLD, EGG, {-1.47, 2.12, 0.62}, {-1.5, 2.2, 0.62}, {-1.53, 2.28, 0.62}, 0.16, 0.16, false},
    {GEM, EGG, {-1.52, 2.23, 0.63}, {-1.6, 2.45, 0.64}, {-1.68, 2.67, 0.65}, 0.23, 0.23, false},
};

static double radius_at(outline shape, double t) {
    const double round = 2 * sqrt(fmax(t * (1 - t), 0));
    const double blunt = pow(round, 0.15);
    switch (shape) {
    case EGG:
        return round;
    case ROD:
        return blunt;
    case LOCK:
        return 1.35 * round * sqrt(1 - t);
    case CONE:
        return blunt * (0.04 + pow(1 - t, 1.15)) * 1.1;
    default:
        return blunt * (1.15 - 0.7 * t);
    }
}

static tex_vec3 between(tex_vec3 a, tex_vec3 b, double t) {
    return tex_vec3_add(tex_vec3_scale(a, 1 - t), tex_vec3_scale(b, t));
}

static tex_vec3 point_of(const limb *piece, int column, int row) {
    const double t = 0.5 - 0.5 * cos(TEX_PI * row / ALONG);
    const double angle = 2 * TEX_PI * column / AROUND;
    const tex_vec3 from = between(piece->start, piece->bend, t);
    const tex_vec3 to = between(piece->bend, piece->end, t);
    const tex_vec3 ahead = tex_vec3_unit(tex_vec3_sub(to, from));
    const tex_vec3 side =
        tex_vec3_unit(tex_vec3_cross(tex_vec3_sub(piece->end, piece->start), (tex_vec3){0, 0, 1}));
    const tex_vec3 front = tex_vec3_unit(tex_vec3_cross(side, ahead));
    const tex_vec3 across =
        tex_vec3_add(tex_vec3_scale(tex_vec3_cross(ahead, front), piece->width * sin(angle)),
                     tex_vec3_scale(front, piece->depth * cos(angle)));
    return tex_vec3_add(between(from, to, t), tex_vec3_scale(across, radius_at(piece->outline, t)));
}

/* Normals are left to the reader. */
static void write_limb(FILE *obj, const limb *piece, int mirror) {
    enum { VERTICES = AROUND * (ALONG + 1) };
    fprintf(obj, "usemtl %s\n", PALETTE[piece->material].name);
    for (int i = 0; i < VERTICES; i++) {
        const tex_vec3 point = point_of(piece, mirror * (i % AROUND), i / AROUND);
        fprintf(obj, "v %.5f %.5f %.5f\n", mirror * point.x, point.y, point.z);
    }
    for (int i = 0; i < AROUND * ALONG; i++) {
        const int here = i - VERTICES;
        const int next = i - i % AROUND + (i + 1) % AROUND - VERTICES;
        fprintf(obj, "f %d %d %d %d\n", here, next, next + AROUND, here + AROUND);
    }
}

int main(void) {
    FILE *mtl = fopen("figure.mtl", "w");
    for (size_t i = 0; mtl && i < MATERIALS; i++)
        fprintf(mtl, "newmtl %s\nKd %g %g %g\n", PALETTE[i].name, PALETTE[i].color[0],
                PALETTE[i].color[1], PALETTE[i].color[2]);
    FILE *obj = mtl && fclose(mtl) == 0 ? fopen("figure.obj", "w") : NULL;
    if (!obj) {
        perror("figure");
        return 1;
    }
    fputs("mtllib figure.mtl\n", obj);
    for (size_t i = 0; i < TEX_COUNT_OF(LIMBS); i++) {
        write_limb(obj, &LIMBS[i], 1);
        if (LIMBS[i].mirrored)
            write_limb(obj, &LIMBS[i], -1);
    }
    return fclose(obj) != 0;
}

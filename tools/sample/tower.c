/* Makes the sample mesh: a round stone tower under a metal roof, as OBJ text on standard output.
 * Its materials are those of tower.mtl. */
#include <math.h>
#include <stddef.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static const double TAU = 6.283185307179586;
static const double WALL_RADIUS = 0.8;
static const double REPEATS = 3; /* of a texture round the wall */
static const double TRIM_REPEATS = 0.25;

typedef struct point {
    double x, y, z;
} point;

/* The point at (s, t) of a surface over the unit square. From outside, s runs right and t up. */
typedef point surface(const void *shape, double s, double t);

/* Normals are left to the reader, so an edge is as sharp as the faces beside it are narrow. */
static void write_patch(surface *at, const void *shape, int columns, int rows, double tiles) {
    const int width = columns + 1;
    double climbed = 0;
    for (int row = 0; row <= rows; row++) {
        const point here = at(shape, 0, (double)row / rows);
        const point below = at(shape, 0, fmax(row - 1, 0) / rows);
        climbed += hypot(hypot(here.x - below.x, here.z - below.z), here.y - below.y);
        for (int column = 0; column <= columns; column++) {
            const point p = at(shape, (double)column / columns, (double)row / rows);
            printf("v %ld %ld %ld\n", lround(p.x * 1e3), lround(p.y * 1e3), lround(p.z * 1e3));
            printf("vt %.3g %.3g\n", tiles * column / columns,
                   climbed * REPEATS / (TAU * WALL_RADIUS));
        }
    }
    for (int cell = 0; cell < columns * rows; cell++) {
        const int low = cell + cell / columns - width * (rows + 1);
        const int high = low + width;
        printf("f %d/%d %d/%d %d/%d %d/%d\n", low, low, low + 1, low + 1, high + 1, high + 1, high,
               high);
    }
}

/* Radius and height, from the bottom up. */
typedef struct profile {
    const double (*points)[2];
    int last;
} profile;

static point turned(const void *shape, double s, double t) {
    const profile *outline = shape;
    const double *at = outline->points[lround(t * outline->last)];
    return (point){-at[0] * sin(TAU * s), at[1], -at[0] * cos(TAU * s)};
}

#define TURN(points, columns)                                                                      \
    write_patch(turned, &(profile){points, COUNT_OF(points) - 1}, columns, COUNT_OF(points) - 1,   \
                REPEATS)

static const double WALL[][2] = {
    {0, 0},     {1.04, 0},   {1.06, 0.03}, {1.04, 0.2},  {1, 0.24},    {0.9, 0.27}, {0.86, 0.31},
    {0.8, 0.6}, {0.8, 1.62}, {0.84, 1.72}, {0.96, 1.84}, {0.98, 1.88}, {0.98, 2.2}};
static const double ROOF[][2] = {{0.9, 2.24},  {1.22, 2.14}, {1.25, 2.16}, {1.23, 2.2},
                                 {1.02, 2.32}, {0.86, 2.47}, {0.89, 2.48}, {0.88, 2.51},
                                 {0.69, 2.69}, {0.55, 2.87}, {0.58, 2.88}, {0.57, 2.91},
                                 {0.36, 3.17}, {0.2, 3.44},  {0.08, 3.7}};
static const double FINIAL[][2] = {{0.12, 3.62}, {0.13, 3.66}, {0.05, 3.72}, {0.11, 3.77},
                                   {0.14, 3.85}, {0.11, 3.93}, {0.04, 3.99}, {0, 4.24}};

/* A door or a window, on the wall. */
typedef struct arch {
    double angle, sill; /* in turns to the right of the front, and the height */
    double half_width, straight;
    double frame; /* its thickness */
} arch;

static point on_wall(const arch *opening, double across, double up, double out) {
    const double height = opening->sill + up;
    const double radius = WALL_RADIUS + fmax(0.6 - height, 0) / 4.8 + out;
    const double angle = TAU * opening->angle + across / WALL_RADIUS;
    return (point){radius * sin(angle), height, radius * cos(angle)};
}

enum { ARCH_STEPS = 10 }; /* the first and the last are its straight sides */

/* From the left of the sill, over the top and down again, `grown` outside the opening. */
static point on_arch(const arch *opening, double s, double grown, double out) {
    const double step = s * ARCH_STEPS;
    const double angle = TAU / 2 * fmin(fmax((step - 1) / (ARCH_STEPS - 2), 0), 1);
    const double radius = opening->half_width + grown;
    const double up = s > 0 && s < 1 ? opening->straight + radius * sin(angle) : 0;
    return on_wall(opening, -radius * cos(angle), up, out);
}

static point frame(const void *shape, double s, double t) {
    const arch *opening = shape;
    return on_arch(opening, s, opening->frame * (1 - cos(TAU / 2 * t)) / 2,
                   opening->frame * 0.7 * sin(TAU / 2 * t));
}

/* Upright strips, so that it follows the wall's curve. */
static point pane(const void *shape, double s, double t) {
    const arch *opening = shape;
    const double radius = opening->half_width;
    return on_wall(opening, -radius * cos(TAU / 2 * s),
                   t * (opening->straight + radius * sin(TAU / 2 * s)), 0.02);
}

/* A half-round strip across an opening. */
typedef struct bar {
    const arch *opening;
    double from[2], to[2];
    double radius;
} bar;

static point on_bar(const void *shape, double s, double t) {
    const bar *strip = shape;
    const double across = strip->to[0] - strip->from[0];
    const double up = strip->to[1] - strip->from[1];
    const double aside = -strip->radius * cos(TAU / 2 * t) / hypot(across, up);
    return on_wall(strip->opening, strip->from[0] + s * across - aside * up,
                   strip->from[1] + s * up + aside * across,
                   0.02 + strip->radius * sin(TAU / 2 * t));
}

static void write_bar(bar strip) {
    write_patch(on_bar, &strip, 3, 3, TRIM_REPEATS);
}

static void write_trim(const arch *opening) {
    const double side = opening->half_width;
    const double outside = side + opening->frame;
    const double spring = opening->straight;
    write_patch(frame, opening, ARCH_STEPS, 3, TRIM_REPEATS);
    write_bar((bar){opening, {-outside, 0}, {outside, 0}, opening->frame / 2});
    write_bar((bar){opening, {-side, 0.8 * spring}, {side, 0.8 * spring}, 0.016});
    write_bar((bar){opening, {0, 0}, {0, spring + side}, 0.016});
}

int main(void) {
    static const arch door = {0, 0.25, 0.25, 0.42, 0.09};
    static const arch windows[] = {{-0.105, 1.05, 0.14, 0.26, 0.05},
                                   {0.105, 1.05, 0.14, 0.26, 0.05},
                                   {-0.355, 1.05, 0.14, 0.26, 0.05},
                                   {0.355, 1.05, 0.14, 0.26, 0.05}};
    puts("mtllib tower.mtl\nusemtl pbr-stone");
    TURN(WALL, 36);
    puts("usemtl pbr-metal");
    TURN(ROOF, 36);
    puts("usemtl gold");
    TURN(FINIAL, 12);
    write_trim(&door);
    for (size_t i = 0; i < COUNT_OF(windows); i++)
        write_trim(&windows[i]);
    puts("usemtl door");
    write_patch(pane, &door, ARCH_STEPS - 2, 2, TRIM_REPEATS);
    puts("usemtl window");
    for (size_t i = 0; i < COUNT_OF(windows); i++)
        write_patch(pane, &windows[i], ARCH_STEPS - 2, 1, TRIM_REPEATS);
    return 0;
}

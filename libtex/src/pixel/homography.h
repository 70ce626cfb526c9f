/* Projective maps of the plane. Y runs down the picture. */
#ifndef TEX_PIXEL_HOMOGRAPHY_H
#define TEX_PIXEL_HOMOGRAPHY_H

typedef struct tex_point {
    double x, y;
} tex_point;

/* Rows of the matrix that multiplies the column (x, y, 1). */
typedef struct tex_homography {
    double m[3][3];
} tex_homography;

static inline tex_point tex_project(const tex_homography *h, tex_point p) {
    const double scale = 1 / (h->m[2][0] * p.x + h->m[2][1] * p.y + h->m[2][2]);
    return (tex_point){(h->m[0][0] * p.x + h->m[0][1] * p.y + h->m[0][2]) * scale,
                       (h->m[1][0] * p.x + h->m[1][1] * p.y + h->m[1][2]) * scale};
}

/* Takes (0, 0) to `origin`, and the unit steps along x and y to `across` and `down`. */
static inline tex_homography tex_affine(tex_point across, tex_point down, tex_point origin) {
    return (tex_homography){
        {{across.x, down.x, origin.x}, {across.y, down.y, origin.y}, {0, 0, 1}}};
}

/* Takes the unit square to an upright rectangle. */
static inline tex_homography tex_rectangle(double left, double top, double width, double height) {
    return (tex_homography){{{width, 0, left}, {0, height, top}, {0, 0, 1}}};
}

/* `inner` is applied first. */
tex_homography tex_compose(tex_homography outer, tex_homography inner);
tex_homography tex_invert(tex_homography h);

/* Takes the unit square to the corners of a convex quadrilateral, clockwise from the top left. */
tex_homography tex_quadrilateral(const tex_point corners[4]);

#endif

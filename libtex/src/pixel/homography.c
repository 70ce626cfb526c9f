#include "pixel/homography.h"

#include <stddef.h>

tex_homography tex_compose(tex_homography outer, tex_homography inner) {
    tex_homography product = {0};
    for (size_t i = 0; i < 9; i++) {
        for (size_t k = 0; k < 3; k++)
            product.m[i / 3][i % 3] += outer.m[i / 3][k] * inner.m[k][i % 3];
    }
    return product;
}

/* The adjugate will do, since a homography's scale does not matter. */
tex_homography tex_invert(tex_homography h) {
    tex_homography inverse;
    for (size_t i = 0; i < 9; i++) {
        const double *a = h.m[(i % 3 + 1) % 3], *b = h.m[(i % 3 + 2) % 3];
        const size_t first = (i / 3 + 1) % 3, second = (i / 3 + 2) % 3;
        inverse.m[i / 3][i % 3] = a[first] * b[second] - a[second] * b[first];
    }
    return inverse;
}

/* Heckbert, "Fundamentals of Texture Mapping and Image Warping", 1989. */
tex_homography tex_quadrilateral(const tex_point corners[4]) {
    const tex_point a = corners[0], b = corners[1], c = corners[2], d = corners[3];
    const tex_point skew = {a.x - b.x + c.x - d.x, a.y - b.y + c.y - d.y};
    const tex_point right = {b.x - c.x, b.y - c.y}, bottom = {d.x - c.x, d.y - c.y};
    const double area = right.x * bottom.y - bottom.x * right.y;
    const double g = (skew.x * bottom.y - bottom.x * skew.y) / area;
    const double h = (right.x * skew.y - skew.x * right.y) / area;
    return (tex_homography){{{b.x - a.x + g * b.x, d.x - a.x + h * d.x, a.x},
                             {b.y - a.y + g * b.y, d.y - a.y + h * d.y, a.y},
                             {g, h, 1}}};
}

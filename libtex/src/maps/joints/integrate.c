/* Heights from a normal map: Poisson's equation, solved by multigrid V-cycles. */
#include "maps/joints/steps.h"

#include <math.h>

enum { CYCLES = 3, SWEEPS = 2, COARSEST_SIDE = 4 };

static inline uint32_t before(uint32_t index, uint32_t size, tex_edge edge) {
    if (index > 0)
        return index - 1;
    return edge == TEX_EDGE_WRAP ? size - 1 : 0;
}

static inline uint32_t after(uint32_t index, uint32_t size, tex_edge edge) {
    if (index + 1 < size)
        return index + 1;
    return edge == TEX_EDGE_WRAP ? 0 : index;
}

/* The divergence of the slopes. Each pixel's slope is shared between the steps to either side of
 * it, and no step crosses a clamped border. */
static tex_status measure_curvature(tex_plane *curvature, const tex_image *normals,
                                    tex_normal_form form, tex_edge edge, tex_error *error) {
    const uint32_t width = normals->shape.width;
    const uint32_t height = normals->shape.height;
    tex_plane rows;
    TEX_TRY(tex_plane_create(curvature, width, height, error));
    TEX_TRY(tex_plane_create(&rows, width, 3, error));
    const tex_vectors n = {tex_plane_row(&rows, 0), tex_plane_row(&rows, 1),
                           tex_plane_row(&rows, 2)};
    for (uint32_t y = 0; y < height; y++) {
        tex_load_normals(n, tex_image_row(normals, y), width, form, TEX_READ_CENTERED);
        float *row = tex_plane_row(curvature, y);
        float *above = tex_plane_row(curvature, before(y, height, edge));
        float *below = tex_plane_row(curvature, after(y, height, edge));
        for (uint32_t x = 0; x < width; x++) {
            const float scale = 0.5F / fmaxf(n.z[x], 0.25F);
            row[before(x, width, edge)] -= n.x[x] * scale;
            row[after(x, width, edge)] += n.x[x] * scale;
            above[x] += n.y[x] * scale;
            below[x] -= n.y[x] * scale;
        }
    }
    tex_plane_free(&rows);
    return TEX_OK;
}

typedef struct neighborhood {
    const float *above, *row, *below;
    uint32_t width;
    tex_edge edge;
} neighborhood;

static neighborhood around_row(const tex_plane *plane, uint32_t y, tex_edge edge) {
    return (neighborhood){tex_plane_row(plane, before(y, plane->height, edge)),
                          tex_plane_row(plane, y),
                          tex_plane_row(plane, after(y, plane->height, edge)), plane->width, edge};
}

static inline float sum_neighbors(const neighborhood *n, uint32_t x) {
    return n->row[before(x, n->width, n->edge)] + n->row[after(x, n->width, n->edge)] +
           n->above[x] + n->below[x];
}

/* Red-black Gauss-Seidel sweeps toward heights whose Laplacian is `curvature`. */
static void relax(tex_plane *heights, const tex_plane *curvature, tex_edge edge) {
    for (uint32_t pass = 0; pass < 2 * SWEEPS; pass++) {
        for (uint32_t y = 0; y < heights->height; y++) {
            const neighborhood around = around_row(heights, y, edge);
            const float *wanted = tex_plane_row(curvature, y);
            float *row = tex_plane_row(heights, y);
            for (uint32_t x = (y + pass) % 2; x < heights->width; x += 2)
                row[x] = (sum_neighbors(&around, x) - wanted[x]) / 4;
        }
    }
}

static tex_status run_cycle(tex_plane *heights, const tex_plane *curvature, tex_filtering filtering,
                            tex_error *error);

/* Relaxing settles only the finest detail, so what is still wrong is solved at half the size. */
static tex_status correct(tex_plane *heights, const tex_plane *curvature, tex_plane work[3],
                          tex_filtering filtering, tex_error *error) {
    tex_plane *fine = &work[0];
    tex_plane *missing = &work[1];
    tex_plane *correction = &work[2];
    const uint32_t width = heights->width;
    const uint32_t height = heights->height;
    TEX_TRY(tex_plane_create(correction, (width + 1) / 2, (height + 1) / 2, error));
    TEX_TRY(tex_plane_create(fine, width, height, error));
    const float area = (float)tex_plane_count(fine) / (float)tex_plane_count(correction);
    for (uint32_t y = 0; y < heights->height; y++) {
        const neighborhood around = around_row(heights, y, filtering.edge);
        const float *wanted = tex_plane_row(curvature, y);
        float *row = tex_plane_row(fine, y);
        for (uint32_t x = 0; x < around.width; x++)
            row[x] = (wanted[x] - sum_neighbors(&around, x) + 4 * around.row[x]) * area;
    }
    TEX_TRY(tex_resample(missing, fine, correction->width, correction->height, filtering, error));
    tex_plane_free(fine);
    TEX_TRY(run_cycle(correction, missing, filtering, error));
    TEX_TRY(tex_resample(fine, correction, width, height, filtering, error));
    for (size_t i = 0; i < tex_plane_count(fine); i++)
        heights->values[i] += fine->values[i];
    return TEX_OK;
}

static tex_status run_cycle(tex_plane *heights, const tex_plane *curvature, tex_filtering filtering,
                            tex_error *error) {
    relax(heights, curvature, filtering.edge);
    if (TEX_MIN(heights->width, heights->height) < COARSEST_SIDE)
        return TEX_OK;
    tex_plane work[3] = {0};
    const tex_status status = correct(heights, curvature, work, filtering, error);
    tex_planes_free(work, TEX_COUNT_OF(work));
    relax(heights, curvature, filtering.edge);
    return status;
}

tex_status tex_integrate_normals(tex_plane *heights, const tex_image *normals, tex_normal_form form,
                                 tex_filtering filtering, tex_error *error) {
    TEX_TRY(tex_plane_create(heights, normals->shape.width, normals->shape.height, error));
    tex_plane curvature = {0};
    tex_status status = measure_curvature(&curvature, normals, form, filtering.edge, error);
    for (int cycle = 0; cycle < CYCLES && status == TEX_OK; cycle++)
        status = run_cycle(heights, &curvature, filtering, error);
    tex_plane_free(&curvature);
    return status;
}

/* Finds the face under each texel of a tile, and under each of the texel's samples. */
#include "bake/atlas.h"

#include <stdlib.h>
#include <string.h>

#define NO_FACE UINT32_MAX
/* In texels: a point this near to an edge lies on it. */
#define ON_EDGE 1e-4
/* The least weight of a corner at a texel that is only touched. On the edge itself, a point would
 * lie in the next face too, whose shadow would draw the seam. */
#define INSET 1e-3

typedef struct tile_raster {
    const tex_atlas *atlas;
    const uint32_t *bin;
    size_t bin_size;
    uint32_t left, top, width, height;
    /* Of each texel: */
    uint32_t faces[TEX_TILE_TEXELS];
    float gaps[TEX_TILE_TEXELS]; /* the squared distance from its centre to that face */
    bool overlapped[TEX_TILE_TEXELS];
    tex_barycentric centers[TEX_TILE_TEXELS];
} tile_raster;

typedef struct span {
    int32_t first, last;
} span;

/* The points of a grid with `density` a texel that lie between `low` and `high`. */
static span span_between(double low, double high, uint32_t start, uint32_t size, uint32_t density) {
    const double count = size * density;
    const double first = tex_clamp((low - start) * density - 0.5, 0, count);
    const double last = tex_clamp((high - start) * density + 0.5, 0, count);
    const int32_t below = (int32_t)first;
    return (span){below + (below < first), (int32_t)last - 1};
}

static span rows_of(const tile_raster *raster, const tex_uv_triangle *t, double margin,
                    uint32_t density) {
    return span_between(TEX_MIN(t->y[0], TEX_MIN(t->y[1], t->y[2])) - margin,
                        TEX_MAX(t->y[0], TEX_MAX(t->y[1], t->y[2])) + margin, raster->top,
                        raster->height, density);
}

/* Where a row crosses the triangle, with each edge moved out by `margin` along both axes. */
static span columns_of(const tile_raster *raster, const tex_uv_triangle *t, double y, double margin,
                       uint32_t density) {
    double low = -HUGE_VAL;
    double high = HUGE_VAL;
    for (size_t i = 0; i < 3; i++) {
        const double *w = t->w[i];
        const double rest = w[1] * y + w[2] + (fabs(w[0]) + fabs(w[1])) * margin;
        if (w[0] > 0)
            low = TEX_MAX(low, -rest / w[0]);
        else if (w[0] < 0)
            high = TEX_MIN(high, -rest / w[0]);
        else if (rest < 0)
            return (span){0, -1};
    }
    return span_between(low, high, raster->left, raster->width, density);
}

static tex_barycentric point_at(const tex_uv_triangle *t, uint32_t triangle, double x, double y) {
    return (tex_barycentric){triangle, (float)(t->w[1][0] * x + t->w[1][1] * y + t->w[1][2]),
                             (float)(t->w[2][0] * x + t->w[2][1] * y + t->w[2][2])};
}

/* Returns how many texels it found to be overlapped. */
static size_t cover_centers(tile_raster *raster, uint32_t index) {
    const tex_atlas_face *faces = raster->atlas->faces;
    const tex_uv_triangle t = tex_uv_face_of(raster->atlas, &faces[index]);
    const span rows = rows_of(raster, &t, ON_EDGE, 1);
    size_t overlapped = 0;
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const double y = raster->top + (row + 0.5);
        const span columns = columns_of(raster, &t, y, ON_EDGE, 1);
        const span inner = columns_of(raster, &t, y, -3 * ON_EDGE, 1);
        for (int32_t column = columns.first; column <= columns.last; column++) {
            const int32_t at = row * TEX_TILE_SIDE + column;
            if (raster->faces[at] == NO_FACE) {
                raster->faces[at] = index;
                raster->gaps[at] = 0;
                raster->centers[at] =
                    point_at(&t, faces[index].triangle, raster->left + (column + 0.5), y);
            } else if (!tex_face_is_shifted(&faces[index]) &&
                       ((column >= inner.first && column <= inner.last) ||
                        faces[raster->faces[at]].island != faces[index].island)) {
                overlapped += !raster->overlapped[at];
                raster->overlapped[at] = true;
            }
        }
    }
    return overlapped;
}

static void offer_edges(tile_raster *raster, uint32_t index, const tex_uv_triangle *t,
                        int32_t column, int32_t row) {
    const int32_t at = row * TEX_TILE_SIDE + column;
    for (size_t i = 0; i < 3; i++) {
        const size_t j = (i + 1) % 3;
        const double edge[2] = {t->x[j] - t->x[i], t->y[j] - t->y[i]};
        const double to[2] = {raster->left + (column + 0.5) - t->x[i],
                              raster->top + (row + 0.5) - t->y[i]};
        const double share = tex_clamp(
            (to[0] * edge[0] + to[1] * edge[1]) / (edge[0] * edge[0] + edge[1] * edge[1]), 0, 1);
        const double dx = to[0] - share * edge[0];
        const double dy = to[1] - share * edge[1];
        const double gap = dx * dx + dy * dy;
        if (fmax(fabs(dx), fabs(dy)) > 0.5 - 10 * ON_EDGE ||
            gap > (double)raster->gaps[at] - 10 * ON_EDGE)
            continue;
        double weights[3] = {INSET, INSET, INSET};
        weights[i] += (1 - share) * (1 - 3 * INSET);
        weights[j] += share * (1 - 3 * INSET);
        raster->faces[at] = index;
        raster->gaps[at] = (float)gap;
        raster->centers[at] = (tex_barycentric){raster->atlas->faces[index].triangle,
                                                (float)weights[1], (float)weights[2]};
    }
}

static void touch_texels(tile_raster *raster, uint32_t index) {
    const tex_uv_triangle t = tex_uv_face_of(raster->atlas, &raster->atlas->faces[index]);
    const span rows = rows_of(raster, &t, 0.5, 1);
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const span columns = columns_of(raster, &t, raster->top + (row + 0.5), 0.5, 1);
        for (int32_t column = columns.first; column <= columns.last; column++) {
            if (raster->gaps[row * TEX_TILE_SIDE + column] > 0)
                offer_edges(raster, index, &t, column, row);
        }
    }
}

/* Gives a face the free samples of its island's texels. Returns how many. */
static size_t cover_samples(const tile_raster *raster, uint32_t index, tex_barycentric *grid) {
    const tex_atlas_face *faces = raster->atlas->faces;
    const uint32_t n = raster->atlas->samples;
    const tex_uv_triangle t = tex_uv_face_of(raster->atlas, &faces[index]);
    const span rows = rows_of(raster, &t, ON_EDGE, n);
    const double step = 1.0 / n;
    size_t taken = 0;
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const double y = raster->top + (row + 0.5) * step;
        const span columns = columns_of(raster, &t, y, ON_EDGE, n);
        for (int32_t column = columns.first; column <= columns.last; column++) {
            const size_t at = (uint32_t)row / n * TEX_TILE_SIDE + (uint32_t)column / n;
            tex_barycentric *sample =
                &grid[(at * n + (uint32_t)row % n) * n + (uint32_t)column % n];
            if (sample->triangle != NO_FACE || raster->faces[at] == NO_FACE ||
                faces[raster->faces[at]].island != faces[index].island)
                continue;
            *sample = point_at(&t, faces[index].triangle, raster->left + (column + 0.5) * step, y);
            taken++;
        }
    }
    return taken;
}

static uint32_t even_bits(uint32_t code) {
    code &= 0x155;
    code = (code | code >> 1) & 0x133;
    code = (code | code >> 2) & 0x10f;
    return (code | code >> 4) & 0x1f;
}

static void list_texels(tex_tile *tile, const tile_raster *raster) {
    const size_t each = (size_t)raster->atlas->samples * raster->atlas->samples;
    for (uint32_t code = 0; code < TEX_TILE_TEXELS; code++) {
        const uint32_t x = even_bits(code);
        const uint32_t y = even_bits(code >> 1);
        const size_t at = y * TEX_TILE_SIDE + x;
        if (raster->faces[at] == NO_FACE)
            continue;
        const size_t first = tile->sample_count;
        for (size_t i = 0; each > 1 && i < each; i++) {
            if (tile->grid[at * each + i].triangle != NO_FACE)
                tile->samples[tile->sample_count++] = tile->grid[at * each + i];
        }
        if (tile->sample_count == first)
            tile->samples[tile->sample_count++] = raster->centers[at];
        tile->texels[tile->texel_count++] =
            (tex_texel){.x = raster->left + x,
                        .y = raster->top + y,
                        .island = raster->atlas->faces[raster->faces[at]].island,
                        .first_sample = (uint32_t)first,
                        .sample_count = (uint32_t)(tile->sample_count - first),
                        .overlapped = raster->overlapped[at]};
    }
}

tex_tile *tex_tile_create(const tex_atlas *atlas) {
    const size_t capacity = tex_tile_capacity(atlas);
    tex_tile *tile = calloc(1, sizeof *tile + 2 * capacity * sizeof *tile->samples);
    if (tile) {
        tile->samples = (tex_barycentric *)(tile + 1);
        tile->grid = tile->samples + capacity;
    }
    return tile;
}

void tex_tile_rasterize(tex_tile *tile, const tex_atlas *atlas, size_t index) {
    tile_raster raster = {.atlas = atlas,
                          .bin = atlas->bins + atlas->bin_starts[index],
                          .bin_size = atlas->bin_starts[index + 1] - atlas->bin_starts[index],
                          .left = (uint32_t)(index % atlas->tiles_across) * TEX_TILE_SIDE,
                          .top = (uint32_t)(index / atlas->tiles_across) * TEX_TILE_SIDE};
    tile->texel_count = tile->sample_count = 0;
    if (raster.bin_size == 0)
        return;
    raster.width = TEX_MIN(TEX_TILE_SIDE, atlas->width - raster.left);
    raster.height = TEX_MIN(TEX_TILE_SIDE, atlas->height - raster.top);
    for (size_t i = 0; i < TEX_TILE_TEXELS; i++) {
        raster.faces[i] = NO_FACE;
        raster.gaps[i] = 1;
    }
    const size_t texels = (size_t)raster.width * raster.height;
    for (size_t i = 0, overlapped = 0; i < raster.bin_size && overlapped < texels; i++)
        overlapped += cover_centers(&raster, raster.bin[i]);
    size_t covered = 0;
    for (size_t i = 0; i < TEX_TILE_TEXELS; i++)
        covered += raster.faces[i] != NO_FACE;
    for (size_t i = 0; i < raster.bin_size && covered < texels; i++)
        touch_texels(&raster, raster.bin[i]);
    if (atlas->samples > 1) {
        size_t untaken = texels * atlas->samples * atlas->samples;
        memset(tile->grid, 0xff, tex_tile_capacity(atlas) * sizeof *tile->grid);
        for (size_t i = 0; i < raster.bin_size && untaken > 0; i++)
            untaken -= cover_samples(&raster, raster.bin[i], tile->grid);
    }
    list_texels(tile, &raster);
}

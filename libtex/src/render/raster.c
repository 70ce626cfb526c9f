/* The rasteriser. It finds the nearest face at every sample of a tile, and only then has each
 * sample shaded, once, in spans of one material. */
#include "render/canvas.h"
#include "render/triangles.h"

#include <string.h>

enum { TILE_SAMPLES = 1024 }; /* across, so that a tile stays in the second-level cache */

static uint32_t tile_pixels(const tex_camera *camera) {
    return TEX_SPAN * TEX_MAX(TILE_SAMPLES / TEX_SPAN / camera->samples, 1U);
}

/* The odd number of cache lines keeps rows from sharing a set. */
static size_t tile_stride(const tex_camera *camera) {
    return (size_t)tile_pixels(camera) * camera->samples + 2 * TEX_RUN;
}

static size_t tile_words(const tex_camera *camera) {
    return tile_stride(camera) * tex_band_rows(camera) * camera->samples;
}

size_t tex_triangles_scratch_bytes(const tex_camera *camera) {
    return 2 * tile_words(camera) * sizeof(int32_t);
}

static size_t index_in(const tex_tile *tile, int32_t x, int32_t y) {
    return (size_t)(y - tile->top) * tile->stride + (size_t)(x - tile->left);
}

static int32_t depth_of(float nearness) {
    int32_t bits;
    memcpy(&bits, &nearness, sizeof bits);
    return bits;
}

/* Samples of one material that are the nearest so far, unless they are cut out. */
typedef struct candidates {
    tex_fragments fragments;
    int32_t depths[TEX_SPAN];
    uint32_t count;
    uint16_t material;
} candidates;

static void settle_candidates(const tex_frame *frame, candidates *waiting, tex_tile *tile) {
    if (waiting->count == 0)
        return;
    const tex_fragments *fragments = &waiting->fragments;
    const uint64_t opaque =
        frame->kernels->test_cutout(frame, &frame->materials[waiting->material].surface, fragments,
                                    (waiting->count + TEX_RUN - 1) / TEX_RUN);
    for (uint32_t i = 0; i < waiting->count; i++) {
        const size_t at = index_in(tile, fragments->x[i], fragments->y[i]);
        if (opaque >> i & 1 && waiting->depths[i] > tile->depths[at]) {
            tile->depths[at] = waiting->depths[i];
            tile->faces[at] = fragments->face[i];
        }
    }
    waiting->count = 0;
}

/* The samples of one face in one row. */
typedef struct scanline {
    int32_t face;
    int32_t y, left, count;
    float nearness, slope; /* at `left`, and from one sample to the next */
} scanline;

static void draw_scanline(tex_tile *tile, scanline line) {
    int32_t *restrict depths = tile->depths + index_in(tile, line.left, line.y);
    int32_t *restrict faces = tile->faces + index_in(tile, line.left, line.y);
    for (int32_t i = 0; i < line.count; i++) {
        const int32_t depth = depth_of(line.nearness + (float)i * line.slope);
        const int32_t nearer = -(depth > depths[i]);
        faces[i] ^= (faces[i] ^ line.face) & nearer;
        depths[i] ^= (depths[i] ^ depth) & nearer;
    }
}

static void offer_scanline(const tex_frame *frame, candidates *waiting, tex_tile *tile,
                           scanline line) {
    for (int32_t i = 0; i < line.count; i++) {
        const int32_t depth = depth_of(line.nearness + (float)i * line.slope);
        if (depth <= tile->depths[index_in(tile, line.left + i, line.y)])
            continue;
        waiting->fragments.x[waiting->count] = line.left + i;
        waiting->fragments.y[waiting->count] = line.y;
        waiting->fragments.face[waiting->count] = line.face;
        waiting->depths[waiting->count] = depth;
        if (++waiting->count == TEX_SPAN)
            settle_candidates(frame, waiting, tile);
    }
}

/* Twice the area between an edge and a sample, which is the weight of the opposite corner. */
typedef struct edge {
    int64_t value; /* at the left of the bounds, in the present row */
    int64_t across, down;
    int64_t bias;
} edge;

static edge edge_of(tex_projected from, tex_projected to, tex_bounds bounds, int32_t grid_bits) {
    const int64_t step = (int64_t)1 << grid_bits;
    const int64_t across = (int64_t)to.x - from.x;
    const int64_t down = (int64_t)to.y - from.y;
    return (edge){across * (bounds.top * step - from.y) - down * (bounds.left * step - from.x),
                  -down * step, across * step, tex_edge_bias(across, down)};
}

/* Narrows the columns from `*first` to `*last`, which count from the bounds' left. */
static void keep_inside(const edge *side, int64_t *first, int64_t *last) {
    const int64_t value = side->value - side->bias;
    if (value < 0 && side->across <= 0)
        *last = -1;
    else if (value < 0)
        *first = TEX_MAX(*first, (side->across - 1 - value) / side->across);
    else if (side->across < 0)
        *last = TEX_MIN(*last, value / -side->across);
}

static void draw_by_scanlines(const tex_frame *frame, int32_t face, candidates *waiting,
                              tex_tile *tile) {
    const int32_t grid_bits = frame->triangles->grid_bits;
    const tex_corners corners = tex_corners_of(frame->triangles, face);
    const tex_bounds bounds = tex_bounds_within(&corners, grid_bits, tile);
    if (tex_bounds_are_empty(bounds))
        return;
    tile->first_drawn = TEX_MIN(tile->first_drawn, bounds.left);
    tile->last_drawn = TEX_MAX(tile->last_drawn, bounds.right);
    const uint16_t material = tex_material_of(frame, face);
    const bool cuts_out = frame->materials[material].surface.cutout > 0;
    if (cuts_out && material != waiting->material) {
        settle_candidates(frame, waiting, tile);
        waiting->material = material;
    }
    edge edges[3];
    for (size_t i = 0; i < 3; i++)
        edges[i] = edge_of(corners.at[(i + 1) % 3], corners.at[(i + 2) % 3], bounds, grid_bits);
    const double area = (double)(edges[0].value + edges[1].value + edges[2].value);
    for (int32_t y = bounds.top; y <= bounds.bottom; y++) {
        int64_t first = 0;
        int64_t last = bounds.right - bounds.left;
        for (size_t i = 0; i < 3; i++)
            keep_inside(&edges[i], &first, &last);
        double nearness = 0;
        double slope = 0;
        for (size_t i = 0; i < 3 && first <= last; i++) {
            const double corner = (double)corners.at[i].nearness;
            nearness += corner * (double)(edges[i].value + first * edges[i].across);
            slope += corner * (double)edges[i].across;
        }
        for (size_t i = 0; i < 3; i++)
            edges[i].value += edges[i].down;
        if (first > last)
            continue;
        const scanline line = {face,
                               y,
                               bounds.left + (int32_t)first,
                               (int32_t)(last - first) + 1,
                               (float)(nearness / area),
                               (float)(slope / area)};
        if (cuts_out)
            offer_scanline(frame, waiting, tile, line);
        else
            draw_scanline(tile, line);
    }
}

static void find_nearest_faces(const tex_frame *frame, uint32_t band, tex_tile *tile) {
    const tex_triangles *triangles = frame->triangles;
    const size_t *starts = triangles->starts + (size_t)band * TEX_FACE_KINDS;
    frame->kernels->draw_small_faces(triangles, triangles->faces + starts[TEX_FACES_SMALL_FRONT],
                                     starts[TEX_FACES_OTHER] - starts[TEX_FACES_SMALL_FRONT], tile);
    candidates waiting = {0};
    for (size_t i = starts[TEX_FACES_OTHER]; i < starts[TEX_FACE_KINDS]; i++)
        draw_by_scanlines(frame, triangles->faces[i], &waiting, tile);
    settle_candidates(frame, &waiting, tile);
}

/* One sample of each pixel in a patch, on its way into spans. */
typedef struct layer {
    tex_canvas *canvas;
    uint32_t rows;
    uint32_t across, down;            /* which sample */
    uint64_t waiting[TEX_PATCH_ROWS]; /* a bit for each hit that is in no span yet */
    int32_t faces[TEX_PATCH_ROWS][TEX_SPAN];
    tex_span span;
    tex_fragments fragments;
} layer;

static void take_layer(layer *samples, const tex_tile *tile) {
    const tex_frame *frame = samples->canvas->frame;
    const tex_patch *patch = &samples->canvas->patch;
    const uint32_t step = frame->camera.samples;
    for (uint32_t row = 0; row < samples->rows; row++) {
        const int32_t *faces =
            tile->faces + index_in(tile, (int32_t)(patch->left * step + samples->across),
                                   (int32_t)((patch->top + row) * step + samples->down));
        if (step == 1)
            memcpy(samples->faces[row], faces, sizeof samples->faces[row]);
        for (size_t x = 0; step > 1 && x < TEX_SPAN; x++)
            samples->faces[row][x] = faces[x * step];
        samples->waiting[row] = frame->kernels->find_hits(samples->faces[row]) &
                                UINT64_MAX >> (TEX_SPAN - patch->width);
    }
}

static void shade_span(layer *samples) {
    const tex_frame *frame = samples->canvas->frame;
    if (samples->span.runs == 0)
        return;
    tex_surfaces *surfaces = tex_canvas_room(samples->canvas, &samples->span);
    frame->kernels->trace_faces(frame, &samples->fragments, surfaces);
    tex_canvas_add(samples->canvas, surfaces);
    samples->span.runs = 0;
    samples->span.hits = 0;
}

static void add_run(layer *samples, uint32_t row, uint32_t column, uint8_t hits) {
    const tex_patch *patch = &samples->canvas->patch;
    const tex_camera *camera = &samples->canvas->frame->camera;
    tex_span *span = &samples->span;
    const size_t run = span->runs++;
    span->hits |= (uint64_t)hits << run * TEX_RUN;
    span->row[run] = (uint8_t)row;
    span->column[run] = (uint8_t)column;
    span->y[run] = (float)camera->size / 2 - (float)(patch->top + row) -
                   tex_sample_offset(samples->down, camera->samples);
    const uint32_t step = camera->samples;
    const uint32_t x = (patch->left + column) * step + samples->across;
    const uint32_t y = (patch->top + row) * step + samples->down;
    for (uint32_t i = 0; i < TEX_RUN; i++) {
        samples->fragments.x[run * TEX_RUN + i] = (int32_t)(x + i * step);
        samples->fragments.y[run * TEX_RUN + i] = (int32_t)y;
    }
    memcpy(&samples->fragments.face[run * TEX_RUN], &samples->faces[row][column],
           sizeof(int32_t[TEX_RUN]));
    if (span->runs == TEX_SPAN_RUNS)
        shade_span(samples);
}

static uint64_t hits_of_material(const layer *samples, uint32_t row, uint16_t material) {
    const tex_frame *frame = samples->canvas->frame;
    uint64_t hits = samples->waiting[row];
    for (uint64_t left = hits; left && frame->material_count > 1; left &= left - 1) {
        const int x = __builtin_ctzll(left);
        hits ^= (uint64_t)(tex_material_of(frame, samples->faces[row][x]) != material) << x;
    }
    return hits;
}

/* Shades the material of the first hit that waits in `first_row`, wherever it shows. */
static void shade_material(layer *samples, uint32_t first_row) {
    const int32_t face = samples->faces[first_row][__builtin_ctzll(samples->waiting[first_row])];
    samples->span.material = tex_material_of(samples->canvas->frame, face);
    for (uint32_t row = first_row; row < samples->rows; row++) {
        uint64_t hits = hits_of_material(samples, row, samples->span.material);
        samples->waiting[row] ^= hits;
        for (uint32_t column = 0; hits; column += TEX_RUN, hits >>= TEX_RUN) {
            if ((uint8_t)hits)
                add_run(samples, row, column, (uint8_t)hits);
        }
    }
    shade_span(samples);
}

static void shade_patch(tex_canvas *canvas, const tex_tile *tile, tex_patch patch, uint32_t rows) {
    const tex_camera *camera = &canvas->frame->camera;
    layer samples;
    samples.canvas = canvas;
    samples.rows = rows;
    samples.span = (tex_span){0};
    tex_canvas_begin(canvas, patch);
    for (samples.down = 0; samples.down < camera->samples; samples.down++) {
        for (samples.across = 0; samples.across < camera->samples; samples.across++) {
            samples.span.x = (float)patch.left - (float)camera->size / 2 +
                             tex_sample_offset(samples.across, camera->samples);
            take_layer(&samples, tile);
            for (uint32_t row = 0; row < rows; row++) {
                while (samples.waiting[row])
                    shade_material(&samples, row);
            }
        }
    }
    tex_canvas_end(canvas);
}

static void draw_tile(tex_canvas *canvas, uint32_t left, uint32_t top, uint32_t bottom,
                      int32_t *scratch) {
    const tex_camera *camera = &canvas->frame->camera;
    const uint32_t samples = camera->samples;
    const uint32_t right = TEX_MIN(left + tile_pixels(camera), camera->size);
    tex_tile tile = {.left = (int32_t)(left * samples),
                     .top = (int32_t)(top * samples),
                     .right = (int32_t)(right * samples),
                     .bottom = (int32_t)(bottom * samples),
                     .stride = tile_stride(camera),
                     .first_drawn = INT32_MAX};
    tile.depths = scratch;
    tile.faces = scratch + tile_words(camera);
    find_nearest_faces(canvas->frame, top / tex_band_rows(camera), &tile);
    if (tile.first_drawn > tile.last_drawn)
        return;
    for (uint32_t x = (uint32_t)tile.first_drawn / samples / TEX_SPAN * TEX_SPAN;
         x * samples <= (uint32_t)tile.last_drawn; x += TEX_SPAN)
        shade_patch(canvas, &tile,
                    (tex_patch){.left = x, .top = top, .width = TEX_MIN(TEX_SPAN, right - x)},
                    bottom - top);
    const size_t bytes = (size_t)(tile.last_drawn - tile.first_drawn + TEX_RUN) * sizeof *scratch;
    for (int32_t y = tile.top; y < tile.bottom; y++) {
        memset(tile.depths + index_in(&tile, tile.first_drawn, y), 0, bytes);
        memset(tile.faces + index_in(&tile, tile.first_drawn, y), 0, bytes);
    }
}

void tex_draw_triangles(tex_canvas *canvas, uint32_t end_row, void *scratch) {
    const tex_camera *camera = &canvas->frame->camera;
    const uint32_t band_rows = tex_band_rows(camera);
    for (uint32_t top = canvas->first_row; top < end_row;) {
        const uint32_t bottom = TEX_MIN((top / band_rows + 1) * band_rows, end_row);
        for (uint32_t left = 0; left < camera->size; left += tile_pixels(camera))
            draw_tile(canvas, left, top, bottom, scratch);
        top = bottom;
    }
}

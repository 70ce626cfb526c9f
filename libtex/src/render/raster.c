#include "render/raster.h"

#include <string.h>

enum { TILE_SAMPLES = 1024 }; /* across, so that a tile stays in the second-level cache */

uint32_t tex_tile_pixels(const tex_camera *camera) {
    return TEX_SPAN * TEX_MAX(TILE_SAMPLES / TEX_SPAN / camera->samples, 1U);
}

/* The odd number of cache lines keeps rows from sharing a set. */
static size_t tile_stride(const tex_camera *camera) {
    return (size_t)tex_tile_pixels(camera) * camera->samples + 2 * TEX_RUN;
}

size_t tex_tile_words(const tex_camera *camera) {
    return 2 * tile_stride(camera) * tex_band_rows(camera) * camera->samples;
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
        const size_t at = tex_tile_index(tile, fragments->x[i], fragments->y[i]);
        if (opaque >> i & 1 &&
            waiting->depths[i] + tex_depth_slack(fragments->face[i]) > tile->depths[at]) {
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
    int32_t *restrict depths = tile->depths + tex_tile_index(tile, line.left, line.y);
    int32_t *restrict faces = tile->faces + tex_tile_index(tile, line.left, line.y);
    for (int32_t i = 0; i < line.count; i++) {
        const int32_t depth = depth_of(line.nearness + (float)i * line.slope);
        const int32_t nearer = -(depth + tex_depth_slack(line.face) > depths[i]);
        faces[i] ^= (faces[i] ^ line.face) & nearer;
        depths[i] ^= (depths[i] ^ depth) & nearer;
    }
}

static void offer_scanline(const tex_frame *frame, candidates *waiting, tex_tile *tile,
                           scanline line) {
    for (int32_t i = 0; i < line.count; i++) {
        const int32_t depth = depth_of(line.nearness + (float)i * line.slope);
        if (depth + tex_depth_slack(line.face) <=
            tile->depths[tex_tile_index(tile, line.left + i, line.y)])
            continue;
        waiting->fragments.x[waiting->count] = line.left + i;
        waiting->fragments.y[waiting->count] = line.y;
        waiting->fragments.face[waiting->count] = line.face;
        waiting->depths[waiting->count] = depth;
        if (++waiting->count == TEX_SPAN)
            settle_candidates(frame, waiting, tile);
    }
}

/* Nearnesses lie between 1/8 and 1, so their bits differ by less than 2^DEPTH_BITS. */
enum { FACE_BITS = 28, DEPTH_BITS = 25, BITS_OF_AN_EIGHTH = 0x3E000000, LAST_QUEUE = 511 };
/* A blended face that lies in an opaque one, but for rounding, is drawn over it. */
enum { DECAL_SLACK = 16 };

static void peel_scanline(const tex_peeling *peeling, int32_t queue, scanline line) {
    const size_t first = tex_tile_index(&peeling->layer, line.left, line.y);
    int64_t *restrict found = peeling->found + first;
    const int64_t *restrict passed = peeling->passed + first;
    const int32_t *behind =
        peeling->opaque->depths + tex_tile_index(peeling->opaque, line.left, line.y);
    const int64_t order = TEX_MIN(TEX_MAX(queue, -LAST_QUEUE), LAST_QUEUE) + LAST_QUEUE;
    for (int32_t i = 0; i < line.count; i++) {
        const int32_t depth = depth_of(line.nearness + (float)i * line.slope);
        const int64_t short_depth = ((uint32_t)depth - BITS_OF_AN_EIGHTH) % (1U << DEPTH_BITS);
        const int64_t rank = (order << DEPTH_BITS | short_depth) << FACE_BITS | line.face;
        if (depth > behind[i] - DECAL_SLACK && rank < passed[i] && rank > found[i])
            found[i] = rank;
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

/* False if `bounds` are empty. */
static bool mark_drawn(tex_tile *tile, tex_bounds bounds) {
    if (tex_bounds_are_empty(bounds))
        return false;
    tile->first_drawn = TEX_MIN(tile->first_drawn, bounds.left);
    tile->last_drawn = TEX_MAX(tile->last_drawn, bounds.right);
    return true;
}

/* A blended face takes `peeling`, and any other `waiting`. */
static void draw_by_scanlines(const tex_frame *frame, int32_t face, candidates *waiting,
                              const tex_peeling *peeling, tex_tile *tile) {
    const int32_t grid_bits = frame->triangles->grid_bits;
    const tex_corners corners = tex_corners_of(frame->triangles, face);
    const tex_bounds bounds = tex_bounds_within(&corners, grid_bits, tile);
    if (!mark_drawn(tile, bounds))
        return;
    const uint16_t material = tex_material_of(frame, face);
    const tex_surface_setup *setup = &frame->materials[material].surface;
    const bool cuts_out = waiting && tex_tests_alpha(frame, setup);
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
        if (peeling)
            peel_scanline(peeling, setup->queue, line);
        else if (cuts_out)
            offer_scanline(frame, waiting, tile, line);
        else
            draw_scanline(tile, line);
    }
}

static const size_t *lists_at(const tex_frame *frame, int32_t y) {
    const uint32_t band = (uint32_t)y / frame->camera.samples / tex_band_rows(&frame->camera);
    return frame->triangles->starts + (size_t)band * TEX_FACE_KINDS;
}

tex_tile tex_tile_draw(const tex_frame *frame, uint32_t left, uint32_t top, uint32_t bottom,
                       int32_t *words) {
    const tex_camera *camera = &frame->camera;
    const tex_triangles *triangles = frame->triangles;
    const uint32_t right = TEX_MIN(left + tex_tile_pixels(camera), camera->size);
    tex_tile tile = {.left = (int32_t)(left * camera->samples),
                     .top = (int32_t)(top * camera->samples),
                     .right = (int32_t)(right * camera->samples),
                     .bottom = (int32_t)(bottom * camera->samples),
                     .stride = tile_stride(camera),
                     .first_drawn = INT32_MAX};
    tile.depths = words;
    tile.faces = words + tex_tile_words(camera) / 2;
    const size_t *starts = lists_at(frame, tile.top);
    frame->kernels->draw_small_faces(triangles, triangles->faces + starts[TEX_FACES_SMALL_FRONT],
                                     starts[TEX_FACES_OTHER] - starts[TEX_FACES_SMALL_FRONT],
                                     &tile);
    candidates waiting = {0};
    for (size_t i = starts[TEX_FACES_OTHER]; i < starts[TEX_FACES_BLENDED]; i++)
        draw_by_scanlines(frame, triangles->faces[i], &waiting, NULL, &tile);
    settle_candidates(frame, &waiting, &tile);
    for (size_t i = starts[TEX_FACES_BLENDED]; i < starts[TEX_FACE_KINDS]; i++) {
        const tex_corners corners = tex_corners_of(triangles, triangles->faces[i]);
        mark_drawn(&tile, tex_bounds_within(&corners, triangles->grid_bits, &tile));
    }
    return tile;
}

void tex_tile_clear(const tex_tile *tile) {
    if (tile->first_drawn > tile->last_drawn)
        return;
    const size_t bytes = (size_t)(tile->last_drawn - tile->first_drawn + TEX_RUN) * sizeof(int32_t);
    for (int32_t y = tile->top; y < tile->bottom; y++) {
        memset(tile->depths + tex_tile_index(tile, tile->first_drawn, y), 0, bytes);
        memset(tile->faces + tex_tile_index(tile, tile->first_drawn, y), 0, bytes);
    }
}

static size_t patch_samples(const tex_camera *camera) {
    return (size_t)TEX_SPAN * camera->samples * tex_band_rows(camera) * camera->samples;
}

size_t tex_peeling_bytes(const tex_camera *camera) {
    return patch_samples(camera) * (2 * sizeof(int64_t) + sizeof(int32_t) + sizeof(float));
}

tex_peeling tex_peeling_start(const tex_frame *frame, const tex_tile *opaque, uint32_t left,
                              void *bytes) {
    const size_t count = patch_samples(&frame->camera);
    tex_peeling peeling = {.opaque = opaque, .layer = *opaque, .found = bytes};
    peeling.passed = peeling.found + count;
    peeling.layer.depths = NULL;
    peeling.layer.faces = (int32_t *)(peeling.passed + count);
    peeling.transmittance = (float *)(peeling.layer.faces + count);
    peeling.layer.stride = (size_t)TEX_SPAN * frame->camera.samples;
    peeling.layer.left = (int32_t)(left * frame->camera.samples);
    peeling.layer.right =
        TEX_MIN(peeling.layer.left + (int32_t)peeling.layer.stride, opaque->right);
    for (size_t i = 0; i < count; i++) {
        peeling.found[i] = INT64_MAX;
        peeling.transmittance[i] = 1;
    }
    return peeling;
}

bool tex_peel(const tex_frame *frame, tex_peeling *peeling) {
    const float faintest = 1e-5F; /* less than a 16-bit step */
    const size_t count = patch_samples(&frame->camera);
    for (size_t i = 0; i < count; i++) {
        peeling->passed[i] = peeling->transmittance[i] < faintest ? 0 : peeling->found[i];
        peeling->found[i] = 0;
    }
    const size_t *starts = lists_at(frame, peeling->layer.top);
    for (size_t i = starts[TEX_FACES_BLENDED]; i < starts[TEX_FACE_KINDS]; i++)
        draw_by_scanlines(frame, frame->triangles->faces[i], NULL, peeling, &peeling->layer);
    int64_t any = 0;
    for (size_t i = 0; i < count; i++) {
        peeling->layer.faces[i] = (int32_t)(peeling->found[i] & ((1 << FACE_BITS) - 1));
        any |= peeling->found[i];
    }
    return any != 0;
}

/* Projecting a mesh's vertices, and listing its faces by the bands of the picture. */
#include "core/parallel.h"
#include "render/triangles.h"

#include <math.h>

enum {
    VERTICES_A_TASK = 1 << 14,
    FEWEST_TRIANGLES_A_TASK = 1 << 13,
    MOST_SORTING_TASKS = 64,
    MOST_COORDINATE_BITS = 29 /* so that differences fit 31 bits, and their products 62 */
};

/* A few kilobytes can stack millions of large triangles. Drawing is therefore priced before it
 * starts, in samples, and refused past so many times those of the picture, or of a default one. */
enum { MOST_LAYERS = 2000, DEFAULT_SAMPLES = 1 << 20 };
enum { TRIANGLE_ALLOWANCE = 64, SCANLINE_PRICE = 16, CUTOUT_PRICE = 8, BLEND_PRICE = 32 };

/* No outline is wider than the mesh's radius, which keeps it before the eye. */
static const float WIDEST_HULL = 1;

typedef struct sorting {
    tex_triangles *triangles;
    const tex_frame *frame;
    size_t count; /* of triangles, with the hull's */
    size_t task_triangles;
    size_t list_count; /* bands times kinds */
    size_t *cursors;   /* for each task and list: a count at first, then a place in `faces` */
    uint64_t prices[MOST_SORTING_TASKS];
} sorting;

typedef struct projection {
    tex_camera camera;
    bool flat;
    float scale;
    int32_t middle;
} projection;

static projection projection_of(const sorting *job) {
    const tex_camera *camera = &job->frame->camera;
    const int32_t bits = job->triangles->grid_bits;
    return (projection){*camera, job->frame->casts_shadows,
                        (float)(1 << bits) * (float)camera->samples / camera->pixel,
                        (int32_t)(camera->size * camera->samples - 1) << (bits - 1)};
}

static inline void project(const projection *onto, const float seen[3], tex_projected *point) {
    const float *centre = onto->camera.centre;
    const float shrink = onto->flat ? 1 : 1 / (TEX_EYE_DISTANCE - (seen[2] + centre[2]));
    point->nearness = onto->flat ? TEX_SHADOW_NEARNESS + seen[2] : shrink;
    point->x = onto->middle + (int32_t)lrintf((seen[0] + centre[0]) * shrink * onto->scale);
    point->y = onto->middle - (int32_t)lrintf((seen[1] + centre[1]) * shrink * onto->scale);
}

static tex_status project_vertices(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const sorting *job = state;
    const projection onto = projection_of(job);
    const tex_mesh *mesh = job->triangles->mesh;
    const size_t end = TEX_MIN((index + 1) * VERTICES_A_TASK, mesh->vertex_count);
    for (size_t i = index * VERTICES_A_TASK; i < end; i++) {
        float seen[3];
        tex_turn_point(&onto.camera, &mesh->positions[3 * i], seen);
        project(&onto, seen, &job->triangles->projected[i]);
    }
    return TEX_OK;
}

/* Up to TEX_SPAN of the hull's vertices, which have one material. */
static void project_hull_span(const sorting *job, const projection *onto, size_t first,
                              size_t count) {
    const tex_triangles *triangles = job->triangles;
    const tex_mesh *mesh = triangles->mesh;
    const tex_hull_vertex *hull = triangles->hull + first;
    const tex_surface_setup *setup =
        &job->frame->materials[tex_material_index(job->frame, hull->material | TEX_HULL_MATERIAL)]
             .surface;
    const float *normals = setup->smooth_hull ? triangles->smooth_normals : mesh->normals;
    _Alignas(64) float shares[TEX_SPAN];
    job->frame->kernels->read_outline_map(setup, triangles, mesh->vertex_count + first, count,
                                          shares);
    for (size_t i = 0; i < count; i++) {
        float seen[3];
        float outward[3];
        tex_turn_point(&onto->camera, &mesh->positions[3 * (size_t)hull[i].source], seen);
        tex_turn_point(&onto->camera, &normals[3 * (size_t)hull[i].source], outward);
        const float depth = TEX_EYE_DISTANCE - (seen[2] + onto->camera.centre[2]);
        const float width = tex_clampf((setup->hull_width + setup->hull_spread * depth) * shares[i],
                                       0, WIDEST_HULL);
        for (size_t c = 0; c < 3; c++)
            seen[c] += outward[c] * width;
        project(onto, seen, &triangles->projected[mesh->vertex_count + first + i]);
    }
}

static tex_status project_hull(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const sorting *job = state;
    const projection onto = projection_of(job);
    const tex_hull_vertex *hull = job->triangles->hull;
    const size_t end = TEX_MIN((index + 1) * VERTICES_A_TASK, job->triangles->hull_count);
    for (size_t first = index * VERTICES_A_TASK, count = 0; first < end; first += count) {
        for (count = 1; count < TEX_SPAN && first + count < end; count++) {
            if (hull[first + count].material != hull[first].material)
                break;
        }
        project_hull_span(job, &onto, first, count);
    }
    return TEX_OK;
}

/* A placement is a face's first and last band, its kind and its side, in one word. */
enum { BAND_BITS = 14, KIND_SHIFT = 2 * BAND_BITS, BACK_SHIFT = KIND_SHIFT + 2 };
static const uint32_t UNSEEN = 1; /* its first band lies after its last */

static uint32_t first_band(uint32_t placement) {
    return placement % (1U << BAND_BITS);
}

static uint32_t last_band(uint32_t placement) {
    return (placement >> BAND_BITS) % (1U << BAND_BITS);
}

static size_t list_of(uint32_t placement, uint32_t band) {
    return (size_t)band * TEX_FACE_KINDS + (placement >> KIND_SHIFT) % 4;
}

static uint32_t place(const tex_frame *frame, const tex_tile *picture, uint32_t band_samples,
                      int32_t front, uint64_t *price) {
    const tex_surface_setup *setup = &frame->materials[tex_material_of(frame, front)].surface;
    const tex_corners corners = tex_corners_of(frame->triangles, front);
    const tex_projected *at = corners.at;
    const int64_t area = (int64_t)(at[1].x - at[0].x) * (at[2].y - at[0].y) -
                         (int64_t)(at[1].y - at[0].y) * (at[2].x - at[0].x);
    const uint32_t back = area < 0;
    if (area == 0 || !(setup->sides & (back ? TEX_BACK_SHOWS : TEX_FRONT_SHOWS)))
        return UNSEEN;
    const tex_bounds bounds = tex_bounds_within(&corners, frame->triangles->grid_bits, picture);
    if (tex_bounds_are_empty(bounds))
        return UNSEEN;
    const int32_t extent =
        (tex_most_of(at[0].x, at[1].x, at[2].x) - tex_least_of(at[0].x, at[1].x, at[2].x)) |
        (tex_most_of(at[0].y, at[1].y, at[2].y) - tex_least_of(at[0].y, at[1].y, at[2].y));
    const bool cuts_out = tex_tests_alpha(frame, setup);
    const uint64_t rows = (uint64_t)(bounds.bottom - bounds.top) + 1;
    const uint64_t box = rows * ((uint64_t)(bounds.right - bounds.left) + 1);
    uint32_t kind = TEX_FACES_SMALL_FRONT + back;
    if (extent < TEX_SMALL_FACE && !cuts_out && !setup->blends) {
        *price += box;
    } else {
        const uint64_t covered = (uint64_t)llabs(area) >> (2 * frame->triangles->grid_bits + 1);
        const bool blends = setup->blends && !cuts_out;
        const uint64_t each = cuts_out ? CUTOUT_PRICE : 1;
        kind = blends ? TEX_FACES_BLENDED : TEX_FACES_OTHER;
        *price += rows * SCANLINE_PRICE * (blends ? CUTOUT_PRICE : 1) +
                  TEX_MIN(covered, box) * (blends ? BLEND_PRICE : each);
    }
    return (uint32_t)bounds.top / band_samples |
           (uint32_t)bounds.bottom / band_samples << BAND_BITS | kind << KIND_SHIFT |
           back << BACK_SHIFT;
}

static tex_status count_faces(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    sorting *job = state;
    const tex_camera *camera = &job->frame->camera;
    uint64_t price = 0;
    const int32_t side = (int32_t)(camera->size * camera->samples);
    const tex_tile picture = {.right = side, .bottom = side};
    const uint32_t band_samples = tex_band_rows(camera) * camera->samples;
    size_t *restrict counts = job->cursors + index * job->list_count;
    uint32_t *restrict placements = job->triangles->placements;
    const size_t end = TEX_MIN((index + 1) * job->task_triangles, job->count);
    for (size_t t = index * job->task_triangles; t < end; t++) {
        const uint32_t placement = placements[t] =
            place(job->frame, &picture, band_samples, tex_face_of((uint32_t)t, false), &price);
        for (uint32_t band = first_band(placement); band <= last_band(placement); band++)
            counts[list_of(placement, band)]++;
    }
    job->prices[index] = price;
    return TEX_OK;
}

static tex_status check_price(const sorting *job, tex_error *error) {
    const tex_mesh *mesh = job->triangles->mesh;
    const double side = (double)job->frame->camera.size * job->frame->camera.samples;
    double price = -(double)TRIANGLE_ALLOWANCE * (double)job->count;
    for (size_t task = 0; task < MOST_SORTING_TASKS; task++)
        price += (double)job->prices[task];
    if (price <= MOST_LAYERS * fmax(side * side, DEFAULT_SAMPLES))
        return TEX_OK;
    return TEX_FAIL(error, TEX_ERROR_LIMIT,
                    "%s: its triangles lie more than %d deep over the whole picture, %d if cut out "
                    "or %d if blended; remove those that are stacked",
                    mesh->file_count ? mesh->files[0] : "the mesh", MOST_LAYERS,
                    MOST_LAYERS / CUTOUT_PRICE, MOST_LAYERS / BLEND_PRICE);
}

static tex_status list_faces(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const sorting *job = state;
    size_t *restrict cursors = job->cursors + index * job->list_count;
    int32_t *restrict faces = job->triangles->faces;
    const size_t end = TEX_MIN((index + 1) * job->task_triangles, job->count);
    for (size_t t = index * job->task_triangles; t < end; t++) {
        const uint32_t placement = job->triangles->placements[t];
        for (uint32_t band = first_band(placement); band <= last_band(placement); band++)
            faces[cursors[list_of(placement, band)]++] =
                tex_face_of((uint32_t)t, placement >> BACK_SHIFT);
    }
    return TEX_OK;
}

/* Each list keeps the mesh's order, so the picture does not depend on the threads. */
static tex_status make_room(sorting *job, size_t tasks, tex_error *error) {
    tex_triangles *triangles = job->triangles;
    size_t total = 0;
    for (size_t list = 0; list < job->list_count; list++) {
        triangles->starts[list] = total;
        for (size_t task = 0; task < tasks; task++) {
            size_t *cursor = &job->cursors[task * job->list_count + list];
            total += *cursor;
            *cursor = total - *cursor;
        }
    }
    triangles->starts[job->list_count] = total;
    if (total < triangles->face_capacity)
        return TEX_OK;
    free(triangles->faces);
    const size_t capacity = total + total / 8 + 1;
    triangles->faces = malloc(capacity * sizeof *triangles->faces);
    triangles->face_capacity = triangles->faces ? capacity : 0;
    return triangles->faces ? TEX_OK : TEX_FAIL_MEMORY(error);
}

static int32_t grid_bits_for(const tex_frame *frame) {
    const tex_camera *camera = &frame->camera;
    const float radius = 1 + (frame->outlined ? WIDEST_HULL : 0);
    const float aside = radius + hypotf(camera->centre[0], camera->centre[1]);
    const float nearest = frame->casts_shadows ? 1 : TEX_EYE_DISTANCE - radius - camera->aim;
    const double reach =
        ((double)(aside / nearest / camera->pixel) + camera->size) * camera->samples;
    return TEX_MIN(TEX_SUBSAMPLE_BITS, MOST_COORDINATE_BITS - 1 - ilogb(reach));
}

static size_t tasks_for(size_t vertices) {
    return (vertices + VERTICES_A_TASK - 1) / VERTICES_A_TASK;
}

static tex_status run_sorting(sorting *job, size_t tasks, const tex_context *context,
                              tex_error *error) {
    const tex_triangles *triangles = job->triangles;
    if (triangles->grid_bits < 1)
        return TEX_FAIL(
            error, TEX_ERROR_LIMIT,
            "the picture is too large for so close a view; use less --zoom or --samples");
    TEX_TRY(tex_parallel_for(context, tasks_for(triangles->mesh->vertex_count), project_vertices,
                             job, error));
    if (job->frame->outlined)
        TEX_TRY(
            tex_parallel_for(context, tasks_for(triangles->hull_count), project_hull, job, error));
    TEX_TRY(tex_parallel_for(context, tasks, count_faces, job, error));
    TEX_TRY(check_price(job, error));
    TEX_TRY(make_room(job, tasks, error));
    return tex_parallel_for(context, tasks, list_faces, job, error);
}

tex_status tex_triangles_sort(tex_triangles *triangles, const tex_frame *frame,
                              const tex_context *context, tex_error *error) {
    const size_t count = (size_t)triangles->mesh->triangle_count * (frame->outlined ? 2 : 1);
    sorting job = {
        .triangles = triangles,
        .frame = frame,
        .count = count,
        .task_triangles = TEX_MAX(count / MOST_SORTING_TASKS + 1, FEWEST_TRIANGLES_A_TASK),
        .list_count = (size_t)tex_band_count(&frame->camera) * TEX_FACE_KINDS,
    };
    const size_t tasks = (count + job.task_triangles - 1) / job.task_triangles;
    triangles->grid_bits = grid_bits_for(frame);
    free(triangles->starts);
    triangles->starts = malloc((job.list_count + 1) * sizeof *triangles->starts);
    job.cursors = calloc(tasks * job.list_count, sizeof *job.cursors);
    const tex_status status = triangles->starts && job.cursors
                                  ? run_sorting(&job, tasks, context, error)
                                  : TEX_FAIL_MEMORY(error);
    free(job.cursors);
    return status;
}

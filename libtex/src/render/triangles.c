#include "render/triangles.h"

#include "core/parallel.h"

#include <math.h>
#include <string.h>

enum {
    VERTICES_A_TASK = 1 << 14,
    FEWEST_TRIANGLES_A_TASK = 1 << 13,
    MOST_SORTING_TASKS = 64,
    MOST_COORDINATE_BITS = 29, /* so that differences fit 31 bits, and their products 62 */
    DENSITY_BINS = 128         /* powers of two, with 1 in the middle */
};

/* A few kilobytes can stack millions of large triangles. Drawing is therefore priced before it
 * starts, in samples, and refused past so many times those of the picture, or of a default one. */
enum { MOST_LAYERS = 2000, DEFAULT_SAMPLES = 1 << 20 };
enum { TRIANGLE_ALLOWANCE = 64, SCANLINE_PRICE = 16, CUTOUT_PRICE = 8 };

/* Scans have slivers of next to no area in UV. So much of a surface may be drawn from a coarser mip
 * level than it asks for, rather than keep the finest in memory for it alone. */
static const double SLIVER_SHARE = 1e-4;

static void measure_triangle(const tex_mesh *mesh, const uint32_t corners[3], double *area,
                             double *uv_area) {
    double side[2][3];
    double uv[2][2];
    for (size_t s = 0; s < 2; s++) {
        const size_t from = corners[0];
        const size_t to = corners[s + 1];
        for (size_t i = 0; i < 3; i++)
            side[s][i] = (double)(mesh->positions[3 * to + i] - mesh->positions[3 * from + i]);
        for (size_t i = 0; i < 2; i++)
            uv[s][i] = (double)mesh->uvs[2 * to + i] - (double)mesh->uvs[2 * from + i];
    }
    double squared = 0;
    for (size_t i = 0; i < 3; i++) {
        const double part = side[0][i] * side[1][(i + 1) % 3] - side[0][(i + 1) % 3] * side[1][i];
        squared += part * part;
    }
    *area = sqrt(squared);
    *uv_area = fabs(uv[0][0] * uv[1][1] - uv[0][1] * uv[1][0]);
}

static double least_density(const tex_mesh *mesh, const tex_mesh_part *part) {
    double areas[DENSITY_BINS] = {0};
    double least[DENSITY_BINS] = {0};
    double total = 0;
    for (size_t t = part->first_triangle; t < part->first_triangle + part->triangle_count; t++) {
        double area = 0;
        double uv_area = 0;
        measure_triangle(mesh, &mesh->indices[3 * t], &area, &uv_area);
        if (area == 0)
            continue;
        const double density = uv_area / area;
        const int power = density > 0 ? ilogb(density) + DENSITY_BINS / 2 : 0;
        const size_t bin = (size_t)TEX_MIN(TEX_MAX(power, 0), DENSITY_BINS - 1);
        least[bin] = areas[bin] > 0 ? TEX_MIN(least[bin], density) : density;
        areas[bin] += area;
        total += area;
    }
    double passed = 0;
    for (size_t bin = 0; bin < DENSITY_BINS; bin++) {
        passed += areas[bin];
        if (passed > total * SLIVER_SHARE)
            return least[bin];
    }
    return HUGE_VAL;
}

static void take_part(tex_triangles *triangles, const tex_mesh_part *part) {
    const tex_mesh *mesh = triangles->mesh;
    const int32_t material = part->material ? (int32_t)(part->material - mesh->materials) + 1 : 0;
    for (size_t t = part->first_triangle; t < part->first_triangle + part->triangle_count; t++) {
        memcpy(triangles->triangles[t + 1].corners, &mesh->indices[3 * t], 3 * sizeof(int32_t));
        triangles->triangles[t + 1].material = material;
    }
    triangles->least_density[material] =
        fmin(triangles->least_density[material], least_density(mesh, part));
}

tex_status tex_triangles_prepare(tex_triangles *triangles, const tex_mesh *mesh, tex_error *error) {
    *triangles = (tex_triangles){.mesh = mesh, .serial = tex_next_serial()};
    triangles->triangles = calloc((size_t)mesh->triangle_count + 1, sizeof *triangles->triangles);
    triangles->placements = malloc(mesh->triangle_count * sizeof *triangles->placements);
    triangles->attributes = malloc(mesh->vertex_count * sizeof *triangles->attributes);
    triangles->projected = malloc(mesh->vertex_count * sizeof *triangles->projected);
    triangles->least_density = malloc((mesh->material_count + 1) * sizeof(double));
    if (!triangles->triangles || !triangles->placements || !triangles->attributes ||
        !triangles->projected || !triangles->least_density)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        tex_vertex_attributes *vertex = &triangles->attributes[i];
        memcpy(vertex->normal, &mesh->normals[3 * i], sizeof vertex->normal);
        memcpy(vertex->tangent, &mesh->tangents[4 * i], sizeof vertex->tangent);
        vertex->u = mesh->uvs[2 * i];
        vertex->v = mesh->uvs[2 * i + 1];
        triangles->projected[i].handedness = mesh->tangents[4 * i + 3];
    }
    for (size_t i = 0; i <= mesh->material_count; i++)
        triangles->least_density[i] = HUGE_VAL;
    for (size_t i = 0; i < mesh->part_count; i++)
        take_part(triangles, &mesh->parts[i]);
    return TEX_OK;
}

void tex_triangles_free(tex_triangles *triangles) {
    free(triangles->triangles);
    free(triangles->attributes);
    free(triangles->least_density);
    free(triangles->projected);
    free(triangles->placements);
    free(triangles->faces);
    free(triangles->starts);
    *triangles = (tex_triangles){0};
}

typedef struct sorting {
    tex_triangles *triangles;
    const tex_frame *frame;
    size_t task_triangles;
    size_t list_count; /* bands times kinds */
    size_t *cursors;   /* for each task and list: a count at first, then a place in `faces` */
    uint64_t prices[MOST_SORTING_TASKS];
} sorting;

static tex_status project_vertices(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const sorting *job = state;
    const tex_camera camera = job->frame->camera;
    const tex_mesh *mesh = job->triangles->mesh;
    const float steps = (float)(1 << job->triangles->grid_bits);
    const float scale = steps * (float)camera.samples / camera.pixel;
    const int32_t centre = (int32_t)(camera.size * camera.samples - 1)
                           << (job->triangles->grid_bits - 1);
    const size_t end = TEX_MIN((index + 1) * VERTICES_A_TASK, mesh->vertex_count);
    for (size_t i = index * VERTICES_A_TASK; i < end; i++) {
        const float *own = &mesh->positions[3 * i];
        float seen[3];
        for (size_t c = 0; c < 3; c++)
            seen[c] = own[0] * camera.axes[0][c] + own[1] * camera.axes[1][c] +
                      own[2] * camera.axes[2][c];
        tex_projected *projected = &job->triangles->projected[i];
        projected->nearness = 1 / (TEX_EYE_DISTANCE - seen[2]);
        projected->x = centre + (int32_t)lrintf(seen[0] * projected->nearness * scale);
        projected->y = centre - (int32_t)lrintf(seen[1] * projected->nearness * scale);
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
    const tex_corners corners = tex_corners_of(frame->triangles, front);
    const tex_bounds bounds = tex_bounds_within(&corners, frame->triangles->grid_bits, picture);
    const tex_projected *at = corners.at;
    const int64_t area = (int64_t)(at[1].x - at[0].x) * (at[2].y - at[0].y) -
                         (int64_t)(at[1].y - at[0].y) * (at[2].x - at[0].x);
    if (tex_bounds_are_empty(bounds) || area == 0)
        return UNSEEN;
    const int32_t extent =
        (tex_most_of(at[0].x, at[1].x, at[2].x) - tex_least_of(at[0].x, at[1].x, at[2].x)) |
        (tex_most_of(at[0].y, at[1].y, at[2].y) - tex_least_of(at[0].y, at[1].y, at[2].y));
    const bool cuts_out = frame->materials[tex_material_of(frame, front)].surface.cutout > 0;
    const bool plain = extent < TEX_SMALL_FACE && !cuts_out;
    const uint64_t rows = (uint64_t)(bounds.bottom - bounds.top) + 1;
    const uint64_t box = rows * ((uint64_t)(bounds.right - bounds.left) + 1);
    if (plain) {
        *price += box;
    } else {
        const uint64_t covered = (uint64_t)llabs(area) >> (2 * frame->triangles->grid_bits + 1);
        *price += rows * SCANLINE_PRICE + TEX_MIN(covered, box) * (cuts_out ? CUTOUT_PRICE : 1);
    }
    const uint32_t back = area < 0;
    const uint32_t kind = plain ? TEX_FACES_SMALL_FRONT + back : TEX_FACES_OTHER;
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
    const size_t end =
        TEX_MIN((index + 1) * job->task_triangles, job->triangles->mesh->triangle_count);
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
    double price = -(double)TRIANGLE_ALLOWANCE * mesh->triangle_count;
    for (size_t task = 0; task < MOST_SORTING_TASKS; task++)
        price += (double)job->prices[task];
    if (price <= MOST_LAYERS * fmax(side * side, DEFAULT_SAMPLES))
        return TEX_OK;
    return TEX_FAIL(error, TEX_ERROR_LIMIT,
                    "%s: its triangles lie more than %d deep over the whole picture, or %d where "
                    "they are cut out; remove those that are stacked",
                    mesh->file_count ? mesh->files[0] : "the mesh", MOST_LAYERS,
                    MOST_LAYERS / CUTOUT_PRICE);
}

static tex_status list_faces(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const sorting *job = state;
    size_t *restrict cursors = job->cursors + index * job->list_count;
    int32_t *restrict faces = job->triangles->faces;
    const size_t end =
        TEX_MIN((index + 1) * job->task_triangles, job->triangles->mesh->triangle_count);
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

static int32_t grid_bits_for(const tex_camera *camera) {
    const double reach =
        (sqrt((double)TEX_OUTLINE_SQUARED) / (double)camera->pixel + camera->size) *
        camera->samples;
    return TEX_MIN(TEX_SUBSAMPLE_BITS, MOST_COORDINATE_BITS - 1 - ilogb(reach));
}

static tex_status run_sorting(sorting *job, size_t tasks, const tex_context *context,
                              tex_error *error) {
    const size_t vertices = job->triangles->mesh->vertex_count;
    TEX_TRY(tex_parallel_for(context, (vertices + VERTICES_A_TASK - 1) / VERTICES_A_TASK,
                             project_vertices, job, error));
    TEX_TRY(tex_parallel_for(context, tasks, count_faces, job, error));
    TEX_TRY(check_price(job, error));
    TEX_TRY(make_room(job, tasks, error));
    return tex_parallel_for(context, tasks, list_faces, job, error);
}

tex_status tex_triangles_sort(tex_triangles *triangles, const tex_frame *frame,
                              const tex_context *context, tex_error *error) {
    const size_t count = triangles->mesh->triangle_count;
    sorting job = {
        .triangles = triangles,
        .frame = frame,
        .task_triangles = TEX_MAX(count / MOST_SORTING_TASKS + 1, FEWEST_TRIANGLES_A_TASK),
        .list_count = (size_t)tex_band_count(&frame->camera) * TEX_FACE_KINDS,
    };
    const size_t tasks = (count + job.task_triangles - 1) / job.task_triangles;
    triangles->grid_bits = grid_bits_for(&frame->camera);
    free(triangles->starts);
    triangles->starts = malloc((job.list_count + 1) * sizeof *triangles->starts);
    job.cursors = calloc(tasks * job.list_count, sizeof *job.cursors);
    const tex_status status = triangles->starts && job.cursors
                                  ? run_sorting(&job, tasks, context, error)
                                  : TEX_FAIL_MEMORY(error);
    free(job.cursors);
    return status;
}

/* Frankot and Chellappa's (1988) least squares in the frequency domain, with Sobel's response in
 * place of the ideal derivative's, so that `normal` is undone exactly. Sobel is nearly blind to the
 * finest detail, and restoring that amplifies noise, so it is damped as by a Wiener filter. True
 * slopes have no curl: what curl there is measures the noise. */
#include "pixel/poisson.h"

#include "core/parallel.h"
#include "pixel/hartley.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BAND_ROWS = 64, LINES = TEX_HARTLEY_LINES };

static const struct {
    float least_z_8, least_z_16; /* below these, rounding decides the slope */
    double damping_per_noise;
    double most_damping; /* about as soft as the plain five-point Laplacian */
} tuning = {0.06F, 0.004F, 2, 0.3};

typedef struct energies {
    double curl, divergence, samples;
} energies;

typedef struct divergence_job {
    tex_plane *result;
    const tex_image *normals;
    tex_normal_form form;
    tex_edge edge;
    bool of_slopes; /* else of the unit vectors */
    float *scratch;
    energies *bands;
} divergence_job;

/* How the surface rises to the right and down the image. Each has a place beyond either end. */
typedef struct gradient_row {
    float *right, *down;
} gradient_row;

static size_t scratch_floats(uint32_t width) {
    return 7 * ((size_t)width + 2);
}

/* A bake's black background faces inward, and counts as flat. Past a clamped border the heights
 * are mirrored, so slopes across it change sign. */
static void load_gradient(gradient_row row, float *z, const divergence_job *job, int64_t y) {
    const tex_shape shape = job->normals->shape;
    const size_t width = shape.width;
    const uint32_t source = tex_edge_index(y, shape.height, job->edge);
    const uint32_t before = tex_edge_index(-1, shape.width, job->edge);
    const uint32_t after = tex_edge_index(shape.width, shape.width, job->edge);
    tex_load_normals((tex_vectors){row.right, row.down, z}, tex_image_row(job->normals, source),
                     width, job->form, TEX_READ_WITH_BLUE);
    const float across = job->of_slopes && job->edge == TEX_EDGE_CLAMP ? -1 : 1;
    const float down = y == source ? 1 : across;
    const float precision = shape.sample == TEX_SAMPLE_U8 ? tuning.least_z_8 : tuning.least_z_16;
    const float least_z = job->of_slopes ? precision : 1;
    for (size_t x = 0; x < width; x++) {
        const float scale = (z[x] > -0.5F ? 1.0F : 0.0F) / TEX_MAX(z[x], least_z);
        row.right[x] = tex_clampf(row.right[x], -1, 1) * -scale;
        row.down[x] = tex_clampf(row.down[x], -1, 1) * (scale * down);
    }
    row.right[-1] = row.right[before] * across;
    row.right[width] = row.right[after] * across;
    row.down[-1] = row.down[before];
    row.down[width] = row.down[after];
}

/* On squares of four pixels, where Sobel's slopes have exactly no curl. */
static void add_energies(energies *sums, gradient_row upper, gradient_row lower, size_t width) {
    for (size_t x = 0; x < width; x++) {
        const float p[] = {upper.right[x], upper.right[x + 1], lower.right[x], lower.right[x + 1]};
        const float q[] = {upper.down[x], upper.down[x + 1], lower.down[x], lower.down[x + 1]};
        const double curl = (double)((p[2] + p[3] - p[0] - p[1]) - (q[1] + q[3] - q[0] - q[2]));
        const double spread = (double)((p[1] + p[3] - p[0] - p[2]) + (q[2] + q[3] - q[0] - q[1]));
        sums->curl += curl * curl;
        sums->divergence += spread * spread;
    }
    sums->samples += (double)width;
}

/* Sobel's operator, transposed: the divergence of the gradient, negated. */
static void store_divergence(float *restrict result, gradient_row above, gradient_row level,
                             gradient_row below, ptrdiff_t width) {
    for (ptrdiff_t x = 0; x < width; x++) {
        const float sides =
            (above.right[x - 1] - above.right[x + 1]) + (below.right[x - 1] - below.right[x + 1]) +
            (above.down[x - 1] - below.down[x - 1]) + (above.down[x + 1] - below.down[x + 1]);
        const float middles =
            (level.right[x - 1] - level.right[x + 1]) + (above.down[x] - below.down[x]);
        result[x] = (sides + 2 * middles) / 8;
    }
}

static tex_status diverge_band(void *state, size_t band, size_t worker, tex_error *error) {
    (void)error;
    const divergence_job *job = state;
    const uint32_t width = job->result->width;
    const size_t stride = (size_t)width + 2;
    float *z = job->scratch + worker * scratch_floats(width);
    gradient_row rows[3];
    for (size_t i = 0; i < 3; i++)
        rows[i] = (gradient_row){z + (2 * i + 1) * stride + 1, z + (2 * i + 2) * stride + 1};
    const uint32_t first = (uint32_t)band * BAND_ROWS;
    load_gradient(rows[0], z, job, (int64_t)first - 1);
    load_gradient(rows[1], z, job, first);
    for (uint32_t y = 0; y < TEX_MIN(BAND_ROWS, job->result->height - first); y++) {
        const gradient_row level = rows[(y + 1) % 3], below = rows[(y + 2) % 3];
        load_gradient(below, z, job, first + y + 1);
        store_divergence(tex_plane_row(job->result, first + y), rows[y % 3], level, below, width);
        /* A step of 7 keeps in with no pattern's period. */
        if (job->of_slopes && y % 7 == 0)
            add_energies(&job->bands[band], level, below, width);
    }
    return TEX_OK;
}

static tex_status diverge(energies *total, divergence_job job, const tex_context *context,
                          tex_error *error) {
    const tex_shape shape = job.normals->shape;
    TEX_TRY(tex_plane_create(job.result, shape.width, shape.height, error));
    const size_t bands = (shape.height + BAND_ROWS - 1) / BAND_ROWS;
    const tex_context settled = tex_settle_workers(context, bands);
    job.scratch = malloc(settled.threads * scratch_floats(shape.width) * sizeof(float));
    job.bands = calloc(bands, sizeof *job.bands);
    const tex_status status = job.scratch && job.bands
                                  ? tex_parallel_for(&settled, bands, diverge_band, &job, error)
                                  : TEX_FAIL_MEMORY(error);
    for (size_t i = 0; status == TEX_OK && i < bands; i++) {
        total->curl += job.bands[i].curl;
        total->divergence += job.bands[i].divergence;
        total->samples += job.bands[i].samples;
    }
    free(job.scratch);
    free(job.bands);
    return status;
}

tex_status tex_normal_divergence(tex_plane *divergence, const tex_image *normals,
                                 tex_normal_form form, tex_edge edge, const tex_context *context,
                                 tex_error *error) {
    const divergence_job job = {divergence, normals, form, edge, .of_slopes = false};
    return diverge(&(energies){0}, job, context, error);
}

/* The squared sine and cosine of half a frequency. */
typedef struct response {
    float sine, cosine;
} response;

typedef struct solver {
    tex_plane *plane;
    float damping;
    tex_hartley *rows, *columns;
    response *down; /* for each row of the spectrum */
    tex_line_values *rooms;
    size_t room; /* for each worker */
    bool backward;
} solver;

static response response_at(const tex_hartley *plan, uint32_t index) {
    const double sine = sin(tex_hartley_frequency(plan, index) / 2);
    return (response){(float)(sine * sine), (float)(1 - sine * sine)};
}

/* A square at a time, because the rows' addresses often compete for one place in the cache. */
static void exchange_rows(tex_line_values *lines, const tex_plane *plane, size_t top, bool back) {
    const size_t count = TEX_MIN(LINES, plane->height - top);
    for (size_t left = 0; left < plane->width; left += LINES) {
        const size_t end = TEX_MIN(left + LINES, plane->width);
        for (size_t line = 0; line < count; line++) {
            float *row = tex_plane_row(plane, (uint32_t)(top + line));
            for (size_t x = left; back && x < end; x++)
                row[x] = lines[x].of[line];
            for (size_t x = left; !back && x < end; x++)
                lines[x].of[line] = row[x];
        }
    }
}

static tex_status transform_rows(void *state, size_t group, size_t worker, tex_error *error) {
    (void)error;
    const solver *job = state;
    tex_line_values *lines = job->rooms + worker * job->room;
    if ((group + 1) * LINES > job->plane->height)
        memset(lines, 0, job->plane->width * sizeof *lines);
    exchange_rows(lines, job->plane, group * LINES, false);
    (job->backward ? tex_hartley_backward : tex_hartley_forward)(job->rows, lines);
    exchange_rows(lines, job->plane, group * LINES, true);
    return TEX_OK;
}

static tex_status solve_columns(void *state, size_t group, size_t worker, tex_error *error) {
    (void)error;
    const solver *job = state;
    const tex_plane *plane = job->plane;
    tex_line_values *lines = job->rooms + worker * job->room;
    const size_t left = group * LINES;
    const size_t bytes = TEX_MIN(LINES, plane->width - left) * sizeof(float);
    tex_line_values sines, cosines;
    for (size_t i = 0; i < LINES; i++) {
        const response across = response_at(job->rows, (uint32_t)(left + i));
        sines.of[i] = across.sine;
        cosines.of[i] = across.cosine;
    }
    for (uint32_t y = 0; y < plane->height; y++) {
        lines[y] = (tex_line_values){{0}};
        memcpy(&lines[y], tex_plane_row(plane, y) + left, bytes);
    }
    tex_hartley_forward(job->columns, lines);
    const float scale = 1 / (float)tex_plane_count(plane);
    const float damping = job->damping;
    for (uint32_t y = 0; y < plane->height; y++) {
        const response down = job->down[y];
        for (size_t i = 0; i < LINES; i++) {
            const float sobel = 4 * cosines.of[i] * down.cosine *
                                (sines.of[i] * down.cosine + down.sine * cosines.of[i]);
            const float laplacian = sines.of[i] + down.sine;
            const float gain = scale / (sobel + damping * laplacian * laplacian);
            /* Sobel sees nothing of the mean, nor of stripes one pixel wide. */
            lines[y].of[i] *= sobel > 1e-12F ? gain : 0;
        }
    }
    tex_hartley_backward(job->columns, lines);
    for (uint32_t y = 0; y < plane->height; y++)
        memcpy(tex_plane_row(plane, y) + left, &lines[y], bytes);
    return TEX_OK;
}

static tex_status solve(solver *job, tex_edge edge, const tex_context *context, tex_error *error) {
    const tex_plane *plane = job->plane;
    TEX_TRY(tex_hartley_create(&job->rows, plane->width, edge, context, error));
    TEX_TRY(tex_hartley_create(&job->columns, plane->height, edge, context, error));
    const size_t row_groups = (plane->height + LINES - 1) / LINES;
    const size_t column_groups = (plane->width + LINES - 1) / LINES;
    const tex_context settled = tex_settle_workers(context, TEX_MAX(row_groups, column_groups));
    job->room = TEX_MAX(tex_hartley_room(job->rows), tex_hartley_room(job->columns));
    job->rooms = malloc(settled.threads * job->room * sizeof *job->rooms);
    job->down = malloc(plane->height * sizeof *job->down);
    if (!job->rooms || !job->down)
        return TEX_FAIL_MEMORY(error);
    for (uint32_t y = 0; y < plane->height; y++)
        job->down[y] = response_at(job->columns, y);
    TEX_TRY(tex_parallel_for(&settled, row_groups, transform_rows, job, error));
    TEX_TRY(tex_parallel_for(&settled, column_groups, solve_columns, job, error));
    job->backward = true;
    return tex_parallel_for(&settled, row_groups, transform_rows, job, error);
}

/* Level planks have no curl however noisy they are, so rounding sets a floor: eight slopes, each
 * off by a twelfth of a step squared. */
static float damping_for(energies sums, tex_sample sample) {
    const double step = 2.0 / (sample == TEX_SAMPLE_U8 ? UINT8_MAX : UINT16_MAX);
    const double noise = fmax(sums.curl, sums.samples * step * step * 8 / 12);
    return (float)fmin(tuning.damping_per_noise * noise / (sums.divergence + noise),
                       tuning.most_damping);
}

tex_status tex_integrate_normals(tex_plane *heights, const tex_image *normals, tex_normal_form form,
                                 tex_edge edge, const tex_context *context, tex_error *error) {
    energies sums = {0};
    const divergence_job slopes = {heights, normals, form, edge, .of_slopes = true};
    TEX_TRY(diverge(&sums, slopes, context, error));
    solver job = {heights, .damping = damping_for(sums, form.sample)};
    const tex_status status = solve(&job, edge, context, error);
    tex_hartley_free(job.rows);
    tex_hartley_free(job.columns);
    free(job.rooms);
    free(job.down);
    return status;
}

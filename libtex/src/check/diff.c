/* The difference between two images, as figures and as a heat map. */
#include "core/parallel.h"
#include "params/table.h"
#include "pixel/grey.h"
#include "pixel/layout.h"
#include "pixel/normals/surface.h"

#include <tex/check.h>

#include <math.h>
#include <string.h>

static const tex_param diff_params[] = {
    {TEX_FIELD(tex_diff_params, "max", max, TEX_PARAM_DOUBLE), .placeholder = "N",
     .help = "The largest difference that still exits with 0", .initial = "0", .max = 1e30},
    {TEX_FIELD(tex_diff_params, "role", role, TEX_PARAM_KEYWORD),
     .help = "normal compares directions, in degrees; the others compare stored values",
     .initial = "data", .keywords = tex_role_keywords},
    {TEX_FIELD(tex_diff_params, "layout", layout, TEX_PARAM_KEYWORD),
     .help = "The layout of both normal maps; without it, that of each is found",
     .keywords = tex_layout_keywords},
    {TEX_FIELD(tex_diff_params, "green", green, TEX_PARAM_KEYWORD),
     .help = "Where green points in both normal maps", .initial = "up",
     .keywords = tex_green_keywords},
};

TEX_DEFINE_PARAMS(diff, diff_params)

enum { RUN = TEX_NORMAL_BATCH };

typedef struct row_result {
    double largest, squares;
    uint32_t x, differing;
} row_result;

typedef struct comparison {
    const tex_image *images[2];
    bool normals;
    tex_normal_form forms[2]; /* of 16-bit pixels, unless the image is of floats */
    uint32_t colors;          /* 1 if both are grey, else 3 */
    uint32_t channels;        /* that are compared */
    row_result *rows;
    double largest;
} comparison;

/* A run of pixels with 8-bit samples widened, so that both depths take the same arithmetic and
 * equal values give exactly 0. */
typedef struct pixel_run {
    const void *pixels;
    uint16_t widened[RUN * TEX_MAX_CHANNELS];
} pixel_run;

static void load_run(pixel_run *run, const tex_image *image, uint32_t x, uint32_t y, size_t count) {
    const tex_shape shape = image->shape;
    const uint8_t *bytes = (const uint8_t *)tex_image_row(image, y) + x * tex_pixel_bytes(shape);
    run->pixels = bytes;
    if (shape.sample != TEX_SAMPLE_U8)
        return;
    for (size_t i = 0; i < count * shape.channels; i++)
        run->widened[i] = (uint16_t)(bytes[i] * 257);
    run->pixels = run->widened;
}

/* One of R, G, B and A, in 16-bit steps. */
static void load_channel(double *values, const void *pixels, size_t count, tex_normal_form form,
                         uint32_t channel) {
    const uint32_t stride = form.channels;
    const uint32_t color = stride < 3 ? 0 : channel;
    const uint32_t offset = channel == 3 ? stride - 1 : color;
    for (size_t i = 0; i < count; i++) {
        if (channel == 3 && stride % 2 == 1)
            values[i] = UINT16_MAX;
        else if (form.sample == TEX_SAMPLE_F32)
            values[i] = (double)((const float *)pixels)[i * stride + offset] * UINT16_MAX;
        else
            values[i] = ((const uint16_t *)pixels)[i * stride + offset];
    }
}

/* Each of these two fills in the pixels' differences, and returns their sum of squares. */
static double compare_values(const comparison *job, const pixel_run runs[2], size_t count,
                             double *differences) {
    double squares = 0;
    memset(differences, 0, count * sizeof *differences);
    for (uint32_t c = 0; c < job->channels; c++) {
        double values[2][RUN];
        for (size_t side = 0; side < 2; side++)
            load_channel(values[side], runs[side].pixels, count, job->forms[side],
                         c < job->colors ? c : 3);
        for (size_t i = 0; i < count; i++) {
            const double steps = fabs(values[0][i] - values[1][i]) / 257;
            differences[i] = TEX_MAX(differences[i], steps);
            squares += steps * steps;
        }
    }
    return squares / job->channels;
}

static double compare_normals(const comparison *job, const pixel_run runs[2], size_t count,
                              double *differences) {
    const bool both_have_blue =
        job->forms[0].layout == TEX_LAYOUT_RGB && job->forms[1].layout == TEX_LAYOUT_RGB;
    tex_normal_batch batches[2];
    for (size_t side = 0; side < 2; side++) {
        tex_load_batch(&batches[side], runs[side].pixels, count, job->forms[side], TEX_READ_AS_GPU);
        if (!both_have_blue)
            continue;
        load_channel(batches[side].z, runs[side].pixels, count, job->forms[side], 2);
        for (size_t i = 0; i < count; i++)
            batches[side].z[i] = batches[side].z[i] * 2 / UINT16_MAX - 1;
    }
    const tex_normal_batch *a = &batches[0];
    const tex_normal_batch *b = &batches[1];
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        /* Unlike the arc cosine of the dot product, this is exact at 0. */
        const double x = a->y[i] * b->z[i] - a->z[i] * b->y[i];
        const double y = a->z[i] * b->x[i] - a->x[i] * b->z[i];
        const double z = a->x[i] * b->y[i] - a->y[i] * b->x[i];
        const double dot = a->x[i] * b->x[i] + a->y[i] * b->y[i] + a->z[i] * b->z[i];
        differences[i] = atan2(sqrt(x * x + y * y + z * z), dot) * (180 / TEX_PI);
        squares += differences[i] * differences[i];
    }
    return squares;
}

static double compare_run(const comparison *job, uint32_t x, uint32_t y, size_t count,
                          double *differences) {
    pixel_run runs[2] = {0};
    for (size_t side = 0; side < 2; side++)
        load_run(&runs[side], job->images[side], x, y, count);
    return (job->normals ? compare_normals : compare_values)(job, runs, count, differences);
}

static tex_status measure_row(void *state, size_t y, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const comparison *job = state;
    const uint32_t width = job->images[0]->shape.width;
    row_result result = {0};
    for (uint32_t x = 0; x < width; x += RUN) {
        const uint32_t count = TEX_MIN(RUN, width - x);
        double differences[RUN];
        result.squares += compare_run(job, x, (uint32_t)y, count, differences);
        for (uint32_t i = 0; i < count; i++) {
            result.differing += differences[i] > 0;
            if (differences[i] > result.largest) {
                result.largest = differences[i];
                result.x = x + i;
            }
        }
    }
    job->rows[y] = result;
    return TEX_OK;
}

/* The least difference is already a clear blue, and each colour is lighter than the last. */
static void paint_heat(uint8_t rgb[3], double share) {
    static const uint8_t colors[][3] = {{28, 24, 112},  {130, 36, 150}, {222, 62, 76},
                                        {250, 156, 30}, {250, 232, 90}, {255, 255, 255}};
    const size_t last = TEX_COUNT_OF(colors) - 1;
    const size_t below = TEX_MIN((size_t)(share * (double)last), last - 1);
    const double mix = share * (double)last - (double)below;
    for (size_t c = 0; c < 3; c++)
        rgb[c] =
            (uint8_t)(colors[below][c] + (colors[below + 1][c] - colors[below][c]) * mix + 0.5);
}

static tex_status paint_rows(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const comparison *job = state;
    const uint32_t width = job->images[0]->shape.width;
    uint8_t *rgb = memset(strip->output, 0, strip->result_size);
    for (uint32_t y = strip->first_row; y < strip->first_row + strip->rows; y++) {
        for (uint32_t x = 0; x < width; x += RUN) {
            const uint32_t count = TEX_MIN(RUN, width - x);
            double differences[RUN];
            compare_run(job, x, y, count, differences);
            for (uint32_t i = 0; i < count; i++, rgb += 3) {
                if (differences[i] > 0)
                    paint_heat(rgb, differences[i] / job->largest);
            }
        }
    }
    return TEX_OK;
}

/* Where the pixels cannot tell the layout, `like` is believed. */
static tex_status prepare_side(comparison *job, size_t side, tex_stream *stream, tex_layout like,
                               const tex_diff_params *params, tex_error *error) {
    TEX_TRY(tex_stream_snapshot(stream, &job->images[side], error));
    tex_layout layout = params->layout;
    if (job->normals && !params->layout) {
        tex_diagnosis diagnosis;
        TEX_TRY(tex_diagnose_values(&diagnosis, job->images[side], stream->file, like, error));
        TEX_TRY(tex_refine_layout(&diagnosis, stream, like, error));
        layout = diagnosis.layout;
    } else if (job->normals) {
        /* BC5 keeps the x and y of these two layouts, and moves them to red and green. */
        if (stream->file.codec == TEX_CODEC_BC5 && !tex_layout_is_octahedral(layout))
            layout = TEX_LAYOUT_RG;
        TEX_TRY(tex_at(stream->name, tex_check_layout(stream->shape, layout, error), error));
    }
    tex_shape shape = stream->shape;
    shape.sample = shape.sample == TEX_SAMPLE_U8 ? TEX_SAMPLE_U16 : shape.sample;
    job->forms[side] = tex_normal_form_of(shape, layout, params->green, &stream->context);
    return TEX_OK;
}

static tex_difference sum_rows(const comparison *job, double allowed) {
    const tex_shape shape = job->images[0]->shape;
    tex_difference difference = {0};
    double squares = 0;
    for (uint32_t y = 0; y < shape.height; y++) {
        const row_result *row = &job->rows[y];
        squares += row->squares;
        difference.differing += row->differing;
        if (row->largest > difference.largest) {
            difference.largest = row->largest;
            difference.x = row->x;
            difference.y = y;
        }
    }
    difference.rms = sqrt(squares / (double)tex_pixel_count(shape));
    difference.exceeds = difference.largest > allowed;
    return difference;
}

tex_status tex_stream_diff(tex_stream *stream, tex_stream *other, const tex_diff_params *params,
                           tex_difference *difference, tex_error *error) {
    *difference = (tex_difference){0};
    const tex_diff_params defaults = tex_diff_defaults();
    params = params ? params : &defaults;
    TEX_TRY(tex_params_check(tex_diff_table(), params, error));
    const tex_shape a = stream->shape;
    const tex_shape b = other->shape;
    if (a.width != b.width || a.height != b.height)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s is %ux%u and %s is %ux%u; give them one size first, with `texkit "
                        "convert --resize %ux%u`",
                        stream->name, a.width, a.height, other->name, b.width, b.height, a.width,
                        a.height);
    comparison *job = tex_stream_allocate(stream, sizeof *job, NULL);
    row_result *rows = tex_stream_allocate(stream, a.height * sizeof *rows, NULL);
    if (!job || !rows)
        return TEX_FAIL_MEMORY(error);
    job->rows = rows;
    job->normals = params->role == TEX_ROLE_NORMAL;
    job->colors = a.channels < 3 && b.channels < 3 ? 1 : 3;
    job->channels = job->colors + (tex_has_alpha(a) || tex_has_alpha(b));
    TEX_TRY(prepare_side(job, 0, stream, TEX_LAYOUT_RGB, params, error));
    TEX_TRY(prepare_side(job, 1, other, job->forms[0].layout, params, error));
    TEX_TRY(tex_parallel_for(&stream->context, a.height, measure_row, job, error));
    *difference = sum_rows(job, params->max);
    job->largest = difference->largest;

    TEX_TRY(tex_stream_restart(stream, NULL, error));
    tex_stream_becomes(stream, TEX_ROLE_COLOR);
    const tex_stage heat = {
        .run = paint_rows, .state = job, .shape = {a.width, a.height, 3, TEX_SAMPLE_U8}};
    return tex_stream_add(stream, heat, error);
}

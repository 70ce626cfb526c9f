/* Spreading visible colour over hidden texels. The nearest visible texel comes from the distance
 * transform of Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions" (2012):
 * the nearest in each column, and then the lower envelope of their parabolas along each row. */
#include "pixel/spread.h"

#include "core/parallel.h"
#include "pixel/cutout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NO_TEXEL = UINT16_MAX, TASK_ROWS = 32 };

typedef struct parabola {
    int32_t x; /* beyond the image for a column that is reached by wrapping */
    double lowest_from;
} parabola;

typedef struct spreading {
    tex_image *image;
    size_t image_count;     /* all of one size */
    const uint8_t *covered; /* NULL where alpha tells what is visible, and is kept */
    float cutout;
    bool wraps;
    uint16_t *nearest_rows; /* for each texel, that of the nearest visible one in its column */
    parabola *envelopes;    /* two widths for each worker */
} spreading;

static uint32_t rows_apart(const spreading *job, uint32_t y, uint32_t row) {
    const uint32_t direct = y > row ? y - row : row - y;
    return job->wraps ? TEX_MIN(direct, job->image->shape.height - direct) : direct;
}

static void mark_covered(const spreading *job) {
    const tex_shape shape = job->image->shape;
    for (size_t y = 0; y < shape.height; y++) {
        for (size_t i = y * shape.width; i < (y + 1) * shape.width; i++)
            job->nearest_rows[i] = job->covered[i] ? (uint16_t)y : (uint16_t)NO_TEXEL;
    }
}

static void mark_visible(const spreading *job) {
    const tex_shape shape = job->image->shape;
    const float least = tex_least_shown(job->cutout, shape.sample);
    for (uint32_t y = 0; y < shape.height; y++) {
        const void *row = tex_image_row(job->image, y);
        for (size_t x = 0; x < shape.width; x++) {
            const size_t i = (x + 1) * shape.channels - 1;
            const float alpha = shape.sample == TEX_SAMPLE_U8    ? (float)((const uint8_t *)row)[i]
                                : shape.sample == TEX_SAMPLE_U16 ? (float)((const uint16_t *)row)[i]
                                                                 : ((const float *)row)[i];
            job->nearest_rows[(size_t)y * shape.width + x] =
                alpha >= least ? (uint16_t)y : (uint16_t)NO_TEXEL;
        }
    }
}

static void offer_row(const spreading *job, uint32_t y, uint32_t neighbour) {
    const size_t width = job->image->shape.width;
    uint16_t *held = job->nearest_rows + y * width;
    const uint16_t *offered = job->nearest_rows + neighbour * width;
    for (size_t x = 0; x < width; x++) {
        const bool nearer =
            held[x] == NO_TEXEL || rows_apart(job, y, offered[x]) < rows_apart(job, y, held[x]);
        held[x] = offered[x] != NO_TEXEL && nearer ? offered[x] : held[x];
    }
}

/* Down and then up, each for half a lap more where the image wraps. */
static void search_columns(const spreading *job) {
    const uint32_t height = job->image->shape.height;
    const uint32_t steps = job->wraps ? height + height / 2 + 1 : height;
    for (uint32_t i = 1; i < steps; i++)
        offer_row(job, i % height, (i - 1) % height);
    for (uint32_t i = 1; i < steps; i++)
        offer_row(job, height - 1 - i % height, height - 1 - (i - 1) % height);
}

static uint32_t column_of(const spreading *job, int32_t x) {
    const int32_t width = (int32_t)job->image->shape.width;
    return (uint32_t)(x < 0 ? x + width : x >= width ? x - width : x);
}

/* Of the parabola at `x`, where it crosses the left border. */
static double height_at_zero(const spreading *job, const uint16_t *rows, uint32_t y, int32_t x) {
    const double down = rows_apart(job, y, rows[column_of(job, x)]);
    return down * down + (double)x * x;
}

static size_t find_envelope(parabola *envelope, const spreading *job, const uint16_t *rows,
                            uint32_t y) {
    const int32_t width = (int32_t)job->image->shape.width;
    const int32_t margin = job->wraps ? width / 2 : 0;
    size_t count = 0;
    for (int32_t x = -margin; x < width + margin; x++) {
        if (rows[column_of(job, x)] == NO_TEXEL)
            continue;
        const double own = height_at_zero(job, rows, y, x);
        double from = -HUGE_VAL;
        for (; count > 0; count--) {
            const parabola last = envelope[count - 1];
            from = (own - height_at_zero(job, rows, y, last.x)) / (2 * (x - last.x));
            if (from > last.lowest_from)
                break;
        }
        envelope[count++] = (parabola){x, from};
    }
    return count;
}

/* From (`column`, `row`), or zeros if that is NO_TEXEL. */
static void fill_texel(const spreading *job, uint32_t x, uint32_t y, uint32_t column,
                       uint32_t row) {
    for (const tex_image *image = job->image; image < job->image + job->image_count; image++) {
        const size_t width = image->shape.width;
        const size_t texel_bytes = tex_pixel_bytes(image->shape);
        const size_t size =
            texel_bytes - (job->covered ? 0 : tex_sample_bytes(image->shape.sample));
        uint8_t *pixels = image->pixels;
        if (row == NO_TEXEL)
            memset(pixels + (y * width + x) * texel_bytes, 0, size);
        else
            memcpy(pixels + (y * width + x) * texel_bytes,
                   pixels + (row * width + column) * texel_bytes, size);
    }
}

/* Only visible texels are read and only hidden ones written, so rows can be filled in any order. */
static void fill_row(const spreading *job, parabola *envelope, uint32_t y) {
    const uint32_t width = job->image->shape.width;
    const uint16_t *rows = job->nearest_rows + (size_t)y * width;
    const size_t count = find_envelope(envelope, job, rows, y);
    size_t lowest = 0;
    for (uint32_t x = 0; x < width; x++) {
        if (rows[x] == y)
            continue;
        while (lowest + 1 < count && envelope[lowest + 1].lowest_from < x)
            lowest++;
        const uint32_t column = count ? column_of(job, envelope[lowest].x) : 0;
        fill_texel(job, x, y, column, rows[column]);
    }
}

static tex_status fill_rows(void *state, size_t index, size_t worker, tex_error *error) {
    (void)error;
    const spreading *job = state;
    const tex_shape shape = job->image->shape;
    const uint32_t first = (uint32_t)index * TASK_ROWS;
    for (uint32_t y = first; y < TEX_MIN(first + TASK_ROWS, shape.height); y++)
        fill_row(job, job->envelopes + worker * 2 * shape.width, y);
    return TEX_OK;
}

static tex_status spread(spreading job, const tex_context *context, tex_error *error) {
    const tex_shape shape = job.image->shape;
    const size_t tasks = (shape.height + TASK_ROWS - 1) / TASK_ROWS;
    const tex_context settled = tex_settle_workers(context, tasks);
    job.nearest_rows = calloc(tex_pixel_count(shape), sizeof(uint16_t));
    job.envelopes = calloc((size_t)settled.threads * 2 * shape.width, sizeof(parabola));
    tex_status status = job.nearest_rows && job.envelopes ? TEX_OK : TEX_FAIL_MEMORY(error);
    if (status == TEX_OK) {
        (job.covered ? mark_covered : mark_visible)(&job);
        search_columns(&job);
        status = tex_parallel_for(&settled, tasks, fill_rows, &job, error);
    }
    free(job.nearest_rows);
    free(job.envelopes);
    return status;
}

tex_status tex_pad_images(tex_image *images, size_t count, const uint8_t *covered,
                          const tex_context *context, tex_error *error) {
    return spread((spreading){images, count, .covered = covered}, context, error);
}

tex_status tex_spread_color(tex_image *image, float cutout, tex_edge edge,
                            const tex_context *context, tex_error *error) {
    return spread((spreading){image, 1, .cutout = cutout, .wraps = edge == TEX_EDGE_WRAP}, context,
                  error);
}

tex_status tex_stream_spread_color(tex_stream *stream, tex_edge edge, tex_error *error) {
    if (!tex_cuts_out(stream->meaning, stream->shape))
        return TEX_OK;
    tex_image *image = tex_stream_keep_image(stream);
    if (!image)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(tex_stream_collect(stream, image, error));
    TEX_TRY(tex_spread_color(image, stream->meaning.cutout, edge, &stream->context, error));
    stream->preset = NULL;
    return tex_stream_restart(stream, image, error);
}

/* Lays a picture's far borders over its near ones, as far as the seams. */
#include "maps/tile/parts.h"
#include "pixel/rescale.h"

#include <math.h>
#include <string.h>

typedef struct tiling {
    tex_warper warper; /* its source is the picture, and its size that of what is cut */
    bool warped;
    tex_seam across, down;
    tex_gains gains; /* empty if there are none */
} tiling;

static uint32_t scaled_length(uint32_t length, uint32_t to, uint32_t from) {
    return (uint32_t)fmax(1, round((double)length * to / from));
}

void tex_scale_seam(tex_seam *scaled, const tex_seam *seam) {
    const double scale = (double)scaled->side / seam->side;
    scaled->period = scaled_length(seam->period, scaled->side, seam->side);
    for (uint32_t line = 0; line < scaled->lines; line++) {
        const uint32_t place =
            seam->path[(2 * (uint64_t)line + 1) * seam->lines / scaled->lines / 2];
        scaled->path[line] = TEX_MIN((uint32_t)ceil(place * scale), scaled->side - scaled->period);
    }
}

static void take_run(const tiling *job, uint32_t x, uint32_t y, uint32_t count, void *output,
                     float *scratch) {
    const tex_warper *warper = &job->warper;
    tex_shape shape = warper->source.shape;
    const size_t bytes = tex_pixel_bytes(shape);
    if (job->warped)
        tex_warp_pixels(warper, x, y, count, output);
    else
        memcpy(output, (const uint8_t *)tex_image_row(&warper->source, y) + x * bytes,
               count * bytes);
    shape.width = warper->width;
    shape.height = warper->height;
    if (job->gains.colors->values)
        tex_apply_gains(&job->gains, shape, x, y, count, output, scratch);
}

static tex_status tile_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const tiling *job = state;
    const tex_seam *across = &job->across, *down = &job->down;
    uint8_t *output = strip->output;
    for (uint32_t y = strip->first_row; y < strip->first_row + strip->rows; y++) {
        for (uint32_t x = 0, end = 0; x < across->period; x = end) {
            const bool covered = y < down->path[x];
            const uint32_t row = y + (covered ? down->period : 0);
            const bool wrapped = x < across->path[row];
            const uint32_t limit =
                wrapped ? TEX_MIN(across->path[row], across->period) : across->period;
            while (end < limit && (y < down->path[end]) == covered)
                end++;
            take_run(job, x + (wrapped ? across->period : 0), row, end - x, output, strip->scratch);
            output += (end - x) * tex_pixel_bytes(job->warper.source.shape);
        }
    }
    return TEX_OK;
}

static tex_status take_seam(tex_seam *scaled, const tex_seam *seam, uint32_t side, uint32_t lines,
                            tex_stream *stream, tex_error *error) {
    *scaled =
        (tex_seam){side, 0, lines, tex_stream_allocate(stream, lines * sizeof(uint32_t), NULL)};
    if (!scaled->path)
        return TEX_FAIL_MEMORY(error);
    tex_scale_seam(scaled, seam);
    return TEX_OK;
}

static tex_status find_gains(tiling *job, const tex_context *context, tex_error *error) {
    const tex_warper *warper = &job->warper;
    const double periods[2] = {(double)job->across.period / job->across.side,
                               (double)job->down.period / job->down.side};
    tex_image small = {0}, warped = {0};
    tex_status status = tex_shrink_for_pattern(&small, &warper->source, context, error);
    if (status == TEX_OK)
        status = tex_warp_image(&warped, &small, &warper->warp, small.shape.width,
                                small.shape.height, context, error);
    if (status == TEX_OK)
        status = tex_find_crossfade(&job->gains, &warped, periods, context, error);
    tex_image_free(&small);
    tex_image_free(&warped);
    return status;
}

static void release(void *job) {
    tex_planes_free(((tiling *)job)->gains.colors, 3);
}

tex_status tex_stream_follow_seams(tex_stream *stream, const tex_image *image,
                                   const tex_seams *seams, bool evens, tex_error *error) {
    tiling *job = tex_stream_allocate(stream, sizeof *job, release);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    tex_shape shape = image->shape;
    const uint32_t width = scaled_length(seams->across.side, shape.width, seams->width);
    const uint32_t height = scaled_length(seams->down.side, shape.height, seams->height);
    job->warper = (tex_warper){seams->warp, *image, stream->meaning, width, height};
    job->warped = seams->warped;
    TEX_TRY(take_seam(&job->across, &seams->across, width, height, stream, error));
    shape.width = job->across.period;
    TEX_TRY(take_seam(&job->down, &seams->down, height, shape.width, stream, error));
    shape.height = job->down.period;
    TEX_TRY(tex_at(stream->name, tex_check_shape(shape, error), error));
    if (evens && seams->warped)
        TEX_TRY(find_gains(job, &stream->context, error));
    TEX_TRY(tex_stream_restart(stream, NULL, error));
    stream->preset = NULL;
    const size_t scratch = (size_t)shape.width * shape.channels * sizeof(float);
    return tex_stream_add(stream, (tex_stage){tile_strip, job, shape, .scratch_bytes = scratch},
                          error);
}

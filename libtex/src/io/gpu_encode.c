/* Encoding one level's rows, on several threads. */
#include "core/parallel.h"
#include "io/gpu_write.h"
#include "io/reader.h"

#include <stdlib.h>
#include <string.h>

typedef struct level_job {
    const tex_gpu_writer *writer;
    const tex_image *image;
    uint8_t *stored;
    size_t row_bytes;
    uint32_t task_rows; /* a multiple of a block's height */
} level_job;

/* Stored rows past the picture, which only fill out a block, repeat the last one. */
static const uint8_t *picture_row(const level_job *job, uint32_t stored_row) {
    const uint32_t last = job->image->shape.height - 1;
    const uint32_t y = TEX_MIN(stored_row, last);
    return tex_image_row(job->image, job->writer->texture.bottom_up ? last - y : y);
}

static void encode_raw_row(const level_job *job, uint32_t y) {
    const tex_shape shape = job->image->shape;
    const size_t sample_bytes = tex_sample_bytes(shape.sample);
    const size_t texel_bytes = job->writer->texture.format.bytes;
    const void *row = picture_row(job, y);
    for (size_t c = 0; c < texel_bytes / sample_bytes; c++) {
        const uint32_t source = job->writer->sources[c];
        uint8_t *stored = job->stored + y * job->row_bytes + c * sample_bytes;
        for (size_t x = 0; x < shape.width; x++, stored += texel_bytes) {
            const uint32_t code = source == TEX_OPAQUE_CHANNEL
                                      ? UINT16_MAX
                                      : tex_code_at(row, x * shape.channels + source, shape.sample);
            stored[sample_bytes - 1] = (uint8_t)(code >> 8);
            stored[0] = (uint8_t)code;
        }
    }
}

static tex_status encode_block_row(const level_job *job, tex_block_coder *coder, uint32_t first_row,
                                   tex_error *error) {
    const tex_texel_format *format = coder->format;
    uint8_t *blocks = job->stored + first_row / format->height * job->row_bytes;
    tex_block_rows rows = {.step = job->image->shape.channels, .width = job->image->shape.width};
    memcpy(rows.sources, job->writer->sources, sizeof rows.sources);
    for (uint32_t y = 0; y < format->height; y++)
        rows.rows[y] = picture_row(job, first_row + y);
    return format->encode(coder, blocks, &rows, error);
}

static tex_status encode_rows(void *state, size_t index, size_t worker, tex_error *error) {
    const level_job *job = state;
    tex_block_coder *coder = &job->writer->coders->items[worker];
    TEX_TRY(tex_block_coder_open(coder, error));
    const uint32_t first = (uint32_t)index * job->task_rows;
    const uint32_t end = TEX_MIN(first + job->task_rows, job->image->shape.height);
    for (uint32_t y = first; y < end; y += coder->format->height) {
        if (coder->format->encode)
            TEX_TRY(encode_block_row(job, coder, y, error));
        else
            encode_raw_row(job, y);
    }
    return TEX_OK;
}

tex_status tex_gpu_write_level(const tex_gpu_writer *writer, uint32_t level, tex_sink *sink,
                               tex_error *error) {
    const size_t size = tex_gpu_level_bytes(&writer->texture, level);
    if (writer->texture.levels[level])
        return tex_sink_write(sink, writer->texture.levels[level], size, error);
    const tex_image *image = &writer->mips.levels[level];
    const uint32_t side = writer->texture.format.height;
    level_job job = {.writer = writer,
                     .image = image,
                     .stored = malloc(size),
                     .row_bytes = tex_gpu_row_bytes(&writer->texture, level),
                     .task_rows =
                         side * (uint32_t)tex_divide_up(tex_strip_rows(image->shape.width), side)};
    if (!job.stored)
        return TEX_FAIL_MEMORY(error);
    const size_t tasks = tex_divide_up(image->shape.height, job.task_rows);
    tex_status status = tex_parallel_for(&writer->context, tasks, encode_rows, &job, error);
    if (status == TEX_OK)
        status = tex_sink_write(sink, job.stored, size, error);
    free(job.stored);
    return status;
}

#include "io/gpu_write.h"

#include "core/cpu.h"
#include "core/parallel.h"
#include "io/gpu_read.h"
#include "io/levels.h"
#include "pixel/bc1.h"
#include "pixel/bc4.h"
#include "pixel/meaning.h"

#include <stdlib.h>
#include <string.h>

enum { RED, GREEN, BLUE, ALPHA, NO_CHANNEL };

typedef struct level_job {
    const tex_gpu_writer *writer;
    const tex_image *image;
    uint8_t *stored;
    size_t row_bytes;
    uint32_t task_rows;
} level_job;

/* Whether a channel of an 8-bit picture has anything but `value`. */
static bool strays_from(const tex_image *image, uint32_t channel, uint8_t value) {
    const uint8_t *samples = image->pixels;
    const size_t count = tex_pixel_count(image->shape) * image->shape.channels;
    for (size_t i = channel; i < count; i += image->shape.channels) {
        if (samples[i] != value)
            return true;
    }
    return false;
}

static bool uses_alpha(const tex_image *image) {
    return tex_has_alpha(image->shape) && strays_from(image, image->shape.channels - 1, UINT8_MAX);
}

static bool uses_color(const tex_image *image) {
    const uint8_t *pixel = image->pixels;
    const size_t count = image->shape.channels < 3 ? 0 : tex_pixel_count(image->shape);
    for (size_t i = 0; i < count; i++, pixel += image->shape.channels) {
        if (pixel[RED] != pixel[GREEN] || pixel[RED] != pixel[BLUE])
            return true;
    }
    return false;
}

static bool is_ag(tex_meaning meaning, tex_shape shape) {
    return meaning.role == TEX_ROLE_NORMAL && meaning.layout == TEX_LAYOUT_AG &&
           tex_has_alpha(shape);
}

static tex_codec usual_codec(tex_meaning meaning, tex_shape shape) {
    switch (meaning.role) {
    case TEX_ROLE_MASK:
        return TEX_CODEC_BC4;
    case TEX_ROLE_NORMAL:
        return is_ag(meaning, shape) ? TEX_CODEC_BC3 : TEX_CODEC_BC5;
    case TEX_ROLE_COLOR:
        return tex_has_alpha(shape) ? TEX_CODEC_BC3 : TEX_CODEC_BC1;
    default:
        return TEX_CODEC_RAW;
    }
}

static void choose_format(tex_gpu_texture *texture, tex_codec codec, tex_shape shape) {
    /* Grey in sRGB and RGB without alpha are formats that Direct3D lacks and few GPUs have. */
    const bool one_channel = shape.channels == 1 && !texture->srgb;
    tex_gpu_use_codec(texture, codec,
                      (tex_shape){.channels = one_channel ? 1 : 4, .sample = shape.sample});
    static const tex_swizzle by_channels[] = {{"rrr1"}, {"rrra"}, {"rgb1"}, {"rgba"}};
    if (codec == TEX_CODEC_RAW)
        texture->swizzle = by_channels[shape.channels - 1];
}

/* Blocks that are already in the right form go through as they are, which loses nothing. */
static bool can_copy(const tex_gpu_texture *to, const tex_gpu_texture *from) {
    return from && to->format.codec != TEX_CODEC_RAW && to->format.codec == from->format.codec &&
           !from->format.is_signed && strcmp(to->swizzle.from, from->swizzle.from) == 0 &&
           to->bottom_up == from->bottom_up && to->level_count <= from->level_count &&
           (to->format.codec != TEX_CODEC_BC1 ||
            !tex_bc1_has_transparency(from->levels[0], tex_gpu_level_bytes(from, 0)));
}

static void warn(const tex_gpu_writer *writer, const char *message) {
    tex_notify(writer->context, TEX_WARNING, "%s: %s", writer->sink->name, message);
}

static void warn_of_losses(const tex_gpu_writer *writer, tex_meaning meaning) {
    const tex_image *image = &writer->mips.levels[0];
    const tex_codec codec = writer->texture.format.codec;
    if (codec == TEX_CODEC_RAW || codec == TEX_CODEC_BC3)
        return;
    if (codec == TEX_CODEC_BC5 && is_ag(meaning, image->shape)) {
        warn(writer, "BC5 has no alpha, so X goes into red, as in the rg layout; use --codec bc3 "
                     "to keep ag");
        return;
    }
    if (uses_alpha(image))
        warn(writer, "this codec drops the alpha channel; use --codec bc3 or raw to keep it");
    if (codec == TEX_CODEC_BC4 && uses_color(image))
        warn(writer, "BC4 keeps only the red channel; use another --codec for green and blue");
    if (codec == TEX_CODEC_BC5 && meaning.role != TEX_ROLE_NORMAL && image->shape.channels > 2 &&
        strays_from(image, BLUE, 0))
        warn(writer, "BC5 drops the blue channel; use --codec bc1 or raw to keep it");
}

static void warn_of_limits(const tex_gpu_writer *writer) {
    const tex_gpu_texture *texture = &writer->texture;
    const bool is_raw = texture->format.codec == TEX_CODEC_RAW;
    if (!is_raw && (texture->width % TEX_BLOCK_SIDE || texture->height % TEX_BLOCK_SIDE))
        tex_notify(writer->context, TEX_WARNING,
                   "%s: Direct3D needs the sides of a compressed texture to be multiples of 4, and "
                   "this is %ux%u; resize it, or use --codec raw",
                   writer->sink->name, texture->width, texture->height);
    if (texture->srgb && !texture->format.srgb_codes[TEX_DXGI])
        warn(writer, is_raw
                         ? "GPUs decode sRGB only at 8 bits, so the shader has to; or use --bits 8"
                         : "BC4 and BC5 have no sRGB form, so the shader has to decode the "
                           "colour; or use --codec bc1");
}

static tex_status gather_levels(tex_gpu_writer *writer, tex_stream *stream, tex_error *error) {
    const bool is_raw = writer->texture.format.codec == TEX_CODEC_RAW;
    const tex_bits bits = is_raw ? TEX_BITS_KEEP : TEX_BITS_8;
    TEX_TRY(tex_stream_to_sample(stream, tex_sample_for(bits, stream->shape.sample), error));
    const tex_image *image = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    writer->mips = (tex_mips){.count = 1, .levels = {*image}};
    if (writer->texture.level_count > 1) {
        const tex_mips *mips = NULL;
        TEX_TRY(tex_stream_mips(stream, &mips, error));
        writer->mips = *mips;
    }
    return TEX_OK;
}

static void choose_sources(tex_gpu_writer *writer, tex_shape shape, tex_meaning meaning) {
    for (uint32_t c = RED; c <= BLUE; c++)
        writer->sources[c] = shape.channels < 3 ? 0 : c;
    writer->sources[ALPHA] = tex_has_alpha(shape) ? shape.channels - 1 : NO_CHANNEL;
    if (writer->texture.format.codec == TEX_CODEC_BC5 && is_ag(meaning, shape))
        writer->sources[RED] = writer->sources[ALPHA];
}

tex_status tex_gpu_prepare(tex_gpu_writer *writer, tex_stream *stream, tex_sink *sink,
                           const tex_write_params *params, tex_error *error) {
    const tex_meaning meaning = stream->meaning;
    tex_shape shape = stream->shape;
    shape.sample = tex_sample_for(TEX_BITS_KEEP, shape.sample);
    const bool has_mips = !params->no_mips && meaning.role != TEX_ROLE_RAMP;
    *writer = (tex_gpu_writer){
        .texture = {.srgb = tex_is_srgb(meaning),
                    .bottom_up = params->flip_rows,
                    .width = shape.width,
                    .height = shape.height,
                    .level_count = has_mips ? tex_mip_count(shape) : 1},
        .context = &stream->context,
        .sink = sink,
    };
    tex_gpu_texture *texture = &writer->texture;
    const bool is_auto = params->codec == TEX_CODEC_AUTO;
    choose_format(texture, is_auto ? usual_codec(meaning, shape) : params->codec, shape);
    choose_sources(writer, shape, meaning);

    const tex_gpu_texture *input = tex_stream_gpu_texture(stream);
    if (can_copy(texture, input)) {
        memcpy(texture->levels, input->levels, sizeof texture->levels);
    } else {
        TEX_TRY(gather_levels(writer, stream, error));
        if (is_auto && meaning.role == TEX_ROLE_COLOR && !uses_alpha(&writer->mips.levels[0]))
            choose_format(texture, TEX_CODEC_BC1, shape);
        if (texture->format.codec != TEX_CODEC_RAW && shape.sample != TEX_SAMPLE_U8)
            warn(writer, "blocks are made from 8 bits a channel; use --codec raw to keep 16");
        warn_of_losses(writer, meaning);
    }
    warn_of_limits(writer);
    return TEX_OK;
}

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
            const size_t i = x * shape.channels + source;
            if (source == NO_CHANNEL) {
                stored[0] = stored[sample_bytes - 1] = UINT8_MAX;
            } else if (shape.sample == TEX_SAMPLE_U8) {
                stored[0] = ((const uint8_t *)row)[i];
            } else {
                stored[0] = (uint8_t)((const uint16_t *)row)[i];
                stored[1] = (uint8_t)(((const uint16_t *)row)[i] >> 8);
            }
        }
    }
}

static tex_channel_rows channel_rows(const level_job *job, uint32_t first_row, size_t channel) {
    static const uint8_t opaque = UINT8_MAX;
    const uint32_t source = job->writer->sources[channel];
    tex_channel_rows rows = {.step = source == NO_CHANNEL ? 0 : job->image->shape.channels,
                             .width = job->image->shape.width};
    for (uint32_t y = 0; y < TEX_BLOCK_SIDE; y++)
        rows.rows[y] = source == NO_CHANNEL ? &opaque : picture_row(job, first_row + y) + source;
    return rows;
}

static void encode_block_row(const level_job *job, uint32_t first_row) {
    const tex_texel_format *format = &job->writer->texture.format;
    const bool avx2 = tex_use_avx2(job->writer->context);
    uint8_t *blocks = job->stored + first_row / TEX_BLOCK_SIDE * job->row_bytes;
    const tex_channel_rows red = channel_rows(job, first_row, RED);
    if (format->codec == TEX_CODEC_BC1) {
        tex_bc1_encode(blocks, format->bytes, &red);
    } else if (format->codec == TEX_CODEC_BC3) {
        const tex_channel_rows alpha = channel_rows(job, first_row, ALPHA);
        tex_bc4_encode(blocks, format->bytes, &alpha, avx2);
        tex_bc1_encode(blocks + TEX_BC4_BYTES, format->bytes, &red);
    } else {
        const tex_channel_rows green = channel_rows(job, first_row, GREEN);
        tex_bc4_encode(blocks, format->bytes, &red, avx2);
        if (format->codec == TEX_CODEC_BC5)
            tex_bc4_encode(blocks + TEX_BC4_BYTES, format->bytes, &green, avx2);
    }
}

static tex_status encode_rows(void *state, size_t index, size_t worker, tex_error *error) {
    (void)worker;
    (void)error;
    const level_job *job = state;
    const uint32_t first = (uint32_t)index * job->task_rows;
    for (uint32_t y = first; y < TEX_MIN(first + job->task_rows, job->image->shape.height); y++) {
        if (job->writer->texture.format.codec == TEX_CODEC_RAW)
            encode_raw_row(job, y);
        else if (y % TEX_BLOCK_SIDE == 0)
            encode_block_row(job, y);
    }
    return TEX_OK;
}

tex_status tex_gpu_write_level(const tex_gpu_writer *writer, uint32_t level, tex_error *error) {
    const size_t size = tex_gpu_level_bytes(&writer->texture, level);
    if (writer->texture.levels[level])
        return tex_sink_write(writer->sink, writer->texture.levels[level], size, error);
    const tex_image *image = &writer->mips.levels[level];
    level_job job = {.writer = writer,
                     .image = image,
                     .stored = malloc(size),
                     .row_bytes = tex_gpu_row_bytes(&writer->texture, level),
                     .task_rows = tex_strip_rows(image->shape.width)};
    if (!job.stored)
        return TEX_FAIL_MEMORY(error);
    const size_t tasks = (image->shape.height + job.task_rows - 1) / job.task_rows;
    tex_status status = tex_parallel_for(writer->context, tasks, encode_rows, &job, error);
    if (status == TEX_OK)
        status = tex_sink_write(writer->sink, job.stored, size, error);
    free(job.stored);
    return status;
}

#include "io/gpu_read.h"

#include "blocks/bc1.h"
#include "io/format.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A swizzle picks from a texel's four stored channels and two constants. */
static const char pick_names[] = "rgba01";
enum { PICKS = sizeof pick_names - 1 };

typedef struct level_source {
    tex_gpu_texture texture;
    uint32_t level;
    tex_shape shape;
    size_t picks[TEX_MAX_CHANNELS]; /* for each of the shape's channels */
    tex_block_coder coder;
} level_source;

/* The row of the strip that a stored row belongs in, or NULL. */
static uint8_t *output_row(const level_source *source, const tex_strip *strip, uint32_t stored) {
    const uint32_t y = source->texture.bottom_up ? source->shape.height - 1 - stored : stored;
    if (y < strip->first_row || y - strip->first_row >= strip->rows)
        return NULL;
    return (uint8_t *)strip->output + (y - strip->first_row) * tex_row_bytes(source->shape);
}

static tex_status decode_block_row(const level_source *source, const tex_strip *strip,
                                   const uint8_t *blocks, uint32_t first_row, tex_error *error) {
    const tex_texel_format *format = &source->texture.format;
    const tex_shape shape = source->shape;
    const size_t count = tex_divide_up(shape.width, format->width);
    TEX_TRY(format->decode(&source->coder, strip->scratch, blocks, count, error));
    const uint8_t constants[PICKS] = {[4] = format->is_signed ? 128 : 0, [5] = UINT8_MAX};
    for (uint32_t y = 0; y < format->height; y++) {
        uint8_t *row = output_row(source, strip, first_row + y);
        const uint8_t *rgba = (const uint8_t *)strip->scratch + y * count * format->width * 4;
        for (size_t c = 0; row && c < shape.channels; c++) {
            const size_t pick = source->picks[c];
            for (size_t x = 0; x < shape.width; x++)
                row[x * shape.channels + c] = pick < 4 ? rgba[4 * x + pick] : constants[pick];
        }
    }
    return TEX_OK;
}

static float float_at(const uint8_t *bytes, size_t size) {
    /* An infinite half counts as the next power of two. */
    float value = tex_half_value(tex_le16(bytes));
    if (size == sizeof value)
        memcpy(&value, &(uint32_t){tex_le32(bytes)}, sizeof value);
    else if (isinf(value))
        value = copysignf(0x1p16F, value);
    return isnan(value) ? 0 : tex_clampf(value, -FLT_MAX, FLT_MAX);
}

static void decode_float_channel(const level_source *source, void *row, const uint8_t *texels,
                                 size_t channel) {
    const tex_texel_format *format = &source->texture.format;
    const size_t pick = source->picks[channel];
    const size_t offset = pick * format->float_bytes;
    const float missing = pick_names[pick] == 'a' || pick_names[pick] == '1' ? 1 : 0;
    for (size_t x = 0; x < source->shape.width; x++, texels += format->bytes)
        ((float *)row)[x * source->shape.channels + channel] =
            offset < format->bytes ? float_at(texels + offset, format->float_bytes) : missing;
}

static void decode_raw_channel(const level_source *source, void *row, const uint8_t *texels,
                               size_t channel) {
    const tex_texel_format *format = &source->texture.format;
    const tex_shape shape = source->shape;
    const size_t pick = source->picks[channel];
    const uint64_t max = (uint64_t)tex_sample_max(shape.sample);
    const uint64_t missing = pick_names[pick] == 'a' || pick_names[pick] == '1' ? max : 0;
    const uint64_t mask = pick < 4 ? format->masks[pick] : 0;
    const int shift = mask ? __builtin_ctzll(mask) : 0;
    const uint64_t top = mask >> shift;
    for (size_t x = 0; x < shape.width; x++, texels += format->bytes) {
        uint64_t texel = 0;
        for (size_t byte = 0; byte < format->bytes; byte++)
            texel |= (uint64_t)texels[byte] << 8 * byte;
        uint64_t value = (texel & mask) >> shift;
        if (top != max)
            value = top ? (value * max + top / 2) / top : missing;
        tex_put_code(row, x * shape.channels + channel, shape.sample, (uint32_t)value);
    }
}

static tex_status decode_strip(void *state, tex_strip *strip, tex_error *error) {
    const level_source *source = state;
    const tex_gpu_texture *texture = &source->texture;
    const bool is_raw = texture->format.codec == TEX_CODEC_RAW;
    const uint32_t side = texture->format.height;
    const uint32_t first = texture->bottom_up
                               ? source->shape.height - strip->first_row - strip->rows
                               : strip->first_row;
    const size_t row_bytes = tex_gpu_row_bytes(texture, source->level);
    for (uint32_t y = first / side * side; y < first + strip->rows; y += side) {
        const uint8_t *stored = texture->levels[source->level] + y / side * row_bytes;
        if (!is_raw)
            TEX_TRY(decode_block_row(source, strip, stored, y, error));
        for (size_t c = 0; is_raw && c < source->shape.channels; c++) {
            if (texture->format.float_bytes)
                decode_float_channel(source, output_row(source, strip, y), stored, c);
            else
                decode_raw_channel(source, output_row(source, strip, y), stored, c);
        }
    }
    return TEX_OK;
}

static void release_source(void *source) {
    tex_block_coder_close(&((level_source *)source)->coder);
}

static tex_status add_source(tex_stream *stream, const tex_gpu_texture *texture, uint32_t level,
                             tex_error *error) {
    level_source *source = tex_stream_allocate(stream, sizeof *source, release_source);
    if (!source)
        return TEX_FAIL_MEMORY(error);
    const tex_shape shape = tex_gpu_shape(texture, level);
    *source = (level_source){.texture = *texture, .level = level, .shape = shape};
    for (size_t c = 0; c < shape.channels; c++) {
        const char from = texture->swizzle.from[shape.channels == 2 && c == 1 ? 3 : c];
        source->picks[c] = (size_t)(strchr(pick_names, from) - pick_names);
    }
    const tex_texel_format *format = &source->texture.format;
    source->coder = (tex_block_coder){.format = format, .srgb = texture->srgb};
    TEX_TRY(tex_block_coder_open(&source->coder, error));
    const tex_stage stage = {.run = decode_strip,
                             .state = source,
                             .shape = shape,
                             .ordered = source->coder.state != NULL,
                             .scratch_bytes =
                                 ((size_t)shape.width + format->width) * format->height * 4};
    return tex_stream_add(stream, stage, error);
}

static tex_meaning meaning_of(const tex_gpu_texture *texture) {
    if (texture->srgb)
        return (tex_meaning){.role = TEX_ROLE_COLOR};
    if (texture->format.float_bytes)
        return (tex_meaning){.encoding = TEX_ENCODING_LINEAR};
    if (texture->format.normal_swizzle.from[0] &&
        strcmp(texture->swizzle.from, texture->format.normal_swizzle.from) == 0)
        return (tex_meaning){.role = TEX_ROLE_NORMAL, .layout = TEX_LAYOUT_RG};
    if (texture->format.codec == TEX_CODEC_BC4)
        return (tex_meaning){.role = TEX_ROLE_MASK};
    const bool declined_srgb = !texture->legacy && tex_has_srgb_twin(&texture->format);
    return (tex_meaning){.encoding = declined_srgb ? TEX_ENCODING_LINEAR : TEX_ENCODING_SRGB};
}

tex_status tex_gpu_open(tex_stream *stream, const tex_gpu_texture *texture, tex_error *error) {
    tex_gpu_texture opened = *texture;
    if (opened.format.codec == TEX_CODEC_BC1 && opened.swizzle.from[3] == 'a' &&
        !tex_bc1_has_transparency(opened.levels[0], tex_gpu_level_bytes(&opened, 0)))
        opened.swizzle.from[3] = '1';
    TEX_TRY(add_source(stream, &opened, 0, error));
    stream->meaning = meaning_of(&opened);
    stream->file.codec = opened.format.codec;
    stream->file.levels = opened.level_count;
    stream->file.stored_bits =
        8 * (opened.format.float_bytes ? opened.format.float_bytes
                                       : (uint32_t)tex_sample_bytes(stream->shape.sample));
    return opened.premultiplied ? tex_stream_unblend(stream, 0, error) : TEX_OK;
}

const tex_gpu_texture *tex_stream_gpu_texture(const tex_stream *stream) {
    if (stream->stage_count != 1 || stream->stages[0].run != decode_strip)
        return NULL;
    return &((const level_source *)stream->stages[0].state)->texture;
}

tex_status tex_gpu_decode(tex_image *image, const tex_gpu_texture *texture, uint32_t level,
                          const tex_context *context, tex_error *error) {
    tex_stream *stream = NULL;
    tex_status status = tex_stream_create(&stream, "mip level", context, error);
    if (status == TEX_OK)
        status = add_source(stream, texture, level, error);
    return tex_stream_finish(stream, status, image, error);
}

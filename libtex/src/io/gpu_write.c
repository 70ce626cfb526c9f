/* Choosing a texture's format, and warning of what it cannot hold. */
#include "io/gpu_write.h"

#include "blocks/bc1.h"
#include "core/parallel.h"
#include "io/evidence.h"
#include "io/gpu_read.h"
#include "io/levels.h"
#include "pixel/blue.h"
#include "pixel/cutout.h"
#include "pixel/meaning.h"

#include <string.h>

enum { RED, GREEN, BLUE, ALPHA };
/* Thin cut-outs have faded by this level, and the level is still large enough to tell. */
enum { FADED_LEVEL = 5 };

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

tex_codec tex_gpu_codec_for(tex_meaning meaning, tex_shape shape, const tex_write_params *params) {
    if (params && params->codec != TEX_CODEC_AUTO)
        return params->codec;
    /* Direct3D refuses blocks that hang over the border. */
    if (params && params->format == TEX_FORMAT_DDS && (shape.width % 4 || shape.height % 4))
        return TEX_CODEC_RAW;
    switch (meaning.role) {
    case TEX_ROLE_MASK:
        return TEX_CODEC_BC4;
    case TEX_ROLE_NORMAL:
        if (tex_cuts_out(meaning, shape))
            return TEX_CODEC_BC7;
        return is_ag(meaning, shape) ? TEX_CODEC_BC3 : TEX_CODEC_BC5;
    case TEX_ROLE_COLOR:
        return tex_has_alpha(shape) ? TEX_CODEC_BC3 : TEX_CODEC_BC1;
    default:
        return TEX_CODEC_RAW;
    }
}

static tex_status choose_format(tex_gpu_writer *writer, tex_codec codec, tex_shape shape,
                                tex_error *error) {
    tex_gpu_texture *texture = &writer->texture;
    /* Grey in sRGB and RGB without alpha are formats that Direct3D lacks and few GPUs have. */
    const bool one_channel = shape.channels == 1 && !texture->srgb;
    const tex_shape raw = {.channels = one_channel ? 1 : 4, .sample = shape.sample};
    TEX_TRY(tex_at(writer->name, tex_gpu_use_codec(texture, codec, raw, error), error));
    static const tex_swizzle by_channels[] = {{"rrr1"}, {"rrra"}, {"rgb1"}, {"rgba"}};
    if (codec == TEX_CODEC_RAW)
        texture->swizzle = by_channels[shape.channels - 1];
    return TEX_OK;
}

/* Blocks that are already in the right form go through as they are, which loses nothing. */
static bool can_copy(const tex_gpu_texture *to, const tex_gpu_texture *from,
                     const tex_write_params *params) {
    return from && to->format.codec != TEX_CODEC_RAW && to->format.codec == from->format.codec &&
           !from->format.is_signed &&
           (strcmp(to->swizzle.from, from->swizzle.from) == 0 ||
            (!params->normals_in_place &&
             strcmp(to->format.normal_swizzle.from, from->swizzle.from) == 0)) &&
           to->bottom_up == from->bottom_up && to->level_count <= from->level_count &&
           (to->format.codec != TEX_CODEC_BC1 ||
            !tex_bc1_has_transparency(from->levels[0], tex_gpu_level_bytes(from, 0)));
}

static void warn(const tex_gpu_writer *writer, const char *message) {
    tex_notify(&writer->context, TEX_WARNING, "%s: %s", writer->name, message);
}

static void warn_of_losses(const tex_gpu_writer *writer, tex_meaning meaning, tex_blue blue) {
    const tex_image *image = &writer->mips.levels[0];
    const char *kept = writer->texture.format.swizzle.from;
    if (writer->texture.format.codec == TEX_CODEC_RAW || kept[ALPHA] == 'a')
        return;
    if (kept[BLUE] == '0' && is_ag(meaning, image->shape))
        warn(writer, "BC5 has no alpha, so X goes into red, as in the rg layout; use --codec bc3 "
                     "to keep ag");
    else if (uses_alpha(image))
        warn(writer, "this codec drops the alpha channel; use --codec bc7, bc3 or raw to keep it");
    if (kept[GREEN] == 'r' && uses_color(image))
        warn(writer, "BC4 keeps only the red channel; use another --codec for green and blue");
    if (kept[BLUE] != '0' || image->shape.channels < 3)
        return;
    if (blue == TEX_BLUE_SIGNED_Z)
        warn(writer, "BC5 drops the blue channel, and with it the sign of Z, which this "
                     "object-space map needs; use --codec bc7 or raw");
    else if (meaning.role == TEX_ROLE_NORMAL ? blue == TEX_BLUE_DATA : strays_from(image, BLUE, 0))
        warn(writer, "BC5 drops the blue channel; use --codec bc7 or raw to keep it");
}

static void warn_of_limits(const tex_gpu_writer *writer) {
    const tex_gpu_texture *texture = &writer->texture;
    const tex_texel_format *format = &texture->format;
    if (format->codes[TEX_DXGI] &&
        (texture->width % format->width || texture->height % format->height))
        tex_notify(&writer->context, TEX_WARNING,
                   "%s: Direct3D needs the sides of a compressed texture to be multiples of 4, and "
                   "this is %ux%u; resize it, or use --codec raw",
                   writer->name, texture->width, texture->height);
    if (texture->srgb && !tex_has_srgb_twin(format))
        warn(writer, format->codec == TEX_CODEC_RAW
                         ? "GPUs decode sRGB only at 8 bits, so the shader has to; or use --bits 8"
                         : "BC4 and BC5 have no sRGB form, so the shader has to decode the "
                           "colour; or use --codec bc1");
}

static tex_status gather_levels(tex_gpu_writer *writer, tex_stream *stream, tex_sample sample,
                                tex_error *error) {
    TEX_TRY(tex_stream_to_integers(stream, sample, error));
    if (writer->texture.level_count > 1 && stream->meaning.role == TEX_ROLE_COLOR &&
        stream->meaning.evidence.alpha != TEX_EVIDENCE_STATED && !tex_stream_gpu_texture(stream))
        TEX_TRY(tex_stream_pad_coverage(stream, 0, TEX_EDGE_WRAP, error));
    const tex_image *image = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    writer->mips = (tex_mips){.count = 1, .levels = {*image}};
    if (writer->texture.level_count > 1) {
        const tex_mips *mips = NULL;
        TEX_TRY(tex_stream_mips(stream, &mips, error));
        writer->mips = *mips;
        tex_warn_of_cutout(stream, image,
                           &mips->levels[TEX_MIN(mips->count - 1, (uint32_t)FADED_LEVEL)]);
    }
    return TEX_OK;
}

static void choose_sources(tex_gpu_writer *writer, tex_meaning meaning, bool may_move_y) {
    const tex_image *image = &writer->mips.levels[0];
    const tex_shape shape = image->shape;
    tex_gpu_texture *texture = &writer->texture;
    uint8_t *sources = writer->sources;
    for (uint32_t c = RED; c <= BLUE; c++)
        sources[c] = (uint8_t)(shape.channels < 3 ? 0 : c);
    sources[ALPHA] = (uint8_t)(tex_has_alpha(shape) ? shape.channels - 1 : TEX_OPAQUE_CHANNEL);
    if (texture->format.codec == TEX_CODEC_BC5 && is_ag(meaning, shape))
        sources[RED] = sources[ALPHA];
    if (texture->format.normal_swizzle.from[GREEN] == 'a' && meaning.role == TEX_ROLE_NORMAL &&
        !is_ag(meaning, shape) && may_move_y && !uses_alpha(image)) {
        texture->swizzle = texture->format.normal_swizzle;
        sources[ALPHA] = sources[GREEN];
        sources[GREEN] = sources[BLUE] = sources[RED];
        tex_notify(&writer->context, TEX_NOTE,
                   "%s: ASTC keeps a normal's X in red, green and blue, and its Y in alpha",
                   writer->name);
    }
}

/* Settles what `auto` leaves to the pixels. */
static tex_status read_pixels(tex_gpu_writer *writer, tex_stream *stream,
                              const tex_write_params *params, tex_shape shape, tex_error *error) {
    tex_meaning meaning = stream->meaning;
    meaning.layout = tex_layout_or_rgb(meaning.layout);
    const bool is_auto = params->codec == TEX_CODEC_AUTO;
    tex_blue blue = TEX_BLUE_REDUNDANT;
    if (meaning.role == TEX_ROLE_NORMAL) {
        const tex_image *normals = NULL;
        TEX_TRY(tex_stream_snapshot(stream, &normals, error));
        const tex_blue_tally tally = tex_survey_blue(normals, meaning.layout);
        blue = tex_judge_blue(&tally, meaning.layout);
        if (is_auto && blue != TEX_BLUE_REDUNDANT &&
            tex_tally_shows_vectors(&tally, meaning.layout) &&
            writer->texture.format.codec == TEX_CODEC_BC5)
            TEX_TRY(choose_format(writer, TEX_CODEC_RAW, shape, error));
        /* An engine is given whatever else a normal map's file holds as a map of its own. */
        if (is_auto && writer->texture.format.codec == TEX_CODEC_BC5 && !params->normals_in_place &&
            uses_alpha(normals))
            TEX_TRY(choose_format(writer, TEX_CODEC_BC7, shape, error));
    }
    const bool is_raw = writer->texture.format.codec == TEX_CODEC_RAW;
    TEX_TRY(gather_levels(writer, stream, is_raw ? shape.sample : TEX_SAMPLE_U8, error));
    if (is_auto && !is_raw && meaning.role == TEX_ROLE_COLOR &&
        !uses_alpha(&writer->mips.levels[0]))
        TEX_TRY(choose_format(writer, TEX_CODEC_BC1, shape, error));
    if (!is_raw && shape.sample != TEX_SAMPLE_U8)
        warn(writer, "blocks are made from 8 bits a channel; use --codec raw to keep 16");
    warn_of_losses(writer, meaning, blue);
    choose_sources(writer, meaning, blue == TEX_BLUE_REDUNDANT && !params->normals_in_place);
    if (params->normal_x_in_alpha)
        writer->sources[ALPHA] = RED;
    return TEX_OK;
}

static void close_coders(void *memory) {
    tex_gpu_coders *coders = memory;
    for (size_t i = 0; i < coders->count; i++)
        tex_block_coder_close(&coders->items[i]);
}

static tex_status make_coders(tex_gpu_writer *writer, tex_stream *stream, tex_quality quality,
                              tex_error *error) {
    const size_t count = writer->context.threads;
    const tex_gpu_texture *texture = &writer->texture;
    writer->coders = tex_stream_allocate(
        stream, sizeof *writer->coders + count * sizeof(tex_block_coder), close_coders);
    if (!writer->coders)
        return TEX_FAIL_MEMORY(error);
    writer->coders->count = count;
    writer->coders->format = texture->format;
    for (size_t i = 0; i < count; i++)
        writer->coders->items[i] = (tex_block_coder){
            .format = &writer->coders->format,
            .kernels = tex_block_kernels_for(&writer->context),
            .quality = quality == TEX_QUALITY_AUTO ? TEX_QUALITY_GOOD : quality,
            .srgb = texture->srgb,
            .normals = strcmp(texture->swizzle.from, texture->format.normal_swizzle.from) == 0};
    return TEX_OK;
}

tex_status tex_gpu_prepare(tex_gpu_writer *writer, tex_stream *stream, const tex_sink *sink,
                           const tex_write_params *params, tex_error *error) {
    TEX_TRY(tex_stream_encode_light(stream, error));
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
        .context = tex_settle_workers(&stream->context, shape.height),
        .name = sink->name,
    };
    tex_gpu_texture *texture = &writer->texture;
    TEX_TRY(choose_format(writer, tex_gpu_codec_for(meaning, shape, params), shape, error));
    const tex_gpu_texture *input = tex_stream_gpu_texture(stream);
    if (!params->normal_x_in_alpha && can_copy(texture, input, params)) {
        memcpy(texture->levels, input->levels, sizeof texture->levels);
        texture->swizzle = input->swizzle;
    } else {
        TEX_TRY(read_pixels(writer, stream, params, shape, error));
    }
    warn_of_limits(writer);
    if (params->codec == TEX_CODEC_AUTO &&
        tex_gpu_codec_for(meaning, shape, params) != tex_gpu_codec_for(meaning, shape, NULL))
        tex_notify(&writer->context, TEX_NOTE,
                   "%s: stored raw, since Direct3D needs the sides of a compressed texture to be "
                   "multiples of 4; resize it, or name a --codec",
                   writer->name);
    if (params->srgb_mark != TEX_SRGB_MARK_AUTO)
        texture->srgb =
            params->srgb_mark == TEX_SRGB_MARK_ALWAYS && tex_has_srgb_twin(&texture->format);
    if (params->rgba8_as_integers && texture->format.codec == TEX_CODEC_RAW &&
        texture->format.bytes == 4) {
        const tex_swizzle swizzle = texture->swizzle;
        TEX_TRY(tex_gpu_use_code(texture, TEX_VULKAN, TEX_VULKAN_RGBA8_UINT, error));
        texture->swizzle = swizzle;
    }
    return make_coders(writer, stream, params->quality, error);
}

/* DDS, after Microsoft's "Programming Guide for DDS". Levels follow the header, largest first. */
#include "io/format.h"
#include "io/gpu_read.h"
#include "io/gpu_write.h"

#include <string.h>

/* The file starts with these 32-bit words. Those from DXGI_FORMAT on need the FourCC "DX10". */
enum {
    MAGIC,
    HEADER_SIZE,
    FLAGS,
    HEIGHT,
    WIDTH,
    PITCH,
    DEPTH,
    LEVEL_COUNT,
    FORMAT_SIZE = 19,
    FORMAT_FLAGS,
    FOURCC,
    BIT_COUNT,
    MASKS,
    CAPS = MASKS + 4,
    CAPS2,
    DXGI_FORMAT = 32,
    DIMENSION,
    MISC_FLAGS,
    ARRAY_SIZE,
    ALPHA_MODE,
    WORD_COUNT
};

enum { DDSD_REQUIRED = 0x1007, DDSD_PITCH = 0x8, DDSD_LEVELS = 0x20000, DDSD_LINEARSIZE = 0x80000 };
enum {
    DDPF_ALPHAPIXELS = 1,
    DDPF_ALPHA = 2,
    DDPF_FOURCC = 4,
    DDPF_RGB = 0x40,
    DDPF_PREMULTIPLIED = 0x8000,
    DDPF_GREY = 0x20000
};
enum { DDSCAPS_COMPLEX = 0x8, DDSCAPS_TEXTURE = 0x1000, DDSCAPS_MIPMAP = 0x400000 };
enum { DDSCAPS2_CUBEMAP = 0x200, DDSCAPS2_VOLUME = 0x200000, MISC_CUBE = 0x4 };
enum { TEXTURE_2D = 3, TEXTURE_3D = 4, ALPHA_MODE_MASK = 0x7 };
enum { ALPHA_PREMULTIPLIED = 2, ALPHA_OPAQUE = 3 };
enum { HEADER_BYTES = 124, FORMAT_BYTES = 32 };

static uint32_t word_of(const char letters[4]) {
    return tex_le32((const uint8_t *)letters);
}

static tex_status read_words(uint32_t *words, size_t count, tex_reader *reader, tex_error *error) {
    const uint8_t *bytes = NULL;
    TEX_TRY(tex_reader_take(reader, 4 * count, &bytes, error));
    for (size_t i = 0; i < count; i++)
        words[i] = tex_le32(bytes + 4 * i);
    return TEX_OK;
}

static tex_status use_fourcc(tex_gpu_texture *texture, uint32_t fourcc, tex_error *error) {
    /* The one-letter entries are Direct3D 9's format numbers 36 and 111 to 116. */
    static const struct {
        char fourcc[5];
        uint32_t dxgi;
    } known[] = {
        {"DXT1", 71}, {"DXT2", 74}, {"DXT3", 74}, {"DXT4", 77}, {"DXT5", 77}, {"ATI1", 80},
        {"BC4U", 80}, {"BC4S", 81}, {"ATI2", 83}, {"BC5U", 83}, {"BC5S", 84}, {"$", 11},
        {"o", 54},    {"p", 34},    {"q", 10},    {"r", 41},    {"s", 16},    {"t", 2},
    };
    for (size_t i = 0; i < TEX_COUNT_OF(known); i++) {
        if (fourcc == word_of(known[i].fourcc))
            return tex_gpu_use_code(texture, TEX_DXGI, known[i].dxgi, error);
    }
    if (fourcc <= UINT8_MAX)
        return TEX_FAIL_TEXELS(error, "in Direct3D 9 format %u", fourcc);
    uint8_t letters[5] = {0};
    tex_put_le32(letters, fourcc);
    return TEX_FAIL_TEXELS(error, "\"%s\"", (const char *)letters);
}

static bool is_one_run(uint64_t mask) {
    return ((mask + (mask & -mask)) & mask) == 0;
}

static tex_status use_masks(tex_gpu_texture *texture, const uint32_t *header, tex_error *error) {
    const uint32_t flags = header[FORMAT_FLAGS];
    const uint32_t bits = header[BIT_COUNT];
    if (!(flags & (DDPF_RGB | DDPF_GREY | DDPF_ALPHA)))
        return TEX_FAIL_TEXELS(error, "%s", "YUV, signed or from a palette");
    if (bits == 0 || bits > 32 || bits % 8)
        return TEX_FAIL_DAMAGED(error, "a texel cannot have %u bits", bits);
    uint64_t masks[4] = {0};
    const size_t colors = flags & DDPF_RGB ? 3 : flags & DDPF_GREY ? 1 : 0;
    for (size_t c = 0; c < colors; c++)
        masks[c] = header[MASKS + c];
    masks[3] = flags & (DDPF_ALPHAPIXELS | DDPF_ALPHA) ? header[MASKS + 3] : 0;
    /* Pillow gives grey files the masks of a 32-bit texel. */
    if (colors == 1 && (masks[0] | masks[3]) >> bits) {
        masks[0] = 0xFF;
        masks[3] = masks[3] && bits > 8 ? 0xFF00 : 0;
    }
    for (size_t c = 0; c < 4; c++) {
        if (masks[c] >> bits || !is_one_run(masks[c]))
            return TEX_FAIL_DAMAGED(error, "a channel's bit mask does not fit its texel");
    }
    if (!(masks[0] | masks[1] | masks[2] | masks[3]))
        return TEX_FAIL_DAMAGED(error, "every channel's bit mask is empty");
    tex_gpu_use_masks(texture, bits / 8, masks);
    return TEX_OK;
}

/* A typeless format is read as its unsigned one. */
static uint32_t typed(uint32_t dxgi) {
    static const uint32_t pairs[][2] = {{27, 28}, {70, 71}, {73, 74}, {76, 77}, {79, 80},
                                        {82, 83}, {90, 87}, {92, 88}, {97, 98}};
    for (size_t i = 0; i < TEX_COUNT_OF(pairs); i++) {
        if (dxgi == pairs[i][0])
            return pairs[i][1];
    }
    return dxgi;
}

static tex_status read_format(tex_gpu_texture *texture, uint32_t *header, tex_reader *reader,
                              tex_error *error) {
    const bool has_fourcc = header[FORMAT_FLAGS] & DDPF_FOURCC;
    texture->legacy = !has_fourcc || header[FOURCC] != word_of("DX10");
    texture->premultiplied =
        has_fourcc ? header[FOURCC] == word_of("DXT2") || header[FOURCC] == word_of("DXT4")
                   : header[FORMAT_FLAGS] & DDPF_PREMULTIPLIED;
    if (texture->legacy)
        return has_fourcc ? use_fourcc(texture, header[FOURCC], error)
                          : use_masks(texture, header, error);
    TEX_TRY(read_words(header + DXGI_FORMAT, WORD_COUNT - DXGI_FORMAT, reader, error));
    TEX_TRY(tex_gpu_use_code(texture, TEX_DXGI, typed(header[DXGI_FORMAT]), error));
    texture->premultiplied = (header[ALPHA_MODE] & ALPHA_MODE_MASK) == ALPHA_PREMULTIPLIED;
    if ((header[ALPHA_MODE] & ALPHA_MODE_MASK) == ALPHA_OPAQUE)
        texture->swizzle.from[3] = '1';
    return TEX_OK;
}

tex_status tex_dds_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    uint32_t header[WORD_COUNT] = {0};
    TEX_TRY(read_words(header, DXGI_FORMAT, reader, error));
    if (header[HEADER_SIZE] != HEADER_BYTES)
        return TEX_FAIL_DAMAGED(error, "the header claims %u bytes instead of %d",
                                header[HEADER_SIZE], HEADER_BYTES);
    /* The flags and the pitch go unread, as Microsoft advises: many writers get them wrong. */
    tex_gpu_texture texture = {.width = header[WIDTH],
                               .height = header[HEIGHT],
                               .level_count = TEX_MAX(header[LEVEL_COUNT], 1U)};
    TEX_TRY(read_format(&texture, header, reader, error));
    const bool is_volume = header[CAPS2] & DDSCAPS2_VOLUME || header[DIMENSION] == TEXTURE_3D;
    TEX_TRY(tex_gpu_check_flat(header[CAPS2] & DDSCAPS2_CUBEMAP || header[MISC_FLAGS] & MISC_CUBE,
                               is_volume ? header[DEPTH] : 1, header[ARRAY_SIZE], error));
    TEX_TRY(tex_gpu_check(&texture, error));

    size_t size = 0;
    for (uint32_t level = 0; level < texture.level_count; level++)
        size += tex_gpu_level_bytes(&texture, level);
    const uint8_t *bytes = NULL;
    TEX_TRY(tex_reader_take(reader, size, &bytes, error));
    for (uint32_t level = 0; level < texture.level_count; level++) {
        texture.levels[level] = bytes;
        bytes += tex_gpu_level_bytes(&texture, level);
    }
    return tex_gpu_open(stream, &texture, error);
}

static tex_status write_header(const tex_gpu_texture *texture, tex_sink *sink, tex_error *error) {
    const bool is_raw = texture->format.codec == TEX_CODEC_RAW;
    const bool has_mips = texture->level_count > 1;
    const uint32_t header[WORD_COUNT] = {
        [MAGIC] = word_of("DDS "),
        [HEADER_SIZE] = HEADER_BYTES,
        [FLAGS] = DDSD_REQUIRED | DDSD_LEVELS | (is_raw ? DDSD_PITCH : DDSD_LINEARSIZE),
        [HEIGHT] = texture->height,
        [WIDTH] = texture->width,
        [PITCH] =
            (uint32_t)(is_raw ? tex_gpu_row_bytes(texture, 0) : tex_gpu_level_bytes(texture, 0)),
        [DEPTH] = 1,
        [LEVEL_COUNT] = texture->level_count,
        [FORMAT_SIZE] = FORMAT_BYTES,
        [FORMAT_FLAGS] = DDPF_FOURCC,
        [FOURCC] = word_of("DX10"),
        [CAPS] = DDSCAPS_TEXTURE | (has_mips ? DDSCAPS_COMPLEX | DDSCAPS_MIPMAP : 0),
        [DXGI_FORMAT] = tex_gpu_code(texture, TEX_DXGI),
        [DIMENSION] = TEXTURE_2D,
        [ARRAY_SIZE] = 1,
        /* D3DX refuses any alpha mode, so it is given only for an alpha that is mere padding. */
        [ALPHA_MODE] =
            texture->swizzle.from[3] != texture->format.swizzle.from[3] ? ALPHA_OPAQUE : 0,
    };
    uint8_t bytes[sizeof header];
    for (size_t i = 0; i < WORD_COUNT; i++)
        tex_put_le32(bytes + 4 * i, header[i]);
    return tex_sink_write(sink, bytes, sizeof bytes, error);
}

tex_status tex_dds_write(tex_stream *stream, tex_sink *sink, const tex_write_params *params,
                         tex_error *error) {
    const tex_texel_format *blocks = tex_block_format_of(params->codec);
    if (blocks && !blocks->codes[TEX_DXGI])
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s: DDS cannot hold %s; write a .ktx2 file",
                        sink->name, tex_codec_name(params->codec));
    tex_gpu_writer writer;
    TEX_TRY(tex_gpu_prepare(&writer, stream, sink, params, error));
    TEX_TRY(write_header(&writer.texture, sink, error));
    for (uint32_t level = 0; level < writer.texture.level_count; level++)
        TEX_TRY(tex_gpu_write_level(&writer, level, sink, error));
    return TEX_OK;
}

/* KTX 2.0, after Khronos's KTX and Data Format specifications. A file is
 * a header, an index of levels, a format descriptor, keys, and the levels from the smallest up. */
#include "io/format.h"
#include "io/gpu_read.h"
#include "io/gpu_write.h"
#include "io/zstandard.h"

#include <string.h>

/* Byte offsets in the header, and in an entry of the index. */
enum {
    VK_FORMAT = 12,
    TYPE_SIZE = 16,
    WIDTH = 20,
    HEIGHT = 24,
    DEPTH = 28,
    LAYER_COUNT = 32,
    FACE_COUNT = 36,
    LEVEL_COUNT = 40,
    SUPERCOMPRESSION = 44,
    DESCRIPTOR_OFFSET = 48,
    DESCRIPTOR_LENGTH = 52,
    KEYS_OFFSET = 56,
    KEYS_LENGTH = 60,
    HEADER_BYTES = 80
};
enum { SCHEME_ZSTANDARD = 2 };
enum { LEVEL_OFFSET = 0, LEVEL_LENGTH = 8, LEVEL_FULL_LENGTH = 16, ENTRY_BYTES = 24 };

/* In the format descriptor, counting its leading size. */
enum {
    TRANSFER = 14,
    DESCRIPTOR_FLAGS = 15,
    DESCRIPTOR_BYTES = 28,
    SAMPLE_BYTES = 16,
    DESCRIPTOR_VERSION = 2
};
enum { MODEL_RGBSDA = 1, FLAG_PREMULTIPLIED = 1 };
enum { PRIMARIES_BT709 = 1, TRANSFER_LINEAR = 1, TRANSFER_SRGB = 2 };
enum { CHANNEL_ALPHA = 15, QUALIFIER_LINEAR = 0x10 };

/* Room for all that is written before the levels; and how much of it is put up with on reading. */
enum { MOST_HEAD_BYTES = 1024, MOST_METADATA_BYTES = 64 << 20 };

static size_t aligned(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

/* Shows the file from its start through the `length` bytes at `offset`. */
static tex_status peek_through(tex_reader *reader, uint64_t offset, size_t length, size_t limit,
                               const uint8_t **file, tex_error *error) {
    if (offset > limit || length > limit)
        return TEX_FAIL_DAMAGED(error, "an offset points far outside the texture");
    size_t size = 0;
    TEX_TRY(tex_reader_peek(reader, (size_t)offset + length, file, &size, error));
    return size < offset + length ? TEX_FAIL_CUT_OFF(error) : TEX_OK;
}

static tex_status check_kind(const uint8_t *header, tex_error *error) {
    static const char *const schemes[] = {"an unknown scheme", "BasisLZ", "Zstandard", "zlib"};
    const uint32_t scheme = tex_le32(header + SUPERCOMPRESSION);
    if (scheme != 0 && !(scheme == SCHEME_ZSTANDARD && TEX_HAS_ZSTD))
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "the levels are supercompressed with %s, which cannot be read; export the "
                        "file without supercompression",
                        schemes[scheme < TEX_COUNT_OF(schemes) ? scheme : 0]);
    return tex_gpu_check_flat(tex_le32(header + FACE_COUNT) > 1, tex_le32(header + DEPTH),
                              tex_le32(header + LAYER_COUNT), error);
}

static tex_status apply_key(tex_gpu_texture *texture, const uint8_t *pair, size_t size,
                            tex_error *error) {
    /* Both keys that matter are short, and so are their values. */
    char key[32] = {0};
    memcpy(key, pair, TEX_MIN(size, sizeof key - 2));
    const char *value = key + strlen(key) + 1;
    if (strcmp(key, "KTXorientation") == 0) {
        if (value[0] == 'l')
            return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                            "the rows run from right to left; export them from left to right");
        texture->bottom_up = value[0] && value[1] == 'u';
    } else if (strcmp(key, "KTXswizzle") == 0) {
        if (strspn(value, "rgba01") != 4)
            return TEX_FAIL_DAMAGED(error, "KTXswizzle is \"%s\"", value);
        memcpy(texture->swizzle.from, value, 4);
    }
    return TEX_OK;
}

static tex_status read_metadata(tex_gpu_texture *texture, const uint8_t *header, tex_reader *reader,
                                tex_error *error) {
    const uint8_t *file = NULL;
    const size_t descriptor = tex_le32(header + DESCRIPTOR_OFFSET);
    if (tex_le32(header + DESCRIPTOR_LENGTH) < DESCRIPTOR_BYTES)
        return TEX_FAIL_DAMAGED(error, "the format descriptor is missing");
    TEX_TRY(peek_through(reader, descriptor, DESCRIPTOR_BYTES, MOST_METADATA_BYTES, &file, error));
    texture->srgb = texture->srgb || file[descriptor + TRANSFER] == TRANSFER_SRGB;
    texture->premultiplied = file[descriptor + DESCRIPTOR_FLAGS] & FLAG_PREMULTIPLIED;

    const size_t keys = tex_le32(header + KEYS_OFFSET);
    const size_t length = tex_le32(header + KEYS_LENGTH);
    TEX_TRY(peek_through(reader, keys, length, MOST_METADATA_BYTES, &file, error));
    for (size_t at = 0; at + 4 <= length;) {
        const size_t size = tex_le32(file + keys + at);
        if (size > length - at - 4)
            return TEX_FAIL_DAMAGED(error, "a key runs past the end of the keys");
        TEX_TRY(apply_key(texture, file + keys + at + 4, size, error));
        at += 4 + aligned(size, 4);
    }
    return TEX_OK;
}

static tex_status find_levels(tex_gpu_texture *texture, tex_stream *stream, bool compressed,
                              tex_reader *reader, tex_error *error) {
    const size_t limit = MOST_METADATA_BYTES + tex_gpu_level_bytes(texture, 0) * 3;
    const size_t index_bytes = (size_t)texture->level_count * ENTRY_BYTES;
    const uint8_t *file = NULL;
    TEX_TRY(peek_through(reader, HEADER_BYTES, index_bytes, limit, &file, error));
    uint64_t offsets[TEX_MOST_LEVELS] = {0};
    uint64_t lengths[TEX_MOST_LEVELS] = {0};
    for (uint32_t level = 0; level < texture->level_count; level++) {
        const uint8_t *entry = file + HEADER_BYTES + (size_t)level * ENTRY_BYTES;
        const size_t size = tex_gpu_level_bytes(texture, level);
        offsets[level] = tex_le64(entry + LEVEL_OFFSET);
        lengths[level] = tex_le64(entry + LEVEL_LENGTH);
        if (tex_le64(entry + (compressed ? LEVEL_FULL_LENGTH : LEVEL_LENGTH)) != size ||
            offsets[level] < HEADER_BYTES + index_bytes)
            return TEX_FAIL_DAMAGED(error, "mip level %u has the wrong length or offset", level);
        /* This may move `file`, but never shows less of it than the index. */
        TEX_TRY(peek_through(reader, offsets[level], lengths[level], limit, &file, error));
    }
    for (uint32_t level = 0; level < texture->level_count; level++) {
        texture->levels[level] = file + offsets[level];
        if (compressed)
            TEX_TRY(tex_zstandard_expand(&texture->levels[level], lengths[level],
                                         tex_gpu_level_bytes(texture, level), stream, error));
    }
    return TEX_OK;
}

tex_status tex_ktx2_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    const uint8_t *file = NULL;
    TEX_TRY(peek_through(reader, 0, HEADER_BYTES, HEADER_BYTES, &file, error));
    uint8_t header[HEADER_BYTES];
    memcpy(header, file, sizeof header);
    TEX_TRY(check_kind(header, error));
    /* A height of 0 is a 1D texture, and a level count of 0 leaves the others to the loader. */
    tex_gpu_texture texture = {.width = tex_le32(header + WIDTH),
                               .height = TEX_MAX(tex_le32(header + HEIGHT), 1U),
                               .level_count = TEX_MAX(tex_le32(header + LEVEL_COUNT), 1U)};
    TEX_TRY(tex_gpu_use_code(&texture, TEX_VULKAN, tex_le32(header + VK_FORMAT), error));
    TEX_TRY(tex_gpu_check(&texture, error));
    TEX_TRY(read_metadata(&texture, header, reader, error));
    TEX_TRY(find_levels(&texture, stream, tex_le32(header + SUPERCOMPRESSION) != 0, reader, error));
    return tex_gpu_open(stream, &texture, error);
}

static tex_data_format samples_of(const tex_texel_format *format) {
    if (format->codec != TEX_CODEC_RAW)
        return format->data_format;
    return (tex_data_format){MODEL_RGBSDA, format->masks[1] ? 4 : 1, {0, 1, 2, CHANNEL_ALPHA}};
}

/* These two write into zeros, and return the length. */
static size_t put_descriptor(uint8_t *bytes, const tex_gpu_texture *texture) {
    const tex_data_format layout = samples_of(&texture->format);
    const bool is_raw = texture->format.codec == TEX_CODEC_RAW;
    const uint32_t size = DESCRIPTOR_BYTES + (uint32_t)layout.count * SAMPLE_BYTES;
    const uint32_t transfer = texture->srgb ? TRANSFER_SRGB : TRANSFER_LINEAR;
    tex_put_le32(bytes, size);
    tex_put_le32(bytes + 8, DESCRIPTOR_VERSION | (size - 4) << 16);
    tex_put_le32(bytes + 12, layout.model | PRIMARIES_BT709 << 8 | transfer << 16);
    tex_put_le32(bytes + 16, (texture->format.width - 1) | (texture->format.height - 1) << 8);
    tex_put_le32(bytes + 20, texture->format.bytes);
    for (uint32_t i = 0; i < layout.count; i++) {
        const uint32_t bits = 8 * texture->format.bytes / layout.count;
        uint8_t *sample = bytes + DESCRIPTOR_BYTES + (size_t)i * SAMPLE_BYTES;
        const bool stays_linear = texture->srgb && layout.channels[i] == CHANNEL_ALPHA;
        const uint32_t channel = layout.channels[i] | (stays_linear ? QUALIFIER_LINEAR : 0U);
        tex_put_le32(sample, i * bits | (bits - 1) << 16 | channel << 24);
        const bool integers = texture->format.codes[TEX_VULKAN] == TEX_VULKAN_RGBA8_UINT;
        const uint32_t one = integers ? 1 : is_raw ? (1U << bits) - 1 : UINT32_MAX;
        tex_put_le32(sample + 12, one);
    }
    return size;
}

static size_t put_key(uint8_t *bytes, const char *key, const char *value) {
    const size_t key_size = strlen(key) + 1;
    const size_t value_size = strlen(value) + 1;
    tex_put_le32(bytes, (uint32_t)(key_size + value_size));
    memcpy(bytes + 4, key, key_size);
    memcpy(bytes + 4 + key_size, value, value_size);
    return 4 + aligned(key_size + value_size, 4);
}

/* Keys must be sorted. */
static size_t put_keys(uint8_t *bytes, const tex_gpu_texture *texture) {
    const char *swizzle = texture->swizzle.from;
    size_t size = put_key(bytes, "KTXorientation", texture->bottom_up ? "ru" : "rd");
    if (swizzle[1] == 'r' || strcmp(swizzle, texture->format.swizzle.from) != 0)
        size += put_key(bytes + size, "KTXswizzle", swizzle);
    return size + put_key(bytes + size, "KTXwriter", "texkit " TEX_VERSION);
}

static size_t put_head(uint8_t *head, const tex_gpu_texture *texture) {
    const tex_signature *identifier = tex_format_row(TEX_FORMAT_KTX2)->signatures;
    memcpy(head, identifier->pattern, identifier->size);
    tex_put_le32(head + VK_FORMAT, tex_gpu_code(texture, TEX_VULKAN));
    tex_put_le32(head + TYPE_SIZE, (uint32_t)tex_sample_bytes(tex_gpu_shape(texture, 0).sample));
    tex_put_le32(head + WIDTH, texture->width);
    tex_put_le32(head + HEIGHT, texture->height);
    tex_put_le32(head + FACE_COUNT, 1);
    tex_put_le32(head + LEVEL_COUNT, texture->level_count);
    const size_t descriptor = HEADER_BYTES + (size_t)texture->level_count * ENTRY_BYTES;
    const size_t keys = descriptor + put_descriptor(head + descriptor, texture);
    const size_t end = keys + put_keys(head + keys, texture);
    tex_put_le32(head + DESCRIPTOR_OFFSET, (uint32_t)descriptor);
    tex_put_le32(head + DESCRIPTOR_LENGTH, (uint32_t)(keys - descriptor));
    tex_put_le32(head + KEYS_OFFSET, (uint32_t)keys);
    tex_put_le32(head + KEYS_LENGTH, (uint32_t)(end - keys));
    return end;
}

/* `compressed` holds each level's frame, or is NULL. */
static tex_status write_file(const tex_gpu_writer *writer, const tex_buffer *compressed,
                             tex_sink *sink, tex_error *error) {
    const tex_gpu_texture *texture = &writer->texture;
    /* The least common multiple of the two, as every format written is a power of two bytes. */
    const size_t alignment = compressed ? 1 : TEX_MAX(texture->format.bytes, 4U);
    uint8_t head[MOST_HEAD_BYTES] = {0};
    const size_t head_size = aligned(put_head(head, texture), alignment);
    tex_put_le32(head + SUPERCOMPRESSION, compressed ? SCHEME_ZSTANDARD : 0);
    size_t offset = head_size;
    for (uint32_t level = texture->level_count; level-- > 0;) {
        /* The limit on pixels keeps these below 4 GiB. */
        const size_t size = tex_gpu_level_bytes(texture, level);
        const size_t stored = compressed ? compressed[level].size : size;
        uint8_t *entry = head + HEADER_BYTES + (size_t)level * ENTRY_BYTES;
        tex_put_le32(entry + LEVEL_OFFSET, (uint32_t)offset);
        tex_put_le32(entry + LEVEL_LENGTH, (uint32_t)stored);
        tex_put_le32(entry + LEVEL_FULL_LENGTH, (uint32_t)size);
        offset += aligned(stored, alignment);
    }
    TEX_TRY(tex_sink_write(sink, head, head_size, error));
    for (uint32_t level = texture->level_count; level-- > 0;) {
        static const uint8_t padding[4] = {0};
        const size_t size = tex_gpu_level_bytes(texture, level);
        if (compressed)
            TEX_TRY(tex_sink_write(sink, compressed[level].data, compressed[level].size, error));
        else
            TEX_TRY(tex_gpu_write_level(writer, level, sink, error));
        if (level > 0)
            TEX_TRY(tex_sink_write(sink, padding, aligned(size, alignment) - size, error));
    }
    return TEX_OK;
}

tex_status tex_ktx2_write(tex_stream *stream, tex_sink *sink, const tex_write_params *params,
                          tex_error *error) {
    tex_gpu_writer writer;
    TEX_TRY(tex_gpu_prepare(&writer, stream, sink, params, error));
    if (params->compression != TEX_COMPRESSION_ZSTD)
        return write_file(&writer, NULL, sink, error);
    tex_buffer compressed[TEX_MOST_LEVELS] = {0};
    tex_status status = TEX_OK;
    for (uint32_t level = 0; level < writer.texture.level_count && status == TEX_OK; level++) {
        tex_sink memory = {.name = sink->name};
        status = tex_gpu_write_level(&writer, level, &memory, error);
        if (status == TEX_OK)
            status =
                tex_at(sink->name, tex_zstandard_compress(&compressed[level], &memory.bytes, error),
                       error);
        tex_buffer_free(&memory.bytes);
    }
    if (status == TEX_OK)
        status = write_file(&writer, compressed, sink, error);
    for (size_t level = 0; level < TEX_MOST_LEVELS; level++)
        tex_buffer_free(&compressed[level]);
    return status;
}

/* Reading BMP, with any of the headers of Windows and the first of OS/2. */
#include "io/format.h"
#include "io/profile.h"

#include <stdlib.h>
#include <string.h>

/* Where a file keeps each field, and the sizes that tell its headers apart. */
enum {
    PIXELS_OFFSET_AT = 10,
    INFO_AT = 14,
    WIDTH_AT = 18,
    HEIGHT_AT = 22,
    BITS_AT = 28,
    COMPRESSION_AT = 30,
    PIXEL_BYTES_AT = 34,
    MASKS_AT = 54,
    COLOR_SPACE_AT = 70,
    PROFILE_OFFSET_AT = 126,
    PROFILE_BYTES_AT = 130,
    CORE_HEIGHT_AT = 20,
    CORE_BITS_AT = 24,
    CORE_INFO_BYTES = 12,
    PLAIN_INFO_BYTES = 40,
    ALPHA_INFO_BYTES = 56,
    V5_INFO_BYTES = 124,
};

enum { PLAIN = 0, RLE8 = 1, RLE4 = 2, BIT_FIELDS = 3, ALPHA_BIT_FIELDS = 6 };
enum { PALETTE_SIZE = 256, ENTRY_BYTES = 4, ALPHA = 3 };
/* What may follow a zero in run-length data; anything higher counts literal pixels. */
enum { END_OF_ROW, END_OF_PICTURE, JUMP };

typedef struct bmp_header {
    uint32_t pixels_offset;
    uint32_t info_bytes;
    int64_t width;
    int64_t height; /* negative if the top row comes first */
    uint32_t bits;
    uint32_t compression;
    uint32_t pixel_bytes; /* 0 if not stated */
    uint32_t masks[TEX_MAX_CHANNELS];
    uint8_t palette[PALETTE_SIZE][ENTRY_BYTES];
} bmp_header;

static void parse_fields(bmp_header *header, const uint8_t *bytes) {
    if (header->info_bytes == CORE_INFO_BYTES) {
        header->width = tex_le16(bytes + WIDTH_AT);
        header->height = tex_le16(bytes + CORE_HEIGHT_AT);
        header->bits = tex_le16(bytes + CORE_BITS_AT);
        return;
    }
    header->width = tex_le32(bytes + WIDTH_AT);
    header->height = (int32_t)tex_le32(bytes + HEIGHT_AT);
    header->bits = tex_le16(bytes + BITS_AT);
    header->compression = tex_le32(bytes + COMPRESSION_AT);
    header->pixel_bytes = tex_le32(bytes + PIXEL_BYTES_AT);
}

static bool has_masks(const bmp_header *header) {
    return header->compression == BIT_FIELDS || header->compression == ALPHA_BIT_FIELDS;
}

static bool has_runs(const bmp_header *header) {
    return (header->compression == RLE8 && header->bits == 8) ||
           (header->compression == RLE4 && header->bits == 4);
}

static tex_status check_kind(const bmp_header *header, tex_error *error) {
    const uint32_t bits = header->bits;
    const bool masks_fit = has_masks(header) && (bits == 16 || bits == 32);
    if (header->compression != PLAIN && !masks_fit && !has_runs(header))
        return TEX_FAIL_UNSUPPORTED(error, "PNG", "a BMP with JPEG, PNG or Huffman compression");
    if (bits != 1 && bits != 2 && bits != 4 && (bits % 8 != 0 || bits == 0 || bits > 32))
        return TEX_FAIL_UNSUPPORTED(error, "PNG", "a BMP of %u bits a pixel", bits);
    return TEX_OK;
}

static tex_status check_masks(const bmp_header *header, tex_error *error) {
    for (size_t c = 0; c < TEX_MAX_CHANNELS; c++) {
        const uint32_t mask = header->masks[c];
        const uint32_t field = mask ? mask >> __builtin_ctz(mask) : 0;
        if ((field == 0 && c != ALPHA) || field > UINT16_MAX || field & (field + 1))
            return TEX_FAIL_UNSUPPORTED(error, "PNG", "a BMP with unusual bit fields");
    }
    return TEX_OK;
}

/* Reads the masks or the palette, and on to the pixels. `start` holds the header so far. */
static tex_status read_colors(bmp_header *header, uint8_t *start, tex_reader *reader,
                              tex_error *error) {
    const bool has_alpha_mask =
        header->compression == ALPHA_BIT_FIELDS || header->info_bytes >= ALPHA_INFO_BYTES;
    const size_t mask_count = has_masks(header) ? 3 + (size_t)has_alpha_mask : 0;
    const size_t info_end = INFO_AT + header->info_bytes;
    size_t at = mask_count ? TEX_MAX(info_end, MASKS_AT + 4 * mask_count) : info_end;
    if (header->pixels_offset < at + (header->bits <= 8 ? 3 : 0))
        return TEX_FAIL_DAMAGED(error, "its pixels overlap its header");
    TEX_TRY(tex_reader_read(reader, start + info_end, at - info_end, error));
    for (size_t c = 0; c < mask_count; c++)
        header->masks[c] = tex_le32(start + MASKS_AT + 4 * c);
    if (mask_count)
        TEX_TRY(check_masks(header, error));
    const size_t entry_bytes = header->info_bytes == CORE_INFO_BYTES ? 3 : ENTRY_BYTES;
    for (size_t i = 0; i < PALETTE_SIZE && at + entry_bytes <= header->pixels_offset; i++) {
        TEX_TRY(tex_reader_read(reader, header->palette[i], entry_bytes, error));
        at += entry_bytes;
    }
    return tex_reader_skip(reader, header->pixels_offset - at, error);
}

static tex_status read_header(bmp_header *header, tex_reader *reader, tex_error *error) {
    uint8_t start[INFO_AT + V5_INFO_BYTES];
    TEX_TRY(tex_reader_read(reader, start, WIDTH_AT, error));
    *header = (bmp_header){.pixels_offset = tex_le32(start + PIXELS_OFFSET_AT),
                           .info_bytes = tex_le32(start + INFO_AT)};
    const uint32_t size = header->info_bytes;
    if (size != CORE_INFO_BYTES && (size < PLAIN_INFO_BYTES || size > V5_INFO_BYTES))
        return TEX_FAIL_UNSUPPORTED(error, "PNG", "a BMP with a header of %u bytes", size);
    TEX_TRY(tex_reader_read(reader, start + WIDTH_AT, INFO_AT + size - WIDTH_AT, error));
    parse_fields(header, start);
    TEX_TRY(tex_check_size((uint64_t)header->width, (uint64_t)llabs(header->height), error));
    TEX_TRY(check_kind(header, error));
    return read_colors(header, start, reader, error);
}

typedef struct bmp_source {
    bmp_header header;
    tex_shape shape;
    const uint8_t *pixels;
    size_t row_bytes;
} bmp_source;

/* The fourth byte of a plain 32-bit pixel is meant to be unused, but some programs keep alpha
 * there. It is taken as such unless it is zero throughout. */
static void choose_plain_masks(bmp_header *header, const uint8_t *pixels, size_t size) {
    uint8_t any_alpha = 0;
    for (size_t at = ALPHA; header->bits == 32 && at < size; at += 4)
        any_alpha |= pixels[at];
    const uint32_t bytes[] = {0xff0000, 0xff00, 0xff, any_alpha ? 0xff000000 : 0};
    const uint32_t five_bits[] = {0x7c00, 0x3e0, 0x1f, 0};
    memcpy(header->masks, header->bits == 16 ? five_bits : bytes, sizeof header->masks);
}

/* Pixels are packed from the highest bit down. */
static uint8_t index_at(const uint8_t *bytes, size_t x, uint32_t bits) {
    return (uint8_t)(bytes[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1 << bits) - 1));
}

typedef struct run_cursor {
    tex_image *indices; /* in stored order */
    uint64_t x, y;
} run_cursor;

/* A run repeats the pixels of one byte. Whatever lies past the picture is padding. */
static void put_pixels(run_cursor *cursor, const uint8_t *bytes, size_t count, bool repeats,
                       uint32_t bits) {
    const tex_shape shape = cursor->indices->shape;
    for (size_t i = 0; i < count && cursor->x + i < shape.width && cursor->y < shape.height; i++)
        ((uint8_t *)tex_image_row(cursor->indices, (uint32_t)cursor->y))[cursor->x + i] =
            index_at(bytes, repeats ? i % (8 / bits) : i, bits);
    cursor->x += count;
}

/* Pixels that the runs jump over keep index 0. */
static tex_status unpack_runs(tex_image *indices, const bmp_header *header, const uint8_t *bytes,
                              size_t size, tex_error *error) {
    run_cursor cursor = {.indices = indices};
    for (size_t at = 0; at + 2 <= size;) {
        const uint8_t *code = bytes + at;
        const size_t literal_bytes = ((size_t)code[1] * header->bits + 15) / 16 * 2;
        at += 2 + (code[0] > 0 || code[1] < JUMP ? 0 : code[1] == JUMP ? 2 : literal_bytes);
        if (at > size)
            break;
        if (code[0] > 0) {
            put_pixels(&cursor, code + 1, code[0], true, header->bits);
        } else if (code[1] == END_OF_PICTURE) {
            return TEX_OK;
        } else if (code[1] == END_OF_ROW) {
            cursor.x = 0;
            cursor.y++;
        } else if (code[1] == JUMP) {
            cursor.x += code[2];
            cursor.y += code[3];
        } else {
            put_pixels(&cursor, code + 2, code[1], false, header->bits);
        }
    }
    /* Some programs leave out the end mark. */
    const bool is_full = cursor.y + (cursor.x >= indices->shape.width) >= indices->shape.height;
    const bool is_whole = header->pixel_bytes > 0 && size >= header->pixel_bytes;
    return is_full && is_whole ? TEX_OK : TEX_FAIL_CUT_OFF(error);
}

static tex_status find_pixels(bmp_source *source, tex_stream *stream, tex_reader *reader,
                              tex_error *error) {
    bmp_header *header = &source->header;
    const tex_shape shape = {source->shape.width, source->shape.height, 1, TEX_SAMPLE_U8};
    if (!has_runs(header)) {
        source->row_bytes = ((size_t)shape.width * header->bits + 31) / 32 * 4;
        return tex_reader_take(reader, source->row_bytes * shape.height, &source->pixels, error);
    }
    const uint8_t *bytes = NULL;
    size_t size = 0;
    tex_image *indices = NULL;
    TEX_TRY(tex_reader_peek_rest(reader, tex_largest_file(tex_pixel_count(shape)), &bytes, &size,
                                 error));
    TEX_TRY(tex_stream_create_image(stream, &indices, shape, error));
    TEX_TRY(unpack_runs(indices, header, bytes, size, error));
    header->bits = 8;
    source->pixels = indices->pixels;
    source->row_bytes = shape.width;
    return TEX_OK;
}

/* A narrow field is widened by repeating its bits, so that all ones stay all ones. */
static void decode_field(void *row, const bmp_source *source, const uint8_t *stored,
                         size_t channel) {
    const tex_shape shape = source->shape;
    const uint32_t mask = source->header.masks[channel];
    const size_t step = source->header.bits / 8;
    const int shift = __builtin_ctz(mask);
    const int bits = __builtin_popcount(mask);
    if (shape.sample == TEX_SAMPLE_U8 && bits == 8 && shift % 8 == 0 && (size_t)shift < 8 * step) {
        for (size_t x = 0; x < shape.width; x++)
            ((uint8_t *)row)[x * shape.channels + channel] = stored[x * step + (size_t)shift / 8];
        return;
    }
    for (size_t x = 0; x < shape.width; x++) {
        const uint32_t pixel = step == 2 ? tex_le16(stored + 2 * x) : tex_le32(stored + 4 * x);
        uint32_t wide = (pixel & mask) >> shift << (16 - bits);
        for (int filled = bits; filled < 16; filled *= 2)
            wide |= wide >> filled;
        tex_put_code(row, x * shape.channels + channel, shape.sample,
                     shape.sample == TEX_SAMPLE_U8 ? wide >> 8 : wide);
    }
}

static void decode_indices(uint8_t *row, const bmp_source *source, const uint8_t *stored) {
    for (size_t x = 0; x < source->shape.width; x++) {
        const uint8_t *bgr = source->header.palette[index_at(stored, x, source->header.bits)];
        for (size_t c = 0; c < 3; c++)
            *row++ = bgr[2 - c];
    }
}

static tex_status run_decoding(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const bmp_source *source = state;
    const tex_shape shape = source->shape;
    for (uint32_t i = 0; i < strip->rows; i++) {
        const uint32_t y = strip->first_row + i;
        const uint32_t stored_y = source->header.height < 0 ? y : shape.height - 1 - y;
        const uint8_t *stored = source->pixels + stored_y * source->row_bytes;
        uint8_t *row = (uint8_t *)strip->output + i * tex_row_bytes(shape);
        if (source->header.bits <= 8)
            decode_indices(row, source, stored);
        for (size_t c = 0; source->header.bits > 8 && c < shape.channels; c++)
            decode_field(row, source, stored, c);
    }
    return TEX_OK;
}

/* It may lie anywhere, and mostly follows the pixels, so this comes before anything is consumed. */
static tex_status take_profile(tex_stream *stream, tex_reader *reader, tex_error *error) {
    const uint8_t *file = NULL;
    size_t size = 0;
    TEX_TRY(tex_reader_peek(reader, INFO_AT + V5_INFO_BYTES, &file, &size, error));
    if (size < INFO_AT + V5_INFO_BYTES || tex_le32(file + INFO_AT) != V5_INFO_BYTES ||
        memcmp(file + COLOR_SPACE_AT, "DEBM", 4) != 0)
        return TEX_OK;
    const uint64_t width = tex_le32(file + WIDTH_AT);
    const uint64_t height = (uint64_t)llabs((int32_t)tex_le32(file + HEIGHT_AT));
    TEX_TRY(tex_check_size(width, height, error));
    const size_t at =
        INFO_AT + TEX_MIN(tex_le32(file + PROFILE_OFFSET_AT), tex_largest_file(width * height));
    size = TEX_MIN(tex_le32(file + PROFILE_BYTES_AT), (size_t)TEX_MOST_PROFILE_BYTES);
    TEX_TRY(tex_reader_peek(reader, at + size, &file, &size, error));
    return tex_take_icc(stream, file + TEX_MIN(at, size), size - TEX_MIN(at, size), error);
}

tex_status tex_bmp_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    bmp_source *source = tex_stream_allocate(stream, sizeof *source, NULL);
    if (!source)
        return TEX_FAIL_MEMORY(error);
    bmp_header *header = &source->header;
    TEX_TRY(take_profile(stream, reader, error));
    TEX_TRY(read_header(header, reader, error));
    source->shape =
        (tex_shape){(uint32_t)header->width, (uint32_t)llabs(header->height), 3, TEX_SAMPLE_U8};
    stream->file.stored_bits = header->bits == 16 ? 5 : TEX_MIN(header->bits, 8);
    TEX_TRY(find_pixels(source, stream, reader, error));
    if (header->bits > 8 && !has_masks(header))
        choose_plain_masks(header, source->pixels, source->row_bytes * source->shape.height);
    source->shape.channels += header->masks[ALPHA] != 0;
    for (size_t c = 0; c < TEX_MAX_CHANNELS; c++) {
        const uint32_t bits = (uint32_t)__builtin_popcount(header->masks[c]);
        if (bits > 8) {
            source->shape.sample = TEX_SAMPLE_U16;
            stream->file.stored_bits = TEX_MAX(stream->file.stored_bits, bits);
        }
    }
    return tex_stream_add(stream, (tex_stage){run_decoding, source, .shape = source->shape}, error);
}

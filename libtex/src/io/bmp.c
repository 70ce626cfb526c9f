/* Reading BMP. Whichever of its headers a file has, stb gets a version 4 one and a full palette. */
#include "io/stb_decode.h"

#include <stdlib.h>
#include <string.h>

/* Where a file keeps each field, and the sizes that tell its headers apart. */
enum {
    PIXELS_OFFSET_AT = 10,
    INFO_AT = 14,
    WIDTH_AT = 18,
    HEIGHT_AT = 22,
    PLANES_AT = 26,
    BITS_AT = 28,
    COMPRESSION_AT = 30,
    MASKS_AT = 54,
    CORE_HEIGHT_AT = 20,
    CORE_BITS_AT = 24,
    CORE_INFO_BYTES = 12,
    PLAIN_INFO_BYTES = 40,
    ALPHA_INFO_BYTES = 56,
    V4_INFO_BYTES = 108,
    V5_INFO_BYTES = 124,
};

enum { PLAIN = 0, RLE8 = 1, RLE4 = 2, BIT_FIELDS = 3, ALPHA_BIT_FIELDS = 6 };
enum { PALETTE_SIZE = 256, ENTRY_BYTES = 4, ALPHA = 3 };

typedef struct bmp_header {
    uint32_t pixels_offset;
    uint32_t info_bytes;
    int64_t width;
    int64_t height; /* negative if the top row comes first */
    uint32_t bits;
    uint32_t compression;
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
}

static tex_status check_kind(const bmp_header *header, tex_error *error) {
    const uint32_t bits = header->bits;
    const bool has_masks =
        header->compression == BIT_FIELDS || header->compression == ALPHA_BIT_FIELDS;
    if (header->compression == RLE8 || header->compression == RLE4)
        return TEX_FAIL_UNSUPPORTED(error, "PNG or uncompressed BMP", "an RLE-compressed BMP");
    if (header->compression != PLAIN && (!has_masks || (bits != 16 && bits != 32)))
        return TEX_FAIL_UNSUPPORTED(error, "PNG", "a BMP with JPEG, PNG or Huffman compression");
    if (bits != 1 && bits != 4 && (bits % 8 != 0 || bits == 0 || bits > 32))
        return TEX_FAIL_UNSUPPORTED(error, "PNG", "a BMP of %u bits a pixel", bits);
    return TEX_OK;
}

static tex_status check_masks(const bmp_header *header, tex_error *error) {
    for (size_t c = 0; c < TEX_MAX_CHANNELS; c++) {
        const uint32_t mask = header->masks[c];
        const uint32_t field = mask ? mask >> __builtin_ctz(mask) : 0;
        if ((field == 0 && c != ALPHA) || field > UINT8_MAX || field & (field + 1))
            return TEX_FAIL_UNSUPPORTED(error, "PNG", "a BMP with unusual bit fields");
    }
    return TEX_OK;
}

/* Reads the masks or the palette, and on to the pixels. `start` holds the header so far. */
static tex_status read_colors(bmp_header *header, uint8_t *start, tex_reader *reader,
                              tex_error *error) {
    const bool has_alpha_mask =
        header->compression == ALPHA_BIT_FIELDS || header->info_bytes >= ALPHA_INFO_BYTES;
    const size_t mask_count = header->compression == PLAIN ? 0 : 3 + (size_t)has_alpha_mask;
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

/* The fourth byte of a plain 32-bit pixel is meant to be unused, but some programs keep alpha
 * there. It is taken as such unless it is zero throughout. */
static void choose_plain_masks(bmp_header *header, tex_piece pixels) {
    uint8_t any_alpha = 0;
    for (size_t at = ALPHA; at < pixels.size; at += 4)
        any_alpha |= pixels.bytes[at];
    const uint32_t masks[] = {0xff0000, 0xff00, 0xff, any_alpha ? 0xff000000 : 0};
    memcpy(header->masks, masks, sizeof masks);
    header->compression = BIT_FIELDS;
}

static void write_v4_header(uint8_t *bytes, const bmp_header *header, size_t palette_bytes) {
    tex_put_le32(bytes + PIXELS_OFFSET_AT, INFO_AT + V4_INFO_BYTES + (uint32_t)palette_bytes);
    tex_put_le32(bytes + INFO_AT, V4_INFO_BYTES);
    tex_put_le32(bytes + WIDTH_AT, (uint32_t)header->width);
    tex_put_le32(bytes + HEIGHT_AT, (uint32_t)header->height);
    bytes[PLANES_AT] = 1;
    bytes[BITS_AT] = (uint8_t)header->bits;
    bytes[COMPRESSION_AT] = header->compression == PLAIN ? PLAIN : BIT_FIELDS;
    for (size_t c = 0; c < TEX_MAX_CHANNELS; c++)
        tex_put_le32(bytes + MASKS_AT + 4 * c, header->masks[c]);
}

tex_status tex_bmp_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    bmp_header header;
    TEX_TRY(read_header(&header, reader, error));
    const size_t row_bytes = ((size_t)header.width * header.bits + 31) / 32 * 4;
    uint8_t v4_header[INFO_AT + V4_INFO_BYTES] = "BM";
    tex_stb_file file = {
        .header = {v4_header, sizeof v4_header},
        .table = {(const uint8_t *)header.palette, header.bits <= 8 ? sizeof header.palette : 0},
        .pixels.size = row_bytes * (size_t)llabs(header.height),
    };
    TEX_TRY(tex_reader_take(reader, file.pixels.size, &file.pixels.bytes, error));
    if (header.bits == 32 && header.compression == PLAIN)
        choose_plain_masks(&header, file.pixels);
    write_v4_header(v4_header, &header, file.table.size);
    tex_image *image = NULL;
    TEX_TRY(tex_stb_open(stream, &file, &image, error));
    stream->file.stored_bits = header.bits == 16 ? 5 : TEX_MIN(header.bits, 8);
    tex_reader_close(reader);
    return TEX_OK;
}

/* Reading TGA. */
#include "io/stb_decode.h"

#include <string.h>

/* Where the header keeps each field. */
enum {
    ID_BYTES_AT = 0,
    HAS_MAP_AT = 1,
    KIND_AT = 2,
    FIRST_INDEX_AT = 3,
    MAP_LENGTH_AT = 5,
    MAP_BITS_AT = 7,
    WIDTH_AT = 12,
    HEIGHT_AT = 14,
    BITS_AT = 16,
    FLAGS_AT = 17,
    HEADER_BYTES = 18,
};

enum { MAPPED = 1, TRUE_COLOR = 2, GREY = 3, RLE = 8 };
enum { ALPHA_BITS = 0x0f, RIGHT_TO_LEFT = 0x10, INTERLEAVED = 0xc0 };
enum { LONGEST_PACKET = 128 };

static size_t whole_bytes(size_t bits) {
    return (bits + 7) / 8;
}

static bool is_color_depth(int bits) {
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

/* TGA has no signature, so its header has to make sense instead. */
bool tex_is_tga(const uint8_t *bytes, size_t size) {
    if (size < HEADER_BYTES || bytes[HAS_MAP_AT] > 1 || tex_le16(bytes + WIDTH_AT) == 0 ||
        tex_le16(bytes + HEIGHT_AT) == 0)
        return false;
    const int kind = bytes[KIND_AT] & ~RLE;
    const int bits = bytes[BITS_AT];
    if (kind == TRUE_COLOR)
        return is_color_depth(bits);
    const bool has_map = bytes[HAS_MAP_AT] && is_color_depth(bytes[MAP_BITS_AT]);
    return (bits == 8 || bits == 16) && (kind == GREY || (kind == MAPPED && has_map));
}

static void mirror(tex_image *image) {
    const size_t step = image->shape.channels;
    for (uint32_t y = 0; y < image->shape.height; y++) {
        uint8_t *left = tex_image_row(image, y);
        uint8_t *right = left + tex_row_bytes(image->shape) - step;
        for (; left < right; left += step, right -= step) {
            uint8_t kept[TEX_MAX_CHANNELS];
            memcpy(kept, left, step);
            memcpy(left, right, step);
            memcpy(right, kept, step);
        }
    }
}

/* Checks that the file is long enough to hold the picture, before any memory is set aside for it.
 */
static tex_status find_pixels(tex_stb_file *file, tex_reader *reader, size_t map_bytes,
                              tex_error *error) {
    const uint8_t *header = file->header.bytes;
    const size_t count = (size_t)tex_le16(header + WIDTH_AT) * tex_le16(header + HEIGHT_AT);
    const size_t pixel_bytes = whole_bytes(header[BITS_AT]);
    const bool packed = header[KIND_AT] & RLE;
    const size_t most = map_bytes + count * (pixel_bytes + packed);
    const size_t fewest = packed ? map_bytes + count / LONGEST_PACKET * (pixel_bytes + 1) : most;
    TEX_TRY(tex_reader_peek(reader, most, &file->pixels.bytes, &file->pixels.size, error));
    return file->pixels.size < fewest ? TEX_FAIL_CUT_OFF(error) : TEX_OK;
}

tex_status tex_tga_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    uint8_t header[HEADER_BYTES];
    TEX_TRY(tex_reader_read(reader, header, sizeof header, error));
    TEX_TRY(tex_check_size(tex_le16(header + WIDTH_AT), tex_le16(header + HEIGHT_AT), error));
    const int kind = header[KIND_AT] & ~RLE;
    if (header[FLAGS_AT] & INTERLEAVED)
        return TEX_FAIL_UNSUPPORTED(error, "PNG", "an interleaved TGA");
    if (kind == MAPPED && tex_le16(header + FIRST_INDEX_AT) != 0)
        return TEX_FAIL_UNSUPPORTED(error, "PNG", "a TGA whose palette does not start at 0");

    /* Any picture may carry a palette, but stb expects it to be used. */
    const size_t map_bytes =
        header[HAS_MAP_AT] * tex_le16(header + MAP_LENGTH_AT) * whole_bytes(header[MAP_BITS_AT]);
    const size_t unused_map_bytes = kind == MAPPED ? 0 : map_bytes;
    TEX_TRY(tex_reader_skip(reader, header[ID_BYTES_AT] + unused_map_bytes, error));
    header[ID_BYTES_AT] = 0;
    header[HAS_MAP_AT] = kind == MAPPED;

    tex_stb_file file = {.header = {header, sizeof header}};
    TEX_TRY(find_pixels(&file, reader, map_bytes - unused_map_bytes, error));
    tex_image *image = NULL;
    TEX_TRY(tex_stb_open(stream, &file, &image, error));
    if (header[FLAGS_AT] & RIGHT_TO_LEFT)
        mirror(image);

    const bool five_bits = kind == TRUE_COLOR && header[BITS_AT] <= 16;
    if (five_bits && header[FLAGS_AT] & ALPHA_BITS)
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: the alpha bit of a 16-bit TGA is not read; to keep it, export 32 bits",
                   stream->name);
    stream->file.stored_bits = five_bits ? 5 : 8;
    tex_reader_close(reader);
    return TEX_OK;
}

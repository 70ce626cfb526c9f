/* Reading TGA, after Truevision's "TGA File Format Specification", version 2.0. */
#include "io/format.h"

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
enum { ALPHA_BITS = 0x0f, RIGHT_TO_LEFT = 0x10, TOP_FIRST = 0x20, INTERLEAVED = 0xc0 };
enum { REPEATS = 0x80, LONGEST_PACKET = 128 };
/* What the extension area can say of alpha. The values between these two mean straight alpha. */
enum { ALPHA_UNDEFINED = 1, ALPHA_UNSTATED = 3, ALPHA_PREMULTIPLIED = 4 };

typedef struct tga_file {
    const uint8_t *bytes;
    size_t size;
    int kind;
    size_t pixel_bytes;
    size_t color_bytes; /* of a pixel, or of a palette's entry */
    const uint8_t *map;
    size_t pixels_at;
} tga_file;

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

/* An index outside the palette gives its first entry. */
static const uint8_t *look_up(const tga_file *tga, const uint8_t *stored) {
    const uint32_t index = tga->pixel_bytes == 1 ? *stored : tex_le16(stored);
    const uint32_t entry = index - tex_le16(tga->bytes + FIRST_INDEX_AT);
    return tga->map + (entry < tex_le16(tga->bytes + MAP_LENGTH_AT) ? entry : 0) * tga->color_bytes;
}

static void decode_run(uint8_t *pixel, ptrdiff_t step, const uint8_t *stored, size_t stored_step,
                       size_t count, const tga_file *tga) {
    const bool is_grey = tga->kind == GREY;
    const bool is_mapped = tga->kind == MAPPED;
    const size_t color_bytes = tga->color_bytes;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *own = stored + i * stored_step;
        const uint8_t *color = is_mapped ? look_up(tga, own) : own;
        uint8_t *to = pixel + (ptrdiff_t)i * step;
        if (is_grey) {
            to[0] = color[0];
            to[color_bytes - 1] = color[color_bytes - 1];
        } else if (color_bytes == 2) {
            for (int c = 0; c < 3; c++)
                to[c] = (uint8_t)((tex_le16(color) >> (10 - 5 * c) & 31) * UINT8_MAX / 31);
        } else {
            to[color_bytes - 1] = color[color_bytes - 1];
            to[0] = color[2];
            to[1] = color[1];
            to[2] = color[0];
        }
    }
}

/* Packets may cross rows, though the specification says not. */
static tex_status decode_pixels(tex_image *image, const tga_file *tga, tex_error *error) {
    const tex_shape shape = image->shape;
    const uint8_t flags = tga->bytes[FLAGS_AT];
    const ptrdiff_t step = (flags & RIGHT_TO_LEFT ? -1 : 1) * (ptrdiff_t)shape.channels;
    size_t at = tga->pixels_at;
    size_t left = tga->bytes[KIND_AT] & RLE ? 0 : tex_pixel_count(shape); /* of this packet */
    bool repeats = false;
    for (uint32_t y = 0; y < shape.height; y++) {
        uint8_t *row = tex_image_row(image, flags & TOP_FIRST ? y : shape.height - 1 - y);
        for (size_t x = 0, count = 0; x < shape.width; x += count) {
            if (left == 0 && at < tga->size) {
                repeats = tga->bytes[at] & REPEATS;
                left = (size_t)tga->bytes[at++] % LONGEST_PACKET + 1;
            }
            count = TEX_MIN(left, shape.width - x);
            const size_t used = (repeats ? 1 : count) * tga->pixel_bytes;
            if (count == 0 || used > tga->size - at)
                return TEX_FAIL_CUT_OFF(error);
            const size_t first = flags & RIGHT_TO_LEFT ? shape.width - 1 - x : x;
            decode_run(row + first * shape.channels, step, tga->bytes + at,
                       repeats ? 0 : tga->pixel_bytes, count, tga);
            left -= count;
            at += repeats && left > 0 ? 0 : used;
        }
    }
    return TEX_OK;
}

static int alpha_kind(const tga_file *tga) {
    enum { FOOTER_BYTES = 26, EXTENSION_BYTES = 495 };
    static const char signature[] = "TRUEVISION-XFILE.";
    if (tga->size < EXTENSION_BYTES ||
        memcmp(tga->bytes + tga->size - sizeof signature, signature, sizeof signature) != 0)
        return ALPHA_UNSTATED;
    const size_t at = tex_le32(tga->bytes + tga->size - FOOTER_BYTES);
    const bool has_extension = at >= tga->pixels_at && at <= tga->size - EXTENSION_BYTES;
    return has_extension ? tga->bytes[at + EXTENSION_BYTES - 1] : ALPHA_UNSTATED;
}

/* Programs that declare no alpha may still keep one in the spare byte, so it counts as padding only
 * if it is zero throughout. */
static void drop_padding(tex_image *image) {
    const size_t colors = image->shape.channels - 1;
    const size_t count = tex_pixel_count(image->shape);
    uint8_t *samples = image->pixels;
    for (size_t i = 0; i < count; i++) {
        if (samples[i * (colors + 1) + colors] != 0)
            return;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < colors; c++)
            samples[i * colors + c] = samples[i * (colors + 1) + c];
    }
    image->shape.channels--;
}

/* Checks that the file is long enough to hold the picture, before any memory is set aside for it.
 */
static tex_status read_file(tga_file *tga, tex_shape *shape, tex_reader *reader, tex_error *error) {
    TEX_TRY(tex_reader_peek(reader, HEADER_BYTES, &tga->bytes, &tga->size, error));
    *shape = (tex_shape){tex_le16(tga->bytes + WIDTH_AT), tex_le16(tga->bytes + HEIGHT_AT), 3,
                         TEX_SAMPLE_U8};
    TEX_TRY(tex_check_size(shape->width, shape->height, error));
    TEX_TRY(tex_reader_peek_rest(reader, tex_largest_file(tex_pixel_count(*shape)), &tga->bytes,
                                 &tga->size, error));
    const uint8_t *header = tga->bytes;
    if (header[FLAGS_AT] & INTERLEAVED)
        return TEX_FAIL_UNSUPPORTED(error, "PNG", "an interleaved TGA");
    tga->kind = header[KIND_AT] & ~RLE;
    tga->pixel_bytes = whole_bytes(header[BITS_AT]);
    tga->color_bytes = whole_bytes(header[tga->kind == MAPPED ? MAP_BITS_AT : BITS_AT]);
    if (tga->kind == GREY || tga->color_bytes == 4)
        shape->channels = (uint32_t)tga->color_bytes;

    /* Any picture may carry a palette, used or not. */
    const size_t map_at = (size_t)HEADER_BYTES + header[ID_BYTES_AT];
    const size_t entries = header[HAS_MAP_AT] ? tex_le16(header + MAP_LENGTH_AT) : 0;
    if (tga->kind == MAPPED && entries == 0)
        return TEX_FAIL_DAMAGED(error, "its palette is empty");
    tga->pixels_at = map_at + entries * whole_bytes(header[MAP_BITS_AT]);
    const size_t count = tex_pixel_count(*shape);
    const size_t fewest = header[KIND_AT] & RLE ? count / LONGEST_PACKET * (tga->pixel_bytes + 1)
                                                : count * tga->pixel_bytes;
    if (tga->size < tga->pixels_at + fewest)
        return TEX_FAIL_CUT_OFF(error);
    tga->map = tga->bytes + map_at;
    return TEX_OK;
}

tex_status tex_tga_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    tga_file tga;
    tex_shape shape;
    TEX_TRY(read_file(&tga, &shape, reader, error));
    tex_image *image = NULL;
    TEX_TRY(tex_stream_create_image(stream, &image, shape, error));
    TEX_TRY(decode_pixels(image, &tga, error));

    const bool declares_alpha = tga.bytes[FLAGS_AT] & ALPHA_BITS;
    const int alpha = alpha_kind(&tga);
    if (tex_has_alpha(shape) && (!declares_alpha || alpha <= ALPHA_UNDEFINED))
        drop_padding(image);
    const bool five_bits = tga.kind != GREY && tga.color_bytes == 2;
    if (five_bits && declares_alpha)
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: the alpha bit of a 16-bit TGA is not read; to keep it, export 32 bits",
                   stream->name);
    stream->file.stored_bits = five_bits && tga.kind == TRUE_COLOR ? 5 : 8;
    tex_reader_close(reader);
    TEX_TRY(tex_stream_restart(stream, image, error));
    return alpha == ALPHA_PREMULTIPLIED ? tex_stream_unblend(stream, 0, error) : TEX_OK;
}

/* Reading the flattened picture that ends a Photoshop document. */
#include "io/format.h"
#include "io/profile.h"

#include <string.h>

/* Where the header keeps each field. */
enum {
    CHANNELS_AT = 12,
    HEIGHT_AT = 14,
    WIDTH_AT = 18,
    BITS_AT = 22,
    MODE_AT = 24,
    HEADER_BYTES = 26
};

enum { GREY = 1, RGB = 3 };
enum { RAW = 0, RLE = 1, ROW_SIZE_BYTES = 2, LONGEST_RUN = 128 };
enum { PROFILE_RESOURCE = 1039, VERSION_RESOURCE = 1057, EXIF_RESOURCE = 1058 };
enum { HAS_COMPOSITE_AT = 4, MOST_CHANNELS = 56 };

typedef struct psd_document {
    tex_stream *stream;
    tex_shape shape; /* with the first extra channel as alpha */
    uint32_t stored_channels;
    bool
        transparent; /* the alpha is the layers' own, so Photoshop blended the colours with white */
    bool packed;
    const uint8_t *row_sizes; /* of each channel in turn, if `packed` */
    const uint8_t *pixels;
} psd_document;

static tex_status read_header(psd_document *psd, tex_reader *reader, tex_error *error) {
    static const char *const modes[] = {"bitmap", "grey", "indexed",      "RGB",     "CMYK",
                                        NULL,     NULL,   "multichannel", "duotone", "Lab"};
    const uint8_t *header = NULL;
    TEX_TRY(tex_reader_take(reader, HEADER_BYTES, &header, error));
    const uint32_t mode = tex_be16(header + MODE_AT);
    const uint32_t bits = tex_be16(header + BITS_AT);
    if (mode >= TEX_COUNT_OF(modes) || !modes[mode])
        return TEX_FAIL_DAMAGED(error, "unknown colour mode");
    if (mode != GREY && mode != RGB)
        return TEX_FAIL_UNSUPPORTED(error, "RGB or greyscale", "a PSD in %s mode", modes[mode]);
    if (bits != 8 && bits != 16)
        return TEX_FAIL_UNSUPPORTED(error, "TIFF", "a %u-bit PSD", bits);
    const uint32_t colors = mode == GREY ? 1 : 3;
    psd->stored_channels = tex_be16(header + CHANNELS_AT);
    if (psd->stored_channels < colors || psd->stored_channels > MOST_CHANNELS)
        return TEX_FAIL_DAMAGED(error, "%u channels", psd->stored_channels);
    psd->shape = (tex_shape){tex_be32(header + WIDTH_AT), tex_be32(header + HEIGHT_AT),
                             TEX_MIN(psd->stored_channels, colors + 1),
                             bits == 8 ? TEX_SAMPLE_U8 : TEX_SAMPLE_U16};
    return tex_check_size(psd->shape.width, psd->shape.height, error);
}

/* A stretch of the file that began with its own length. */
typedef struct section {
    tex_reader *reader;
    uint64_t left;
} section;

static tex_status take(section *part, size_t size, const uint8_t **bytes, tex_error *error) {
    if (size > part->left)
        return TEX_FAIL_DAMAGED(error, "a block overruns its section");
    part->left -= size;
    return tex_reader_take(part->reader, size, bytes, error);
}

/* Stops at the section's end, since programs disagree about padding there. */
static tex_status skip(section *part, uint64_t size, tex_error *error) {
    const uint64_t skipped = TEX_MIN(size, part->left);
    part->left -= skipped;
    return tex_reader_skip(part->reader, skipped, error);
}

/* Reads a length, shows up to 8 bytes of what it measures, and skips all that. */
static tex_status pass_block(section *part, uint32_t alignment, uint8_t start[8],
                             tex_error *error) {
    const uint8_t *bytes = NULL;
    TEX_TRY(take(part, 4, &bytes, error));
    const uint64_t length = tex_be32(bytes);
    size_t size = 0;
    TEX_TRY(tex_reader_peek(part->reader, (size_t)TEX_MIN(length, 8), &bytes, &size, error));
    memcpy(memset(start, 0, 8), bytes, size);
    return skip(part, length + -length % alignment, error);
}

typedef tex_status section_reader(psd_document *psd, section *part, tex_error *error);

static tex_status read_section(psd_document *psd, tex_reader *reader, section_reader *read,
                               tex_error *error) {
    const uint8_t *length = NULL;
    TEX_TRY(tex_reader_take(reader, 4, &length, error));
    section part = {reader, tex_be32(length)};
    if (read && part.left > 0)
        TEX_TRY(read(psd, &part, error));
    return skip(&part, part.left, error);
}

static tex_status inspect_resource(tex_stream *stream, uint32_t id, tex_reader *reader,
                                   tex_error *error) {
    const uint8_t *bytes = NULL;
    size_t size = 0;
    TEX_TRY(tex_reader_peek(reader, 4, &bytes, &size, error));
    if (size < 4)
        return TEX_FAIL_CUT_OFF(error);
    size = TEX_MIN(tex_be32(bytes), (size_t)TEX_MOST_PROFILE_BYTES);
    TEX_TRY(tex_reader_peek(reader, 4 + size, &bytes, &size, error));
    if (id == PROFILE_RESOURCE)
        return tex_take_icc(stream, bytes + 4, size - 4, error);
    tex_take_exif(stream, bytes + 4, size - 4);
    return TEX_OK;
}

/* Without "Maximize Compatibility", Photoshop stores a blank in place of the flattened picture. */
static tex_status read_resources(psd_document *psd, section *part, tex_error *error) {
    enum { ID_AT = 4, NAME_LENGTH_AT = 6, START_BYTES = 7, SMALLEST_BYTES = 12 };
    while (part->left >= SMALLEST_BYTES) {
        const uint8_t *start = NULL;
        TEX_TRY(take(part, START_BYTES, &start, error));
        const uint32_t id = tex_be16(start + ID_AT);
        TEX_TRY(skip(part, start[NAME_LENGTH_AT] | 1U, error));
        if ((id == PROFILE_RESOURCE && !psd->stream->profile) || id == EXIF_RESOURCE)
            TEX_TRY(inspect_resource(psd->stream, id, part->reader, error));
        uint8_t content[8];
        TEX_TRY(pass_block(part, 2, content, error));
        if (id == VERSION_RESOURCE && !content[HAS_COMPOSITE_AT])
            return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                            "is a PSD with layers but no flattened picture; save it with Maximize "
                            "Compatibility on, or export it as PNG");
    }
    return TEX_OK;
}

/* A negative count of layers marks the first extra channel as their transparency. A 16-bit document
 * keeps its layers in a tagged block instead, or has a tag that says the same. */
static tex_status read_layers(psd_document *psd, section *part, tex_error *error) {
    enum { TAG_BYTES = 8, NEGATIVE = 0x80 };
    uint8_t content[8];
    TEX_TRY(pass_block(part, 1, content, error));
    psd->transparent = content[0] & NEGATIVE;
    if (psd->shape.sample == TEX_SAMPLE_U8 || part->left < 4)
        return TEX_OK;
    TEX_TRY(pass_block(part, 1, content, error));
    while (part->left >= TAG_BYTES + 4) {
        const uint8_t *tag = NULL;
        TEX_TRY(take(part, TAG_BYTES, &tag, error));
        const bool holds_layers = memcmp(tag, "8BIMLr16", TAG_BYTES) == 0;
        psd->transparent |= memcmp(tag, "8BIMMt16", TAG_BYTES) == 0;
        TEX_TRY(pass_block(part, 4, content, error));
        psd->transparent |= holds_layers && content[0] & NEGATIVE;
    }
    return TEX_OK;
}

static size_t plane_row_bytes(const psd_document *psd) {
    return psd->shape.width * tex_sample_bytes(psd->shape.sample);
}

/* The stored size of `count` rows, numbered through all the channels. */
static size_t stored_bytes(const psd_document *psd, size_t first, size_t count) {
    if (!psd->packed)
        return count * plane_row_bytes(psd);
    size_t size = 0;
    for (size_t row = first; row < first + count; row++)
        size += tex_be16(psd->row_sizes + row * ROW_SIZE_BYTES);
    return size;
}

static tex_status find_pixels(psd_document *psd, tex_reader *reader, tex_error *error) {
    const uint8_t *bytes = NULL;
    TEX_TRY(tex_reader_take(reader, 2, &bytes, error));
    if (tex_be16(bytes) != RAW && tex_be16(bytes) != RLE)
        return TEX_FAIL_UNSUPPORTED(error, "PNG", "a ZIP-compressed PSD");
    psd->packed = tex_be16(bytes) == RLE;
    const size_t rows = (size_t)psd->shape.height * psd->stored_channels;
    const size_t table_bytes = psd->packed ? rows * ROW_SIZE_BYTES : 0;
    size_t size = 0;
    TEX_TRY(tex_reader_peek(reader, table_bytes, &psd->row_sizes, &size, error));
    if (size < table_bytes)
        return TEX_FAIL_CUT_OFF(error);
    size = stored_bytes(psd, 0, rows);
    if (size < rows * (plane_row_bytes(psd) / LONGEST_RUN))
        return TEX_FAIL_DAMAGED(error, "its rows are too short");
    TEX_TRY(tex_reader_take(reader, table_bytes + size, &psd->row_sizes, error));
    psd->pixels = psd->row_sizes + table_bytes;
    return TEX_OK;
}

/* PackBits. False if the packets do not fill the row exactly. */
static bool unpack_row(uint8_t *row, size_t row_bytes, const uint8_t *packets, size_t size) {
    size_t done = 0;
    for (size_t at = 0; at < size && done < row_bytes;) {
        const size_t code = packets[at++];
        if (code == LONGEST_RUN)
            continue;
        const bool repeats = code > LONGEST_RUN;
        const size_t count = repeats ? 2 * LONGEST_RUN + 1 - code : code + 1;
        const size_t used = repeats ? 1 : count;
        if (count > row_bytes - done || used > size - at)
            return false;
        if (repeats)
            memset(row + done, packets[at], count);
        else
            memcpy(row + done, packets + at, count);
        done += count;
        at += used;
    }
    return done == row_bytes;
}

static void place_row(tex_image *image, const uint8_t *stored, uint32_t channel, uint32_t y) {
    const tex_shape shape = image->shape;
    void *row = tex_image_row(image, y);
    for (size_t x = 0; x < shape.width; x++)
        tex_put_code(row, x * shape.channels + channel, shape.sample,
                     shape.sample == TEX_SAMPLE_U8 ? stored[x] : tex_be16(stored + 2 * x));
}

static tex_status decode_planes(tex_image *image, const psd_document *psd, uint8_t *unpacked,
                                tex_error *error) {
    const uint32_t height = psd->shape.height;
    const uint8_t *stored = psd->pixels;
    for (uint32_t row = 0; row < height * psd->shape.channels; row++) {
        const size_t size = stored_bytes(psd, row, 1);
        if (psd->packed && !unpack_row(unpacked, plane_row_bytes(psd), stored, size))
            return TEX_FAIL_DAMAGED(error, "a row has the wrong length");
        place_row(image, psd->packed ? unpacked : stored, row / height, row % height);
        stored += size;
    }
    return TEX_OK;
}

/* Blending with white leaves no colour below 1 - alpha. Programs other than Photoshop do not all
 * blend, and this tells their files apart. */
static bool could_be_over_white(const tex_image *image) {
    const float rounding = 2.0F / UINT8_MAX;
    for (uint32_t y = 0; y < image->shape.height; y++) {
        for (uint32_t x = 0; x < image->shape.width; x++) {
            float rgba[4];
            tex_image_pixel(image, x, y, rgba);
            const float darkest = TEX_MIN(rgba[0], TEX_MIN(rgba[1], rgba[2]));
            if (rgba[3] > 0 && darkest < 1 - rgba[3] - rounding)
                return false;
        }
    }
    return true;
}

tex_status tex_psd_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    psd_document psd = {.stream = stream};
    TEX_TRY(read_header(&psd, reader, error));
    TEX_TRY(read_section(&psd, reader, NULL, error));
    TEX_TRY(read_section(&psd, reader, read_resources, error));
    TEX_TRY(read_section(&psd, reader, read_layers, error));
    TEX_TRY(find_pixels(&psd, reader, error));
    tex_image *image = NULL;
    TEX_TRY(tex_stream_create_image(stream, &image, psd.shape, error));
    uint8_t *unpacked = tex_stream_allocate(stream, plane_row_bytes(&psd), NULL);
    if (!unpacked)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(decode_planes(image, &psd, unpacked, error));
    tex_note_extra_channels(stream, psd.shape.channels, psd.stored_channels);
    tex_reader_close(reader);
    stream->file.stored_bits = 8 * (uint32_t)tex_sample_bytes(psd.shape.sample);
    TEX_TRY(tex_stream_restart(stream, image, error));
    return psd.transparent && could_be_over_white(image) ? tex_stream_unblend(stream, 1, error)
                                                         : TEX_OK;
}

/* Reading Radiance HDR, after Ward, "Real Pixels" (Graphics Gems II, 1991). */
#include "io/format.h"

#include <math.h>
#include <string.h>

enum { RGBE_BYTES = 4, EXPONENT = 3, EXPONENT_BIAS = 128 + 8 };
enum { LONGEST_LINE = 1 << 16, REPEATS = 128, NARROWEST_PACKED = 8, WIDEST_PACKED = 0x7fff };

typedef struct hdr_source {
    const char *name;
    tex_reader *reader;
    uint32_t width;
    float scales[UINT8_MAX + 1]; /* of a mantissa, for each exponent */
} hdr_source;

/* Keeps as much of the line as fits, without its end. */
static tex_status read_line(char *line, size_t room, tex_reader *reader, tex_error *error) {
    size_t kept = 0;
    for (size_t length = 0; length < LONGEST_LINE; length++) {
        char letter = 0;
        TEX_TRY(tex_reader_read(reader, &letter, 1, error));
        if (letter == '\n') {
            line[kept] = '\0';
            return TEX_OK;
        }
        if (letter != '\r' && kept + 1 < room)
            line[kept++] = letter;
    }
    return TEX_FAIL_DAMAGED(error, "its header has no end");
}

static bool scan_axis(const char **cursor, const char *axis, uint64_t *size) {
    double number = 0;
    if (!tex_scan_word(cursor, axis) || !tex_scan_number(cursor, &number))
        return false;
    *size = (uint64_t)tex_clamp(number, 0, UINT32_MAX);
    return true;
}

static tex_status read_header(tex_shape *shape, tex_reader *reader, tex_error *error) {
    char line[128];
    do {
        TEX_TRY(read_line(line, sizeof line, reader, error));
        const char *format = line;
        if (tex_scan_word(&format, "FORMAT=") && !tex_same_word(format, "32-bit_rle_rgbe"))
            return TEX_FAIL_UNSUPPORTED(error, "RGBE", "a Radiance HDR image in %s", format);
    } while (line[0]);
    TEX_TRY(read_line(line, sizeof line, reader, error));
    const char *cursor = line;
    uint64_t width = 0;
    uint64_t height = 0;
    if (!scan_axis(&cursor, "-Y", &height) || !scan_axis(&cursor, "+X", &width)) {
        const bool is_turned = strchr(line, 'X') && strchr(line, 'Y');
        return is_turned ? TEX_FAIL_UNSUPPORTED(error, "EXR, or top row first",
                                                "a Radiance HDR image stored as \"%s\"", line)
                         : TEX_FAIL_DAMAGED(error, "it has no size");
    }
    TEX_TRY(tex_check_size(width, height, error));
    *shape = (tex_shape){(uint32_t)width, (uint32_t)height, 3, TEX_SAMPLE_F32};
    return TEX_OK;
}

/* One of the four bytes of every pixel, as runs and literals. */
static tex_status unpack_component(uint8_t *samples, const hdr_source *source, const uint8_t **at,
                                   const uint8_t *end, tex_error *error) {
    const uint8_t *packet = *at;
    for (size_t x = 0; x < source->width;) {
        if (packet == end)
            return TEX_FAIL_CUT_OFF(error);
        const bool repeats = *packet > REPEATS;
        const size_t count = repeats ? (size_t)*packet - REPEATS : *packet;
        const size_t size = 1 + (repeats ? 1 : count);
        if (count == 0 || count > source->width - x)
            return TEX_FAIL_DAMAGED(error, "a run overruns its row");
        if (size > (size_t)(end - packet))
            return TEX_FAIL_CUT_OFF(error);
        for (size_t i = 0; i < count; i++)
            samples[RGBE_BYTES * x++] = packet[repeats ? 1 : 1 + i];
        packet += size;
    }
    *at = packet;
    return TEX_OK;
}

/* Whole pixels, where (1, 1, 1, n) repeats the last, n being the next byte of the count. */
static tex_status unpack_pixels(uint8_t *row, const hdr_source *source, const uint8_t **at,
                                const uint8_t *end, tex_error *error) {
    int shift = 0;
    for (size_t x = 0; x < source->width; *at += RGBE_BYTES) {
        if (end - *at < RGBE_BYTES)
            return TEX_FAIL_CUT_OFF(error);
        if (memcmp(*at, "\1\1\1", 3) != 0 || x == 0) {
            memcpy(row + RGBE_BYTES * x++, *at, RGBE_BYTES);
            shift = 0;
            continue;
        }
        const size_t count = (size_t)(*at)[EXPONENT] << shift;
        if (shift > 8 || count > source->width - x)
            return TEX_FAIL_DAMAGED(error, "a run overruns its row");
        for (size_t i = 0; i < count; i++, x++)
            memcpy(row + RGBE_BYTES * x, row + RGBE_BYTES * (x - 1), RGBE_BYTES);
        shift += 8;
    }
    return TEX_OK;
}

static tex_status read_row(uint8_t *row, const hdr_source *source, tex_error *error) {
    /* At worst, every byte is a packet of its own. */
    const size_t most = RGBE_BYTES * (1 + 2 * (size_t)source->width);
    const uint8_t *start = NULL;
    size_t size = 0;
    TEX_TRY(tex_reader_peek(source->reader, most, &start, &size, error));
    const uint8_t *at = start;
    const bool by_component = source->width >= NARROWEST_PACKED && source->width <= WIDEST_PACKED &&
                              size >= RGBE_BYTES && start[0] == 2 && start[1] == 2 &&
                              start[2] < REPEATS;
    if (by_component && tex_be16(start + 2) != source->width)
        return TEX_FAIL_DAMAGED(error, "a row has the wrong length");
    if (by_component) {
        at += RGBE_BYTES;
        for (size_t c = 0; c < RGBE_BYTES; c++)
            TEX_TRY(unpack_component(row + c, source, &at, start + size, error));
    } else {
        TEX_TRY(unpack_pixels(row, source, &at, start + size, error));
    }
    return tex_reader_skip(source->reader, (size_t)(at - start), error);
}

static tex_status run_reading(void *state, tex_strip *strip, tex_error *error) {
    const hdr_source *source = state;
    for (size_t y = 0; y < strip->rows; y++) {
        uint8_t *row = (uint8_t *)strip->output + y * source->width * RGBE_BYTES;
        TEX_TRY(tex_at(source->name, read_row(row, source, error), error));
    }
    return TEX_OK;
}

static tex_status run_scaling(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const hdr_source *source = state;
    float *light = strip->output;
    for (size_t at = 0; at < strip->input_size; at += RGBE_BYTES) {
        const uint8_t *rgbe = (const uint8_t *)strip->input + at;
        for (size_t c = 0; c < 3; c++)
            *light++ = (float)rgbe[c] * source->scales[rgbe[EXPONENT]];
    }
    return TEX_OK;
}

tex_status tex_hdr_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    tex_shape shape;
    TEX_TRY(read_header(&shape, reader, error));
    hdr_source *source = tex_stream_allocate(stream, sizeof *source, NULL);
    if (!source)
        return TEX_FAIL_MEMORY(error);
    *source = (hdr_source){stream->name, reader, .width = shape.width};
    for (int exponent = 1; exponent <= UINT8_MAX; exponent++)
        source->scales[exponent] = ldexpf(1, exponent - EXPONENT_BIAS);
    stream->file.stored_bits = 8;
    stream->meaning.encoding = TEX_ENCODING_LINEAR;
    const tex_shape packed = {shape.width, shape.height, RGBE_BYTES, TEX_SAMPLE_U8};
    TEX_TRY(
        tex_stream_add(stream, (tex_stage){run_reading, source, packed, .ordered = true}, error));
    return tex_stream_add(stream, (tex_stage){run_scaling, source, .shape = shape}, error);
}

/* Reading a PNG's pixels in stages. Inflating and unfiltering each have to go from the top, but one
 * strip is unfiltered while the next is inflated. */
#include "io/png/filters.h"
#include "io/png/isal.h"
#include "io/png/png_codec.h"

#include <string.h>

enum { INPUT_BYTES = 1 << 18, ZLIB_HEADER_BYTES = 2 };

typedef struct png_source {
    const char *name;
    tex_png_header header;
    tex_png_rows rows;
    /* Inflating. */
    tex_png_chunks chunks;
    tex_inflater *inflater;
    uint8_t *input;
    /* Unfiltering. */
    uint8_t *last_row;
} png_source;

static tex_status start_inflating(png_source *source, tex_error *error) {
    enum { DEFLATE = 8, LARGEST_WINDOW = 7, CHECK_DIVISOR = 31, HAS_DICTIONARY = 0x20 };
    uint8_t zlib[ZLIB_HEADER_BYTES];
    size_t size = 0;
    TEX_TRY(tex_png_read_data(&source->chunks, zlib, sizeof zlib, &size, error));
    if (size < sizeof zlib || zlib[0] % 16 != DEFLATE || zlib[0] / 16 > LARGEST_WINDOW ||
        tex_be16(zlib) % CHECK_DIVISOR != 0 || zlib[1] & HAS_DICTIONARY)
        return TEX_FAIL_DAMAGED(error, "IDAT: invalid zlib header");
    tex_inflater_start(source->inflater);
    return TEX_OK;
}

/* `*size` is less only where the compressed data has ended, with the right checksum. */
static tex_status inflate_some(png_source *source, uint8_t *bytes, size_t wanted, size_t *size,
                               tex_error *error) {
    for (*size = 0;;) {
        size_t part = 0;
        TEX_TRY(tex_inflate(source->inflater, bytes + *size, wanted - *size, &part, error));
        *size += part;
        if (*size == wanted || tex_inflater_finished(source->inflater))
            return TEX_OK;
        TEX_TRY(tex_png_read_data(&source->chunks, source->input, INPUT_BYTES, &part, error));
        if (part == 0)
            return TEX_FAIL_DAMAGED(error, "not enough image data");
        tex_inflater_feed(source->inflater, source->input, part);
    }
}

static tex_status inflate_strip(png_source *source, tex_strip *strip, tex_error *error) {
    if (strip->first_row == 0)
        TEX_TRY(start_inflating(source, error));
    strip->result_size = strip->rows * (1 + source->rows.size);
    size_t size = 0;
    TEX_TRY(inflate_some(source, strip->output, strip->result_size, &size, error));
    if (size < strip->result_size)
        return TEX_FAIL_DAMAGED(error, "not enough image data");
    if (strip->first_row + strip->rows < source->header.shape.height)
        return TEX_OK;
    uint8_t surplus = 0;
    TEX_TRY(inflate_some(source, &surplus, 1, &size, error));
    if (size > 0)
        return TEX_FAIL_DAMAGED(error, "too much image data");
    return tex_png_read_to_end(&source->chunks, error);
}

static tex_status run_inflating(void *state, tex_strip *strip, tex_error *error) {
    png_source *source = state;
    return tex_at(source->name, inflate_strip(source, strip, error), error);
}

static tex_status run_unfiltering(void *state, tex_strip *strip, tex_error *error) {
    const png_source *source = state;
    const size_t size = source->rows.size;
    const uint8_t *above = source->last_row;
    for (size_t y = 0; y < strip->rows; y++) {
        const uint8_t *filtered = (const uint8_t *)strip->input + y * (1 + size);
        uint8_t *row = (uint8_t *)strip->output + y * size;
        if (*filtered >= TEX_PNG_FILTER_COUNT)
            return tex_at(source->name, TEX_FAIL_DAMAGED(error, "bad row filter"), error);
        tex_png_unfilter_row(&source->rows, row, filtered, above);
        above = row;
    }
    memcpy(source->last_row, above, size);
    return TEX_OK;
}

static tex_status run_swapping(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const png_source *source = state;
    for (size_t at = 0; at < strip->input_size; at += source->rows.size)
        tex_png_swap_row(&source->rows, (uint8_t *)strip->output + at,
                         (const uint8_t *)strip->input + at);
    return TEX_OK;
}

static tex_status run_palette(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const tex_png_header *header = &((const png_source *)state)->header;
    const uint8_t *indices = strip->input;
    uint8_t *pixels = strip->output;
    for (size_t i = 0; i < strip->input_size; i++)
        memcpy(pixels + i * header->shape.channels, header->palette[indices[i]], TEX_MAX_CHANNELS);
    return TEX_OK;
}

static tex_status add_stages(tex_stream *stream, png_source *source, tex_shape stored,
                             tex_error *error) {
    const size_t strip_rows = TEX_MIN(tex_strip_rows(stored.width), stored.height);
    tex_stage stage = {.run = run_inflating,
                       .state = source,
                       .shape = stored,
                       .ordered = true,
                       .output_bytes = strip_rows * (1 + source->rows.size) + TEX_PNG_OVERRUN};
    TEX_TRY(tex_stream_add(stream, stage, error));
    stage.run = run_unfiltering;
    TEX_TRY(tex_stream_add(stream, stage, error));
    stage = (tex_stage){.run = run_swapping, .state = source, .shape = stored};
    if (stored.sample == TEX_SAMPLE_U16)
        TEX_TRY(tex_stream_add(stream, stage, error));
    stage.run = run_palette;
    stage.shape = source->header.shape;
    return source->header.indexed ? tex_stream_add(stream, stage, error) : TEX_OK;
}

tex_status tex_fast_png_read_pixels(tex_stream *stream, tex_reader *reader,
                                    const tex_png_header *header, tex_error *error) {
    tex_shape stored = header->shape;
    stored.channels = header->stored_channels;
    png_source *source = tex_stream_allocate(stream, sizeof *source, NULL);
    if (!source)
        return TEX_FAIL_MEMORY(error);
    *source = (png_source){
        .name = stream->name,
        .header = *header,
        .rows = tex_png_rows_of(stored, &stream->context),
        .chunks = tex_png_chunks_from(stream, reader, header->first_data_head),
        .inflater = tex_stream_allocate(stream, tex_inflater_bytes(), NULL),
        .input = tex_stream_allocate(stream, INPUT_BYTES, NULL),
        .last_row = tex_stream_allocate(stream, tex_row_bytes(stored) + TEX_PNG_OVERRUN, NULL),
    };
    if (!source->inflater || !source->input || !source->last_row)
        return TEX_FAIL_MEMORY(error);
    return add_stages(stream, source, stored, error);
}

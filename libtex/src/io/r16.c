/* Reading the heights that terrain tools write: a square of little-endian 16-bit samples, with no
 * header. */
#include "io/format.h"

#include <inttypes.h>
#include <math.h>

typedef struct r16_source {
    const char *name;
    tex_reader *reader;
    size_t row_bytes;
} r16_source;

static tex_status run_reading(void *state, tex_strip *strip, tex_error *error) {
    const r16_source *source = state;
    size_t size = 0;
    tex_status status = tex_reader_read_at(source->reader, strip->first_row * source->row_bytes,
                                           strip->output, strip->result_size, &size, error);
    if (status == TEX_OK && size < strip->result_size)
        status = TEX_FAIL_CUT_OFF(error);
    uint16_t *heights = strip->output;
    for (size_t i = 0; i < size / sizeof *heights; i++)
        heights[i] = tex_le16((const uint8_t *)(heights + i));
    return tex_at(source->name, status, error);
}

tex_status tex_r16_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    uint64_t size = 0;
    TEX_TRY(tex_reader_allow_seeking(reader, &size, error));
    const uint64_t side = (uint64_t)llround(sqrt((double)size / 2));
    if (2 * side * side != size)
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "its %" PRIu64 " bytes are not a square of 16-bit heights, so it is cut "
                        "off or of another kind; export it again as that, or as 16-bit PNG",
                        size);
    TEX_TRY(tex_check_size(side, side, error));
    r16_source *source = tex_stream_allocate(stream, sizeof *source, NULL);
    if (!source)
        return TEX_FAIL_MEMORY(error);
    const tex_shape shape = {(uint32_t)side, (uint32_t)side, 1, TEX_SAMPLE_U16};
    *source = (r16_source){stream->name, reader, tex_row_bytes(shape)};
    stream->file.stored_bits = 16;
    stream->meaning = (tex_meaning){.role = TEX_ROLE_DATA, .encoding = TEX_ENCODING_LINEAR};
    return tex_stream_add(stream, (tex_stage){run_reading, source, shape, .ordered = true}, error);
}

/* Exif's orientation tag, and turning a picture as it asks. */
#include "core/cache.h"
#include "io/format.h"
#include "pixel/turn.h"

#include <string.h>

enum { HEADER_BYTES = 8, ENTRY_BYTES = 12, ENTRY_VALUE_AT = 8, ORIENTATION_TAG = 0x112 };

void tex_take_exif(tex_stream *stream, const uint8_t *exif, size_t size) {
    /* JPEG needs this before the byte-order mark, and some programs write it in any format. */
    static const char start[] = "Exif\0";
    if (size >= sizeof start && memcmp(exif, start, sizeof start) == 0)
        exif += sizeof start, size -= sizeof start;
    if (size < HEADER_BYTES || (memcmp(exif, "II", 2) != 0 && memcmp(exif, "MM", 2) != 0))
        return;
    const bool little = *exif == 'I';
    uint16_t (*const read16)(const uint8_t *) = little ? tex_le16 : tex_be16;
    size_t at = little ? tex_le32(exif + 4) : tex_be32(exif + 4);
    if (at > size - 2)
        return;
    size_t entries = read16(exif + at);
    for (at += 2; entries > 0 && size - at >= ENTRY_BYTES; entries--, at += ENTRY_BYTES) {
        if (read16(exif + at) == ORIENTATION_TAG)
            stream->file.orientation = read16(exif + at + ENTRY_VALUE_AT);
    }
}

typedef struct turning {
    tex_stream *stream;
    tex_stream *stored; /* has the stages that read the file, until they have run */
    const tex_image *image;
    uint32_t orientation;
} turning;

/* A file is often opened only for its size, so the pixels wait for the first strip. */
static tex_status hold_stored(void *state, tex_strip *strip, tex_error *error) {
    turning *job = state;
    strip->result_size = 0;
    if (job->image)
        return TEX_OK;
    job->stored->context = job->stream->context;
    job->stored->context.progress = NULL;
    return tex_stream_snapshot(job->stored, &job->image, error);
}

static tex_status turn_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const turning *job = state;
    tex_turn_rows(strip->output, job->image, job->orientation, strip->first_row, strip->rows);
    return TEX_OK;
}

tex_status tex_stream_orient(tex_stream *stream, tex_error *error) {
    const uint32_t orientation = stream->file.orientation;
    if (orientation < 2 || orientation > TEX_LAST_ORIENTATION ||
        stream->context.reading.orientation == TEX_TAG_IGNORE) {
        stream->file.orientation = 0;
        return TEX_OK;
    }
    tex_note_once(&stream->context,
                  "%s: turned upright, as its Exif orientation asks; to take it as stored, give "
                  "--orientation ignore",
                  stream->name);
    turning *job = tex_stream_allocate(stream, sizeof *job, NULL);
    if (!job)
        return TEX_FAIL_MEMORY(error);
    *job = (turning){stream, .orientation = orientation};
    TEX_TRY(tex_stream_create(&job->stored, stream->name, &stream->context, error));
    TEX_TRY(tex_stream_adopt(stream, job->stored, error));
    for (size_t i = 0; i < stream->stage_count; i++)
        TEX_TRY(tex_stream_add(job->stored, stream->stages[i], error));
    job->stored->image = stream->image;
    const tex_shape shape = tex_turned_shape(stream->shape, orientation);
    TEX_TRY(tex_stream_restart(stream, NULL, error));
    TEX_TRY(tex_stream_add(stream, (tex_stage){hold_stored, job, shape, .ordered = true}, error));
    return tex_stream_add(stream, (tex_stage){turn_strip, job, .shape = shape}, error);
}

#include "io/png/chunks.h"

#include "io/png/isal.h"
#include "io/sink.h"

#include <string.h>

enum { TYPE_AT = 4, TYPE_BYTES = 4, LOWER_CASE = 0x20, SKIPPED_AT_ONCE = 4096 };

bool tex_png_is_metadata(const void *type) {
    static const char types[] = "bKGDcHRMcICPeXIfgAMAhISTiCCPiTXtoFFspHYssBITsPLTsRGBtEXttIMEzTXt";
    for (const char *known = types; *known; known += TYPE_BYTES) {
        if (memcmp(type, known, TYPE_BYTES) == 0)
            return true;
    }
    return false;
}

tex_png_chunks tex_png_chunks_from(const tex_stream *stream, tex_reader *reader,
                                   const uint8_t head[TEX_PNG_HEAD_BYTES]) {
    tex_png_chunks chunks = {.stream = stream,
                             .reader = reader,
                             .unread = tex_be32(head),
                             .crc = tex_crc32(0, head + TYPE_AT, TYPE_BYTES)};
    memcpy(chunks.type, head + TYPE_AT, TYPE_BYTES);
    return chunks;
}

static bool is_in(const tex_png_chunks *chunks, const char type[TYPE_BYTES]) {
    return memcmp(chunks->type, type, TYPE_BYTES) == 0;
}

static tex_status read_part(tex_png_chunks *chunks, uint8_t *bytes, size_t size, tex_error *error) {
    TEX_TRY(tex_reader_read(chunks->reader, bytes, size, error));
    chunks->crc = tex_crc32(chunks->crc, bytes, size);
    chunks->unread -= (uint32_t)size;
    return TEX_OK;
}

static tex_status finish_chunk(tex_png_chunks *chunks, tex_error *error) {
    uint8_t bytes[SKIPPED_AT_ONCE];
    while (chunks->unread > 0)
        TEX_TRY(read_part(chunks, bytes, TEX_MIN(chunks->unread, sizeof bytes), error));
    TEX_TRY(tex_reader_read(chunks->reader, bytes, TEX_PNG_CRC_BYTES, error));
    if (tex_be32(bytes) == chunks->crc)
        return TEX_OK;
    char flaw[32];
    tex_format_text(flaw, sizeof flaw, "%.4s: CRC error", (const char *)chunks->type);
    if (!tex_png_is_metadata(chunks->type))
        return TEX_FAIL_DAMAGED(error, "%s", flaw);
    tex_note_oddity(chunks->stream, flaw);
    return TEX_OK;
}

static tex_status next_chunk(tex_png_chunks *chunks, tex_error *error) {
    TEX_TRY(finish_chunk(chunks, error));
    uint8_t head[TEX_PNG_HEAD_BYTES];
    TEX_TRY(tex_reader_read(chunks->reader, head, sizeof head, error));
    *chunks = tex_png_chunks_from(chunks->stream, chunks->reader, head);
    bool valid = chunks->unread <= INT32_MAX;
    for (size_t i = 0; i < TYPE_BYTES; i++) {
        const int letter = chunks->type[i] | LOWER_CASE;
        valid &= letter >= 'a' && letter <= 'z';
    }
    return valid ? TEX_OK : TEX_FAIL_DAMAGED(error, "invalid chunk type or length");
}

tex_status tex_png_read_data(tex_png_chunks *chunks, uint8_t *bytes, size_t wanted, size_t *size,
                             tex_error *error) {
    for (*size = 0; *size < wanted && is_in(chunks, "IDAT");) {
        const size_t part = TEX_MIN(wanted - *size, chunks->unread);
        TEX_TRY(read_part(chunks, bytes + *size, part, error));
        *size += part;
        if (chunks->unread == 0)
            TEX_TRY(next_chunk(chunks, error));
    }
    return TEX_OK;
}

tex_status tex_png_read_to_end(tex_png_chunks *chunks, tex_error *error) {
    /* The specification asks decoders to ignore padding after the compressed data. */
    while (is_in(chunks, "IDAT"))
        TEX_TRY(next_chunk(chunks, error));
    while (!is_in(chunks, "IEND")) {
        const bool critical = !(chunks->type[0] & LOWER_CASE);
        if (critical || is_in(chunks, "tRNS"))
            return TEX_FAIL_DAMAGED(error, "%.4s: out of place", (const char *)chunks->type);
        TEX_TRY(next_chunk(chunks, error));
    }
    if (chunks->unread > 0)
        return TEX_FAIL_DAMAGED(error, "IEND: invalid");
    return finish_chunk(chunks, error);
}

size_t tex_png_seal_chunk(uint8_t *chunk, const char type[4], size_t size) {
    tex_put_be32(chunk, (uint32_t)size);
    memcpy(chunk + TYPE_AT, type, TYPE_BYTES);
    tex_put_be32(chunk + TEX_PNG_HEAD_BYTES + size,
                 tex_crc32(0, chunk + TYPE_AT, TYPE_BYTES + size));
    return TEX_PNG_HEAD_BYTES + size + TEX_PNG_CRC_BYTES;
}

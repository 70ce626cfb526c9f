#include "io/zstandard.h"

#include "io/reader.h"

#if TEX_HAS_ZSTD
#include <zstd.h>
#include <zstd_errors.h>

/* Higher levels take several times as long, for a percent or two. */
enum { LEVEL = 9 };
/* A frame's block takes 4 bytes at the least, and holds 128 KiB at the most. */
enum { GREATEST_RATIO = ZSTD_BLOCKSIZE_MAX / 4 };

tex_status tex_zstandard_expand(const uint8_t **bytes, size_t size, size_t full_size,
                                tex_stream *stream, tex_error *error) {
    if (full_size / GREATEST_RATIO > size)
        return TEX_FAIL_DAMAGED(error, "a mip level is too short for its texels");
    uint8_t *full = tex_stream_allocate(stream, full_size, NULL);
    if (!full)
        return TEX_FAIL_MEMORY(error);
    const size_t result = ZSTD_decompress(full, full_size, *bytes, size);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return TEX_FAIL_MEMORY(error);
    if (result != full_size)
        return TEX_FAIL_DAMAGED(error, "a mip level's Zstandard frame does not decode to it");
    *bytes = full;
    return TEX_OK;
}

tex_status tex_zstandard_compress(tex_buffer *frame, const tex_buffer *bytes, tex_error *error) {
    const size_t room = ZSTD_compressBound(bytes->size);
    ZSTD_CCtx *compressor = tex_buffer_extend(frame, room) ? ZSTD_createCCtx() : NULL;
    if (!compressor)
        return TEX_FAIL_MEMORY(error);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_checksumFlag, 1);
    frame->size = ZSTD_compress2(compressor, frame->data, room, bytes->data, bytes->size);
    ZSTD_freeCCtx(compressor);
    return ZSTD_isError(frame->size) ? TEX_FAIL_MEMORY(error) : TEX_OK;
}
#else
static tex_status refuse(tex_error *error) {
    return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED, "this build of texkit has no Zstandard");
}

tex_status tex_zstandard_expand(const uint8_t **bytes, size_t size, size_t full_size,
                                tex_stream *stream, tex_error *error) {
    (void)bytes, (void)size, (void)full_size, (void)stream;
    return refuse(error);
}

tex_status tex_zstandard_compress(tex_buffer *frame, const tex_buffer *bytes, tex_error *error) {
    (void)frame, (void)bytes;
    return refuse(error);
}
#endif

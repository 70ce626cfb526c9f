/* The DDS and KTX2 targets differ only in the signature that they keep the fuzzer to. */
#ifndef TEST_FUZZ_TEXTURE_H
#define TEST_FUZZ_TEXTURE_H

#include "fuzz.h"

#include "io/levels.h"

#include <stdlib.h>
#include <string.h>

/* Decodes every level, then writes the texture again, which must give a file that opens. */
static inline int fuzz_texture(const uint8_t *data, size_t size, const char *signature,
                               tex_format other_format) {
    const tex_context context = {.threads = 1};
    tex_stream *stream = NULL;
    if (size < 4 || memcmp(data, signature, 4) != 0 ||
        tex_stream_decode(&stream, data, size, "input", &context, NULL) != TEX_OK)
        return 0;
    const tex_mips *mips = NULL;
    if (tex_stream_mips(stream, &mips, NULL) != TEX_OK)
        abort();
    tex_stream_close(stream);

    const tex_write_params params = {.format = other_format};
    void *written = NULL;
    size_t written_size = 0;
    tex_stream *again = NULL;
    if (tex_stream_decode(&stream, data, size, "input", &context, NULL) != TEX_OK ||
        tex_stream_encode(stream, &written, &written_size, &params, NULL) != TEX_OK ||
        tex_stream_decode(&again, written, written_size, "output", &context, NULL) != TEX_OK)
        abort();
    tex_stream_close(again);
    tex_stream_close(stream);
    free(written);
    return 0;
}

#endif

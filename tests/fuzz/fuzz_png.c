/* The fast PNG path must never give other pixels than libpng. CRCs are mended first, or hardly any
 * change would get past them. */
#include "fuzz.h"
#include "io/png_decoding.h"

#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_BYTES = 8, WIDTH_AT = 16, HEIGHT_AT = 20, MOST_PIXELS = 1 << 19 };

static void mend_crcs(uint8_t *bytes, size_t size) {
    enum { FRAME_BYTES = TEX_PNG_HEAD_BYTES + TEX_PNG_CRC_BYTES };
    size_t at = SIGNATURE_BYTES;
    while (at + FRAME_BYTES <= size && tex_be32(bytes + at) <= size - at - FRAME_BYTES) {
        char type[4];
        memcpy(type, bytes + at + 4, sizeof type);
        at += tex_png_seal_chunk(bytes + at, type, tex_be32(bytes + at));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < HEIGHT_AT + 4 ||
        (uint64_t)tex_be32(data + WIDTH_AT) * tex_be32(data + HEIGHT_AT) > MOST_PIXELS)
        return 0;
    uint8_t *bytes = memcpy(malloc(size), data, size);
    mend_crcs(bytes, size);
    const tex_context context = {.threads = 1, .plain_kernels = size % 2};
    tex_image fast;
    tex_image reference;
    decode_png(&fast, bytes, size, BY_FAST_PATH, &context, NULL);
    decode_png(&reference, bytes, size, BY_LIBPNG, &context, NULL);
    if (fast.pixels && reference.pixels &&
        (memcmp(&fast.shape, &reference.shape, sizeof fast.shape) != 0 ||
         memcmp(fast.pixels, reference.pixels, fast.shape.height * tex_row_bytes(fast.shape)) != 0))
        abort();
    tex_image_free(&fast);
    tex_image_free(&reference);
    free(bytes);
    return 0;
}

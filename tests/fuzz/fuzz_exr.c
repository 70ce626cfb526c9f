/* Any bytes after OpenEXR's magic number: its headers, its chunks and the library. */
#include "core/image.h"
#include "fuzz.h"

#include <tex/file.h>

#include <string.h>

enum { MOST_PIXELS = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const tex_context context = {.threads = 1};
    tex_stream *stream = NULL;
    tex_error error;
    tex_range ranges[TEX_MAX_CHANNELS];
    if (size >= 4 && memcmp(data, "\x76\x2f\x31\x01", 4) == 0 &&
        tex_stream_decode(&stream, data, size, "fuzz", &context, &error) == TEX_OK &&
        tex_pixel_count(tex_stream_shape(stream)) <= MOST_PIXELS)
        tex_stream_ranges(stream, ranges, &error);
    tex_stream_close(stream);
    return 0;
}

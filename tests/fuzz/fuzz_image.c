/* Any bytes as an image: telling formats apart, Exif, TGA, BMP, PSD, HDR and raw heights, and our
 * side of TIFF, JPEG, EXR and WebP. */
#include "core/image.h"
#include "fuzz.h"

#include <tex/file.h>

enum { MOST_PIXELS = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const tex_context context = {.threads = 1};
    const char *name = size % 32 == 0 ? "fuzz.r16" : "fuzz";
    tex_stream *stream = NULL;
    tex_error error;
    tex_range ranges[TEX_MAX_CHANNELS];
    if (tex_stream_decode(&stream, data, size, name, &context, &error) == TEX_OK &&
        tex_pixel_count(tex_stream_shape(stream)) <= MOST_PIXELS)
        tex_stream_ranges(stream, ranges, &error);
    tex_stream_close(stream);
    return 0;
}

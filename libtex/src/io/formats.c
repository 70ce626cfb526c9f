/* The names of the formats. */
#include "core/common.h"

#include <tex/file.h>

const char *tex_format_name(tex_format format) {
    static const char *const names[] = {"auto", "png",  "tga", "bmp", "jpeg", "dds", "ktx2",
                                        "psd",  "tiff", "exr", "hdr", "webp", "r16"};
    return (size_t)format < TEX_COUNT_OF(names) ? names[format] : "unknown";
}

const char *tex_format_extension(tex_format format) {
    switch (format) {
    case TEX_FORMAT_AUTO:
        return "png";
    case TEX_FORMAT_JPEG:
        return "jpg";
    case TEX_FORMAT_TIFF:
        return "tif";
    default:
        return tex_format_name(format);
    }
}

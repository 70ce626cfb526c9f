/* Knowing a file by its first bytes, including the kinds that can only be refused by name. */
#include "io/format.h"

#include <string.h>

/* In a pattern, '?' matches any byte. */
typedef struct signature {
    const char *pattern;
    size_t size;
    tex_format format;
    const char *refusal; /* follows "is " */
} signature;

#define READ(bytes, known)                                                                         \
    { bytes, sizeof(bytes) - 1, known, NULL }
#define REFUSE(bytes, words)                                                                       \
    { bytes, sizeof(bytes) - 1, TEX_FORMAT_AUTO, words }
#define EXPORT(bytes, kind, target)                                                                \
    REFUSE(bytes, kind ", which is not supported; export it as " target)

static const signature signatures[] = {
    READ("\x89PNG\r\n\x1a\n", TEX_FORMAT_PNG),
    READ("\xff\xd8\xff", TEX_FORMAT_JPEG),
    READ("BM??????????????\0\0", TEX_FORMAT_BMP),
    READ("8BPS\0\1", TEX_FORMAT_PSD),
    READ("II*\0", TEX_FORMAT_TIFF),
    READ("MM\0*", TEX_FORMAT_TIFF),
    READ("II+\0", TEX_FORMAT_TIFF),
    READ("MM\0+", TEX_FORMAT_TIFF),
    READ("DDS ", TEX_FORMAT_DDS),
    READ("\xabKTX 20\xbb\r\n\x1a\n", TEX_FORMAT_KTX2),

    REFUSE("version https://git-lfs",
           "a Git LFS pointer, not the image itself; run `git lfs pull`"),
    REFUSE("/annex/objects/", "a git-annex pointer, not the image itself; run `git annex get`"),
    EXPORT("\x76\x2f\x31\x01", "an OpenEXR image", "float TIFF or 16-bit PNG"),
    EXPORT("#\x3fRADIANCE", "a Radiance HDR image", "float TIFF or 16-bit PNG"),
    EXPORT("#\x3fRGBE", "a Radiance HDR image", "float TIFF or 16-bit PNG"),
    EXPORT("RIFF????WEBP", "a WebP image", "PNG"),
    EXPORT("GIF8?a", "a GIF image", "PNG"),
    EXPORT("????ftypavi", "an AVIF image", "PNG"),
    EXPORT("????ftyphei", "a HEIF image", "PNG"),
    EXPORT("????ftypmif1", "a HEIF image", "PNG"),
    EXPORT("\xff\x0a", "a JPEG XL image", "PNG"),
    EXPORT("\0\0\0\x0cJXL ", "a JPEG XL image", "PNG"),
    EXPORT("\0\0\0\x0cjP  ", "a JPEG 2000 image", "PNG"),
    EXPORT("\xff\x4f\xff\x51", "a JPEG 2000 image", "PNG"),
    EXPORT("qoif", "a QOI image", "PNG"),
    EXPORT("8BPS\0\2", "a large Photoshop document (PSB)", "PNG or TIFF"),
    EXPORT("gimp xcf", "a GIMP project (XCF)", "PNG"),
    EXPORT("\xabKTX 11\xbb", "a KTX 1 texture", "KTX2 or DDS"),
    EXPORT("PVR\3", "a PVR texture", "PNG"),
    EXPORT("\x13\xab\xa1\x5c", "an ASTC texture", "PNG"),
    EXPORT("%PDF-", "a PDF document", "PNG"),
    EXPORT("<svg", "an SVG drawing", "PNG"),
    REFUSE("RSRC?\0\0\0", "a binary Godot resource; save a gradient as .tres, or an image as PNG"),
    REFUSE("PK\3\4", "a ZIP archive or a layered document; unpack it, or export it as PNG"),
    REFUSE("\x1f\x8b\x08", "compressed with gzip; unpack it first"),
    REFUSE("?PNG",
           "a PNG with a damaged signature, as from a transfer in text mode; copy it again"),
};

void tex_fail_unsupported(tex_error *error, const char *alternative, const char *kind, ...) {
    char text[TEX_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, kind);
    tex_vformat(text, sizeof text, kind, arguments);
    va_end(arguments);
    tex_fail(error, TEX_ERROR_UNSUPPORTED, "is %s, which is not supported; export it as %s", text,
             alternative);
}

/* Whether the file agrees with the pattern as far as both go. */
static bool agrees(const signature *known, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < TEX_MIN(size, known->size); i++) {
        if (known->pattern[i] != '?' && (uint8_t)known->pattern[i] != bytes[i])
            return false;
    }
    return true;
}

static bool is_netpbm(const uint8_t *bytes, size_t size) {
    return size > 2 && bytes[0] == 'P' && bytes[1] && strchr("1234567fF", bytes[1]) && bytes[2] &&
           strchr(" \t\r\n", bytes[2]);
}

static bool is_text(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] < ' ' && bytes[i] != '\t' && bytes[i] != '\r' && bytes[i] != '\n')
            return false;
    }
    return true;
}

tex_status tex_identify(tex_format *format, const uint8_t *bytes, size_t size, tex_error *error) {
    if (size == 0)
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "is empty; copy or export it again");
    bool cut_off = false;
    for (const signature *known = signatures; known < signatures + TEX_COUNT_OF(signatures);
         known++) {
        if (!agrees(known, bytes, size))
            continue;
        if (size < known->size) {
            cut_off |= !known->refusal;
            continue;
        }
        if (cut_off)
            break;
        *format = known->format;
        return known->refusal ? TEX_FAIL(error, TEX_ERROR_UNSUPPORTED, "is %s", known->refusal)
                              : TEX_OK;
    }
    if (cut_off)
        return TEX_FAIL_CUT_OFF(error);
    if (tex_is_tga(bytes, size)) {
        *format = TEX_FORMAT_TGA;
        return TEX_OK;
    }
    if (is_netpbm(bytes, size))
        return TEX_FAIL_UNSUPPORTED(error, "PNG or TIFF", "a Netpbm image (PGM, PPM or PFM)");
    return TEX_FAIL(error, TEX_ERROR_FORMAT,
                    "is %s; use PNG, JPEG, TGA, BMP, PSD, TIFF, DDS or KTX2",
                    is_text(bytes, size) ? "text, not an image" : "not an image of a known format");
}

/* Knowing a file by its first bytes, including the kinds that can only be refused by name. */
#include "core/path.h"
#include "io/format.h"

#include <string.h>

/* Heights may begin with any bytes, but hardly with this many of a signature. */
enum { TELLING_BYTES = 4 };

typedef struct refusal {
    tex_signature signature;
    const char *words; /* follow "is " */
} refusal;

#define REFUSE(bytes, words)                                                                       \
    { TEX_SIGNATURE(bytes), words }
#define EXPORT(bytes, kind, target)                                                                \
    REFUSE(bytes, kind ", which is not supported; export it as " target)

static const refusal refusals[] = {
    REFUSE("version https://git-lfs",
           "a Git LFS pointer, not the image itself; run `git lfs pull`"),
    REFUSE("/annex/objects/", "a git-annex pointer, not the image itself; run `git annex get`"),
    EXPORT("GIF8?a", "a GIF image", "PNG"),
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
};

static const tex_signature damaged_png = TEX_SIGNATURE("?PNG");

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
static bool agrees(const tex_signature *known, const uint8_t *bytes, size_t size) {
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

/* Sets `*begun` if the file ends inside a signature. */
static tex_format find_format(const uint8_t *bytes, size_t size, size_t shortest, bool *begun) {
    for (tex_format format = TEX_FORMAT_PNG; tex_format_row(format); format++) {
        const tex_file_format *row = tex_format_row(format);
        for (size_t i = 0; i < TEX_COUNT_OF(row->signatures); i++) {
            const tex_signature *known = &row->signatures[i];
            if (known->size < shortest || !agrees(known, bytes, size))
                continue;
            if (size >= known->size)
                return format;
            *begun = *begun || size > strspn(known->pattern, "?");
        }
    }
    return TEX_FORMAT_AUTO;
}

static const refusal *find_refusal(const uint8_t *bytes, size_t size, size_t shortest) {
    for (const refusal *row = refusals; row < refusals + TEX_COUNT_OF(refusals); row++) {
        const tex_signature *known = &row->signature;
        if (known->size >= shortest && size >= known->size && agrees(known, bytes, size))
            return row;
    }
    return NULL;
}

tex_status tex_identify_named(tex_format *format, const uint8_t *bytes, size_t size,
                              const char *name, tex_error *error) {
    if (size == 0)
        return TEX_FAIL(error, TEX_ERROR_FORMAT, "is empty; copy or export it again");
    const bool may_be_heights = tex_format_of_extension(tex_path_extension(name)) == TEX_FORMAT_R16;
    const size_t shortest = may_be_heights ? TELLING_BYTES : 1;
    bool cut_off = false;
    *format = find_format(bytes, size, shortest, &cut_off);
    if (*format != TEX_FORMAT_AUTO)
        return TEX_OK;
    if (cut_off && !may_be_heights)
        return TEX_FAIL_CUT_OFF(error);
    if (size >= damaged_png.size && agrees(&damaged_png, bytes, size))
        return TEX_FAIL(error, TEX_ERROR_FORMAT,
                        "is a PNG with a damaged signature, as from a transfer in text mode; "
                        "copy it again");
    const refusal *refused = find_refusal(bytes, size, shortest);
    if (refused)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED, "is %s", refused->words);
    if (may_be_heights || tex_is_tga(bytes, size)) {
        *format = may_be_heights ? TEX_FORMAT_R16 : TEX_FORMAT_TGA;
        return TEX_OK;
    }
    if (is_netpbm(bytes, size))
        return TEX_FAIL_UNSUPPORTED(error, "PNG or TIFF", "a Netpbm image (PGM, PPM or PFM)");
    return TEX_FAIL(error, TEX_ERROR_FORMAT,
                    "is %s; use PNG, JPEG, HEIC, AVIF, WebP, TGA, BMP, PSD, TIFF, EXR, HDR, DDS or "
                    "KTX2, or name raw heights .r16",
                    is_text(bytes, size) ? "text, not an image" : "not an image of a known format");
}

tex_status tex_identify(tex_format *format, const uint8_t *bytes, size_t size, tex_error *error) {
    return tex_identify_named(format, bytes, size, "", error);
}

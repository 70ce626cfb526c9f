/* The table of file formats. */
#include "io/format.h"

#if TEX_HAS_OPENEXR
#define OPEN_EXR tex_exr_open
#else
#define OPEN_EXR NULL
#endif
#if TEX_HAS_WEBP
#define OPEN_WEBP tex_webp_open
#else
#define OPEN_WEBP NULL
#endif
#if TEX_HAS_HEIF
#define OPEN_HEIF tex_heif_open
#else
#define OPEN_HEIF NULL
#endif

static const tex_file_format formats[] = {
    [TEX_FORMAT_AUTO] = {"auto", "png", .title = "PNG"},
    [TEX_FORMAT_PNG] = {"png", "png", .title = "PNG",
                        .signatures = {TEX_SIGNATURE("\x89PNG\r\n\x1a\n")}, .open = tex_png_open,
                        .write = tex_png_write},
    [TEX_FORMAT_TGA] = {"tga", "tga", .title = "TGA", .open = tex_tga_open, .write = tex_tga_write,
                        .only_8_bits = true},
    [TEX_FORMAT_BMP] = {"bmp", "bmp", .title = "BMP",
                        .signatures = {TEX_SIGNATURE("BM??????????????\0\0")}, .open = tex_bmp_open,
                        .write = tex_bmp_write, .only_8_bits = true},
    [TEX_FORMAT_JPEG] = {"jpeg", "jpg", .title = "JPEG",
                         .signatures = {TEX_SIGNATURE("\xff\xd8\xff")}, .open = tex_jpeg_open,
                         .write = tex_jpeg_write, .only_8_bits = true},
    [TEX_FORMAT_DDS] = {"dds", "dds", .title = "DDS", .signatures = {TEX_SIGNATURE("DDS ")},
                        .open = tex_dds_open, .write = tex_dds_write, .for_gpu = true},
    [TEX_FORMAT_KTX2] = {"ktx2", "ktx2", .title = "KTX2",
                         .signatures = {TEX_SIGNATURE("\xabKTX 20\xbb\r\n\x1a\n")},
                         .open = tex_ktx2_open, .write = tex_ktx2_write, .for_gpu = true},
    [TEX_FORMAT_PSD] = {"psd", "psd", .title = "PSD", .signatures = {TEX_SIGNATURE("8BPS\0\1")},
                        .open = tex_psd_open},
    [TEX_FORMAT_TIFF] = {"tiff", "tif", .title = "TIFF",
                         .signatures = {TEX_SIGNATURE("II*\0"), TEX_SIGNATURE("MM\0*"),
                                        TEX_SIGNATURE("II+\0"), TEX_SIGNATURE("MM\0+")},
                         .open = tex_tiff_open},
    [TEX_FORMAT_EXR] = {"exr", "exr", .title = "OpenEXR",
                        .signatures = {TEX_SIGNATURE("\x76\x2f\x31\x01")}, .open = OPEN_EXR},
    [TEX_FORMAT_HDR] = {"hdr", "hdr", .title = "Radiance HDR",
                        .signatures = {TEX_SIGNATURE("#?RADIANCE"), TEX_SIGNATURE("#?RGBE")},
                        .open = tex_hdr_open},
    [TEX_FORMAT_WEBP] = {"webp", "webp", .title = "WebP",
                         .signatures = {TEX_SIGNATURE("RIFF????WEBP")}, .open = OPEN_WEBP},
    [TEX_FORMAT_R16] = {"r16", "r16", "raw", .title = "R16", .open = tex_r16_open},
    [TEX_FORMAT_HEIC] = {"heic", "heic", "heif", .title = "HEIC",
                         .signatures = {TEX_SIGNATURE("????ftyphei"), TEX_SIGNATURE("????ftyphev"),
                                        TEX_SIGNATURE("????ftypmif1")},
                         .open = OPEN_HEIF},
    [TEX_FORMAT_AVIF] = {"avif", "avif", .title = "AVIF",
                         .signatures = {TEX_SIGNATURE("????ftypavi")}, .open = OPEN_HEIF},
};

const tex_file_format *tex_format_row(tex_format format) {
    return (size_t)format < TEX_COUNT_OF(formats) ? &formats[format] : NULL;
}

const char *tex_format_name(tex_format format) {
    return tex_format_row(format) ? formats[format].name : "unknown";
}

const char *tex_format_extension(tex_format format) {
    return tex_format_row(format) ? formats[format].extension : "unknown";
}

tex_format tex_format_of_extension(const char *extension) {
    const char *word = extension + (*extension == '.');
    for (tex_format format = TEX_FORMAT_PNG; tex_format_row(format); format++) {
        const tex_file_format *row = &formats[format];
        if (tex_same_word(word, row->name) || tex_same_word(word, row->extension) ||
            (row->other_extension && tex_same_word(word, row->other_extension)))
            return format;
    }
    return TEX_FORMAT_AUTO;
}

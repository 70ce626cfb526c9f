#include "render/system_fonts.h"

#include "core/path.h"

#include <tex/folder.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STB_TRUETYPE_IMPLEMENTATION
#define STBTT_STATIC
#ifdef __clang_analyzer__
#undef STB_TRUETYPE_IMPLEMENTATION
#undef STBTT_STATIC
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_truetype.h>

enum { LARGEST_FONT = 256 << 20, TABLE_RECORD = 16, DIRECTORY_HEADER = 12 };

struct tex_typeface {
    tex_typeface *next;
    tex_buffer file;
    stbtt_fontinfo info;
};

/* The interface fonts of Linux, Windows and macOS, best first, then any plain sans serif. Chinese
 * and Japanese draw many of the same characters differently, and kana tell which is meant. */
static const struct preference {
    const char *pattern;
    bool japanese;
    int font; /* within a collection */
} preferences[] = {
    {"NotoSans-Regular.*", false, 0},
    {"DejaVuSans.*", false, 0},
    {"segoeui.*", false, 0},
    {"Helvetica.*", false, 0},
    {"NotoSansCJK-Regular.*", true, 0},
    {"NotoSans*JP-Regular.*", true, 0},
    {"YuGothM.*", true, 0},
    {"meiryo.*", true, 0},
    {"* W3.ttc", true, 0}, /* Hiragino */
    {"NotoSansCJK-Regular.*", false, 2},
    {"NotoSans*SC-Regular.*", false, 0},
    {"msyh.*", false, 0},
    {"PingFang.*", false, 0},
    {"Hiragino Sans GB.*", false, 0},
    {"wqy-*", false, 0},
    {"malgun.*", false, 0},
    {"AppleSDGothicNeo.*", false, 0},
    {"*Sans*Regular*", false, 0},
    {"*Regular*", false, 0},
    {"*", false, 0},
};

static bool is_font(void *user, const char *path) {
    (void)user;
    const char *extension = tex_path_extension(path);
    return tex_same_word(extension, ".ttf") || tex_same_word(extension, ".otf") ||
           tex_same_word(extension, ".ttc");
}

static tex_status list_fonts(tex_file_list *fonts, tex_error *error) {
    char folder[TEX_PATH_SIZE];
    for (size_t i = 0; tex_font_folder(folder, i); i++) {
        if (tex_is_folder(folder) &&
            tex_folder_files(fonts, folder, is_font, NULL, NULL, NULL) == TEX_ERROR_MEMORY)
            return TEX_FAIL_MEMORY(error);
    }
    return TEX_OK;
}

static uint64_t big_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

/* stb_truetype trusts its input, so a font that was cut off must not reach it. */
static bool open_font(tex_typeface *face, int font) {
    const uint8_t *bytes = (const uint8_t *)face->file.data;
    const size_t size = face->file.size;
    const int start = size > DIRECTORY_HEADER + 4 * ((size_t)font + 1)
                          ? stbtt_GetFontOffsetForIndex(bytes, font)
                          : -1;
    if (start < 0 || (size_t)start + DIRECTORY_HEADER > size)
        return false;
    const size_t first = (size_t)start + DIRECTORY_HEADER;
    for (size_t table = 0; table < big_endian(bytes + start + 4, 2); table++) {
        const size_t record = first + table * TABLE_RECORD;
        if (record + TABLE_RECORD > size ||
            big_endian(bytes + record + 8, 4) + big_endian(bytes + record + 12, 4) > size)
            return false;
    }
    return stbtt_InitFont(&face->info, bytes, start) != 0;
}

static size_t adopt_letters(const tex_typeface *face, tex_letter *letters, size_t count) {
    size_t adopted = 0;
    for (size_t i = 0; i < count; i++) {
        const int glyph =
            letters[i].face ? 0 : stbtt_FindGlyphIndex(&face->info, (int)letters[i].code);
        if (glyph == 0)
            continue;
        int advance = 0;
        stbtt_GetGlyphHMetrics(&face->info, glyph, &advance, NULL);
        letters[i].face = face;
        letters[i].advance = (float)advance * stbtt_ScaleForMappingEmToPixels(&face->info, 1);
        adopted++;
    }
    return adopted;
}

static tex_status try_font(tex_typeface **faces, const char *path, int font, tex_letter *letters,
                           size_t count, size_t *missing, tex_error *error) {
    tex_typeface *face = calloc(1, sizeof *face);
    if (!face)
        return TEX_FAIL_MEMORY(error);
    const tex_status status = tex_read_file(&face->file, path, LARGEST_FONT, NULL);
    const size_t adopted =
        status == TEX_OK && open_font(face, font) ? adopt_letters(face, letters, count) : 0;
    *missing -= adopted;
    if (adopted > 0) {
        face->next = *faces;
        *faces = face;
    } else {
        tex_typefaces_free(face);
    }
    return status == TEX_ERROR_MEMORY ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

tex_status tex_find_typefaces(tex_typeface **faces, tex_letter *letters, size_t count,
                              tex_error *error) {
    bool has_kana = false;
    for (size_t i = 0; i < count; i++)
        has_kana |= letters[i].code >= 0x3040 && letters[i].code < 0x3100;
    tex_file_list fonts = {0};
    tex_status status = list_fonts(&fonts, error);
    size_t missing = count;
    for (size_t rank = 0; rank < TEX_COUNT_OF(preferences); rank++) {
        const struct preference *liked = &preferences[rank];
        for (size_t i = 0; i < fonts.count && missing > 0 && status == TEX_OK; i++) {
            char *path = fonts.paths[i];
            if (!path[0] || (liked->japanese && !has_kana) ||
                !tex_wildcard_matches(liked->pattern, tex_path_name(path)))
                continue;
            status = try_font(faces, path, liked->font, letters, count, &missing, error);
            path[0] = '\0'; /* so that it is tried once */
        }
    }
    tex_file_list_free(&fonts);
    return status;
}

void tex_typefaces_free(tex_typeface *faces) {
    while (faces) {
        tex_typeface *next = faces->next;
        tex_buffer_free(&faces->file);
        free(faces);
        faces = next;
    }
}

tex_status tex_draw_letter(const tex_ink *ink, tex_letter letter, float x, float y, float size,
                           tex_error *error) {
    const stbtt_fontinfo *info = &letter.face->info;
    const float scale = stbtt_ScaleForMappingEmToPixels(info, size);
    int width = 0;
    int height = 0;
    int left = 0;
    int top = 0;
    uint8_t *glyph =
        stbtt_GetCodepointBitmapSubpixel(info, scale, scale, x - floorf(x), y - floorf(y),
                                         (int)letter.code, &width, &height, &left, &top);
    if (!glyph)
        return width > 0 && height > 0 ? TEX_FAIL_MEMORY(error) : TEX_OK;
    left += (int)floorf(x);
    top += (int)floorf(y);
    for (int row = TEX_MAX(-top, 0); row < TEX_MIN(height, (int)ink->height - top); row++) {
        for (int at = TEX_MAX(-left, 0); at < TEX_MIN(width, (int)ink->width - left); at++) {
            uint8_t *pixel = ink->pixels + (size_t)(top + row) * ink->width + (left + at);
            *pixel = (uint8_t)TEX_MIN(*pixel + glyph[row * width + at], UINT8_MAX);
        }
    }
    stbtt_FreeBitmap(glyph, NULL);
    return TEX_OK;
}

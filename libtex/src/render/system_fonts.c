#include "render/system_fonts.h"

#include "core/path.h"
#include "platform/system.h"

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
enum { MOST_FONTS = 8, MATCH_SECONDS = 20 };

struct tex_typeface {
    tex_typeface *next;
    tex_buffer file;
    stbtt_fontinfo info;
};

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

static void adopt_letters(const tex_typeface *face, tex_letter *letters, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const int glyph =
            letters[i].face ? 0 : stbtt_FindGlyphIndex(&face->info, (int)letters[i].code);
        if (glyph == 0)
            continue;
        int advance = 0;
        stbtt_GetGlyphHMetrics(&face->info, glyph, &advance, NULL);
        letters[i].face = face;
        letters[i].advance = (float)advance * stbtt_ScaleForMappingEmToPixels(&face->info, 1);
    }
}

/* Asks fontconfig for a plain font that has the letter. */
static tex_status match_font(tex_typeface *face, uint32_t code, bool *found) {
    char pattern[64];
    tex_format_text(pattern, sizeof pattern, "sans-serif:charset=%x", (unsigned)code);
    tex_child child;
    tex_run_child(&child, (const char *[]){"fc-match", "-f", "\n%{index} %{file}", pattern, NULL},
                  MATCH_SECONDS, 0);
    char *path = child.outcome == TEX_CHILD_EXITED ? strrchr(child.output, '\n') : NULL;
    const int font = path ? (int)(strtoul(path, &path, 10) & UINT16_MAX) : 0;
    const tex_status status =
        path && *path ? tex_read_file(&face->file, path + 1, LARGEST_FONT, NULL) : TEX_OK;
    *found = status == TEX_OK && open_font(face, font);
    return status;
}

tex_status tex_find_typefaces(tex_typeface **faces, tex_letter *letters, size_t count,
                              tex_error *error) {
    for (size_t i = 0, asked = 0; i < count && asked < MOST_FONTS; i++) {
        if (letters[i].face || letters[i].code <= TEX_LAST_OF_LATIN_1)
            continue;
        tex_typeface *face = calloc(1, sizeof *face);
        if (!face)
            return TEX_FAIL_MEMORY(error);
        face->next = *faces;
        *faces = face;
        asked++;
        bool found = false;
        if (match_font(face, letters[i].code, &found) == TEX_ERROR_MEMORY)
            return TEX_FAIL_MEMORY(error);
        if (found)
            adopt_letters(face, letters, count);
    }
    return TEX_OK;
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

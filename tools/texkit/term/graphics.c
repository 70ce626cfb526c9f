/* The two protocols that carry a PNG in base64: sw.kovidgoyal.net/kitty/graphics-protocol and
 * iterm2.com/documentation-images.html. */
#include "term/graphics.h"

#include "common.h"
#include "io/png/png_codec.h"

#include <tex/file.h>
#include <tex/stream.h>

#include <stdlib.h>

/* Becomes 4096 bytes of base64, the most that kitty takes at once. */
enum { KITTY_CHUNK = 4096 / 4 * 3 };

/* With the fast writer at any size: zlib would take four fifths of a redraw's time. */
static tex_status encode_png(void **png, size_t *size, const tex_image *picture, tex_error *error) {
    tex_stream *stream = NULL;
    TRY(tex_stream_from_image(&stream, picture, NULL, error));
    tex_sink sink = {.name = "the picture"};
    const tex_status status = tex_png_write_with(stream, &sink, TEX_COMPRESSION_FAST, 0, error);
    tex_stream_close(stream);
    if (status != TEX_OK)
        tex_buffer_free(&sink.bytes);
    *png = sink.bytes.data;
    *size = sink.bytes.size;
    return status;
}

static void print_base64(tex_buffer *out, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *text = tex_buffer_extend(out, (size + 2) / 3 * 4);
    for (size_t start = 0; text && start < size; start += 3) {
        const size_t left = size - start;
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < left ? bytes[start + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            *text++ = (char)(i <= left ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
}

tex_status term_print_kitty(tex_buffer *out, const tex_image *picture, uint32_t id,
                            tex_error *error) {
    void *png = NULL;
    size_t size = 0;
    TRY(encode_png(&png, &size, picture, error));
    for (size_t sent = 0; sent < size; sent += KITTY_CHUNK) {
        const bool more = size - sent > KITTY_CHUNK;
        /* Transmit and show a PNG, leave the cursor, and send no reply of any kind. */
        tex_buffer_add(out, sent == 0 ? "\033_Ga=T,f=100,C=1," : "\033_G");
        if (sent == 0 && id != 0)
            tex_buffer_print(out, "i=%u,p=1,", id);
        tex_buffer_print(out, "q=2,m=%d;", more);
        print_base64(out, (const uint8_t *)png + sent, more ? KITTY_CHUNK : size - sent);
        tex_buffer_add(out, "\033\\");
    }
    free(png);
    return TEX_OK;
}

void term_delete_kitty(tex_buffer *out, uint32_t id) {
    tex_buffer_print(out, "\033_Ga=d,d=I,i=%u,q=2\033\\", id);
}

tex_status term_print_iterm(tex_buffer *out, const tex_image *picture, uint32_t columns,
                            uint32_t rows, tex_error *error) {
    void *png = NULL;
    size_t size = 0;
    TRY(encode_png(&png, &size, picture, error));
    tex_buffer_print(
        out, "\033]1337;File=inline=1;size=%zu;width=%u;height=%u;preserveAspectRatio=1:", size,
        columns, rows);
    print_base64(out, png, size);
    tex_buffer_add_byte(out, '\a');
    free(png);
    return TEX_OK;
}

/* The adapter for libsixel. It encodes; the palette is chosen in palette.c, since its own
 * quantiser keeps five bits a channel and knows nothing of transparency. */
#include "term/graphics.h"
#include "term/palette.h"

#include "common.h"

#if TEX_HAS_SIXEL
#include <sixel.h>

static int write_bytes(char *bytes, int size, void *out) {
    tex_buffer_append(out, bytes, (size_t)size);
    return size;
}

static SIXELSTATUS encode(tex_buffer *out, term_palette *palette, const tex_image *indices) {
    sixel_output_t *output = NULL;
    sixel_dither_t *dither = NULL;
    SIXELSTATUS status = sixel_output_new(&output, write_bytes, out, NULL);
    if (SIXEL_SUCCEEDED(status))
        status = sixel_dither_new(&dither, (int)palette->count + 1, NULL);
    if (SIXEL_SUCCEEDED(status)) {
        sixel_dither_set_palette(dither, palette->colors[0]);
        sixel_dither_set_pixelformat(dither, SIXEL_PIXELFORMAT_PAL8);
        sixel_dither_set_transparent(dither, (int)palette->count);
        /* Its own introducer lacks the second parameter, 1, which leaves unset pixels alone. */
        sixel_output_set_skip_dcs_envelope(output, 1);
        tex_buffer_add(out, "\033P0;1;0");
        status = sixel_encode(indices->pixels, (int)indices->shape.width,
                              (int)indices->shape.height, 1, dither, output);
        tex_buffer_add(out, "\033\\");
    }
    sixel_dither_unref(dither);
    sixel_output_unref(output);
    return status;
}

tex_status term_print_sixel(tex_buffer *out, const tex_image *picture, tex_error *error) {
    term_palette palette;
    tex_image indices;
    TRY(term_quantize(&indices, &palette, picture, error));
    const SIXELSTATUS status = encode(out, &palette, &indices);
    tex_image_free(&indices);
    if (SIXEL_FAILED(status))
        return tex_fail(error, TEX_ERROR_MEMORY, "cannot make sixels: %s; try --display blocks",
                        sixel_helper_format_error(status));
    return TEX_OK;
}
#else
tex_status term_print_sixel(tex_buffer *out, const tex_image *picture, tex_error *error) {
    (void)out, (void)picture;
    return tex_fail(error, TEX_ERROR_UNSUPPORTED,
                    "this texkit was built without sixels; use --display blocks");
}
#endif

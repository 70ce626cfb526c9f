/* An image laid out for the sampler: only the channels that are read, as 16-bit values that are
 * ready to filter, inside a border that makes wrapping and clamping free. */
#ifndef TEX_RENDER_TEXTURE_H
#define TEX_RENDER_TEXTURE_H

#include "pixel/mips.h"

/* The sampler reads this many values at once, so as many lie past the last texel. */
enum { TEX_FETCH_VALUES = 8 };

typedef struct tex_texture_form {
    /* TEX_ROLE_COLOR keeps R, G and B, and decodes them if they are sRGB. TEX_ROLE_NORMAL keeps the
     * layout's two channels, as if green were up. TEX_ROLE_MASK keeps R. */
    tex_meaning meaning;
    tex_edge edge;
    bool mipmapped;
} tex_texture_form;

typedef struct tex_texture {
    tex_texture_form form;
    uint16_t *values;
    uint32_t level_count;
    /* For each level. The sizes leave out the border, which is one texel wide. */
    int32_t width[TEX_MOST_LEVELS];
    int32_t height[TEX_MOST_LEVELS];
    int32_t start[TEX_MOST_LEVELS]; /* in texels */
} tex_texture;

/* Replaces `texture`, which starts as {0}. Mip levels are made unless `source` has some. */
tex_status tex_texture_pack(tex_texture *texture, const tex_mips *source, tex_texture_form form,
                            const tex_context *context, tex_error *error);
bool tex_texture_has_form(const tex_texture *texture, tex_texture_form form);
void tex_texture_free(tex_texture *texture);

#endif

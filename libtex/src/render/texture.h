/* An image laid out for the sampler: only the channels and mip levels that are read, as 16-bit
 * values that are ready to filter, inside a border that makes wrapping and clamping free. */
#ifndef TEX_RENDER_TEXTURE_H
#define TEX_RENDER_TEXTURE_H

#include "core/stream.h"
#include "pixel/mips.h"

#include <tex/channels.h>

/* The sampler reads this many values at once, so as many lie past the last texel. */
enum { TEX_FETCH_VALUES = 8 };

typedef struct tex_texture_form {
    /* TEX_ROLE_COLOR keeps R, G and B, and decodes them if they are sRGB. TEX_ROLE_NORMAL keeps the
     * layout's two channels, as if green were up. TEX_ROLE_MASK keeps `channel`. */
    tex_meaning meaning;
    tex_channel channel;
    tex_edge edge[2]; /* along u and v */
    bool mipmapped;
    /* No sample covers less of the image than this, so the levels that only a smaller one would
     * read can be left out. */
    double least_footprint;
} tex_texture_form;

typedef struct tex_texture {
    tex_texture_form form;
    uint64_t serial; /* no two textures that a process makes share one */
    uint16_t *values;
    uint32_t channels;
    uint32_t first_level; /* that `values` holds */
    uint32_t level_count;
    /* For each level. The sizes leave out the border, which is one texel wide. */
    int32_t width[TEX_MOST_LEVELS];
    int32_t height[TEX_MOST_LEVELS];
    int32_t start[TEX_MOST_LEVELS]; /* in texels */
    bool x_seems_in_alpha;          /* of a normal map whose layout says otherwise */
} tex_texture;

uint64_t tex_next_serial(void);

/* Gives `values` zeros for the channels, levels and sizes that `texture` states. */
tex_status tex_texture_allocate(tex_texture *texture, tex_error *error);

/* Row -1 and column -1 are the border. */
static inline uint16_t *tex_texel(const tex_texture *texture, uint32_t level, int32_t x,
                                  int32_t y) {
    const int32_t texel = texture->start[level] + (y + 1) * (texture->width[level] + 2) + x + 1;
    return texture->values + (size_t)texel * texture->channels;
}

/* Each fills a texture that holds only its form. The first adds a stage to `stream`, and the
 * texture is whole once that has run. What the form leaves unknown is as the stream's
 * meaning, or `found`. Free the texture even after a failure. */
tex_status tex_texture_tap(tex_texture *texture, tex_stream *stream, tex_error *error);
tex_status tex_texture_pack_levels(tex_texture *texture, const tex_mips *stored, tex_meaning found,
                                   tex_error *error);

/* Whether the two differ at most in their least footprint. */
bool tex_same_form(const tex_texture_form *a, const tex_texture_form *b);
/* Whether it holds every level that a sample of this footprint reads. */
bool tex_texture_resolves(const tex_texture *texture, double footprint);
/* The finest level that such a sample reads. */
uint32_t tex_first_level(const tex_texture *texture, double footprint);

/* Leaves the form. */
void tex_texture_free(tex_texture *texture);

#endif

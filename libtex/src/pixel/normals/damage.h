/* Undoing what was done to a normal map's stored values. */
#ifndef TEX_PIXEL_NORMALS_DAMAGE_H
#define TEX_PIXEL_NORMALS_DAMAGE_H

#include "core/stream.h"

typedef enum tex_curve {
    TEX_CURVE_NONE,
    TEX_CURVE_SRGB_ENCODED, /* which takes flat from 128 to 188 */
    TEX_CURVE_SRGB_DECODED, /* to 55 */
    TEX_CURVE_POWER
} tex_curve;

/* All of it can be undone a pixel at a time. */
typedef struct tex_damage {
    tex_curve curve;
    float exponent;    /* that undoes TEX_CURVE_POWER */
    bool alpha_curved; /* as well as the colours */
    bool swapped;      /* red and blue */
    bool unsigned_z;   /* blue holds z, and not (z + 1) / 2 */
    bool inverted_z;
} tex_damage;

static inline bool tex_is_damaged(tex_damage damage) {
    return damage.curve != TEX_CURVE_NONE || damage.swapped || damage.unsigned_z ||
           damage.inverted_z;
}

void tex_undo_damage(float rgba[4], tex_damage damage);
/* The same as a stage, which keeps the stream's shape. */
tex_status tex_stream_undo_damage(tex_stream *stream, tex_damage damage, tex_error *error);

#endif

/* Working out what has happened to a normal map. */
#ifndef TEX_CHECK_DIAGNOSIS_H
#define TEX_CHECK_DIAGNOSIS_H

#include "core/stream.h"

typedef enum tex_content {
    TEX_CONTENT_NORMALS,
    TEX_CONTENT_GREY,     /* most likely heights */
    TEX_CONTENT_NO_ALPHA, /* the ag layout, without the channel that held x */
    TEX_CONTENT_OTHER
} tex_content;

/* How well the pixels alone would pass for a normal map. */
typedef enum tex_likeness {
    TEX_LIKENESS_NONE,
    TEX_LIKENESS_FAIR,
    TEX_LIKENESS_STRONG
} tex_likeness;

typedef enum tex_curve {
    TEX_CURVE_NONE,
    TEX_CURVE_SRGB_ENCODED, /* which takes flat from 128 to 188 */
    TEX_CURVE_SRGB_DECODED, /* to 55 */
    TEX_CURVE_POWER
} tex_curve;

/* What was done to the stored values, all of which can be undone a pixel at a time. */
typedef struct tex_damage {
    tex_curve curve;
    float exponent;    /* that undoes TEX_CURVE_POWER */
    bool alpha_curved; /* as well as the colours */
    bool swapped;      /* red and blue */
    bool unsigned_z;   /* blue holds z, and not (z + 1) / 2 */
    bool inverted_z;
} tex_damage;

typedef enum tex_lengths {
    TEX_LENGTHS_UNIT,
    TEX_LENGTHS_UNEVEN, /* as resizing and lossy compression leave them */
    TEX_LENGTHS_SHORT,
    TEX_LENGTHS_LONG,
    TEX_LENGTHS_BLUE_FILLED /* x and y are right, and blue is at its maximum throughout */
} tex_lengths;

typedef struct tex_diagnosis {
    tex_content content;
    tex_likeness likeness;
    tex_layout layout;
    bool blue_is_data;   /* something else is packed beside x and y */
    bool alpha_cuts_out; /* as tex_is_background takes it */
    float blank_share;   /* of the texels, which are background and hold no normal */
    tex_damage damage;
    float flat_code; /* what most of the map holds in green, of 255, before any mending */
    /* The rest is of the islands, with their damage undone. */
    tex_lengths lengths;
    float median_length;
    float lean[2]; /* the stored x and y of a map that leans as a whole; else 0 */
    bool has_relief;
    bool diagonal_slats; /* x and y rise and fall as one */
    bool fits_oct;       /* as an outward map in that layout would, it keeps to |x| + |y| <= 1 */
    tex_green green;
    bool seams[2]; /* between left and right, and between top and bottom */
} tex_diagnosis;

static inline bool tex_is_damaged(tex_damage damage) {
    return damage.curve != TEX_CURVE_NONE || damage.swapped || damage.unsigned_z ||
           damage.inverted_z;
}

static inline bool tex_leans(const tex_diagnosis *found) {
    return found->lean[0] != 0 || found->lean[1] != 0;
}

/* Slats and shingles lean by design, and so may a crop or a bake. A whole tile whose red and green
 * have moved together does not. */
bool tex_lean_is_fault(const tex_diagnosis *found);

/* Whether a texel is background, and holds nothing like a normal. A transparent one may hold one
 * still, as padding or because alpha is other data. */
bool tex_is_blank_texel(const float stored[4], const tex_diagnosis *found);

void tex_undo_damage(float rgba[4], tex_damage damage);
/* The same as a stage, which keeps the stream's shape. */
tex_status tex_stream_undo_damage(tex_stream *stream, tex_damage damage, tex_error *error);

/* Fills in what a sample of the pixels can tell: all but `green` and `seams`, with TEX_LAYOUT_RG
 * standing for any layout without blue. */
tex_status tex_diagnose_values(tex_diagnosis *diagnosis, const tex_image *image, tex_file_info file,
                               tex_layout expected, tex_error *error);

/* These read the stream into memory. The first stops at the layout. `expected` is believed where
 * the pixels would fit it as well as any other. */
tex_status tex_diagnose_layout(tex_diagnosis *diagnosis, tex_stream *stream, tex_layout expected,
                               tex_error *error);
tex_status tex_diagnose(tex_diagnosis *diagnosis, tex_stream *stream, tex_layout expected,
                        tex_error *error);

static inline bool tex_is_lossy(tex_file_info file) {
    return file.format == TEX_FORMAT_JPEG || file.codec > TEX_CODEC_RAW;
}

#endif

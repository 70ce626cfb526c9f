/* The normal-map detector: whether pixels are normals, in which layout, and what has happened to
 * them. This part reads a sample of the values; surface.h adds what takes their neighbours. */
#ifndef TEX_PIXEL_NORMALS_DIAGNOSIS_H
#define TEX_PIXEL_NORMALS_DIAGNOSIS_H

#include "pixel/normals/atlas.h"
#include "pixel/normals/faults.h"

/* How well the values alone would pass for a normal map. */
typedef enum tex_likeness {
    TEX_LIKENESS_NONE,
    TEX_LIKENESS_FAIR,
    TEX_LIKENESS_STRONG
} tex_likeness;

typedef struct tex_diagnosis {
    tex_content content;
    tex_likeness likeness;
    tex_layout layout;
    bool blue_is_data;   /* something else is packed beside x and y */
    bool alpha_cuts_out; /* as tex_is_background takes it */
    float blank_share;   /* of the texels, which are background and hold no normal */
    tex_damage damage;
    tex_certainty unsigned_z; /* since resizing can mimic it */
    float flat_code;          /* what most of the map holds in green, of 255, before any fixing */
    /* The rest is of the islands, with their damage undone. */
    tex_lengths lengths;
    float median_length;
    float lean[2]; /* the stored x and y of a map that leans as a whole; else 0 */
    bool has_relief;
    bool is_flat;        /* it has no relief, and points straight out */
    bool diagonal_slats; /* x and y rise and fall as one */
    bool picture_like;   /* and by the same amounts, as light and shade make them */
    bool fits_oct;       /* as an outward map in that layout would, it keeps to |x| + |y| <= 1 */
    /* Filled in by surface.h. */
    bool has_surface;
    tex_green green;
    tex_atlas atlas;
    bool seams[2]; /* between left and right, and between top and bottom */
} tex_diagnosis;

static inline bool tex_leans(const tex_diagnosis *found) {
    return found->lean[0] != 0 || found->lean[1] != 0;
}

static inline bool tex_is_lossy(tex_file_info file) {
    return file.format == TEX_FORMAT_JPEG || file.format == TEX_FORMAT_WEBP ||
           file.codec > TEX_CODEC_RAW;
}

/* Whether a texel is background, and holds nothing like a normal. A transparent one may hold one
 * still, as padding or because alpha is other data. */
bool tex_is_blank_texel(const float stored[4], const tex_diagnosis *found);

/* TEX_LAYOUT_RG stands for any layout without blue in the result. `expected` is believed where the
 * pixels would fit it as well as any other. */
tex_status tex_diagnose_values(tex_diagnosis *diagnosis, const tex_image *image, tex_file_info file,
                               tex_layout expected, tex_error *error);

/* The same for rgb pixels that the caller sampled, which it changes. */
tex_diagnosis tex_diagnose_samples(tex_samples *samples, tex_file_info file);

#endif

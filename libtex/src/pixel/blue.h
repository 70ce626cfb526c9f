/* What a normal map keeps in blue. Bakers and packers put other things there than the Z of a
 * tangent-space normal, which is the only thing that can be rebuilt from X and Y. */
#ifndef TEX_PIXEL_BLUE_H
#define TEX_PIXEL_BLUE_H

#include "core/image.h"

typedef enum tex_blue {
    TEX_BLUE_REDUNDANT, /* an outward Z, or the same filler throughout */
    TEX_BLUE_SIGNED_Z,  /* a Z that also points inward: the map is in object space */
    TEX_BLUE_DATA       /* something else, such as roughness; in the ag layout, red counts too */
} tex_blue;

/* Counts of texels. Start from zeros. */
typedef struct tex_blue_tally {
    size_t background; /* black, and in none of the other counts */
    size_t texels;
    size_t empty, full; /* blue is at its least, or its greatest */
    size_t repeated;    /* blue is green again, as many DXT5nm writers leave it */
    size_t tilted;      /* X and Y are far from flat */
    size_t outside;     /* they are beyond the unit disc */
    size_t unit;        /* with blue as Z */
    size_t too_long;
    size_t inward;
    size_t stray;  /* blue is far from any Z that X and Y allow */
    size_t fringe; /* stray or inward, but as a normal mixed with black would be */
} tex_blue_tally;

/* Adds up to `most` texels, spread evenly over `pixels`, which has 3 or 4 channels. */
void tex_tally_blue(tex_blue_tally *tally, const tex_image *pixels, tex_layout layout, size_t most);
void tex_add_blue_tally(tex_blue_tally *sum, const tex_blue_tally *part);
tex_blue tex_judge_blue(const tex_blue_tally *tally, tex_layout layout);

/* False where X and Y themselves are no normal's, as in a picture that is only named like one. */
bool tex_tally_shows_vectors(const tex_blue_tally *tally, tex_layout layout);

/* A tally of enough of an image to judge it by. Grey gives zeros. */
tex_blue_tally tex_survey_blue(const tex_image *normals, tex_layout layout);

static inline tex_blue tex_find_blue(const tex_image *normals, tex_layout layout) {
    const tex_blue_tally tally = tex_survey_blue(normals, layout);
    return tex_judge_blue(&tally, layout);
}

#endif

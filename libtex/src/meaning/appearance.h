/* What an image's pixels look like, for all roles but the normal map, which has its own detector.
 */
#ifndef TEX_MEANING_APPEARANCE_H
#define TEX_MEANING_APPEARANCE_H

#include "core/stream.h"
#include "pixel/samples.h"

/* How the pixel rows of an image fall into bands of like rows. */
typedef struct tex_row_bands {
    uint32_t count; /* or some number above TEX_MOST_BANDS */
    uint32_t first_change;
    uint32_t atlas_rows; /* if the bands are those of an atlas of that many ramps; otherwise 0 */
} tex_row_bands;

enum { TEX_MOST_BANDS = 256 };

typedef struct tex_appearance {
    bool grey;
    bool tinted;       /* grey, but with a trace of colour, as a photograph of metal has */
    bool alpha_varies; /* between two pixels */
    bool cut_out;      /* partly clear and partly solid, as a sprite is */
    bool binary;       /* black and white, which the sRGB curve leaves as they are */
    bool packed;       /* its channels have little to do with each other */
    bool plain;        /* of one colour, or nearly */
    bool lookup_table; /* for colour grading */
    bool ramp_like;
    bool runs_downward; /* its columns are alike */
    bool textured;      /* as no gradient is, however faulty */
    tex_row_bands bands;
} tex_appearance;

tex_status tex_find_appearance(tex_appearance *appearance, const tex_image *image,
                               tex_file_info file, tex_error *error);

/* As packed maps have. */
bool tex_has_unrelated_channels(tex_samples *samples);

/* How far any row is from the top one, in 8-bit steps. */
double tex_largest_row_change(const tex_image *image);

#endif

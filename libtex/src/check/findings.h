/* Writing findings down, and the checks that make them. */
#ifndef TEX_CHECK_FINDINGS_H
#define TEX_CHECK_FINDINGS_H

#include "core/stream.h"
#include "core/text.h"

#include <tex/check.h>

/* One image being checked. Running out of memory is remembered, as by tex_buffer. */
typedef struct tex_checkup {
    tex_stream *stream;
    const tex_image *image;
    const tex_check_params *params;
    tex_findings *findings;
    bool role_is_sure; /* stated, or told by more than the look of the pixels */
    bool encoding_is_sure;
    bool holds_normals; /* whatever is wrong with them */
    bool failed;
} tex_checkup;

/* Adds a finding, and returns it for more to be filled in; NULL if memory ran out. */
tex_finding *tex_add_finding(tex_checkup *checkup, const char *code, tex_severity severity,
                             const char *format, ...) TEX_PRINTF(4);

/* Gives the newest finding the command `texkit VERB FILE FLAGS -o STEM_SUFFIX.png`, where a NULL
 * `suffix` leaves out the output. */
void tex_add_command(tex_checkup *checkup, const char *verb, const char *suffix, const char *flags,
                     ...) TEX_PRINTF(4);

tex_status tex_check_normal_map(tex_checkup *checkup, tex_error *error);
tex_status tex_check_ramp(tex_checkup *checkup, tex_error *error);
tex_status tex_check_mask(tex_checkup *checkup, tex_error *error);
tex_status tex_check_import_settings(tex_checkup *checkup, tex_error *error);

/* Whether import settings beside the stream's file turn its green over. */
bool tex_import_flips_green(const tex_stream *stream);

/* The role alone, as tex_guess_role finds it. */
tex_status tex_find_role(tex_role *role, bool *sure, tex_stream *stream, tex_error *error);

/* How the pixel rows of a ramp image fall into bands of like rows. */
typedef struct tex_row_bands {
    uint32_t count;
    bool even; /* they are all of one height, of two rows or more */
    uint32_t first_change;
    double largest_change; /* from the top row, in 8-bit steps */
} tex_row_bands;

tex_row_bands tex_find_row_bands(const tex_image *image, tex_file_info file);

#endif

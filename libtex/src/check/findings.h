/* The codes of findings, and writing findings down. */
#ifndef TEX_CHECK_FINDINGS_H
#define TEX_CHECK_FINDINGS_H

#include "meaning/role.h"
#include <tex/check.h>

typedef enum tex_code {
    TEX_NORMAL_GREEN,
    TEX_NORMAL_LAYOUT,
    TEX_NORMAL_GAMMA,
    TEX_NORMAL_SWAPPED,
    TEX_NORMAL_Z_INVERTED,
    TEX_NORMAL_IS_HEIGHT,
    TEX_NORMAL_LOST_ALPHA,
    TEX_NORMAL_UNRECOGNIZED,
    TEX_NORMAL_Z_RANGE,
    TEX_NORMAL_LENGTH,
    TEX_NORMAL_UNEVEN,
    TEX_NORMAL_BACKGROUND,
    TEX_NORMAL_LEAN,
    TEX_NORMAL_SEAM,
    TEX_RAMP_BLACK,
    TEX_RAMP_ROWS,
    TEX_RAMP_NARROW_BAND,
    TEX_MASK_COLOR,
    TEX_MASK_RANGE,
    TEX_IMPORT_REPEAT,
    TEX_IMPORT_COMPRESSED,
    TEX_IMPORT_SRGB,
    TEX_IMPORT_TYPE,
    TEX_IMPORT_GREEN,
    TEX_IMPORT_FROM_HEIGHTS,
    TEX_IMPORT_ALPHA,
    TEX_IMPORT_ALPHA_ONLY,
    TEX_IMPORT_MIPS,
    TEX_IMPORT_SIZE,
    TEX_IMPORT_UNREADABLE,
    TEX_CODE_COUNT
} tex_code;

/* As users spell them, in the order of the enum, and then NULL. */
extern const char *const tex_code_names[TEX_CODE_COUNT + 1];

/* Of a finding that this library made. */
tex_code tex_code_of(const tex_finding *finding);

/* One image being checked. Running out of memory is remembered, as by tex_buffer. */
typedef struct tex_check {
    tex_subject subject;
    const tex_check_params *params;
    tex_findings *findings;
    bool failed;
} tex_check;

/* Adds a finding, and returns it for more to be filled in; NULL if its code is ignored or memory
 * ran out. Under a guessed role it becomes a note. */
tex_finding *tex_add_finding(tex_check *check, tex_code code, tex_severity severity,
                             const char *format, ...) TEX_PRINTF(4);

/* Gives `finding`, unless it is NULL, the command `texkit VERB FILE FLAGS -o STEM_SUFFIX.png`,
 * where a NULL `suffix` leaves out the output. */
void tex_add_command(tex_check *check, tex_finding *finding, const char *verb, const char *suffix,
                     const char *flags, ...) TEX_PRINTF(5);

void tex_drop_guessed_findings(tex_findings *findings);

#endif

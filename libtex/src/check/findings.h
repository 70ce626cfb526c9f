/* The codes of findings, and writing findings down. */
#ifndef TEX_CHECK_FINDINGS_H
#define TEX_CHECK_FINDINGS_H

#include "meaning/role.h"
#include <tex/check.h>

#define TEX_CODES(X)                                                                               \
    X(TEX_NORMAL_GREEN, "normal-green")                                                            \
    X(TEX_NORMAL_LAYOUT, "normal-layout")                                                          \
    X(TEX_NORMAL_GAMMA, "normal-gamma")                                                            \
    X(TEX_NORMAL_SWAPPED, "normal-swapped")                                                        \
    X(TEX_NORMAL_Z_INVERTED, "normal-z-inverted")                                                  \
    X(TEX_NORMAL_IS_HEIGHT, "normal-is-height")                                                    \
    X(TEX_NORMAL_LOST_ALPHA, "normal-lost-alpha")                                                  \
    X(TEX_NORMAL_UNRECOGNIZED, "normal-unrecognized")                                              \
    X(TEX_NORMAL_Z_RANGE, "normal-z-range")                                                        \
    X(TEX_NORMAL_LENGTH, "normal-length")                                                          \
    X(TEX_NORMAL_UNEVEN, "normal-uneven")                                                          \
    X(TEX_NORMAL_BACKGROUND, "normal-background")                                                  \
    X(TEX_NORMAL_LEAN, "normal-lean")                                                              \
    X(TEX_NORMAL_SEAM, "normal-seam")                                                              \
    X(TEX_RAMP_BLACK, "ramp-black")                                                                \
    X(TEX_RAMP_ROWS, "ramp-rows")                                                                  \
    X(TEX_RAMP_NARROW_BAND, "ramp-narrow-band")                                                    \
    X(TEX_MASK_COLOR, "mask-color")                                                                \
    X(TEX_MASK_RANGE, "mask-range")                                                                \
    X(TEX_IMPORT_REPEAT, "import-repeat")                                                          \
    X(TEX_IMPORT_COMPRESSED, "import-compressed")                                                  \
    X(TEX_IMPORT_SRGB, "import-srgb")                                                              \
    X(TEX_IMPORT_TYPE, "import-type")                                                              \
    X(TEX_IMPORT_GREEN, "import-green")                                                            \
    X(TEX_IMPORT_FROM_HEIGHTS, "import-from-heights")                                              \
    X(TEX_IMPORT_ALPHA, "import-alpha")                                                            \
    X(TEX_IMPORT_ALPHA_ONLY, "import-alpha-only")                                                  \
    X(TEX_IMPORT_MIPS, "import-mips")                                                              \
    X(TEX_IMPORT_SIZE, "import-size")                                                              \
    X(TEX_IMPORT_UNREADABLE, "import-unreadable")

#define TEX_CODE(code, name) code,
typedef enum tex_code { TEX_CODES(TEX_CODE) TEX_CODE_COUNT } tex_code;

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

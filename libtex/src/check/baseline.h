/* A baseline: the findings that a project has accepted, each by its file and its code. */
#ifndef TEX_CHECK_BASELINE_H
#define TEX_CHECK_BASELINE_H

#include "core/text.h"

#include <tex/check.h>

/* {0} accepts nothing. */
typedef struct tex_baseline {
    const char *path;   /* borrowed */
    tex_buffer entries; /* sorted */
    tex_buffer remarks; /* its other keys, such as "description", as lines of JSON */
} tex_baseline;

/* Free the baseline even after a failure. */
tex_status tex_baseline_load(tex_baseline *baseline, const char *path, bool may_be_missing,
                             tex_error *error);
void tex_baseline_free(tex_baseline *baseline);

/* Marks the file's findings that the baseline lists, and adds to `*stale` its entries for the file
 * that are no longer found. */
tex_status tex_baseline_apply(const tex_baseline *baseline, tex_audited_file *file, size_t *stale,
                              tex_error *error);

/* Lists the audit's errors and warnings in place of what it had for those files, and saves. It
 * keeps the entries of other files that still exist. */
tex_status tex_baseline_update(tex_baseline *baseline, const tex_audit *audit, tex_error *error);

#endif

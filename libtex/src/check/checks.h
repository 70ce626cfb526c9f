/* The checks that make findings: one for each role's pixels, and one for import settings. */
#ifndef TEX_CHECK_CHECKS_H
#define TEX_CHECK_CHECKS_H

#include "check/findings.h"

tex_status tex_check_normal_map(tex_check *check, tex_error *error);
tex_status tex_check_ramp(tex_check *check, tex_error *error);
tex_status tex_check_mask(tex_check *check, tex_error *error);
/* Comes last, since it takes the meaning that the others found. */
void tex_check_import_settings(tex_check *check);

/* Fixes, in the import settings beside `image_path`, each finding that fails and that they can
 * fix, and fills in its `fixed` and `changes`. TEX_ENGINE_NONE stands for every engine. */
tex_status tex_findings_fix_settings(tex_findings *findings, const char *image_path,
                                     tex_engine engine, tex_error *error);

#endif

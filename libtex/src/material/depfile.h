#ifndef TEX_MATERIAL_DEPFILE_H
#define TEX_MATERIAL_DEPFILE_H

#include "material/job.h"

/* Writes a rule for each material, in the syntax that Make and Ninja share. Ninja needs a rule
 * to come before any that reads its outputs. */
tex_status tex_write_depfile(const char *path, tex_job_record *const *records, size_t count,
                             const tex_context *context, tex_error *error);

#endif

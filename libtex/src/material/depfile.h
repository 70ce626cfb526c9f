#ifndef TEX_MATERIAL_DEPFILE_H
#define TEX_MATERIAL_DEPFILE_H

#include "material/job.h"

/* Writes a rule for each material, in the syntax that Make and Ninja share. */
tex_status tex_write_depfile(const char *path, const tex_job_record *records, size_t count,
                             tex_error *error);

#endif

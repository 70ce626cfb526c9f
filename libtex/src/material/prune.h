#ifndef TEX_MATERIAL_PRUNE_H
#define TEX_MATERIAL_PRUNE_H

#include "material/outputs.h"

/* Names the files of earlier builds that a finished job did not make, and deletes them if asked. */
tex_status tex_job_prune(tex_job *job, tex_error *error);

#endif

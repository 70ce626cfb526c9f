/* Building one material. */
#ifndef TEX_MATERIAL_JOB_H
#define TEX_MATERIAL_JOB_H

#include "material/fingerprints.h"
#include "material/material.h"
#include "material/sources.h"

#include <tex/build.h>

/* Five textures, a sphere and two shader files, each with room for its import settings. */
enum { TEX_MOST_OUTPUTS = 2 * (TEX_SLOT_COUNT + 3), TEX_MOST_INPUTS = 2 * TEX_SLOT_COUNT + 5 };

typedef struct tex_job_input {
    char *path;
    tex_hash content;
} tex_job_input;

/* What outlasts the job, in the report. Its strings are its own. */
typedef struct tex_job_record {
    tex_build_result result; /* first, so that a result leads back to its record */
    tex_build_output outputs[TEX_MOST_OUTPUTS];
    tex_build_output last_good; /* the preview of a material that failed */
    tex_job_input inputs[TEX_MOST_INPUTS];
    size_t input_count;
} tex_job_record;

/* Builds the material that the record's result names. Messages name it too. */
tex_status tex_job_run(tex_job_record *record, const char *folder, const tex_build_params *params,
                       const tex_sources *sources, const tex_context *context, tex_error *error);

#endif

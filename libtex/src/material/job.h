/* Building one material. */
#ifndef TEX_MATERIAL_JOB_H
#define TEX_MATERIAL_JOB_H

#include "core/path.h"
#include "engine/settings.h"

#include <tex/build.h>
#include <tex/material.h>

/* What outlasts the job, in the report. Its strings are its own. */
typedef struct tex_job_record {
    tex_build_result result; /* first, so that a result leads back to its record */
    tex_build_output *outputs;
    tex_build_leftover *leftovers;
    tex_build_output last_good; /* the picture of a material that failed */
    tex_file_list inputs;
    tex_file_list in_the_way; /* files that it would replace, and that no build made */
    bool has_work;            /* found by a dry run */

    /* From the survey. */
    tex_buffer text;          /* the material's, which is read once */
    tex_material *surveyed;   /* kept only for its loaded mesh; may be NULL */
    tex_file_list keys;       /* of its outputs */
    tex_file_list mesh_files; /* with the environment; listing them means loading the mesh */
    size_t wave;              /* from 1; it reads the outputs of earlier waves only */
    bool refused;             /* the survey found it broken */
} tex_job_record;

/* Forgets all that a job found, and keeps the survey. */
void tex_job_record_reset(tex_job_record *record);
void tex_job_record_free(tex_job_record *record);

typedef enum tex_job_mode {
    TEX_JOB_CHECK,   /* finds what is stale */
    TEX_JOB_DRY_RUN, /* finds whether there is work, and what is in its way */
    TEX_JOB_WRITE
} tex_job_mode;

/* What all the materials of one build share. */
typedef struct tex_build_setting {
    char folder[TEX_TEXT_SIZE]; /* empty, or ends with a separator */
    char prints_folder[TEX_TEXT_SIZE];
    const tex_build_params *params;
    const tex_job_record *records;
    const struct tex_survey *survey;
    tex_unity_project *project;
} tex_build_setting;

/* Builds the material that the record's result names. Messages name it too. */
tex_status tex_job_run(tex_job_record *record, const tex_build_setting *setting, tex_job_mode mode,
                       const tex_context *context, tex_error *error);

/* Writes a rule for each of the finished records, for Make and Ninja. */
tex_status tex_write_depfile(const char *path, tex_job_record *const *records, size_t count,
                             const tex_context *context, tex_error *error);

#endif

/* What the materials of one build read and write, found before any of them is built. */
#ifndef TEX_MATERIAL_SURVEY_H
#define TEX_MATERIAL_SURVEY_H

#include "material/job.h"

typedef struct tex_planned_output {
    char *name; /* in the build's folder */
    size_t material;
} tex_planned_output;

/* Start from {0}. */
typedef struct tex_survey {
    char folder[TEX_TEXT_SIZE]; /* however it was spelt, and whether or not it exists yet */
    tex_buffer sources;         /* of tex_file_id, sorted */
    tex_buffer outputs;         /* of tex_planned_output, sorted */
    tex_buffer broken;          /* for pruning: the text of materials that cannot be read whole */
    size_t last_wave;
} tex_survey;

/* Reads each record's material, and gives it a wave. A broken one is marked as refused. Fails if
 * two would share an output, or if they read each other's in a cycle. Free it even after a failure.
 */
tex_status tex_survey_materials(tex_survey *survey, tex_job_record *records, size_t count,
                                const tex_build_setting *setting, const tex_context *context,
                                tex_error *error);
void tex_survey_free(tex_survey *survey);

/* Whether any material reads the file, by whatever path or link. */
bool tex_survey_reads(const tex_survey *survey, const char *path);
/* Whether a material that is broken for now names a file of this name. */
bool tex_survey_may_read(const tex_survey *survey, const char *path);
/* The output that lies at `path`, or will. NULL if there is none. */
const tex_planned_output *tex_survey_output(const tex_survey *survey, const char *path);

#endif

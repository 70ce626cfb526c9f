/* Bringing a material's files up to date, one at a time, and harming no other. */
#ifndef TEX_MATERIAL_OUTPUTS_H
#define TEX_MATERIAL_OUTPUTS_H

#include "material/job.h"
#include "material/maker.h"
#include "material/plan.h"

/* One of the plan's textures, once it is in place. */
typedef struct tex_job_texture {
    const char *path;
    tex_hash recipe;
    tex_meaning meaning;
} tex_job_texture;

typedef struct tex_job {
    tex_job_record *record;
    const tex_build_setting *setting;
    tex_job_mode mode;
    const tex_context *context;
    char prefix[TEX_TEXT_SIZE]; /* FOLDER/NAME */

    tex_material *material;
    tex_plan plan;
    tex_inputs inputs;
    tex_cache cache;
    tex_maker maker;
    tex_job_texture *textures; /* by tex_map.index */
    tex_hash mesh; /* of all the files of the preview's mesh, if it is drawn or delivered */
    bool wrote_texture;
    size_t picture; /* 1 + its index among the record's outputs, once it is there */

    char prints_path[TEX_TEXT_SIZE];
    char source[TEX_TEXT_SIZE]; /* the material's path, as the fingerprints give it */
    tex_fingerprints saved;     /* as they were last read or written */
    tex_fingerprints made;      /* of the outputs that are now current */
    bool awaits_input;          /* that another material has yet to make */
    bool was_unsteady;          /* an input changed while an output was being made */
    tex_meaning meaning;        /* of the last output; a maker of textures sets it */
} tex_job;

typedef tex_status tex_output_maker(tex_job *job, const void *detail, tex_buffer *bytes,
                                    tex_error *error);

/* Makes the file at the job's prefix and `key`, one of the plan's, unless its fingerprint shows it
 * to be current. `recipe` differs whenever the file might. Only TEX_JOB_WRITE writes. */
tex_status tex_job_make(tex_job *job, const char *key, tex_hash recipe, tex_output_maker *make,
                        const void *detail, tex_error *error);

/* For a file that others edit too, and so has no fingerprint: writes `text` unless it is there. */
tex_status tex_job_ensure(tex_job *job, const char *path, const tex_buffer *text, tex_error *error);

/* It lasts until the next is made. */
const tex_build_output *tex_job_last_output(const tex_job *job);

/* The plan's textures come first, since the picture and the engine's files rest on them. */
tex_status tex_job_make_textures(tex_job *job, tex_error *error);
tex_status tex_job_make_picture(tex_job *job, tex_error *error);
tex_status tex_job_make_shaders(tex_job *job, tex_error *error);
/* Names the files of earlier builds that the job did not make, and deletes them if asked. */
tex_status tex_job_prune(tex_job *job, tex_error *error);

/* Reads the fingerprints, and fails if they are another material's. */
tex_status tex_job_begin(tex_job *job, tex_error *error);
/* Saves the fingerprints, if they have changed. */
tex_status tex_job_finish(tex_job *job, tex_error *error);

#endif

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
    tex_hash identity; /* the same for all of a model's maps that one file can serve */
    const char *key;
} tex_job_texture;

/* What the jobs of a material and its parts have in common. */
typedef struct tex_job_shared {
    struct tex_job *jobs; /* the top level's, then each part's */
    size_t job_count;
    tex_inputs inputs;
    tex_cache cache;
    tex_hash mesh;  /* of all the files of the mesh, if it is drawn or delivered */
    size_t picture; /* 1 + its index among the record's outputs, once it is there */

    char prefix[TEX_TEXT_SIZE]; /* FOLDER/NAME */
    char prints_path[TEX_TEXT_SIZE];
    char source[TEX_TEXT_SIZE]; /* the material's path, as the fingerprints give it */
    tex_fingerprints saved;     /* as they were last read or written */
    tex_fingerprints made;      /* of the outputs that are now current */
    bool awaits_input;          /* that another material has yet to make */
    bool was_unsteady;          /* an input changed while an output was being made */
} tex_job_shared;

/* A material as its engine's files see it. */
typedef struct tex_job_files {
    tex_engine_material material;
    tex_preview_params params;
    bool is_described; /* its surface is more than a sketch */
    tex_hash recipe;   /* of all that the files are made from */
    tex_hash shader;   /* see tex_shader_digest; only for a model's parts */
    const char *own;   /* the path of the last file, which is the material itself */
    char references[TEX_TEXTURE_COUNT + TEX_MOST_ENGINE_FILES][TEX_TEXT_SIZE];
} tex_job_files;

typedef struct tex_job {
    tex_job_record *record;
    const tex_build_setting *setting;
    tex_job_mode mode;
    const tex_context *context;
    tex_job_shared *shared;
    char prefix[TEX_TEXT_SIZE]; /* FOLDER/NAME, or FOLDER/NAME_PART */

    tex_material *material;
    tex_plan plan;
    tex_maker maker;
    tex_job_texture *textures; /* by tex_map.index */
    tex_job_files *files;      /* NULL without an engine */
    bool wrote_texture;
    tex_meaning meaning; /* of the last output; a maker of textures sets it */
} tex_job;

typedef tex_status tex_output_maker(tex_job *job, const void *detail, tex_buffer *bytes,
                                    tex_error *error);

/* Makes the file at the job's prefix and `key`, one of the plan's, unless its fingerprint shows it
 * to be current. `recipe` differs whenever the file might. Only TEX_JOB_WRITE writes. */
tex_status tex_job_make(tex_job *job, const char *key, tex_hash recipe, tex_output_maker *make,
                        const void *detail, tex_error *error);

/* For a file that others edit too, and so has no fingerprint: writes `text` unless it is there. */
tex_status tex_job_ensure(tex_job *job, const char *path, const tex_buffer *text, tex_error *error);

/* The fingerprints' key for one of the plan's. */
static inline void tex_job_key(char full[TEX_OUTPUT_KEY_SIZE], const tex_job *job,
                               const char *key) {
    tex_format_text(full, TEX_OUTPUT_KEY_SIZE, "%s%s", job->prefix + strlen(job->shared->prefix),
                    key);
}

/* It lasts until the next is made. */
const tex_build_output *tex_job_last_output(const tex_job *job);

/* The plan's textures come first, since the picture and the engine's files rest on them. */
tex_status tex_job_make_textures(tex_job *job, tex_error *error);
tex_status tex_job_make_picture(tex_job *job, tex_error *error);
tex_status tex_job_make_shaders(tex_job *job, tex_error *error);
/* Completes `job->files->material.surface`. */
tex_status tex_job_describe(tex_job *job, tex_error *error);
/* The whole model, and whatever puts each material on its part. It comes last. */
tex_status tex_job_make_model(tex_job *job, tex_error *error);
/* Names the files of earlier builds that the job did not make, and deletes them if asked. */
tex_status tex_job_prune(tex_job *job, tex_error *error);

/* Reads the fingerprints, and fails if they are another material's. */
tex_status tex_job_begin(tex_job *job, tex_error *error);
/* Saves the fingerprints, if they have changed. */
tex_status tex_job_finish(tex_job *job, tex_error *error);

#endif

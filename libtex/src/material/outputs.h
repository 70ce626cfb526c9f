/* Bringing a material's files up to date, one at a time. */
#ifndef TEX_MATERIAL_OUTPUTS_H
#define TEX_MATERIAL_OUTPUTS_H

#include "material/job.h"

typedef struct tex_job {
    tex_job_record *record;
    tex_material *material;
    const tex_sources *sources; /* of the whole build */
    const tex_context *context;
    bool check;
    char prefix[TEX_TEXT_SIZE]; /* FOLDER/NAME */
    tex_fingerprints before;
    tex_fingerprints after;
    /* For each texture: what it is made from, what it means, and its file, once that is in place.
     */
    tex_hash recipes[TEX_SLOT_COUNT];
    tex_meaning meanings[TEX_SLOT_COUNT];
    const char *files[TEX_SLOT_COUNT];
    tex_scene *scene; /* NULL until something needs it */
} tex_job;

/* Adds a file to the job's inputs, with its content's hash. A tex_path_visitor. */
tex_status tex_job_add_input(void *job, const char *path, tex_error *error);

/* A recipe is text that differs whenever an output might. This appends every setting, with the
 * content of each input in place of its path. */
void tex_job_describe(const tex_job *job, tex_buffer *recipe, const tex_param_table *table,
                      const void *values);
/* The hash of an input's content, or `name` itself if it is no input. */
const char *tex_job_content(const tex_job *job, const char *name);
/* Hashes the text together with the library's version, and frees it. */
tex_status tex_recipe_finish(tex_hash *hash, tex_buffer *recipe, tex_error *error);

typedef tex_status tex_output_maker(tex_job *job, const void *detail, tex_buffer *bytes,
                                    tex_error *error);

/* Makes the file at the job's prefix and `key`, unless its fingerprint shows it to be current. A
 * key that is just an extension is that of a text file. */
tex_status tex_job_make(tex_job *job, const char *key, tex_hash recipe, tex_output_maker *make,
                        const void *detail, tex_error *error);

/* For a file that others edit too, and so has no fingerprint: writes `text` unless it is there. */
tex_status tex_job_ensure(tex_job *job, const char *path, const tex_buffer *text, tex_error *error);

/* Lists an output in the report. */
tex_status tex_job_list(tex_job *job, const char *path, tex_output_state state, tex_error *error);
const tex_build_output *tex_job_last_output(const tex_job *job);

/* Sets up `scene`, once the textures are in place. */
tex_status tex_job_stage(tex_job *job, tex_error *error);

#endif

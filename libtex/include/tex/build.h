/* Keeping a folder of textures up to date with their materials. */
#ifndef TEX_BUILD_H
#define TEX_BUILD_H

#include <tex/engine.h>
#include <tex/file.h>

typedef struct tex_build_params {
    bool check;                  /* find what is stale, and write nothing */
    char depfile[TEX_TEXT_SIZE]; /* for Make and Ninja; empty for none */
    /* Each of these settings wins over the materials' own, unless it is zero. */
    tex_bits bits;
    tex_write_params write;
    tex_engine engine;
    bool no_preview;
    bool force; /* replace even files that no build made */
    bool prune; /* delete the unedited outputs that a material no longer makes */
} tex_build_params;

TEX_API tex_build_params tex_build_defaults(void);
/* `write` and `engine` have tables of their own. */
TEX_API const tex_param_table *tex_build_table(void);

typedef enum tex_output_state {
    TEX_OUTPUT_CURRENT,
    TEX_OUTPUT_WRITTEN,
    TEX_OUTPUT_STALE /* only with `check` */
} tex_output_state;

typedef struct tex_build_output {
    const char *path;
    tex_output_state state;
} tex_build_output;

/* An output of an earlier build that its material no longer makes. */
typedef struct tex_build_leftover {
    const char *path;
    bool in_use; /* edited since, or read by a material, so `prune` leaves it */
    bool deleted;
} tex_build_leftover;

/* What became of one material. It belongs to the report. */
typedef struct tex_build_result {
    const char *material; /* its path */
    const char *name;
    tex_error error; /* whose status is TEX_OK unless the material failed */
    size_t output_count;
    /* The shaded picture, which after a failure is the last good one. May be NULL. */
    const tex_build_output *preview;
    size_t leftover_count;
} tex_build_result;

typedef struct tex_build_report tex_build_report;

/* Builds `count` material files, or folders of them, in parallel, each after any whose outputs it
 * reads. One that fails does not stop the others: the call then gives the first failure and a
 * report as well. `*report` is NULL if the build as a whole failed, as it does, before writing
 * anything, if it would replace a file that no build made. */
TEX_API tex_status tex_build(tex_build_report **report, const char *const *materials, size_t count,
                             const char *folder, const tex_build_params *params,
                             const tex_context *context, tex_error *error);

/* In the order given. Each returns NULL past the last. */
TEX_API const tex_build_result *tex_build_result_at(const tex_build_report *report, size_t index);
TEX_API const tex_build_output *tex_build_output_at(const tex_build_result *result, size_t index);
TEX_API const tex_build_leftover *tex_build_leftover_at(const tex_build_result *result,
                                                        size_t index);

/* Accepts NULL. */
TEX_API void tex_build_report_free(tex_build_report *report);

#endif

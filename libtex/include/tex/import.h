/* Sorting images into texture sets by their names, and writing a material for each set. */
#ifndef TEX_IMPORT_H
#define TEX_IMPORT_H

#include <tex/context.h>
#include <tex/params.h>

typedef struct tex_import_params {
    bool derive; /* add recipes for what a set lacks, and take a lone image for a photograph */
    bool force;  /* replace a material that holds something else */
} tex_import_params;

TEX_API tex_import_params tex_import_defaults(void);
TEX_API const tex_param_table *tex_import_table(void);

/* What became of one image. Its text, like that of a set, belongs to the report. */
typedef struct tex_import_file {
    const char *path;
    const char *taken_for; /* such as "normal, green down"; NULL if it was left out */
    const char *reason;    /* why it was left out, or NULL */
} tex_import_file;

typedef struct tex_import_set {
    const char *name;
    const char *material; /* its path */
    tex_error error;      /* whose status is TEX_OK unless the material could not be written */
    bool written;         /* false if it was there already, byte for byte */
    const char *derived;  /* the keys of the recipes that `derive` added, with commas between */
    const tex_import_file *files;
    size_t file_count;
} tex_import_set;

typedef struct tex_import_report tex_import_report;

/* Each of `paths` is an image, a folder of them, or a mesh, which is a set of its own.
 * Materials go into `folder`, or beside their files if that is NULL or empty. A set that fails does
 * not stop the others: the call then gives the first failure and a report as well. `*report` is
 * NULL if the import as a whole failed. */
TEX_API tex_status tex_import(tex_import_report **report, const char *const *paths, size_t count,
                              const char *folder, const tex_import_params *params,
                              const tex_context *context, tex_error *error);

/* Each returns NULL past the last. A stray is an image that belongs to no set. */
TEX_API const tex_import_set *tex_import_set_at(const tex_import_report *report, size_t index);
TEX_API const tex_import_file *tex_import_stray_at(const tex_import_report *report, size_t index);

/* Accepts NULL. */
TEX_API void tex_import_report_free(tex_import_report *report);

#endif

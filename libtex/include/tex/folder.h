/* The files in and beneath a folder, as import, build and check find them. */
#ifndef TEX_FOLDER_H
#define TEX_FOLDER_H

#include <tex/context.h>
#include <tex/error.h>

/* Start from {0}. */
typedef struct tex_file_list {
    char **paths;
    size_t count;
} tex_file_list;

typedef bool tex_file_filter(void *user, const char *path);

/* Appends the files in and beneath `folder` that `wanted` accepts (NULL for all), in byte order.
 * Each path starts with `folder` and goes on with '/'. It leaves out hidden files and folders, and
 * folders named Library unless they lie within one named Assets. It follows links, but enters no
 * folder twice and none above `folder`. An inner folder that cannot be read is a warning.
 * Free the list even after a failure. */
TEX_API tex_status tex_folder_files(tex_file_list *list, const char *folder,
                                    tex_file_filter *wanted, void *user, const tex_context *context,
                                    tex_error *error);

TEX_API void tex_file_list_free(tex_file_list *list);

#endif

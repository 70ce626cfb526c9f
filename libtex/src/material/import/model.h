/* Importing a mesh: a material with every part, and the mesh's embedded images as files. */
#ifndef TEX_MATERIAL_IMPORT_MODEL_H
#define TEX_MATERIAL_IMPORT_MODEL_H

#include "core/text.h"

#include <tex/folder.h>
#include <tex/import.h>
#include <tex/mesh.h>

typedef struct tex_model_image {
    char *path;
    char uses[160]; /* such as "albedo of Body, Face" */
} tex_model_image;

/* Start from {0}. */
typedef struct tex_model_import {
    tex_import_set result;
    const char *source;
    tex_mesh *mesh;
    tex_model_image *images; /* for each of the mesh's */
    size_t image_count;
    tex_import_file *files;
    char name[TEX_TEXT_SIZE];
    char material[TEX_TEXT_SIZE];
    char high[TEX_TEXT_SIZE]; /* the mesh to bake from, if one was found */
    char derived[64];
    const char *unfit; /* a part whose UVs cannot hold a bake, if `derive` met one */
} tex_model_import;

/* Fills in `result`, which holds any failure. Nothing is written if a file is in the way. */
void tex_import_model(tex_model_import *model, const char *source, const char *folder,
                      tex_import_params params, const tex_context *context);
void tex_model_import_free(tex_model_import *model);

/* The text of its material, whose folder must exist. */
tex_status tex_print_model_material(tex_buffer *json, tex_model_import *model, bool derive,
                                    tex_error *error);

#endif

/* Where files lie in an engine's project. */
#ifndef TEX_ENGINE_PROJECT_H
#define TEX_ENGINE_PROJECT_H

#include "core/text.h"

#include <tex/engine.h>

/* The engine's project that a file lies in. */
typedef struct tex_project {
    tex_engine engine; /* TEX_ENGINE_NONE outside any, and never TEX_ENGINE_URP */
    bool gamma_space;  /* it lights stored values as they are, so sRGB settings do nothing */
    bool hidden;       /* the file, or a folder above it, has a name that the engine passes over */
    char folder[TEX_TEXT_SIZE]; /* absolute, with a '/' at its end */
} tex_project;

/* Neither the file nor the folder need exist yet. */
tex_status tex_find_project(tex_project *project, const char *path, tex_error *error);
tex_status tex_find_project_of_folder(tex_project *project, const char *folder, tex_error *error);

/* Whether the project has this file, whose path it gives. */
bool tex_project_holds(const tex_project *project, const char *name, char path[TEX_TEXT_SIZE]);

/* The way from the folder of the file `from` to the file `to`, with '/' between names. Between
 * two drives there is none, and it is the absolute path. */
tex_status tex_relative_path(char relative[TEX_TEXT_SIZE], const char *from, const char *to,
                             tex_error *error);

/* `extensions` ends with NULL. */
bool tex_has_extension_among(const char *path, const char *const *extensions);

#endif

/* The ids by which Unity's assets refer to each other. */
#ifndef TEX_ENGINE_UNITY_GUID_H
#define TEX_ENGINE_UNITY_GUID_H

#include "core/text.h"

typedef struct tex_guid {
    char text[33]; /* 32 hex digits, or empty */
} tex_guid;

/* The guid in a .meta file's text, or an empty one. */
tex_guid tex_guid_in(const tex_buffer *meta);
/* The same for the .meta file beside an asset, which may be missing. */
tex_status tex_unity_read_guid(tex_guid *guid, const char *asset_path, tex_error *error);

/* Remembers which guids are taken, so that many assets cost one walk of their project. Any number
 * of threads may share one. */
typedef struct tex_unity_project tex_unity_project;

tex_status tex_unity_project_create(tex_unity_project **project, tex_error *error);
/* Accepts NULL. */
void tex_unity_project_free(tex_unity_project *project);

/* The guid that the asset has, or else the one that it will get. `project` may be NULL. */
tex_status tex_unity_project_guid(tex_unity_project *project, tex_guid *guid,
                                  const char *asset_path, tex_error *error);

/* Whether `text` holds the guid of any material in the project of that asset, or outside one, in
 * and beneath its folder. */
tex_status tex_unity_names_material(bool *found, tex_unity_project *project, const char *text,
                                    const char *asset_path, tex_error *error);

#endif

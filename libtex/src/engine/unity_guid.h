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

/* For an asset that has no .meta file yet. */
tex_status tex_unity_new_guid(tex_guid *guid, const char *asset_path, tex_error *error);
/* The one that the asset has, or else the one that it will get. */
tex_status tex_unity_guid(tex_guid *guid, const char *asset_path, tex_error *error);

#endif

/* Unity's .meta files. */
#ifndef TEX_ENGINE_UNITY_META_H
#define TEX_ENGINE_UNITY_META_H

#include "engine/settings.h"

typedef struct tex_guid {
    char text[33]; /* 32 hex digits, or empty */
} tex_guid;

/* The guid in the asset's .meta file, or an empty one if it has none. */
tex_status tex_unity_read_guid(tex_guid *guid, const char *asset_path, tex_error *error);
/* The same, or the guid that a new .meta file will get. */
tex_status tex_unity_guid(tex_guid *guid, const char *asset_path, tex_error *error);

/* Fills `meta`, the asset's .meta text, if it is empty. The importer follows from the extension. */
tex_status tex_unity_start_meta(tex_buffer *meta, const char *asset_path, tex_error *error);

/* Sets what follows from an image's shape and meaning. */
tex_status tex_unity_edit_meta(tex_buffer *meta, const char *image_path, tex_shape shape,
                               tex_meaning meaning, tex_error *error);
void tex_unity_read_meta(tex_import_settings *settings, const tex_buffer *meta);

#endif

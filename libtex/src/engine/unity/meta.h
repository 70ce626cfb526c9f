/* Unity's .meta files. */
#ifndef TEX_ENGINE_UNITY_META_H
#define TEX_ENGINE_UNITY_META_H

#include "engine/settings.h"
#include "engine/unity/guid.h"

/* Fills `meta`, the asset's .meta text, if it is empty. The importer follows from the extension. */
tex_status tex_unity_start_meta(tex_buffer *meta, const char *asset_path,
                                tex_unity_project *project, tex_error *error);

/* Whether the end of the file is missing. */
bool tex_unity_is_cut_off(const tex_buffer *meta);

/* Sets what follows from an image's shape and meaning. */
tex_status tex_unity_edit_meta(tex_buffer *meta, const char *image_path, tex_shape shape,
                               tex_meaning meaning, tex_unity_project *project, tex_error *error);
void tex_unity_mend_meta(tex_buffer *meta, tex_import_fix fix);
void tex_unity_read_meta(tex_import_settings *settings, const tex_buffer *meta);

#endif

/* Godot's .import files, for versions 3 and 4. */
#ifndef TEX_ENGINE_GODOT_IMPORT_H
#define TEX_ENGINE_GODOT_IMPORT_H

#include "engine/settings.h"

/* Sets what follows from an image's meaning. Empty text becomes a file for Godot 4, which adds the
 * uid and its own paths when it first imports the image. */
tex_status tex_godot_edit_import(tex_buffer *import, const char *image_path, tex_meaning meaning,
                                 tex_error *error);
bool tex_godot_is_cut_off(const tex_buffer *import);
void tex_godot_mend_import(tex_buffer *import, tex_import_fix fix);
void tex_godot_read_import(tex_import_settings *settings, const tex_buffer *import);

#endif

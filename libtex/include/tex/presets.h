/* Settings kept as JSON: the built-in presets, and users' own files. */
#ifndef TEX_PRESETS_H
#define TEX_PRESETS_H

#include <tex/params.h>

typedef enum tex_preset_kind {
    TEX_PRESET_RAMP,
    TEX_PRESET_MASK,
    TEX_PRESET_NORMAL,
    TEX_PRESET_PREVIEW,
    TEX_PRESET_MATERIAL,
    TEX_PRESET_LAYER
} tex_preset_kind;

typedef struct tex_preset {
    tex_preset_kind kind;
    const char *name;
    const char *json;
} tex_preset;

/* The built-ins, by kind and then by name. Returns NULL past the last. */
TEX_API const tex_preset *tex_preset_at(size_t index);
/* Ignores letter case. Returns NULL if there is none. */
TEX_API const tex_preset *tex_preset_find(tex_preset_kind kind, const char *name);

/* Sets fields from a JSON object of settings. `source` is a file or, if no file has that name, a
 * built-in of `kind`. Each key goes to the first of the `count` bindings that knows it. */
TEX_API tex_status tex_preset_load(const tex_binding *bindings, size_t count, tex_preset_kind kind,
                                   const char *source, tex_error *error);

#endif

/* What the preview's settings mean, for the renderer and for shaders alike. */
#ifndef TEX_RENDER_PARAMS_H
#define TEX_RENDER_PARAMS_H

#include <tex/channels.h>
#include <tex/preview.h>

tex_status tex_preview_check(const tex_preview_params *params, tex_error *error);

/* Whether `source` is that word, and no file has it for a name. */
bool tex_names_built_in(const char *source, const char *built_in);
bool tex_shows_sphere(const tex_preview_params *params);
void tex_tile_on(const tex_preview_params *params, bool sphere, float tile[2]);

static inline bool tex_slot_takes_ramps(tex_slot slot) {
    return slot == TEX_SLOT_RAMP || slot == TEX_SLOT_TINT;
}

/* Whether the slot's text is FILE[:r|g|b|a][:invert] or a number. */
bool tex_slot_is_grey(tex_slot slot);
tex_status tex_parse_grey(tex_channel_source *grey, const char *text, tex_error *error);

#endif

/* What the preview's params mean, besides the rows of render/settings.h. */
#ifndef TEX_RENDER_PARAMS_H
#define TEX_RENDER_PARAMS_H

#include <tex/channels.h>
#include <tex/preview.h>

const tex_shading *tex_usual_shading(void);
tex_status tex_preview_check(const tex_preview_params *params, tex_error *error);

/* Gives `each` every file that `params` name, and those that their mesh names, which it loads for
 * that. A file that is missing or broken is no failure here. */
tex_status tex_preview_inputs(const tex_preview_params *params, tex_path_visitor *each, void *user,
                              tex_error *error);

#define TEX_PLANE "plane" /* the default mesh of a cut-out */

/* Whether `source` is that word, and no file has it for a name. */
bool tex_names_built_in(const char *source, const char *built_in);
bool tex_shows_sphere(const tex_view_params *view);
/* The repeats of a surface that states none, on the view's mesh. */
const float *tex_usual_tile(const tex_view_params *view);
/* As tex_param_format, but says what an automatic `tile` or `mesh` stands for. */
void tex_preview_format(const tex_param *param, const tex_preview_params *params,
                        char text[TEX_TEXT_SIZE]);

static inline bool tex_kind_takes_ramps(tex_kind kind) {
    return tex_kind_describe(kind)->role == TEX_ROLE_RAMP;
}

/* Whether the map's text is FILE[:r|g|b|a][:invert] or a number. */
static inline bool tex_kind_takes_numbers(tex_kind kind) {
    return tex_kind_describe(kind)->grey && kind != TEX_KIND_MASK;
}

tex_status tex_parse_grey(tex_channel_source *grey, const char *text, tex_error *error);

#endif

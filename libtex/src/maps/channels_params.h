/* From the settings of `channels` to what each channel holds. */
#ifndef TEX_MAPS_CHANNELS_PARAMS_H
#define TEX_MAPS_CHANNELS_PARAMS_H

#include <tex/channels.h>

/* Starts the row for a tex_channel_source. */
#define TEX_CHANNEL_PARAM(params_type, flag, field)                                                \
    TEX_FIELD(params_type, flag, field, TEX_PARAM_CUSTOM),                                         \
        .placeholder = "SRC", .parse = tex_parse_channel_source,                                   \
        .format = tex_format_channel_source, .file = tex_channel_source_file

tex_status tex_parse_channel_source(void *field, const char *text, tex_error *error);
void tex_format_channel_source(const void *field, char text[TEX_TEXT_SIZE]);
const char *tex_channel_source_file(const void *field);

typedef struct tex_channel_plan {
    const tex_channel_source *source; /* NULL for a constant */
    double constant;
    bool invert; /* stands in for the source's own; already applied to a constant */
} tex_channel_plan;

/* Checks the settings, and plans `*count` channels: 3 or 4. Says which maps are missing. */
tex_status tex_plan_channels(tex_channel_plan plans[TEX_MAX_CHANNELS], uint32_t *count,
                             const tex_channels_params *params, const tex_context *context,
                             tex_error *error);

#endif

/* From the settings of `channels` to what each channel holds. */
#ifndef TEX_MAPS_CHANNELS_PARAMS_H
#define TEX_MAPS_CHANNELS_PARAMS_H

#include <tex/channels.h>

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

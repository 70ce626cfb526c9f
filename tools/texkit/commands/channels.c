#include "outputs.h"

#include <tex/channels.h>

/* What an output in a folder is named after. */
static const char *first_file(const tex_channels_params *params) {
    const tex_channel_source *const sources[] = {&params->r,         &params->g,
                                                 &params->b,         &params->a,
                                                 &params->metallic,  &params->occlusion,
                                                 &params->roughness, &params->smoothness,
                                                 &params->detail,    NULL};
    for (size_t i = 0; sources[i]; i++) {
        if (sources[i]->origin == TEX_ORIGIN_FILE)
            return sources[i]->path;
    }
    return "constant";
}

static tex_status run(cli_call *call, tex_error *error) {
    tex_channels_params params = tex_channels_defaults();
    TRY(cli_configure(call, tex_channels_table(), &params, error));
    bool draw = false;
    TRY(cli_should_draw(call, &draw, error));
    tex_stream *stream = NULL;
    TRY(tex_stream_channels(&stream, &params, &call->context, error));
    const tex_status status =
        cli_deliver(call, stream, NULL, first_file(&params), "_packed", error);
    tex_stream_close(stream);
    return status;
}

const cli_command channels_command = {
    .name = "channels",
    .arguments = "-r SRC -g SRC -b SRC [-a SRC] [-o OUT]",
    .summary = "Pack several maps into the channels of one texture",
    .details =
        "SRC is a constant in 0..1, or a file, which is read as luma unless :r, :g, :b or :a "
        "follows its name. A final :invert takes 1 minus the value. The output has the "
        "largest size and depth among the inputs.\n"
        "--packing orm is occlusion, roughness, metallic. urp is metallic, occlusion, 0, "
        "smoothness, and hdrp has the detail mask in blue.",
    .traits = CLI_MAKES_IMAGES,
    .tables = {tex_channels_table},
    .examples =
        {
            "texkit channels -r albedo.png:r -g albedo.png:g -b albedo.png:b -a mask.png -o "
            "both.png",
            "texkit channels -r height.png -g mask.png:invert -b 0 -o data.png",
            "texkit channels --packing urp --metallic 0 --smoothness mask.png -o urp.png",
        },
    .run = run,
};

#include "outputs.h"

#include <tex/normal.h>

static tex_status derive(cli_call *call, tex_stream *stream, const char *input, const void *params,
                         tex_error *error) {
    (void)call, (void)input;
    return tex_stream_normal(stream, params, error);
}

static tex_status run(cli_call *call, tex_error *error) {
    tex_normal_params params = tex_normal_defaults();
    TRY(cli_configure(call, tex_normal_table(), &params, error));
    return cli_each_input(call, "_normal", derive, &params, error);
}

const cli_command normal_command = {
    .name = "normal",
    .arguments = "HEIGHT... [-o OUT]",
    .summary = "Make a tangent-space normal map from a height map",
    .details = "White is high, and a colour image is read as luma. --depth sets the strength; in "
               "percent, which is of the image's width, it gives the same normals at any "
               "resolution. If an 8-bit height map shows terraces, add --blur 1.",
    .fewest_inputs = 1,
    .most_inputs = SIZE_MAX,
    .traits = CLI_MAKES_IMAGES | CLI_TAKES_PRESET,
    .preset_kind = TEX_PRESET_NORMAL,
    .tables = {tex_normal_table},
    .examples =
        {
            "texkit normal height.png -o normal.png",
            "texkit normal height.png --depth 2% --blur 1 --green down -o unreal.png",
            "texkit normal height.png -o normal.dds",
        },
    .run = run,
};

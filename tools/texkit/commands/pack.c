#include "outputs.h"

#include <tex/normal.h>

static tex_status repack(cli_call *call, tex_stream *stream, const char *input, const void *params,
                         tex_error *error) {
    (void)call, (void)input;
    return tex_stream_pack(stream, params, error);
}

static tex_status run(cli_call *call, tex_error *error) {
    tex_pack_params params = tex_pack_defaults();
    TRY(cli_configure(call, tex_pack_table(), &params, error));
    return cli_each_input(call, "_packed", repack, &params, error);
}

const cli_command pack_command = {
    .name = "pack",
    .arguments = "NORMAL... [-o OUT]",
    .summary = "Change a normal map's layout, green direction or strength",
    .details = "rgb holds X, Y and Z. rg holds X and Y, as BC5 does. ag has X in alpha and Y in "
               "green, as Unity's DXT5nm does. oct and hemi-oct are octahedral.\n"
               "Among rgb, rg and ag, X and Y move untouched unless --strength or --normalize is "
               "given. Z is always rebuilt from them. The output has the input's depth unless "
               "--bits is given.",
    .fewest_inputs = 1,
    .most_inputs = SIZE_MAX,
    .traits = CLI_MAKES_IMAGES,
    .tables = {tex_pack_table},
    .examples =
        {
            "texkit pack normal.png --layout ag -o packed.png",
            "texkit pack packed.png --from ag --green down -o directx.png",
            "texkit pack directx.png --from-green auto --strength 0.5 -o gentle.png",
            "texkit pack normal.png -o normal.ktx2",
        },
    .run = run,
};

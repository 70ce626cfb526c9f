#include "outputs.h"

#include <tex/normal.h>

#include <string.h>

static tex_status blend(cli_call *call, tex_stream **base, tex_stream **detail, tex_error *error) {
    tex_blend_params params = tex_blend_defaults();
    TRY(cli_configure(call, tex_blend_table(), &params, error));
    bool draw = false;
    TRY(cli_should_draw(call, &draw, error));
    if (strcmp(call->inputs[0], "-") == 0 && strcmp(call->inputs[1], "-") == 0)
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "standard input holds one image; give the base or the detail as a file");
    TRY(tex_stream_open(base, call->inputs[0], &call->context, error));
    TRY(tex_stream_open(detail, call->inputs[1], &call->context, error));
    term_panel source = {.label = "base"};
    if (draw)
        TRY(tex_stream_snapshot(*base, &source.image, error));
    TRY(tex_stream_blend(*base, *detail, &params, error));
    return cli_deliver(call, *base, &source, call->inputs[0], "_normal", error);
}

static tex_status run(cli_call *call, tex_error *error) {
    tex_stream *base = NULL;
    tex_stream *detail = NULL;
    const tex_status status = blend(call, &base, &detail, error);
    tex_stream_close(detail);
    tex_stream_close(base);
    return status;
}

const cli_command blend_command = {
    .name = "blend",
    .arguments = "BASE DETAIL [-o OUT]",
    .summary = "Lay a detail normal map over a base one",
    .details = "The detail is turned to follow the base's surface (reoriented normal mapping), so "
               "tilts add up and a flat detail changes nothing. --from and --from-green describe "
               "both inputs. The output has the larger size and depth of the two.",
    .fewest_inputs = 2,
    .most_inputs = 2,
    .traits = CLI_MAKES_IMAGES,
    .tables = {tex_blend_table},
    .examples =
        {
            "texkit normal albedo.png --depth 2px -o grain.png",
            "texkit blend normal.png grain.png -o blended.png",
            "texkit blend normal.png grain.png --tile 4,4 --strength 0.5 -o blended.png",
        },
    .run = run,
};

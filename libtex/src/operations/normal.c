#include <tex/normal.h>
#include <tex/operation.h>

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    return tex_stream_normal(*stream, call->params, error);
}

const tex_operation tex_normal_operation = {
    .name = "normal",
    .suffix = "_normal",
    .table = tex_normal_table,
    .inputs = {"height-map"},
    .takes_preset = true,
    .preset_kind = TEX_PRESET_NORMAL,
    .makes_normals = true,
    .apply = apply,
    .arguments = "HEIGHT... [-o OUT]",
    .summary = "Make a tangent-space normal map from a height map",
    .details = "White is high, and a colour image is read as luma. --depth sets the strength; in "
               "percent, which is of the image's width, it gives the same normals at any "
               "resolution. If an 8-bit height map shows terraces, add --blur 1. For a sprite or a "
               "leaf, give --cutout 0.5.",
    .examples =
        {
            "texkit normal height.png -o normal.png",
            "texkit normal height.png --depth 2% --blur 1 --green down -o unreal.png",
            "texkit normal height.png -o normal.dds",
        },
};

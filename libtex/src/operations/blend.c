#include <tex/normal.h>
#include <tex/operation.h>

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    return tex_stream_blend(*stream, call->second, call->params, error);
}

const tex_operation tex_blend_operation = {
    .name = "blend",
    .suffix = "_normal",
    .table = tex_blend_table,
    .inputs = {"input", "detail"},
    .makes_normals = true,
    .apply = apply,
    .arguments = "BASE DETAIL [-o OUT]",
    .summary = "Lay a detail normal map over a base one",
    .details =
        "The detail is turned to follow the base's surface (reoriented normal mapping), so "
        "tilts add up and a flat detail changes nothing. --from and --from-green describe "
        "both inputs. The output has the larger size and depth of the two, and the base's alpha.",
    .examples =
        {
            "texkit normal albedo.png --depth 2px -o grain.png",
            "texkit blend normal.png grain.png -o blended.png",
            "texkit blend normal.png grain.png --tile 4,4 --strength 0.5 -o blended.png",
        },
};

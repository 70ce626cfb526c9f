#include <tex/normal.h>
#include <tex/operation.h>

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    return tex_stream_pack(*stream, call->params, error);
}

const tex_operation tex_pack_operation = {
    .name = "pack",
    .suffix = "_packed",
    .table = tex_pack_table,
    .inputs = {"input"},
    .makes_normals = true,
    .apply = apply,
    .arguments = "NORMAL... [-o OUT]",
    .summary = "Change a normal map's layout, green direction or strength",
    .details = "rgb holds X, Y and Z. rg holds X and Y, as BC5 does. ag has X in alpha and Y in "
               "green, as Unity's DXT5nm does. oct and hemi-oct are octahedral.\n"
               "Among rgb, rg and ag, X and Y move untouched unless --strength or --normalize is "
               "given. Z is always rebuilt from them. Alpha is kept, and so is blue among rg, oct "
               "and hemi-oct; "
               "a warning names any channel that is lost. The output has the input's depth unless "
               "--bits is given.",
    .examples =
        {
            "texkit pack normal.png --layout ag -o packed.png",
            "texkit pack packed.png --from ag --green down -o directx.png",
            "texkit pack directx.png --from-green auto --strength 0.5 -o gentle.png",
            "texkit pack normal.png -o normal.ktx2",
        },
};

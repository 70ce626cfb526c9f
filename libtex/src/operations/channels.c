#include "core/common.h"

#include <tex/channels.h>
#include <tex/operation.h>

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_channels_params params = *(const tex_channels_params *)call->params;
    tex_channel_source *const sources[] = {&params.r,         &params.g,          &params.b,
                                           &params.a,         &params.metallic,   &params.occlusion,
                                           &params.roughness, &params.smoothness, &params.detail};
    for (size_t i = 0; i < TEX_COUNT_OF(sources); i++) {
        tex_channel_source *source = sources[i];
        if (source->origin != TEX_ORIGIN_FILE)
            continue;
        TEX_TRY(tex_operation_image(call, source->path, &source->image, error));
        source->origin = source->image ? TEX_ORIGIN_IMAGE : TEX_ORIGIN_FILE;
    }
    return tex_stream_channels(stream, &params, &call->context, error);
}

const tex_operation tex_channels_operation = {
    .name = "channels",
    .suffix = "_packed",
    .table = tex_channels_table,
    .apply = apply,
    .arguments = "-r SRC -g SRC -b SRC [-a SRC] [-o OUT]",
    .summary = "Pack several maps into the channels of one texture",
    .details =
        "SRC is a constant in 0..1, or a file, which is read as luma unless :r, :g, :b or :a "
        "follows its name. A final :invert takes 1 minus the value. The output has the "
        "largest size and depth among the inputs.\n"
        "--packing orm is occlusion, roughness, metallic. urp is metallic, occlusion, 0, "
        "smoothness, and hdrp has the detail mask in blue.",
    .examples =
        {
            "texkit channels -r albedo.png:r -g albedo.png:g -b albedo.png:b -a mask.png -o "
            "both.png",
            "texkit channels -r height.png -g mask.png:invert -b 0 -o data.png",
            "texkit channels --packing urp --metallic 0 --smoothness mask.png -o urp.png",
        },
};

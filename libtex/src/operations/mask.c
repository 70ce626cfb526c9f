#include "core/common.h"

#include <tex/mask.h>
#include <tex/operation.h>

#include <math.h>

static tex_measure in_hundredths(const char *key, float value) {
    return (tex_measure){.key = key, .number = round(100 * (double)value) / 100};
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_mask_params params = *(const tex_mask_params *)call->params;
    tex_joint_findings findings = {0};
    params.findings = &findings;
    TEX_TRY(tex_operation_image(call, params.normal, &params.normal_image, error));
    TEX_TRY(tex_operation_image(call, params.height_map, &params.height_image, error));
    TEX_TRY(tex_stream_mask(*stream, &params, error));
    if (params.source != TEX_MASK_JOINTS)
        return TEX_OK;
    tex_operation_tell(call, (tex_measure){"found", TEX_MEASURE_TRUTH, .number = findings.found});
    tex_operation_tell(call, (tex_measure){"cue", TEX_MEASURE_TEXT, .text = findings.cue});
    tex_operation_tell(call, in_hundredths("confidence", findings.confidence));
    if (findings.found)
        tex_operation_tell(call, in_hundredths("width", findings.width));
    return TEX_OK;
}

const tex_operation tex_mask_operation = {
    .name = "mask",
    .suffix = "_mask",
    .table = tex_mask_table,
    .inputs = {"input"},
    .takes_preset = true,
    .preset_kind = TEX_PRESET_MASK,
    .measure_list = "joints",
    .apply = apply,
    .arguments = "ALBEDO... [-o OUT]",
    .summary = "Make a grey specular mask from a colour texture",
    .details = "White shines and black does not. The steps from --source to --range run in the "
               "order listed, on values in 0..1, however the flags are ordered.\n"
               "--source joints makes stones and tiles white and the gaps black, whether the "
               "mortar is light or dark. A height map or normal map is better evidence than "
               "colour. `texkit presets` lists settings for common surfaces.",
    .examples =
        {
            "texkit mask albedo.png --levels auto -o mask.png",
            "texkit mask albedo.png --source joints --height-map height.png -o mask.png",
            "texkit mask albedo.png --key '#4a6b2a:0.15=0' --range 0,0.8 -o mask.png",
            "texkit mask albedo.png --preset stone -o masks/",
        },
};

#include "outputs.h"

#include <tex/mask.h>

#include <math.h>

static double to_hundredths(float value) {
    return round(100 * (double)value) / 100;
}

static tex_status make_mask(cli_call *call, tex_stream *stream, const char *input,
                            const void *settings, tex_error *error) {
    tex_mask_params params = *(const tex_mask_params *)settings;
    tex_joint_findings findings = {0};
    params.findings = &findings;
    TRY(tex_stream_mask(stream, &params, error));
    if (params.source == TEX_MASK_JOINTS) {
        report_node *entry = report_object(report_array(call->report, "joints"), NULL);
        report_text(entry, "input", input);
        report_bool(entry, "found", findings.found);
        report_text(entry, "cue", findings.cue);
        report_number(entry, "confidence", to_hundredths(findings.confidence));
        if (findings.found)
            report_number(entry, "width", to_hundredths(findings.width));
    }
    return TEX_OK;
}

static tex_status run(cli_call *call, tex_error *error) {
    tex_mask_params params = tex_mask_defaults();
    TRY(cli_configure(call, tex_mask_table(), &params, error));
    return cli_each_input(call, "_mask", make_mask, &params, error);
}

const cli_command mask_command = {
    .name = "mask",
    .arguments = "ALBEDO... [-o OUT]",
    .summary = "Make a grey specular mask from a colour texture",
    .details = "White shines and black does not. The steps from --source to --range run in the "
               "order listed, on values in 0..1, however the flags are ordered.\n"
               "--source joints makes stones and tiles white and the gaps black, whether the "
               "mortar is light or dark. A height map or normal map is better evidence than "
               "colour. `texkit presets` lists settings for common surfaces.",
    .fewest_inputs = 1,
    .most_inputs = SIZE_MAX,
    .traits = CLI_MAKES_IMAGES | CLI_TAKES_PRESET,
    .preset_kind = TEX_PRESET_MASK,
    .tables = {tex_mask_table},
    .examples =
        {
            "texkit mask albedo.png --levels auto -o mask.png",
            "texkit mask albedo.png --source joints --height-map height.png -o mask.png",
            "texkit mask albedo.png --key '#4a6b2a:0.15=0' --range 0,0.8 -o mask.png",
            "texkit mask albedo.png --preset stone -o masks/",
        },
    .run = run,
};

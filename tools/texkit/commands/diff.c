#include "messages.h"
#include "outputs.h"
#include "platform/console.h"

#include <tex/check.h>

#include <string.h>

static void tell(cli_call *call, const tex_difference *difference, const tex_diff_params *params,
                 tex_shape shape) {
    const bool normals = params->role == TEX_ROLE_NORMAL;
    const char *unit = normals ? "degrees" : "8-bit steps";
    const size_t pixels = (size_t)shape.width * shape.height;
    report_number(call->report, "max", difference->largest);
    report_number(call->report, "rms", difference->rms);
    report_text(call->report, "unit", normals ? "degrees" : "steps");
    report_number(call->report, "x", difference->x);
    report_number(call->report, "y", difference->y);
    report_number(call->report, "differing", (double)difference->differing);
    report_number(call->report, "pixels", (double)pixels);
    report_bool(call->report, "within", !difference->exceeds);
    if (call->options.quiet)
        return;
    if (difference->differing == 0)
        cli_print(call, "identical: largest 0, RMS 0 %s", unit);
    else
        cli_print(call, "largest %.4g, RMS %.4g %s; %zu of %zu pixels differ, most at %u,%u",
                  difference->largest, difference->rms, unit, difference->differing, pixels,
                  difference->x, difference->y);
}

static tex_status compare(cli_call *call, tex_stream *streams[2], const tex_diff_params *params,
                          tex_error *error) {
    for (size_t i = 0; i < 2; i++)
        TRY(tex_stream_open(&streams[i], call->inputs[i], &call->context, error));
    for (size_t i = 0; i < 2; i++)
        TRY(tex_stream_settle(streams[i], (tex_meaning){0}, 0, error));
    tex_difference difference;
    TRY(tex_stream_diff(streams[0], streams[1], params, &difference, error));
    if (difference.exceeds)
        call->exit = CLI_EXIT_FOUND;
    const bool worth_showing = difference.differing > 0 && tex_is_terminal(stdout) &&
                               !call->options.json && !call->options.quiet;
    const tex_shape shape = tex_stream_shape(streams[0]);
    if (call->options.output[0] || cli_given(call, "display") || worth_showing)
        TRY(cli_deliver(call, streams[0], NULL, call->inputs[0], "_diff", NULL, error));
    tell(call, &difference, params, shape);
    return TEX_OK;
}

static tex_status run(cli_call *call, tex_error *error) {
    tex_diff_params params = tex_diff_defaults();
    TRY(cli_configure(call, tex_diff_table(), &params, error));
    if ((params.layout || cli_given(call, "green")) && !cli_given(call, "role"))
        params.role = TEX_ROLE_NORMAL;
    if (strcmp(call->inputs[0], "-") == 0 && strcmp(call->inputs[1], "-") == 0)
        return tex_fail(
            error, TEX_ERROR_ARGUMENT,
            "standard input can be only one of the two images; name a file for the other");
    tex_stream *streams[2] = {0};
    cli_show_progress(tex_path_name(call->inputs[0]));
    const tex_status status = compare(call, streams, &params, error);
    tex_stream_close(streams[0]);
    tex_stream_close(streams[1]);
    return status;
}

const cli_command diff_command = {
    .name = "diff",
    .arguments = "A B [--max N] [-o HEATMAP]",
    .summary = "Measure the difference between two images",
    .details =
        "Gives the largest and the RMS difference, in 8-bit steps or, with --role normal, in "
        "degrees. The exit status is 1 if the largest is above --max.\n"
        "The heat map is black where the pixels are equal, and runs from blue through red "
        "and yellow to white at the largest difference.",
    .fewest_inputs = 2,
    .most_inputs = 2,
    .traits = CLI_MAKES_IMAGES,
    .tables = {tex_diff_table},
    .examples =
        {
            "texkit convert normal.png --role normal -o normal.dds",
            "texkit diff normal.png normal.dds --role normal --max 20 -o damage.png",
            "texkit diff albedo.png albedo.png --json",
        },
    .run = run,
};

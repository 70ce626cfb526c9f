#include "core/path.h"
#include "editor/editor.h"
#include "platform/console.h"

#include <string.h>

static tex_status run(cli_call *call, tex_error *error) {
    tex_preview_params flags = tex_preview_defaults();
    TRY(cli_apply_flags(call, tex_preview_table(), &flags, error));
    if (!tex_is_terminal(stdin) || !tex_is_terminal(stdout) || call->options.json)
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "edit needs a terminal for both input and output; in a script, use "
                        "`texkit ramp` with flags");
    for (size_t i = 0; i < call->flag_count; i++) {
        if (strcmp(call->flags[i].value, "-") == 0)
            return tex_fail(error, TEX_ERROR_ARGUMENT,
                            "edit reads keys from standard input; name a file instead of -");
    }
    /* `texkit edit anime-skin` means anime-skin.json. */
    const char *name = call->inputs[0];
    const bool is_bare = !tex_path_extension(name)[0] && strcmp(name, "-") != 0 &&
                         tex_path_status(name).kind == TEX_FILE_MISSING;
    char path[TEX_TEXT_SIZE];
    TRY(tex_path_format(path, error, "%s%s", name, is_bare ? ".json" : ""));
    const char *ramp = flags.maps[TEX_KIND_RAMP];
    return editor_run(call, path, ramp[0] ? ramp : NULL, error);
}

const cli_command edit_command = {
    .name = "edit",
    .arguments = "FILE.json",
    .summary = "Edit a ramp or a material in the terminal, beside its live preview",
    .details =
        "The keys are shown on screen, and the mouse works too. Saving rewrites only the "
        "values that you changed.\n"
        "A FILE that does not exist starts from --ramp, or from the built-in of its name, or "
        "else from warm-cool. The other flags set up the preview, and are not saved.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .traits = CLI_DRAWS | CLI_TAKES_PRESET,
    .preset_kind = TEX_PRESET_PREVIEW,
    .tables = {tex_preview_table},
    .examples = {"texkit edit night.json --ramp anime-skin --mesh torus", "texkit edit wall.json"},
    .run = run,
};

#include "help.h"

static const char *const forms[] = {"man", "bash", "zsh", "fish", NULL};

static tex_status run(cli_call *call, tex_error *error) {
    static void (*const printers[])(void) = {print_man_page, print_bash_completions,
                                             print_zsh_completions, print_fish_completions};
    uint32_t form = 0;
    TRY(cli_input_word(call, &form, error));
    printers[form]();
    return TEX_OK;
}

const cli_command manual_command = {
    .name = "manual",
    .arguments = "man|bash|zsh|fish",
    .summary = "Print the man page or a shell's completions",
    .details = "Installing texkit puts all four in place; this is for running it from elsewhere.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .input_words = forms,
    .examples = {"texkit manual man > texkit.1", "texkit manual bash > texkit.bash"},
    .run = run,
};

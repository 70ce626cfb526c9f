/* Every command, in the order of the help. */
#include "cli.h"
#include "operation.h"

enum { MOST_OPERATIONS = 48 };

extern const cli_command ramp_command, presets_command, preview_command, edit_command,
    import_command, build_command, check_command, diff_command, info_command, schema_command,
    manual_command, bake_command;

/* NULL stands for the library's operations. */
static const cli_command *const listed[] = {
    &ramp_command,   &presets_command, NULL,
    &bake_command,   &preview_command, &edit_command,
    &import_command, &build_command,   &check_command,
    &diff_command,   &info_command,    &schema_command,
    &manual_command,
};

/* Returns the end of what it added. */
static const cli_command **add_operations(const cli_command **end) {
    static cli_operation commands[MOST_OPERATIONS];
    for (size_t i = 0; i < MOST_OPERATIONS && tex_operation_at(i); i++) {
        cli_command_for(&commands[i], tex_operation_at(i));
        if (commands[i].command.summary)
            *end++ = &commands[i].command;
    }
    return end;
}

const cli_command *const *cli_commands(void) {
    static const cli_command *all[COUNT_OF(listed) + MOST_OPERATIONS];
    if (all[0])
        return all;
    const cli_command **end = all;
    for (size_t i = 0; i < COUNT_OF(listed); i++) {
        if (listed[i])
            *end++ = listed[i];
        else
            end = add_operations(end);
    }
    return all;
}

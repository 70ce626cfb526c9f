/* Every command, in the order of the help. */
#include "cli.h"

extern const cli_command ramp_command, presets_command, mask_command, normal_command, pack_command,
    blend_command, channels_command, convert_command, preview_command, edit_command, import_command,
    build_command, check_command, diff_command, info_command, schema_command, manual_command;

const cli_command *const cli_commands[] = {
    &ramp_command,    &presets_command,  &mask_command,    &normal_command,  &pack_command,
    &blend_command,   &channels_command, &convert_command, &preview_command,
#if __has_include("commands/edit.c")
    &edit_command,
#endif
#if __has_include("commands/import.c")
    &import_command,
#endif
    &build_command,   &check_command,    &diff_command,    &info_command,    &schema_command,
    &manual_command,  NULL,
};

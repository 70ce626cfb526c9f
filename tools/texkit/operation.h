/* The command that each of the library's operations gets. */
#ifndef TEXKIT_OPERATION_H
#define TEXKIT_OPERATION_H

#include "cli.h"

typedef struct cli_operation {
    cli_command command;
    tex_param rows[TEX_MAX_PORTS];
    tex_param_table port_flags;
} cli_operation;

/* `made` must stay where it is. */
void cli_command_for(cli_operation *made, const tex_operation *operation);

#endif

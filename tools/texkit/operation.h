/* The command that each of the library's operations gets. */
#ifndef TEXKIT_OPERATION_H
#define TEXKIT_OPERATION_H

#include "cli.h"

cli_command cli_command_for(const tex_operation *operation);

#endif

/* Lines of results from commands that can also write an image to standard output. */
#ifndef TEXKIT_RESULTS_H
#define TEXKIT_RESULTS_H

#include "messages.h"

#include <string.h>

/* As cli_print, but on standard error when -o - has taken standard output. */
#define cli_result(call, ...)                                                                      \
    (strcmp((call)->options.output, "-") == 0 ? cli_note(call, __VA_ARGS__)                        \
                                              : cli_print(call, __VA_ARGS__))

#endif

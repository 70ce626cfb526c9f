#include "cli.h"

#include <tex/schema.h>

#include <stdio.h>
#include <stdlib.h>

/* In the order of tex_preset_kind. */
static const char *const kinds[] = {"ramp", "mask", "normal", "preview", "material", NULL};

static tex_status run(cli_call *call, tex_error *error) {
    uint32_t kind = 0;
    TRY(cli_input_word(call, &kind, error));
    char *json = NULL;
    TRY(tex_schema(&json, (tex_preset_kind)kind, error));
    fputs(json, stdout);
    free(json);
    return TEX_OK;
}

const cli_command schema_command = {
    .name = "schema",
    .arguments = "ramp|mask|normal|preview|material",
    .summary = "Print the JSON Schema of a preset or material",
    .details = "Point a file's \"$schema\" key at it, and editors complete and check that file.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .input_words = kinds,
    .examples = {"texkit schema material > material.schema.json"},
    .run = run,
};

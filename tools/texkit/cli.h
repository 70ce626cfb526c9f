/* A command, and one call of it. Commands parse, call libtex and print. */
#ifndef TEXKIT_CLI_H
#define TEXKIT_CLI_H

#include "common.h"
#include "engine/engine.h"
#include "params/table.h"
#include "term/display.h"

#include <tex/file.h>
#include <tex/operation.h>

enum {
    CLI_MOST_TABLES = 4,
    CLI_MOST_EXAMPLES = TEX_MAX_EXAMPLES,
    CLI_ALL_TABLES = CLI_MOST_TABLES + 10
};

typedef enum cli_exit { CLI_EXIT_DONE, CLI_EXIT_FOUND, CLI_EXIT_ERROR } cli_exit;

/* Each adds its flags to those that every command has. */
typedef enum cli_trait {
    CLI_WRITES = 1,                                /* -o */
    CLI_DRAWS = 2,                                 /* --display */
    CLI_MAKES_IMAGES = 4 | CLI_WRITES | CLI_DRAWS, /* --engine, --watch, and tex_write_table */
    CLI_TAKES_PRESET = 8,                          /* --preset */
    CLI_READS_IMAGES = 32, /* --profile and --orientation, which CLI_DRAWS brings too */
    CLI_JOINS_INPUTS = 16  /* several inputs give one output */
} cli_trait;

typedef struct cli_call cli_call;
typedef const tex_param_table *cli_table_getter(void);

typedef struct cli_command {
    const char *name;
    const char *arguments; /* for the usage line: "ALBEDO... [-o OUT]" */
    const char *summary;   /* one line, without a full stop */
    const char *details;   /* help wraps it; '\n' starts a paragraph */
    size_t fewest_inputs;
    size_t most_inputs;
    const char *const *input_words; /* where the input is one of these, ending with NULL */
    unsigned traits;                /* cli_trait values */
    tex_preset_kind preset_kind;
    cli_table_getter *tables[CLI_MOST_TABLES]; /* its own flags; a one-letter key takes one dash */
    const tex_param_table *port_flags;         /* of an operation, or NULL */
    /* A test runs these in order, in a folder that holds albedo.png, height.png (16-bit), mask.png,
     * normal.png, ramp.png and the material wall.json. */
    const char *examples[CLI_MOST_EXAMPLES];
    /* A failure is printed for it. */
    tex_status (*run)(cli_call *call, tex_error *error);
    const tex_operation *operation; /* if the command is no more than that */
} cli_command;

/* Ends with NULL. */
const cli_command *const *cli_commands(void);

typedef struct cli_options {
    char output[TEX_TEXT_SIZE]; /* empty without -o */
    char preset[TEX_TEXT_SIZE];
    tex_engine engine;
    term_display display;
    tex_reading_params reading;
    uint32_t threads;
    bool watch; /* false for a command that has a --watch of its own */
    bool force; /* false for a command that has a --force of its own */
    bool json;
    bool quiet;
    bool help;
    bool version;
} cli_options;

typedef struct cli_flag {
    const tex_param *param;
    const char *value;
} cli_flag;

struct cli_call {
    const cli_command *command;
    const char **inputs;
    size_t input_count;
    cli_flag *flags; /* in the order given */
    size_t flag_count;
    cli_options options;
    tex_write_params write;
    tex_context context;        /* prints notices and progress */
    struct report_node *report; /* the object that --json prints at the end */
    struct watch_list *watched; /* under --watch, takes every file that is read or written */
    cli_exit exit;              /* raise it to exit with 1 or 2 without a message */
};

/* Fills `tables` with those of the command's own flags, and returns how many. */
size_t cli_own_tables(const cli_command *command, const tex_param_table *tables[CLI_ALL_TABLES]);
/* Fills `tables` with every table of the command, its own first, and returns how many. */
size_t cli_tables_of(const cli_command *command, const tex_param_table *tables[CLI_ALL_TABLES]);

/* Sorts the arguments after the command's name into inputs and flags, and sets the options. */
tex_status cli_parse(cli_call *call, int count, char **arguments, tex_error *error);
void cli_call_free(cli_call *call);

/* Sets the fields of `values` whose flags were given, and leaves the rest. */
tex_status cli_apply_flags(const cli_call *call, const tex_param_table *table, void *values,
                           tex_error *error);
/* The same, after any --preset. Call it for the command's main table. */
tex_status cli_configure(cli_call *call, const tex_param_table *table, void *values,
                         tex_error *error);
bool cli_given(const cli_call *call, const char *key);
/* Which of the command's input_words the first input is. */
tex_status cli_input_word(const cli_call *call, uint32_t *index, tex_error *error);

/* "-" for a one-letter key, and otherwise "--". */
const char *cli_dashes(const char *key);

#endif

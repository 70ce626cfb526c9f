#include "help.h"

#include <string.h>

enum { LINE_WIDTH = 80, DESCRIPTION_COLUMN = 28 };

/* Prints from `column` on, and starts each further line at `indent`. */
static void print_wrapped(const char *text, int column, int indent) {
    while (*text) {
        const int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        const int gap = column > indent ? 1 : indent - column;
        column += printf("%*s%.*s", gap, "", length, text);
        text += length;
        if (*text == '\n') {
            fputs("\n\n", stdout);
            column = 0;
        }
        text += strspn(text, " \n");
    }
    putchar('\n');
}

void help_flag_names(const tex_param *param, char text[TEX_TEXT_SIZE]) {
    const char *prefix = cli_dashes(param->key);
    snprintf(text, TEX_TEXT_SIZE, "%s%s", strcmp(param->key, "output") == 0 ? "-o, --" : prefix,
             param->key);
}

void help_flag_description(const tex_param *param, char text[TEX_TEXT_SIZE]) {
    if (param->initial && param->type != TEX_PARAM_SWITCH)
        snprintf(text, TEX_TEXT_SIZE, "%s (default %s)", param->help, param->initial);
    else
        snprintf(text, TEX_TEXT_SIZE, "%s%s", param->help,
                 param->repeatable ? " (repeatable)" : "");
}

static void print_flag(const tex_param *param) {
    char text[TEX_TEXT_SIZE];
    help_flag_names(param, text);
    int column = printf("  %s", text);
    tex_param_placeholder(param, text);
    if (text[0])
        column += printf(" %s", text);
    if (column + 2 > DESCRIPTION_COLUMN) {
        putchar('\n');
        column = 0;
    }
    help_flag_description(param, text);
    print_wrapped(text, column, DESCRIPTION_COLUMN);
}

void help_print_command(const cli_command *command) {
    printf("Usage: texkit %s %s\n\n%s.\n\n", command->name, command->arguments, command->summary);
    print_wrapped(command->details, 0, 0);
    const tex_param_table *tables[CLI_ALL_TABLES];
    const size_t own = cli_own_tables(command, tables);
    const size_t count = cli_tables_of(command, tables);
    if (!tables[0]->params[0].heading)
        puts("\nFlags:");
    for (size_t t = 0; t < count; t++) {
        if (t > 0 && t == own)
            fputs(tables[0]->params[0].heading ? "\nFiles and messages:\n" : "\n", stdout);
        for (size_t p = 0; p < tables[t]->count; p++) {
            if (tables[t]->params[p].heading)
                printf("\n%s:\n", tables[t]->params[p].heading);
            print_flag(&tables[t]->params[p]);
        }
    }
    puts("\nExamples:");
    for (size_t i = 0; i < CLI_MOST_EXAMPLES && command->examples[i]; i++)
        printf("  %s\n", command->examples[i]);
}

void help_print_overview(void) {
    puts("texkit: " TEXKIT_SUMMARY "\n\nUsage: texkit COMMAND [INPUT...] [FLAG...]\n\nCommands:");
    for (const cli_command *const *command = cli_commands(); *command; command++)
        printf("  %-11s%s\n", (*command)->name, (*command)->summary);
    putchar('\n');
    print_wrapped(HELP_CONVENTIONS " `texkit COMMAND --help` gives a command's flags.", 0, 0);
    puts("\nExamples:\n"
         "  texkit preview --ramp warm-cool\n"
         "  texkit normal height.png -o normal.png");
}

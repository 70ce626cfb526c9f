#include "help.h"

#include <string.h>

static void print_escaped(const char *text) {
    fputs("\\&", stdout); /* so that a leading dot is no request */
    for (; *text; text++) {
        if (*text == '\n')
            fputs("\n.PP\n\\&", stdout);
        else if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else
            putchar(*text);
    }
}

static void print_paragraph(const char *request, const char *text) {
    puts(request);
    print_escaped(text);
    putchar('\n');
}

static void print_flags(const tex_param_table *table) {
    for (size_t i = 0; i < table->count; i++) {
        char text[TEX_TEXT_SIZE];
        help_flag_names(&table->params[i], text);
        fputs(".TP\n\\fB", stdout);
        print_escaped(text);
        tex_param_placeholder(&table->params[i], text);
        fputs("\\fR \\fI", stdout);
        print_escaped(text);
        help_flag_description(&table->params[i], text);
        print_paragraph("\\fR", text);
    }
}

static void print_command(const cli_command *command) {
    printf(".SS texkit %s ", command->name);
    print_escaped(command->arguments);
    putchar('\n');
    print_escaped(command->summary);
    puts(".");
    print_paragraph(".PP", command->details);
    const tex_param_table *tables[CLI_ALL_TABLES];
    for (size_t t = 0, count = cli_own_tables(command, tables); t < count; t++)
        print_flags(tables[t]);
    puts(".PP\nExamples:\n.RS\n.EX");
    for (size_t i = 0; i < CLI_MOST_EXAMPLES && command->examples[i]; i++) {
        print_escaped(command->examples[i]);
        putchar('\n');
    }
    puts(".EE\n.RE");
}

void print_man_page(void) {
    printf(".TH TEXKIT 1 \"\" \"texkit %s\" \"User Commands\"\n.nh\n.ad l\n", tex_version());
    puts(".SH NAME\ntexkit \\- " TEXKIT_SUMMARY);
    puts(".SH SYNOPSIS\n.B texkit\n.IR COMMAND \" [\" INPUT \"...] [\" FLAG ...]");
    print_paragraph(".SH DESCRIPTION", HELP_CONVENTIONS);
    puts(".SH COMMANDS");
    for (const cli_command *const *command = cli_commands(); *command; command++)
        print_command(*command);
    print_paragraph(".SH SHARED FLAGS", "A command takes those that apply to it.");
    const cli_command any = {.traits = CLI_MAKES_IMAGES | CLI_TAKES_PRESET};
    const tex_param_table *tables[CLI_ALL_TABLES];
    const size_t count = cli_tables_of(&any, tables);
    for (size_t t = 0; t < count; t++)
        print_flags(tables[t]);
    print_paragraph(".SH EXIT STATUS", "0 when done. 1 when check or diff found something, or "
                                       "build --check found a stale output. 2 on any error.");
}

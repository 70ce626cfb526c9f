#include "help.h"

#include <stdio.h>
#include <string.h>

typedef void flag_printer(const cli_command *command, const tex_param *param);

static void print_each_flag(const cli_command *command, flag_printer *print) {
    const tex_param_table *tables[CLI_ALL_TABLES];
    const size_t count = cli_tables_of(command, tables);
    for (size_t t = 0; t < count; t++) {
        for (size_t p = 0; p < tables[t]->count; p++)
            print(command, &tables[t]->params[p]);
    }
}

static void print_preset_names(tex_preset_kind kind) {
    for (size_t i = 0; tex_preset_at(i); i++) {
        if (tex_preset_at(i)->kind == kind)
            printf(" %s", tex_preset_at(i)->name);
    }
}

/* Prints the words that a flag's value may be, each after a space. */
static void print_values(const cli_command *command, const tex_param *param) {
    for (const char *const *keyword = param->keywords; keyword && *keyword; keyword++) {
        if (**keyword)
            printf(" %s", *keyword);
    }
    if (param->type == TEX_PARAM_SOURCE)
        print_preset_names(strcmp(param->key, "preset") == 0 ? command->preset_kind
                                                             : TEX_PRESET_RAMP);
}

/* The same for a command's inputs, which may also be files. */
static void print_input_words(const cli_command *command) {
    for (const char *const *word = command->input_words; word && *word; word++)
        printf(" %s", *word);
    if (strcmp(command->name, "ramp") == 0)
        print_preset_names(TEX_PRESET_RAMP);
    for (size_t i = 0; strcmp(command->name, "presets") == 0 && tex_preset_at(i); i++)
        printf(" %s", tex_preset_at(i)->name);
}

static bool takes_files(const tex_param *param) {
    return param->type == TEX_PARAM_PATH || param->type == TEX_PARAM_SOURCE ||
           param->type == TEX_PARAM_TEXT || param->type == TEX_PARAM_CUSTOM;
}

static bool is_output(const tex_param *param) {
    return strcmp(param->key, "output") == 0;
}

/* For the inside of single quotes. `special` characters get a backslash. */
static void print_quoted(const char *text, const char *special) {
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

static void print_bash_name(const cli_command *command, const tex_param *param) {
    (void)command;
    printf(" %s%s", cli_dashes(param->key), param->key);
}

static void print_bash_values(const cli_command *command, const tex_param *param) {
    if (param->type == TEX_PARAM_SWITCH)
        return;
    printf("        %s%s%s) words='", is_output(param) ? "-o | " : "", cli_dashes(param->key),
           param->key);
    print_values(command, param);
    printf("'%s ;;\n", takes_files(param) ? "" : " files=");
}

void print_bash_completions(void) {
    puts("_texkit() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]}\n"
         "    local words='' flags='--help --version' files=-f\n"
         "    [[ $flag == = ]] && flag=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    [[ $word == = ]] && word=\n"
         "    case $COMP_CWORD:${COMP_WORDS[1]} in");
    fputs("    1:*) files='' words='", stdout);
    for (const cli_command *const *command = cli_commands(); *command; command++)
        printf(" %s", (*command)->name);
    puts("' ;;");
    for (const cli_command *const *command = cli_commands(); *command; command++) {
        printf("    *:%s)\n        flags='", (*command)->name);
        print_each_flag(*command, print_bash_name);
        puts("'\n        case $flag in");
        print_each_flag(*command, print_bash_values);
        fputs("        *) words='", stdout);
        print_input_words(*command);
        puts("' ;;\n        esac ;;");
    }
    puts("    esac\n"
         "    [[ $word == -* ]] && words=$flags\n"
         "    mapfile -t COMPREPLY < <(compgen $files -W \"$words\" -- \"$word\")\n"
         "}\n"
         "complete -o filenames -F _texkit texkit");
}

static void print_zsh_flag(const cli_command *command, const tex_param *param) {
    const bool takes_value = param->type != TEX_PARAM_SWITCH;
    if (is_output(param))
        fputs("        {-o,--output=}'[", stdout);
    else
        printf("        '%s%s%s%s[", param->repeatable ? "*" : "", cli_dashes(param->key),
               param->key, takes_value && param->key[1] ? "=" : "");
    print_quoted(param->help, "[]:\\");
    putchar(']');
    if (takes_value) {
        printf(":%s:{compadd --", param->key);
        print_values(command, param);
        fputs(takes_files(param) ? "; _files}" : "}", stdout);
    }
    puts("' \\");
}

void print_zsh_completions(void) {
    puts("#compdef texkit\n\nif ((CURRENT == 2)); then\n    local -a subcommands=(");
    for (const cli_command *const *command = cli_commands(); *command; command++) {
        printf("        '%s:", (*command)->name);
        print_quoted((*command)->summary, "");
        puts("'");
    }
    puts("    )\n    _describe command subcommands\n    return\nfi\n\n"
         "shift words\n((CURRENT--))\ncase $words[1] in");
    for (const cli_command *const *command = cli_commands(); *command; command++) {
        printf("%s)\n    _arguments \\\n", (*command)->name);
        print_each_flag(*command, print_zsh_flag);
        fputs("        '*:input:{compadd --", stdout);
        print_input_words(*command);
        puts("; _files}' ;;");
    }
    puts("esac");
}

static void print_fish_flag(const cli_command *command, const tex_param *param) {
    printf("complete -c texkit -n '__texkit_is %s' %s-%c %s -d '", command->name,
           is_output(param) ? "-s o " : "", param->key[1] ? 'l' : 's', param->key);
    print_quoted(param->help, "\\");
    if (param->type != TEX_PARAM_SWITCH) {
        printf("' %s -a '", takes_files(param) ? "-r" : "-x");
        print_values(command, param);
    }
    puts("'");
}

void print_fish_completions(void) {
    puts("function __texkit_is\n    set -l words (commandline -opc)\n"
         "    test \"$words[2]\" = $argv[1]\nend\n");
    for (const cli_command *const *command = cli_commands(); *command; command++) {
        printf("complete -c texkit -n __fish_use_subcommand -f -a %s -d '", (*command)->name);
        print_quoted((*command)->summary, "\\");
        printf("'\ncomplete -c texkit -n '__texkit_is %s' -a '", (*command)->name);
        print_input_words(*command);
        puts("'");
        print_each_flag(*command, print_fish_flag);
    }
}

/* Shell completion scripts, from the commands and their tables. */
#ifndef TEXKIT_MANUAL_COMPLETIONS_H
#define TEXKIT_MANUAL_COMPLETIONS_H

void print_bash_completions(void);
void print_zsh_completions(void);
void print_fish_completions(void);

#endif

#ifndef TEXKIT_MANUAL_MAN_PAGE_H
#define TEXKIT_MANUAL_MAN_PAGE_H

/* Prints texkit(1) in roff, from the commands and their tables. */
void print_man_page(void);

#endif

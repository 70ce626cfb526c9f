/* The tree that --json prints. Each call adds to `parent`: under `key` in an object, or at the end
 * of an array, where `key` is NULL. Running out of memory is remembered for report_print. */
#ifndef TEXKIT_REPORT_H
#define TEXKIT_REPORT_H

#include <tex/error.h>

typedef struct report_node report_node;

report_node *report_create(void);
void report_free(report_node *root);

report_node *report_object(report_node *parent, const char *key);
/* Gives the array that `key` already names, if there is one. */
report_node *report_array(report_node *parent, const char *key);
void report_text(report_node *parent, const char *key, const char *text);
void report_number(report_node *parent, const char *key, double number);
void report_bool(report_node *parent, const char *key, bool value);

/* Prints nothing for a tree that is still empty. */
tex_status report_print(const report_node *root, tex_error *error);

#endif

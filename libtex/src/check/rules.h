/* A rules file, which says what a project's images are by where they lie and what they are called.
 */
#ifndef TEX_CHECK_RULES_H
#define TEX_CHECK_RULES_H

#include "params/json.h"

#include <tex/check.h>

typedef struct tex_rule tex_rule;

/* {0} has no rules. */
typedef struct tex_rules {
    const char *path; /* borrowed */
    tex_json *root;
    tex_rule *items;
    size_t count;
} tex_rules;

/* Free the rules even after a failure. */
tex_status tex_rules_load(tex_rules *rules, const char *path, tex_error *error);
void tex_rules_free(tex_rules *rules);

/* Fills in what `params` does not state, each key from the first rule that matches and has it. */
tex_status tex_rules_apply(tex_rules *rules, const char *image_path, tex_check_params *params,
                           bool *skip, tex_error *error);

/* Tells `context` of each rule that no path has matched, which is often a slip. */
void tex_mention_unused_rules(const tex_rules *rules, const tex_context *context);

#endif

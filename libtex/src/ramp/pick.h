/* Choosing one of several rows or gradients, by name or by index. */
#ifndef TEX_RAMP_PICK_H
#define TEX_RAMP_PICK_H

#include "core/common.h"

/* Finds `pick` among `count` names, or else takes it as an index. `noun` is for the message. */
typedef const char *tex_name_getter(const void *owner, size_t index);
tex_status tex_pick(size_t *index, const char *pick, tex_name_getter *name_at, const void *owner,
                    size_t count, const char *noun, tex_error *error);

#endif

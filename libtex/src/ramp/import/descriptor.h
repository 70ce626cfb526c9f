/* Photoshop's descriptors: nested records of keys and typed values, in big-endian bytes. */
#ifndef TEX_RAMP_IMPORT_DESCRIPTOR_H
#define TEX_RAMP_IMPORT_DESCRIPTOR_H

#include "core/text.h"

/* A value inside bytes that have been checked. `type` is NULL for one that is not there; every
 * function accepts that, and a value of the wrong type. */
typedef struct tex_value {
    const char *type; /* four letters */
    const uint8_t *start;
    const uint8_t *end; /* of all the bytes */
} tex_value;

/* Returns the descriptor at `bytes`, or no value if it is cut off or damaged. */
tex_value tex_descriptor_open(const uint8_t *bytes, size_t size);

tex_value tex_descriptor_get(tex_value descriptor, const char *key);
/* Whether a descriptor's class, or an enumeration's choice, is `id`. */
bool tex_descriptor_is(tex_value value, const char *id);
/* Leaves `*number` alone unless the value is a finite number. */
bool tex_descriptor_number(tex_value value, double *number);
/* As UTF-8, cut to fit. */
void tex_descriptor_text(tex_value value, char *text, size_t size);

/* Walks a list: `*item` gets the first, and the count is returned. */
size_t tex_descriptor_items(tex_value list, tex_value *item);
tex_value tex_descriptor_next(tex_value item);

#endif

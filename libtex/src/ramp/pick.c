#include "ramp/pick.h"

#include "params/table.h"

#include <math.h>
#include <string.h>

tex_status tex_pick(size_t *index, const char *pick, tex_name_getter *name_at, const void *owner,
                    size_t count, const char *noun, tex_error *error) {
    *index = count;
    for (size_t i = 0; name_at && i < count; i++) {
        const bool exact = strcmp(pick, name_at(owner, i)) == 0;
        if (exact || (*index == count && tex_same_word(name_at(owner, i), pick)))
            *index = i;
        if (exact)
            break;
    }
    double number = -1;
    if (*index == count && tex_parse_numbers(&number, 1, pick) == 1 && number >= 0 &&
        number < (double)count && number == floor(number))
        *index = (size_t)number;
    if (*index < count)
        return TEX_OK;
    const char *nearest = NULL;
    for (size_t i = 0; name_at && i < count; i++)
        nearest = tex_nearer_word(pick, nearest, name_at(owner, i));
    if (nearest && *nearest)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "has no %s \"%.80s\"; did you mean \"%.80s\"?",
                        noun, pick, nearest);
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "has no %s \"%.80s\"; give an index from 0 to %zu%s",
                    noun, pick, count - 1,
                    name_at ? ", or a name that `texkit ramp SOURCE --list` shows" : "");
}

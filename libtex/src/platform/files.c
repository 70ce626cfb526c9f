/* What is the same on every system. */
#include "platform/files.h"

#include <errno.h>

int tex_compare_file_ids(const void *a, const void *b) {
    const tex_file_id *first = a;
    const tex_file_id *second = b;
    if (first->volume != second->volume)
        return first->volume < second->volume ? -1 : 1;
    return (first->number > second->number) - (first->number < second->number);
}

bool tex_file_is_unchanged(tex_file_status before, tex_file_status after) {
    return before.kind == after.kind && tex_compare_file_ids(&before.id, &after.id) == 0 &&
           before.size == after.size && before.changed == after.changed;
}

int tex_remove_tree(const char *path) {
    if (tex_remove(path) == 0)
        return 0;
    tex_listing *listing = tex_listing_open(path);
    if (!listing)
        return errno;
    tex_folder_entry entry;
    while (tex_listing_next(listing, &entry)) {
        char inner[TEX_PATH_SIZE];
        if (snprintf(inner, sizeof inner, "%s/%s", path, entry.name) >= TEX_PATH_SIZE)
            continue;
        /* Whatever stays makes the last step fail. */
        (void)(entry.link ? tex_remove(inner) : tex_remove_tree(inner));
    }
    tex_listing_close(listing);
    return tex_remove(path);
}

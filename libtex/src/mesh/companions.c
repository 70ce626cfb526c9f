/* Finds the files that a mesh names. Exporters often write paths from their author's disk, in a
 * letter case that only Windows forgives. */
#include "core/path.h"
#include "mesh/readers.h"

#include <string.h>

/* Adds one name to the folder in `path`, spelt as the folder spells it. */
static bool descend(char path[TEX_TEXT_SIZE], const char *name, size_t length) {
    const size_t folder_length = strlen(path);
    char *own_name = path + folder_length;
    if (!tex_format_text(own_name, TEX_TEXT_SIZE - folder_length, "%.*s", (int)length, name))
        return false;
    if (tex_path_status(path).kind != TEX_FILE_MISSING)
        return true;
    *own_name = '\0';
    tex_listing *listing = tex_listing_open(path[0] ? path : ".");
    if (!listing)
        return false;
    for (tex_folder_entry entry; tex_listing_next(listing, &entry);) {
        const bool fits =
            strlen(entry.name) == length && tex_strncasecmp(entry.name, name, length) == 0;
        if (fits && (!*own_name || strcmp(entry.name, own_name) < 0))
            memcpy(own_name, entry.name, length + 1);
    }
    tex_listing_close(listing);
    return *own_name != '\0';
}

/* Follows `relative` from the folder of `owner`. */
static bool follow(char found[TEX_TEXT_SIZE], const char *owner, const char *relative) {
    tex_format_text(found, TEX_TEXT_SIZE, "%.*s", (int)(tex_path_name(owner) - owner), owner);
    for (const char *name = relative;; name++) {
        const size_t length = strcspn(name, "/\\");
        const bool is_here = length == 0 || (length == 1 && name[0] == '.');
        if (!is_here && !descend(found, name, length))
            return false;
        name += length;
        const size_t end = strlen(found);
        if (!*name)
            return tex_path_status(found).kind == TEX_FILE_REGULAR;
        if (!is_here && !tex_format_text(found + end, TEX_TEXT_SIZE - end, "/"))
            return false;
    }
}

bool tex_find_companion(char found[TEX_TEXT_SIZE], const char *owner, const char *written) {
    if (strlen(written) >= TEX_TEXT_SIZE)
        return false;
    /* Merely asking after a network path would make Windows log in there. */
    const bool is_remote = strspn(written, "/\\") > 1;
    if (!is_remote && tex_path_is_absolute(written) &&
        tex_path_status(written).kind == TEX_FILE_REGULAR)
        return tex_format_text(found, TEX_TEXT_SIZE, "%s", written);
    /* Ever shorter tails of the path, down to the file's name. */
    const char *tail = written;
    for (;; tail += strcspn(tail, "/\\") + 1) {
        if (follow(found, owner, tail))
            return true;
        if (!strpbrk(tail, "/\\"))
            break;
    }
    char nested[TEX_TEXT_SIZE];
    return (tex_format_text(nested, sizeof nested, "textures/%s", tail) &&
            follow(found, owner, nested)) ||
           (tex_format_text(nested, sizeof nested, "../textures/%s", tail) &&
            follow(found, owner, nested));
}

bool tex_find_texture(char found[TEX_TEXT_SIZE], const tex_mesh_draft *draft, const char *owner,
                      const char *written) {
    if (tex_find_companion(found, owner, written) ||
        (owner != draft->path && tex_find_companion(found, draft->path, written)))
        return true;
    tex_notify(draft->context, TEX_WARNING,
               "%s: cannot find the texture \"%.300s\", so it is left out; put it beside the mesh",
               owner, written);
    return false;
}

/* Finds the files that a mesh names, and holds it to those that it may read. Exporters often write
 * paths from their author's disk, in a letter case that only Windows forgives. */
#include "core/path.h"
#include "mesh/readers.h"

#include <string.h>

/* Of a path from another machine, at most this many last folders are tried. */
enum { DEEPEST_TAIL = 8 };

static bool lies_in(const char *real, const char *folder) {
    char top[TEX_PATH_SIZE];
    if (tex_real_path(top, folder) != 0)
        return false;
    const size_t length = strlen(top);
    return strncmp(real, top, length) == 0 && (real[length] == '/' || top[length - 1] == '/');
}

static bool is_in_reach(const char *path, const char *mesh, tex_reach reach) {
    char real[TEX_PATH_SIZE];
    char folder[TEX_TEXT_SIZE];
    char parent[TEX_TEXT_SIZE];
    if (tex_real_path(real, path) != 0 ||
        !tex_format_text(folder, sizeof folder, "%.*s.", (int)(tex_path_name(mesh) - mesh), mesh))
        return false;
    return lies_in(real, folder) ||
           (reach == TEX_REACH_IMAGE &&
            (lies_in(real, ".") ||
             (tex_format_text(parent, sizeof parent, "%s/..", folder) && lies_in(real, parent))));
}

static bool take(tex_companion *file, const tex_mesh_builder *builder, const char *path) {
    const tex_file_kind kind = tex_path_status(path).kind;
    file->special |= kind == TEX_FILE_SPECIAL;
    if (kind != TEX_FILE_REGULAR)
        return false;
    if (is_in_reach(path, builder->path, file->reach))
        return tex_format_text(file->path, sizeof file->path, "%s", path);
    file->out_of_reach = true;
    return false;
}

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
static bool follow(tex_companion *file, const tex_mesh_builder *builder, const char *owner,
                   const char *relative) {
    char found[TEX_TEXT_SIZE];
    tex_format_text(found, TEX_TEXT_SIZE, "%.*s", (int)(tex_path_name(owner) - owner), owner);
    for (const char *name = relative;; name++) {
        const size_t length = strcspn(name, "/\\");
        const bool is_here = length == 0 || (length == 1 && name[0] == '.');
        if (!is_here && !descend(found, name, length))
            return false;
        name += length;
        const size_t end = strlen(found);
        if (!*name)
            return take(file, builder, found);
        if (!is_here && !tex_format_text(found + end, TEX_TEXT_SIZE - end, "/"))
            return false;
    }
}

static bool seek(tex_companion *file, const tex_mesh_builder *builder, const char *owner,
                 const char *written) {
    /* Merely asking after a network path would make Windows log in there. */
    const bool is_remote = strspn(written, "/\\") > 1;
    if ((!is_remote && tex_path_is_absolute(written) && take(file, builder, written)) ||
        follow(file, builder, owner, written))
        return true;
    size_t depth = 0;
    for (const char *c = written; *c; c++)
        depth += *c == '/' || *c == '\\';
    /* Ever shorter tails of the path, down to the file's name. */
    const char *tail = written;
    while (depth-- > 0) {
        tail += strcspn(tail, "/\\") + 1;
        if (depth <= DEEPEST_TAIL && follow(file, builder, owner, tail))
            return true;
    }
    char nested[TEX_TEXT_SIZE];
    return tex_format_text(nested, sizeof nested, "../textures/%s", tail) &&
           (follow(file, builder, owner, nested + strlen("../")) ||
            (file->reach == TEX_REACH_IMAGE && follow(file, builder, owner, nested)));
}

tex_status tex_seek_companion(tex_companion *file, tex_mesh_builder *builder, const char *owner,
                              const char *written, tex_error *error) {
    if (file->path[0] || strlen(written) >= TEX_TEXT_SIZE)
        return TEX_OK;
    TEX_TRY(tex_check_mesh_limit(++builder->search_count, TEX_MAX_MESH_FILES, "files", error));
    if (!seek(file, builder, owner, written) && owner != builder->path)
        seek(file, builder, builder->path, written);
    return TEX_OK;
}

tex_status tex_settle_companion(const tex_companion *file, const tex_mesh_builder *builder,
                                const char *what, const char *written, const char *lost,
                                tex_error *error) {
    if (file->path[0])
        return TEX_OK;
    if (file->special)
        return TEX_FAIL(error, TEX_ERROR_IO,
                        "%s \"%.300s\" is a pipe or a device; put a file in its place", what,
                        written);
    if (file->out_of_reach && file->reach == TEX_REACH_DATA)
        return TEX_FAIL(error, TEX_ERROR_IO,
                        "%s \"%.300s\" leads out of the mesh's folder, and is not read; if it "
                        "belongs to the mesh, copy it beside it",
                        what, written);
    if (!lost)
        return TEX_FAIL(error, TEX_ERROR_IO, "cannot find %s \"%.300s\"; put that file beside it",
                        what, written);
    tex_notify(builder->context, TEX_WARNING,
               "%s: cannot find %s \"%.300s\"%s, so %s; put it beside the mesh", builder->path,
               what, written, file->out_of_reach ? " near the mesh or in the working folder" : "",
               lost);
    return TEX_OK;
}

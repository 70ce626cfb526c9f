/* A new guid is a hash of the asset's place in its project, so that a clean build in any checkout
 * gives the same one. An asset that was moved away from that place still has it, though. */
#include "engine/unity_guid.h"

#include "core/hash.h"
#include "core/path.h"
#include "engine/lines.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Keeps the cost of filling one folder in step with the number of files. */
enum { MOST_NEIGHBOURS = 256, DEEPEST_FOLDER = 32 };

tex_guid tex_guid_in(const tex_buffer *meta) {
    tex_guid guid = {""};
    const size_t offset = tex_find_value(meta, (tex_lines){0, meta->size}, 0, "guid", ':');
    const char *digits = tex_value_at(meta, offset);
    if (strspn(digits, "0123456789abcdefABCDEF") == sizeof guid.text - 1)
        memcpy(guid.text, digits, sizeof guid.text - 1);
    return guid;
}

static tex_status read_guid(tex_guid *guid, const char *meta_path, tex_error *error) {
    tex_buffer meta = {0};
    const tex_status status = tex_read_settings_file(&meta, meta_path, error);
    *guid = status == TEX_OK ? tex_guid_in(&meta) : (tex_guid){""};
    tex_buffer_free(&meta);
    return status;
}

tex_status tex_unity_read_guid(tex_guid *guid, const char *asset_path, tex_error *error) {
    char path[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(path, error, "%s.meta", asset_path));
    return read_guid(guid, path, error);
}

typedef struct guid_search {
    const char *name; /* of the .meta files to read in any subfolder; NULL for all in one folder */
    size_t reads_left;
    tex_buffer found; /* their guids */
} guid_search;

/* What cannot be read is not Unity's to import either. */
static void collect_guids(guid_search *search, const char *folder, int depth) {
    DIR *entries = opendir(folder);
    search->found.failed |= !entries && errno == ENOMEM;
    const struct dirent *entry = NULL;
    while (entries && search->reads_left > 0 && (entry = readdir(entries))) {
        const bool descends = search->name && entry->d_type == DT_DIR && depth < DEEPEST_FOLDER;
        const bool wanted = search->name ? strcmp(entry->d_name, search->name) == 0
                                         : strcmp(tex_path_extension(entry->d_name), ".meta") == 0;
        char path[TEX_TEXT_SIZE];
        if (entry->d_name[0] == '.' || !(descends || wanted) ||
            !tex_format_text(path, sizeof path, "%s/%s", folder, entry->d_name))
            continue;
        if (descends) {
            collect_guids(search, path, depth + 1);
        } else {
            tex_guid guid;
            search->found.failed |= read_guid(&guid, path, NULL) == TEX_ERROR_MEMORY;
            tex_buffer_print(&search->found, "%s\n", guid.text);
            search->reads_left--;
        }
    }
    if (entries)
        closedir(entries);
}

static bool holds(const char *folder, int length, const char *name) {
    char path[TEX_TEXT_SIZE];
    return tex_format_text(path, sizeof path, "%.*s/%s", length, folder, name) &&
           access(path, F_OK) == 0;
}

/* The length of the project's own path within `place`, or 0 outside any. */
static int project_length(const char *place) {
    int length = (int)strlen(place);
    while (length > 0 && (place[length] != '/' || !(holds(place, length, "ProjectSettings") ||
                                                    holds(place, length, ".git"))))
        length--;
    return length;
}

tex_status tex_unity_new_guid(tex_guid *guid, const char *asset_path, tex_error *error) {
    char place[TEX_TEXT_SIZE];
    tex_path_absolute(place, asset_path);
    const int project = project_length(place);

    /* Renaming an asset keeps its folder, and moving one keeps its name. */
    char folder[TEX_TEXT_SIZE];
    char name[TEX_TEXT_SIZE];
    guid_search search = {.reads_left = MOST_NEIGHBOURS};
    tex_format_text(folder, sizeof folder, "%.*s.", (int)(tex_path_name(place) - place), place);
    collect_guids(&search, folder, 0);
    tex_format_text(name, sizeof name, "%s.meta", tex_path_name(place));
    tex_format_text(folder, sizeof folder, "%.*s/Assets", project, place);
    search = (guid_search){name, SIZE_MAX, search.found};
    if (project > 0)
        collect_guids(&search, folder, 0);

    tex_hash hash = tex_hash_bytes(place + project, strlen(place + project));
    while (search.found.data && strstr(search.found.data, hash.text))
        hash = tex_hash_bytes(hash.text, sizeof hash.text);
    memcpy(guid->text, hash.text, sizeof guid->text);
    const tex_status status = tex_buffer_status(&search.found, error);
    tex_buffer_free(&search.found);
    return status;
}

tex_status tex_unity_guid(tex_guid *guid, const char *asset_path, tex_error *error) {
    TEX_TRY(tex_unity_read_guid(guid, asset_path, error));
    return guid->text[0] ? TEX_OK : tex_unity_new_guid(guid, asset_path, error);
}

/* A new guid is a hash of the asset's place in its project, so that a clean build in any checkout
 * gives the same one. An asset that was moved away from that place still has it, though: renaming
 * keeps its folder, and moving keeps its name, so those are where the guid is looked for. */
#include "engine/unity/guid.h"

#include "core/hash.h"
#include "core/path.h"
#include "engine/lines.h"
#include "platform/threads.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A lone call reads no more neighbours than this, which keeps the cost of filling one folder in
 * step with the number of files. */
enum { MOST_NEIGHBOURS = 256, DEEPEST_FOLDER = 32 };

typedef struct meta_file {
    char *path;
    tex_guid guid; /* of a neighbour; the others are read when their name comes up */
} meta_file;

/* The .meta files of one folder, or of a whole tree. */
typedef struct meta_list {
    struct meta_list *next;
    char *folder;
    bool is_tree;
    tex_buffer files; /* of meta_file: a tree's by name, and a folder's by guid */
} meta_list;

struct tex_unity_project {
    tex_mutex lock;
    meta_list *lists;
    size_t most_neighbours;
};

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

static meta_file *files_of(const meta_list *list) {
    return (meta_file *)(void *)list->files.data;
}

static size_t count_of(const meta_list *list) {
    return list->files.size / sizeof(meta_file);
}

static void add_file(meta_list *list, const char *path) {
    meta_file file = {tex_strdup(path), {""}};
    list->files.failed |=
        !file.path || (!list->is_tree && read_guid(&file.guid, path, NULL) == TEX_ERROR_MEMORY);
    if (!list->files.failed)
        tex_buffer_append(&list->files, &file, sizeof file);
    if (list->files.failed)
        free(file.path);
}

/* What cannot be read is not Unity's to import either. */
static void collect(meta_list *list, const char *folder, int depth, size_t most) {
    tex_listing *listing = tex_listing_open(folder);
    if (!listing) {
        list->files.failed |= errno == ENOMEM;
        return;
    }
    tex_folder_entry entry;
    while (count_of(list) < most && tex_listing_next(listing, &entry)) {
        const bool descends =
            list->is_tree && entry.kind == TEX_FILE_FOLDER && !entry.link && depth < DEEPEST_FOLDER;
        char path[TEX_TEXT_SIZE];
        if (entry.hidden || !(descends || strcmp(tex_path_extension(entry.name), ".meta") == 0) ||
            !tex_format_text(path, sizeof path, "%s/%s", folder, entry.name))
            continue;
        if (descends)
            collect(list, path, depth + 1, most);
        else
            add_file(list, path);
    }
    tex_listing_close(listing);
}

static const char *key_of(const meta_list *list, size_t index) {
    const meta_file *file = &files_of(list)[index];
    return list->is_tree ? tex_path_name(file->path) : file->guid.text;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(tex_path_name(((const meta_file *)a)->path),
                  tex_path_name(((const meta_file *)b)->path));
}

static int compare_guids(const void *a, const void *b) {
    return strcmp(((const meta_file *)a)->guid.text, ((const meta_file *)b)->guid.text);
}

/* The index of the first file whose key is not below `key`. */
static size_t first_with(const meta_list *list, const char *key) {
    size_t low = 0;
    for (size_t high = count_of(list); low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(key_of(list, middle), key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static meta_list *make_list(tex_unity_project *project, const char *folder, bool is_tree) {
    meta_list *list = malloc(sizeof *list);
    char *copy = tex_strdup(folder);
    if (!list || !copy) {
        free(list);
        free(copy);
        return NULL;
    }
    *list = (meta_list){project->lists, copy, is_tree, {0}};
    project->lists = list;
    collect(list, folder, 0, is_tree ? SIZE_MAX : project->most_neighbours);
    if (count_of(list) > 0)
        qsort(files_of(list), count_of(list), sizeof(meta_file),
              is_tree ? compare_names : compare_guids);
    return list;
}

/* A list never changes once it is made. NULL if memory runs out. */
static const meta_list *list_of(tex_unity_project *project, const char *folder, bool is_tree) {
    tex_mutex_lock(&project->lock);
    const meta_list *list = project->lists;
    while (list && (list->is_tree != is_tree || strcmp(list->folder, folder) != 0))
        list = list->next;
    if (!list)
        list = make_list(project, folder, is_tree);
    tex_mutex_unlock(&project->lock);
    return list && !list->files.failed ? list : NULL;
}

/* The asset's own .meta file is passed over: another build may have just written it. */
static tex_status look_for(bool *taken, const meta_list *list, const char *guid,
                           const char *own_meta, tex_error *error) {
    if (!list)
        return TEX_FAIL_MEMORY(error);
    const char *key = list->is_tree ? tex_path_name(own_meta) : guid;
    for (size_t i = first_with(list, key); i < count_of(list) && strcmp(key_of(list, i), key) == 0;
         i++) {
        meta_file file = files_of(list)[i];
        if (list->is_tree && read_guid(&file.guid, file.path, NULL) == TEX_ERROR_MEMORY)
            return TEX_FAIL_MEMORY(error);
        *taken |= strcmp(file.guid.text, guid) == 0 && !tex_same_file(file.path, own_meta);
    }
    return TEX_OK;
}

static bool holds(const char *folder, int length, const char *name) {
    char path[TEX_TEXT_SIZE];
    return tex_format_text(path, sizeof path, "%.*s/%s", length, folder, name) &&
           tex_path_status(path).kind != TEX_FILE_MISSING;
}

/* The length of the project's own path within `place`, or 0 outside any. */
static int project_length(const char *place) {
    int length = (int)strlen(place);
    while (length > 0 && (place[length] != '/' || !(holds(place, length, "ProjectSettings") ||
                                                    holds(place, length, ".git"))))
        length--;
    return length;
}

static tex_status choose_guid(tex_unity_project *project, tex_guid *guid, const char *asset_path,
                              tex_error *error) {
    char place[TEX_TEXT_SIZE];
    char meta[TEX_TEXT_SIZE];
    char folder[TEX_TEXT_SIZE];
    char assets[TEX_TEXT_SIZE];
    tex_path_absolute(place, asset_path);
    const int root = project_length(place);
    TEX_TRY(tex_path_format(meta, error, "%s.meta", place));
    TEX_TRY(tex_path_format(folder, error, "%.*s.", (int)(tex_path_name(place) - place), place));
    TEX_TRY(tex_path_format(assets, error, "%.*s/Assets", root, place));
    for (tex_hash hash = tex_hash_bytes(place + root, strlen(place + root));;
         hash = tex_hash_bytes(hash.text, sizeof hash.text)) {
        bool taken = false;
        TEX_TRY(look_for(&taken, list_of(project, folder, false), hash.text, meta, error));
        if (root > 0)
            TEX_TRY(look_for(&taken, list_of(project, assets, true), hash.text, meta, error));
        memcpy(guid->text, hash.text, sizeof guid->text);
        if (!taken)
            return TEX_OK;
    }
}

tex_status tex_unity_names_material(bool *found, tex_unity_project *project, const char *text,
                                    const char *asset_path, tex_error *error) {
    static const char *const trees[] = {"/Assets", "/Packages", "/Library/PackageCache"};
    char place[TEX_TEXT_SIZE];
    tex_path_absolute(place, asset_path);
    const int root = project_length(place);
    *found = false;
    for (size_t t = 0; t < (root ? TEX_COUNT_OF(trees) : 1) && !*found; t++) {
        char folder[TEX_TEXT_SIZE];
        TEX_TRY(tex_path_format(folder, error, "%.*s%s",
                                root ? root : (int)(tex_path_name(place) - place), place,
                                root ? trees[t] : "."));
        const meta_list *list = list_of(project, folder, true);
        if (!list)
            return TEX_FAIL_MEMORY(error);
        for (size_t i = 0; i < count_of(list) && !*found; i++) {
            meta_file file = files_of(list)[i];
            if (strstr(file.path, ".mat.meta") &&
                read_guid(&file.guid, file.path, NULL) == TEX_ERROR_MEMORY)
                return TEX_FAIL_MEMORY(error);
            *found = file.guid.text[0] && strstr(text, file.guid.text);
        }
    }
    return TEX_OK;
}

static void forget(tex_unity_project *project) {
    while (project->lists) {
        meta_list *list = project->lists;
        project->lists = list->next;
        for (size_t i = 0; i < count_of(list); i++)
            free(files_of(list)[i].path);
        tex_buffer_free(&list->files);
        free(list->folder);
        free(list);
    }
    tex_mutex_destroy(&project->lock);
}

tex_status tex_unity_project_create(tex_unity_project **project, tex_error *error) {
    *project = malloc(sizeof **project);
    if (!*project)
        return TEX_FAIL_MEMORY(error);
    **project = (tex_unity_project){TEX_MUTEX_INIT, NULL, SIZE_MAX};
    return TEX_OK;
}

void tex_unity_project_free(tex_unity_project *project) {
    if (project)
        forget(project);
    free(project);
}

tex_status tex_unity_project_guid(tex_unity_project *project, tex_guid *guid,
                                  const char *asset_path, tex_error *error) {
    TEX_TRY(tex_unity_read_guid(guid, asset_path, error));
    if (guid->text[0])
        return TEX_OK;
    tex_unity_project alone = {TEX_MUTEX_INIT, NULL, MOST_NEIGHBOURS};
    const tex_status status = choose_guid(project ? project : &alone, guid, asset_path, error);
    forget(&alone);
    return status;
}

#include <tex/folder.h>

#include "core/path.h"
#include "platform/libc.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct folder_walk {
    tex_file_list *files;
    tex_file_filter *wanted;
    void *user;
    const tex_context *context;
    /* Links wait until all else is walked, so that a folder is found by its own name if it can. */
    tex_file_list links;
    tex_buffer entered; /* of tex_file_id, sorted */
} folder_walk;

bool tex_is_folder(const char *path) {
    return tex_path_status(path).kind == TEX_FILE_FOLDER;
}

tex_status tex_file_list_add(tex_file_list *list, const char *path, tex_error *error) {
    /* The capacity is the next power of two. */
    if ((list->count & (list->count - 1)) == 0) {
        char **grown = realloc(list->paths, TEX_MAX(2 * list->count, 1) * sizeof *grown);
        if (!grown)
            return TEX_FAIL_MEMORY(error);
        list->paths = grown;
    }
    list->paths[list->count] = tex_strdup(path);
    if (!list->paths[list->count])
        return TEX_FAIL_MEMORY(error);
    list->count++;
    return TEX_OK;
}

void tex_file_list_free(tex_file_list *list) {
    if (!list)
        return;
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (tex_file_list){0};
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void sort_from(tex_file_list *list, size_t first) {
    if (list->count > first)
        qsort(list->paths + first, list->count - first, sizeof *list->paths, compare_paths);
}

/* Notes the folder as entered, and gives false if it already was. */
static bool enter_once(tex_buffer *entered, const char *folder) {
    const tex_file_id id = tex_path_status(folder).id;
    const size_t count = entered->size / sizeof id;
    if (id.number == 0 || !tex_buffer_extend(entered, sizeof id))
        return !entered->failed; /* some network drives number nothing */
    tex_file_id *ids = (tex_file_id *)(void *)entered->data;
    size_t place = 0;
    for (size_t end = count; place < end;) {
        const size_t middle = (place + end) / 2;
        if (tex_compare_file_ids(&ids[middle], &id) < 0)
            place = middle + 1;
        else
            end = middle;
    }
    if (place < count && tex_compare_file_ids(&ids[place], &id) == 0) {
        entered->size -= sizeof id;
        return false;
    }
    memmove(&ids[place + 1], &ids[place], (count - place) * sizeof id);
    ids[place] = id;
    return true;
}

static void rule_out_parents(tex_buffer *entered, const char *folder) {
    char real[TEX_PATH_SIZE];
    if (tex_real_path(real, folder) != 0)
        return;
    for (size_t end = strlen(real); end-- > tex_path_root_length(real);) {
        if (real[end - 1] == '/') {
            real[end] = '\0';
            enter_once(entered, real);
        }
    }
}

bool tex_is_unity_cache(const char *path) {
    char assets[TEX_TEXT_SIZE];
    return strcmp(tex_path_name(path), "Library") == 0 &&
           tex_path_beside(assets, path, "Assets", NULL) == TEX_OK && tex_is_folder(assets);
}

/* Unity keeps its cache beside Assets, so a Library within Assets is the artist's own. */
static bool is_unity_library(const folder_walk *walk, const char *path) {
    char place[TEX_TEXT_SIZE];
    if (strcmp(tex_path_name(path), "Library") != 0)
        return false;
    if (tex_is_unity_cache(path))
        return true;
    tex_path_absolute(place, path);
    if (strstr(place, "/Assets/"))
        return false;
    tex_notify(walk->context, TEX_NOTE, "%s: left out as Unity's cache; name it to have it read",
               path);
    return true;
}

static tex_status take_entry(folder_walk *walk, tex_file_list *subfolders, const char *folder,
                             const tex_folder_entry *entry, tex_error *error) {
    char path[TEX_TEXT_SIZE];
    const bool joined = !*tex_path_name(folder);
    TEX_TRY(tex_path_format(path, error, "%s%s%s", folder, joined ? "" : "/", entry->name));
    if (entry->kind == TEX_FILE_FOLDER) {
        return is_unity_library(walk, path)
                   ? TEX_OK
                   : tex_file_list_add(entry->link ? &walk->links : subfolders, path, error);
    }
    if (entry->kind == TEX_FILE_SPECIAL || (walk->wanted && !walk->wanted(walk->user, path)))
        return TEX_OK;
    if (entry->kind == TEX_FILE_REGULAR)
        return tex_file_list_add(walk->files, path, error);
    tex_notify(walk->context, TEX_WARNING, "%s: is a link that leads nowhere; left out", path);
    return TEX_OK;
}

static tex_status walk_folder(folder_walk *walk, const char *folder, bool top, tex_error *error) {
    if (!enter_once(&walk->entered, folder))
        return tex_buffer_status(&walk->entered, error);
    tex_listing *listing = tex_listing_open(folder);
    if (!listing && (top || errno == ENOMEM))
        return tex_fail_system(error, folder, "cannot list", errno);
    if (!listing) {
        tex_notify(walk->context, TEX_WARNING, "%s: cannot list: %s; left out", folder,
                   strerror(errno));
        return TEX_OK;
    }
    tex_file_list subfolders = {0};
    tex_folder_entry entry;
    tex_status status = TEX_OK;
    while (status == TEX_OK && tex_listing_next(listing, &entry)) {
        if (!entry.hidden)
            status = take_entry(walk, &subfolders, folder, &entry, error);
    }
    tex_listing_close(listing);
    sort_from(&subfolders, 0);
    for (size_t i = 0; i < subfolders.count && status == TEX_OK; i++)
        status = walk_folder(walk, subfolders.paths[i], false, error);
    tex_file_list_free(&subfolders);
    return status;
}

tex_status tex_folder_files(tex_file_list *list, const char *folder, tex_file_filter *wanted,
                            void *user, const tex_context *context, tex_error *error) {
    folder_walk walk = {.files = list, .wanted = wanted, .user = user, .context = context};
    const size_t first = list->count;
    tex_status status = walk_folder(&walk, folder, true, error);
    if (walk.links.count > 0)
        rule_out_parents(&walk.entered, folder);
    for (size_t i = 0, sorted = 0; i < walk.links.count && status == TEX_OK; i++) {
        if (i == sorted) {
            sort_from(&walk.links, i);
            sorted = walk.links.count;
        }
        status = walk_folder(&walk, walk.links.paths[i], false, error);
    }
    sort_from(list, first);
    tex_file_list_free(&walk.links);
    tex_buffer_free(&walk.entered);
    return status;
}

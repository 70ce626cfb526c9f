/* Windows's shells leave wildcards to the program. */
#include "platform/libc.h"
#include "platform/windows/win32.h"

#include <shellapi.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

typedef struct word_list {
    char **words; /* with a NULL after them */
    size_t count;
    bool failed;
} word_list;

static void add(word_list *list, const char *word) {
    char **grown = realloc(list->words, (list->count + 2) * sizeof *grown);
    char *copy = grown ? tex_strdup(word) : NULL;
    list->words = grown ? grown : list->words;
    list->failed |= !copy;
    if (copy) {
        list->words[list->count++] = copy;
        list->words[list->count] = NULL;
    }
}

/* Adds the paths that `pattern` matches. Its first `settled` bytes are no wildcards. Windows's own
 * matching is not used, since *.tif also finds a.tiff by its short name. */
static void add_matches(word_list *list, const char *pattern, size_t settled) {
    const char *wildcard = strpbrk(pattern + settled, "*?");
    if (!wildcard) {
        if (tex_path_status(pattern).kind != TEX_FILE_MISSING)
            add(list, pattern);
        return;
    }
    const char *name = wildcard;
    while (name > pattern + settled && !tex_is_separator(name[-1]))
        name--;
    const char *rest = wildcard + strcspn(wildcard, "/\\");
    const int folder_length = (int)(name - pattern);
    char path[TEX_PATH_SIZE];
    char wanted[TEX_PATH_SIZE];
    snprintf(path, sizeof path, "%.*s.", folder_length, pattern);
    snprintf(wanted, sizeof wanted, "%.*s", (int)(rest - name), name);
    tex_listing *listing = tex_listing_open(path);
    tex_folder_entry entry;
    while (listing && tex_listing_next(listing, &entry)) {
        if ((!entry.hidden || *wanted == '.') && tex_wildcard_matches(wanted, entry.name) &&
            snprintf(path, sizeof path, "%.*s%s%s", folder_length, pattern, entry.name, rest) <
                TEX_PATH_SIZE)
            add_matches(list, path, strlen(path) - strlen(rest));
    }
    tex_listing_close(listing);
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* As in sh, a pattern that matches nothing stays as it is. */
static void add_expanded(word_list *list, const char *word) {
    const size_t first = list->count;
    if (first > 0 && *word != '-' && strpbrk(word, "*?"))
        add_matches(list, word, tex_path_root_length(word));
    if (list->count == first)
        add(list, word);
    else
        qsort(list->words + first, list->count - first, sizeof *list->words, compare_words);
}

char **tex_expanded_arguments(int *count) {
    int given = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &given);
    static word_list list;
    list.failed = !wide;
    for (int i = 0; i < given && !list.failed; i++) {
        const size_t size = 3 * wcslen(wide[i]) + 1;
        char *word = malloc(size);
        list.failed = !word || tex_narrow(word, size, wide[i]) != 0;
        if (!list.failed)
            add_expanded(&list, word);
        free(word);
    }
    LocalFree(wide);
    *count = (int)list.count;
    return list.failed ? NULL : list.words;
}

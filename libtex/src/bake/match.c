/* Pairs objects by name. What follows "_high" is free, so "bolt_high_thread" and "bolt_high.001"
 * both go with "bolt_low". An object with no partner sees, or is seen by, everything. */
#include "bake/shell.h"
#include "core/path.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const low_words[] = {"lowpoly", "low", "lo", "lp", NULL};
static const char *const high_words[] = {"highpoly", "high", "hi", "hp", NULL};

static bool starts_with_word(const char *text, const char *const *words) {
    for (; *words; words++) {
        const char *end = text;
        if (tex_scan_word(&end, *words) && !isalpha((unsigned char)*end))
            return true;
    }
    return false;
}

/* FNV-1a of what precedes the last such word, in any letter case, or 0 if there is none. */
static uint64_t group_of(const char *name, const char *const *words) {
    uint64_t group = 0;
    uint64_t hash = 0xcbf29ce484222325U;
    for (const char *at = name; *at;) {
        if (at > name && strchr("_-. ", *at) && starts_with_word(at + 1, words))
            group = hash | 1;
        hash = (hash ^ tex_next_folded(&at)) * 0x100000001b3U;
    }
    return group;
}

static int compare_groups(const void *first, const void *second) {
    const uint64_t a = *(const uint64_t *)first;
    const uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* Gives each part its group, and lists them all in order. */
static bool name_groups(tex_shell *shells, size_t count, const char *const *words,
                        tex_buffer *all) {
    for (tex_shell *shell = shells; shell < shells + count; shell++) {
        const tex_mesh *mesh = shell->mesh;
        /* Among several files, one that names no objects, as an STL does not, is its own. */
        const char *file = count > 1 && mesh->file_count ? tex_path_name(mesh->files[0]) : "";
        shell->groups = calloc(mesh->part_count, sizeof *shell->groups);
        if (!shell->groups)
            return false;
        for (size_t i = 0; i < mesh->part_count; i++) {
            const uint64_t own = group_of(mesh->parts[i].name, words);
            shell->groups[i] = own ? own : group_of(file, words);
        }
        tex_buffer_append(all, shell->groups, mesh->part_count * sizeof *shell->groups);
    }
    if (all->data && !all->failed)
        qsort(all->data, all->size / sizeof(uint64_t), sizeof(uint64_t), compare_groups);
    return !all->failed;
}

static void keep_paired(tex_shell *shell, const tex_buffer *others) {
    bool any = false;
    for (size_t i = 0; i < shell->mesh->part_count; i++) {
        if (!bsearch(&shell->groups[i], others->data, others->size / sizeof(uint64_t),
                     sizeof(uint64_t), compare_groups))
            shell->groups[i] = 0;
        any |= shell->groups[i] != 0;
    }
    if (!any) {
        free(shell->groups);
        shell->groups = NULL;
    }
}

tex_status tex_match_names(tex_shell *low, tex_shell *highs, size_t count, tex_error *error) {
    tex_buffer of_low = {0};
    tex_buffer of_highs = {0};
    const bool named =
        name_groups(low, 1, low_words, &of_low) && name_groups(highs, count, high_words, &of_highs);
    if (named && of_low.data && of_highs.data) {
        keep_paired(low, &of_highs);
        for (size_t i = 0; i < count; i++)
            keep_paired(&highs[i], &of_low);
    }
    tex_buffer_free(&of_low);
    tex_buffer_free(&of_highs);
    return named ? TEX_OK : TEX_FAIL_MEMORY(error);
}

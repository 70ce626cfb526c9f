#include "core/cache.h"
#include "core/text.h"

#include <stdarg.h>
#include <stdlib.h>

/* Enough to undo a change or two, with their drafts, without making anything twice. */
enum { ROUNDS_KEPT = 4 };

typedef struct tex_cache_entry {
    struct tex_cache_entry *next;
    tex_hash key;
    uint64_t last_used; /* in rounds */
    void (*release)(void *value);
    max_align_t value[];
} entry;

static entry **link_to(tex_cache *cache, tex_hash key) {
    entry **link = &cache->first;
    while (*link && !tex_same_hash((*link)->key, key))
        link = &(*link)->next;
    return link;
}

static void unlink_entry(entry **link) {
    entry *old = *link;
    *link = old->next;
    old->release(old->value);
    free(old);
}

void *tex_cache_find(tex_cache *cache, tex_hash key) {
    entry *found = cache ? *link_to(cache, key) : NULL;
    if (!found)
        return NULL;
    found->last_used = cache->round;
    return found->value;
}

void *tex_cache_keep(tex_cache *cache, tex_hash key, void *value, size_t size,
                     void (*release)(void *value)) {
    entry *added = malloc(sizeof *added + size);
    if (!added) {
        release(value);
        return NULL;
    }
    *added = (entry){cache->first, key, cache->round, release};
    cache->first = added;
    return memcpy(added->value, value, size);
}

void tex_cache_drop(tex_cache *cache, tex_hash key) {
    entry **link = link_to(cache, key);
    if (*link)
        unlink_entry(link);
}

void tex_cache_next_round(tex_cache *cache) {
    cache->round++;
    for (entry **link = &cache->first; *link;) {
        if ((*link)->last_used + ROUNDS_KEPT < cache->round)
            unlink_entry(link);
        else
            link = &(*link)->next;
    }
}

void tex_cache_empty(tex_cache *cache) {
    while (cache->first)
        unlink_entry(&cache->first);
}

static void release_nothing(void *value) {
    (void)value;
}

void tex_cache_mark(tex_cache *cache, tex_hash key) {
    if (cache)
        (void)tex_cache_keep(cache, key, &key, 0, release_nothing);
}

void tex_note_once(const tex_context *context, const char *format, ...) {
    if (!context->notice)
        return;
    char message[TEX_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)tex_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    const tex_hash key = tex_hash_bytes(message, strlen(message));
    if (tex_cache_find(context->cache, key))
        return;
    tex_cache_mark(context->cache, key);
    tex_notify(context, TEX_NOTE, "%s", message);
}

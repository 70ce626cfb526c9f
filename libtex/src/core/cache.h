/* Costly results in memory, each known by the hash of what it was made from: maps, decoded images,
 * meshes, and the relief of a photograph. One thread at a time may use a cache. */
#ifndef TEX_CORE_CACHE_H
#define TEX_CORE_CACHE_H

#include "core/hash.h"

/* Start from {0}. */
typedef struct tex_cache {
    struct tex_cache_entry *first;
    bool lasts; /* it outlives one version of a material, so all that is made is worth keeping */
    uint64_t round;
} tex_cache;

/* NULL if there is none, or no cache. */
void *tex_cache_find(tex_cache *cache, tex_hash key);
/* Takes over a copy of the `size` bytes of `value`, on which `release` is called at the end. When
 * memory runs out, it releases `value` at once and returns NULL. */
void *tex_cache_keep(tex_cache *cache, tex_hash key, void *value, size_t size,
                     void (*release)(void *value));
/* Keeps only the key. Without the memory, or a cache, it is not found later. */
void tex_cache_mark(tex_cache *cache, tex_hash key);
void tex_cache_drop(tex_cache *cache, tex_hash key);
/* Starts a round, and drops whatever the last few had no use for. */
void tex_cache_next_round(tex_cache *cache);
void tex_cache_empty(tex_cache *cache);

/* A note that those who share the context's cache give only once. */
void tex_note_once(const tex_context *context, const char *format, ...) TEX_PRINTF(2);

#endif

#include "material/cache.h"

#include <stdlib.h>
#include <string.h>

/* Enough to undo a change or two, with their drafts, without making anything twice. */
enum { ROUNDS_KEPT = 4 };

static tex_held **link_to(tex_map_cache *cache, tex_hash digest) {
    tex_held **link = &cache->first;
    while (*link && !tex_same_hash((*link)->digest, digest))
        link = &(*link)->next;
    return link;
}

static void unlink_held(tex_held **link) {
    tex_held *held = *link;
    *link = held->next;
    tex_image_free(&held->image);
    free(held);
}

const tex_held *tex_cache_find(tex_map_cache *cache, tex_hash digest) {
    tex_held *held = *link_to(cache, digest);
    if (held)
        held->last_used = cache->round;
    return held;
}

tex_status tex_cache_hold(tex_map_cache *cache, tex_hash digest, tex_stream *stream,
                          tex_lineage lineage, const tex_held **held, tex_error *error) {
    tex_image image;
    const tex_meaning meaning = tex_stream_meaning(stream);
    TEX_TRY(tex_stream_collect(stream, &image, error));
    tex_held *entry = malloc(sizeof *entry);
    if (!entry) {
        tex_image_free(&image);
        return TEX_FAIL_MEMORY(error);
    }
    *entry = (tex_held){cache->first, digest, image, meaning, lineage, cache->round};
    *held = cache->first = entry;
    return TEX_OK;
}

void tex_cache_drop(tex_map_cache *cache, tex_hash digest) {
    tex_held **link = link_to(cache, digest);
    if (*link)
        unlink_held(link);
}

void tex_cache_next_round(tex_map_cache *cache) {
    cache->round++;
    for (tex_held **link = &cache->first; *link;) {
        if ((*link)->last_used + ROUNDS_KEPT < cache->round)
            unlink_held(link);
        else
            link = &(*link)->next;
    }
}

void tex_cache_empty(tex_map_cache *cache) {
    while (cache->first)
        unlink_held(&cache->first);
}

tex_status tex_map_cache_create(tex_map_cache **cache, tex_error *error) {
    *cache = calloc(1, sizeof **cache);
    if (!*cache)
        return TEX_FAIL_MEMORY(error);
    (*cache)->lasts = true;
    return TEX_OK;
}

void tex_map_cache_free(tex_map_cache *cache) {
    if (cache)
        tex_cache_empty(cache);
    free(cache);
}

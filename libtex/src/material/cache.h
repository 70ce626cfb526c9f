/* Maps and decoded images in memory, each known by the hash of how it was made. */
#ifndef TEX_MATERIAL_CACHE_H
#define TEX_MATERIAL_CACHE_H

#include "core/hash.h"

#include <tex/material.h>

/* What a recipe needs to know of an image, besides its pixels. */
typedef struct tex_lineage {
    float scale;   /* its size as a share of what it would be if nothing had been shrunk */
    bool deepened; /* it has 16 bits where the commands would have given it 8 */
} tex_lineage;

typedef struct tex_held {
    struct tex_held *next;
    tex_hash digest;
    tex_image image;
    tex_meaning meaning;
    tex_lineage lineage;
    uint64_t last_used; /* in rounds */
} tex_held;

/* Start from {0}. */
struct tex_map_cache {
    tex_held *first;
    bool lasts; /* it outlives one version of a material, so all that is made is worth keeping */
    uint32_t draft_side; /* the last that was asked for */
    uint64_t round;
    tex_hash shown[TEX_KIND_COUNT]; /* what the last round's scene holds */
};

/* NULL if there is none. */
const tex_held *tex_cache_find(tex_map_cache *cache, tex_hash digest);
/* Runs the stream into a new entry. */
tex_status tex_cache_hold(tex_map_cache *cache, tex_hash digest, tex_stream *stream,
                          tex_lineage lineage, const tex_held **held, tex_error *error);
void tex_cache_drop(tex_map_cache *cache, tex_hash digest);
/* Starts a round, and drops whatever the last few had no use for. */
void tex_cache_next_round(tex_map_cache *cache);
void tex_cache_empty(tex_map_cache *cache);

#endif

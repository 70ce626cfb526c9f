/* Union-find over an array of parents. A set is known by its lowest member. */
#ifndef TEX_BAKE_DISJOINT_SETS_H
#define TEX_BAKE_DISJOINT_SETS_H

#include <stdint.h>
#include <stdlib.h>

/* Each member on its own. NULL if memory ran out. */
static inline uint32_t *tex_sets_create(size_t count) {
    uint32_t *parents = calloc(count + 1, sizeof *parents);
    for (size_t i = 0; parents && i < count; i++)
        parents[i] = (uint32_t)i;
    return parents;
}

static inline uint32_t tex_sets_find(uint32_t *parents, uint32_t member) {
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static inline void tex_sets_join(uint32_t *parents, uint32_t a, uint32_t b) {
    const uint32_t first = tex_sets_find(parents, a);
    const uint32_t second = tex_sets_find(parents, b);
    parents[first < second ? second : first] = first < second ? first : second;
}

#endif

/* Finds equal vertices with an open-addressed hash table. */
#include "mesh/builder.h"

#include <stdlib.h>
#include <string.h>

/* Slots are fetched this many vertices ahead, so that a table beyond the cache costs no more. */
enum { LOOKAHEAD = 16 };

/* Position, normal and UV, as bits. */
typedef struct weld_key {
    uint32_t words[8];
} weld_key;

static weld_key key_of(const float *const arrays[3], size_t vertex) {
    float values[8] = {0};
    memcpy(values, arrays[0] + 3 * vertex, 3 * sizeof(float));
    if (arrays[1])
        memcpy(values + 3, arrays[1] + 3 * vertex, 3 * sizeof(float));
    if (arrays[2])
        memcpy(values + 6, arrays[2] + 2 * vertex, 2 * sizeof(float));
    for (size_t i = 0; i < TEX_COUNT_OF(values); i++)
        values[i] += 0; /* which makes -0 plain 0 */
    weld_key key;
    memcpy(key.words, values, sizeof values);
    return key;
}

static uint32_t hash_of(weld_key key) {
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    uint64_t hash = 0;
    for (size_t i = 0; i < TEX_COUNT_OF(key.words); i += 2) {
        hash = (hash ^ key.words[i] ^ (uint64_t)key.words[i + 1] << 32) * golden_ratio;
        hash ^= hash >> 29;
    }
    return (uint32_t)(hash * golden_ratio >> 32);
}

typedef struct weld_slot {
    uint32_t hash;
    uint32_t vertex_after; /* the vertex plus 1, and 0 while the slot is free */
} weld_slot;

uint32_t *tex_weld_vertices(const float *positions, const float *normals, const float *uvs,
                            uint32_t count) {
    const float *const arrays[] = {positions, normals, uvs};
    const uint64_t slot_count = (uint64_t)count * 3 / 2 + 1;
    weld_slot *slots = calloc(slot_count, sizeof *slots);
    uint32_t *firsts = slots ? calloc((size_t)count + LOOKAHEAD, sizeof *firsts) : NULL;
    /* Each entry holds its vertex's hash until the answer replaces it. */
    for (uint32_t vertex = 0; firsts && vertex < count; vertex++)
        firsts[vertex] = hash_of(key_of(arrays, vertex));
    for (uint32_t vertex = 0; firsts && vertex < count; vertex++) {
        __builtin_prefetch(&slots[firsts[vertex + LOOKAHEAD] * slot_count >> 32]);
        const uint32_t hash = firsts[vertex];
        size_t at = hash * slot_count >> 32;
        for (; slots[at].vertex_after; at = at + 1 < slot_count ? at + 1 : 0) {
            if (slots[at].hash != hash)
                continue;
            const weld_key own = key_of(arrays, vertex);
            const weld_key other = key_of(arrays, slots[at].vertex_after - 1);
            if (memcmp(own.words, other.words, sizeof own.words) == 0)
                break;
        }
        if (!slots[at].vertex_after)
            slots[at] = (weld_slot){hash, vertex + 1};
        firsts[vertex] = slots[at].vertex_after - 1;
    }
    free(slots);
    return firsts;
}

/* Selection by radix: one pass counts the top halves of the floats' bits, and a second counts the
 * bottom halves within just those bins that hold a wanted rank. */
#include "maps/percentiles.h"

#include <stdlib.h>
#include <string.h>

enum { HALF_BITS = 16, BINS = 1 << HALF_BITS, RANKS = 4 };

static const uint32_t SIGN = 1U << 31;

typedef struct tallies {
    uint32_t top[BINS];
    uint8_t slots[BINS]; /* which of `bottom` counts for a top bin; 0 for the unwanted */
    uint32_t bottom[RANKS + 1][BINS];
} tallies;

/* An integer that sorts as the float does. */
static uint32_t key_of(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits & SIGN ? ~bits : bits | SIGN;
}

static double value_of(uint32_t key) {
    const uint32_t bits = key & SIGN ? key & ~SIGN : ~key;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return (double)value;
}

/* Leaves `*rank` counted from the start of the bin that holds it. */
static uint32_t find_bin(const uint32_t counts[BINS], size_t *rank) {
    uint32_t bin = 0;
    while (*rank >= counts[bin])
        *rank -= counts[bin++];
    return bin;
}

static void select_ranks(double found[RANKS], size_t ranks[RANKS], const tex_plane *plane,
                         tallies *counts) {
    const size_t count = tex_plane_count(plane);
    for (size_t i = 0; i < count; i++)
        counts->top[key_of(plane->values[i]) >> HALF_BITS]++;
    uint32_t tops[RANKS];
    for (size_t r = 0; r < RANKS; r++) {
        tops[r] = find_bin(counts->top, &ranks[r]);
        counts->slots[tops[r]] = (uint8_t)(r + 1);
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t key = key_of(plane->values[i]);
        const uint8_t slot = counts->slots[key >> HALF_BITS];
        if (slot)
            counts->bottom[slot][key % BINS]++;
    }
    for (size_t r = 0; r < RANKS; r++) {
        const uint32_t bottom = find_bin(counts->bottom[counts->slots[tops[r]]], &ranks[r]);
        found[r] = value_of(tops[r] << HALF_BITS | bottom);
    }
}

tex_status tex_find_percentiles(double *low, double *high, const tex_plane *plane, double tail,
                                tex_error *error) {
    tallies *counts = calloc(1, sizeof *counts);
    if (!counts)
        return TEX_FAIL_MEMORY(error);
    const size_t last = tex_plane_count(plane) - 1;
    const double place = tail * (double)last;
    const size_t outer = (size_t)place;
    const size_t inner = TEX_MIN(outer + 1, last);
    double found[RANKS];
    select_ranks(found, (size_t[RANKS]){outer, inner, last - outer, last - inner}, plane, counts);
    free(counts);
    const double share = place - (double)outer;
    *low = found[0] + (found[1] - found[0]) * share;
    *high = found[2] + (found[3] - found[2]) * share;
    return TEX_OK;
}

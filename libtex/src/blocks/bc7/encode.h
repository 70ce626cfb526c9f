/* The BC7 encoder: one search, compiled for plain C and for each instruction set. */
#ifndef TEX_BLOCKS_BC7_ENCODE_H
#define TEX_BLOCKS_BC7_ENCODE_H

#include "blocks/bc7/format.h"

enum { TEX_BC7_MOST_POLISHES = 6 };

/* How far one quality searches. */
typedef struct tex_bc7_effort {
    /* By mode: how many of its best-ranked partitions, or of its rotations, are fitted. */
    uint8_t tries[TEX_BC7_MODES];
    uint8_t partitions[2]; /* that are ranked, of two and of three subsets */
    uint8_t rounds;        /* of least squares for each try */
    uint8_t polishes;      /* further fits, from other first guesses, of each mode's best try */
    uint8_t polish_rounds;
    float hope; /* a try is skipped if this share of its estimated error is no gain */
} tex_bc7_effort;

typedef void tex_bc7_encoder(uint8_t *blocks, const tex_block_rows *rows,
                             const tex_bc7_effort *effort);
tex_bc7_encoder tex_bc7_encode_plain, tex_bc7_encode_avx2, tex_bc7_encode_neon;

#endif

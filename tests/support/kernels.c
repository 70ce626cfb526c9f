#include "support/kernels.h"

#include <stdio.h>

const tex_context plain_kernels_context = {.plain_kernels = true};

void assert_kernels_agree(kernel_job *job, const void *input) {
    tex_buffer plain = {0};
    tex_buffer chosen = {0};
    job(&plain, &plain_kernels_context, input);
    job(&chosen, &(tex_context){0}, input);
    ASSERT_QUIETLY(plain.size > 0 && chosen.size == plain.size,
                   "the plain kernels gave %zu bytes, and the variant %zu", plain.size,
                   chosen.size);
    for (size_t i = 0; i < plain.size; i++)
        ASSERT_QUIETLY(plain.data[i] == chosen.data[i], "byte %zu of %zu is %u, but %u in plain C",
                       i, plain.size, (uint8_t)chosen.data[i], (uint8_t)plain.data[i]);
    tex_buffer_free(&plain);
    tex_buffer_free(&chosen);
}

bool has_variant(const void *plain, const void *chosen) {
    if (plain == chosen)
        puts("skipped: no SIMD variant to compare on this processor");
    return plain != chosen;
}

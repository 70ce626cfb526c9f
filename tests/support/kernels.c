#include "support/kernels.h"

#include <stdarg.h>
#include <stdio.h>

const tex_context plain_kernels_context = {.plain_kernels = true};

/* While a job is run again to explain a difference, its offset and the kernel that made it. */
static size_t differing = SIZE_MAX;
static char culprit[TEX_MESSAGE_SIZE] = "an unnamed kernel";

void name_kernel(const tex_buffer *result, const char *format, ...) {
    if (differing == SIZE_MAX || result->size > differing)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(culprit, sizeof culprit, format, arguments);
    va_end(arguments);
}

void assert_kernels_agree(kernel_job *job, const void *input) {
    tex_buffer plain = {0};
    tex_buffer chosen = {0};
    job(&plain, &plain_kernels_context, input);
    job(&chosen, &(tex_context){0}, input);
    ASSERT_QUIETLY(plain.size > 0, "the job made nothing");
    size_t same = 0;
    while (same < TEX_MIN(plain.size, chosen.size) && plain.data[same] == chosen.data[same])
        same++;
    if (same < TEX_MAX(plain.size, chosen.size)) {
        differing = same;
        job(&(tex_buffer){0}, &plain_kernels_context, input);
        ck_abort_msg("%s, in %s: byte %zu is %u, but %u in plain C", culprit, tex_kernels_name(),
                     same, (uint8_t)chosen.data[same], (uint8_t)plain.data[same]);
    }
    tex_buffer_free(&plain);
    tex_buffer_free(&chosen);
}

bool has_variant(const void *plain, const void *chosen) {
    if (plain == chosen)
        puts("skipped: no SIMD variant to compare on this processor");
    return plain != chosen;
}

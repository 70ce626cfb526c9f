/* Compares a family's SIMD kernels with its plain C. Name the suite test_*kernels.c, so that it
 * also runs on Arm. */
#ifndef TEST_KERNELS_H
#define TEST_KERNELS_H

#include "core/text.h"
#include "support/support.h"

extern const tex_context plain_kernels_context;

/* Appends to `result` all that the kernels which `context` chooses make of `input`. */
typedef void kernel_job(tex_buffer *result, const tex_context *context, const void *input);

/* For a job: names the kernel and the parameters that make what it appends next. */
void name_kernel(const tex_buffer *result, const char *format, ...) TEX_PRINTF(2);

/* Runs `job` with the plain kernels and with this processor's, and wants the same bytes. */
void assert_kernels_agree(kernel_job *job, const void *input);

/* `choose` is the family's tex_..._kernels_for. The suite reports itself skipped if this processor
 * gets the plain table too. */
#define KERNEL_TEST_MAIN(choose, ...)                                                              \
    TEST_MAIN_IF(has_variant(choose(&plain_kernels_context), choose(NULL)), __VA_ARGS__)

bool has_variant(const void *plain, const void *chosen);

#endif

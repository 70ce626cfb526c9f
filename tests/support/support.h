/* What every Check suite shares. Each test runs in an empty folder and, but on Windows, in its own
 * process. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include "core/image.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

/* A test, run for each `_i` below `count`. */
typedef struct test_entry {
    const TTest *test;
    size_t count;
} test_entry;

#define ONCE(test)                                                                                 \
    { test, 1 }
#define EACH(test, cases)                                                                          \
    { test, TEX_COUNT_OF(cases) }
#define TIMES(test, count)                                                                         \
    { test, count }

#define TEST_MAIN_IF(condition, ...)                                                               \
    int main(void) {                                                                               \
        const test_entry entries[] = {__VA_ARGS__};                                                \
        return (condition) ? run_tests(__FILE__, entries, TEX_COUNT_OF(entries)) : TEST_SKIPPED;   \
    }
#define TEST_MAIN(...) TEST_MAIN_IF(true, __VA_ARGS__)
/* For a suite that reads TEXKIT_TEST_DATA. */
#define TEST_MAIN_WITH_DATA(...) TEST_MAIN_IF(has_test_data(), __VA_ARGS__)

enum { TEST_SKIPPED = 77 };
int run_tests(const char *name, const test_entry *entries, size_t count);
bool has_test_data(void);

/* Pass `&last_error` to the call inside these two. */
extern tex_error last_error;
#define ASSERT_OK(call) ck_assert_msg((call) == TEX_OK, "%s: %s", #call, last_error.message)
#define ASSERT_FAILS(call, words)                                                                  \
    do {                                                                                           \
        ck_assert_msg((call) != TEX_OK, "%s did not fail", #call);                                 \
        ASSERT_CONTAINS(last_error.message, words);                                                \
    } while (0)
#define ASSERT_CONTAINS(text, words)                                                               \
    ck_assert_msg(strstr(text, words), "\"%s\" is not in \"%.1500s\"", words, text)
/* For loops over pixels: Check's own asserts cost a system call each time that they pass. */
#define ASSERT_QUIETLY(condition, ...)                                                             \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg(__VA_ARGS__);                                                             \
    } while (0)

/* Text and bytes from these last until the test ends. */
const char *text_of(const char *format, ...) TEX_PRINTF(1);
const char *data_path(const char *relative);
const char *read_file(const char *path, size_t *size);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);
bool file_exists(const char *path);

/* Runs a shell command with the texkit under test first on the PATH, the test data in $DATA and
 * the source tree in $SOURCE. */
typedef struct shell_result {
    int status;
    const char *out;
    const char *err;
} shell_result;

shell_result shell(const char *format, ...) TEX_PRINTF(1);

#define ASSERT_EXITS(result, expected)                                                             \
    do {                                                                                           \
        const shell_result result_ = (result);                                                     \
        ck_assert_msg(result_.status == (expected), "exit %d: %.1500s", result_.status,            \
                      result_.err);                                                                \
    } while (0)

/* Seeded random numbers. Start `*state` at any value. */
uint32_t random_below(uint64_t *state, uint32_t bound);
double random_unit(uint64_t *state);

/* The caller frees these images. */
tex_image image_of(tex_shape shape, const void *pixels);
tex_image random_image(tex_shape shape, uint64_t seed);

/* A stored integer sample. */
int sample_at(const tex_image *image, uint32_t x, uint32_t y, uint32_t channel);
void assert_same_image(const tex_image *actual, const tex_image *expected);

#endif

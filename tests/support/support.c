#include "support/support.h"

#include "core/path.h"

#ifdef _WIN32
#include <direct.h>
#include <windows.h>
#else
#include <sys/wait.h>
#include <unistd.h>
#endif

enum { TIMEOUT_SECONDS = 600 };

tex_error last_error;

/* Holds on to what the helpers hand out, so that the leak checker sees only the product's leaks. */
static tex_buffer handed_out;

static const char *hand_out(tex_buffer text) {
    tex_buffer_append(&handed_out, &text.data, sizeof text.data);
    return text.data;
}

static const char *vtext_of(const char *format, va_list arguments) {
    tex_buffer text = {0};
    va_list again;
    va_copy(again, arguments);
    const size_t length = tex_vformat(NULL, 0, format, again);
    va_end(again);
    if (!tex_buffer_extend(&text, length))
        abort();
    tex_vformat(text.data, length + 1, format, arguments);
    return hand_out(text);
}

const char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = vtext_of(format, arguments);
    va_end(arguments);
    return text;
}

bool has_test_data(void) {
    const char *data = getenv("TEXKIT_TEST_DATA");
    return data && *data;
}

const char *data_path(const char *relative) {
    return text_of("%s/%s", has_test_data() ? getenv("TEXKIT_TEST_DATA") : "", relative);
}

static char suite_folder[TEX_PATH_SIZE];

/* Where there is no fork, all tests share one process. */
static void enter_empty_folder(void) {
    const char *folder = text_of("%s/%.9f/work", suite_folder, tex_seconds());
    ck_assert(tex_make_folders(folder) == 0 && chdir(folder) == 0);
}

#ifdef _WIN32
/* Windows has no fork, and a process for every test would be slow. So only a test that fails in the
 * shared process, where an earlier one may have left its mark, is judged again in one of its own.
 */
static int count_failures(SRunner *runner) {
    char self[TEX_PATH_SIZE];
    if (getenv("TEXKIT_TEST_ALONE") || !GetModuleFileNameA(NULL, self, sizeof self)) {
        srunner_print(runner, CK_NORMAL);
        return srunner_ntests_failed(runner);
    }
    TestResult **results = srunner_results(runner);
    int failed = 0;
    for (int i = 0; i < srunner_ntests_run(runner); i++) {
        tex_child child = {0};
        _putenv_s("TEXKIT_TEST_ALONE", text_of("%d", i));
        if (tr_rtype(results[i]) != CK_PASS)
            tex_run_child(&child, (const char *[]){self, NULL}, TIMEOUT_SECONDS, 0);
        if (child.outcome != TEX_CHILD_EXITED || child.code != 0) {
            puts(child.output);
            failed++;
        }
    }
    printf("%d of %d failed\n", failed, srunner_ntests_run(runner));
    free(results);
    return failed;
}
#else
#define count_failures srunner_ntests_failed
#endif

int run_tests(const char *name, const test_entry *entries, size_t count) {
    if (tex_make_temporary_folder(suite_folder) != 0 || chdir(suite_folder) != 0)
        return 1;
#ifdef _WIN32
    /* Check calls tmpfile, and Wine's may give two processes one file in a shared TMP. */
    _putenv_s("TMP", suite_folder);
#else
    const int program_folder = (int)(tex_path_name(TEXKIT_PROGRAM) - &TEXKIT_PROGRAM[0]);
    setenv("PATH", text_of("%.*s:%s", program_folder, TEXKIT_PROGRAM, getenv("PATH")), 1);
    setenv("DATA", data_path("."), 1);
    setenv("SOURCE", TEXKIT_SOURCE_DIR, 1);
#endif

    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, enter_empty_folder, NULL);
    const char *alone = getenv("TEXKIT_TEST_ALONE");
    long number = 0;
    for (size_t i = 0; i < count; i++) {
        for (int turn = 0; turn < (int)entries[i].count; turn++) {
            if (!alone || number++ == strtol(alone, NULL, 10))
                tcase_add_loop_test(tests, entries[i].test, turn, turn + 1);
        }
    }
    Suite *suite = suite_create(tex_path_name(name));
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, TEX_ON_WINDOWS ? CK_SILENT : CK_ENV);
    const int failed = count_failures(runner);
    srunner_free(runner);
    return chdir("/") != 0 || tex_remove_tree(suite_folder) != 0 || failed != 0;
}

const char *read_file(const char *path, size_t *size) {
    tex_buffer content = {0};
    tex_error error;
    ASSERT_QUIETLY(tex_read_file(&content, path, SIZE_MAX, &error) == TEX_OK, "%s", error.message);
    if (size)
        *size = content.size;
    return hand_out(content);
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = tex_fopen(path, "w");
    ASSERT_QUIETLY(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0,
                   "cannot write %s", path);
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

bool file_exists(const char *path) {
    return tex_path_status(path).kind != TEX_FILE_MISSING;
}

#ifndef _WIN32
shell_result shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = vtext_of(format, arguments);
    va_end(arguments);
    /* NOLINTNEXTLINE(cert-env33-c): running commands as a user types them is the point. */
    const int status = system(text_of("(%s\n) </dev/null >../stdout 2>../stderr", command));
    return (shell_result){WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                          read_file("../stdout", NULL), read_file("../stderr", NULL)};
}
#endif

double random_unit(uint64_t *state) {
    /* SplitMix64 (Steele, Lea and Flood). */
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

uint32_t random_below(uint64_t *state, uint32_t bound) {
    return (uint32_t)(random_unit(state) * bound);
}

tex_image image_of(tex_shape shape, const void *pixels) {
    tex_image image;
    ASSERT_OK(tex_image_create(&image, shape, &last_error));
    memcpy(image.pixels, pixels, tex_row_bytes(shape) * shape.height);
    return image;
}

tex_image random_image(tex_shape shape, uint64_t seed) {
    tex_image image;
    ASSERT_OK(tex_image_create(&image, shape, &last_error));
    for (size_t i = 0; i < tex_pixel_count(shape) * shape.channels; i++) {
        const float value = (float)random_unit(&seed);
        tex_store_samples((uint8_t *)image.pixels + i * tex_sample_bytes(shape.sample), &value, 1,
                          shape.sample);
    }
    return image;
}

int sample_at(const tex_image *image, uint32_t x, uint32_t y, uint32_t channel) {
    const void *row = tex_image_row(image, y);
    const size_t i = (size_t)x * image->shape.channels + channel;
    return image->shape.sample == TEX_SAMPLE_U8 ? ((const uint8_t *)row)[i]
                                                : ((const uint16_t *)row)[i];
}

void assert_same_image(const tex_image *actual, const tex_image *expected) {
    const tex_shape shape = expected->shape;
    ck_assert_uint_eq(actual->shape.width, shape.width);
    ck_assert_uint_eq(actual->shape.height, shape.height);
    ck_assert_uint_eq(actual->shape.channels, shape.channels);
    ck_assert_int_eq(actual->shape.sample, shape.sample);
    for (uint32_t y = 0; y < shape.height; y++)
        ASSERT_QUIETLY(
            memcmp(tex_image_row(actual, y), tex_image_row(expected, y), tex_row_bytes(shape)) == 0,
            "row %u differs", y);
}

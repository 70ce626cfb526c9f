/* Library calls from several threads at once, which ThreadSanitizer watches too. */
#include "support/support.h"

#include <tex/file.h>
#include <tex/mask.h>
#include <tex/normal.h>

#include <pthread.h>

enum { THREADS = 4 };

static const char *const paths[] = {"a.png", "a.tga", "a.bmp", "a.jpg", "a.dds", "a.ktx2"};

typedef struct job {
    const tex_image *source;
    tex_image results[TEX_COUNT_OF(paths)];
    tex_status status;
    tex_error error;
} job;

/* Every thread writes the same bytes to the same path, so each must find a whole file there. */
static tex_status round_trip(const tex_image *source, const char *path, tex_image *result,
                             tex_error *error) {
    TEX_TRY(tex_image_save(source, path, NULL, error));
    const tex_mask_params mask = tex_mask_defaults();
    const tex_normal_params normal = tex_normal_defaults();
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_open(&stream, path, &(tex_context){.threads = 2}, error));
    tex_status status = tex_stream_mask(stream, &mask, error);
    if (status == TEX_OK)
        status = tex_stream_normal(stream, &normal, error);
    if (status == TEX_OK)
        status = tex_stream_collect(stream, result, error);
    tex_stream_close(stream);
    return status;
}

static void *work(void *argument) {
    job *mine = argument;
    for (size_t i = 0; i < TEX_COUNT_OF(paths) && mine->status == TEX_OK; i++)
        mine->status = round_trip(mine->source, paths[i], &mine->results[i], &mine->error);
    return NULL;
}

START_TEST(threads_share_nothing_but_their_input) {
    tex_image source = random_image((tex_shape){520, 512, 3, TEX_SAMPLE_U8}, 1);
    job jobs[THREADS];
    pthread_t threads[THREADS];
    for (size_t t = 0; t < THREADS; t++) {
        jobs[t] = (job){.source = &source};
        ck_assert(pthread_create(&threads[t], NULL, work, &jobs[t]) == 0);
    }
    for (size_t t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
    for (size_t t = THREADS; t-- > 0;) {
        ck_assert_msg(jobs[t].status == TEX_OK, "%s", jobs[t].error.message);
        for (size_t i = 0; i < TEX_COUNT_OF(paths); i++) {
            assert_same_image(&jobs[t].results[i], &jobs[0].results[i]);
            tex_image_free(&jobs[t].results[i]);
        }
    }
    ck_assert_str_eq(shell("ls -A | grep -vc '^a\\.'").out, "0\n");
    tex_image_free(&source);
}

TEST_MAIN(ONCE(threads_share_nothing_but_their_input))

/* Every pattern, flat and solid, through the library's call. */
#include "layers/patterns.h"
#include "support/kernels.h"

enum { KINDS = TEX_NOISE_SCRATCHES + 1 };

static void run(tex_buffer *result, const tex_context *context, const void *input) {
    const int index = *(const int *)input;
    tex_context threaded = context ? *context : tex_context_defaults();
    threaded.threads = threaded.plain_kernels ? 1 : 3;
    tex_noise_params params = tex_noise_defaults();
    params.kind = (tex_noise_kind)(index % KINDS);
    params.size[0] = 67;
    params.size[1] = 45;
    params.bits = TEX_BITS_16;
    name_kernel(result, "noise of kind %d, %s", params.kind, index < KINDS ? "flat" : "solid");
    tex_mesh *mesh = NULL;
    if (index >= KINDS)
        ASSERT_OK(tex_mesh_load(&mesh, "cylinder", NULL, &last_error));
    tex_stream *stream = NULL;
    tex_image made;
    ASSERT_OK(tex_stream_noise(&stream, mesh, &params, &threaded, &last_error));
    ASSERT_OK(tex_stream_collect(stream, &made, &last_error));
    tex_buffer_append(result, made.pixels, tex_row_bytes(made.shape) * made.shape.height);
    tex_stream_close(stream);
    tex_mesh_free(mesh);
    tex_image_free(&made);
}

START_TEST(kernels_and_threads_change_nothing) {
    assert_kernels_agree(run, &_i);
}
END_TEST

KERNEL_TEST_MAIN(tex_noise_kernels_for, TIMES(kernels_and_threads_change_nothing, 2 * KINDS))

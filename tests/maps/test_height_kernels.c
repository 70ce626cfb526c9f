/* The network, the FFT and the horizon search, through the operations that use them. */
#include "maps/photo/convolve.h"
#include "support/kernels.h"

#include <tex/height.h>

typedef enum operation { ESTIMATE, INTEGRATE, OCCLUDE, OPERATIONS } operation;

/* The sides leave the kernels short last blocks, and the FFT a large prime. */
static void run(tex_buffer *result, const tex_context *context, const void *input) {
    const int index = *(const int *)input;
    const tex_edge edge = (tex_edge)(index / OPERATIONS);
    tex_image image = random_image((tex_shape){43, 24, 3, TEX_SAMPLE_U8}, 5), made;
    tex_context threaded = context ? *context : tex_context_defaults();
    threaded.threads = threaded.plain_kernels ? 1 : 3;
    static const char *const names[] = {"height of an albedo", "height of normals", "occlusion"};
    name_kernel(result, "%s, edge %d", names[index % OPERATIONS], edge);
    tex_stream *stream = NULL;
    ASSERT_OK(tex_stream_from_image(&stream, &image, &threaded, &last_error));
    const tex_height_params height = {index % OPERATIONS == ESTIMATE ? TEX_HEIGHT_ALBEDO
                                                                     : TEX_HEIGHT_NORMAL,
                                      .layout = TEX_LAYOUT_RGB, .edge = edge, .bits = TEX_BITS_16};
    const tex_occlusion_params occlusion = {tex_pixels(9), tex_pixels(30), .edge = edge,
                                            .bits = TEX_BITS_16};
    ASSERT_OK(index % OPERATIONS == OCCLUDE ? tex_stream_occlusion(stream, &occlusion, &last_error)
                                            : tex_stream_height(stream, &height, &last_error));
    ASSERT_OK(tex_stream_collect(stream, &made, &last_error));
    tex_buffer_append(result, made.pixels, tex_row_bytes(made.shape) * made.shape.height);
    tex_stream_close(stream);
    tex_image_free(&image);
    tex_image_free(&made);
}

START_TEST(kernels_and_threads_change_nothing) {
    assert_kernels_agree(run, &_i);
}
END_TEST

KERNEL_TEST_MAIN(tex_convolve_kernels_for,
                 TIMES(kernels_and_threads_change_nothing, 2 * OPERATIONS))

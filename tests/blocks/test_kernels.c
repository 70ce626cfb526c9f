#include "blocks/blocks.h"
#include "blocks/codecs.h"
#include "support/kernels.h"

static const tex_write_params settings[] = {
    {.codec = TEX_CODEC_BC3},
    {.codec = TEX_CODEC_BC5},
    {.codec = TEX_CODEC_BC7, .quality = TEX_QUALITY_FAST},
    {.codec = TEX_CODEC_BC7, .quality = TEX_QUALITY_GOOD},
    {.codec = TEX_CODEC_BC7, .quality = TEX_QUALITY_BEST},
};

static void encode(tex_buffer *result, const tex_context *context, const void *input) {
    tex_write_params params = *(const tex_write_params *)input;
    params.format = TEX_FORMAT_DDS;
    for (uint32_t channels = 1; channels <= 4; channels++) {
        tex_image image = blotches((tex_shape){75, 11 * channels, channels, TEX_SAMPLE_U8}, 3);
        size_t size = 0;
        name_kernel(result, "%s at quality %d, of %u channels", tex_codec_name(params.codec),
                    params.quality, channels);
        uint8_t *bytes = encoded(&size, &image, (tex_meaning){0}, params, context);
        tex_buffer_append(result, bytes, size);
        free(bytes);
        tex_image_free(&image);
    }
}

START_TEST(every_encoder_gives_the_same_bytes) {
    assert_kernels_agree(encode, &settings[_i]);
}
END_TEST

KERNEL_TEST_MAIN(tex_block_kernels_for, EACH(every_encoder_gives_the_same_bytes, settings))

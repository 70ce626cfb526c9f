/* SIMD on three threads must give the bytes of plain C on one. */
#include "maps/reference.h"
#include "pixel/layout.h"
#include "support/kernels.h"

#include <tex/mask.h>
#include <tex/normal.h>

typedef enum operation { MASK, NORMAL, PACK, BLEND } operation;

static const struct {
    operation operation;
    uint32_t channels;
    const char *settings;
} cases[] = {
    {MASK, 3, ""},
    {MASK, 4, ""},
    {MASK, 3, "source=b"},
    {MASK, 4, "source=a"},
    {MASK, 2, "source=luminance gamma=2.2 bits=16"},
    {MASK, 3, "source=lightness key=teal:0.4=1 threshold=0.5,0.3 bits=16"},
    {MASK, 3, "source=saturation blur=2 levels=auto bits=16"},
    {NORMAL, 1, "depth=3"},
    {NORMAL, 1, "depth=1.5 kernel=central layout=ag green=down"},
    {NORMAL, 1, "depth=1e-9 layout=rg"},
    {NORMAL, 1, "depth=1e6% kernel=scharr"},
    {NORMAL, 3, "blur=1 invert=true"},
    {NORMAL, 4, "depth=3 cutout=0.5"},
    {NORMAL, 2, "layout=oct bits=16"},
    {PACK, 3, "layout=ag"},
    {PACK, 4, "layout=rg green=down"},
    {PACK, 4, "from=ag from-green=down"},
    {PACK, 3, "from=oct layout=oct green=down"},
    {PACK, 3, "from=oct layout=hemi-oct strength=2"},
    {BLEND, 3, "tile=2.5,3 strength=0.7"},
};

static tex_status operate(tex_stream *stream, tex_stream *detail, size_t index) {
    static const tex_param_table *(*const tables[])(void) = {tex_mask_table, tex_normal_table,
                                                             tex_pack_table, tex_blend_table};
    union {
        tex_mask_params mask;
        tex_normal_params normal;
        tex_pack_params pack;
        tex_blend_params blend;
    } params;
    const operation chosen = cases[index].operation;
    tex_params_reset(tables[chosen](), &params);
    set_all(tables[chosen](), &params, cases[index].settings);
    if (chosen == MASK)
        return tex_stream_mask(stream, &params.mask, &last_error);
    if (chosen == NORMAL)
        return tex_stream_normal(stream, &params.normal, &last_error);
    if (chosen == PACK)
        return tex_stream_pack(stream, &params.pack, &last_error);
    return tex_stream_blend(stream, detail, &params.blend, &last_error);
}

static tex_image run(const tex_image *input, size_t index, tex_context context) {
    tex_stream *stream = NULL;
    tex_stream *detail = NULL;
    tex_image result;
    ASSERT_OK(tex_stream_from_image(&stream, input, &context, &last_error));
    ASSERT_OK(tex_stream_from_image(&detail, input, &context, &last_error));
    ASSERT_OK(operate(stream, detail, index));
    tex_stream_close(detail);
    ASSERT_OK(tex_stream_collect(stream, &result, &last_error));
    tex_stream_close(stream);
    return result;
}

START_TEST(kernels_and_threads_change_no_byte) {
    for (tex_sample sample = TEX_SAMPLE_U8; sample <= TEX_SAMPLE_F32; sample++) {
        tex_image input =
            random_image((tex_shape){1021, 133, cases[_i].channels, sample}, (uint64_t)_i);
        if (sample == TEX_SAMPLE_F32)
            memcpy((float *)input.pixels + 500, (float[]){-3e38F, 0, 3e38F, 1e20F},
                   4 * sizeof(float));
        tex_image plain =
            run(&input, (size_t)_i, (tex_context){.threads = 1, .plain_kernels = true});
        tex_image fast = run(&input, (size_t)_i, (tex_context){.threads = 3});
        expect_same_and_free(&fast, &plain);
        tex_image_free(&input);
    }
}
END_TEST

KERNEL_TEST_MAIN(tex_normal_kernels_for, EACH(kernels_and_threads_change_no_byte, cases))

#include "io/levels.h"

#include "io/gpu_read.h"
#include "pixel/roughen.h"

static void release_mips(void *mips) {
    tex_mips_free(mips);
}

tex_status tex_stream_mips(tex_stream *stream, const tex_mips **mips, tex_error *error) {
    const tex_gpu_texture *texture = tex_stream_gpu_texture(stream);
    const tex_image *image = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    tex_mips *made = tex_stream_allocate(stream, sizeof *made, release_mips);
    if (!made)
        return TEX_FAIL_MEMORY(error);
    *mips = made;
    if (!texture) {
        TEX_TRY(tex_mips_build(made, image, stream->meaning, &stream->context, error));
        return stream->roughening
                   ? tex_roughen_mips(made, stream->roughening, &stream->context, error)
                   : TEX_OK;
    }
    *made = (tex_mips){.count = texture->level_count, .levels = {*image}};
    for (uint32_t level = 1; level < made->count; level++)
        TEX_TRY(tex_gpu_decode(&made->levels[level], texture, level, &stream->context, error));
    return TEX_OK;
}

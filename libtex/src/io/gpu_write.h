/* From a picture to a texture's levels. */
#ifndef TEX_IO_GPU_WRITE_H
#define TEX_IO_GPU_WRITE_H

#include "core/stream.h"
#include "io/gpu_texture.h"
#include "io/sink.h"

/* One for each thread. */
typedef struct tex_gpu_coders {
    tex_texel_format format;
    size_t count;
    tex_block_coder items[];
} tex_gpu_coders;

typedef struct tex_gpu_writer {
    tex_gpu_texture texture;
    tex_mips mips;                     /* empty where the input's own blocks are copied */
    uint8_t sources[TEX_MAX_CHANNELS]; /* as in tex_block_rows */
    tex_gpu_coders *coders;
    tex_context context;
    const char *name;
} tex_gpu_writer;

/* What `params`, which may be NULL, come to before the pixels are seen. Then opaque colour may
 * still become BC1, and a normal map that needs its blue stays raw. */
tex_codec tex_gpu_codec_for(tex_meaning meaning, tex_shape shape, const tex_write_params *params);

/* Runs the stream, chooses the format, and warns of what it cannot hold. The writer borrows from
 * the stream. */
tex_status tex_gpu_prepare(tex_gpu_writer *writer, tex_stream *stream, const tex_sink *sink,
                           const tex_write_params *params, tex_error *error);

tex_status tex_gpu_write_level(const tex_gpu_writer *writer, uint32_t level, tex_sink *sink,
                               tex_error *error);

#endif

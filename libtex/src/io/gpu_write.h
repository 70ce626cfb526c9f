/* From a picture to a texture's levels. */
#ifndef TEX_IO_GPU_WRITE_H
#define TEX_IO_GPU_WRITE_H

#include "core/stream.h"
#include "io/gpu_texture.h"
#include "io/sink.h"

typedef struct tex_gpu_writer {
    tex_gpu_texture texture;
    tex_mips mips;                      /* empty where the input's own blocks are copied */
    uint32_t sources[TEX_MAX_CHANNELS]; /* the picture's channel for R, G, B and A, or none */
    const tex_context *context;
    tex_sink *sink;
} tex_gpu_writer;

/* Runs the stream, chooses the format, and warns of what it cannot hold. The writer borrows from
 * the stream. */
tex_status tex_gpu_prepare(tex_gpu_writer *writer, tex_stream *stream, tex_sink *sink,
                           const tex_write_params *params, tex_error *error);

tex_status tex_gpu_write_level(const tex_gpu_writer *writer, uint32_t level, tex_error *error);

#endif

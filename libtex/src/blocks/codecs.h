/* How texels are stored for a GPU. A block codec is a file here and a row in codecs.c. */
#ifndef TEX_BLOCKS_CODECS_H
#define TEX_BLOCKS_CODECS_H

#include "blocks/bc4.h"
#include "blocks/bc7/encode.h"
#include "core/common.h"

#include <tex/file.h>

typedef enum tex_gpu_api { TEX_DXGI, TEX_VULKAN } tex_gpu_api;

/* For each of R, G, B and A, the stored channel that it comes from, or '0' or '1'. */
typedef struct tex_swizzle {
    char from[5];
} tex_swizzle;

/* As Khronos's Data Format Specification numbers them. */
typedef struct tex_data_format {
    uint8_t model;
    uint8_t count; /* of samples, which share the bits of a texel or block evenly */
    uint8_t channels[4];
} tex_data_format;

typedef struct tex_block_kernels {
    tex_bc4_encoder *bc4;
    tex_bc7_encoder *bc7;
} tex_block_kernels;

const tex_block_kernels *tex_block_kernels_for(const tex_context *context);

typedef struct tex_texel_format tex_texel_format;

/* One thread's encoder or decoder. */
typedef struct tex_block_coder {
    const tex_texel_format *format;
    const tex_block_kernels *kernels;
    tex_quality quality; /* TEX_QUALITY_AUTO for a decoder */
    bool srgb;
    bool normals; /* the texels are laid out by the format's normal_swizzle */
    void *state;  /* the format's own */
} tex_block_coder;

/* Encodes one row of blocks. */
typedef tex_status tex_block_encoder(const tex_block_coder *coder, uint8_t *blocks,
                                     const tex_block_rows *rows, tex_error *error);
/* Decodes a row of `count` blocks into whole rows of RGBA, filled as a GPU would. */
typedef tex_status tex_block_decoder(const tex_block_coder *coder, uint8_t *rgba,
                                     const uint8_t *blocks, size_t count, tex_error *error);

struct tex_texel_format {
    tex_codec codec;
    uint32_t codes[2];          /* by tex_gpu_api; 0 where it has none */
    uint32_t srgb_codes[2];     /* of the twin that the GPU decodes from sRGB */
    uint32_t width, height;     /* of a block, or 1 */
    uint32_t bytes;             /* of a block or texel */
    tex_swizzle swizzle;        /* gives the picture that the channels usually stand for */
    tex_swizzle normal_swizzle; /* gives X and Y, where the format has a way of storing normals */
    bool is_signed;

    /* Raw texels have one of these two. */
    uint64_t masks[4];    /* where one, read as a little-endian number, has R, G, B and A */
    uint32_t float_bytes; /* of each channel */

    tex_data_format data_format;
    tex_block_encoder *encode; /* NULL for a format that is only read */
    tex_block_decoder *decode;
    tex_status (*open)(tex_block_coder *coder, tex_error *error); /* sets `state`; may be NULL */
    void (*close)(void *state);
};

extern const tex_texel_format tex_block_formats[];
extern const size_t tex_block_format_count;
/* Of the codecs that can be asked for. Ends with NULL. */
extern const char *const tex_codec_keywords[];

/* NULL unless this build can encode it. */
const tex_texel_format *tex_block_format_of(tex_codec codec);

/* Few GPUs have the raw sRGB formats that Direct3D lacks. */
static inline bool tex_has_srgb_twin(const tex_texel_format *format) {
    return format->srgb_codes[format->codec == TEX_CODEC_RAW ? TEX_DXGI : TEX_VULKAN] != 0;
}

/* Opening a coder twice, or closing one that is not open, does nothing. */
tex_status tex_block_coder_open(tex_block_coder *coder, tex_error *error);
void tex_block_coder_close(tex_block_coder *coder);

/* bc.c */
tex_block_encoder tex_encode_bc1, tex_encode_bc3, tex_encode_bc4_or_5, tex_encode_bc7;
tex_block_decoder tex_decode_bc;

/* astc.c */
tex_block_encoder tex_encode_astc;
tex_block_decoder tex_decode_astc;
tex_status tex_open_astc(tex_block_coder *coder, tex_error *error);

#endif

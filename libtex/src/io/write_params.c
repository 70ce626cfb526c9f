/* The settings for writing images. */
#include "params/table.h"

#include <tex/file.h>

static const char *const compression_keywords[] = {"fast", "small", NULL};
static const char *const codec_keywords[] = {"auto", "raw", "bc1", "bc3", "bc4", "bc5", NULL};

const char *tex_codec_name(tex_codec codec) {
    return (size_t)codec < TEX_COUNT_OF(codec_keywords) - 1 ? codec_keywords[codec] : "unknown";
}

static const tex_param params[] = {
    {.key = "format",
     .help = "File format for folders and pipes, where it is otherwise png",
     .type = TEX_PARAM_KEYWORD,
     .offset = offsetof(tex_write_params, format),
     .keywords = tex_format_keywords},
    {.key = "compression",
     .help = "Whether a PNG is written quickly or as small as zlib can make it",
     .type = TEX_PARAM_KEYWORD,
     .offset = offsetof(tex_write_params, compression),
     .initial = "fast",
     .keywords = compression_keywords},
    {.key = "codec",
     .help = "How DDS and KTX2 store texels; auto chooses by what the image is for",
     .type = TEX_PARAM_KEYWORD,
     .offset = offsetof(tex_write_params, codec),
     .initial = "auto",
     .keywords = codec_keywords},
    {.key = "no-mips",
     .help = "Leave the mip levels out of DDS and KTX2",
     .type = TEX_PARAM_SWITCH,
     .offset = offsetof(tex_write_params, no_mips)},
    {.key = "flip-rows",
     .help = "Store the bottom row first in DDS and KTX2",
     .type = TEX_PARAM_SWITCH,
     .offset = offsetof(tex_write_params, flip_rows)},
};

const tex_param_table *tex_write_table(void) {
    static const tex_param_table table = TEX_PARAM_TABLE(tex_write_params, params);
    return &table;
}

tex_write_params tex_write_defaults(void) {
    tex_write_params defaults;
    tex_params_reset(tex_write_table(), &defaults);
    return defaults;
}

/* The settings for writing images. */
#include "blocks/codecs.h"
#include "params/table.h"

#include <tex/file.h>

static const char *const compression_keywords[] = {"fast", "small", "zstd", NULL};
static const char *const quality_keywords[] = {"", "fast", "good", "best", NULL};

static const tex_param params[] = {
    {.key = "format",
     .help = "File format for folders and pipes, where it is otherwise png",
     .type = TEX_PARAM_KEYWORD,
     .offset = offsetof(tex_write_params, format),
     .keywords = tex_format_keywords},
    {.key = "compression",
     .help = "A PNG is written fast, or as small as zlib can make it; zstd is for KTX2",
     .type = TEX_PARAM_KEYWORD,
     .offset = offsetof(tex_write_params, compression),
     .initial = "fast",
     .keywords = compression_keywords},
    {.key = "codec",
     .help = "How DDS and KTX2 store texels; auto chooses by what the image is for",
     .type = TEX_PARAM_KEYWORD,
     .offset = offsetof(tex_write_params, codec),
     .initial = "auto",
     .keywords = tex_codec_keywords},
    {.key = "quality",
     .help = "How long BC7 and ASTC search for each block; good if not given",
     .type = TEX_PARAM_KEYWORD,
     .offset = offsetof(tex_write_params, quality),
     .keywords = quality_keywords},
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
    tex_write_params defaults = {0};
    tex_params_reset(tex_write_table(), &defaults);
    return defaults;
}

/* The settings for writing images. */
#include "blocks/codecs.h"
#include "params/table.h"

#include <tex/file.h>

static const char *const compression_keywords[] = {"fast", "small", "zstd", NULL};
static const char *const quality_keywords[] = {"", "fast", "good", "best", NULL};

#define FIELD(...) TEX_FIELD(tex_write_params, __VA_ARGS__)
static const tex_param params[] = {
    {FIELD("format", format, TEX_PARAM_KEYWORD), .keywords = tex_format_keywords,
     .help = "File format for folders and pipes, where it is otherwise png"},
    {FIELD("compression", compression, TEX_PARAM_KEYWORD), .initial = "fast",
     .keywords = compression_keywords,
     .help = "A PNG is written fast, or as small as zlib can make it; zstd is for KTX2"},
    {FIELD("codec", codec, TEX_PARAM_KEYWORD), .initial = "auto", .keywords = tex_codec_keywords,
     .help = "How DDS and KTX2 store texels; auto chooses by what the image is for"},
    {FIELD("quality", quality, TEX_PARAM_KEYWORD), .keywords = quality_keywords,
     .help = "How long BC7 and ASTC search for each block; good if not given"},
    {FIELD("no-mips", no_mips, TEX_PARAM_SWITCH),
     .help = "Leave the mip levels out of DDS and KTX2"},
    {FIELD("flip-rows", flip_rows, TEX_PARAM_SWITCH),
     .help = "Store the bottom row first in DDS and KTX2"},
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

/* Image files. The path "-" is standard input or output. */
#ifndef TEX_FILE_H
#define TEX_FILE_H

#include <tex/params.h>
#include <tex/stream.h>

typedef enum tex_format {
    TEX_FORMAT_AUTO, /* by the path's extension, and PNG where it has none */
    TEX_FORMAT_PNG,
    TEX_FORMAT_TGA,
    TEX_FORMAT_BMP,
    TEX_FORMAT_JPEG,
    TEX_FORMAT_DDS,
    TEX_FORMAT_KTX2,
    /* The rest are only read. */
    TEX_FORMAT_PSD,
    TEX_FORMAT_TIFF,
    TEX_FORMAT_EXR,
    TEX_FORMAT_HDR, /* Radiance */
    TEX_FORMAT_WEBP,
    TEX_FORMAT_R16, /* a square of little-endian 16-bit heights, with no header */
    TEX_FORMAT_HEIC,
    TEX_FORMAT_AVIF
} tex_format;

/* How DDS and KTX2 store texels. TEX_CODEC_AUTO chooses by the image's meaning. */
typedef enum tex_codec {
    TEX_CODEC_AUTO,
    TEX_CODEC_RAW,
    TEX_CODEC_BC1,
    TEX_CODEC_BC3,
    TEX_CODEC_BC4,
    TEX_CODEC_BC5,
    TEX_CODEC_BC7,
    TEX_CODEC_ASTC4, /* blocks of 4 by 4 texels; KTX2 only, as are the next two */
    TEX_CODEC_ASTC6,
    TEX_CODEC_ASTC8,
    /* The rest are only read. */
    TEX_CODEC_BC2,
    TEX_CODEC_ASTC /* blocks of any other size */
} tex_codec;

typedef enum tex_compression {
    TEX_COMPRESSION_FAST,
    TEX_COMPRESSION_SMALL, /* PNG */
    TEX_COMPRESSION_ZSTD   /* KTX2 */
} tex_compression;

/* How hard the BC7 and ASTC encoders search. TEX_QUALITY_AUTO is good. */
typedef enum tex_quality {
    TEX_QUALITY_AUTO,
    TEX_QUALITY_FAST,
    TEX_QUALITY_GOOD,
    TEX_QUALITY_BEST
} tex_quality;

/* Whether a format that has an sRGB twin is marked as that. TEX_SRGB_MARK_AUTO follows the image's
 * meaning; the others are for loaders that know only one of the two. No texel changes. */
typedef enum tex_srgb_mark {
    TEX_SRGB_MARK_AUTO,
    TEX_SRGB_MARK_NEVER,
    TEX_SRGB_MARK_ALWAYS
} tex_srgb_mark;

typedef struct tex_write_params {
    tex_format format;
    tex_compression compression;
    tex_codec codec; /* DDS and KTX2, as are the rest */
    bool no_mips;
    bool flip_rows; /* bottom row first */
    tex_quality quality;
    tex_srgb_mark srgb_mark;
    bool rgba8_as_integers; /* calls raw 8-bit RGBA UINT, for a loader that lacks UNORM */
    bool normals_in_place;  /* keeps a normal's Y in green, where ASTC would move it to alpha */
    bool normal_x_in_alpha; /* repeats a normal's X in alpha, for shaders that look there */
} tex_write_params;

TEX_API tex_write_params tex_write_defaults(void);
TEX_API const tex_param_table *tex_write_table(void);

/* What a file says about itself. */
typedef struct tex_file_info {
    tex_format format;
    tex_codec codec;      /* TEX_CODEC_RAW outside DDS and KTX2 */
    uint32_t stored_bits; /* of a sample, before palettes and low depths are expanded */
    uint32_t levels;      /* mip levels, counting the first */
    uint32_t orientation; /* Exif's, 2 to 8, if the picture is turned by it; else 0 */
    bool has_profile;     /* one that is not sRGB's, and is not ignored */
} tex_file_info;

/* Lower case, as `--format` spells it. */
TEX_API const char *tex_format_name(tex_format format);
/* Without the dot. */
TEX_API const char *tex_format_extension(tex_format format);
/* Lower case, as `--codec` spells it. */
TEX_API const char *tex_codec_name(tex_codec codec);

/* The format that saving to `path` writes, given tex_write_params.format as `asked`. Fails if the
 * two disagree, or if they name nothing that can be written. */
TEX_API tex_status tex_format_for_path(tex_format *format, const char *path, tex_format asked,
                                       tex_error *error);

/* Knows the format by content, and turns the picture upright. A colour profile is applied by
 * tex_stream_settle or an operation, if the image is colour. Damage further into the file is
 * reported when the stream runs. */
TEX_API tex_status tex_stream_open(tex_stream **stream, const char *path,
                                   const tex_context *context, tex_error *error);
/* Borrows `bytes` until the stream is closed. Messages call them `name`. */
TEX_API tex_status tex_stream_decode(tex_stream **stream, const void *bytes, size_t size,
                                     const char *name, const tex_context *context,
                                     tex_error *error);
/* Describes the file that the stream was opened from. */
TEX_API tex_file_info tex_stream_file_info(const tex_stream *stream);

/* One channel's stored values: 0..255, 0..65535 or floats. */
typedef struct tex_range {
    double min;
    double max;
    double mean;
} tex_range;

/* Runs the stream, and fills in a range for each of its channels. */
TEX_API tex_status tex_stream_ranges(tex_stream *stream, tex_range ranges[TEX_MAX_CHANNELS],
                                     tex_error *error);

/* Runs the stream into a file, making missing folders. The path holds the old file or the whole
 * new one at every moment. NULL `params` are the defaults. */
TEX_API tex_status tex_stream_save(tex_stream *stream, const char *path,
                                   const tex_write_params *params, tex_error *error);
/* Runs the stream into a file's bytes, which the caller releases with free(). */
TEX_API tex_status tex_stream_encode(tex_stream *stream, void **bytes, size_t *size,
                                     const tex_write_params *params, tex_error *error);

/* The same in one call each, with the default context. */
TEX_API tex_status tex_image_load(tex_image *image, const char *path, tex_error *error);
TEX_API tex_status tex_image_save(const tex_image *image, const char *path,
                                  const tex_write_params *params, tex_error *error);

#endif

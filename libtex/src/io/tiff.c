/* The adapter for libtiff. A file's strips or tiles (here, blocks) are decoded one band of them at
 * a time, so memory follows the image's width unless the file is a single block. */
#include "io/format.h"
#include "io/profile.h"
#include "io/tiff_samples.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

enum {
    MOST_STORED_CHANNELS = 64,
    /* Tiles may stick out of the image, but one this much larger than it is only a waste of memory.
     */
    LARGEST_SPARE_TILE_SIDE = 2048,
};

typedef struct tiff_source {
    tex_stream *stream;
    tex_reader *reader;
    uint64_t offset;
    uint64_t file_size;
    TIFF *tiff;
    tex_error failure; /* the first that libtiff or the reader came upon */
    char oddity[128];  /* the first complaint about a tag that no pixel depends on */

    tex_shape shape;
    tex_tiff_samples samples;
    uint16_t stored_channels;
    uint16_t photometric;
    uint16_t *palette[3];
    bool planar;
    bool premultiplied;

    uint32_t block_width;
    uint32_t block_height;
    size_t block_row_bytes;
    uint8_t *block;
    tex_image *band;
} tiff_source;

/* Where to put a failure: nowhere, if an earlier one is there. */
static tex_error *first_failure(tiff_source *source) {
    return source->failure.status == TEX_OK ? &source->failure : NULL;
}

/* libtiff carries on after many failures, so its own result is not enough. */
static tex_status outcome(tiff_source *source, bool succeeded, tex_error *error) {
    if (!succeeded)
        tex_fail_damaged(first_failure(source), "it cannot be decoded");
    if (source->failure.status != TEX_OK && error)
        *error = source->failure;
    return source->failure.status;
}

/* libtiff names the tag at fault, and carries on without it. */
static bool names_a_pixel_tag(const char *message) {
    static const char *const words[] = {"Sample", "Photometric", "FillOrder", "Predictor",
                                        "Planar", "Strip",       "Tile",      "Image",
                                        "Color",  "JPEG",        "YCbCr",     "Compression"};
    for (size_t i = 0; i < TEX_COUNT_OF(words); i++) {
        if (strstr(message, words[i]))
            return strstr(message, "ImageDescription") == NULL;
    }
    return false;
}

TEX_VPRINTF(4)
static int on_error(TIFF *tiff, void *user, const char *module, const char *format,
                    va_list arguments) {
    (void)tiff;
    (void)module;
    tiff_source *source = user;
    if (errno == ENOMEM) {
        (void)TEX_FAIL_MEMORY(first_failure(source));
        return 1;
    }
    char message[TEX_MESSAGE_SIZE];
    tex_vformat(message, sizeof message, format, arguments);
    const bool is_opening = !source->tiff;
    if (is_opening && !names_a_pixel_tag(message)) {
        const char *cause = message;
        (void)tex_scan_word(&cause, "TIFF: ");
        if (!source->oddity[0])
            tex_format_text(source->oddity, sizeof source->oddity, "%s", cause);
    } else if (!strstr(message, "extraneous bytes before marker 0xd9")) {
        tex_fail_damaged(first_failure(source), "%s", message);
    }
    return 1;
}

/* Warnings about tags are everyday, but these decoders only warn of damaged pixels. */
TEX_VPRINTF(4)
static int on_warning(TIFF *tiff, void *user, const char *module, const char *format,
                      va_list arguments) {
    const bool about_pixels =
        module && (strcmp(module, "JPEGLib") == 0 || strcmp(module, "PackBitsDecode") == 0 ||
                   strncmp(module, "Fax", 3) == 0);
    return about_pixels || errno == ENOMEM ? on_error(tiff, user, module, format, arguments) : 1;
}

static tmsize_t on_read(thandle_t handle, void *bytes, tmsize_t wanted) {
    tiff_source *source = handle;
    size_t size = 0;
    tex_reader_read_at(source->reader, source->offset, bytes, (size_t)wanted, &size,
                       first_failure(source));
    if (size < (size_t)wanted)
        (void)TEX_FAIL_CUT_OFF(first_failure(source));
    source->offset += size;
    return (tmsize_t)size;
}

static tmsize_t on_write(thandle_t handle, void *bytes, tmsize_t size) {
    (void)handle;
    (void)bytes;
    (void)size;
    return -1;
}

static toff_t on_seek(thandle_t handle, toff_t offset, int whence) {
    tiff_source *source = handle;
    const uint64_t from = whence == SEEK_END ? source->file_size : source->offset;
    source->offset = offset + (whence == SEEK_SET ? 0 : from);
    return source->offset;
}

static int on_close(thandle_t handle) {
    (void)handle;
    return 0;
}

static toff_t on_size(thandle_t handle) {
    return ((const tiff_source *)handle)->file_size;
}

static void release(void *memory) {
    const tiff_source *source = memory;
    if (source->tiff)
        TIFFClose(source->tiff);
}

static tex_status open_directory(tiff_source *source, tex_error *error) {
    TEX_TRY(tex_reader_allow_seeking(source->reader, &source->file_size, error));
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return TEX_FAIL_MEMORY(error);
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, source);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, source);
    errno = 0;
    source->tiff = TIFFClientOpenExt("TIFF", "rm", source, on_read, on_write, on_seek, on_close,
                                     on_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (source->oddity[0] && source->tiff)
        tex_note_oddity(source->stream, source->oddity);
    else if (source->oddity[0])
        tex_fail_damaged(first_failure(source), "%s", source->oddity);
    return outcome(source, source->tiff, error);
}

static uint16_t short_tag(const tiff_source *source, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(source->tiff, tag, &value);
    return value;
}

static uint32_t long_tag(const tiff_source *source, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(source->tiff, tag, &value);
    return value;
}

static tex_status describe_samples(tiff_source *source, tex_error *error) {
    const uint16_t format = short_tag(source, TIFFTAG_SAMPLEFORMAT);
    source->samples.bits = short_tag(source, TIFFTAG_BITSPERSAMPLE);
    source->samples.kind = format == SAMPLEFORMAT_IEEEFP ? TEX_FLOATING
                           : format == SAMPLEFORMAT_INT  ? TEX_SIGNED
                                                         : TEX_UNSIGNED;
    static const char *const kinds[] = {"unsigned", "signed", "float"};
    const bool is_complex = format > SAMPLEFORMAT_VOID;
    if (is_complex || !tex_tiff_sample_type(&source->samples, &source->shape.sample))
        return TEX_FAIL_UNSUPPORTED(error, "16-bit or 32-bit float", "a TIFF of %u-bit %s samples",
                                    source->samples.bits,
                                    is_complex ? "complex" : kinds[source->samples.kind]);
    const uint16_t compression = short_tag(source, TIFFTAG_COMPRESSION);
    if (!TIFFIsCODECConfigured(compression) || compression == COMPRESSION_OJPEG)
        return TEX_FAIL_UNSUPPORTED(error, "ZIP or LZW", "a TIFF with compression scheme %d",
                                    compression);
    return TEX_OK;
}

static tex_status describe_palette(tiff_source *source, tex_error *error) {
    uint16_t **palette = source->palette;
    if (source->samples.kind != TEX_UNSIGNED || source->samples.bits > 16 ||
        !TIFFGetField(source->tiff, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2]))
        return TEX_FAIL_DAMAGED(error, "it has no palette");
    if (source->stored_channels > 1)
        return TEX_FAIL_UNSUPPORTED(error, "RGBA", "a TIFF with both a palette and alpha");
    /* Entries have 16 bits, but nearly always hold 8: in the top byte, or in both. */
    source->shape.sample = TEX_SAMPLE_U8;
    for (size_t i = 0; i < (size_t)3 << source->samples.bits; i++) {
        const uint16_t entry = palette[i % 3][i / 3];
        if (entry % 256 != 0 && entry % 257 != 0)
            source->shape.sample = TEX_SAMPLE_U16;
    }
    source->shape.channels = 3;
    return TEX_OK;
}

static tex_status describe_colors(tiff_source *source, tex_error *error) {
    source->stored_channels = short_tag(source, TIFFTAG_SAMPLESPERPIXEL);
    source->planar = short_tag(source, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    if (!TIFFGetField(source->tiff, TIFFTAG_PHOTOMETRIC, &source->photometric))
        source->photometric =
            source->stored_channels < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    if (source->photometric == PHOTOMETRIC_YCBCR && !source->planar &&
        short_tag(source, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
        TIFFSetField(source->tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        source->photometric = PHOTOMETRIC_RGB;
    if (source->photometric == PHOTOMETRIC_PALETTE)
        return describe_palette(source, error);
    if (source->photometric > PHOTOMETRIC_RGB)
        return TEX_FAIL_UNSUPPORTED(error, "RGB or greyscale", "a TIFF in %s",
                                    source->photometric == PHOTOMETRIC_SEPARATED ? "CMYK"
                                    : source->photometric == PHOTOMETRIC_YCBCR
                                        ? "YCbCr"
                                        : "Lab, LogLuv or a camera's raw colours");
    const uint32_t colors = source->photometric == PHOTOMETRIC_RGB ? 3 : 1;
    if (source->stored_channels < colors || source->stored_channels > MOST_STORED_CHANNELS)
        return TEX_FAIL_DAMAGED(error, "%d channels", source->stored_channels);
    source->shape.channels = TEX_MIN(source->stored_channels, colors + 1);
    tex_note_extra_channels(source->stream, source->shape.channels, source->stored_channels);
    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    TIFFGetFieldDefaulted(source->tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    source->premultiplied = extra_count > 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA;
    return TEX_OK;
}

static tex_status prepare_blocks(tiff_source *source, tex_error *error) {
    const tex_shape shape = source->shape;
    const bool tiled = TIFFIsTiled(source->tiff);
    source->block_width = tiled ? long_tag(source, TIFFTAG_TILEWIDTH) : shape.width;
    source->block_height = tiled ? long_tag(source, TIFFTAG_TILELENGTH)
                                 : TEX_MIN(long_tag(source, TIFFTAG_ROWSPERSTRIP), shape.height);
    if (source->block_width == 0 || source->block_height == 0 ||
        source->block_width > TEX_MAX(2 * shape.width, (uint32_t)LARGEST_SPARE_TILE_SIDE) ||
        source->block_height > TEX_MAX(2 * shape.height, (uint32_t)LARGEST_SPARE_TILE_SIDE))
        return TEX_FAIL_DAMAGED(error, "tiles of %ux%u", source->block_width, source->block_height);
    const uint32_t block_count = (tiled ? TIFFNumberOfTiles : TIFFNumberOfStrips)(source->tiff);
    for (uint32_t i = 0; i < block_count; i++) {
        const uint64_t size = TIFFGetStrileByteCount(source->tiff, i);
        if (size == 0)
            return TEX_FAIL_DAMAGED(error, "a part of the picture is missing");
        if (size > source->file_size ||
            TIFFGetStrileOffset(source->tiff, i) > source->file_size - size)
            return TEX_FAIL_CUT_OFF(error);
    }
    const size_t row_samples =
        (size_t)source->block_width * (source->planar ? 1 : source->stored_channels);
    source->block_row_bytes = (row_samples * source->samples.bits + 7) / 8;
    source->block =
        tex_stream_allocate(source->stream, source->block_row_bytes * source->block_height, NULL);
    return source->block ? TEX_OK : TEX_FAIL_MEMORY(error);
}

static void place_palette_row(const tiff_source *source, void *to, const void *from, size_t count) {
    const tex_sample sample = source->shape.sample;
    for (size_t i = 0; i < 3 * count; i++) {
        const uint16_t entry =
            source->palette[i % 3][tex_tiff_integer(&source->samples, from, i / 3)];
        tex_put_code(to, i, sample, sample == TEX_SAMPLE_U8 ? entry >> 8 : entry);
    }
}

static void place_row(tiff_source *source, void *to, void *from, size_t count, size_t plane) {
    const size_t channels = source->shape.channels;
    if (source->photometric == PHOTOMETRIC_PALETTE) {
        place_palette_row(source, to, from, count);
    } else if (source->planar) {
        tex_tiff_convert(&source->samples, (tex_lane){to, plane, channels}, (tex_lane){from, 0, 1},
                         count);
    } else {
        for (size_t c = 0; c < channels; c++)
            tex_tiff_convert(&source->samples, (tex_lane){to, c, channels},
                             (tex_lane){from, c, source->stored_channels}, count);
    }
}

/* Until there is a band to put them in, the samples only widen their range. */
static tex_status read_block(tiff_source *source, uint32_t left, uint32_t top, uint16_t plane,
                             tex_error *error) {
    TIFF *tiff = source->tiff;
    const uint32_t rows = TEX_MIN(source->block_height, source->shape.height - top);
    const tmsize_t size =
        (tmsize_t)(source->block_row_bytes * (TIFFIsTiled(tiff) ? source->block_height : rows));
    errno = 0;
    const tmsize_t decoded =
        TIFFIsTiled(tiff)
            ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), source->block,
                                  size)
            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), source->block, size);
    TEX_TRY(outcome(source, decoded == size, error));
    const size_t left_bytes = tex_pixel_bytes(source->shape) * left;
    const size_t count = TEX_MIN(source->block_width, source->shape.width - left);
    for (uint32_t y = 0; y < rows; y++) {
        uint8_t *stored = source->block + y * source->block_row_bytes;
        if (source->band)
            place_row(source, (uint8_t *)tex_image_row(source->band, y) + left_bytes, stored, count,
                      plane);
        else
            tex_tiff_widen_range(&source->samples, stored,
                                 count * (source->planar ? 1 : source->stored_channels));
    }
    return TEX_OK;
}

static tex_status read_band(tiff_source *source, uint32_t top, tex_error *error) {
    const uint32_t planes =
        source->planar ? TEX_MIN(source->stored_channels, source->shape.channels) : 1;
    for (uint32_t plane = 0; plane < planes; plane++) {
        for (uint32_t left = 0; left < source->shape.width; left += source->block_width)
            TEX_TRY(read_block(source, left, top, (uint16_t)plane, error));
    }
    return TEX_OK;
}

/* What signed samples become depends on the lowest and the highest, which takes a pass to find. */
static tex_status survey_signed(tiff_source *source, tex_error *error) {
    for (uint32_t top = 0; top < source->shape.height; top += source->block_height)
        TEX_TRY(read_band(source, top, error));
    (void)tex_tiff_sample_type(&source->samples, &source->shape.sample);
    if (source->samples.lowest < 0)
        tex_notify(&source->stream->context, TEX_NOTE,
                   "%s: its values are shifted so that the lowest, %d, becomes 0",
                   source->stream->name, (int)source->samples.lowest);
    return TEX_OK;
}

static tex_status run_reading(void *state, tex_strip *strip, tex_error *error) {
    tiff_source *source = state;
    const size_t row_bytes = tex_row_bytes(source->shape);
    for (uint32_t i = 0; i < strip->rows; i++) {
        const uint32_t y = strip->first_row + i;
        if (y % source->block_height == 0)
            TEX_TRY(tex_at(source->stream->name, read_band(source, y, error), error));
        uint8_t *row = (uint8_t *)strip->output + i * row_bytes;
        memcpy(row, tex_image_row(source->band, y % source->block_height), row_bytes);
        if (source->photometric == PHOTOMETRIC_MINISWHITE)
            tex_tiff_invert_grey(row, source->shape);
    }
    if (strip->first_row + strip->rows == source->shape.height && source->samples.any_not_finite)
        tex_notify(&source->stream->context, TEX_WARNING,
                   "%s: some values are NaN or infinite, and are read as 0 or 1; fill them in",
                   source->stream->name);
    return TEX_OK;
}

tex_status tex_tiff_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    tiff_source *source = tex_stream_allocate(stream, sizeof *source, release);
    if (!source)
        return TEX_FAIL_MEMORY(error);
    source->stream = stream;
    source->reader = reader;
    TEX_TRY(open_directory(source, error));
    source->shape.width = long_tag(source, TIFFTAG_IMAGEWIDTH);
    source->shape.height = long_tag(source, TIFFTAG_IMAGELENGTH);
    TEX_TRY(tex_check_size(source->shape.width, source->shape.height, error));
    TEX_TRY(describe_samples(source, error));
    TEX_TRY(describe_colors(source, error));
    TEX_TRY(prepare_blocks(source, error));
    if (source->samples.kind == TEX_SIGNED)
        TEX_TRY(survey_signed(source, error));
    if (source->samples.kind == TEX_FLOATING)
        stream->meaning.encoding = TEX_ENCODING_LINEAR;
    tex_shape band = source->shape;
    band.height = TEX_MIN(source->block_height, band.height);
    TEX_TRY(tex_stream_create_image(stream, &source->band, band, error));
    stream->file.orientation = short_tag(source, TIFFTAG_ORIENTATION);
    uint32_t profile_size = 0;
    const uint8_t *profile = NULL;
    if (TIFFGetField(source->tiff, TIFFTAG_ICCPROFILE, &profile_size, &profile))
        TEX_TRY(tex_take_icc(stream, profile, profile_size, error));
    stream->file.stored_bits = source->samples.bits;
    const tex_stage stage = {
        .run = run_reading, .state = source, .shape = source->shape, .ordered = true};
    TEX_TRY(tex_stream_add(stream, stage, error));
    return source->premultiplied ? tex_stream_unblend(stream, 0, error) : TEX_OK;
}

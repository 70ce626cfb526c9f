/* The adapter for libheif, which reads HEIC and AVIF. Its codecs are large and slow to start, so it
 * is loaded by the first file that needs it. */
#include "io/format.h"

#if TEX_HAS_HEIF

#include "io/profile.h"
#include "platform/system.h"
#include "platform/threads.h"

#include <libheif/heif.h>
#include <string.h>

// clang-format off
#define EACH_CALL(X)                                                                               \
    X(init) X(context_alloc) X(context_free) X(context_read_from_memory_without_copy)              \
    X(context_get_primary_image_handle) X(image_handle_release) X(image_handle_get_width)          \
    X(image_handle_get_height) X(image_handle_get_ispe_width) X(image_handle_get_ispe_height)      \
    X(image_handle_has_alpha_channel) X(image_handle_is_premultiplied_alpha)                       \
    X(image_handle_get_luma_bits_per_pixel) X(image_handle_get_raw_color_profile_size)             \
    X(image_handle_get_raw_color_profile) X(image_handle_get_nclx_color_profile)                   \
    X(nclx_color_profile_free) X(decoding_options_alloc) X(decoding_options_free) X(decode_image)  \
    X(image_release) X(image_get_width) X(image_get_height) X(image_get_plane_readonly)            \
    X(image_get_bits_per_pixel_range)
// clang-format on
#define POINTER(name) __typeof__(heif_##name) *(name);
#define NAME(name) "heif_" #name,

static struct { EACH_CALL(POINTER) } heif;
static bool is_loaded;

enum { MOST_FILE_BYTES = 1 << 30 };

typedef struct heif_source {
    const tex_stream *stream;
    tex_shape shape;
    bool as_stored;
    struct heif_context *context;
    struct heif_image_handle *handle;
    struct heif_image *image;
} heif_source;

static void load_library(void) {
    static const char *const names[] = {EACH_CALL(NAME)};
    is_loaded = tex_load_library(TEX_ON_WINDOWS ? "libheif.dll" : "libheif.so.1", names, &heif,
                                 TEX_COUNT_OF(names)) &&
                heif.init(NULL).code == heif_error_Ok;
}

static tex_status outcome(struct heif_error result, tex_error *error) {
    if (result.code == heif_error_Ok)
        return TEX_OK;
    if (result.code == heif_error_Memory_allocation_error &&
        result.subcode != heif_suberror_Security_limit_exceeded)
        return TEX_FAIL_MEMORY(error);
    if (result.subcode == heif_suberror_End_of_data)
        return TEX_FAIL_CUT_OFF(error);
    if (result.code == heif_error_Unsupported_feature ||
        result.code == heif_error_Unsupported_filetype)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "the libheif that is installed cannot decode it (%s); install its plugin "
                        "for that codec, or export the picture as JPEG or PNG",
                        result.message);
    return TEX_FAIL_DAMAGED(error, "%.*s", (int)strcspn(result.message, "\n"), result.message);
}

static void release(void *memory) {
    const heif_source *source = memory;
    if (source->image)
        heif.image_release(source->image);
    if (source->handle)
        heif.image_handle_release(source->handle);
    if (source->context)
        heif.context_free(source->context);
}

static tex_status decode(heif_source *source, tex_error *error) {
    static const enum heif_chroma chromas[2][2] = {
        {heif_chroma_interleaved_RGB, heif_chroma_interleaved_RGBA},
        {heif_chroma_interleaved_RRGGBB_LE, heif_chroma_interleaved_RRGGBBAA_LE}};
    const tex_shape shape = source->shape;
    struct heif_decoding_options *options = heif.decoding_options_alloc();
    if (!options)
        return TEX_FAIL_MEMORY(error);
    options->ignore_transformations = source->as_stored;
    const struct heif_error result =
        heif.decode_image(source->handle, &source->image, heif_colorspace_RGB,
                          chromas[shape.sample][tex_has_alpha(shape)], options);
    heif.decoding_options_free(options);
    TEX_TRY(outcome(result, error));
    const int bits = heif.image_get_bits_per_pixel_range(source->image, heif_channel_interleaved);
    if (heif.image_get_width(source->image, heif_channel_interleaved) < (int)shape.width ||
        heif.image_get_height(source->image, heif_channel_interleaved) < (int)shape.height ||
        (shape.sample == TEX_SAMPLE_U8 ? bits != 8 : bits <= 8 || bits > 16))
        return TEX_FAIL_DAMAGED(error, "its pixels disagree with its header");
    return TEX_OK;
}

/* A file is often opened only for its size, so the pixels wait for the first strip. */
static tex_status read_strip(void *state, tex_strip *strip, tex_error *error) {
    heif_source *source = state;
    if (!source->image)
        TEX_TRY(tex_at(source->stream->name, decode(source, error), error));
    int step = 0;
    const uint8_t *pixels =
        heif.image_get_plane_readonly(source->image, heif_channel_interleaved, &step);
    const int bits = heif.image_get_bits_per_pixel_range(source->image, heif_channel_interleaved);
    const size_t size = tex_row_bytes(source->shape);
    for (size_t y = 0; y < strip->rows; y++) {
        const uint8_t *stored = pixels + (strip->first_row + y) * (size_t)step;
        void *row = memcpy((uint8_t *)strip->output + y * size, stored, size);
        for (size_t i = 0; bits > 8 && i < size / 2; i++) {
            const uint32_t code = tex_le16(stored + 2 * i);
            ((uint16_t *)row)[i] = (uint16_t)(code << (16 - bits) | code >> (2 * bits - 16));
        }
    }
    return TEX_OK;
}

static tex_status take_profile(tex_stream *stream, const struct heif_image_handle *handle,
                               tex_error *error) {
    const size_t size = heif.image_handle_get_raw_color_profile_size(handle);
    if (size > 0) {
        uint8_t *bytes = tex_stream_allocate(stream, size, NULL);
        if (!bytes)
            return TEX_FAIL_MEMORY(error);
        TEX_TRY(outcome(heif.image_handle_get_raw_color_profile(handle, bytes), error));
        return tex_take_icc(stream, bytes, size, error);
    }
    struct heif_color_profile_nclx *codes = NULL;
    const bool has_codes =
        heif.image_handle_get_nclx_color_profile(handle, &codes).code == heif_error_Ok && codes;
    const tex_status status = has_codes ? tex_take_cicp(stream, codes->color_primaries,
                                                        codes->transfer_characteristics, error)
                                        : TEX_OK;
    if (codes)
        heif.nclx_color_profile_free(codes);
    return status;
}

/* libheif turns the picture itself. Exif's tag only repeats that, and is to be ignored. */
static tex_status describe(heif_source *source, tex_stream *stream, tex_error *error) {
    const struct heif_image_handle *handle = source->handle;
    const int stored[] = {heif.image_handle_get_ispe_width(handle),
                          heif.image_handle_get_ispe_height(handle)};
    const int shown[] = {heif.image_handle_get_width(handle), heif.image_handle_get_height(handle)};
    const int *sides = source->as_stored ? stored : shown;
    const int bits = heif.image_handle_get_luma_bits_per_pixel(handle);
    TEX_TRY(tex_check_size((uint64_t)stored[0], (uint64_t)stored[1], error));
    TEX_TRY(tex_check_size((uint64_t)sides[0], (uint64_t)sides[1], error));
    source->shape = (tex_shape){(uint32_t)sides[0], (uint32_t)sides[1],
                                heif.image_handle_has_alpha_channel(handle) ? 4 : 3,
                                bits > 8 ? TEX_SAMPLE_U16 : TEX_SAMPLE_U8};
    stream->file.stored_bits = (uint32_t)TEX_MAX(bits, 8);
    return take_profile(stream, handle, error);
}

tex_status tex_heif_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    static tex_once once = TEX_ONCE_INIT;
    tex_call_once(&once, load_library);
    if (!is_loaded)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                        "is %s, which needs libheif 1.13 or later; install that (libheif1), or "
                        "export the picture as JPEG or PNG",
                        tex_format_row(stream->file.format)->title);
    const uint8_t *bytes = NULL;
    size_t size = 0;
    TEX_TRY(tex_reader_peek_rest(reader, MOST_FILE_BYTES, &bytes, &size, error));
    heif_source *source = tex_stream_allocate(stream, sizeof *source, release);
    if (!source || !(source->context = heif.context_alloc()))
        return TEX_FAIL_MEMORY(error);
    source->stream = stream;
    source->as_stored = stream->context.reading.orientation == TEX_TAG_IGNORE;
    TEX_TRY(outcome(heif.context_read_from_memory_without_copy(source->context, bytes, size, NULL),
                    error));
    TEX_TRY(
        outcome(heif.context_get_primary_image_handle(source->context, &source->handle), error));
    TEX_TRY(describe(source, stream, error));
    TEX_TRY(tex_stream_add(stream, (tex_stage){read_strip, source, source->shape, .ordered = true},
                           error));
    return heif.image_handle_is_premultiplied_alpha(source->handle)
               ? tex_stream_unblend(stream, 0, error)
               : TEX_OK;
}

#endif

/* The adapter for libpng. It uses the classic API and no gamma call, so stored values are kept. */
#include "io/png/isal.h"
#include "io/png/png_codec.h"
#include "io/profile.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_ZLIB_LEVEL = 9, MOST_EXIF_BYTES = 1 << 16 };

#define PRESET_KEYWORD "texkit:ramp"
/* An iTXt chunk up to its text: the keyword, no compression, no language and no translation. */
static const char preset_start[] = PRESET_KEYWORD "\0\0\0\0";

struct tex_libpng {
    png_structp png;
    png_infop info;
    tex_stream *stream;
    tex_reader *reader; /* when reading */
    tex_sink *sink;     /* when writing */
    tex_png_header header;
    bool past_header;
    bool in_preset;  /* the chunk being read is the one that it came from */
    bool has_colors; /* a profile or code points have been met; code points come first */
    bool out_of_memory;
    /* Of the call in progress. */
    jmp_buf escape;
    tex_status status;
    tex_error *error;
};

/* libpng fails by a long jump, so every call into it is part of a step that runs in here. */
typedef void codec_step(tex_libpng *codec, void *argument);

static tex_status attempt(tex_libpng *codec, codec_step *step, void *argument, tex_error *error) {
    codec->error = error;
    if (setjmp(codec->escape) == 0)
        step(codec, argument);
    return codec->status;
}

static void require(tex_libpng *codec, tex_status status) {
    codec->status = status;
    if (status != TEX_OK)
        longjmp(codec->escape, 1);
}

static void require_memory(tex_libpng *codec, const void *memory) {
    require(codec, memory ? TEX_OK : TEX_FAIL_MEMORY(codec->error));
}

static void on_error(png_structp png, png_const_charp message) {
    tex_libpng *codec = png_get_error_ptr(png);
    if (codec->out_of_memory)
        require_memory(codec, NULL);
    if (codec->sink)
        require(codec, TEX_FAIL(codec->error, TEX_ERROR_IO, "%s: %s", codec->sink->name, message));
    require(codec, TEX_FAIL_DAMAGED(codec->error, "%s", message));
}

/* libpng only warns of a wrong checksum that follows the last row. Of all that it says from the
 * pixels on, only padding after the compressed data is harmless. */
static void on_warning(png_structp png, png_const_charp message) {
    const tex_libpng *codec = png_get_error_ptr(png);
    const bool fails_checksum = strstr(message, ": CRC error") != NULL;
    if (fails_checksum && tex_png_is_metadata(message)) {
        if (codec->in_preset)
            codec->stream->preset = NULL;
        tex_note_oddity(codec->stream, message);
    } else if (fails_checksum ||
               (codec->past_header && !strstr(message, "Extra compressed data"))) {
        on_error(png, message);
    }
}

static png_voidp allocate(png_structp png, png_alloc_size_t size) {
    tex_libpng *codec = png_get_mem_ptr(png);
    void *memory = malloc(size);
    codec->out_of_memory |= !memory;
    return memory;
}

static void deallocate(png_structp png, png_voidp memory) {
    (void)png;
    free(memory);
}

static void release(void *memory) {
    tex_libpng *codec = memory;
    if (codec->sink)
        png_destroy_write_struct(&codec->png, &codec->info);
    else
        png_destroy_read_struct(&codec->png, &codec->info, NULL);
}

static void create(tex_libpng *codec) {
    codec->png = (codec->sink ? png_create_write_struct_2 : png_create_read_struct_2)(
        PNG_LIBPNG_VER_STRING, codec, on_error, on_warning, codec, allocate, deallocate);
    require_memory(codec, codec->png);
    codec->info = png_create_info_struct(codec->png);
    require_memory(codec, codec->info);
}

static void use_machine_byte_order(tex_libpng *codec) {
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(codec->png);
}

static const uint8_t *peek(tex_libpng *codec, size_t wanted, size_t *size) {
    const uint8_t *bytes = NULL;
    require(codec, tex_reader_peek(codec->reader, wanted, &bytes, size, codec->error));
    return bytes;
}

static void keep_preset(tex_libpng *codec, size_t length) {
    size_t size = 0;
    const uint8_t *bytes = peek(codec, TEX_MIN(length, sizeof preset_start), &size);
    if (size < sizeof preset_start || memcmp(bytes, preset_start, size) != 0 ||
        length - size > TEX_MAX_TEXT_BYTES)
        return;
    bytes = peek(codec, length, &size);
    char *text = tex_stream_allocate(codec->stream, size - sizeof preset_start + 1, NULL);
    require_memory(codec, text);
    codec->stream->preset = memcpy(text, bytes + sizeof preset_start, size - sizeof preset_start);
}

/* The chunk is a name, a method, and a zlib stream. */
static void take_icc(tex_libpng *codec, size_t length) {
    enum { BEFORE_DEFLATE = 4, LENGTH_BYTES = 4 };
    size_t size = 0, found = 0, more = 0;
    const uint8_t *chunk = peek(codec, TEX_MIN(length, (size_t)TEX_MOST_PROFILE_BYTES), &size);
    size_t start = 0;
    while (start < size && chunk[start])
        start++;
    start = TEX_MIN(start + BEFORE_DEFLATE, size);
    tex_inflater *inflater = tex_stream_allocate(codec->stream, tex_inflater_bytes(), NULL);
    require_memory(codec, inflater);
    tex_inflater_start(inflater);
    tex_inflater_feed(inflater, (uint8_t *)chunk + start, size - start);
    uint8_t head[LENGTH_BYTES] = {0};
    bool sound = tex_inflate(inflater, head, sizeof head, &found, NULL) == TEX_OK;
    size = TEX_MAX(TEX_MIN(tex_be32(head), (size_t)TEX_MOST_PROFILE_BYTES), sizeof head);
    uint8_t *profile = tex_stream_allocate(codec->stream, size + 1, NULL);
    require_memory(codec, profile);
    memcpy(profile, head, sizeof head);
    sound =
        sound && tex_inflate(inflater, profile + found, size + 1 - found, &more, NULL) == TEX_OK;
    codec->has_colors = true;
    require(codec, tex_take_icc(codec->stream, profile, sound ? found + more : 0, codec->error));
}

/* libpng is told to skip metadata, which it would otherwise inflate and hoard whatever its size.
 * The chunks of interest are looked at on their way past. */
static void inspect_chunk(tex_libpng *codec, const uint8_t head[TEX_PNG_HEAD_BYTES]) {
    memcpy(codec->header.first_data_head, head, TEX_PNG_HEAD_BYTES);
    size_t size = tex_be32(head);
    codec->in_preset = false;
    if (memcmp(head + 4, "iTXt", 4) == 0 && !codec->stream->preset) {
        keep_preset(codec, size);
        codec->in_preset = true;
    } else if (memcmp(head + 4, "eXIf", 4) == 0) {
        const uint8_t *exif = peek(codec, TEX_MIN(size, (size_t)MOST_EXIF_BYTES), &size);
        tex_take_exif(codec->stream, exif, size);
    } else if (memcmp(head + 4, "iCCP", 4) == 0 && !codec->has_colors) {
        take_icc(codec, size);
    } else if (memcmp(head + 4, "cICP", 4) == 0) {
        const uint8_t *codes = peek(codec, 2, &size);
        codec->stream->profile = NULL;
        codec->has_colors = true;
        if (size == 2)
            require(codec, tex_take_cicp(codec->stream, codes[0], codes[1], codec->error));
    } else if (memcmp(head + 4, "IHDR", 4) == 0) {
        const uint8_t *sides = peek(codec, 8, &size);
        if (size == 8)
            require(codec, tex_check_size(tex_be32(sides), tex_be32(sides + 4), codec->error));
    }
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size) {
    tex_libpng *codec = png_get_io_ptr(png);
    require(codec, tex_reader_read(codec->reader, bytes, size, codec->error));
    if (!codec->past_header && png_get_io_state(png) & PNG_IO_CHUNK_HDR)
        inspect_chunk(codec, bytes);
}

static void describe_colors(tex_libpng *codec) {
    tex_png_header *header = &codec->header;
    png_colorp colors = NULL;
    int color_count = 0;
    png_bytep alphas = NULL;
    int alpha_count = 0;
    png_get_PLTE(codec->png, codec->info, &colors, &color_count);
    png_get_tRNS(codec->png, codec->info, &alphas, &alpha_count, NULL);
    const bool has_trns = png_get_valid(codec->png, codec->info, PNG_INFO_tRNS);
    header->shape.channels = (header->indexed ? 3 : header->stored_channels) + has_trns;
    for (int i = 0; header->indexed && i < TEX_PNG_PALETTE_SIZE; i++) {
        if (i < color_count)
            memcpy(header->palette[i], &colors[i], sizeof colors[i]);
        header->palette[i][3] = i < alpha_count ? alphas[i] : UINT8_MAX;
    }
}

static void read_header(tex_libpng *codec, void *unused) {
    (void)unused;
    create(codec);
    png_structp png = codec->png;
    png_set_read_fn(png, codec, read_bytes);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_WARN_DISCARD);
    png_set_chunk_malloc_max(png, 0);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_check_for_invalid_index(png, 0);
    png_read_info(png, codec->info);
    require(codec, codec->out_of_memory ? TEX_FAIL_MEMORY(codec->error) : TEX_OK);
    codec->past_header = true;

    tex_png_header *header = &codec->header;
    header->stored_channels = png_get_channels(png, codec->info);
    header->stored_bits = png_get_bit_depth(png, codec->info);
    header->interlaced = png_get_interlace_type(png, codec->info) != PNG_INTERLACE_NONE;
    header->indexed = png_get_color_type(png, codec->info) == PNG_COLOR_TYPE_PALETTE;
    header->shape.width = png_get_image_width(png, codec->info);
    header->shape.height = png_get_image_height(png, codec->info);
    header->shape.sample = header->stored_bits == 16 ? TEX_SAMPLE_U16 : TEX_SAMPLE_U8;
    describe_colors(codec);
}

tex_status tex_libpng_read_header(tex_libpng **codec, tex_png_header *header, tex_stream *stream,
                                  tex_reader *reader, tex_error *error) {
    *codec = tex_stream_allocate(stream, sizeof **codec, release);
    if (!*codec)
        return TEX_FAIL_MEMORY(error);
    **codec = (tex_libpng){.stream = stream, .reader = reader};
    TEX_TRY(attempt(*codec, read_header, NULL, error));
    *header = (*codec)->header;
    return TEX_OK;
}

/* Returns how many passes the pixels come in. */
static int begin_pixels(tex_libpng *codec) {
    png_set_expand(codec->png);
    use_machine_byte_order(codec);
    const int passes = png_set_interlace_handling(codec->png);
    png_read_update_info(codec->png, codec->info);
    if (png_get_rowbytes(codec->png, codec->info) != tex_row_bytes(codec->header.shape))
        png_error(codec->png, "its chunks disagree about transparency");
    return passes;
}

static void read_rows(tex_libpng *codec, uint8_t *rows, uint32_t count) {
    for (uint32_t y = 0; y < count; y++)
        png_read_row(codec->png, rows + y * tex_row_bytes(codec->header.shape), NULL);
}

static void read_strip(tex_libpng *codec, void *argument) {
    const tex_strip *strip = argument;
    if (strip->first_row == 0)
        begin_pixels(codec);
    read_rows(codec, strip->output, strip->rows);
    if (strip->first_row + strip->rows == codec->header.shape.height)
        png_read_end(codec->png, codec->info);
}

static tex_status run_reading(void *state, tex_strip *strip, tex_error *error) {
    tex_libpng *codec = state;
    return tex_at(codec->stream->name, attempt(codec, read_strip, strip, error), error);
}

static void read_interlaced(tex_libpng *codec, void *unused) {
    (void)unused;
    tex_image *image = tex_stream_keep_image(codec->stream);
    require_memory(codec, image);
    require(codec, tex_image_create(image, codec->header.shape, codec->error));
    for (int passes = begin_pixels(codec); passes > 0; passes--)
        read_rows(codec, image->pixels, image->shape.height);
    png_read_end(codec->png, codec->info);
    require(codec, tex_stream_restart(codec->stream, image, codec->error));
}

tex_status tex_libpng_read_pixels(tex_libpng *codec, tex_error *error) {
    if (codec->header.interlaced)
        return attempt(codec, read_interlaced, NULL, error);
    const tex_stage source = {
        .run = run_reading, .state = codec, .shape = codec->header.shape, .ordered = true};
    return tex_stream_add(codec->stream, source, error);
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size) {
    tex_libpng *codec = png_get_io_ptr(png);
    require(codec, tex_sink_write(codec->sink, bytes, size, codec->error));
}

static void flush_nothing(png_structp png) {
    (void)png;
}

static void write_preset(tex_libpng *codec, const char *text) {
    const size_t size = strlen(text);
    png_write_chunk_start(codec->png, (png_const_bytep) "iTXt",
                          (png_uint_32)(sizeof preset_start + size));
    png_write_chunk_data(codec->png, (png_const_bytep)preset_start, sizeof preset_start);
    png_write_chunk_data(codec->png, (png_const_bytep)text, size);
    png_write_chunk_end(codec->png);
}

static void write_header(tex_libpng *codec, void *compression) {
    static const int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                      PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    const tex_shape shape = codec->stream->shape;
    create(codec);
    png_set_write_fn(codec->png, codec, write_bytes, flush_nothing);
    if (*(const tex_compression *)compression == TEX_COMPRESSION_SMALL)
        png_set_compression_level(codec->png, SMALLEST_ZLIB_LEVEL);
    png_set_IHDR(codec->png, codec->info, shape.width, shape.height,
                 shape.sample == TEX_SAMPLE_U16 ? 16 : 8, color_types[shape.channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(codec->png, codec->info);
    use_machine_byte_order(codec);
    if (codec->stream->preset)
        write_preset(codec, codec->stream->preset);
}

tex_status tex_libpng_write_header(tex_libpng **codec, tex_stream *stream, tex_sink *sink,
                                   tex_compression compression, tex_error *error) {
    *codec = tex_stream_allocate(stream, sizeof **codec, release);
    if (!*codec)
        return TEX_FAIL_MEMORY(error);
    **codec = (tex_libpng){.stream = stream, .sink = sink};
    return attempt(*codec, write_header, &compression, error);
}

static void write_strip(tex_libpng *codec, void *argument) {
    const tex_strip *strip = argument;
    const uint8_t *rows = strip->input;
    for (uint32_t y = 0; y < strip->rows; y++)
        png_write_row(codec->png, rows + y * tex_row_bytes(codec->stream->shape));
}

static tex_status run_writing(void *codec, tex_strip *strip, tex_error *error) {
    return attempt(codec, write_strip, strip, error);
}

static void write_end(tex_libpng *codec, void *unused) {
    (void)unused;
    png_write_end(codec->png, NULL);
}

tex_status tex_libpng_write_pixels(tex_libpng *codec, tex_error *error) {
    const tex_stage sink = {
        .run = run_writing, .state = codec, .shape = codec->stream->shape, .ordered = true};
    TEX_TRY(tex_stream_add(codec->stream, sink, error));
    TEX_TRY(tex_stream_run(codec->stream, error));
    return attempt(codec, write_end, NULL, error);
}

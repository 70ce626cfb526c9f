/* The adapter for libjpeg-turbo. */
#include "io/format.h"
#include "io/profile.h"

#include <jpeglib.h>

#include <jerror.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

enum {
    BUFFER_BYTES = 1 << 16,
    QUALITY = 95,
    /* Each scan of a progressive file revisits the whole picture, and can cost only a few bytes. */
    MOST_SCANS = 100,
    RESTART_MARKERS = 8,
    EXIF_MARKER = JPEG_APP0 + 1,
    PROFILE_MARKER = JPEG_APP0 + 2,
};

typedef struct jpeg_codec {
    union {
        struct jpeg_common_struct common;
        struct jpeg_decompress_struct decoder;
        struct jpeg_compress_struct encoder;
    };
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    struct jpeg_source_mgr source;
    struct jpeg_destination_mgr destination;
    tex_stream *stream;
    tex_reader *reader;
    /* Held back until it is whole: most programs take half a JPEG on a pipe for all of it. */
    tex_buffer encoded;
    bool past_header;
    bool had_spare_bytes;
    bool keeps_inks;  /* for their profile */
    bool has_trailer; /* all pixels have been read, and more bytes follow */
    /* Of the call in progress. */
    jmp_buf escape;
    tex_status status;
    tex_error *error;
    JOCTET buffer[BUFFER_BYTES];
} jpeg_codec;

/* libjpeg fails by a long jump, so every call into it is part of a step that runs in here. */
typedef void jpeg_step(jpeg_codec *codec, tex_strip *strip);

static tex_status attempt(jpeg_codec *codec, jpeg_step *step, tex_strip *strip, tex_error *error) {
    codec->error = error;
    if (setjmp(codec->escape) == 0)
        step(codec, strip);
    return codec->status;
}

static void require(jpeg_codec *codec, tex_status status) {
    codec->status = status;
    if (status != TEX_OK)
        longjmp(codec->escape, 1);
}

static tex_status describe_failure(jpeg_codec *codec) {
    char message[JMSG_LENGTH_MAX];
    codec->errors.format_message(&codec->common, message);
    switch (codec->errors.msg_code) {
    case JERR_OUT_OF_MEMORY:
        return TEX_FAIL_MEMORY(codec->error);
    case JERR_IMAGE_TOO_BIG:
        return tex_check_size(codec->decoder.image_width, codec->decoder.image_height,
                              codec->error);
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED:
        return TEX_FAIL_UNSUPPORTED(codec->error, "PNG", "a 12-bit, lossless or hierarchical JPEG");
    default:
        return TEX_FAIL_DAMAGED(codec->error, "%s", message);
    }
}

static void on_error(j_common_ptr common) {
    jpeg_codec *codec = common->client_data;
    require(codec, describe_failure(codec));
}

/* libjpeg only warns of damage, and makes up the pixels that are missing. Spare bytes after a whole
 * scan are padding, but before a restart marker they show that the decoder lost its place. */
static void on_message(j_common_ptr common, int level) {
    jpeg_codec *codec = common->client_data;
    const int code = common->err->msg_code;
    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL ||
        code == JWRN_BOGUS_ICC || (code == JWRN_EXTRANEOUS_DATA && !codec->past_header))
        return;
    const int marker = common->err->msg_parm.i[1];
    if (code != JWRN_EXTRANEOUS_DATA ||
        (marker >= JPEG_RST0 && marker < JPEG_RST0 + RESTART_MARKERS))
        on_error(common);
    if (!codec->had_spare_bytes)
        tex_notify(&codec->stream->context, TEX_WARNING,
                   "%s: has spare bytes after its pixels; if the picture looks wrong, export it "
                   "again",
                   codec->stream->name);
    codec->had_spare_bytes = true;
}

static void release(void *memory) {
    jpeg_codec *codec = memory;
    jpeg_destroy(&codec->common);
    tex_buffer_free(&codec->encoded);
}

static jpeg_codec *create_codec(tex_stream *stream) {
    jpeg_codec *codec = tex_stream_allocate(stream, sizeof *codec, release);
    if (!codec)
        return NULL;
    codec->stream = stream;
    codec->common.client_data = codec;
    codec->common.err = jpeg_std_error(&codec->errors);
    codec->errors.error_exit = on_error;
    codec->errors.emit_message = on_message;
    return codec;
}

static void leave_source(j_decompress_ptr decoder) {
    (void)decoder;
}

static boolean refill(j_decompress_ptr decoder) {
    jpeg_codec *codec = decoder->client_data;
    codec->source.next_input_byte = codec->buffer;
    require(codec, tex_reader_read_some(codec->reader, codec->buffer, BUFFER_BYTES,
                                        &codec->source.bytes_in_buffer, codec->error));
    if (codec->source.bytes_in_buffer == 0)
        require(codec, TEX_FAIL_CUT_OFF(codec->error));
    return TRUE;
}

static void skip(j_decompress_ptr decoder, long count) {
    jpeg_codec *codec = decoder->client_data;
    const size_t size = count > 0 ? (size_t)count : 0;
    const size_t buffered = TEX_MIN(size, codec->source.bytes_in_buffer);
    codec->source.next_input_byte += buffered;
    codec->source.bytes_in_buffer -= buffered;
    require(codec, tex_reader_skip(codec->reader, size - buffered, codec->error));
}

/* Whether every coefficient has been read to its last bit. */
static bool is_whole(const struct jpeg_decompress_struct *decoder) {
    bool whole = decoder->input_iMCU_row == decoder->total_iMCU_rows &&
                 (decoder->coef_bits || decoder->comps_in_scan == decoder->num_components);
    for (int i = 0; whole && decoder->coef_bits && i < decoder->num_components * DCTSIZE2; i++)
        whole = decoder->coef_bits[i / DCTSIZE2][i % DCTSIZE2] == 0;
    return whole;
}

static void look_for_trailer(jpeg_codec *codec) {
    const int marker = codec->decoder.unread_marker;
    if (is_whole(&codec->decoder) && marker != JPEG_EOI &&
        (marker || codec->source.bytes_in_buffer > 1))
        codec->has_trailer = true;
}

static void watch_scans(j_common_ptr common) {
    jpeg_codec *codec = common->client_data;
    look_for_trailer(codec);
    if (codec->decoder.input_scan_number > MOST_SCANS)
        require(codec, TEX_FAIL(codec->error, TEX_ERROR_LIMIT,
                                "has more than %d progressive scans; export it again", MOST_SCANS));
}

static void take_tags(jpeg_codec *codec) {
    for (jpeg_saved_marker_ptr marker = codec->decoder.marker_list; marker; marker = marker->next) {
        if (marker->marker == EXIF_MARKER && !codec->stream->file.orientation)
            tex_take_exif(codec->stream, marker->data, marker->data_length);
    }
    JOCTET *profile = NULL;
    unsigned size = 0;
    if (!jpeg_read_icc_profile(&codec->decoder, &profile, &size))
        return;
    const tex_status status = tex_take_icc(codec->stream, profile, size, codec->error);
    free(profile);
    require(codec, status);
}

static void read_header(jpeg_codec *codec, tex_strip *unused) {
    (void)unused;
    j_decompress_ptr decoder = &codec->decoder;
    jpeg_create_decompress(decoder);
    codec->source = (struct jpeg_source_mgr){.init_source = leave_source,
                                             .fill_input_buffer = refill,
                                             .skip_input_data = skip,
                                             .resync_to_restart = jpeg_resync_to_restart,
                                             .term_source = leave_source};
    decoder->src = &codec->source;
    codec->progress.progress_monitor = watch_scans;
    decoder->progress = &codec->progress;
    jpeg_save_markers(decoder, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(decoder, PROFILE_MARKER, UINT16_MAX);
    jpeg_read_header(decoder, TRUE);
    take_tags(codec);
    codec->past_header = true;
}

/* Inks are stored inverted, as Photoshop began doing. */
static void rgb_of_inks(uint8_t *rgb, const uint8_t *inks, size_t count) {
    for (size_t i = 0; i < count; i++, inks += 4) {
        for (size_t c = 0; c < 3; c++)
            *rgb++ = (uint8_t)((inks[c] * inks[3] + UINT8_MAX / 2) / UINT8_MAX);
    }
}

static void start_reading(jpeg_codec *codec, tex_strip *unused) {
    (void)unused;
    jpeg_start_decompress(&codec->decoder);
}

static void read_strip(jpeg_codec *codec, tex_strip *strip) {
    j_decompress_ptr decoder = &codec->decoder;
    const size_t row_bytes = strip->result_size / strip->rows;
    const bool inked = decoder->out_color_space == JCS_CMYK && !codec->keeps_inks;
    for (uint32_t y = 0; y < strip->rows; y++) {
        JSAMPROW row = (JSAMPROW)strip->output + y * row_bytes;
        jpeg_read_scanlines(decoder, &(JSAMPROW){inked ? strip->scratch : row}, 1);
        if (inked)
            rgb_of_inks(row, strip->scratch, decoder->output_width);
    }
}

static void finish_reading(jpeg_codec *codec, tex_strip *unused) {
    (void)unused;
    look_for_trailer(codec);
    jpeg_finish_decompress(&codec->decoder);
}

/* For the steps that look for the end marker. Some phones write data of their own in its place. */
static tex_status attempt_to_end(jpeg_codec *codec, jpeg_step *step, tex_error *error) {
    const tex_status status = attempt(codec, step, NULL, error);
    const int marker = codec->decoder.unread_marker;
    const bool lost_its_place = codec->decoder.restart_interval && marker >= JPEG_RST0 &&
                                marker < JPEG_RST0 + RESTART_MARKERS;
    if (status != TEX_ERROR_FORMAT || !codec->has_trailer || lost_its_place)
        return status;
    codec->status = TEX_OK;
    codec->decoder.unread_marker = JPEG_EOI;
    return attempt(codec, step, NULL, error);
}

static tex_status run_reading(void *state, tex_strip *strip, tex_error *error) {
    jpeg_codec *codec = state;
    tex_status status = strip->first_row ? TEX_OK : attempt_to_end(codec, start_reading, error);
    if (status == TEX_OK)
        status = attempt(codec, read_strip, strip, error);
    if (status == TEX_OK && codec->decoder.output_scanline == codec->decoder.output_height)
        status = attempt_to_end(codec, finish_reading, error);
    return tex_at(codec->stream->name, status, error);
}

tex_status tex_jpeg_open(tex_stream *stream, tex_reader *reader, tex_error *error) {
    jpeg_codec *codec = create_codec(stream);
    if (!codec)
        return TEX_FAIL_MEMORY(error);
    codec->reader = reader;
    TEX_TRY(attempt(codec, read_header, NULL, error));
    const struct jpeg_decompress_struct *decoder = &codec->decoder;
    TEX_TRY(tex_check_size(decoder->image_width, decoder->image_height, error));
    if (decoder->out_color_space == JCS_UNKNOWN)
        return TEX_FAIL_UNSUPPORTED(error, "PNG", "a JPEG of %d channels", decoder->num_components);
    const bool inked = decoder->out_color_space == JCS_CMYK;
    codec->keeps_inks = inked && tex_profile_is_cmyk(stream);
    if (inked && !codec->keeps_inks && stream->context.reading.profile == TEX_TAG_APPLY)
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: is CMYK with no profile of its inks, so its colours are approximate; "
                   "export it as RGB",
                   stream->name);
    stream->file.stored_bits = 8;
    const uint32_t channels =
        decoder->out_color_space == JCS_GRAYSCALE ? 1 : 3U + codec->keeps_inks;
    const tex_stage source = {
        .run = run_reading,
        .state = codec,
        .shape = {decoder->image_width, decoder->image_height, channels, TEX_SAMPLE_U8},
        .ordered = true,
        .scratch_bytes = (size_t)decoder->image_width * TEX_MAX_CHANNELS,
    };
    TEX_TRY(tex_stream_add(stream, source, error));
    if (codec->keeps_inks)
        TEX_TRY(tex_stream_use_profile(stream, true, error));
    /* The profile turned out to be of no use. */
    if (stream->shape.channels == TEX_MAX_CHANNELS) {
        codec->keeps_inks = false;
        stream->shape.channels = stream->stages->shape.channels = 3;
    }
    return TEX_OK;
}

static void offer_buffer(j_compress_ptr encoder) {
    jpeg_codec *codec = encoder->client_data;
    codec->destination.next_output_byte = codec->buffer;
    codec->destination.free_in_buffer = BUFFER_BYTES;
}

static void keep_buffer(j_compress_ptr encoder) {
    jpeg_codec *codec = encoder->client_data;
    tex_buffer_append(&codec->encoded, codec->buffer,
                      BUFFER_BYTES - codec->destination.free_in_buffer);
    require(codec, tex_buffer_status(&codec->encoded, codec->error));
}

static boolean keep_full_buffer(j_compress_ptr encoder) {
    encoder->dest->free_in_buffer = 0;
    keep_buffer(encoder);
    offer_buffer(encoder);
    return TRUE;
}

static void begin_writing(jpeg_codec *codec) {
    j_compress_ptr encoder = &codec->encoder;
    const tex_shape shape = codec->stream->shape;
    jpeg_create_compress(encoder);
    codec->destination = (struct jpeg_destination_mgr){.init_destination = offer_buffer,
                                                       .empty_output_buffer = keep_full_buffer,
                                                       .term_destination = keep_buffer};
    encoder->dest = &codec->destination;
    encoder->image_width = shape.width;
    encoder->image_height = shape.height;
    encoder->input_components = shape.channels < 3 ? 1 : 3;
    encoder->in_color_space = shape.channels < 3 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(encoder);
    jpeg_set_quality(encoder, QUALITY, TRUE);
    /* A texture's channels are often separate data, so colour keeps its full resolution. */
    encoder->comp_info[0].h_samp_factor = encoder->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(encoder, TRUE);
}

static void write_strip(jpeg_codec *codec, tex_strip *strip) {
    j_compress_ptr encoder = &codec->encoder;
    if (strip->first_row == 0)
        begin_writing(codec);
    const tex_shape shape = codec->stream->shape;
    const uint8_t *pixel = strip->input;
    for (uint32_t y = 0; y < strip->rows; y++) {
        uint8_t *sample = strip->scratch;
        for (uint32_t x = 0; x < shape.width; x++, pixel += shape.channels) {
            for (int c = 0; c < encoder->input_components; c++)
                *sample++ = pixel[c];
        }
        jpeg_write_scanlines(encoder, &(JSAMPROW){strip->scratch}, 1);
    }
    if (encoder->next_scanline == encoder->image_height)
        jpeg_finish_compress(encoder);
}

static tex_status run_writing(void *codec, tex_strip *strip, tex_error *error) {
    return attempt(codec, write_strip, strip, error);
}

tex_status tex_jpeg_write(tex_stream *stream, tex_sink *sink, const tex_write_params *params,
                          tex_error *error) {
    (void)params;
    if (tex_has_alpha(stream->shape))
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: JPEG has no alpha channel, so it is dropped; write a PNG or TGA to keep it",
                   sink->name);
    jpeg_codec *codec = create_codec(stream);
    if (!codec)
        return TEX_FAIL_MEMORY(error);
    const tex_stage stage = {.run = run_writing,
                             .state = codec,
                             .shape = stream->shape,
                             .ordered = true,
                             .scratch_bytes = tex_row_bytes(stream->shape)};
    TEX_TRY(tex_stream_add(stream, stage, error));
    TEX_TRY(tex_stream_run(stream, error));
    return tex_sink_write(sink, codec->encoded.data, codec->encoded.size, error);
}

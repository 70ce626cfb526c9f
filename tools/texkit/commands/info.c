#include "messages.h"
#include "report.h"

#include <stdio.h>

typedef struct description {
    tex_file_info file;
    tex_shape shape;
    tex_range ranges[TEX_MAX_CHANNELS];
} description;

static tex_status describe(description *found, const char *path, const tex_context *context,
                           tex_error *error) {
    tex_stream *stream = NULL;
    TRY(tex_stream_open(&stream, path, context, error));
    found->file = tex_stream_file_info(stream);
    found->shape = tex_stream_shape(stream);
    const tex_status status = tex_stream_ranges(stream, found->ranges, error);
    tex_stream_close(stream);
    return status;
}

static const char *channel_name(tex_shape shape, uint32_t channel) {
    static const char *const names[][TEX_MAX_CHANNELS] = {{"grey", "alpha"},
                                                          {"red", "green", "blue", "alpha"}};
    return names[shape.channels > 2][channel];
}

static uint32_t bits_of(tex_shape shape) {
    return 8U << shape.sample;
}

static void print_description(const cli_call *call, const char *path, const description *found) {
    const tex_shape shape = found->shape;
    const tex_file_info file = found->file;
    const bool is_float = shape.sample == TEX_SAMPLE_F32;
    char storage[32] = "";
    if (file.codec != TEX_CODEC_RAW)
        snprintf(storage, sizeof storage, " (stored as %s)", tex_codec_name(file.codec));
    else if (file.stored_bits != bits_of(shape))
        snprintf(storage, sizeof storage, " (stored as %u-bit)", file.stored_bits);
    cli_print(call, "%s: %s, %ux%u, %u channel%s, %u-bit%s%s, %u mip level%s", path,
              tex_format_name(file.format), shape.width, shape.height, shape.channels,
              shape.channels == 1 ? "" : "s", bits_of(shape), is_float ? " float" : "", storage,
              file.levels, file.levels == 1 ? "" : "s");
    for (uint32_t c = 0; c < shape.channels; c++) {
        const tex_range range = found->ranges[c];
        if (range.min == range.max)
            cli_print(call, "  %-5s  %g throughout", channel_name(shape, c), range.min);
        else
            cli_print(call, "  %-5s  %g..%g, mean %.*f", channel_name(shape, c), range.min,
                      range.max, is_float ? 4 : 1, range.mean);
    }
}

static void report_description(report_node *entry, const char *path, const description *found) {
    const tex_shape shape = found->shape;
    report_text(entry, "path", path);
    report_text(entry, "format", tex_format_name(found->file.format));
    report_number(entry, "width", shape.width);
    report_number(entry, "height", shape.height);
    report_number(entry, "channels", shape.channels);
    report_number(entry, "bits", bits_of(shape));
    report_bool(entry, "float", shape.sample == TEX_SAMPLE_F32);
    report_number(entry, "stored-bits", found->file.stored_bits);
    report_text(entry, "codec", tex_codec_name(found->file.codec));
    report_number(entry, "levels", found->file.levels);
    for (uint32_t c = 0; c < shape.channels; c++) {
        report_node *range = report_object(report_array(entry, "ranges"), NULL);
        report_text(range, "channel", channel_name(shape, c));
        report_number(range, "min", found->ranges[c].min);
        report_number(range, "max", found->ranges[c].max);
        report_number(range, "mean", found->ranges[c].mean);
    }
}

static tex_status run(cli_call *call, tex_error *error) {
    report_node *files = report_array(call->report, "files");
    for (size_t i = 0; i < call->input_count; i++) {
        const char *path = call->inputs[i];
        description found;
        cli_show_progress(path);
        const tex_status status = describe(&found, path, &call->context, error);
        cli_show_progress(NULL);
        if (status != TEX_OK) {
            cli_print_error(call, error);
            continue;
        }
        print_description(call, path, &found);
        report_description(report_object(files, NULL), path, &found);
    }
    return TEX_OK;
}

const cli_command info_command = {
    .name = "info",
    .arguments = "FILE...",
    .summary = "Describe images: format, size, channels, depth, mip levels and values",
    .details = "Values are as stored: 0..255, 0..65535 or floats. Every pixel is read, so a "
               "damaged file is an error here too.",
    .fewest_inputs = 1,
    .most_inputs = SIZE_MAX,
    .examples = {"texkit info albedo.png height.png", "texkit info normal.png --json"},
    .run = run,
};

/* Arranges a mask's steps as stages: one pass where it can, and two around a held plane where blur
 * or automatic levels need the whole picture. */
#include <tex/mask.h>

#include "io/evidence.h"
#include "maps/extract.h"
#include "maps/mask_joints.h"
#include "maps/mask_params.h"
#include "maps/mask_source.h"
#include "maps/operation.h"
#include "maps/percentiles.h"
#include "maps/tone.h"
#include "params/table.h"
#include "pixel/blur.h"
#include "pixel/cutout.h"
#include "pixel/meaning.h"

static const double AUTO_LEVELS_TAIL = 0.005;

/* White in the held plane. At this scale floats hold every 8-bit and 16-bit value exactly, so that
 * levels can stretch a range of a few steps without error. */
static const double HELD_WHITE = 65535.0 / 65536;

typedef struct mask_pass {
    tex_mask_reader reader;
    tex_tone tone;
    tex_sample sample; /* floats are for the held plane, and skip the tone */
    tex_tone_kernel *apply_tone;
} mask_pass;

static tex_status mask_strip(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    const mask_pass *pass = state;
    const tex_shape shape = pass->reader.shape;
    const size_t start = (size_t)strip->first_row * shape.width;
    const size_t count = (size_t)strip->rows * shape.width;
    for (size_t first = 0; first < count; first += TEX_GREY_BATCH) {
        double values[TEX_GREY_BATCH];
        const size_t size = TEX_MIN(count - first, TEX_GREY_BATCH);
        pass->reader.read(values, &pass->reader,
                          (const uint8_t *)strip->input + first * tex_pixel_bytes(shape),
                          start + first, size);
        if (pass->sample == TEX_SAMPLE_F32) {
            for (size_t i = 0; i < size; i++)
                values[i] *= HELD_WHITE;
        } else {
            pass->apply_tone(values, size, &pass->tone);
        }
        pass->reader.grey->store((uint8_t *)strip->output + first * tex_sample_bytes(pass->sample),
                                 values, size, pass->sample);
    }
    return TEX_OK;
}

static tex_status add_pass(tex_stream *stream, const mask_pass *pass, tex_error *error) {
    mask_pass *kept = tex_stream_allocate(stream, sizeof *kept, NULL);
    if (!kept)
        return TEX_FAIL_MEMORY(error);
    *kept = *pass;
    kept->apply_tone = tex_tone_kernel_for(&stream->context);
    const tex_shape shape = {stream->shape.width, stream->shape.height, 1, pass->sample};
    return tex_stream_add(stream, (tex_stage){mask_strip, kept, .shape = shape}, error);
}

static tex_status find_levels(tex_tone *tone, const tex_plane *plane, const tex_stream *stream,
                              tex_error *error) {
    double low = 0;
    double high = 0;
    TEX_TRY(tex_find_percentiles(&low, &high, plane, AUTO_LEVELS_TAIL, error));
    if (low < high) {
        tone->low = low;
        tone->high = high;
    } else {
        tex_notify(&stream->context, TEX_NOTE,
                   "%s: 99%% or more of the mask is one value, so --levels auto leaves it alone",
                   stream->name);
    }
    return TEX_OK;
}

static tex_status find_visible_levels(tex_tone *tone, const tex_plane *plane,
                                      const tex_image *sprite, float cutout,
                                      const tex_stream *stream, tex_error *error) {
    tex_plane visible;
    TEX_TRY(tex_plane_from_image(&visible, sprite, TEX_CHANNEL_A, &stream->context, error));
    uint32_t count = 0;
    for (size_t i = 0; i < tex_plane_count(plane); i++) {
        if (visible.values[i] >= cutout)
            visible.values[count++] = plane->values[i];
    }
    const tex_status status =
        count ? find_levels(tone, &(tex_plane){count, 1, visible.values}, stream, error) : TEX_OK;
    tex_plane_free(&visible);
    return status;
}

/* Runs the reader into a plane, and leaves `pass` set to finish from there. */
static tex_status hold(mask_pass *pass, tex_stream *stream, const tex_mask_params *params,
                       const tex_image *sprite, float cutout, tex_error *error) {
    tex_image *held = tex_stream_keep_image(stream);
    if (!held)
        return TEX_FAIL_MEMORY(error);
    TEX_TRY(add_pass(stream, &(mask_pass){pass->reader, .sample = TEX_SAMPLE_F32}, error));
    TEX_TRY(tex_stream_collect(stream, held, error));

    tex_plane plane = tex_image_as_plane(held);
    const float sigma = tex_length_in_pixels(params->blur, plane.width);
    TEX_TRY(tex_blur(&plane, sigma, params->edge, &stream->context, error));
    pass->tone.low *= HELD_WHITE;
    pass->tone.high *= HELD_WHITE;
    if (params->levels.automatic)
        TEX_TRY(sprite ? find_visible_levels(&pass->tone, &plane, sprite, cutout, stream, error)
                       : find_levels(&pass->tone, &plane, stream, error));
    pass->reader = (tex_mask_reader){held->shape, TEX_MASK_LUMA, .grey = pass->reader.grey,
                                     .read = pass->reader.read};
    return tex_stream_restart(stream, held, error);
}

/* Luma and single channels are taken as stored, since they may be heights. */
static bool reads_color(const tex_mask_params *params) {
    const tex_mask_source source = params->source;
    return params->keys.count > 0 || source == TEX_MASK_LUMINANCE || source == TEX_MASK_LIGHTNESS ||
           source == TEX_MASK_SATURATION;
}

static tex_status add_mask(tex_stream *stream, tex_mask_params *params,
                           const tex_operation_call *call, tex_error *error) {
    TEX_TRY(tex_mask_check(params, error));
    if (params->source == TEX_MASK_LUMA && !tex_operation_states(call, "source") &&
        (tex_has_joint_evidence(params) || params->joint_width.value > 0))
        params->source = TEX_MASK_JOINTS;
    TEX_TRY(tex_stream_watch_range(stream, error));
    if (reads_color(params)) {
        stream->meaning.role = TEX_ROLE_COLOR;
        TEX_TRY(tex_stream_encode_light(stream, error));
    }
    const bool holds = params->blur.value > 0 || params->levels.automatic;
    const tex_image *sprite = NULL;
    if (params->source != TEX_MASK_A &&
        (holds || params->source == TEX_MASK_JOINTS || params->cutout > 0)) {
        TEX_TRY(tex_stream_pad_coverage(stream, params->cutout, params->edge, error));
        if (tex_cuts_out(stream->meaning, stream->shape))
            TEX_TRY(tex_stream_snapshot(stream, &sprite, error));
    }
    const float cutout = stream->meaning.cutout;
    mask_pass pass = {.tone = tex_tone_of(params),
                      .sample = tex_sample_for(params->bits, stream->shape.sample)};
    const float *faces = NULL;
    TEX_TRY(tex_mask_joints(&faces, stream, params, call, error));
    TEX_TRY(tex_mask_reader_prepare(&pass.reader, stream, params, faces, error));
    tex_stream_becomes(stream, TEX_ROLE_MASK);

    tex_channel channel = TEX_CHANNEL_LUMA;
    if (holds)
        TEX_TRY(hold(&pass, stream, params, sprite, cutout, error));
    else if (tex_mask_reader_channel(&pass.reader, &channel) &&
             tex_tone_changes_nothing(&pass.tone))
        return tex_stream_extract(stream, channel, pass.sample, error);
    return add_pass(stream, &pass, error);
}

tex_status tex_stream_mask(tex_stream *stream, const tex_mask_params *params, tex_error *error) {
    tex_mask_params own = params ? *params : tex_mask_defaults();
    const tex_operation_call alone = {.context = stream->context};
    TEX_TRY(tex_stream_settle(stream, (tex_meaning){0}, 0, error));
    return add_mask(stream, &own, &alone, error);
}

tex_status tex_mask_from_albedo(tex_image *mask, const tex_image *albedo,
                                const tex_mask_params *params, tex_error *error) {
    TEX_RETURN_IN_MEMORY(mask, albedo, tex_stream_mask(stream, params, error), error);
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_mask_params params = *(const tex_mask_params *)call->params;
    tex_joint_findings findings = {0};
    params.findings = &findings;
    TEX_TRY(add_mask(*stream, &params, call, error));
    if (params.source != TEX_MASK_JOINTS)
        return TEX_OK;
    tex_operation_tell(call, (tex_measure){"found", TEX_MEASURE_TRUTH, .number = findings.found});
    tex_operation_tell(call, (tex_measure){"cue", TEX_MEASURE_TEXT, .text = findings.cue});
    tex_operation_tell(call, tex_rounded_measure("confidence", findings.confidence, 100));
    if (findings.found)
        tex_operation_tell(call, tex_rounded_measure("width", findings.width, 100));
    return TEX_OK;
}

const tex_operation tex_mask_operation = {
    .name = "mask",
    .suffix = "_mask",
    .table = tex_mask_table,
    .ports = {{"input", .fallback = "albedo"}},
    .gives = TEX_ROLE_MASK,
    .takes_preset = true,
    .preset_kind = TEX_PRESET_MASK,
    .measure_list = "joints",
    .apply = apply,
    .arguments = "ALBEDO... [-o OUT]",
    .summary = "Make a grey specular mask from a colour texture",
    .details = "White shines and black does not. The steps from --source to --range run in the "
               "order listed, on values in 0..1, however the flags are ordered.\n"
               "--source joints makes stones and tiles white and the gaps black, whether the "
               "mortar is light or dark. A height map or normal map is better evidence than "
               "colour. `texkit presets` lists settings for common surfaces.",
    .examples =
        {
            "texkit mask albedo.png --levels auto -o mask.png",
            "texkit mask albedo.png --height-map height.png -o mask.png",
            "texkit mask albedo.png --key '#4a6b2a:0.15=0' --range 0,0.8 -o mask.png",
            "texkit mask albedo.png --preset stone -o masks/",
        },
};

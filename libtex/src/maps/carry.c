#include "maps/carry.h"

#include "pixel/background.h"
#include "pixel/blue.h"

#include <stdatomic.h>
#include <string.h>

enum { RED = 0, BLUE = 2, ALPHA = 3 };
enum { TALLIED_TEXELS = 1 << 14, FEWEST_TALLIED_IN_STRIP = 64 };

void tex_carry_channel(void *output, tex_shape to, uint32_t to_channel, const void *input,
                       tex_shape from, uint32_t from_channel, size_t count) {
    uint8_t *target = (uint8_t *)output + to_channel * tex_sample_bytes(to.sample);
    const uint8_t *source = (const uint8_t *)input + from_channel * tex_sample_bytes(from.sample);
    if (to.sample == TEX_SAMPLE_U8 && from.sample == TEX_SAMPLE_U8) {
        for (size_t i = 0; i < count; i++)
            target[i * to.channels] = source[i * from.channels];
        return;
    }
    for (size_t i = 0; i < count; i++) {
        float value = 0;
        tex_load_samples(&value, source + i * tex_pixel_bytes(from), 1, from.sample);
        tex_store_samples(target + i * tex_pixel_bytes(to), &value, 1, to.sample);
    }
}

static tex_shape row_of(tex_normal_form form, size_t count) {
    return (tex_shape){(uint32_t)count, 1, form.channels, form.sample};
}

static bool has_own_alpha(tex_normal_form form) {
    return form.channels == 4 && form.layout != TEX_LAYOUT_AG;
}

static bool keeps_blue(tex_normal_form to, tex_normal_form from) {
    return to.layout != TEX_LAYOUT_RGB && from.layout != TEX_LAYOUT_RGB &&
           (to.layout == TEX_LAYOUT_AG) == (from.layout == TEX_LAYOUT_AG);
}

void tex_carry_rest(void *output, tex_normal_form to, const void *input, tex_normal_form from,
                    size_t count) {
    const tex_shape to_row = row_of(to, count);
    const tex_shape from_row = row_of(from, count);
    if (from.channels < 3)
        return;
    if (has_own_alpha(to))
        tex_carry_channel(output, to_row, ALPHA, input, from_row, ALPHA, count);
    if (keeps_blue(to, from))
        tex_carry_channel(output, to_row, BLUE, input, from_row, BLUE, count);
    if (keeps_blue(to, from) && to.layout == TEX_LAYOUT_AG)
        tex_carry_channel(output, to_row, RED, input, from_row, RED, count);
    /* In an octahedral layout black is a vector. */
    if (tex_layout_is_octahedral(from.layout))
        return;
    for (size_t i = tex_next_black(input, from_row, 0, count); i < count;
         i = tex_next_black(input, from_row, i + 1, count))
        memset((uint8_t *)output + i * tex_normal_bytes(to), 0, 3 * tex_sample_bytes(to.sample));
}

static bool is_opaque(const void *pixels, tex_shape shape, size_t count) {
    size_t opaque = 0;
    for (size_t i = shape.channels - 1; i < shape.channels * count; i += shape.channels) {
        if (shape.sample == TEX_SAMPLE_U8)
            opaque += ((const uint8_t *)pixels)[i] == UINT8_MAX;
        else if (shape.sample == TEX_SAMPLE_U16)
            opaque += ((const uint16_t *)pixels)[i] == UINT16_MAX;
        else
            opaque += ((const float *)pixels)[i] >= 1;
    }
    return opaque == count;
}

typedef struct strip_tally {
    tex_blue_tally stated; /* in the layout that the map is said to have */
    tex_blue_tally as_ag;
} strip_tally;

typedef struct loss_watch {
    const tex_stream *stream;
    tex_shape shape;
    tex_layout layout;
    bool keeps_alpha, keeps_blue;
    const char *advice; /* for a picture that is no normal map */
    size_t strips;
    /* Strips write these. */
    atomic_bool alpha_varies;
    atomic_size_t strips_done;
    strip_tally tallies[];
} loss_watch;

static void warn(const loss_watch *watch, const char *message) {
    tex_notify(&watch->stream->context, TEX_WARNING, "%s: %s", watch->stream->name, message);
}

static void report_losses(loss_watch *watch) {
    strip_tally sum = {0};
    for (size_t i = 0; i < watch->strips; i++) {
        tex_add_blue_tally(&sum.stated, &watch->tallies[i].stated);
        tex_add_blue_tally(&sum.as_ag, &watch->tallies[i].as_ag);
    }
    const bool alpha_varies = atomic_load(&watch->alpha_varies);
    if (alpha_varies && sum.as_ag.texels > 0 &&
        tex_judge_blue(&sum.as_ag, TEX_LAYOUT_AG) == TEX_BLUE_REDUNDANT) {
        warn(watch, "its red is constant and its alpha is not; if that holds X, give --from ag");
        return;
    }
    if (alpha_varies && !watch->keeps_alpha)
        warn(watch, "its alpha is dropped; `texkit channels` can save it apart");
    const tex_blue blue = tex_judge_blue(&sum.stated, watch->layout);
    if (blue == TEX_BLUE_REDUNDANT || watch->keeps_blue)
        return;
    if (blue == TEX_BLUE_SIGNED_Z)
        warn(watch, "looks like an object-space map, and its inward normals are turned outward; "
                    "--from rg --layout rg leaves blue as it is");
    else if (watch->layout == TEX_LAYOUT_AG)
        warn(watch, "the data in its red and blue is dropped; `texkit channels` can save it apart");
    else
        warn(watch, "its blue is not Z, and is dropped; if that is data, --from rg --layout rg "
                    "keeps it");
}

static void look_at_alpha(loss_watch *watch, const tex_strip *strip) {
    if (!atomic_load(&watch->alpha_varies) &&
        !is_opaque(strip->input, watch->shape, (size_t)strip->rows * watch->shape.width))
        atomic_store(&watch->alpha_varies, true);
}

static tex_status watch_normals(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    loss_watch *watch = state;
    strip->result = strip->input;
    tex_image rows = {watch->shape, .pixels = (void *)strip->input};
    rows.shape.height = strip->rows;
    strip_tally *tally = &watch->tallies[strip->first_row / tex_strip_rows(rows.shape.width)];
    const size_t most = TEX_MAX(TALLIED_TEXELS / watch->strips, (size_t)FEWEST_TALLIED_IN_STRIP);
    tex_tally_blue(&tally->stated, &rows, watch->layout, most);
    if (rows.shape.channels == 4 && watch->layout != TEX_LAYOUT_AG) {
        tex_tally_blue(&tally->as_ag, &rows, TEX_LAYOUT_AG, most);
        look_at_alpha(watch, strip);
    }
    if (atomic_fetch_add(&watch->strips_done, 1) + 1 == watch->strips)
        report_losses(watch);
    return TEX_OK;
}

static tex_status watch_picture(void *state, tex_strip *strip, tex_error *error) {
    (void)error;
    loss_watch *watch = state;
    strip->result = strip->input;
    look_at_alpha(watch, strip);
    if (atomic_fetch_add(&watch->strips_done, 1) + 1 == watch->strips &&
        atomic_load(&watch->alpha_varies))
        tex_notify(&watch->stream->context, TEX_WARNING, "%s: its alpha is dropped; %s",
                   watch->stream->name, watch->advice);
    return TEX_OK;
}

static loss_watch *create_watch(tex_stream *stream) {
    const tex_shape shape = stream->shape;
    const size_t strips = (shape.height - 1) / tex_strip_rows(shape.width) + 1;
    loss_watch *watch =
        tex_stream_allocate(stream, sizeof *watch + strips * sizeof(strip_tally), NULL);
    if (watch)
        *watch = (loss_watch){stream, shape, stream->meaning.layout, .strips = strips};
    return watch;
}

tex_status tex_stream_watch_losses(tex_stream *stream, const tex_normal_form *to,
                                   tex_error *error) {
    if (stream->shape.channels < 3)
        return TEX_OK;
    loss_watch *watch = create_watch(stream);
    if (!watch)
        return TEX_FAIL_MEMORY(error);
    watch->keeps_alpha = to && has_own_alpha(*to);
    watch->keeps_blue = to && keeps_blue(*to, (tex_normal_form){.layout = watch->layout});
    return tex_stream_add(stream, (tex_stage){watch_normals, watch, .shape = stream->shape}, error);
}

tex_status tex_stream_watch_alpha(tex_stream *stream, const char *advice, tex_error *error) {
    if (!tex_has_alpha(stream->shape))
        return TEX_OK;
    loss_watch *watch = create_watch(stream);
    if (!watch)
        return TEX_FAIL_MEMORY(error);
    watch->advice = advice;
    return tex_stream_add(stream, (tex_stage){watch_picture, watch, .shape = stream->shape}, error);
}

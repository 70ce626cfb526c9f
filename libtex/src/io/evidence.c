#include "io/evidence.h"

#include "core/cache.h"
#include "params/table.h"
#include "pixel/cutout.h"
#include "pixel/green.h"
#include "pixel/layout.h"
#include "pixel/normals/diagnosis.h"

#include <tex/kinds.h>

enum {
    PEEKED_PIXELS = 1 << 19,
    TALLIED_PIXELS = 1 << 20,
    BAND_PIXELS = 1 << 15,
    FEWEST_BAND_ROWS = 18
};

/* Most maps tell in their first few rows. */
static tex_status tally_top(tex_green *green, const tex_image *top, tex_layout layout,
                            const tex_context *context, tex_error *error) {
    const uint32_t band_rows = TEX_MAX(BAND_PIXELS / top->shape.width, (uint32_t)FEWEST_BAND_ROWS);
    const uint32_t rows = TEX_MIN(top->shape.height, PEEKED_PIXELS / top->shape.width);
    tex_green_tally tally = {.layout = layout};
    for (uint32_t y = 0; y + band_rows <= rows && !*green; y += band_rows) {
        tex_image band = {top->shape, .pixels = tex_image_row(top, y)};
        band.shape.height = band_rows;
        TEX_TRY(tex_tally_green(&tally, &band, false, context, error));
        if (!tex_judge_green(&tally, true))
            TEX_TRY(tex_tally_green(&tally, &band, true, context, error));
        *green = tex_judge_green(&tally, true);
    }
    return TEX_OK;
}

typedef struct green_pass {
    tex_green_tally tally;
    tex_shape shape;
    tex_context alone;
    uint32_t next_row; /* before which strips are passed over */
} green_pass;

/* Cancels the run once it is sure. */
static tex_status tally_strip(void *state, tex_strip *strip, tex_error *error) {
    green_pass *pass = state;
    tex_image rows = {pass->shape, .pixels = (void *)strip->input};
    rows.shape.height = strip->rows;
    if (strip->first_row < pass->next_row || tex_is_one_color(&rows))
        return TEX_OK;
    /* Rows that did not tell are followed by more of their kind, so the tally is spread thinly. */
    pass->next_row =
        strip->first_row + strip->rows * (uint32_t)(tex_pixel_count(pass->shape) / TALLIED_PIXELS);
    TEX_TRY(tex_tally_green(&pass->tally, &rows, false, &pass->alone, error));
    TEX_TRY(tex_tally_green(&pass->tally, &rows, true, &pass->alone, error));
    return tex_judge_green(&pass->tally, true) ? TEX_FAIL(error, TEX_ERROR_CANCELLED, "cancelled")
                                               : TEX_OK;
}

static tex_status tally_file(tex_green *green, const tex_stream *stream, tex_layout layout,
                             tex_error *error) {
    tex_context silent = stream->context;
    silent.notice = NULL;
    tex_stream *again = NULL;
    TEX_TRY(tex_stream_open(&again, stream->name, &silent, error));
    green_pass pass = {
        {.layout = layout}, again->shape, {1, .plain_kernels = silent.plain_kernels}, 0};
    tex_status status = tex_stream_add(
        again, (tex_stage){tally_strip, &pass, again->shape, .ordered = true}, error);
    if (status == TEX_OK)
        status = tex_stream_run(again, error);
    tex_stream_close(again);
    *green = tex_judge_green(&pass.tally, false);
    return tex_judge_green(&pass.tally, true) ? TEX_OK : status;
}

static tex_status find_green(tex_green *green, tex_stream *stream, tex_layout layout,
                             tex_error *error) {
    const tex_image *normals = NULL;
    TEX_TRY(tex_stream_peek(stream, PEEKED_PIXELS, &normals, error));
    TEX_TRY(tally_top(green, normals, layout, &stream->context, error));
    const bool is_whole = normals->shape.height == stream->shape.height;
    if (*green || (!is_whole && stream->can_reopen))
        return *green ? TEX_OK : tally_file(green, stream, layout, error);
    if (!is_whole)
        TEX_TRY(tex_stream_snapshot(stream, &normals, error));
    return tex_find_green_quickly(green, normals, layout, &stream->context, error);
}

tex_status tex_settle_green(tex_stream *stream, tex_error *error) {
    tex_meaning *meaning = &stream->meaning;
    const tex_layout layout = tex_layout_or_rgb(meaning->layout);
    tex_green green = TEX_GREEN_AUTO;
    if (meaning->green)
        return TEX_OK;
    TEX_TRY(tex_at(stream->name, tex_check_layout(stream->shape, layout, error), error));
    TEX_TRY(find_green(&green, stream, layout, error));
    const tex_green named = tex_name_read(stream->name).green;
    meaning->green = green ? green : named ? named : TEX_GREEN_UP;
    meaning->evidence.green = green   ? TEX_EVIDENCE_PIXELS
                              : named ? TEX_EVIDENCE_NAME
                                      : TEX_EVIDENCE_GUESS;
    return TEX_OK;
}

tex_status tex_settle_x_in_alpha(tex_stream *stream, tex_error *error) {
    if (stream->meaning.layout || stream->shape.channels < 4)
        return TEX_OK;
    const tex_image *top = NULL;
    tex_diagnosis found;
    TEX_TRY(tex_stream_peek(stream, PEEKED_PIXELS, &top, error));
    TEX_TRY(tex_diagnose_values(&found, top, stream->file, TEX_LAYOUT_RGB, error));
    if (found.layout == TEX_LAYOUT_AG && found.likeness == TEX_LIKENESS_STRONG) {
        stream->meaning.layout = TEX_LAYOUT_AG;
        stream->meaning.evidence.layout = TEX_EVIDENCE_PIXELS;
    }
    return TEX_OK;
}

static bool has_unknown_alpha(const tex_stream *stream) {
    const tex_meaning meaning = stream->meaning;
    return tex_has_alpha(stream->shape) && meaning.alpha != TEX_ALPHA_NONE && meaning.cutout <= 0 &&
           (!meaning.alpha || (meaning.evidence.alpha == TEX_EVIDENCE_FILE && meaning.cutout == 0));
}

void tex_settle_alpha_by_name(tex_stream *stream) {
    const tex_kind named = tex_name_read(stream->name).channels[3];
    if (has_unknown_alpha(stream) && named != TEX_KIND_NONE && named != TEX_KIND_OPACITY) {
        stream->meaning.alpha = TEX_ALPHA_DATA;
        stream->meaning.evidence.alpha = TEX_EVIDENCE_NAME;
    }
}

tex_status tex_settle_alpha(tex_stream *stream, tex_error *error) {
    tex_meaning *meaning = &stream->meaning;
    if (!tex_has_alpha(stream->shape))
        meaning->alpha = TEX_ALPHA_NONE;
    tex_settle_alpha_by_name(stream);
    if (!has_unknown_alpha(stream))
        return TEX_OK;
    const tex_image *image = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    const bool covers = tex_look_at_alpha(image) == TEX_LOOKS_CUT_OUT;
    meaning->cutout = covers ? TEX_USUAL_CUTOUT : 0;
    meaning->evidence.alpha = covers ? TEX_EVIDENCE_PIXELS : TEX_EVIDENCE_GUESS;
    if (!meaning->alpha)
        meaning->alpha = covers ? TEX_ALPHA_COVERAGE : TEX_ALPHA_DATA;
    return TEX_OK;
}

tex_status tex_stream_pad_coverage(tex_stream *stream, float cutout, tex_edge edge,
                                   tex_error *error) {
    const tex_meaning before = stream->meaning;
    TEX_TRY(tex_stream_state_cutout(stream, cutout, error));
    TEX_TRY(tex_settle_alpha(stream, error));
    tex_tell_decisions(stream, before, (tex_input_flags){.cutout = "--cutout"});
    return tex_stream_spread_color(stream, edge, error);
}

tex_status tex_stream_pad_if_color(tex_stream *stream, tex_edge edge, tex_error *error) {
    const bool is_color =
        stream->meaning.role == TEX_ROLE_COLOR && stream->shape.sample != TEX_SAMPLE_F32;
    return is_color ? tex_stream_pad_coverage(stream, 0, edge, error) : TEX_OK;
}

static bool was_decided(tex_evidence before, tex_evidence now) {
    return now != TEX_EVIDENCE_NONE && now != TEX_EVIDENCE_STATED && before <= TEX_EVIDENCE_FILE &&
           (now != before || now == TEX_EVIDENCE_FILE);
}

void tex_tell_decisions(const tex_stream *stream, tex_meaning before, tex_input_flags flags) {
    static const char *const roles[] = {"data",   "colour",       "data",
                                        "a mask", "a normal map", "a ramp"};
    const tex_meaning now = stream->meaning;
    const tex_context *context = &stream->context;
    const bool of_role = flags.role && was_decided(before.evidence.role, now.evidence.role);
    const bool of_layout = flags.layout && now.role == TEX_ROLE_NORMAL &&
                           was_decided(before.evidence.layout, now.evidence.layout);
    if (of_role && of_layout)
        tex_note_once(context,
                      "%s: guessed to be a normal map in the %s layout; if not, give %s or %s",
                      stream->name, tex_layout_keywords[now.layout], flags.role, flags.layout);
    else if (of_role)
        tex_note_once(context, "%s: guessed to be %s; if not, give %s", stream->name,
                      roles[now.role], flags.role);
    else if (of_layout && now.layout != TEX_LAYOUT_RGB)
        tex_note_once(context, "%s: taken to be in the %s layout; if not, give %s", stream->name,
                      tex_layout_keywords[now.layout], flags.layout);
    if (flags.cutout && before.cutout == 0 && now.cutout > 0 &&
        now.evidence.alpha == TEX_EVIDENCE_PIXELS)
        tex_note_once(context,
                      "%s: its alpha is taken as coverage, so hidden texels play no part; if it is "
                      "data, give %s off",
                      stream->name, flags.cutout);
    if (!flags.green || !was_decided(before.evidence.green, now.evidence.green))
        return;
    if (now.evidence.green == TEX_EVIDENCE_GUESS)
        tex_note_once(context,
                      "%s: the pixels do not show which way green points, so it is taken as %s; if "
                      "you know, give %s up or down",
                      stream->name, tex_green_keywords[now.green], flags.green);
    else
        tex_note_once(context, "%s: green points %s, by its %s; if not, give %s %s", stream->name,
                      tex_green_keywords[now.green],
                      now.evidence.green == TEX_EVIDENCE_NAME ? "name" : "pixels", flags.green,
                      now.green == TEX_GREEN_UP ? "down" : "up");
}

/* Evaluating a ramp: easing between stops, and softening hard edges. */
#include "ramp/curve.h"

#include "color/spaces.h"
#include "core/common.h"

#include <stdlib.h>

/* The stretch between two stops that are not at one position. */
struct tex_piece {
    double start;
    double length; /* 0 for the two that hold the end colours */
    tex_mix mix;
    tex_ease ease;
    double exponent; /* that the midpoint stands for */
    bool after_edge; /* the colour jumps at `start` */
    /* A cubic's slopes at its two ends, as multiples of the straight line's. */
    float slopes[2][TEX_CHANNELS];
};

struct tex_hard_edge {
    double position;
    tex_color before;
    tex_color after;
};

static tex_piece hold(double start, const tex_color *color, const tex_mixing *mixing) {
    tex_mixing still = *mixing;
    still.hue = TEX_HUE_SHORTER;
    return (tex_piece){
        .start = start, .mix = tex_mix_between(color, color, &still), .ease = TEX_EASE_CONSTANT};
}

/* `ends` come as the colours of `stop` and the next, and become those that the piece shows. */
static tex_piece segment(const tex_stop *stop, tex_color ends[2], const tex_mixing *mixing) {
    const tex_ease ease = stop->ease ? stop->ease : mixing->ease;
    if (ease == TEX_EASE_CONSTANT || stop->midpoint >= 1)
        ends[1] = ends[0];
    else if (stop->midpoint <= 0)
        ends[0] = ends[1];
    else
        return (tex_piece){.start = stop->position,
                           .length = stop[1].position - stop->position,
                           .mix = tex_mix_between(&ends[0], &ends[1], mixing),
                           .ease = ease,
                           .exponent = log(0.5) / log(stop->midpoint)};
    return hold(stop->position, &ends[0], mixing);
}

static void lay_pieces(tex_curve *curve, const tex_stop *stops, size_t count) {
    const tex_mixing *mixing = &curve->mixing;
    tex_color next = tex_color_for_mixing(stops[0].color, mixing->space);
    tex_color shown = next;
    curve->pieces[curve->piece_count++] = hold(-HUGE_VAL, &next, mixing);
    for (size_t i = 0; i < count; i++) {
        const bool last = i + 1 == count;
        tex_color ends[2] = {next, next};
        if (!last)
            ends[1] = next = tex_color_for_mixing(stops[i + 1].color, mixing->space);
        if (!last && stops[i + 1].position == stops[i].position)
            continue;
        tex_piece *piece = &curve->pieces[curve->piece_count++];
        *piece = last ? hold(stops[i].position, &next, mixing) : segment(&stops[i], ends, mixing);
        piece->after_edge = !tex_same_color(&shown, &ends[0]);
        shown = ends[1];
    }
}

/* Fritsch and Butland (1984): a weighted harmonic mean of the two secants, or 0 at a turn. That is
 * never over three times either, so the cubic cannot overshoot. */
static float slope_beside(const tex_piece *piece, const tex_piece *neighbour, int channel) {
    const double own = tex_mix_rise(&piece->mix, channel) / piece->length;
    const double other = tex_mix_rise(&neighbour->mix, channel) / neighbour->length;
    if (!(own * other > 0))
        return 0;
    const double own_weight = piece->length + 2 * neighbour->length;
    const double other_weight = neighbour->length + 2 * piece->length;
    return (float)tex_clamp((own_weight + other_weight) / (own_weight + other_weight * own / other),
                            0, 3);
}

/* Beside a hard edge or a held colour, a cubic leaves along the straight line. */
static void set_slopes(tex_piece *piece) {
    const tex_piece *before = piece - 1;
    const tex_piece *after = piece + 1;
    for (int i = 0; i < TEX_CHANNELS; i++) {
        piece->slopes[0][i] =
            piece->after_edge || before->length == 0 ? 1 : slope_beside(piece, before, i);
        piece->slopes[1][i] =
            after->after_edge || after->length == 0 ? 1 : slope_beside(piece, after, i);
    }
}

static tex_status list_edges(tex_curve *curve, tex_error *error) {
    curve->edges = malloc(curve->piece_count * sizeof *curve->edges);
    if (!curve->edges)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 1; i < curve->piece_count; i++) {
        const tex_piece *piece = &curve->pieces[i];
        if (piece->after_edge)
            curve->edges[curve->edge_count++] = (tex_hard_edge){
                piece->start, tex_mix_at(&piece[-1].mix, 1), tex_mix_at(&piece->mix, 0)};
    }
    return TEX_OK;
}

tex_status tex_curve_build(tex_curve *curve, const tex_stop *stops, size_t count,
                           const tex_mixing *mixing, tex_error *error) {
    *curve = (tex_curve){.mixing = *mixing, .pieces = malloc((count + 1) * sizeof(tex_piece))};
    if (!curve->pieces)
        return TEX_FAIL_MEMORY(error);
    lay_pieces(curve, stops, count);
    for (size_t i = 1; i + 1 < curve->piece_count; i++) {
        if (curve->pieces[i].ease == TEX_EASE_CUBIC)
            set_slopes(&curve->pieces[i]);
    }
    const tex_status status = mixing->softness > 0 ? list_edges(curve, error) : TEX_OK;
    if (status != TEX_OK)
        tex_curve_free(curve);
    return status;
}

void tex_curve_free(tex_curve *curve) {
    free(curve->pieces);
    free(curve->edges);
    *curve = (tex_curve){0};
}

static tex_color piece_at(const tex_piece *piece, double t) {
    if (piece->ease == TEX_EASE_CONSTANT)
        return tex_mix_at(&piece->mix, 0);
    double share = tex_clamp((t - piece->start) / piece->length, 0, 1);
    if (piece->exponent != 1)
        share = pow(share, piece->exponent);
    if (piece->ease != TEX_EASE_CUBIC)
        return tex_mix_at(&piece->mix,
                          piece->ease == TEX_EASE_SMOOTH ? tex_smoothstep(share) : share);
    double shares[TEX_CHANNELS];
    for (int i = 0; i < TEX_CHANNELS; i++) {
        const double lean =
            (double)piece->slopes[0][i] * (1 - share) - (double)piece->slopes[1][i] * share;
        shares[i] = tex_smoothstep(share) + share * (1 - share) * lean;
    }
    return tex_mix_each_at(&piece->mix, shares);
}

/* How many of the items, which each begin with a double and are sorted by it, are at or below t. */
static size_t count_up_to(double t, const void *items, size_t count, size_t item_size) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = (low + count) / 2;
        if (*(const double *)((const char *)items + middle * item_size) <= t)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Hard edges part the ramp into bands, each of which holds its end colours outward. A band weighs
 * as much as t has crossed its first edge but not its last, so edges closer together than the
 * softness still blend smoothly, and never beyond their colours. */
static tex_color soften(const tex_curve *curve, double t, tex_color sharp) {
    const double width = curve->mixing.softness;
    const tex_hard_edge *edges = curve->edges;
    const size_t own = count_up_to(t, edges, curve->edge_count, sizeof *edges);
    size_t band = count_up_to(t - width / 2, edges, own, sizeof *edges);
    tex_color blend = sharp;
    for (double covered = 0; covered < 1; band++) {
        const bool last = band == curve->edge_count;
        const double total = last ? 1 : tex_smoothstep(0.5 + (edges[band].position - t) / width);
        const tex_color *color = &sharp;
        if (band != own)
            color = band < own ? &edges[band].before : &edges[band - 1].after;
        if (covered > 0) {
            const tex_mix mix = tex_mix_between(&blend, color, &curve->mixing);
            blend = tex_mix_at(&mix, 1 - covered / total);
        } else {
            blend = *color;
        }
        covered = total;
    }
    return blend;
}

tex_color tex_curve_mixed_at(const tex_curve *curve, double t) {
    const size_t index =
        count_up_to(t, curve->pieces + 1, curve->piece_count - 1, sizeof(tex_piece));
    const tex_color sharp = piece_at(&curve->pieces[index], t);
    return curve->edge_count > 0 ? soften(curve, t, sharp) : sharp;
}

tex_color tex_curve_at(const tex_curve *curve, double t) {
    tex_color color = tex_curve_mixed_at(curve, t);
    color.missing = 0;
    return curve->mixing.gamut == TEX_GAMUT_MAP ? tex_color_map_to_srgb(color)
                                                : tex_color_clip(color);
}

#include "ramp/builder.h"

#include <math.h>

double tex_round_to(double value, int decimals) {
    const double scale = pow(10, decimals);
    return round(value * scale) / scale + 0.0; /* the sum turns -0 into 0 */
}

/* Drops the noise of floats: each part gets six decimals, or the 8-bit code that it stands for. */
static tex_color tidy_color(tex_color color) {
    double *const parts[] = {&color.components[0], &color.components[1], &color.components[2],
                             &color.alpha};
    bool coded = color.space == TEX_SPACE_SRGB;
    for (int i = 0; i < 3; i++)
        coded = coded && fabs(remainder(*parts[i] * 255, 1)) < 1e-3;
    const bool alpha_coded = coded && fabs(remainder(color.alpha * 255, 1)) < 1e-3;
    for (int i = 0; i < TEX_CHANNELS; i++) {
        const bool as_code = i == TEX_ALPHA_CHANNEL ? alpha_coded : coded;
        *parts[i] = as_code ? tex_round_to(*parts[i] * 255, 0) / 255 : tex_round_to(*parts[i], 6);
    }
    color.alpha = tex_clamp(color.alpha, 0, 1);
    return color;
}

size_t tex_builder_stop_count(const tex_ramp_builder *builder) {
    return builder->stops.size / sizeof(tex_stop);
}

static tex_stop *stops_of(const tex_ramp_builder *builder) {
    return (tex_stop *)(void *)builder->stops.data;
}

/* One more than the limit may yet be merged away. */
bool tex_builder_is_spoiled(const tex_ramp_builder *builder) {
    return builder->stops.failed || tex_builder_stop_count(builder) > TEX_MAX_STOPS + 1;
}

void tex_builder_add(tex_ramp_builder *builder, tex_stop stop) {
    if (tex_builder_is_spoiled(builder))
        return;
    stop.color = tidy_color(stop.color);
    const size_t count = tex_builder_stop_count(builder);
    tex_stop *last = count > 0 ? &stops_of(builder)[count - 1] : NULL;
    const bool in_place = last && last->position == stop.position;
    const bool alike = last && tex_same_color(&last->color, &stop.color);
    const bool ends_band = last && count > 1 && tex_same_color(&last[-1].color, &last->color);
    if (ends_band && in_place && !alike)
        last[-1].ease = TEX_EASE_CONSTANT;
    if ((in_place && alike) || (ends_band && (in_place || alike)))
        *last = stop;
    else
        tex_buffer_append(&builder->stops, &stop, sizeof stop);
}

/* Where every stop holds its colour, the ramp says so once. */
static void hoist_constant_ease(tex_stop *stops, size_t count, tex_mixing *mixing) {
    for (size_t i = 0; i + 1 < count; i++) {
        if (stops[i].ease != TEX_EASE_CONSTANT)
            return;
    }
    for (size_t i = 0; i + 1 < count; i++) {
        stops[i].ease = TEX_EASE_DEFAULT;
        mixing->ease = TEX_EASE_CONSTANT;
    }
}

tex_status tex_ramp_builder_finish(tex_ramp **ramp, tex_ramp_builder *builder,
                                   tex_ramp_params params, tex_error *error) {
    *ramp = NULL;
    tex_stop *stops = stops_of(builder);
    size_t count = tex_builder_stop_count(builder);
    if (count > 1 && tex_same_color(&stops[count - 2].color, &stops[count - 1].color))
        count--;
    if (count > 1 && tex_same_color(&stops[0].color, &stops[1].color)) {
        stops++;
        count--;
    }
    hoist_constant_ease(stops, count, &params.mixing);
    for (size_t i = 0; i < count; i++) {
        if (stops[i].color.alpha < 1)
            params.mixing.alpha = TEX_MIX_STRAIGHT;
    }
    tex_status status = tex_buffer_status(&builder->stops, error);
    if (status == TEX_OK && count > TEX_MAX_STOPS)
        status =
            TEX_FAIL(error, TEX_ERROR_LIMIT,
                     "needs more stops than the limit of %d; simplify it, or raise --tolerance",
                     TEX_MAX_STOPS);
    if (status == TEX_OK)
        status = tex_ramp_create(ramp, stops, count, &params, error);
    if (status == TEX_OK)
        (*ramp)->fit_error = builder->error;
    tex_buffer_free(&builder->stops);
    return status;
}

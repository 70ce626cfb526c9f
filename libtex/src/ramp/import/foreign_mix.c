#include "ramp/import/foreign_mix.h"

#include "color/spaces.h"

tex_color tex_foreign_for_mixing(tex_written_color written, const tex_foreign_space *space) {
    if (written.foreign == space)
        return written.values;
    const tex_color color = tex_color_of_written(written);
    tex_color values = tex_color_for_mixing(color, space->stand_in);
    values.missing &= ~space->unlike;
    space->from_color(values.components, color);
    return values;
}

static tex_color shown(tex_color values, const tex_foreign_space *space) {
    values.missing = 0;
    return tex_color_map_to_srgb(tex_color_of_written((tex_written_color){space, values}));
}

typedef struct segment {
    const tex_foreign_space *space;
    const tex_stop *first; /* of two */
    tex_mix mix;
} segment;

static tex_color segment_at(const void *state, double t) {
    const segment *part = state;
    const tex_stop *stop = part->first;
    /* Just inside the ends, where a clear stop or a hint on a stop makes the colour jump. */
    const double margin = 1e-9;
    const double share =
        tex_clamp((t - stop->position) / (stop[1].position - stop->position), margin, 1 - margin);
    const double eased = stop->midpoint < 1 ? pow(share, log(0.5) / log(stop->midpoint)) : 0;
    return shown(tex_mix_at(&part->mix, eased), part->space);
}

void tex_builder_add_foreign(tex_ramp_builder *builder, const tex_stop *stops, size_t count,
                             const tex_foreign_space *space, const tex_mixing *mixing) {
    const tex_stop *last = &stops[count - 1];
    if (stops->position > 0)
        tex_builder_add(builder, tex_stop_at(fmin(stops->position, 1), shown(stops->color, space)));
    for (const tex_stop *stop = stops; stop < last; stop++) {
        const double start = fmax(stop->position, 0);
        const double end = fmin(stop[1].position, 1);
        const segment part = {space, stop, tex_mix_between(&stop->color, &stop[1].color, mixing)};
        if (start < end)
            tex_builder_add_curve(builder, segment_at, &part, start, end);
    }
    if (last->position < 1)
        tex_builder_add(builder, tex_stop_at(fmax(last->position, 0), shown(last->color, space)));
}

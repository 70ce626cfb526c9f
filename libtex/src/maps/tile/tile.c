/* `tile`: finds where a set's first picture is best cut, and cuts each one there. */
#include "io/evidence.h"
#include "maps/destination.h"
#include "maps/framing.h"
#include "maps/operation.h"
#include "maps/tile/parts.h"
#include "pixel/cutout.h"

#include <stdlib.h>

/* On the scale of "seam". */
static const float visible_seam = 0.5F;

static const char *const straighten_keywords[] = {"on", "off", NULL};

static const tex_param tile_params[] = {
    {TEX_FIELD(tex_tile_params, "overlap", overlap, TEX_PARAM_LENGTH), .initial = "10%",
     .max = TEX_MAX_SIDE, .help = "About how much of each side is given up to hide the seam"},
    {TEX_FIELD(tex_tile_params, "flatten", flatten, TEX_PARAM_SWITCH),
     .help = "First even out the lighting of a colour image"},
    {TEX_FIELD(tex_tile_params, "straighten", straighten, TEX_PARAM_KEYWORD), .initial = "on",
     .keywords = straighten_keywords,
     .help = "Take the camera's tilt and perspective out of a pattern; off resamples nothing"},
    TEX_FRAMING_PARAMS(tex_tile_params),
    TEX_CUTOUT_PARAM(tex_tile_params),
};

TEX_DEFINE_PARAMS(tile, tile_params)

/* Grey that leads a set may be a photograph; later in the set it is roughness or the like. */
static tex_status flatten_if_color(tex_stream *stream, bool *is_color, bool leads,
                                   tex_error *error) {
    TEX_TRY(tex_stream_settle(stream, (tex_meaning){0}, TEX_ASPECT_ROLE, error));
    const tex_role role = stream->meaning.role;
    *is_color =
        role == TEX_ROLE_COLOR || (leads && (role == TEX_ROLE_MASK || role == TEX_ROLE_RAMP));
    if (*is_color)
        return tex_stream_flatten(stream, error);
    if (leads)
        tex_notify(&stream->context, TEX_NOTE, "%s: is no colour image, so it is not flattened",
                   stream->name);
    return TEX_OK;
}

/* Warping and flattening would mix the colour of hidden texels into those that show. */
static tex_status pad_if_cut_out(tex_stream *stream, tex_error *error) {
    if (!tex_has_alpha(stream->shape))
        return TEX_OK;
    TEX_TRY(tex_stream_settle(stream, (tex_meaning){0}, TEX_ASPECT_ROLE, error));
    return tex_stream_pad_if_color(stream, TEX_EDGE_CLAMP, error);
}

static tex_status take_overlaps(float overlaps[2], const tex_stream *stream, tex_length overlap,
                                tex_error *error) {
    const uint32_t sides[] = {stream->shape.width, stream->shape.height};
    for (size_t i = 0; i < 2; i++) {
        overlaps[i] = tex_length_in_pixels(overlap, sides[i]);
        if (2 * overlaps[i] > (float)sides[i])
            return TEX_FAIL(
                error, TEX_ERROR_ARGUMENT,
                "%s: an overlap of %g pixels is more than half of its side of %u; use a "
                "smaller one",
                stream->name, (double)overlaps[i], sides[i]);
    }
    return TEX_OK;
}

/* No camera took this, so any slant in it is the surface's own. */
static bool is_finished_texture(const tex_image *image) {
    const uint32_t width = image->shape.width, height = image->shape.height;
    return !(width & (width - 1)) && !(height & (height - 1)) && TEX_MIN(width, height) > 8 &&
           tex_tiles_already(image);
}

static void tell_seams(const tex_stream *stream, const tex_seams *seams, bool flattened) {
    if (seams->warped)
        tex_notify(&stream->context, TEX_NOTE,
                   "%s: straightened its pattern and kept whole repeats; to resample nothing, give "
                   "--straighten off",
                   stream->name);
    if (seams->broken > visible_seam)
        tex_notify(&stream->context, TEX_WARNING,
                   "%s: the seam shows, since joints do not meet there; choose a regular part with "
                   "--corners or --crop, or try another --overlap",
                   stream->name);
    else if (seams->step > visible_seam)
        tex_notify(&stream->context, TEX_WARNING, "%s: the seam shows as a step in lightness; %s",
                   stream->name, flattened ? "choose an even part with --crop" : "give --flatten");
}

/* Fills in the seams if the picture `leads` its set, and otherwise follows them. */
static tex_status cut(tex_stream *stream, const tex_tile_params *params, tex_seams *seams,
                      bool leads, tex_error *error) {
    if (leads || tex_has_alpha(stream->shape))
        TEX_TRY(tex_stream_state_cutout(stream, params->cutout, error));
    TEX_TRY(tex_stream_settle(stream, (tex_meaning){0}, 0, error));
    TEX_TRY(tex_stream_frame(stream, &seams->framing, seams->unframed, error));
    tex_seam_search search = {.straightens = params->straighten == TEX_STRAIGHTEN_ON};
    if (params->flatten || (leads ? search.straightens : seams->warped))
        TEX_TRY(pad_if_cut_out(stream, error));
    search.covers = tex_cuts_out(stream->meaning, stream->shape);
    if (leads)
        TEX_TRY(take_overlaps(search.overlaps, stream, params->overlap, error));
    if (params->flatten)
        TEX_TRY(flatten_if_color(stream, &search.evens, leads, error));
    const tex_image *image = NULL;
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    if (leads) {
        search.straightens = search.straightens && !is_finished_texture(image);
        TEX_TRY(tex_find_seams(seams, image, &search, &stream->context, error));
        tell_seams(stream, seams, params->flatten);
    }
    const unsigned aspects = TEX_ASPECT_ROLE | TEX_ASPECT_LAYOUT | TEX_ASPECT_GREEN;
    if (seams->warped)
        TEX_TRY(tex_stream_settle(stream, (tex_meaning){0}, aspects, error));
    return tex_stream_follow_seams(stream, image, seams, search.evens, error);
}

tex_status tex_stream_tile(tex_stream *stream, const tex_tile_params *given, tex_error *error) {
    const tex_tile_params params = given ? *given : tex_tile_defaults();
    TEX_TRY(tex_params_check(tex_tile_table(), &params, error));
    if (params.seams && *params.seams)
        return cut(stream, &params, *params.seams, false, error);
    tex_seams *found = malloc(sizeof *found);
    if (!found)
        return TEX_FAIL_MEMORY(error);
    *found = (tex_seams){.framing = params.framing, .unframed = stream->shape};
    const tex_status status = cut(stream, &params, found, true, error);
    if (status == TEX_OK && params.seams)
        *params.seams = found;
    else
        tex_seams_free(found);
    return status;
}

tex_status tex_tile_image(tex_image *tiled, const tex_image *image, const tex_tile_params *params,
                          tex_error *error) {
    TEX_RETURN_IN_MEMORY(tiled, image, tex_stream_tile(stream, params, error), error);
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_tile_params params = *(const tex_tile_params *)call->params;
    tex_seams *seams = call->memo;
    params.seams = &seams;
    const unsigned unstated = params.cutout != 0 ? ~(unsigned)TEX_ASPECT_ALPHA : ~0U;
    TEX_TRY(
        tex_stream_settle(*stream, (tex_meaning){0}, tex_aspects_needed(call) & unstated, error));
    const tex_status status = tex_stream_tile(*stream, &params, error);
    call->memo = seams;
    TEX_TRY(status);
    tex_operation_tell(call, tex_rounded_measure("seam", TEX_MAX(seams->broken, seams->step), 100));
    tex_operation_tell(call,
                       (tex_measure){"straightened", TEX_MEASURE_TRUTH, .number = seams->warped});
    return tex_give_engines_green(*stream, call, error);
}

static void forget(void *seams) {
    tex_seams_free(seams);
}

const tex_operation tex_tile_operation = {
    .name = "tile",
    .suffix = "_tiled",
    .table = tex_tile_table,
    .ports = {{.key = "input"}},
    .apply = apply,
    .forget = forget,
    .arguments = "IMAGE... [-o OUT]",
    .summary = "Make a picture tile, by cutting along the least visible seam",
    .details =
        "Bricks, tiles and planks are straightened and cut at a whole number of repeats, so that "
        "joints run on across the seam. Anything else is cut as it lies, and is smaller by about "
        "the overlap. --json rates the \"seam\" from 0, unseen, to 1.\n"
        "Several inputs are one set: all are framed, straightened and cut as the first is, so give "
        "the albedo first.",
    .examples =
        {
            "texkit tile albedo.png --flatten -o tiled.png",
            "texkit tile albedo.png normal.png --overlap 15% -o tiled/",
        },
};

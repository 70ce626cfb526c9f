#include "maps/channels_params.h"

#include "core/image.h"
#include "core/path.h"
#include "maps/field.h"

#include <string.h>

/* In the order of tex_channel, and then the one that is no channel. */
static const char *const suffixes[] = {"", "r", "g", "b", "a", "invert", NULL};
static const char *const packings[] = {"", "orm", "urp", "hdrp", NULL};

static tex_status check_constant(double constant, tex_error *error) {
    if (constant >= 0 && constant <= 1)
        return TEX_OK;
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%g is outside 0..1; divide 8-bit values by 255",
                    constant);
}

/* Takes suffixes off the path until it names a file, so that a file's own name may hold colons. */
static tex_status cut_suffixes(tex_channel_source *source, tex_error *error) {
    for (char *colon = strrchr(source->path, ':'); colon && !tex_file_exists(source->path);
         colon = strrchr(source->path, ':')) {
        size_t suffix = 0;
        const bool known = tex_parse_keyword(&suffix, suffixes, colon + 1, NULL) == TEX_OK;
        const bool repeated =
            suffix > TEX_CHANNEL_A ? source->invert : source->channel != TEX_CHANNEL_LUMA;
        *colon = '\0';
        if (!known || repeated) {
            const bool mistyped = known || tex_file_exists(source->path);
            *colon = ':';
            if (!mistyped)
                break;
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "\"%.20s\" cannot follow the file's name; add one of :r, :g, :b and "
                            ":a, then :invert if you need it",
                            colon);
        }
        if (suffix > TEX_CHANNEL_A)
            source->invert = true;
        else
            source->channel = (tex_channel)suffix;
    }
    return TEX_OK;
}

tex_status tex_parse_channel_source(void *field, const char *text, tex_error *error) {
    tex_channel_source source = {.origin = text[0] ? TEX_ORIGIN_FILE : TEX_ORIGIN_NONE};
    if (!tex_format_text(source.path, sizeof source.path, "%s", text))
        return TEX_FAIL(error, TEX_ERROR_LIMIT, "the path is too long; shorten it");
    TEX_TRY(cut_suffixes(&source, error));
    if (tex_parse_numbers(&source.constant, 1, source.path) == 1) {
        source.origin = TEX_ORIGIN_CONSTANT;
        TEX_TRY(check_constant(source.constant, error));
    } else if (text[0] && !source.path[0]) {
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "\"%s\" lacks a file; write FILE%s", text, text);
    }
    *(tex_channel_source *)field = source;
    return TEX_OK;
}

void tex_format_channel_source(const void *field, char text[TEX_TEXT_SIZE]) {
    const tex_channel_source *source = field;
    const char *invert = source->invert ? ":invert" : "";
    if (source->origin == TEX_ORIGIN_CONSTANT)
        tex_format_text(text, TEX_TEXT_SIZE, "%s%s", tex_decimal_of(source->constant).text, invert);
    else if (source->origin == TEX_ORIGIN_FILE && source->channel <= TEX_CHANNEL_A)
        tex_format_text(text, TEX_TEXT_SIZE, "%s%s%s%s", source->path, source->channel ? ":" : "",
                        suffixes[source->channel], invert);
}

const char *tex_channel_source_file(const void *field) {
    const tex_channel_source *source = field;
    return source->origin == TEX_ORIGIN_FILE ? source->path : NULL;
}

#define SOURCE(field) TEX_CHANNEL_PARAM(tex_channels_params, #field, field)

static const tex_param channels_params[] = {
    {SOURCE(r), .help = "Red: FILE[:r|g|b|a][:invert], or a constant in 0..1"},
    {SOURCE(g), .help = "Green"},
    {SOURCE(b), .help = "Blue"},
    {SOURCE(a), .help = "Alpha; without it the output is RGB"},
    {TEX_FIELD(tex_channels_params, "packing", packing, TEX_PARAM_KEYWORD), .keywords = packings,
     .help = "Instead of those, arrange the maps below for glTF and Unreal (orm) or Unity"},
    {SOURCE(metallic), .help = "The metallic map; 0 without it"},
    {SOURCE(occlusion), .help = "The ambient occlusion map; 1 without it"},
    {SOURCE(roughness), .help = "The roughness map; 0.5 without it"},
    {SOURCE(smoothness), .help = "The smoothness map, in place of roughness"},
    {SOURCE(detail), .help = "The detail mask of hdrp; 1 without it"},
    TEX_BITS_PARAM(tex_channels_params, NULL),
};

TEX_DEFINE_PARAMS(channels, channels_params)

static tex_status check_source(const tex_channel_source *source, tex_error *error) {
    if (source->origin > TEX_ORIGIN_IMAGE || source->channel > TEX_CHANNEL_A)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "has an unknown origin or channel");
    if (source->origin == TEX_ORIGIN_IMAGE)
        return tex_check_image(source->image, error);
    return source->origin == TEX_ORIGIN_CONSTANT ? check_constant(source->constant, error) : TEX_OK;
}

static tex_status check_combination(const tex_channels_params *params, tex_error *error) {
    const bool by_channel =
        params->r.origin || params->g.origin || params->b.origin || params->a.origin;
    const bool by_map = params->metallic.origin || params->occlusion.origin ||
                        params->roughness.origin || params->smoothness.origin ||
                        params->detail.origin;
    const char *fault = NULL;
    if (by_channel && (by_map || params->packing))
        fault = "-r, -g, -b and -a do not go with --packing and its maps; use one or the other";
    else if (!by_channel && !by_map)
        fault = "there is nothing to pack; give -r, -g and -b, or --packing and its maps, such as "
                "--roughness";
    else if (by_map && !params->packing)
        fault = "the maps need an arrangement; add --packing orm, urp or hdrp";
    else if (params->roughness.origin && params->smoothness.origin)
        fault = "--roughness and --smoothness fill the same channel; give only one";
    else if (params->detail.origin && params->packing != TEX_PACKING_HDRP)
        fault = "only --packing hdrp has a channel for --detail; use it, or drop --detail";
    return fault ? TEX_FAIL(error, TEX_ERROR_ARGUMENT, "%s", fault) : TEX_OK;
}

static tex_status check(const tex_channels_params *params, tex_error *error) {
    TEX_TRY(tex_params_check(tex_channels_table(), params, error));
    for (size_t i = 0; i < TEX_COUNT_OF(channels_params); i++) {
        const tex_param *param = &channels_params[i];
        const void *field = (const char *)params + param->offset;
        if (param->parse == tex_parse_channel_source)
            TEX_TRY(tex_at(param->key, check_source(field, error), error));
    }
    return check_combination(params, error);
}

static tex_channel_plan plan(const tex_channel_source *source, double otherwise) {
    if (source->origin == TEX_ORIGIN_NONE)
        return (tex_channel_plan){.constant = otherwise};
    if (source->origin == TEX_ORIGIN_CONSTANT)
        return (tex_channel_plan){.constant =
                                      source->invert ? 1 - source->constant : source->constant};
    return (tex_channel_plan){.source = source, .invert = source->invert};
}

static tex_channel_plan plan_map(const tex_channel_source *source, const char *name, double neutral,
                                 const tex_context *context) {
    if (source->origin == TEX_ORIGIN_NONE)
        tex_notify(context, TEX_NOTE, "no --%s was given, so it is %g", name, neutral);
    return plan(source, neutral);
}

static tex_channel_plan opposite(tex_channel_plan of) {
    return (tex_channel_plan){of.source, 1 - of.constant, !of.invert};
}

static void plan_packing(tex_channel_plan plans[TEX_MAX_CHANNELS],
                         const tex_channels_params *params, const tex_context *context) {
    const tex_channel_plan metallic = plan_map(&params->metallic, "metallic", 0, context);
    const tex_channel_plan occlusion = plan_map(&params->occlusion, "occlusion", 1, context);
    const tex_channel_plan roughness =
        params->smoothness.origin ? opposite(plan(&params->smoothness, 0))
                                  : plan_map(&params->roughness, "roughness", 0.5, context);
    const bool orm = params->packing == TEX_PACKING_ORM;
    plans[0] = orm ? occlusion : metallic;
    plans[1] = orm ? roughness : occlusion;
    plans[2] = orm ? metallic : (tex_channel_plan){.constant = 0};
    plans[3] = opposite(roughness);
    if (params->packing == TEX_PACKING_HDRP)
        plans[2] = plan_map(&params->detail, "detail", 1, context);
}

tex_status tex_plan_channels(tex_channel_plan plans[TEX_MAX_CHANNELS], uint32_t *count,
                             const tex_channels_params *params, const tex_context *context,
                             tex_error *error) {
    TEX_TRY(check(params, error));
    *count = params->a.origin || params->packing > TEX_PACKING_ORM ? 4 : 3;
    if (params->packing) {
        plan_packing(plans, params, context);
        return TEX_OK;
    }
    const tex_channel_source *const sources[] = {&params->r, &params->g, &params->b, &params->a};
    for (size_t c = 0; c < TEX_MAX_CHANNELS; c++)
        plans[c] = plan(sources[c], 0);
    return TEX_OK;
}

/* `convert`, which also works out what an image is for. */
#include "core/stream.h"
#include "params/table.h"

#include <tex/check.h>
#include <tex/convert.h>
#include <tex/operation.h>

static void tell_guess(const tex_stream *stream) {
    static const char *const roles[] = {"data",   "colour",       "data",
                                        "a mask", "a normal map", "a ramp"};
    if (stream->meaning.role == TEX_ROLE_NORMAL)
        tex_notify(&stream->context, TEX_NOTE,
                   "%s: guessed to be a normal map in the %s layout; if not, give --role or "
                   "--layout",
                   stream->name, tex_layout_keywords[stream->meaning.layout]);
    else
        tex_notify(&stream->context, TEX_NOTE, "%s: guessed to be %s; if not, give --role",
                   stream->name, roles[stream->meaning.role]);
}

/* Gives the stream the meaning that the settings leave open. */
static tex_status guess(tex_stream *stream, const tex_operation_call *call,
                        tex_convert_params *params, tex_error *error) {
    const bool lacks_layout =
        params->role == TEX_ROLE_NORMAL && !tex_operation_states(call, "layout");
    if (params->role != TEX_ROLE_AUTO && params->role != TEX_ROLE_RAMP && !lacks_layout)
        return TEX_OK;
    /* A compressed format that tells the role is believed, and its blocks can then be copied. */
    tex_meaning meaning = stream->meaning;
    const bool told = (call->knows_meaning || stream->file.codec != TEX_CODEC_RAW) &&
                      meaning.role != TEX_ROLE_AUTO &&
                      (params->role == TEX_ROLE_AUTO || params->role == meaning.role);
    if (!told) {
        meaning.role = params->role;
        TEX_TRY(tex_guess_role(stream, &meaning, error));
        stream->meaning = meaning;
    }
    if (!(told && call->knows_meaning) &&
        (params->role == TEX_ROLE_AUTO || (lacks_layout && meaning.layout != TEX_LAYOUT_RGB)))
        tell_guess(stream);
    params->layout = meaning.layout;
    return TEX_OK;
}

static tex_status apply(tex_stream **stream, tex_operation_call *call, tex_error *error) {
    tex_convert_params params = *(const tex_convert_params *)call->params;
    if (tex_operation_states(call, "layout") || tex_operation_states(call, "green")) {
        if (params.role != TEX_ROLE_AUTO && params.role != TEX_ROLE_NORMAL)
            return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                            "--layout and --green describe a normal map; drop them, or use --role "
                            "normal");
        params.role = TEX_ROLE_NORMAL;
    }
    /* Guessing holds the whole picture, so it is left out where nothing depends on the answer. */
    const bool may_be_light = (*stream)->shape.sample == TEX_SAMPLE_F32;
    if (call->needs_meaning || may_be_light || tex_operation_states(call, "resize"))
        TEX_TRY(guess(*stream, call, &params, error));
    return tex_stream_convert(*stream, &params, error);
}

const tex_operation tex_convert_operation = {
    .name = "convert",
    .suffix = "",
    .table = tex_convert_table,
    .inputs = {"input"},
    .keeps_meaning = true,
    .apply = apply,
    .arguments = "IMAGE... [-o OUT]",
    .summary = "Change an image's format, size or depth, and keep its values",
    .details = "The role decides how the image is averaged for --resize and mip levels, which "
               "codec a DDS or KTX2 file gets, and what --engine writes. Where any of these "
               "applies and --role is not given, texkit guesses it and says so.\n"
               "Colour in a float file is linear light, and is encoded as sRGB.\n"
               "--cutout is for leaves, grass and sprites, whose alpha says what shows.\n"
               "--layout and --green say what a normal map already is. To change them, use pack.",
    .examples =
        {
            "texkit convert albedo.png -o albedo.tga",
            "texkit convert height.png --role data --resize 128x128 --bits 8 -o small.png",
            "texkit convert albedo.png --resize 50% -o half.png",
            "texkit convert normal.png --role normal -o normal.dds",
            "texkit convert albedo.png mask.png --format ktx2 -o textures/",
        },
};

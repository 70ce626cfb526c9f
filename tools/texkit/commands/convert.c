#include "messages.h"
#include "outputs.h"

#include <tex/check.h>
#include <tex/convert.h>

/* Guessing holds the whole picture, so it is left out where nothing depends on the answer. */
static tex_status role_matters(const cli_call *call, const char *input, bool *matters,
                               tex_error *error) {
    tex_format format = TEX_FORMAT_AUTO;
    if (call->options.output[0]) {
        char path[TEX_TEXT_SIZE];
        TRY(cli_output_path(call, input, "", path, error));
        TRY(tex_format_for_path(&format, path, call->write.format, error));
    }
    const tex_engine engine = call->options.engine;
    *matters = cli_given(call, "resize") || format == TEX_FORMAT_DDS || format == TEX_FORMAT_KTX2 ||
               engine == TEX_ENGINE_UNITY || engine == TEX_ENGINE_GODOT;
    return TEX_OK;
}

static void tell_guess(const cli_call *call, const char *input, tex_meaning meaning) {
    static const char *const roles[] = {"data",   "colour",       "data",
                                        "a mask", "a normal map", "a ramp"};
    if (meaning.role == TEX_ROLE_NORMAL)
        cli_note(call,
                 "%s: guessed to be a normal map in the %s layout; if not, give --role or "
                 "--layout",
                 input, tex_params_find(tex_convert_table(), "layout")->keywords[meaning.layout]);
    else
        cli_note(call, "%s: guessed to be %s; if not, give --role", input, roles[meaning.role]);
}

/* Gives the stream the meaning that the flags leave open. */
static tex_status guess(const cli_call *call, tex_stream *stream, const char *input,
                        tex_convert_params *params, tex_error *error) {
    const bool lacks_layout = params->role == TEX_ROLE_NORMAL && !cli_given(call, "layout");
    if (params->role != TEX_ROLE_AUTO && params->role != TEX_ROLE_RAMP && !lacks_layout)
        return TEX_OK;
    /* A compressed format that tells the role is believed, and its blocks can then be copied. */
    tex_meaning meaning = tex_stream_meaning(stream);
    const bool told = tex_stream_file_info(stream).codec != TEX_CODEC_RAW &&
                      meaning.role != TEX_ROLE_AUTO &&
                      (params->role == TEX_ROLE_AUTO || params->role == meaning.role);
    if (!told) {
        meaning.role = params->role;
        TRY(tex_guess_role(stream, &meaning, error));
        tex_stream_set_meaning(stream, meaning);
    }
    if (params->role == TEX_ROLE_AUTO || (lacks_layout && meaning.layout != TEX_LAYOUT_RGB))
        tell_guess(call, input, meaning);
    params->layout = meaning.layout;
    return TEX_OK;
}

static tex_status convert(cli_call *call, tex_stream *stream, const char *input, const void *given,
                          tex_error *error) {
    tex_convert_params params = *(const tex_convert_params *)given;
    bool matters = false;
    TRY(role_matters(call, input, &matters, error));
    if (matters)
        TRY(guess(call, stream, input, &params, error));
    return tex_stream_convert(stream, &params, error);
}

static tex_status run(cli_call *call, tex_error *error) {
    tex_convert_params params = tex_convert_defaults();
    TRY(cli_configure(call, tex_convert_table(), &params, error));
    if (cli_given(call, "layout") || cli_given(call, "green")) {
        if (params.role != TEX_ROLE_AUTO && params.role != TEX_ROLE_NORMAL)
            return tex_fail(error, TEX_ERROR_ARGUMENT,
                            "--layout and --green describe a normal map; drop them, or use --role "
                            "normal");
        params.role = TEX_ROLE_NORMAL;
    }
    return cli_each_input(call, "", convert, &params, error);
}

const cli_command convert_command = {
    .name = "convert",
    .arguments = "IMAGE... [-o OUT]",
    .summary = "Change an image's format, size or depth, and keep its values",
    .details = "The role decides how the image is averaged for --resize and mip levels, which "
               "codec a DDS or KTX2 file gets, and what --engine writes. Where any of these "
               "applies and --role is not given, texkit guesses it and says so.\n"
               "--layout and --green say what a normal map already is. To change them, use pack.",
    .fewest_inputs = 1,
    .most_inputs = SIZE_MAX,
    .traits = CLI_MAKES_IMAGES,
    .tables = {tex_convert_table},
    .examples =
        {
            "texkit convert albedo.png -o albedo.tga",
            "texkit convert height.png --role data --resize 128x128 --bits 8 -o small.png",
            "texkit convert normal.png --role normal -o normal.dds",
            "texkit convert albedo.png mask.png --format ktx2 -o textures/",
        },
    .run = run,
};

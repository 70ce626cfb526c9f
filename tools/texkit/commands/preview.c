#include "messages.h"
#include "outputs.h"
#include "repeat.h"
#include "viewer/viewer.h"

/* Says which flags cannot show. Where pictures or parts differ, any may show in one of them. */
static tex_status note_idle_flags(const lineup *shown, tex_error *error) {
    const tex_preview_params *params = &shown->params;
    if (shown->count > 1 || shown->sets[0]->part_count > 0 || params->view.shows != TEX_VIEW_SHADED)
        return TEX_OK;
    tex_surface surface;
    TRY(lineup_describe(shown, &surface, error));
    const tex_param_table *table = tex_preview_table();
    for (const tex_param *param = table->params; param < table->params + table->count; param++) {
        const char *remedy = tex_surface_lacks(&surface, param->key);
        if (remedy && cli_given(shown->call, param->key))
            cli_note(shown->call, "--%s changes nothing here; it needs %s", param->key, remedy);
    }
    return TEX_OK;
}

static tex_status show_once(lineup *shown, bool draw, tex_error *error) {
    const term_display display = shown->call->options.display;
    const bool saved = shown->call->options.output[0];
    const uint32_t side = draw ? term_panel_side(shown->count, display) : 0;
    shown->only_side = saved && side < TEX_PREVIEW_SIZE ? TEX_PREVIEW_SIZE : side;
    TRY(lineup_load(shown, error));
    TRY(note_idle_flags(shown, error));
    if (saved)
        TRY(lineup_save(shown, error));
    if (!draw)
        return TEX_OK;
    TRY(lineup_render(shown, side, error));
    cli_show_progress(NULL);
    return term_show(shown->panels, shown->count, display, error);
}

static tex_status show(lineup *shown, lineup_flags flags, tex_error *error) {
    TRY(lineup_check_flags(shown, error));
    if (flags.interactive || flags.watch)
        TRY(cli_check_keeps_running(shown->call, flags.watch ? "--watch" : "--interactive", error));
    if (flags.interactive)
        return viewer_run(shown, error);
    bool draw = false;
    TRY(cli_should_draw(shown->call, &draw, error));
    return flags.watch ? viewer_follow(shown, draw, error) : show_once(shown, draw, error);
}

static tex_status run(cli_call *call, tex_error *error) {
    lineup_flags flags = {0};
    TRY(cli_apply_flags(call, lineup_flags_table(), &flags, error));
    watch_list watched = {0};
    call->watched = flags.watch ? &watched : NULL;
    lineup shown = {.call = call, .watched = call->watched};
    const tex_status status = show(&shown, flags, error);
    lineup_free(&shown);
    watch_clear(&watched);
    call->watched = NULL;
    return status;
}

const cli_command preview_command = {
    .name = "preview",
    .arguments = "[MATERIAL.json...] [-o OUT]",
    .summary = "Shade a sphere or a mesh with textures, as a game would",
    .details = "Shades from the stored texels, through a GPU's sampler, with the equations of "
               "toon, Blinn-Phong or physically based shaders. A material's settings come first, "
               "then any preset, then flags. "
               "The name \"" TEX_NO_TEXTURE "\" leaves a texture out.\n"
               "A mesh file shows its own materials, and may be named without --mesh. One "
               "material file replaces them all; of several, each replaces the one of its name.\n"
               "Leaving --interactive prints the command for what was on screen, and saves that to "
               "any -o.",
    .most_inputs = SIZE_MAX,
    .traits = CLI_MAKES_IMAGES | CLI_TAKES_PRESET | CLI_JOINS_INPUTS,
    .preset_kind = TEX_PRESET_PREVIEW,
    .tables = {tex_preview_table, lineup_flags_table},
    .examples =
        {
            "texkit preview --ramp warm-cool",
            "texkit preview --albedo albedo.png --normal normal.png --mask mask.png -o sphere.png",
            "texkit preview wall.json --vs gloss=100 --vs normal=none",
            "texkit preview wall.json --mesh torus --turn 0,40 --metallic 1 -o ring.png",
        },
    .run = run,
};

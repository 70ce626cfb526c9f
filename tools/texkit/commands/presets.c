#include "messages.h"
#include "params/settings.h"
#include "platform/console.h"
#include "platform/libc.h"
#include "report.h"

#include <tex/ramp.h>

#include <stdio.h>
#include <string.h>

enum { SWATCH_COLUMNS = 16 };

static tex_status draw_swatch(const cli_call *call, const tex_preset *preset, tex_error *error) {
    tex_ramp *ramp = NULL;
    tex_image image;
    TRY(tex_ramp_decode(&ramp, preset->json, strlen(preset->json), preset->name, NULL,
                        &call->context, error));
    const tex_status status = tex_ramp_bake(&image, ramp, error);
    if (status == TEX_OK)
        term_swatch(&image, SWATCH_COLUMNS, call->options.display);
    tex_image_free(&image);
    tex_ramp_free(ramp);
    return status;
}

static int longest_name(void) {
    size_t longest = 0;
    for (size_t i = 0; tex_preset_at(i); i++) {
        const size_t length = strlen(tex_preset_at(i)->name);
        longest = length > longest ? length : longest;
    }
    return (int)longest;
}

static tex_status list(cli_call *call, tex_error *error) {
    const bool swatches =
        !call->options.json && (tex_is_terminal(stdout) || cli_given(call, "display"));
    const int width = longest_name();
    for (size_t i = 0; tex_preset_at(i); i++) {
        const tex_preset *preset = tex_preset_at(i);
        const char *kind = tex_preset_kind_name(preset->kind);
        char description[TEX_TEXT_SIZE];
        TRY(tex_preset_description(preset, description, error));
        if (swatches && preset->kind == TEX_PRESET_RAMP) {
            TRY(draw_swatch(call, preset, error));
            cli_print(call, "  %-*s  %s", width, preset->name, description);
        } else {
            cli_print(call, "%-*s  %-*s  %s", swatches ? SWATCH_COLUMNS : (int)strlen("material"),
                      kind, width, preset->name, description);
        }
        report_node *entry = report_object(report_array(call->report, "presets"), NULL);
        report_text(entry, "name", preset->name);
        report_text(entry, "kind", kind);
        report_text(entry, "description", description);
    }
    return TEX_OK;
}

/* `wanted` is NAME, or KIND/NAME where several kinds use the name. */
static tex_status print(const cli_call *call, const char *wanted, tex_error *error) {
    const tex_preset *found = NULL;
    const char *nearest = NULL;
    for (size_t i = 0; tex_preset_at(i); i++) {
        const tex_preset *preset = tex_preset_at(i);
        char full[TEX_TEXT_SIZE];
        (void)snprintf(full, sizeof full, "%s/%s", tex_preset_kind_name(preset->kind),
                       preset->name);
        nearest = tex_nearer_word(wanted, nearest, preset->name);
        if (tex_strcasecmp(wanted, preset->name) != 0 && tex_strcasecmp(wanted, full) != 0)
            continue;
        if (found)
            cli_note(call, "this is the %s; `texkit presets %s` prints the other",
                     tex_preset_kind_name(found->kind), full);
        else
            found = preset;
    }
    if (found)
        (void)fputs(found->json, stdout);
    else if (nearest)
        return tex_fail(error, TEX_ERROR_ARGUMENT, "%s: no such built-in; did you mean \"%s\"?",
                        wanted, nearest);
    else
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "%s: no such built-in; `texkit presets` lists them", wanted);
    return TEX_OK;
}

static tex_status run(cli_call *call, tex_error *error) {
    return call->input_count ? print(call, call->inputs[0], error) : list(call, error);
}

const cli_command presets_command = {
    .name = "presets",
    .arguments = "[NAME]",
    .summary = "List the built-in presets, or print one as JSON",
    .details = "A ramp's name is a SOURCE for `ramp` and `preview --ramp`; a mask's goes after "
               "`mask --preset`; a material is a file to start from. Where several kinds share a "
               "name, write KIND/NAME.",
    .most_inputs = 1,
    .traits = CLI_DRAWS,
    .examples = {"texkit presets", "texkit presets warm-cool > mine.json"},
    .run = run,
};

#include "messages.h"
#include "viewer/viewer.h"

#include <stdio.h>
#include <unistd.h>

static tex_status refresh(stage *shown, const term_screen *screen, tex_error *error) {
    TRY(stage_load(shown, error));
    if (shown->call->options.output[0])
        TRY(stage_save(shown, error));
    return screen ? stage_render(shown, term_screen_side(screen, shown->count), error) : TEX_OK;
}

tex_status viewer_follow(stage *shown, bool draw, tex_error *error) {
    cli_call *call = shown->call;
    term_screen screen = {.display = call->options.display, .status_lines = 3};
    for (;;) {
        const bool failed = refresh(shown, draw ? &screen : NULL, error) != TEX_OK;
        cli_show_progress(NULL);
        if (failed && !(draw && isatty(STDOUT_FILENO)))
            cli_print_error(call, error);
        if (draw) {
            const tex_error failure = *error;
            TRY(term_redraw(&screen, shown->panels, failed ? 0 : shown->count,
                            failed ? failure.message : "Watching for changes. Ctrl-C ends.",
                            error));
        }
        watch_wait(shown->watched);
    }
}

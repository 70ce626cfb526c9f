#include "messages.h"
#include "viewer/viewer.h"

#include <stdio.h>
#include <unistd.h>

static tex_status reload(stage *shown, tex_error *error) {
    TRY(stage_load(shown, error));
    return shown->call->options.output[0] ? stage_save(shown, error) : TEX_OK;
}

static tex_status draw_or_explain(stage *shown, term_screen *screen, tex_error *failure,
                                  tex_error *error) {
    if (failure->status == TEX_OK)
        failure->status = stage_render(shown, term_screen_side(screen, shown->count), failure);
    cli_show_progress(NULL);
    if (failure->status != TEX_OK)
        return term_redraw(screen, NULL, 0, failure->message, error);
    return term_redraw(screen, shown->panels, shown->count, "Watching for changes. Ctrl-C ends.",
                       error);
}

tex_status viewer_follow(stage *shown, bool draw, tex_error *error) {
    term_screen screen = {.display = shown->call->options.display, .status_lines = 3};
    const bool on_screen = draw && isatty(STDOUT_FILENO);
    for (;;) {
        tex_error failure;
        failure.status = reload(shown, &failure);
        cli_show_progress(NULL);
        do {
            if (draw)
                TRY(draw_or_explain(shown, &screen, &failure, error));
            if (failure.status != TEX_OK && !on_screen)
                cli_print_error(shown->call, &failure);
        } while (watch_wait(shown->watched, on_screen ? &screen : NULL) == WATCH_RESIZED);
    }
}

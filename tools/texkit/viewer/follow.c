#include "messages.h"
#include "platform/console.h"
#include "viewer/viewer.h"

#include <stdio.h>

static tex_status reload(lineup *shown, tex_error *error) {
    TRY(lineup_load(shown, error));
    return shown->call->options.output[0] ? lineup_save(shown, error) : TEX_OK;
}

/* On a screen, what was last loaded stays up above the message of a failure. */
static tex_status draw_or_explain(lineup *shown, term_screen *screen, bool on_screen,
                                  tex_error *failure, tex_error *error) {
    const uint32_t side = term_screen_side(screen, shown->count);
    bool drawn = false;
    if (failure->status == TEX_OK) {
        failure->status = lineup_render(shown, side, failure);
        drawn = failure->status == TEX_OK;
    } else if (on_screen && shown->last_side) {
        drawn = lineup_render(shown, side, &(tex_error){0}) == TEX_OK;
    }
    cli_show_progress(NULL);
    return term_redraw(
        screen, shown->panels, drawn ? shown->count : 0,
        failure->status == TEX_OK ? "Watching for changes. Ctrl-C ends." : failure->message, error);
}

tex_status viewer_follow(lineup *shown, bool draw, tex_error *error) {
    term_screen screen = {.display = shown->call->options.display, .status_lines = 3};
    const bool on_screen = draw && tex_is_terminal(stdout);
    for (;;) {
        tex_error failure;
        failure.status = reload(shown, &failure);
        cli_show_progress(NULL);
        if (shown->watched->feeds_back) {
            *error = failure;
            return failure.status;
        }
        do {
            if (draw)
                TRY(draw_or_explain(shown, &screen, on_screen, &failure, error));
            if (failure.status != TEX_OK && !on_screen)
                cli_print_error(shown->call, &failure);
        } while (watch_wait(shown->watched, on_screen ? &screen : NULL) == WATCH_RESIZED);
    }
}

/* The editor's loop: input first, then drawing, and in the pauses full-size maps and the files. */
#include "editor/editor.h"

#include "core/path.h"
#include "messages.h"
#include "platform/system.h"

#include <stdlib.h>
#include <string.h>

/* Seconds without a key before drafts are replaced: longer than a held key takes to repeat. */
#define PAUSE 0.2

typedef struct watched_files {
    watch_list own;
    watch_list inputs;
} watched_files;

static void hear_notice(void *user, tex_severity severity, const char *message) {
    editor_say(user, severity != TEX_NOTE, "%s", message);
}

/* Cancels the work of a pause as soon as there is input. */
static bool hear_progress(void *user, float done) {
    editor *state = user;
    (void)done;
    if (!state->yields_to_input)
        return true;
    tex_mutex_lock(&state->lock);
    if (state->waiting.kind == EVENT_NONE)
        state->waiting = terminal_next_event(0);
    const bool is_quiet = state->waiting.kind == EVENT_NONE;
    tex_mutex_unlock(&state->lock);
    return is_quiet;
}

static tex_status watch_inputs(editor *state, watch_list *inputs, tex_error *error) {
    const lineup *shown = &state->picture.shown;
    watch_clear(inputs);
    TRY(watch_add(inputs, shown->call->options.preset, error));
    TRY(tex_params_files(tex_preview_table(), &shown->params, watch_visit, inputs, error));
    return tex_edit_inputs(state->edit, watch_visit, inputs, error);
}

/* Unsaved changes are never dropped for another program's, and a broken file changes nothing. */
static void follow_own_file(editor *state) {
    tex_error error;
    if (!tex_edit_conflicts(state->edit))
        return;
    if (tex_edit_is_modified(state->edit))
        editor_say(state, true, "Another program has changed the file. Saving will ask first.");
    else if (tex_edit_reload(state->edit, &error) == TEX_OK)
        editor_say(state, false, "Another program has changed the file, so it was loaded again");
    else
        editor_say(state, true, "%s", error.message);
}

/* Gives whether anything changed. */
static bool follow_files(editor *state, watched_files *watched) {
    const bool own = watch_poll(&watched->own);
    const bool inputs = watch_poll(&watched->inputs);
    tex_error error;
    if (!own && !inputs)
        return false;
    /* The last word was of the files as they were, and would hide why they now fail. */
    if (inputs || state->message_is_warning)
        state->message[0] = '\0';
    if (own)
        follow_own_file(state);
    if (inputs) {
        state->picture.shown.scene = NULL;
        if (tex_edit_refresh(state->edit, &error) != TEX_OK)
            editor_say(state, true, "%s", error.message);
    }
    (void)watch_inputs(state, &watched->inputs, NULL);
    state->picture.stale = state->picture.changed_outline = true;
    return true;
}

static tex_status redraw(editor *state, tex_error *error) {
    editor_arrange(state);
    /* The picture decides which settings and keys are listed, and those may change its size. */
    for (int pass = 0; pass < 2 && state->picture.stale && state->layout.fits; pass++) {
        (void)editor_render(state, true, NULL);
        editor_arrange(state);
    }
    return editor_draw(state, error);
}

/* Draws only once the waiting input is used up, so a slow terminal skips frames instead of lagging.
 */
static tex_status run_events(editor *state, watched_files *watched, tex_error *error) {
    bool stale = true;
    double last_input = 0;
    while (state->mode != EDITOR_DONE) {
        const event happened = state->waiting.kind != EVENT_NONE
                                   ? state->waiting
                                   : terminal_next_event(stale ? 0 : WATCH_INTERVAL_MS);
        state->waiting.kind = EVENT_NONE;
        if (happened.kind == EVENT_END)
            break;
        if (happened.kind != EVENT_NONE) {
            editor_apply(state, happened);
            last_input = tex_seconds();
            stale = true;
        } else if (stale) {
            TRY(redraw(state, error));
            stale = false;
        } else if (follow_files(state, watched)) {
            stale = true;
        } else if (state->picture.is_draft && tex_seconds() - last_input > PAUSE) {
            state->yields_to_input = true;
            stale = editor_render(state, false, NULL) != TEX_ERROR_CANCELLED;
            state->yields_to_input = false;
        }
    }
    return TEX_OK;
}

/* Begins at the row that the flags or the material show, and in the middle of it. */
static tex_status choose_first_stop(editor *state, tex_error *error) {
    lineup shown = {.call = state->picture.shown.call};
    const tex_ramp *ramp = tex_edit_chosen(state->edit, false).ramp;
    size_t row = 0;
    const double start = tex_seconds();
    TRY(tex_edit_show(state->edit, (tex_edit_look){0}, &shown.scene, &shown.params, error));
    state->picture.full_seconds = tex_seconds() - start;
    TRY(lineup_configure(&shown, error));
    if (ramp && tex_ramp_is_atlas(ramp) && shown.params.ramp_row[0])
        TRY(tex_ramp_find_row(ramp, shown.params.ramp_row, &row, error));
    tex_edit_choose_at(state->edit, row, 0.5);
    if (tex_edit_part_at(state->edit, false, 0) && !state->message[0])
        editor_say(state, false,
                   "Click the model to choose a part. Until then, changes go to all parts.");
    else if (ramp && !state->message[0])
        editor_say(
            state, false,
            "Click the model to choose the stop that lights it there. Shift adjusts faster.");
    return TEX_OK;
}

static tex_status run_in_terminal(editor *state, watched_files *watched, const char *start,
                                  tex_error *error) {
    cli_call *call = state->picture.shown.call;
    TRY(watch_add(&watched->own, state->path, error));
    TRY(tex_edit_open(&state->edit, state->path, start, &call->context, error));
    if (start && !tex_edit_is_new(state->edit) && tex_edit_chosen(state->edit, false).ramp)
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "%s: has a ramp of its own to edit; drop --ramp, or name a new file to "
                        "start from it",
                        state->path);
    TRY(choose_first_stop(state, error));
    editor_arrange(state);
    TRY(editor_render(state, false, error));
    TRY(watch_inputs(state, &watched->inputs, error));
    editor_find_unsaved(state);
    terminal_claim_control_keys();
    TRY(terminal_take(&state->screen, error));
    tex_status status = run_events(state, watched, error);
    /* Signals wait until the release, so a second one cannot cut this short. */
    const bool keeps = state->mode != EDITOR_DONE && tex_edit_is_modified(state->edit);
    if (keeps && editor_keep_unsaved(state, error) == TEX_OK)
        tex_fail(error, TEX_ERROR_IO,
                 "%s: the editor was cut off; its unsaved changes are in %s, and the next `texkit "
                 "edit` offers them",
                 state->path, tex_path_name(state->unsaved));
    else if (state->mode == EDITOR_DONE)
        editor_drop_unsaved(state);
    terminal_release();
    if (keeps) {
        cli_print_error(call, error);
        status = TEX_OK;
    }
    terminal_pass_signal();
    return status;
}

tex_status editor_run(cli_call *call, const char *path, const char *start, tex_error *error) {
    editor *state = malloc(sizeof *state);
    if (!state)
        return fail_memory(error);
    *state =
        (editor){.path = path, .screen.display = call->options.display, .lock = TEX_MUTEX_INIT};
    editor_picture *picture = &state->picture;
    picture->shown.call = call;
    picture->shown.params = picture->controls.loaded = tex_preview_defaults();
    picture->controls.params = &picture->shown.params;
    const tex_context usual = call->context;
    cli_show_progress(NULL);
    call->context = (tex_context){.threads = usual.threads,
                                  .reading = usual.reading,
                                  .notice = hear_notice,
                                  .progress = hear_progress,
                                  .user = state};
    watched_files watched = {0};
    const tex_status status = run_in_terminal(state, &watched, start, error);
    call->context = usual;
    watch_clear(&watched.own);
    watch_clear(&watched.inputs);
    tex_image_free(&picture->frame);
    tex_edit_free(state->edit);
    tex_mutex_destroy(&state->lock);
    free(state);
    return status;
}

#include "viewer/viewer.h"

#include "core/shell.h"
#include "messages.h"
#include "platform/console.h"
#include "viewer/controls.h"

#include <stdio.h>
#include <string.h>

enum { CONTROL_D = 4, CONTROL_L = 12 };

typedef struct viewer {
    lineup *shown;
    controls controls;
    term_screen screen;
    tex_error failure;             /* of the last load */
    char notice[TEX_MESSAGE_SIZE]; /* the library's last warning, which would tear the screen */
} viewer;

static void keep_notice(void *user, tex_severity severity, const char *message) {
    viewer *view = user;
    tex_lock_stream(stderr);
    if (severity != TEX_NOTE)
        snprintf(view->notice, sizeof view->notice, "%s", message);
    tex_unlock_stream(stderr);
}

/* Reads every file again. What the user has changed by hand stays. */
static void reload(viewer *view) {
    lineup *shown = view->shown;
    const tex_preview_params params = shown->params;
    view->notice[0] = '\0';
    view->controls.mesh = NULL;
    view->failure.status = lineup_load(shown, &view->failure);
    if (view->failure.status != TEX_OK)
        return;
    view->failure.status = lineup_describe(shown, &view->controls.scene, &view->failure);
    const tex_preview_params loaded = shown->params;
    controls_copy_changes(&shown->params, &params, &view->controls.loaded);
    view->controls.loaded = loaded;
    view->controls.keeps_mesh = shown->sets[0]->part_count > 0;
}

/* While a file is broken, what was last loaded stays up above the message. */
static tex_status draw(viewer *view, tex_error *error) {
    lineup *shown = view->shown;
    tex_error failure = view->failure;
    bool drawn = shown->sets[0] != NULL;
    if (drawn) {
        tex_error own;
        own.status = lineup_render(shown, term_screen_side(&view->screen, shown->count), &own);
        if (own.status == TEX_OK)
            own.status = lineup_describe(shown, &view->controls.drawn, &own);
        view->controls.mesh = tex_scene_loaded_mesh(shown->sets[0]->scene, shown->params.view.mesh);
        drawn = own.status == TEX_OK;
        if (!drawn && failure.status == TEX_OK)
            failure = own;
    }
    if (failure.status != TEX_OK && !shown->watched) {
        *error = failure;
        return failure.status;
    }
    char settings[TEX_MESSAGE_SIZE];
    controls_describe(&view->controls, settings, sizeof settings);
    char status[3 * TEX_MESSAGE_SIZE];
    snprintf(status, sizeof status, "%s\n%s", failure.status == TEX_OK ? settings : failure.message,
             view->notice[0] ? view->notice : CONTROLS_HELP);
    return term_redraw(&view->screen, shown->panels, drawn ? shown->count : 0, status, error);
}

static bool ends_viewer(event happened) {
    return happened.kind == EVENT_END ||
           (happened.kind == EVENT_KEY &&
            (happened.key == 'q' || happened.key == 'Q' || happened.key == KEY_ESCAPE ||
             happened.key == CONTROL_D));
}

/* Draws only once the waiting input is used up, so a slow terminal skips frames instead of lagging.
 */
static tex_status run_events(viewer *view, tex_error *error) {
    watch_list *watched = view->shown->watched;
    bool stale = true;
    for (;;) {
        const int idle = watched ? WATCH_INTERVAL_MS : -1;
        const event happened = terminal_next_event(stale ? 0 : idle);
        if (ends_viewer(happened))
            return TEX_OK;
        if (happened.kind == EVENT_REDRAW || happened.key == CONTROL_L) {
            stale = true;
        } else if (happened.kind != EVENT_NONE) {
            stale |= controls_apply(&view->controls, happened, view->screen.area);
            view->notice[0] = '\0';
        } else if (stale) {
            TRY(draw(view, error));
            stale = false;
        } else if (watched && watch_poll(watched)) {
            reload(view);
            stale = true;
        }
    }
}

static void add_flag(tex_buffer *command, const tex_param *param, const char *value) {
    tex_buffer_print(command, " --%s", param->key);
    if (param->type == TEX_PARAM_SWITCH && strcmp(value, "true") == 0)
        return;
    const bool joined = param->type == TEX_PARAM_SWITCH || strncmp(value, "--", 2) == 0;
    tex_buffer_print(command, joined ? "=" : " ");
    tex_shell_quote(command, value);
}

/* The flags that were given and describe the picture, with the user's changes in their place. */
static tex_status print_command(const viewer *view, tex_error *error) {
    const cli_call *call = view->shown->call;
    const tex_preview_params *params = &view->shown->params;
    const tex_preview_params *loaded = &view->controls.loaded;
    const tex_param_table *table = tex_preview_table();
    tex_buffer command = {0};
    tex_buffer_print(&command, "texkit preview");
    for (size_t i = 0; i < call->input_count; i++) {
        if (set_input_is_mesh(call->inputs[i]) && strcmp(params->view.mesh, loaded->view.mesh) != 0)
            continue;
        tex_buffer_print(&command, call->inputs[i][0] == '-' ? " ./" : " ");
        tex_shell_quote(&command, call->inputs[i]);
    }
    for (const cli_flag *flag = call->flags; flag < call->flags + call->flag_count; flag++) {
        const char *key = flag->param->key;
        const bool kept = tex_params_find(table, key) == flag->param
                              ? !controls_changed(flag->param, params, loaded)
                              : strcmp(key, "preset") == 0 || strcmp(key, "vs") == 0;
        if (kept)
            add_flag(&command, flag->param, flag->value);
    }
    for (const tex_param *param = table->params; param < table->params + table->count; param++) {
        char value[TEX_TEXT_SIZE];
        tex_param_format(param, params, value);
        if (controls_changed(param, params, loaded))
            add_flag(&command, param, value);
    }
    const tex_status status = tex_buffer_status(&command, error);
    if (status == TEX_OK)
        puts(command.data);
    tex_buffer_free(&command);
    return status;
}

static tex_status run_in_terminal(viewer *view, tex_error *error) {
    reload(view);
    if (view->failure.status != TEX_OK && !view->shown->watched) {
        *error = view->failure;
        return error->status;
    }
    TRY(terminal_take(&view->screen, error));
    tex_status status = run_events(view, error);
    terminal_release();
    if (status == TEX_OK)
        status = print_command(view, error);
    terminal_pass_signal();
    TRY(status);
    if (!view->shown->call->options.output[0])
        return TEX_OK;
    *error = view->failure;
    return error->status == TEX_OK ? lineup_save(view->shown, error) : error->status;
}

tex_status viewer_run(lineup *shown, tex_error *error) {
    cli_call *call = shown->call;
    if (!tex_is_terminal(stdin) || !tex_is_terminal(stdout))
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "--interactive needs a terminal for both input and output; drop it, and "
                        "name a file with -o");
    shown->params = tex_preview_defaults();
    viewer view = {.shown = shown,
                   .controls = {.params = &shown->params, .loaded = shown->params},
                   .screen = {.display = call->options.display, .status_lines = 3}};
    const tex_context usual = call->context;
    cli_show_progress(NULL);
    call->context = (tex_context){
        .threads = usual.threads, .reading = usual.reading, .notice = keep_notice, .user = &view};
    const tex_status status = run_in_terminal(&view, error);
    call->context = usual;
    return status;
}

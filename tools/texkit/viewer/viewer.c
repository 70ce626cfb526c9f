#include "viewer/viewer.h"

#include "messages.h"
#include "viewer/controls.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { CONTROL_D = 4, CONTROL_L = 12 };

typedef struct viewer {
    stage *shown;
    controls controls;
    term_screen screen;
    tex_error failure;             /* of the last load; TEX_OK while there is a picture */
    char notice[TEX_MESSAGE_SIZE]; /* the library's last warning, which would tear the screen */
} viewer;

static void keep_notice(void *user, tex_severity severity, const char *message) {
    viewer *view = user;
    flockfile(stderr);
    if (severity != TEX_NOTE)
        snprintf(view->notice, sizeof view->notice, "%s", message);
    funlockfile(stderr);
}

static void copy_changes(tex_preview_params *to, const tex_preview_params *params,
                         const tex_preview_params *loaded) {
    const tex_param_table *table = tex_preview_table();
    for (const tex_param *param = table->params; param < table->params + table->count; param++) {
        char value[TEX_TEXT_SIZE];
        tex_param_format(param, params, value);
        if (controls_changed(param, params, loaded))
            (void)tex_params_set(table, to, param->key, value, NULL);
    }
}

/* Reads every file again. What the user has changed by hand stays, even through a failure. */
static void reload(viewer *view) {
    stage *shown = view->shown;
    const tex_preview_params params = shown->params;
    view->notice[0] = '\0';
    view->failure.status = stage_load(shown, &view->failure);
    if (view->failure.status == TEX_OK)
        view->failure.status =
            tex_scene_describe(shown->scene, &shown->params, &view->controls.scene, &view->failure);
    if (view->failure.status != TEX_OK) {
        shown->params = params;
        return;
    }
    const tex_preview_params loaded = shown->params;
    copy_changes(&shown->params, &params, &view->controls.loaded);
    view->controls.loaded = loaded;
}

static tex_status draw(viewer *view, tex_error *error) {
    stage *shown = view->shown;
    tex_error failure = view->failure;
    if (failure.status == TEX_OK)
        failure.status =
            stage_render(shown, term_screen_side(&view->screen, shown->count), &failure);
    if (failure.status != TEX_OK && !shown->watched) {
        *error = failure;
        return failure.status;
    }
    char settings[TEX_MESSAGE_SIZE];
    controls_describe(&view->controls, settings, sizeof settings);
    char status[3 * TEX_MESSAGE_SIZE];
    const bool drawn = failure.status == TEX_OK;
    snprintf(status, sizeof status, "%s\n%s", drawn ? settings : failure.message,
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

/* As a shell reads it back. Text that is unsafe in a terminal is spelled out in $'...'. */
static void print_word(FILE *file, const char *prefix, const char *word) {
    char printable[TEX_TEXT_SIZE];
    snprintf(printable, sizeof printable, "%s", word);
    tex_make_printable(printable);
    const bool spelled = strcmp(printable, word) != 0;
    bool plain = *word != '\0';
    for (const char *c = word; *c; c++)
        plain = plain &&
                (isalnum((unsigned char)*c) || strchr("_-+.,/:%@", *c) || (*c == '=' && c > word));
    const char *quote = plain ? "" : "'";
    fprintf(file, "%s%s%s", prefix, spelled ? "$" : "", quote);
    for (const unsigned char *c = (const unsigned char *)word; *c; c++) {
        if (spelled && !isalnum(*c))
            fprintf(file, "\\x%02x", *c);
        else if (*c == '\'')
            fputs("'\\''", file);
        else
            fputc(*c, file);
    }
    fputs(quote, file);
}

static void print_flag(FILE *file, const char *key, const char *value) {
    fprintf(file, " --%s", key);
    print_word(file, strncmp(value, "--", 2) == 0 ? "=" : " ", value);
}

/* The flags that were given and describe the picture, with the user's changes in their place. */
static void print_command(FILE *file, const viewer *view) {
    const cli_call *call = view->shown->call;
    const tex_preview_params *params = &view->shown->params;
    const tex_param_table *table = tex_preview_table();
    fputs("texkit preview", file);
    if (call->input_count)
        print_word(file, call->inputs[0][0] == '-' ? " ./" : " ", call->inputs[0]);
    for (const cli_flag *flag = call->flags; flag < call->flags + call->flag_count; flag++) {
        const char *key = flag->param->key;
        const bool kept = tex_params_find(table, key) == flag->param
                              ? !controls_changed(flag->param, params, &view->controls.loaded)
                              : strcmp(key, "preset") == 0 || strcmp(key, "vs") == 0;
        if (kept)
            print_flag(file, key, flag->value);
    }
    for (const tex_param *param = table->params; param < table->params + table->count; param++) {
        char value[TEX_TEXT_SIZE];
        tex_param_format(param, params, value);
        if (controls_changed(param, params, &view->controls.loaded))
            print_flag(file, param->key, value);
    }
    fputc('\n', file);
}

static tex_status run_in_terminal(viewer *view, tex_error *error) {
    reload(view);
    if (view->failure.status != TEX_OK && !view->shown->watched) {
        *error = view->failure;
        return error->status;
    }
    TRY(terminal_take(&view->screen, error));
    const tex_status status = run_events(view, error);
    terminal_release();
    if (status == TEX_OK)
        print_command(stdout, view);
    terminal_pass_signal();
    TRY(status);
    if (!view->shown->call->options.output[0])
        return TEX_OK;
    *error = view->failure;
    return error->status == TEX_OK ? stage_save(view->shown, error) : error->status;
}

tex_status viewer_run(stage *shown, tex_error *error) {
    cli_call *call = shown->call;
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "--interactive needs a terminal for both input and output; drop it, and "
                        "name a file with -o");
    shown->params = tex_preview_defaults();
    viewer view = {.shown = shown,
                   .controls = {.params = &shown->params, .loaded = shown->params},
                   .screen = {.display = call->options.display, .status_lines = 3}};
    const tex_context usual = call->context;
    cli_show_progress(NULL);
    call->context = (tex_context){.threads = usual.threads, .notice = keep_notice, .user = &view};
    const tex_status status = run_in_terminal(&view, error);
    call->context = usual;
    return status;
}

/* Shades the model for the editor, and never keeps a key waiting for a full-size map. */
#include "editor/editor.h"
#include "platform/system.h"

#include <string.h>

/* Maps that are made this fast, in seconds, need no draft. */
#define QUICK_ENOUGH 0.05

/* What the keys have done to the view stays, unless the material has since changed that setting. */
static void keep_view(controls *view, const tex_preview_params *viewed) {
    const tex_param_table *table = tex_preview_table();
    const tex_preview_params loaded = *view->params;
    for (const tex_param *param = table->params; param < table->params + table->count; param++) {
        if (controls_changed(param, viewed, &view->loaded) &&
            !controls_changed(param, &loaded, &view->loaded))
            controls_copy(param, view->params, viewed);
    }
    view->loaded = loaded;
}

static tex_status part_params(editor *state, const char *name, tex_preview_params **params,
                              tex_error *error) {
    tex_scene *textures = NULL;
    return tex_scene_own_part(state->picture.shown.scene, name, &textures, params, error);
}

/* The file's settings, then any preset and the flags, and then the keys. */
static tex_status prepare(editor *state, tex_edit_look look, tex_error *error) {
    editor_picture *picture = &state->picture;
    lineup shown = {.call = picture->shown.call};
    TRY(tex_edit_show(state->edit, look, &shown.scene, &shown.params, error));
    TRY(lineup_configure(&shown, error));
    /* With a ramp to edit, these flags name the ramp that a new file starts from, and the row to
     * begin at. */
    if (tex_edit_chosen(state->edit, look.saved).ramp)
        shown.params.maps[TEX_KIND_RAMP][0] = shown.params.ramp_row[0] = '\0';
    const tex_preview_params viewed = picture->shown.params;
    picture->shown.scene = shown.scene;
    picture->shown.params = shown.params;
    keep_view(&picture->controls, &viewed);
    picture->controls.keeps_mesh = tex_edit_part_at(state->edit, look.saved, 0) != NULL;
    const char *part = NULL;
    for (size_t i = 0; (part = tex_edit_part_at(state->edit, look.saved, i)); i++) {
        tex_preview_params *own = NULL;
        TRY(part_params(state, part, &own, error));
        TRY(set_configure(shown.call, own, error));
    }
    return TEX_OK;
}

/* The model shows the row that is being edited, unless a map gives each point its own. */
static tex_status frame_params(editor *state, tex_preview_params *params, tex_error *error) {
    editor_picture *picture = &state->picture;
    const tex_edit_choice choice = tex_edit_chosen(state->edit, state->shows_saved);
    *params = picture->shown.params;
    params->output.size =
        params->output.size ? params->output.size : TEX_MAX(state->layout.side, 1);
    const char *part = state->shows_saved ? NULL : tex_edit_chosen_part(state->edit);
    TRY(tex_scene_describe(picture->shown.scene, params, part, &picture->controls.scene, error));
    if (tex_surface_has(&picture->controls.scene, TEX_KIND_RAMP_MAP) ||
        choice.slot != TEX_KIND_RAMP || !choice.ramp || !tex_ramp_is_atlas(choice.ramp))
        return TEX_OK;
    if (part)
        TRY(part_params(state, part, &params, error));
    const char *name = tex_ramp_row_name(choice.ramp, choice.ramp_row);
    if (name[0])
        tex_format_text(params->ramp_row, sizeof params->ramp_row, "%s", name);
    else
        tex_format_text(params->ramp_row, sizeof params->ramp_row, "%zu", choice.ramp_row);
    return TEX_OK;
}

static tex_status keep_frame(tex_image *kept, const tex_image *frame, tex_error *error) {
    tex_image copy;
    TRY(tex_image_create(&copy, frame->shape, error));
    memcpy(copy.pixels, frame->pixels, tex_row_bytes(frame->shape) * frame->shape.height);
    tex_image_free(kept);
    *kept = copy;
    return TEX_OK;
}

static tex_status shade(editor *state, tex_edit_look look, const tex_image **frame,
                        tex_error *error) {
    tex_preview_params params;
    TRY(prepare(state, look, error));
    TRY(frame_params(state, &params, error));
    TRY(tex_scene_render(state->picture.shown.scene, &params, frame, error));
    const tex_mesh *mesh = tex_scene_loaded_mesh(state->picture.shown.scene, params.view.mesh);
    state->picture.shows_mesh_file = mesh && mesh->format != TEX_MESH_SHAPE;
    /* The list is of the edited text, whichever is on show. */
    if (!look.saved)
        tex_edit_heed(state->edit, &state->picture.controls.scene, &params.view);
    return TEX_OK;
}

tex_status editor_render(editor *state, bool may_draft, tex_error *error) {
    editor_picture *picture = &state->picture;
    tex_edit_look look = {.saved = state->shows_saved};
    const bool makes_maps = !tex_edit_is_finished(state->edit, look.saved);
    look.draft = may_draft && makes_maps && picture->full_seconds > QUICK_ENOUGH;
    const double start = tex_seconds();
    const tex_image *frame = NULL;
    tex_status status = shade(state, look, &frame, &picture->failure);
    if (status == TEX_OK)
        status = keep_frame(&picture->frame, frame, &picture->failure);
    if (status == TEX_ERROR_CANCELLED) {
        picture->failure.status = TEX_OK;
        return status;
    }
    if (makes_maps && !look.draft)
        picture->full_seconds = TEX_MAX(picture->full_seconds, tex_seconds() - start);
    picture->failure.status = status;
    picture->is_draft = status == TEX_OK && !tex_edit_is_finished(state->edit, look.saved);
    picture->stale = false;
    picture->unsent = true;
    if (error)
        *error = picture->failure;
    return status;
}

void editor_choose_part(editor *state, const char *name) {
    tex_error error;
    if (!tex_edit_part_at(state->edit, false, 0))
        return;
    if (tex_edit_choose_part(state->edit, name, &error) != TEX_OK)
        editor_say(state, true, "%s", error.message);
    state->needs_wipe |= !tex_edit_chosen(state->edit, false).ramp; /* of the last part's strip */
    state->picture.stale = true;
}

void editor_pick(editor *state, int column, int row) {
    const editor_layout *layout = &state->layout;
    const float x = ((float)column - (float)layout->picture.column + 0.5F) *
                    (float)layout->window.cell_width / (float)layout->side;
    const float y = ((float)row - (float)layout->picture.row + 0.5F) *
                    (float)layout->window.cell_height / (float)layout->side;
    tex_preview_params params;
    tex_probe probe;
    if (!state->picture.shown.scene || state->picture.failure.status != TEX_OK ||
        frame_params(state, &params, NULL) != TEX_OK ||
        tex_scene_probe(state->picture.shown.scene, &params,
                        (uint32_t)(x * (float)params.output.size),
                        (uint32_t)(y * (float)params.output.size), &probe, NULL) != TEX_OK ||
        !probe.hit)
        return;
    editor_choose_part(state, probe.material);
    if (tex_edit_chosen(state->edit, false).ramp &&
        (tex_edit_chosen_part(state->edit) ||
         tex_surface_has(&state->picture.controls.scene, TEX_KIND_RAMP)))
        tex_edit_choose_at(state->edit, probe.ramp_row, (double)probe.ramp_t);
}

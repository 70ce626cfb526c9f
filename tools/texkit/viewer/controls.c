#include "viewer/controls.h"

#include "core/text.h"
#include "mesh/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char CONTROLS_HELP[] =
    "arrows:light  h:shadows  wasd:turn  WASD:pan  +/-:zoom  f:focus  n:shape  t:row\n"
    "0-9:maps  v:view  m/p:model  g/G:gloss  b/B:bump  r:reset  q:quit";

/* The keys 1 to 9, then 0. */
static const tex_kind TOGGLED_KINDS = (tex_kind)10;

static const double STEP_FACTOR = 1.25;
static const double STEP_DEGREES = 10;
static const double RADIANS = TEX_PI / 180;
/* The sphere's share of its picture's width. */
static const double SPHERE_SPAN = 0.9;

/* Settings stay short, since they are printed for pasting. */
static float rounded(double value, double steps_in_one) {
    return (float)(round(value * steps_in_one) / steps_in_one + 0.0);
}

static void aim_light(float light[3], double x, double y, double z) {
    light[0] = rounded(x, 1000);
    light[1] = rounded(y, 1000);
    light[2] = rounded(z, 1000);
}

static void swing_light(float light[3], double right, double up) {
    const double level = hypot((double)light[0], (double)light[2]);
    const double azimuth = atan2((double)light[0], (double)light[2]) + right * RADIANS;
    const double elevation =
        fmax(fmin(atan2((double)light[1], level) + up * RADIANS, 85 * RADIANS), -85 * RADIANS);
    aim_light(light, cos(elevation) * sin(azimuth), sin(elevation), cos(elevation) * cos(azimuth));
}

/* The light shines on the point under the mouse, and goes round behind as that leaves the sphere.
 */
static void point_light(float light[3], event mouse, term_area picture) {
    const double x =
        ((mouse.column + 0.5 - picture.column) / picture.columns * 2 - 1) / SPHERE_SPAN;
    const double y = (1 - (mouse.row + 0.5 - picture.row) / picture.rows * 2) / SPHERE_SPAN;
    const double reach = hypot(x, y);
    const double angle = reach < 1 ? asin(reach) : fmin(reach * TEX_PI / 2, 165 * RADIANS);
    const double spread = sin(angle) / fmax(reach, 1e-9);
    aim_light(light, x * spread, y * spread, cos(angle));
}

static void turn_mesh(float turn[2], double right, double down) {
    turn[0] = rounded(remainder((double)turn[0] + right, 360), 10);
    turn[1] = rounded(remainder((double)turn[1] + down, 360), 10);
}

static void apply_mouse(controls *state, event mouse, term_area picture) {
    const event last = state->last_mouse;
    state->last_mouse = mouse;
    if (!mouse.modified)
        point_light(state->params->view.light, mouse, picture);
    else if (mouse.kind == EVENT_DRAG && last.kind != EVENT_NONE)
        turn_mesh(state->params->view.turn, 120.0 * (mouse.column - last.column) / picture.columns,
                  120.0 * (mouse.row - last.row) / picture.rows);
}

static bool shows(const controls *state, tex_kind kind) {
    return tex_surface_has(&state->scene, kind) &&
           strcmp(state->params->maps[kind], TEX_NO_TEXTURE) != 0;
}

static tex_model model_of(const controls *state) {
    if (state->params->shading.model != TEX_MODEL_AUTO)
        return state->params->shading.model;
    if (shows(state, TEX_KIND_RAMP))
        return TEX_MODEL_TOON;
    const tex_model known =
        state->drawn.shading.model ? state->drawn.shading.model : state->scene.shading.model;
    return known == TEX_MODEL_TOON && tex_surface_has(&state->drawn, TEX_KIND_RAMP) ? TEX_MODEL_LIT
                                                                                    : known;
}

static void toggle_pbr(controls *state) {
    const tex_model classic = shows(state, TEX_KIND_RAMP) ? TEX_MODEL_TOON : TEX_MODEL_LIT;
    state->params->shading.model = model_of(state) == TEX_MODEL_PBR ? classic : TEX_MODEL_PBR;
}

/* The shapes in turn, after the mesh file if there is one. */
static void step_shape(controls *state, bool back) {
    enum { MOST_MESHES = 16 };
    const char *meshes[MOST_MESHES] = {state->loaded.view.mesh};
    const char *shown = state->params->view.mesh[0] ? state->params->view.mesh : TEX_SPHERE;
    size_t count = meshes[0][0] && !tex_mesh_is_shape(meshes[0]);
    for (size_t i = 0; tex_mesh_shape_name(i) && count < MOST_MESHES; i++)
        meshes[count++] = tex_mesh_shape_name(i);
    size_t at = 0;
    while (at + 1 < count && tex_strcasecmp(meshes[at], shown) != 0)
        at++;
    if (count == 0 || state->keeps_mesh)
        return;
    const char *next = meshes[(at + (back ? count - 1 : 1)) % count];
    const bool as_loaded = !state->loaded.view.mesh[0] && strcmp(next, TEX_SPHERE) == 0 &&
                           state->scene.shading.alpha != TEX_ALPHA_MODE_CUTOUT;
    tex_format_text(state->params->view.mesh, TEX_TEXT_SIZE, "%s", as_loaded ? "" : next);
    state->params->view.focus[0] = '\0';
    state->mesh = NULL;
}

/* Each of the mesh's materials, or else its objects, and then all of it again. */
static void step_focus(controls *state, bool back) {
    const tex_mesh *mesh = state->mesh;
    tex_view_params *view = &state->params->view;
    if (!mesh || mesh->format == TEX_MESH_SHAPE)
        return;
    const bool by_material = mesh->material_count > 1;
    const size_t count = by_material ? mesh->material_count : mesh->part_count;
    const char *next = "";
    bool passed = !view->focus[0];
    for (size_t step = 0; step < count && !next[0]; step++) {
        const size_t i = back ? count - 1 - step : step;
        const char *name = by_material ? mesh->materials[i].name : mesh->parts[i].name;
        const bool current = tex_same_word(name, view->focus);
        next = passed && !current ? name : "";
        passed |= current;
    }
    tex_format_text(view->focus, sizeof view->focus, "%s", next);
    view->zoom = 1;
    view->pan[0] = view->pan[1] = 0;
}

/* By a tenth of the picture. A focus magnifies too, so it takes smaller steps. */
static void pan_view(tex_view_params *view, double right, double up) {
    const double step = (view->focus[0] ? 0.05 : 0.2) / (double)view->zoom;
    view->pan[0] = rounded(tex_clamp((double)view->pan[0] + right * step, -4, 4), 10000);
    view->pan[1] = rounded(tex_clamp((double)view->pan[1] + up * step, -4, 4), 10000);
}

static void step_row(controls *state, bool back) {
    const uint32_t rows = state->scene.ramp_rows;
    char *row = state->params->ramp_row;
    if (rows < 2)
        return;
    /* A row that differs from the loaded one is an index that these keys wrote. */
    const uint32_t first = (uint32_t)((1 - state->scene.ramp_v) * (float)rows) % rows;
    const bool as_loaded = strcmp(row, state->loaded.ramp_row) == 0;
    const uint32_t at = as_loaded ? first : (uint32_t)strtoul(row, NULL, 10);
    const bool on_diagonal = as_loaded && !state->scene.ramp_has_row;
    const uint32_t next = on_diagonal ? 0 : (at + (back ? rows - 1 : 1)) % rows;
    if (next == first && state->scene.ramp_has_row)
        memcpy(row, state->loaded.ramp_row, TEX_TEXT_SIZE);
    else
        tex_format_text(row, TEX_TEXT_SIZE, "%u", next);
}

/* By whole steps, so that zooming in and out again comes back to 1. */
static void step_zoom(float *zoom, int steps) {
    const double step = round(log((double)*zoom) / log(STEP_FACTOR)) + steps;
    *zoom = rounded(fmin(fmax(pow(STEP_FACTOR, step), 0.1), 100), 100);
}

static void toggle_map(controls *state, tex_kind kind) {
    const char *source = shows(state, kind) ? TEX_NO_TEXTURE : state->loaded.maps[kind];
    (void)tex_params_set(tex_preview_table(), state->params, tex_kind_key(kind), source, NULL);
}

static void scale_gloss(float *gloss, double factor) {
    *gloss = rounded(fmin(fmax((double)*gloss * factor, 1), 10000), 10);
}

static void add_bump(float *bump_scale, double step) {
    *bump_scale = rounded(fmin(fmax((double)*bump_scale + step, -1000), 1000), 100);
}

static bool apply_direction(tex_preview_params *params, event pressed) {
    static const struct {
        int arrow, letter;
        double right, up;
    } directions[] = {{KEY_UP, 'w', 0, 1},
                      {KEY_DOWN, 's', 0, -1},
                      {KEY_RIGHT, 'd', 1, 0},
                      {KEY_LEFT, 'a', -1, 0}};
    for (size_t i = 0; i < sizeof directions / sizeof *directions; i++) {
        const double right = directions[i].right * STEP_DEGREES;
        const double up = directions[i].up * STEP_DEGREES;
        if (pressed.key == directions[i].arrow && !pressed.modified)
            swing_light(params->view.light, right, up);
        else if (pressed.key == directions[i].arrow || pressed.key == directions[i].letter)
            turn_mesh(params->view.turn, right, -up);
        else if (pressed.key == directions[i].letter - 'a' + 'A')
            pan_view(&params->view, directions[i].right, directions[i].up);
        else
            continue;
        return true;
    }
    return false;
}

static bool apply_framing_key(controls *state, event pressed) {
    const int key = pressed.key;
    if (key == '+' || key == '=' || (key == KEY_WHEEL_UP && pressed.modified))
        step_zoom(&state->params->view.zoom, 1);
    else if (key == '-' || key == '_' || (key == KEY_WHEEL_DOWN && pressed.modified))
        step_zoom(&state->params->view.zoom, -1);
    else if (key == 'n' || key == 'N')
        step_shape(state, key == 'N');
    else if (key == 'f' || key == 'F')
        step_focus(state, key == 'F');
    else if (key == 'h')
        state->params->view.shadows = !state->params->view.shadows;
    else
        return apply_direction(state->params, pressed);
    return true;
}

static bool apply_key(controls *state, event pressed) {
    enum { VIEWS = TEX_VIEW_UV + 1 };
    tex_preview_params *params = state->params;
    const int key = pressed.key;
    if (key >= '0' && key <= '9')
        toggle_map(state, key == '0' ? TOGGLED_KINDS : (tex_kind)(key - '0'));
    else if (key == 'v' || key == 'V')
        params->view.shows =
            (tex_view)((params->view.shows + (key == 'v' ? 1U : VIEWS - 1U)) % VIEWS);
    else if (key == 'm')
        params->shading.model = model_of(state) == TEX_MODEL_LIT ? TEX_MODEL_TOON : TEX_MODEL_LIT;
    else if (key == 'p')
        toggle_pbr(state);
    else if (key == 't' || key == 'T')
        step_row(state, key == 'T');
    else if (key == 'G' || (key == KEY_WHEEL_UP && !pressed.modified))
        scale_gloss(&params->shading.gloss, STEP_FACTOR);
    else if (key == 'g' || (key == KEY_WHEEL_DOWN && !pressed.modified))
        scale_gloss(&params->shading.gloss, 1 / STEP_FACTOR);
    else if (key == 'b' || key == 'B')
        add_bump(&params->shading.bump_scale, key == 'B' ? 0.25 : -0.25);
    else if (key == 'r')
        *params = state->loaded;
    else
        return apply_framing_key(state, pressed);
    return true;
}

bool controls_apply(controls *state, event happened, term_area picture) {
    if (happened.kind == EVENT_KEY)
        return apply_key(state, happened);
    const bool mouse = happened.kind == EVENT_PRESS || happened.kind == EVENT_DRAG;
    if (!mouse || picture.columns == 0 || picture.rows == 0)
        return false;
    apply_mouse(state, happened, picture);
    return true;
}

bool controls_changed(const tex_param *param, const tex_preview_params *params,
                      const tex_preview_params *loaded) {
    char now[TEX_TEXT_SIZE];
    char then[TEX_TEXT_SIZE];
    tex_param_format(param, params, now);
    tex_param_format(param, loaded, then);
    return strcmp(now, then) != 0;
}

void controls_copy(const tex_param *param, tex_preview_params *to, const tex_preview_params *from) {
    const tex_setting *setting = tex_setting_find(param->key);
    char value[TEX_TEXT_SIZE];
    tex_param_format(param, from, value);
    if (setting && setting->size)
        memcpy((char *)to + param->offset, (const char *)from + param->offset, setting->size);
    else
        (void)tex_params_set(tex_preview_table(), to, param->key, value, NULL);
    if (setting)
        to->shading.stated[setting - tex_settings] = from->shading.stated[setting - tex_settings];
}

void controls_copy_changes(tex_preview_params *to, const tex_preview_params *params,
                           const tex_preview_params *loaded) {
    const tex_param_table *table = tex_preview_table();
    for (const tex_param *param = table->params; param < table->params + table->count; param++) {
        if (controls_changed(param, params, loaded))
            controls_copy(param, to, params);
    }
}

static const char *keyword_of(const char *key, uint32_t value) {
    return tex_params_find(tex_preview_table(), key)->keywords[value];
}

void controls_describe(const controls *state, char *text, size_t size) {
    const tex_preview_params *params = state->params;
    const tex_model model = model_of(state);
    tex_buffer line = {0};
    tex_buffer_print(&line, "%s  %s", keyword_of("model", model),
                     keyword_of("view", params->view.shows));
    if (model != TEX_MODEL_PBR)
        tex_buffer_print(&line, "  gloss %g", (double)params->shading.gloss);
    tex_buffer_print(&line, "  bump %g", (double)params->shading.bump_scale);
    if (params->view.zoom != 1)
        tex_buffer_print(&line, "  zoom %g", (double)params->view.zoom);
    if (params->view.focus[0])
        tex_buffer_print(&line, "  focus %s", params->view.focus);
    if (params->view.shadows)
        tex_buffer_print(&line, "  shadows");
    if (state->drawn.ramp_row_name[0] || params->ramp_row[0])
        tex_buffer_print(&line, "  row %s",
                         state->drawn.ramp_row_name[0] ? state->drawn.ramp_row_name
                                                       : params->ramp_row);
    for (tex_kind kind = TEX_KIND_ALBEDO; kind <= TOGGLED_KINDS; kind++) {
        if (tex_surface_has(&state->scene, kind))
            tex_buffer_print(&line, "  %u:%s%s", kind % TOGGLED_KINDS, tex_kind_key(kind),
                             shows(state, kind) ? "" : "(off)");
    }
    tex_format_text(text, size, "%s", line.data ? line.data : "");
    tex_buffer_free(&line);
}

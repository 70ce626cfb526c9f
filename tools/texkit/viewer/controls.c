#include "viewer/controls.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

const char CONTROLS_HELP[] = "arrows/drag:light  wasd/right-drag:turn  1-5:maps  v:view  m:model  "
                             "g/G:gloss  b/B:bump  r:reset  q:quit";

static const double STEP_DEGREES = 10;
static const double RADIANS = M_PI / 180;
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
static void point_light(float light[3], event mouse, term_area sphere) {
    const double x = ((mouse.column + 0.5 - sphere.column) / sphere.columns * 2 - 1) / SPHERE_SPAN;
    const double y = (1 - (mouse.row + 0.5 - sphere.row) / sphere.rows * 2) / SPHERE_SPAN;
    const double reach = hypot(x, y);
    const double angle = reach < 1 ? asin(reach) : fmin(reach * M_PI / 2, 165 * RADIANS);
    const double spread = sin(angle) / fmax(reach, 1e-9);
    aim_light(light, x * spread, y * spread, cos(angle));
}

static void turn_sphere(float turn[2], double right, double down) {
    turn[0] = rounded(remainder((double)turn[0] + right, 360), 10);
    turn[1] = rounded(remainder((double)turn[1] + down, 360), 10);
}

static void apply_mouse(controls *state, event mouse, term_area sphere) {
    const event last = state->last_mouse;
    state->last_mouse = mouse;
    if (!mouse.modified)
        point_light(state->params->light, mouse, sphere);
    else if (mouse.kind == EVENT_DRAG && last.kind != EVENT_NONE)
        turn_sphere(state->params->turn, 120.0 * (mouse.column - last.column) / sphere.columns,
                    120.0 * (mouse.row - last.row) / sphere.rows);
}

static bool shows(const controls *state, tex_slot slot) {
    return state->scene.has[slot] &&
           strcmp(tex_preview_source(state->params, slot), TEX_NO_TEXTURE) != 0;
}

static bool is_toon(const controls *state) {
    const tex_model model = state->params->model;
    return model == TEX_MODEL_AUTO ? shows(state, TEX_SLOT_RAMP) : model == TEX_MODEL_TOON;
}

static void toggle_map(controls *state, tex_slot slot) {
    const char *source =
        shows(state, slot) ? TEX_NO_TEXTURE : tex_preview_source(&state->loaded, slot);
    (void)tex_params_set(tex_preview_table(), state->params, tex_slot_name(slot), source, NULL);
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
            swing_light(params->light, right, up);
        else if (pressed.key == directions[i].arrow || pressed.key == directions[i].letter)
            turn_sphere(params->turn, right, -up);
        else
            continue;
        return true;
    }
    return false;
}

static bool apply_key(controls *state, event pressed) {
    enum { VIEWS = TEX_VIEW_SPECULAR + 1 };
    tex_preview_params *params = state->params;
    const int key = pressed.key;
    if (key >= '1' && key < '1' + TEX_SLOT_COUNT)
        toggle_map(state, (tex_slot)(key - '1'));
    else if (key == 'v' || key == 'V')
        params->view = (tex_view)((params->view + (key == 'v' ? 1U : VIEWS - 1U)) % VIEWS);
    else if (key == 'm')
        params->model = is_toon(state) ? TEX_MODEL_LIT : TEX_MODEL_TOON;
    else if (key == 'G' || key == KEY_WHEEL_UP)
        scale_gloss(&params->gloss, 1.25);
    else if (key == 'g' || key == KEY_WHEEL_DOWN)
        scale_gloss(&params->gloss, 0.8);
    else if (key == 'b' || key == 'B')
        add_bump(&params->bump_scale, key == 'B' ? 0.25 : -0.25);
    else if (key == 'r')
        *params = state->loaded;
    else
        return apply_direction(params, pressed);
    return true;
}

bool controls_apply(controls *state, event happened, term_area sphere) {
    if (happened.kind == EVENT_KEY)
        return apply_key(state, happened);
    const bool mouse = happened.kind == EVENT_PRESS || happened.kind == EVENT_DRAG;
    if (!mouse || sphere.columns == 0 || sphere.rows == 0)
        return false;
    apply_mouse(state, happened, sphere);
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

void controls_describe(const controls *state, char *text, size_t size) {
    const tex_preview_params *params = state->params;
    size_t length =
        (size_t)snprintf(text, size, "%s  %s  gloss %g  bump %g", is_toon(state) ? "toon" : "lit",
                         tex_params_find(tex_preview_table(), "view")->keywords[params->view],
                         (double)params->gloss, (double)params->bump_scale);
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT && length < size; slot++) {
        if (state->scene.has[slot])
            length += (size_t)snprintf(text + length, size - length, "  %u:%s%s", slot + 1,
                                       tex_slot_name(slot), shows(state, slot) ? "" : "(off)");
    }
}

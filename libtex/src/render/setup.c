#include "render/setup.h"

#include "color/spaces.h"
#include "render/colors.h"
#include "render/params.h"

#include <math.h>
#include <string.h>

typedef struct setting_up {
    const tex_picture_setup *picture;
    const tex_choices *choices;
    double footprint; /* the least area in tiled UV that a sample covers */
} setting_up;

static bool is_identity(const float transform[2][3]) {
    return transform[0][0] == 1 && transform[0][1] == 0 && transform[0][2] == 0 &&
           transform[1][0] == 0 && transform[1][1] == 1 && transform[1][2] == 0;
}

static void place(tex_sampler *sampler, tex_texture_form *form, const tex_mesh_texture *placement) {
    const float(*transform)[3] = placement->transform;
    memcpy(sampler->transform, transform, sizeof sampler->transform);
    sampler->placed = !is_identity(transform);
    for (size_t axis = 0; axis < 2; axis++) {
        sampler->wrap[axis] = placement->wrap[axis];
        sampler->placed |= placement->wrap[axis] != TEX_MESH_WRAP_REPEAT;
        form->edge[axis] =
            placement->wrap[axis] == TEX_MESH_WRAP_REPEAT ? TEX_EDGE_WRAP : TEX_EDGE_CLAMP;
    }
    form->least_footprint *= fabs((double)transform[0][0] * (double)transform[1][1] -
                                  (double)transform[0][1] * (double)transform[1][0]);
}

/* In the gamma workflow, stored values stand in for linear ones. */
static tex_meaning color_meaning(const setting_up *job, tex_encoding stored) {
    const bool linear = job->picture->workflow == TEX_WORKFLOW_LINEAR;
    return (tex_meaning){.role = TEX_ROLE_COLOR, .encoding = linear ? stored : TEX_ENCODING_LINEAR};
}

static bool is_packable(tex_slot slot, const tex_choice *choice) {
    return slot >= TEX_SLOT_ROUGHNESS && slot <= TEX_SLOT_OCCLUSION &&
           choice->channel >= TEX_CHANNEL_R && choice->channel <= TEX_CHANNEL_B;
}

/* Grey maps that are channels of one image are sampled together. */
static bool is_packed(const tex_choices *choices, tex_slot slot) {
    const tex_choice *choice = &choices->maps[slot];
    bool shared = false;
    for (tex_slot other = 0; other < TEX_SLOT_TOTAL; other++)
        shared |= other != slot && is_packable(other, &choices->maps[other]) &&
                  choices->maps[other].source == choice->source;
    return shared && is_packable(slot, choice);
}

static tex_texture_form form_of(const setting_up *job, tex_slot slot) {
    const tex_choices *choices = job->choices;
    const tex_preview_params *params = choices->params;
    const tex_choice *choice = &choices->maps[slot];
    tex_texture_form form = {.meaning = color_meaning(job, TEX_ENCODING_SRGB),
                             .mipmapped = job->picture->params->filter == TEX_FILTER_TRILINEAR &&
                                          !tex_slot_takes_ramps(slot) && slot != TEX_SLOT_RAMP_MAP,
                             .least_footprint = job->footprint};
    if (slot == TEX_SLOT_NORMAL) {
        form.meaning = (tex_meaning){.role = TEX_ROLE_NORMAL};
        if (!choice->source->embedded) {
            form.meaning.layout = params->layout;
            form.meaning.green = params->green;
        }
    } else if (tex_slot_takes_ramps(slot)) {
        const bool is_ramp = slot == TEX_SLOT_RAMP;
        form.meaning =
            color_meaning(job, is_ramp ? choices->info.ramp_encoding : choices->info.tint_encoding);
        if (!is_ramp || params->ramp_wrap == TEX_RAMP_WRAP_CLAMP)
            form.edge[0] = form.edge[1] = TEX_EDGE_CLAMP;
    } else if (is_packed(choices, slot)) {
        form.meaning.encoding = TEX_ENCODING_LINEAR;
    } else if (slot == TEX_SLOT_MASK || tex_slot_is_grey(slot)) {
        form.meaning = (tex_meaning){.role = TEX_ROLE_MASK};
        form.channel = choice->channel;
    }
    return form;
}

static tex_status bind(tex_sampler *sampler, const setting_up *job, const tex_choice *choice,
                       tex_texture_form form, tex_error *error) {
    if (choice->placement)
        place(sampler, &form, choice->placement);
    sampler->footprint = (float)form.least_footprint;
    form.least_footprint = (double)sampler->footprint;
    sampler->texture = tex_loaded_want(choice->source, form, job->picture->frame);
    return sampler->texture ? TEX_OK : TEX_FAIL_MEMORY(error);
}

static tex_status bind_slot(tex_sampler *sampler, const setting_up *job, tex_slot slot, bool read,
                            tex_error *error) {
    const tex_choice *choice = &job->choices->maps[slot];
    sampler->filter = slot == TEX_SLOT_RAMP_MAP ? TEX_FILTER_NEAREST : job->picture->params->filter;
    sampler->scale = choice->scale;
    sampler->bias = choice->bias;
    /* A file that was named is checked even where it does not show. */
    if (!choice->source || (!read && !choice->source->name))
        return TEX_OK;
    if (is_packed(job->choices, slot))
        sampler->channel = choice->channel - TEX_CHANNEL_R;
    TEX_TRY(bind(sampler, job, choice, form_of(job, slot), error));
    sampler->texture = read ? sampler->texture : NULL;
    return TEX_OK;
}

static tex_status bind_alpha(tex_sampler *sampler, const setting_up *job, tex_error *error) {
    const tex_choice *albedo = &job->choices->maps[TEX_SLOT_ALBEDO];
    sampler->filter = job->picture->params->filter;
    sampler->scale = job->choices->base_color[3];
    if (!albedo->source || job->choices->cutout == 0)
        return TEX_OK;
    tex_texture_form form = form_of(job, TEX_SLOT_ALBEDO);
    form.meaning = (tex_meaning){.role = TEX_ROLE_MASK};
    form.channel = TEX_CHANNEL_A;
    return bind(sampler, job, albedo, form, error);
}

static tex_slot slot_in_view(tex_view view) {
    if (view < TEX_VIEW_ROUGHNESS || view > TEX_VIEW_OCCLUSION)
        return TEX_SLOT_ALBEDO;
    return (tex_slot)(TEX_SLOT_ROUGHNESS + (view - TEX_VIEW_ROUGHNESS));
}

static uint32_t planes_for(const tex_choices *choices, tex_view view) {
    const tex_scene_info *info = &choices->info;
    if (info->model == TEX_MODEL_PBR && (view == TEX_VIEW_SHADED || view == TEX_VIEW_SPECULAR))
        return TEX_PBR_PLANES;
    const float *emission = choices->emission;
    const bool character =
        info->textured[TEX_SLOT_RAMP_MAP] || info->textured[TEX_SLOT_OCCLUSION] ||
        info->constant[TEX_SLOT_OCCLUSION] != 1 || emission[0] + emission[1] + emission[2] > 0;
    return character ? TEX_CHARACTER_PLANES : TEX_CLASSIC_PLANES;
}

static bool is_read(const tex_surface_setup *surface, tex_slot slot) {
    const bool physical = surface->planes == TEX_PBR_PLANES;
    switch (slot) {
    case TEX_SLOT_TINT:
        return surface->shown == TEX_SLOT_ALBEDO;
    case TEX_SLOT_MASK:
    case TEX_SLOT_RAMP:
    case TEX_SLOT_RAMP_MAP:
        return !physical;
    case TEX_SLOT_ROUGHNESS:
    case TEX_SLOT_METALLIC:
        return physical || surface->shown == slot;
    case TEX_SLOT_OPACITY:
        return surface->cutout > 0;
    default:
        return true;
    }
}

static float in_workflow(const setting_up *job, float linear) {
    const bool as_is = job->picture->workflow == TEX_WORKFLOW_LINEAR || linear == 1;
    return as_is ? linear : (float)tex_srgb_from_linear((double)linear);
}

static void set_up_surface(tex_surface_setup *surface, const setting_up *job) {
    const tex_choices *choices = job->choices;
    const tex_picture_setup *picture = job->picture;
    const tex_view view = picture->params->view;
    surface->planes = planes_for(choices, view);
    surface->shown = slot_in_view(view);
    surface->bump_scale = choices->params->bump_scale * choices->normal_scale;
    surface->cutout = choices->cutout;
    tex_working_color(choices->params->base_color, picture->workflow, surface->base_color);
    for (size_t c = 0; c < 3; c++) {
        const float factor = in_workflow(job, choices->base_color[c]);
        surface->base_color[c] = view == TEX_VIEW_UV ? 1 : surface->base_color[c] * factor;
        surface->emission[c] = view == TEX_VIEW_SHADED ? in_workflow(job, choices->emission[c]) : 0;
    }
    if (surface->planes != TEX_PBR_PLANES)
        return;
    surface->environment = picture->environment;
    surface->diffuse_share = view == TEX_VIEW_SHADED ? 1 : 0;
    if (!surface->environment)
        tex_working_color(choices->params->ambient, picture->workflow, surface->ambient);
}

static void set_up_light(tex_light_setup *light, const setting_up *job) {
    const tex_preview_params *shared = job->picture->params;
    const tex_preview_params *params = job->choices->params;
    const tex_workflow workflow = job->picture->workflow;
    light->scene = job->choices->info;
    light->ramp_input = params->ramp_input;
    light->view = shared->view;
    light->ambient_mix = params->ambient_mix;
    light->edge = params->highlight_edge;
    light->tonemap = shared->tonemap;
    light->gloss = params->gloss;
    tex_light_direction(shared, light->direction);
    tex_working_color(shared->light_color, workflow, light->color);
    tex_working_color(params->specular_color, workflow, light->specular);
    tex_working_color(params->ambient, workflow, light->ambient);
    for (size_t c = 0; c < 3; c++)
        light->specular[c] *= light->color[c];
}

tex_status tex_set_up_material(tex_frame_material *material, const tex_picture_setup *picture,
                               const tex_choices *choices, double density, tex_error *error) {
    tex_surface_setup *surface = &material->surface;
    tex_tile_on(choices->params, tex_shows_sphere(picture->params), surface->tile);
    const double repeats = fabs((double)surface->tile[0] * (double)surface->tile[1]);
    const setting_up job = {picture, choices, fmin(density * picture->least_area * repeats, 1)};
    set_up_surface(surface, &job);
    set_up_light(&material->light, &job);
    for (tex_slot slot = 0; slot < TEX_SLOT_TOTAL; slot++) {
        tex_sampler *sampler = slot == TEX_SLOT_RAMP ? &material->light.ramp : &surface->maps[slot];
        TEX_TRY(bind_slot(sampler, &job, slot, is_read(surface, slot), error));
    }
    return bind_alpha(&surface->alpha, &job, error);
}

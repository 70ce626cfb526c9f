#include "render/setup.h"

#include "color/spaces.h"
#include "render/colors.h"
#include "render/loaded.h"
#include "render/preview.h"

#include <math.h>
#include <string.h>

typedef struct setting_up {
    const tex_picture_setup *picture;
    const tex_surface *surface;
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

static bool is_packable(tex_kind kind, const tex_surface_map *map) {
    return kind >= TEX_KIND_ROUGHNESS && kind <= TEX_KIND_OCCLUSION &&
           map->channel >= TEX_CHANNEL_R && map->channel <= TEX_CHANNEL_B;
}

/* Grey maps that are channels of one image are sampled together. */
static bool is_packed(const tex_surface *surface, tex_kind kind) {
    const tex_surface_map *map = &surface->maps[kind];
    bool shared = false;
    for (tex_kind other = TEX_KIND_ALBEDO; other < TEX_KIND_COUNT; other++)
        shared |= other != kind && is_packable(other, &surface->maps[other]) &&
                  surface->maps[other].source == map->source;
    return shared && is_packable(kind, map);
}

static tex_texture_form form_of(const setting_up *job, tex_kind kind) {
    const tex_surface *surface = job->surface;
    const tex_shading *shading = &surface->shading;
    const tex_surface_map *map = &surface->maps[kind];
    tex_texture_form form = {.meaning = color_meaning(job, TEX_ENCODING_SRGB),
                             .mipmapped =
                                 job->picture->params->shading.filter == TEX_FILTER_TRILINEAR &&
                                 !tex_kind_takes_ramps(kind) && kind != TEX_KIND_RAMP_MAP,
                             .least_footprint = job->footprint};
    if (kind == TEX_KIND_NORMAL) {
        form.meaning = (tex_meaning){.role = TEX_ROLE_NORMAL};
        if (!map->source->embedded) {
            form.meaning.layout = shading->layout;
            form.meaning.green = shading->green;
        }
    } else if (tex_kind_takes_ramps(kind)) {
        const bool is_ramp = kind == TEX_KIND_RAMP;
        form.meaning =
            color_meaning(job, is_ramp ? surface->ramp_encoding : surface->tint_encoding);
        if (!is_ramp || shading->ramp_wrap == TEX_RAMP_WRAP_CLAMP)
            form.edge[0] = form.edge[1] = TEX_EDGE_CLAMP;
    } else if (is_packed(surface, kind)) {
        form.meaning.encoding = TEX_ENCODING_LINEAR;
    } else if (tex_kind_describe(kind)->grey) {
        form.meaning = (tex_meaning){.role = TEX_ROLE_MASK};
        form.channel = map->channel;
    }
    return form;
}

static tex_status bind(tex_sampler *sampler, const setting_up *job, const tex_surface_map *map,
                       tex_texture_form form, tex_error *error) {
    if (map->placement)
        place(sampler, &form, map->placement);
    sampler->footprint = (float)form.least_footprint;
    form.least_footprint = (double)sampler->footprint;
    sampler->texture = tex_loaded_want(map->source, form, job->picture->frame);
    return sampler->texture ? TEX_OK : TEX_FAIL_MEMORY(error);
}

static tex_status bind_map(tex_sampler *sampler, const setting_up *job, tex_kind kind, bool read,
                           tex_error *error) {
    const tex_surface_map *map = &job->surface->maps[kind];
    sampler->filter =
        kind == TEX_KIND_RAMP_MAP ? TEX_FILTER_NEAREST : job->picture->params->shading.filter;
    sampler->scale = map->factor[0];
    sampler->bias = map->bias;
    /* A file that was named is checked even where it does not show. */
    if (!map->source || (!read && !map->source->name))
        return TEX_OK;
    if (is_packed(job->surface, kind))
        sampler->channel = map->channel - TEX_CHANNEL_R;
    TEX_TRY(bind(sampler, job, map, form_of(job, kind), error));
    sampler->texture = read ? sampler->texture : NULL;
    return TEX_OK;
}

static tex_status bind_alpha(tex_sampler *sampler, const setting_up *job, tex_error *error) {
    const tex_surface_map *albedo = &job->surface->maps[TEX_KIND_ALBEDO];
    sampler->filter = job->picture->params->shading.filter;
    sampler->scale = albedo->factor[3];
    if (!albedo->source || job->surface->shading.cutout == 0)
        return TEX_OK;
    tex_texture_form form = form_of(job, TEX_KIND_ALBEDO);
    form.meaning = (tex_meaning){.role = TEX_ROLE_MASK};
    form.channel = TEX_CHANNEL_A;
    return bind(sampler, job, albedo, form, error);
}

static tex_kind kind_in_view(tex_view view) {
    if (view < TEX_VIEW_ROUGHNESS || view > TEX_VIEW_OCCLUSION)
        return TEX_KIND_ALBEDO;
    return (tex_kind)(TEX_KIND_ROUGHNESS + (view - TEX_VIEW_ROUGHNESS));
}

static uint32_t planes_for(const tex_surface *surface, tex_view view) {
    if (surface->shading.model == TEX_MODEL_PBR &&
        (view == TEX_VIEW_SHADED || view == TEX_VIEW_SPECULAR))
        return TEX_PBR_PLANES;
    const float *emission = surface->maps[TEX_KIND_EMISSION].factor;
    const bool character = tex_surface_has(surface, TEX_KIND_RAMP_MAP) ||
                           tex_surface_has(surface, TEX_KIND_OCCLUSION) ||
                           tex_surface_value(surface, TEX_KIND_OCCLUSION) != 1 ||
                           emission[0] + emission[1] + emission[2] > 0;
    return character ? TEX_CHARACTER_PLANES : TEX_CLASSIC_PLANES;
}

static bool is_read(const tex_surface_setup *setup, tex_kind kind) {
    const bool physical = setup->planes == TEX_PBR_PLANES;
    switch (kind) {
    case TEX_KIND_TINT:
        return setup->shown == TEX_KIND_ALBEDO;
    case TEX_KIND_MASK:
    case TEX_KIND_RAMP:
    case TEX_KIND_RAMP_MAP:
        return !physical;
    case TEX_KIND_ROUGHNESS:
    case TEX_KIND_METALLIC:
        return physical || setup->shown == kind;
    case TEX_KIND_OPACITY:
        return setup->cutout > 0;
    default:
        return true;
    }
}

static float in_workflow(const setting_up *job, float linear) {
    const bool as_is = job->picture->workflow == TEX_WORKFLOW_LINEAR || linear == 1;
    return as_is ? linear : (float)tex_srgb_from_linear((double)linear);
}

static void set_up_surface(tex_surface_setup *setup, const setting_up *job) {
    const tex_surface *surface = job->surface;
    const tex_picture_setup *picture = job->picture;
    const tex_view view = picture->params->view.shows;
    setup->planes = planes_for(surface, view);
    setup->shown = kind_in_view(view);
    setup->bump_scale = surface->shading.bump_scale;
    setup->cutout = surface->shading.cutout;
    tex_working_color(surface->shading.base_color, picture->workflow, setup->base_color);
    for (size_t c = 0; c < 3; c++) {
        setup->base_color[c] *= in_workflow(job, surface->maps[TEX_KIND_ALBEDO].factor[c]);
        setup->emission[c] = view == TEX_VIEW_SHADED
                                 ? in_workflow(job, surface->maps[TEX_KIND_EMISSION].factor[c])
                                 : 0;
    }
    if (setup->planes != TEX_PBR_PLANES)
        return;
    setup->environment = picture->environment;
    setup->diffuse_share = view == TEX_VIEW_SHADED ? 1 : 0;
    if (!setup->environment)
        tex_working_color(surface->shading.ambient, picture->workflow, setup->ambient);
}

static void set_up_light(tex_light_setup *light, const setting_up *job) {
    const tex_view_params *view = &job->picture->params->view;
    const tex_surface *surface = job->surface;
    *light = (tex_light_setup){.shading = surface->shading,
                               .has_ramp_map = tex_surface_has(surface, TEX_KIND_RAMP_MAP),
                               .ramp_has_row = surface->ramp_has_row,
                               .ramp_v = surface->ramp_v,
                               .ramp_rows = surface->ramp_rows,
                               .view = view->shows};
    light->shading.tonemap = job->picture->params->shading.tonemap;
    tex_light_direction(view, light->direction);
    tex_working_color(view->light_color, job->picture->workflow, light->color);
    for (size_t i = 0; i < tex_setting_count; i++) {
        const tex_param *param = &tex_settings[i].param;
        if (param->type != TEX_PARAM_COLOR)
            continue;
        tex_color *color = (void *)((char *)&light->shading + param->offset -
                                    offsetof(tex_preview_params, shading));
        float rgb[3];
        tex_working_color(*color, job->picture->workflow, rgb);
        for (size_t c = 0; c < 3; c++)
            color->components[c] = (double)rgb[c];
    }
}

tex_status tex_set_up_material(tex_frame_material *material, const tex_picture_setup *picture,
                               const tex_surface *surface, double density, tex_error *error) {
    tex_surface_setup *setup = &material->surface;
    memcpy(setup->tile,
           surface->usual_tile ? tex_usual_tile(&picture->params->view) : surface->shading.tile,
           sizeof setup->tile);
    const double repeats = fabs((double)setup->tile[0] * (double)setup->tile[1]);
    const setting_up job = {picture, surface, fmin(density * picture->least_area * repeats, 1)};
    set_up_surface(setup, &job);
    set_up_light(&material->light, &job);
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        tex_sampler *sampler = kind == TEX_KIND_RAMP ? &material->light.ramp : &setup->maps[kind];
        TEX_TRY(bind_map(sampler, &job, kind, is_read(setup, kind), error));
    }
    return bind_alpha(&setup->alpha, &job, error);
}

#include "render/setup.h"

#include "color/spaces.h"
#include "render/colors.h"
#include "render/loaded.h"
#include "render/preview.h"

#include <math.h>
#include <string.h>

/* Allows for the slant of the outermost rays, and for rounding. */
static const double FOOTPRINT_MARGIN = 0.93;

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
    sampler->second_uvs = placement->second_uvs;
    memcpy(sampler->transform, transform, sizeof sampler->transform);
    sampler->placed = !is_identity(transform) || placement->second_uvs;
    for (size_t axis = 0; axis < 2; axis++) {
        sampler->wrap[axis] = placement->wrap[axis];
        sampler->placed |= placement->wrap[axis] != TEX_MESH_WRAP_REPEAT;
        form->edge[axis] =
            placement->wrap[axis] == TEX_MESH_WRAP_REPEAT ? TEX_EDGE_WRAP : TEX_EDGE_CLAMP;
    }
    form->least_footprint *= fabs((double)transform[0][0] * (double)transform[1][1] -
                                  (double)transform[0][1] * (double)transform[1][0]);
    if (placement->second_uvs)
        form->least_footprint = 0;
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
                                 !tex_setting_of_map(kind)->top_level,
                             .least_footprint = job->footprint};
    if (kind == TEX_KIND_NORMAL) {
        form.meaning =
            (tex_meaning){TEX_ROLE_NORMAL, .layout = TEX_LAYOUT_RGB, .green = TEX_GREEN_UP};
        if (!map->source->embedded || tex_shading_states(shading, "layout"))
            form.meaning.layout = shading->layout;
        if (!map->source->embedded || shading->green)
            form.meaning.green = shading->green;
    } else if (tex_kind_takes_ramps(kind)) {
        const bool is_ramp = kind == TEX_KIND_RAMP;
        form.meaning =
            color_meaning(job, is_ramp ? surface->ramp_encoding : surface->tint_encoding);
        if (!is_ramp || shading->ramp_wrap == TEX_RAMP_WRAP_CLAMP)
            form.edge[0] = form.edge[1] = TEX_EDGE_CLAMP;
    } else if (kind == TEX_KIND_MATCAP) {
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
    if (map->placement && !tex_shading_states(&job->surface->shading, "filter")) {
        sampler->sharp = map->placement->nearest;
        form.mipmapped &= !map->placement->no_mips;
    }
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
    const tex_loaded *source = albedo->source;
    if (!source ||
        (job->surface->shading.alpha == TEX_ALPHA_MODE_OPAQUE && !job->picture->planning) ||
        (source->given && !source->images.count && source->lacks_alpha))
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

static bool uses(const tex_surface *surface, const char *key) {
    return tex_setting_is_used(tex_setting_find(key), surface);
}

static uint32_t planes_for(const tex_surface *surface, tex_view view) {
    if (surface->shading.model == TEX_MODEL_PBR &&
        (view == TEX_VIEW_SHADED || view == TEX_VIEW_SPECULAR))
        return TEX_PBR_PLANES;
    const float *emission = surface->maps[TEX_KIND_EMISSION].factor;
    const bool character = tex_surface_has(surface, TEX_KIND_RAMP_MAP) ||
                           tex_surface_has(surface, TEX_KIND_OCCLUSION) ||
                           tex_surface_value(surface, TEX_KIND_OCCLUSION) != 1 ||
                           emission[0] + emission[1] + emission[2] > 0 ||
                           uses(surface, "rim-lighting");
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
        return setup->cutout > 0 || setup->blends;
    case TEX_KIND_SHADE:
        return setup->dark_plane;
    case TEX_KIND_RAMP_SHIFT:
        return setup->shift_plane;
    case TEX_KIND_MATCAP:
    case TEX_KIND_RIM_MAP:
        return setup->rim.on;
    case TEX_KIND_OUTLINE_MAP:
        return setup->hull_width + setup->hull_spread > 0;
    default:
        return true;
    }
}

static float in_workflow(const setting_up *job, float linear) {
    const bool as_is = job->picture->workflow == TEX_WORKFLOW_LINEAR || linear == 1;
    return as_is ? linear : (float)tex_srgb_from_linear((double)linear);
}

/* A colour of the shading, times the factor of the map that it multiplies. */
static void find_color(const setting_up *job, tex_color color, tex_kind kind, float rgb[3]) {
    tex_working_color(color, job->picture->workflow, rgb);
    for (size_t c = 0; c < 3; c++)
        rgb[c] *= in_workflow(job, job->surface->maps[kind].factor[c]);
}

static void set_up_rim(tex_rim_setup *rim, const setting_up *job) {
    const tex_shading *shading = &job->surface->shading;
    float light[3];
    float ambient[3];
    rim->on = true;
    rim->power = shading->rim_power;
    rim->lift = shading->rim_lift;
    rim->hard = shading->rim_edge.on;
    rim->threshold = shading->rim_edge.threshold;
    rim->softness = shading->rim_edge.softness;
    tex_working_color(shading->rim_color, job->picture->workflow, rim->color);
    tex_working_color(job->picture->params->view.light_color, job->picture->workflow, light);
    tex_working_color(shading->ambient, job->picture->workflow, ambient);
    find_color(job, shading->matcap_color, TEX_KIND_MATCAP, rim->matcap_color);
    find_color(job, tex_rgb(1, 1, 1), TEX_KIND_RIM_MAP, rim->light);
    for (size_t c = 0; c < 3; c++)
        rim->light[c] *= 1 + (light[c] + ambient[c] - 1) * shading->rim_lighting;
}

static uint32_t add_planes(tex_surface_setup *setup, bool wanted, uint32_t count) {
    setup->all_planes += wanted ? count : 0;
    return wanted ? setup->all_planes - count : 0;
}

static void set_up_terms(tex_surface_setup *setup, const setting_up *job) {
    const tex_surface *surface = job->surface;
    const tex_picture_setup *picture = job->picture;
    const bool shaded = picture->params->view.shows == TEX_VIEW_SHADED;
    setup->all_planes = setup->planes;
    setup->dark_plane = add_planes(setup, shaded && uses(surface, "shade-color"), 3);
    setup->shift_plane = add_planes(setup, uses(surface, "ramp-shift-range"), 1);
    setup->rim_plane = add_planes(setup, shaded && uses(surface, "rim-side"), 3);
    setup->weight_plane = add_planes(setup, picture->blends, 1);
    setup->shadow_plane =
        add_planes(setup, picture->shadowed && surface->shading.model != TEX_MODEL_UNLIT, 3);
    if (setup->dark_plane)
        find_color(job, surface->shading.shade_color, TEX_KIND_SHADE, setup->dark);
    if (shaded && uses(surface, "rim-lighting"))
        set_up_rim(&setup->rim, job);
}

static void set_up_geometry(tex_surface_setup *setup, const setting_up *job) {
    const tex_surface *surface = job->surface;
    const tex_picture_setup *picture = job->picture;
    const tex_outline outline = surface->shading.outline;
    setup->sides = TEX_FRONT_SHOWS | (surface->shading.sides == TEX_SIDES_TWO ? TEX_BACK_SHOWS : 0);
    setup->cutout = surface->shading.cutout;
    setup->blends = surface->shading.alpha == TEX_ALPHA_MODE_BLEND;
    setup->queue = surface->queue;
    setup->vertex_colors = surface->vertex_colors;
    setup->gamma = picture->workflow == TEX_WORKFLOW_GAMMA;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++)
        setup->second_uvs |=
            surface->maps[kind].placement && surface->maps[kind].placement->second_uvs;
    if (!picture->outlined || outline.width == 0)
        return;
    setup->smooth_hull = surface->shading.outline_normals == TEX_OUTLINE_NORMALS_SMOOTH;
    if (outline.in_mesh_units)
        setup->hull_width = outline.width / picture->mesh_radius;
    else
        setup->hull_spread = outline.width / 100 * 2 * (float)picture->camera.half_view;
}

static void set_up_surface(tex_surface_setup *setup, const setting_up *job) {
    const tex_surface *surface = job->surface;
    const tex_picture_setup *picture = job->picture;
    const tex_view view = picture->params->view.shows;
    setup->planes = planes_for(surface, view);
    setup->shown = kind_in_view(view);
    setup->bump_scale = surface->shading.bump_scale;
    set_up_geometry(setup, job);
    set_up_terms(setup, job);
    find_color(job, surface->shading.base_color, TEX_KIND_ALBEDO, setup->base_color);
    for (size_t c = 0; c < 3; c++) {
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
                               .shines = !tex_is_black(surface->shading.specular_color),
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
    memcpy(setup->tile, surface->usual_tile ? picture->usual_tile : surface->shading.tile,
           sizeof setup->tile);
    const double repeats = fabs((double)setup->tile[0] * (double)setup->tile[1]);
    const tex_camera *camera = &picture->camera;
    const double spacing =
        (double)(camera->pixel * (TEX_EYE_DISTANCE - 1 - camera->aim)) / camera->samples;
    const double least_area = spacing * spacing * FOOTPRINT_MARGIN;
    const setting_up job = {picture, surface, fmin(density * least_area * repeats, 1)};
    set_up_surface(setup, &job);
    set_up_light(&material->light, &job);
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        tex_sampler *sampler = kind == TEX_KIND_RAMP ? &material->light.ramp : &setup->maps[kind];
        TEX_TRY(bind_map(sampler, &job, kind,
                         is_read(setup, kind) || (picture->planning && kind >= TEX_KIND_SHADE),
                         error));
    }
    const float *range = surface->shading.ramp_shift_range;
    tex_sampler *shift = &setup->maps[TEX_KIND_RAMP_SHIFT];
    shift->bias = range[0] + (range[1] - range[0]) * shift->bias;
    shift->scale *= range[1] - range[0];
    return bind_alpha(&setup->alpha, &job, error);
}

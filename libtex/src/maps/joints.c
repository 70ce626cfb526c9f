#include "maps/joints/steps.h"
#include "pixel/correlation.h"
#include "pixel/green.h"

#include <math.h>

/* Cues are taken at no more pixels than the first. Pixels are judged at no more than the second,
 * if joints are still four pixels wide there. */
enum { MOST_CUE_PIXELS = 2048 * 2048, MOST_VERDICT_PIXELS = 1024 * 1024 };

static const float verdict_unit = 2;
static const float least_unit = 0.4F;
/* The correlation at which colour and relief count as showing the same lines. */
static const float least_agreement = 0.15F;
/* How much say colour has beside a normal map. */
static const float color_share = 0.4F;

/* Colour or relief, and what it says. */
typedef struct witness {
    tex_cues cues;
    tex_network network;
    tex_plane verdict;
} witness;

typedef struct inquiry {
    const tex_joints_input *input;
    tex_filtering filtering; /* in pixels of the cues as they now are */
    witness color, relief;
    tex_green guessed_green;
    tex_plane grain;
} inquiry;

static uint32_t scaled_side(uint32_t side, float scale) {
    return (uint32_t)fmaxf(1, roundf((float)side * scale));
}

static bool sees_joints(const witness *w) {
    return w->network.confidence >= 0.5F;
}

static float correlate(const tex_plane *a, const tex_plane *b) {
    return tex_correlation(a->values, b->values, 1, tex_plane_count(a));
}

static tex_status search_relief(witness *relief, const inquiry *q, tex_green green, uint32_t width,
                                uint32_t height, tex_error *error) {
    TEX_TRY(
        tex_relief_cue(&relief->cues, q->input, green, width, height, q->filtering.context, error));
    return tex_find_network(&relief->network, &relief->cues, q->filtering, error);
}

static float valley_steepness(const witness *w) {
    return sees_joints(w) && w->network.sign > 0 ? w->network.depth / w->network.unit : 0;
}

/* The wrong green turns level grooves into ridges, and planks into wide valleys. The right one puts
 * the albedo's joints lowest, or failing that has valleys that are deeper for their width. */
static bool fits_better(const witness *relief, const witness *rival, const witness *color) {
    if (sees_joints(color)) {
        const tex_plane *cue = &color->cues.planes[color->network.cue];
        const float lead =
            correlate(cue, &relief->cues.planes[0]) - correlate(cue, &rival->cues.planes[0]);
        if (fabsf(lead) > 2 * least_agreement)
            return lead * color->network.sign > 0;
    }
    return valley_steepness(relief) > valley_steepness(rival);
}

static tex_status guess_green(inquiry *q, uint32_t width, uint32_t height, tex_error *error) {
    witness down = {0};
    const tex_status status = search_relief(&down, q, TEX_GREEN_DOWN, width, height, error);
    const bool is_down = status == TEX_OK && fits_better(&down, &q->relief, &q->color);
    tex_planes_free((is_down ? &q->relief : &down)->cues.planes, TEX_MOST_CUES);
    if (is_down)
        q->relief = down;
    q->guessed_green = is_down ? TEX_GREEN_DOWN : TEX_GREEN_UP;
    return status;
}

static tex_status search(inquiry *q, float scale, tex_error *error) {
    const tex_joints_input *input = q->input;
    const tex_context *context = q->filtering.context;
    const uint32_t width = scaled_side(input->albedo->shape.width, scale);
    const uint32_t height = scaled_side(input->albedo->shape.height, scale);
    if (input->width > 0)
        q->filtering.unit = tex_clampf(input->width * scale / TEX_UNITS_A_JOINT, least_unit,
                                       (float)TEX_MAX(width, height));
    const bool from_normals = input->normal && !input->height;
    tex_green green = input->green;
    if (from_normals && green == TEX_GREEN_AUTO)
        TEX_TRY(tex_find_green(&green, input->normal, input->layout, context, error));
    if (input->height || input->normal)
        TEX_TRY(search_relief(&q->relief, q, green, width, height, error));
    /* Integrated normals are only a likeness of the heights, but a height map is the truth. */
    if (input->height && sees_joints(&q->relief))
        return TEX_OK;
    TEX_TRY(tex_color_cues(&q->color.cues, input->albedo, width, height, context, error));
    TEX_TRY(tex_find_network(&q->color.network, &q->color.cues, q->filtering, error));
    return from_normals && green == TEX_GREEN_AUTO ? guess_green(q, width, height, error) : TEX_OK;
}

/* Mortar and stone often differ in roughness even where they share a colour. */
static tex_status measure_grain(tex_plane *grain, const tex_plane *lightness,
                                tex_filtering filtering, tex_error *error) {
    const float units = fmaxf(0.5F, 0.7F / filtering.unit);
    TEX_TRY(tex_blurred_copy(grain, lightness, 1, units, filtering, error));
    for (size_t i = 0; i < tex_plane_count(grain); i++)
        grain->values[i] = sqrtf(fabsf(lightness->values[i] - grain->values[i]));
    return TEX_OK;
}

static tex_status shrink(tex_plane *planes, size_t count, float scale, tex_filtering filtering,
                         tex_error *error) {
    for (size_t i = 0; i < count && scale < 1; i++) {
        tex_plane large = planes[i];
        planes[i] = (tex_plane){0};
        const tex_status status = tex_resample(&planes[i], &large, scaled_side(large.width, scale),
                                               scaled_side(large.height, scale), filtering, error);
        tex_plane_free(&large);
        TEX_TRY(status);
    }
    return TEX_OK;
}

static tex_status take_verdicts(inquiry *q, size_t cue_pixels, tex_error *error) {
    const tex_filtering fine = q->filtering;
    const float affordable = sqrtf(MOST_VERDICT_PIXELS / (float)cue_pixels);
    const float scale = fminf(1, tex_clampf(affordable, 1 / fine.unit, verdict_unit / fine.unit));
    q->filtering.unit *= scale;
    if (sees_joints(&q->color)) {
        tex_cues *cues = &q->color.cues;
        TEX_TRY(measure_grain(&q->grain, &cues->planes[TEX_CUE_LIGHTNESS], fine, error));
        TEX_TRY(shrink(&q->grain, 1, scale, fine, error));
        TEX_TRY(shrink(cues->planes, cues->count, scale, fine, error));
        TEX_TRY(tex_judge_by_color(&q->color.verdict, cues, &q->grain, q->color.network,
                                   q->filtering, error));
    }
    tex_planes_free(q->color.cues.planes, TEX_MOST_CUES);
    if (q->relief.cues.count == 0)
        return TEX_OK;
    tex_plane heights = {0};
    const tex_plane *large = &q->relief.cues.planes[0];
    const bool raised = sees_joints(&q->relief) && q->relief.network.sign < 0;
    tex_status status = tex_resample(&heights, large, scaled_side(large->width, scale),
                                     scaled_side(large->height, scale), fine, error);
    if (status == TEX_OK)
        status = tex_judge_by_relief(&q->relief.verdict, &heights, raised, q->filtering, error);
    tex_plane_free(&heights);
    return status;
}

/* Relief decides, unless it is unrelated to joints that colour does show. Colour then has a say
 * where it shows the same lines, whichever way round it took them. */
static const witness *reconcile(inquiry *q, bool *color_agrees) {
    *color_agrees = sees_joints(&q->color);
    if (!q->relief.verdict.values)
        return &q->color;
    if (!*color_agrees)
        return &q->relief;
    const float agreement = correlate(&q->color.verdict, &q->relief.verdict);
    if (fabsf(agreement) < least_agreement) {
        *color_agrees = !sees_joints(&q->relief);
        return *color_agrees ? &q->color : &q->relief;
    }
    const float share = q->input->height ? 0 : color_share;
    const float weight = copysignf(share, agreement);
    float *verdict = q->relief.verdict.values;
    for (size_t i = 0; i < tex_plane_count(&q->relief.verdict); i++)
        verdict[i] = verdict[i] * (1 - share) + q->color.verdict.values[i] * weight;
    return &q->relief;
}

static const char *name_cue(const inquiry *q, const witness *w) {
    static const char *const names[TEX_MOST_CUES][2] = {
        {"darkness", "lightness"}, {"greyness", "colour"}, {"hue", "hue"}, {"hue", "hue"}};
    if (w == &q->relief)
        return q->input->height ? "the height map" : "the normal map";
    return names[w->network.cue][w->network.sign < 0];
}

static tex_status inquire(tex_joints *joints, inquiry *q, tex_error *error) {
    const tex_image *albedo = q->input->albedo;
    const float scale = fminf(1, sqrtf(MOST_CUE_PIXELS / (float)tex_pixel_count(albedo->shape)));
    TEX_TRY(search(q, scale, error));
    const bool relief_leads = q->relief.network.confidence > q->color.network.confidence;
    const witness *surest = relief_leads ? &q->relief : &q->color;
    q->filtering.unit = surest->network.unit;
    joints->cue = name_cue(q, surest);
    joints->confidence = surest->network.confidence;
    joints->width =
        q->input->width > 0 ? q->input->width : q->filtering.unit * TEX_UNITS_A_JOINT / scale;
    if (!sees_joints(surest))
        return TEX_OK;

    TEX_TRY(take_verdicts(q, tex_plane_count(&surest->cues.planes[0]), error));
    bool color_agrees = false;
    const witness *decisive = reconcile(q, &color_agrees);
    joints->cue = name_cue(q, decisive);
    if (decisive == &q->relief)
        joints->guessed_green = q->guessed_green;
    if (color_agrees)
        TEX_TRY(tex_color_guide(&joints->faces, albedo, &decisive->verdict, q->filtering.context,
                                error));
    else
        TEX_TRY(tex_resample(&joints->faces, &q->relief.cues.planes[0], albedo->shape.width,
                             albedo->shape.height, q->filtering, error));
    TEX_TRY(tex_draw_faces(&joints->faces, &decisive->verdict, q->filtering, error));
    joints->found = true;
    return TEX_OK;
}

tex_status tex_find_joints(tex_joints *joints, const tex_joints_input *input,
                           const tex_context *context, tex_error *error) {
    *joints = (tex_joints){.guessed_green = TEX_GREEN_AUTO};
    inquiry q = {.input = input,
                 .filtering = {.edge = input->edge, .context = context},
                 .guessed_green = TEX_GREEN_AUTO};
    const tex_status status = inquire(joints, &q, error);
    tex_planes_free(q.color.cues.planes, TEX_MOST_CUES);
    tex_planes_free(q.relief.cues.planes, TEX_MOST_CUES);
    tex_plane_free(&q.color.verdict);
    tex_plane_free(&q.relief.verdict);
    tex_plane_free(&q.grain);
    if (status != TEX_OK)
        tex_plane_free(&joints->faces);
    return status;
}

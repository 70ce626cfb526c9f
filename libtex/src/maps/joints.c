/* Weighs what colour and relief each say of the joints, and draws the mask. */
#include "maps/joints.h"

#include "color/spaces.h"
#include "maps/joints/relief.h"
#include "maps/photo/photo.h"
#include "pixel/correlation.h"
#include "pixel/green.h"
#include "pixel/poisson.h"
#include "pixel/resize.h"

#include <math.h>

/* Heights are searched at no more pixels than the first. They are classified at no more than the
 * second, if joints are still four pixels wide there. */
enum { MOST_SEARCHED_PIXELS = 2048 * 2048, MOST_CLASSIFIED_PIXELS = 1024 * 1024 };

static const struct {
    float least_unit, most_classified_unit; /* in pixels */
    float least_range;     /* of heights; less is the rounding of a level surface */
    float least_agreement; /* the correlation at which colour and relief show the same lines */
    float color_share;     /* beside a normal map */
    float steepness;       /* of the mask's outlines, against a field of faces */
    float doubt_share;     /* of the range, kept so that the surest faces shine most */
} tuning = {0.4F, 2, 1e-4F, 0.15F, 0.4F, 2.2F, 0.125F};

typedef struct relief {
    tex_plane heights; /* in 0..1 */
    tex_joint_lines lines;
} relief;

typedef struct evidence {
    const tex_joints_input *input;
    tex_filtering filtering; /* in pixels of the heights */
    float scale;             /* of the heights, against the albedo */
    tex_photo photo;
    relief relief, rival; /* the rival has the other green */
    tex_green guessed_green;
    tex_plane faces; /* by relief */
    tex_plane scratch[3];
} evidence;

static uint32_t scaled_side(uint32_t side, float scale) {
    return (uint32_t)fmaxf(1, roundf((float)side * scale));
}

static bool is_found(float confidence) {
    return confidence >= 0.5F;
}

static tex_status resample(tex_plane *resampled, const tex_plane *plane, uint32_t width,
                           uint32_t height, const evidence *all, tex_error *error) {
    tex_plane_free(resampled);
    return tex_plane_resample(resampled, plane, width, height, all->filtering.edge,
                              all->filtering.context, error);
}

static tex_status integrate(tex_plane *heights, const evidence *all, tex_green green,
                            uint32_t width, uint32_t height, tex_error *error) {
    const tex_image *normals = all->input->normal;
    const tex_shape shape = normals->shape;
    const tex_context *context = all->filtering.context;
    const tex_meaning meaning = {TEX_ROLE_NORMAL, .layout = all->input->layout, .green = green};
    tex_image shrunk = {0};
    if (shape.width > width || shape.height > height) {
        TEX_TRY(tex_resize(&shrunk, normals, TEX_MIN(width, shape.width),
                           TEX_MIN(height, shape.height), meaning, context, error));
        normals = &shrunk;
    }
    const tex_normal_form form = tex_normal_form_of(shape, meaning.layout, green, context);
    const tex_status status =
        tex_integrate_normals(heights, normals, form, all->filtering.edge, context, error);
    tex_image_free(&shrunk);
    return status;
}

/* Height maps use any part of their range, and float ones any unit. */
static void stretch(tex_plane *heights) {
    tex_histogram histogram;
    tex_take_histogram(&histogram, heights);
    const float range = fmaxf(histogram.bin_width * TEX_HISTOGRAM_BINS, tuning.least_range);
    for (size_t i = 0; i < tex_plane_count(heights); i++)
        heights->values[i] = tex_clampf((heights->values[i] - histogram.least) / range, 0, 1);
}

static tex_status search_relief(relief *found, evidence *all, tex_green green, tex_error *error) {
    const tex_joints_input *input = all->input;
    const uint32_t width = scaled_side(input->albedo->shape.width, all->scale);
    const uint32_t height = scaled_side(input->albedo->shape.height, all->scale);
    tex_plane *whole = all->scratch;
    tex_plane_free(whole);
    TEX_TRY(input->height ? tex_plane_from_image(whole, input->height, TEX_CHANNEL_LUMA,
                                                 all->filtering.context, error)
                          : integrate(whole, all, green, width, height, error));
    stretch(whole);
    TEX_TRY(resample(&found->heights, whole, width, height, all, error));
    tex_plane_free(whole);
    return tex_find_joint_lines(&found->lines, &found->heights, all->filtering, error);
}

/* Leaves the photo's faces, at the plane's size, in the first scratch plane. */
static tex_status correlate_with_color(float *correlation, const tex_plane *plane, evidence *all,
                                       tex_error *error) {
    TEX_TRY(resample(all->scratch, &all->photo.faces, plane->width, plane->height, all, error));
    *correlation = tex_correlation(all->scratch->values, plane->values, 1, tex_plane_count(plane));
    return TEX_OK;
}

static float valley_steepness(tex_joint_lines lines) {
    return is_found(lines.confidence) && lines.sign > 0 ? lines.depth / lines.unit : 0;
}

/* The wrong green turns level grooves into ridges, and planks into wide valleys. The right one puts
 * the albedo's joints lowest, or failing that has valleys that are deeper for their width. */
static tex_status search_both_greens(evidence *all, tex_error *error) {
    TEX_TRY(search_relief(&all->relief, all, TEX_GREEN_UP, error));
    TEX_TRY(search_relief(&all->rival, all, TEX_GREEN_DOWN, error));
    float up = 0;
    float down = 0;
    if (is_found(all->photo.confidence)) {
        TEX_TRY(correlate_with_color(&up, &all->relief.heights, all, error));
        TEX_TRY(correlate_with_color(&down, &all->rival.heights, all, error));
    }
    if (fabsf(down - up) <= 2 * tuning.least_agreement) {
        up = valley_steepness(all->relief.lines);
        down = valley_steepness(all->rival.lines);
    }
    all->guessed_green = down > up ? TEX_GREEN_DOWN : TEX_GREEN_UP;
    if (down > up) {
        const relief beaten = all->relief;
        all->relief = all->rival;
        all->rival = beaten;
    }
    return TEX_OK;
}

static tex_status gather(evidence *all, tex_error *error) {
    const tex_joints_input *input = all->input;
    const tex_context *context = all->filtering.context;
    const tex_shape shape = input->albedo->shape;
    if (input->width > 0)
        all->filtering.unit =
            tex_clampf(input->width * all->scale / TEX_UNITS_A_JOINT, tuning.least_unit,
                       (float)scaled_side(TEX_MAX(shape.width, shape.height), all->scale));
    /* Integrated normals are only a likeness of the heights, but a height map is the truth. */
    if (input->height)
        return search_relief(&all->relief, all, TEX_GREEN_AUTO, error);
    TEX_TRY(tex_photo_read(&all->photo, input->albedo, input->width, input->edge, context, error));
    if (!input->normal)
        return TEX_OK;
    tex_green green = input->green;
    if (green == TEX_GREEN_AUTO)
        TEX_TRY(tex_find_green(&green, input->normal, input->layout, context, error));
    return green == TEX_GREEN_AUTO ? search_both_greens(all, error)
                                   : search_relief(&all->relief, all, green, error);
}

static tex_status classify_relief(evidence *all, float unit, tex_error *error) {
    const tex_plane *heights = &all->relief.heights;
    const float affordable = sqrtf(MOST_CLASSIFIED_PIXELS / (float)tex_plane_count(heights));
    const float scale =
        fminf(1, tex_clampf(affordable, 1 / unit, tuning.most_classified_unit / unit));
    tex_filtering filtering = all->filtering;
    filtering.unit = unit * scale;
    TEX_TRY(resample(all->scratch, heights, scaled_side(heights->width, scale),
                     scaled_side(heights->height, scale), all, error));
    const float sign = is_found(all->relief.lines.confidence) ? all->relief.lines.sign : 1;
    return tex_classify_heights(&all->faces, all->scratch, sign, filtering, error);
}

/* Relief decides, unless it is unrelated to joints that only colour shows; then its faces are
 * dropped. Colour has a say where it shows the same lines, whichever way round it took them. */
static tex_status reconcile(bool *color_agrees, evidence *all, tex_error *error) {
    float agreement = 0;
    TEX_TRY(correlate_with_color(&agreement, &all->faces, all, error));
    *color_agrees = fabsf(agreement) >= tuning.least_agreement;
    if (!*color_agrees && !is_found(all->relief.lines.confidence))
        tex_plane_free(&all->faces);
    const float weight = copysignf(tuning.color_share, agreement);
    for (size_t i = 0; *color_agrees && i < tex_plane_count(&all->faces); i++)
        all->faces.values[i] = all->faces.values[i] * (1 - tuning.color_share) +
                               tex_clampf(all->scratch->values[i], -2, 2) * weight;
    return TEX_OK;
}

/* How the joints' mean colour differs most from the faces', in Oklab. */
static const char *name_color_cue(const tex_photo *photo) {
    double labs[2][3] = {{0}};
    double counts[2] = {0};
    for (size_t i = 0; i < tex_plane_count(&photo->faces); i++) {
        const bool joint = photo->faces.values[i] < 0;
        counts[joint]++;
        for (size_t c = 0; c < 3; c++)
            labs[joint][c] += (double)photo->colors[c].values[i];
    }
    for (size_t part = 0; part < 2; part++) {
        for (size_t c = 0; c < 3; c++)
            labs[part][c] = tex_linear_from_srgb(labs[part][c] / fmax(counts[part], 1));
        tex_oklab_from_linear(labs[part], labs[part]);
    }
    const double *face = labs[0], *joint = labs[1];
    const double lighter = joint[0] - face[0];
    const double tint = hypot(joint[1] - face[1], joint[2] - face[2]);
    const double richer = hypot(joint[1], joint[2]) - hypot(face[1], face[2]);
    if (fabs(lighter) >= tint)
        return lighter > 0 ? "lightness" : "darkness";
    if (2 * richer * richer < tint * tint)
        return "hue";
    return richer > 0 ? "colour" : "greyness";
}

static void store_mask(float *restrict mask, const float *restrict faces, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float crisp = tex_smoothstepf(0.5F + faces[i] * tuning.steepness);
        const float soft = 0.5F + faces[i] / sqrtf(1 + faces[i] * faces[i]) / 2;
        mask[i] = crisp + (soft - crisp) * tuning.doubt_share;
    }
}

/* Outlines follow the albedo where it shows them, and otherwise the heights. */
static tex_status draw(tex_plane *mask, evidence *all, bool color_agrees, tex_error *error) {
    const tex_shape shape = all->input->albedo->shape;
    const tex_context *context = all->filtering.context;
    const bool by_color = !all->faces.values;
    TEX_TRY(by_color || color_agrees
                ? tex_plane_create(mask, shape.width, shape.height, error)
                : resample(mask, &all->relief.heights, shape.width, shape.height, all, error));
    const tex_image heights = tex_plane_as_image(mask);
    const tex_guidance guidance = {by_color || color_agrees ? all->input->albedo : &heights,
                                   by_color ? all->photo.colors : all->scratch, .sharpening = 1,
                                   .store = store_mask, .edge = all->filtering.edge};
    tex_planes_free(all->scratch, TEX_COUNT_OF(all->scratch));
    if (!by_color)
        TEX_TRY(tex_color_planes(all->scratch, guidance.guide, all->faces.width, all->faces.height,
                                 guidance.edge, context, error));
    return tex_enlarge_guided(mask, by_color ? &all->photo.faces : &all->faces, &guidance, context,
                              error);
}

static tex_status find(tex_joints *joints, evidence *all, tex_error *error) {
    const tex_joints_input *input = all->input;
    TEX_TRY(gather(all, error));
    const tex_joint_lines lines = all->relief.lines;
    const bool relief_leads =
        is_found(lines.confidence) || lines.confidence >= all->photo.confidence;
    joints->confidence = fmaxf(lines.confidence, all->photo.confidence);
    joints->width =
        relief_leads ? lines.unit * TEX_UNITS_A_JOINT / all->scale : all->photo.joint_width;
    if (input->width > 0)
        joints->width = input->width;
    joints->cue = input->height ? "the height map" : "the normal map";
    if (!is_found(joints->confidence))
        return TEX_OK;

    bool color_agrees = false;
    if (all->relief.heights.values) {
        const float unit = joints->width * all->scale / TEX_UNITS_A_JOINT;
        TEX_TRY(classify_relief(all, relief_leads ? lines.unit : fmaxf(unit, tuning.least_unit),
                                error));
        if (is_found(all->photo.confidence))
            TEX_TRY(reconcile(&color_agrees, all, error));
    }
    if (all->faces.values)
        joints->guessed_green = all->guessed_green;
    else
        joints->cue = name_color_cue(&all->photo);
    joints->found = true;
    tex_plane *faces = all->faces.values ? &all->faces : &all->photo.faces;
    all->filtering.unit =
        joints->width / TEX_UNITS_A_JOINT * (float)faces->width / (float)input->albedo->shape.width;
    TEX_TRY(tex_remove_specks(faces, all->filtering, error));
    return draw(&joints->faces, all, color_agrees, error);
}

static evidence begin(const tex_joints_input *input, size_t most_pixels,
                      const tex_context *context) {
    const float share = (float)most_pixels / (float)tex_pixel_count(input->albedo->shape);
    return (evidence){input,
                      {.edge = input->edge, .context = context},
                      fminf(1, sqrtf(share)),
                      .guessed_green = TEX_GREEN_AUTO};
}

static void end(evidence *all) {
    tex_photo_free(&all->photo);
    tex_plane_free(&all->relief.heights);
    tex_plane_free(&all->rival.heights);
    tex_plane_free(&all->faces);
    tex_planes_free(all->scratch, TEX_COUNT_OF(all->scratch));
}

tex_status tex_find_joints(tex_joints *joints, const tex_joints_input *input,
                           const tex_context *context, tex_error *error) {
    *joints = (tex_joints){.guessed_green = TEX_GREEN_AUTO};
    evidence all = begin(input, MOST_SEARCHED_PIXELS, context);
    const tex_status status = find(joints, &all, error);
    end(&all);
    if (status != TEX_OK)
        tex_plane_free(&joints->faces);
    return status;
}

tex_status tex_green_by_joints(tex_green *green, const tex_image *normals, tex_layout layout,
                               tex_edge edge, const tex_context *context, tex_error *error) {
    const tex_joints_input input = {normals, .normal = normals, .layout = layout, .edge = edge};
    evidence all = begin(&input, MOST_CLASSIFIED_PIXELS, context);
    const tex_status status = search_both_greens(&all, error);
    *green = valley_steepness(all.relief.lines) > 0 ? all.guessed_green : TEX_GREEN_AUTO;
    end(&all);
    return status;
}

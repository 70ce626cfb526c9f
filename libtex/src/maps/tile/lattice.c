/* Lines give the tilt and perspective, the view without them gives the repeats, and two bends take
 * out what is left. */
#include "maps/tile/lattice.h"

#include "pixel/resize.h"

#include <math.h>

static const struct {
    double most_tilt;     /* a sine: lines nearer to an axis than this are meant to lie along it */
    double most_shear;    /* a slope, for the repeat across such lines */
    double least_match;   /* below which lines are only streaks, */
    double sure_strength; /* unless they are this strong */
    double least_move;    /* in texels, and */
    double least_gain;    /* in correlation: with less of both, resampling would only blur */
} tuning = {0.26, 0.05, 0.1, 5, 0.75, 0.03};

/* Two vanishing points give the horizon. One gives the nearest to infinity that it lies on. */
static tex_homography without_perspective(const tex_pencil *pencils, size_t count) {
    const double a = pencils[0].angle, b = count > 1 ? pencils[1].angle : a + TEX_PI / 2;
    const double k = pencils[0].convergence, l = count > 1 ? pencils[1].convergence : 0;
    return (tex_homography){
        {{1, 0, 0},
         {0, 1, 0},
         {(l * sin(a) - k * sin(b)) / sin(b - a), (k * cos(b) - l * cos(a)) / sin(b - a), 1}}};
}

static void straighten_view(tex_plan_view *view, const tex_pencil *pencils, size_t count) {
    double tilts[2] = {0, 0};
    bool known[2] = {false, false};
    for (size_t i = 0; i < 2 * count; i++) {
        const size_t axis = i % 2;
        const double tilt = remainder(pencils[i / 2].angle - (double)axis * TEX_PI / 2, TEX_PI);
        if (fabs(sin(tilt)) < tuning.most_tilt) {
            known[axis] = true;
            tilts[axis] = tilt;
        }
    }
    for (size_t axis = 0; axis < 2; axis++) {
        tilts[axis] = known[axis] ? tilts[axis] : tilts[!axis];
        view->leeway[axis] = known[axis]    ? 0
                             : known[!axis] ? tuning.most_shear
                                            : tuning.most_tilt * 0.6;
    }
    view->to_picture =
        tex_compose(without_perspective(pencils, count),
                    tex_affine((tex_point){cos(tilts[0]), sin(tilts[0])},
                               (tex_point){-sin(tilts[1]), cos(tilts[1])}, (tex_point){0, 0}));
}

/* How far the frame's corners are from those of an upright rectangle, at most. */
static double displacement(const tex_repeats *repeats) {
    const tex_point centre = tex_project(&repeats->frame, (tex_point){0.5, 0.5});
    double most = 0;
    for (size_t i = 0; i < 4; i++) {
        const tex_point unit = {i % 2 != 0, i >= 2}, corner = tex_project(&repeats->frame, unit);
        most = fmax(most, hypot(corner.x - centre.x - (unit.x - 0.5) * repeats->sides[0],
                                corner.y - centre.y - (unit.y - 0.5) * repeats->sides[1]));
    }
    return most;
}

static tex_status bend_both(tex_lattice *lattice, double *gain, const tex_image *cues,
                            const tex_context *context, tex_error *error) {
    for (size_t down = 0; down < 2; down++) {
        tex_image warped = {0};
        TEX_TRY(tex_warp_image(&warped, cues, &lattice->warp, lattice->sides[0], lattice->sides[1],
                               context, error));
        double gained = 0;
        const tex_status status = tex_find_bend(down ? &lattice->warp.down : &lattice->warp.across,
                                                &gained, &warped, lattice->periods, down, error);
        tex_image_free(&warped);
        TEX_TRY(status);
        *gain = fmax(*gain, gained);
    }
    return TEX_OK;
}

static tex_status find(tex_lattice *lattice, const tex_image *fine, const tex_image *coarse,
                       const double overlaps[2], bool straighten, const tex_context *context,
                       tex_error *error) {
    tex_pencil pencils[2] = {0};
    const size_t count = tex_find_pencils(pencils, fine, coarse);
    if (count == 0)
        return TEX_OK;
    const double texels = TEX_MAX(fine->shape.width, fine->shape.height);
    tex_plan_view view = {
        .to_picture = tex_rectangle(0, 0, 1, 1),
        .half = {fine->shape.width / texels / 2, fine->shape.height / texels / 2}};
    if (straighten)
        straighten_view(&view, pencils, count);
    tex_repeats repeats;
    TEX_TRY(tex_find_repeats(&repeats, &view, coarse, overlaps, context, error));
    if (repeats.periods[0] == 0 ||
        (repeats.match < tuning.least_match && pencils[0].strength < tuning.sure_strength))
        return TEX_OK;
    lattice->regularity = (float)fmin(1, pencils[0].strength / tuning.sure_strength);
    for (size_t i = 0; i < 2; i++) {
        lattice->periods[i] = (uint32_t)lround(repeats.periods[i] * texels);
        lattice->sides[i] =
            (uint32_t)fmax(round(repeats.sides[i] * texels), lattice->periods[i] + 2);
    }
    if (!straighten)
        return TEX_OK;
    /* Rounding the sides must not change what a period spans. */
    double fits[2];
    for (size_t i = 0; i < 2; i++)
        fits[i] = lattice->sides[i] * repeats.periods[i] / (lattice->periods[i] * repeats.sides[i]);
    lattice->warp.view =
        tex_compose(tex_rectangle(0.5, 0.5, 0.5 / view.half.x, 0.5 / view.half.y),
                    tex_compose(repeats.frame, tex_rectangle(0, 0, fits[0], fits[1])));
    double gain = 0;
    TEX_TRY(bend_both(lattice, &gain, fine, context, error));
    lattice->warped =
        gain > tuning.least_gain || displacement(&repeats) * texels > tuning.least_move;
    return TEX_OK;
}

tex_status tex_find_lattice(tex_lattice *lattice, const tex_image *cues, const double overlaps[2],
                            bool straighten, const tex_context *context, tex_error *error) {
    *lattice = (tex_lattice){0};
    const tex_shape shape = cues->shape;
    if (!cues->pixels || overlaps[0] <= 0)
        return TEX_OK;
    const uint32_t shrink = TEX_MAX(shape.width, shape.height) > 256 ? 2 : 1;
    tex_image coarse = {0};
    tex_status status = tex_resize(&coarse, cues, shape.width / shrink, shape.height / shrink,
                                   (tex_meaning){.role = TEX_ROLE_DATA}, context, error);
    if (status == TEX_OK)
        status = find(lattice, cues, &coarse, overlaps, straighten, context, error);
    tex_image_free(&coarse);
    return status;
}

/* Tells why meshes do not go together. Boxes alone prove nothing, since a high mesh may be one bolt
 * or a whole street, so rays from a few points have the last word. */
#include "bake/scene.h"
#include "mesh/builder.h"

#include <stdlib.h>

enum { PROBES = 256 };

typedef struct unit_pair {
    double factor;
    const char *names;
} unit_pair;

static const unit_pair units[] = {
    {2.54, "inches and centimetres"},    {3.281, "metres and feet"},
    {10, "centimetres and millimetres"}, {12, "feet and inches"},
    {25.4, "inches and millimetres"},    {30.48, "feet and centimetres"},
    {39.37, "metres and inches"},        {100, "metres and centimetres"},
    {304.8, "feet and millimetres"},     {1000, "metres and millimetres"},
};

/* Another mesh's box beside the low mesh's. Distances are shares of the low mesh's diagonal. */
typedef struct comparison {
    double ratio;  /* of their diagonals */
    double offset; /* between their centres */
    bool disjoint;
    bool similar; /* in their proportions */
    bool turned;  /* similar only if Y and Z are swapped */
} comparison;

static comparison compare(const tex_baker *baker, tex_box box) {
    const tex_vec3 own = tex_vec3_unit(tex_box_size(baker->low.box));
    const tex_vec3 other = tex_vec3_unit(tex_box_size(box));
    const tex_vec3 over = tex_vec3_sub(box.low, baker->low.box.high);
    const tex_vec3 under = tex_vec3_sub(baker->low.box.low, box.high);
    const double unlike = tex_vec3_length(tex_vec3_sub(own, other));
    return (comparison){
        .ratio = tex_vec3_length(tex_box_size(box)) / baker->diagonal,
        .offset = tex_vec3_length(tex_vec3_mix(box.low, box.high, 0.5)) / baker->diagonal,
        .disjoint =
            over.x > 0 || over.y > 0 || over.z > 0 || under.x > 0 || under.y > 0 || under.z > 0,
        .similar =
            unlike<0.2, .turned = unlike> 0.1 &&
            tex_vec3_length(tex_vec3_sub(own, (tex_vec3){other.x, other.z, other.y})) < unlike / 4};
}

static const unit_pair *unit_between(comparison boxes) {
    const double ratio = fmax(boxes.ratio, 1 / boxes.ratio);
    const unit_pair *nearest = NULL;
    double least = 0.15;
    for (const unit_pair *unit = units; unit < units + TEX_COUNT_OF(units); unit++) {
        if (fabs(log(ratio / unit->factor)) < least) {
            least = fabs(log(ratio / unit->factor));
            nearest = unit;
        }
    }
    return boxes.similar || boxes.turned ? nearest : NULL;
}

static tex_status fail_scale(const tex_baker *baker, const char *name, comparison boxes,
                             tex_error *error) {
    const unit_pair *unit = unit_between(boxes);
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                    "%s: differs in scale from %s: it is %.4g times as %s%s%s; export both in the "
                    "same units",
                    name, tex_shell_name(&baker->low),
                    unit ? unit->factor : fmax(boxes.ratio, 1 / boxes.ratio),
                    boxes.ratio > 1 ? "large" : "small", unit ? ", the factor between " : "",
                    unit ? unit->names : "");
}

static tex_status fail_apart(const tex_baker *baker, const char *name, comparison boxes,
                             tex_error *error) {
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                    "%s: lies apart from %s: their centres are %.3g units apart, %.0f%% of its "
                    "size; export both from the same place",
                    name, tex_shell_name(&baker->low),
                    boxes.offset * baker->diagonal * (double)baker->low.mesh->radius,
                    100 * boxes.offset);
}

tex_status tex_check_fit(const tex_baker *baker, tex_error *error) {
    tex_barycentric points[PROBES];
    tex_bake_sample samples[PROBES];
    tex_scatter_points(points, PROBES, &baker->low, NULL, baker->low.mesh->triangle_count);
    tex_project(samples, baker, points, PROBES);
    double found = 0;
    double close = 0;
    for (size_t i = 0; i < PROBES; i++) {
        found += samples[i].missed ? 0 : 1.0 / PROBES;
        if (!samples[i].missed && fabs(samples[i].height) < 0.04 * baker->diagonal)
            close += 1.0 / PROBES;
    }
    tex_box box = baker->shells->box;
    for (size_t i = 1; i < baker->shell_count; i++)
        box = tex_box_join(box, baker->shells[i].box);
    const comparison boxes = compare(baker, box);
    const char *name = tex_shell_name(baker->shells);
    const bool same_size = fabs(log(boxes.ratio)) < 0.2;
    const bool scaled = unit_between(boxes) || (boxes.similar && found == 0 && boxes.ratio > 2);
    const double apart = baker->distance > 0 ? 1 : 0.2; /* a distance may just be too short */
    if (scaled && close < 0.5 && !(baker->distance > 0 && found > 0.9))
        return fail_scale(baker, name, boxes, error);
    if ((boxes.disjoint && found < 0.02 && boxes.offset > apart) ||
        (same_size && boxes.offset > apart && close < 0.25 && found < 0.9))
        return fail_apart(baker, name, boxes, error);
    tex_error doubt = {0};
    if (scaled && boxes.ratio > 20)
        fail_scale(baker, name, boxes, &doubt);
    else if (same_size && boxes.turned && close < 0.7)
        tex_fail(&doubt, TEX_ERROR_ARGUMENT,
                 "%s: seems to have Z up where %s has Y, or the reverse; export both alike", name,
                 tex_shell_name(&baker->low));
    else if (same_size && boxes.offset > 0.04 && close < 0.5 && found < 0.98)
        fail_apart(baker, name, boxes, &doubt);
    if (doubt.status != TEX_OK)
        tex_notify(&baker->context, TEX_WARNING, "%s", doubt.message);
    return TEX_OK;
}

/* Files split vertices as they please, so a cage is matched corner by corner: those that meet in
 * it must meet in the low mesh too. */
static tex_status count_strays(const tex_baker *baker, size_t *strays, tex_error *error) {
    const tex_mesh *cage = baker->cage.mesh;
    uint32_t *welded = tex_weld_vertices(cage->positions, NULL, NULL, cage->vertex_count);
    uint32_t *firsts = calloc(cage->vertex_count, sizeof *firsts); /* a corner plus 1 */
    const bool allocated = welded && firsts;
    for (uint32_t corner = 0; allocated && corner < 3 * cage->triangle_count; corner++) {
        uint32_t *first = &firsts[welded[cage->indices[corner]]];
        *first = *first ? *first : corner + 1;
        const tex_vec3 gap = tex_vec3_sub(tex_corner_position(&baker->low, corner),
                                          tex_corner_position(&baker->low, *first - 1));
        *strays += tex_vec3_length(gap) > 1e-4;
    }
    free(welded);
    free(firsts);
    return allocated ? TEX_OK : TEX_FAIL_MEMORY(error);
}

tex_status tex_check_cage(const tex_baker *baker, tex_error *error) {
    const char *name = tex_shell_name(&baker->cage);
    const uint32_t count = baker->cage.mesh->triangle_count;
    if (count != baker->low.mesh->triangle_count)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: the cage does not match %s: it has %u triangles, not %u; make it from "
                        "a copy of the low mesh, and only move its vertices",
                        name, tex_shell_name(&baker->low), count, baker->low.mesh->triangle_count);
    size_t strays = 0;
    TEX_TRY(count_strays(baker, &strays, error));
    if (strays > 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "%s: the cage does not match %s: its faces are in another order, or split "
                        "otherwise; triangulate the low mesh, and make the cage from a copy",
                        name, tex_shell_name(&baker->low));
    const comparison boxes = compare(baker, baker->cage.box);
    if (boxes.ratio > 5 || boxes.ratio < 0.5)
        return fail_scale(baker, name, boxes, error);
    return boxes.offset > 1 ? fail_apart(baker, name, boxes, error) : TEX_OK;
}

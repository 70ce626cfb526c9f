/* To a point's normal, each neighbouring patch adds its own, by a weight that falls in a straight
 * line from 1 at their border. Both sides of an edge therefore agree on it, and at a right angle
 * the result points away from the axis of a fillet of that width. */
#include "bake/rounding.h"

#include <stdlib.h>

/* How far a point may stray before the nearby creases are listed again. */
#define MARGIN 0.02

enum { MOST_NEIGHBOURS = 8 };

static uint32_t patch_of(const tex_shell *shell, uint32_t side) {
    return shell->patches[shell->creases[side / 2].corners[side % 2] / 3];
}

tex_status tex_rounding_create(tex_rounding *rounding, const tex_shell *shell, double width,
                               tex_error *error) {
    const size_t side_count = 2 * shell->crease_count;
    *rounding = (tex_rounding){.shell = shell};
    if (side_count == 0)
        return TEX_OK;
    rounding->widths = calloc(shell->crease_count, sizeof *rounding->widths);
    rounding->starts = calloc((size_t)shell->mesh->triangle_count + 2, sizeof *rounding->starts);
    rounding->sides = calloc(side_count, sizeof *rounding->sides);
    if (!rounding->widths || !rounding->starts || !rounding->sides)
        return TEX_FAIL_MEMORY(error);
    for (uint32_t side = 0; side < side_count; side++) {
        rounding->widths[side / 2] = (float)width;
        rounding->starts[patch_of(shell, side) + 2]++;
    }
    for (size_t patch = 0; patch < shell->mesh->triangle_count; patch++)
        rounding->starts[patch + 2] += rounding->starts[patch + 1];
    for (uint32_t side = 0; side < side_count; side++)
        rounding->sides[rounding->starts[patch_of(shell, side) + 1]++] = side;
    return TEX_OK;
}

void tex_rounding_free(tex_rounding *rounding) {
    free(rounding->widths);
    free(rounding->starts);
    free(rounding->sides);
    *rounding = (tex_rounding){0};
}

tex_vec3 tex_crease_normal(const tex_shell *shell, const tex_crease *crease, size_t side,
                           double share) {
    const uint32_t corner = crease->corners[side];
    return tex_vec3_unit(tex_vec3_mix(tex_corner_normal(shell, corner),
                                      tex_corner_normal(shell, tex_next_corner(corner)),
                                      side ? 1 - share : share));
}

static double distance_to(const tex_shell *shell, const tex_crease *crease, tex_vec3 position,
                          double *share) {
    const tex_vec3 start = tex_corner_position(shell, crease->corners[0]);
    const tex_vec3 edge = tex_vec3_sub(tex_corner_position(shell, crease->corners[1]), start);
    const tex_vec3 offset = tex_vec3_sub(position, start);
    *share = tex_clamp(tex_vec3_dot(offset, edge) / tex_vec3_dot(edge, edge), 0, 1);
    return tex_vec3_length(tex_vec3_step(offset, edge, -*share));
}

static void list_nearby(tex_nearby_creases *nearby, const tex_rounding *rounding, uint32_t patch,
                        tex_vec3 position) {
    const tex_vec3 moved = tex_vec3_sub(position, nearby->center);
    if (nearby->rounding == rounding && nearby->patch == patch &&
        tex_vec3_dot(moved, moved) < MARGIN * MARGIN)
        return;
    nearby->rounding = rounding;
    nearby->patch = patch;
    nearby->center = position;
    nearby->count = 0;
    for (uint32_t i = rounding->starts[patch]; i < rounding->starts[patch + 1]; i++) {
        const uint32_t side = rounding->sides[i];
        double share = 0;
        if (distance_to(rounding->shell, &rounding->shell->creases[side / 2], position, &share) >
            (double)rounding->widths[side / 2] + MARGIN)
            continue;
        if (nearby->count++ == TEX_COUNT_OF(nearby->sides))
            return;
        nearby->sides[nearby->count - 1] = side;
    }
}

typedef struct neighbour {
    uint32_t patch;
    const tex_crease *crease;
    size_t side; /* its own */
    double share;
    double weight;
} neighbour;

static tex_vec3 normal_beyond(const tex_shell *shell, const neighbour *other, uint32_t own_patch,
                              tex_vec3 own) {
    const tex_vec3 beyond = tex_crease_normal(shell, other->crease, other->side, other->share);
    if (other->patch != own_patch)
        return beyond;
    /* A crease that ends within a patch has it on both sides. */
    const tex_vec3 before = tex_crease_normal(shell, other->crease, !other->side, other->share);
    return tex_vec3_dot(before, own) < tex_vec3_dot(beyond, own) ? before : beyond;
}

tex_vec3 tex_rounded_normal(const tex_rounding *rounding, tex_nearby_creases *nearby,
                            uint32_t triangle, tex_vec3 position, tex_vec3 normal) {
    if (!rounding->sides)
        return normal;
    const tex_shell *shell = rounding->shell;
    const uint32_t patch = shell->patches[triangle];
    list_nearby(nearby, rounding, patch, position);
    const bool listed = nearby->count <= TEX_COUNT_OF(nearby->sides);
    const uint32_t *sides = listed ? nearby->sides : rounding->sides + rounding->starts[patch];
    const size_t side_count =
        listed ? nearby->count : rounding->starts[patch + 1] - rounding->starts[patch];
    neighbour neighbours[MOST_NEIGHBOURS];
    size_t count = 0;
    for (size_t i = 0; i < side_count; i++) {
        neighbour found = {patch_of(shell, sides[i] ^ 1), &shell->creases[sides[i] / 2],
                           .side = !(sides[i] % 2)};
        found.weight = 1 - distance_to(shell, found.crease, position, &found.share) /
                               (double)rounding->widths[sides[i] / 2];
        size_t at = 0;
        while (at < count && neighbours[at].patch != found.patch)
            at++;
        if (at < MOST_NEIGHBOURS && found.weight > (at < count ? neighbours[at].weight : 0)) {
            neighbours[at] = found;
            count += at == count;
        }
    }
    tex_vec3 sum = normal;
    for (size_t i = 0; i < count; i++)
        sum = tex_vec3_step(sum, normal_beyond(shell, &neighbours[i], patch, normal),
                            neighbours[i].weight);
    return count > 0 && tex_vec3_dot(sum, normal) > 0 ? tex_vec3_unit(sum) : normal;
}

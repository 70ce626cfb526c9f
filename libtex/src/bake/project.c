/* Finds the high surface that belongs to each point of the low mesh.
 *
 * A line through the point lists all that it crosses, both ways. The nearest surface that faces
 * outward is the point's own, unless it is buried in another solid, as a plate is under its bolts:
 * then the search climbs to that solid's outside. A surface that lies nearer to another sheet of
 * the low mesh is left to that one. */
#include "bake/scene.h"

/* Shares of the diagonal. Most lines are short, and only those in doubt are drawn again at length.
 * Surfaces within TOUCHING of each other have no gap between them. */
#define NEAR_BELOW 0.03
#define NEAR_ABOVE 0.15
#define FAR_REACH 0.35
#define TOUCHING 5e-4
/* What is buried less deep than this is next to what shows, and should match it. */
#define SHALLOW 0.005
/* A surface behind a wall counts as this many times as far. */
#define WALL_COST 3
/* In the unit sphere: hits this close are one, on the edge between two triangles. */
#define SAME_HIT 2e-6F

static bool goes_with(const tex_shell *shell, const tex_hit *hit, uint64_t group) {
    const uint64_t own = group ? tex_shell_group(shell, hit->at.triangle) : 0;
    return own == 0 || own == group;
}

static void sift(tex_hits *list, const tex_shell *shells, uint64_t group) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        tex_hit *hit = &list->hits[i];
        const tex_hit *last = kept ? &list->hits[kept - 1] : NULL;
        hit->exits ^= shells[hit->mesh].inside_out;
        if (goes_with(&shells[hit->mesh], hit, group) &&
            !(last && last->exits == hit->exits && hit->t - last->t < SAME_HIT) && kept++ != i)
            list->hits[kept - 1] = *hit;
    }
    list->count = kept;
}

static void list_hits(tex_hits *list, const tex_baker *baker, const tex_segment *line,
                      uint64_t group) {
    tex_trace_all(baker->tracer, line, 1, list);
    sift(list, baker->shells, group);
}

static const tex_hit *nearest_exit(const tex_hits *list, double touching, double *least) {
    const tex_hit *nearest = NULL;
    *least = HUGE_VAL;
    for (const tex_hit *hit = list->hits; hit < list->hits + list->count; hit++) {
        const double distance = fabs((double)hit->t);
        double cost = distance;
        for (const tex_hit *wall = list->hits; wall < list->hits + list->count; wall++) {
            const double along = hit->t < 0 ? -(double)wall->t : (double)wall->t;
            if (!wall->exits && along > touching && along < distance - touching)
                cost *= WALL_COST;
        }
        if (hit->exits && cost <= *least) {
            *least = cost;
            nearest = hit;
        }
    }
    return nearest;
}

/* The first hit from `from` on that leaves a solid which the line did not enter above `floor`. */
static const tex_hit *unpaired_exit(const tex_hits *list, const tex_hit *from, double floor) {
    int depth = 0;
    for (const tex_hit *hit = from; hit < list->hits + list->count; hit++) {
        depth += hit->exits ? -1 : (double)hit->t > floor;
        if (depth < 0)
            return hit;
    }
    return NULL;
}

/* Whether there are walls round the point just over a hit. Under a floating detail there are none.
 */
static bool is_buried(const tex_baker *baker, const tex_segment *line, const tex_hit *hit,
                      uint64_t group) {
    enum { WAYS = 3 };
    static const double turns[WAYS][2] = {{0.96, 0.28}, {-0.7225, 0.6914}, {-0.2375, -0.9714}};
    tex_vec3 up = tex_vec3_unit(tex_shell_face(&baker->shells[hit->mesh], hit->at.triangle));
    up = tex_vec3_scale(up, tex_vec3_dot(up, line->direction) < 0 ? -1 : 1);
    const tex_vec3 across =
        tex_vec3_along_plane(fabs(up.x) < 0.5 ? (tex_vec3){1, 0, 0} : (tex_vec3){0, 1, 0}, up);
    const tex_vec3 origin =
        tex_vec3_step(tex_vec3_step(line->origin, line->direction, (double)hit->t), up,
                      2 * TOUCHING * baker->diagonal);
    tex_segment ways[WAYS];
    tex_hits lists[WAYS];
    for (size_t i = 0; i < WAYS; i++)
        ways[i] = (tex_segment){origin,
                                tex_vec3_step(tex_vec3_scale(across, turns[i][0]),
                                              tex_vec3_cross(up, across), turns[i][1]),
                                0, baker->diagonal};
    tex_trace_all(baker->tracer, ways, WAYS, lists);
    size_t walls = 0;
    for (size_t i = 0; i < WAYS; i++) {
        sift(&lists[i], baker->shells, group);
        walls += unpaired_exit(&lists[i], lists[i].hits, -1) != NULL;
    }
    return 2 * walls > WAYS;
}

static bool belongs_elsewhere(const tex_baker *baker, tex_segment line, const tex_hit *hit,
                              uint64_t group) {
    const double t = (double)hit->t;
    const double touching = TOUCHING * baker->diagonal;
    if (fabs(t) <= touching)
        return false;
    line.start = t > 0 ? touching : 2 * t;
    line.end = t > 0 ? 2 * t : -touching;
    tex_hits sheets;
    tex_trace_all(baker->low_tracer, &line, 1, &sheets);
    sift(&sheets, &baker->low, group);
    for (size_t i = 0; i < sheets.count; i++) {
        if (sheets.hits[i].exits)
            return true;
    }
    return false;
}

static const tex_hit *own_surface(const tex_baker *baker, tex_segment line, tex_hits *list,
                                  uint64_t group) {
    const double touching = TOUCHING * baker->diagonal;
    double cost = 0;
    const tex_hit *own = nearest_exit(list, touching, &cost);
    if (cost > NEAR_BELOW * baker->diagonal) {
        line.end = FAR_REACH * baker->diagonal;
        line.start = -fmin(cost, line.end);
        list_hits(list, baker, &line, group);
        own = nearest_exit(list, touching, &cost);
        if (!own || belongs_elsewhere(baker, line, own, group))
            return NULL;
    }
    for (;;) {
        const tex_hit *outer = unpaired_exit(list, own + 1, (double)own->t + touching);
        if (!outer || ((double)(outer->t - own->t) > SHALLOW * baker->diagonal &&
                       belongs_elsewhere(baker, line, outer, group)))
            return own;
        if ((double)(outer->t - own->t) > 3 * touching && !is_buried(baker, &line, own, group))
            return own;
        own = outer;
    }
}

static const tex_hit *outermost(const tex_hits *list) {
    for (size_t i = list->count; i-- > 0;) {
        if (list->hits[i].exits)
            return &list->hits[i];
    }
    return NULL;
}

static tex_segment line_through(const tex_baker *baker, tex_nearby_creases *nearby,
                                tex_barycentric at) {
    tex_segment line = {.origin = tex_shell_position(&baker->low, at),
                        .start = -NEAR_BELOW * baker->diagonal,
                        .end = NEAR_ABOVE * baker->diagonal};
    line.direction = tex_rounded_normal(&baker->steering, nearby, at.triangle, line.origin,
                                        tex_shell_normal(&baker->low, at));
    if (baker->distance > 0) {
        line.start = -baker->distance;
        line.end = baker->distance;
    }
    if (baker->cage.mesh) {
        const tex_vec3 offset = tex_vec3_sub(tex_shell_position(&baker->cage, at), line.origin);
        const double touching = TOUCHING * baker->diagonal;
        line.end = fmax(tex_vec3_length(offset), touching);
        line.start = baker->distance > 0 ? line.start : -FAR_REACH * baker->diagonal;
        line.direction = line.end > touching ? tex_vec3_unit(offset) : line.direction;
    }
    return line;
}

static void describe(tex_bake_sample *sample, const tex_baker *baker, tex_nearby_creases *nearby) {
    const tex_shell *shell = sample->shell;
    sample->position = tex_shell_position(shell, sample->at);
    sample->normal = tex_shell_normal(shell, sample->at);
    if (sample->missed)
        sample->normal = tex_vec3_unit(
            tex_interpolate(shell->mesh->normals, 3, shell->mesh->indices, sample->at));
    else if (baker->bevels)
        sample->normal = tex_rounded_normal(&baker->bevels[shell - baker->shells], nearby,
                                            sample->at.triangle, sample->position, sample->normal);
    if (shell->inside_out &&
        tex_vec3_dot(sample->normal, tex_shell_face(shell, sample->at.triangle)) > 0)
        sample->normal = tex_vec3_scale(sample->normal, -1);
}

static void project_packet(tex_bake_sample *samples, const tex_baker *baker,
                           tex_nearby_creases *nearby, size_t count) {
    tex_segment lines[TEX_PACKET_SIZE];
    tex_hits lists[TEX_PACKET_SIZE];
    for (size_t i = 0; i < count; i++)
        lines[i] = line_through(baker, nearby, samples[i].at);
    tex_trace_all(baker->tracer, lines, count, lists);
    for (size_t i = 0; i < count; i++) {
        const uint64_t group = tex_shell_group(&baker->low, samples[i].at.triangle);
        sift(&lists[i], baker->shells, group);
        const tex_hit *hit = baker->distance > 0 || baker->cage.mesh
                                 ? outermost(&lists[i])
                                 : own_surface(baker, lines[i], &lists[i], group);
        if (hit)
            samples[i] =
                (tex_bake_sample){&baker->shells[hit->mesh], hit->at, .height = (double)hit->t};
        samples[i].missed = !hit;
    }
}

void tex_project(tex_bake_sample *samples, const tex_baker *baker, const tex_barycentric *points,
                 size_t count) {
    tex_nearby_creases steering = {0};
    tex_nearby_creases bevel = {0};
    for (size_t first = 0; first < count; first += TEX_PACKET_SIZE) {
        const size_t end = TEX_MIN(first + TEX_PACKET_SIZE, count);
        for (size_t i = first; i < end; i++)
            samples[i] = (tex_bake_sample){.shell = &baker->low, .at = points[i]};
        if (tex_has_high(baker))
            project_packet(samples + first, baker, &steering, end - first);
        for (size_t i = first; i < end; i++)
            describe(&samples[i], baker, &bevel);
    }
}

/* A fillet of radius r on a right angle lies 0.41 r within it, and rays that turn over 4 times that
 * depth never cross. */
void tex_fit_steering(tex_baker *baker) {
    enum { PROBES = 3 };
    const tex_shell *low = &baker->low;
    const double reach = NEAR_ABOVE * baker->diagonal;
    for (size_t i = 0; i < low->crease_count; i++) {
        const tex_crease *crease = &low->creases[i];
        double depths[PROBES];
        for (size_t probe = 0; probe < PROBES; probe++) {
            const double share = ((double)probe + 0.5) / PROBES;
            const tex_vec3 sum = tex_vec3_add(tex_crease_normal(low, crease, 0, share),
                                              tex_crease_normal(low, crease, 1, share));
            const tex_segment line = {tex_vec3_mix(tex_corner_position(low, crease->corners[0]),
                                                   tex_corner_position(low, crease->corners[1]),
                                                   share),
                                      tex_vec3_unit(sum), -reach, reach};
            tex_hits list = {0};
            if (!tex_vec3_is_zero(line.direction))
                list_hits(&list, baker, &line, tex_shell_group(low, crease->corners[0] / 3));
            const tex_hit *hit = nearest_exit(&list, TOUCHING * baker->diagonal, &depths[probe]);
            depths[probe] = hit ? fabs((double)hit->t) : 0;
        }
        const double median =
            tex_clamp(depths[0], fmin(depths[1], depths[2]), fmax(depths[1], depths[2]));
        baker->steering.widths[i] = (float)fmax(4 * median, 4 * TOUCHING * baker->diagonal);
    }
}

/* Under a closed slab the nearest face points inward too, but then the outermost does not. */
static bool seems_inside_out(const tex_baker *baker, uint32_t mesh) {
    enum { PROBES = 256 };
    tex_barycentric points[PROBES];
    tex_scatter_points(points, PROBES, &baker->low, NULL, baker->low.mesh->triangle_count);
    const double reach = FAR_REACH * baker->diagonal;
    size_t seen = 0;
    size_t nearest_inward = 0;
    size_t outermost_inward = 0;
    for (size_t i = 0; i < PROBES; i++) {
        const tex_segment line = {tex_shell_position(&baker->low, points[i]),
                                  tex_shell_normal(&baker->low, points[i]), -reach, reach};
        tex_hits list;
        tex_trace_all(baker->tracer, &line, 1, &list);
        const tex_hit *nearest = NULL;
        const tex_hit *last = NULL;
        for (const tex_hit *hit = list.hits; hit < list.hits + list.count; hit++) {
            nearest = !nearest || fabsf(hit->t) < fabsf(nearest->t) ? hit : nearest;
            last = hit->mesh == mesh ? hit : last;
        }
        if (!last || nearest->mesh != mesh || fabs((double)nearest->t) > reach / 4)
            continue;
        seen++;
        nearest_inward += !nearest->exits;
        outermost_inward += !last->exits;
    }
    return 10 * nearest_inward > 9 * seen && 2 * outermost_inward > seen && seen > PROBES / 32;
}

void tex_find_inside_out(tex_baker *baker) {
    for (uint32_t i = 0; i < baker->shell_count; i++) {
        baker->shells[i].inside_out = seems_inside_out(baker, i);
        if (baker->shells[i].inside_out)
            tex_notify(&baker->context, TEX_NOTE,
                       "%s: its faces point against the low mesh's, so they are turned over",
                       tex_shell_name(&baker->shells[i]));
    }
}

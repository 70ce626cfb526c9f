/* Finds hard edges. Only the vertices that may lie on one are looked at closely, so a smooth sculpt
 * costs little. */
#include "bake/disjoint_sets.h"
#include "bake/shell.h"
#include "mesh/builder.h"

#include <string.h>

/* Cosines. Normals agree within 2 degrees. Faces are sharp from 55, which a hexagonal nut's are and
 * a chamfer's are not, and then one of them leans by more than 25 from a normal that they share.
 * From 170 they are the two sides of one sheet. */
#define AGREE 0.9994
#define SHARP 0.5736
#define LEANS 0.9063
#define FOLDED (-0.9848)
/* A face with this many times its neighbour's area is a flat beside a fillet, and stays flat. */
#define DOMINANT 16

typedef struct crease_search {
    tex_shell *shell;
    const uint32_t *indices;
    bool sharp;
    bool weighs_areas; /* the file had no normals, so there are none to respect */
    uint32_t *welded;
    uint8_t *suspects; /* of each welded vertex */
    uint32_t *waiting; /* of each welded vertex: 1 more than a place in the fan at hand */
    tex_buffer creases;
    tex_buffer normals;
} crease_search;

/* One corner of the fan round a vertex. */
typedef struct blade {
    uint32_t corner;
    tex_vec3 face;
    double area;
    tex_vec3 sum; /* of its sector's faces, if it is the sector's first */
} blade;

static uint32_t previous_corner(uint32_t corner) {
    return tex_next_corner(tex_next_corner(corner));
}

static uint32_t vertex_at(const crease_search *search, uint32_t corner) {
    return search->welded[search->indices[corner]];
}

static double agreement(const crease_search *search, size_t a, size_t b) {
    const float *normals = search->shell->mesh->normals;
    return tex_vec3_dot(tex_vec3_load(normals + 3 * a), tex_vec3_load(normals + 3 * b));
}

static bool mark_suspects(const crease_search *search) {
    const tex_mesh *mesh = search->shell->mesh;
    float *smallest = search->weighs_areas ? calloc(mesh->vertex_count, sizeof *smallest) : NULL;
    if (search->weighs_areas && !smallest)
        return false;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        search->suspects[search->welded[vertex]] |=
            agreement(search, vertex, search->welded[vertex]) < AGREE;
    for (uint32_t triangle = 0; smallest && triangle < mesh->triangle_count; triangle++) {
        const float area = (float)tex_vec3_length(tex_shell_face(search->shell, triangle));
        for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3 && area > 0; corner++) {
            float *least = &smallest[vertex_at(search, corner)];
            *least = *least > 0 ? TEX_MIN(*least, area) : area;
        }
    }
    for (uint32_t triangle = 0; search->sharp && triangle < mesh->triangle_count; triangle++) {
        const tex_vec3 face = tex_shell_face(search->shell, triangle);
        const double area = tex_vec3_length(face);
        for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            const uint32_t vertex = vertex_at(search, corner);
            const double lean = fabs(tex_vec3_dot(face, tex_corner_normal(search->shell, corner)));
            const bool dominant = smallest && area > DOMINANT * (double)smallest[vertex];
            search->suspects[vertex] |= lean < (dominant ? AGREE : LEANS) * area;
        }
    }
    free(smallest);
    return true;
}

static void give_normal(crease_search *search, uint32_t corner, tex_vec3 normal) {
    uint32_t *row = &search->shell->normal_rows[corner / 3];
    const size_t row_size = sizeof *search->shell->corner_normals;
    if (!*row) {
        float *fresh = tex_buffer_extend(&search->normals, row_size);
        if (!fresh)
            return;
        for (size_t i = 0; i < 3; i++)
            memcpy(fresh + 3 * i,
                   search->shell->mesh->normals + 3 * (size_t)search->indices[corner / 3 * 3 + i],
                   3 * sizeof *fresh);
        *row = (uint32_t)(search->normals.size / row_size);
    }
    tex_vec3_store((float *)(void *)(search->normals.data + (*row - 1) * row_size) + corner % 3 * 3,
                   normal);
}

/* Each run of faces between two hard edges gets the mean of their normals. */
static void give_sector_normals(crease_search *search, blade *fan, uint32_t *sectors,
                                uint32_t count) {
    const tex_shell *shell = search->shell;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t corner = fan[i].corner;
        const tex_vec3 own = tex_corner_position(shell, corner);
        const double angle = tex_vec3_angle(
            tex_vec3_unit(tex_vec3_sub(tex_corner_position(shell, tex_next_corner(corner)), own)),
            tex_vec3_unit(tex_vec3_sub(tex_corner_position(shell, previous_corner(corner)), own)));
        tex_vec3 *sum = &fan[tex_sets_find(sectors, i)].sum;
        *sum = tex_vec3_step(*sum, fan[i].face, search->weighs_areas ? angle * fan[i].area : angle);
    }
    for (uint32_t i = 0; i < count; i++) {
        const tex_vec3 normal = tex_vec3_unit(fan[tex_sets_find(sectors, i)].sum);
        const float *given = shell->mesh->normals + 3 * (size_t)search->indices[fan[i].corner];
        const bool reversed =
            !search->weighs_areas && tex_vec3_dot(normal, tex_vec3_load(given)) < 0;
        if (!tex_vec3_is_zero(normal))
            give_normal(search, fan[i].corner, tex_vec3_scale(normal, reversed ? -1 : 1));
    }
}

static void study_fan(crease_search *search, blade *fan, uint32_t *sectors, uint32_t count) {
    bool splits = search->weighs_areas;
    for (uint32_t i = 0; i < count; i++)
        search->waiting[vertex_at(search, previous_corner(fan[i].corner))] = i + 1;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t own = fan[i].corner;
        const uint32_t end = vertex_at(search, tex_next_corner(own));
        if (!search->waiting[end])
            continue;
        const uint32_t j = search->waiting[end] - 1;
        const uint32_t other = previous_corner(fan[j].corner);
        const uint32_t *vertices = search->indices;
        const double bend = tex_vec3_dot(fan[i].face, fan[j].face);
        const bool hard =
            agreement(search, vertices[own], vertices[fan[j].corner]) < AGREE ||
            agreement(search, vertices[tex_next_corner(own)], vertices[other]) < AGREE;
        const bool sharp = search->sharp && bend < SHARP && fan[i].area > 0 && fan[j].area > 0;
        splits |= sharp && !hard;
        if (!hard && !sharp) {
            tex_sets_join(sectors, i, j);
            tex_sets_join(search->shell->patches, own / 3, other / 3);
        } else if (bend > FOLDED && (vertex_at(search, own) < end || !search->suspects[end])) {
            tex_buffer_append(&search->creases, &(tex_crease){{own, other}}, sizeof(tex_crease));
        }
    }
    for (uint32_t i = 0; i < count; i++)
        search->waiting[vertex_at(search, previous_corner(fan[i].corner))] = 0;
    if (splits)
        give_sector_normals(search, fan, sectors, count);
}

/* Chains the corners of each suspect through `links`, and joins the faces round other vertices. */
static size_t chain_corners(const crease_search *search, uint32_t *heads, uint32_t *links) {
    const tex_mesh *mesh = search->shell->mesh;
    size_t widest = 0;
    for (uint32_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
        const uint32_t vertex = vertex_at(search, corner);
        if (search->suspects[vertex]) {
            links[corner] = heads[vertex];
            search->waiting[vertex]++;
            widest = TEX_MAX(widest, search->waiting[vertex]);
        } else if (heads[vertex]) {
            tex_sets_join(search->shell->patches, corner / 3, (heads[vertex] - 1) / 3);
        }
        heads[vertex] = corner + 1;
    }
    memset(search->waiting, 0, mesh->vertex_count * sizeof *search->waiting);
    return widest;
}

static bool study_fans(crease_search *search) {
    tex_shell *shell = search->shell;
    const tex_mesh *mesh = shell->mesh;
    uint32_t *heads = calloc(mesh->vertex_count, sizeof *heads);
    uint32_t *links = calloc(mesh->triangle_count, 3 * sizeof *links);
    search->waiting = calloc(mesh->vertex_count, sizeof *search->waiting);
    shell->patches = tex_sets_create(mesh->triangle_count);
    shell->normal_rows = calloc(mesh->triangle_count, sizeof *shell->normal_rows);
    const bool ready = heads && links && search->waiting && shell->patches && shell->normal_rows;
    const size_t widest = ready ? chain_corners(search, heads, links) : 0;
    blade *fan = calloc(widest + 1, sizeof *fan);
    uint32_t *sectors = calloc(widest + 1, sizeof *sectors);
    const bool allocated = ready && fan && sectors;
    for (uint32_t vertex = 0; allocated && vertex < mesh->vertex_count; vertex++) {
        uint32_t count = 0;
        for (uint32_t at = search->suspects[vertex] ? heads[vertex] : 0; at; at = links[at - 1]) {
            const tex_vec3 face = tex_shell_face(shell, (at - 1) / 3);
            fan[count] = (blade){at - 1, tex_vec3_unit(face), .area = tex_vec3_length(face)};
            sectors[count] = count;
            count++;
        }
        study_fan(search, fan, sectors, count);
    }
    for (uint32_t triangle = 0; allocated && triangle < mesh->triangle_count; triangle++)
        shell->patches[triangle] = tex_sets_find(shell->patches, triangle);
    free(heads);
    free(links);
    free(search->waiting);
    free(fan);
    free(sectors);
    return allocated && !search->creases.failed && !search->normals.failed;
}

tex_status tex_find_creases(tex_shell *shell, bool sharp, tex_error *error) {
    const tex_mesh *mesh = shell->mesh;
    crease_search search = {.shell = shell,
                            .indices = mesh->indices,
                            .sharp = sharp,
                            .weighs_areas = sharp && !mesh->has_normals,
                            .welded =
                                tex_weld_vertices(mesh->positions, NULL, NULL, mesh->vertex_count),
                            .suspects = calloc(mesh->vertex_count, 1)};
    const bool done = search.welded && search.suspects && mark_suspects(&search) &&
                      (!memchr(search.suspects, 1, mesh->vertex_count) || study_fans(&search));
    shell->creases = (void *)search.creases.data;
    shell->crease_count = search.creases.size / sizeof *shell->creases;
    shell->corner_normals = (void *)search.normals.data;
    free(search.welded);
    free(search.suspects);
    return done ? TEX_OK : TEX_FAIL_MEMORY(error);
}

#include "bake/bending.h"

#include "bake/solids.h"
#include "mesh/builder.h"

#include <stdlib.h>

/* Points stand for cubes with this many to a radius. */
#define FINENESS 3
/* The most curved area, in squared radii, that is turned into points. */
#define MOST_AREA 1e5
/* In curvature times radius: what counts as flat, and how far a face yields to its neighbours. That
 * is enough to hide facets, and too little to smear a fillet. */
#define FLAT 1e-4
#define YIELD 0.15

/* Half the divergence of the interpolated normals. */
static double face_curvature(const tex_shell *shell, uint32_t triangle, double *area) {
    const tex_vec3 face = tex_shell_face(shell, triangle);
    const double squared = tex_vec3_dot(face, face);
    const uint32_t first = 3 * triangle;
    const tex_vec3 origin = tex_corner_position(shell, first);
    const tex_vec3 normal = tex_corner_normal(shell, first);
    const tex_vec3 turn =
        tex_vec3_sub(tex_vec3_cross(tex_vec3_sub(tex_corner_position(shell, first + 1), origin),
                                    tex_vec3_sub(tex_corner_normal(shell, first + 2), normal)),
                     tex_vec3_cross(tex_vec3_sub(tex_corner_position(shell, first + 2), origin),
                                    tex_vec3_sub(tex_corner_normal(shell, first + 1), normal)));
    *area = sqrt(squared) / 2;
    /* A file's normals may point against its winding, and then they are right. */
    const tex_vec3 sum = tex_vec3_add(normal, tex_vec3_add(tex_corner_normal(shell, first + 1),
                                                           tex_corner_normal(shell, first + 2)));
    const bool turned = shell->inside_out && tex_vec3_dot(face, sum) > 0;
    return squared > 0 ? (turned ? -0.5 : 0.5) * tex_vec3_dot(face, turn) / squared : 0;
}

/* Each vertex gets the mean of its faces', by area. */
static float *average_curvatures(const tex_shell *shell, double radius, double *curved_area) {
    const tex_mesh *mesh = shell->mesh;
    uint32_t *welded = tex_weld_vertices(mesh->positions, mesh->normals, NULL, mesh->vertex_count);
    float *areas = calloc(mesh->vertex_count, sizeof *areas);
    float *sums = welded && areas ? calloc(mesh->vertex_count, sizeof *sums) : NULL;
    for (uint32_t triangle = 0; sums && triangle < mesh->triangle_count; triangle++) {
        double area = 0;
        const double curvature = face_curvature(shell, triangle, &area);
        *curved_area += fabs(curvature * radius) > FLAT ? area : 0;
        for (size_t i = 0; i < 3; i++) {
            const uint32_t vertex = welded[mesh->indices[3 * (size_t)triangle + i]];
            sums[vertex] += (float)(curvature * area);
            areas[vertex] += (float)area;
        }
    }
    for (uint32_t vertex = 0; sums && vertex < mesh->vertex_count; vertex++)
        sums[vertex] = welded[vertex] < vertex ? sums[welded[vertex]]
                       : areas[vertex] > 0     ? sums[vertex] / areas[vertex]
                                               : 0;
    free(welded);
    free(areas);
    return sums;
}

static double yielded(const tex_bending *bending, const tex_shell *shell, tex_barycentric at,
                      double own) {
    const float *curvatures = bending->curvatures[shell - bending->baker->shells];
    const uint32_t *corners = shell->mesh->indices + 3 * (size_t)at.triangle;
    const float shared = curvatures[corners[0]] * (1 - at.u - at.v) +
                         curvatures[corners[1]] * at.u + curvatures[corners[2]] * at.v;
    const double most = YIELD / bending->radius;
    return tex_clamp((double)shared, own - most, own + most);
}

double tex_curvature_at(const tex_bending *bending, const tex_shell *shell, tex_barycentric at) {
    double area = 0;
    const double own = face_curvature(shell, at.triangle, &area);
    return fabs(own * bending->radius) > FLAT ? yielded(bending, shell, at, own) : 0;
}

/* An open-addressed table. A bend's position and normal are means, by the size of each amount. */
typedef struct gathering {
    tex_bending *bending;
    const tex_shell *shell;
    uint32_t solid;
    double cell;
    size_t capacity; /* a power of 2 */
    bool failed;
} gathering;

static tex_bend *slot_for(tex_bend *slots, size_t capacity, uint64_t key, uint32_t solid) {
    size_t at = (size_t)(key * 0x9e3779b97f4a7c15U >> 32) & (capacity - 1);
    while (slots[at].key && (slots[at].key != key || slots[at].solid != solid))
        at = (at + 1) & (capacity - 1);
    return &slots[at];
}

static bool make_room(gathering *table) {
    tex_bending *bending = table->bending;
    if (table->failed || 2 * bending->count < table->capacity)
        return !table->failed;
    const size_t capacity = TEX_MAX(2 * table->capacity, 1024);
    tex_bend *slots = calloc(capacity, sizeof *slots);
    table->failed = !slots;
    if (!slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++) {
        if (bending->bends[i].key)
            *slot_for(slots, capacity, bending->bends[i].key, bending->bends[i].solid) =
                bending->bends[i];
    }
    free(bending->bends);
    bending->bends = slots;
    table->capacity = capacity;
    return true;
}

/* Convex and concave stay apart, and so do the two sides of a thin wall. */
static void gather(gathering *table, tex_vec3 position, tex_vec3 normal, double amount) {
    const float size = (float)fabs(amount);
    if (size < 1e-30F || !make_room(table))
        return;
    const double along = fabs(normal.x) > fabs(normal.y) ? normal.x : normal.y;
    const bool forward = (fabs(along) > fabs(normal.z) ? along : normal.z) > 0;
    const uint64_t key =
        tex_cell_key(position, table->cell) << 2 | (uint64_t)forward << 1 | (amount > 0);
    tex_bend *bend = slot_for(table->bending->bends, table->capacity, key, table->solid);
    table->bending->count += !bend->key;
    bend->key = key;
    bend->solid = table->solid;
    bend->amount += (float)amount;
    const double share = (double)(size / fabsf(bend->amount));
    tex_vec3_store(bend->position, tex_vec3_mix(tex_vec3_load(bend->position), position, share));
    tex_vec3_store(bend->normal, tex_vec3_mix(tex_vec3_load(bend->normal), normal, share));
}

static size_t pieces_of(const gathering *table, double length) {
    return (size_t)tex_clamp(length / table->cell + 1, 1, 1 << 16);
}

/* Cuts a face into columns that stand on its longest edge, so that a sliver has few pieces. */
static void gather_face(gathering *table, uint32_t triangle) {
    const tex_shell *shell = table->shell;
    double area = 0;
    const double own = face_curvature(shell, triangle, &area);
    if (fabs(own * table->bending->radius) <= FLAT)
        return;
    table->solid = tex_solid_of(shell, triangle);
    tex_vec3 corners[3];
    for (uint32_t i = 0; i < 3; i++)
        corners[i] = tex_corner_position(shell, 3 * triangle + i);
    size_t a = 0;
    double squared = 0;
    for (size_t i = 0; i < 3; i++) {
        const tex_vec3 edge = tex_vec3_sub(corners[(i + 1) % 3], corners[i]);
        a = tex_vec3_dot(edge, edge) > squared ? i : a;
        squared = TEX_MAX(squared, tex_vec3_dot(edge, edge));
    }
    tex_barycentric at = {triangle, 1.0F / 3, 1.0F / 3};
    const double outward = shell->inside_out ? -0.5 / area : 0.5 / area;
    const tex_vec3 face = tex_vec3_scale(tex_shell_face(shell, triangle), outward);
    const tex_vec3 normal =
        shell->inside_out
            ? face
            : tex_vec3_scale(face, tex_vec3_dot(face, tex_shell_normal(shell, at)) < 0 ? -1 : 1);
    const size_t columns = pieces_of(table, sqrt(squared));
    if (columns == 1) {
        gather(table, tex_shell_position(shell, at), normal, own * area);
        return;
    }
    const size_t b = (a + 1) % 3;
    const size_t c = (a + 2) % 3;
    const double foot =
        tex_vec3_dot(tex_vec3_sub(corners[c], corners[a]), tex_vec3_sub(corners[b], corners[a])) /
        squared;
    double passed = 0;
    for (size_t column = 0; column < columns; column++) {
        const double end = (double)(column + 1) / (double)columns;
        const double x = end - 0.5 / (double)columns;
        const double top = x < foot ? x / foot : (1 - x) / (1 - foot);
        const double share = column + 1 == columns ? 1
                             : end < foot          ? end * end / foot
                                                   : 1 - (1 - end) * (1 - end) / (1 - foot);
        const size_t rows = pieces_of(table, top * 2 * area / sqrt(squared));
        for (size_t row = 0; row < rows; row++) {
            double weights[3];
            weights[c] = top * ((double)row + 0.5) / (double)rows;
            weights[b] = x - foot * weights[c];
            weights[a] = 1 - weights[b] - weights[c];
            at = (tex_barycentric){triangle, (float)weights[1], (float)weights[2]};
            gather(table, tex_shell_position(shell, at), normal,
                   yielded(table->bending, shell, at, own) * area * (share - passed) /
                       (double)rows);
        }
        passed = share;
    }
}

/* A hard edge bends by half its angle along its length. */
static void gather_crease(gathering *table, const tex_crease *crease) {
    const tex_shell *shell = table->shell;
    const tex_vec3 start = tex_corner_position(shell, crease->corners[0]);
    const tex_vec3 edge = tex_vec3_sub(tex_corner_position(shell, crease->corners[1]), start);
    const tex_vec3 face = tex_shell_face(shell, crease->corners[0] / 3);
    const size_t pieces = pieces_of(table, tex_vec3_length(edge));
    table->solid = tex_solid_of(shell, crease->corners[0] / 3);
    for (size_t i = 0; i < pieces; i++) {
        const double share = ((double)i + 0.5) / (double)pieces;
        const tex_vec3 own = tex_crease_normal(shell, crease, 0, share);
        const tex_vec3 other = tex_crease_normal(shell, crease, 1, share);
        const bool against = tex_vec3_dot(face, own) < 0;
        const double angle = atan2(tex_vec3_dot(tex_vec3_cross(own, other), tex_vec3_unit(edge)),
                                   tex_vec3_dot(own, other));
        gather(table, tex_vec3_step(start, edge, share),
               tex_vec3_scale(tex_vec3_unit(tex_vec3_add(own, other)),
                              shell->inside_out && !against ? -1 : 1),
               (shell->inside_out || against ? -angle : angle) / 2 * tex_vec3_length(edge) /
                   (double)pieces);
    }
}

/* Seen from outside, solids always meet in a crease. Faces that lie against each other make none.
 */
static void gather_junction(void *state, const tex_junction *junction) {
    gathering *table = state;
    const double angle = tex_vec3_angle(junction->normals[0], junction->normals[1]);
    const double length = tex_vec3_length(tex_vec3_sub(junction->ends[1], junction->ends[0]));
    const size_t pieces = angle < 0.95 * TEX_PI ? pieces_of(table, length) : 0;
    table->solid = 0;
    for (size_t i = 0; i < pieces; i++)
        gather(
            table,
            tex_vec3_mix(junction->ends[0], junction->ends[1], ((double)i + 0.5) / (double)pieces),
            tex_vec3_unit(tex_vec3_add(junction->normals[0], junction->normals[1])),
            -angle / 2 * length / (double)pieces);
}

static int compare_bends(const void *first, const void *second) {
    const tex_bend *a = first;
    const tex_bend *b = second;
    if (a->key != b->key)
        return a->key > b->key ? 1 : -1;
    return (a->amount > b->amount) - (a->amount < b->amount);
}

static void sort_bends(tex_bending *bending, size_t capacity) {
    bending->count = 0;
    for (size_t i = 0; i < capacity; i++) {
        tex_bend bend = bending->bends[i];
        if (!bend.key)
            continue;
        bend.key = tex_cell_key(tex_vec3_load(bend.position), TEX_BEND_CELL * bending->radius);
        bending->bends[bending->count++] = bend;
    }
    if (bending->count > 0)
        qsort(bending->bends, bending->count, sizeof *bending->bends, compare_bends);
}

tex_status tex_bending_create(tex_bending *bending, const tex_baker *baker, double radius,
                              tex_error *error) {
    *bending = (tex_bending){.baker = baker,
                             .radius = radius,
                             .curvatures = calloc(baker->shell_count, sizeof(float *))};
    if (!bending->curvatures)
        return TEX_FAIL_MEMORY(error);
    double curved_area = 0;
    for (size_t i = 0; i < baker->shell_count; i++) {
        bending->curvatures[i] = average_curvatures(&baker->shells[i], radius, &curved_area);
        if (!bending->curvatures[i])
            return TEX_FAIL_MEMORY(error);
    }
    bending->edges_only = curved_area > MOST_AREA * radius * radius;
    gathering table = {.bending = bending, .cell = radius / FINENESS};
    for (size_t i = 0; i < baker->shell_count; i++) {
        const tex_shell *shell = table.shell = &baker->shells[i];
        for (uint32_t t = 0; t < shell->mesh->triangle_count && !bending->edges_only; t++)
            gather_face(&table, t);
        for (size_t crease = 0; crease < shell->crease_count; crease++)
            gather_crease(&table, &shell->creases[crease]);
    }
    if (baker->has_junctions)
        TEX_TRY(tex_visit_junctions(baker, gather_junction, &table, error));
    sort_bends(bending, table.capacity);
    return table.failed ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

void tex_bending_free(tex_bending *bending) {
    for (size_t i = 0; bending->curvatures && i < bending->baker->shell_count; i++)
        free(bending->curvatures[i]);
    free(bending->curvatures);
    free(bending->bends);
    *bending = (tex_bending){0};
}

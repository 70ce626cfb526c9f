#include "bake/atlas.h"

#include "bake/disjoint_sets.h"
#include "core/image.h"
#include "mesh/builder.h"

#include <string.h>

/* In UV. Exporters' rounding leaves faces of the next tile this far over its border. */
#define TILE_SLACK 1e-5

enum { TILES_IN_A_ROW = 10, MOST_COPIES = 4 };

const char *tex_bake_part_name(const tex_mesh_part *part) {
    return part->material ? part->material->name : "default";
}

tex_uv_triangle tex_uv_face_of(const tex_atlas *atlas, const tex_atlas_face *face) {
    const double left = atlas->origin[0] - (double)face->shift[0];
    const double bottom = atlas->origin[1] - (double)face->shift[1];
    tex_uv_triangle t = {0};
    for (size_t i = 0; i < 3; i++) {
        const size_t vertex = atlas->mesh->indices[3 * (size_t)face->triangle + i];
        const float *uv = atlas->mesh->uvs + 2 * vertex;
        t.x[i] = ((double)uv[0] * atlas->tile[0] - left) * atlas->width;
        t.y[i] = (1 - ((double)uv[1] * atlas->tile[1] - bottom)) * atlas->height;
    }
    t.area = ((t.x[2] - t.x[0]) * (t.y[1] - t.y[0]) - (t.x[1] - t.x[0]) * (t.y[2] - t.y[0])) / 2;
    for (size_t i = 0; i < 3 && t.area != 0; i++) {
        const size_t j = (i + 1) % 3;
        const size_t k = (i + 2) % 3;
        t.w[i][0] = (t.y[k] - t.y[j]) / (2 * t.area);
        t.w[i][1] = (t.x[j] - t.x[k]) / (2 * t.area);
        t.w[i][2] = -t.w[i][0] * t.x[j] - t.w[i][1] * t.y[j];
    }
    return t;
}

tex_uv_triangle tex_uv_triangle_of(const tex_atlas *atlas, uint32_t triangle) {
    return tex_uv_face_of(atlas, &(tex_atlas_face){.triangle = triangle});
}

static double least(const double values[3]) {
    return fmin(values[0], fmin(values[1], values[2]));
}

static double most(const double values[3]) {
    return fmax(values[0], fmax(values[1], values[2]));
}

/* What was seen of the faces that got no texels. */
typedef struct face_census {
    bool has_part;
    bool has_uvs;
    bool has_several_tiles;
    double tile[2];
} face_census;

static void add_if_in_tile(tex_atlas *atlas, tex_atlas_face face) {
    const tex_uv_triangle t = tex_uv_face_of(atlas, &face);
    const double width = atlas->width;
    const double height = atlas->height;
    if (most(t.x) > TILE_SLACK * width && least(t.x) < (1 - TILE_SLACK) * width &&
        most(t.y) > TILE_SLACK * height && least(t.y) < (1 - TILE_SLACK) * height)
        atlas->faces[atlas->face_count++] = face;
}

static void consider_face(tex_atlas *atlas, uint32_t triangle, face_census *census) {
    const tex_uv_triangle t = tex_uv_triangle_of(atlas, triangle);
    const double width = atlas->width;
    const double height = atlas->height;
    if (t.area == 0)
        return;
    const double u = floor(atlas->origin[0] + (t.x[0] + t.x[1] + t.x[2]) / (3 * width));
    const double v = floor(atlas->origin[1] + 1 - (t.y[0] + t.y[1] + t.y[2]) / (3 * height));
    census->has_several_tiles |= census->has_uvs && (u != census->tile[0] || v != census->tile[1]);
    census->has_uvs = true;
    census->tile[0] = u;
    census->tile[1] = v;
    /* The shifts that bring its highest and its lowest UVs up to 0 and beyond. */
    const double repeats = atlas->origin[0] == 0 && atlas->origin[1] == 0;
    double first[2] = {repeats * fmax(ceil(-most(t.x) / width), 0),
                       repeats * fmax(ceil(least(t.y) / height - 1), 0)};
    const double last[2] = {repeats * fmax(ceil(-least(t.x) / width), 0),
                            repeats * fmax(ceil(most(t.y) / height - 1), 0)};
    /* A face that crosses 1 lies in no other UDIM tile, so it too is read as it repeats. */
    const bool crosses[2] = {least(t.x) < (1 - TILE_SLACK) * width &&
                                 most(t.x) > (1 + TILE_SLACK) * width,
                             most(t.y) > TILE_SLACK * height && least(t.y) < -TILE_SLACK * height};
    for (size_t axis = 0; axis < 2; axis++)
        first[axis] -= repeats * (crosses[axis] && last[axis] == 0);
    const size_t before = atlas->face_count;
    for (uint32_t i = 0; i < MOST_COPIES; i++) {
        const double right = first[0] + (i & 1), up = first[1] + (i >> 1);
        if (right <= last[0] && up <= last[1])
            add_if_in_tile(atlas,
                           (tex_atlas_face){triangle, 0, t.area < 0, {(float)right, (float)up}});
    }
    atlas->other_faces += atlas->face_count == before;
}

static face_census collect_faces(tex_atlas *atlas, const char *name) {
    face_census census = {0};
    atlas->other_faces = 0;
    for (size_t i = 0; i < atlas->mesh->part_count; i++) {
        const tex_mesh_part *part = &atlas->mesh->parts[i];
        if (name && !tex_same_word(name, tex_bake_part_name(part)))
            continue;
        census.has_part = true;
        for (uint32_t t = 0; t < part->triangle_count; t++)
            consider_face(atlas, part->first_triangle + t, &census);
    }
    return census;
}

static tex_status choose_faces(tex_atlas *atlas, const tex_atlas_params *params, tex_error *error) {
    const uint32_t tile = params->uv_tile ? params->uv_tile - TEX_FIRST_UV_TILE : 0;
    const uint32_t row = tile / TILES_IN_A_ROW;
    atlas->origin[0] = tile % TILES_IN_A_ROW;
    atlas->origin[1] = row;
    const face_census census = collect_faces(atlas, params->part);
    if (!census.has_part)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "has no part \"%s\"; its first is \"%s\"",
                        params->part, tex_bake_part_name(atlas->mesh->parts));
    if (!census.has_uvs)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "has no UVs (texture coordinates), so there is nowhere to put a map; "
                        "unwrap it, and export it with UVs");
    if (atlas->face_count == 0 && !params->uv_tile && !census.has_several_tiles) {
        memcpy(atlas->origin, census.tile, sizeof atlas->origin); /* textures repeat */
        collect_faces(atlas, params->part);
    }
    if (atlas->face_count > 0)
        return TEX_OK;
    if (census.tile[0] < 0 || census.tile[0] >= TILES_IN_A_ROW || census.tile[1] < 0)
        return TEX_FAIL(error, TEX_ERROR_ARGUMENT,
                        "has no faces in UV tile %u; move its UVs into 0..1",
                        tile + TEX_FIRST_UV_TILE);
    return TEX_FAIL(error, TEX_ERROR_ARGUMENT, "has no faces in UV tile %u; try --uv-tile %.0f",
                    tile + TEX_FIRST_UV_TILE,
                    TEX_FIRST_UV_TILE + census.tile[0] + TILES_IN_A_ROW * census.tile[1]);
}

static int compare_precedence(const void *first, const void *second) {
    const tex_atlas_face *a = first;
    const tex_atlas_face *b = second;
    if (tex_face_is_shifted(a) != tex_face_is_shifted(b))
        return tex_face_is_shifted(a) ? 1 : -1;
    if (a->mirrored != b->mirrored)
        return a->mirrored ? 1 : -1;
    if (a->island != b->island)
        return a->island > b->island ? 1 : -1;
    if (a->triangle != b->triangle)
        return a->triangle > b->triangle ? 1 : -1;
    const size_t axis = a->shift[0] == b->shift[0];
    return (a->shift[axis] > b->shift[axis]) - (a->shift[axis] < b->shift[axis]);
}

/* Faces are of one island if they share a position and its UV, and are mirrored alike. */
static bool find_islands(tex_atlas *atlas) {
    const tex_mesh *mesh = atlas->mesh;
    uint32_t *welded = tex_weld_vertices(mesh->positions, NULL, mesh->uvs, mesh->vertex_count);
    uint32_t *users = calloc(mesh->vertex_count, 2 * sizeof *users); /* a face plus 1 */
    uint32_t *islands = tex_sets_create(atlas->face_count);
    const bool allocated = welded && users && islands;
    for (uint32_t i = 0; allocated && i < atlas->face_count; i++) {
        const tex_atlas_face *face = &atlas->faces[i];
        for (size_t corner = 0; corner < 3; corner++) {
            const size_t vertex = welded[mesh->indices[3 * (size_t)face->triangle + corner]];
            uint32_t *user = &users[2 * vertex + face->mirrored];
            if (*user)
                tex_sets_join(islands, *user - 1, i);
            *user = i + 1;
        }
    }
    for (uint32_t i = 0; allocated && i < atlas->face_count; i++)
        atlas->faces[i].island = tex_sets_find(islands, i);
    free(welded);
    free(users);
    free(islands);
    qsort(atlas->faces, atlas->face_count, sizeof *atlas->faces, compare_precedence);
    return allocated;
}

typedef enum tile_cover { MISSES_TILE, TOUCHES_TILE, FILLS_TILE } tile_cover;

static tile_cover cover_of(const tex_uv_triangle *t, size_t column, size_t row) {
    const double half = TEX_TILE_SIDE / 2.0;
    const double x = (double)column * TEX_TILE_SIDE + half;
    const double y = (double)row * TEX_TILE_SIDE + half;
    tile_cover cover = FILLS_TILE;
    for (size_t i = 0; i < 3; i++) {
        const double middle = t->w[i][0] * x + t->w[i][1] * y + t->w[i][2];
        const double spread = (fabs(t->w[i][0]) + fabs(t->w[i][1])) * half;
        if (middle < -spread)
            return MISSES_TILE;
        if (middle < spread)
            cover = TOUCHES_TILE;
    }
    return cover;
}

static size_t tile_of(double texel, uint32_t side) {
    return (size_t)tex_clamp(texel, 0, side - 1) / TEX_TILE_SIDE;
}

/* Counts each tile's faces, or once there are `bins`, lists them. Under two faces that fill a tile
 * no other can matter, which keeps a deep stack of faces cheap. */
static void bin_faces(tex_atlas *atlas, uint8_t *fills) {
    memset(fills, 0, atlas->tile_count);
    for (uint32_t face = 0; face < atlas->face_count; face++) {
        const tex_uv_triangle t = tex_uv_face_of(atlas, &atlas->faces[face]);
        const size_t left = tile_of(least(t.x), atlas->width);
        const size_t right = tile_of(most(t.x), atlas->width);
        const size_t bottom = tile_of(most(t.y), atlas->height);
        for (size_t row = tile_of(least(t.y), atlas->height); row <= bottom; row++) {
            for (size_t column = left; column <= right; column++) {
                const size_t tile = row * atlas->tiles_across + column;
                const tile_cover cover = fills[tile] < 2 ? cover_of(&t, column, row) : MISSES_TILE;
                if (cover == MISSES_TILE)
                    continue;
                fills[tile] = (uint8_t)(fills[tile] + (cover == FILLS_TILE));
                if (atlas->bins)
                    atlas->bins[atlas->bin_starts[tile + 1]++] = face;
                else
                    atlas->bin_starts[tile + 2]++;
            }
        }
    }
}

static bool sort_into_tiles(tex_atlas *atlas) {
    uint8_t *fills = malloc(atlas->tile_count);
    atlas->bin_starts = calloc(atlas->tile_count + 2, sizeof *atlas->bin_starts);
    if (fills && atlas->bin_starts) {
        bin_faces(atlas, fills);
        for (size_t tile = 0; tile < atlas->tile_count; tile++)
            atlas->bin_starts[tile + 2] += atlas->bin_starts[tile + 1];
        atlas->bins = calloc(atlas->bin_starts[atlas->tile_count + 1] + 1, sizeof *atlas->bins);
        if (atlas->bins)
            bin_faces(atlas, fills);
    }
    free(fills);
    return atlas->bins != NULL;
}

static tex_status start_atlas(tex_atlas *atlas, const tex_mesh *mesh,
                              const tex_atlas_params *params, tex_error *error) {
    *atlas = (tex_atlas){.mesh = mesh,
                         .width = params->width,
                         .height = params->height,
                         .samples = TEX_MAX(params->samples, 1)};
    for (size_t axis = 0; axis < 2; axis++)
        atlas->tile[axis] = params->tile[axis] > 0 ? (double)params->tile[axis] : 1;
    TEX_TRY(tex_check_size(params->width, params->height, error));
    atlas->tiles_across = (atlas->width + TEX_TILE_SIDE - 1) / TEX_TILE_SIDE;
    atlas->tile_count = atlas->tiles_across * ((atlas->height + TEX_TILE_SIDE - 1) / TEX_TILE_SIDE);
    atlas->faces = calloc(mesh->triangle_count, MOST_COPIES * sizeof *atlas->faces);
    if (!atlas->faces)
        return TEX_FAIL_MEMORY(error);
    return tex_at(mesh->file_count ? mesh->files[0] : "the shape",
                  choose_faces(atlas, params, error), error);
}

tex_status tex_check_atlas(const tex_mesh *mesh, tex_atlas_params params, tex_error *error) {
    tex_atlas atlas;
    const tex_status status = start_atlas(&atlas, mesh, &params, error);
    tex_atlas_free(&atlas);
    return status;
}

tex_status tex_atlas_create(tex_atlas *atlas, const tex_mesh *mesh, const tex_atlas_params *params,
                            tex_error *error) {
    TEX_TRY(start_atlas(atlas, mesh, params, error));
    return find_islands(atlas) && sort_into_tiles(atlas) ? TEX_OK : TEX_FAIL_MEMORY(error);
}

void tex_atlas_free(tex_atlas *atlas) {
    free(atlas->faces);
    free(atlas->bin_starts);
    free(atlas->bins);
    *atlas = (tex_atlas){0};
}

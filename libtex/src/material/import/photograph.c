/* A lone picture that does not tile yet is tiled by a recipe, and running that here tells its size.
 * A set that does not tile stays as it is, and its recipes do not wrap. */
#include "maps/tile/parts.h"
#include "material/import/sets.h"

#include <math.h>

enum { LEAST_SIDE = 64, MOST_SIDE = 4096, MOST_REPEATS = 5 };

static bool is_lone_picture(const tex_texture_set *set) {
    const tex_set_image *albedo = set->maps[TEX_KIND_ALBEDO].image;
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++) {
        if ((set->maps[kind].image != NULL) != (kind == TEX_KIND_ALBEDO))
            return false;
    }
    return albedo && !albedo->pixels.uses_alpha;
}

static tex_status try_tiling(tex_texture_set *set, tex_stream *stream, tex_error *error) {
    const tex_image *image = NULL;
    const bool is_lone = is_lone_picture(set);
    TEX_TRY(tex_stream_settle(
        stream, (tex_meaning){.role = is_lone ? TEX_ROLE_COLOR : TEX_ROLE_DATA}, 0, error));
    TEX_TRY(tex_stream_snapshot(stream, &image, error));
    const bool tiles = tex_tiles_already(image);
    set->clamps = !tiles && !is_lone;
    if (tiles || !is_lone)
        return TEX_OK;
    tex_tile_params params = tex_tile_defaults();
    params.flatten = true;
    TEX_TRY(tex_stream_tile(stream, &params, error));
    set->tiled = stream->shape;
    return TEX_OK;
}

/* A joint along the border can hide that one map tiles, so any of them is proof enough. */
tex_status tex_plan_tiling(tex_texture_set *set, const tex_context *context, tex_error *error) {
    static const tex_kind kinds[] = {TEX_KIND_HEIGHT, TEX_KIND_NORMAL, TEX_KIND_ALBEDO};
    for (size_t i = 0; i < TEX_COUNT_OF(kinds); i++) {
        const tex_set_image *image = set->maps[kinds[i]].image;
        if (!image || TEX_MIN(image->shape.width, image->shape.height) < LEAST_SIDE)
            continue;
        tex_stream *stream = NULL;
        tex_status status = tex_stream_open(&stream, image->path, context, error);
        if (status == TEX_OK)
            status = try_tiling(set, stream, error);
        tex_stream_close(stream);
        if (status == TEX_ERROR_MEMORY || status == TEX_ERROR_CANCELLED)
            return status;
        if (!set->clamps)
            break;
    }
    return TEX_OK;
}

static uint32_t nearest_power_of_two(double side) {
    return (uint32_t)tex_clamp(exp2(round(log2(side))), 1, MOST_SIDE);
}

/* The fewest repeats of the longer side that a whole number of the shorter about matches. A
 * fraction would leave a seam on any mesh that closes on itself. */
static uint32_t repeats_for(double proportion) {
    const double close_enough = 0.05;
    uint32_t best = 1;
    double least = HUGE_VAL;
    for (uint32_t repeats = 1; repeats <= MOST_REPEATS && least > close_enough; repeats++) {
        const double miss = fabs(round(repeats * proportion) / (repeats * proportion) - 1);
        best = miss < least - 1e-9 ? repeats : best;
        least = fmin(least, miss);
    }
    return best;
}

/* The shorter side follows the longer, so that texels stay as nearly square as they can. */
void tex_print_tiling(tex_buffer *json, tex_shape tiled) {
    const double longer = TEX_MAX(tiled.width, tiled.height);
    const double scale = nearest_power_of_two(longer) / longer;
    tex_buffer_print(json, ",\n  \"size\": \"%ux%u\"", nearest_power_of_two(tiled.width * scale),
                     nearest_power_of_two(tiled.height * scale));
    const double span = longer * repeats_for(longer / TEX_MIN(tiled.width, tiled.height));
    const long across = lround(span / tiled.width), down = lround(span / tiled.height);
    /* The sphere is twice as wide as it is high, which a stated `tile` does not allow for. */
    if (across != down)
        tex_buffer_print(json, ",\n  \"preview\": { \"mesh\": \"plane\", \"tile\": [%ld, %ld] }",
                         across, down);
}

#include "material/maker.h"

#include "material/meanings.h"
#include "material/ramps.h"
#include "material/steps.h"
#include "pixel/meaning.h"

#include <stdlib.h>
#include <string.h>

/* What a recipe needs to know of an image, besides its pixels and their meaning. */
typedef struct lineage {
    float scale;   /* its size as a share of what it would be if nothing had been shrunk */
    bool deepened; /* it has 16 bits where the commands would have given it 8 */
} lineage;

typedef struct cached_image {
    tex_image image; /* first, for release_image */
    lineage lineage;
} cached_image;

/* An open image, and where it came from. */
typedef struct source {
    tex_stream *stream;
    lineage lineage;
} source;

static tex_map_state *state_of(const tex_maker *maker, const tex_map *map) {
    return &maker->states[map->index];
}

static const cached_image *find_held(const tex_maker *maker, const tex_map *map) {
    return tex_cache_find(maker->cache, state_of(maker, map)->digest);
}

void tex_maker_claim(tex_maker *maker, const tex_map *map) {
    state_of(maker, map)->wanted = true;
    state_of(maker, map)->claims++;
}

void tex_maker_release(tex_maker *maker, const tex_map *map) {
    tex_map_state *state = state_of(maker, map);
    if (state->claims == 0 || --state->claims > 0 || maker->cache->lasts)
        return;
    /* Two maps may have one recipe. */
    for (size_t i = 0; i < maker->material->count; i++) {
        if (maker->states[i].claims && tex_same_hash(maker->states[i].digest, state->digest))
            return;
    }
    tex_cache_drop(maker->cache, state->digest);
}

void tex_maker_settle(tex_maker *maker, const tex_map *map) {
    if (state_of(maker, map)->settled || tex_map_is_alias(map))
        return;
    state_of(maker, map)->settled = true;
    for (size_t i = 0; i < map->need_count; i++)
        tex_maker_release(maker, map->needs[i]);
}

static tex_status open_held(const tex_maker *maker, const cached_image *held, const char *name,
                            source *opened, tex_error *error) {
    TEX_TRY(tex_stream_create(&opened->stream, name, &maker->context, error));
    opened->stream->meaning = held->image.meaning;
    opened->lineage = held->lineage;
    return tex_stream_restart(opened->stream, &held->image, error);
}

static void release_image(void *image) {
    tex_image_free(image);
}

/* Runs what was opened into the cache, unless `status` is a failure, and closes it. */
static tex_status hold(tex_maker *maker, tex_hash digest, source opened, tex_status status,
                       const cached_image **held, tex_error *error) {
    cached_image made = {.lineage = opened.lineage};
    if (status == TEX_OK)
        status = tex_stream_collect(opened.stream, &made.image, error);
    tex_stream_close(opened.stream);
    TEX_TRY(status);
    *held = tex_cache_keep(maker->cache, digest, &made, sizeof made, release_image);
    return *held ? TEX_OK : TEX_FAIL_MEMORY(error);
}

static tex_status shrink_for_draft(const tex_maker *maker, source *opened, tex_error *error) {
    const uint32_t width = opened->stream->shape.width;
    TEX_TRY(tex_stream_cap(opened->stream, (tex_size){.width = maker->draft_side}, error));
    opened->lineage.scale = (float)opened->stream->shape.width / (float)width;
    return TEX_OK;
}

static tex_status read_image(tex_maker *maker, const char *path, source *opened, tex_error *error) {
    TEX_TRY(tex_inputs_open(maker->inputs, &opened->stream, path, &maker->context, error));
    return shrink_for_draft(maker, opened, error);
}

/* A generated map is made once, in full, and a draft shrinks it as it would a file. */
static tex_status open_map(tex_maker *maker, const tex_map *map, const char *name, source *opened,
                           tex_error *error) {
    const cached_image *held = find_held(maker, map);
    if (maker->draft_side && tex_map_is_generated(map)) {
        const tex_hash digest = tex_maker_image_digest(maker, state_of(maker, map)->digest);
        const cached_image *full = held;
        held = tex_cache_find(maker->cache, digest);
        if (!held) {
            source whole = {0};
            tex_status status = open_held(maker, full, name, &whole, error);
            if (status == TEX_OK)
                status = shrink_for_draft(maker, &whole, error);
            TEX_TRY(hold(maker, digest, whole, status, &held, error));
        }
    }
    return open_held(maker, held, name, opened, error);
}

static tex_status hold_image(tex_maker *maker, const char *path, const cached_image **held,
                             tex_error *error) {
    tex_hash digest;
    TEX_TRY(tex_inputs_hash(maker->inputs, path, &digest, error));
    digest = tex_maker_image_digest(maker, digest);
    *held = tex_cache_find(maker->cache, digest);
    if (*held)
        return TEX_OK;
    source opened = {0};
    const tex_status status = read_image(maker, path, &opened, error);
    /* Whether its profile applies depends on the map that reads it. */
    if (status == TEX_OK && opened.stream->profile) {
        tex_stream_close(opened.stream);
        return TEX_OK;
    }
    return hold(maker, digest, opened, status, held, error);
}

static tex_status open_constant(const tex_maker *maker, const tex_map *map, source *opened,
                                tex_error *error) {
    return map->color[0]
               ? tex_stream_color(&opened->stream, map->color, &maker->context, error)
               : tex_stream_constant(&opened->stream, map->constant, &maker->context, error);
}

static tex_status finish_map(const tex_maker *maker, const tex_map *map, tex_stream *stream,
                             tex_error *error) {
    TEX_TRY(tex_give_meaning(maker->material, map, stream, error));
    return map->scaled ? tex_stream_scale(stream, map->factor, map->bias, error) : TEX_OK;
}

/* Opens a file, or a map that is held or is another name for one of those. */
static tex_status open_name(tex_maker *maker, const char *name, bool for_recipe, source *opened,
                            tex_error *error) {
    const tex_map *first = tex_material_named(maker->material, name);
    const tex_map *map = first;
    while (map && tex_map_is_alias(map)) {
        name = map->input;
        map = tex_material_named(maker->material, name);
    }
    const cached_image *held = NULL;
    if (!map && for_recipe && maker->cache->lasts)
        TEX_TRY(hold_image(maker, name, &held, error));
    opened->lineage.scale = 1;
    if (!map)
        TEX_TRY(held ? open_held(maker, held, name, opened, error)
                     : read_image(maker, name, opened, error));
    else if (map->method == TEX_MAP_CONSTANT)
        TEX_TRY(open_constant(maker, map, opened, error));
    else
        TEX_TRY(open_map(maker, map, map->image_name ? map->image_name : name, opened, error));
    return first ? tex_give_meaning(maker->material, first, opened->stream, error) : TEX_OK;
}

/* A recipe that is being run, and what its images have shown so far. */
typedef struct recipe_run {
    tex_maker *maker;
    const tex_map *map;
    lineage lineage; /* of its result; the scale is its first image's, and 0 until then */
    bool has_deepened, has_deep;
} recipe_run;

static tex_status open_image(void *state, const char *name, tex_stream **stream, tex_error *error) {
    recipe_run *run = state;
    source opened = {0};
    const tex_status status = open_name(run->maker, name, true, &opened, error);
    *stream = opened.stream;
    TEX_TRY(status);
    /* The user wrote no recipe that a note could be about. */
    if (run->map->from_layer && !run->map->section)
        opened.stream->context.notice = NULL;
    if (run->lineage.scale == 0)
        run->lineage.scale = opened.lineage.scale;
    run->has_deepened |= opened.lineage.deepened;
    run->has_deep |= !opened.lineage.deepened && opened.stream->shape.sample != TEX_SAMPLE_U8;
    return TEX_OK;
}

static void scale_lengths(const tex_param_table *table, void *params, float scale) {
    for (size_t i = 0; i < table->count; i++) {
        tex_length *length = (void *)((char *)params + table->params[i].offset);
        if (table->params[i].type == TEX_PARAM_LENGTH && length->unit == TEX_UNIT_PIXELS)
            length->value *= scale;
    }
}

/* A map that only recipes read is left unrounded, and those recipes still give the depth that their
 * commands would. */
static void choose_depth(recipe_run *run, const tex_operation_call *call, bool has_image) {
    tex_bits *bits = tex_operation_field(call, "bits");
    const bool narrow = bits && (*bits ? *bits == TEX_BITS_8 : has_image && !run->has_deep);
    if (narrow && (run->map->keeps_precision || run->has_deepened))
        *bits = run->map->keeps_precision ? TEX_BITS_16 : TEX_BITS_8;
    run->lineage.deepened = narrow && run->map->keeps_precision;
}

/* Opens the recipe's images, and fits a copy of its settings to them. End the call even after a
 * failure. */
static tex_status prepare(recipe_run *run, tex_operation_call *call, tex_stream **first,
                          tex_error *error) {
    const tex_map *map = run->map;
    TEX_TRY(tex_operation_copy(call, &map->recipe, error));
    call->context = run->maker->context;
    if (!map->section)
        call->context.notice = NULL;
    call->open_image = open_image;
    call->user = run;
    call->needs_meaning = !tex_map_is_hidden(map);
    call->size = run->maker->material->size;
    TEX_TRY(tex_operation_open_ports(first, call, error));
    if (*first && map->kind && !tex_operation_gives(call) && !tex_operation_states(call, "role"))
        TEX_TRY(tex_give_meaning(run->maker->material, map, *first, error));
    float *cutout = tex_operation_field(call, "cutout");
    if (cutout && *first && !tex_operation_states(call, "cutout") &&
        tex_has_alpha((*first)->shape) &&
        (map->kind == TEX_KIND_ALBEDO || map->kind == TEX_KIND_NORMAL))
        *cutout = run->maker->material->preview.shading.cutout;
    run->lineage.scale = run->lineage.scale > 0 ? run->lineage.scale : 1;
    scale_lengths(call->operation->table(), call->params, run->lineage.scale);
    choose_depth(run, call, *first != NULL);
    return TEX_OK;
}

static tex_status finish_recipe(const recipe_run *run, source *opened, tex_error *error) {
    const tex_kind_info *kind = tex_kind_describe(run->map->kind);
    opened->lineage = run->lineage;
    if (kind && kind->grey)
        TEX_TRY(tex_stream_take_grey(opened->stream, TEX_CHANNEL_LUMA, false, error));
    return finish_map(run->maker, run->map, opened->stream, error);
}

static void end_call(void *call) {
    tex_operation_end(call);
}

static tex_status start_recipe(tex_maker *maker, const tex_map *map, source *opened,
                               tex_error *error) {
    void **memo = map->leader ? &state_of(maker, map->leader)->memo : NULL;
    if (memo && map->leader != map && !*memo) {
        source first = {0};
        const tex_status led = start_recipe(maker, map->leader, &first, error);
        tex_stream_close(first.stream);
        TEX_TRY(led);
    }
    recipe_run run = {maker, .map = map};
    tex_operation_call call;
    tex_status status = prepare(&run, &call, &opened->stream, error);
    call.memo = memo && map->leader != map ? *memo : NULL;
    if (status == TEX_OK)
        status = tex_operation_apply(&opened->stream, &call, error);
    if (memo && !*memo)
        *memo = call.memo;
    if (memo && *memo == call.memo)
        call.memo = NULL;
    if (status != TEX_OK) {
        tex_operation_end(&call);
        return status;
    }
    /* The stream may go on reading the settings. */
    TEX_TRY(tex_stream_keep(opened->stream, &call, sizeof call, end_call, error));
    return finish_recipe(&run, opened, error);
}

static bool has_same_inputs(const tex_operation_call *a, const tex_operation_call *b) {
    bool same = a->operation == b->operation && a->argument_count == b->argument_count;
    for (size_t i = 0; same && i < a->argument_count; i++)
        same = a->arguments[i].port == b->arguments[i].port &&
               !strcmp(a->arguments[i].name, b->arguments[i].name);
    return same;
}

/* The recipes that one pass of an operation with several outputs serves. */
typedef struct shared_pass {
    size_t count;
    recipe_run *runs;
    tex_operation_call *calls;
    tex_image *images;
    bool *lacking; /* by tex_map.index */
} shared_pass;

/* Lists `first`, then the others of its inputs that a wanted map will come to need. */
static void gather_pass(shared_pass *pass, tex_maker *maker, const tex_map *first) {
    pass->runs[pass->count++] = (recipe_run){maker, .map = first};
    for (size_t i = maker->material->count; i-- > 0;) {
        const tex_map *map = maker->material->order[i];
        const tex_map_state *state = state_of(maker, map);
        if (!(state->wanted || pass->lacking[map->index]) || state->file || find_held(maker, map))
            continue;
        for (size_t n = 0; n < map->need_count; n++)
            pass->lacking[map->needs[n]->index] = true;
        bool joins = !state->settled && has_same_inputs(&map->recipe, &first->recipe);
        for (size_t n = 0; joins && n < pass->count; n++)
            joins = !tex_same_hash(state->digest, state_of(maker, pass->runs[n].map)->digest);
        if (joins)
            pass->runs[pass->count++] = (recipe_run){maker, .map = map};
    }
}

static tex_status run_pass(shared_pass *pass, tex_maker *maker, const tex_map *first,
                           tex_error *error) {
    gather_pass(pass, maker, first);
    for (size_t i = 0; i < pass->count; i++)
        TEX_TRY(prepare(&pass->runs[i], &pass->calls[i], &(tex_stream *){NULL}, error));
    TEX_TRY(first->recipe.operation->make(pass->images, pass->calls, pass->count, error));
    for (size_t i = 0; i < pass->count; i++) {
        const tex_map *map = pass->runs[i].map;
        if (!pass->images[i].pixels)
            continue;
        source opened = {0};
        const cached_image *held = NULL;
        tex_status status = tex_stream_take_image(&opened.stream, &pass->images[i], map->key,
                                                  &maker->context, error);
        if (status == TEX_OK)
            status = finish_recipe(&pass->runs[i], &opened, error);
        TEX_TRY(hold(maker, state_of(maker, map)->digest, opened, status, &held, error));
    }
    return TEX_OK;
}

static tex_status hold_pass(tex_maker *maker, const tex_map *first, tex_error *error) {
    const size_t room = maker->material->count;
    shared_pass pass = {0, calloc(room, sizeof *pass.runs), calloc(room, sizeof *pass.calls),
                        calloc(room, sizeof *pass.images), calloc(room, sizeof *pass.lacking)};
    const tex_status status = pass.runs && pass.calls && pass.images && pass.lacking
                                  ? run_pass(&pass, maker, first, error)
                                  : TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < pass.count; i++) {
        tex_operation_end(&pass.calls[i]);
        tex_image_free(&pass.images[i]);
    }
    free(pass.runs);
    free(pass.calls);
    free(pass.images);
    free(pass.lacking);
    return status;
}

static tex_status start_ramp(tex_maker *maker, const tex_map *map, source *opened,
                             tex_error *error) {
    source input = {0};
    tex_status status = TEX_OK;
    if (map->need_count)
        status = open_name(maker, map->input, true, &input, error);
    if (status == TEX_OK)
        status = tex_open_ramp_map(&opened->stream, maker->material, map, input.stream,
                                   &maker->context, error);
    tex_stream_close(input.stream);
    return status;
}

/* The maps that it needs are held already. */
static tex_status start_map(tex_maker *maker, const tex_map *map, source *opened,
                            tex_error *error) {
    opened->lineage.scale = 1;
    if (map->method == TEX_MAP_RECIPE)
        return start_recipe(maker, map, opened, error);
    if (map->method == TEX_MAP_CONSTANT) {
        TEX_TRY(open_constant(maker, map, opened, error));
    } else if (map->method == TEX_MAP_FINISHED) {
        TEX_TRY(open_name(maker, map->input, false, opened, error));
        if (map->kind == TEX_KIND_HEIGHT && !tex_map_is_alias(map) &&
            opened->stream->shape.sample == TEX_SAMPLE_F32) {
            TEX_TRY(tex_stream_extract(opened->stream, map->channel, TEX_SAMPLE_F32, error));
            TEX_TRY(tex_stream_fit_heights(opened->stream, NULL, error));
            TEX_TRY(tex_stream_take_grey(opened->stream, TEX_CHANNEL_LUMA, map->invert, error));
        } else if (!tex_map_is_alias(map) && map->meaning.role != TEX_ROLE_COLOR)
            TEX_TRY(tex_stream_take_grey(opened->stream, map->channel, map->invert, error));
    } else {
        TEX_TRY(start_ramp(maker, map, opened, error));
    }
    return finish_map(maker, map, opened->stream, error);
}

/* Another build may be writing to the same folder. */
tex_status tex_maker_open_file(tex_maker *maker, const tex_map *map, tex_stream **stream,
                               tex_error *error) {
    const tex_map_state *state = state_of(maker, map);
    *stream = NULL;
    if (!state->file)
        return TEX_OK;
    tex_buffer bytes = {0};
    const tex_status status = tex_read_file(&bytes, state->file, SIZE_MAX, NULL);
    if (status == TEX_OK &&
        tex_same_hash(tex_hash_bytes(bytes.data, bytes.size), state->file_content)) {
        TEX_TRY(tex_stream_decode_buffer(stream, &bytes, state->file, &maker->context, error));
        (*stream)->meaning = state->meaning;
    }
    tex_buffer_free(&bytes);
    return status == TEX_ERROR_MEMORY ? TEX_FAIL_MEMORY(error) : TEX_OK;
}

/* Holds the map if its texture is a file that is the very same. */
static tex_status read_back(tex_maker *maker, const tex_map *map, tex_error *error) {
    const tex_map_state *state = state_of(maker, map);
    source opened = {.lineage.scale = 1};
    if (state->meaning.cutout > 0 || map->kind == TEX_KIND_RAMP_MAP ||
        map->write.format > TEX_FORMAT_PNG)
        return TEX_OK;
    TEX_TRY(tex_maker_open_file(maker, map, &opened.stream, error));
    const uint32_t cap = maker->material->size;
    const tex_shape shape = opened.stream ? opened.stream->shape : (tex_shape){0};
    if (!opened.stream || (cap && TEX_MAX(shape.width, shape.height) >= cap)) {
        tex_stream_close(opened.stream);
        return TEX_OK;
    }
    const cached_image *held = NULL;
    return hold(maker, state->digest, opened, TEX_OK, &held, error);
}

static tex_status hold_map(tex_maker *maker, const tex_map *map, tex_error *error) {
    if (map->recipe.operation && map->recipe.operation->make)
        return hold_pass(maker, map, error);
    source opened = {0};
    const cached_image *held = NULL;
    const tex_status status = start_map(maker, map, &opened, error);
    return hold(maker, state_of(maker, map)->digest, opened, status, &held, error);
}

/* Marks the maps that must be made before `target`, last first, and claims what each one reads. */
static tex_status find_lacking(tex_maker *maker, const tex_map *target, bool *lacking,
                               tex_error *error) {
    const tex_material *material = maker->material;
    lacking[target->index] = true;
    for (size_t i = material->count; i-- > 0;) {
        const tex_map *map = material->order[i];
        if (!lacking[map->index])
            continue;
        if (map != target && !tex_map_is_alias(map)) {
            if (!find_held(maker, map))
                TEX_TRY(read_back(maker, map, error));
            lacking[map->index] = !find_held(maker, map);
        }
        tex_map_state *state = state_of(maker, map);
        for (size_t n = 0; lacking[map->index] && n < map->need_count; n++) {
            lacking[map->needs[n]->index] = true;
            if (state->settled)
                state_of(maker, map->needs[n])->claims++;
        }
        state->settled &= !lacking[map->index];
    }
    return TEX_OK;
}

static tex_status hold_needs(tex_maker *maker, const tex_map *target, tex_error *error) {
    const tex_material *material = maker->material;
    bool *lacking = calloc(material->count, sizeof *lacking);
    tex_status status =
        lacking ? find_lacking(maker, target, lacking, error) : TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < material->count && status == TEX_OK; i++) {
        const tex_map *map = material->order[i];
        if (!lacking[map->index] || map == target || tex_map_is_alias(map))
            continue;
        if (!find_held(maker, map))
            status = hold_map(maker, map, error);
        tex_maker_settle(maker, map);
    }
    free(lacking);
    return status;
}

tex_status tex_maker_open(tex_maker *maker, const tex_map *map, bool keep, tex_stream **stream,
                          tex_error *error) {
    /* Held, a file would lose its mip levels, and a ramp its preset. */
    const bool can_hold = !tex_map_is_alias(map) && !tex_map_is_ramp(map);
    const bool holds = can_hold && (keep || map->user_count > 0 || maker->cache->lasts ||
                                    tex_map_is_generated(map) ||
                                    (map->recipe.operation && map->recipe.operation->make));
    source opened = {0};
    tex_status status = TEX_OK;
    if (!can_hold || !find_held(maker, map)) {
        status = hold_needs(maker, map, error);
        if (status == TEX_OK)
            status = holds ? hold_map(maker, map, error) : start_map(maker, map, &opened, error);
    }
    if (status == TEX_OK && !opened.stream)
        status = open_map(maker, map, map->key, &opened, error);
    *stream = opened.stream;
    return status;
}

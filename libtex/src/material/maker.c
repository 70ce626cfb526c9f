#include "material/maker.h"

#include "core/stream.h"
#include "maps/extract.h"
#include "material/ramps.h"
#include "material/steps.h"
#include "pixel/meaning.h"

#include <tex/normal.h>

#include <stdlib.h>
#include <string.h>

/* An open image, and where it came from. */
typedef struct source {
    tex_stream *stream;
    tex_lineage lineage;
} source;

static tex_map_state *state_of(const tex_maker *maker, const tex_map *map) {
    return &maker->states[map->index];
}

static const tex_held *find_held(const tex_maker *maker, const tex_map *map) {
    return tex_cache_find(maker->cache, state_of(maker, map)->digest);
}

void tex_maker_claim(tex_maker *maker, const tex_map *map) {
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

static tex_status open_held(const tex_maker *maker, const tex_held *held, const char *name,
                            source *opened, tex_error *error) {
    TEX_TRY(tex_stream_create(&opened->stream, name, &maker->context, error));
    opened->stream->meaning = held->meaning;
    opened->lineage = held->lineage;
    return tex_stream_restart(opened->stream, &held->image, error);
}

/* Runs what was opened into the cache, unless `status` is a failure, and closes it. */
static tex_status hold(tex_maker *maker, tex_hash digest, source opened, tex_status status,
                       const tex_held **held, tex_error *error) {
    if (status == TEX_OK)
        status = tex_cache_hold(maker->cache, digest, opened.stream, opened.lineage, held, error);
    tex_stream_close(opened.stream);
    return status;
}

static tex_status read_image(tex_maker *maker, const char *path, source *opened, tex_error *error) {
    TEX_TRY(tex_inputs_open(maker->inputs, &opened->stream, path, &maker->context, error));
    const uint32_t width = opened->stream->shape.width;
    TEX_TRY(tex_stream_cap(opened->stream, maker->draft_side, error));
    opened->lineage = (tex_lineage){.scale = (float)opened->stream->shape.width / (float)width};
    return TEX_OK;
}

static tex_status hold_image(tex_maker *maker, const char *path, const tex_held **held,
                             tex_error *error) {
    tex_hash digest;
    TEX_TRY(tex_inputs_hash(maker->inputs, path, &digest, error));
    digest = tex_maker_image_digest(maker, digest);
    *held = tex_cache_find(maker->cache, digest);
    if (*held)
        return TEX_OK;
    source opened = {0};
    const tex_status status = read_image(maker, path, &opened, error);
    return hold(maker, digest, opened, status, held, error);
}

/* Gives a stream the meaning of the map that it is. Its file says what the map leaves open. */
static tex_status give_meaning(const tex_maker *maker, const tex_map *map, tex_stream *stream,
                               tex_error *error) {
    tex_meaning meaning = state_of(maker, map)->meaning;
    if (meaning.role == TEX_ROLE_AUTO)
        return TEX_OK;
    if (meaning.role == TEX_ROLE_COLOR) {
        stream->meaning.role = TEX_ROLE_COLOR;
        TEX_TRY(tex_stream_encode_light(stream, error));
    }
    const bool is_overruled =
        map->kind == TEX_KIND_RAMP && maker->material->preview.shading.ramp_encoding;
    if (meaning.role == TEX_ROLE_RAMP && !is_overruled)
        meaning.encoding = stream->meaning.encoding;
    if (meaning.cutout == 0 && (meaning.role == TEX_ROLE_NORMAL || meaning.role == TEX_ROLE_COLOR))
        meaning.cutout = stream->meaning.cutout;
    if (!tex_has_alpha(stream->shape))
        meaning.cutout = 0;
    stream->meaning = meaning;
    return TEX_OK;
}

/* Opens a file, or a map that is held or is another name for one of those. */
static tex_status open_name(tex_maker *maker, const char *name, bool for_recipe, source *opened,
                            tex_error *error) {
    const tex_map *first = tex_material_named(maker->material, name);
    const tex_map *map = first;
    while (map && tex_map_is_alias(map)) {
        name = map->inputs[0];
        map = tex_material_named(maker->material, name);
    }
    const tex_held *held = map ? find_held(maker, map) : NULL;
    if (!map && for_recipe && maker->cache->lasts)
        TEX_TRY(hold_image(maker, name, &held, error));
    TEX_TRY(held ? open_held(maker, held, name, opened, error)
                 : read_image(maker, name, opened, error));
    return first ? give_meaning(maker, first, opened->stream, error) : TEX_OK;
}

/* For an operation's other images. Shrunken maps need their files shrunk to match. */
static tex_status find_image(void *state, const char *name, const tex_image **image,
                             tex_error *error) {
    tex_maker *maker = state;
    const tex_map *map = tex_material_named(maker->material, name);
    const tex_held *held = map ? find_held(maker, map) : NULL;
    if (map && !held) {
        source opened = {0};
        const tex_status status = open_name(maker, name, false, &opened, error);
        TEX_TRY(hold(maker, state_of(maker, map)->digest, opened, status, &held, error));
    } else if (!map && maker->draft_side && tex_file_exists(name)) {
        TEX_TRY(hold_image(maker, name, &held, error));
    }
    *image = held ? &held->image : NULL;
    return TEX_OK;
}

static void scale_lengths(const tex_param_table *table, void *params, float scale) {
    for (size_t i = 0; i < table->count; i++) {
        tex_length *length = (void *)((char *)params + table->params[i].offset);
        if (table->params[i].type == TEX_PARAM_LENGTH && length->unit == TEX_UNIT_PIXELS)
            length->value *= scale;
    }
}

/* The field of `call->params` that the map's own settings have at `key`, or NULL. */
static void *field_of(const tex_operation_call *call, const tex_map *map, const char *key) {
    const char *field = tex_map_field(map, key);
    return field ? (char *)call->params + (field - (const char *)map->params) : NULL;
}

/* A map that only recipes read is left unrounded, and those recipes still give the depth that their
 * commands would. Returns whether this is such a map. */
static bool choose_depth(const tex_operation_call *call, const tex_map *map,
                         const source inputs[]) {
    tex_bits *bits = field_of(call, map, "bits");
    if (!bits)
        return false;
    bool has_deepened = false;
    bool has_deep = false;
    for (size_t i = 0; i < TEX_MAX_OPERATION_INPUTS && inputs[i].stream; i++) {
        has_deepened |= inputs[i].lineage.deepened;
        has_deep |= !inputs[i].lineage.deepened && inputs[i].stream->shape.sample != TEX_SAMPLE_U8;
    }
    const bool narrow = *bits ? *bits == TEX_BITS_8 : inputs[0].stream && !has_deep;
    if (narrow && (map->keeps_precision || has_deepened))
        *bits = map->keeps_precision ? TEX_BITS_16 : TEX_BITS_8;
    return narrow && map->keeps_precision;
}

/* Brings one of two normal maps to the layout and green that a recipe expects by default. */
static tex_status make_plain(const tex_map *map, tex_stream *input, tex_error *error) {
    tex_pack_params params = tex_pack_defaults();
    params.from = input->meaning.layout;
    params.from_green = input->meaning.green;
    const bool described = tex_map_states(map, "from") || tex_map_states(map, "from-green");
    if (described || (params.from == params.layout && params.from_green == params.green))
        return TEX_OK;
    return tex_stream_pack(input, &params, error);
}

static tex_status open_inputs(tex_maker *maker, const tex_map *map, tex_operation_call *call,
                              source inputs[], tex_error *error) {
    for (size_t i = 0; i < TEX_MAX_OPERATION_INPUTS && map->inputs[i]; i++) {
        TEX_TRY(open_name(maker, map->inputs[i], true, &inputs[i], error));
        const tex_map *input = tex_material_named(maker->material, map->inputs[i]);
        if (input && input->meaning.role == TEX_ROLE_NORMAL && map->operation->makes_normals &&
            map->inputs[1])
            TEX_TRY(make_plain(map, inputs[i].stream, error));
    }
    tex_stream *first = inputs[0].stream;
    if (first && map->operation->keeps_meaning && map->kind && !tex_map_states(map, "role"))
        TEX_TRY(give_meaning(maker, map, first, error));
    call->second = inputs[1].stream;
    call->needs_meaning = !tex_map_is_hidden(map);
    call->knows_meaning = first && first->meaning.role != TEX_ROLE_AUTO &&
                          (tex_names_map(map->inputs[0]) || map->operation->keeps_meaning);
    float *cutout = field_of(call, map, "cutout");
    if (cutout && first && !tex_map_states(map, "cutout") && tex_has_alpha(first->shape) &&
        (map->kind == TEX_KIND_ALBEDO || map->kind == TEX_KIND_NORMAL))
        *cutout = maker->material->preview.shading.cutout;
    return TEX_OK;
}

static void end_call(void *call) {
    tex_operation_end(call);
}

static tex_status run_recipe(tex_maker *maker, const tex_map *map, tex_operation_call *call,
                             source inputs[], tex_error *error) {
    tex_context context = maker->context;
    if (!map->section)
        context.notice = NULL;
    TEX_TRY(tex_operation_begin(call, map->operation, &context, error));
    memcpy(call->params, map->params, map->operation->table()->struct_size);
    call->stated = map->stated;
    call->find_image = find_image;
    call->user = maker;
    TEX_TRY(open_inputs(maker, map, call, inputs, error));
    const float scale = inputs[0].stream ? inputs[0].lineage.scale : 1;
    scale_lengths(map->operation->table(), call->params, scale);
    inputs[0].lineage = (tex_lineage){scale, choose_depth(call, map, inputs)};
    void **memo = map->leader ? &state_of(maker, map->leader)->memo : NULL;
    call->memo = memo && map->leader != map ? *memo : NULL;
    const tex_status status = tex_operation_apply(&inputs[0].stream, call, error);
    if (memo && !*memo)
        *memo = call->memo;
    if (memo && *memo == call->memo)
        call->memo = NULL;
    TEX_TRY(status);
    /* The stream may go on reading the settings. */
    tex_operation_call *kept = tex_stream_allocate(inputs[0].stream, sizeof *kept, end_call);
    if (!kept)
        return TEX_FAIL_MEMORY(error);
    *kept = *call;
    *call = (tex_operation_call){0};
    return TEX_OK;
}

static tex_status start_recipe(tex_maker *maker, const tex_map *map, source *opened,
                               tex_error *error) {
    if (map->leader && map->leader != map && !state_of(maker, map->leader)->memo) {
        source first = {0};
        const tex_status led = start_recipe(maker, map->leader, &first, error);
        tex_stream_close(first.stream);
        TEX_TRY(led);
    }
    tex_operation_call call = {0};
    source inputs[TEX_MAX_OPERATION_INPUTS] = {0};
    const tex_status status = run_recipe(maker, map, &call, inputs, error);
    tex_operation_end(&call);
    tex_stream_close(inputs[1].stream);
    *opened = inputs[0];
    TEX_TRY(status);
    if (map->kind && tex_kind_describe(map->kind)->grey)
        TEX_TRY(tex_stream_take_grey(opened->stream, TEX_CHANNEL_LUMA, false, error));
    return TEX_OK;
}

static tex_status start_ramp(tex_maker *maker, const tex_map *map, source *opened,
                             tex_error *error) {
    source input = {0};
    tex_status status = TEX_OK;
    if (map->need_count)
        status = open_name(maker, map->inputs[0], true, &input, error);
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
    if (map->method == TEX_MAP_RECIPE) {
        TEX_TRY(start_recipe(maker, map, opened, error));
    } else if (map->method == TEX_MAP_CONSTANT) {
        TEX_TRY(tex_stream_constant(&opened->stream, map->constant, &maker->context, error));
    } else if (map->method == TEX_MAP_FINISHED) {
        TEX_TRY(open_name(maker, map->inputs[0], false, opened, error));
        if (!tex_map_is_alias(map))
            TEX_TRY(tex_stream_take_grey(opened->stream, map->channel, map->invert, error));
    } else {
        TEX_TRY(start_ramp(maker, map, opened, error));
    }
    return give_meaning(maker, map, opened->stream, error);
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
    const tex_held *held = NULL;
    return hold(maker, state->digest, opened, TEX_OK, &held, error);
}

static tex_status hold_map(tex_maker *maker, const tex_map *map, tex_error *error) {
    source opened = {0};
    const tex_held *held = NULL;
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
                tex_maker_claim(maker, map->needs[n]);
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
    const bool holds = can_hold && (keep || map->user_count > 0 || maker->cache->lasts);
    source opened = {0};
    tex_status status = TEX_OK;
    if (!can_hold || !find_held(maker, map)) {
        status = hold_needs(maker, map, error);
        if (status == TEX_OK)
            status = holds ? hold_map(maker, map, error) : start_map(maker, map, &opened, error);
    }
    if (status == TEX_OK && !opened.stream)
        status = open_held(maker, find_held(maker, map), map->key, &opened, error);
    *stream = opened.stream;
    return status;
}

/* What each map is made from, as one hash. It holds no path, time or line end, so it is the same in
 * every checkout. */
#include "core/stream.h"
#include "io/format.h"
#include "material/maker.h"
#include "material/ramps.h"

#include <stdlib.h>
#include <string.h>

tex_status tex_digest_finish(tex_hash *hash, tex_buffer *text, tex_error *error) {
    tex_buffer_print(text, "texkit %s\n", tex_version());
    const tex_status status = tex_buffer_status(text, error);
    if (status == TEX_OK)
        *hash = tex_hash_bytes(text->data, text->size);
    tex_buffer_free(text);
    return status;
}

static void describe_input(const tex_maker *maker, tex_buffer *text, const char *name) {
    const tex_map *map = tex_material_named(maker->material, name);
    tex_buffer_print(text, "%s ",
                     map ? maker->states[map->index].digest.text
                         : tex_inputs_known_hash(maker->inputs, name));
}

typedef struct description {
    tex_maker *maker;
    tex_buffer *text; /* NULL only to have the files hashed */
} description;

static tex_status hash_input(void *state, const char *name, tex_error *error) {
    const description *task = state;
    tex_hash unused;
    if (!tex_names_map(name))
        TEX_TRY(tex_inputs_hash(task->maker->inputs, name, &unused, error));
    if (task->text)
        describe_input(task->maker, task->text, name);
    return TEX_OK;
}

void tex_maker_describe(const tex_maker *maker, tex_buffer *text, const tex_param_table *table,
                        const void *values) {
    for (const tex_param *param = table->params; param < table->params + table->count; param++) {
        char value[TEX_TEXT_SIZE];
        tex_param_format(param, values, value);
        const char *name = tex_param_file(param, values);
        if (!name && param->type == TEX_PARAM_SOURCE && tex_names_map(value))
            name = value;
        const bool is_known =
            name && (tex_names_map(name) || *tex_inputs_known_hash(maker->inputs, name));
        tex_buffer_print(text, "%s=", param->key);
        if (is_known)
            describe_input(maker, text, name);
        /* What follows a file's name chooses its channel. */
        tex_buffer_print(text, "%s\n",
                         is_known ? value + TEX_MIN(strlen(name), strlen(value))
                         : name   ? tex_path_name(value)
                                  : value);
    }
}

/* A ramp is cheap to load, and its preset is all that decides its pixels. One that starts from what
 * is not made yet is known by its section instead. */
static tex_status describe_ramp(tex_maker *maker, const tex_map *map, tex_buffer *text,
                                tex_error *error) {
    const char *input = map->input;
    if (input && (tex_names_map(input) || (tex_source_is_path(input) && !tex_file_exists(input) &&
                                           maker->inputs->by_content))) {
        tex_json_print(text, map->section);
        tex_buffer_print(text, "%d\n", map->asked_bits);
        describe_input(maker, text, input);
        return TEX_OK;
    }
    tex_context silent = maker->context;
    silent.notice = NULL;
    tex_stream *stream = NULL;
    tex_status status = tex_open_ramp_map(&stream, maker->material, map, NULL, &silent, error);
    if (status == TEX_OK) {
        maker->states[map->index].meaning.encoding = stream->meaning.encoding;
        if (stream->preset)
            tex_buffer_print(text, "%s\n", stream->preset);
        else
            describe_input(maker, text, input);
    }
    tex_stream_close(stream);
    return status;
}

static tex_status describe_map(tex_maker *maker, const tex_map *map, tex_buffer *text,
                               tex_error *error) {
    tex_meaning *meaning = &maker->states[map->index].meaning;
    *meaning = map->meaning;
    TEX_TRY(tex_map_visit(map, &maker->context, hash_input,
                          &(description){maker, tex_map_is_ramp(map) ? NULL : text}, error));
    if (tex_map_is_ramp(map))
        TEX_TRY(describe_ramp(maker, map, text, error));
    const tex_encoding stated = maker->material->preview.shading.ramp_encoding;
    if (map->kind == TEX_KIND_RAMP && stated != TEX_ENCODING_AUTO)
        meaning->encoding = stated;
    tex_buffer_print(text, "\n%u %d %d %s %d %d %d\n",
                     tex_map_is_generated(map) ? maker->material->size : maker->draft_side,
                     map->kind, map->method, tex_decimal_of(map->constant).text, map->channel,
                     map->invert, map->keeps_precision);
    tex_buffer_add(text, map->color);
    for (size_t c = 0; map->scaled && c <= TEX_COUNT_OF(map->factor); c++)
        tex_buffer_print(text, "%s ",
                         tex_decimal_of_float(c ? map->factor[c - 1] : map->bias).text);
    const bool cuts_out = map->kind == TEX_KIND_ALBEDO || map->kind == TEX_KIND_NORMAL;
    const float cutout = cuts_out ? maker->material->preview.shading.cutout : 0;
    tex_buffer_print(text, "%d %d %d %d %s\n", meaning->role, meaning->encoding, meaning->layout,
                     meaning->green, tex_decimal_of_float(cutout).text);
    if (meaning->evidence.layout == TEX_EVIDENCE_GUESS)
        tex_buffer_add(text, "any layout\n");
    if (meaning->alpha == TEX_ALPHA_DATA)
        tex_buffer_add(text, "alpha is data\n");
    if (map->kind == TEX_KIND_NORMAL && !meaning->green && maker->material->engine)
        tex_buffer_print(text, "turned %d\n", tex_engine_green(maker->material->engine));
    tex_maker_describe(maker, text, tex_reading_table(), &maker->context.reading);
    if (!map->recipe.operation)
        return TEX_OK;
    if (map->leader && map->leader != map) {
        TEX_TRY(tex_map_visit(map->leader, &maker->context, hash_input, &(description){maker, text},
                              error));
        tex_maker_describe(maker, text, map->recipe.operation->table(), map->leader->recipe.params);
    }
    tex_buffer_print(text, "%s %zu\n", map->recipe.operation->name, map->recipe.output);
    for (size_t i = 0; i < map->recipe.argument_count; i++) {
        const tex_argument *argument = &map->recipe.arguments[i];
        tex_buffer_print(text, "%s %s %d %d\n", argument->port->key,
                         argument->built_in ? argument->name : "", argument->channel,
                         argument->invert);
    }
    tex_maker_describe(maker, text, map->recipe.operation->table(), map->recipe.params);
    return TEX_OK;
}

tex_hash tex_maker_image_digest(const tex_maker *maker, tex_hash content) {
    char text[2 * sizeof content];
    tex_format_text(text, sizeof text, "%s %u %d", content.text, maker->draft_side,
                    maker->context.reading.orientation);
    return tex_hash_bytes(text, strlen(text));
}

tex_status tex_maker_begin(tex_maker *maker, tex_error *error) {
    const tex_material *material = maker->material;
    maker->context.cache = maker->cache;
    maker->context.reading.profile |= material->reading.profile;
    maker->context.reading.orientation |= material->reading.orientation;
    TEX_TRY(tex_review_layers(material, &maker->context, error));
    maker->states = calloc(material->count + 1, sizeof *maker->states);
    if (!maker->states)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < material->count; i++) {
        const tex_map *map = material->order[i];
        tex_map_state *state = &maker->states[map->index];
        tex_buffer text = {0};
        const tex_status status = describe_map(maker, map, &text, error);
        const tex_status hashed = tex_digest_finish(&state->digest, &text, status ? NULL : error);
        TEX_TRY(status ? status : hashed);
        state->claims = map->user_count;
    }
    TEX_TRY(tex_params_files(tex_preview_table(), &material->preview, hash_input,
                             &(description){maker, NULL}, error));
    /* What the present material holds is not to be dropped for its age. */
    for (size_t i = 0; maker->cache->lasts && i < material->count; i++)
        tex_cache_find(maker->cache, maker->states[i].digest);
    for (size_t i = 0; maker->cache->lasts && i < maker->inputs->count; i++)
        tex_cache_find(maker->cache,
                       tex_maker_image_digest(maker, maker->inputs->files[i].content));
    return TEX_OK;
}

void tex_maker_end(tex_maker *maker) {
    for (size_t i = 0; maker->states && i < maker->material->count; i++) {
        if (maker->states[i].memo)
            maker->material->maps[i]->recipe.operation->forget(maker->states[i].memo);
    }
    free(maker->states);
    maker->states = NULL;
}

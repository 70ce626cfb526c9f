/* A build's images: each texture with its import settings, and the picture. */
#include "core/stream.h"
#include "engine/editor.h"
#include "engine/placement.h"
#include "io/evidence.h"
#include "material/outputs.h"
#include "material/roughness.h"
#include "material/textures.h"

#include <stdlib.h>

/* Whether the map's file gives what its picture or another recipe would get by making it. An engine
 * may want a GPU file turned over. */
static bool can_read_back(const tex_job *job, const tex_map *map) {
    return map->write.format <= TEX_FORMAT_PNG ||
           (tex_shows_damage(map) && !map->write.flip_rows &&
            !(tex_map_is_for_gpu(map) && job->material->engine));
}

static bool is_in_picture(const tex_job *job, const tex_map *map) {
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT && job->material->has_picture;
         kind++) {
        if (tex_drawn_map(job->material, kind) == map)
            return true;
    }
    return false;
}

/* Whether something will want the map after its own file is written, and cannot read that. */
static bool is_wanted_later(const tex_job *job, const tex_map *map) {
    return !can_read_back(job, map) &&
           (is_in_picture(job, map) || tex_engine_of(job->material->engine)->holds_all);
}

typedef struct texture_file {
    const tex_map *map;
    const char *path;
} texture_file;

static tex_status encode_texture(tex_job *job, const void *detail, tex_buffer *bytes,
                                 tex_error *error) {
    const texture_file *file = detail;
    const tex_map *map = file->map;
    tex_write_params write = map->write;
    tex_stream *stream = NULL;
    void *encoded = NULL;
    tex_status status =
        tex_open_roughened(&job->maker, map, is_wanted_later(job, map), &stream, error);
    if (status == TEX_OK) {
        job->meaning = stream->meaning;
        if (stream->meaning.evidence.green == TEX_EVIDENCE_GUESS)
            job->meaning.green = TEX_GREEN_AUTO;
        /* The engine's own packed map was given its codec, not asked for it. */
        if (!map->section && write.format == TEX_FORMAT_DDS && !job->material->write.codec &&
            !map->kind && (stream->shape.width % 4 || stream->shape.height % 4))
            write.codec = TEX_CODEC_RAW;
        stream->context = *job->context;
        status = tex_engine_fit_file(job->material->engine, stream, file->path, map->asked_bits,
                                     &write, error);
    }
    if (status == TEX_OK)
        status = tex_stream_encode(stream, &encoded, &bytes->size, &write, error);
    tex_stream_close(stream);
    bytes->data = encoded;
    return status;
}

static tex_status read_shape(tex_shape *shape, const char *path, tex_error *error) {
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_open(&stream, path, NULL, error));
    *shape = stream->shape;
    tex_stream_close(stream);
    return TEX_OK;
}

typedef struct sampling {
    bool clamps, nearest;
} sampling;

/* What a texture's import settings must say, for an engine whose shaders cannot. */
static sampling sampling_of(const tex_job *job, const tex_map *map) {
    const tex_engine_editor *editor = tex_engine_of(job->material->engine)->editor;
    if (!editor || !editor->keeps_samplers)
        return (sampling){false, false};
    const tex_mesh_material *own = job->material->own;
    const tex_kind kind =
        map == job->plan.engine_maps[TEX_TEXTURE_PACKED] ? TEX_KIND_ROUGHNESS : map->kind;
    const tex_mesh_texture *placement =
        tex_find_placement(own, kind, job->material->preview.unplaced);
    return (sampling){placement && tex_placement_clamps(placement),
                      (placement && placement->nearest) ||
                          job->material->preview.shading.filter == TEX_FILTER_NEAREST};
}

/* What the settings of one texture take from the rest of the material. */
static tex_status fit_to_material(const tex_job *job, const tex_map *map, tex_buffer *text,
                                  tex_error *error) {
    const tex_engine_descriptor *engine = tex_engine_of(job->material->engine);
    const tex_map *normal = job->plan.engine_maps[TEX_KIND_NORMAL];
    const sampling sampler = sampling_of(job, map);
    if (sampler.clamps)
        engine->editor->fix(text, TEX_FIX_CLAMP);
    if (sampler.nearest)
        engine->editor->fix(text, TEX_FIX_NEAREST);
    if (normal && map == job->plan.engine_maps[TEX_TEXTURE_PACKED] &&
        engine->editor->filter_roughness)
        return engine->editor->filter_roughness(text, job->textures[normal->index].path, error);
    if (map != normal)
        return TEX_OK;
    /* The map or our shader has turned green over where that was due, so the importer must not. */
    const tex_green green = job->textures[map->index].meaning.green;
    const bool stock = tex_engine_delivery_of(job->material->engine, job->plan.model)->stock_shader;
    tex_import_settings settings = {0};
    engine->editor->read(&settings, text);
    if (settings.flips_green && green != TEX_GREEN_AUTO && (!stock || green == engine->green))
        engine->editor->fix(text, TEX_FIX_REVERSE_GREEN);
    return TEX_OK;
}

/* An image that is not the build's own, and has settings already, keeps them as they are. */
static tex_status ensure_import_settings(tex_job *job, const tex_map *map, bool is_own,
                                         tex_error *error) {
    const tex_job_texture *texture = &job->textures[map->index];
    if (!tex_engine_has_settings(job->material->engine))
        return TEX_OK;
    /* Only a job that writes nothing can find the image missing, and it has said so already. */
    tex_shape shape = {0};
    tex_status status = read_shape(&shape, texture->path, error);
    if (status != TEX_OK && (job->mode == TEX_JOB_WRITE || status == TEX_ERROR_MEMORY))
        return status;
    /* Compression would make a ramp map choose other rows, and a matcap is clamped as a ramp is. */
    tex_meaning meaning = texture->meaning;
    if (map->kind == TEX_KIND_RAMP_MAP || map->kind == TEX_KIND_MATCAP)
        meaning = (tex_meaning){.role = TEX_ROLE_RAMP,
                                .encoding =
                                    tex_is_srgb(meaning) ? TEX_ENCODING_SRGB : TEX_ENCODING_LINEAR};
    char path[TEX_TEXT_SIZE] = "";
    tex_buffer text = {0};
    status = tex_import_settings_plan(path, &text, job->material->engine, texture->path, shape,
                                      meaning, job->setting->project, error);
    if (status == TEX_OK && path[0])
        status = fit_to_material(job, map, &text, error);
    if (!is_own && tex_file_exists(path) && status != TEX_ERROR_MEMORY)
        status = tex_inputs_add(&job->shared->inputs, path, error);
    else if (status == TEX_OK && path[0])
        status = tex_job_ensure(job, path, &text, error);
    tex_buffer_free(&text);
    return status;
}

/* Engines apply neither a profile nor an orientation. */
static tex_status needs_no_change(const tex_job *job, const tex_map *map, bool *sound,
                                  tex_error *error) {
    if (tex_map_is_ramp(map) || !tex_file_exists(map->input))
        return TEX_OK;
    tex_stream *stream = NULL;
    const tex_context quiet = {.reading = job->maker.context.reading};
    TEX_TRY(tex_stream_open(&stream, map->input, &quiet, error));
    const tex_shape shape = stream->shape;
    const tex_size size = job->material->stated_size;
    const bool fits = size.height ? shape.width == size.width && shape.height == size.height
                                  : !job->material->size ||
                                        TEX_MAX(shape.width, shape.height) <= job->material->size;
    *sound = fits && !stream->file.orientation &&
             !(stream->profile && map->meaning.role == TEX_ROLE_COLOR);
    tex_stream_close(stream);
    return TEX_OK;
}

/* A finished map stays where it is if that is where its copy would go. So does an albedo that needs
 * no change, if the engine can find it there. */
static tex_status stays_in_place(const tex_job *job, const tex_map *map, const char *path,
                                 bool *stays, tex_error *error) {
    *stays = tex_map_is_file(map) && tex_same_file(map->input, path);
    const tex_engine_descriptor *engine = tex_engine_of(job->material->engine);
    if (!*stays && engine->finds_image && tex_map_is_file(map) && map->kind == TEX_KIND_ALBEDO &&
        map->meaning.cutout == 0)
        TEX_TRY(engine->finds_image(stays, job->setting->folder, map->input, error));
    return *stays ? needs_no_change(job, map, stays, error) : TEX_OK;
}

static tex_status describe_texture(tex_job *job, const tex_map *map, const char *digest,
                                   tex_hash *recipe, tex_error *error) {
    tex_buffer text = {0};
    tex_buffer_print(&text, "%s %u %d %d\n", digest,
                     map->meaning.role == TEX_ROLE_RAMP ? 0 : job->material->size,
                     tex_map_is_for_gpu(map) ? (int)job->material->engine : 0,
                     tex_map_is_for_gpu(map) ? (int)map->asked_bits : 0);
    if (job->material->stated_size.height && map->meaning.role != TEX_ROLE_RAMP)
        tex_maker_describe(&job->maker, &text, tex_size_key_table(), job->material);
    tex_maker_describe(&job->maker, &text, tex_write_table(), &map->write);
    const tex_map *normals = tex_roughening_normals(job->material, map);
    if (normals)
        tex_buffer_print(&text, "%s %s\n", job->maker.states[normals->index].digest.text,
                         tex_decimal_of_float(job->material->preview.shading.bump_scale).text);
    return tex_digest_finish(recipe, &text, error);
}

/* A normal map cannot stay where it is if its pixels show another layout or green than the
 * engine's. */
static tex_status settle_normals_in_place(tex_job *job, const tex_map *map, bool *stays,
                                          tex_error *error) {
    tex_meaning *meaning = &job->textures[map->index].meaning;
    const tex_engine engine = job->material->engine;
    if (!tex_file_exists(map->input))
        return TEX_OK;
    tex_stream *stream = NULL;
    TEX_TRY(tex_stream_open(&stream, map->input, NULL, error));
    stream->context.threads = job->context->threads;
    tex_status status = map->meaning.evidence.layout == TEX_EVIDENCE_GUESS
                            ? tex_settle_x_in_alpha(stream, error)
                            : TEX_OK;
    const bool has_x_in_alpha = stream->meaning.layout == TEX_LAYOUT_AG;
    if (status == TEX_OK)
        status = tex_stream_settle(stream, *meaning, TEX_ASPECT_GREEN, error);
    if (stream->meaning.evidence.green != TEX_EVIDENCE_GUESS)
        meaning->green = stream->meaning.green;
    tex_stream_close(stream);
    *stays = !has_x_in_alpha && (!meaning->green || meaning->green == tex_engine_green(engine));
    return status;
}

/* Whether the map is the normal map at `path`, at most packed anew. */
static bool repacks(const tex_material *material, const tex_map *map, const char *path) {
    while (map && map->kind == TEX_KIND_NORMAL &&
           (tex_map_is_alias(map) || map->recipe.operation == tex_operation_find("pack"))) {
        const char *source = tex_map_source(map);
        if (!tex_names_map(source))
            return tex_same_file(source, path);
        map = tex_material_named(material, source);
    }
    return false;
}

/* One colour image is the same texture whichever of these keys names it. */
static tex_status identify(tex_job *job, const tex_map *map, tex_error *error) {
    tex_job_texture *texture = &job->textures[map->index];
    const tex_map *source = tex_material_named(job->material, map->input);
    texture->identity = texture->recipe;
    if (!tex_map_is_alias(map) || map->meaning.role != TEX_ROLE_COLOR ||
        map->kind == TEX_KIND_MATCAP || map->meaning.cutout > 0 || (source && !source->from_mesh))
        return TEX_OK;
    return describe_texture(job, map,
                            source ? job->maker.states[source->index].digest.text
                                   : tex_inputs_known_hash(&job->shared->inputs, map->input),
                            &texture->identity, error);
}

/* Among the textures of a model that are in place already. */
static const tex_job_texture *find_twin(const tex_job *job, tex_hash identity) {
    for (const tex_job *other = job->shared->jobs;
         other <= job && (job->material->is_part || job->material->own); other++) {
        for (size_t i = 0; i < other->material->count; i++) {
            if (other->textures[i].key && tex_same_hash(other->textures[i].identity, identity))
                return &other->textures[i];
        }
    }
    return NULL;
}

static tex_status make_texture(tex_job *job, const tex_map *map, const char *planned_key,
                               tex_error *error) {
    tex_job_texture *texture = &job->textures[map->index];
    tex_map_state *state = &job->maker.states[map->index];
    char path[TEX_TEXT_SIZE];
    char key[TEX_OUTPUT_KEY_SIZE];
    bool stays = false;
    tex_format_text(key, sizeof key, "%s", planned_key);
    TEX_TRY(tex_path_format(path, error, "%s%s", job->prefix, key));
    TEX_TRY(stays_in_place(job, map, path, &stays, error));
    TEX_TRY(describe_texture(job, map, state->digest.text, &texture->recipe, error));
    texture->meaning = state->meaning;
    texture->path = map->input;
    if (stays && map->kind == TEX_KIND_NORMAL && job->material->engine)
        TEX_TRY(settle_normals_in_place(job, map, &stays, error));
    if (stays)
        return ensure_import_settings(job, map, map->kind != TEX_KIND_ALBEDO, error);

    if (job->material->engine && repacks(job->material, map, path)) {
        tex_format_text(key, sizeof key, "_%s_%s%s", map->key,
                        tex_engine_keywords[job->material->engine], tex_path_extension(path));
        TEX_TRY(tex_path_format(path, error, "%s%s", job->prefix, key));
    }
    TEX_TRY(identify(job, map, error));
    const sampling sampler = sampling_of(job, map);
    if (sampler.clamps || sampler.nearest) {
        const tex_hash both[] = {texture->identity, tex_hash_bytes(&sampler, sizeof sampler)};
        texture->identity = tex_hash_bytes(both, sizeof both);
    }
    const tex_job_texture *twin = find_twin(job, texture->identity);
    if (!twin)
        TEX_TRY(tex_job_make(job, key, texture->recipe, encode_texture, &(texture_file){map, path},
                             error));
    if (twin && !tex_engine_delivery_of(job->material->engine, job->plan.model)->files[0].extension)
        tex_notify(job->context, TEX_NOTE, "%s: would be the same as %s, so use that", path,
                   twin->path);
    texture->path = twin ? twin->path : tex_job_last_output(job)->path;
    texture->key = texture->path + strlen(job->shared->prefix);
    job->wrote_texture |= tex_job_last_output(job)->state == TEX_OUTPUT_WRITTEN;
    const tex_fingerprint *print = tex_fingerprint_find(&job->shared->made, texture->key);
    if (print) {
        texture->meaning = state->meaning = print->meaning;
        state->file = can_read_back(job, map) ? texture->path : NULL;
        state->file_content = print->built.content;
        tex_maker_settle(&job->maker, map);
    }
    return twin ? TEX_OK : ensure_import_settings(job, map, true, error);
}

/* A pass that serves several recipes, such as a bake's, leaves out those that are built already. */
static tex_status pass_over_current(tex_job *job, tex_error *error) {
    bool shares_a_pass = false;
    for (size_t i = 0; i < job->material->count; i++)
        shares_a_pass |= tex_map_is_generated(job->material->maps[i]);
    for (size_t i = 0; shares_a_pass && i < job->plan.texture_count; i++) {
        const tex_map *map = job->plan.textures[i];

        char path[TEX_TEXT_SIZE];
        tex_hash recipe;
        TEX_TRY(
            describe_texture(job, map, job->maker.states[map->index].digest.text, &recipe, error));
        TEX_TRY(tex_path_format(path, error, "%s%s", job->prefix, job->plan.keys.paths[i]));
        const tex_fingerprint *print =
            tex_fingerprint_find(&job->shared->saved, path + strlen(job->shared->prefix));
        if (print && tex_same_hash(print->recipe, recipe) && can_read_back(job, map) &&
            tex_file_exists(path))
            job->maker.states[map->index].wanted = false;
    }
    return TEX_OK;
}

tex_status tex_job_make_textures(tex_job *job, tex_error *error) {
    const tex_engine_descriptor *engine = tex_engine_of(job->material->engine);
    if (engine->admit && job->mode == TEX_JOB_WRITE)
        TEX_TRY(engine->admit(job->material->engine, job->setting->folder,
                              tex_path_name(job->prefix), error));
    job->textures = calloc(job->material->count + 1, sizeof *job->textures);
    if (!job->textures)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < job->material->count; i++) {
        if (is_in_picture(job, job->material->maps[i]))
            tex_maker_claim(&job->maker, job->material->maps[i]);
    }
    for (size_t i = 0; i < job->plan.texture_count; i++)
        tex_maker_claim(&job->maker, job->plan.textures[i]);
    TEX_TRY(pass_over_current(job, error));
    for (size_t i = 0; i < job->plan.texture_count; i++) {
        const tex_map *map = job->plan.textures[i];
        TEX_TRY(make_texture(job, map, job->plan.keys.paths[i], error));
        if (!job->maker.states[map->index].file)
            continue;
        tex_maker_release(&job->maker, map);
        if (is_in_picture(job, map))
            tex_maker_release(&job->maker, map);
    }
    return TEX_OK;
}

static tex_status show_textures(tex_job *job, tex_scene *scene, tex_shared_textures *shown,
                                tex_error *error) {
    if (job->material->is_part) {
        tex_preview_params *params = NULL;
        TEX_TRY(tex_scene_own_part(scene, job->material->part, &scene, &params, error));
        tex_material_params(job->material, params);
    }
    for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT && !job->material->is_all_parts;
         kind++) {
        const tex_map *map = tex_drawn_map(job->material, kind);
        const bool has_file = map && job->maker.states[map->index].file;
        /* Whatever making a texture has to say was said when its file was made. */
        const char *path = map ? job->textures[map->index].path : NULL;
        job->maker.context.notice = path && path != map->input ? NULL : job->context->notice;
        bool is_elsewhere = false;
        TEX_TRY(tex_find_drawn(shown, &job->maker, kind, scene, &is_elsewhere, error));
        if (!is_elsewhere)
            TEX_TRY(tex_show_drawn(&job->maker, kind, scene, error));
        if (map && !has_file)
            tex_maker_release(&job->maker, map);
    }
    job->maker.context.notice = NULL;
    return TEX_OK;
}

static tex_status draw_picture(tex_job *job, tex_scene *scene, const tex_preview_params *params,
                               tex_buffer *bytes, tex_error *error) {
    tex_shared_textures shown = {0};
    /* A planned scene keeps too little of a texture to lend it to a part. */
    tex_status status = job->material->part_count ? TEX_OK : tex_scene_plan(scene, params, error);
    for (size_t i = 0; i < job->shared->job_count && status == TEX_OK; i++)
        status = show_textures(&job->shared->jobs[i], scene, &shown, error);
    tex_buffer_free(&shown.drawn);
    TEX_TRY(status);
    tex_write_params write = tex_write_defaults();
    if (job->material->write.compression == TEX_COMPRESSION_SMALL)
        write.compression = TEX_COMPRESSION_SMALL;
    tex_stream *stream = NULL;
    void *encoded = NULL;
    status = tex_stream_preview(&stream, scene, params, error);
    if (status == TEX_OK)
        status = tex_stream_encode(stream, &encoded, &bytes->size, &write, error);
    tex_stream_close(stream);
    bytes->data = encoded;
    return status;
}

static tex_status encode_picture(tex_job *job, const void *params, tex_buffer *bytes,
                                 tex_error *error) {
    tex_scene *scene = NULL;
    TEX_TRY(tex_scene_create(&scene, job->context, error));
    const tex_status status = draw_picture(job, scene, params, bytes, error);
    tex_scene_free(scene);
    return status;
}

tex_status tex_job_make_picture(tex_job *job, tex_error *error) {
    tex_preview_params params;
    tex_buffer text = {0};
    tex_buffer_print(&text, "%d %s\n", job->material->write.compression, job->shared->mesh.text);
    /* Backwards, which leaves the top level's in `params`. */
    for (size_t i = job->shared->job_count; i-- > 0;) {
        const tex_maker *maker = &job->shared->jobs[i].maker;
        tex_material_params(maker->material, &params);
        tex_describe_params(maker, &text, &params);
        for (tex_kind kind = TEX_KIND_ALBEDO; kind < TEX_KIND_COUNT; kind++)
            tex_describe_drawn(maker, &text, kind);
    }
    tex_hash recipe;
    TEX_TRY(tex_digest_finish(&recipe, &text, error));
    TEX_TRY(tex_job_make(job, TEX_PICTURE_KEY, recipe, encode_picture, &params, error));
    job->shared->picture = job->record->result.output_count;
    return TEX_OK;
}

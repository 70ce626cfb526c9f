#include "material/job.h"

#include "core/stream.h"
#include "engine/settings.h"
#include "material/shader_files.h"
#include "material/survey.h"
#include "material/textures.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A build whose input is saved under it starts over, but not for ever. */
enum { MOST_ATTEMPTS = 3 };

static bool is_for_gpu(const tex_map *map) {
    return map->write.format == TEX_FORMAT_DDS || map->write.format == TEX_FORMAT_KTX2;
}

/* Whether the map's file gives what its picture or another recipe would get by making it. An engine
 * may want a GPU file turned over. */
static bool can_read_back(const tex_job *job, const tex_map *map) {
    return map->write.format <= TEX_FORMAT_PNG || (tex_shows_damage(map) && !map->write.flip_rows &&
                                                   !(is_for_gpu(map) && job->material->engine));
}

static bool is_in_picture(const tex_job *job, const tex_map *map) {
    for (tex_slot slot = 0; slot < TEX_SLOT_TOTAL && job->material->has_picture; slot++) {
        if (tex_map_for_slot(job->material, slot) == map)
            return true;
    }
    return false;
}

/* Whether something will want the map after its own file is written, and cannot read that. */
static bool is_wanted_later(const tex_job *job, const tex_map *map) {
    return !can_read_back(job, map) &&
           (is_in_picture(job, map) || job->material->engine == TEX_ENGINE_GLTF);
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
        tex_open_texture(&job->maker, map, is_wanted_later(job, map), &stream, error);
    if (status == TEX_OK) {
        job->meaning = stream->meaning;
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
    /* Compression would make it choose other rows. */
    const tex_meaning meaning =
        map->kind == TEX_KIND_RAMP_MAP
            ? (tex_meaning){.role = TEX_ROLE_RAMP, .encoding = TEX_ENCODING_LINEAR}
            : texture->meaning;
    char path[TEX_TEXT_SIZE] = "";
    tex_buffer text = {0};
    status = tex_import_settings_plan(path, &text, job->material->engine, texture->path, shape,
                                      meaning, job->setting->project, error);
    if (!is_own && tex_file_exists(path) && status != TEX_ERROR_MEMORY)
        status = tex_inputs_add(&job->inputs, path, error);
    else if (status == TEX_OK && path[0])
        status = tex_job_ensure(job, path, &text, error);
    tex_buffer_free(&text);
    return status;
}

static tex_status fits_size(const tex_job *job, const tex_map *map, bool *fits, tex_error *error) {
    tex_shape shape = {0};
    if (job->material->size && !tex_map_is_ramp(map) && tex_file_exists(map->inputs[0]))
        TEX_TRY(read_shape(&shape, map->inputs[0], error));
    *fits = TEX_MAX(shape.width, shape.height) <= job->material->size;
    return TEX_OK;
}

/* A finished map stays where it is if that is where its copy would go. So does an albedo that needs
 * no change, if the engine can find it there. */
static tex_status stays_in_place(const tex_job *job, const tex_map *map, const char *path,
                                 bool *stays, tex_error *error) {
    *stays = tex_map_is_file(map) && tex_same_file(map->inputs[0], path);
    if (!*stays && tex_map_is_file(map) && map->kind == TEX_KIND_ALBEDO && map->meaning.cutout == 0)
        TEX_TRY(tex_engine_finds_image(stays, job->material->engine, job->setting->folder,
                                       map->inputs[0], error));
    return *stays ? fits_size(job, map, stays, error) : TEX_OK;
}

static tex_status describe_texture(tex_job *job, const tex_map *map, tex_hash *recipe,
                                   tex_error *error) {
    tex_buffer text = {0};
    tex_buffer_print(&text, "%s %u %d %d\n", job->maker.states[map->index].digest.text,
                     map->meaning.role == TEX_ROLE_RAMP ? 0 : job->material->size,
                     is_for_gpu(map) ? (int)job->material->engine : 0,
                     is_for_gpu(map) ? (int)map->asked_bits : 0);
    tex_maker_describe(&job->maker, &text, tex_write_table(), &map->write);
    return tex_digest_finish(recipe, &text, error);
}

static tex_status make_texture(tex_job *job, const tex_map *map, const char *key,
                               tex_error *error) {
    tex_job_texture *texture = &job->textures[map->index];
    tex_map_state *state = &job->maker.states[map->index];
    char path[TEX_TEXT_SIZE];
    bool stays = false;
    TEX_TRY(tex_path_format(path, error, "%s%s", job->prefix, key));
    TEX_TRY(stays_in_place(job, map, path, &stays, error));
    TEX_TRY(describe_texture(job, map, &texture->recipe, error));
    texture->meaning = state->meaning;
    texture->path = map->inputs[0];
    if (stays)
        return ensure_import_settings(job, map, map->kind != TEX_KIND_ALBEDO, error);

    TEX_TRY(
        tex_job_make(job, key, texture->recipe, encode_texture, &(texture_file){map, path}, error));
    texture->path = tex_job_last_output(job)->path;
    job->wrote_texture |= tex_job_last_output(job)->state == TEX_OUTPUT_WRITTEN;
    const tex_fingerprint *print = tex_fingerprint_find(&job->after, key);
    if (print) {
        texture->meaning = state->meaning = print->meaning;
        state->file = can_read_back(job, map) ? texture->path : NULL;
        state->file_content = print->content;
        tex_maker_settle(&job->maker, map);
    }
    return ensure_import_settings(job, map, true, error);
}

static tex_status make_textures(tex_job *job, tex_error *error) {
    job->textures = calloc(job->material->count + 1, sizeof *job->textures);
    if (!job->textures)
        return TEX_FAIL_MEMORY(error);
    for (size_t i = 0; i < job->material->count; i++) {
        if (is_in_picture(job, job->material->maps[i]))
            tex_maker_claim(&job->maker, job->material->maps[i]);
    }
    for (size_t i = 0; i < job->plan.texture_count; i++)
        tex_maker_claim(&job->maker, job->plan.textures[i]);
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

static tex_status draw_picture(tex_job *job, tex_scene *scene, const tex_preview_params *params,
                               tex_buffer *bytes, tex_error *error) {
    TEX_TRY(tex_scene_plan(scene, params, error));
    for (tex_slot slot = 0; slot < TEX_SLOT_TOTAL; slot++) {
        const tex_map *map = tex_map_for_slot(job->material, slot);
        const bool has_file = map && job->maker.states[map->index].file;
        /* Whatever making a texture has to say was said when its file was made. */
        const char *path = map ? job->textures[map->index].path : NULL;
        job->maker.context.notice = path && path != map->inputs[0] ? NULL : job->context->notice;
        TEX_TRY(tex_show_slot(&job->maker, slot, scene, error));
        if (map && !has_file)
            tex_maker_release(&job->maker, map);
    }
    job->maker.context.notice = NULL;
    tex_write_params write = tex_write_defaults();
    if (job->material->write.compression == TEX_COMPRESSION_SMALL)
        write.compression = TEX_COMPRESSION_SMALL;
    tex_stream *stream = NULL;
    void *encoded = NULL;
    tex_status status = tex_stream_preview(&stream, scene, params, error);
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

static tex_status make_picture(tex_job *job, tex_error *error) {
    tex_preview_params params;
    tex_material_params(job->material, &params);
    tex_buffer text = {0};
    tex_maker_describe(&job->maker, &text, tex_preview_table(), &params);
    tex_buffer_print(&text, "%d %s\n", job->material->write.compression, job->mesh.text);
    for (tex_slot slot = 0; slot < TEX_SLOT_TOTAL; slot++)
        tex_describe_slot(&job->maker, &text, slot);
    tex_hash recipe;
    TEX_TRY(tex_digest_finish(&recipe, &text, error));
    TEX_TRY(tex_job_make(job, TEX_PICTURE_KEY, recipe, encode_picture, &params, error));
    job->picture = job->record->result.output_count;
    return TEX_OK;
}

static tex_status add_mesh_file(void *state, const char *path, tex_error *error) {
    tex_job *job = state;
    tex_hash both[2] = {job->mesh};
    TEX_TRY(tex_inputs_hash(&job->inputs, path, &both[1], error));
    job->mesh = tex_hash_bytes(both, sizeof both);
    return TEX_OK;
}

/* Only a job that writes nothing can do without what an earlier wave has yet to make. */
static tex_status check_input(const tex_job *job, const tex_input *input, tex_error *error) {
    if (input->status.kind == TEX_FILE_FOLDER)
        return TEX_FAIL(error, TEX_ERROR_IO, "%s: is a folder; name a file", input->path);
    if (input->status.kind != TEX_FILE_MISSING)
        return TEX_OK;
    const tex_planned_output *planned = tex_survey_output(job->setting->survey, input->path);
    return planned && job->mode != TEX_JOB_WRITE
               ? TEX_OK
               : tex_fail_system(error, input->path, "cannot open", ENOENT);
}

/* Every input is noted before any is used, so that one that changes meanwhile is found out. */
static tex_status note_inputs(tex_job *job, tex_error *error) {
    job->inputs.by_content = true;
    TEX_TRY(tex_material_visit(job->material, tex_inputs_add, &job->inputs, error));
    for (size_t i = 0; i < job->inputs.count; i++)
        TEX_TRY(check_input(job, &job->inputs.files[i], error));
    if (job->material->has_picture || job->material->engine == TEX_ENGINE_GLTF)
        TEX_TRY(tex_preview_inputs(&job->material->preview, add_mesh_file, job, error));
    return TEX_OK;
}

static tex_status make_outputs(tex_job *job, tex_error *error) {
    const tex_job_record *record = job->record;
    TEX_TRY(tex_material_parse(&job->material, record->text.data, record->text.size,
                               record->result.material, job->setting->params, error));
    TEX_TRY(tex_plan_outputs(&job->plan, job->material, error));
    TEX_TRY(note_inputs(job, error));
    job->maker = (tex_maker){job->material, &job->inputs, &job->cache, .context = *job->context};
    TEX_TRY(tex_maker_begin(&job->maker, error));
    TEX_TRY(make_textures(job, error));
    if (job->material->has_picture)
        TEX_TRY(make_picture(job, error));
    return tex_job_make_shaders(job, error);
}

static tex_status locate(tex_job *job, tex_error *error) {
    const char *folder = job->setting->folder;
    const char *slash = *tex_path_name(folder) ? "/" : "";
    const char *name = job->record->result.name;
    TEX_TRY(tex_path_format(job->prefix, error, "%s%s%s", folder, slash, name));
    return tex_path_format(job->prints_path, error, "%s%s.texkit/%s.json", folder, slash, name);
}

static tex_status build_material(tex_job *job, tex_error *error) {
    tex_job_record *record = job->record;
    TEX_TRY(tex_fingerprints_load(&job->before, job->prints_path, error));
    const tex_status made = tex_at(record->result.material, make_outputs(job, error), error);
    const tex_status saved = tex_job_finish(job, !made, made ? NULL : error);
    TEX_TRY(made ? made : saved);
    tex_file_list_free(&record->inputs);
    for (size_t i = 0; i < job->inputs.count; i++)
        TEX_TRY(tex_file_list_add(&record->inputs, job->inputs.files[i].path, error));
    return TEX_OK;
}

static void find_picture(const tex_job *job, bool failed) {
    tex_job_record *record = job->record;
    char path[TEX_TEXT_SIZE];
    if (job->picture) {
        record->result.preview = &record->outputs[job->picture - 1];
    } else if (failed &&
               tex_path_format(path, NULL, "%s%s", job->prefix, TEX_PICTURE_KEY) == TEX_OK &&
               tex_file_exists(path)) {
        record->last_good = (tex_build_output){tex_strdup(path), TEX_OUTPUT_STALE};
        record->result.preview = record->last_good.path ? &record->last_good : NULL;
    }
}

static tex_status attempt(tex_job *job, tex_error *error) {
    tex_job_record_reset(job->record);
    tex_status status = locate(job, error);
    if (status == TEX_OK && !job->record->refused)
        status = build_material(job, error);
    /* A half-saved file is no fault of the material's. */
    job->was_unsteady |= status != TEX_OK && !tex_inputs_are_steady(&job->inputs);
    find_picture(job, status != TEX_OK || job->record->refused);
    tex_maker_end(&job->maker);
    tex_cache_empty(&job->cache);
    tex_inputs_free(&job->inputs);
    tex_plan_free(&job->plan);
    tex_fingerprints_free(&job->before);
    tex_fingerprints_free(&job->after);
    tex_material_free(job->material);
    free(job->textures);
    return status;
}

tex_status tex_job_run(tex_job_record *record, const tex_build_setting *setting, tex_job_mode mode,
                       const tex_context *context, tex_error *error) {
    tex_context voice = *context;
    if (mode != TEX_JOB_WRITE)
        voice.notice = NULL;
    for (int attempts = 1;; attempts++) {
        tex_job job = {.record = record, .setting = setting, .mode = mode, .context = &voice};
        const tex_status status = attempt(&job, error);
        if (!job.was_unsteady || mode != TEX_JOB_WRITE || status == TEX_ERROR_CANCELLED)
            return status;
        if (attempts < MOST_ATTEMPTS)
            continue;
        tex_notify(context, TEX_WARNING,
                   "%s: its inputs keep changing, so its outputs stay stale; build it again",
                   record->result.material);
        return status;
    }
}

void tex_job_record_reset(tex_job_record *record) {
    for (size_t i = 0; i < record->result.output_count; i++)
        free((void *)record->outputs[i].path);
    for (size_t i = 0; i < record->result.leftover_count; i++)
        free((void *)record->leftovers[i].path);
    free((void *)record->last_good.path);
    tex_file_list_free(&record->in_the_way);
    record->result.output_count = record->result.leftover_count = 0;
    record->result.preview = NULL;
    record->last_good.path = NULL;
    record->has_work = false;
}

void tex_job_record_free(tex_job_record *record) {
    tex_job_record_reset(record);
    free(record->outputs);
    free(record->leftovers);
    tex_file_list_free(&record->inputs);
    tex_file_list_free(&record->keys);
    tex_buffer_free(&record->text);
    free((void *)record->result.material);
    free((void *)record->result.name);
}

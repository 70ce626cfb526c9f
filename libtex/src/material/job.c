#include "material/job.h"

#include "core/path.h"
#include "core/stream.h"
#include "engine/unity_meta.h"
#include "io/update.h"
#include "material/shader_files.h"
#include "material/textures.h"

#include <stdlib.h>
#include <string.h>

static const char PREVIEW_KEY[] = "_preview.png";

/* The order in which files are made and listed. */
static const tex_slot slot_order[TEX_SLOT_COUNT] = {TEX_SLOT_RAMP, TEX_SLOT_MASK, TEX_SLOT_NORMAL,
                                                    TEX_SLOT_TINT, TEX_SLOT_ALBEDO};

/* A ramp is cheap to load, and its preset is all that decides its pixels. */
static tex_status describe_ramp(tex_job *job, tex_slot slot, tex_buffer *recipe, tex_error *error) {
    tex_context silent = *job->context;
    silent.notice = NULL;
    tex_stream *stream = NULL;
    const tex_status status = tex_material_stream(&stream, job->material, slot, &silent, error);
    if (status == TEX_OK) {
        job->meanings[slot] = stream->meaning;
        tex_buffer_print(recipe, "%s\n",
                         stream->preset ? stream->preset
                                        : tex_job_content(job, job->material->maps[slot].input));
    }
    tex_stream_close(stream);
    return status;
}

static tex_status plan_texture(tex_job *job, tex_slot slot, tex_error *error) {
    const tex_map *map = &job->material->maps[slot];
    if (map->method == TEX_MAP_ABSENT)
        return TEX_OK;
    const tex_meaning *meaning = &job->meanings[slot];
    job->meanings[slot] = tex_material_meaning(job->material, slot);
    tex_buffer recipe = {0};
    if (meaning->role == TEX_ROLE_RAMP) {
        TEX_TRY(describe_ramp(job, slot, &recipe, error));
        tex_buffer_print(&recipe, "%s\n", tex_encoding_keywords[meaning->encoding]);
    } else {
        tex_buffer_print(&recipe, "%s\n", tex_job_content(job, map->input));
        if (map->method != TEX_MAP_FINISHED)
            tex_job_describe(job, &recipe, tex_section_form_of(map->method).table(), &map->params);
    }
    if (meaning->role == TEX_ROLE_NORMAL)
        tex_buffer_print(&recipe, "%s %s\n", tex_layout_keywords[meaning->layout],
                         tex_green_keywords[meaning->green]);
    tex_job_describe(job, &recipe, tex_write_table(), &map->write);
    return tex_recipe_finish(&job->recipes[slot], &recipe, error);
}

static tex_status encode_texture(tex_job *job, const void *detail, tex_buffer *bytes,
                                 tex_error *error) {
    const tex_slot slot = *(const tex_slot *)detail;
    void *encoded = NULL;
    TEX_TRY(tex_material_encode(&encoded, &bytes->size, job->material, slot,
                                &job->material->maps[slot].write, job->context, error));
    bytes->data = encoded;
    return TEX_OK;
}

static tex_status ensure_import_settings(tex_job *job, tex_slot slot, tex_error *error) {
    const tex_engine engine = job->material->engine;
    if (engine != TEX_ENGINE_UNITY && engine != TEX_ENGINE_GODOT)
        return TEX_OK;
    /* Only a check can find the image missing or broken, and it has said so already. */
    tex_shape shape = {0};
    tex_stream *stream = NULL;
    tex_status status = tex_stream_open(&stream, job->files[slot], NULL, error);
    if (status == TEX_OK)
        shape = tex_stream_shape(stream);
    tex_stream_close(stream);
    if (status != TEX_OK && (!job->check || status == TEX_ERROR_MEMORY))
        return status;

    char path[TEX_TEXT_SIZE];
    tex_buffer text = {0};
    status = tex_import_settings_plan(path, &text, engine, job->files[slot], shape,
                                      job->meanings[slot], NULL, error);
    if (status == TEX_OK && path[0])
        status = tex_job_ensure(job, path, &text, error);
    tex_buffer_free(&text);
    return status;
}

/* The albedo stays where it is, unless a Unity material needs it and Unity does not know it. */
static tex_status needs_copy_of_albedo(tex_job *job, bool *needed, tex_error *error) {
    const char *albedo = job->material->maps[TEX_SLOT_ALBEDO].input;
    *needed = false;
    if (job->material->engine != TEX_ENGINE_UNITY)
        return TEX_OK;
    tex_guid guid;
    TEX_TRY(tex_unity_read_guid(&guid, albedo, error));
    *needed = !guid.text[0];
    if (*needed)
        return TEX_OK;
    job->files[TEX_SLOT_ALBEDO] = albedo;
    char meta[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(meta, error, "%s.meta", albedo));
    return tex_job_add_input(job, meta, error);
}

static tex_status make_texture(tex_job *job, tex_slot slot, tex_error *error) {
    const tex_map *map = &job->material->maps[slot];
    bool needed = map->method != TEX_MAP_ABSENT;
    if (needed && slot == TEX_SLOT_ALBEDO)
        TEX_TRY(needs_copy_of_albedo(job, &needed, error));
    if (!needed)
        return TEX_OK;
    char key[sizeof job->after.items->key];
    char path[TEX_TEXT_SIZE];
    tex_format_text(key, sizeof key, "_%s.%s", tex_slot_keys[slot],
                    tex_format_extension(map->write.format ? map->write.format : TEX_FORMAT_PNG));
    TEX_TRY(tex_path_format(path, error, "%s%s", job->prefix, key));
    const bool finished = map->method == TEX_MAP_FINISHED || map->method == TEX_MAP_RAMP_SOURCE;
    if (finished && tex_same_file(map->input, path)) {
        job->files[slot] = map->input;
    } else {
        TEX_TRY(tex_job_make(job, key, job->recipes[slot], encode_texture, &slot, error));
        job->files[slot] = tex_job_last_output(job)->path;
        /* The shader that a Unity material gets reads either green. */
        const bool own_shader = job->material->engine == TEX_ENGINE_UNITY;
        if (tex_job_last_output(job)->state == TEX_OUTPUT_WRITTEN)
            tex_mention_engine_surprises(job->material->engine, path,
                                         own_shader ? (tex_meaning){0} : job->meanings[slot],
                                         &map->write, job->context);
    }
    return ensure_import_settings(job, slot, error);
}

static tex_status encode_preview(tex_job *job, const void *detail, tex_buffer *bytes,
                                 tex_error *error) {
    (void)detail;
    TEX_TRY(tex_job_stage(job, error));
    tex_write_params write = tex_write_defaults();
    write.compression = job->material->write.compression;
    tex_stream *stream = NULL;
    void *encoded = NULL;
    tex_status status = tex_stream_preview(&stream, job->scene, &job->material->preview, error);
    if (status == TEX_OK)
        status = tex_stream_encode(stream, &encoded, &bytes->size, &write, error);
    tex_stream_close(stream);
    bytes->data = encoded;
    return status;
}

static tex_status make_preview(tex_job *job, tex_error *error) {
    tex_buffer text = {0};
    tex_job_describe(job, &text, tex_preview_table(), &job->material->preview);
    tex_job_describe(job, &text, tex_write_table(), &job->material->write);
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++)
        tex_buffer_print(&text, "%s\n", job->recipes[slot].text);
    tex_hash recipe;
    TEX_TRY(tex_recipe_finish(&recipe, &text, error));
    TEX_TRY(tex_job_make(job, PREVIEW_KEY, recipe, encode_preview, NULL, error));
    job->record->result.preview = tex_job_last_output(job);
    return TEX_OK;
}

/* Every input is hashed before any is used, so one that changes meanwhile is stale next time. */
static tex_status make_outputs(tex_job *job, tex_error *error) {
    TEX_TRY(tex_material_visit(job->material, tex_job_add_input, job, error));
    for (tex_slot slot = 0; slot < TEX_SLOT_COUNT; slot++)
        TEX_TRY(plan_texture(job, slot, error));
    for (size_t i = 0; i < TEX_SLOT_COUNT; i++)
        TEX_TRY(make_texture(job, slot_order[i], error));
    TEX_TRY(make_preview(job, error));
    return tex_job_make_shaders(job, error);
}

/* After a failure, outputs that were not reached keep the fingerprints that they had. */
static tex_status save_fingerprints(tex_job *job, const char *path, bool complete,
                                    tex_error *error) {
    if (job->check || job->after.count == 0)
        return TEX_OK;
    for (size_t i = 0; i < job->before.count && !complete; i++) {
        const tex_fingerprint *old = &job->before.items[i];
        tex_fingerprint_add(&job->after, old->key, old->recipe, old->content);
    }
    tex_buffer json = {0};
    tex_fingerprints_print(&json, &job->after);
    const tex_status status = tex_file_update(path, &json, error);
    tex_buffer_free(&json);
    return status;
}

static void override_writing(tex_write_params *write, tex_write_params wanted) {
    write->format = wanted.format ? wanted.format : write->format;
    write->compression = wanted.compression ? wanted.compression : write->compression;
    write->codec = wanted.codec ? wanted.codec : write->codec;
    write->no_mips |= wanted.no_mips;
    write->flip_rows |= wanted.flip_rows;
}

static void override(tex_material *material, const tex_build_params *params) {
    material->engine = params->engine ? params->engine : material->engine;
    override_writing(&material->write, params->write);
    for (size_t slot = 0; slot < TEX_SLOT_COUNT; slot++)
        override_writing(&material->maps[slot].write, params->write);
    if (!params->bits)
        return;
    tex_map *normal = &material->maps[TEX_SLOT_NORMAL];
    if (normal->method == TEX_MAP_REPACKED)
        normal->params.pack.bits = params->bits;
    else
        normal->params.normal.bits = params->bits;
    material->maps[TEX_SLOT_MASK].params.mask.bits = params->bits;
    material->ramp_bits = params->bits;
}

static tex_status build_material(tex_job *job, const char *folder, const tex_build_params *params,
                                 tex_error *error) {
    const tex_build_result *result = &job->record->result;
    const char *slash = *tex_path_name(folder) ? "/" : "";
    char prints[TEX_TEXT_SIZE];
    TEX_TRY(tex_path_format(job->prefix, error, "%s%s%s", folder, slash, result->name));
    TEX_TRY(tex_path_format(prints, error, "%s%s.texkit/%s.json", folder, slash, result->name));
    TEX_TRY(tex_fingerprints_load(&job->before, prints, error));
    TEX_TRY(tex_material_load(&job->material, result->material, error));
    override(job->material, params);

    const tex_status made = tex_at(result->material, make_outputs(job, error), error);
    const tex_status saved = save_fingerprints(job, prints, !made, made ? NULL : error);
    return made ? made : saved;
}

tex_status tex_job_run(tex_job_record *record, const char *folder, const tex_build_params *params,
                       const tex_sources *sources, const tex_context *context, tex_error *error) {
    tex_job job = {
        .record = record, .sources = sources, .context = context, .check = params->check};
    const tex_status status = build_material(&job, folder, params, error);
    char old_preview[TEX_TEXT_SIZE];
    if (!record->result.preview &&
        tex_path_format(old_preview, NULL, "%s%s", job.prefix, PREVIEW_KEY) == TEX_OK &&
        tex_file_exists(old_preview)) {
        record->last_good = (tex_build_output){strdup(old_preview), TEX_OUTPUT_STALE};
        record->result.preview = record->last_good.path ? &record->last_good : NULL;
    }
    tex_scene_free(job.scene);
    tex_material_free(job.material);
    return status;
}

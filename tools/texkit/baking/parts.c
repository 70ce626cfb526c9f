/* Which parts of the low mesh get maps of their own, and the names of their files. */
#include "bake/maps.h"
#include "baking/baking.h"
#include "core/path.h"
#include "messages.h"
#include "outputs.h"

#include <stdlib.h>
#include <string.h>

bool baking_has(const baking *job, tex_bake_map map) {
    for (size_t i = 0; i < job->count; i++) {
        if (job->requests[i].map == map)
            return true;
    }
    return false;
}

bool baking_reads(const baking *job, const tex_mesh *mesh, size_t file, bool described) {
    for (size_t i = 0; i < mesh->material_count; i++) {
        const tex_mesh_image *albedo = mesh->materials[i].textures[TEX_KIND_ALBEDO].image;
        if (albedo && albedo->path == mesh->files[file])
            return described && baking_has(job, TEX_BAKE_ALBEDO);
    }
    for (size_t i = 0; i < mesh->image_count; i++) {
        if (mesh->images[i].path == mesh->files[file])
            return false;
    }
    return true;
}

/* -o is a folder if it is one, ends like one, or has to be one and is not named like an image. */
static bool names_file(const baking *job) {
    const cli_call *call = job->call;
    const char *output = call->options.output;
    tex_format format = TEX_FORMAT_AUTO;
    if (!*tex_path_name(output) || tex_is_folder(output))
        return false;
    return strcmp(output, "-") == 0 || (job->count == 1 && job->part_count <= 1) ||
           tex_file_exists(output) ||
           (tex_path_extension(output)[0] &&
            tex_format_for_path(&format, output, TEX_FORMAT_AUTO, NULL) == TEX_OK);
}

static void name_files(baking *job, baked_part *part) {
    char word[sizeof part->file_word - 16];
    tex_format_text(word, sizeof word, "_%s", part->name);
    tex_make_printable(word);
    for (char *at = word; (at = strpbrk(at, "/\\:*?\"<>| ")); at++)
        *at = '_';
    tex_format_text(part->file_word, sizeof part->file_word, "%s", word);
    for (size_t i = 0, twin = 2; job->parts + i < part; i++) {
        if (tex_compare_paths_folded(job->parts[i].file_word, part->file_word) == 0) {
            tex_format_text(part->file_word, sizeof part->file_word, "%s_%zu", word, twin++);
            i = SIZE_MAX;
        }
    }
}

static void ignore_texels(void *user, const tex_surface_texel *texels, size_t count,
                          size_t worker) {
    (void)user, (void)texels, (void)count, (void)worker;
}

/* Materials that share an atlas can share a file. */
static tex_status check_one_atlas(const baking *job, tex_error *error) {
    enum { SIDE = 512, TEXELS = SIDE * SIDE };
    uint8_t *covered = calloc(2, TEXELS);
    tex_status status = covered ? TEX_OK : fail_memory(error);
    tex_atlas_params layout = tex_atlas_params_of(&job->params);
    layout.width = layout.height = SIDE;
    for (size_t i = 0; i < job->part_count && status == TEX_OK; i++) {
        size_t own = 0;
        size_t taken = 0;
        layout.part = job->parts[i].name;
        status =
            tex_visit_texels(job->meshes[0], &layout, ignore_texels, NULL, covered, NULL, error);
        for (size_t at = 0; at < TEXELS; at++) {
            own += covered[at];
            taken += covered[at] & covered[TEXELS + at];
            covered[TEXELS + at] |= covered[at];
        }
        if (status == TEX_OK && 5 * taken > own)
            status =
                tex_fail(error, TEX_ERROR_ARGUMENT,
                         "%s: the material \"%s\" lies over another in the UVs, so they cannot "
                         "share a file; choose one with --part, or give -o a folder",
                         job->call->inputs[0], layout.part);
    }
    free(covered);
    return status;
}

/* A material with no faces in the tile gets no maps. Where that leaves none, the bake says why. */
static tex_status drop_empty_parts(baking *job, tex_error *error) {
    tex_atlas_params layout = tex_atlas_params_of(&job->params);
    /* A part that lies wholly in another tile can have maps, since textures repeat, but not in a
     * file that is of one tile. */
    const bool one_tile = cli_given(job->call, "uv-tile");
    tex_atlas_params exact = layout;
    exact.uv_tile = job->params.uv_tile;
    if (one_tile || (names_file(job) && tex_check_atlas(job->meshes[0], exact, NULL) == TEX_OK))
        layout = exact;
    const tex_status whole = tex_check_atlas(job->meshes[0], layout, error);
    size_t kept = 0;
    for (size_t i = 0; i < job->part_count; i++) {
        layout.part = job->parts[i].name;
        const tex_status status = tex_check_atlas(job->meshes[0], layout, NULL);
        if (status == TEX_ERROR_MEMORY)
            return fail_memory(error);
        if (status == TEX_OK)
            job->parts[kept++] = job->parts[i];
        else if (whole == TEX_OK)
            cli_note(job->call, "note: \"%s\" has no UVs in this tile, and gets no maps",
                     layout.part);
    }
    job->part_count = kept;
    return kept > 0 ? TEX_OK : whole;
}

tex_status baking_list_parts(baking *job, tex_error *error) {
    const tex_mesh *mesh = job->meshes[0];
    job->parts = calloc(mesh->material_count + 1, sizeof *job->parts);
    if (!job->parts)
        return fail_memory(error);
    for (size_t i = 0; i < mesh->part_count; i++) {
        const char *name = tex_bake_part_name(&mesh->parts[i]);
        size_t at = 0;
        while (at < job->part_count && !tex_same_word(job->parts[at].name, name))
            at++;
        if (at == job->part_count) {
            job->parts[job->part_count++].name = name;
            name_files(job, &job->parts[at]);
        }
    }
    const bool several = job->part_count > 1;
    if (job->params.part[0]) {
        TRY(tex_check_atlas(mesh, tex_atlas_params_of(&job->params), error));
        for (size_t i = 0; i < job->part_count; i++) {
            if (tex_same_word(job->params.part, job->parts[i].name))
                job->parts[0] = job->parts[i];
        }
        job->part_count = 1;
    } else {
        TRY(drop_empty_parts(job, error));
    }
    const bool joined = job->part_count > 1 && job->count == 1 && names_file(job);
    if (joined)
        TRY(check_one_atlas(job, error));
    if (joined || !several) {
        job->parts[0] = (baked_part){0};
        job->part_count = 1;
    }
    char *output = job->call->options.output;
    const size_t length = strlen(output);
    if (*tex_path_name(output) && !names_file(job) && length + 1 < TEX_TEXT_SIZE)
        memcpy(output + length, "/", 2);
    return TEX_OK;
}

tex_status baking_path(const baking *job, const baked_part *part, tex_bake_map map,
                       char path[TEX_TEXT_SIZE], tex_error *error) {
    char suffix[sizeof part->file_word + 32];
    tex_format_text(suffix, sizeof suffix, "%s_%s", part->file_word, tex_bake_outputs[map].name);
    return cli_output_path(job->call, job->call->inputs[0], suffix, path, error);
}

/* Baking again replaces the low mesh's own maps, but never what they are made from, nor its albedo,
 * which may be painted. */
static tex_status check_path(const baking *job, const char *path, tex_error *error) {
    tex_format format = TEX_FORMAT_AUTO;
    TRY(tex_format_for_path(&format, path, job->call->write.format, error));
    for (size_t i = 0; i < job->mesh_count && !job->call->options.force; i++) {
        const tex_mesh *mesh = job->meshes[i];
        for (size_t file = 0; file < mesh->file_count; file++) {
            if ((i > 0 || baking_reads(job, mesh, file, true)) &&
                tex_same_file(mesh->files[file], path))
                return tex_fail(error, TEX_ERROR_ARGUMENT,
                                "%s: is an input, as a file of %s; write elsewhere, or replace it "
                                "with --force",
                                path, mesh->files[0]);
        }
    }
    return TEX_OK;
}

tex_status baking_check_paths(const baking *job, tex_error *error) {
    const char *output = job->call->options.output;
    if (job->count > 1 && names_file(job))
        return tex_fail(error, TEX_ERROR_ARGUMENT,
                        "%s: holds one map, not %zu; choose it with --map, or give -o a folder",
                        strcmp(output, "-") == 0 ? "standard output" : output, job->count);
    for (size_t i = 0; output[0] && i < job->part_count * job->count; i++) {
        char path[TEX_TEXT_SIZE];
        TRY(baking_path(job, &job->parts[i / job->count], job->requests[i % job->count].map, path,
                        error));
        TRY(check_path(job, path, error));
    }
    return TEX_OK;
}

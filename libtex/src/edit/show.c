/* Giving a scene an edit's maps and ramps, and only those that have changed. */
#include "core/path.h"
#include "edit/edit.h"
#include "material/material.h"

#include <string.h>

/* Pixels on a draft map's longer side, at which the slowest recipe still keeps up with a key. */
enum { DRAFT_SIDE = 256 };

static tex_status digest_of(tex_hash *digest, tex_buffer *text, tex_error *error) {
    const tex_status status = tex_buffer_status(text, error);
    *digest = tex_hash_bytes(text->data ? text->data : "", text->size);
    tex_buffer_free(text);
    return status;
}

static bool has_parts(const tex_edit_version *version) {
    return version->material && version->material->part_count > 0;
}

/* The whole text but for the ramps that are edited and the preview, of whose settings only the
 * cutout and the textures reach a map. */
static void describe_maps(tex_buffer *text, const tex_edit_version *version) {
    const tex_buffer *whole = &version->text;
    const size_t root = tex_splice_root(whole);
    const bool ramps_feed_maps =
        tex_strcasestr(whole->data, "@ramp") || tex_strcasestr(whole->data, "@tint");
    tex_buffer_append(text, whole->data, whole->size);
    tex_splice_unset(text, root, "preview");
    for (size_t i = 0; i < TEX_EDIT_RAMPS; i++) {
        if (version->ramps[i] && !ramps_feed_maps)
            tex_splice_unset(text, root, tex_kind_key(tex_edit_slot(i)));
    }
    tex_buffer_print(text, "%s", tex_decimal_of_float(version->params.shading.cutout).text);
    const tex_material_map *map = NULL;
    for (size_t i = 0; (map = tex_material_map_at(version->material, i)); i++) {
        const bool is_edited = (map->kind == TEX_KIND_RAMP && version->ramps[0]) ||
                               (map->kind == TEX_KIND_TINT && version->ramps[1]);
        tex_buffer_print(text, "\n%s %s", map->key, is_edited ? "" : map->input);
    }
}

tex_status tex_edit_digest(tex_edit_version *version, tex_error *error) {
    const tex_buffer *whole = &version->text;
    tex_buffer text = {0};
    for (size_t i = 0; i < TEX_EDIT_RAMPS; i++) {
        tex_splice_copy(&text, whole,
                        version->material
                            ? tex_edit_ramp_section(whole, tex_splice_root(whole), tex_edit_slot(i))
                            : tex_splice_root(whole));
        TEX_TRY(digest_of(&version->digests.ramps[i], &text, error));
    }
    /* Parts get their ramps and settings along with their maps. */
    if (has_parts(version))
        tex_buffer_append(&text, whole->data, whole->size);
    else if (version->material)
        describe_maps(&text, version);
    return digest_of(&version->digests.maps, &text, error);
}

void tex_edit_free_preview(tex_edit_preview *preview) {
    tex_scene_free(preview->scene);
    tex_map_cache_free(preview->cache);
    *preview = (tex_edit_preview){0};
}

bool tex_edit_is_finished(const tex_edit *edit, bool saved) {
    const tex_edit_version *version = saved ? &edit->saved : &edit->now;
    return !version->material || (!edit->preview.drafted &&
                                  tex_same_hash(edit->preview.shown.maps, version->digests.maps));
}

static tex_status show_maps(tex_edit *edit, const tex_edit_version *version, bool draft,
                            tex_preview_params *params, tex_error *error) {
    tex_edit_preview *preview = &edit->preview;
    if (!preview->cache)
        TEX_TRY(tex_map_cache_create(&preview->cache, error));
    tex_show_options how = {.same_scene = true, .draft_side = draft ? DRAFT_SIDE : 0};
    /* The cache knows nothing of the ramps that were set behind its back. */
    for (size_t i = 0; i < TEX_EDIT_RAMPS; i++)
        how.same_scene &=
            (version->ramps[i] && !has_parts(version)) || !preview->shown.ramps[i].text[0];
    preview->shown = (tex_edit_digests){0};
    TEX_TRY(tex_material_show(version->material, preview->cache, preview->scene, &how, params,
                              &edit->context, error));
    preview->shown.maps = version->digests.maps;
    preview->drafted = how.drafted;
    return TEX_OK;
}

tex_status tex_edit_show(tex_edit *edit, tex_edit_look look, tex_scene **scene,
                         tex_preview_params *params, tex_error *error) {
    const tex_edit_version *version = look.saved ? &edit->saved : &edit->now;
    tex_edit_preview *preview = &edit->preview;
    if (!version->material && preview->cache) /* the file was a material until it was reloaded */
        tex_edit_free_preview(preview);
    if (!preview->scene)
        TEX_TRY(tex_scene_create(&preview->scene, &edit->context, error));
    const bool has_drafts = look.draft && tex_same_hash(preview->shown.maps, version->digests.maps);
    if (!tex_edit_is_finished(edit, look.saved) && !has_drafts)
        TEX_TRY(show_maps(edit, version, look.draft, params, error));
    for (size_t i = 0; i < TEX_EDIT_RAMPS && !has_parts(version); i++) {
        if (!version->ramps[i] || tex_same_hash(preview->shown.ramps[i], version->digests.ramps[i]))
            continue;
        TEX_TRY(tex_scene_set_ramp(preview->scene, tex_edit_slot(i), version->ramps[i], error));
        preview->shown.ramps[i] = version->digests.ramps[i];
    }
    *scene = preview->scene;
    *params = version->params;
    return TEX_OK;
}

typedef struct input_visit {
    const char *own_path;
    tex_path_visitor *each;
    void *user;
} input_visit;

static tex_status visit_input(void *user, const char *path, tex_error *error) {
    const input_visit *visit = user;
    return strcmp(path, visit->own_path) == 0 ? TEX_OK : visit->each(visit->user, path, error);
}

tex_status tex_edit_inputs(const tex_edit *edit, tex_path_visitor *each, void *user,
                           tex_error *error) {
    input_visit visit = {edit->path, each, user};
    return edit->now.material ? tex_material_visit(edit->now.material, visit_input, &visit, error)
                              : TEX_OK;
}

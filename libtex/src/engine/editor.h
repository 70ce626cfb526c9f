/* What an engine's editor keeps on disk: projects, import settings beside each image, and materials
 * that it saves again. */
#ifndef TEX_ENGINE_EDITOR_H
#define TEX_ENGINE_EDITOR_H

#include "engine/settings.h"
#include "engine/values.h"

#include <tex/folder.h>

/* One of a model's materials, and the file of the one that is to take its place. */
typedef struct tex_model_slot {
    const char *name; /* NULL for the faces that have none */
    const char *path;
} tex_model_slot;

typedef struct tex_model_remap {
    const char *path; /* of the model */
    bool is_built;    /* else it is the artist's, and so is any choice that its settings hold */
    /* Materials that earlier builds made and this one does not. */
    const tex_file_list *retired;
    const tex_model_slot *slots;
    size_t count;
    const tex_project *project;
    tex_unity_project *guids;
    const tex_context *context;
} tex_model_remap;

struct tex_engine_editor {
    tex_engine engine; /* what findings and projects call it */

    /* Sets `project->engine` if `project->folder` is a project that imports the path `inside`.
     * `ignored` ends the search without one. */
    tex_status (*claim)(tex_project *project, const char *inside, bool *ignored, tex_error *error);

    /* Import settings, in IMAGE and this extension. */
    const char *extension;
    const char *unimported[3]; /* the extensions of images that have none, up to a NULL */
    bool keeps_samplers;       /* they hold its wrapping and filter */
    bool (*is_cut_off)(const tex_buffer *text);
    void (*read)(tex_import_settings *settings, const tex_buffer *text);
    void (*fix)(tex_buffer *text, tex_import_fix fix);
    /* Sets what follows from an image's shape and meaning. Empty text becomes a new file. */
    tex_status (*edit)(tex_buffer *text, const char *image_path, tex_shape shape,
                       tex_meaning meaning, tex_unity_project *project, tex_error *error);
    /* Has the packed map's mip levels turn what the normals lose into roughness. May be NULL. */
    tex_status (*filter_roughness)(tex_buffer *text, const char *normal_path, tex_error *error);
    /* Fills the empty settings of a shader or a material. NULL if those have none. */
    tex_status (*start)(tex_buffer *text, const char *asset_path, tex_unity_project *project,
                        tex_error *error);

    /* What a material calls another file. NULL for the path from one to the other. */
    tex_status (*refer)(tex_unity_project *project, tex_guid *id, const char *asset_path,
                        tex_error *error);
    const tex_material_format *material;

    /* The extensions of models that it imports as they are, up to a NULL. Others become a .glb. */
    const char *models[3];
    /* Has a model's import settings put each material in its slot. It may leave empty text empty.
     */
    tex_status (*remap)(tex_buffer *text, const tex_model_remap *model, tex_error *error);
    /* For an editor that can remap only within a project: a file beside the model that does it. */
    const char *scene;
    void (*write_scene)(tex_buffer *text, const char *model, const tex_model_slot *slots,
                        size_t count);
};

/* Up to a NULL. */
extern const tex_engine_editor *const tex_engine_editors[];
extern const tex_engine_editor tex_unity_editor, tex_godot_editor;

/* Those two editors' own. */
tex_status tex_unity_remap(tex_buffer *meta, const tex_model_remap *model, tex_error *error);
tex_status tex_godot_remap(tex_buffer *import, const tex_model_remap *model, tex_error *error);
void tex_godot_write_scene(tex_buffer *text, const char *model, const tex_model_slot *slots,
                           size_t count);

#endif

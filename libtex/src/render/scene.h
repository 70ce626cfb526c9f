/* The inside of a scene: all that it has loaded, and what the last frame left for the next. */
#ifndef TEX_RENDER_SCENE_H
#define TEX_RENDER_SCENE_H

#include "render/canvas.h"
#include "render/loaded.h"
#include "render/matcaps.h"
#include "render/triangles.h"

/* So many of each stay loaded, for pictures that are compared in turn. */
enum { TEX_KEPT_FILES = 20, TEX_KEPT_MESHES = 4, TEX_KEPT_ENVIRONMENTS = 4 };

typedef struct tex_scene_mesh {
    char *name;
    tex_mesh *mesh;
    tex_triangles triangles;
    tex_loaded *images;     /* one for each of the mesh's */
    tex_shading **shadings; /* for each material, what its settings say; NULL if it has none */
} tex_scene_mesh;

typedef struct tex_scene_environment {
    char *name;
    tex_environment_maps light;
} tex_scene_environment;

typedef struct tex_scene_part {
    char *name;
    tex_scene *textures;
    const tex_preview_params *params;
} tex_scene_part;

/* What tex_scene_render keeps. */
typedef struct tex_last_frame {
    tex_frame frame; /* without materials unless `bands` hold all its surfaces */
    tex_image image;
    tex_kept_spans *bands;
    size_t band_count;
    char *scratch;
    size_t scratch_bytes; /* for each worker */
    uint32_t scratch_samples;
    size_t workers;
} tex_last_frame;

struct tex_scene {
    tex_context context;
    tex_preview_params *plan; /* may be NULL */
    tex_loaded own[TEX_KIND_COUNT];
    tex_scene *lenders[TEX_KIND_COUNT]; /* whose own texture serves instead; NULL for none */
    struct tex_owned_part *owned;
    tex_loaded *named; /* the latest to be used comes first */
    tex_loaded checker, matcaps[TEX_MATCAP_COUNT];
    /* In both, the next to be replaced is the one that has been there longest. */
    tex_scene_mesh meshes[TEX_KEPT_MESHES];
    size_t next_mesh;
    tex_scene_environment environments[TEX_KEPT_ENVIRONMENTS];
    size_t next_environment;
    tex_scene_part *parts;
    size_t part_count;
    tex_last_frame last;
};

/* Each finds a thing among those that the scene has loaded, or loads it. */
tex_status tex_scene_find_file(tex_scene *scene, const char *name, tex_role role, uint64_t frame,
                               tex_loaded **found, tex_error *error);
tex_status tex_scene_find_matcap(tex_scene *scene, uint32_t index, tex_loaded **found,
                                 tex_error *error);
tex_status tex_scene_find_mesh(tex_scene *scene, const char *name, tex_scene_mesh **found,
                               tex_error *error);
/* Gives NULL for none. */
tex_status tex_scene_find_environment(tex_scene *scene, const char *name,
                                      const tex_environment_maps **found, tex_error *error);

void tex_last_frame_drop_bands(tex_last_frame *last);

#endif

/* One run of `texkit bake`: its meshes, its parts, and where their maps go. */
#ifndef TEXKIT_BAKING_BAKING_H
#define TEXKIT_BAKING_BAKING_H

#include "bake/baker.h"
#include "cli.h"

typedef struct baked_part {
    const char *name;                     /* NULL for the whole mesh */
    char file_word[128];                  /* "_NAME" for its files, or empty */
    tex_image images[TEX_BAKE_MAP_COUNT]; /* by request */
    tex_bake_report report;
} baked_part;

typedef struct baking {
    cli_call *call;
    tex_bake_params params;
    tex_bake_request requests[TEX_BAKE_MAP_COUNT];
    size_t count;
    bool draws;
    tex_mesh **meshes; /* the low one, the high ones, and any cage */
    size_t mesh_count;
    tex_bake_meshes scene;
    baked_part *parts;
    size_t part_count;
    tex_baker *baker;
} baking;

bool baking_has(const baking *job, tex_bake_map map);
/* Whether the maps depend on one of a mesh's files. They describe the mesh if it is `described`. */
bool baking_reads(const baking *job, const tex_mesh *mesh, size_t file, bool described);

/* Lists what gets maps of its own, once the low mesh is loaded. */
tex_status baking_list_parts(baking *job, tex_error *error);
tex_status baking_path(const baking *job, const baked_part *part, tex_bake_map map,
                       char path[TEX_TEXT_SIZE], tex_error *error);
/* Finds what would be wrong with the outputs before the wait for them. */
tex_status baking_check_paths(const baking *job, tex_error *error);

/* Draws the low mesh wearing its maps. */
tex_status baking_draw(const baking *job, tex_error *error);

#endif

/* The inside of a scene: its textures, and what the last frame left for the next. */
#ifndef TEX_RENDER_SCENE_H
#define TEX_RENDER_SCENE_H

#include "render/frame.h"
#include "render/loaded.h"

/* So many named textures of each slot stay loaded, for pictures that are compared in turn. */
enum { TEX_KEPT_FILES = 4 };

typedef struct tex_slot_sources {
    tex_loaded own;
    tex_loaded named[TEX_KEPT_FILES];
    size_t next_named; /* the one that has been there longest */
} tex_slot_sources;

struct tex_scene {
    tex_context context;
    tex_slot_sources slots[TEX_SLOT_TOTAL];
    tex_image image;
    tex_surface_store store;
    size_t store_count;       /* of spans */
    tex_surface_setup stored; /* what filled the store */
};

/* Checks `params`, and loads and prepares the textures. */
tex_status tex_scene_frame(tex_scene *scene, const tex_preview_params *params, tex_frame *frame,
                           tex_error *error);

#endif

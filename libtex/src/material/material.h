/* A material as read from its file. */
#ifndef TEX_MATERIAL_MATERIAL_H
#define TEX_MATERIAL_MATERIAL_H

#include "params/settings.h"

#include <tex/engine.h>
#include <tex/file.h>
#include <tex/mask.h>
#include <tex/material.h>
#include <tex/normal.h>
#include <tex/ramp.h>

typedef enum tex_map_method {
    TEX_MAP_ABSENT,
    TEX_MAP_FINISHED,    /* `input` as it is */
    TEX_MAP_RAMP_SOURCE, /* the same if it is an image, and otherwise baked */
    TEX_MAP_RAMP_EDITED, /* `input` as a ramp, with the section's keys over it */
    TEX_MAP_RAMP_INLINE,
    TEX_MAP_MASK,
    TEX_MAP_FROM_HEIGHT,
    TEX_MAP_REPACKED
} tex_map_method;

/* How one of the five textures is made. */
typedef struct tex_map {
    tex_map_method method;
    const tex_json *section;
    char input[TEX_TEXT_SIZE];
    char preset[TEX_TEXT_SIZE];
    tex_write_params write;
    union {
        tex_ramp_load_params ramp;
        tex_mask_params mask;
        tex_normal_params normal;
        tex_pack_params pack;
    } params;
} tex_map;

struct tex_material {
    char path[TEX_TEXT_SIZE];
    tex_json *root;
    tex_map maps[TEX_SLOT_COUNT];
    tex_preview_params preview; /* names no textures */
    char preview_preset[TEX_TEXT_SIZE];
    tex_write_params write;
    tex_engine engine;
    tex_bits ramp_bits; /* unless zero, wins over each baked ramp's own */
};

/* Reads the text of the file at `path`. Even after a failure, `*material` holds what was read so
 * far, and the caller frees it. */
tex_status tex_material_parse(tex_material **material, const char *bytes, size_t size,
                              const char *path, tex_error *error);

/* The key of each texture, by tex_slot. */
extern const char *const tex_slot_keys[TEX_SLOT_COUNT + 1];

/* What a kind of section is made of. */
typedef struct tex_section_form {
    const tex_param_table *input;          /* the one key that names its input */
    const tex_param_table *(*table)(void); /* of tex_map.params */
    bool takes_preset;
    tex_preset_kind preset_kind;
} tex_section_form;

/* All zero for a method that has no section of settings. */
tex_section_form tex_section_form_of(tex_map_method method);
/* The one key "preset", for a text field on its own. */
const tex_param_table *tex_preset_key_table(void);

/* Reads an edited ramp's section, whose ramp keys go into `params`, and the rest into `map`. */
tex_status tex_read_ramp_section(const tex_material *material, tex_map *map,
                                 tex_ramp_params *params, tex_error *error);

/* Gives `each` the material file and every file that it names; a file may come twice. */
tex_status tex_material_visit(const tex_material *material, tex_path_visitor *each, void *user,
                              tex_error *error);

#endif

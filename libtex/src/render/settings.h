/* The table of a surface's maps and shading settings. Flags, JSON keys, the editor's fields, and
 * the engines' declarations and material files all come from it. */
#ifndef TEX_RENDER_SETTINGS_H
#define TEX_RENDER_SETTINGS_H

#include "render/surface.h"

typedef enum tex_uniform_type {
    TEX_UNIFORM_MAP, /* a sampler for the row's kind */
    TEX_UNIFORM_FLOAT,
    TEX_UNIFORM_SHARE, /* a float in 0..1 */
    TEX_UNIFORM_COUNT, /* a float that is kept as a uint32_t */
    TEX_UNIFORM_PAIR,
    TEX_UNIFORM_COLOR
} tex_uniform_type;

typedef struct tex_uniform {
    const char *name;     /* in the shared shader body, GLSL and Godot; NULL for no uniform */
    const char *property; /* Unity's */
    const char *label;    /* in Unity's inspector */
    tex_uniform_type type;
    size_t offset; /* in a tex_surface */
} tex_uniform;

/* What a surface must be like for a setting to have any effect. */
typedef struct tex_requirement {
    bool (*met)(const tex_surface *surface);
    const char *remedy; /* a flag that meets it */
} tex_requirement;

enum { TEX_MOST_UNIFORMS = 2 };

typedef struct tex_setting {
    tex_param param; /* in a tex_preview_params */
    size_t size;     /* of the field, if it lies in `shading` */
    tex_kind map;    /* if the row is a map */
    tex_kind about;  /* if it says how a map is stored, and so holds for no other in its place */
    bool top_level;  /* a map that is read without mip levels */
    bool shared;     /* all the parts of a picture have the same */
    const tex_requirement *needs;                /* NULL for nothing */
    bool (*enabled)(const tex_surface *surface); /* NULL for always, or for a map with a texture */
    const char *macro;                           /* 1 in a shader that uses the row, and else 0 */
    tex_uniform uniforms[TEX_MOST_UNIFORMS];
} tex_setting;

extern const tex_setting tex_settings[];
extern const size_t tex_setting_count;

/* Each is NULL where there is no such row. Nothing draws a kind of map that has none. */
const tex_setting *tex_setting_find(const char *key);
const tex_setting *tex_setting_of_map(tex_kind kind);

bool tex_shading_states(const tex_shading *shading, const char *key);

/* Whether a change to the setting could show. */
bool tex_setting_applies(const tex_setting *setting, const tex_surface *surface);
/* Whether it applies and is on, so that a shader needs its uniforms. */
bool tex_setting_is_used(const tex_setting *setting, const tex_surface *surface);
/* For any key of tex_preview_table: NULL if a change to it could show, and else the flag that it
 * needs. */
const char *tex_surface_lacks(const tex_surface *surface, const char *key);

/* Gives how many numbers a uniform has. A colour is as `workflow` takes it. */
size_t tex_uniform_values(const tex_uniform *uniform, const tex_surface *surface,
                          tex_workflow workflow, float values[3]);

/* Checks the custom fields, which tex_params_check passes over. */
tex_status tex_settings_check(const tex_preview_params *params, tex_error *error);

#endif

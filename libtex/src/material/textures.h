/* From a map to its texture: what a build stores and a preview shows. */
#ifndef TEX_MATERIAL_TEXTURES_H
#define TEX_MATERIAL_TEXTURES_H

#include "material/maker.h"

/* As tex_maker_open, but within the material's size, and with its cutout. */
tex_status tex_open_texture(tex_maker *maker, const tex_map *map, bool keep, tex_stream **stream,
                            tex_error *error);

/* The map that is drawn as that kind, which for roughness may be the smoothness. NULL if there is
 * none. */
const tex_map *tex_drawn_map(const tex_material *material, tex_kind kind);
bool tex_is_inverse_of(const tex_map *map, tex_kind kind);
/* False for NULL, and for a constant that the preview and shaders take as a number. */
bool tex_map_is_texture(const tex_map *map);
/* Whether the renderer draws the map from the mesh, which all parts share. Accepts NULL. */
bool tex_is_left_to_mesh(const tex_material *material, const tex_map *map);
/* Whether the preview shows the map after a trip through its file format. */
bool tex_shows_damage(const tex_map *map);

/* Appends the settings to the text of a digest, and which of them were stated. */
void tex_describe_params(const tex_maker *maker, tex_buffer *text,
                         const tex_preview_params *params);
/* Appends to the text of a digest all that decides what tex_show_drawn gives a scene. */
void tex_describe_drawn(const tex_maker *maker, tex_buffer *text, tex_kind kind);
tex_status tex_drawn_digest(const tex_maker *maker, tex_kind kind, tex_hash *digest,
                            tex_error *error);

/* Which scene was first given each texture of a model's parts. Start from {0}. */
typedef struct tex_shared_textures {
    tex_buffer drawn;
} tex_shared_textures;

/* Has `scene` take that kind's texture from the mesh or an earlier part, if either has it. */
tex_status tex_find_drawn(tex_shared_textures *shared, const tex_maker *maker, tex_kind kind,
                          tex_scene *scene, bool *found, tex_error *error);
/* Gives `scene` that kind's texture, or takes it away. */
tex_status tex_show_drawn(tex_maker *maker, tex_kind kind, tex_scene *scene, tex_error *error);

#endif

/* Adding the recipes of a material's layers. */
#ifndef TEX_MATERIAL_LAYERS_STACK_H
#define TEX_MATERIAL_LAYERS_STACK_H

#include "material/graph.h"
#include "material/layers/layers.h"

/* What a port is given: @NAME, a colour or a number. Empty for nothing. */
typedef struct tex_operand {
    char text[TEX_COLOR_TEXT_SIZE];
} tex_operand;

typedef struct tex_operands {
    tex_operand of[TEX_KIND_COUNT];
} tex_operands;

typedef enum tex_place {
    TEX_PLACE_EDGES,
    TEX_PLACE_CREVICES,
    TEX_PLACE_TOP,
    TEX_PLACE_BOTTOM,
    TEX_PLACE_JOINTS,
    TEX_PLACE_COUNT
} tex_place;

extern const char *const tex_place_keywords[];

typedef struct tex_stack {
    tex_material *material;
    /* After a failure nothing more is added, so that recipes can be nested like expressions. */
    tex_status status;
    tex_error *error;

    const char *mesh; /* NULL where the material is flat, and tiles */
    const char *part;
    bool is_one_of_parts; /* so a layer that does not fit it is left out, and is no error */
    bool lacks_uvs;       /* of such a part */
    tex_operand uv_scale;
    tex_operand size; /* of what is made from nothing */
    tex_operand like; /* a map of the size that masks have */

    tex_operands base;      /* the material's own maps */
    uint32_t textured;      /* a bit for each of them that is no constant */
    uint32_t in_second_uvs; /* and for each that was read at those */
    const tex_map *baked;   /* one of them that is baked, the normal map if that is */
    tex_operand places[TEX_PLACE_COUNT][2];
    tex_operand normals, heights; /* of the base's own relief, once they have been asked for */
    size_t layer_count;
    bool is_covered; /* some layer is switched on, and reaches this part */
} tex_stack;

tex_operand tex_operand_of(const char *format, ...) TEX_PRINTF(1);
tex_operand tex_operand_number(double value);

/* Appends a hidden map of the material's own. NULL after a failure. */
tex_map *tex_stack_add_map(tex_stack *stack, const char *key, tex_kind kind);
/* Gives it a key that no other has, and returns its @NAME. */
tex_operand tex_hide_map(tex_map *map);

/* `settings` are keys and values in turn, up to a NULL key. A NULL or empty value is left out. */
void tex_stack_set(tex_stack *stack, tex_map *map, const char *const *settings);
/* Appends a hidden recipe with such settings. */
tex_operand tex_stack_recipe(tex_stack *stack, const char *make, const char *const *settings);

#define TEX_SETTINGS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define TEX_RECIPE(stack, make, ...) tex_stack_recipe(stack, make, TEX_SETTINGS(__VA_ARGS__))
#define TEX_ON_MESH(stack)                                                                         \
    "mesh", (stack)->mesh, "part", (stack)->part, "uv-scale", (stack)->uv_scale.text

/* Makes the map read `to` wherever it reads the map `key`. */
void tex_stack_redirect(tex_stack *stack, tex_map *map, const char *key, const char *to);

/* Takes the material's mesh, if its UVs allow, and fits the base to them. */
tex_status tex_stack_take_mesh(tex_stack *stack);

/* Whether there is a mesh or a texture to find the place in. */
bool tex_stack_has_place(const tex_stack *stack, tex_place place);
/* The grey map of a place such as "edges", as it is or as it `ranks` texels for an amount. `at` is
 * what a message points to. */
tex_operand tex_stack_place(tex_stack *stack, tex_place place, bool ranks, const tex_json *at);

/* The files that a layer was opened from, and those of the layers that it lies within. */
typedef struct tex_layer_origin {
    const char *source;
    const struct tex_layer_origin *outer;
} tex_layer_origin;

typedef tex_status tex_layer_visitor(void *user, const tex_json *keys,
                                     const tex_layer_origin *origin, tex_error *error);

/* Turns `item` of the array `list` into an object that has all the keys of the files that it names,
 * and gives that to `visit`. */
tex_status tex_open_layer(tex_material *material, const tex_json *list, const tex_json *item,
                          const tex_layer_origin *origin, tex_layer_visitor *visit, void *user,
                          tex_error *error);
/* Reads its settings. Gives whether "opacity" is a map rather than one of them. */
tex_status tex_read_layer(tex_layer *layer, bool *has_opacity_map, const tex_material *material,
                          const tex_json *keys, tex_error *error);

#endif

/* Laying a list of layers over a set of maps. */
#ifndef TEX_MATERIAL_LAYERS_LAYER_H
#define TEX_MATERIAL_LAYERS_LAYER_H

#include "material/layers/stack.h"

/* `maps` are those beneath, and become the results. They hold a roughness, never a smoothness. */
tex_status tex_lay_layers(tex_stack *stack, tex_operands *maps, const tex_json *list,
                          const tex_layer_origin *origin);

#endif

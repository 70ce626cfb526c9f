/* Baking in two steps: a scene of the meshes, and then any number of passes over it, each of which
 * makes several maps of one size and part. */
#ifndef TEX_BAKE_BAKER_H
#define TEX_BAKE_BAKER_H

#include "core/image.h"

#include <tex/bake.h>
#include <tex/operation.h>

typedef struct tex_baker tex_baker;

/* One map, whose own settings are `radius`, `rays`, `layout`, `green` and `bits`. */
typedef struct tex_bake_request {
    tex_bake_map map;
    const tex_bake_params *params;
} tex_bake_request;

/* Readies what these requests need, with the other settings of the first. It borrows the meshes.
 * Free it even after a failure. */
tex_status tex_baker_create(tex_baker **made, const tex_bake_meshes *meshes,
                            const tex_bake_request *requests, size_t count,
                            const tex_context *context, tex_error *error);
void tex_baker_free(tex_baker *baker);

/* Takes the maps that the baker was made for. The part and size may be new. */
tex_status tex_baker_run(tex_baker *baker, tex_image images[], const tex_bake_request *requests,
                         size_t count, tex_bake_report *report, tex_error *error);

/* By tex_bake_map. */
extern const tex_output tex_bake_outputs[TEX_BAKE_MAP_COUNT + 1];
const tex_param_table *tex_bake_table(void);

#define TEX_BAKE_HIGH_HELP "A detailed mesh for the maps to describe; there may be several"
#define TEX_BAKE_CAGE_HELP "A copy of the low mesh, moved outward, whose vertices rays start from"

#endif

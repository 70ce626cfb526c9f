/* The light around a pbr surface, filtered once for every roughness. */
#ifndef TEX_RENDER_ENVIRONMENT_H
#define TEX_RENDER_ENVIRONMENT_H

#include "render/surface.h"
#include "render/texture.h"

enum { TEX_ROUGHNESS_LEVELS = 9, TEX_RESPONSE_SIZE = 32 };

/* The first two are octahedral maps around +Z, whose highest code stands for their peak. */
typedef struct tex_environment_maps {
    tex_texture reflected; /* its levels step evenly from roughness 0 to 1 */
    tex_texture diffuse;   /* what a white matt surface gives back */
    /* The single-scattering albedo as f0 * R + G, by dot(n, V) along u and roughness along v. */
    tex_texture response;
    float reflected_peak;
    float diffuse_peak;
} tex_environment_maps;

/* Radiance by direction, in the eye's axes. */
typedef struct tex_sky {
    void (*radiance)(const void *state, const float direction[3], float rgb[3]);
    const void *state;
    float peak;    /* no radiance is higher */
    uint32_t size; /* of the octahedral map that does it justice: 256 or 512 */
} tex_sky;

extern const tex_sky tex_studio_sky;

/* Each starts from {0}. Free the environment even after a failure. */
tex_status tex_environment_filter(tex_environment_maps *environment, const tex_sky *sky,
                                  const tex_context *context, tex_error *error);
/* From an equirectangular image, whose middle lies straight ahead of the eye. */
tex_status tex_environment_load(tex_environment_maps *environment, const char *path,
                                const tex_context *context, tex_error *error);
void tex_environment_free(tex_environment_maps *environment);

#endif

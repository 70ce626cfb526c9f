/* Where the eye is, and where the light is for a shadow map. */
#ifndef TEX_RENDER_CAMERA_H
#define TEX_RENDER_CAMERA_H

#include <tex/mesh.h>
#include <tex/preview.h>

/* The eye lies on +Z, and looks at a unit sphere with a field of view of 30 degrees. */
#define TEX_EYE_DISTANCE 4.25F
#define TEX_HALF_VIEW 0.26794919243112270 /* tan 15 degrees */
/* The squared radius of the sphere's outline, on a screen one unit from the eye. */
#define TEX_OUTLINE_SQUARED (1 / (TEX_EYE_DISTANCE * TEX_EYE_DISTANCE - 1))

typedef struct tex_camera {
    double half_view; /* the tangent of half the field of view */
    uint32_t size;
    uint32_t samples;
    float pixel;      /* a pixel's side, on the screen one unit from the eye */
    float axes[3][3]; /* the mesh's own X, Y and Z */
    float centre[3];  /* where the mesh's centre lies, from the point that the eye looks at */
    float aim;        /* how far that point is from the centre, before any pan */
    float stretch[2]; /* of the mesh's own X and Y */
} tex_camera;

/* `mesh` is NULL for the exact sphere. Fails if it has nothing of the name to focus on. */
tex_status tex_camera_of(tex_camera *camera, const tex_preview_params *params, const tex_mesh *mesh,
                         tex_error *error);

/* The light's, which has no perspective and sees the whole mesh. `basis` gets its right, up and
 * `light`, in the eye's axes. */
tex_camera tex_shadow_camera(const tex_camera *eye, const float light[3], float basis[3][3]);
/* A side of one texel of its picture. */
float tex_shadow_texel(const tex_camera *eye);

/* A point of the mesh in the camera's axes, from the mesh's centre. */
static inline void tex_turn_point(const tex_camera *camera, const float own[3], float seen[3]) {
    for (size_t c = 0; c < 3; c++)
        seen[c] = own[0] * camera->stretch[0] * camera->axes[0][c] +
                  own[1] * camera->stretch[1] * camera->axes[1][c] + own[2] * camera->axes[2][c];
}

#endif

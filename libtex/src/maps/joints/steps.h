/* The steps of tex_find_joints, in the order that it takes them. Planes that a step makes are the
 * caller's to free, even after a failure. */
#ifndef TEX_MAPS_JOINTS_STEPS_H
#define TEX_MAPS_JOINTS_STEPS_H

#include "maps/joints.h"
#include "maps/joints/filters.h"
#include "pixel/layout.h"

enum { TEX_CUE_LIGHTNESS, TEX_CUE_CHROMA, TEX_CUE_RED_GREEN, TEX_CUE_YELLOW_BLUE, TEX_MOST_CUES };

/* Planes of one size, in any of which the joints may be valleys or ridges: the four above, in
 * Oklab, or a single one of heights. */
typedef struct tex_cues {
    tex_plane planes[TEX_MOST_CUES];
    size_t count;
    bool relief;
} tex_cues;

/* A grey image gives lightness alone. */
tex_status tex_color_cues(tex_cues *cues, const tex_image *albedo, uint32_t width, uint32_t height,
                          const tex_context *context, tex_error *error);

/* In pixels, above an arbitrary level. */
tex_status tex_integrate_normals(tex_plane *heights, const tex_image *normals, tex_normal_form form,
                                 tex_filtering filtering, tex_error *error);

/* The heights of `input`, from its height map or else by integrating its normals as `green`. */
tex_status tex_relief_cue(tex_cues *cues, const tex_joints_input *input, tex_green green,
                          uint32_t width, uint32_t height, const tex_context *context,
                          tex_error *error);

/* The cue and scale at which thin lines most look like a network. */
typedef struct tex_network {
    size_t cue;
    float sign;       /* 1 if the lines are valleys, -1 if they are ridges */
    float unit;       /* in the cues' pixels */
    float depth;      /* of the lines, in the cue's values */
    float confidence; /* 0..1; a half or more means that there are joints */
} tex_network;

/* Tries every scale, or only `filtering.unit` if that is not 0. */
tex_status tex_find_network(tex_network *network, const tex_cues *cues, tex_filtering filtering,
                            tex_error *error);

/* These two give a plane that is about 1 on faces and -1 in joints. `grain` is how rough the
 * lightness is at a finer scale than the cues show. Low ground is always joint, so a
 * `raised` network, such as a grating, is the face. */
tex_status tex_judge_by_color(tex_plane *verdict, const tex_cues *cues, const tex_plane *grain,
                              tex_network network, tex_filtering filtering, tex_error *error);
tex_status tex_judge_by_relief(tex_plane *verdict, const tex_plane *heights, bool raised,
                               tex_filtering filtering, tex_error *error);

/* The last step of each of those: whatever adjoins the thin lines, and has their colour or their
 * height, gets their verdict, however wide it is. `sign` is as in tex_network. */
tex_status tex_widen_by_color(tex_plane *verdict, const tex_plane *colors, size_t count,
                              tex_filtering filtering, tex_error *error);
tex_status tex_widen_by_relief(tex_plane *verdict, const tex_plane *heights, float sign,
                               tex_filtering filtering, tex_error *error);

/* The mix of the albedo's channels that best tells the verdict's faces from its joints, at the
 * albedo's size. */
tex_status tex_color_guide(tex_plane *guide, const tex_image *albedo, const tex_plane *verdict,
                           const tex_context *context, tex_error *error);

/* Turns `guide` into the finished mask: the verdict, without specks, with its outlines moved onto
 * the guide's edges. `filtering` is in the verdict's pixels. */
tex_status tex_draw_faces(tex_plane *guide, const tex_plane *verdict, tex_filtering filtering,
                          tex_error *error);

#endif

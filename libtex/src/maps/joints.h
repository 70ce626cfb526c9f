/* Telling stones and tiles from the gaps between them. docs/joints.md has the method. */
#ifndef TEX_MAPS_JOINTS_H
#define TEX_MAPS_JOINTS_H

#include "pixel/plane.h"

/* The images may differ in size, but cover the same surface. A height map decides alone. A normal
 * map is used before colour, which is tried when it shows no joints. */
typedef struct tex_joints_input {
    const tex_image *albedo;
    const tex_image *height; /* may be NULL; white is high */
    const tex_image *normal; /* may be NULL */
    tex_layout layout;       /* of `normal` */
    tex_green green;         /* of `normal`; TEX_GREEN_AUTO finds it out */
    float width;             /* of a joint in the albedo's pixels; 0 estimates it */
    tex_edge edge;
} tex_joints_input;

typedef struct tex_joints {
    bool found;
    /* The albedo's size: 1 on faces and 0 in joints. Empty unless `found`; the caller frees it. */
    tex_plane faces;
    /* What set the joints apart, a constant that reads well after "by": "darkness", "lightness",
     * "greyness", "colour", "hue", "the normal map" or "the height map". */
    const char *cue;
    float confidence; /* 0..1; below 0.5 when nothing was found */
    float width;      /* of a joint in the albedo's pixels, as given or estimated */
    /* Which way green was taken, if the normal map decided and only the joints could tell;
     * otherwise TEX_GREEN_AUTO. */
    tex_green guessed_green;
} tex_joints;

tex_status tex_find_joints(tex_joints *joints, const tex_joints_input *input,
                           const tex_context *context, tex_error *error);

/* Which way green points in a normal map whose curl does not tell, as with level planks: the way
 * whose valleys are deeper for their width. TEX_GREEN_AUTO if it shows no joints either way. */
tex_status tex_green_by_joints(tex_green *green, const tex_image *normals, tex_layout layout,
                               tex_edge edge, const tex_context *context, tex_error *error);

#endif

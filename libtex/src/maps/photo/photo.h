/* What a colour picture tells of its surface's shape. docs/photographs.md has the method. */
#ifndef TEX_MAPS_PHOTO_PHOTO_H
#define TEX_MAPS_PHOTO_PHOTO_H

#include "pixel/rescale.h"

/* The planes are of one working size, which does not grow with a large picture's. */
typedef struct tex_photo {
    tex_plane colors[3];
    tex_plane relief;  /* in standard deviations of a typical wall's; 0 where colour is even */
    tex_plane faces;   /* about 1 on faces and -1 in joints */
    float confidence;  /* that there are joints, 0..1 */
    float joint_width; /* in the picture's pixels */
} tex_photo;

/* `joint_width` is in pixels, or 0 if unknown. Those who share the context's cache read a picture
 * once. Free the photo even after a failure. */
tex_status tex_photo_read(tex_photo *photo, const tex_image *albedo, float joint_width,
                          tex_edge edge, const tex_context *context, tex_error *error);
/* A rougher reading in a quarter of the time, of a picture that does not tile. */
tex_status tex_photo_glance(tex_photo *photo, const tex_image *albedo, const tex_context *context,
                            tex_error *error);
void tex_photo_free(tex_photo *photo);

/* Weighs the relief into the faces, and darkens joints that are faint everywhere. */
void tex_photo_settle_faces(tex_photo *photo);

/* Turns wide patches of bare mortar from faces into joints. */
tex_status tex_photo_sink_patches(tex_photo *photo, tex_edge edge, tex_error *error);

/* The last step of reading: revises the faces and relief by this wall's own colours. */
tex_status tex_photo_adapt(tex_photo *photo, tex_edge edge, const tex_context *context,
                           tex_error *error);

/* Heights at the albedo's size, on the scale of the relief. `detail` is the share of fine grain. */
tex_status tex_photo_heights(tex_plane *heights, const tex_photo *photo, const tex_image *albedo,
                             float detail, tex_edge edge, const tex_context *context,
                             tex_error *error);

#endif

/* From the network's odds to a field of faces, for a surface that is known to have joints. */
#include "maps/joints/relief.h"
#include "maps/photo/photo.h"

#include <float.h>
#include <math.h>

static const struct {
    float outline;       /* of `faces`: within this of 0, a pixel lies on an outline */
    float relief_share;  /* in telling faces from joints */
    float darkest_share; /* of the pixels; any jointed surface has more joint than this */
    float black;         /* of `faces`: what those are brought down to */
    float most_gain;     /* so that an even surface's noise is not made into joints */
} tuning = {0.25F, 0.4F, 0.003F, -0.3F, 3};

static void darken_faint_joints(tex_plane *faces) {
    tex_histogram histogram;
    tex_take_histogram(&histogram, faces);
    const float usual = tex_histogram_top(&histogram, 0.5F);
    const float darkest = tex_histogram_top(&histogram, 1 - tuning.darkest_share);
    const float gain =
        fminf((usual - tuning.black) / fmaxf(usual - darkest, FLT_MIN), tuning.most_gain);
    for (size_t i = 0; gain > 1 && i < tex_plane_count(faces); i++)
        faces->values[i] = usual + (faces->values[i] - usual) * gain;
}

/* What stands above the relief along the outlines is likely a face too. */
static void let_relief_vote(tex_plane *faces, const float *relief) {
    double sum = 0;
    double weights = DBL_MIN;
    for (size_t i = 0; i < tex_plane_count(faces); i++) {
        const float weight = fmaxf(0, 1 - fabsf(faces->values[i]) / tuning.outline);
        sum += (double)(weight * relief[i]);
        weights += (double)weight;
    }
    const float level = (float)(sum / weights);
    for (size_t i = 0; i < tex_plane_count(faces); i++)
        faces->values[i] += (relief[i] - level - faces->values[i]) * tuning.relief_share;
}

void tex_photo_settle_faces(tex_photo *photo) {
    darken_faint_joints(&photo->faces);
    let_relief_vote(&photo->faces, photo->relief.values);
}

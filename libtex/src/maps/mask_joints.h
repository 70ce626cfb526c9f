/* Joints as a mask's source: gathering the evidence, and saying what came of it. */
#ifndef TEX_MAPS_MASK_JOINTS_H
#define TEX_MAPS_MASK_JOINTS_H

#include "maps/operation.h"

#include <tex/mask.h>

/* Points `*faces` at a value for each pixel, which the stream owns. It is NULL if there are no
 * joints, or the source is another. */
tex_status tex_mask_joints(const float **faces, tex_stream *stream, const tex_mask_params *params,
                           const tex_operation_call *call, tex_error *error);

/* Whether a height map or a normal map is given. */
bool tex_has_joint_evidence(const tex_mask_params *params);

#endif

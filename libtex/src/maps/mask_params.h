#ifndef TEX_MAPS_MASK_PARAMS_H
#define TEX_MAPS_MASK_PARAMS_H

#include <tex/mask.h>

/* Checks every field, those with a text form of their own too. */
tex_status tex_mask_check(const tex_mask_params *params, tex_error *error);

#endif

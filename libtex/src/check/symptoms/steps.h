/* The steps of tex_diagnose_values, in order. */
#ifndef TEX_CHECK_SYMPTOMS_STEPS_H
#define TEX_CHECK_SYMPTOMS_STEPS_H

#include "check/symptoms/measures.h"

bool tex_has_x_in_alpha(tex_samples *samples);

/* These two also undo, in the samples, the damage that they find. */
void tex_find_channels(tex_diagnosis *found, tex_samples *samples, tex_layout expected);
void tex_find_curve(tex_diagnosis *found, tex_samples *samples, bool lossy);

bool tex_has_unsigned_z(tex_samples *samples, bool lossy);
tex_lengths tex_judge_lengths(tex_samples *samples, tex_layout layout, bool lossy);

#endif

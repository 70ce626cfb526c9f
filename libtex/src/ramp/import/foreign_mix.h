/* Gradients that are mixed in a space that presets lack, and so have to be fitted. */
#ifndef TEX_RAMP_IMPORT_FOREIGN_MIX_H
#define TEX_RAMP_IMPORT_FOREIGN_MIX_H

#include "color/css.h"
#include "ramp/builder.h"

/* The colour's values in `space`, as a colour of its stand-in that is ready to mix. */
tex_color tex_foreign_for_mixing(tex_written_color written, const tex_foreign_space *space);

/* Fits 0..1 of a gradient. Its stops are sorted, and hold colours of the stand-in. */
void tex_builder_add_foreign(tex_ramp_builder *builder, const tex_stop *stops, size_t count,
                             const tex_foreign_space *space, const tex_mixing *mixing);

#endif

/* The parts of a diagnosis that compare pixels with their neighbours. All of these read the stream
 * into memory. */
#ifndef TEX_PIXEL_NORMALS_SURFACE_H
#define TEX_PIXEL_NORMALS_SURFACE_H

#include "pixel/normals/diagnosis.h"

/* Adds the exact layout, green and the seams to the result of tex_diagnose_values, unless it has
 * them. */
tex_status tex_diagnose_surface(tex_diagnosis *diagnosis, tex_stream *stream, tex_layout expected,
                                tex_error *error);
/* Adds only the exact layout, which costs much less. */
tex_status tex_refine_layout(tex_diagnosis *diagnosis, tex_stream *stream, tex_layout expected,
                             tex_error *error);

/* Slats and shingles lean by design, and so may a crop or a bake. A whole tile whose red and green
 * have moved together does not. */
bool tex_lean_is_fault(const tex_diagnosis *found);

#endif

/* Finding what an image is for, and how sure that is. */
#ifndef TEX_MEANING_ROLE_H
#define TEX_MEANING_ROLE_H

#include "engine/settings.h"
#include "meaning/appearance.h"
#include "pixel/normals/surface.h"

#include <tex/kinds.h>

/* An image, and all that is known of it. */
typedef struct tex_subject {
    tex_stream *stream;
    const tex_image *image;
    tex_appearance appearance;
    tex_layout expected; /* believed where the pixels fit it as well as another */
    tex_diagnosis normals;

    tex_project project;
    tex_engine engine;            /* whose settings lie beside the file, or else the project's */
    tex_import_settings settings; /* zero without any */
    tex_error settings_error;     /* its status is TEX_OK unless they could not be read */

    tex_role role;
    tex_evidence evidence;
    tex_name_reading name; /* the reading that gave the role; otherwise zero */
    bool misnamed;         /* it is called a normal map, and the pixels do not bear that out */
} tex_subject;

/* Reads the stream into memory. `stated` may be TEX_ROLE_AUTO. `normals` then holds the diagnosis
 * of the values, and perhaps of the surface. */
tex_status tex_study_subject(tex_subject *subject, tex_stream *stream, tex_role stated,
                             tex_layout expected, tex_error *error);

#endif

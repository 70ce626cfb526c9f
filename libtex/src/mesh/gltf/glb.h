/* A GLB file while it is being written, perhaps from parts of another file. */
#ifndef TEX_MESH_GLTF_GLB_H
#define TEX_MESH_GLTF_GLB_H

#include "mesh/gltf/gltf.h"

/* Start from {0} with the first two, if anything is to be copied. */
typedef struct tex_glb {
    tex_gltf *source;
    const char *const *extensions; /* that a copy keeps, up to a NULL */
    tex_buffer json;               /* the root, left open for the next two and "buffers" */
    tex_buffer views;
    tex_buffer accessors;
    tex_buffer binary;
    size_t view_count;
    size_t accessor_count;
    size_t view_start;
    uint64_t copied_size;
} tex_glb;

/* Prints a member or an item, after a comma if it follows another. */
void tex_glb_print(tex_buffer *json, const char *format, ...) TEX_PRINTF(2);
/* Prints a member that holds these items, unless there are none, and frees them. */
void tex_glb_print_array(tex_buffer *json, const char *key, tex_buffer *items);
/* Makes a view of what was appended to `binary` since the last. Either number may be 0 for none. */
size_t tex_glb_end_view(tex_glb *glb, size_t target, size_t stride);
/* Makes an accessor of the same, whose elements are padded to four bytes unless they are indices.
 * Of `layout` it reads the count, width, type and normalisation. `bounds`, unless NULL, has min and
 * max. */
size_t tex_glb_end_accessor(tex_glb *glb, const tex_gltf_accessor *layout, size_t target,
                            const char *bounds);

/* Prints a value of the source, under its key if it has one, and copies the views that it names.
 * Accepts NULL. */
tex_status tex_glb_copy(tex_glb *glb, tex_buffer *json, const tex_json *value);
/* The same for the members of `object`, but for those in `skipped`, which ends with NULL. */
tex_status tex_glb_copy_members(tex_glb *glb, tex_buffer *json, const tex_json *object,
                                const char *const *skipped);
/* The same for an "extensions" member, if any of them is kept. */
tex_status tex_glb_copy_extensions(tex_glb *glb, tex_buffer *json, const tex_json *extensions);
/* Copies all accessors, so that their indices hold. Call it before any is made. */
tex_status tex_glb_copy_accessors(tex_glb *glb);

tex_status tex_glb_finish(tex_buffer *file, tex_glb *glb, tex_error *error);
void tex_glb_free(tex_glb *glb);

#endif

/* The adapter for OpenEXR's C++ library. Its C library cannot decode DWAA or DWAB. */
#ifndef TEX_IO_EXR_LIBRARY_H
#define TEX_IO_EXR_LIBRARY_H

#include <tex/error.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tex_exr_input {
    /* Fails unless all the bytes are there. */
    tex_status (*read_at)(void *user, uint64_t offset, void *bytes, size_t size, tex_error *error);
    void *user;
} tex_exr_input;

typedef struct tex_exr_library tex_exr_library;

/* Opens the first part. The library sets memory aside by the header, so check that first. */
tex_status tex_exr_library_open(tex_exr_library **library, tex_exr_input input, tex_error *error);
/* Accepts NULL. */
void tex_exr_library_close(tex_exr_library *library);

/* Fills `rows` with the named channels, interleaved. A name that the file lacks gives zeros.
 * `first_row` counts from the top of the data window. */
tex_status tex_exr_library_read(tex_exr_library *library, float *rows, uint32_t first_row,
                                uint32_t row_count, const char *const *names, uint32_t channels,
                                tex_error *error);

#ifdef __cplusplus
}
#endif

#endif

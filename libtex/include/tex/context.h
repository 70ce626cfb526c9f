/* How work runs, as opposed to what it makes. Only `reading` changes a result. */
#ifndef TEX_CONTEXT_H
#define TEX_CONTEXT_H

#include <tex/api.h>

typedef enum tex_severity { TEX_NOTE, TEX_WARNING, TEX_ERROR } tex_severity;

#define TEX_MAX_THREADS 256

typedef enum tex_tag_use { TEX_TAG_APPLY, TEX_TAG_IGNORE } tex_tag_use;

/* What becomes of an image file's colour profile, and of its Exif orientation. */
typedef struct tex_reading_params {
    tex_tag_use profile;
    tex_tag_use orientation;
} tex_reading_params;

/* Every `const tex_context *` argument may be NULL, which means the defaults. */
typedef struct tex_context {
    uint32_t threads;   /* 0 is one for each processor */
    bool plain_kernels; /* run the plain C kernels even where the CPU has AVX2 or NEON */
    /* Hears what a call noticed but did not fail on, as printable text. Any thread may call it. */
    void (*notice)(void *user, tex_severity severity, const char *message);
    /* Hears the share of the current pass that is done, 0..1, and returns false to cancel.
     * Any thread may call it. */
    bool (*progress)(void *user, float done);
    void *user;
    tex_reading_params reading;
    struct tex_cache *cache; /* libtex's own, where a material's recipes share costly results */
} tex_context;

TEX_API tex_context tex_context_defaults(void);

#endif

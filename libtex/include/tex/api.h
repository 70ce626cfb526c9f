/* Linkage and version, shared by every libtex header. */
#ifndef TEX_API_H
#define TEX_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TEX_VERSION "1.0.0"

#ifdef __cplusplus
#define TEX_API extern "C" __attribute__((visibility("default")))
#else
#define TEX_API extern __attribute__((visibility("default")))
#endif

/* The version of the library that is loaded, which may be newer than TEX_VERSION. */
TEX_API const char *tex_version(void);

#endif

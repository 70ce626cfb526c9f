/* Linkage and version, shared by every libtex header. */
#ifndef TEX_API_H
#define TEX_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TEX_VERSION "2.0.0"

#if defined(_WIN32) && defined(TEX_BUILDING_LIBRARY)
#define TEX_EXPORT __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TEX_EXPORT __attribute__((visibility("default")))
#else
#define TEX_EXPORT
#endif

#ifdef __cplusplus
#define TEX_API extern "C" TEX_EXPORT
#else
#define TEX_API extern TEX_EXPORT
#endif

/* Has the compiler check a printf format, where it can. */
#if defined(__MINGW32__) && !defined(__clang__)
#define TEX_FORMATS(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define TEX_FORMATS(text, first) __attribute__((format(printf, text, first)))
#else
#define TEX_FORMATS(text, first)
#endif

/* The version of the library that is loaded, which may be newer than TEX_VERSION. */
TEX_API const char *tex_version(void);

/* A library that a build may leave out. Its format is then refused by name. */
typedef struct tex_feature {
    const char *name;
    bool present;
} tex_feature;

/* OpenEXR, WebP, Zstandard and ASTC, ended by one whose name is NULL. */
TEX_API const tex_feature *tex_features(void);
/* The kernels that this processor runs: "AVX2", "NEON" or "plain C". */
TEX_API const char *tex_kernels_name(void);

#endif
